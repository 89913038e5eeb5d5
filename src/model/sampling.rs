//! Zones, open edges and other missiles, as a model that looks only at the ends of ticks sees them.

use glam::DVec2;

use super::ModelError;
use crate::flight::{CellList, Member, MissileStore, collide};
use crate::geometry::Aabb;
use crate::scene::Edges;
use crate::world::{Budget, EventKind, Events, Indices, Missile, Object, Sensor, World};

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
            let holds = sensor.region.holds(missile.position, tolerance(sensor));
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

/// Every missile at `time`.
pub(super) fn snapshot(store: &MissileStore<impl Member>, time: f64, world: &World) -> Vec<Missile> {
    store.members.iter().map(|member| member.flight().at(world, time)).collect()
}

/// Has each pair that overlaps at `time`, and did not `before`, exchange momentum, in id order, with no
/// push-out. `depart` sets a member off afresh.
pub(super) fn collide_new_overlaps<T: Member>(
    store: &mut MissileStore<T>,
    before: &[Missile],
    time: f64,
    world: &World,
    events: &mut Events,
    depart: impl Fn(&mut T, Missile),
) -> Result<(), ModelError> {
    let flights = store.members.iter().map(Member::flight).enumerate().filter(|(_, flight)| !flight.is_gone());
    let (places, mut missiles): (Vec<_>, Vec<_>) =
        flights.map(|(place, flight)| (place, flight.at(world, time))).unzip();
    let earlier: Vec<_> = missiles.iter().map(|now| &before[before.partition_point(|then| then.id < now.id)]).collect();
    events.budget.spend(Budget::PLAIN_STEP * missiles.len() as u64);
    let is_new = |one: usize, other: usize| {
        events.budget.spend(1);
        !earlier[one].overlaps(earlier[other])
    };
    for pair in overlapping_pairs(&missiles, is_new)? {
        let Ok([one, other]) = missiles.get_disjoint_mut(pair) else { continue };
        let arriving = [one.velocity, other.velocity];
        collide(one, other, world.scene());
        for (side, missile, partner) in [(0, *one, other.id), (1, *other, one.id)] {
            let index = pair[side];
            events.report_turn(time, &missile, Object::Missile(partner), arriving[side], DVec2::ZERO);
            depart(&mut store.members[places[index]], missile);
            store.set_wake_time(places[index], time);
        }
    }
    Ok(())
}
