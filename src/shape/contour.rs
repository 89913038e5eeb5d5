//! The line that a shape is drawn along.

use glam::DVec2;

use crate::geometry::direction;

/// A shape's edge or, if it has thickness, the middle of that. These are the curves that a canvas can draw.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Contour {
    Circle {
        center: DVec2,
        radius: f64,
    },
    /// A regular polygon with a corner along `angle`.
    Ngon {
        center: DVec2,
        radius: f64,
        sides: u32,
        angle: f64,
    },
    /// `span` degrees of a circle, with its middle along `angle`.
    Arc {
        center: DVec2,
        radius: f64,
        angle: f64,
        span: f64,
    },
    /// Corners, the last of which joins the first.
    Loop(Vec<DVec2>),
    Polyline(Vec<DVec2>),
}

impl Contour {
    /// Points along it, each curve being cut into pieces of 15 degrees. A closed one ends where it starts.
    pub fn flattened(&self) -> Vec<DVec2> {
        match *self {
            Self::Circle { center, radius } => Self::Ngon { center, radius, sides: 24, angle: 0.0 }.flattened(),
            Self::Arc { center, radius, angle, span } => {
                let pieces = (span / 15.0).ceil();
                let point = |piece| center + direction(angle + span * (f64::from(piece) / pieces - 0.5)) * radius;
                (0..=pieces as u32).map(point).collect()
            }
            _ => {
                let edges = self.edges();
                edges.iter().map(|[from, _]| *from).chain(edges.last().map(|[_, to]| *to)).collect()
            }
        }
    }

    /// The same line, less the corners that are within `step` of the one before. Its ends stay.
    pub fn coarsened(mut self, step: f64) -> Self {
        const ALWAYS_KEPT: usize = 8;
        if let Self::Loop(points) | Self::Polyline(points) = &mut self
            && points.len() > ALWAYS_KEPT
        {
            let last = points[points.len() - 1];
            points.dedup_by(|next, kept| next.distance(*kept) < step);
            points.truncate((points.len() - 1).max(1));
            points.push(last);
        }
        self
    }

    /// Its straight edges.
    pub fn edges(&self) -> Vec<[DVec2; 2]> {
        match *self {
            Self::Circle { .. } | Self::Arc { .. } => Vec::new(),
            Self::Ngon { center, radius, sides, angle } => {
                Self::Loop(ngon_corners(radius, sides, angle).map(|corner| center + corner).collect()).edges()
            }
            Self::Loop(ref corners) => {
                corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
            }
            Self::Polyline(ref points) => points.windows(2).map(|ends| [ends[0], ends[1]]).collect(),
        }
    }
}

/// The corners of a regular polygon about the origin, counter-clockwise from the one along `angle`.
pub(super) fn ngon_corners(radius: f64, sides: u32, angle: f64) -> impl Iterator<Item = DVec2> {
    (0..sides).map(move |index| direction(angle + 360.0 * f64::from(index) / f64::from(sides)) * radius)
}
