//! Missiles in lasting contact, which have no next event to fly to.
//!
//! A missile that keeps colliding with no room between is *held*, and so is any that comes to lie against one. The held
//! *glide* in straight lines from one step to the next. The work is split by the speed at which a contact closes:
//!
//! - A *soft* contact belongs to the step, which stops all of them together.
//! - A *hard* one is an event at its own time, with restitution, as it is for a free missile. So no speed is too high.
//! - Where hard hits come too thick, as when a wall rams a pile, a *relief* stops them all together in mid-step.
//!
//! Every rule goes by relative speeds. Steps keep to a grid in time of their own, so the tick rate has no effect on
//! them. A missile that comes clear flies exactly again, and one that is still sleeps.

mod bump;
mod contacts;
mod room;
mod solution;
mod step;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::predict::EventTarget;
use super::{Flight, MissileStore};
use crate::geometry::tolerance::heap::{
    CALM_SECONDS, HARD_DEPTH, HARD_RADII_A_SECOND, HARD_STEPS, LONELY_SECONDS, MAX_HITS, STEPS_A_FALL, STEPS_A_SECOND,
    STEPS_A_WHIRL, SURFACE_MARGIN,
};
use crate::world::{Change, ChangeKind, Missile, World};
pub(super) use contacts::Neighbours;
pub(super) use step::Stepped;

/// Steps start and end on whole numbers of this many to a second.
const UNITS_A_SECOND: u64 = STEPS_A_SECOND << UNIT_HALVINGS;
const UNIT_HALVINGS: u32 = 13;

/// Every missile that is held.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Heap {
    /// By the index of their flights.
    members: Vec<Option<Box<Member>>>,
    count: usize,
    /// The members that the next step is for.
    awake: Vec<u32>,
    /// When the next step starts, in units, unless all sleep.
    next_step: Option<u64>,
    /// The soonest that a step may start, in units: after the last one did.
    earliest_step: u64,
    /// How often the longest step has been halved to give the present one.
    halvings: u32,
    /// The greatest acceleration that a curved or spinning surface gave a member in the last step.
    whirl: f64,
    /// What gravity, or that acceleration, adds to a speed in a step of a heap that is not calm.
    speed_a_step: f64,
    /// When a member was last hit.
    last_hit: f64,
    /// The members that have been hit too often since they were last solved for, and when the last of them was.
    crowded: Vec<u32>,
    crowded_at: f64,
}

/// What the heap keeps of a missile, beside its flight.
#[derive(Clone, Serialize, Deserialize)]
struct Member {
    id: u32,
    /// When its glide ends, which for a sleeper is never.
    until: f64,
    /// Its true velocity then. That of its flight also carries the parting of overlaps.
    velocity: DVec2,
    /// How its true velocity changes on the way there.
    acceleration: DVec2,
    /// Whether it is in the list of the awake.
    is_awake: bool,
    /// The radius at which its glide meets surfaces. It is less than its own if it leans on one.
    core: f64,
    /// When its glide next meets a surface, and which. For a sleeper, `Settle` is when what it leans on may move.
    bump: (f64, EventTarget),
    /// Its hits since it was last solved for.
    hits: u32,
    /// When it was last in a relief.
    relieved: f64,
    /// After a relief that could not stop every contact, it takes no hard hit from the rest of that relief until then.
    numb_until: f64,
    /// When it last pressed on another missile.
    pressed: f64,
    /// When it last moved or was disturbed, and where it then was.
    stirred: f64,
    anchor: DVec2,
    /// When it last had room.
    had_room: f64,
    /// The contacts that bore a load in its last step.
    bonds: Vec<Bond>,
    /// The force at its rim that kept it from turning then.
    brake: f64,
}

/// A lasting contact. Starting each step from its force lets a heap's weight reach the floor in few sweeps.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bond {
    with: Partner,
    /// Along the normal and the tangent, which is the same from either side.
    force: DVec2,
}

/// What a member touches.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Partner {
    /// By the index of its flight.
    Missile(u32),
    /// One of a reflector's surfaces, or with no reflector one of the arena's edges.
    Surface { reflector: Option<u32>, surface: u32 },
}

fn seconds(units: u64) -> f64 {
    units as f64 / UNITS_A_SECOND as f64
}

