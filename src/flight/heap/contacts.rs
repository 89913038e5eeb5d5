//! The missiles that take part in a step, and what each touches or may come to touch in it.

use glam::DVec2;

use super::{Heap, Member, Partner};
use crate::flight::Flight;
use crate::flight::impulses::Velocity;
use crate::geometry::tolerance::heap::{
    BRAKING_MISSILES, MARGINS, SLOP, STILL_RADII_A_SECOND, STILL_SPEED, SURFACE_MARGIN, SWERVE,
};
use crate::world::{Missile, Touch, World};

/// Finds flights by where they are.
pub(in crate::flight) trait Neighbours {
    /// Shows `visit` the index of each flight that is within `margin` of `missile`, whose own is `index`, or that it
    /// would look at for a meeting; and perhaps some others.
    fn each_near(&self, index: u32, missile: &Missile, margin: f64, visit: impl FnMut(u32));
}

/// The number of the body that stands for every surface and sleeper.
pub(super) const GROUND: u32 = 0;

/// What is being solved for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    /// Gravity acts for the step's time, and hard contacts are left to be events.
    Step,
    /// Every contact is stopped, however hard.
    Relief,
}

/// A held missile in a step.
#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The index of its flight.
    pub index: u32,
    /// It wakes the sleepers that are up to this many contacts away.
    wakes_within: u32,
    /// As the step starts, with its true velocity.
    pub missile: Missile,
    pub inverse_mass: f64,
    /// A missile that is not in contact with it is free, or on course to meet it.
    pub may_meet: bool,
    /// It has pressed on no other for a while.
    pub is_lonely: bool,
    /// The force with which other missiles pressed on it in the last step, if there were enough of them to brake it.
    pub load: f64,
    /// The least height of its centre over any surface.
    pub height: f64,
    /// The least that a moving surface could leave of that in the step.
    pub least_height: f64,
}

/// A body and something close to it.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub body: u32,
    pub partner: Partner,
    /// For a surface, its place among the touches.
    pub touch: u32,
    /// Points to the body.
    pub normal: DVec2,
    /// Negative if they overlap.
    pub gap: f64,
    /// That of the smaller missile.
    pub radius: f64,
    /// Its force in the last step.
    pub force: DVec2,
    /// It closes hard as a step starts, and so is left to be an event.
    pub is_event: bool,
}

/// The bodies and contacts of a step, which grow as sleepers are woken. Nothing in the heap changes meanwhile.
pub(super) struct Contacts<'a, N> {
    pub heap: &'a Heap,
    pub flights: &'a [Flight],
    neighbours: &'a N,
    pub world: &'a World,
    pub task: Task,
    pub now: f64,
    /// The first is the ground.
    pub bodies: Vec<Body>,
    /// The radius of the smallest.
    pub least_radius: f64,
    /// Each flight's number as a body.
    numbers: Vec<u32>,
    /// How many bodies have had their contacts found.
    searched: usize,
    pub list: Vec<Contact>,
    pub touches: Vec<Touch>,
    /// How many neighbours have been tested.
    pub tested: u64,
    /// Scratch: the held flights within the margin of one body.
    close: Vec<u32>,
}

/// The speed under which a missile is still.
#[inline]
pub(super) fn still_speed(radius: f64, gravity: f64) -> f64 {
    (STILL_SPEED * (gravity * radius).sqrt()).max(STILL_RADII_A_SECOND * radius)
}

#[inline]
pub(super) fn velocity_of(missile: &Missile) -> Velocity {
    Velocity { linear: missile.velocity, rim: missile.spin.to_radians() * missile.radius }
}

impl Body {
    fn new(index: u32, missile: Missile) -> Self {
        Self {
            index,
            wakes_within: 0,
            missile,
            inverse_mass: 1.0 / missile.mass,
            may_meet: false,
            is_lonely: false,
            load: 0.0,
            height: f64::INFINITY,
            least_height: missile.radius * (1.0 + SURFACE_MARGIN),
        }
    }
}

impl<'a, N: Neighbours> Contacts<'a, N> {
    /// For a heap that is not empty.
    pub fn new(
        heap: &'a Heap,
        flights: &'a [Flight],
        neighbours: &'a N,
        world: &'a World,
        task: Task,
        now: f64,
    ) -> Self {
        let mut bodies = Vec::with_capacity(heap.awake.len() + 1);
        let ground = Missile { velocity: DVec2::ZERO, spin: 0.0, mass: f64::INFINITY, ..flights[0].start };
        bodies.push(Body::new(u32::MAX, ground));
        let (numbers, list) = (vec![GROUND; heap.members.len()], Vec::with_capacity(3 * heap.awake.len()));
        let (least_radius, searched, touches, close) = (f64::INFINITY, 1, Vec::new(), Vec::new());
        Self {
            heap,
            flights,
            neighbours,
            world,
            task,
            now,
            bodies,
            least_radius,
            numbers,
            searched,
            list,
            touches,
            tested: 0,
            close,
        }
    }

    /// The number of the body that a contact is with.
    #[inline]
    pub fn number(&self, partner: Partner) -> u32 {
        if let Partner::Missile(index) = partner { self.numbers[index as usize] } else { GROUND }
    }

