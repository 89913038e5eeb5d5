//! Which reflectors a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;

use super::context::{Site, TickContext};
use crate::shape::Contour;
use crate::study::allowance::hop_speed;
use crate::study::{BodyState, FaultKind};
use crate::world::{Missile, Object, World};

// Depths, as shares of the missile's radius.
/// A path must go this deep to have entered. The exact model's never does, however it rounds.
const GRAZE: f64 = 1e-6;
/// A missile no deeper than this rests on the surface, as a contact solver leaves it.
pub(super) const CONTACT_SLOP: f64 = 0.02;
/// A solver may hold a missile this far from a surface before it bounces.
pub(super) const CONTACT_MARGIN: f64 = 0.25;
/// A solver may let one that it supports lie this deep for good: Chipmunk's slop is a tenth of a unit.
const DEEPEST_REST: f64 = 1.5;
/// Still heading in at this depth, it is going through.
const SUNK: f64 = 0.5;

/// The cosine within which a push is a reflector's own.
const ALONG_NORMAL: f64 = 0.9;

/// Limits the work on one segment. Solids beyond this many in a tick are not looked at.
const MAX_ENTRIES: usize = 64;

/// The reflectors that one missile overlaps.
#[derive(Clone, Debug)]
pub(super) struct Overlaps {
    open: Vec<Overlap>,
    /// Those that ended with no bounce, and in which tick. A late sensor may still act on one in the next.
    missed: Vec<(Overlap, u64)>,
    /// That has happened to this missile.
    acts_late: bool,
    /// The reflector that its last bounce, a faulty one, was off. Going through that next is the same mistake.
    sent_into: Option<u32>,
}

/// Lasts from entering a reflector to being clear of it.
#[derive(Clone, Debug)]
struct Overlap {
    reflector: u32,
    entry: Site,
    /// A state on the way in, past any solid crossed before.
    approach: BodyState,
    /// The last state in which it was known to be on the side that it came from.
    outside: BodyState,
    /// It bounced while in another reflector too, so it may get out between the two.
    in_joint: bool,
    /// A faulty bounce sent it here.
    follows_fault: bool,
    bounce: BounceState,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
    /// At the end of the last tick.
    depth: f64,
}

/// Whether an overlap has had its bounce. One that ends while `Due` is a tunnelling, unless the bounce comes within a
/// tick. So is one that is `Made` and yet ends on the far side.
///
/// | from | when | to |
/// |---|---|---|
/// | | its path enters the solid | `Due` |
/// | | it is first seen inside | `Excused` |
/// | `Due` | it bounces, a neighbour turns it back, or a solver holds it at the surface or pushes it clear | `Made` |
/// | `Made` | its path enters again, or it is deep and still heading in | `Due` |
/// | any | a bounce is a fault itself | `Excused` |
#[derive(Clone, Copy, Debug, PartialEq)]
enum BounceState {
    Due,
    Made,
    /// Passing through is no fault, or no further one.
    Excused,
}

/// What a solid did to a missile in a tick with no bounce.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Restraint {
    None,
    /// It stopped it short, or moved it.
    Held,
    /// It changed its velocity.
    Supported,
}

/// How good a bounce was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BounceQuality {
    Exact,
    Inexact,
    Faulty,
}

impl Overlaps {
    pub fn new(world: &World, body: &Missile, time: f64) -> Self {
        let entry = Site { tick: world.tick(), position: body.position };
        let approach = BodyState::of(body, time);
        let excused = |reflector| Overlap {
            reflector,
            entry,
            approach,
            outside: approach,
            follows_fault: false,
            in_joint: false,
            bounce: BounceState::Excused,
            deadline: f64::INFINITY,
            depth: 0.0,
        };
        Self {
            open: world.overlapping(body, time).map(excused).collect(),
            missed: Vec::new(),
            acts_late: false,
            sent_into: None,
        }
    }

