//! A missile's motion at one instant, and where it leads.

use glam::DVec2;

use crate::geometry::Path;
use crate::model::exact_flight;
use crate::world::{Event, EventKind, Events, Layer, Missile, Object, World};

/// Where a missile is at some time, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyState {
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// Degrees a second. NaN if a log does not show it.
    pub spin: f64,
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

    /// The state at a later `time` under the scene's gravity, drag or rolling resistance, if nothing is in the way.
    pub(super) fn flown(self, world: &World, time: f64) -> Self {
        let Self { position, velocity, spin, .. } = self;
        let missile = Missile { id: 0, layer: Layer::default(), position, velocity, radius: 1.0, mass: 1.0, spin };
        Self::of(&world.flown(&missile, time - self.time), time)
    }

    /// An event that leaves a missile in this state.
    pub(super) fn event(self, kind: EventKind, missile: u32, object: Object) -> Event {
        let Self { time, position, velocity, spin } = self.with_some_spin();
        Event { spin, ..Event::of_point(time, kind, missile, object, position, velocity) }
    }

    /// The speed of the rim about the centre, if the spin is known.
    pub(super) fn rim_speed(self, radius: f64) -> Option<f64> {
        (!self.spin.is_nan()).then(|| self.spin.to_radians() * radius)
    }

    /// The same, with no spin in place of an unknown one.
    pub(super) fn with_some_spin(self) -> Self {
        Self { spin: if self.spin.is_nan() { 0.0 } else { self.spin }, ..self }
    }

    /// Flies `body` exactly from here to `until`, or to its `max_bounces`th bounce. Returns its bounces, and the
    /// missile unless it was removed on the way.
    pub(super) fn predict(
        self,
        world: &World,
        body: &Missile,
        until: f64,
        max_bounces: usize,
    ) -> (Vec<Event>, Option<Missile>) {
        let (mut events, missile) = (Events::default(), self.with_some_spin().applied_to(body));
        let end = exact_flight(world, missile, self.time, until, max_bounces as u64, &mut events);
        events.list.retain(|event| event.kind == EventKind::Bounce);
        (events.list, end)
    }
}
