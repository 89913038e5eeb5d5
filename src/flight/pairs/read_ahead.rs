//! Fetches what a large gas is about to read. It changes how long a tick takes, and nothing else.
//!
//! Events come in time order, which is no order in memory. Each leads to its missile, then to the cells around that, and
//! then down their lists. One link of that chain is asked for at each event, so that none is ever waited for.

use glam::UVec2;
use prefetch_index::prefetch_index;

use super::{NO_CELLS, PairScheduler, Tick};
use crate::flight::cell_list::END;
use crate::flight::predict::EventTarget;
use crate::flight::{CellList, Flight};

/// Up to this many missiles, reading ahead costs more than it saves.
const FITS_IN_CACHE: usize = 20_000;
/// How many events ahead a missile is asked for, and then its cells. That leaves time for three links of each list.
const MISSILE_LEAD: usize = 8;
const CELLS_LEAD: usize = 5;
/// The same for a missile of which only the time is wanted, which is far less work than an event.
const WOKEN_LEAD: usize = 16;

pub(super) struct ReadAhead {
    /// The cells that were asked for last.
    block: [UVec2; 2],
    /// Missiles found in the cells' lists. A crowd overruns it, which only leaves some unasked for.
    ring: [u32; 256],
    /// The stretch of the ring that was asked for last, and whose links are yet to be followed.
    followed: u8,
    asked: u8,
}

impl ReadAhead {
    pub fn if_it_pays(missiles: usize) -> Option<Self> {
        (missiles > FITS_IN_CACHE).then_some(Self { block: NO_CELLS, ring: [0; _], followed: 0, asked: 0 })
    }

    /// For before each event.
    #[inline(never)]
    pub fn of_events(&mut self, pairs: &mut PairScheduler, tick: &Tick<'_>) {
        pairs.queue.line_up(MISSILE_LEAD + 1);
        if let Some((_, index)) = pairs.queue.coming(MISSILE_LEAD) {
            ask_to_change(pairs, index, tick);
        }
        let event = pairs.queue.coming(CELLS_LEAD).filter(|&(time, index)| pairs.due(index, tick) == time);
        let block = event.map_or(NO_CELLS, |(time, index)| {
            let (state, flight) = (&pairs.states[index as usize], &tick.store.members[index as usize]);
            if state.crossing.time == time {
                return pairs.newly_near(state.crossing.destination(state.place), state.crossing, flight.start.radius);
            }
            if state.meeting.time == time {
                ask_to_change(pairs, state.meeting.partner, tick);
            } else if let EventTarget::Reflector(hit) = flight.next.target {
                prefetch_index(&tick.world.space().pivots, hit.reflector() as usize);
            }
            let position = flight.at(&tick.world, time).position;
            tick.world.space().prefetch_colliders(position);
            pairs.cells.block_near(position)
        });
        self.advance(block, &pairs.cells, &tick.store.members);
    }

    /// For before the missile at `index` is taken in, `now`.
    pub fn of_newcomers(&mut self, pairs: &PairScheduler, index: usize, now: f64, tick: &Tick<'_>) {
        let later = tick.store.members.get(index + CELLS_LEAD);
        let block = later.map_or(NO_CELLS, |flight| pairs.cells.block_near(flight.at(&tick.world, now).position));
        self.advance(block, &pairs.cells, &tick.store.members);
    }

    /// Goes a link down each list that it is on, starts on those of the last block, and asks for the next.
    #[inline(always)]
    fn advance(&mut self, next: [UVec2; 2], cells: &CellList, flights: &[Flight]) {
        let (ring, asked, mut found) = (&mut self.ring, self.asked, self.asked);
        // No branch: where a list ends cannot be predicted.
        let mut add = |ring: &mut [u32; 256], link: u32| {
            ring[usize::from(found)] = link;
            found = found.wrapping_add(u8::from(link != END));
        };
        for slot in slots(self.followed, asked) {
            add(ring, cells.nexts().get(ring[slot] as usize).map_or(END, |&link| link));
        }
        for row in cells.rows(std::mem::replace(&mut self.block, next)) {
            row.iter().for_each(|&link| add(ring, link));
        }
        for slot in slots(asked, found) {
            prefetch_index(cells.nexts(), ring[slot] as usize);
            prefetch_index(flights, ring[slot] as usize);
        }
        (self.followed, self.asked) = (asked, found);
        for row in cells.rows(next) {
            prefetch_index(row, 0);
            prefetch_index(row, row.len().wrapping_sub(1));
        }
    }
}

/// The slots of the ring from one to another.
#[inline(always)]
fn slots(from: u8, until: u8) -> impl Iterator<Item = usize> {
    (0..until.wrapping_sub(from)).map(move |step| usize::from(from.wrapping_add(step)))
}

/// For before the time of the first of the `woken` is read.
#[inline]
pub(super) fn of_woken(pairs: &PairScheduler, woken: &[u32], tick: &Tick<'_>) {
    if let Some(&index) = woken.get(WOKEN_LEAD) {
        ask_to_read(pairs, index as usize, tick);
    }
}

#[inline(always)]
fn ask_to_read(pairs: &PairScheduler, index: usize, tick: &Tick<'_>) {
    tick.store.members[index].prefetch();
    prefetch_index(&pairs.states, index);
}

#[inline(always)]
fn ask_to_change(pairs: &PairScheduler, index: u32, tick: &Tick<'_>) {
    ask_to_read(pairs, index as usize, tick);
    prefetch_index(pairs.cells.nexts(), index as usize);
    tick.store.prefetch_wake_time(index as usize);
}
