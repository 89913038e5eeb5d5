//! A scene made ready to simulate: its clock, its solids and the index over them.

mod event;
mod missile;

use std::borrow::Cow;

use glam::DVec2;

pub use event::{Event, EventKind, Events, Object};
pub use missile::{Layer, Missile};

use crate::scene::Scene;

/// Everything but the missiles. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct World {}

/// How a point stands to a reflector.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The distance to the solid; negative inside it.
    pub distance: f64,
    /// The solid's outward normal at its nearest point.
    pub normal: DVec2,
    /// What the trigger rule aims at: the centre of a curved face, or else the nearest point of the outline.
    pub aim: DVec2,
}

#[allow(unused_variables)]
impl World {
    /// The scene, with every edit so far.
    pub fn scene(&self) -> &Scene {
        todo!()
    }
    /// The last tick made or, during a step, the one being made.
    pub fn tick(&self) -> u64 {
        todo!()
    }
    /// The time at the end of [`tick`](Self::tick).
    pub fn time(&self) -> f64 {
        todo!()
    }
    /// The time at the end of `tick`, at the present tick rate.
    pub(crate) fn time_at(&self, tick: u64) -> f64 {
        todo!()
    }
    /// The length of a tick in seconds.
    pub fn dt(&self) -> f64 {
        todo!()
    }
    /// The name that a layer has in the scene.
    pub fn layer_name(&self, layer: Layer) -> &str {
        todo!()
    }
    /// The name that an object has in every output format.
    pub fn object_name(&self, object: Object) -> Cow<'_, str> {
        todo!()
    }
    /// The reflectors of its layer that `missile` overlaps at `time`, in scene order.
    pub fn overlapping(&self, missile: &Missile, time: f64) -> impl Iterator<Item = u32> + use<> {
        std::iter::empty()
    }
    /// How `point` stands to a reflector at `time`.
    pub fn nearest(&self, reflector: u32, point: DVec2, time: f64) -> Nearest {
        todo!()
    }
    /// The velocity at `time` of the part of a reflector that is at `point`.
    pub fn surface_velocity(&self, reflector: u32, point: DVec2, time: f64) -> DVec2 {
        todo!()
    }
    /// The outward normal of what a bounce was off; for other events, the missile's heading.
    pub(crate) fn normal(&self, event: &Event) -> DVec2 {
        todo!()
    }
    /// Whether a reflector reflects a layer.
    pub(crate) fn reflects(&self, reflector: u32, layer: Layer) -> bool {
        todo!()
    }
}
