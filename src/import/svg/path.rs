//! SVG path data, flattened.

use std::cell::Cell;

use glam::{DAffine2, DVec2};
use kurbo::{Affine, Arc, BezPath, PathEl, Point, Shape, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

use crate::diagnostic::Complaint;
use crate::geometry::Aabb;
use crate::import::figure::{Figure, Pen, edges, signed_area};
use crate::import::level::{MAX_POINTS, too_many};

/// Each is tested against all the others for holes.
const MAX_SUBPATHS: usize = 10_000;
/// As many as a scene can have sides.
const MAX_SEGMENTS: usize = 1_000_000;
/// In pixels. The points that a curve needs grow with its size, so a larger one is refused before it is flattened.
const MAX_REACH: f64 = 1e9;

/// The part of a path from one move to the next, in pixels.
pub(super) struct Subpath {
    points: Vec<DVec2>,
    pub closed: bool,
    has_curves: bool,
    /// Of the true curves.
    bounds: Aabb,
}

/// The subpaths in a `d` attribute that have more than a move.
pub(super) fn subpaths(data: &str, pen: &Pen) -> Result<Vec<Subpath>, Complaint> {
    // Most of the tolerance goes to flattening, whose error is an estimate, and some to turning arcs into curves.
    let mut path = curves(data, 0.05 * pen.tolerance / pen.stretch().length())?;
    path.apply_affine(Affine::new(pen.transform.to_cols_array()));
    let reach = path.control_box();
    if !path.is_finite() || [reach.x0, reach.y0, reach.x1, reach.y1].iter().any(|edge| edge.abs() > MAX_REACH) {
        return Err(too_far());
    }
    let (mut subpaths, total) = (Vec::new(), Cell::new(0));
    for elements in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let (mut points, within_limit) = (Vec::new(), || total.get() <= MAX_POINTS);
        kurbo::flatten(elements.iter().copied().take_while(|_| within_limit()), 0.8 * pen.tolerance, |element| {
            points.extend(element.end_point().map(vector));
            total.update(|total| total + 1);
        });
        if !within_limit() {
            return Err(too_many(MAX_POINTS, "points"));
        }
        if points.len() > 1 {
            let returns = points.len() > 3 && points[0].distance(points[points.len() - 1]) <= 0.1 * pen.tolerance;
            points.truncate(points.len() - usize::from(returns));
            let bounds = elements.bounding_box();
            subpaths.push(Subpath {
                points,
                closed: returns || elements.last() == Some(&PathEl::ClosePath),
                has_curves: elements.iter().any(|element| matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..))),
                bounds: Aabb { min: DVec2::new(bounds.x0, bounds.y0), max: DVec2::new(bounds.x1, bounds.y1) },
            });
        }
    }
    if subpaths.len() > MAX_SUBPATHS { Err(too_many(MAX_SUBPATHS, "subpaths in one path")) } else { Ok(subpaths) }
}

/// For each subpath of a filled path, whether it is a hole or has one.
pub(super) fn holes(subpaths: &[Subpath], even_odd: bool) -> Vec<bool> {
    let turns: Vec<_> = subpaths.iter().map(|subpath| signed_area(&subpath.points) > 0.0).collect();
    let mut hollow = vec![false; subpaths.len()];
    for (outer, around) in subpaths.iter().enumerate() {
        for (inner, within) in subpaths.iter().enumerate() {
            let may_cut = inner != outer && (even_odd || turns[inner] != turns[outer]);
            if may_cut && !(hollow[inner] && hollow[outer]) && around.holds(within) {
                (hollow[inner], hollow[outer]) = (true, true);
            }
        }
    }
    hollow
}

