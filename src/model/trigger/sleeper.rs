//! One missile under the trigger rule.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Substep;
use crate::flight::{EDGE_NORMALS, Flight, Member, NextEvent, Scope, deadline, prefetch};
use crate::geometry::tolerance::WAKE_MARGIN_ROUNDINGS;
use crate::geometry::{ShapeCast, first_descent};
use crate::model::sampling::survives_sampling;
use crate::model::{Contact, ModelError, Response, Rule};
use crate::scene::{Edges, Kind};
use crate::world::{BoundingCircle, Budget, Change, ChangeKind, Events, Indices, Missile, Object, Proxy, World};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sleeper {
    flight: Flight,
    /// The reflectors that it overlapped at `last_awake`. Asleep, it may leave these but comes to overlap no other.
    overlapping: Indices,
    /// Under `+late`, the overlaps that began in the last step.
    pending: Indices,
    last_awake: f64,
    /// Whether the rule fires on every step of an overlap, and past a closed edge.
    repeats: bool,
}

impl Member for Sleeper {
    fn flight(&self) -> &Flight {
        &self.flight
    }

    fn flight_mut(&mut self) -> &mut Flight {
        &mut self.flight
    }

    #[inline]
    fn prefetch(&self) {
        self.flight.prefetch();
        prefetch(&self.last_awake);
    }
}

impl Sleeper {
    /// A missile that is fired overlapping counts as not having overlapped before.
    pub fn new(missile: Missile, repeats: bool, world: &World) -> Self {
        let (flight, last_awake) = (Flight::new(missile, world.time()), world.time());
        let mut sleeper = Self { flight, overlapping: Indices::new(), pending: Indices::new(), last_awake, repeats };
        sleeper.depart(missile, last_awake, world);
        sleeper
    }

    /// Sets out afresh as `missile`.
    #[inline]
    pub fn depart(&mut self, missile: Missile, time: f64, world: &World) {
        self.flight.depart(missile, time, world, self.scope());
    }

    #[inline]
    fn scope(&self) -> Scope {
        if self.repeats { Scope::Nothing } else { Scope::Edges }
    }

    /// Becomes `missile`. What it overlaps already does not trigger the rule again, unless its layer is another.
    pub fn set(&mut self, missile: Missile, world: &World) {
        let (now, was) = (world.time(), self.flight.at(world, world.time()));
        let has_slept = std::mem::replace(&mut self.last_awake, now) != now;
        let lasts = |reflector: &mut u32| !has_slept || world.collider(*reflector).overlaps(&was, now);
        self.overlapping.retain(|reflector| missile.layer == was.layer && lasts(reflector));
        self.depart(missile, now, world);
    }

    /// Makes a step, and returns the first time at which another could matter.
    #[inline]
    pub fn wake(
        &mut self,
        step: Substep,
        rule: &impl Rule,
        world: &World,
        events: &mut Events,
    ) -> Result<f64, ModelError> {
        // The step was cut, and it had its turn before that.
        if self.last_awake == step.end {
            return Ok(step.end);
        }
        // If it slept through the last step, where it then was says which of its overlaps had ended.
        let asleep = (self.last_awake != step.start).then(|| (self.flight.at(world, step.start), step.start));
        events.budget.spend(Budget::CONTACT);
        while self.flight.due() <= deadline(step.end) {
            self.flight.take_next(step.end, world, self.scope(), events);
        }
        if self.flight.is_gone() {
            return Ok(f64::INFINITY);
        }
        let arrived = self.flight.at(world, step.end);
        let (mut missile, mut bounced) = (arrived, false);
        let due = if step.late {
            std::mem::take(&mut self.pending)
        } else {
            self.new_overlaps(&missile, step.end, asleep, world)
        };
        for &reflector in due.as_slice() {
            let contact = Contact::new(&missile, reflector, step.end, step.dt, world);
            // An earlier response may have moved it clear, which a late one does not ask.
            if (if step.late { !world.is_broken(reflector) } else { contact.nearest.distance < missile.radius })
                && let Some(Response { position, velocity }) = rule.respond(&contact, &mut events.budget)?
            {
                let (object, arriving, normal) =
                    (Object::Reflector(reflector), missile.velocity, contact.nearest.normal);
                let velocity = world.designed(object, &missile, velocity, normal, step.end);
                let moved = Missile { position, velocity, ..missile };
                missile = if position == missile.position { moved } else { world.admitted(moved) };
                events.report_turn(step.end, &missile, object, arriving, DVec2::ZERO);
                bounced = true;
            }
        }
        let mut is_in_something = false;
        if self.repeats {
            for normal in edges_passed(&arrived, world) {
                is_in_something = true;
                let contact = Contact::at_edge(&missile, normal, step.end, world);
                if let Some(Response { velocity, .. }) = rule.respond(&contact, &mut events.budget)? {
                    let arriving = missile.velocity;
                    missile.velocity = world.designed(Object::Arena, &missile, velocity, normal, step.end);
                    events.report_turn(step.end, &missile, Object::Arena, arriving, normal);
                    bounced = true;
                }
            }
            is_in_something |= !self.overlapping.is_empty();
        }
        self.last_awake = step.end;
        // Put back on a surface, it is clear of it, whichever way that was rounded.
        let was_moved = missile.position != arrived.position;
        if step.late {
            let tested = if was_moved { missile.less_touching_depth() } else { missile };
            self.pending = self.new_overlaps(&tested, step.end, asleep, world);
        } else if was_moved {
            self.overlapping = world.overlaps(&missile.less_touching_depth(), step.end);
        }
        if bounced {
            self.depart(missile, step.end, world);
        }
        if !survives_sampling(&missile, &mut self.flight.zones, step.end, world, |sensor| sensor.slack, events) {
            self.flight.end();
            return Ok(f64::INFINITY);
        }
        let sleep = if self.pending.is_empty() && !is_in_something { self.safe_sleep(step.end, world) } else { 0.0 };
        Ok(self.flight.due().min(step.end + sleep))
    }

