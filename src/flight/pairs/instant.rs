//! Meetings at one instant, which are taken together so that the order of ids has no say in what comes of them.
//!
//! An instant is taken in rounds. Contacts with surfaces come first. Then missiles that are joined by closing contacts
//! collide all at once, and whatever that sets closing is the next round's.

use super::{PairScheduler, Tick};
use crate::flight::meeting::meeting_time_among_held;
use crate::geometry::tolerance::{JOINT_GAP, JOINT_ROUNDINGS, JOINT_SECONDS};

/// Missiles that collide together.
struct Group {
    time: f64,
    /// Rising.
    indices: Vec<u32>,
    pairs: Vec<[u32; 2]>,
}

impl PairScheduler {
    /// Whether anything else may happen at the instant of the meeting that the missile at `index` has `now`.
    #[inline]
    pub(super) fn is_instant_shared(&mut self, index: u32, now: f64, tick: &Tick<'_>) -> bool {
        let (meeting, end) = (self.states[index as usize].meeting, now + JOINT_SECONDS);
        let (partner, theirs) = (meeting.partner, self.states[meeting.partner as usize].meeting);
        // The partner may have found the same meeting, and is scheduled again after it in any case.
        while self.queue.pop_if(|time, other| time <= end && (other == partner || other == index)).is_some() {}
        meeting.is_tied
            || theirs.time <= end && (theirs.is_tied || theirs.partner != index)
            || self.queue.soonest() <= end
            || [index, partner].into_iter().any(|index| tick.own_event(index) <= end)
    }

    /// Makes a round of the instant at which the missile at `first` has a meeting, `now`.
    #[inline(never)]
    pub(super) fn take_instant(&mut self, first: u32, now: f64, tick: &mut Tick<'_>) {
        let end = now + JOINT_SECONDS;
        let mut due = vec![first];
        while let Some((_, index)) = self.queue.pop_if(|time, _| time <= end) {
            due.push(index);
        }
        for place in 0..due.len() {
            let meeting = self.states[due[place] as usize].meeting;
            due.extend((meeting.time <= end).then_some(meeting.partner));
        }
        due.sort_unstable();
        due.dedup();

        let mut is_ready = true;
        for &index in &due {
            is_ready &= !self.take_before_meeting(index, now, tick);
        }
        if is_ready {
            let mut groups: Vec<_> = due.iter().filter_map(|&index| self.group_around(index, now, tick)).collect();
            groups.sort_unstable_by_key(|group| group.indices[0]);
            for Group { time, indices, pairs } in &groups {
                match pairs[..] {
                    [pair] => tick.collision(*time).of_two(pair),
                    _ => tick.collision(*time).of_many(indices, pairs),
                }
            }
            let changed = || groups.iter().flat_map(|group| group.indices.iter().map(|&index| (index, group.time)));
            changed().for_each(|(index, time)| _ = self.start_flight(index, time, tick));
            changed().for_each(|(index, time)| self.look_around(index, time, tick));
            changed().filter(|it| due.binary_search(&it.0).is_err()).for_each(|(index, _)| self.schedule(index, tick));
        }
        due.into_iter().for_each(|index| self.schedule(index, tick));
    }

    /// Takes whatever a missile has at this instant that is not a meeting, and says whether there was anything.
    fn take_before_meeting(&mut self, index: u32, now: f64, tick: &mut Tick<'_>) -> bool {
        let (state, end) = (self.states[index as usize], now + JOINT_SECONDS);
        let (own_event, missile) = (tick.own_event(index), &tick.store.members[index as usize].start);
        if tick.events.halt.is_some() {
            return true;
        } else if is_now(own_event, now, missile.velocity.length(), missile.radius, tick) {
            self.take_own_event(index, tick);
        } else if state.crossing.time <= end {
            self.cross(index, now, tick);
        } else if state.meeting.time <= end && self.is_out_of_date(state.meeting) {
            self.look_again(index, now, tick);
        } else {
            return false;
        }
        true
    }

    /// The missiles that are joined to the one at `index` by contacts that close `now`, if it has a meeting then and is
    /// not in a group yet.
    fn group_around(&mut self, index: u32, now: f64, tick: &Tick<'_>) -> Option<Group> {
        let (flights, meeting) = (&tick.store.members[..], self.states[index as usize].meeting);
        let closes = |pair: [u32; 2], time: f64| {
            let [one, other] = pair.map(|index| flights[index as usize].at(&tick.world, now));
            is_now(time, now, one.velocity.distance(other.velocity), one.radius.min(other.radius), tick)
        };
        if meeting.is_grouped || meeting.time > now + JOINT_SECONDS || !closes([index, meeting.partner], meeting.time) {
            return None;
        }
        let sorted = |one: u32, other: u32| [one.min(other), one.max(other)];
        let (mut indices, mut pairs, mut searched, mut soonest) = (Vec::new(), Vec::new(), 0, meeting.time);
        let mut join = |states: &mut [super::PairState], indices: &mut Vec<u32>, pair: [u32; 2]| {
            pairs.push(pair);
            let is_new = |&index: &u32| !std::mem::replace(&mut states[index as usize].meeting.is_grouped, true);
            indices.extend(pair.into_iter().filter(is_new));
        };
        if self.states[meeting.partner as usize].meeting.is_grouped {
            return None;
        }
        join(&mut self.states, &mut indices, sorted(index, meeting.partner));
        while let Some(&one) = indices.get(searched) {
            let block = self.cells.block_around(self.states[one as usize].place, flights[one as usize].start.radius);
            self.cells.each_in(block, |other| {
                let pair = sorted(one, other);
                let time = meeting_time_among_held(pair, flights, tick.heap, &tick.world);
                if let Some(time) = time.filter(|&time| time <= now + JOINT_SECONDS && closes(pair, time)) {
                    soonest = soonest.min(time.max(now));
                    join(&mut self.states, &mut indices, pair);
                }
            });
            searched += 1;
        }
        indices.sort_unstable();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.retain(|pair| pair.iter().all(|index| indices.binary_search(index).is_ok()));
        Some(Group { time: soonest, indices, pairs })
    }
}

/// Whether a contact that closes at `speed` is as good as made `now`, given that it is due at `time`.
fn is_now(time: f64, now: f64, speed: f64, radius: f64, tick: &Tick<'_>) -> bool {
    time <= now + JOINT_SECONDS
        && (time - now) * speed <= JOINT_GAP * radius + JOINT_ROUNDINGS * tick.world.space().rounding
}
