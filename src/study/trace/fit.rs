//! Whether a log would fit its scene far better with y flipped, or at another scale.

use std::sync::Arc;

use super::{Trace, TraceOptions};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::study::{FaultKind, figure};

/// The rows that each way is tried on.
const ROWS: usize = 1500;
/// The usual pixels to a unit.
const PIXELS: [f64; 8] = [10.0, 16.0, 20.0, 30.0, 32.0, 50.0, 64.0, 100.0];
/// Another way is far better if it has this many times fewer mishaps to a bounce.
const FAR_BETTER: f64 = 4.0;

impl Trace {
    /// Options with which it would make far more sense in `scene`, if there are any.
    pub(crate) fn better_fit(&self, scene: &Scene) -> Option<TraceOptions> {
        // The whole lives of its first missiles.
        let mut rows = self.log.rows.clone();
        rows.sort_by_key(|row| (row.missile, row.tick));
        rows.truncate(ROWS);
        rows.sort_by_key(|row| (row.tick, row.missile));
        let log = Arc::new(self.log.with_rows(rows));
        let misfit = |options| Self::new(log.clone(), options, None).ok()?.misfit(scene);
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
        let mut run = self.start_unchecked(&ModelSpec::SWEPT, scene).ok()?;
        run.skip_to(self.samples[0].tick);
        for _ in self.samples[0].tick..self.last_tick().min(self.samples[0].tick + ROWS as u64) {
            run.step();
        }
        let verdict = run.verdict();
        let mishaps =
            [FaultKind::OffCourse, FaultKind::Tunnelled, FaultKind::Stuck].map(|kind| verdict.fault_count(kind));
        let (judged, mishaps) =
            (verdict.deviations.count() as f64, (mishaps.iter().sum::<u64>() + verdict.unfounded) as f64);
        // One stray bounce in a wrong place may fit by chance, but not at the right angle too.
        Some(mishaps / judged + verdict.angle_error()?.median / 1000.0)
    }

    /// The scale at which its first missile is as fast as the scene's.
    fn scale_by_speed(&self, scene: &Scene) -> Option<f64> {
        let speed =
            scene.missiles.first().map(|shot| shot.velocity.length()).or(scene.emitters.first().map(|it| it.speed))?;
        let first = self.log.rows[0];
        let next = self.log.rows.iter().find(|row| (row.tick, row.missile) == (first.tick + 1, first.missile));
        let logged = first.velocity.or(next.map(|next| (next.position - first.position) * scene.tick_rate))?.length();
        figure::significant(Some(speed / logged).filter(|scale| scale.is_normal())?, 3).parse().ok()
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
