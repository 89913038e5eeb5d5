//! Which reflectors a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;

use super::context::{Site, TickContext};
use crate::study::{BodyState, FaultKind};
use crate::world::{Missile, Object, World};

// Depths, as shares of the missile's radius.
/// A path must go this deep to have entered. The exact model's never does, however it rounds.
const GRAZE: f64 = 1e-6;
/// A missile no deeper than this rests on the surface, as a contact solver leaves it.
pub(super) const CONTACT_SLOP: f64 = 0.02;
/// Still heading in at this depth, it is going through.
const SUNK: f64 = 0.5;

/// Limits the work on one segment. Solids beyond this many in a tick are not looked at.
const MAX_ENTRIES: usize = 64;

/// The reflectors that one missile overlaps.
#[derive(Clone, Debug)]
pub(super) struct Overlaps {
    open: Vec<Overlap>,
}

/// Lasts from entering a reflector to being clear of it.
#[derive(Clone, Debug)]
struct Overlap {
    reflector: u32,
    entry: Site,
    /// A state on the way in, past any solid crossed before.
    approach: BodyState,
    bounce: BounceState,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
}

/// Whether an overlap has had its bounce. One that ends while `Due` is a tunnelling.
///
/// | from | when | to |
/// |---|---|---|
/// | | its path enters the solid | `Due` |
/// | | it is first seen inside | `Excused` |
/// | `Due` | it bounces, a neighbour turns it back, or a solver holds it at the surface | `Made` |
/// | `Made` | its path enters again, or it is deep and still heading in | `Due` |
/// | any | a bounce is a fault itself | `Excused` |
#[derive(Clone, Copy, Debug, PartialEq)]
enum BounceState {
    Due,
    Made,
    /// Passing through is no fault, or no further one.
    Excused,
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
        let excused =
            |reflector| Overlap { reflector, entry, approach, bounce: BounceState::Excused, deadline: f64::INFINITY };
        Self { open: world.overlapping(body, time).map(excused).collect() }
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
        let (world, gravity) = (context.world, context.gravity());
        let shrunk = resized(
            body,
            -(if interpolated { CONTACT_SLOP } else { GRAZE } * body.radius + context.position_tolerance(path)),
        );
        let (mut from, mut nudge, mut tunnelled) = (path, 0.0_f64, false);
        for _ in 0..MAX_ENTRIES {
            let Some(&hit) = from.predict(world, &shrunk, until, 1).bounces.first() else { break };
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
        let faults = context.findings.faults.len();
        self.open.retain(|overlap| {
            let object = Object::Reflector(overlap.reflector);
            let goes_on = kept.contains(&object) || depth(context.world, body, overlap.reflector, now) > 0.0;
            if !goes_on && overlap.bounce == BounceState::Due {
                context.fault(FaultKind::Tunnelled, body.id, object, overlap.entry);
            }
            goes_on
        });
        context.findings.faults.len() > faults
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
            overlap.deadline = overlap.deadline.min(deadline(context.world, body, reflector, before));
        }
        if overlap.bounce == BounceState::Due {
            overlap.bounce = BounceState::Made;
        }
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

    /// Looks at where a tick has left it. If a solver `held` it back, that counts as the bounce.
    pub fn review(&mut self, context: &mut TickContext, body: &Missile, now: BodyState, held: bool) {
        let world = context.world;
        let skin = CONTACT_SLOP * body.radius + context.position_tolerance(now);
        for reflector in world.overlapping(&resized(&now.applied_to(body), -skin), now.time) {
            // It got here from inside a neighbour, where no cast could see it. Its heading decides below.
            if self.open.iter().all(|overlap| overlap.reflector != reflector) {
                self.enter(context, body, reflector, now, now).bounce = BounceState::Made;
            }
        }
        for overlap in &mut self.open {
            let depth = depth(world, body, overlap.reflector, now);
            let sunk = depth > SUNK * body.radius + skin;
            overlap.bounce = match overlap.bounce {
                BounceState::Due if held && !sunk => BounceState::Made,
                BounceState::Made if sunk && closing_speed(world, overlap.reflector, now) > 0.0 => BounceState::Due,
                bounce => bounce,
            };
            if depth > skin && now.time > overlap.deadline {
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
            let deadline = deadline(context.world, body, reflector, at);
            self.open.push(Overlap {
                reflector,
                entry: context.site(at.position),
                approach,
                bounce: BounceState::Due,
                deadline,
            });
            self.open.len() - 1
        });
        &mut self.open[index]
    }
}

/// `body`, with `margin` added to its radius, of which it keeps at least half.
pub(super) fn resized(body: &Missile, margin: f64) -> Missile {
    Missile { radius: (body.radius + margin).max(body.radius / 2.0), ..*body }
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
fn deadline(world: &World, body: &Missile, reflector: u32, state: BodyState) -> f64 {
    let solid = &world.scene().reflectors[reflector as usize];
    let normal = world.nearest(reflector, state.position, state.time).normal;
    let width = solid.width_along(world.pose(reflector, state.time).unturn(normal));
    let length = 2.0 * solid.primitive().reach();
    let through = (width + 2.0 * body.radius) / closing_speed(world, reflector, state).abs();
    let along = (length + solid.thickness + 2.0 * body.radius) / relative_velocity(world, reflector, state).length();
    // A model sees an overlap only when a tick ends, so the clock starts then, and no crossing takes less than a tick.
    world.time() + 2.0 * through.min(along).max(world.dt())
}
