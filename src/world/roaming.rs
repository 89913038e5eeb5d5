//! The broad phase for colliders that travel far: each is filed by where it will be for the next while.

use std::ops::Range;

use glam::DVec2;

use super::broad_phase::BroadPhase;
use super::collider::Collider;
use super::grid::{Improve, Proxy};
use crate::geometry::{Aabb, ShapeCast};

/// So few are tested faster than they are filed.
const FEW: usize = 8;
/// A filing lasts until the middling collider has gone this share of the way to its neighbour.
const STRIDE: f64 = 0.5;
/// And for at least this many ticks, since every flight is worked out again as it ends.
const FEWEST_TICKS: f64 = 8.0;

/// The colliders that [roam](Collider::roams).
#[derive(Clone, Debug, Default)]
pub(super) struct Roaming {
    /// Each with a circle that holds everything. At a time that is not filed, all of them are tested.
    all: Vec<Proxy>,
    filing: Option<Filing>,
}

#[derive(Clone, Debug)]
struct Filing {
    during: Range<f64>,
    grid: BroadPhase,
}

impl Roaming {
    pub fn new(colliders: &[Collider]) -> Self {
        let roamers = (0..).zip(colliders).filter(|(_, collider)| collider.roams);
        let anywhere = |(index, _)| Proxy { center: DVec2::ZERO, radius: f64::INFINITY, index, is_plain_disc: false };
        Self { all: roamers.map(anywhere).collect(), filing: None }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether they must be filed afresh for a tick that ends at `time`.
    #[inline]
    pub fn is_due(&self, time: f64) -> bool {
        self.all.len() > FEW && self.filing.as_ref().is_none_or(|filing| filing.during.end <= time)
    }

    /// Files them from the start of `tick` on, in a grid like `still`.
    pub fn refile(&mut self, colliders: &[Collider], still: &BroadPhase, tick: Range<f64>) {
        let roamers = || self.all.iter().map(|proxy| (proxy.index, &colliders[proxy.index as usize]));
        let spread = roamers().fold(Aabb::EMPTY, |all, (_, it)| all.including(it.motion.pose(tick.end).origin));
        let spacing = spread.size().max_element() / (self.all.len() as f64).sqrt();
        let mut lasts: Vec<f64> = roamers().map(|(_, it)| spacing.max(it.reach) / it.motion.top_speed(0.0)).collect();
        let middling = *lasts.select_nth_unstable_by(self.all.len() / 2, f64::total_cmp).1;
        let during = tick.start..tick.end + (STRIDE * middling).max(FEWEST_TICKS * (tick.end - tick.start));
        let swept = roamers().map(|(index, collider)| {
            let pivots = collider.motion.pivot_bounds(&during);
            let (center, radius) = (pivots.center(), pivots.size().length() / 2.0 + collider.reach);
            (Proxy { center, radius, index, is_plain_disc: false }, pivots.grown(collider.reach))
        });
        self.filing = Some(Filing { grid: still.like_this(swept), during });
    }

    /// Goes on with a search that has found `best`, for a cast that sets out at `departure` and is known to meet
    /// nothing in its first `since` seconds. Also returns after how long the filing ends, if the search stopped there.
    #[inline(never)]
    pub fn soonest<T: Copy>(
        &self,
        cast: &ShapeCast,
        [departure, since]: [f64; 2],
        best: (f64, T),
        improve: impl Improve<T>,
    ) -> ((f64, T), Option<f64>) {
        let holds =
            |filing: &&Filing| filing.during.start <= departure + since && since < filing.during.end - departure;
        let Some(Filing { during, grid }) = self.filing.as_ref().filter(holds) else {
            return (self.all.iter().fold(best, |best, proxy| improve(best, proxy, cast)), None);
        };
        // The grid is walked from `since` on, but each contact is timed from the departure, which keeps its bits.
        let ends = during.end - departure;
        let rest = ShapeCast { horizon: (best.0.min(ends) - since).max(0.0), ..cast.after(since) };
        let (_, best) = grid.soonest(&rest, best, |(limit, best), proxy: &Proxy, _: &ShapeCast| {
            let best = improve(best, proxy, cast);
            (f64::min(limit, best.0 - since), best)
        });
        (best, Some(ends).filter(|&ends| ends < best.0))
    }

    /// Shows `visit` all that a circle may touch `during` a time, perhaps more than once.
    #[inline(never)]
    pub fn around(&self, center: DVec2, radius: f64, during: Range<f64>, visit: impl FnMut(&Proxy)) {
        match &self.filing {
            Some(it) if it.during.start <= during.start && during.end <= it.during.end => {
                it.grid.around(center, radius, visit)
            }
            _ => self.all.iter().for_each(visit),
        }
    }
}
