//! Sets the bounces of one instant beside the exact path from the same approach.

use glam::DVec2;
use smallvec::SmallVec;

use super::{Answer, Hearing, INSTANT, NEAR, SKIN, Track, reflectors};
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{Event, Object, World};

impl Track {
    /// Judges `events`, which the missile met in the state `before`, and which `struck` already lists.
    pub(super) fn judge_bounces(&mut self, hearing: &mut Hearing, before: BodyState, events: &[Event]) {
        let Some(index) = events.iter().find_map(|event| reflectors(&[event.object]).next()) else { return };
        let (world, actual) = (hearing.world, BodyState::after(&events[events.len() - 1]));
        let mut involved: SmallVec<[u32; 4]> =
            reflectors(&self.struck).chain(self.touching(hearing, before, NEAR)).collect();
        involved.sort_unstable();
        involved.dedup();
        let contacts = self.exact_contacts(world, &involved, actual.time);
        let due = contacts.iter().filter(|event| event.object != Object::Arena).count();
        let exact = contacts.last().map(BodyState::after);

        let alike = |exact: BodyState| {
            exact.velocity.distance(actual.velocity) <= hearing.velocity_blur(before.velocity)
                && exact.position.distance(actual.position) <= SKIN * self.body.radius + hearing.blur(actual)
        };
        let agrees = contacts.len() == self.struck.len() && exact.is_some_and(alike);
        self.find_faults(hearing, before, events, due, if agrees { Answer::Exact } else { Answer::Inexact });

        let Some(exact) = exact.filter(|_| due > 0) else {
            hearing.findings.unfounded += 1;
            return;
        };
        let bounce = Bounce {
            tick: world.tick(),
            missile: self.body.id,
            radius: self.body.radius,
            object: Object::Reflector(index),
            obstacle: Obstacle::Reflectors(involved),
            contacts: due,
            gravity: hearing.gravity(),
            dt: world.dt(),
            approach: self.approach(world, contacts[0].time),
            incoming: before.velocity,
            actual,
            shortfall: DVec2::ZERO,
            nearest: world.nearest(index, actual.position, actual.time),
            exact,
        };
        self.speed.gain(hearing, before.velocity.length().max(exact.velocity.length()), bounce.speed_gained());
        hearing.findings.bounces.push(bounce);
    }

    /// Finds double and wrong-way bounces, where the exact path makes `due` bounces in the present contact.
    fn find_faults(&mut self, hearing: &mut Hearing, before: BodyState, events: &[Event], due: usize, outcome: Answer) {
        let mut made = reflectors(&self.struck[..self.struck.len() - events.len()]).count();
        let mut velocity = before.velocity;
        for event in events {
            let push = event.velocity - std::mem::replace(&mut velocity, event.velocity);
            let Object::Reflector(index) = event.object else { continue };
            made += 1;
            // In a wall's very middle it is on neither side, so the side that it came from decides.
            let just_before = event.position - before.velocity.normalize_or_zero() * hearing.blur(before);
            let inwards = -push.dot(hearing.world.nearest(index, just_before, event.time).normal);
            // In a corner the nearest face may not be the one struck, so an exact outcome is never the wrong way.
            let wrong_way = outcome != Answer::Exact && inwards > hearing.velocity_blur(velocity);
            let fault = (made > due.max(1)).then_some(FaultKind::Double).or(wrong_way.then_some(FaultKind::WrongWay));
            if let Some(kind) = fault {
                hearing.fault(kind, self.body.id, event.object, hearing.mark(event.position));
            }
            self.solids.bounced(hearing, &self.body, index, before, fault.map_or(outcome, |_| Answer::Faulty));
        }
    }

    /// The exact path's bounces in the present contact, up to a tick after `time` and no more than the model has made.
    fn exact_contacts(&self, world: &World, involved: &[u32], time: f64) -> Vec<Event> {
        // The exact path may meet both edges of the arena's corner first.
        let most = self.struck.len() + 2;
        let mut bounces = self.origin.predict(world, &self.body, time + world.dt(), most).bounces;
        bounces.retain(|event| event.object != Object::Arena || self.struck.contains(&Object::Arena));
        let elsewhere = |event: &Event| matches!(event.object, Object::Reflector(index) if !involved.contains(&index));
        bounces.truncate(bounces.iter().position(elsewhere).unwrap_or(most).min(self.struck.len()));
        bounces
    }

    /// The exact missile at the start of the tick in which it makes contact, or at `origin` if that is later.
    fn approach(&self, world: &World, contact: f64) -> BodyState {
        let ticks_ago = ((world.time() - contact) / world.dt() + INSTANT).floor() + 1.0;
        let time = (world.time() - ticks_ago * world.dt()).max(self.origin.time);
        let missile = self.origin.predict(world, &self.body, time, 1).end;
        missile.map_or(self.origin, |missile| BodyState::of(&missile, time))
    }
}
