//! The exact model: every missile flies to the true time of its next event.

use std::borrow::Cow;
use std::convert::Infallible;
use std::sync::Arc;

use super::recipe::{Description, Family, Recipe};
use super::{Model, ModelError, Rule};
use crate::flight::{Flight, Heap, MAX_IN_ONE_PLACE, MissileStore, PairScheduler, Scope, deadline};
use crate::world::{Change, ChangeKind, Events, Missile, World};

/// The settings of `swept`, which has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exact;

impl Recipe for Exact {
    fn name(&self) -> &str {
        "swept"
    }

    fn describe(&self) -> Description {
        Description { family: Family::Exact, effort: (0, 0), pen: 1, ..Description::DEFAULT }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Swept::default())
    }
}

#[derive(Clone, Default)]
pub(super) struct Swept {
    /// What a user has put in place of the ordinary bounce.
    rule: Option<Arc<dyn Rule>>,
    flights: MissileStore<Flight>,
    /// Used if missiles collide. It is a cache, made again whenever it is missing.
    pairs: Option<PairScheduler>,
    heap: Heap,
    /// In a tick of colliding missiles that was cut, the removals that there had been as it began.
    removals_before_cut: Option<u64>,
}

impl Swept {
    pub fn ruled_by(rule: Arc<dyn Rule>) -> Self {
        Self { rule: Some(rule), ..Self::default() }
    }

    pub fn flights(&mut self) -> &mut MissileStore<Flight> {
        &mut self.flights
    }

    /// Makes a tick in which missiles pass through one another.
    pub fn step_apart(&mut self, world: &World, events: &mut Events) {
        let now = world.time();
        self.fly_apart(world, events, |flight, world, events| flight.take_next(now, world, Scope::Everything, events));
    }

    /// The same, where `take` carries out a flight's next event.
    #[inline]
    pub fn fly_apart(
        &mut self,
        world: &World,
        events: &mut Events,
        take: impl Fn(&mut Flight, &World, &mut Events) + Sync,
    ) {
        if world.space().has_breakables() || world.has_moving_hand() || events.pauses.is_some() {
            return self.flights.fly_in_time_order(world, events, take);
        }
        let now = world.time();
        let Ok(()) = self.flights.wake(now, events, |flight, events| {
            while flight.due() <= deadline(now) && !events.budget.cuts() {
                take(flight, world, events);
            }
            Ok::<_, Infallible>(flight.due())
        });
    }

    /// Follows a reflector that is to move in another way. No flight's path changes, only what it meets from now on.
    fn follow_motion(&mut self, reflector: u32, change: &Change, world: &World) {
        let (now, circles) = (change.time, change.circles(world));
        let (has_heap, moves) = (!self.heap.is_empty(), !world.collider(reflector).motion.leg_at(now).is_still());
        self.flights.revise(change.boxes(world), world, |flight| {
            (flight.is_affected_by(change, circles, world) && !(has_heap && flight.is_held())).then(|| {
                if flight.is_held() && moves {
                    flight.release(flight.at(world, now), now, world);
                } else {
                    flight.predict_from((now - flight.departure).max(0.0), world, Scope::Everything);
                }
                flight.due()
            })
        });
        self.heap.follow(&mut self.flights, change, world);
    }

    fn step_colliding(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let (cut, flights) = (self.removals_before_cut.take(), &self.flights.members);
        let mut pairs = match self.pairs.take() {
            Some(pairs) if cut.is_some() || pairs.suits(flights, world) => pairs,
            last => PairScheduler::new(flights, last.as_ref(), world),
        };
        if cut.is_none() && pairs.is_overcrowded(flights, world) {
            let remedy = "fire fewer at once, give the emitter a `width`, or turn `missiles_collide` off";
            return Err(ModelError(format!(
                "more than {MAX_IN_ONE_PLACE} colliding missiles start in one place: {remedy}"
            )));
        }
        let removals = cut.unwrap_or(events.removals);
        pairs.step(&mut self.flights, &mut self.heap, world, events);
        self.removals_before_cut = events.budget.has_cut().then_some(removals);
        let renumbered = !events.budget.has_cut() && self.flights.note_gone((events.removals - removals) as usize);
        if renumbered {
            self.heap.renumber(&self.flights.members);
        }
        self.pairs = (!renumbered).then_some(pairs);
        Ok(())
    }
}

