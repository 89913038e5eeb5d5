//! A missile as one of Rapier's bodies, and its events.

use std::borrow::Cow;

use glam::DVec2;
use rapier2d_f64::prelude::{PhysicsWorld, RigidBodyCcd, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use smallvec::SmallVec;

use super::contacts::Tag;
use super::reports::{Report, ReportKind, spin_of};
use super::setup::{self, Demands, Tuning};
use crate::geometry::Path;
use crate::model::sampling::survives_sampling;
use crate::scene::limits::FASTEST;
use crate::world::{Event, EventKind, Events, Indices, Missile, Object, Sensor, World};

/// A push of under this many ticks of gravity holds a missile up, and is no bounce.
const RESTING_TICKS: f64 = 3.0;
/// Nor is a push under this share of its momentum, which is the solver's rounding.
const FAINTEST_PUSH: f64 = 1e-9;
/// Rapier has no ball of radius 0, and its tolerances are scaled to the smallest missile.
const MIN_RADIUS: f64 = 1e-6;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ball {
    pub missile: Missile,
    pub body: RigidBodyHandle,
    /// Those that hold it.
    pub zones: Indices,
    /// It has a collider that makes Rapier sweep it at any speed.
    is_thin: bool,
    /// It has a collider for sensors to notice.
    has_centre: bool,
}

impl Ball {
    pub fn new(engine: &mut PhysicsWorld, tuning: Tuning, demands: Demands, world: &World, missile: Missile) -> Self {
        let mut body = setup::missile_body(&missile);
        let mut collider = setup::missile_collider(&missile, missile.radius.max(MIN_RADIUS));
        demands.apply(&mut body, &mut collider, &missile);
        let (body, _) = engine.insert(body, collider);
        let mut ball = Self { missile, body, zones: Indices::new(), is_thin: false, has_centre: false };
        // In a short substep, any missile is slow.
        let may_be_slow = ball.travel(world) < 1.0 || world.scene().gravity != DVec2::ZERO || tuning.has_substeps();
        if may_be_slow && !tuning.stock {
            ball.make_thin(engine);
        }
        ball
    }

    /// As Rapier has it.
    pub fn radius(&self) -> f64 {
        self.missile.radius.max(MIN_RADIUS)
    }

    /// Gives it the extra colliders that the coming tick calls for. They cost time, so none has one that it can do
    /// without.
    pub fn equip(&mut self, engine: &mut PhysicsWorld, tuning: Tuning, world: &World) {
        if tuning.no_ccd {
            return;
        }
        let is_slow = || self.travel(world) <= RigidBodyCcd::FAST_BODY_SAFETY_FACTOR;
        if !self.is_thin && !tuning.stock && (is_slow() || world.scene().gravity != DVec2::ZERO) {
            self.make_thin(engine);
        }
        if !self.has_centre && !world.space().sensors.is_empty() {
            setup::attach_centre(engine, self.body, self.radius(), Tag::Missile(self.missile.id, self.missile.layer));
            self.has_centre = true;
        }
    }

    /// Slows it for the coming tick. Rapier's damping is given the value that loses just what the scene's drag does.
    pub fn resist(&mut self, engine: &mut PhysicsWorld, world: &World) {
        /// Time constants in a tick past which nothing is left, and the exponential would soon overflow.
        const ALL: f64 = 100.0;
        let (forces, dt) = (world.forces(), world.dt());
        if !forces.resist() && engine.bodies[self.body].linear_damping() == 0.0 {
            return;
        }
        let (body, damping) = (&mut engine.bodies[self.body], libm::expm1((forces.drag * dt).min(ALL)) / dt);
        body.set_linear_damping(damping);
        body.set_angular_damping(damping);
        if forces.rolling_resistance > 0.0 {
            self.missile.velocity = forces.flown(&self.missile, dt).velocity;
            body.set_linvel(self.missile.velocity, true);
        } else if spin_of(body).is_none() {
            self.missile.spin = forces.flown(&self.missile, dt).spin;
        }
    }

    /// Reads a step's results back and reports them. Returns whether it is still alive.
    ///
    /// `world` is kept up with the hits that reflectors take, so that none takes more than it has.
    pub fn collect(
        &mut self,
        engine: &mut PhysicsWorld,
        reports: &[Report],
        world: &mut Cow<'_, World>,
        events: &mut Events,
    ) -> bool {
        let (before, body) = (self.missile, &engine.bodies[self.body]);
        if !(body.translation().is_finite() && body.linvel().is_finite() && body.angvel().is_finite()) {
            events.report(world.time(), EventKind::Jammed, &before, Object::Arena);
            return false;
        }
        let spin = spin_of(body).unwrap_or(before.spin);
        self.missile = Missile { position: body.translation(), velocity: body.linvel(), spin, ..before };
        if !reports.is_empty() {
            let solved = self.missile;
            if !self.report(before, reports, world, events) {
                return false;
            }
            if self.missile != solved {
                let body = &mut engine.bodies[self.body];
                body.set_translation(self.missile.position, true);
                body.set_linvel(self.missile.velocity, true);
                body.set_angvel(spin_of(body).map_or(0.0, |_| self.missile.spin.to_radians()), true);
            }
        }
        // A sensor would tell of these only in the next step.
        survives_sampling(&self.missile, &mut self.zones, world.time(), world, Sensor::least_slack, events)
    }

    /// Reports what it met since it was as `before`, and holds it to the rules that Rapier does not have: designed
    /// bounces, the limit on speed, and `hits`. Returns whether it is still alive.
    fn report(
        &mut self,
        mut before: Missile,
        reports: &[Report],
        world: &mut Cow<'_, World>,
        events: &mut Events,
    ) -> bool {
        let mut found: SmallVec<[Event; 4]> = bounces(before, reports, world).collect();
        found.extend(reports.iter().filter_map(|report| self.crossing(report, world)).flatten());
        found.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.design(before, &mut found, world);
        if reports.iter().any(|report| restitution(report.object, world) > 1.0) {
            let velocities = found.iter_mut().map(|event| &mut event.velocity).chain([&mut self.missile.velocity]);
            velocities.for_each(|velocity| *velocity = velocity.clamp_length_max(FASTEST));
        }
        for at_once in found.chunk_by(|a, b| a.time == b.time) {
            if at_once.iter().any(|event| matches!(event.object, Object::Reflector(index) if world.is_broken(index))) {
                // Another missile broke it in this same step, so this one goes on as it came.
                self.missile = Missile { position: at_once[0].position, ..before };
                break;
            }
            for &Event { time, kind, object, position, velocity, spin, .. } in at_once {
                before = Missile { position, velocity, spin, ..before };
                events.report(time, kind, &before, object);
                if kind.removes() {
                    return false;
                }
            }
            World::follow_breaks(world, at_once);
        }
        true
    }

    /// Redesigns the solver's bounces once the step is over, as a game's contact callback would.
    fn design(&mut self, mut arriving: Missile, found: &mut [Event], world: &World) {
        let mut added = DVec2::ZERO;
        for event in found.iter_mut().filter(|event| matches!(event.kind, EventKind::Bounce | EventKind::Collide)) {
            if world.is_designed(event.object) || added != DVec2::ZERO {
                let (solved, ordinary) = (event.velocity, event.velocity + added);
                arriving.position = event.position;
                event.velocity = match event.kind {
                    EventKind::Bounce => {
                        world.designed(event.object, &arriving, ordinary, world.normal(event), event.time)
                    }
                    _ => ordinary.clamp_length_max(world.max_speed()),
                };
                added = event.velocity - solved;
            }
            arriving.velocity = event.velocity;
        }
        if added != DVec2::ZERO {
            self.missile.velocity += added;
        }
    }

    /// The radii that it moves in a tick.
    fn travel(&self, world: &World) -> f64 {
        self.missile.velocity.length() * world.dt() / self.radius()
    }

    fn make_thin(&mut self, engine: &mut PhysicsWorld) {
        engine.insert_collider(setup::ccd_trigger(self.radius()), Some(self.body));
        self.is_thin = true;
    }

    /// The way in and out of a zone that a sensor noticed it in, but that holds it at neither end of the tick.
    fn crossing(&self, report: &Report, world: &World) -> Option<[Event; 2]> {
        let (Object::Zone(zone), ReportKind::Sensed { travel }) = (report.object, &report.kind) else { return None };
        let sensor = &world.space().sensors[zone as usize];
        if self.zones.contains(&zone) || sensor.region.holds(self.missile.position, sensor.least_slack()) {
            return None;
        }
        // A sensor gives no time, so that is read from the line that the missile was swept along.
        let velocity = travel.normalize_or_zero() * report.velocity.length();
        let path = Path::line(report.position, velocity);
        let stay = sensor.region.stays(&path).next().filter(|_| velocity != DVec2::ZERO).unwrap_or_default();
        let way_in = if sensor.absorbs { EventKind::Absorb } else { EventKind::Enter };
        Some([(stay.start, way_in), (stay.end, EventKind::Leave)].map(|(after, kind)| {
            let after = after.clamp(0.0, world.dt());
            Event { position: path.at(after), ..event(report, kind, after, &self.missile, world) }
        }))
    }
}

/// The pushes that turned a missile, which started the tick as `before`. The solver acts on the contacts that it finds
/// as a substep starts, so that is their time and place.
fn bounces(before: Missile, reports: &[Report], world: &World) -> impl Iterator<Item = Event> {
    let fall = world.scene().gravity * world.dt();
    let least = RESTING_TICKS * fall.length() + FAINTEST_PUSH * before.velocity.length();
    let mut velocity = before.velocity;
    reports.chunk_by(|a, b| a.elapsed == b.elapsed).flat_map(move |substep| {
        let arriving = velocity + fall;
        velocity =
            substep.iter().find(|it| matches!(it.kind, ReportKind::Push { .. })).map_or(velocity, |it| it.velocity);
        substep.iter().filter_map(move |report| {
            let ReportKind::Push { impulse } = report.kind else { return None };
            let kind = if matches!(report.object, Object::Missile(_)) { EventKind::Collide } else { EventKind::Bounce };
            let is_felt = (impulse / before.mass).min(report.velocity.distance(arriving)) > least;
            is_felt.then(|| event(report, kind, 0.0, &before, world))
        })
    })
}

/// An event `after` the start of a report's substep, and within the tick.
fn event(report: &Report, kind: EventKind, after: f64, missile: &Missile, world: &World) -> Event {
    let Report { object, elapsed, position, velocity, spin, .. } = *report;
    let time = (world.time_at(world.tick() - 1) + (elapsed + after)).next_up().min(world.time());
    Event::new(time, kind, &Missile { position, velocity, spin: spin.unwrap_or(missile.spin), ..*missile }, object)
}

fn restitution(object: Object, world: &World) -> f64 {
    match object {
        Object::Reflector(index) => world.collider(index).restitution,
        Object::Arena => world.scene().edge_restitution,
        Object::Missile(_) => world.scene().missile_restitution,
        Object::Zone(_) => 0.0,
    }
}
