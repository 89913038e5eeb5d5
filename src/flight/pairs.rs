//! Exact collisions between missiles: one queue, in time order, over a cell list, as in event-driven molecular dynamics.

use std::borrow::Cow;
use std::hint::black_box;

use glam::{DVec2, UVec2};

use super::meeting::{meet, meeting_time, meeting_time_with_held};
use super::predict::EventTarget;
use super::queue::EventQueue;
use super::{CellList, Flight, Heap, MissileStore, Scope, deadline};
use crate::geometry::{Aabb, first_descent};
use crate::world::{Events, Missile, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;
/// Events whose missiles are read together.
const READ_AHEAD: usize = 16;
/// Up to this many missiles, reading ahead costs more than it saves.
const FITS_IN_CACHE: usize = 20_000;
/// A larger gas has loose cells. The cells settle the order of one missile's meetings that tie to the bit, as those of
/// a small, symmetric scene may, so such a scene keeps the cells that its replays were recorded with.
const LOOSE_FROM: usize = 5000;
/// Under gravity missiles gather in a small part of where they may go, so they get this many cells each and not one.
const CELLS_UNDER_GRAVITY: usize = 8;
/// Missiles that start in one cell cost the square of their count: this many take seconds.
pub(crate) const MAX_IN_ONE_PLACE: u32 = 10_000;

/// Each missile's next meeting and next change of cell, by the same index as its flight.
#[derive(Clone)]
pub(crate) struct PairScheduler {
    cells: CellList,
    is_loose: bool,
    states: Vec<PairState>,
    queue: EventQueue,
    expires: u64,
    max_missiles: usize,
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

/// What the scheduler works on during a tick.
struct Tick<'a> {
    store: &'a mut MissileStore<Flight>,
    heap: &'a mut Heap,
    /// Its own copy once something has broken.
    world: Cow<'a, World>,
    events: &'a mut Events,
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
        let cells_each = if world.scene().gravity == DVec2::ZERO { 1 } else { CELLS_UNDER_GRAVITY };
        let mut cells = CellList::new(bounds, living.map(|flight| flight.cast(world).radius), cells_each);
        let is_loose = flights.len() > LOOSE_FROM && world.scene().gravity == DVec2::ZERO;
        if is_loose {
            cells.loosen();
        }
        Self {
            cells,
            is_loose,
            states: Vec::with_capacity(flights.len()),
            queue: EventQueue::default(),
            expires,
            max_missiles: 2 * flights.len(),
        }
    }

    /// Whether its grid will still do, with the flights fired since it was made.
    pub fn suits(&self, flights: &[Flight], world: &World) -> bool {
        world.tick() < self.expires
            && flights.len() <= self.max_missiles
            && self.cells.suits(flights[self.states.len()..].iter().map(|flight| flight.start.radius))
    }

    /// Whether the flights that it has yet to take in put more than [`MAX_IN_ONE_PLACE`] in a cell as they start.
    pub fn is_overcrowded(&self, flights: &[Flight], world: &World) -> bool {
        let (new, start) = (&flights[self.states.len()..], world.time_at(world.tick() - 1));
        new.len() > MAX_IN_ONE_PLACE as usize && {
            let mut counts = vec![0; self.cells.spec.len()];
            new.iter().filter(|flight| flight.departure == start && !flight.is_gone()).any(|flight| {
                let count = &mut counts[self.cells.spec.number(self.cells.spec.place_of(flight.start.position))];
                *count += 1;
                *count > MAX_IN_ONE_PLACE
            })
        }
    }

    pub fn step(&mut self, store: &mut MissileStore<Flight>, heap: &mut Heap, world: &World, events: &mut Events) {
        let (start, end) = (world.time_at(world.tick() - 1), world.time());
        let tick = &mut Tick { store, heap, world: Cow::Borrowed(world), events };
        for index in self.states.len()..tick.store.members.len() {
            self.take_in(index as u32, start, tick);
        }
        let (mut queue, mut woken) = (std::mem::take(&mut self.queue), Vec::new());
        tick.store.each_due(end, |index| woken.push(index as u32));
        let dated = woken.into_iter().map(|index| (self.due(index, tick.store), index));
        queue.open(dated.filter(|&(time, _)| time <= deadline(end)));
        self.queue = queue;
        for taken in 0_usize.. {
            if taken % READ_AHEAD == 0 && self.states.len() > FITS_IN_CACHE {
                self.read_ahead(&tick.store.members);
            }
            if tick.heap.due() <= deadline(end) && tick.heap.due() < self.queue.soonest() {
                self.step_heap(tick);
                continue;
            }
            let Some((time, index)) = self.queue.pop() else { break };
            if self.due(index, tick.store) == time {
                let seen = tick.events.list.len();
                self.take_next(index, time, tick);
                if World::follow_breaks(&mut tick.world, &tick.events.list[seen..]) {
                    tick.heap.wake(time);
                }
            }
        }
    }

    /// Reads what the coming events will need, all at once, so that the cache misses overlap.
    fn read_ahead(&self, flights: &[Flight]) {
        let coming = self.queue.coming(READ_AHEAD);
        let mut read: f64 =
            coming.clone().map(|index| flights[index].prefetch() + self.states[index].crossing.time).sum();
        for index in coming {
            let (state, radius) = (&self.states[index], flights[index].start.radius);
            let block = if state.crossing.time < state.meeting.time.min(flights[index].due()) {
                self.newly_near(state.crossing.destination(state.place), state.crossing, radius)
            } else {
                self.cells.block_around(state.place, radius)
            };
            self.cells.each_in(block, |other| read += flights[other as usize].departure);
        }
        black_box(read);
    }

    fn take_in(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        let flight = &tick.store.members[index as usize];
        let place = self.cells.spec.place_of(flight.at(&tick.world, now).position);
        self.states.push(PairState { version: 0, place, meeting: Meeting::NEVER, crossing: Crossing::NEVER });
        self.cells.insert(index, place, flight.start.radius);
        self.flight_changed(index, now, tick);
        tick.store.set_wake_time(index as usize, self.due(index, tick.store));
    }

    #[inline]
    fn due(&self, index: u32, store: &MissileStore<Flight>) -> f64 {
        let state = &self.states[index as usize];
        store.members[index as usize].due().min(state.meeting.time).min(state.crossing.time)
    }

    fn take_next(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        let PairState { meeting, place, .. } = self.states[index as usize];
        let flight = &mut tick.store.members[index as usize];
        if flight.due() == now {
            let only_watched = matches!(flight.next.target, EventTarget::Zone(_));
            flight.take_next(tick.world.time(), &tick.world, Scope::Everything, tick.events);
            if !only_watched || flight.is_gone() {
                if flight.is_held() && !flight.is_gone() {
                    tick.heap.hold(&flight.start, index, now);
                }
                self.flight_changed(index, now, tick);
            }
        } else if meeting.time != now {
            self.cross(index, now, tick);
        } else if self.states[meeting.partner as usize].version != meeting.partner_version {
            let block = self.cells.block_around(place, flight.start.radius);
            self.states[index as usize].meeting = Meeting::NEVER;
            self.look_in(block, index, now, tick);
        } else {
            let pair = [index.min(meeting.partner), index.max(meeting.partner)];
            meet(pair, &mut tick.store.members, tick.heap, now, &tick.world, tick.events);
            // The partner first: this one then looks at its new version.
            self.flight_changed(meeting.partner, now, tick);
            self.flight_changed(index, now, tick);
            self.schedule(meeting.partner, tick);
        }
        self.schedule(index, tick);
    }

    /// Steps the heap. Its missiles look for no meeting, since the few free ones near it look for them instead.
    #[inline(never)]
    fn step_heap(&mut self, tick: &mut Tick<'_>) {
        let (now, mut low, mut high) = (tick.heap.due(), UVec2::MAX, UVec2::ZERO);
        for index in tick.heap.step(&mut tick.store.members, &tick.world, tick.events) {
            if self.start_flight(index, now, tick) {
                let radius = tick.store.members[index as usize].start.radius;
                let [near_low, near_high] = self.cells.block_around(self.states[index as usize].place, radius);
                (low, high) = (low.min(near_low), high.max(near_high));
            }
            self.schedule(index, tick);
        }
        for index in 0..self.states.len() as u32 {
            let (PairState { place, meeting, .. }, flight) =
                (self.states[index as usize], &tick.store.members[index as usize]);
            let is_near = place.cmpge(low).all() && place.cmple(high).all() || self.cells.is_giant(flight.start.radius);
            if is_near && !flight.is_held() && !flight.is_gone() {
                self.look_in(self.cells.block_around(place, flight.start.radius), index, now, tick);
                if self.states[index as usize].meeting.time != meeting.time {
                    self.schedule(index, tick);
                }
            }
        }
    }

    #[inline]
    fn schedule(&mut self, index: u32, tick: &mut Tick<'_>) {
        let due = self.due(index, tick.store);
        tick.store.set_wake_time(index as usize, due);
        if due <= deadline(tick.world.time()) {
            self.queue.add(due, index);
        }
    }

    fn flight_changed(&mut self, index: u32, now: f64, tick: &Tick<'_>) {
        if self.start_flight(index, now, tick) {
            let radius = tick.store.members[index as usize].start.radius;
            self.look_in(self.cells.block_around(self.states[index as usize].place, radius), index, now, tick);
        }
    }

    /// Forgets what was predicted of a flight that has changed, and says whether it is alive.
    #[inline]
    fn start_flight(&mut self, index: u32, now: f64, tick: &Tick<'_>) -> bool {
        let (state, flight) = (&mut self.states[index as usize], &tick.store.members[index as usize]);
        (state.version, state.meeting, state.crossing) =
            (state.version.wrapping_add(1), Meeting::NEVER, Crossing::NEVER);
        if flight.is_gone() {
            self.cells.remove(index, state.place, flight.start.radius);
        } else {
            if self.is_loose {
                let Missile { position, velocity, radius, .. } = flight.at(&tick.world, now);
                self.cells.remove(index, state.place, radius);
                state.place = self.cells.place_ahead(position, velocity);
                self.cells.insert(index, state.place, radius);
            }
            state.crossing = next_crossing(flight, self.cells.cell_extent(state.place), now, &tick.world);
        }
        !flight.is_gone()
    }

    fn cross(&mut self, index: u32, now: f64, tick: &Tick<'_>) {
        let (state, flight) = (&mut self.states[index as usize], &tick.store.members[index as usize]);
        let (crossing, place, radius) = (state.crossing, state.crossing.destination(state.place), flight.start.radius);
        self.cells.remove(index, state.place, radius);
        self.cells.insert(index, place, radius);
        (state.place, state.crossing) = (place, next_crossing(flight, self.cells.cell_extent(place), now, &tick.world));
        self.look_in(self.newly_near(place, crossing, radius), index, now, tick);
    }

    /// The far row of the block around `place`, which a crossing into it brings into view. Past the grid it is empty.
    #[inline(always)]
    fn newly_near(&self, place: UVec2, crossing: Crossing, radius: f64) -> [UVec2; 2] {
        let ([mut low, mut high], axis) = (self.cells.block_around(place, radius), usize::from(crossing.axis));
        let row = if crossing.forward { high[axis] } else { low[axis] };
        (low[axis], high[axis]) = (row, row);
        if row.abs_diff(place[axis]) == self.cells.reach(radius)[axis] {
            [low, high]
        } else {
            [UVec2::ONE, UVec2::ZERO]
        }
    }

    /// Notes any meeting with a missile in `block` that is sooner than the one predicted.
    #[inline(always)]
    fn look_in(&mut self, block: [UVec2; 2], index: u32, now: f64, tick: &Tick<'_>) {
        if !tick.heap.is_empty() {
            return self.look_among_held(block, index, now, tick);
        }
        let world = &*tick.world;
        self.look_with(
            block,
            index,
            now,
            tick,
            #[inline(always)]
            |one, other| meeting_time(one, other, world),
        );
    }

    #[inline(never)]
    fn look_among_held(&mut self, block: [UVec2; 2], index: u32, now: f64, tick: &Tick<'_>) {
        let (world, until) = (&*tick.world, tick.heap.due());
        self.look_with(block, index, now, tick, |one, other| match (one.is_held(), other.is_held()) {
            (false, false) => meeting_time(one, other, world),
            (false, true) => meeting_time_with_held(one, other, now..until, world),
            (true, false) => meeting_time_with_held(other, one, now..until, world),
            (true, true) => None,
        });
    }

    #[inline(always)]
    fn look_with(
        &mut self,
        block: [UVec2; 2],
        index: u32,
        now: f64,
        tick: &Tick<'_>,
        time_of: impl Fn(&Flight, &Flight) -> Option<f64>,
    ) {
        let (flights, mut soonest) = (&tick.store.members[..], self.states[index as usize].meeting);
        let flight = &flights[index as usize];
        self.cells.each_in(
            block,
            #[inline(always)]
            |partner| {
                if let Some(time) = time_of(flight, &flights[partner as usize])
                    && (time.max(now), partner) < (soonest.time, soonest.partner)
                {
                    soonest = Meeting {
                        time: time.max(now),
                        partner,
                        partner_version: self.states[partner as usize].version,
                    };
                }
            },
        );
        self.states[index as usize].meeting = soonest;
    }
}

#[inline(always)]
fn next_crossing(flight: &Flight, extent: Aabb, now: f64, world: &World) -> Crossing {
    let path = flight.path(world).after(now - flight.departure);
    if path.is_straight() {
        let forward = path.velocity.cmpgt(DVec2::ZERO);
        let gaps = DVec2::select(forward, extent.max - path.origin, path.origin - extent.min).max(DVec2::ZERO);
        // Along an axis on which it does not move, a gap of 0 gives NaN, and `min` makes that never.
        let times = (gaps / path.velocity.abs()).map(|time| time.min(f64::INFINITY));
        let axis = usize::from(times.y < times.x);
        return Crossing { time: now + times[axis], axis: axis as u8, forward: forward.test(axis) };
    }
    let mut soonest = Crossing::NEVER;
    for axis in 0..2 {
        let (at, rate, pull) = (path.origin[axis], path.velocity[axis], path.acceleration[axis]);
        for (forward, gap, sign) in [(false, at - extent.min[axis], 1.0), (true, extent.max[axis] - at, -1.0)] {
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
