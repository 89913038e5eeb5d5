//! Missiles that have no room: when that stalls a hand, and when one of them is removed.

use super::contacts::{Contacts, GROUND, Neighbours};
use super::solution::{Solution, Solved};
use super::{Heap, Partner};
use crate::flight::Flight;
use crate::geometry::tolerance::heap::{CRUSH_DEPTH, NO_ROOM_SECONDS, SINKING, SQUEEZE_DEPTH, STALL_DEPTH};
use crate::world::{EventKind, Events, Object, Squeeze, World};

/// Why a solved step cannot be carried out.
pub(super) enum Obstacle {
    /// A hand is squeezing missiles.
    Hand,
    NoRoom(Surplus),
}

/// A missile that has no room.
pub(super) struct Surplus {
    /// That of its flight.
    pub index: u32,
    /// What it is pressed against.
    object: Object,
    /// The flights of all in its island that are squeezed.
    squeezed: Vec<u32>,
}

impl Heap {
    pub(super) fn jam(
        &mut self,
        surplus: Surplus,
        flights: &mut [Flight],
        now: f64,
        world: &World,
        events: &mut Events,
    ) {
        let flight = &mut flights[surplus.index as usize];
        let missile = self.missile(surplus.index, flight, now, world);
        flight.end_with(EventKind::Jammed, &missile, surplus.object, now.min(world.time()), events);
        self.forget(surplus.index, flights, now, world);
        // The rest get a little time to spread into its place.
        for index in surplus.squeezed {
            let Some(member) = self.member_mut(index) else { continue };
            member.had_room = member.had_room.max(now - 0.9 * NO_ROOM_SECONDS);
        }
    }
}

impl<N: Neighbours> Contacts<'_, N> {
    /// What is to be done about the first island that has too little room, if there is one.
    pub fn obstacle(&self, solution: &Solution) -> Option<Obstacle> {
        let depth = |solved: &Solved| solved.squeeze / self.list[solved.place as usize].radius;
        solution.contacts.chunk_by(|one, next| one.island == next.island).find_map(|island| {
            let deeper = |least: f64| island.iter().filter(move |solved| solved.squeeze > 0.0 && depth(solved) > least);
            let squeezed = || deeper(SQUEEZE_DEPTH);
            let least = if self.world.has_moving_hand() { STALL_DEPTH } else { SQUEEZE_DEPTH };
            let deepest = deeper(least).max_by(|one, other| depth(one).total_cmp(&depth(other)))?;
            let closing = match self.squeeze(island) {
                Squeeze::Hand => return Some(Obstacle::Hand),
                squeeze => squeeze == Squeeze::Rails,
            };
            let ends = |solved: &Solved| [0, 1].map(|side| (solved.bodies[side], *solved));
            let index = |number: u32| self.bodies[number as usize].index;
            let has_waited = |number: u32| {
                self.member(number).is_some_and(|it| it.is_awake && self.now - it.had_room > NO_ROOM_SECONDS)
            };
            // Where a closed shape is merely too full, the last to come is the one with no room.
            let (number, solved) = if closing && depth(deepest) > CRUSH_DEPTH {
                ends(deepest).into_iter().filter(|end| end.0 != GROUND).max_by_key(|end| index(end.0))?
            } else {
                squeezed().flat_map(ends).filter(|end| !closing && has_waited(end.0)).max_by_key(|end| index(end.0))?
            };
            let object = match self.list[solved.place as usize].partner {
                Partner::Surface { reflector, .. } => reflector.map_or(Object::Arena, Object::Reflector),
                Partner::Missile(_) if number != solved.bodies[0] => {
                    Object::Missile(self.bodies[solved.bodies[0] as usize].missile.id)
                }
                Partner::Missile(other) => Object::Missile(self.flights[other as usize].start.id),
            };
            let squeezed = squeezed().flat_map(|solved| solved.bodies).map(index).collect();
            Some(Obstacle::NoRoom(Surplus { index: index(number), object, squeezed }))
        })
    }

    /// What closes on an island.
    fn squeeze(&self, island: &[Solved]) -> Squeeze {
        let touch = |solved: &Solved| {
            let contact = &self.list[solved.place as usize];
            self.touch(contact).filter(|_| solved.impulse.x > 0.0 || contact.gap < SINKING * contact.radius).copied()
        };
        self.world.squeeze(&island.iter().filter_map(touch).collect::<Vec<_>>(), self.now)
    }
}
