//! A log shows no bounces, only where missiles were. This works out what turned each, and where.

use glam::DVec2;
use smallvec::SmallVec;

use super::point::Point;
use crate::Simulation;
use crate::geometry::Outline;
use crate::scene::Edges;
use crate::study::BodyState;
use crate::study::allowance::{Precision, contact_reach, drift, hop_speed, unexplained_impulse};
use crate::study::judge::Crowd;
use crate::world::{Event, EventKind, Missile, Object, World};

/// The most bounces that one tick of a log is tested for.
const MAX_BOUNCES: usize = 64;
/// Within this share of its radius, a missile is at a surface, where a solver has stopped it.
const AT_SURFACE: f64 = 0.1;
/// A missile whose velocity changes by under this share of its speed has not turned.
const MIN_TURN: f64 = 1e-4;
/// One that is at a surface, and meets it with under this share of its speed, slides along it.
const SKIM: f64 = 0.03;
/// A bounce changes the velocity by at least this share of its part along the normal.
const MIN_PUSH: f64 = 0.25;
/// No engine pads a circle. One that acts from over this share of the two radii away is too large.
const CIRCLE_REACH: f64 = 0.08;
/// The cosine within which a push lies along a solid's normal, so that no neighbour can have made it.
const ALONG_NORMAL: f64 = 0.98;
/// A log is finely printed if its positions are good to this share of a radius. None is taken to be better than `f32`s.
const FINE: f64 = 1e-4;

/// One missile's tick.
pub(super) struct Step {
    /// A tick before `start`, if it flew from there.
    pub earlier: Option<BodyState>,
    pub start: Point,
    pub end: Point,
}

impl Step {
    pub fn precision(&self) -> Precision {
        self.start.precision.until(self.end.precision)
    }
}

/// What a tick of a log comes to.
#[derive(Default)]
pub(super) struct Inferred {
    /// In time order for any one missile.
    pub events: Vec<Event>,
    /// The first missile whose step was not the exact one, an integrator's error apart.
    pub diverged: Option<u32>,
    /// Each step's spin at the end. A log shows none, but friction changes it along with the velocity.
    pub spins: Vec<f64>,
}

/// Infers the events of one tick.
pub(super) struct BounceInference<'a> {
    /// As the tick began.
    pub world: &'a World,
    /// The reflectors that broke in it, and when.
    pub breaks: &'a [(u32, f64)],
    pub crowd: &'a Crowd<'a>,
    pub together: &'a ExactTick,
}

/// The exact tick of all the missiles at once. It accounts for collisions, breaks and long runs of bounces, where a
/// lone flight cannot.
#[derive(Default)]
pub(super) struct ExactTick {
    /// By missile, and then by time.
    turns: Vec<Event>,
    /// By id.
    ends: Vec<Missile>,
}

impl ExactTick {
    /// Empty unless the log is finely printed: so many contacts magnify any rounding.
    pub fn of(before: World, steps: &[Step]) -> Self {
        let is_fine = |step: &Step| step.precision().position < FINE * step.start.missile.radius;
        if !steps.iter().all(is_fine) {
            return Self::default();
        }
        let mut simulation = Simulation::exactly(before, &Vec::from_iter(steps.iter().map(|step| step.start.missile)));
        let is_turn = |event: &&Event| matches!(event.kind, EventKind::Bounce | EventKind::Collide);
        let Ok(events) = simulation.step() else { return Self::default() };
        let mut turns: Vec<Event> = events.iter().filter(is_turn).copied().collect();
        turns.sort_by_key(|event| event.missile);
        Self { turns, ends: simulation.missiles() }
    }

    fn of_missile(&self, id: u32) -> Option<(&Missile, &[Event])> {
        let end = &self.ends[self.ends.binary_search_by_key(&id, |missile| missile.id).ok()?];
        let from_first = &self.turns[self.turns.partition_point(|event| event.missile < id)..];
        Some((end, &from_first[..from_first.partition_point(|event| event.missile == id)]))
    }
}

/// A solid that may have turned a missile.
#[derive(Clone, Copy)]
struct Candidate {
    object: Object,
    /// The cosine between the impulse and its normal.
    alignment: f64,
    /// Relative speeds along its normal, towards it before and away from it after.
    approach: f64,
    exit: f64,
    normal: DVec2,
    /// The missile began the tick on it.
    is_underfoot: bool,
}

