//! Shapes in a level's own pixels, with y down.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine2, DMat2, DVec2};

use crate::geometry::{Aabb, direction, heading};

/// The farthest that a flattened curve strays from the true one, in pixels.
pub(super) const TOLERANCE: f64 = 0.05;
/// A transform that is within this share of keeping right angles and circles is taken to keep them. Editors write
/// matrices to about six digits.
const DISTORTION: f64 = 1e-5;
/// Enough to hold the tolerance up to a radius of 250,000 pixels.
const MAX_STEPS_IN_QUARTER: f64 = 1250.0;

/// A shape with the width of its line, which means what a reflector's `thickness` does.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Figure {
    pub form: Form,
    pub thickness: f64,
    /// The tolerance to which it was flattened, if it had curves.
    pub flattened: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Point(DVec2),
    Disc {
        center: DVec2,
        radius: f64,
    },
    /// Hollow even with no thickness.
    Ring {
        center: DVec2,
        radius: f64,
    },
    /// `axis` is the unit vector along its width.
    Box {
        center: DVec2,
        size: DVec2,
        axis: DVec2,
    },
    Polygon(Vec<DVec2>),
    Chain {
        points: Vec<DVec2>,
        closed: bool,
    },
    /// A wall that stops only what comes from the side `facing`.
    Gate {
        from: DVec2,
        to: DVec2,
        facing: DVec2,
    },
    /// A wall with no ends, or the half of the plane that `along.perp()` points into.
    Line {
        through: DVec2,
        along: DVec2,
    },
}

/// Makes figures of shapes that are given in coordinates of their own.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub transform: DAffine2,
    pub tolerance: f64,
    /// The width of the line, in pixels, if closed shapes are outlined instead of filled.
    pub stroke: Option<f64>,
}

/// A turn that is clockwise on the screen, where y is down.
pub(super) fn rotation(degrees: f64) -> DAffine2 {
    let axis = direction(degrees);
    DAffine2::from_mat2(DMat2::from_cols(axis, axis.perp()))
}

impl Pen {
    pub fn filling(transform: DAffine2) -> Self {
        Self { transform, tolerance: TOLERANCE, stroke: None }
    }

    pub fn place(&self, point: DVec2) -> DVec2 {
        self.transform.transform_point2(point)
    }

    /// Joined walls.
    pub fn chain(&self, points: impl IntoIterator<Item = DVec2>, closed: bool) -> Figure {
        let mut points: Vec<_> = points.into_iter().map(|point| self.place(point)).collect();
        let returns = points.len() > 3 && points.first() == points.last();
        if returns {
            points.pop();
        }
        Figure::new(Form::Chain { points, closed: closed || returns }, self.stroke.unwrap_or(0.0))
    }

    pub fn polygon(&self, points: impl IntoIterator<Item = DVec2>) -> Figure {
        match self.stroke {
            Some(_) => self.chain(points, true),
            None => Form::Polygon(points.into_iter().map(|point| self.place(point)).collect()).into(),
        }
    }

    pub fn rectangle(&self, area: Aabb) -> Figure {
        let (center, size) = (self.place(area.center()), area.size() * self.stretch());
        let axis = self.transform.matrix2.x_axis.normalize_or(DVec2::X);
        match self.stroke {
            _ if size.min_element() == 0.0 => self.chain([area.min, area.max], false),
            _ if !self.keeps_right_angles() => self.polygon(area.corners()),
            None => Form::Box { center, size, axis }.into(),
            Some(0.0) => self.polygon(area.corners()),
            Some(width) if width < size.min_element() => Figure::new(Form::Box { center, size, axis }, width),
            Some(width) => Form::Box { center, size: size + width, axis }.into(),
        }
    }

    pub fn ellipse(&self, area: Aabb) -> Figure {
        self.rounded_rectangle(area, area.size() / 2.0)
    }

    pub fn capsule(&self, area: Aabb) -> Figure {
        self.rounded_rectangle(area, DVec2::splat(area.size().min_element() / 2.0))
    }

    /// A rectangle whose corners are quarters of an ellipse. Where that makes a circle or a capsule, it is exact.
    pub fn rounded_rectangle(&self, area: Aabb, radii: DVec2) -> Figure {
        let radii = radii.min(area.size() / 2.0);
        if radii.min_element() <= 0.0 {
            return self.rectangle(area);
        }
        let (reach, stretched) = (area.size() / 2.0 - radii, radii * self.stretch());
        let core = Aabb::centered(area.center(), reach * 2.0);
        let is_round = self.keeps_right_angles() && (stretched.x - stretched.y).abs() <= DISTORTION * stretched.x;
        let (center, radius) = (self.place(area.center()), stretched.x);
        match self.stroke {
            None if is_round && reach == DVec2::ZERO => Form::Disc { center, radius }.into(),
            Some(width) if is_round && reach == DVec2::ZERO => match width < 2.0 * radius {
                true => Figure::new(Form::Ring { center, radius }, width),
                false => Form::Disc { center, radius: radius + width / 2.0 }.into(),
            },
            None if is_round && reach.min_element() == 0.0 => {
                Self { stroke: Some(2.0 * radius), ..*self }.chain([core.min, core.max], false)
            }
            _ => {
                // A chord across the angle a of a circle strays from it by at most r a² / 8.
                let widest = (8.0 * self.tolerance / stretched.length()).sqrt();
                let steps = (FRAC_PI_2 / widest).ceil().clamp(2.0, MAX_STEPS_IN_QUARTER) as u32;
                let quarter = |(corner, start): (DVec2, f64)| {
                    let angle = move |step| start + 90.0 * f64::from(step) / f64::from(steps);
                    (0..=steps).map(move |step| corner + radii * direction(angle(step)))
                };
                let points = core.corners().into_iter().zip([180.0, 270.0, 0.0, 90.0]).flat_map(quarter);
                Figure { flattened: Some(self.tolerance), ..self.polygon(points) }
            }
        }
    }

