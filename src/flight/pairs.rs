//! Exact collisions between missiles: one queue, in time order, over a cell list, as in event-driven molecular dynamics.

mod crossing;
mod read_ahead;

use std::borrow::Cow;

use glam::{DVec2, UVec2};

use crossing::{Crossing, next_crossing};
use read_ahead::ReadAhead;

use super::meeting::{meet, meeting_time, meeting_time_with_held};
use super::predict::EventTarget;
use super::queue::EventQueue;
use super::{CellList, Flight, Heap, MissileStore, Scope, deadline};
use crate::geometry::Aabb;
use crate::world::{Budget, Events, Missile, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;
/// A larger gas has loose cells. The cells settle the order of one missile's meetings that tie to the bit, as those of
/// a small, symmetric scene may, so such a scene keeps the cells that its replays were recorded with.
const LOOSE_FROM: usize = 5000;
/// Under gravity missiles gather in a small part of where they may go, so they get this many cells each and not one.
const CELLS_UNDER_GRAVITY: usize = 8;
/// Missiles that start in one cell cost the square of their count: this many take seconds.
pub(crate) const MAX_IN_ONE_PLACE: u32 = 10_000;

const NO_CELLS: [UVec2; 2] = [UVec2::ONE, UVec2::ZERO];

/// Each missile's next meeting and next change of cell, by the same index as its flight.
#[derive(Clone)]
pub(crate) struct PairScheduler {
    cells: CellList,
    is_loose: bool,
    states: Vec<PairState>,
    queue: EventQueue,
    /// Counts the flights that have begun.
    departures: u64,
    expires: u64,
    max_missiles: usize,
}

/// What one missile has coming.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairState {
    meeting: Meeting,
    crossing: Crossing,
    place: UVec2,
    /// The scheduler's `departures` once this flight had begun.
    departed: u64,
}

#[derive(Clone, Copy)]
struct Meeting {
    time: f64,
    partner: u32,
    /// The scheduler's `departures` when it was predicted. It is out of date if the partner has departed since.
    predicted: u64,
}

impl Meeting {
    const NEVER: Self = Self { time: f64::INFINITY, partner: 0, predicted: 0 };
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
            departures: 0,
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