impl BounceInference<'_> {
    pub fn infer(&self, steps: &[Step]) -> Inferred {
        let (mut inferred, mut unexplained) = (Inferred::default(), Vec::new());
        for step in steps {
            let spin = self.infer_step(step, &mut inferred, &mut unexplained);
            inferred.spins.push(spin);
        }
        inferred.events.extend(self.collisions(unexplained));
        inferred
    }

    /// Returns the missile's spin.
    fn infer_step(&self, step: &Step, inferred: &mut Inferred, unexplained: &mut Vec<(Missile, BodyState)>) -> f64 {
        let (body, mut start) = (step.start.missile, step.start.state());
        let end = BodyState { spin: start.spin, ..step.end.state() };
        if let Some((missile, turns)) = self.together.of_missile(body.id)
            && self.is_exact(step, missile, turns.len())
        {
            inferred.events.extend(turns);
            return missile.spin;
        }
        let exact = start.predict_among(self.world, self.breaks, &body, end.time, MAX_BOUNCES);
        if let Some(missile) = exact.end.filter(|it| self.is_exact(step, it, exact.bounces.len())) {
            inferred.events.extend(exact.bounces);
            return missile.spin;
        }
        let has_turned = unexplained_impulse(start, end, self.gravity()).length() > self.min_turn(step);
        if has_turned || !exact.bounces.is_empty() || !self.flies_to(step, start, end) {
            inferred.diverged.get_or_insert(body.id);
        }
        // Many games mirror at the screen's edge exactly, and then test their reflectors in the same tick.
        let edges = exact.bounces.iter().take_while(|event| event.object == Object::Arena);
        if let Some(last) = edges.clone().last().filter(|last| self.flies_to(step, BodyState::after(last), end)) {
            inferred.events.extend(edges);
            start = BodyState::after(last);
        }
        let impulse = unexplained_impulse(start, end, self.gravity());
        if impulse.length() <= self.min_turn(step) {
            return start.spin;
        }

        let turn = self.turning_point(step, start, end);
        let hop = hop_speed(self.gravity(), end.time - step.start.time) + 4.0 * step.precision().velocity;
        let slow = |it: &Candidate| hop + if it.is_underfoot { SKIM * start.velocity.length() } else { 0.0 };
        let candidates = self.candidates(step, start, turn, end);
        let best = |wanted: &dyn Fn(&Candidate) -> bool| {
            candidates
                .iter()
                .copied()
                .filter(wanted)
                .max_by(|one, other| one.alignment.abs().total_cmp(&other.alignment.abs()))
        };
        // A wall that it has yet to reach has not slowed it, and the push is the floor's.
        let is_struck = |it: &Candidate| it.approach > slow(it) && it.approach + it.exit > MIN_PUSH * it.approach;
        let solid = best(&is_struck).or_else(|| best(&|_| true));
        let is_pushed = || self.crowd.presses_on(&step.end.missile);
        let Some(solid) = solid.filter(|it| it.alignment.abs() > ALONG_NORMAL || !is_pushed()) else {
            unexplained.extend((impulse.length() > hop).then_some((body, turn)));
            return start.spin;
        };
        let friction = match solid.object {
            Object::Reflector(index) => self.world.scene().reflectors[index as usize].friction,
            _ => self.world.scene().edge_friction,
        };
        let rub = if friction > 0.0 { impulse.dot(solid.normal.perp()) } else { 0.0 };
        let spin = start.spin - (2.0 * rub / body.radius).to_degrees();
        let is_support = solid.approach.abs() <= slow(&solid) && solid.exit.abs() <= slow(&solid);
        if !(is_support || step.start.precision.guessed && solid.approach <= slow(&solid)) {
            inferred.events.push(event(EventKind::Bounce, body.id, solid.object, BodyState { spin, ..turn }));
        }
        spin
    }

    fn gravity(&self) -> DVec2 {
        self.world.scene().gravity
    }

    /// Whether the exact model, after so many `bounces`, has left the missile as the log has.
    fn is_exact(&self, step: &Step, exact: &Missile, bounces: usize) -> bool {
        let (noise, end, dt) = (step.precision(), step.end.missile, step.end.time - step.start.time);
        let (place, turn) = (4.0 * (noise.position + noise.velocity * dt), self.min_turn(step));
        // A bounce off a curve magnifies the rounding in where it began.
        let magnified = if bounces == 0 { 0.0 } else { (32.0 * noise.position / end.radius).min(0.02) };
        exact.position.distance(end.position) <= place + magnified * end.radius
            && exact.velocity.distance(end.velocity) <= turn + magnified * end.velocity.length()
    }

    fn flies_to(&self, step: &Step, start: BodyState, end: BodyState) -> bool {
        let (noise, dt) = (step.precision(), step.end.time - step.start.time);
        let allowed = 4.0 * (noise.position + noise.velocity * dt) + drift(start, end, self.gravity(), dt);
        start.at(end.time, self.gravity()).position.distance(end.position) <= allowed
    }

    fn min_turn(&self, step: &Step) -> f64 {
        MIN_TURN * step.start.missile.velocity.length() + 4.0 * step.precision().velocity
    }

    /// The missile just after it turned.
    fn turning_point(&self, step: &Step, start: BodyState, end: BodyState) -> BodyState {
        let (body, unturned) = (&step.start.missile, start.at(end.time, self.gravity()));
        let impulse = end.velocity - unturned.velocity;
        let at_surface = |state: BodyState| {
            let near =
                |margin: f64| self.world.is_near_solid(&state.applied_to(body), margin * body.radius, state.time);
            near(AT_SURFACE) && !near(-AT_SURFACE)
        };
        // How long ago it turned, if it flew freely on both sides of the turn.
        let ago = (end.position - unturned.position).dot(impulse) / impulse.length_squared();
        let timed = end.at(end.time - ago.clamp(0.0, end.time - start.time), self.gravity());
        let is_rough = step.precision().position > AT_SURFACE * body.radius;
        let is_sensed = self.flies_to(step, start, end) && !(is_rough && at_surface(timed));
        if is_sensed || at_surface(end) && !at_surface(timed) { end } else { timed }
    }

    /// The solids within reach of it in the tick, and those that a sensor may only now be acting on.
    fn candidates(&self, step: &Step, start: BodyState, turn: BodyState, end: BodyState) -> SmallVec<[Candidate; 4]> {
        let (world, body, noise) = (self.world, &step.start.missile, 2.0 * step.precision().position);
        let reach = contact_reach(body.radius) + noise;
        let is_within_reach = |index: u32, state: BodyState| match world.collider(index).outline {
            Outline::Ring { inner, outer } if inner <= 0.0 => {
                let gap = world.nearest(index, state.position, state.time).distance - body.radius;
                gap < CIRCLE_REACH * (outer + body.radius) + noise
            }
            _ => true,
        };
        let mut objects: SmallVec<[Object; 4]> = SmallVec::new();
        for state in [turn, start, end] {
            let probe = Missile { radius: body.radius + reach, ..state.applied_to(body) };
            let near = world.overlapping(&probe, state.time).filter(|&index| is_within_reach(index, state));
            objects.extend(near.map(Object::Reflector));
            objects.extend((self.against(Object::Arena, state).0 < probe.radius).then_some(Object::Arena));
        }
        if self.flies_to(step, start, end) {
            let crossed =
                |from: BodyState, until| from.predict(world, body, until, 1).bounces.pop().map(|it| it.object);
            let crossed = step
                .earlier
                .and_then(|earlier| crossed(earlier, start.time))
                .into_iter()
                .chain(crossed(start, end.time));
            objects.extend(crossed.filter(|&object| object != Object::Arena));
        }
        objects.sort_unstable();
        objects.dedup();
        let unturned = start.at(end.time, self.gravity()).velocity;
        let candidate = |object| {
            let ((distance, first_normal, first_surface), (_, normal, surface)) =
                (self.against(object, start), self.against(object, turn));
            let is_underfoot = distance < body.radius * (1.0 + 2.0 * AT_SURFACE) + noise;
            // Along a curve, a slide is an approach to the surface ahead.
            let approach = if is_underfoot {
                (first_surface - unturned).dot(first_normal)
            } else {
                (surface - unturned).dot(normal)
            };
            let alignment = (end.velocity - unturned).normalize_or_zero().dot(normal);
            Candidate { object, alignment, approach, exit: (end.velocity - surface).dot(normal), normal, is_underfoot }
        };
        let push = end.velocity.distance(unturned);
        let is_enough = |it: &Candidate| push >= MIN_PUSH * it.approach.abs().min(it.exit.abs());
        objects.into_iter().map(candidate).filter(is_enough).collect()
    }

    /// The distance from a missile's centre to a solid, the solid's normal, and its velocity.
    fn against(&self, object: Object, BodyState { position, time, .. }: BodyState) -> (f64, DVec2, DVec2) {
        let (world, arena) = (self.world, self.world.scene().arena);
        if let Object::Reflector(index) = object {
            let nearest = world.nearest(index, position, time);
            return (nearest.distance, nearest.normal, world.surface_velocity(index, position, time));
        }
        let room = arena.size / 2.0 - position.abs();
        let normal = -position.signum() * if room.x <= room.y { DVec2::X } else { DVec2::Y };
        (if arena.edges == Edges::Bounce { room.min_element() } else { f64::INFINITY }, normal, DVec2::ZERO)
    }

    /// Pairs up missiles that turned next to each other.
    fn collisions(&self, mut turned: Vec<(Missile, BodyState)>) -> Vec<Event> {
        /// How many neighbours along x, to either side, are tried.
        const NEIGHBOURS: usize = 64;
        turned.retain(|_| self.world.scene().missiles_collide);
        turned.sort_by(|one, other| one.1.position.x.total_cmp(&other.1.position.x));
        let collide = |(index, &(body, turn)): (usize, &(Missile, BodyState))| {
            let gap = |(other, theirs): &&(Missile, BodyState)| {
                theirs.at(turn.time, self.gravity()).position.distance(turn.position) - body.radius - other.radius
            };
            let around = &turned[index.saturating_sub(NEIGHBOURS)..turned.len().min(index + NEIGHBOURS)];
            let others =
                around.iter().filter(|other| other.0.id != body.id && gap(other) < 2.0 * contact_reach(body.radius));
            let (partner, theirs) = others.min_by(|one, other| gap(one).total_cmp(&gap(other)))?;
            let both_turned = turn.at(turn.time.max(theirs.time), self.gravity());
            Some(event(EventKind::Collide, body.id, Object::Missile(partner.id), both_turned))
        };
        turned.iter().enumerate().filter_map(collide).collect()
    }
}

pub(super) fn event(kind: EventKind, missile: u32, object: Object, state: BodyState) -> Event {
    let BodyState { time, position, velocity, spin } = state;
    Event { spin, ..Event::of_point(time, kind, missile, object, position, velocity) }
}
