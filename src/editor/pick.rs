//! What is under the pointer.

use glam::DVec2;

use super::ItemIndex;
use crate::scene::Kind;
use crate::world::World;

/// The item at `point` or within `reach` of it. Small things win: sources, then reflectors, then the smallest zone.
/// The places where missiles start count only `with_starts`, since they are not always drawn.
pub(crate) fn pick(world: &World, point: DVec2, reach: f64, with_starts: bool) -> Option<ItemIndex> {
    let scene = world.scene();
    let starts = scene.missiles.iter().filter(|_| with_starts);
    // A source may be only a point, so it gets a larger target.
    let source =
        |position: DVec2, radius: f64| Some(position.distance(point)).filter(|&gap| gap <= radius.max(2.0 * reach));
    let reflector = |index: usize| {
        let distance = world.nearest(index as u32, point, world.time()).distance;
        // Of two solids that hold the point, the one with the nearer outline is the one on top.
        (distance <= reach).then_some(distance.abs())
    };
    let zones = scene.zones.iter().map(|zone| (zone.region().distance(point) <= reach).then(|| zone.region().area()));
    least(Kind::Emitter, scene.emitters.iter().map(|emitter| source(emitter.position, 0.0)))
        .or_else(|| least(Kind::Missile, starts.map(|shot| source(shot.position, shot.radius))))
        .or_else(|| least(Kind::Reflector, (0..scene.reflectors.len()).map(reflector)))
        .or_else(|| least(Kind::Zone, zones))
}

fn least(kind: Kind, scores: impl Iterator<Item = Option<f64>>) -> Option<ItemIndex> {
    let scored = scores.enumerate().filter_map(|(index, score)| Some((index, score?)));
    scored.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| ItemIndex { kind, index })
}