impl Member {
    fn new(missile: &Missile, time: f64) -> Self {
        Self {
            id: missile.id,
            until: time,
            velocity: missile.velocity,
            acceleration: DVec2::ZERO,
            is_awake: false,
            core: missile.radius,
            bump: (f64::INFINITY, EventTarget::Nothing),
            hits: 0,
            relieved: f64::NEG_INFINITY,
            numb_until: f64::NEG_INFINITY,
            pressed: time,
            stirred: time,
            anchor: missile.position,
            had_room: time,
            bonds: Vec::new(),
            brake: 0.0,
        }
    }

    /// The seconds from `time` to the end of its glide, or 0 for a sleeper.
    #[inline]
    fn time_left(&self, time: f64) -> f64 {
        if self.until.is_finite() { (self.until - time).max(0.0) } else { 0.0 }
    }

    fn is_lonely(&self, time: f64) -> bool {
        time - self.pressed > LONELY_SECONDS
    }

    #[inline]
    fn force_with(&self, partner: Partner) -> DVec2 {
        self.bonds.iter().find(|bond| bond.with == partner).map_or(DVec2::ZERO, |bond| bond.force)
    }

    fn leans_on(&self, index: u32) -> bool {
        self.supports().any(|reflector| reflector == index)
    }

    /// The reflectors that it leans on.
    fn supports(&self) -> impl Iterator<Item = u32> {
        self.bonds
            .iter()
            .filter_map(|bond| if let Partner::Surface { reflector, .. } = bond.with { reflector } else { None })
    }

    /// The flights of the missiles that it presses on.
    fn partners(&self) -> impl Iterator<Item = u32> {
        self.bonds.iter().filter_map(|bond| if let Partner::Missile(index) = bond.with { Some(index) } else { None })
    }
}

impl Heap {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// When its next step starts.
    #[inline]
    pub fn due(&self) -> f64 {
        self.next_step.map_or(f64::INFINITY, seconds)
    }

