//! Cracks and shards. Both follow from a reflector's index alone, so every picture of a moment is the same.

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Canvas, Color, Pen, palette};
use crate::geometry::direction;
use crate::shape::Contour;

/// How long shards fly.
pub(super) const SHATTER_SECONDS: f64 = 0.7;
/// The cracks in something that is about to break.
const MAX_CRACKS: f64 = 6.0;
const SHARDS: usize = 18;

/// What cracks and shards need to know of a reflector.
pub(super) struct Brittle<'a> {
    pub contour: &'a Contour,
    /// The least distance through it.
    pub width: f64,
    pub is_filled: bool,
    pub seed: u64,
}

impl Brittle<'_> {
    /// Cracks for a `damage` from 0 to 1. More damage keeps the cracks of less.
    pub fn draw_cracks(&self, canvas: &mut Canvas, damage: f64, color: Color) {
        let width = self.width.max(canvas.camera().units(5.0));
        let pen = Pen::new(if self.width < width { palette::BACKDROP } else { color }, 1.3);
        let mut dice = Pcg32::seed_from_u64(self.seed);
        for (at, inward) in self.sites((damage * MAX_CRACKS).ceil() as usize) {
            let (start, length) = if self.is_filled {
                (at, width * dice.random_range(0.4..0.6))
            } else {
                (at - inward * width / 2.0, width)
            };
            let joint = |step: u8| {
                let sway =
                    if step == 0 { 0.0 } else { dice.random_range(0.05..0.2) * (f64::from(step % 2) * 2.0 - 1.0) };
                (start + (inward * f64::from(step) / 4.0 + inward.perp() * sway) * length, 1.0 - 0.15 * f64::from(step))
            };
            canvas.fading_line((0..=4).map(joint), 0.0, pen);
        }
    }

    /// The shards, `age` of the way from 0 to 1 through their flight from `middle`.
    pub fn draw_shards(&self, canvas: &mut Canvas, middle: DVec2, age: f64, color: Color) {
        let width = self.width.clamp(canvas.camera().units(10.0), canvas.camera().units(60.0));
        let (mut dice, flown) = (Pcg32::seed_from_u64(self.seed), age * (2.0 - age));
        for (edge, inward) in self.sites(SHARDS) {
            let start = if self.is_filled { edge + inward * self.width * dice.random_range(0.05..0.5) } else { edge };
            let way = (start - middle).normalize_or(inward).rotate(direction(dice.random_range(-50.0..50.0)));
            let center = start + way * width * dice.random_range(0.4..1.8) * flown;
            let turn = dice.random_range(0.0..360.0) + dice.random_range(-300.0..300.0) * flown;
            let size = width * dice.random_range(0.15..0.35) * (1.0 - 0.6 * age);
            let corners = [0.0, 140.0, 215.0].map(|corner| center + direction(turn + corner) * size);
            canvas.fill(corners, Color::WHITE.mixed(color, 0.3 + 4.0 * age).faded(1.0 - age * age));
        }
    }

    /// Points on the contour, each with the normal into the material. Stepping by the golden ratio spreads any
    /// number of them evenly.
    fn sites(&self, count: usize) -> Vec<(DVec2, DVec2)> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let line = self.contour.flattened();
        let edges = || line.windows(2).map(|ends| (ends[0], ends[1] - ends[0]));
        let length: f64 = edges().map(|(_, edge)| edge.length()).sum();
        let winding = edges().map(|(from, edge)| (from - line[0]).perp_dot(edge)).sum::<f64>().signum();
        let site = |index: usize| {
            let mut left = ((self.seed as f64 * 0.37 + index as f64) * GOLDEN_RATIO).fract() * length;
            edges().find_map(|(from, edge)| {
                left -= edge.length();
                // Away from the corners, where a crack would leave the shape.
                let along = (1.0 + left / edge.length()).clamp(0.2, 0.8);
                (left < 0.0).then(|| (from + edge * along, edge.normalize().perp() * winding))
            })
        };
        (0..count).filter_map(site).collect()
    }
}
