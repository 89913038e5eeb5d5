//! Many missiles, of which a tick visits only those that are due.

use std::borrow::Cow;

use glam::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::queue::EventQueue;
use super::swept_boxes::SweptBoxes;
use super::{Flight, deadline};
use crate::geometry::Aabb;
use crate::world::{Events, Missile, World};

/// Missiles in one thread's share. It is fixed, and shares are joined in order, so no result depends on the threads.
const SHARE: usize = 16_384;
/// Missiles whose wake times are read before any is visited.
const BATCH: usize = 16_384;
/// How many woken missiles ahead one is asked for, so that it arrives while those are dealt with.
const LEAD: usize = 6;
/// Wake times read into one word of bits.
const WORD: usize = 64;
/// Multiplying eight bytes of 0 or 1 by this packs them into the bits of the top byte, like a movemask.
const GATHER_FLAGS: u64 = 0x0102_0408_1020_4080;

/// What a model keeps of one missile.
pub(crate) trait Member: Send {
    fn flight(&self) -> &Flight;
    fn flight_mut(&mut self) -> &mut Flight;

    /// Asks for each of its cache lines.
    #[inline]
    fn prefetch(&self) {
        self.flight().prefetch();
    }
}

impl Member for Flight {
    fn flight(&self) -> &Flight {
        self
    }

    fn flight_mut(&mut self) -> &mut Flight {
        self
    }
}

/// Members by id, each with a wake time.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MissileStore<T> {
    pub members: Vec<T>,
    /// When each is next due. Rounding keeps order, so f32 can only wake one early, and it halves what a quiet tick reads.
    wake_times: Vec<f32>,
    /// A cache, which is empty until something is driven or edited.
    #[serde(skip)]
    swept_boxes: SweptBoxes,
    /// How many members are gone but still take up a place.
    gone: usize,
}

impl<T> Default for MissileStore<T> {
    fn default() -> Self {
        Self { members: Vec::new(), wake_times: Vec::new(), swept_boxes: SweptBoxes::default(), gone: 0 }
    }
}

impl<T: Member> MissileStore<T> {
    pub fn push(&mut self, member: T, due: f64) {
        self.members.push(member);
        self.wake_times.push(due as f32);
        self.swept_boxes.fall_behind();
    }

    /// Whether there was the memory for so many more.
    pub fn reserve(&mut self, more: usize) -> bool {
        self.members.try_reserve(more).and_then(|()| self.wake_times.try_reserve(more)).is_ok()
    }

    #[inline]
    pub fn set_wake_time(&mut self, index: usize, due: f64) {
        self.wake_times[index] = due as f32;
        self.swept_boxes.doubt(index);
    }

    #[inline]
    pub fn prefetch_wake_time(&self, index: usize) {
        super::prefetch(&self.wake_times[index]);
    }

    /// Shows `visit` the index of every member that may be due by `time`.
    pub fn each_due(&self, time: f64, visit: impl FnMut(usize)) {
        each_woken(&self.wake_times, deadline(time) as f32, visit);
    }

    /// Has `wake` deal with every member that may be due by `time`, and say when it is due again, while the budget lasts.
    #[inline]
    pub fn wake<E: Send>(
        &mut self,
        time: f64,
        events: &mut Events,
        wake: impl Fn(&mut T, &mut Events) -> Result<f64, E> + Sync,
    ) -> Result<(), E> {
        let (now, removals) = (deadline(time) as f32, events.removals);
        self.swept_boxes.fall_behind();
        if self.members.len() <= SHARE || rayon::current_num_threads() == 1 {
            wake_share(&mut self.members, &mut self.wake_times, now, events, &mut &wake)?;
        } else {
            let shares = self.members.par_chunks_mut(SHARE).zip(self.wake_times.par_chunks_mut(SHARE));
            let (muted, budget) = (events.muted, events.budget.shared_by(shares.len()));
            let reports = shares.map(|(members, wake_times)| {
                let mut events = Events { muted, budget, ..Events::default() };
                wake_share(members, wake_times, now, &mut events, &mut &wake).map(|()| events)
            });
            for report in reports.collect::<Vec<_>>() {
                let mut report = report?;
                events.budget.settle(budget, report.budget);
                events.take_from(&mut report);
            }
        }
        self.note_gone((events.removals - removals) as usize);
        Ok(())
    }

    /// The same on one thread, in order of id, for when what one member does bears on the next.
    pub fn wake_in_order<E>(
        &mut self,
        time: f64,
        events: &mut Events,
        mut wake: impl FnMut(&mut T, &mut Events) -> Result<f64, E>,
    ) -> Result<(), E> {
        let removals = events.removals;
        self.swept_boxes.fall_behind();
        wake_share(&mut self.members, &mut self.wake_times, deadline(time) as f32, events, &mut wake)?;
        self.note_gone((events.removals - removals) as usize);
        Ok(())
    }

    /// Has `revise` look at the living members, and say when any that it changed is next due. Given `places`, it may
    /// pass over those whose flights go near neither.
    pub fn revise(&mut self, places: Option<[Aabb; 2]>, world: &World, revise: impl Fn(&mut T) -> Option<f64>) {
        let Self { members, wake_times, swept_boxes, .. } = self;
        // Waking early is harmless, and it may be due sooner for a meeting with another missile.
        let changes = |member: &mut T, wake_time: &mut f32| {
            !member.flight().is_gone() && revise(member).map(|due| *wake_time = wake_time.min(due as f32)).is_some()
        };
        let Some(places) = places else {
            *swept_boxes = SweptBoxes::default();
            return members.iter_mut().zip(wake_times).for_each(|(member, wake_time)| _ = changes(member, wake_time));
        };
        let now = deadline(world.time()) as f32;
        swept_boxes.catch_up(wake_times, now, |index| members[index].flight(), world);
        for index in swept_boxes.near(places) {
            if changes(&mut members[index], &mut wake_times[index]) {
                swept_boxes.file(index, members[index].flight(), wake_times[index], now, world);
            }
        }
    }

