//! Missiles in lasting contact, which have no next event to fly to.
//!
//! A missile that keeps colliding with no room between is *held*, and so is any that then touches one. The held
//! advance together by small steps, in straight lines. Their steps keep to a grid in time of their own, so the tick
//! rate has no effect on them. One that comes clear flies exactly again, and when all are still they sleep.

mod body;
mod contacts;
mod solver;

use glam::DVec2;

use super::Flight;
use crate::geometry::tolerance::heap::{
    CRUSH_DEPTH, DAMPING, LONELY_SECONDS, LONELY_SPEED, MAX_HALVINGS, MAX_TRAVEL, MIN_TRAVEL, SLEEP_SECONDS,
    SLEEP_SPEED, STEPS_A_FALL, STEPS_A_SECOND,
};
use crate::world::{EventKind, Events, Missile, Object, World};
use body::Body;
use contacts::Contacts;

/// Steps start and end on whole numbers of this many to a second.
const UNITS_A_SECOND: u64 = STEPS_A_SECOND << UNIT_HALVINGS;
const UNIT_HALVINGS: u32 = 12;
/// How often one step may start over.
const MAX_TRIES: u32 = 3;

/// Every missile that is held.
#[derive(Clone, Default)]
pub(crate) struct Heap {
    /// By id.
    members: Vec<Member>,
    /// When the next step starts, in units, unless it sleeps.
    next_step: Option<u64>,
    /// When the last one started, and how often it has been made.
    last_step: (u64, u32),
    /// When something last moved or arrived.
    stirred: f64,
    contacts: Contacts,
}

#[derive(Clone, Copy)]
struct Member {
    id: u32,
    /// Where its flight was last seen in the store.
    flight: u32,
    /// The true one. Its flight's also carries the parting of overlaps, and a newcomer's waits for the next step.
    velocity: DVec2,
    /// What it had as the last step started.
    old_velocity: DVec2,
    /// When it last pressed on another missile.
    pressed: f64,
}

fn seconds(units: u64) -> f64 {
    units as f64 / UNITS_A_SECOND as f64
}

/// The seconds in which gravity would move a missile by half its radius: the scale of a heap's time.
fn fall_time(radius: f64, world: &World) -> f64 {
    (radius / world.scene().gravity.length()).sqrt()
}

impl Heap {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// When its next step starts.
    #[inline]
    pub fn due(&self) -> f64 {
        self.next_step.map_or(f64::INFINITY, seconds)
    }

    /// Sees to it that a step comes soon after `time`.
    pub fn wake(&mut self, time: f64) {
        self.stirred = time;
        if self.next_step.is_none() && !self.is_empty() {
            self.next_step = Some((time * UNITS_A_SECOND as f64) as u64 + 1);
        }
    }

    /// If a step has started at this very `time`, has it made again. Parting its overlaps has put a member on a free
    /// missile, which must be parted too.
    pub fn take_back_step(&mut self, time: f64) {
        let (start, tries) = self.last_step;
        if seconds(start) == time && self.next_step != Some(start) && (1..MAX_TRIES).contains(&tries) {
            self.next_step = Some(start);
            self.members.iter_mut().for_each(|member| member.velocity = member.old_velocity);
        }
    }

    /// Takes in the missile whose flight has this index, or notes its new velocity.
    pub fn hold(&mut self, missile: &Missile, flight: u32, time: f64) {
        let member = Member {
            id: missile.id,
            flight,
            velocity: missile.velocity,
            old_velocity: missile.velocity,
            pressed: time,
        };
        match self.find(missile.id) {
            Ok(place) => self.members[place] = member,
            Err(place) => self.members.insert(place, member),
        }
        self.wake(time);
    }

    /// A flight's missile at `time`, with its true velocity if it is held.
    #[inline]
    pub fn missile(&self, flight: &Flight, time: f64, world: &World) -> Missile {
        let missile = flight.at(world, time);
        self.member(flight).map_or(missile, |member| Missile { velocity: member.velocity, ..missile })
    }

    /// The same as a tick ends. A step that starts just then has not yet changed its velocity.
    #[inline]
    pub fn shown(&self, flight: &Flight, world: &World) -> Missile {
        let missile = flight.at(world, world.time());
        let velocity =
            |member: &Member| if flight.departure < world.time() { member.velocity } else { member.old_velocity };
        self.member(flight).map_or(missile, |member| Missile { velocity: velocity(member), ..missile })
    }

    #[inline]
    fn member(&self, flight: &Flight) -> Option<&Member> {
        flight.is_held().then(|| self.find(flight.start.id).ok())?.map(|place| &self.members[place])
    }

    pub fn holds(&self, flight: &Flight) -> bool {
        self.member(flight).is_some()
    }

    fn find(&self, id: u32) -> Result<usize, usize> {
        self.members.binary_search_by_key(&id, |member| member.id)
    }

    /// Makes the step that is due, and returns the indices of the flights that it changed.
    pub fn step(&mut self, flights: &mut [Flight], world: &World, events: &mut Events) -> Vec<u32> {
        let (now, Some(start)) = (self.due(), self.next_step.take()) else { return Vec::new() };
        self.last_step = (start, if self.last_step.0 == start { self.last_step.1 + 1 } else { 1 });
        self.members.retain_mut(|member| member.locate(flights));
        let changed: Vec<_> = self.members.iter().map(|member| member.flight).collect();
        let mut bodies: Vec<_> =
            changed.iter().map(|&index| Body::new(&self.missile(&flights[index as usize], now, world))).collect();
        if bodies.is_empty() {
            return changed;
        }
        let (units, travel) = self.plan_and_part(start, &mut bodies, world);
        let dt = seconds(units);
        self.solve(&mut bodies, dt, travel, world);

        let is_still = |body: &Body| body.travel() <= SLEEP_SPEED * body.radius / fall_time(body.radius, world) * dt;
        if world.space().has_motion() || !bodies.iter().all(is_still) {
            self.stirred = now;
        }
        let sleeps = now - self.stirred >= SLEEP_SECONDS;
        let mut bodies = bodies.iter();
        self.members.retain_mut(|member| {
            let flight = &mut flights[member.flight as usize];
            bodies.next().is_some_and(|body| member.launch(flight, body, now, (!sleeps).then_some(dt), world, events))
        });
        self.next_step = (!sleeps && !self.is_empty()).then_some(start + units);
        changed
    }

