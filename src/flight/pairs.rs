//! Exact collisions between missiles: one queue, in time order, over a cell list, as in event-driven
//! molecular dynamics.

use std::borrow::Cow;
use std::hint::black_box;

use glam::{DVec2, UVec2};

use super::predict::EventTarget;
use super::queue::EventQueue;
use super::respond::{collide, is_soft};
use super::{CellList, Flight, MissileStore, Scope, deadline};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Aabb, Path, ShapeCast, first_descent};
use crate::world::{EventKind, Events, Object, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;
/// Events whose missiles are read together.
const READ_AHEAD: usize = 16;
/// Up to this many missiles, reading ahead costs more than it saves.
const FITS_IN_CACHE: usize = 5000;

/// Each missile's next meeting and next change of cell, by the same index as its flight.
#[derive(Clone)]
pub(crate) struct PairScheduler {
    cells: CellList,
    states: Vec<PairState>,
    queue: EventQueue,
    expires: u64,
    max_missiles: usize,
    max_radius: f64,
}

/// What one missile has coming.
#[derive(Clone, Copy)]
struct PairState {
    /// Counts its flights, so that others can tell when what they predicted is out of date.
    version: u32,
    place: UVec2,
    meeting: Meeting,
    crossing: Crossing,
}

#[derive(Clone, Copy)]
struct Meeting {
    time: f64,
    partner: u32,
    partner_version: u32,
}

/// A move to the next cell.
#[derive(Clone, Copy)]
struct Crossing {
    time: f64,
    axis: u8,
    forward: bool,
}

impl Meeting {
    const NEVER: Self = Self { time: f64::INFINITY, partner: 0, partner_version: 0 };
}

impl Crossing {
    const NEVER: Self = Self { time: f64::INFINITY, axis: 0, forward: false };

    #[inline]
    fn destination(self, place: UVec2) -> UVec2 {
        let step = UVec2::AXES[usize::from(self.axis)];
        if self.forward { place + step } else { place - step }
    }
}

impl PairScheduler {
    /// A grid over where `flights` are heading. It takes them in at its first step.
    pub fn new(flights: &[Flight], world: &World) -> Self {
        let (start, expires) = (world.time_at(world.tick() - 1), world.tick() + TICKS_A_GRID);
        let end = world.time_at(expires);
        let living = flights.iter().filter(|flight| !flight.is_gone());
        let reached =
            living.clone().map(|flight| flight.path(world).bounds(start - flight.departure, end - flight.departure));
        let bounds = reached.fold(Aabb::EMPTY, Aabb::union).intersection(world.scene().arena.bounds());
        let max_radius = living.map(|flight| flight.cast(world).radius).fold(0.0, f64::max);
        Self {
            cells: CellList::new(bounds, flights.len(), max_radius),
            states: Vec::with_capacity(flights.len()),
            queue: EventQueue::default(),
            expires,
            max_missiles: 2 * flights.len(),
            max_radius,
        }
    }

    /// Whether its grid will still do, with the flights fired since it was made.
    pub fn suits(&self, flights: &[Flight], world: &World) -> bool {
        world.tick() < self.expires
            && flights.len() <= self.max_missiles
            && flights[self.states.len()..].iter().all(|flight| flight.start.radius <= self.max_radius)
    }

    pub fn step(&mut self, store: &mut MissileStore<Flight>, world: &World, events: &mut Events) {
        let start = world.time_at(world.tick() - 1);
        for index in self.states.len()..store.members.len() {
            self.take_in(index as u32, start, store, world);
        }
        let (mut queue, mut woken) = (std::mem::take(&mut self.queue), Vec::new());
        store.each_due(world.time(), |index| woken.push(index as u32));
        let dated = woken.into_iter().map(|index| (self.due(index, store), index));
        queue.open(dated.filter(|&(time, _)| time <= deadline(world.time())));
        self.queue = queue;
        let mut world = Cow::Borrowed(world);
        for taken in 0.. {
            if taken % READ_AHEAD == 0 && self.states.len() > FITS_IN_CACHE {
                self.read_ahead(&store.members);
            }
            let Some((time, index)) = self.queue.pop() else { break };
            if self.due(index, store) == time {
                let seen = events.list.len();
                self.take_next(index, time, store, &world, events);
                World::follow_breaks(&mut world, &events.list[seen..]);
            }
        }
    }

    /// Reads what the coming events will need, all at once, so that the cache misses overlap.
    fn read_ahead(&self, flights: &[Flight]) {
        let coming = self.queue.coming(READ_AHEAD);
        let mut read: f64 =
            coming.clone().map(|index| flights[index].prefetch() + self.states[index].crossing.time).sum();
        for index in coming {
            let state = &self.states[index];
            let block = if state.crossing.time < state.meeting.time.min(flights[index].due()) {
                self.newly_near(state.crossing.destination(state.place), state.crossing)
            } else {
                Some(self.cells.block_around(state.place))
            };
            block
                .into_iter()
                .for_each(|block| self.cells.each_in(block, |other| read += flights[other as usize].departure));
        }
        black_box(read);
    }

    fn take_in(&mut self, index: u32, now: f64, store: &mut MissileStore<Flight>, world: &World) {
        let flight = &store.members[index as usize];
        let place = self.cells.spec.place_of(flight.at(world, now).position);
        self.states.push(PairState { version: 0, place, meeting: Meeting::NEVER, crossing: Crossing::NEVER });
        self.cells.insert(index, place);
        self.flight_changed(index, now, &store.members, world);
        store.set_wake_time(index as usize, self.due(index, store));
    }

    fn due(&self, index: u32, store: &MissileStore<Flight>) -> f64 {
        let state = &self.states[index as usize];
        store.members[index as usize].due().min(state.meeting.time).min(state.crossing.time)
    }

    fn take_next(
        &mut self,
        index: u32,
        now: f64,
        store: &mut MissileStore<Flight>,
        world: &World,
        events: &mut Events,
    ) {
        let (PairState { meeting, place, .. }, flights) = (self.states[index as usize], &mut store.members);
        let flight = &mut flights[index as usize];
        if flight.due() == now {
            let only_watched = matches!(flight.next.target, EventTarget::Zone(_));
            flight.take_next(world.time(), world, Scope::Everything, events);
            if !only_watched || flight.is_gone() {
                self.flight_changed(index, now, flights, world);
            }
        } else if meeting.time != now {
            self.cross(index, now, flights, world);
        } else if self.states[meeting.partner as usize].version != meeting.partner_version {
            self.states[index as usize].meeting = Meeting::NEVER;
            self.look_in(self.cells.block_around(place), index, now, flights, world);
        } else {
            let pair = [index.min(meeting.partner), index.max(meeting.partner)];
            if let Ok(pair) = flights.get_disjoint_mut(pair.map(|index| index as usize)) {
                meet(pair, now, world, events);
            }
            // The partner first: this one then looks at its new version.
            self.flight_changed(meeting.partner, now, flights, world);
            self.flight_changed(index, now, flights, world);
            self.schedule(meeting.partner, store, world);
        }
        self.schedule(index, store, world);
    }

    fn schedule(&mut self, index: u32, store: &mut MissileStore<Flight>, world: &World) {
        let due = self.due(index, store);
        store.set_wake_time(index as usize, due);
        if due <= deadline(world.time()) {
            self.queue.add(due, index);
        }
    }

    fn flight_changed(&mut self, index: u32, now: f64, flights: &[Flight], world: &World) {
        let (state, flight) = (&mut self.states[index as usize], &flights[index as usize]);
        (state.version, state.meeting, state.crossing) =
            (state.version.wrapping_add(1), Meeting::NEVER, Crossing::NEVER);
        let place = state.place;
        if flight.is_gone() {
            return self.cells.remove(index, place);
        }
        state.crossing = next_crossing(flight, self.cells.cell_extent(place), now, world);
        self.look_in(self.cells.block_around(place), index, now, flights, world);
    }

    fn cross(&mut self, index: u32, now: f64, flights: &[Flight], world: &World) {
        let state = &mut self.states[index as usize];
        let (crossing, place) = (state.crossing, state.crossing.destination(state.place));
        self.cells.remove(index, state.place);
        self.cells.insert(index, place);
        (state.place, state.crossing) =
            (place, next_crossing(&flights[index as usize], self.cells.cell_extent(place), now, world));
        if let Some(row) = self.newly_near(place, crossing) {
            self.look_in(row, index, now, flights, world);
        }
    }

    /// The far row of the block around `place`, which a crossing into it brings into view.
    #[inline]
    fn newly_near(&self, place: UVec2, crossing: Crossing) -> Option<[UVec2; 2]> {
        let ([mut low, mut high], axis) = (self.cells.block_around(place), usize::from(crossing.axis));
        let row = if crossing.forward { high[axis] } else { low[axis] };
        (low[axis], high[axis]) = (row, row);
        (row != place[axis]).then_some([low, high])
    }

    /// Notes any meeting with a missile in `block` that is sooner than the one predicted.
    #[inline]
    fn look_in(&mut self, block: [UVec2; 2], index: u32, now: f64, flights: &[Flight], world: &World) {
        let (flight, mut soonest) = (&flights[index as usize], self.states[index as usize].meeting);
        self.cells.each_in(block, |partner| {
            if let Some(time) = meeting_time(flight, &flights[partner as usize], world)
                && (time.max(now), partner) < (soonest.time, soonest.partner)
            {
                soonest =
                    Meeting { time: time.max(now), partner, partner_version: self.states[partner as usize].version };
            }
        });
        self.states[index as usize].meeting = soonest;
    }
}

#[inline]
fn next_crossing(flight: &Flight, cell_extent: Aabb, now: f64, world: &World) -> Crossing {
    let path = flight.path(world).after(now - flight.departure);
    let mut soonest = Crossing::NEVER;
    for axis in 0..2 {
        let (at, rate, pull) = (path.origin[axis], path.velocity[axis], path.acceleration[axis]);
        for (forward, gap, sign) in [(false, at - cell_extent.min[axis], 1.0), (true, cell_extent.max[axis] - at, -1.0)]
        {
            if let Some(after) = first_descent(gap, sign * rate, sign * pull, f64::INFINITY)
                && gap.is_finite()
                && now + after < soonest.time
            {
                soonest = Crossing { time: now + after, axis: axis as u8, forward };
            }
        }
    }
    soonest
}

/// When two flights touch. They fall alike, so each sees the other fly straight. A flight never meets itself.
#[inline(always)]
fn meeting_time(one: &Flight, other: &Flight, world: &World) -> Option<f64> {
    let start = one.departure.max(other.departure);
    let (one, other) = (one.at(world, start), other.at(world, start));
    let path = Path { origin: one.position, velocity: one.velocity, acceleration: DVec2::ZERO };
    // The clock's own rounding moves them too.
    let rounding = world.space().rounding + ROUNDING * start * (one.velocity - other.velocity).abs().element_sum();
    let cast = ShapeCast::new(path, one.radius + other.radius, rounding).relative_to(other.position, other.velocity);
    cast.line_meets_disc(DVec2::ZERO, 0.0).map(|after| start + after)
}

fn meet(flights: [&mut Flight; 2], time: f64, world: &World, events: &mut Events) {
    let [mut one, mut other] = [flights[0].at(world, time), flights[1].at(world, time)];
    let flown = time - flights[0].departure.max(flights[1].departure);
    let approach = collide(&mut one, &mut other, world.scene());
    let gravity = world.scene().gravity;
    let is_resting = gravity != DVec2::ZERO && is_soft(approach, flown, gravity, 0.0);
    let reported = time.min(world.time());
    for (flight, (missile, partner)) in flights.into_iter().zip([(one, other.id), (other, one.id)]) {
        if !is_resting {
            events.report(reported, EventKind::Collide, &missile, Object::Missile(partner));
        }
        if flight.jams(time - flight.departure, false, world) {
            flight.end_with(EventKind::Jammed, &missile, Object::Missile(partner), reported, events);
        } else {
            flight.depart(missile, time, world, Scope::Everything);
        }
    }
}
