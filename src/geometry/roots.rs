//! When a gap closes.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::tolerance::LAST_NEWTON_STEP;

/// The first time from 0 on at which `gap + rate t + acceleration t² / 2` is falling and at or under zero, having been
/// no lower than `-depth`. One that rises from under zero and turns before it is out is caught at its turn.
#[inline(always)]
pub(crate) fn first_descent(gap: f64, rate: f64, acceleration: f64, depth: f64) -> Option<f64> {
    if acceleration == 0.0 {
        return (rate < 0.0 && gap >= -depth).then(|| gap.max(0.0) / -rate);
    }
    // Each root is taken in the form that adds like signs.
    let discriminant = rate * rate - 2.0 * acceleration * gap;
    if rate >= 0.0 {
        let rises_enough = || discriminant >= 0.0 || discriminant / (-2.0 * acceleration) >= -depth;
        (acceleration < 0.0 && rises_enough()).then(|| (rate + discriminant.max(0.0).sqrt()) / -acceleration)
    } else if gap <= 0.0 {
        (gap >= -depth).then_some(0.0)
    } else {
        (discriminant > 0.0).then(|| 2.0 * gap / (discriminant.sqrt() - rate))
    }
}

/// The same for a `gap` that is over zero, with no branch. If it never closes, the answer is infinite, negative or NaN.
#[inline(always)]
pub(super) fn closing_time(gap: f64, rate: f64, acceleration: f64) -> f64 {
    let sum = (rate * rate - 2.0 * acceleration * gap).sqrt() + rate.abs();
    let [over, under] = select_unpredictable(rate < 0.0, [2.0 * gap, sum], [sum, -acceleration]);
    over / under
}

/// The two roots of `a t² + b t + c`, in order, if it has two. `a` is not 0.
#[inline]
pub(super) fn quadratic_roots(a: f64, b: f64, c: f64) -> Option<[f64; 2]> {
    let discriminant = b * b - 4.0 * a * c;
    (discriminant > 0.0).then(|| {
        let half_sum = -0.5 * (b + discriminant.sqrt().copysign(b));
        let (one, other) = (half_sum / a, c / half_sum);
        [one.min(other), one.max(other)]
    })
}

/// The root of a function that is positive at `early` and negative at `late`, given its value and slope.
///
/// Newton's method, with bisection wherever that would leave the bracket.
pub(super) fn falling_root(early: f64, late: f64, value_and_slope: impl Fn(f64) -> (f64, f64)) -> f64 {
    falling_root_from(None, early, late, value_and_slope)
}

/// [`falling_root`], starting from `guess` if that is in the bracket.
#[inline]
pub(super) fn falling_root_from(
    guess: Option<f64>,
    mut early: f64,
    mut late: f64,
    value_and_slope: impl Fn(f64) -> (f64, f64),
) -> f64 {
    const MAX_STEPS: u32 = 200;
    let mut time = guess.filter(|&guess| early < guess && guess < late).unwrap_or(early.midpoint(late));
    for _ in 0..MAX_STEPS {
        let (value, slope) = value_and_slope(time);
        if value > 0.0 {
            early = time;
        } else {
            late = time;
        }
        let newton = time - value / slope;
        if (newton - time).abs() <= LAST_NEWTON_STEP * time {
            return newton.clamp(early, late);
        }
        time = if early < newton && newton < late { newton } else { early.midpoint(late) };
        if time <= early || time >= late {
            break;
        }
    }
    time
}

/// A few times, in order.
pub(super) type Times = SmallVec<[f64; 5]>;

/// The roots from time 0 on of a function that has at most one before each of `ends`, and then the last of those. Each
/// is found only when it is asked for.
#[inline]
pub(super) fn roots_before(
    ends: impl IntoIterator<Item = f64>,
    value_and_slope: impl Fn(f64) -> (f64, f64),
) -> impl Iterator<Item = f64> {
    let (mut ends, mut last) = (ends.into_iter(), Some((0.0, value_and_slope(0.0).0)));
    std::iter::from_fn(move || {
        for late in ends.by_ref() {
            let late_value = value_and_slope(late).0;
            let (early, early_value) = last.replace((late, late_value))?;
            if early_value * late_value < 0.0 {
                let sign = early_value.signum();
                return Some(falling_root(early, late, |time| {
                    let (value, slope) = value_and_slope(time);
                    (sign * value, sign * slope)
                }));
            }
        }
        last.take().map(|(end, _)| end)
    })
}
