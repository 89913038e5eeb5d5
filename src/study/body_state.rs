//! A missile's motion at one instant, and where it leads.

use glam::DVec2;

use crate::geometry::Path;
use crate::model::exact_flight;
use crate::world::{Event, EventKind, Events, Missile, Object, World};

/// Where a missile is at some time, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyState {
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// Degrees a second.
    pub spin: f64,
}

/// What the exact model makes of a [`BodyState`].
pub(super) struct Prediction {
    pub bounces: Vec<Event>,
    /// Where it ends, unless it was removed on the way.
    pub end: Option<Missile>,
}

impl BodyState {
    pub fn of(missile: &Missile, time: f64) -> Self {
        Self { time, position: missile.position, velocity: missile.velocity, spin: missile.spin }
    }

    pub fn after(event: &Event) -> Self {
        Self { time: event.time, position: event.position, velocity: event.velocity, spin: event.spin }
    }

    /// The state at `time`, earlier or later, if nothing is in the way.
    pub fn at(self, time: f64, gravity: DVec2) -> Self {
        let Path { origin, velocity, .. } = self.path(gravity).after(time - self.time);
        Self { time, position: origin, velocity, ..self }
    }

    pub(super) fn path(self, gravity: DVec2) -> Path {
        Path::parabola(self.position, self.velocity, gravity)
    }

    /// The same start, with the velocity that takes it to `position` at `time`.
    pub(super) fn aimed_at(self, position: DVec2, time: f64, gravity: DVec2) -> Self {
        let span = time - self.time;
        Self { velocity: (position - self.position) / span - gravity * (span / 2.0), ..self }
    }

    /// `body`, put in this state.
    pub(super) fn applied_to(self, body: &Missile) -> Missile {
        Missile { position: self.position, velocity: self.velocity, spin: self.spin, ..*body }
    }

    /// Flies `body` exactly from here to `until`, or to its `max_bounces`th bounce.
    pub(super) fn predict(self, world: &World, body: &Missile, until: f64, max_bounces: usize) -> Prediction {
        let mut events = Events::default();
        let end = exact_flight(world, self.applied_to(body), self.time, until, max_bounces as u64, &mut events);
        events.list.retain(|event| event.kind == EventKind::Bounce);
        Prediction { bounces: events.list, end }
    }

    /// The same, where some of `world`'s reflectors are gone after the times in `breaks`.
    pub(super) fn predict_among(
        self,
        world: &World,
        breaks: &[(u32, f64)],
        body: &Missile,
        until: f64,
        max_bounces: usize,
    ) -> Prediction {
        let mut prediction = self.predict(world, body, until, max_bounces);
        // A log's times are only as good as its rounding.
        let is_gone = |event: &Event| {
            breaks
                .iter()
                .any(|&(index, time)| event.object == Object::Reflector(index) && event.time > time + 1e-3 * world.dt())
        };
        let Some(sound) = prediction.bounces.iter().position(is_gone) else { return prediction };
        let mut world = world.clone();
        while !world.record(&prediction.bounces[sound]) {}
        // The bounces before its break stand, and the flight goes on from the last of them.
        prediction.bounces.truncate(sound);
        let from = prediction.bounces.last().map_or(self, Self::after);
        let mut rest = from.predict_among(&world, breaks, body, until, max_bounces - sound);
        prediction.bounces.append(&mut rest.bounces);
        Prediction { end: rest.end, ..prediction }
    }
}
