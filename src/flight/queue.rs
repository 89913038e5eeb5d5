//! One tick's events, in time order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

/// The bits of a time, which sort as times from 0 on do, and a flight's index.
type Item = (u64, u32);

/// Most events are known as the tick starts and are sorted once; only those that they give rise to go on a heap.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EventQueue {
    /// The soonest is last.
    known: Vec<Item>,
    added: BinaryHeap<Reverse<Item>>,
}

impl EventQueue {
    /// Starts afresh with the known events, as times and indices.
    pub fn open(&mut self, events: impl Iterator<Item = (f64, u32)>) {
        self.added.clear();
        self.known.clear();
        self.known.extend(events.map(|(time, index)| (time.to_bits(), index)));
        self.known.sort_unstable_by_key(|&(time, index)| Reverse(u128::from(time) << 32 | u128::from(index)));
    }

    pub fn add(&mut self, time: f64, index: u32) {
        self.added.push(Reverse((time.to_bits(), index)));
    }

    /// The time of the next event, if there is one.
    #[inline]
    pub fn soonest(&self) -> f64 {
        self.peek().map_or(f64::INFINITY, |(time, _)| f64::from_bits(time))
    }

    #[inline]
    fn peek(&self) -> Option<Item> {
        let added = self.added.peek().map(|Reverse(added)| added);
        self.known.last().into_iter().chain(added).min().copied()
    }

    pub fn pop(&mut self) -> Option<(f64, u32)> {
        let soonest = match (self.known.last(), self.added.peek()) {
            (Some(known), Some(Reverse(added))) if known <= added => self.known.pop(),
            (_, Some(_)) => self.added.pop().map(|Reverse(added)| added),
            (_, None) => self.known.pop(),
        };
        soonest.map(|(time, index)| (f64::from_bits(time), index))
    }

    /// The next event, if `accept` takes its time and index.
    #[inline]
    pub fn pop_if(&mut self, accept: impl Fn(f64, u32) -> bool) -> Option<(f64, u32)> {
        self.peek().filter(|&(time, index)| accept(f64::from_bits(time), index)).and_then(|_| self.pop())
    }

    /// Puts the next `count` events, or most of them, where [`coming`](Self::coming) sees them.
    #[inline]
    pub fn line_up(&mut self, count: usize) {
        while let Some(last) = self.known.len().checked_sub(count)
            && let Some(&Reverse(added)) = self.added.peek().filter(|added| added.0 < self.known[last])
        {
            self.added.pop();
            self.known.insert(last + self.known[last..].partition_point(|&known| known > added), added);
        }
    }

    /// The time and index of the lined-up event that has so many `before` it.
    #[inline]
    pub fn coming(&self, before: usize) -> Option<(f64, u32)> {
        self.known.iter().nth_back(before).map(|&(time, index)| (f64::from_bits(time), index))
    }
}
