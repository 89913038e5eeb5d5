//! Another engine's log, flown beside the simulation.

use glam::DVec2;

use crate::draw::{Canvas, Dash, Pen, palette};
use crate::study::Trace;
use crate::world::World;

const PEN: Pen = Pen::new(palette::TEXT, 1.5).dashed(Dash::Mixed);
const TRAIL_TICKS: u64 = 45;
const MAX_SHOWN: usize = 2000;
/// The least radius of a missile, in points.
const SMALLEST: f64 = 3.0;

/// Draws the log as it is `between` (0 to 1) of the way through the last tick of `world`.
pub(super) fn draw(canvas: &mut Canvas, trace: &Trace, world: &World, between: f64) {
    let now = world.tick();
    for sample in trace.at(now).iter().take(MAX_SHOWN) {
        let earlier = |age: u64| {
            let samples = trace.at(now.checked_sub(age)?);
            let index = samples.binary_search_by_key(&sample.missile, |other| other.missile).ok()?;
            Some((samples[index].position, 1.0 - age as f64 / TRAIL_TICKS as f64))
        };
        let head: DVec2 = earlier(1).map_or(sample.position, |(last, _)| last.lerp(sample.position, between));
        canvas.fading_line([(head, 1.0)].into_iter().chain((1..TRAIL_TICKS).map_while(earlier)), 0.0, PEN);
        canvas.circle(head, sample.radius.max(canvas.camera().units(SMALLEST)), PEN.dashed(Dash::Solid));
    }
}
