//! Many missiles, of which a tick visits only those that are due.

use rayon::prelude::*;

use super::ModelError;
use super::flight::{Flight, deadline};
use super::haunt::Haunt;
use crate::geometry::Aabb;
use crate::world::{Events, Missile, World};

/// Missiles in one thread's share. It is fixed, and shares are joined in order, so no result depends on the threads.
const SHARE: usize = 16_384;
/// Missiles whose alarms are read before any is visited.
const BATCH: usize = 1024;
/// Alarms read into one word of bits.
const WORD: usize = 64;
/// Times eight bytes of 0 or 1, it has them as the bits of its top byte.
const GATHER_FLAGS: u64 = 0x0102_0408_1020_4080;

/// What a model keeps of one missile.
pub(super) trait Member: Send {
    fn flight(&self) -> &Flight;
    fn flight_mut(&mut self) -> &mut Flight;
}

impl Member for Flight {
    fn flight(&self) -> &Flight {
        self
    }

    fn flight_mut(&mut self) -> &mut Flight {
        self
    }
}

/// Members by id, each with an alarm.
#[derive(Clone)]
pub(super) struct Swarm<T> {
    pub members: Vec<T>,
    /// When each is next due. Rounding keeps order, so f32 can only ring early, and it halves what a quiet tick reads.
    alarms: Vec<f32>,
    /// Filled in by a drag, for the next. Most flights outlast many ticks of one.
    haunts: Vec<Haunt>,
    /// How many members are gone but still take up a place.
    gone: usize,
}

impl<T> Default for Swarm<T> {
    fn default() -> Self {
        Self { members: Vec::new(), alarms: Vec::new(), haunts: Vec::new(), gone: 0 }
    }
}

impl<T: Member> Swarm<T> {
    pub fn push(&mut self, member: T, due: f64) {
        self.members.push(member);
        self.alarms.push(due as f32);
    }

    pub fn set_alarm(&mut self, index: usize, due: f64) {
        self.alarms[index] = due as f32;
        self.haunts.clear();
    }

    /// Shows `visit` the index of every member that may be due by `time`.
    pub fn each_due(&self, time: f64, visit: impl FnMut(usize)) {
        each_ringing(&self.alarms, deadline(time) as f32, visit);
    }

    /// Has `wake` deal with every member that may be due by `time`, and say when it is due again.
    #[inline]
    pub fn wake(
        &mut self,
        time: f64,
        events: &mut Events,
        wake: impl Fn(&mut T, &mut Events) -> Result<f64, ModelError> + Sync,
    ) -> Result<(), ModelError> {
        let (now, removals) = (deadline(time) as f32, events.removals);
        if self.members.len() <= SHARE || rayon::current_num_threads() == 1 {
            wake_share(&mut self.members, &mut self.alarms, now, events, &wake)?;
        } else {
            let shares = self.members.par_chunks_mut(SHARE).zip(self.alarms.par_chunks_mut(SHARE));
            let muted = events.muted;
            let reports = shares.map(|(members, alarms)| {
                let mut events = Events { muted, ..Events::default() };
                wake_share(members, alarms, now, &mut events, &wake).map(|()| events)
            });
            for report in reports.collect::<Vec<_>>() {
                events.take_from(&mut report?);
            }
        }
        self.note_gone((events.removals - removals) as usize);
        Ok(())
    }

    /// Has `revise` look at the living members, and give a new time for any that it changed. Given `places`, it may
    /// pass over those whose flights go near neither.
    pub fn revise(&mut self, places: Option<[Aabb; 2]>, world: &World, revise: impl Fn(&mut T) -> Option<f64>) {
        let now = deadline(world.time()) as f32;
        let places = places.map(|places| places.map(Haunt::around));
        self.haunts.resize(if places.is_some() { self.members.len() } else { 0 }, Haunt::UNKNOWN);
        for (index, (member, alarm)) in self.members.iter_mut().zip(&mut self.alarms).enumerate() {
            if let (Some([one, other]), Some(haunt)) = (&places, self.haunts.get_mut(index)) {
                if !haunt.is_current(*alarm, now) {
                    *haunt = Haunt::of(member.flight(), *alarm, world);
                }
                if !(haunt.intersects(one) | haunt.intersects(other)) {
                    continue;
                }
                *haunt = Haunt::UNKNOWN;
            }
            if let Some(due) = (!member.flight().is_gone()).then(|| revise(member)).flatten() {
                *alarm = due as f32;
            }
        }
    }

    pub fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        for flight in self.members.iter().map(T::flight).filter(|flight| !flight.is_gone()) {
            visit(&flight.at(world, world.time()));
        }
    }

    pub fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        let index = self.members.binary_search_by_key(&id, |member| member.flight().start.id).ok()?;
        let flight = self.members[index].flight_mut();
        let missile = (!flight.is_gone()).then(|| flight.at(world, world.time()))?;
        flight.end();
        self.set_alarm(index, f64::INFINITY);
        self.note_gone(1);
        Some(missile)
    }

    /// Hears that `count` more have ended, and closes the ranks once a quarter have. Says whether indices changed.
    pub fn note_gone(&mut self, count: usize) -> bool {
        self.gone += count;
        let closes_ranks = self.gone * 4 > self.members.len();
        if closes_ranks {
            let mut members = self.members.iter();
            self.alarms.retain(|_| members.next().is_some_and(|member| !member.flight().is_gone()));
            self.members.retain(|member| !member.flight().is_gone());
            self.haunts.clear();
            self.gone = 0;
        }
        closes_ranks
    }
}

#[inline]
fn wake_share<T: Member>(
    members: &mut [T],
    alarms: &mut [f32],
    now: f32,
    events: &mut Events,
    wake: &impl Fn(&mut T, &mut Events) -> Result<f64, ModelError>,
) -> Result<(), ModelError> {
    let mut ringing = Vec::with_capacity(BATCH.min(members.len()));
    for (members, alarms) in members.chunks_mut(BATCH).zip(alarms.chunks_mut(BATCH)) {
        ringing.clear();
        each_ringing(alarms, now, |index| ringing.push(index));
        // Reading them all first lets the cache misses overlap.
        std::hint::black_box(ringing.iter().map(|&index| members[index].flight().touch()).sum::<f64>());
        for &index in &ringing {
            alarms[index] = wake(&mut members[index], events)? as f32;
        }
    }
    Ok(())
}

#[inline]
fn each_ringing(alarms: &[f32], now: f32, mut visit: impl FnMut(usize)) {
    let (words, rest) = alarms.as_chunks::<WORD>();
    for (number, word) in words.iter().enumerate() {
        // One byte for each, which the compiler does with vector instructions; a product then packs eight into one.
        let mut flags = [0; WORD];
        flags.iter_mut().zip(word).for_each(|(flag, &alarm)| *flag = u8::from(alarm <= now));
        std::hint::black_box(&mut flags);
        let bytes =
            flags.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER_FLAGS) >> 56);
        let mut bits = bytes.enumerate().fold(0, |bits, (place, byte)| bits | byte << (8 * place));
        while bits != 0 {
            visit(number * WORD + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    (words.len() * WORD..).zip(rest).filter(|(_, alarm)| **alarm <= now).for_each(|(index, _)| visit(index));
}
