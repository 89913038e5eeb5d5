//! What a game does to its ball's speed between bounces: it may slow it, raise it steadily, or hold it to a limit.

use glam::DVec2;

use super::{Design, rounded};
use crate::scene::Scene;
use crate::study::trace::Sample;
use crate::study::{Fault, FaultKind, Spread, Trace};

/// So many stretches of flight must show a habit.
const LEAST_STRETCHES: usize = 8;
/// Less drag than this, a second, is none.
const MIN_DRAG: f64 = 0.01;
/// The share of its speed that a ball may gain a second for that to be a ramp: less is rounding, and more a blow.
const GAINS: std::ops::Range<f64> = 0.002..0.5;

/// A few ticks of free flight.
#[derive(Clone, Copy)]
pub(in crate::study) struct Stretch {
    /// The share of its speed that it loses a second, and how far rounding may have moved that.
    pub rate: f64,
    pub noise: f64,
    pub speed: f64,
    pub first: Sample,
}

/// A number that some stretches of flight agree on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub value: f64,
    /// How many agree, and of how many.
    pub support: (usize, usize),
    pub first: Sample,
}

/// Each is `None` unless the log shows it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flights {
    /// A second. It is zero if they clearly have none, or roll.
    pub drag: Option<Shown>,
    /// Units a second, each second.
    pub rolling: Option<Shown>,
    /// The most of its speed that a ball gains a second, with room to spare. Only with no gravity.
    pub gain: Option<Shown>,
    /// The speed past which gravity does not take it.
    pub cap: Option<Shown>,
}

impl Flights {
    /// What is shown by the `stretches` that span each number of ticks, with no `cap`.
    pub(in crate::study) fn of(stretches: impl Fn(usize) -> Vec<Stretch>, gravity: DVec2) -> Option<Self> {
        let median =
            |all: &[Stretch], figure: fn(&Stretch) -> f64| Spread::of(all.iter().map(figure)).map(|it| it.median);
        // The shortest stride that can see through the rounding, as a longer one more often holds a bounce. The
        // shorter ones must agree with it as far as they can tell.
        let (mut sharp, mut all) = (Vec::new(), Vec::new());
        for found in [1, 3, 8, 20].into_iter().map(stretches).filter(|found| found.len() >= LEAST_STRETCHES) {
            all.extend_from_slice(&found);
            sharp = found;
            if median(&sharp, |it| it.noise) < Some(MIN_DRAG / 4.0) {
                break;
            }
        }
        let (drag, noise) = (median(&sharp, |it| it.rate)?, median(&sharp, |it| it.noise)?);
        let (rolling, is_slowed) = (median(&sharp, |it| it.rate * it.speed)?, drag >= MIN_DRAG.max(noise));
        let agreeing = |share: f64, rate: &dyn Fn(&Stretch) -> f64| {
            all.iter().filter(|it| (it.rate - rate(it)).abs() <= it.noise + share * rate(it)).count()
        };
        let rolls =
            is_slowed && gravity == DVec2::ZERO && agreeing(0.02, &|it| rolling / it.speed) > agreeing(0.02, &|_| drag);
        let count = if rolls { agreeing(0.1, &|it| rolling / it.speed) } else { agreeing(0.1, &|_| drag.max(0.0)) };
        let is_agreed =
            2 * count > all.len() && if is_slowed { count > agreeing(0.0, &|_| 0.0) } else { noise < MIN_DRAG };
        let shown = |value| is_agreed.then_some(Shown { value, support: (count, all.len()), first: sharp[0].first });

        let gains = Vec::from_iter(sharp.iter().filter(|it| GAINS.contains(&(-it.rate - it.noise))));
        let is_ramp = gravity == DVec2::ZERO && !is_slowed && gains.len() >= LEAST_STRETCHES.max(sharp.len() / 50);
        let gain = Spread::of(gains.iter().map(|it| -it.rate)).filter(|_| is_ramp);
        Some(Self {
            drag: shown(if is_slowed && !rolls { drag } else { 0.0 }),
            rolling: shown(rolling).filter(|_| rolls),
            gain: gain.map(|it| Shown {
                value: rounded(1.5 * it.p95),
                support: (gains.len(), sharp.len()),
                first: gains[0].first,
            }),
            cap: None,
        })
    }

    /// The speed that a log's falls are held to, where its positions are known to within `rounding`.
    pub(in crate::study) fn cap(trace: &Trace, scene: &Scene, rounding: f64) -> Option<Shown> {
        let (runs, pull) = (trace.first_runs(), scene.gravity / scene.tick_rate);
        let held = |from: DVec2, to: DVec2, noise: f64| {
            let (denied, turn) =
                ((from + pull).length() - to.length(), (from + pull).normalize_or_zero() - to.normalize_or_zero());
            let is_level = (to.length() - from.length()).abs() < denied / 50.0 + noise;
            let is_held =
                denied > pull.length() / 4.0 + noise && is_level && turn.length() <= 1e-3 + noise / to.length();
            (is_held && pull != DVec2::ZERO).then(|| to.length())
        };
        let shown = |rows: &[&Sample; 3]| match rows.map(|row| row.velocity) {
            // No bounce gives two such ticks in a row.
            [Some(first), Some(middle), Some(last)] => held(first, middle, 0.0).and(held(middle, last, 0.0)),
            _ => {
                let [from, to] = [0, 1].map(|it| (rows[it + 1].position - rows[it].position) * scene.tick_rate);
                held(from, to, 4.0 * rounding * scene.tick_rate)
            }
        };
        let (speeds, rows): (Vec<_>, Vec<_>) = runs.iter().filter_map(|rows| Some((shown(rows)?, *rows[2]))).unzip();
        let speeds = Spread::of(speeds).filter(|it| rows.len() >= LEAST_STRETCHES / 2 && it.max < 1.005 * it.median)?;
        // A ball that sinks at an even pace along a wall is far from its top speed.
        let is_beaten =
            |rows: &&[&Sample; 3]| rows[0].position.distance(rows[1].position) * scene.tick_rate > 1.1 * speeds.median;
        let is_top = runs.iter().filter(is_beaten).count() <= runs.len() / 100;
        is_top.then(|| Shown { value: rounded(speeds.median), support: (rows.len(), runs.len()), first: rows[0] })
    }

    pub(super) fn gain_in_words(gain: Shown) -> String {
        format!("Flights gain speed, at under this share of it a second, in {} stretches", gain.support.0)
    }

    pub(super) fn cap_in_words(cap: Shown) -> String {
        format!("Flights are held to a speed of {}, in {} ticks", cap.value, cap.support.0)
    }

    /// Each as a likely design, which `is_fault` if it goes against a scene.
    pub(super) fn designs(&self, is_fault: bool) -> impl Iterator<Item = Design> {
        let gain = self.gain.map(|it| (format!("Flights gain speed, in {} stretches", it.support.0), it.first));
        gain.into_iter().chain(self.cap.map(|it| (Self::cap_in_words(it), it.first))).map(move |(words, row)| Design {
            words,
            first: Fault::new(FaultKind::OffCourse, row.tick, row.missile, None, row.position),
            is_fault,
        })
    }
}