    /// Plans the step and parts the overlaps that it starts with, again if that has moved a body near another.
    fn plan_and_part(&mut self, start: u64, bodies: &mut [Body], world: &World) -> (u64, f64) {
        let mut tries = 0;
        loop {
            let (units, travel) = self.plan(start, bodies, world);
            let Contacts { list, surfaces: [surfaces, _], .. } = &mut self.contacts;
            tries += 1;
            if solver::part_newcomers(bodies, list, world.scene().gravity, surfaces) <= travel || tries == MAX_TRIES {
                return (units, travel);
            }
        }
    }

    /// Finds the contacts for the longest step from `start` in which nothing goes far. Returns its length in units,
    /// and how far a body may go in it.
    fn plan(&mut self, start: u64, bodies: &mut [Body], world: &World) -> (u64, f64) {
        let (now, radius) = (seconds(start), bodies.iter().map(|body| body.radius).fold(f64::INFINITY, f64::min));
        let halvings_for = |dt: f64| {
            (0..UNIT_HALVINGS).take_while(|count| dt * ((STEPS_A_SECOND << count) as f64) < 1.0).count() as u32
        };
        let calm = halvings_for(fall_time(radius, world) / STEPS_A_FALL);
        let mut speed = bodies.iter().map(|body| body.velocity.length_squared()).fold(0.0, f64::max).sqrt();
        loop {
            let halvings = halvings_for(MAX_TRAVEL * radius / speed).clamp(calm, calm + MAX_HALVINGS);
            let whole = 1 << UNIT_HALVINGS.saturating_sub(halvings);
            let units = whole - start % whole;
            let dt = seconds(units);
            let travel = (2.0 * speed * dt).clamp(MIN_TRAVEL * radius, MAX_TRAVEL * radius);
            // A reflector that closes in sets the pace too.
            match self.contacts.find(bodies, now, dt, travel, world) {
                closing if closing > 1.5 * speed && closing * dt > travel / 2.0 => speed = closing,
                _ => return (units, travel),
            }
        }
    }

    /// Leaves each body with its new velocity, and where it is to be at the end of the step.
    fn solve(&mut self, bodies: &mut [Body], dt: f64, travel: f64, world: &World) {
        let gravity = world.scene().gravity;
        bodies.iter_mut().for_each(|body| body.velocity += gravity * dt);
        solver::solve_velocities(bodies, &mut self.contacts.list, dt, gravity);
        self.contacts.remember(bodies, dt, gravity);
        for body in bodies.iter_mut() {
            // Without this, smooth balls in a smooth bowl would slosh for ever.
            let is_damped = body.support > 0.5 * gravity.length() * dt
                && (body.pressed_by >= 2 || body.is_slow(LONELY_SPEED, fall_time(body.radius, world)));
            let kept = if is_damped { 1.0 / (1.0 + DAMPING * dt / fall_time(body.radius, world)) } else { 1.0 };
            body.velocity = (body.velocity * kept).clamp_length_max(travel / dt + gravity.length() * dt);
            body.spin *= kept;
            body.end = body.position + body.velocity * dt;
        }
        solver::solve_positions(bodies, &self.contacts.list, gravity, &self.contacts.surfaces[1]);
    }
}

impl Member {
    /// Finds its flight, which a compaction may have moved, and says whether that is still alive.
    fn locate(&mut self, flights: &[Flight]) -> bool {
        if flights.get(self.flight as usize).is_none_or(|flight| flight.start.id != self.id) {
            let Ok(index) = flights.binary_search_by_key(&self.id, |flight| flight.start.id) else { return false };
            self.flight = index as u32;
        }
        !flights[self.flight as usize].is_gone()
    }

    /// Sets its flight going for a step of `dt`, or standing if there is none. Says whether it is still held.
    fn launch(
        &mut self,
        flight: &mut Flight,
        body: &Body,
        now: f64,
        dt: Option<f64>,
        world: &World,
        events: &mut Events,
    ) -> bool {
        let missile = Missile { position: body.position, velocity: self.velocity, ..flight.at(world, now) };
        if body.pressed_by > 0 {
            self.pressed = now;
        }
        if let Some(reflector) = body.pusher.filter(|_| body.end_depth > CRUSH_DEPTH * body.radius) {
            flight.end_with(EventKind::Jammed, &missile, Object::Reflector(reflector), now, events);
            return false;
        }
        let rolls_away =
            now - self.pressed > LONELY_SECONDS && !body.is_slow(LONELY_SPEED, fall_time(body.radius, world));
        if body.is_clear && body.pressed_by == 0 && (body.support == 0.0 || rolls_away) && dt.is_some() {
            flight.release(missile, now, world);
            return false;
        }
        let (velocity, spin, glide) = match dt {
            Some(dt) => (body.velocity, body.spin.to_degrees(), (body.end - body.position) / dt),
            None => (DVec2::ZERO, 0.0, DVec2::ZERO),
        };
        (self.old_velocity, self.velocity) = (self.velocity, velocity);
        flight.hold(Missile { velocity: glide, spin, ..missile }, now, world);
        true
    }
}