    /// Notes each reflector that the free flight from `path` enters before `until`. True if it went right through one.
    ///
    /// An `interpolated` path is only a guess between two known ends, so it must go deeper to count.
    pub fn follow(
        &mut self,
        context: &mut TickContext,
        body: &Missile,
        path: BodyState,
        until: f64,
        interpolated: bool,
    ) -> bool {
        let gravity = context.gravity();
        let shrunk = resized(
            body,
            -(if interpolated { CONTACT_SLOP } else { GRAZE } * body.radius + context.depth_tolerance(path)),
        );
        let (mut from, mut nudge, mut tunnelled) = (path, 0.0_f64, false);
        for _ in 0..MAX_ENTRIES {
            let Some(&hit) = context.predict(from, &shrunk, until, 1).bounces.first() else { break };
            let Object::Reflector(reflector) = hit.object else { break };
            let between = path.at(from.time.midpoint(hit.time), gravity);
            tunnelled |= self.leave(context, body, between, interpolated.then_some(hit.object).as_slice());
            let entry = path.at(hit.time, gravity);
            let known = self.open.iter().any(|overlap| overlap.reflector == reflector);
            let overlap = self.enter(context, body, reflector, entry, from);
            if overlap.bounce == BounceState::Made && !interpolated {
                overlap.bounce = BounceState::Due;
            }
            // The exact model lets a missile that starts well inside a solid pass out of it, so go on from there.
            let slop_time = (CONTACT_SLOP * body.radius / entry.velocity.length()).min((until - path.time) / 16.0);
            nudge = if known { slop_time.max(2.0 * nudge) } else { slop_time };
            if hit.time + nudge >= until {
                break;
            }
            from = path.at(hit.time + nudge, gravity);
        }
        tunnelled
    }

    /// Ends the overlaps of reflectors that it is clear of, but for those `kept`. True if one ended with no bounce.
    pub fn leave(&mut self, context: &mut TickContext, body: &Missile, now: BodyState, kept: &[Object]) -> bool {
        let missed = self.missed.len();
        self.open.retain(|overlap| {
            if kept.contains(&Object::Reflector(overlap.reflector))
                || depth(context.world, body, overlap.reflector, now) > 0.0
            {
                return true;
            }
            let went_through = match overlap.bounce {
                BounceState::Due => true,
                BounceState::Made => {
                    changed_sides(context.world, overlap.reflector, overlap.outside, now)
                        || overlap.in_joint && is_behind(context.world, body, overlap.reflector, overlap.outside, now)
                }
                BounceState::Excused => false,
            };
            if went_through && !context.breaks_now(overlap.reflector) {
                self.missed.push((overlap.clone(), context.tick.number));
            }
            false
        });
        self.missed.len() > missed
    }

    /// If a bounce off one of `objects` is the late answer to an overlap that has ended, the approach to that.
    pub fn take_late(&mut self, objects: &[Object]) -> Option<BodyState> {
        let is_answered = |(missed, _): &(Overlap, u64)| {
            objects.contains(&Object::Reflector(missed.reflector))
                && missed.bounce == BounceState::Due
                && self.open.iter().all(|open| open.reflector != missed.reflector)
        };
        let (overlap, _) = self.missed.remove(self.missed.iter().position(is_answered)?);
        self.acts_late = true;
        self.open.push(overlap);
        self.open.last().map(|overlap| overlap.approach)
    }

    /// There is no next tick, so what was missed has tunnelled, unless this missile's bounces are known to come late.
    pub fn close(&mut self, context: &mut TickContext, missile: u32) {
        self.report_missed(context, missile, if self.acts_late { 0 } else { u64::MAX });
    }

    fn report_missed(&mut self, context: &mut TickContext, missile: u32, before_tick: u64) {
        for (overlap, _) in self.missed.extract_if(.., |(_, tick)| *tick < before_tick) {
            if !overlap.follows_fault {
                context.fault(FaultKind::Tunnelled, missile, Object::Reflector(overlap.reflector), overlap.entry);
            }
        }
    }

    /// Whether it is in a solid that it may leave in any way.
    pub fn is_excused(&self) -> bool {
        self.open.iter().any(|overlap| overlap.bounce == BounceState::Excused)
    }

    /// Notes a bounce that it met in the state `before`.
    pub fn bounced(
        &mut self,
        context: &TickContext,
        body: &Missile,
        reflector: u32,
        before: BodyState,
        quality: BounceQuality,
    ) {
        let overlap = self.enter(context, body, reflector, before, before);
        if quality != BounceQuality::Exact && overlap.bounce == BounceState::Excused {
            // It was on its way out. If it now stays, the bounce is to blame.
            overlap.deadline = overlap.deadline.min(deadline(context, body, reflector, before));
        }
        if overlap.bounce == BounceState::Due {
            overlap.bounce = BounceState::Made;
        }
        if quality == BounceQuality::Exact && depth(context.world, body, reflector, before) < SUNK * body.radius {
            overlap.outside = before;
        }
        if quality == BounceQuality::Inexact && self.open.len() > 1 {
            self.open.iter_mut().for_each(|overlap| overlap.in_joint = true);
        }
        self.sent_into = (quality == BounceQuality::Faulty).then_some(reflector);
        if quality == BounceQuality::Faulty {
            self.open.iter_mut().for_each(|overlap| overlap.bounce = BounceState::Excused);
        }
    }