    /// How much longer each axis gets.
    pub fn stretch(&self) -> DVec2 {
        DVec2::new(self.transform.matrix2.x_axis.length(), self.transform.matrix2.y_axis.length())
    }

    pub fn keeps_circles(&self) -> bool {
        let stretch = self.stretch();
        self.keeps_right_angles() && (stretch.x - stretch.y).abs() <= DISTORTION * stretch.x
    }

    fn keeps_right_angles(&self) -> bool {
        let DMat2 { x_axis, y_axis } = self.transform.matrix2;
        x_axis.dot(y_axis).abs() <= DISTORTION * self.stretch().element_product()
    }
}

impl From<Form> for Figure {
    fn from(form: Form) -> Self {
        Self::new(form, 0.0)
    }
}

impl Figure {
    fn new(form: Form, thickness: f64) -> Self {
        Self { form, thickness, flattened: None }
    }

    /// Its corners, and how far it reaches beyond them.
    pub fn skeleton(&self) -> (Vec<DVec2>, f64) {
        let skin = self.thickness / 2.0;
        match self.form {
            Form::Point(point) | Form::Line { through: point, .. } => (vec![point], skin),
            Form::Disc { center, radius } | Form::Ring { center, radius } => (vec![center], radius + skin),
            Form::Box { center, size, axis } => {
                let corners = Aabb::centered(DVec2::ZERO, size + self.thickness).corners();
                (corners.map(|corner| center + axis.rotate(corner)).into(), 0.0)
            }
            Form::Polygon(ref points) | Form::Chain { ref points, .. } => (points.clone(), skin),
            Form::Gate { from, to, .. } => (vec![from, to], skin),
        }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds_along(DVec2::X)
    }

    /// Whether every number in it is finite, and no part is farther than `reach` from either axis.
    pub fn is_within(&self, reach: f64) -> bool {
        let (corners, skin) = self.skeleton();
        corners.iter().all(|corner| (corner.abs() + skin).cmple(DVec2::splat(reach)).all())
    }

    /// The bounds of its [`enclosing_box`](Self::enclosing_box).
    pub fn enclosing_bounds(&self) -> Aabb {
        let (center, size, axis, _) = self.enclosing_box();
        Self::from(Form::Box { center, size, axis }).bounds()
    }

    /// Its bounds in a frame that is turned to `axis`.
    fn bounds_along(&self, axis: DVec2) -> Aabb {
        let (corners, skin) = self.skeleton();
        let turned = corners.into_iter().map(|corner| DVec2::new(axis.dot(corner), axis.perp_dot(corner)));
        turned.fold(Aabb::EMPTY, Aabb::including).grown(skin)
    }

    /// The box around it that is upright or lies along its longest edge, whichever is smaller: its centre, size and
    /// axis, and whether the figure fills it.
    pub fn enclosing_box(&self) -> (DVec2, DVec2, DVec2, bool) {
        if let Form::Box { center, size, axis } = self.form {
            return (center, size + self.thickness, axis, true);
        }
        let (corners, _) = self.skeleton();
        let longest = edges(&corners).map(|(from, to)| to - from).max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = longest.unwrap_or_default().normalize_or(DVec2::X);
        let area = |axis| self.bounds_along(axis).size().element_product();
        let axis = if area(along) < area(DVec2::X) { along } else { DVec2::X };
        let (bounds, is_full) =
            (self.bounds_along(axis), signed_area(&corners).abs() >= area(axis) * (1.0 - DISTORTION));
        (axis.rotate(bounds.center()), bounds.size(), axis, is_full)
    }
}

/// Each point with the next, and the last with the first.
pub(super) fn edges(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Positive if the points run from +x towards +y.
pub(super) fn signed_area(points: &[DVec2]) -> f64 {
    edges(points).map(|(from, to)| (from - points[0]).perp_dot(to - points[0])).sum::<f64>() / 2.0
}

/// The angle in the scene, from -90 to 90 degrees, of a box whose width lies along `axis` in the level.
pub(super) fn box_angle(axis: DVec2) -> f64 {
    -heading(if axis.x < 0.0 { -axis } else { axis })
}
