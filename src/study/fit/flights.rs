//! What a game does to its ball's speed between bounces: it may raise it steadily, or hold it to a limit.

use glam::DVec2;

use super::{Design, rounded};
use crate::scene::Scene;
use crate::study::trace::Sample;
use crate::study::{Fault, FaultKind, Spread, Trace};

/// So many ticks must show a habit.
const LEAST_TICKS: usize = 4;
/// The share of its speed that a ball may gain a second for that to be a ramp: less is rounding, and more a blow.
const GAINS: std::ops::Range<f64> = 0.002..0.5;

/// A number that some ticks of flight agree on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub value: f64,
    ticks: usize,
    first: Sample,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flights {
    /// The most of its speed that a ball gains a second, with room to spare. Only with no gravity.
    pub gain: Option<Shown>,
    /// The speed past which gravity does not take it.
    pub cap: Option<Shown>,
}

impl Flights {
    pub(in crate::study) fn of(trace: &Trace, scene: &Scene) -> Self {
        let (runs, pull) = (trace.first_runs(), scene.gravity / scene.tick_rate);
        // Each figure comes from two steps in a row, which no bounce gives.
        let shown = |figure: &dyn Fn(DVec2, DVec2) -> Option<f64>| {
            let step = |from: &Sample, to: &Sample| figure(from.velocity?, to.velocity?);
            let found =
                runs.iter().filter_map(|rows| Some((step(rows[0], rows[1]).and(step(rows[1], rows[2]))?, *rows[2])));
            let (values, rows): (Vec<_>, Vec<_>) = found.unzip();
            let spread = Spread::of(values).filter(|_| rows.len() >= LEAST_TICKS)?;
            Some((spread, Shown { value: rounded(spread.median), ticks: rows.len(), first: rows[0] }))
        };
        let gain = shown(&|from, to| {
            let (rate, sideways) = (to.length() / from.length() - 1.0, from.perp_dot(to) / from.length_squared());
            Some(rate * scene.tick_rate).filter(|it| pull == DVec2::ZERO && GAINS.contains(it) && sideways.abs() < rate)
        });
        let cap = shown(&|from, to| {
            let (free, is_turned) =
                (from + pull, (from + pull).normalize_or_zero().distance(to.normalize_or_zero()) > 1e-3);
            let denied = free.length() - to.length();
            let is_level = (to.length() - from.length()).abs() < denied / 50.0;
            (denied > pull.length() / 4.0 && is_level && !is_turned && pull != DVec2::ZERO).then(|| to.length())
        });
        Self {
            gain: gain.map(|(rates, shown)| Shown { value: rounded(1.5 * rates.p95), ..shown }),
            cap: cap.filter(|(speeds, _)| speeds.max < 1.005 * speeds.median).map(|it| it.1),
        }
    }

    pub(super) fn gain_in_words(gain: Shown) -> String {
        format!("Flights gain speed, at under this share of it a second, in {} ticks", gain.ticks)
    }

    pub(super) fn cap_in_words(cap: Shown) -> String {
        format!("Flights are held to a speed of {}, in {} ticks", cap.value, cap.ticks)
    }

    /// Each as a likely design, which `is_fault` if it goes against a scene.
    pub(super) fn designs(&self, is_fault: bool) -> impl Iterator<Item = Design> {
        let gain = self.gain.map(|it| (format!("Flights gain speed, in {} ticks", it.ticks), it.first));
        gain.into_iter().chain(self.cap.map(|it| (Self::cap_in_words(it), it.first))).map(move |(words, row)| Design {
            words,
            first: Fault::new(FaultKind::OffCourse, row.tick, row.missile, None, row.position),
            is_fault,
        })
    }
}