impl Model for Swept {
    fn fire(&mut self, world: &World, missile: Missile) {
        let mut flight = Flight::new(missile, world.time());
        flight.predict(world, Scope::Everything);
        let due = flight.due();
        self.flights.push(flight, due);
    }

    fn splits_ticks(&self) -> bool {
        true
    }

    fn reserve(&mut self, missiles: usize) -> bool {
        self.flights.reserve(missiles)
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let world = &*self.rule.clone().map_or(Cow::Borrowed(world), |rule| Cow::Owned(world.ruled_by(rule)));
        if world.scene().missiles_collide {
            return self.step_colliding(world, events);
        }
        self.step_apart(world, events);
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        // Drawing calls this for every frame, and most scenes have no heap.
        if self.heap.is_empty() {
            return self.flights.flights().for_each(|flight| visit(&flight.at(world, world.time())));
        }
        let living = self.flights.members.iter().zip(0..).filter(|(flight, _)| !flight.is_gone());
        living.for_each(|(flight, index)| visit(&self.heap.missile(index, flight, world.time(), world)));
    }

    fn missile(&self, world: &World, id: u32) -> Option<Missile> {
        let index = self.flights.find(id)?;
        Some(self.heap.missile(index as u32, &self.flights.members[index], world.time(), world))
    }

    fn set(&mut self, world: &World, missile: Missile) -> Result<(), ModelError> {
        let (Some(index), now) = (self.flights.find(missile.id), world.time()) else { return Ok(()) };
        let flight = &mut self.flights.members[index];
        if flight.is_held() && !self.heap.is_empty() {
            self.heap.replace(index as u32, &mut self.flights.members, missile, world);
        } else {
            flight.release(missile, now, world);
        }
        self.flights.set_wake_time(index, now);
        self.pairs = None;
        Ok(())
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        let (index, now) = (self.flights.find(id)?, world.time());
        let missile = self.heap.missile(index as u32, &self.flights.members[index], now, world);
        self.heap.forget(index as u32, &self.flights.members, now, world);
        if self.flights.remove_at(index) {
            self.heap.renumber(&self.flights.members);
        }
        self.pairs = None;
        Some(missile)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        if let ChangeKind::Motion(reflector, _) = change.kind {
            return self.follow_motion(reflector, change, world);
        }
        let (now, circles) = (world.time(), change.circles(world));
        if !change.only_watches {
            self.pairs = None;
        }
        if !world.scene().missiles_collide && !self.heap.is_empty() {
            self.heap.dissolve(&mut self.flights.members, now, world);
        }
        let has_heap = !self.heap.is_empty();
        self.flights.revise(change.boxes(world), world, |flight| {
            flight.is_affected_by(change, circles, world).then(|| {
                change.update_zones(&mut flight.zones, world);
                if change.only_watches {
                    flight.predict_from(now - flight.departure, world, Scope::Everything);
                } else if !flight.is_held() {
                    let missile = world.admitted(flight.under(change.old_forces, now));
                    flight.depart(missile, now, world, Scope::Everything);
                } else if has_heap {
                    flight.hold(world.admitted(flight.at(world, now)), now, world);
                } else {
                    flight.release(world.admitted(flight.at(world, now)), now, world);
                }
                flight.due()
            })
        });
        if !change.only_watches {
            self.heap.follow(&mut self.flights, change, world);
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&(&self.flights, &self.pairs, &self.heap)).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        (self.flights, self.pairs, self.heap) = postcard::from_bytes(saved).ok()?;
        Some(())
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

/// Flies one missile exactly, alone, from time `from` to `until`, or to its `max_bounces`th bounce if that is sooner.
/// Returns it as it then is, unless it was removed. One that stalls a hand stays there. Zones that hold it at the
/// start report it entering.
pub(crate) fn exact_flight(
    world: &World,
    missile: Missile,
    from: f64,
    until: f64,
    max_bounces: u64,
    events: &mut Events,
) -> Option<Missile> {
    let mut flight = Flight::new(missile, from);
    flight.predict(world, Scope::Everything);
    let last_bounce = events.bounces.saturating_add(max_bounces);
    while events.bounces < last_bounce
        && flight.due().is_finite()
        && flight.due() <= deadline(until)
        && events.halt.is_none()
    {
        flight.take_next(until, world, Scope::Everything, events);
    }
    (!flight.is_gone()).then(|| if events.bounces < last_bounce { flight.at(world, until) } else { flight.start })
}
