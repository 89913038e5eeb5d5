//! Whether a log would fit its scene far better with y flipped, or at another scale.

use super::{Trace, TraceOptions};
use crate::scene::Scene;
use crate::study::figure;

/// The rows that each way is tried on.
const ROWS: usize = 1500;
/// The usual pixels to a unit.
const PIXELS: [f64; 8] = [10.0, 16.0, 20.0, 30.0, 32.0, 50.0, 64.0, 100.0];
/// Another way is far better if it has this many times fewer mishaps to a bounce.
const FAR_BETTER: f64 = 4.0;

impl Trace {
    /// Options with which it would make far more sense in `scene`, if there are any.
    pub(crate) fn better_fit(&self, scene: &Scene) -> Option<TraceOptions> {
        if self.is_capture() {
            return None;
        }
        // The whole lives of its first missiles.
        let lives = super::motion::Lives::of_first(&self.log.samples);
        let mut places = Vec::from_iter(lives.each().flatten().take(ROWS));
        places.sort_unstable();
        let rows = || places.iter().map(|&&place| &self.log.samples[place as usize]);
        let misfit = |options| self.some_with_options(rows(), options).ok()?.misfit(scene);
        let present = misfit(self.options).unwrap_or(f64::INFINITY);
        if present < 1.0 / FAR_BETTER {
            return None;
        }
        let scales = [self.options.scale, 1.0]
            .into_iter()
            .chain(PIXELS.map(f64::recip))
            .chain(PIXELS)
            .chain(self.scale_by_speed(scene));
        let ways = scales.flat_map(|scale| {
            [false, true].map(|flip| TraceOptions { scale, flip_y: self.options.flip_y ^ flip, ..self.options })
        });
        let (best, options) =
            ways.filter_map(|it| Some((misfit(it)?, it))).min_by(|one, other| one.0.total_cmp(&other.0))?;
        (best < (present / FAR_BETTER).min(1.0 / FAR_BETTER)).then_some(options)
    }

    /// The turns that the scene does not explain and the solids that it ignores, for each bounce. `None` with no bounce.
    fn misfit(&self, scene: &Scene) -> Option<f64> {
        let (mut run, first) = (self.start_plainly(scene).ok()?, self.samples[0].tick);
        run.start_at(first);
        run.run_to(self.last_tick().min(first + ROWS as u64), || ());
        let verdict = run.verdict();
        let (judged, mishaps) = (verdict.deviations.count() as f64, verdict.mishaps_of_place() as f64);
        // One stray bounce in a wrong place may fit by chance, but not at the right angle too.
        Some(mishaps / judged + verdict.angle_error()?.median / 1000.0)
    }

    /// The scale at which its first missile is as fast as the scene's.
    fn scale_by_speed(&self, scene: &Scene) -> Option<f64> {
        let speed =
            scene.missiles.first().map(|shot| shot.velocity.length()).or(scene.emitters.first().map(|it| it.speed))?;
        let first = self.samples[0];
        let next = self.samples.iter().find(|row| (row.tick, row.missile) == (first.tick + 1, first.missile));
        let logged = first.velocity.or(next.map(|next| (next.position - first.position) * scene.tick_rate))?.length();
        figure::significant(Some(self.options.scale * speed / logged).filter(|scale| scale.is_normal())?, 3)
            .parse()
            .ok()
    }
}

impl TraceOptions {
    /// A sentence that advises `better` in place of these.
    pub(super) fn advise(self, better: Self) -> String {
        let scale = (better.scale != self.scale).then(|| format!("--scale {}", figure::significant(better.scale, 6)));
        let flip = (better.flip_y != self.flip_y)
            .then(|| if better.flip_y { "--flip-y".into() } else { "--flip-y=false".into() });
        format!("it fits the scene far better with {}", Vec::from_iter(scale.into_iter().chain(flip)).join(" "))
    }
}
