//! What a flight does at a surface: the ordinary bounce or a user's rule, then the scene's design, unless a hand stalls.

use glam::DVec2;

use super::jam::JamCounter;
use super::respond::{Impact, mirrored};
use super::{Flight, Scope};
use crate::geometry::tolerance::{CORNERED_TIME, PINNED_GAP, SAME_BOUNCE, TOUCHING_DEPTH};
use crate::geometry::{Path, ShapeCast};
use crate::world::{Contact, EventKind, Events, Halt, Missile, Object, Response, Rule, Squeeze, Touch, World};

impl Flight {
    /// Takes the contact that is due, at which it is as `arriving`. Its event is dated `reported`.
    #[inline]
    pub(super) fn bounce(
        &mut self,
        arriving: Missile,
        impact: &Impact,
        reported: f64,
        world: &World,
        scope: Scope,
        events: &mut Events,
    ) {
        let (flown, time, mut missile) = (self.next.after, self.due(), arriving);
        self.crowding = if self.is_held() { 0 } else { self.crowding.saturating_sub(1) };
        let hand = impact.pushing_hand(world);
        let corners = |hand, gap| world.corners(&arriving, hand, impact.normal, impact.surface_velocity, gap, time);
        if let Some(hand) = hand {
            if corners(hand, PINNED_GAP * missile.radius) {
                return self.stall(missile, reported, world, events);
            }
            let (own, push) = (missile.velocity.dot(impact.normal), impact.surface_velocity.dot(impact.normal));
            if own < 0.0 && corners(hand, CORNERED_TIME * (2.0 * push - own)) {
                missile.velocity -= impact.normal * own;
            }
        }
        let rebound = impact.rebound(&missile, flown, world);
        if self.jams(flown, self.start.velocity, impact.pressure(&missile, rebound.is_soft), world) {
            if scope == Scope::Everything && self.finds_room(missile, impact, world) {
                return;
            }
            let is_in_hand =
                hand.is_some() || scope == Scope::Everything && self.squeeze(&missile, world) == Squeeze::Hand;
            return self.give_up(missile, is_in_hand, impact, reported, world, events);
        }
        if self.jam_counter.is_wedged_again() && self.finds_room(missile, impact, world) {
            return;
        }
        if self.jam_counter.is_pinched() && scope == Scope::Everything && world.holds_up(&missile, time) {
            // What is closing in may knock it out of its rest again and again, with no time passing.
            return match self.jam_counter.is_restless().then(|| self.squeeze(&missile, world)) {
                None | Some(Squeeze::None) => self.rest(missile, world),
                Some(squeeze) => self.give_up(missile, squeeze == Squeeze::Hand, impact, reported, world, events),
            };
        }
        (missile.velocity, missile.spin) = (rebound.velocity, rebound.spin);
        if world.is_designed(impact.object) || world.rule().is_some() {
            let (start, time) = impact.answer(&arriving, missile, rebound.is_soft, [time, reported], world, events);
            return self.depart(start, time, world, scope);
        }
        if !rebound.is_soft {
            events.report_turn(reported, &missile, impact.object, arriving.velocity, impact.normal);
        }
        self.depart(missile, time, world, scope);
    }

    /// Ends a run of contacts that has gone on too long, unless two surfaces close on it or it cannot move at all.
    #[cold]
    fn finds_room(&mut self, missile: Missile, impact: &Impact, world: &World) -> bool {
        let (time, touches) = (self.due(), world.cramping(&missile, self.due()));
        if world.squeeze(&touches, time) != Squeeze::None {
            return false;
        }
        if world.scene().missiles_collide {
            self.jam_counter = JamCounter::default();
            self.hold(missile, time, world);
            return true;
        }
        // In a wedge, the least exit from each side only puts it into the other.
        let Some(way) = way_out(&touches) else { return false };
        let speed = (missile.velocity - impact.surface_velocity).dot(way).max(impact.settled_exit());
        self.jam_counter = JamCounter::OUT_OF_WEDGE;
        self.depart(
            Missile { velocity: impact.surface_velocity + way * speed, ..missile },
            time,
            world,
            Scope::Everything,
        );
        true
    }

    /// What closes on it at the contact that is due.
    #[cold]
    fn squeeze(&self, missile: &Missile, world: &World) -> Squeeze {
        world.squeeze(&world.cramping(missile, self.due()), self.due())
    }

    /// For one that has no room: a hand stalls, and anything else crushes it.
    #[cold]
    fn give_up(
        &mut self,
        missile: Missile,
        is_in_hand: bool,
        impact: &Impact,
        reported: f64,
        world: &World,
        events: &mut Events,
    ) {
        if is_in_hand {
            self.stall(missile, reported, world, events);
        } else {
            self.end_with(EventKind::Jammed, &missile, impact.object, reported, events);
        }
    }

    /// Stops the hand that pins it, and stays there.
    #[cold]
    fn stall(&mut self, missile: Missile, reported: f64, world: &World, events: &mut Events) {
        events.halt(Halt::Stall(reported));
        self.rest(missile, world);
    }

