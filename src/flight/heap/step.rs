//! Makes a step or a relief: what sleeps, what flies again, and how the rest glide.

use std::ops::Range;

use glam::DVec2;

use super::contacts::{Body, Contacts, GROUND, Neighbours, Task, still_speed, velocity_of};
use super::room::Obstacle;
use super::solution::Solution;
use super::{Bond, Heap, Member, Partner, UNIT_HALVINGS, seconds};
use crate::flight::Flight;
use crate::flight::impulses::Velocity;
use crate::flight::predict::EventTarget;
use crate::geometry::tolerance::TOUCHING_DEPTH;
use crate::geometry::tolerance::heap::{
    FORCE_GROWTH, MOST_SWEEPS, SHIFT_SWEEPS, SINKING, SLEEP_FALLS, SLEEP_SECONDS, SLEEP_STEPS, SQUEEZE_DEPTH,
    STILL_DRIFT, STILL_TURNING, SWERVE,
};
use crate::world::{Budget, Events, Halt, Missile, World};

/// What a step or a relief has done.
pub(in crate::flight) struct Stepped {
    pub now: f64,
    pub changed: Vec<Changed>,
    /// How many neighbours it has tested.
    pub tested: u64,
}

/// A flight that a step has changed.
pub(in crate::flight) struct Changed {
    pub index: u32,
    /// It may meet another before the next step, and so must look for that.
    pub may_meet: bool,
}

/// What a body's contacts were to it.
#[derive(Clone, Copy, Default)]
struct Bearing {
    /// Another held missile is within the margin.
    has_neighbour: bool,
    /// One pushes it.
    is_pressed: bool,
    overlaps: bool,
    /// A surface pushes it.
    leans: bool,
    /// It moves along that surface.
    slides: bool,
    /// That surface moves.
    is_carried: bool,
    /// It closes hard on a surface.
    strikes: bool,
    is_squeezed: bool,
    /// It closes on a missile fast enough that the contact may be hard.
    may_hit: bool,
}

/// A solved step, ready to be carried out.
struct Plan {
    bodies: Vec<Body>,
    solution: Solution,
    bearings: Vec<Bearing>,
    /// Each with the number of the body that is to keep it.
    bonds: Vec<(u32, Bond)>,
    whirl: f64,
    /// Every contact has been brought under the hard speed.
    is_settled: bool,
    tested: u64,
}

impl Heap {
    /// Makes the relief that it needs, or else the step that is due.
    pub(in crate::flight) fn step(
        &mut self,
        flights: &mut [Flight],
        neighbours: &impl Neighbours,
        world: &World,
        events: &mut Events,
    ) -> Stepped {
        let (task, now) = if self.is_crowded() { (Task::Relief, self.crowded_at) } else { (Task::Step, self.due()) };
        let (start, mut changed) = (self.next_step.unwrap_or_default(), Vec::new());
        // The order in which they came must not show in a sum's rounding.
        self.awake.sort_unstable();
        self.crowded.sort_unstable();
        if task == Task::Step {
            let radii = self.awake.iter().map(|&index| flights[index as usize].start.radius);
            self.set_pace(radii.fold(f64::INFINITY, f64::min), now, world);
        }
        let end =
            if task == Task::Step { (start + 1).next_multiple_of(1 << (UNIT_HALVINGS - self.halvings)) } else { start };
        let span = if task == Task::Step { seconds(end - start) } else { self.step_seconds() };
        let plan = loop {
            let mut contacts = Contacts::new(self, flights, neighbours, world, task, now);
            match task {
                Task::Step => self.awake.iter().for_each(|&index| contacts.add(index, 0)),
                Task::Relief => self.crowded.iter().for_each(|&index| contacts.add(index, u32::MAX)),
            }
            let mut solution = contacts.solve(span);
            // Want of room is believed only of a thorough search for it.
            let mut obstacle = |most_sweeps: usize| {
                contacts.solve_shifts(&mut solution, most_sweeps);
                contacts.obstacle(&solution)
            };
            let obstacle = obstacle(SHIFT_SWEEPS).and_then(|_| obstacle(MOST_SWEEPS));
            events.budget.spend(2 * Budget::CONTACT * contacts.bodies.len() as u64);
            match obstacle {
                None => break contacts.plan(solution),
                Some(Obstacle::Hand) => {
                    events.halt(Halt::Stall(now.min(world.time())));
                    return Stepped { now, changed, tested: 0 };
                }
                Some(Obstacle::NoRoom(surplus)) => {
                    changed.push(Changed { index: surplus.index, may_meet: false });
                    self.jam(surplus, flights, now, world, events);
                }
            }
        };
        match task {
            Task::Step => self.finish_step(&plan, start..end, flights, world, &mut changed),
            Task::Relief => self.finish_relief(&plan, now, flights, world, &mut changed),
        }
        Stepped { now, changed, tested: plan.tested }
    }

