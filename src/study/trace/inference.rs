//! A log shows no bounces, only where missiles were. This works out what turned each, and where.

use glam::DVec2;

use crate::scene::Edges;
use crate::study::BodyState;
use crate::world::{Event, EventKind, Missile, Object, World};

/// The most bounces that one tick of a log is tested for.
const MAX_BOUNCES: usize = 64;
/// Within this share of its radius, a missile is at a surface, where a solver has stopped it.
const AT_SURFACE: f64 = 0.05;
/// A turn farther than this many radii from everything is steering or drag, and no bounce.
const REACH: f64 = 0.5;
/// A missile whose velocity changes by under this share of its speed has not turned.
const MIN_TURN: f64 = 1e-4;

/// Infers the events of the world's last tick.
pub(super) struct BounceInference<'a> {
    pub world: &'a World,
    pub noise: f64,
}

impl BounceInference<'_> {
    /// The events that took the missiles from `before` to `after`, and the first whose step was not the exact one.
    pub fn infer(&self, before: &[Missile], after: &[Missile]) -> (Vec<Event>, Option<u32>) {
        let (mut events, mut unexplained, mut diverged) = (Vec::new(), Vec::new(), Vec::new());
        for body in after {
            let Ok(index) = before.binary_search_by_key(&body.id, |missile| missile.id) else { continue };
            let mut start = BodyState::of(&before[index], self.world.time_at(self.world.tick() - 1));
            let end = BodyState::of(body, self.world.time());
            let exact = start.predict(self.world, body, end.time, MAX_BOUNCES);
            // A bounce off a curve magnifies the rounding in where it began.
            let slack = if exact.bounces.is_empty() { 1.0 } else { 8.0 };
            if exact.end.is_some_and(|missile| self.same_place(missile.position, end.position, slack)) {
                let turn = exact.end.map_or(0.0, |missile| missile.velocity.distance(end.velocity));
                if turn <= slack * self.min_turn(start) + self.noise * slack * start.velocity.length() / body.radius {
                    events.extend(exact.bounces);
                    continue;
                }
            }
            diverged.push(body.id);
            // Many games mirror at the screen's edge exactly, and then test their reflectors in the same tick.
            let edges = exact.bounces.iter().take_while(|event| event.object == Object::Arena);
            if let Some(last) = edges.clone().last().filter(|last| self.flies_to(BodyState::after(last), end)) {
                events.extend(edges);
                start = BodyState::after(last);
            }
            let Some(turn) = self.turning_point(body, start, end) else { continue };
            match self.nearest_solid(body, turn).filter(|(_, gap)| *gap < REACH * body.radius) {
                Some((object, _)) => events.push(event(EventKind::Bounce, body.id, object, turn)),
                None => unexplained.push((*body, turn)),
            }
        }
        if self.world.scene().missiles_collide {
            events.extend(self.collisions(&unexplained));
        }
        (events, diverged.first().copied())
    }

    fn same_place(&self, one: DVec2, other: DVec2, slack: f64) -> bool {
        one.distance(other) <= 4.0 * slack * self.noise
    }

    fn flies_to(&self, start: BodyState, end: BodyState) -> bool {
        self.same_place(start.at(end.time, self.world.scene().gravity).position, end.position, 1.0)
    }

    fn min_turn(&self, state: BodyState) -> f64 {
        MIN_TURN * state.velocity.length() + 4.0 * self.noise / self.world.dt()
    }

    /// The missile just after it turned, if it did.
    fn turning_point(&self, body: &Missile, start: BodyState, end: BodyState) -> Option<BodyState> {
        let gravity = self.world.scene().gravity;
        let unturned = start.at(end.time, gravity);
        let impulse = end.velocity - unturned.velocity;
        // Drag slows a missile along its own line, a little in each tick.
        let dragged = impulse.length() < 0.1 * start.velocity.length()
            && impulse.perp_dot(unturned.velocity.normalize_or_zero()).abs() <= self.min_turn(start);
        if impulse.length() <= self.min_turn(start) || dragged {
            return None;
        }
        let at_surface =
            |state| self.nearest_solid(body, state).is_some_and(|(_, gap)| gap.abs() < AT_SURFACE * body.radius);
        // How long ago it turned, if it flew freely on both sides of the turn.
        let ago = (end.position - unturned.position).dot(impulse) / impulse.length_squared();
        let timed = end.at(end.time - ago.clamp(0.0, end.time - start.time), gravity);
        Some(if self.flies_to(start, end) || at_surface(end) && !at_surface(timed) { end } else { timed })
    }

    /// What a missile is nearest to touching, if it is near any, and the gap: negative for an overlap.
    fn nearest_solid(&self, body: &Missile, state: BodyState) -> Option<(Object, f64)> {
        let (world, arena) = (self.world, self.world.scene().arena);
        let probe = Missile { radius: body.radius * (1.0 + REACH), ..state.applied_to(body) };
        let reflectors = world
            .overlapping(&probe, state.time)
            .map(|index| (Object::Reflector(index), world.nearest(index, state.position, state.time).distance));
        let edge = (Object::Arena, (arena.size / 2.0 - state.position.abs()).min_element());
        let solids = reflectors.chain((arena.edges == Edges::Bounce).then_some(edge));
        solids.map(|(object, distance)| (object, distance - body.radius)).min_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// Pairs up missiles that turned in the open, next to each other.
    fn collisions(&self, turned: &[(Missile, BodyState)]) -> Vec<Event> {
        let gravity = self.world.scene().gravity;
        let collide = |&(body, turn): &(Missile, BodyState)| {
            let gap = |(other, theirs): &&(Missile, BodyState)| {
                theirs.at(turn.time, gravity).position.distance(turn.position) / (body.radius + other.radius) - 1.0
            };
            let others = turned.iter().filter(|other| other.0.id != body.id && gap(other) < REACH);
            let (partner, theirs) = others.min_by(|one, other| gap(one).total_cmp(&gap(other)))?;
            Some(event(
                EventKind::Collide,
                body.id,
                Object::Missile(partner.id),
                turn.at(turn.time.max(theirs.time), gravity),
            ))
        };
        turned.iter().filter_map(collide).collect()
    }
}

fn event(kind: EventKind, missile: u32, object: Object, BodyState { time, position, velocity }: BodyState) -> Event {
    Event { time, kind, missile, object, position, velocity, spin: 0.0 }
}
