//! The line that the pen is drawing: corners that are clicked, and strokes drawn freehand.

use glam::DVec2;

use super::piece::line_thickness;
use crate::geometry::nearest_on_segment;
use crate::scene::Reflector;
use crate::shape::snap::Snap;
use crate::shape::{Crossing, self_crossing};

/// How far a simplified stroke may stray from what was drawn, in pixels.
const TOLERANCE: f64 = 1.0;
/// A line that ends within this many pixels of its start is closed.
const CLOSING_REACH: f64 = 12.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sketch {
    corners: Vec<DVec2>,
    /// Where the pointer has been since it was pressed.
    stroke: Vec<DVec2>,
}

/// How a line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Open,
    Closed,
}

impl Sketch {
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.corners.iter().chain(&self.stroke).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// How a click at `point` would end the line: on its first corner, closed, and on its last, open.
    pub fn ending_at(&self, point: DVec2, pixel: f64) -> Option<Ending> {
        let gap = |corner: &DVec2| corner.distance(point) / pixel;
        match &self.corners[..] {
            [first, _, .., last] if gap(first) <= CLOSING_REACH.min(gap(last)) => Some(Ending::Closed),
            [_, .., last] if gap(last) <= CLOSING_REACH / 2.0 => Some(Ending::Open),
            _ => None,
        }
    }

    /// Adds a corner, unless the click ends the line.
    pub fn click(&mut self, point: DVec2, pixel: f64, snap: Snap) -> Option<Ending> {
        self.stroke.clear();
        let corner = snap.point(point);
        let ending = self.ending_at(point, pixel).or(self.ending_at(corner, pixel));
        if ending.is_none() && self.corners.last() != Some(&corner) {
            self.corners.push(corner);
        }
        ending
    }

    pub fn extend_stroke(&mut self, point: DVec2) {
        self.stroke.push(point);
    }

    /// Turns the stroke into corners. It ends the line if it came back to the start, or if it is the whole line.
    pub fn end_stroke(&mut self, pixel: f64) -> Option<Ending> {
        let (mut stroke, is_whole) = (std::mem::take(&mut self.stroke), self.corners.is_empty());
        let start = *self.corners.first().or(stroke.first())?;
        // A hand overshoots the start, which would make the outline cross itself.
        let last_away = stroke.iter().rposition(|point| point.distance(start) > CLOSING_REACH * pixel);
        let came_back = last_away.is_some_and(|index| index + 1 < stroke.len());
        stroke.truncate(last_away.map_or(usize::MAX, |index| index + 1));
        let rounding = Snap::unseen(pixel);
        self.corners.extend(simplified(&stroke, TOLERANCE * pixel).into_iter().map(|point| rounding.point(point)));
        self.corners.dedup();
        if came_back && self.corners.len() >= 3 { Some(Ending::Closed) } else { is_whole.then_some(Ending::Open) }
    }

    pub fn cancel_stroke(&mut self) {
        self.stroke.clear();
    }

    /// Takes back the last corner, and says whether there was one.
    pub fn take_back(&mut self) -> bool {
        self.corners.pop().is_some()
    }

    /// Empties it into a chain or, if closed, a polygon, for an arena of this size. A closed line that crosses itself
    /// becomes a closed chain, and comes with the place.
    pub fn finish(&mut self, ending: Ending, arena: DVec2) -> Option<(Reflector, Option<Crossing>)> {
        let Self { corners, .. } = std::mem::take(self);
        let closed = ending == Ending::Closed && corners.len() > 2;
        let crossing = closed.then(|| self_crossing(&corners)).flatten();
        let reflector = match corners.len() {
            0 | 1 => return None,
            _ if closed && crossing.is_none() => Reflector::polygon("polygon", corners),
            _ => Reflector { thickness: line_thickness(arena), ..Reflector::chain("chain", corners, closed) },
        };
        Some((reflector, crossing))
    }
}

/// The points that keep a line within `tolerance` of itself, by the Ramer-Douglas-Peucker algorithm.
fn simplified(line: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let Some(&first) = line.first() else { return Vec::new() };
    let (mut kept, mut spans) = (vec![first], vec![(0, line.len() - 1)]);
    while let Some((from, to)) = spans.pop() {
        let gaps = (from + 1..to).map(|index| (index, nearest_on_segment(line[index], line[from], line[to]).1));
        match gaps.max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((farthest, gap)) if gap > tolerance => spans.extend([(farthest, to), (from, farthest)]),
            _ => kept.push(line[to]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::direction;
    use crate::scene::Shape;

    const PIXEL: f64 = 0.025;
    const ARENA: DVec2 = DVec2::new(32.0, 18.0);

    fn clicked(clicks: &[(f64, f64)]) -> (Reflector, Option<Crossing>) {
        let mut sketch = Sketch::default();
        let endings: Vec<_> = clicks.iter().map(|&at| sketch.click(at.into(), PIXEL, Snap::to_grid(ARENA))).collect();
        assert!(endings[..clicks.len() - 1].iter().all(Option::is_none));
        sketch.finish(endings[clicks.len() - 1].unwrap(), ARENA).unwrap()
    }

    #[test]
    fn a_click_on_the_first_corner_makes_a_polygon_and_on_the_last_a_chain() {
        let corners = [(0.0, 0.0), (4.0, 0.0), (0.0, 3.0)].map(DVec2::from);
        let (polygon, _) = clicked(&[(0.1, 0.0), (4.0, 0.2), (0.0, 3.0), (0.1, 0.1)]);
        assert_eq!(polygon, Reflector::polygon("polygon", corners));
        let (chain, _) = clicked(&[(0.1, 0.0), (4.0, 0.2), (0.2, 3.2), (0.2, 3.2)]);
        assert!(chain.points() == corners && matches!(chain.shape, Shape::Chain { closed: false, .. }));
    }

    #[test]
    fn a_closed_line_that_crosses_itself_is_kept_as_a_chain() {
        let (chain, crossing) = clicked(&[(0.0, 0.0), (4.0, 2.0), (4.0, 0.0), (0.0, 2.0), (0.0, 0.0)]);
        assert!(matches!(chain.shape, Shape::Chain { closed: true, .. }));
        assert_eq!(crossing.unwrap().at, DVec2::new(2.0, 1.0));
    }

    #[test]
    fn a_freehand_circle_that_overshoots_becomes_a_polygon_of_few_points_close_to_it() {
        let mut sketch = Sketch::default();
        (0..364).for_each(|degrees| sketch.extend_stroke(direction(degrees.into()) * 3.0));
        let ending = sketch.end_stroke(PIXEL).unwrap();
        let (polygon, crossing) = sketch.finish(ending, ARENA).unwrap();
        assert!(crossing.is_none() && matches!(polygon.shape, Shape::FreePolygon { .. }));
        assert!(polygon.points().len() < 50);
        for [from, to] in polygon.contour().edges() {
            assert!((from.midpoint(to).length() - 3.0).abs() < 1.5 * PIXEL);
        }
    }
}
