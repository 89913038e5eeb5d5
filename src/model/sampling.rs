//! Zones and open edges, as a model that looks only at the ends of ticks sees them.

use crate::scene::Edges;
use crate::world::{EventKind, Events, Indices, Missile, Object, Region, World};

/// Reports the zones that `missile` has entered or left since it was `inside` some, and whether it has left an open
/// arena. `tolerance` is that of the area-sum test. Returns whether it is still alive.
#[inline]
pub(super) fn survives_sampling(
    missile: &Missile,
    inside: &mut Indices,
    time: f64,
    world: &World,
    tolerance: impl Fn(&Region) -> f64,
    events: &mut Events,
) -> bool {
    let (layout, arena) = (world.layout(), world.scene().arena);
    if !layout.regions.is_empty() {
        let before = std::mem::take(inside);
        let mut near = before.clone();
        layout.region_index.around(missile.position, 0.0, |entry| near.push(entry.index));
        near.sort_unstable();
        near.dedup();
        for zone in near {
            let region = &layout.regions[zone as usize];
            let holds = region.rectangle.holds(missile.position, tolerance(region));
            if holds && region.absorbs {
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
