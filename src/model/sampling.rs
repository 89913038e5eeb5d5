//! Zones, open edges and other missiles, as a model that looks only at the ends of ticks sees them.

use super::ModelError;
use crate::flight::CellList;
use crate::geometry::Aabb;
use crate::scene::Edges;
use crate::world::{EventKind, Events, Indices, Missile, Object, Sensor, World};

/// A volley from one point makes pairs by the square of its count; this is 1,400 missiles in one place.
const MAX_PAIRS: usize = 1_000_000;

/// Reports the zones that `missile` has entered or left since it was `inside` some, and whether it has left an open
/// arena. `tolerance` is that of the area-sum test. Returns whether it is still alive.
#[inline]
pub(super) fn survives_sampling(
    missile: &Missile,
    inside: &mut Indices,
    time: f64,
    world: &World,
    tolerance: impl Fn(&Sensor) -> f64,
    events: &mut Events,
) -> bool {
    let (space, arena) = (world.space(), world.scene().arena);
    if !space.sensors.is_empty() {
        let before = std::mem::take(inside);
        let mut near = before.clone();
        space.sensor_grid.around(missile.position, 0.0, |proxy| near.push(proxy.index));
        near.sort_unstable();
        near.dedup();
        for zone in near {
            let sensor = &space.sensors[zone as usize];
            let holds = sensor.rectangle.holds(missile.position, tolerance(sensor));
            if holds && sensor.absorbs {
                events.report(time, EventKind::Absorb, missile, Object::Zone(zone));
                return false;
            }
            if holds != before.contains(&zone) {
                events.report(
                    time,
                    if holds { EventKind::Enter } else { EventKind::Leave },
                    missile,
                    Object::Zone(zone),
                );
            }
            inside.extend(holds.then_some(zone));
        }
    }
    let exits = arena.edges == Edges::Open && missile.position.abs().cmpgt(arena.size / 2.0).any();
    if exits {
        events.report(time, EventKind::Exit, missile, Object::Arena);
    }
    !exits
}

/// The indices of the pairs that overlap and are `wanted`, in order. It fails if they are too many to hold.
pub(super) fn overlapping_pairs(
    missiles: &[Missile],
    mut wanted: impl FnMut(usize, usize) -> bool,
) -> Result<Vec<[usize; 2]>, ModelError> {
    let bounds = missiles.iter().fold(Aabb::EMPTY, |all, missile| all.including(missile.position));
    let mut cells = CellList::new(bounds, missiles.iter().map(|missile| missile.radius), 1);
    let mut pairs = Vec::new();
    for (index, missile) in missiles.iter().enumerate() {
        let place = cells.spec.place_of(missile.position);
        cells.each_in(cells.block_around(place, missile.radius), |earlier| {
            if missile.overlaps(&missiles[earlier as usize]) && wanted(earlier as usize, index) {
                pairs.push([earlier as usize, index]);
            }
        });
        if pairs.len() > MAX_PAIRS {
            let remedy = "fire fewer at once, give the emitter a `width`, or turn `missiles_collide` off";
            return Err(ModelError(format!("more than {MAX_PAIRS} pairs of colliding missiles overlap: {remedy}")));
        }
        cells.insert(index as u32, place, missile.radius);
    }
    pairs.sort_unstable();
    Ok(pairs)
}
