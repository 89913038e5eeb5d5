//! The area that a zone covers, and the times that a path spends in it.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec2;
use smallvec::SmallVec;

use super::roots::falling_root;
use super::tolerance::DRAG_LASTS;
use super::{Path, Pose, Rectangle};

/// Stretches of time, in order.
type Stays = SmallVec<[Range<f64>; 4]>;

/// A rectangle at any angle, or a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Region {
    Rectangle(Rectangle),
    Disc { center: DVec2, radius: f64 },
}

impl Region {
    pub fn center(&self) -> DVec2 {
        match *self {
            Self::Rectangle(Rectangle { center, .. }) | Self::Disc { center, .. } => center,
        }
    }

    pub fn area(&self) -> f64 {
        match *self {
            Self::Rectangle(rectangle) => rectangle.area(),
            Self::Disc { radius, .. } => PI * radius * radius,
        }
    }

    /// Whether `point` is inside, with `tolerance` of area to spare: by the area-sum test, or by the area of the circle
    /// through it.
    #[inline]
    pub fn holds(&self, point: DVec2, tolerance: f64) -> bool {
        match *self {
            Self::Rectangle(rectangle) => rectangle.holds(point, tolerance),
            Self::Disc { center, .. } => PI * point.distance_squared(center) < self.area() + tolerance,
        }
    }

    /// The farthest from its centre that it [`holds`](Self::holds) a point.
    pub fn reach(&self, tolerance: f64) -> f64 {
        match *self {
            Self::Rectangle(rectangle) => (rectangle.size / 2.0 + rectangle.halo(tolerance)).length(),
            Self::Disc { radius, .. } => (radius * radius + tolerance / PI).sqrt(),
        }
    }

    /// How far `point` is from its edge; negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        match *self {
            Self::Rectangle(Rectangle { center, size, axis }) => {
                let beyond = Pose { origin: center, axis }.to_local(point).abs() - size / 2.0;
                beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Disc { center, radius } => point.distance(center) - radius,
        }
    }

    /// With each edge moved out by `margin`, or in if that is negative.
    pub fn grown(self, margin: f64) -> Self {
        match self {
            Self::Rectangle(old) => Self::Rectangle(Rectangle { size: old.size + 2.0 * margin, ..old }),
            Self::Disc { center, radius } => Self::Disc { center, radius: (radius + margin).max(0.0) },
        }
    }

    /// The stretches of time that `path` spends inside it, in order. One that is under way at time 0 starts before.
    pub fn stays(&self, path: &Path) -> impl Iterator<Item = Range<f64>> + use<> {
        let stays = match *self {
            Self::Rectangle(rectangle) => rectangle.stays(path).collect(),
            Self::Disc { center, radius } => match path.relative_to(center, DVec2::ZERO) {
                line if line.is_straight() => line_in_disc(&line, radius).into_iter().collect(),
                curve => curve_in_disc(&curve, radius),
            },
        };
        stays.into_iter()
    }
}

/// When a line is within `radius` of the origin.
fn line_in_disc(&Path { origin, velocity, .. }: &Path, radius: f64) -> Option<Range<f64>> {
    let speed_squared = velocity.length_squared();
    if speed_squared == 0.0 {
        return (origin.length() <= radius).then_some(f64::NEG_INFINITY..f64::INFINITY);
    }
    // From the closest approach: the textbook discriminant cancels for a small disc far away.
    let (closing, miss) = (-origin.dot(velocity), origin.perp_dot(velocity));
    let root = (speed_squared * radius * radius - miss * miss).sqrt();
    (root > 0.0).then(|| (closing - root) / speed_squared..(closing + root) / speed_squared)
}

/// When a curve is within `radius` of the origin. It crosses the edge at most once between two turns of its distance.
fn curve_in_disc(path: &Path, radius: f64) -> Stays {
    // The search ends where the path leaves a square that is well clear of the disc, so it depends on those two alone.
    let square = Rectangle { center: DVec2::ZERO, size: DVec2::splat(2.5 * radius), axis: DVec2::X };
    let leaves = square.stays(path).last().map_or(0.0, |stay| stay.end);
    let horizon = if path.drag > 0.0 { leaves.min(DRAG_LASTS / path.drag) } else { leaves };
    let mut stays = Stays::new();
    if horizon <= 0.0 {
        return stays;
    }
    let excess = |time: f64, sign: f64| {
        let Path { origin, velocity, .. } = path.after(time);
        (sign * (origin.length_squared() - radius * radius), sign * 2.0 * origin.dot(velocity))
    };
    let is_inside = |time: f64| excess(time, 1.0).0 <= 0.0;
    let (mut early, mut entered) = (0.0, is_inside(0.0).then_some(f64::NEG_INFINITY));
    for late in path.distance_turns(horizon) {
        match (entered, is_inside(late)) {
            (None, true) => entered = Some(falling_root(early, late, |time| excess(time, 1.0))),
            (Some(start), false) => {
                stays.push(start..falling_root(early, late, |time| excess(time, -1.0)));
                entered = None;
            }
            _ => {}
        }
        early = late;
    }
    stays.extend(entered.map(|start| start..f64::INFINITY));
    stays
}
