//! A general engine's opinion: Rapier's contact solver.

mod ball;
mod contacts;
mod reports;
mod scenery;
mod setup;
mod shapes;

use std::borrow::Cow;
use std::collections::BTreeSet;

use rapier2d_f64::prelude::{ActiveHooks, PhysicsWorld};

use ball::Ball;
use contacts::{Hooks, Passing};
use reports::{Report, Reports, Stopwatch};
use scenery::Scenery;
use setup::Demands;
pub(super) use setup::Tuning;

use super::recipe::{Description, Family, Recipe, Switch};
use super::sampling::overlapping_pairs;
use super::{Model, ModelError};
use crate::scene::Kind;
use crate::world::{Change, ChangeKind, Events, Missile, World};

const MAX_SUBSTEPS: u32 = 64;

impl Recipe for Tuning {
    fn name(&self) -> &str {
        "rapier"
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        vec![
            Switch::flag("stock", &mut self.stock, "Keep the contact tolerances that it ships with."),
            Switch::flag("no-ccd", &mut self.no_ccd, "Go without continuous collision detection."),
            Switch::count("substeps", &mut self.substeps, MAX_SUBSTEPS, "Split a tick at up to this many impacts."),
        ]
    }

    fn describe(&self) -> Description {
        Description {
            family: Family::Engine,
            effort: (self.substeps - 1, u8::from(!self.no_ccd) + u8::from(!self.stock)),
            pen: if *self == Self::FAIREST { 2 } else { 4 },
            bytes_per_body: 2500,
            max_live_missiles: 5000,
            // That is 400 from one point, whose first tick takes 0.4 s. Twice as many take fifteen times as long.
            max_live_overlaps: 80_000.0,
            library: Some("rapier2d-f64 0.36.0"),
        }
    }

    fn build(&self, world: &World) -> Box<dyn Model> {
        Box::new(Rapier::new(*self, world))
    }
}

struct Rapier {
    engine: PhysicsWorld,
    tuning: Tuning,
    scenery: Scenery,
    /// If there are substeps.
    stopwatch: Option<Stopwatch>,
    /// By id.
    balls: Vec<Ball>,
    /// The first id fired since the last tick.
    first_new: Option<u32>,
    /// The pairs that were fired overlapping and still overlap.
    overlapping: BTreeSet<[u32; 2]>,
    least_radius: f64,
    passing: Passing,
    demands: Demands,
}

impl Rapier {
    pub fn new(tuning: Tuning, world: &World) -> Self {
        let mut engine = PhysicsWorld::new();
        let scenery = Scenery::new(&mut engine, tuning, world);
        let stopwatch = tuning.has_substeps().then(|| Stopwatch::new(&mut engine));
        let (balls, overlapping) = Default::default();
        Self {
            engine,
            tuning,
            scenery,
            stopwatch,
            balls,
            first_new: None,
            overlapping,
            least_radius: f64::INFINITY,
            passing: Passing::new(),
            demands: Demands::of(world),
        }
    }

    fn ball(&self, id: u32) -> Option<&Ball> {
        self.balls.binary_search_by_key(&id, |ball| ball.missile.id).ok().map(|index| &self.balls[index])
    }

    /// Keeps up the pairs that ignore each other until they part.
    fn update_overlapping(&mut self) -> Result<(), ModelError> {
        let mut overlapping = std::mem::take(&mut self.overlapping);
        overlapping.retain(|&[one, other]| {
            self.ball(one).zip(self.ball(other)).is_some_and(|(a, b)| a.missile.overlaps(&b.missile))
        });
        if let Some(first_new) = self.first_new {
            let missiles: Vec<_> = self.balls.iter().map(|ball| ball.missile.less_touching_depth()).collect();
            for pair in overlapping_pairs(&missiles, |_, later| missiles[later].id >= first_new)? {
                overlapping.insert(pair.map(|index| missiles[index].id));
                let collider = self.engine.bodies[self.balls[pair[1]].body].colliders()[0];
                let collider = &mut self.engine.colliders[collider];
                collider.set_active_hooks(collider.active_hooks() | ActiveHooks::FILTER_CONTACT_PAIRS);
            }
        }
        self.overlapping = overlapping;
        Ok(())
    }

    /// Reads the step's results back, reports them, and removes the missiles that are gone.
    fn collect(&mut self, mut reports: &[Report], world: &World, events: &mut Events) {
        let world = &mut Cow::Borrowed(world);
        self.balls.retain_mut(|ball| {
            let own = reports.split_off(..reports.iter().take_while(|it| it.missile == ball.missile.id).count());
            let alive = ball.collect(&mut self.engine, own.unwrap_or_default(), world, events);
            if !alive {
                self.engine.remove_body(ball.body);
            }
            alive
        });
    }
}

