//! Which reflectors a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;

use super::{Hearing, Mark};
use crate::scene::Shape;
use crate::study::{BodyState, FaultKind};
use crate::world::{Missile, Object, World};

// Depths, as shares of the missile's radius.
/// A path must go this deep to have entered. The exact model's never does, however it rounds.
const GRAZE: f64 = 1e-6;
/// A missile no deeper than this rests on the surface, as a contact solver leaves it.
pub(super) const SKIN: f64 = 0.02;
/// Still heading in at this depth, it is going through.
const SUNK: f64 = 0.5;

/// Aabb the work on one straight leg; a missile that crosses more solids in a tick has faults enough.
const MAX_ENTRIES: usize = 64;

/// One missile's dealings with the reflectors that it is in.
pub(super) struct Solids {
    stays: Vec<Stay>,
}

/// The time from entering a reflector to being clear of it.
struct Stay {
    reflector: u32,
    entry: Mark,
    /// A state on the way in, past any solid crossed before.
    approach: BodyState,
    debt: Debt,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Debt {
    /// It has yet to bounce.
    Owed,
    Paid,
    /// It began inside, or its bounce was a fault already: passing through is no further one.
    Excused,
}

/// How good a bounce was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Exact,
    Inexact,
    Faulty,
}

impl Solids {
    pub fn new(world: &World, body: &Missile, time: f64) -> Self {
        let entry = Mark { tick: world.tick(), position: body.position };
        let approach = BodyState::of(body, time);
        let excused = |reflector| Stay { reflector, entry, approach, debt: Debt::Excused, deadline: f64::INFINITY };
        Self { stays: world.overlapping(body, time).map(excused).collect() }
    }

    /// Notes each reflector that the free flight from `path` enters before `until`. True if it went right through one.
    ///
    /// A path that is only `sketched`, between the two ends of a leg, must go deeper to count.
    pub fn follow(
        &mut self,
        hearing: &mut Hearing,
        body: &Missile,
        path: BodyState,
        until: f64,
        sketched: bool,
    ) -> bool {
        let (world, gravity) = (hearing.world, hearing.gravity());
        let slim = resized(body, -(if sketched { SKIN } else { GRAZE } * body.radius + hearing.blur(path)));
        let (mut from, mut nudge, mut tunnelled) = (path, 0.0_f64, false);
        for _ in 0..MAX_ENTRIES {
            let Some(&hit) = from.predict(world, &slim, until, 1).bounces.first() else { break };
            let Object::Reflector(reflector) = hit.object else { break };
            let between = path.at(from.time.midpoint(hit.time), gravity);
            tunnelled |= self.leave(hearing, body, between, sketched.then_some(hit.object).as_slice());
            let entry = path.at(hit.time, gravity);
            let known = self.stays.iter().any(|stay| stay.reflector == reflector);
            let stay = self.enter(hearing, body, reflector, entry, from);
            if stay.debt == Debt::Paid && !sketched {
                stay.debt = Debt::Owed;
            }
            // The exact model lets a missile that starts well inside a solid pass out of it, so go on from there.
            let skin_deep = (SKIN * body.radius / entry.velocity.length()).min((until - path.time) / 16.0);
            nudge = if known { skin_deep.max(2.0 * nudge) } else { skin_deep };
            if hit.time + nudge >= until {
                break;
            }
            from = path.at(hit.time + nudge, gravity);
        }
        tunnelled
    }

    /// Ends the stays in reflectors that it is clear of, but for those `kept`. True if one ended with no bounce.
    pub fn leave(&mut self, hearing: &mut Hearing, body: &Missile, now: BodyState, kept: &[Object]) -> bool {
        let faults = hearing.findings.faults.len();
        self.stays.retain(|stay| {
            let object = Object::Reflector(stay.reflector);
            let goes_on = kept.contains(&object) || depth(hearing.world, body, stay.reflector, now) > 0.0;
            if !goes_on && stay.debt == Debt::Owed {
                hearing.fault(FaultKind::Tunnelled, body.id, object, stay.entry);
            }
            goes_on
        });
        hearing.findings.faults.len() > faults
    }

