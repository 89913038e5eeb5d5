//! The handles that resize and turn something, and the figures shown while one is pulled.

use glam::DVec2;

use super::snap::{Snap, figure};
use crate::geometry::{Pose, direction, heading, turn_between};

/// How far a turning handle stands off its item, in pixels.
pub(crate) const STAND_OFF: f64 = 26.0;

/// What a handle changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Radius,
    /// The angle, which is `lead` degrees short of the handle's own heading.
    Turn {
        lead: f64,
    },
    /// The corner with these signs; the opposite one stays put.
    Corner(DVec2),
    /// The point with this index, such as an end of a wall.
    Point(usize),
    /// The middle of the edge that starts at this point. Pulling it makes a new point.
    Edge(usize),
    /// The point that a reflector spins about.
    Pivot,
    /// An arc's span or an emitter's spread.
    Fan,
    /// Heading and speed.
    Aim,
}

/// A grip, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle {
    pub grip: Grip,
    pub position: DVec2,
    /// Where a line to it starts, if it stands apart from its item.
    pub stalk: Option<DVec2>,
}

impl Handle {
    pub fn new(grip: Grip, position: DVec2) -> Self {
        Self { grip, position, stalk: None }
    }

    /// The turning handle of something at `angle`: `lead` degrees further round, on a stalk that starts `reach` out.
    pub fn turn(angle: f64, lead: f64, reach: f64, pixel: f64) -> Self {
        let out = direction(angle + lead);
        Self { grip: Grip::Turn { lead }, position: out * (reach + STAND_OFF * pixel), stalk: Some(out * reach) }
    }

    pub fn to_world(self, pose: Pose) -> Self {
        Self { position: pose.to_world(self.position), stalk: self.stalk.map(|start| pose.to_world(start)), ..self }
    }
}

/// Sets `radius` to the length of `offset`, and returns its figures.
pub(crate) fn pull_radius(radius: &mut f64, offset: DVec2, snap: Snap) -> String {
    *radius = snap.size(offset.length());
    format!("radius {}", figure(*radius))
}

/// The whole angle of a fan whose middle is along `angle` and whose edge is along `edge`.
pub(crate) fn fan(angle: f64, edge: DVec2, snap: Snap) -> f64 {
    snap.angle(2.0 * turn_between(direction(angle), edge).abs())
}

pub(crate) fn line_figures(line: DVec2) -> String {
    format!("length {}, {}°", figure(line.length()), figure(heading(line)))
}

pub(crate) fn size_figures(size: DVec2) -> String {
    format!("{} × {}", figure(size.x), figure(size.y))
}
