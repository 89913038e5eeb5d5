//! Exact collisions between missiles: one queue, in time order, over a grid of who is near whom.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, UVec2};

use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Bounds, Path, Sweep, first_descent};
use crate::model::cells::Cells;
use crate::model::flight::{Flight, Scope, deadline};
use crate::model::foresight::What;
use crate::model::rebound::{collide, is_soft};
use crate::model::swarm::Swarm;
use crate::world::{EventKind, Events, Object, World};

/// The grid is fitted to the missiles again after this many ticks.
const TICKS_A_GRID: u64 = 120;

/// Who will meet whom. It runs parallel to the flights.
#[derive(Clone)]
pub(super) struct Crowd {
    cells: Cells,
    peers: Vec<Peer>,
    /// This tick's events: the bits of a time, which sort as times do, and a flight's index.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    expires: u64,
    most_missiles: usize,
    most_radius: f64,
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
}

impl Crowd {
    /// A grid over where `flights` are heading. It takes them in at its first step.
    pub fn new(flights: &[Flight], world: &World) -> Self {
        let (start, expires) = (world.time_at(world.tick() - 1), world.tick() + TICKS_A_GRID);
        let (end, half) = (world.time_at(expires), world.scene().arena.size / 2.0);
        let living = flights.iter().filter(|flight| !flight.is_gone());
        let reached =
            living.clone().map(|flight| flight.path(world).bounds(start - flight.departure, end - flight.departure));
        let bounds = reached.fold(Bounds::EMPTY, Bounds::union).intersection(Bounds { min: -half, max: half });
        let most_radius = living.map(|flight| flight.sweep(world).radius).fold(0.0, f64::max);
        Self {
            cells: Cells::new(bounds, flights.len(), most_radius),
            peers: Vec::with_capacity(flights.len()),
            queue: BinaryHeap::new(),
            expires,
            most_missiles: 2 * flights.len(),
            most_radius,
        }
    }

    /// Whether its grid will still do, with the flights fired since it was made.
    pub fn suits(&self, flights: &[Flight], world: &World) -> bool {
        world.tick() < self.expires
            && flights.len() <= self.most_missiles
            && flights[self.peers.len()..].iter().all(|flight| flight.start.radius <= self.most_radius)
    }

    pub fn step(&mut self, swarm: &mut Swarm<Flight>, world: &World, events: &mut Events) {
        let start = world.time_at(world.tick() - 1);
        for index in self.peers.len()..swarm.members.len() {
            self.take_in(index as u32, start, swarm, world);
        }
        let mut queue = std::mem::take(&mut self.queue).into_vec();
        swarm.each_due(world.time(), |index| {
            queue.push(Reverse((self.due(index as u32, swarm).to_bits(), index as u32)))
        });
        queue.retain(|Reverse((time, _))| f64::from_bits(*time) <= deadline(world.time()));
        self.queue = queue.into();
        while let Some(Reverse((time, index))) = self.queue.pop() {
            if self.due(index, swarm).to_bits() == time {
                self.take_next(index, f64::from_bits(time), swarm, world, events);
            }
        }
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
            self.queue.push(Reverse((due.to_bits(), index)));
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
        let (axis, forward) = (usize::from(peer.crossing.axis), peer.crossing.forward);
        self.cells.remove(index, peer.place);
        peer.place[axis] = if forward { peer.place[axis] + 1 } else { peer.place[axis] - 1 };
        self.cells.insert(index, peer.place);
        peer.crossing = next_crossing(&flights[index as usize], self.cells.territory(peer.place), now, world);
        // Only the far row of the new block is news.
        let [mut low, mut high] = self.cells.block_around(peer.place);
        let row = if forward { high[axis] } else { low[axis] };
        if row != peer.place[axis] {
            (low[axis], high[axis]) = (row, row);
            self.look_in([low, high], index, now, flights, world);
        }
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

/// When two flights touch. They fall alike, so each sees the other fly straight. A flight never meets itself.
#[inline]
fn meeting_time(one: &Flight, other: &Flight, world: &World) -> Option<f64> {
    let start = one.departure.max(other.departure);
    let (one, other) = (one.at(world, start), other.at(world, start));
    let path = Path { origin: one.position, velocity: one.velocity, acceleration: DVec2::ZERO };
    // The clock's own rounding moves them too.
    let rounding = world.layout().rounding + ROUNDING * start * (one.velocity - other.velocity).abs().element_sum();
    let sweep = Sweep::new(path, one.radius + other.radius, rounding).relative_to(other.position, other.velocity);
    sweep.line_meets_disc(DVec2::ZERO, 0.0).map(|after| start + after)
}

fn meet(flights: [&mut Flight; 2], time: f64, world: &World, events: &mut Events) {
    let [mut one, mut other] = [flights[0].at(world, time), flights[1].at(world, time)];
    let flown = time - flights[0].departure.max(flights[1].departure);
    let approach = collide(&mut one, &mut other);
    let gravity = world.scene().gravity;
    let is_resting = gravity != DVec2::ZERO && is_soft(approach, flown, gravity, 0.0);
    let reported = time.min(world.time());
    for (flight, (missile, partner)) in flights.into_iter().zip([(one, other.id), (other, one.id)]) {
        if !is_resting {
            events.report(reported, EventKind::Collide, &missile, Object::Missile(partner));
        }
        if flight.jams(time - flight.departure, false, world) {
            flight.end_with(EventKind::Jammed, &missile, Object::Missile(partner), reported, events);
        } else {
            flight.depart(missile, time, world, Scope::Everything);
        }
    }
}

#[inline]
fn next_crossing(flight: &Flight, territory: Bounds, now: f64, world: &World) -> Crossing {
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