    /// Stands where it has met what is due, held up.
    fn rest(&mut self, missile: Missile, world: &World) {
        self.jam_counter = self.jam_counter.at_rest();
        self.hold(Missile { velocity: DVec2::ZERO, spin: 0.0, ..missile }, self.due(), world);
    }
}

/// The heading that leaves all of these surfaces, if they make a wedge.
fn way_out(touches: &[Touch]) -> Option<DVec2> {
    let pairs = touches.iter().flat_map(|one| touches.iter().map(|other| (one.normal, other.normal)));
    let (one, other) = pairs.min_by(|one, other| one.0.dot(one.1).total_cmp(&other.0.dot(other.1)))?;
    let way = (one != other).then(|| (one + other).try_normalize())??;
    touches.iter().all(|touch| touch.normal.dot(way) > TOUCHING_DEPTH).then_some(way)
}

impl Impact {
    /// The reflector, if a hand is moving it towards the missile.
    #[inline]
    fn pushing_hand(&self, world: &World) -> Option<u32> {
        let Object::Reflector(index) = self.object else { return None };
        (self.surface_velocity.dot(self.normal) > 0.0 && world.collider(index).is_hand).then_some(index)
    }

    /// Puts a user's rule and the scene's design to the `ordinary` bounce, and reports it. Returns how and when the
    /// missile sets out.
    #[inline(never)]
    pub(super) fn answer(
        &self,
        arriving: &Missile,
        ordinary: Missile,
        is_soft: bool,
        [time, reported]: [f64; 2],
        world: &World,
        events: &mut Events,
    ) -> (Missile, f64) {
        let kept_clear = |velocity, before| world.kept_clear(velocity, before, self.surface_velocity, self.normal);
        if is_soft && !world.launches(self.object) {
            let velocity = kept_clear(ordinary.velocity.clamp_length_max(world.max_speed()), ordinary.velocity);
            return (Missile { velocity, ..ordinary }, time);
        }
        let rule = world.rule().filter(|rule| !is_soft && (self.object != Object::Arena || rule.sees_edges()));
        let Some(mut leaving) =
            rule.map_or(Some(ordinary), |rule| self.ask(rule, arriving, ordinary, time, world, events))
        else {
            return self.pass(arriving, time, world);
        };
        if world.is_designed(self.object) {
            let designed = world.as_designed(self.object, arriving, leaving.velocity, self.normal, time);
            leaving.velocity = kept_clear(designed, leaving.velocity);
        }
        events.report_turn(reported, &leaving, self.object, arriving.velocity, self.normal);
        let goes_on = rule.is_some() && leaving.position == arriving.position && self.approach(leaving.velocity) > 0.0;
        if goes_on && leaving != ordinary { self.pass(&leaving, time, world) } else { (leaving, time) }
    }

    /// The missile as `rule` has it leave, or `None` if it passes. Nothing passes a closed arena's edge.
    fn ask(
        &self,
        rule: &dyn Rule,
        arriving: &Missile,
        ordinary: Missile,
        time: f64,
        world: &World,
        events: &mut Events,
    ) -> Option<Missile> {
        let mut contact = match self.object {
            Object::Reflector(index) => Contact::new(arriving, index, time, world.dt(), world),
            _ => Contact::at_edge(arriving, self.normal, time, world),
        };
        (contact.nearest.normal, contact.nearest.distance) = (self.normal, arriving.radius);
        contact.surface_velocity = self.surface_velocity;
        let answer = if events.halt.is_some() { Ok(None) } else { rule.respond(&contact, &mut events.budget) };
        let answer = answer.unwrap_or_else(|error| {
            events.halt(Halt::Failure(error));
            None
        });
        let is_edge = self.object == Object::Arena;
        let Some(Response { position, mut velocity }) = answer else { return is_edge.then_some(ordinary) };
        if is_edge && self.approach(velocity) > 0.0 {
            velocity = mirrored(velocity, self.normal);
        }
        if velocity.distance(ordinary.velocity) <= SAME_BOUNCE * arriving.velocity.length() {
            velocity = ordinary.velocity;
        }
        let leaving = Missile { position, velocity, ..*arriving };
        Some(if position == arriving.position { leaving } else { world.admitted(leaving) })
    }

    /// Flies a missile on until it is too deep in the surface to touch it, or by a little if it only grazes.
    fn pass(&self, missile: &Missile, time: f64, world: &World) -> (Missile, f64) {
        /// The farthest that it goes unwatched, in radii.
        const GRAZE: f64 = 0.01;
        let depth =
            ShapeCast::new(Path::line(missile.position, missile.velocity), missile.radius, world.space().rounding)
                .depth();
        let speed = (missile.velocity - self.surface_velocity).length();
        let seconds =
            (2.0 * depth / self.approach(missile.velocity).abs()).min(GRAZE * missile.radius / speed).min(world.dt());
        (world.flown(missile, seconds), time + seconds)
    }
}