    /// The flights of the living, by id.
    pub fn flights(&self) -> impl Iterator<Item = &Flight> {
        self.members.iter().map(T::flight).filter(|flight| !flight.is_gone())
    }

    /// The index of the living missile with this id.
    pub fn find(&self, id: u32) -> Option<usize> {
        let index = self.members.binary_search_by_key(&id, |member| member.flight().start.id).ok();
        index.filter(|&index| !self.members[index].flight().is_gone())
    }

    pub fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        let index = self.find(id)?;
        let missile = self.members[index].flight().at(world, world.time());
        self.remove_at(index);
        Some(missile)
    }

    /// Ends the living member at `index`. Says whether indices changed.
    pub fn remove_at(&mut self, index: usize) -> bool {
        self.members[index].flight_mut().end();
        self.set_wake_time(index, f64::INFINITY);
        self.note_gone(1)
    }

    /// Notes that `count` more have ended, and compacts once a quarter have. Says whether indices changed.
    pub fn note_gone(&mut self, count: usize) -> bool {
        self.gone += count;
        let compacts = self.gone * 4 > self.members.len();
        if compacts {
            let mut members = self.members.iter();
            self.wake_times.retain(|_| members.next().is_some_and(|member| !member.flight().is_gone()));
            self.members.retain(|member| !member.flight().is_gone());
            self.swept_boxes = SweptBoxes::default();
            self.gone = 0;
        }
        compacts
    }
}

impl MissileStore<Flight> {
    /// Flies them all through a tick with their events in time order, which decides who breaks what and where a hand stalls.
    /// `take` carries out a flight's next event.
    pub fn fly_in_time_order(
        &mut self,
        world: &World,
        events: &mut Events,
        take: impl Fn(&mut Flight, &World, &mut Events),
    ) {
        let (now, removals, mut queue, mut woken) = (world.time(), events.removals, EventQueue::default(), Vec::new());
        self.swept_boxes.fall_behind();
        self.each_due(now, |index| woken.push(index));
        queue.open(woken.into_iter().map(|index| (self.members[index].due(), index as u32)));
        let mut world = Cow::Borrowed(world);
        while let Some((due, index)) = queue.pop() {
            let (flight, seen) = (&mut self.members[index as usize], events.list.len());
            if due != flight.due() {
                continue;
            }
            if due <= deadline(now) {
                if events.budget.cuts() {
                    break;
                }
                take(flight, &world, events);
                match flight.due() {
                    next if next <= deadline(now) => queue.add(next, index),
                    next => self.wake_times[index as usize] = next as f32,
                }
                if World::follow_breaks(&mut world, &events.list[seen..]) && world.scene().gravity != DVec2::ZERO {
                    // What broke may have held one up.
                    for (flight, index) in
                        self.members.iter_mut().zip(0..).filter(|(it, _)| it.is_held() && !it.is_gone())
                    {
                        flight.release(flight.start, due, &world);
                        self.wake_times[index as usize] = flight.due() as f32;
                        queue.add(flight.due(), index);
                    }
                }
            } else {
                self.wake_times[index as usize] = due as f32;
            }
        }
        self.note_gone((events.removals - removals) as usize);
    }
}

#[inline]
fn wake_share<T: Member, E>(
    members: &mut [T],
    wake_times: &mut [f32],
    now: f32,
    events: &mut Events,
    wake: &mut impl FnMut(&mut T, &mut Events) -> Result<f64, E>,
) -> Result<(), E> {
    let mut woken = Vec::with_capacity(BATCH.min(members.len()) / 8);
    for (members, wake_times) in members.chunks_mut(BATCH).zip(wake_times.chunks_mut(BATCH)) {
        woken.clear();
        each_woken(wake_times, now, |index| woken.push(index));
        woken.iter().take(LEAD).for_each(|&index| members[index].prefetch());
        for (place, &index) in woken.iter().enumerate() {
            woken.get(place + LEAD).into_iter().for_each(|&later| members[later].prefetch());
            if events.budget.cuts() {
                return Ok(());
            }
            wake_times[index] = wake(&mut members[index], events)? as f32;
        }
    }
    Ok(())
}

#[inline]
fn each_woken(wake_times: &[f32], now: f32, mut visit: impl FnMut(usize)) {
    let (words, rest) = wake_times.as_chunks::<WORD>();
    for (number, word) in words.iter().enumerate() {
        // One byte for each, which the compiler does with vector instructions; a product then packs eight into one.
        let mut flags = [0; WORD];
        flags.iter_mut().zip(word).for_each(|(flag, &wake_time)| *flag = u8::from(wake_time <= now));
        std::hint::black_box(&mut flags);
        let bytes =
            flags.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER_FLAGS) >> 56);
        let mut bits = bytes.enumerate().fold(0, |bits, (place, byte)| bits | byte << (8 * place));
        while bits != 0 {
            visit(number * WORD + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    (words.len() * WORD..).zip(rest).filter(|(_, wake_time)| **wake_time <= now).for_each(|(index, _)| visit(index));
}
