//! A missile as one of Rapier's bodies, and its events.

use glam::DVec2;
use rapier2d_f64::prelude::{PhysicsWorld, RigidBodyCcd, RigidBodyHandle};
use smallvec::SmallVec;

use super::contacts::Tag;
use super::reports::{Report, ReportKind};
use super::setup::{self, Tuning};
use crate::geometry::Path;
use crate::model::sampling::survives_sampling;
use crate::world::{EventKind, Events, Indices, Missile, Object, Sensor, World};

/// A push of under this many ticks of gravity holds a missile up, and is no bounce.
const RESTING_TICKS: f64 = 3.0;
/// Nor is a push under this share of its momentum, which is the solver's rounding.
const FAINTEST_PUSH: f64 = 1e-9;
/// Rapier has no ball of radius 0, and its tolerances are scaled to the smallest missile.
const MIN_RADIUS: f64 = 1e-6;

#[derive(Clone)]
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

/// An event that has yet to be put in order.
type Pending = (f64, EventKind, Missile, Object);

impl Ball {
    pub fn new(engine: &mut PhysicsWorld, tuning: Tuning, world: &World, missile: Missile) -> Self {
        let solid = Missile { radius: missile.radius.max(MIN_RADIUS), ..missile };
        let body = setup::missile_body(&solid).ccd_enabled(world.space().has_motion());
        let collider = setup::missile_collider(&solid, world.scene().missiles_collide);
        let (body, _) = engine.insert(body, collider.user_data(Tag::Missile(missile.id, missile.layer).pack()));
        let mut ball = Self { missile, body, zones: Indices::new(), is_thin: false, has_centre: false };
        if !tuning.stock && (ball.travel(world) < 1.0 || world.scene().gravity != DVec2::ZERO) {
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

    /// Reads a step's results back and reports them. Returns whether it is still alive.
    pub fn collect(&mut self, engine: &PhysicsWorld, reports: &[Report], world: &World, events: &mut Events) -> bool {
        let (before, state) = (self.missile, &engine.bodies[self.body]);
        if !(state.translation().is_finite() && state.linvel().is_finite()) {
            events.report(world.time(), EventKind::Jammed, &before, Object::Arena);
            return false;
        }
        (self.missile.position, self.missile.velocity) = (state.translation(), state.linvel());
        if !reports.is_empty() {
            let mut pending = SmallVec::<[Pending; 4]>::new();
            pending.extend(bounces(before, reports, world));
            pending.extend(reports.iter().filter_map(|report| self.crossing(report, world)).flatten());
            pending.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (time, kind, missile, object) in pending {
                events.report(time, kind, &missile, object);
                if kind.removes() {
                    return false;
                }
            }
        }
        // A sensor would tell of these only in the next step.
        survives_sampling(&self.missile, &mut self.zones, world.time(), world, Sensor::least_slack, events)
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
    fn crossing(&self, report: &Report, world: &World) -> Option<[Pending; 2]> {
        let (Object::Zone(zone), ReportKind::Sensed { travel }) = (report.object, &report.kind) else { return None };
        let sensor = &world.space().sensors[zone as usize];
        if self.zones.contains(&zone) || sensor.rectangle.holds(self.missile.position, sensor.least_slack()) {
            return None;
        }
        // A sensor gives no time, so that is read from the line that the missile was swept along.
        let velocity = travel.normalize_or_zero() * report.velocity.length();
        let path = Path { origin: report.position, velocity, acceleration: DVec2::ZERO };
        let stay = sensor.rectangle.stays(&path).next().filter(|_| velocity != DVec2::ZERO).unwrap_or_default();
        let way_in = if sensor.absorbs { EventKind::Absorb } else { EventKind::Enter };
        Some([(stay.start, way_in), (stay.end, EventKind::Leave)].map(|(after, kind)| {
            let after = after.clamp(0.0, world.dt());
            let missile = Missile { position: path.at(after), velocity: report.velocity, ..self.missile };
            (time_of(report.elapsed + after, world), kind, missile, report.object)
        }))
    }
}

/// The pushes that turned a missile, which started the tick as `before`. The solver acts on the contacts that it finds
/// as a substep starts, so that is their time and place.
fn bounces(before: Missile, reports: &[Report], world: &World) -> impl Iterator<Item = Pending> {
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
            let missile = Missile { position: report.position, velocity: report.velocity, ..before };
            let is_felt = (impulse / before.mass).min(report.velocity.distance(arriving)) > least;
            is_felt.then(|| (time_of(report.elapsed, world), kind, missile, report.object))
        })
    })
}

/// The time that is `elapsed` into the tick, and within it.
fn time_of(elapsed: f64, world: &World) -> f64 {
    (world.time_at(world.tick() - 1) + elapsed).next_up().min(world.time())
}
