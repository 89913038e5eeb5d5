//! Sets the bounces of one instant beside the exact path from the same approach.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::TickContext;
use super::overlaps::{BounceQuality, CONTACT_MARGIN, CONTACT_SLOP, touching};
use crate::geometry::turn_between;
use crate::study::allowance::{hop_speed, settling_speed};
use crate::study::{BodyState, Bounce, FaultKind, Obstacle};
use crate::world::{Event, Missile, Object};

/// Events within this share of a tick are at one instant, and their order is only rounding.
pub(super) const INSTANT: f64 = 1e-9;
/// A bounce whose speed is out by more than this share has the wrong speed.
pub(super) const WRONG_SPEED: f64 = 0.15;
/// One turn in a log may stand for this many more of the exact path's, as in a corner.
const MAX_UNSEEN_BOUNCES: usize = 3;

/// A missile's bounces at one instant.
pub(super) struct Contact<'a> {
    pub body: &'a Missile,
    /// The start of the free flight that led to the first of `struck`.
    pub origin: BodyState,
    /// What it has bounced off since it was last clear of every reflector; `events` are the last of these.
    pub struck: &'a [Object],
    /// The missile as it met `events`.
    pub before: BodyState,
    pub events: &'a [Event],
}

impl Contact<'_> {
    /// Reports the faults. Returns how good each event was, and the bounce if there is an exact one to set it beside.
    pub fn judge(&self, context: &mut TickContext) -> (SmallVec<[BounceQuality; 2]>, Option<Bounce>) {
        let (world, actual) = (context.world, self.actual());
        let Some(index) = self.events.iter().find_map(|event| reflectors(&[event.object]).next()) else {
            self.judge_edge(context);
            return (SmallVec::new(), None);
        };
        let near = touching(context, self.body, self.before, CONTACT_MARGIN * self.body.radius);
        let mut involved: SmallVec<[u32; 4]> = reflectors(self.struck).chain(near).collect();
        let contacts = self.exact_contacts(context, self.origin, &involved);
        involved.extend(contacts.iter().flat_map(|event| reflectors(std::slice::from_ref(&event.object))));
        involved.sort_unstable();
        involved.dedup();
        let due = contacts.iter().filter(|event| event.object != Object::Arena).count();
        let exact = contacts.last().map(BodyState::after);

        let alike = |exact: BodyState| {
            exact.velocity.distance(actual.velocity) <= context.velocity_tolerance(self.before.velocity)
                && exact.position.distance(actual.position)
                    <= CONTACT_SLOP * self.body.radius + context.position_tolerance(actual)
        };
        let agrees = contacts.len() >= self.struck.len() && exact.is_some_and(alike);
        // A solver takes several ticks over a corner, pushing outwards in each.
        let is_outwards = |event: &Event| (event.velocity - self.before.velocity).dot(world.normal(event)) > 0.0;
        if context.precision.inferred
            && reflectors(self.struck).count() > due.max(1)
            && self.events.iter().all(is_outwards)
        {
            return (self.events.iter().map(|_| BounceQuality::Inexact).collect(), None);
        }
        let qualities =
            self.find_faults(context, due, if agrees { BounceQuality::Exact } else { BounceQuality::Inexact });

        let Some(exact) = exact.filter(|_| due > 0) else {
            context.findings.unfounded += 1;
            return (qualities, None);
        };
        // A missile that a bounce leaves all but still has no heading to speak of.
        let hop = hop_speed(context.gravity(), context.tick.dt);
        if context.precision.inferred && !agrees && exact.velocity.length().max(actual.velocity.length()) < hop {
            return (qualities, None);
        }
        let mut bounce = Bounce {
            tick: context.tick.number,
            missile: self.body.id,
            radius: self.body.radius,
            object: Object::Reflector(index),
            contacts: due,
            gravity: context.gravity(),
            dt: context.tick.dt,
            approach: self.approach(context, contacts[0].time),
            incoming: self.before.velocity,
            actual,
            shortfall: DVec2::ZERO,
            nearest: world.nearest(index, actual.position, actual.time),
            exact,
            speed_error: 0.0,
            angle_noise: self.angle_noise(context, exact, &involved),
            obstacle: Obstacle::Reflectors(involved.clone()),
        };
        // Between two solids at once, a solver's answer is as good as the exact model's.
        if !agrees && involved.len() == 1 && self.struck.len() == 1 {
            let reflector = &world.scene().reflectors[index as usize];
            let surface = Surface {
                normal: bounce.nearest.normal,
                velocity: world.surface_velocity(index, actual.position, actual.time),
                restitution: reflector.restitution,
                friction: reflector.friction,
            };
            let Some(error) = self.speed_error(context, surface) else { return (qualities, None) };
            let fastest = self.before.velocity.length().max(exact.velocity.length()).max(f64::MIN_POSITIVE);
            bounce.speed_error = error.min(bounce.speed_gained().abs()) / fastest;
            if bounce.speed_error > WRONG_SPEED && !qualities.contains(&BounceQuality::Faulty) {
                context.fault(FaultKind::WrongSpeed, self.body.id, bounce.object, context.site(actual.position));
            }
        }
        (qualities, Some(bounce))
    }

    fn actual(&self) -> BodyState {
        BodyState::after(&self.events[self.events.len() - 1])
    }

    /// Finds double and wrong-way bounces, where the exact path makes `due` bounces in the present contact.
    fn find_faults(&self, context: &mut TickContext, due: usize, usual: BounceQuality) -> SmallVec<[BounceQuality; 2]> {
        let Self { before, events, struck, .. } = *self;
        let mut made = reflectors(&struck[..struck.len() - events.len()]).count();
        let mut velocity = before.velocity;
        let judge = |event: &Event| {
            let push = event.velocity - std::mem::replace(&mut velocity, event.velocity);
            let Object::Reflector(index) = event.object else { return usual };
            made += 1;
            // In a wall's very middle it is on neither side, so the side that it came from decides.
            let just_before = event.position - before.velocity.normalize_or_zero() * context.position_tolerance(before);
            let inwards = -push.dot(context.world.nearest(index, just_before, event.time).normal);
            // In a corner the nearest face may not be the one struck, so an exact outcome is never the wrong way.
            let wrong_way = usual != BounceQuality::Exact && inwards > context.velocity_tolerance(velocity);
            let fault = (made > due.max(1)).then_some(FaultKind::Double).or(wrong_way.then_some(FaultKind::WrongWay));
            let Some(kind) = fault else { return usual };
            context.fault(kind, self.body.id, event.object, context.site(event.position));
            BounceQuality::Faulty
        };
        events.iter().map(judge).collect()
    }

    /// A bounce off one edge of the arena has no figures, but it can have the wrong speed.
    fn judge_edge(&self, context: &mut TickContext) {
        let (scene, actual) = (context.world.scene(), self.actual());
        let travel = self.before.velocity.length() * context.tick.dt;
        let in_corner =
            (scene.arena.size / 2.0 - actual.position.abs()).max_element() < 2.0 * self.body.radius + travel;
        let is_alone = || touching(context, self.body, actual, self.body.radius + travel).next().is_none();
        let surface = Surface {
            normal: context.world.normal(&self.events[0]),
            velocity: DVec2::ZERO,
            restitution: scene.edge_restitution,
            friction: scene.edge_friction,
        };
        let is_wrong = |error: f64| error > WRONG_SPEED * self.before.velocity.length();
        if self.struck.len() == 1
            && !in_corner
            && self.speed_error(context, surface).is_some_and(is_wrong)
            && is_alone()
        {
            context.fault(FaultKind::WrongSpeed, self.body.id, Object::Arena, context.site(actual.position));
        }
    }

    /// How far its speed is from what `surface` gives. The model may have its own normal: a wrong one is an error in
    /// the angle. `None` for a slow landing that a solver has let settle.
    fn speed_error(&self, context: &TickContext, surface: Surface) -> Option<f64> {
        let (incoming, outgoing, gravity) = (self.before.velocity, self.actual().velocity, context.gravity());
        let approach = |normal: DVec2| (surface.velocity - incoming).dot(normal);
        let (landing, exit) = (approach(surface.normal), (outgoing - surface.velocity).dot(surface.normal));
        if (0.0..settling_speed(gravity)).contains(&landing) && exit.abs() < surface.restitution * landing / 2.0 {
            return None;
        }
        let error = |normal: DVec2| {
            let push = (1.0 + surface.restitution) * approach(normal);
            ((incoming + normal * push).length() - outgoing.length()).abs() - surface.friction * push.abs()
        };
        let own = (outgoing - incoming).try_normalize().filter(|own| own.dot(surface.normal) > 0.9);
        let allowed = 2.0 * gravity.length() * context.tick.dt + context.velocity_tolerance(incoming);
        Some((error(surface.normal).min(own.map_or(f64::INFINITY, error)) - allowed).max(0.0))
    }

    /// The exact path's bounces in the present contact, up to a tick after it. They are no more than the model has
    /// made, unless more explain a log's turn far better.
    fn exact_contacts(&self, context: &TickContext, origin: BodyState, involved: &[u32]) -> Vec<Event> {
        let (made, actual) = (self.struck.len(), self.actual());
        let unseen = if context.precision.inferred { MAX_UNSEEN_BOUNCES } else { 0 };
        // The exact path may meet both edges of the arena's corner first.
        let most = made + 3 * unseen + 2;
        let origin = if context.precision.inferred { self.lifted(context, origin) } else { origin };
        let all = context.predict(origin, self.body, actual.time + context.tick.dt * (1 + unseen) as f64, most).bounces;
        // A log leaves out the hops of a missile that rests on one solid as it meets another.
        let is_hop = |event: &Event| {
            let surface = reflectors(&[event.object])
                .map(|it| context.world.surface_velocity(it, event.position, event.time))
                .sum::<DVec2>();
            (event.velocity - surface).dot(context.world.normal(event)) < hop_speed(context.gravity(), context.tick.dt)
        };
        let is_ours = |event: &&Event| {
            self.struck.contains(&event.object) || event.object != Object::Arena && !(unseen > 0 && is_hop(event))
        };
        let belongs = |event: &&Event| {
            event.time <= actual.time + context.tick.dt
                && !matches!(event.object, Object::Reflector(index) if !involved.contains(&index))
        };
        let seen: Vec<Event> = all.iter().filter(is_ours).take_while(belongs).take(made).copied().collect();
        let miss = |event: &Event| {
            BodyState::after(event).at(actual.time, context.gravity()).velocity.distance(actual.velocity)
        };
        let Some(last) = seen.last().filter(|_| unseen > 0) else { return seen };
        let later = all.iter().enumerate().skip_while(|(_, event)| *event != last).skip(1);
        match later.min_by(|one, other| miss(one.1).total_cmp(&miss(other.1))) {
            Some((index, best)) if miss(best) < miss(last) / 3.0 => all[..=index].to_vec(),
            _ => seen,
        }
    }

    /// `state`, out of any reflector that a solver has let it sink a little way into.
    fn lifted(&self, context: &TickContext, mut state: BodyState) -> BodyState {
        for index in context.world.overlapping(&state.applied_to(self.body), state.time) {
            let nearest = context.world.nearest(index, state.position, state.time);
            let depth = self.body.radius - nearest.distance;
            if (0.0..CONTACT_MARGIN * self.body.radius + context.depth_tolerance(state)).contains(&depth) {
                state.position += nearest.normal * depth;
            }
        }
        state
    }

    /// The degrees by which a log's rounding and its engine's integrator may have turned the exact bounce, or the logged one.
    fn angle_noise(&self, context: &TickContext, exact: BodyState, involved: &[u32]) -> f64 {
        let (noise, speed) = (context.precision, self.actual().velocity.length().min(self.origin.velocity.length()));
        let (hop, normal) = (hop_speed(context.gravity(), context.tick.dt), context.world.normal(&self.events[0]));
        let integrator = match noise.inferred {
            false => 0.0,
            // A landing that leaves it only hopping may leave it with any hop.
            true if exact.velocity.dot(normal).abs() < hop && normal.dot(context.gravity()) < 0.0 => hop,
            true => context.gravity().length() * context.tick.dt,
        };
        let of_headings = ((2.0 * noise.velocity + integrator) / speed.max(f64::MIN_POSITIVE)).to_degrees().min(180.0);
        if noise.position < 1e-4 * self.body.radius {
            return of_headings;
        }
        let turn = |side: f64| {
            let shift = self.origin.velocity.normalize_or_zero().perp() * (side * 1.5 * noise.position);
            let shifted = BodyState { position: self.origin.position + shift, ..self.origin };
            let last = self.exact_contacts(context, shifted, involved).pop();
            turn_between(exact.velocity, last.map_or(self.before.velocity, |event| event.velocity)).abs()
        };
        of_headings + turn(1.0).max(turn(-1.0))
    }

    /// The exact missile at the start of the tick in which it makes contact, or at `origin` if that is later.
    fn approach(&self, context: &TickContext, contact: f64) -> BodyState {
        let (end, dt) = (context.tick.end, context.tick.dt);
        let ticks_ago = ((end - contact) / dt + INSTANT).floor() + 1.0;
        let time = (end - ticks_ago * dt).max(self.origin.time);
        let missile = context.predict(self.origin, self.body, time, 1).end;
        missile.map_or(self.origin, |missile| BodyState::of(&missile, time))
    }
}

/// What a missile bounced off, where it did.
#[derive(Clone, Copy)]
struct Surface {
    normal: DVec2,
    velocity: DVec2,
    restitution: f64,
    friction: f64,
}

pub(super) fn reflectors(objects: &[Object]) -> impl Iterator<Item = u32> {
    objects.iter().filter_map(|object| if let Object::Reflector(index) = object { Some(*index) } else { None })
}
