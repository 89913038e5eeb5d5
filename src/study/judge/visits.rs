//! The solids that a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::{Site, TickContext};
use super::stage::{Leg, Solid, Stage, Touch};
use crate::study::allowance::Allowances;
use crate::study::{BodyState, FaultKind};

/// The solids that one missile is in, or has just left.
#[derive(Clone, Debug)]
pub(super) struct Visits {
    all: Vec<Visit>,
    /// When the missile first appeared.
    born: f64,
}

/// Lasts from touching a solid to a tick after being clear of it, in which a late engine may still answer.
///
/// It is a tunnelling if the solid owed an answer and gave none, or if the missile's centre went through after all.
#[derive(Clone, Debug)]
struct Visit {
    solid: Solid,
    site: Site,
    entry: Touch,
    /// The start of the flight that led here.
    approach: BodyState,
    last: Touch,
    deepest: f64,
    /// It went deeper than an engine may overlook.
    is_owed: bool,
    /// Up to this time it is owed nothing, as another solid has had its turn.
    waits_until: f64,
    /// It was turned back, or held at the surface.
    is_answered: bool,
    has_crossed: bool,
    /// It was first seen inside, came from behind a one-way wall, or was overtaken.
    is_unseen: bool,
    /// A fault has been reported already, and whatever follows is the same mistake.
    is_blamed: bool,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
    /// The gap as the last tick ended.
    last_gap: f64,
    /// The tick in which it came clear, or the solid was removed.
    left: Option<u64>,
}

impl Visit {
    fn new(context: &TickContext, solid: Solid, entry: Touch, approach: BodyState) -> Self {
        let (world, state, radius) = (context.world(), entry.state, context.radius());
        let (mut width, mut length, mut faces) = (0.0, f64::INFINITY, true);
        if let Solid::Reflector(index) = solid {
            let reflector = &world.scene().reflectors[index as usize];
            width = reflector.width_along(world.pose(index, state.time).unturn(entry.normal));
            length = 2.0 * reflector.primitive().reach() + reflector.thickness;
            faces = world.collider(index).faces(state.position, state.time);
        }
        // A game may ignore a ball that its paddle only catches up with.
        let is_overtaken = context.stage.terms(solid).is_placed && state.velocity.dot(entry.normal) > 0.0;
        let through = (width + 2.0 * radius) / entry.closing().abs();
        let along = (length + 2.0 * radius) / state.velocity.distance(entry.surface);
        Self {
            solid,
            site: context.site(state.position),
            entry,
            approach,
            last: entry,
            deepest: 0.0,
            is_owed: false,
            waits_until: f64::NEG_INFINITY,
            is_answered: false,
            has_crossed: false,
            is_unseen: !faces
                || is_overtaken
                || -entry.gap - context.uncertainty.of_place(state) > context.allowances.slop * radius,
            is_blamed: false,
            // An overlap is seen only when a tick ends, so the clock starts then, and no crossing takes under a tick.
            deadline: context.tick.end + 2.0 * through.min(along).max(context.tick.dt),
            last_gap: 0.0,
            left: None,
        }
    }

    /// Goes on to a `touch` inside the solid, which is known to be at least `depth` deep.
    fn follow(&mut self, context: &TickContext, touch: Touch, depth: f64) {
        let (allowances, radius) = (context.allowances, context.radius());
        // A game looks only where its ticks end, so it may cut a corner. It may not come out on the far side.
        let is_seen = touch.state.time == context.tick.end && context.heads_in(self.solid, &touch);
        let is_beyond = touch.normal.dot(self.entry.normal) < allowances.corner;
        self.is_owed |= depth > radius * if is_seen || is_beyond { allowances.slop } else { allowances.clip }
            && touch.state.time > self.waits_until
            && !Stage::is_guess(&context.body, &touch);
        self.deepest = self.deepest.max(depth);
        let last = std::mem::replace(&mut self.last, touch);
        let is_one_flight =
            last.state.time < touch.state.time && context.uncertainty.of_place(last.state) < radius / 2.0;
        let has_passed = last.closing() > 0.0 && touch.closing() <= 0.0 && last.gap < -0.98 * radius;
        self.has_crossed |= is_one_flight && has_passed && is_beyond;
    }

    fn is_due(&self) -> bool {
        !self.is_unseen && !self.is_answered
    }

    /// Whether its solid is sure to have been there.
    fn may_be_blamed(&self, context: &TickContext) -> bool {
        let tick = self.left.unwrap_or(context.tick.number);
        !self.is_unseen && !context.stage.is_doubtful(self.solid) && context.stage.stands(self.solid, tick)
    }