    /// Makes the tick, or goes on with it, while the budget lasts.
    pub fn step(&mut self, store: &mut MissileStore<Flight>, heap: &mut Heap, world: &World, events: &mut Events) {
        let (start, end) = (world.time_at(world.tick() - 1), world.time());
        let tick = &mut Tick { store, heap, world: Cow::Borrowed(world), events };
        let mut read_ahead = ReadAhead::if_it_pays(tick.store.members.len());
        for index in self.states.len()..tick.store.members.len() {
            if tick.events.budget.cuts() {
                return;
            }
            if let Some(read_ahead) = &mut read_ahead {
                read_ahead.of_newcomers(self, index, start, tick);
            }
            self.take_in(index as u32, start, tick);
        }
        self.open_queue(tick);
        while !tick.events.budget.cuts() {
            if let Some(read_ahead) = &mut read_ahead {
                read_ahead.of_events(self, tick);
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

    /// Queues the events that are due in this tick.
    fn open_queue(&mut self, tick: &Tick<'_>) {
        let (mut queue, mut woken, end) = (std::mem::take(&mut self.queue), Vec::new(), tick.world.time());
        tick.store.each_due(end, |index| woken.push(index as u32));
        let dated = woken.iter().enumerate().map(|(place, &index)| {
            read_ahead::of_woken(self, &woken[place..], tick);
            (self.due(index, tick.store), index)
        });
        queue.open(dated.filter(|&(time, _)| time <= deadline(end)));
        self.queue = queue;
    }

    fn take_in(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        let flight = &tick.store.members[index as usize];
        let place = self.cells.spec.place_of(flight.at(&tick.world, now).position);
        self.states.push(PairState { departed: 0, place, meeting: Meeting::NEVER, crossing: Crossing::NEVER });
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
        tick.events.budget.spend(Budget::PLAIN_STEP);
        let PairState { meeting, place, .. } = self.states[index as usize];
        let flight = &mut tick.store.members[index as usize];
        if flight.due() == now {
            let only_watched = matches!(flight.next.target, EventTarget::Zone(_) | EventTarget::Review);
            flight.take_next(tick.world.time(), &tick.world, Scope::Everything, tick.events);
            if !only_watched || flight.is_gone() {
                if flight.is_held() && !flight.is_gone() {
                    tick.heap.hold(&flight.start, index, now);
                }
                self.flight_changed(index, now, tick);
            }
        } else if meeting.time != now {
            self.cross(index, now, tick);
        } else if self.states[meeting.partner as usize].departed > meeting.predicted {
            let block = self.cells.block_around(place, flight.start.radius);
            self.states[index as usize].meeting = Meeting::NEVER;
            self.look_in(block, index, now, tick);
        } else {
            let pair = [index.min(meeting.partner), index.max(meeting.partner)];
            meet(pair, &mut tick.store.members, tick.heap, now, &tick.world, tick.events);
            // The partner first: this one then looks at its new flight.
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
            tick.events.budget.spend(Budget::CONTACT);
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

    fn flight_changed(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        if self.start_flight(index, now, tick) {
            let radius = tick.store.members[index as usize].start.radius;
            self.look_in(self.cells.block_around(self.states[index as usize].place, radius), index, now, tick);
        }
    }

    /// Forgets what was predicted of a flight that has changed, and says whether it is alive.
    #[inline]
    fn start_flight(&mut self, index: u32, now: f64, tick: &Tick<'_>) -> bool {
        let (state, flight) = (&mut self.states[index as usize], &tick.store.members[index as usize]);
        self.departures += 1;
        (state.departed, state.meeting, state.crossing) = (self.departures, Meeting::NEVER, Crossing::NEVER);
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

    fn cross(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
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
        if row.abs_diff(place[axis]) == self.cells.reach(radius)[axis] { [low, high] } else { NO_CELLS }
    }

    /// Notes any meeting with a missile in `block` that is sooner than the one predicted.
    #[inline(always)]
    fn look_in(&mut self, block: [UVec2; 2], index: u32, now: f64, tick: &mut Tick<'_>) {
        let (flights, world) = (&tick.store.members[..], &*tick.world);
        let tested = if tick.heap.is_empty() {
            self.look_with(
                block,
                index,
                now,
                flights,
                #[inline(always)]
                |one, other| meeting_time(one, other, world),
            )
        } else {
            self.look_among_held(block, index, now, tick)
        };
        tick.events.budget.spend(tested);
    }

    #[inline(never)]
    fn look_among_held(&mut self, block: [UVec2; 2], index: u32, now: f64, tick: &Tick<'_>) -> u64 {
        let (world, until) = (&*tick.world, tick.heap.due());
        self.look_with(block, index, now, &tick.store.members, |one, other| match (one.is_held(), other.is_held()) {
            (false, false) => meeting_time(one, other, world),
            (false, true) => meeting_time_with_held(one, other, now..until, world),
            (true, false) => meeting_time_with_held(other, one, now..until, world),
            (true, true) => None,
        })
    }

    /// Returns how many it has tested.
    #[inline(always)]
    fn look_with(
        &mut self,
        block: [UVec2; 2],
        index: u32,
        now: f64,
        flights: &[Flight],
        time_of: impl Fn(&Flight, &Flight) -> Option<f64>,
    ) -> u64 {
        let (mut soonest, mut tested) = (self.states[index as usize].meeting, 0);
        let flight = &flights[index as usize];
        self.cells.each_in(
            block,
            #[inline(always)]
            |partner| {
                tested += 1;
                if let Some(time) = time_of(flight, &flights[partner as usize])
                    && (time.max(now), partner) < (soonest.time, soonest.partner)
                {
                    soonest = Meeting { time: time.max(now), partner, predicted: self.departures };
                }
            },
        );
        self.states[index as usize].meeting = soonest;
        tested
    }
}