    fn finish_step(
        &mut self,
        plan: &Plan,
        units: Range<u64>,
        flights: &mut [Flight],
        world: &World,
        changed: &mut Vec<Changed>,
    ) {
        let (now, until, span) = (seconds(units.start), seconds(units.end), plan.solution.horizon);
        // All that are to sleep do so together. Waking some again takes a second solve, which few steps then need.
        let is_bedtime = units.start.is_multiple_of(SLEEP_STEPS << UNIT_HALVINGS);
        let gravity = world.scene().gravity.length();
        self.awake.clear();
        for (number, body) in plan.bodies.iter().enumerate().skip(1) {
            let (index, bearing, flight) = (body.index, plan.bearings[number], &mut flights[body.index as usize]);
            let Some(member) = self.members[index as usize].as_deref_mut() else { continue };
            let is_woken = !std::mem::replace(&mut member.is_awake, true);
            if bearing.is_pressed || is_woken {
                member.pressed = now;
            }
            if !bearing.is_squeezed || is_woken {
                member.had_room = now;
            }
            let is_lonely = member.is_lonely(now);
            let flies = if bearing.leans { is_lonely && bearing.slides } else { is_lonely || !bearing.has_neighbour };
            if flies && !bearing.overlaps {
                flight.release(body.missile, now, world);
                (self.members[index as usize], self.count) = (None, self.count - 1);
                changed.push(Changed { index, may_meet: true });
                continue;
            }
            let radius = body.missile.radius;
            member.core = core(body, bearing);
            (member.hits, member.numb_until) = (0, f64::NEG_INFINITY);
            member.bonds.clear();
            member.brake = plan.solution.brakes[number];
            let (mut velocity, mut drift) = (plan.solution.velocities[number], plan.solution.shifts[number] / span);
            let (still, sleep_seconds) = (still_speed(radius, gravity), sleep_seconds(radius, gravity));
            let turning = (velocity.rim - velocity_of(&body.missile).rim).abs();
            let has_moved = body.missile.position.distance(member.anchor) > STILL_DRIFT * still * sleep_seconds
                || velocity.linear.length() > still
                || turning * sleep_seconds > STILL_TURNING * still * span;
            if has_moved || is_woken || bearing.is_carried || bearing.is_squeezed {
                (member.stirred, member.anchor) = (now, body.missile.position);
            }
            if is_bedtime && now - member.stirred >= sleep_seconds {
                // One that turns on the spot with nothing to stop it goes on turning.
                let rim = if velocity.rim.abs() > still { velocity.rim } else { 0.0 };
                (velocity, drift) = (Velocity { linear: DVec2::ZERO, rim }, DVec2::ZERO);
                (member.until, member.is_awake) = (f64::INFINITY, false);
            } else {
                member.until = until;
                self.awake.push(index);
            }
            member.acceleration = (velocity.linear - body.missile.velocity) / span;
            let swerves = flight.start.velocity.distance(velocity.linear + drift) * span >= SWERVE * radius;
            member.launch(flight, body, velocity, drift, now, world);
            changed.push(Changed { index, may_meet: swerves || bearing.may_hit || body.may_meet });
        }
        for &(number, bond) in &plan.bonds {
            self.member_mut(plan.bodies[number as usize].index).into_iter().for_each(|member| member.bonds.push(bond));
        }
        for body in plan.bodies.iter().filter(|_| is_bedtime) {
            let sleeper = self.member_mut(body.index).filter(|member| !member.is_awake);
            sleeper.into_iter().for_each(|it| it.predict_bump(&flights[body.index as usize], now, world));
        }
        (self.whirl, self.earliest_step) = (plan.whirl, units.start + 1);
        self.next_step = (!self.awake.is_empty()).then_some(units.end);
    }

    fn finish_relief(
        &mut self,
        plan: &Plan,
        now: f64,
        flights: &mut [Flight],
        world: &World,
        changed: &mut Vec<Changed>,
    ) {
        let (horizon, until, span) = (plan.solution.horizon, self.due(), self.step_seconds());
        let members = plan.bodies.iter().filter_map(|body| self.member(body.index));
        let last = members.map(|member| member.relieved).fold(f64::NEG_INFINITY, f64::max);
        // Without this, a pile that no relief can settle would be relieved again and again at one instant.
        let numb_until = if plan.is_settled && now - last > horizon / 16.0 { f64::NEG_INFINITY } else { now + horizon };
        for (number, body) in plan.bodies.iter().enumerate().skip(1) {
            let (index, flight) = (body.index, &mut flights[body.index as usize]);
            self.rouse(index, flight, now, world);
            let Some(member) = self.member_mut(index) else { continue };
            (member.until, member.hits, member.relieved, member.numb_until) = (until, 0, now, numb_until);
            member.core = member.core.min(body.missile.radius * (1.0 - SINKING));
            let (velocity, drift) = (plan.solution.velocities[number], plan.solution.shifts[number] / span);
            member.launch(flight, body, velocity, drift, now, world);
            changed.push(Changed { index, may_meet: true });
        }
        self.crowded.clear();
    }
}

