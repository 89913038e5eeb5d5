//! Lines as triangles: clipped to the screen, cut into dashes, and widened with the pen's profile.

use glam::DVec2;

use super::mark::Knot;
use super::{Aabb, Corner, Dash, Pen, Triangles};
use crate::geometry::direction;

/// An open line is broken where the cosine of its turn is below this, as at a bounce: a mitre there would be a spike.
const SHARP_TURN: f64 = 0.5;
/// The same for a wide line, whose joints must look round.
const VISIBLE_MITRE: f64 = 0.9;
/// Narrower lines end square, since nobody could tell.
const ROUND_ENDS_FROM: f64 = 2.6;
/// The share of its width that a line keeps as its strength falls to 0.
const THINNEST: f64 = 0.35;

pub(super) fn add(out: &mut Triangles, knots: &[Knot], closed: bool, pen: Pen, phase: f64, screen: Aabb, pixel: f64) {
    let mut strip = Strip { out, pen, profile: &profile(pen, pixel), sections: 0 };
    if closed && pen.dash == Dash::Solid {
        return strip.ring(knots);
    }
    let sharp_turn = if pen.glows || pen.width < 4.0 * ROUND_ENDS_FROM { SHARP_TURN } else { VISIBLE_MITRE };
    let closing = [knots[knots.len() - 1], knots[0]];
    let segments = knots.windows(2).chain(closed.then_some(&closing[..]));
    let (mut run, mut travelled) = (Vec::<Knot>::new(), phase);
    for segment in segments {
        let (from, to) = (segment[0], segment[1]);
        let length = from.at.distance(to.at);
        if let Some((enter, leave)) = screen.grown(pen.width + 1.0).clip(from.at, to.at) {
            inked(pen.dash, travelled + enter * length, (leave - enter) * length, |start, end| {
                let [start, end] = [start, end].map(|along| from.towards(to, enter + along / length));
                if !continues(&run, start.at, to.at - from.at, sharp_turn) {
                    strip.open(&run);
                    run.clear();
                    run.push(start);
                }
                run.push(end);
            });
        }
        travelled += length;
    }
    strip.open(&run);
}

/// Whether a piece that leaves `start` along `heading` goes smoothly on from `run`.
fn continues(run: &[Knot], start: DVec2, heading: DVec2, sharp_turn: f64) -> bool {
    let [.., before, last] = run else { return false };
    last.at.abs_diff_eq(start, 1e-6) && (last.at - before.at).normalize_or_zero().dot(heading.normalize()) > sharp_turn
}

/// Reports the stretches of ink within `length` points of a line that starts `phase` points into its pattern.
fn inked(dash: Dash, phase: f64, length: f64, mut report: impl FnMut(f64, f64)) {
    let pattern = dash.pattern();
    if pattern.is_empty() {
        return report(0.0, length);
    }
    let mut along = -phase.rem_euclid(pattern.iter().sum());
    for &[ink, gap] in pattern.as_chunks().0.iter().cycle() {
        if along.partial_cmp(&length).is_none_or(std::cmp::Ordering::is_ge) {
            return;
        }
        if along + ink > 0.0 {
            report(along.max(0.0), length.min(along + ink));
        }
        along += ink + gap;
    }
}

/// The offset to the left that keeps unit distance from both of two edges, whose unit directions are given.
pub(super) fn mitre(before: DVec2, after: DVec2) -> DVec2 {
    (before + after).perp() / (1.0 + before.dot(after)).max(0.25)
}

/// Lays cross-sections of a pen along a line, and joins each to the last.
struct Strip<'a> {
    out: &'a mut Triangles,
    pen: Pen,
    profile: &'a [(f64, f64)],
    /// How many the present strip has.
    sections: usize,
}

impl Strip<'_> {
    fn ring(&mut self, knots: &[Knot]) {
        let knot = |index: usize| knots[index % knots.len()];
        let edge = |index: usize| (knot(index + 1).at - knot(index).at).normalize_or_zero();
        for index in 0..=knots.len() {
            self.section(knot(index + 1), mitre(edge(index), edge(index + 1)), DVec2::ZERO);
        }
    }

    fn open(&mut self, knots: &[Knot]) {
        let Some(last) = knots.len().checked_sub(1) else { return };
        let edge = |index: usize| (knots[index + 1].at - knots[index].at).normalize_or_zero();
        let round = self.pen.width >= ROUND_ENDS_FROM && self.pen.dash == Dash::Solid;
        let steps = if round { (self.pen.width.sqrt() as u32).clamp(2, 24) } else { 0 };
        // A round end is the cross-section folded, step by step, towards the line's direction.
        let folds = (1..=steps).map(|step| direction(90.0 * f64::from(step) / f64::from(steps)));
        self.sections = 0;
        for fold in folds.clone().rev() {
            self.section(knots[0], edge(0).perp() * fold.x, -edge(0) * fold.y);
        }
        for (index, &knot) in knots.iter().enumerate() {
            self.section(knot, mitre(edge(index.saturating_sub(1)), edge(index.min(last - 1))), DVec2::ZERO);
        }
        for fold in folds {
            self.section(knots[last], edge(last - 1).perp() * fold.x, edge(last - 1) * fold.y);
        }
    }

    fn section(&mut self, knot: Knot, across: DVec2, ahead: DVec2) {
        // A long mitre in a glow would look like a ray of light.
        let across = if self.pen.glows { across.clamp_length_max(1.15) } else { across };
        let (first, stops) = (self.out.corners.len() as u32, self.profile.len() as u32);
        let width = if self.pen.width > 2.0 { THINNEST + (1.0 - THINNEST) * knot.strength } else { 1.0 };
        self.out.corners.extend(self.profile.iter().map(|&(offset, share)| {
            let at = knot.at + (across * offset + ahead * offset.abs()) * width;
            Corner::new(at, self.pen.color.faded(share * knot.strength))
        }));
        if self.sections > 0 {
            let quad = |here: u32| [here - stops, here, here + 1, here - stops, here + 1, here + 1 - stops];
            self.out.indices.extend((first..first + stops - 1).flat_map(quad));
        }
        self.sections += 1;
    }
}

/// The opacity across a line: offsets from its middle, rising, each with the share of the pen's colour there.
pub(super) fn profile(pen: Pen, pixel: f64) -> smallvec::SmallVec<[(f64, f64); 7]> {
    let half = pen.width / 2.0;
    if pen.glows {
        let falling = [(-1.0, 0.0), (-0.6, 0.14), (-0.25, 0.56), (0.0, 1.0), (0.25, 0.56), (0.6, 0.14), (1.0, 0.0)];
        falling.map(|(place, share)| (place * half, share)).into()
    } else if pen.width <= pixel {
        smallvec::smallvec![(-pixel, 0.0), (0.0, pen.width / pixel), (pixel, 0.0)]
    } else {
        let (core, fringe) = (half - pixel / 2.0, half + pixel / 2.0);
        smallvec::smallvec![(-fringe, 0.0), (-core, 1.0), (core, 1.0), (fringe, 0.0)]
    }
}