impl Subpath {
    /// A chain, unless it is closed and `pen` fills. Curves that make a circle become that circle.
    pub fn figure(&self, pen: &Pen) -> Figure {
        let pen = Pen { transform: DAffine2::IDENTITY, ..*pen };
        let (center, radius) = (self.bounds.center(), self.bounds.size().element_sum() / 4.0);
        let is_on_circle = |point: DVec2| (point.distance(center) - radius).abs() <= pen.tolerance;
        let is_round = || edges(&self.points).all(|(from, to)| is_on_circle(from) && is_on_circle(from.midpoint(to)));
        let points = self.points.iter().copied();
        let figure = match self.closed {
            true if self.has_curves && is_round() => pen.ellipse(Aabb::around(center, radius)),
            true => pen.polygon(points),
            false => pen.chain(points, false),
        };
        Figure { flattened: self.has_curves.then_some(pen.tolerance), ..figure }
    }

    pub fn has_area(&self) -> bool {
        self.points.len() > 2
    }

    fn holds(&self, other: &Self) -> bool {
        let point = other.points[0].midpoint(other.points[1]);
        let is_crossed = |&(from, to): &(DVec2, DVec2)| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.bounds.union(other.bounds) == self.bounds && edges(&self.points).filter(is_crossed).count() % 2 == 1
    }
}

/// The path as absolute lines and Bézier curves. The parser can do this too, but only to a fixed, coarse tolerance.
fn curves(data: &str, arc_tolerance: f64) -> Result<BezPath, Complaint> {
    let (mut path, mut start, mut at) = (BezPath::new(), Point::ZERO, Point::ZERO);
    // The control points that a smooth segment mirrors, if the last segment was of its kind.
    let (mut cubic, mut quadratic) = (None, None);
    for segment in PathParser::from(data) {
        if path.elements().len() > MAX_SEGMENTS {
            return Err(too_many(MAX_SEGMENTS, "segments in one path"));
        }
        let segment = segment.map_err(|error| {
            Complaint::new(format!("this path's data is broken: {error}"), "mend it, or save it again from its editor")
        })?;
        let base = if segment.is_abs() { Vec2::ZERO } else { at.to_vec2() };
        let point = |x, y| Point::new(x, y) + base;
        let [after_cubic, after_quadratic] =
            [cubic.take(), quadratic.take()].map(|control: Option<Point>| at + (at - control.unwrap_or(at)));
        if path.elements().last() == Some(&PathEl::ClosePath) {
            path.move_to(start);
        }
        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                start = point(x, y);
                path.move_to(start);
            }
            PathSegment::LineTo { x, y, .. } => path.line_to(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => path.line_to((x + base.x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => path.line_to((at.x, y + base.y)),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                path.curve_to(point(x1, y1), *cubic.insert(point(x2, y2)), point(x, y));
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                path.curve_to(after_cubic, *cubic.insert(point(x2, y2)), point(x, y));
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => path.quad_to(*quadratic.insert(point(x1, y1)), point(x, y)),
            PathSegment::SmoothQuadratic { x, y, .. } => path.quad_to(*quadratic.insert(after_quadratic), point(x, y)),
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (to, radii, x_rotation) = (point(x, y), Vec2::new(rx, ry), x_axis_rotation.to_radians());
                match Arc::from_svg_arc(&SvgArc { from: at, to, radii, x_rotation, large_arc, sweep }) {
                    Some(arc) if !(arc.radii.is_finite() && arc.sweep_angle.is_finite()) => return Err(too_far()),
                    Some(arc) => {
                        path.extend(arc.append_iter(arc_tolerance.max(1e-12 * arc.radii.length())));
                        // It must end where the data says, and not a rounding error away.
                        if let Some(PathEl::CurveTo(_, _, end)) = path.elements_mut().last_mut() {
                            *end = to;
                        }
                    }
                    None => path.line_to(to),
                }
            }
            PathSegment::ClosePath { .. } => path.close_path(),
        }
        at = path.elements().last().and_then(PathEl::end_point).unwrap_or(start);
    }
    Ok(path)
}

fn too_far() -> Complaint {
    Complaint::new(format!("this path reaches past the limit of {MAX_REACH:e} pixels"), "make it smaller")
}

fn vector(point: Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}