impl Model for Rapier {
    fn fire(&mut self, world: &World, missile: Missile) {
        let ball = Ball::new(&mut self.engine, self.tuning, self.demands, world, missile);
        self.first_new.get_or_insert(missile.id);
        self.least_radius = self.least_radius.min(ball.radius());
        self.balls.push(ball);
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        if world.scene().missiles_collide {
            self.update_overlapping()?;
        }
        self.first_new = None;
        let radius = if self.least_radius.is_finite() { self.least_radius } else { 1.0 };
        self.engine.integration_parameters = setup::parameters(self.tuning, world, radius);
        self.engine.gravity = world.scene().gravity;
        self.scenery.steer(&mut self.engine, world);
        for ball in &mut self.balls {
            ball.equip(&mut self.engine, self.tuning, world);
            ball.resist(&mut self.engine, world);
        }
        let reports = Reports::new(&self.engine, self.stopwatch);
        let hooks = Hooks::new(world, &self.overlapping, &self.passing);
        self.engine.step_with_events(&hooks, &reports);
        self.passing = hooks.into_passing();
        self.collect(&reports.sorted(), world, events);
        Ok(())
    }

    fn missiles(&self, _world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.balls.iter().for_each(|ball| visit(&ball.missile));
    }

    fn missile(&self, _world: &World, id: u32) -> Option<Missile> {
        self.ball(id).map(|ball| ball.missile)
    }

    /// Its body is made afresh, since its size or layer may be another.
    fn set(&mut self, world: &World, missile: Missile) -> Result<(), ModelError> {
        if let Ok(index) = self.balls.binary_search_by_key(&missile.id, |ball| ball.missile.id) {
            let new = Ball::new(&mut self.engine, self.tuning, self.demands, world, missile);
            self.least_radius = self.least_radius.min(new.radius());
            let old = std::mem::replace(&mut self.balls[index], new);
            self.engine.remove_body(old.body);
            self.balls[index].zones = old.zones;
        }
        Ok(())
    }

    fn remove(&mut self, _world: &World, id: u32) -> Option<Missile> {
        let ball = self.balls.remove(self.balls.binary_search_by_key(&id, |ball| ball.missile.id).ok()?);
        self.engine.remove_body(ball.body);
        Some(ball.missile)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        match change.kind {
            ChangeKind::Motion(index, _) if self.scenery.can_be_driven(&self.engine, index) => return,
            ChangeKind::Reflector(index, _) | ChangeKind::Motion(index, _) => {
                self.scenery.replace(&mut self.engine, index, world)
            }
            ChangeKind::Zone(..) | ChangeKind::Inserted(Kind::Zone, _) | ChangeKind::Removed(Kind::Zone, _) => {
                self.scenery.replace_sensors(&mut self.engine, world)
            }
            _ => self.scenery.replace_all(&mut self.engine, world),
        }
        let laws_changed = matches!(change.kind, ChangeKind::Laws);
        let old_demands = std::mem::replace(&mut self.demands, Demands::of(world));
        for ball in &mut self.balls {
            change.update_zones(&mut ball.zones, world);
            if laws_changed || old_demands != self.demands {
                ball.missile = world.admitted(ball.missile);
                let body = &mut self.engine.bodies[ball.body];
                body.set_translation(ball.missile.position, true);
                let collider = &mut self.engine.colliders[body.colliders()[0]];
                self.demands.apply(body, collider, &ball.missile);
            }
        }
        if laws_changed {
            self.first_new = Some(0);
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        let PhysicsWorld { islands, broad_phase, narrow_phase, bodies, colliders, ccd_solver, .. } = &self.engine;
        let own = (&self.scenery, &self.balls, self.first_new, &self.overlapping, self.least_radius, &self.passing);
        postcard::to_stdvec(&((islands, broad_phase, narrow_phase, bodies, colliders, ccd_solver), own, self.stopwatch))
            .ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        let (sets, own, stopwatch) = postcard::from_bytes(saved).ok()?;
        let (islands, broad_phase, narrow_phase, bodies, colliders, ccd_solver) = sets;
        self.engine =
            PhysicsWorld { islands, broad_phase, narrow_phase, bodies, colliders, ccd_solver, ..PhysicsWorld::new() };
        (self.scenery, self.balls, self.first_new, self.overlapping, self.least_radius, self.passing) = own;
        self.stopwatch = stopwatch;
        Some(())
    }

    /// Rapier's state cannot be rebuilt from positions, so its sets are cloned. The pipelines hold only scratch space.
    fn fork(&self) -> Box<dyn Model> {
        let engine = PhysicsWorld {
            islands: self.engine.islands.clone(),
            broad_phase: self.engine.broad_phase.clone(),
            narrow_phase: self.engine.narrow_phase.clone(),
            bodies: self.engine.bodies.clone(),
            colliders: self.engine.colliders.clone(),
            impulse_joints: self.engine.impulse_joints.clone(),
            multibody_joints: self.engine.multibody_joints.clone(),
            ccd_solver: self.engine.ccd_solver.clone(),
            ..PhysicsWorld::new()
        };
        let (scenery, balls, overlapping) = (self.scenery.clone(), self.balls.clone(), self.overlapping.clone());
        Box::new(Self { engine, scenery, balls, overlapping, passing: self.passing.clone(), ..*self })
    }
}