/// The radius at which a body's glide is to meet surfaces. It may sink a little into one that it lies on.
fn core(body: &Body, bearing: Bearing) -> f64 {
    let (radius, height) = (body.missile.radius, body.height.min(body.missile.radius));
    let lies = !bearing.strikes && (bearing.leans || height < radius);
    if lies { (height - SINKING * radius).max(0.9 * height) } else { height }
}

/// How long a missile must have been still to sleep.
fn sleep_seconds(radius: f64, gravity: f64) -> f64 {
    if gravity > 0.0 { SLEEP_SECONDS.max(SLEEP_FALLS * (radius / gravity).sqrt()) } else { SLEEP_SECONDS }
}

impl Member {
    /// Sets its flight gliding from where `body` stands.
    fn launch(&mut self, flight: &mut Flight, body: &Body, velocity: Velocity, drift: DVec2, now: f64, world: &World) {
        let (glide, spin) = (velocity.linear + drift, (velocity.rim / body.missile.radius).to_degrees());
        self.velocity = velocity.linear;
        flight.hold(Missile { velocity: glide, spin, ..body.missile }, now, world);
        if !self.is_awake || glide.length() * (self.until - now) < body.least_height - self.core {
            self.bump = (f64::INFINITY, EventTarget::Nothing);
        } else {
            self.predict_bump(flight, now, world);
        }
    }
}

impl<N: Neighbours> Contacts<'_, N> {
    /// Sums up what each body's contacts were to it.
    fn plan(self, solution: Solution) -> Plan {
        let Solution { horizon, velocities, contacts, .. } = &solution;
        let mut bearings = vec![Bearing::default(); self.bodies.len()];
        let (mut bonds, mut whirl, mut is_settled) = (Vec::with_capacity(2 * contacts.len()), 0.0_f64, true);
        for solved in contacts {
            let (contact, [one, other]) =
                (&self.list[solved.place as usize], [solved.bodies[0] as usize, solved.bodies[1] as usize]);
            let (is_loaded, hard) = (solved.impulse.x > 0.0, self.heap.hard_speed(contact.radius));
            is_settled &= solved.approach - contact.gap.max(0.0) / horizon < hard;
            let touch = self.touch(contact);
            for side in [one, other] {
                let bearing = &mut bearings[side];
                bearing.overlaps |= contact.gap < -0.5 * TOUCHING_DEPTH * contact.radius;
                bearing.is_squeezed |= solved.squeeze > SQUEEZE_DEPTH * contact.radius;
                if touch.is_none() {
                    bearing.has_neighbour = true;
                    bearing.is_pressed |= is_loaded;
                    bearing.may_hit |= solved.approach > 0.9 * hard;
                }
            }
            bearings[one].strikes |= touch.is_some() && contact.is_event;
            if !is_loaded {
                continue;
            }
            if let Some(touch) = touch {
                let (bearing, velocity) = (&mut bearings[one], velocities[one].linear);
                bearing.leans = true;
                bearing.slides |= velocity.distance(touch.velocity)
                    > still_speed(contact.radius, self.world.scene().gravity.length());
                bearing.is_carried |= touch.velocity != DVec2::ZERO;
                whirl = whirl.max(touch.whirl(velocity));
            }
            // A force that has leapt is an impact's, which is over.
            let mass = |number: usize| if number == GROUND as usize { 0.0 } else { self.bodies[number].missile.mass };
            let weight = mass(one).max(mass(other)) * self.heap.least_pull(contact.radius);
            let most = FORCE_GROWTH.0 * contact.force.x + FORCE_GROWTH.1 * weight;
            let force = solved.impulse * (most / solved.impulse.x).min(1.0 / horizon);
            bonds.push((solved.bodies[0], Bond { with: contact.partner, force }));
            if other != GROUND as usize {
                bonds.push((solved.bodies[1], Bond { with: Partner::Missile(self.bodies[one].index), force }));
            }
        }
        Plan { bodies: self.bodies, solution, bearings, bonds, whirl, is_settled, tested: self.tested }
    }
}