    /// Whether it needs a relief before any other event.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        !self.crowded.is_empty()
    }

    #[inline]
    fn member(&self, index: u32) -> Option<&Member> {
        self.members.get(index as usize)?.as_deref()
    }

    #[inline]
    fn member_mut(&mut self, index: u32) -> Option<&mut Member> {
        self.members.get_mut(index as usize)?.as_deref_mut()
    }

    fn step_seconds(&self) -> f64 {
        seconds(1 << (UNIT_HALVINGS - self.halvings))
    }

    /// The least speed at which a contact is hard, for the smaller missile's radius.
    #[inline]
    pub(super) fn hard_speed(&self, radius: f64) -> f64 {
        let steps_a_second = (STEPS_A_SECOND << self.halvings) as f64;
        (HARD_STEPS * self.speed_a_step).max(HARD_RADII_A_SECOND * radius).min(HARD_DEPTH * radius * steps_a_second)
    }

    /// The acceleration that counts as a missile's weight. It is never 0.
    fn least_pull(&self, radius: f64) -> f64 {
        self.hard_speed(radius) / (HARD_STEPS * self.step_seconds())
    }

    /// Makes steps short enough for missiles of this radius, from `time` on.
    fn set_pace(&mut self, radius: f64, time: f64, world: &World) {
        let gravity = world.scene().gravity.length();
        let squared = (gravity * (STEPS_A_FALL * STEPS_A_FALL)).max(self.whirl * (STEPS_A_WHIRL * STEPS_A_WHIRL));
        let steps_a_second = (squared / radius).sqrt();
        let is_too_long = |halvings: &u32| ((STEPS_A_SECOND << halvings) as f64) < steps_a_second;
        self.halvings = (0..UNIT_HALVINGS).take_while(is_too_long).count() as u32;
        self.halvings = self.halvings.max(1);
        self.speed_a_step = gravity.max(self.whirl) * self.step_seconds();
        self.halvings -= u32::from(self.whirl == 0.0 && time - self.last_hit > CALM_SECONDS);
    }

    /// Puts a member down for the next step, and sees to it that one comes soon after `time`.
    fn rouse(&mut self, index: u32, flight: &Flight, time: f64, world: &World) {
        let Some(member) = self.member_mut(index) else { return };
        member.stirred = time;
        if !std::mem::replace(&mut member.is_awake, true) {
            self.awake.push(index);
        }
        if self.next_step.is_none() {
            (self.whirl, self.last_hit) = (0.0, time);
            self.set_pace(flight.start.radius, time, world);
            let start = ((time * UNITS_A_SECOND as f64).ceil() as u64).max(self.earliest_step);
            self.next_step = Some(start.next_multiple_of(1 << (UNIT_HALVINGS - self.halvings)));
        }
    }

    /// Takes in the flight at `index`, or notes that it has been hit. It leaves at `time` as `missile`.
    pub(super) fn hold(&mut self, index: u32, flight: &mut Flight, missile: Missile, time: f64, world: &World) {
        let drift = self.member(index).map_or(DVec2::ZERO, |member| flight.start.velocity - member.velocity);
        self.admit(index, flight, &missile, time, world);
        let velocity = missile.velocity + world.scene().gravity * (self.due() - time).max(0.0);
        self.launch_after_hit(index, flight, Missile { velocity, ..missile }, drift, time, world);
    }

    fn admit(&mut self, index: u32, flight: &Flight, missile: &Missile, time: f64, world: &World) {
        if self.member(index).is_none() {
            self.members.resize_with(self.members.len().max(index as usize + 1), || None);
            self.members[index as usize] = Some(Member::new(missile, time).into());
            self.count += 1;
        }
        self.rouse(index, flight, time, world);
    }

    /// Sets a member that is awake gliding as `missile`, and by `drift` besides, and counts the hit.
    fn launch_after_hit(
        &mut self,
        index: u32,
        flight: &mut Flight,
        missile: Missile,
        drift: DVec2,
        time: f64,
        world: &World,
    ) {
        let until = self.due();
        self.last_hit = time;
        let Some(member) = self.member_mut(index) else { return };
        (member.until, member.velocity, member.acceleration) = (until, missile.velocity, world.scene().gravity);
        member.hits += 1;
        flight.hold(Missile { velocity: missile.velocity + drift, ..missile }, time, world);
        member.predict_bump(flight, time, world);
        if member.hits > MAX_HITS && member.numb_until <= time {
            self.crowded.push(index);
            self.crowded_at = time;
        }
    }

    /// Lets go of the missile whose flight is at `index`, and wakes those that it pressed on.
    pub fn forget(&mut self, index: u32, flights: &[Flight], time: f64, world: &World) {
        let Some(member) = self.members.get_mut(index as usize).and_then(Option::take) else { return };
        self.count -= 1;
        for list in [&mut self.awake, &mut self.crowded] {
            list.retain(|&other| other != index);
        }
        self.next_step = self.next_step.filter(|_| !self.awake.is_empty());
        member.partners().for_each(|partner| self.rouse(partner, &flights[partner as usize], time, world));
    }

    /// When the glide of the flight at `index` ends.
    #[inline]
    pub(super) fn glide_end(&self, index: u32) -> f64 {
        self.member(index).map_or(f64::INFINITY, |member| member.until)
    }

    /// When two members hit each other hard, if that is before the next step.
    #[inline]
    pub(super) fn meeting_time(&self, pair: [u32; 2], flights: &[Flight]) -> Option<f64> {
        let (one, other) = (&flights[pair[0] as usize], &flights[pair[1] as usize]);
        let members = [self.member(pair[0])?, self.member(pair[1])?];
        let start = one.departure.max(other.departure).max(members[0].numb_until.min(members[1].numb_until));
        let place = |flight: &Flight| flight.start.position + flight.start.velocity * (start - flight.departure);
        let (offset, glide) = (place(one) - place(other), one.start.velocity - other.start.velocity);
        let approach = offset.dot(members[1].velocity - members[0].velocity);
        let hard = self.hard_speed(one.start.radius.min(other.start.radius));
        if approach <= 0.0 || approach * approach <= hard * hard * offset.length_squared() {
            return None;
        }
        let touching = one.start.radius + other.start.radius;
        let (excess, closing, miss) =
            (offset.length_squared() - touching * touching, -offset.dot(glide), offset.perp_dot(glide));
        let discriminant = glide.length_squared() * touching * touching - miss * miss;
        let after = match excess {
            ..=0.0 => 0.0,
            _ if closing > 0.0 && discriminant > 0.0 => excess / (closing + discriminant.sqrt()),
            _ => return None,
        };
        Some(start + after).filter(|&time| time < members[0].until.min(members[1].until))
    }

    /// The missile of the flight at `index`, as it goes into a hard hit at `time`. A step gives a member all its
    /// contacts' impulses at once, and gravity then acts as on any other. Counted so, a hit keeps energy.
    #[inline]
    pub(super) fn striking(&self, index: u32, flight: &Flight, time: f64, world: &World) -> Missile {
        let missile = flight.at(world, time);
        let velocity = |member: &Member| member.velocity - world.scene().gravity * member.time_left(time);
        self.member(index).map_or(missile, |member| Missile { velocity: velocity(member), ..missile })
    }

    /// The missile of the flight at `index`, as it is at `time`.
    #[inline]
    pub fn missile(&self, index: u32, flight: &Flight, time: f64, world: &World) -> Missile {
        let missile = flight.at(world, time);
        let velocity = |member: &Member| member.velocity - member.acceleration * member.time_left(time);
        self.member(index).map_or(missile, |member| Missile { velocity: velocity(member), ..missile })
    }

    /// Has the member at `index` go on as `missile`, which a user has put in its place between two ticks.
    pub fn replace(&mut self, index: u32, flights: &mut [Flight], missile: Missile, world: &World) {
        let partners: Vec<_> = self.member(index).into_iter().flat_map(Member::partners).collect();
        partners.into_iter().for_each(|other| self.rouse(other, &flights[other as usize], world.time(), world));
        self.hold(index, &mut flights[index as usize], missile, world.time(), world);
    }

    /// Lets every member fly freely from `time` on.
    pub fn dissolve(&mut self, flights: &mut [Flight], time: f64, world: &World) {
        for (flight, index) in flights.iter_mut().zip(0..).filter(|&(_, index)| self.member(index).is_some()) {
            flight.release(self.missile(index, flight, time, world), time, world);
        }
        *self = Self::default();
    }

    /// Follows a `change`, which the flights already have. Only the members that it may concern are woken.
    pub fn follow(&mut self, store: &mut MissileStore<Flight>, change: &Change, world: &World) {
        let (time, circle) = (change.time, change.circles(world).map(|[_, new]| new));
        for index in 0..self.members.len() as u32 {
            let (Some(member), flight) = (self.member_mut(index), &store.members[index as usize]) else { continue };
            let Missile { position, velocity, radius, layer, .. } = flight.at(world, time);
            let is_concerned = match change.kind {
                ChangeKind::Motion(moved, _) => {
                    let reach = radius + velocity.length() * member.time_left(time);
                    let is_target = matches!(member.bump.1, EventTarget::Reflector(hit) if hit.reflector() == moved);
                    if !is_target && circle.is_some_and(|it| it.distance(position) > reach + SURFACE_MARGIN * radius) {
                        continue;
                    }
                    member.leans_on(moved) && world.still_until(moved, time) <= time
                }
                ChangeKind::Reflector(moved, _) => {
                    let height = world.nearest(moved, position, time).distance;
                    let is_within = 0.0 < height && height < radius && world.reflects(moved, layer);
                    member.core = member.core.min(if is_within { height } else { radius });
                    is_within || member.leans_on(moved)
                }
                ChangeKind::Zone(..) => continue,
                ChangeKind::Inserted(..) | ChangeKind::Removed(..) | ChangeKind::Laws => true,
            };
            if is_concerned {
                self.rouse(index, flight, time, world);
            }
            self.member_mut(index).into_iter().for_each(|member| member.predict_bump(flight, time, world));
            store.set_wake_time(index as usize, time);
        }
    }

    /// Wakes the members that leaned on a reflector that has broken by `time`.
    pub(super) fn follow_break(&mut self, reflector: u32, flights: &[Flight], time: f64, world: &World) {
        for (flight, index) in flights.iter().zip(0..self.members.len() as u32) {
            if self.member(index).is_some_and(|member| member.leans_on(reflector)) {
                self.rouse(index, flight, time, world);
            }
        }
    }

    /// Finds its members' flights again, after those that were gone have been dropped from among them.
    pub fn renumber(&mut self, flights: &[Flight]) {
        let find = |member: &Member| flights.binary_search_by_key(&member.id, |flight| flight.start.id).ok();
        let places: Vec<_> = self.members.iter().map(|member| member.as_deref().and_then(find)).collect();
        let renumbered = |index: &mut u32| {
            places.get(*index as usize).copied().flatten().map(|place| *index = place as u32).is_some()
        };
        self.awake.retain_mut(renumbered);
        self.crowded.retain_mut(renumbered);
        for (member, place) in std::mem::take(&mut self.members).into_iter().zip(&places) {
            let (Some(mut member), &Some(place)) = (member, place) else { continue };
            member.bonds.retain_mut(|bond| match &mut bond.with {
                Partner::Missile(index) => renumbered(index),
                Partner::Surface { .. } => true,
            });
            self.members.resize_with(place, || None);
            self.members.push(Some(member));
        }
    }
}
