//! Exact collisions between missiles: one queue, in time order, over a cell list, as in event-driven molecular dynamics.

mod crossing;
mod instant;
mod read_ahead;

use std::borrow::Cow;

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use crossing::{Crossing, next_crossing};
use read_ahead::ReadAhead;

use super::heap::{Neighbours, Stepped};
use super::meeting::{Collision, is_on_course, meeting_time, meeting_time_among_held};
use super::predict::EventTarget;
use super::queue::EventQueue;
use super::{CellList, Flight, Heap, MissileStore, Scope, deadline};
use crate::geometry::Aabb;
use crate::geometry::tolerance::{BROAD_PHASE_ROUNDINGS, JOINT_SECONDS};
use crate::world::{Budget, Events, Missile, Object, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;
/// A larger gas has loose cells.
const LOOSE_FROM: usize = 5000;
/// Under gravity missiles gather in a small part of where they may go, so they get this many cells each and not one.
const CELLS_UNDER_GRAVITY: usize = 8;
/// A crowd that has been found in too few cells gets this many each.
const CELLS_IN_A_CROWD: usize = 32;
/// A search among missiles of one size, in cells that fit them, tests no more than this many.
const USUAL_TESTS: u64 = 16;
/// A new grid costs about this many tests for each missile.
const WASTE_A_GRID: u64 = 100;
/// Missiles that start in one cell cost the square of their count: this many take seconds.
pub(crate) const MAX_IN_ONE_PLACE: u32 = 10_000;

const NO_CELLS: [UVec2; 2] = [UVec2::ONE, UVec2::ZERO];

/// Each missile's next meeting and next change of cell, by the same index as its flight.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PairScheduler {
    cells: CellList,
    is_loose: bool,
    states: Vec<PairState>,
    queue: EventQueue,
    /// Counts the flights that have begun.
    departures: u64,
    /// The missiles that searches have tested, beyond the usual number for each.
    waste: u64,
    expires: u64,
    max_missiles: usize,
}

/// What one missile has coming.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(align(64))]
struct PairState {
    meeting: Meeting,
    crossing: Crossing,
    place: UVec2,
    /// The scheduler's `departures` once this flight had begun.
    departed: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Meeting {
    time: f64,
    partner: u32,
    /// The scheduler's `departures` when it was predicted. It is out of date if the partner has departed since.
    predicted: u64,
    /// It has another meeting at the same instant.
    is_tied: bool,
    /// It has been put in a group that is about to collide.
    is_grouped: bool,
}

impl Meeting {
    const NEVER: Self = Self { time: f64::INFINITY, partner: 0, predicted: 0, is_tied: false, is_grouped: false };
}

/// What the scheduler works on during a tick.
struct Tick<'a> {
    store: &'a mut MissileStore<Flight>,
    heap: &'a mut Heap,
    /// Its own copy once something has broken.
    world: Cow<'a, World>,
    events: &'a mut Events,
}

impl Tick<'_> {
    /// When a missile's next event is due that no other has a part in.
    #[inline]
    fn own_event(&self, index: u32) -> f64 {
        let flight = &self.store.members[index as usize];
        if flight.is_held() { flight.due().min(self.heap.bump_time(index)) } else { flight.due() }
    }

    #[inline]
    fn collision(&mut self, time: f64) -> Collision<'_> {
        Collision { flights: &mut self.store.members, heap: self.heap, time, world: &self.world, events: self.events }
    }
}

impl Neighbours for PairScheduler {
    #[inline]
    fn each_near(&self, index: u32, missile: &Missile, margin: f64, visit: impl FnMut(u32)) {
        let place = self.states[index as usize].place;
        self.cells.each_in(self.cells.block_within(place, missile.position, missile.radius, margin), visit);
    }
}

impl PairScheduler {
    /// A grid for `flights`, which it takes in at its first step. It is over where they are heading or, if the `last`
    /// was too coarse, over where most of them are.
    pub fn new(flights: &[Flight], last: Option<&Self>, world: &World) -> Self {
        let (start, expires) = (world.span_start(), world.tick() + TICKS_A_GRID);
        let end = world.time_at(expires);
        let living = flights.iter().filter(|flight| !flight.is_gone());
        let (bounds, cells_each) = if last.is_some_and(Self::is_too_coarse) {
            (bulk_of(living.clone().map(|flight| flight.at(world, start).position).collect()), CELLS_IN_A_CROWD)
        } else {
            let reached = |flight: &Flight| flight.path(world).bounds(start - flight.departure, end - flight.departure);
            let bounds = living.clone().map(reached).fold(Aabb::EMPTY, Aabb::union);
            let cells_each = if world.scene().gravity == DVec2::ZERO { 1 } else { CELLS_UNDER_GRAVITY };
            (bounds.intersection(world.scene().arena.bounds()), cells_each)
        };
        let mut cells = CellList::new(bounds, living.map(|flight| flight.cast(world).radius), cells_each);
        let is_loose = flights.len() > LOOSE_FROM && world.scene().gravity == DVec2::ZERO && cells.loosen();
        Self {
            cells,
            is_loose,
            states: Vec::with_capacity(flights.len()),
            queue: EventQueue::default(),
            departures: 0,
            waste: 0,
            expires,
            max_missiles: 2 * flights.len(),
        }
    }

