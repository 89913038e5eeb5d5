//! The rule that game code uses: move, test for overlap, and turn round on the tick that an overlap begins.
//!
//! The results are those of the literal loop, but a missile sleeps through the ticks on which nothing can happen.

mod doubling;
mod pairs;
mod sleeper;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;

pub(super) use doubling::Remedies;
use sleeper::Sleeper;

use super::recipe::{Description, Family, Recipe, Switch};
use super::{Model, ModelError, Rule};
use crate::flight::MissileStore;
use crate::scene::Edges;
use crate::world::{Change, Events, Missile, World};

const MAX_SUBSTEPS: u32 = 1000;

impl Recipe for Remedies {
    fn name(&self) -> &str {
        "trigger"
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        vec![
            late_switch(&mut self.late),
            Switch::flag("approach", &mut self.approach, "Bounce only when approaching."),
            Switch::flag("rewind", &mut self.rewind, "Substep back to the surface before bouncing."),
            Switch::flag(
                "normal",
                &mut self.normal,
                "Take the normal from where it met the surface, and leave it where it is.",
            ),
            Switch::flag("relative", &mut self.relative, "Reflect the velocity relative to the reflector."),
            Switch::count("substeps", &mut self.substeps, MAX_SUBSTEPS, "Tests in each tick."),
        ]
    }

    fn describe(&self) -> Description {
        let lines = u8::from(self.approach) + u8::from(self.relative) + 2 * u8::from(self.rewind || self.normal);
        Description {
            family: Family::Rule,
            effort: (self.substeps, lines),
            pen: if *self == Self::NONE { 0 } else { 3 },
            ..Description::DEFAULT
        }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Trigger::new(Arc::new(*self), self.substeps, self.late))
    }
}

pub(super) fn late_switch(late: &mut bool) -> Switch<'_> {
    Switch::flag("late", late, "Act on an overlap a tick after it begins, as Godot's bodies and Rapier's sensors do.")
}

/// The trigger, with the rule that it fires.
pub(super) struct Trigger<R> {
    rule: Arc<R>,
    substeps: u32,
    late: bool,
    sleepers: MissileStore<Sleeper>,
}

impl<R> Trigger<R> {
    pub fn new(rule: Arc<R>, substeps: u32, late: bool) -> Self {
        Self { rule, substeps, late, sleepers: MissileStore::default() }
    }
}

/// A tick, or one of its substeps.
#[derive(Clone, Copy)]
struct Substep {
    start: f64,
    end: f64,
    dt: f64,
    /// An overlap is acted on in the step after it begins.
    late: bool,
}

impl<R: Rule + 'static> Model for Trigger<R> {
    fn fire(&mut self, world: &World, missile: Missile) {
        self.sleepers.push(Sleeper::new(missile, world), world.time());
    }

    fn reserve(&mut self, missiles: usize) -> bool {
        self.sleepers.reserve(missiles)
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let (tick_start, dt) = (world.time_at(world.tick() - 1), world.dt() / f64::from(self.substeps));
        let boundary = |done: u32| if done == self.substeps { world.time() } else { tick_start + f64::from(done) * dt };
        let (scene, has_zones) = (world.scene(), !world.space().sensors.is_empty());
        let is_plain =
            self.rule.is_bare() && scene.gravity == DVec2::ZERO && scene.arena.edges == Edges::Bounce && !has_zones;
        let mut breaking = Cow::Borrowed(world);
        for done in 0..self.substeps {
            let step = Substep { start: boundary(done), end: boundary(done + 1), dt, late: self.late };
            let before = world.scene().missiles_collide.then(|| pairs::snapshot(&self.sleepers, step.start, world));
            if world.space().has_breakables() {
                self.sleepers.wake_in_order(step.end, events, |sleeper, events| {
                    let seen = events.list.len();
                    let due = sleeper.wake(step, &*self.rule, &breaking, events);
                    World::follow_breaks(&mut breaking, &events.list[seen..]);
                    due
                })?;
            } else if is_plain {
                self.sleepers.wake(
                    step.end,
                    events,
                    #[inline(always)]
                    |sleeper, events| {
                        let due = sleeper.wake_in_plain_disc(step.end, world, events);
                        due.map_or_else(|| sleeper.wake(step, &*self.rule, world, events), Ok)
                    },
                )?;
            } else {
                self.sleepers
                    .wake(step.end, events, |sleeper, events| sleeper.wake(step, &*self.rule, world, events))?;
            }
            if let Some(before) = before {
                pairs::collide_new_overlaps(&mut self.sleepers, &before, step.end, world, events)?;
            }
        }
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.sleepers.flights().for_each(|flight| visit(&flight.at(world, world.time())));
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        self.sleepers.remove(world, id)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        let circles = change.circles(world);
        self.sleepers.revise(change.boxes(world), world, |sleeper| {
            sleeper.is_woken_by(change, circles, world).then_some(world.time())
        });
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(Self { rule: self.rule.clone(), sleepers: self.sleepers.clone(), ..*self })
    }
}