    /// Notes what it overlaps at `time`, and returns what it did not before.
    #[inline(always)]
    fn new_overlaps(&mut self, missile: &Missile, time: f64, asleep: Option<(Missile, f64)>, world: &World) -> Indices {
        let (before, mut new) =
            (std::mem::replace(&mut self.overlapping, world.overlaps(missile, time)), Indices::new());
        for &reflector in &self.overlapping {
            let collider = world.collider(reflector);
            let lasts = before.contains(&reflector) && asleep.is_none_or(|(was, then)| collider.overlaps(&was, then));
            if (self.repeats || !lasts) && collider.faces(missile.position, time) {
                new.push(reflector);
            }
        }
        new
    }

    /// Takes in an edit, and says whether it must be awake for the next step. A reflector that is put down on it
    /// triggers the rule.
    pub fn is_woken_by(&mut self, change: &Change, circles: Option<[BoundingCircle; 2]>, world: &World) -> bool {
        if self.overlapping.is_empty() && !self.flight.is_affected_by(change, circles, world) {
            return false;
        }
        let now = world.time();
        let missile = self.flight.under(change.old_forces, now);
        change.renumber(Kind::Reflector, &mut self.overlapping);
        change.renumber(Kind::Reflector, &mut self.pending);
        change.update_zones(&mut self.flight.zones, world);
        if std::mem::replace(&mut self.last_awake, now) != now {
            // The overlaps that ended while it slept, in the world as it was.
            self.overlapping.retain(|reflector| match &change.kind {
                ChangeKind::Reflector(moved, old) if moved == reflector => old.overlaps(&missile, now),
                _ => world.collider(*reflector).overlaps(&missile, now),
            });
        }
        if matches!(change.kind, ChangeKind::Laws) {
            self.depart(world.admitted(missile), now, world);
        }
        true
    }

    /// How long from `now` it is sure to start no overlap, cross no zone's edge and stay in the arena.
    #[inline]
    fn safe_sleep(&self, now: f64, world: &World) -> f64 {
        let space = world.space();
        let mut cast = self.flight.cast(world).after(now - self.flight.departure);
        if self.repeats || world.scene().arena.edges == Edges::Open {
            cast.horizon = NextEvent::edge(&inflated(&cast), world.scene().arena).after.min(cast.horizon);
        }
        let sleep = self.sleep_among_reflectors(cast, &self.overlapping, now, world);
        if space.sensors.is_empty() {
            return sleep;
        }
        let near = |(sleep, ()), proxy: &Proxy, center: &ShapeCast| {
            sooner(sleep, inflated(center).enters(proxy.center, proxy.radius))
        };
        space.sensor_grid.soonest(&ShapeCast { radius: 0.0, horizon: sleep, ..cast }, (), near).0
    }

    /// How long a cast from `now` is sure to start no overlap, given those that it has.
    #[inline(always)]
    fn sleep_among_reflectors(&self, cast: ShapeCast, overlapping: &[u32], now: f64, world: &World) -> f64 {
        let ((sleep, ()), review) = world.space().soonest_collider(
            &cast,
            [now, 0.0],
            (),
            #[inline(always)]
            move |(sleep, ()), proxy: &Proxy, cast: &ShapeCast| {
                if !(proxy.is_plain_disc && cast.path.is_straight()) {
                    sooner(sleep, self.soonest_change(proxy.index, inflated(cast), now, world))
                } else if overlapping.contains(&proxy.index) {
                    // A line cannot enter a disc twice.
                    (sleep, ())
                } else {
                    sooner(sleep, inflated(cast).enters(proxy.center, proxy.radius))
                }
            },
        );
        review.unwrap_or(sleep)
    }

    /// A time before which it neither starts nor stops overlapping a reflector.
    #[inline(never)]
    fn soonest_change(&self, reflector: u32, inflated: ShapeCast, now: f64, world: &World) -> Option<f64> {
        let (collider, path) = (world.collider(reflector), inflated.path);
        let near = world
            .reflects(reflector, self.flight.start.layer)
            .then(|| collider.bounding_circle().first_near(&inflated, now))??;
        if near > 0.0 {
            return Some(near);
        }
        let radius = self.flight.start.radius;
        let gap = (collider.nearest(path.origin, now).distance - radius).abs() - (inflated.radius - radius);
        let closing = path.velocity.length() + collider.motion.top_speed(collider.reach);
        let closes = first_descent(gap, -closing, -path.acceleration.length(), f64::INFINITY);
        Some(closes.unwrap_or(f64::INFINITY).min(collider.motion.next_jump(now) - now))
    }
}

/// The inward normals of the closed edges that a missile's rim is past.
fn edges_passed(missile: &Missile, world: &World) -> impl Iterator<Item = DVec2> + use<> {
    let (arena, Missile { position, radius, .. }) = (world.scene().arena, *missile);
    let is_past = move |normal: &DVec2| normal.abs().dot(arena.size / 2.0) + normal.dot(position) < radius;
    EDGE_NORMALS.into_iter().filter(move |normal| arena.edges == Edges::Bounce && is_past(normal))
}

#[inline(always)]
fn inflated(cast: &ShapeCast) -> ShapeCast {
    ShapeCast { radius: cast.radius + WAKE_MARGIN_ROUNDINGS * cast.rounding, ..*cast }
}

#[inline(always)]
fn sooner(sleep: f64, soonest: Option<f64>) -> (f64, ()) {
    (soonest.filter(|&soonest| soonest < sleep).unwrap_or(sleep), ())
}
