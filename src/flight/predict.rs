//! What a flight meets first.

use std::hint::select_unpredictable;

use glam::{BVec2, DVec2};
use serde::{Deserialize, Serialize};

use crate::geometry::tolerance::{LONGEST_INSTANT, SAME_INSTANT};
use crate::geometry::{Coordinate, LegTag, Path, ShapeCast};
use crate::scene::{Arena, Edges};
use crate::world::{CastResult, Layer, Proxy, Space, World};

/// The arena's inward normals, in the order that settles a corner.
pub(crate) const EDGE_NORMALS: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

/// A flight's next event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct NextEvent {
    /// Seconds after the departure.
    pub after: f64,
    pub target: EventTarget,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum EventTarget {
    Reflector(PackedHit),
    /// An index into [`EDGE_NORMALS`].
    Edge(usize),
    Exit,
    /// What it meets is known only this far.
    Review,
    /// It stops, or drag has brought it to its terminal velocity.
    Settle,
    /// It enters or leaves. Every variant's value is one word, so that a target is passed in registers.
    Zone(usize),
    Nothing,
    /// The missile has been removed.
    Gone,
}

impl NextEvent {
    pub const NOTHING: Self = Self { after: f64::INFINITY, target: EventTarget::Nothing };

    /// When a cast meets a closed arena's edge, or leaves an open one.
    #[inline(always)]
    pub fn edge(cast: &ShapeCast, arena: Arena) -> Self {
        let (path, is_open) = (cast.path, arena.edges == Edges::Open);
        let half = arena.size / 2.0 - if is_open { 0.0 } else { cast.radius };
        if is_open && path.origin.abs().cmpgt(half).any() {
            return Self { after: 0.0, target: EventTarget::Exit };
        }
        let (times, forward) = if path.is_straight() {
            let gaps = (half - path.origin * path.velocity.map(|part| 1.0_f64.copysign(part))).max(DVec2::ZERO);
            // Along an axis on which it does not move, a gap of 0 gives NaN, and `min` makes that never.
            let times = (gaps / path.velocity.abs()).map(|time| time.min(f64::INFINITY));
            (times, path.velocity.cmpgt(DVec2::ZERO))
        } else {
            let (x, y) = (falls_to_edge(cast, half, 0), falls_to_edge(cast, half, 1));
            (DVec2::new(x.0, y.0), BVec2::new(x.1, y.1))
        };
        let is_up = times.y < times.x * (1.0 - SAME_INSTANT);
        let (after, edge) =
            select_unpredictable(is_up, (times.y, 2 + usize::from(forward.y)), (times.x, usize::from(forward.x)));
        match after {
            f64::INFINITY => Self::NOTHING,
            _ if is_open => Self { after, target: EventTarget::Exit },
            _ => Self { after, target: EventTarget::Edge(edge) },
        }
    }

    /// What a missile meets among still things as it slows along a line, and `settles` after so many seconds. It is
    /// what one that kept its speed would meet, only later, and a line is far cheaper to search along than a curve.
    #[inline(never)]
    pub fn along_slowing_line(cast: &ShapeCast, settles: f64, layer: Layer, world: &World) -> Self {
        let (path, forces) = (cast.path, world.forces());
        let line = ShapeCast { path: Path::line(path.origin, path.velocity), ..*cast };
        let stop = (path.at(settles) - path.origin).length() / path.velocity.length();
        let next = Self::edge(&line, world.scene().arena).or_settling(stop).or_reflector(line, [0.0; 2], layer, world);
        let after = (next.target != EventTarget::Settle).then(|| forces.slowed(next.after, settles)).flatten();
        after.map_or(Self::NOTHING.or_settling(settles), |after| Self { after, ..next })
    }

    /// This, or its settling so many seconds `after` the departure if that comes no later.
    #[inline(always)]
    pub fn or_settling(self, after: f64) -> Self {
        if after <= self.after && after < f64::INFINITY { Self { after, target: EventTarget::Settle } } else { self }
    }

    /// This, or a reflector that comes sooner. At the same instant, the first in the scene wins. The cast is
    /// `from` a departure, and known to meet nothing for so many seconds after it.
    #[inline(always)]
    pub fn or_reflector(self, cast: ShapeCast, from: [f64; 2], layer: Layer, world: &World) -> Self {
        let ((after, hit), review) = world.space().soonest_collider(
            &ShapeCast { horizon: self.after, ..cast },
            from,
            PackedHit::NONE,
            #[inline(always)]
            move |best: (f64, PackedHit), proxy: &Proxy, cast: &ShapeCast| {
                let max_time = best.0 * (1.0 + SAME_INSTANT);
                let found = if proxy.is_plain_disc && cast.path.is_straight() {
                    let hit = PackedHit::new(proxy.index, CastResult::PlainDisc);
                    cast.line_meets_disc(proxy.center, proxy.radius).map(|after| (after, hit))
                } else if proxy.is_clear_of(cast, max_time) {
                    None
                } else {
                    cast_at(proxy.index, cast, from, max_time, layer, world)
                };
                let wins =
                    |&(after, hit): &_| after < best.0 * (1.0 - SAME_INSTANT) || after <= max_time && hit < best.1;
                found.filter(wins).unwrap_or(best)
            },
        );
        match review.or((hit.0 as u32 == REVIEW).then_some(after)) {
            Some(after) => Self { after, target: EventTarget::Review },
            None if hit == PackedHit::NONE => self,
            None => Self { after, target: EventTarget::Reflector(hit) },
        }
    }

