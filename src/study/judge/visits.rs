//! The solids that a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::{Context, Site};
use super::stage::{Leg, Solid, Touch};
use crate::study::allowance::Allowances;
use crate::study::{BodyState, FaultKind};

/// The solids that one missile is in, or has just left.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    all: Vec<Visit>,
    /// An answer has come a tick after it left a solid, or may lie in rows that have been passed over.
    pub is_answered_late: bool,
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
    /// The gap as the last tick ended.
    last_gap: f64,
    /// It went deeper than an engine may overlook.
    is_owed: bool,
    /// It was turned back, or held at the surface.
    is_answered: bool,
    has_crossed: bool,
    /// It was first seen inside, came from behind a one-way wall, or was overtaken.
    is_unseen: bool,
    /// A fault has been reported already, and whatever follows is the same mistake.
    is_blamed: bool,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
    /// The tick in which it came clear, or the solid was removed.
    left: Option<u64>,
}

impl Visit {
    fn new(context: &Context, solid: Solid, entry: Touch, approach: BodyState) -> Self {
        let (&Context { world, stage, tick, .. }, state, radius) = (context, entry.state, context.radius());
        let (width, length, faces) = stage.reflector(solid).map_or((0.0, f64::INFINITY, true), |(index, it)| {
            let width = it.width_along(world.pose(index, state.time).unturn(entry.normal));
            (
                width,
                2.0 * it.primitive().reach() + it.thickness,
                world.collider(index).faces(state.position, state.time),
            )
        });
        // A game may ignore a ball that its paddle only catches up with.
        let is_overtaken = stage.terms(solid).is_placed && state.velocity.dot(entry.normal) > 0.0;
        let is_inside = -entry.gap - context.margins.place > context.allowances.slop * radius;
        let through = (width + 2.0 * radius) / entry.closing().abs();
        let along = (length + 2.0 * radius) / state.velocity.distance(entry.surface);
        // An overlap is seen only when a tick ends, so the clock starts then, and no crossing takes under a tick.
        let deadline = tick.end + 2.0 * through.min(along).max(tick.dt);
        let (site, last, is_unseen) = ((tick.number, state.position), entry, !faces || is_overtaken || is_inside);
        let (last_gap, is_owed, is_answered, has_crossed, is_blamed, left) = Default::default();
        Self {
            solid,
            site,
            entry,
            approach,
            last,
            last_gap,
            is_owed,
            is_answered,
            has_crossed,
            is_unseen,
            is_blamed,
            deadline,
            left,
        }
    }

    /// Goes on to a `touch` inside the solid, which is known to be at least `depth` deep.
    fn follow(&mut self, context: &Context, touch: Touch, depth: f64) {
        let (allowances, radius) = (context.allowances, context.radius());
        // A game looks only where its ticks end, so it may cut a corner. It may not come out on the far side.
        let is_seen = touch.state.time == context.tick.end && context.heads_in(self.solid, &touch);
        let is_beyond = touch.normal.dot(self.entry.normal) < allowances.corner;
        let overlooked = if is_seen || is_beyond { allowances.slop } else { allowances.clip };
        self.is_owed |= depth > overlooked * radius && !context.body.is_guess(&touch);
        let last = std::mem::replace(&mut self.last, touch);
        let has_passed = last.closing() > 0.0 && touch.closing() <= 0.0 && last.gap < -0.98 * radius;
        self.has_crossed |=
            has_passed && is_beyond && last.state.time < touch.state.time && context.margins.place < radius / 2.0;
    }

    /// Whether its solid is sure to have been there.
    fn may_be_blamed(&self, context: &Context) -> bool {
        let (stage, tick) = (context.stage, self.left.unwrap_or(context.tick.number));
        !self.is_unseen && !stage.doubtful.contains(&self.solid) && stage.stands(self.solid, tick)
    }

    fn close(&self, context: &mut Context) {
        if (self.has_crossed || self.is_owed && !self.is_answered) && !self.is_blamed && self.may_be_blamed(context) {
            context.fault(FaultKind::Tunnelled, self.solid.object(), self.site);
        }
    }
}

