//! Collisions between missiles, as game code does them: on the tick that an overlap begins, with no push-out.

use glam::DVec2;

use super::sleeper::Sleeper;
use crate::flight::{Member, MissileStore, Scope, collide};
use crate::model::ModelError;
use crate::model::sampling::overlapping_pairs;
use crate::world::{Budget, Events, Missile, Object, World};

/// Every missile at `time`.
pub(super) fn snapshot(sleepers: &MissileStore<Sleeper>, time: f64, world: &World) -> Vec<Missile> {
    sleepers.members.iter().map(|sleeper| sleeper.flight().at(world, time)).collect()
}

/// Has each pair that overlaps at `time`, and did not `before`, exchange momentum, in id order.
pub(super) fn collide_new_overlaps(
    sleepers: &mut MissileStore<Sleeper>,
    before: &[Missile],
    time: f64,
    world: &World,
    events: &mut Events,
) -> Result<(), ModelError> {
    let flights = sleepers.members.iter().map(Member::flight).enumerate().filter(|(_, flight)| !flight.is_gone());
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
            sleepers.members[places[index]].flight_mut().depart(missile, time, world, Scope::Edges);
            sleepers.set_wake_time(places[index], time);
        }
    }
    Ok(())
}
