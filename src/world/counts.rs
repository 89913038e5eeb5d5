//! How often reflectors have been hit and zones entered, for those that break or show a counter, and which are off.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, ChangeKind, Event, EventKind, Events, Object, World};
use crate::scene::{Reflector, Scene, Zone};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Counts {
    pub reflectors: CountList,
    pub zones: CountList,
}

/// A count for each item of one kind that keeps one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CountList {
    counts: Vec<Option<u32>>,
    kept: usize,
    /// The indices of the items that are on though the scene has them off, or the other way about.
    #[serde(default)]
    switched: BTreeSet<u32>,
}

pub(super) trait Counted {
    fn keeps_count(&self) -> bool;
}

impl Counted for Reflector {
    fn keeps_count(&self) -> bool {
        self.counter || self.hits.is_some()
    }
}

impl Counted for Zone {
    fn keeps_count(&self) -> bool {
        self.counter
    }
}

impl Counts {
    pub fn new(scene: &Scene) -> Self {
        Self { reflectors: CountList::new(&scene.reflectors), zones: CountList::new(&scene.zones) }
    }
}

impl CountList {
    fn new(items: &[impl Counted]) -> Self {
        let counts: Vec<_> = items.iter().map(|item| item.keeps_count().then_some(0)).collect();
        Self { kept: counts.iter().flatten().count(), counts, switched: BTreeSet::new() }
    }

    /// Follows an edit at `index` that has left `items`. One that is changed keeps its count.
    pub fn follow(&mut self, index: usize, items: &[impl Counted]) {
        if let shift @ (1 | -1) = items.len() as i32 - self.counts.len() as i32 {
            let later = self.switched.split_off(&(index as u32));
            let kept = later.into_iter().filter(|&other| shift == 1 || other != index as u32);
            self.switched.extend(kept.map(|other| other.wrapping_add_signed(shift)));
        }
        let old = if items.len() > self.counts.len() { None } else { self.counts[index] };
        self.kept -= usize::from(old.is_some());
        if items.len() < self.counts.len() {
            self.counts.remove(index);
            return;
        }
        let new = items[index].keeps_count().then_some(old.unwrap_or(0));
        self.kept += usize::from(new.is_some());
        if items.len() > self.counts.len() { self.counts.insert(index, new) } else { self.counts[index] = new }
    }

    fn get(&self, index: u32) -> Option<u32> {
        *self.counts.get(index as usize)?
    }
}

impl World {
    /// A reflector's bounces, or the missiles that have come into a zone, if it has `hits` or a counter; or else 0.
    pub fn count(&self, object: Object) -> u32 {
        match object {
            Object::Reflector(index) => self.counts.reflectors.get(index),
            Object::Zone(index) => self.counts.zones.get(index),
            Object::Arena | Object::Missile(_) => None,
        }
        .unwrap_or(0)
    }

    /// Whether a reflector has taken all its `hits`, and so is gone.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    #[inline]
    pub fn is_broken(&self, reflector: u32) -> bool {
        self.collider(reflector).hits.is_some_and(|hits| self.count(Object::Reflector(reflector)) >= hits)
    }

    /// Whether a reflector or a zone is switched off. Such a zone still reports missiles, and does nothing else.
    ///
    /// # Panics
    /// If the scene has no such reflector or zone.
    pub fn is_off(&self, piece: Object) -> bool {
        match piece {
            Object::Reflector(at) => {
                self.scene.reflectors[at as usize].off != self.counts.reflectors.switched.contains(&at)
            }
            Object::Zone(at) => self.scene.zones[at as usize].off != self.counts.zones.switched.contains(&at),
            Object::Arena | Object::Missile(_) => false,
        }
    }

    pub(crate) fn switch(&mut self, piece: Object, off: bool) -> Option<Change> {
        let flips = self.is_off(piece) != off;
        self.alter(piece, |_, is_switched| *is_switched ^= flips)
    }

    /// Gives a piece back its hits, and switches it as the scene has it.
    pub(crate) fn restore(&mut self, piece: Object) -> Option<Change> {
        self.alter(piece, |count, is_switched| (*count, *is_switched) = (count.map(|_| 0), false))
    }

    /// Breaks a reflector, if it can break and is on.
    pub(crate) fn shatter(&mut self, index: u32) -> Option<Change> {
        let hits =
            self.collider(index).hits.filter(|_| !self.is_broken(index) && !self.is_off(Object::Reflector(index)))?;
        self.alter(Object::Reflector(index), |count, _| *count = Some(hits))
    }

    /// Counts a hit that no model has reported.
    pub(crate) fn add_hit(&mut self, index: u32) -> Option<Change> {
        self.alter(Object::Reflector(index), |count, _| *count = count.map(|hits| hits.saturating_add(1)))
    }

    /// Changes a piece's count and whether it is switched, and returns what a missile could tell of that.
    fn alter(&mut self, piece: Object, alter: impl FnOnce(&mut Option<u32>, &mut bool)) -> Option<Change> {
        let is_there =
            |world: &Self| !world.is_off(piece) && !matches!(piece, Object::Reflector(at) if world.is_broken(at));
        let was_there = is_there(self);
        let (list, index) = match (piece, Arc::make_mut(&mut self.counts)) {
            (Object::Reflector(index), counts) => (&mut counts.reflectors, index),
            (Object::Zone(index), counts) => (&mut counts.zones, index),
            _ => return None,
        };
        let mut is_switched = list.switched.remove(&index);
        alter(&mut list.counts[index as usize], &mut is_switched);
        list.switched.extend(is_switched.then_some(index));
        if let Object::Zone(_) = piece {
            return self.renew_sensor(index as usize);
        }
        let old = self.rebuild_collider(index);
        (was_there != is_there(self)).then(|| self.change(ChangeKind::Reflector(index, old.into())))
    }

    /// Whether anything needs to see each event.
    pub(crate) fn keeps_counts(&self) -> bool {
        self.counts.reflectors.kept + self.counts.zones.kept > 0
    }

    /// Counts an event, and says whether it was a bounce that broke its reflector.
    pub(crate) fn record(&mut self, event: &Event) -> bool {
        let add_one = |list: &mut CountList, index: u32| {
            list.counts[index as usize].iter_mut().for_each(|count| *count = count.saturating_add(1));
        };
        match (event.kind, event.object) {
            (EventKind::Bounce, Object::Reflector(index))
                if self.counts.reflectors.get(index).is_some() && !self.is_broken(index) =>
            {
                add_one(&mut Arc::make_mut(&mut self.counts).reflectors, index);
                return self.is_broken(index);
            }
            (EventKind::Enter | EventKind::Absorb, Object::Zone(index))
                if self.counts.zones.get(index).is_some() && !self.is_off(event.object) =>
            {
                add_one(&mut Arc::make_mut(&mut self.counts).zones, index);
            }
            _ => {}
        }
        false
    }

    /// Counts the events from the one at `first` on, and puts a break after each bounce that caused one.
    pub(crate) fn record_from(&mut self, first: usize, events: &mut Events) {
        for event in events.list.split_off(first) {
            events.list.push(event);
            if self.record(&event) {
                events.list.push(Event { kind: EventKind::Break, ..event });
                events.breaks += 1;
            }
        }
    }

    /// Lets a model see things break in mid-tick, in a copy of its own, after the `new` events. Says whether any did.
    #[inline]
    pub(crate) fn follow_breaks(world: &mut Cow<'_, Self>, new: &[Event]) -> bool {
        world.space.has_breakables() && new.iter().filter(|event| world.to_mut().record(event)).count() > 0
    }
}