    #[inline]
    pub fn member(&self, number: u32) -> Option<&'a Member> {
        self.heap.member(self.bodies[number as usize].index)
    }

    /// The surface that a contact is with, if it is not with a missile.
    #[inline]
    pub fn touch(&self, contact: &Contact) -> Option<&Touch> {
        matches!(contact.partner, Partner::Surface { .. }).then(|| &self.touches[contact.touch as usize])
    }

    /// Makes a body of the flight at `index`, if it is held and is not one yet. It will wake the sleepers that are up
    /// to `wakes_within` contacts away.
    #[inline]
    pub fn add(&mut self, index: u32, wakes_within: u32) {
        if let Some(member) = self.heap.member(index)
            && self.numbers[index as usize] == GROUND
        {
            let missile =
                Missile { velocity: member.velocity, ..self.flights[index as usize].at(self.world, self.now) };
            let pressing = member.bonds.iter().filter(|bond| matches!(bond.with, Partner::Missile(_)));
            let (count, load) = pressing.fold((0, 0.0), |(count, load), bond| (count + 1, load + bond.force.x));
            let (load, is_lonely) = (if count >= BRAKING_MISSILES { load } else { 0.0 }, member.is_lonely(self.now));
            self.numbers[index as usize] = self.bodies.len() as u32;
            self.bodies.push(Body { wakes_within, load, is_lonely, ..Body::new(index, missile) });
            self.least_radius = self.least_radius.min(missile.radius);
        }
    }

    /// Finds the contacts of the bodies that have been added, and of the sleepers that those wake.
    pub fn search(&mut self) {
        while let Some(body) = self.bodies.get(self.searched) {
            let number = self.searched as u32;
            if let Some(member) = self.heap.member(body.index) {
                self.find_missiles(number, member);
                self.find_surfaces(number, member);
            }
            self.searched += 1;
        }
    }

    #[inline]
    fn is_event(&self, approach: f64, radius: f64) -> bool {
        self.task == Task::Step && approach > self.heap.hard_speed(radius)
    }

    fn find_missiles(&mut self, number: u32, member: &Member) {
        let Body { index, missile, wakes_within, .. } = self.bodies[number as usize];
        let (heap, flights, now, margin) = (self.heap, self.flights, self.now, MARGINS[self.task as usize]);
        let (seconds, glide) = (heap.step_seconds(), flights[index as usize].start.velocity);
        let moves = heap.awake.len() < heap.count
            && missile.velocity.length() > still_speed(missile.radius, self.world.scene().gravity.length());
        if moves {
            // It may have left them already.
            member.partners().for_each(|partner| self.add(partner, wakes_within.saturating_sub(1)));
        }
        let (mut close, mut may_meet) = (std::mem::take(&mut self.close), false);
        self.neighbours.each_near(
            index,
            &missile,
            margin * missile.radius,
            #[inline(always)]
            |other| {
                let flight = &flights[other as usize];
                let Missile { position, velocity, radius, .. } = flight.start;
                let apart = missile.position.distance_squared(position + velocity * (now - flight.departure));
                let within = |gap: f64| apart < (missile.radius + radius + gap) * (missile.radius + radius + gap);
                let is_close = within(margin * missile.radius.min(radius));
                let closing = (glide - velocity).abs().element_sum() * seconds + SWERVE * (missile.radius + radius);
                may_meet |= !flight.is_held() | (!is_close & within(closing));
                self.tested += 1;
                close.push(other);
                close.truncate(close.len() - usize::from(!(is_close & flight.is_held())));
            },
        );
        self.bodies[number as usize].may_meet = may_meet;
        // The order of the cells must not show in a sum's rounding.
        close.sort_unstable();
        for other in close.drain(..) {
            let (flight, other_number) = (&flights[other as usize], self.numbers[other as usize]);
            if (GROUND + 1..=number).contains(&other_number) || flight.is_gone() {
                continue;
            }
            let offset = missile.position - (flight.start.position + flight.start.velocity * (now - flight.departure));
            let (distance, radius) = (offset.length(), missile.radius.min(flight.start.radius));
            let normal = if distance > 0.0 { offset * distance.recip() } else { DVec2::Y };
            let (gap, partner) = (distance - (missile.radius + flight.start.radius), Partner::Missile(other));
            let approach = normal.dot(self.bodies[other_number as usize].missile.velocity - missile.velocity);
            let (force, is_event) = (member.force_with(partner), self.is_event(approach, radius));
            self.list.push(Contact { body: number, partner, touch: 0, normal, gap, radius, force, is_event });
            let is_reached = moves && gap < SLOP * radius + approach.max(0.0) * seconds;
            if other_number == GROUND && (wakes_within > 0 || is_reached || gap < -2.0 * SLOP * radius) {
                self.add(other, wakes_within.saturating_sub(1));
            }
        }
        self.close = close;
    }

    fn find_surfaces(&mut self, number: u32, member: &Member) {
        let missile = self.bodies[number as usize].missile;
        let (radius, seconds, margin) = (missile.radius, self.heap.step_seconds(), MARGINS[self.task as usize]);
        self.world.touches(&missile, self.now, seconds, margin.max(SURFACE_MARGIN) * radius, |touch| {
            let (body, Touch { normal, gap, reflector, surface, .. }) = (&mut self.bodies[number as usize], touch);
            body.height = body.height.min(radius + gap);
            body.least_height = body.least_height.min(radius + gap - touch.top_speed * seconds);
            let partner = Partner::Surface { reflector, surface };
            let mut known = self.list.iter().rev().take_while(|contact| contact.body == number);
            if gap < margin.max(SURFACE_MARGIN) * radius && !known.any(|contact| contact.partner == partner) {
                let is_event = self.is_event(normal.dot(touch.velocity - missile.velocity), radius);
                let (force, place) = (member.force_with(partner), self.touches.len() as u32);
                self.list.push(Contact { body: number, partner, touch: place, normal, gap, radius, force, is_event });
                self.touches.push(touch);
            }
        });
    }
}
