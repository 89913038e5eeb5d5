//! What happens to missiles.

use std::sync::Arc;

use glam::DVec2;

use super::{Budget, Mishaps, Missile, ModelError, Object, ReflectorId};
pub use crate::scene::EventKind;

/// Something that happened to a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Seconds since the start.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// The missile's id.
    pub missile: u32,
    /// What it met.
    pub object: Object,
    /// The missile's centre just after.
    pub position: DVec2,
    /// The missile's velocity just after.
    pub velocity: DVec2,
    /// The missile's spin just after, in degrees a second.
    pub spin: f64,
    /// The missile's velocity just before. Rapier and a model of your own do not tell it, and give `velocity`.
    pub arriving: DVec2,
    /// For a bounce or a break, the surface's outward normal; otherwise zero.
    pub normal: DVec2,
    /// The handle of `object`, if that is a reflector. Unlike its index, it stays right as others are removed.
    pub reflector: Option<ReflectorId>,
}

impl Event {
    /// `missile`, given as it is just after, met `object`. The simulation fills in the rest.
    #[inline]
    pub(crate) fn new(time: f64, kind: EventKind, missile: &Missile, object: Object) -> Self {
        let Missile { id, position, velocity, spin, .. } = *missile;
        Self { spin, ..Self::of_point(time, kind, id, object, position, velocity) }
    }

    /// The same for a missile of which only a place and a velocity are known, as in a log.
    #[inline]
    pub(crate) fn of_point(
        time: f64,
        kind: EventKind,
        missile: u32,
        object: Object,
        position: DVec2,
        velocity: DVec2,
    ) -> Self {
        let (spin, arriving, normal) = (0.0, velocity, DVec2::ZERO);
        Self { time, kind, missile, object, position, velocity, spin, arriving, normal, reflector: None }
    }
}

/// Where a model reports one tick's events, in time order for any one missile.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(crate) list: Vec<Event>,
    /// Only the counts are wanted.
    pub(crate) muted: bool,
    pub(crate) bounces: u64,
    /// Two for each collision.
    pub(crate) collides: u64,
    pub(crate) breaks: u64,
    pub(crate) removals: u64,
    pub(crate) mishaps: Mishaps,
    pub(crate) budget: Budget,
    /// Why the model handed back in mid-tick, if not for its budget.
    pub(crate) halt: Option<Halt>,
    /// What cuts the span short if it comes before the time beside it.
    pub(crate) pauses: Option<(Arc<Pauses>, f64)>,
    /// When the first such event came, and the budget that was then left.
    pub(crate) paused: Option<(f64, Budget)>,
}

/// The events that may set off a reaction which changes a flight. The exact model hands back at once, at their time.
#[derive(Debug)]
pub(crate) struct Pauses {
    /// By index.
    pub reflectors: Vec<bool>,
    pub zones: Vec<bool>,
    pub edges: bool,
    pub collisions: bool,
    pub removals: bool,
}

impl Pauses {
    fn include(&self, event: &Event) -> bool {
        self.removals && event.kind.removes()
            || match event.object {
                Object::Reflector(index) => self.reflectors[index as usize],
                Object::Zone(index) => self.zones[index as usize] && event.kind != EventKind::Leave,
                Object::Arena => self.edges,
                Object::Missile(_) => self.collisions,
            }
    }
}

/// What a model cannot go on from by itself.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// A hand has squeezed a missile at this time, and must be stopped.
    Stall(f64),
    Failure(ModelError),
}

impl Events {
    /// Reports that `missile`, given as it is just after, met `object` at `time`.
    #[inline]
    pub fn report(&mut self, time: f64, kind: EventKind, missile: &Missile, object: Object) {
        self.add(kind, missile, object, || Event::new(time, kind, missile, object));
    }

    /// Reports a bounce or a collision of a missile that was `arriving` at this velocity. With a `normal` of zero,
    /// the simulation works that out.
    #[inline]
    pub(crate) fn report_turn(&mut self, time: f64, missile: &Missile, object: Object, arriving: DVec2, normal: DVec2) {
        let kind = if matches!(object, Object::Missile(_)) { EventKind::Collide } else { EventKind::Bounce };
        self.add(kind, missile, object, || Event { arriving, normal, ..Event::new(time, kind, missile, object) });
    }

    #[inline(always)]
    fn add(&mut self, kind: EventKind, missile: &Missile, object: Object, event: impl FnOnce() -> Event) {
        self.bounces += u64::from(kind == EventKind::Bounce);
        self.collides += u64::from(kind == EventKind::Collide);
        self.removals += u64::from(kind.removes());
        self.mishaps.watch(kind, missile, object);
        if !self.muted {
            self.list.push(event());
            if self.pauses.is_some() {
                self.pause_if_due();
            }
        }
    }

    #[inline(never)]
    fn pause_if_due(&mut self) {
        if let (Some((pauses, before)), Some(event), None) = (&self.pauses, self.list.last(), self.paused)
            && event.time < *before
            && pauses.include(event)
        {
            self.paused = Some((event.time, self.budget));
            self.budget.cut();
        }
    }

    /// Cuts the tick. The first halt is the one that counts.
    #[cold]
    pub(crate) fn halt(&mut self, halt: Halt) {
        self.halt.get_or_insert(halt);
        self.budget.cut();
    }

    /// Moves all of `other` to the end of these.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        self.list.append(&mut other.list);
        self.halt = self.halt.take().or(other.halt.take());
        self.bounces += std::mem::take(&mut other.bounces);
        self.collides += std::mem::take(&mut other.collides);
        self.removals += std::mem::take(&mut other.removals);
        self.mishaps.take_from(&mut other.mishaps);
    }
}