    /// Notes a bounce that it met in the state `before`.
    pub fn bounced(&mut self, hearing: &Hearing, body: &Missile, reflector: u32, before: BodyState, answer: Answer) {
        let stay = self.enter(hearing, body, reflector, before, before);
        if answer != Answer::Exact && stay.debt == Debt::Excused {
            // It was on its way out. If it now stays, the bounce is to blame.
            stay.deadline = stay.deadline.min(deadline(hearing.world, body, reflector, before));
        }
        if stay.debt == Debt::Owed {
            stay.debt = Debt::Paid;
        }
        if answer == Answer::Faulty {
            self.stays.iter_mut().for_each(|stay| stay.debt = Debt::Excused);
        }
    }

    /// A missile that something has `turned` back the way it came owes no bounce: at a seam, one wall does for both.
    pub fn turned_back(&mut self, world: &World, turned: BodyState) {
        for stay in self.stays.iter_mut().filter(|stay| stay.debt == Debt::Owed) {
            if closing_speed(world, stay.reflector, BodyState { position: stay.entry.position, ..turned }) < 0.0 {
                stay.debt = Debt::Paid;
            }
        }
    }

    /// Looks at where a tick has left it. One that was `held` did not fly freely: a solid bears it, bounce or no.
    pub fn review(&mut self, hearing: &mut Hearing, body: &Missile, now: BodyState, held: bool) {
        let world = hearing.world;
        let skin = SKIN * body.radius + hearing.blur(now);
        for reflector in world.overlapping(&resized(&now.carrying(body), -skin), now.time) {
            // It came in unseen, under cover of a neighbour. Whether it owes a bounce depends on where it is heading.
            if self.stays.iter().all(|stay| stay.reflector != reflector) {
                self.enter(hearing, body, reflector, now, now).debt = Debt::Paid;
            }
        }
        for stay in &mut self.stays {
            let depth = depth(world, body, stay.reflector, now);
            let sunk = depth > SUNK * body.radius + skin;
            stay.debt = match stay.debt {
                Debt::Owed if held && !sunk => Debt::Paid,
                Debt::Paid if sunk && closing_speed(world, stay.reflector, now) > 0.0 => Debt::Owed,
                debt => debt,
            };
            if depth > skin && now.time > stay.deadline {
                stay.deadline = f64::INFINITY;
                hearing.fault(FaultKind::Stuck, body.id, Object::Reflector(stay.reflector), hearing.mark(now.position));
            }
        }
    }

    /// The approach to the first reflector that it has entered and not yet bounced off.
    pub fn unanswered(&self) -> Option<BodyState> {
        self.stays.iter().find(|stay| stay.debt == Debt::Owed).map(|stay| stay.approach)
    }

    fn enter(
        &mut self,
        hearing: &Hearing,
        body: &Missile,
        reflector: u32,
        at: BodyState,
        approach: BodyState,
    ) -> &mut Stay {
        let index = self.stays.iter().position(|stay| stay.reflector == reflector).unwrap_or_else(|| {
            let deadline = deadline(hearing.world, body, reflector, at);
            self.stays.push(Stay { reflector, entry: hearing.mark(at.position), approach, debt: Debt::Owed, deadline });
            self.stays.len() - 1
        });
        &mut self.stays[index]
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
    let (length, filled_width) = match solid.shape {
        Shape::Circle { radius, .. } | Shape::Polygon { radius, .. } => (2.0 * radius, 2.0 * radius),
        Shape::Box { size, angle, .. } => {
            let normal = solid.pose(state.time).unturn(world.nearest(reflector, state.position, state.time).normal);
            let across = crate::geometry::direction(-angle).rotate(normal);
            (size.length(), size.dot(across.abs()))
        }
        Shape::Wall { from, to } => (from.distance(to), 0.0),
        Shape::Arc { radius, .. } => (2.0 * radius, 0.0),
    };
    let width = if solid.thickness > 0.0 { solid.thickness } else { filled_width };
    let through = (width + 2.0 * body.radius) / closing_speed(world, reflector, state).abs();
    let along = (length + solid.thickness + 2.0 * body.radius) / relative_velocity(world, reflector, state).length();
    // A model sees an overlap only when a tick ends, so the clock starts then, and no crossing takes less than a tick.
    world.time() + 2.0 * through.min(along).max(world.dt())
}
