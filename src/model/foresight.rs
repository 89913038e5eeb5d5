//! What a flight meets first.

use std::hint::select_unpredictable;

use glam::{BVec2, DVec2};

use super::sighting::Sighting;
use crate::geometry::ShapeCast;
use crate::geometry::tolerance::SAME_INSTANT;
use crate::scene::{Arena, Edges};
use crate::world::{Entry, Forecast, Layer, Layout};

/// The arena's inward normals, in the order that settles a corner.
pub(super) const EDGE_NORMALS: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

/// A flight's next event.
#[derive(Clone, Copy, Debug)]
pub(super) struct Next {
    /// Seconds after the departure.
    pub after: f64,
    pub what: What,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum What {
    Reflector(Sighting),
    /// An index into [`EDGE_NORMALS`].
    Edge(usize),
    Exit,
    /// It enters or leaves.
    Zone(u32),
    Nothing,
    /// The missile has been removed.
    Gone,
}

impl Next {
    pub const NOTHING: Self = Self { after: f64::INFINITY, what: What::Nothing };

    /// When a sweep meets a closed arena's edge, or leaves an open one.
    #[inline(always)]
    pub fn edge(sweep: &ShapeCast, arena: Arena) -> Self {
        let (path, is_open) = (sweep.path, arena.edges == Edges::Open);
        let half = arena.size / 2.0 - if is_open { 0.0 } else { sweep.radius };
        if is_open && path.origin.abs().cmpgt(half).any() {
            return Self { after: 0.0, what: What::Exit };
        }
        let (times, forward) = if path.is_straight() {
            let gaps = (half - path.origin * path.velocity.map(|part| 1.0_f64.copysign(part))).max(DVec2::ZERO);
            // Along an axis on which it does not move, a gap of 0 gives NaN, and `min` makes that never.
            let times = (gaps / path.velocity.abs()).map(|time| time.min(f64::INFINITY));
            (times, path.velocity.cmpgt(DVec2::ZERO))
        } else {
            falls_to_edges(*sweep, half)
        };
        let is_up = times.y < times.x * (1.0 - SAME_INSTANT);
        let (after, edge) =
            select_unpredictable(is_up, (times.y, 2 + usize::from(forward.y)), (times.x, usize::from(forward.x)));
        match after {
            f64::INFINITY => Self::NOTHING,
            _ if is_open => Self { after, what: What::Exit },
            _ => Self { after, what: What::Edge(edge) },
        }
    }

    /// This, or a reflector that comes sooner. At the same instant, the first in the scene wins.
    #[inline(always)]
    pub fn or_reflector(self, sweep: ShapeCast, departure: f64, layer: Layer, layout: &Layout) -> Self {
        let (after, sighting) = layout.solid_index.soonest(
            ShapeCast { horizon: self.after, ..sweep },
            Sighting::NONE,
            #[inline(always)]
            move |best: (f64, Sighting), entry: &Entry, sweep: &ShapeCast| {
                let enough = best.0 * (1.0 + SAME_INSTANT);
                let found = if entry.is_plain_disc && sweep.path.is_straight() {
                    let sighting = Sighting::new(entry.index, Forecast::PlainDisc);
                    sweep.line_meets_disc(entry.center, entry.radius).map(|after| (after, sighting))
                } else {
                    sight(entry.index, *sweep, departure, enough, layer, layout)
                };
                let wins = |&(after, sighting): &_| {
                    after < best.0 * (1.0 - SAME_INSTANT) || after <= enough && sighting < best.1
                };
                found.filter(wins).unwrap_or(best)
            },
        );
        if sighting == Sighting::NONE { self } else { Self { after, what: What::Reflector(sighting) } }
    }

    /// This, or the crossing of a zone's edge from `since` on that comes no later, given the zones that it is `inside`.
    #[inline(never)]
    pub fn or_zone(self, sweep: ShapeCast, since: f64, inside: &[u32], layout: &Layout) -> Self {
        /// The most that the time to cross a rounding error is taken to be, for a missile that is all but still.
        const LONGEST_INSTANT: f64 = 1e-9;
        let instant = (sweep.rounding / sweep.path.velocity.length()).min(LONGEST_INSTANT);
        let stays = |zone: u32| layout.regions[zone as usize].rectangle.stays(&sweep.path);
        let sooner = |best: (f64, What), after: Option<f64>, zone: u32| {
            let yields = best.0.is_finite() && !matches!(best.1, What::Zone(other) if other < zone);
            after
                .filter(|&after| after < best.0 || after == best.0 && yields)
                .map_or(best, |after| (after, What::Zone(zone)))
        };
        let (horizon, leaving) = inside.iter().fold((self.after, self.what), |best, &zone| {
            let present = stays(zone).find(|stay| stay.end > since).filter(|stay| stay.start <= since + instant);
            sooner(best, Some(present.map_or(since, |stay| stay.end)), zone)
        });
        let (after, what) = layout.region_index.soonest(
            ShapeCast { radius: 0.0, horizon, ..sweep },
            leaving,
            |best, entry: &Entry, _: &ShapeCast| {
                let coming = || stays(entry.index).find(|stay| stay.end > stay.start.max(since) + instant);
                let stay = (!inside.contains(&entry.index)).then(coming).flatten();
                sooner(best, stay.map(|stay| stay.start.max(since)), entry.index)
            },
        );
        Self { after, what }
    }
}

#[inline(never)]
fn sight(
    index: u32,
    sweep: ShapeCast,
    departure: f64,
    enough: f64,
    layer: Layer,
    layout: &Layout,
) -> Option<(f64, Sighting)> {
    let solid = Some(&layout.solids[index as usize]).filter(|solid| solid.reflects(layer))?;
    solid.forecast(&sweep, departure, enough).map(|(after, forecast)| (after, Sighting::new(index, forecast)))
}

/// When a parabola first reaches an edge on each axis, and whether that is the one in the positive direction.
#[inline(never)]
fn falls_to_edges(sweep: ShapeCast, half: DVec2) -> (DVec2, BVec2) {
    let [left, right, bottom, top] = EDGE_NORMALS.map(|normal| {
        let gap = normal.abs().dot(half) + normal.dot(sweep.path.origin);
        sweep.closes(gap, normal, f64::INFINITY).unwrap_or(f64::INFINITY)
    });
    let (back, front) = (DVec2::new(left, bottom), DVec2::new(right, top));
    (back.min(front), front.cmplt(back))
}
