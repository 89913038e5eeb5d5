//! What a flight meets first.

use glam::DVec2;

use crate::geometry::Sweep;
use crate::geometry::tolerance::SAME_INSTANT;
use crate::scene::{Arena, Edges};
use crate::world::{Forecast, Layer, Layout};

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
    Reflector {
        index: u32,
        surface: u32,
        homeward: bool,
    },
    /// The search of a spinning or shuttling reflector goes on from there.
    LookAgain(u32),
    /// An index into [`EDGE_NORMALS`].
    Edge(u8),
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
    #[inline]
    pub fn edge(sweep: &Sweep, arena: Arena) -> Self {
        let (path, is_open) = (sweep.path, arena.edges == Edges::Open);
        let half = arena.size / 2.0 - if is_open { 0.0 } else { sweep.radius };
        let ahead = |axis: usize| {
            let (velocity, backwards) = (path.velocity[axis], 2 * axis as u8);
            if path.is_straight() {
                let gap = (half[axis] - path.origin[axis] * velocity.signum()).max(0.0);
                let after = if velocity == 0.0 { f64::INFINITY } else { gap / velocity.abs() };
                return (after, backwards + u8::from(velocity > 0.0));
            }
            let [back, front] = [backwards, backwards + 1].map(|edge| {
                let normal = EDGE_NORMALS[usize::from(edge)];
                let after = sweep.closes(half[axis] + normal.dot(path.origin), normal, f64::INFINITY);
                (after.unwrap_or(f64::INFINITY), edge)
            });
            if front.0 < back.0 { front } else { back }
        };
        let (across, up) = (ahead(0), ahead(1));
        match if up.0 < across.0 * (1.0 - SAME_INSTANT) { up } else { across } {
            _ if is_open && path.origin.abs().cmpgt(half).any() => Self { after: 0.0, what: What::Exit },
            (f64::INFINITY, _) => Self::NOTHING,
            (after, _) if is_open => Self { after, what: What::Exit },
            (after, edge) => Self { after, what: What::Edge(edge) },
        }
    }

    /// This, or a reflector that comes sooner. At the same instant, the first in the scene wins.
    #[inline]
    pub fn or_reflector(mut self, sweep: &Sweep, departure: f64, layer: Layer, layout: &Layout) -> Self {
        let (mut rank, is_straight) = (u32::MAX, sweep.path.is_straight());
        layout.solid_index.along(sweep, |entry| {
            let index = entry.index;
            let found = if entry.is_plain_disc & is_straight {
                let contact = Forecast::Contact { surface: 0, homeward: false };
                sweep.line_meets_disc(entry.center, entry.radius).map(|after| (after, contact))
            } else {
                let solid = &layout.solids[index as usize];
                solid.reflects(layer).then(|| solid.forecast(sweep, departure, self.latest())).flatten()
            };
            if let Some((after, forecast)) = found
                && (after < self.after * (1.0 - SAME_INSTANT) || after <= self.latest() && index < rank)
            {
                let what = match forecast {
                    Forecast::Contact { surface, homeward } => What::Reflector { index, surface, homeward },
                    Forecast::LookAgain => What::LookAgain(index),
                };
                (self, rank) = (Self { after, what }, index);
            }
            self.latest()
        });
        self
    }

    /// This, or the crossing of a zone's edge from `since` on that comes no later, given the zones that it is `inside`.
    pub fn or_zone(mut self, sweep: &Sweep, since: f64, inside: &[u32], layout: &Layout) -> Self {
        /// The most that the time to cross a rounding error is taken to be, for a missile that is all but still.
        const LONGEST_INSTANT: f64 = 1e-9;
        let instant = (sweep.rounding / sweep.path.velocity.length()).min(LONGEST_INSTANT);
        let stays = |zone: u32| layout.regions[zone as usize].rectangle.stays(&sweep.path);
        let mut consider = |after: Option<f64>, zone: u32| {
            let yields = !matches!(self.what, What::Zone(other) if other < zone);
            if let Some(after) =
                after.filter(|&after| after < self.after || after == self.after && yields && after.is_finite())
            {
                self = Self { after, what: What::Zone(zone) };
            }
            self.after
        };
        for &zone in inside {
            let present = stays(zone).find(|stay| stay.end > since).filter(|stay| stay.start <= since + instant);
            consider(Some(present.map_or(since, |stay| stay.end)), zone);
        }
        layout.region_index.along(&Sweep { radius: 0.0, ..*sweep }, |entry| {
            let coming = || stays(entry.index).find(|stay| stay.end > stay.start.max(since) + instant);
            let stay = (!inside.contains(&entry.index)).then(coming).flatten();
            consider(stay.map(|stay| stay.start.max(since)), entry.index)
        });
        self
    }

    /// The last time that is the same instant.
    #[inline]
    fn latest(&self) -> f64 {
        self.after * (1.0 + SAME_INSTANT)
    }
}
