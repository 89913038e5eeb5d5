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
    /// In `ring`: those up to `found` are listed, up to `asked` on their way, and up to `followed` done with.
    found: u8,
    asked: u8,
    followed: u8,
}

impl ReadAhead {
    pub fn if_it_pays(missiles: usize) -> Option<Self> {
        (missiles > FITS_IN_CACHE).then_some(Self { block: NO_CELLS, ring: [0; _], found: 0, asked: 0, followed: 0 })
    }

    /// For before each event.
    #[inline(never)]
    pub fn of_events(&mut self, pairs: &mut PairScheduler, tick: &Tick<'_>) {
        pairs.queue.line_up(MISSILE_LEAD + 1);
        if let Some((_, index)) = pairs.queue.coming(MISSILE_LEAD) {
            ask_to_change(pairs, index, tick);
        }
        let event = pairs.queue.coming(CELLS_LEAD).filter(|&(time, index)| pairs.due(index, tick.store) == time);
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
            pairs.cells.block_near(flight.at(&tick.world, time).position)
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
        while self.followed != self.asked {
            self.add(cells.nexts().get(self.ring[usize::from(self.followed)] as usize).map_or(END, |&link| link));
            self.followed = self.followed.wrapping_add(1);
        }
        cells.rows(std::mem::replace(&mut self.block, next)).flatten().for_each(|&link| self.add(link));
        while self.asked != self.found {
            let index = self.ring[usize::from(self.asked)] as usize;
            prefetch_index(cells.nexts(), index);
            prefetch_index(flights, index);
            self.asked = self.asked.wrapping_add(1);
        }
        for row in cells.rows(next) {
            prefetch_index(row, 0);
            prefetch_index(row, row.len().wrapping_sub(1));
        }
    }

    /// No branch: where a list ends cannot be predicted.
    #[inline(always)]
    fn add(&mut self, link: u32) {
        self.ring[usize::from(self.found)] = link;
        self.found = self.found.wrapping_add(u8::from(link != END));
    }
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
