//! Exact collisions between missiles: one queue, in time order, over a grid of who is near whom.

use std::hint::black_box;

use glam::UVec2;

use super::agenda::Agenda;
use super::pair::{meet, meeting_time};
use crate::geometry::{Aabb, first_descent};
use crate::model::cells::Cells;
use crate::model::flight::{Flight, Scope, deadline};
use crate::model::foresight::What;
use crate::model::swarm::Swarm;
use crate::world::{Events, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;
/// Events whose missiles are read together.
const READ_AHEAD: usize = 16;
/// Up to this many missiles, reading ahead costs more than it saves.
const FITS_IN_CACHE: usize = 5000;

/// Who will meet whom. It runs parallel to the flights.
#[derive(Clone)]
pub(super) struct Crowd {
    cells: Cells,
    peers: Vec<Peer>,
    agenda: Agenda,
    expires: u64,
    max_missiles: usize,
    max_radius: f64,
}

/// One missile's outlook on the others.
#[derive(Clone, Copy)]
struct Peer {
    /// Counts its flights, so that others can tell when what they foresaw is out of date.
    version: u32,
    place: UVec2,
    meeting: Meeting,
    crossing: Crossing,
}

#[derive(Clone, Copy)]
struct Meeting {
    time: f64,
    partner: u32,
    partner_version: u32,
}

/// A move to the next cell.
#[derive(Clone, Copy)]
struct Crossing {
    time: f64,
    axis: u8,
    forward: bool,
}

impl Meeting {
    const NEVER: Self = Self { time: f64::INFINITY, partner: 0, partner_version: 0 };
}

impl Crossing {
    const NEVER: Self = Self { time: f64::INFINITY, axis: 0, forward: false };

    #[inline]
    fn destination(self, place: UVec2) -> UVec2 {
        let step = UVec2::AXES[usize::from(self.axis)];
        if self.forward { place + step } else { place - step }
    }
}

impl Crowd {
    /// A grid over where `flights` are heading. It takes them in at its first step.
    pub fn new(flights: &[Flight], world: &World) -> Self {
        let (start, expires) = (world.time_at(world.tick() - 1), world.tick() + TICKS_A_GRID);
        let end = world.time_at(expires);
        let living = flights.iter().filter(|flight| !flight.is_gone());
        let reached =
            living.clone().map(|flight| flight.path(world).bounds(start - flight.departure, end - flight.departure));
        let bounds = reached.fold(Aabb::EMPTY, Aabb::union).intersection(world.scene().arena.bounds());
        let max_radius = living.map(|flight| flight.sweep(world).radius).fold(0.0, f64::max);
        Self {
            cells: Cells::new(bounds, flights.len(), max_radius),
            peers: Vec::with_capacity(flights.len()),
            agenda: Agenda::default(),
            expires,
            max_missiles: 2 * flights.len(),
            max_radius,
        }
    }

    /// Whether its grid will still do, with the flights fired since it was made.
    pub fn suits(&self, flights: &[Flight], world: &World) -> bool {
        world.tick() < self.expires
            && flights.len() <= self.max_missiles
            && flights[self.peers.len()..].iter().all(|flight| flight.start.radius <= self.max_radius)
    }

    pub fn step(&mut self, swarm: &mut Swarm<Flight>, world: &World, events: &mut Events) {
        let start = world.time_at(world.tick() - 1);
        for index in self.peers.len()..swarm.members.len() {
            self.take_in(index as u32, start, swarm, world);
        }
        let (mut agenda, mut ringing) = (std::mem::take(&mut self.agenda), Vec::new());
        swarm.each_due(world.time(), |index| ringing.push(index as u32));
        let dated = ringing.into_iter().map(|index| (self.due(index, swarm), index));
        agenda.open(dated.filter(|&(time, _)| time <= deadline(world.time())));
        self.agenda = agenda;
        for taken in 0.. {
            if taken % READ_AHEAD == 0 && self.peers.len() > FITS_IN_CACHE {
                self.read_ahead(&swarm.members);
            }
            let Some((time, index)) = self.agenda.pop() else { break };
            if self.due(index, swarm) == time {
                self.take_next(index, time, swarm, world, events);
            }
        }
    }

    /// Reads what the coming events will need, all at once, so that the cache misses overlap.
    fn read_ahead(&self, flights: &[Flight]) {
        let coming = self.agenda.coming(READ_AHEAD);
        let mut read: f64 = coming.clone().map(|index| flights[index].touch() + self.peers[index].crossing.time).sum();
        for index in coming {
            let peer = &self.peers[index];
            let block = if peer.crossing.time < peer.meeting.time.min(flights[index].due()) {
                self.newly_near(peer.crossing.destination(peer.place), peer.crossing)
            } else {
                Some(self.cells.block_around(peer.place))
            };
            block
                .into_iter()
                .for_each(|block| self.cells.each_in(block, |other| read += flights[other as usize].departure));
        }
        black_box(read);
    }

    fn take_in(&mut self, index: u32, now: f64, swarm: &mut Swarm<Flight>, world: &World) {
        let flight = &swarm.members[index as usize];
        let place = self.cells.lattice.place_of(flight.at(world, now).position);
        self.peers.push(Peer { version: 0, place, meeting: Meeting::NEVER, crossing: Crossing::NEVER });
        self.cells.insert(index, place);
        self.flight_changed(index, now, &swarm.members, world);
        swarm.set_alarm(index as usize, self.due(index, swarm));
    }

    fn due(&self, index: u32, swarm: &Swarm<Flight>) -> f64 {
        let peer = &self.peers[index as usize];
        swarm.members[index as usize].due().min(peer.meeting.time).min(peer.crossing.time)
    }

    fn take_next(&mut self, index: u32, now: f64, swarm: &mut Swarm<Flight>, world: &World, events: &mut Events) {
        let (Peer { meeting, place, .. }, flights) = (self.peers[index as usize], &mut swarm.members);
        let flight = &mut flights[index as usize];
        if flight.due() == now {
            let only_watched = matches!(flight.next.what, What::Zone(_));
            flight.take_next(world.time(), world, Scope::Everything, events);
            if !only_watched || flight.is_gone() {
                self.flight_changed(index, now, flights, world);
            }
        } else if meeting.time != now {
            self.cross(index, now, flights, world);
        } else if self.peers[meeting.partner as usize].version != meeting.partner_version {
            self.peers[index as usize].meeting = Meeting::NEVER;
            self.look_in(self.cells.block_around(place), index, now, flights, world);
        } else {
            let pair = [index.min(meeting.partner), index.max(meeting.partner)];
            if let Ok(pair) = flights.get_disjoint_mut(pair.map(|index| index as usize)) {
                meet(pair, now, world, events);
            }
            // The partner first: this one then looks at its new version.
            self.flight_changed(meeting.partner, now, flights, world);
            self.flight_changed(index, now, flights, world);
            self.schedule(meeting.partner, swarm, world);
        }
        self.schedule(index, swarm, world);
    }

    fn schedule(&mut self, index: u32, swarm: &mut Swarm<Flight>, world: &World) {
        let due = self.due(index, swarm);
        swarm.set_alarm(index as usize, due);
        if due <= deadline(world.time()) {
            self.agenda.add(due, index);
        }
    }

    fn flight_changed(&mut self, index: u32, now: f64, flights: &[Flight], world: &World) {
        let (peer, flight) = (&mut self.peers[index as usize], &flights[index as usize]);
        (peer.version, peer.meeting, peer.crossing) = (peer.version.wrapping_add(1), Meeting::NEVER, Crossing::NEVER);
        let place = peer.place;
        if flight.is_gone() {
            return self.cells.remove(index, place);
        }
        peer.crossing = next_crossing(flight, self.cells.territory(place), now, world);
        self.look_in(self.cells.block_around(place), index, now, flights, world);
    }

    fn cross(&mut self, index: u32, now: f64, flights: &[Flight], world: &World) {
        let peer = &mut self.peers[index as usize];
        let (crossing, place) = (peer.crossing, peer.crossing.destination(peer.place));
        self.cells.remove(index, peer.place);
        self.cells.insert(index, place);
        (peer.place, peer.crossing) =
            (place, next_crossing(&flights[index as usize], self.cells.territory(place), now, world));
        if let Some(row) = self.newly_near(place, crossing) {
            self.look_in(row, index, now, flights, world);
        }
    }

    /// The far row of the block around `place`, which a crossing into it brings into view.
    #[inline]
    fn newly_near(&self, place: UVec2, crossing: Crossing) -> Option<[UVec2; 2]> {
        let ([mut low, mut high], axis) = (self.cells.block_around(place), usize::from(crossing.axis));
        let row = if crossing.forward { high[axis] } else { low[axis] };
        (low[axis], high[axis]) = (row, row);
        (row != place[axis]).then_some([low, high])
    }

    /// Notes any meeting with a missile in `block` that is sooner than the one foreseen.
    #[inline]
    fn look_in(&mut self, block: [UVec2; 2], index: u32, now: f64, flights: &[Flight], world: &World) {
        let (flight, mut soonest) = (&flights[index as usize], self.peers[index as usize].meeting);
        self.cells.each_in(block, |partner| {
            if let Some(time) = meeting_time(flight, &flights[partner as usize], world)
                && (time.max(now), partner) < (soonest.time, soonest.partner)
            {
                soonest =
                    Meeting { time: time.max(now), partner, partner_version: self.peers[partner as usize].version };
            }
        });
        self.peers[index as usize].meeting = soonest;
    }
}

#[inline]
fn next_crossing(flight: &Flight, territory: Aabb, now: f64, world: &World) -> Crossing {
    let path = flight.path(world).after(now - flight.departure);
    let mut soonest = Crossing::NEVER;
    for axis in 0..2 {
        let (at, rate, pull) = (path.origin[axis], path.velocity[axis], path.acceleration[axis]);
        for (forward, gap, sign) in [(false, at - territory.min[axis], 1.0), (true, territory.max[axis] - at, -1.0)] {
            if let Some(after) = first_descent(gap, sign * rate, sign * pull, f64::INFINITY)
                && gap.is_finite()
                && now + after < soonest.time
            {
                soonest = Crossing { time: now + after, axis: axis as u8, forward };
            }
        }
    }
    soonest
}