    /// This, or the crossing of a zone's edge from `since` on that comes no later, given the zones that it is `inside`.
    #[inline(never)]
    pub fn or_zone(self, cast: ShapeCast, since: f64, inside: &[u32], space: &Space) -> Self {
        let instant = (cast.rounding / cast.path.velocity.length()).min(LONGEST_INSTANT);
        let stays = |zone: u32| space.sensors[zone as usize].region.stays(&cast.path);
        let sooner = |best: (f64, EventTarget), after: Option<f64>, zone: u32| {
            let yields = best.0.is_finite() && !matches!(best.1, EventTarget::Zone(other) if other < zone as usize);
            after
                .filter(|&after| after < best.0 || after == best.0 && yields)
                .map_or(best, |after| (after, EventTarget::Zone(zone as usize)))
        };
        let (horizon, leaving) = inside.iter().fold((self.after, self.target), |best, &zone| {
            let present = stays(zone).find(|stay| stay.end > since).filter(|stay| stay.start <= since + instant);
            sooner(best, Some(present.map_or(since, |stay| stay.end)), zone)
        });
        let (after, target) = space.sensor_grid.soonest(
            &ShapeCast { radius: 0.0, horizon, ..cast },
            leaving,
            |best, proxy: &Proxy, _: &ShapeCast| {
                let coming = || stays(proxy.index).find(|stay| stay.end > stay.start.max(since) + instant);
                let stay = (!inside.contains(&proxy.index)).then(coming).flatten();
                sooner(best, stay.map(|stay| stay.start.max(since)), proxy.index)
            },
        );
        Self { after, target }
    }
}

#[inline(never)]
fn cast_at(
    index: u32,
    cast: &ShapeCast,
    from: [f64; 2],
    max_time: f64,
    layer: Layer,
    world: &World,
) -> Option<(f64, PackedHit)> {
    let (after, result) = world.reflects(index, layer).then(|| world.collider(index).cast(cast, from, max_time))??;
    Some((after, PackedHit::new(index, result)))
}

/// When a curve first reaches an edge on an `axis`, and whether that is the one in the positive direction.
#[inline(always)]
fn falls_to_edge(cast: &ShapeCast, half: DVec2, axis: usize) -> (f64, bool) {
    let Coordinate { value, rate, acceleration, .. } = cast.path.coordinate(axis);
    let back = cast.gap(half[axis] + value, rate, acceleration);
    if back.acceleration == 0.0 {
        // No branch: which way it goes cannot be predicted. If it goes neither, `min` makes a NaN never.
        let gap = half[axis] - value * 1.0_f64.copysign(rate);
        return ((gap.max(0.0) / back.rate.abs()).min(f64::INFINITY), rate > 0.0);
    }
    let front = cast.gap(half[axis] - value, -rate, -acceleration);
    let back = back.first_descent(f64::INFINITY).unwrap_or(f64::INFINITY);
    let front = front.first_descent(f64::INFINITY).unwrap_or(f64::INFINITY);
    if front < back { (front, true) } else { (back, false) }
}

/// A reflector's index and its [`CastResult`], in one word so that a search keeps it in a register. It sorts in scene
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PackedHit(u64);

const PLAIN_DISC: u32 = u32::MAX;
const LOOK_AGAIN: u32 = u32::MAX - 1;
const REVIEW: u32 = u32::MAX - 2;

impl PackedHit {
    /// Sorts after every true one.
    pub const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(reflector: u32, result: CastResult) -> Self {
        let code = match result {
            CastResult::PlainDisc => PLAIN_DISC,
            CastResult::LookAgain => LOOK_AGAIN,
            CastResult::Review => REVIEW,
            CastResult::Contact { surface, leg } => surface << LegTag::BITS | u32::from(leg.0),
        };
        Self(u64::from(reflector) << 32 | u64::from(code))
    }

    #[inline(always)]
    pub fn reflector(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn result(self) -> CastResult {
        match self.0 as u32 {
            PLAIN_DISC => CastResult::PlainDisc,
            LOOK_AGAIN => CastResult::LookAgain,
            REVIEW => CastResult::Review,
            code => CastResult::Contact { surface: code >> LegTag::BITS, leg: LegTag(code as u8 % LegTag::COUNT) },
        }
    }
}