impl Visits {
    /// Takes it along a leg past `solids`, on a flight from `approach`. Only what is deeper than `blur` counts. If it
    /// `is_new`, it may be inside whatever it starts that near.
    pub fn follow(
        &mut self,
        context: &Context,
        solids: &[Solid],
        leg: &Leg,
        approach: BodyState,
        blur: f64,
        is_new: bool,
    ) {
        let open = self.all.iter().filter(|it| it.left.is_none() && !solids.contains(&it.solid)).map(|it| it.solid);
        for solid in solids.iter().copied().chain(open.collect::<SmallVec<[_; 2]>>()) {
            for touch in context.stage.walk(solid, &context.body, leg) {
                let open = self.all.iter().position(|it| it.solid == solid && it.left.is_none());
                if touch.gap > 0.0 {
                    open.into_iter().for_each(|index| self.all[index].left = Some(context.tick.number));
                    continue;
                }
                let index = open.unwrap_or_else(|| {
                    let is_blamed = self.all.iter().any(|it| it.solid == solid && it.is_blamed);
                    let new = Visit::new(context, solid, touch, approach);
                    let is_unseen =
                        new.is_unseen || is_new && context.touch(solid, approach).gap < context.margins.place;
                    self.all.push(Visit { is_blamed, is_unseen, ..new });
                    self.all.len() - 1
                });
                self.all[index].follow(context, touch, -touch.gap - blur);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The solids that have yet to answer it, each with the start of its flight there.
    pub fn unanswered(&self) -> impl Iterator<Item = (Solid, BodyState)> {
        self.all.iter().filter(|it| !it.is_unseen && !it.is_answered).map(|it| (it.solid, it.approach))
    }

    /// Whether it was first seen inside this solid, or any if none is named.
    pub fn is_unseen(&self, solid: Option<Solid>) -> bool {
        self.all.iter().any(|it| it.is_unseen && it.left.is_none() && solid.is_none_or(|solid| solid == it.solid))
    }

    /// Whether it has been turned since it was last clear of every solid.
    pub fn has_rebounded(&self, context: &Context) -> bool {
        let slop = Allowances::TOUCH * context.radius();
        self.all.iter().any(|visit| visit.is_answered && visit.left.is_none() && visit.last.gap < -slop)
    }

    /// Notes that the solids `struck` have left it as it is `after`. Many games answer one solid a tick, and at a seam
    /// one bounce serves both walls, so that answers all that it is in. Its centre must still not go through them.
    pub fn turned(&mut self, context: &Context, struck: &[(Solid, DVec2)], after: BodyState) {
        for visit in &mut self.all {
            let is_struck = struck.iter().any(|it| it.0 == visit.solid);
            let is_leaving = (after.velocity - visit.entry.surface).dot(visit.entry.normal) > 0.0;
            let is_touching = visit.left.is_none() || visit.last.state.time == context.tick.end || struck.len() > 1;
            self.is_answered_late |= is_struck && visit.left.is_some() && !visit.is_answered;
            visit.approach = after;
            if is_struck || is_touching || !context.stage.stands(visit.solid, context.tick.number) {
                visit.has_crossed &= !is_leaving || !is_struck && visit.site.0 + 2 < context.tick.number;
                visit.is_answered = true;
            }
        }
    }

    /// Notes a faulty turn at `solid`. Going through that, or anything that it is in, is the same mistake.
    pub fn blame(&mut self, context: &Context, solid: Solid, touch: Touch) {
        if self.all.iter().all(|visit| visit.solid != solid) {
            let left = Some(context.tick.number);
            self.all.push(Visit { left, is_answered: true, ..Visit::new(context, solid, touch, touch.state) });
        }
        self.all.iter_mut().filter(|it| it.solid == solid || it.left.is_none()).for_each(|it| it.is_blamed = true);
    }

    /// Looks at where a tick has left it. A solid that `held` it or `pushed` it without a bounce has answered.
    pub fn review(&mut self, context: &mut Context, now: BodyState, held: bool, pushed: bool) {
        let (stage, tick, radius) = (context.stage, context.tick, context.radius());
        self.all.retain_mut(|visit| {
            let touch = context.touch(visit.solid, now);
            let depth = -touch.gap - context.margins.place;
            // From deeper than it may rest, a solver eases it out over many ticks.
            let is_surfacing = touch.gap > std::mem::replace(&mut visit.last_gap, touch.gap);
            // With no restitution it stays as deep as it struck, and along a wall it needs no support.
            let skims = context.allowances.is_log && touch.closing().abs() <= context.skim(&touch) && visit.is_answered;
            let is_borne = (skims || pushed) && (depth < Allowances::DEEPEST * radius || is_surfacing);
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
                    false => context.fault(FaultKind::Stuck, visit.solid.object(), (tick.number, now.position)),
                }
                visit.deadline = f64::INFINITY;
            }
            if !stage.stands(visit.solid, tick.number + 1) && stage.stands(visit.solid, tick.number) {
                // The game has removed a solid that the missile ran into, and owes it a bounce unless another broke it.
                let is_ours = visit.site.0 + 1 >= tick.number && context.crowd.is_lone();
                let is_struck = depth > Allowances::SHIFT * radius && context.heads_in(visit.solid, &touch);
                (visit.is_owed, visit.has_crossed, visit.left) = (is_struck && is_ours, false, Some(tick.number));
            }
            let is_sent_back = visit.is_blamed && touch.gap > 0.0 && touch.gap < touch.closing() * tick.dt;
            let is_over = visit.left.is_some_and(|left| left < tick.number) && !is_sent_back;
            if is_over {
                visit.close(context);
            }
            !is_over && stage.stands(visit.solid, tick.number)
        });
    }

    /// There is no next step to answer it, so what it has been through is judged now, unless answers come late.
    pub fn close(&mut self, context: &mut Context) {
        for visit in std::mem::take(&mut self.all) {
            // No engine answers a missile whose centre went in over a tick ago, nor any game one that it has ignored.
            let travel = visit.last.closing().abs() * context.tick.dt;
            let is_ignored =
                context.allowances.is_log && visit.site.0 + 2 * u64::from(Allowances::HELD_TICKS) < context.tick.number;
            let is_lost = visit.deadline.is_finite() && (is_ignored || -visit.last.gap > context.radius() + travel);
            if visit.left.is_some() && !self.is_answered_late || is_lost {
                visit.close(context);
            }
        }
    }
}

impl Context<'_> {
    /// Whether the missile is moving into a solid, by its normal and by the face of a box that it is least behind.
    fn heads_in(&self, solid: Solid, touch: &Touch) -> bool {
        touch.closing() > 0.0 && self.stage.faces(solid, &self.body, touch.state).is_none_or(|it| it[0].closing() > 0.0)
    }
}