    fn close(&self, context: &mut TickContext) {
        if (self.has_crossed || self.is_owed && !self.is_answered) && !self.is_blamed && self.may_be_blamed(context) {
            context.fault(FaultKind::Tunnelled, self.solid.object(), self.site);
        }
    }
}

impl Visits {
    pub fn new(born: f64) -> Self {
        Self { all: Vec::new(), born }
    }

    /// Takes it along a leg past `solids`, on a flight from `approach`. A leg that `is_bent` is only a guess between
    /// its ends, so it must go deeper to count.
    pub fn follow(&mut self, context: &TickContext, solids: &[Solid], leg: &Leg, approach: BodyState, is_bent: bool) {
        let (radius, blur) = (context.radius(), context.uncertainty.of_place(leg.from));
        let open = self.all.iter().filter(|it| it.left.is_none() && !solids.contains(&it.solid)).map(|it| it.solid);
        for solid in solids.iter().copied().chain(open.collect::<SmallVec<[_; 2]>>()) {
            // Others may have pushed it about between its rows, and a heap may press it in and let it go.
            let may_heap = context.world().scene().missiles_collide && context.allowances.hop > 0.0;
            let is_jostled = context.allowances.is_log && (may_heap || is_bent && context.is_crowded());
            let least = blur + radius * if is_jostled { 0.5 } else { 0.02 * f64::from(is_bent) };
            for touch in context.stage.walk(solid, &context.body, leg) {
                let open = self.all.iter().position(|it| it.solid == solid && it.left.is_none());
                if touch.gap > 0.0 {
                    open.into_iter().for_each(|index| self.all[index].left = Some(context.tick.number));
                    continue;
                }
                let index = open.unwrap_or_else(|| {
                    let is_blamed = self.all.iter().any(|it| it.solid == solid && it.is_blamed);
                    // Rounding may hide that it was born inside.
                    let is_first = approach.time == self.born && context.uncertainty.position > 0.0;
                    let new = Visit::new(context, solid, touch, approach);
                    let is_unseen = new.is_unseen || is_first && context.touch(solid, approach).gap < blur;
                    self.all.push(Visit { is_blamed, is_unseen, ..new });
                    self.all.len() - 1
                });
                self.all[index].follow(context, touch, -touch.gap - least);
            }
        }
    }

    /// The solids that have yet to answer it, each with the start of its flight there.
    pub fn unanswered(&self) -> impl Iterator<Item = (Solid, BodyState)> {
        self.all.iter().filter(|visit| visit.is_due()).map(|visit| (visit.solid, visit.approach))
    }

    /// Whether it was first seen inside this solid, or any if none is named.
    pub fn is_unseen(&self, solid: Option<Solid>) -> bool {
        self.all.iter().any(|it| it.is_unseen && it.left.is_none() && solid.is_none_or(|solid| solid == it.solid))
    }

    /// Whether it has been turned since it was last clear of every solid.
    pub fn has_rebounded(&self, slop: f64) -> bool {
        self.all.iter().any(|visit| visit.is_answered && visit.left.is_none() && visit.last.gap < -slop)
    }

    /// Notes that the solids `struck` have turned it to `velocity`. That answers a neighbour too if it now heads out of
    /// that one in good time, or if that has just been removed: at a seam, one bounce serves both walls.
    pub fn turned(&mut self, context: &TickContext, struck: &[(Solid, DVec2)], velocity: DVec2) {
        for visit in &mut self.all {
            let is_leaving = (velocity - visit.entry.surface).dot(visit.entry.normal) > 0.0;
            let is_in_time = (visit.left.is_none() || struck.len() > 1)
                && !(visit.has_crossed && visit.site.tick + 2 < context.tick.number);
            let is_gone = !context.stage.stands(visit.solid, context.tick.number);
            // In a wedge, one bounce is reported for the two sides that squeeze it.
            let is_pressed = visit.site.tick == context.tick.number && visit.deepest < 0.02 * context.radius();
            if struck.iter().any(|it| it.0 == visit.solid) || is_leaving && is_in_time || is_gone || is_pressed {
                (visit.is_answered, visit.has_crossed) = (true, visit.has_crossed && !is_leaving);
            }
        }
    }

    /// Notes that something has pushed it with no bounce, as any solid may have that it is not deep in.
    pub fn pushed(&mut self, context: &TickContext) {
        self.all.iter_mut().for_each(|visit| visit.is_answered |= visit.last.gap > -context.radius() / 2.0);
    }