    /// Whether its grid will still do, with the flights fired since it was made.
    pub fn suits(&self, flights: &[Flight], world: &World) -> bool {
        world.tick() < self.expires
            && !self.is_too_coarse()
            && flights.len() <= self.max_missiles
            && self.cells.suits(flights[self.states.len()..].iter().map(|flight| flight.start.radius))
    }

    /// Whether crowded cells have cost more than a new grid would.
    fn is_too_coarse(&self) -> bool {
        self.waste > WASTE_A_GRID * self.states.len() as u64
    }

    /// Whether the flights that it has yet to take in put more than [`MAX_IN_ONE_PLACE`] in a cell as they start.
    pub fn is_overcrowded(&self, flights: &[Flight], world: &World) -> bool {
        let (new, start) = (&flights[self.states.len()..], world.span_start());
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
        let (start, end) = (world.span_start(), world.time());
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
            // A step comes after the events of its instant, and so one at a tick's end is the next tick's first.
            if tick.heap.is_crowded() || deadline(tick.heap.due()) < end.min(self.queue.soonest()) {
                self.step_heap(tick);
                continue;
            }
            let Some((time, index)) = self.queue.pop() else { break };
            if self.due(index, tick) == time {
                self.take_next(index, time, tick);
            }
        }
    }

    /// Queues the events that are due in this tick.
    fn open_queue(&mut self, tick: &Tick<'_>) {
        let (mut queue, mut woken, end) = (std::mem::take(&mut self.queue), Vec::new(), tick.world.time());
        tick.store.each_due(end, |index| woken.push(index as u32));
        let dated = woken.iter().enumerate().map(|(place, &index)| {
            read_ahead::of_woken(self, &woken[place..], tick);
            (self.due(index, tick), index)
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
        let due = self.due(index, tick);
        tick.store.set_wake_time(index as usize, due);
    }

    #[inline]
    fn due(&self, index: u32, tick: &Tick<'_>) -> f64 {
        let state = &self.states[index as usize];
        tick.own_event(index).min(state.meeting.time).min(state.crossing.time)
    }

    #[inline]
    fn is_out_of_date(&self, meeting: Meeting) -> bool {
        self.states[meeting.partner as usize].departed > meeting.predicted
    }

    fn take_next(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        tick.events.budget.spend(Budget::PLAIN_STEP);
        let meeting = self.states[index as usize].meeting;
        if tick.own_event(index) == now {
            self.take_own_event(index, tick);
        } else if meeting.time != now {
            self.cross(index, now, tick);
        } else if self.is_out_of_date(meeting) {
            self.look_again(index, now, tick);
        } else if self.is_instant_shared(index, now, tick) {
            return self.take_instant(index, now, tick);
        } else {
            tick.collision(now).of_two([index.min(meeting.partner), index.max(meeting.partner)]);
            // The partner first: this one then looks at its new flight.
            self.flight_changed(meeting.partner, now, tick);
            self.flight_changed(index, now, tick);
            self.schedule(meeting.partner, tick);
        }
        self.schedule(index, tick);
    }

    #[inline]
    fn take_own_event(&mut self, index: u32, tick: &mut Tick<'_>) {
        let (now, seen) = (tick.own_event(index), tick.events.list.len());
        let flight = &mut tick.store.members[index as usize];
        let has_changed = if flight.due() == now {
            let only_watched = matches!(flight.next.target, EventTarget::Zone(_) | EventTarget::Review);
            flight.take_next(tick.world.time(), &tick.world, Scope::Everything, tick.events);
            if !only_watched && flight.is_held() && !flight.is_gone() {
                tick.heap.hold(index, flight, flight.start, now, &tick.world);
            }
            !only_watched || flight.is_gone()
        } else {
            tick.heap.bump(index, flight, &tick.world, tick.events)
        };
        if flight.is_gone() || !flight.is_held() {
            tick.heap.forget(index, &tick.store.members, now, &tick.world);
        }
        if has_changed {
            self.flight_changed(index, now, tick);
        }
        if World::follow_breaks(&mut tick.world, &tick.events.list[seen..])
            && let Object::Reflector(broken) = tick.events.list[seen].object
        {
            tick.heap.follow_break(broken, &tick.store.members, now, &tick.world);
        }
    }

    /// Makes the heap's step or relief. Most of its missiles can meet nothing before the next, and need not look.
    #[inline(never)]
    fn step_heap(&mut self, tick: &mut Tick<'_>) {
        let Stepped { now, changed, tested } = tick.heap.step(&mut tick.store.members, self, &tick.world, tick.events);
        self.waste += tested.saturating_sub(USUAL_TESTS * changed.len() as u64);
        changed.iter().for_each(|changed| _ = self.start_flight(changed.index, now, tick));
        for changed in changed {
            if changed.may_meet {
                self.look_around(changed.index, now, tick);
            }
            self.schedule(changed.index, tick);
        }
    }

    #[inline]
    fn schedule(&mut self, index: u32, tick: &mut Tick<'_>) {
        let due = self.due(index, tick);
        tick.store.set_wake_time(index as usize, due);
        if due <= deadline(tick.world.time()) {
            self.queue.add(due, index);
        }
    }

    fn flight_changed(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        if self.start_flight(index, now, tick) {
            self.look_around(index, now, tick);
        }
    }

    #[inline]
    fn look_around(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        let radius = tick.store.members[index as usize].start.radius;
        self.look_in(self.cells.block_around(self.states[index as usize].place, radius), index, now, tick);
    }

    /// For a missile whose meeting is out of date.
    fn look_again(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) {
        self.states[index as usize].meeting = Meeting::NEVER;
        self.look_around(index, now, tick);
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
        let tested = if tick.heap.is_empty() && !world.forces().resist() {
            let (flight, gravity) = (&flights[index as usize], world.scene().gravity);
            let mut missile = flight.at(world, now);
            missile.radius += BROAD_PHASE_ROUNDINGS * world.space().rounding;
            self.look_with(
                block,
                index,
                now,
                #[inline(always)]
                |other| is_on_course(&missile, &flights[other as usize], now, gravity),
                #[inline(always)]
                |other| meeting_time(flight, &flights[other as usize], world),
            )
        } else {
            self.look_in_general(block, index, now, tick)
        };
        tick.events.budget.spend(tested);
        self.waste += tested.saturating_sub(USUAL_TESTS);
    }

    /// The same where some are held, or something but gravity acts.
    #[inline(never)]
    fn look_in_general(&mut self, block: [UVec2; 2], index: u32, now: f64, tick: &Tick<'_>) -> u64 {
        let (flights, heap, world) = (&tick.store.members[..], &*tick.heap, &*tick.world);
        self.look_with(
            block,
            index,
            now,
            |_| true,
            |other| meeting_time_among_held([index, other], flights, heap, world),
        )
    }

    /// Returns how many it has tested.
    #[inline(always)]
    fn look_with(
        &mut self,
        block: [UVec2; 2],
        index: u32,
        now: f64,
        sieve: impl Fn(u32) -> bool,
        time_with: impl Fn(u32) -> Option<f64>,
    ) -> u64 {
        let (mut soonest, mut tested) = (self.states[index as usize].meeting, 0);
        self.cells.each_sifted(
            block,
            #[inline(always)]
            |other| {
                tested += 1;
                sieve(other)
            },
            #[inline(always)]
            |partner| {
                if let Some(time) = time_with(partner).map(|time| time.max(now))
                    && time <= soonest.time + JOINT_SECONDS
                {
                    let is_tied =
                        time >= soonest.time - JOINT_SECONDS && (soonest.is_tied || partner != soonest.partner);
                    if (time, partner) < (soonest.time, soonest.partner) {
                        soonest = Meeting { time, partner, predicted: self.departures, ..Meeting::NEVER };
                    }
                    soonest.is_tied = is_tied;
                }
            },
        );
        self.states[index as usize].meeting = soonest;
        tested
    }
}

/// A box around all but the farthest few of these points, with room to move.
fn bulk_of(mut points: Vec<DVec2>) -> Aabb {
    if points.is_empty() {
        return Aabb::EMPTY;
    }
    let (few, mut bounds) = (points.len() / 50, Aabb::EMPTY);
    for axis in 0..2 {
        points.sort_unstable_by(|one, other| one[axis].total_cmp(&other[axis]));
        (bounds.min[axis], bounds.max[axis]) = (points[few][axis], points[points.len() - 1 - few][axis]);
    }
    bounds.grown(0.25 * bounds.size().min_element())
}
