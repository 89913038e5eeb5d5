//! A missile's motion at one instant, and where it leads.

use glam::DVec2;

use crate::geometry::Path;
use crate::model::exact_flight;
use crate::world::{Event, EventKind, Events, Missile, World};

/// Where a missile is at some time, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyState {
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
}

/// What the exact model makes of a [`BodyState`].
pub(super) struct Prediction {
    pub bounces: Vec<Event>,
    /// Where it ends, unless it was removed on the way.
    pub end: Option<Missile>,
}

impl BodyState {
    pub fn of(missile: &Missile, time: f64) -> Self {
        Self { time, position: missile.position, velocity: missile.velocity }
    }

    pub fn after(event: &Event) -> Self {
        Self { time: event.time, position: event.position, velocity: event.velocity }
    }

    /// The state at `time`, earlier or later, if nothing is in the way.
    pub fn at(self, time: f64, gravity: DVec2) -> Self {
        let Path { origin, velocity, .. } = self.path(gravity).after(time - self.time);
        Self { time, position: origin, velocity }
    }

    pub(super) fn path(self, gravity: DVec2) -> Path {
        Path { origin: self.position, velocity: self.velocity, acceleration: gravity }
    }

    /// The same start, with the velocity that takes it to `position` at `time`.
    pub(super) fn aimed_at(self, position: DVec2, time: f64, gravity: DVec2) -> Self {
        let span = time - self.time;
        Self { velocity: (position - self.position) / span - gravity * (span / 2.0), ..self }
    }

    /// `body`, put in this state.
    pub(super) fn applied_to(self, body: &Missile) -> Missile {
        Missile { position: self.position, velocity: self.velocity, ..*body }
    }

    /// Flies `body` exactly from here to `until`, or to its `max_bounces`th bounce.
    pub(super) fn predict(self, world: &World, body: &Missile, until: f64, max_bounces: usize) -> Prediction {
        let mut events = Events::default();
        let end = exact_flight(world, self.applied_to(body), self.time, until, max_bounces as u64, &mut events);
        events.list.retain(|event| event.kind == EventKind::Bounce);
        Prediction { bounces: events.list, end }
    }
}