    /// Many games answer one solid a tick. Any other that it has just entered may answer its next flight, from `after`.
    pub fn wait_their_turn(&mut self, context: &TickContext, after: BodyState) {
        for visit in self.all.iter_mut().filter(|it| it.is_due() && it.site.tick == context.tick.number) {
            (visit.is_owed, visit.waits_until, visit.approach) = (false, context.tick.end, after);
        }
    }

    /// Notes a faulty turn at `solid`. Going through that, or anything that it is in, is the same mistake.
    pub fn blame(&mut self, context: &TickContext, solid: Solid, touch: Touch) {
        if self.all.iter().all(|visit| visit.solid != solid) {
            let left = Some(context.tick.number);
            self.all.push(Visit { left, is_answered: true, ..Visit::new(context, solid, touch, touch.state) });
        }
        self.all.iter_mut().filter(|it| it.solid == solid || it.left.is_none()).for_each(|it| it.is_blamed = true);
    }

    /// Looks at where a tick has left it. A solid that `held` it or `pushed` it without a bounce has answered.
    pub fn review(&mut self, context: &mut TickContext, now: BodyState, held: bool, pushed: bool) {
        let (stage, tick, radius) = (context.stage, context.tick, context.radius());
        self.all.retain_mut(|visit| {
            let touch = context.touch(visit.solid, now);
            let depth = -touch.gap - context.uncertainty.of_place(now);
            // From deeper than it may rest, a solver eases it out over many ticks.
            let is_surfacing = touch.gap > std::mem::replace(&mut visit.last_gap, touch.gap);
            // With no restitution it stays as deep as it struck, and along a wall it needs no support.
            let skims = context.allowances.is_log && touch.closing().abs() <= context.skim(&touch) && visit.is_answered;
            let is_borne = (pushed || skims) && (depth < Allowances::DEEPEST * radius || is_surfacing);
            visit.is_answered |=
                visit.left.is_none_or(|left| left == tick.number) && (is_borne || held && depth < radius / 2.0);
            if is_borne {
                // A resting body hops, so its support comes only every few ticks.
                visit.deadline = visit.deadline.max(now.time + 8.0 * tick.dt);
            }
            let is_overdue = visit.left.is_none() && now.time > visit.deadline;
            if is_overdue && depth > context.allowances.rest * radius && visit.may_be_blamed(context) {
                match matches!(visit.solid, Solid::Edge(_)) && depth > radius && touch.closing() > 0.0 {
                    true => context.fault(FaultKind::Tunnelled, visit.solid.object(), visit.site),
                    false => context.fault(FaultKind::Stuck, visit.solid.object(), context.site(now.position)),
                }
                visit.deadline = f64::INFINITY;
            }
            if !stage.stands(visit.solid, tick.number + 1) && stage.stands(visit.solid, tick.number) {
                // The game has removed a solid that the missile ran into, and owes it a bounce unless another broke it.
                let is_ours = context.crowd.neighbours(context.body.missile.id).next().is_none();
                let is_struck =
                    depth > 0.0 && touch.closing() > context.skim(&touch) && context.heads_in(visit.solid, &touch);
                (visit.is_owed, visit.left) =
                    (is_struck && is_ours && visit.site.tick + 1 >= tick.number, Some(tick.number));
                visit.has_crossed = false;
            }
            let is_sent_back = visit.is_blamed && touch.gap > 0.0 && touch.gap < touch.closing() * tick.dt;
            let is_over = visit.left.is_some_and(|left| left < tick.number) && !is_sent_back;
            if is_over {
                visit.close(context);
            }
            !is_over && stage.stands(visit.solid, tick.number)
        });
    }

    /// There is no next step, so what it has been through is judged now, unless its turns may come `late`.
    pub fn close(&mut self, context: &mut TickContext, late: bool) {
        for visit in std::mem::take(&mut self.all) {
            let travel = visit.last.closing() * context.tick.dt;
            let is_outside = matches!(visit.solid, Solid::Edge(_)) && visit.deadline.is_finite() && travel > 0.0;
            if visit.left.is_some() && !late || is_outside && -visit.last.gap > context.radius() + travel {
                visit.close(context);
            }
        }
    }
}

impl TickContext<'_> {
    /// Whether the missile is moving into a solid, by its normal and by the face of a box that it is least behind.
    fn heads_in(&self, solid: Solid, touch: &Touch) -> bool {
        touch.closing() > 0.0 && self.stage.faces(solid, &self.body, touch.state).is_none_or(|it| it[0].closing() > 0.0)
    }
}
