//! One missile under the trigger rule.

use super::Step;
use crate::geometry::{ShapeCast, first_descent};
use crate::model::change::{Change, within_arena};
use crate::model::flight::{Flight, Scope};
use crate::model::foresight::Next;
use crate::model::sampling::survives_sampling;
use crate::model::swarm::Member;
use crate::model::{Contact, ModelError, Response, Rule};
use crate::scene::{Edges, Kind};
use crate::world::{Entry, EventKind, Events, Indices, Missile, Object, World};

/// An alarm is set for a missile this much larger, in roundings, so that rounding cannot make it oversleep.
const WARY_ROUNDINGS: f64 = 1e3;

#[derive(Clone)]
pub(super) struct Sleeper {
    flight: Flight,
    /// The reflectors that it overlapped at `last_awake`. Asleep, it may leave these but comes to overlap no other.
    overlapping: Indices,
    last_awake: f64,
}

impl Member for Sleeper {
    fn flight(&self) -> &Flight {
        &self.flight
    }

    fn flight_mut(&mut self) -> &mut Flight {
        &mut self.flight
    }
}

impl Sleeper {
    /// A missile that is fired overlapping counts as not having overlapped before.
    pub fn new(missile: Missile, world: &World) -> Self {
        let mut flight = Flight::new(missile, world.time());
        flight.foresee(world, Scope::Edges);
        Self { flight, overlapping: Indices::new(), last_awake: world.time() }
    }

    /// Makes a step, and returns the first time at which another could matter.
    #[inline]
    pub fn wake(
        &mut self,
        step: Step,
        rule: &impl Rule,
        world: &World,
        events: &mut Events,
    ) -> Result<f64, ModelError> {
        self.catch_up(step.start, world);
        self.flight.fly(step.end, world, Scope::Edges, events);
        if self.flight.is_gone() {
            return Ok(f64::INFINITY);
        }
        let arrived = self.flight.at(world, step.end);
        let (mut missile, mut bounced) = (arrived, false);
        let before = std::mem::replace(&mut self.overlapping, world.overlaps(&missile, step.end));
        for &reflector in self.overlapping.iter().filter(|reflector| !before.contains(reflector)) {
            let contact = Contact::new(&missile, reflector, step.end, step.dt, world);
            // An earlier response may have moved it clear.
            if contact.nearest.distance < missile.radius
                && let Some(Response { position, velocity }) = rule.respond(&contact)?
            {
                let moved = Missile { position, velocity, ..missile };
                missile = if position == missile.position { moved } else { within_arena(moved, world) };
                events.report(step.end, EventKind::Bounce, &missile, Object::Reflector(reflector));
                bounced = true;
            }
        }
        self.last_awake = step.end;
        if missile.position != arrived.position {
            // Put back on a surface, it is clear of it, whichever way that was rounded.
            self.overlapping = world.overlaps(&missile.less_touching_depth(), step.end);
        }
        if bounced {
            self.flight.depart(missile, step.end, world, Scope::Edges);
        }
        if !survives_sampling(&missile, &mut self.flight.zones, step.end, world, |region| region.slack, events) {
            self.flight.end();
            return Ok(f64::INFINITY);
        }
        Ok(self.flight.due().min(step.end + self.safe_sleep(step.end, world)))
    }

    /// Takes in an edit, and says whether it must be awake for the next step. A reflector that is put down on it
    /// triggers the rule.
    pub fn is_roused_by(&mut self, change: Change, before: &World, world: &World) -> bool {
        if self.overlapping.is_empty() && !change.bears_on(&self.flight, world) {
            return false;
        }
        self.catch_up(world.time(), before);
        change.renumber(Kind::Reflector, &mut self.overlapping);
        change.revise_zones(&mut self.flight.zones, world);
        if matches!(change, Change::Laws) {
            let missile = within_arena(self.flight.at(before, world.time()), world);
            self.flight.depart(missile, world.time(), world, Scope::Edges);
        }
        true
    }

    /// Forgets the overlaps that ended while it slept, up to `time`.
    #[inline]
    fn catch_up(&mut self, time: f64, world: &World) {
        if self.last_awake != time && !self.overlapping.is_empty() {
            let missile = self.flight.at(world, time);
            self.overlapping.retain(|reflector| world.solid(*reflector).overlaps(&missile, time));
        }
        self.last_awake = time;
    }

    /// How long from `now` it is sure to start no overlap, cross no zone's edge and stay in the arena.
    #[inline]
    fn safe_sleep(&self, now: f64, world: &World) -> f64 {
        let layout = world.layout();
        let mut sweep = self.flight.sweep(world).after(now - self.flight.departure);
        if world.scene().arena.edges == Edges::Open {
            sweep.horizon = Next::edge(&sweep, world.scene().arena).after;
        }
        let wary = |sweep: &ShapeCast| ShapeCast { radius: sweep.radius + WARY_ROUNDINGS * sweep.rounding, ..*sweep };
        let sooner =
            |sleep: f64, soonest: Option<f64>| (soonest.filter(|&soonest| soonest < sleep).unwrap_or(sleep), ());
        let (sleep, ()) = layout.solid_index.soonest(
            sweep,
            (),
            #[inline(always)]
            move |(sleep, ()), entry: &Entry, sweep: &ShapeCast| {
                if entry.is_plain_disc && sweep.path.is_straight() {
                    // A line cannot enter a disc twice.
                    let is_new = |_: &f64| !self.overlapping.contains(&entry.index);
                    sooner(sleep, wary(sweep).enters(entry.center, entry.radius).filter(is_new))
                } else {
                    sooner(sleep, self.soonest_change(entry.index, wary(sweep), now, world))
                }
            },
        );
        if layout.regions.is_empty() {
            return sleep;
        }
        let near = |(sleep, ()), entry: &Entry, center: &ShapeCast| {
            sooner(sleep, wary(center).enters(entry.center, entry.radius))
        };
        layout.region_index.soonest(ShapeCast { radius: 0.0, horizon: sleep, ..sweep }, (), near).0
    }

    /// A time before which it neither starts nor stops overlapping a reflector.
    #[inline(never)]
    fn soonest_change(&self, reflector: u32, wary: ShapeCast, now: f64, world: &World) -> Option<f64> {
        let (solid, path) = (world.solid(reflector), wary.path);
        let near =
            solid.reflects(self.flight.start.layer).then(|| solid.bounding_circle().first_near(&wary, now))??;
        if near > 0.0 {
            return Some(near);
        }
        let radius = self.flight.start.radius;
        let gap = (solid.nearest(path.origin, now).distance - radius).abs() - (wary.radius - radius);
        let closing = path.velocity.length() + solid.motion.top_speed(solid.reach);
        first_descent(gap, -closing, -path.acceleration.length(), f64::INFINITY)
    }
}