    /// A missile that something has `turned` back the way it came needs no further bounce: at a seam, one serves both walls.
    pub fn turned_back(&mut self, world: &World, turned: BodyState) {
        for overlap in self.open.iter_mut().filter(|overlap| overlap.bounce == BounceState::Due) {
            if closing_speed(world, overlap.reflector, BodyState { position: overlap.entry.position, ..turned }) < 0.0 {
                overlap.bounce = BounceState::Made;
            }
        }
    }

    /// Nor does one that a `push`, too gentle to be a bounce, has put clear of the reflector.
    pub fn pushed_clear(&mut self, world: &World, body: &Missile, now: BodyState, push: DVec2) {
        for overlap in self.open.iter_mut().filter(|overlap| overlap.bounce == BounceState::Due) {
            let nearest = world.nearest(overlap.reflector, now.position, now.time);
            if nearest.distance >= body.radius && push.dot(nearest.normal) > ALONG_NORMAL * push.length() {
                overlap.bounce = BounceState::Made;
            }
        }
    }

    /// Looks at where a tick has left it. Being held at the surface counts as the bounce.
    pub fn review(&mut self, context: &mut TickContext, body: &Missile, now: BodyState, restraint: Restraint) {
        let world = context.world;
        self.report_missed(context, body.id, context.tick.number);
        self.sent_into = self.sent_into.filter(|&index| closing_speed(world, index, now) > 0.0);
        for reflector in world.overlapping(&resized(&now.applied_to(body), -GRAZE * body.radius), now.time) {
            // No cast saw it come in: it only grazes, came from inside a neighbour, or is behind a one-way wall.
            if self.open.iter().all(|overlap| overlap.reflector != reflector) {
                let is_one_way = world.scene().reflectors[reflector as usize].one_way;
                let overlap = self.enter(context, body, reflector, now, now);
                (overlap.bounce, overlap.deadline) = if is_one_way {
                    (BounceState::Excused, f64::INFINITY)
                } else {
                    (BounceState::Made, overlap.deadline)
                };
            }
        }
        self.open.retain(|overlap| !context.breaks_now(overlap.reflector));
        // Other engines leave a resting body deeper than Rapier does.
        let slop = if context.precision.inferred { SUNK } else { CONTACT_SLOP } * body.radius;
        let tolerance = context.depth_tolerance(now);
        let hop = if context.precision.inferred { hop_speed(context.gravity(), context.tick.dt) } else { 0.0 };
        for overlap in &mut self.open {
            let depth = depth(world, body, overlap.reflector, now) - tolerance;
            // From deeper than it may rest, a solver eases it out over many ticks.
            let is_surfacing = depth < std::mem::replace(&mut overlap.depth, depth);
            let (speed, noise) = (closing_speed(world, overlap.reflector, now), 4.0 * context.precision.velocity);
            // With no restitution it stays as deep as it struck, and along a wall it needs no support.
            let skims = context.precision.inferred
                && world.collider(overlap.reflector).restitution == 0.0
                && speed.abs() <= noise;
            let is_borne =
                (restraint == Restraint::Supported || skims) && (depth < DEEPEST_REST * body.radius || is_surfacing);
            let sunk = depth > (SUNK + CONTACT_SLOP) * body.radius && !is_borne;
            let closing = speed > noise + hop;
            overlap.bounce = match overlap.bounce {
                BounceState::Due if restraint != Restraint::None && !sunk => BounceState::Made,
                BounceState::Made if sunk && closing => BounceState::Due,
                bounce => bounce,
            };
            // It may slide all the way round a solid, a little at a time.
            if is_borne && !changed_sides(world, overlap.reflector, overlap.outside, now) {
                overlap.outside = now;
            }
            if is_borne {
                // A resting body hops, so its support comes only every few ticks.
                overlap.deadline = overlap.deadline.max(now.time + 8.0 * context.tick.dt);
            } else if depth > slop && now.time > overlap.deadline {
                overlap.deadline = f64::INFINITY;
                context.fault(
                    FaultKind::Stuck,
                    body.id,
                    Object::Reflector(overlap.reflector),
                    context.site(now.position),
                );
            }
        }
    }

    /// The approach to the first reflector that it has entered and not yet bounced off.
    pub fn pending_approach(&self) -> Option<BodyState> {
        self.open.iter().find(|overlap| overlap.bounce == BounceState::Due).map(|overlap| overlap.approach)
    }

    fn enter(
        &mut self,
        context: &TickContext,
        body: &Missile,
        reflector: u32,
        at: BodyState,
        approach: BodyState,
    ) -> &mut Overlap {
        let index = self.open.iter().position(|overlap| overlap.reflector == reflector).unwrap_or_else(|| {
            let deadline = deadline(context, body, reflector, at);
            self.open.push(Overlap {
                reflector,
                entry: context.site(at.position),
                approach,
                outside: at,
                in_joint: false,
                follows_fault: self.sent_into.take() == Some(reflector),
                bounce: BounceState::Due,
                deadline,
                depth: 0.0,
            });
            self.open.len() - 1
        });
        &mut self.open[index]
    }
}

/// The reflectors that `body` is within `margin` of in `state`, giving it the benefit of rounding. A negative margin
/// is a depth.
pub(super) fn touching(
    context: &TickContext,
    body: &Missile,
    state: BodyState,
    margin: f64,
) -> impl Iterator<Item = u32> + use<> {
    let margin = margin + context.depth_tolerance(state).copysign(margin);
    context.world.overlapping(&resized(&state.applied_to(body), margin), state.time)
}

/// `body`, with `margin` added to its radius, of which it keeps a little.
fn resized(body: &Missile, margin: f64) -> Missile {
    Missile { radius: (body.radius + margin).max(body.radius / 8.0), ..*body }
}

/// Whether a missile has got to the other side of a reflector between two states: out of a closed shape or into one,
/// or from one face to the opposite.
fn changed_sides(world: &World, reflector: u32, from: BodyState, to: BodyState) -> bool {
    let normal =
        |at: BodyState| world.pose(reflector, at.time).unturn(world.nearest(reflector, at.position, at.time).normal);
    let local = |at: BodyState| world.pose(reflector, at.time).to_local(at.position);
    let (facing, solid) = (normal(from).dot(normal(to)), world.reflector(reflector));
    if facing > 0.999 || solid.one_way {
        return false;
    }
    let is_hollow = solid.thickness > 0.0 || solid.primitive().filled_width().is_none();
    let encloses = |at: BodyState| match solid.contour_at(solid.pose(at.time)) {
        Contour::Circle { center, radius } | Contour::Arc { center, radius, span: 360.0.., .. } => {
            Some(center.distance(at.position) < radius)
        }
        Contour::Arc { .. } => None,
        Contour::Polyline(points) if points.first() != points.last() => None,
        contour => {
            let is_crossed = |[one, other]: &&[DVec2; 2]| {
                (one.y > at.position.y) != (other.y > at.position.y)
                    && ((other - one).perp_dot(at.position - one) > 0.0) == (other.y > one.y)
            };
            Some(contour.edges().iter().filter(is_crossed).count() % 2 == 1)
        }
    };
    match is_hollow.then(|| encloses(from).zip(encloses(to))).flatten() {
        Some((was_inside, is_inside)) => was_inside != is_inside,
        // The far side of a bowl faces the other way too, but lies in front.
        None => facing < -0.999 && (local(to) - local(from)).dot(normal(from)) < 0.0,
    }
}

/// Whether a missile has ended up behind the face of a still reflector that it met, with a solid in the way back.
fn is_behind(world: &World, body: &Missile, reflector: u32, from: BodyState, to: BodyState) -> bool {
    let (way, normal) = (to.position - from.position, world.nearest(reflector, from.position, from.time).normal);
    let probes = (way.length() / body.radius).ceil().min(MAX_ENTRIES as f64);
    let is_blocked = |probe: u32| {
        let position = from.position + way * (f64::from(probe) / probes);
        world.overlapping(&Missile { position, radius: body.radius / 2.0, ..*body }, to.time).next().is_some()
    };
    world.collider(reflector).motion.is_still()
        && way.dot(normal) < -2.0 * body.radius
        && (1..probes as u32).any(is_blocked)
}

fn depth(world: &World, body: &Missile, reflector: u32, state: BodyState) -> f64 {
    body.radius - world.nearest(reflector, state.position, state.time).distance
}

fn relative_velocity(world: &World, reflector: u32, state: BodyState) -> DVec2 {
    state.velocity - world.surface_velocity(reflector, state.position, state.time)
}

fn closing_speed(world: &World, reflector: u32, state: BodyState) -> f64 {
    -relative_velocity(world, reflector, state).dot(world.nearest(reflector, state.position, state.time).normal)
}

/// When a missile that enters in `state` will have had twice the time to come out on the other side.
fn deadline(context: &TickContext, body: &Missile, reflector: u32, state: BodyState) -> f64 {
    let world = context.world;
    let solid = &world.scene().reflectors[reflector as usize];
    let normal = world.nearest(reflector, state.position, state.time).normal;
    let width = solid.width_along(world.pose(reflector, state.time).unturn(normal));
    let length = 2.0 * solid.primitive().reach();
    let through = (width + 2.0 * body.radius) / closing_speed(world, reflector, state).abs();
    let along = (length + solid.thickness + 2.0 * body.radius) / relative_velocity(world, reflector, state).length();
    // A model sees an overlap only when a tick ends, so the clock starts then, and no crossing takes less than a tick.
    context.tick.end + 2.0 * through.min(along).max(context.tick.dt)
}
