//! The solids that a missile's own path has entered, and what came of it: tunnelling and sticking.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::{Site, TickContext};
use super::stage::{Body, Leg, Solid, Touch};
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
    /// It went deeper than an engine may overlook.
    is_owed: bool,
    /// Up to this time it is owed nothing, as another solid has had its turn.
    waits_until: f64,
    /// It was turned back, or held at the surface.
    is_answered: bool,
    has_crossed: bool,
    /// It was first seen inside, or came from behind a one-way wall.
    is_unseen: bool,
    /// A fault has been reported already, and whatever follows is the same mistake.
    is_blamed: bool,
    /// If it is still inside after this time, it is stuck.
    deadline: f64,
    /// The gap as the last tick ended.
    last_gap: f64,
    /// The tick in which it came clear.
    left: Option<u64>,
}

impl Visit {
    fn new(context: &TickContext, body: &Body, solid: Solid, entry: Touch, approach: BodyState) -> Self {
        let (world, state) = (context.world(), entry.state);
        let (mut width, mut length, mut faces) = (0.0, f64::INFINITY, true);
        if let Solid::Reflector(index) = solid {
            let reflector = &world.scene().reflectors[index as usize];
            width = reflector.width_along(world.pose(index, state.time).unturn(entry.normal));
            length = 2.0 * reflector.primitive().reach() + reflector.thickness;
            faces = world.collider(index).faces(state.position, state.time);
        }
        let through = (width + 2.0 * body.radius()) / entry.closing().abs();
        let along = (length + 2.0 * body.radius()) / state.velocity.distance(entry.surface);
        let depth = -entry.gap - context.uncertainty.of_place(state);
        Self {
            solid,
            site: context.site(state.position),
            entry,
            approach,
            last: entry,
            is_owed: false,
            waits_until: f64::NEG_INFINITY,
            is_answered: false,
            has_crossed: false,
            is_unseen: !faces || depth > context.allowances.slop * body.radius(),
            is_blamed: false,
            // An overlap is seen only when a tick ends, so the clock starts then, and no crossing takes under a tick.
            deadline: context.tick.end + 2.0 * through.min(along).max(context.tick.dt),
            last_gap: 0.0,
            left: None,
        }
    }

    fn has_tunnelled(&self) -> bool {
        !self.is_unseen && !self.is_blamed && (self.has_crossed || self.is_owed && !self.is_answered)
    }

    fn is_due(&self) -> bool {
        !self.is_unseen && !self.is_answered
    }
}

impl Visits {
    pub fn new(born: f64) -> Self {
        Self { all: Vec::new(), born }
    }

    /// Takes it along a leg past `solids`, on a flight from `approach`. A leg that `is_bent` is only a guess between
    /// its ends, so it must go deeper to count.
    pub fn follow(
        &mut self,
        context: &TickContext,
        body: &Body,
        solids: &[Solid],
        leg: &Leg,
        approach: BodyState,
        is_bent: bool,
    ) {
        let (radius, blur) = (body.radius(), context.uncertainty.of_place(leg.from));
        let least = blur + if is_bent { 0.02 * radius } else { 0.0 };
        let open = self.all.iter().filter(|it| it.left.is_none() && !solids.contains(&it.solid)).map(|it| it.solid);
        for solid in solids.iter().copied().chain(open.collect::<SmallVec<[_; 2]>>()) {
            context.stage.walk(solid, body, leg, |touch| {
                let open = self.all.iter().position(|it| it.solid == solid && it.left.is_none());
                if touch.gap > 0.0 {
                    open.into_iter().for_each(|index| self.all[index].left = Some(context.tick.number));
                    return;
                }
                let index = open.unwrap_or_else(|| {
                    let is_sent = self.all.iter().any(|it| it.solid == solid && it.is_blamed);
                    // Rounding may hide that it was born inside.
                    let is_born_in = approach.time == self.born
                        && context.uncertainty.position > 0.0
                        && context.stage.touch(solid, body, approach).gap < blur;
                    let new = Visit::new(context, body, solid, touch, approach);
                    self.all.push(Visit { is_blamed: is_sent, is_unseen: new.is_unseen || is_born_in, ..new });
                    self.all.len() - 1
                });
                let (visit, depth) = (&mut self.all[index], -touch.gap - least);
                let is_seen = touch.state.time == context.tick.end && touch.closing() > 0.0;
                let allowed = if is_seen { context.allowances.slop } else { context.allowances.clip };
                // Others may have pushed it about between its rows, and a heap may press it in and let it go.
                let may_heap = context.world().scene().missiles_collide && context.allowances.hop > 0.0;
                let is_jostled =
                    || depth < radius / 2.0 && (may_heap || is_bent && context.crowd.presses_on(body.missile.id));
                visit.is_owed |= depth > allowed * radius
                    && touch.state.time > visit.waits_until
                    && !context.stage.is_guess(solid, body, &touch)
                    && !(context.allowances.any_rub && is_jostled());
                let last = std::mem::replace(&mut visit.last, touch);
                let is_one_flight = last.state.time < touch.state.time && blur < radius / 2.0;
                let is_back = touch.normal.dot(visit.entry.normal) > 0.999;
                let has_passed =
                    last.closing() > 0.0 && touch.closing() <= 0.0 && last.gap < -0.98 * radius && !is_back;
                // A square ball slips from one face to the next at a corner, without crossing anything.
                visit.has_crossed |=
                    is_one_flight && has_passed && (body.half.is_none() || last.normal.dot(touch.normal) < -0.5);
            });
        }
    }

    /// The solids that have yet to answer it, each with the start of its flight there.
    pub fn unanswered(&self) -> SmallVec<[(Solid, BodyState); 2]> {
        self.all.iter().filter(|visit| visit.is_due()).map(|visit| (visit.solid, visit.approach)).collect()
    }

    /// Whether it was first seen inside this solid, or any if none is named.
    pub fn is_unseen(&self, solid: Option<Solid>) -> bool {
        self.all.iter().any(|it| it.is_unseen && it.left.is_none() && solid.is_none_or(|solid| solid == it.solid))
    }

    /// Whether it has been turned since it was last clear of every solid.
    pub fn has_rebounded(&self, slop: f64) -> bool {
        self.all.iter().any(|visit| visit.is_answered && visit.left.is_none() && visit.last.gap < -slop)
    }

    /// Notes that `solid`, if any, has turned it to `velocity`. That answers a neighbour too if it now heads out of
    /// that one: at a seam, one bounce serves both walls.
    pub fn turned(&mut self, solid: Option<Solid>, velocity: DVec2) {
        for visit in &mut self.all {
            let is_leaving = (velocity - visit.entry.surface).dot(visit.entry.normal) > 0.0;
            if solid == Some(visit.solid) || is_leaving && visit.left.is_none() {
                (visit.is_answered, visit.has_crossed) = (true, visit.has_crossed && !is_leaving);
            }
        }
    }

    /// Many games answer one solid a tick. Any other that it has just entered may answer its next flight, from `after`.
    pub fn wait_their_turn(&mut self, context: &TickContext, after: BodyState) {
        for visit in self.all.iter_mut().filter(|it| it.is_due() && it.site.tick == context.tick.number) {
            (visit.is_owed, visit.waits_until, visit.approach) = (false, context.tick.end, after);
        }
    }

    /// Notes a faulty turn at `solid`. Going through that, or anything that it is in, is the same mistake.
    pub fn blame(&mut self, context: &TickContext, body: &Body, solid: Solid, touch: Touch) {
        if self.all.iter().all(|visit| visit.solid != solid) {
            let left = Some(context.tick.number);
            self.all.push(Visit { left, is_answered: true, ..Visit::new(context, body, solid, touch, touch.state) });
        }
        self.all.iter_mut().filter(|it| it.solid == solid || it.left.is_none()).for_each(|it| it.is_blamed = true);
    }

    /// Looks at where a tick has left it. A solid that `held` it or `pushed` it without a bounce has answered.
    pub fn review(&mut self, context: &mut TickContext, body: &Body, now: BodyState, held: bool, pushed: bool) {
        let (stage, tick, radius, id) = (context.stage, context.tick, body.radius(), body.missile.id);
        self.all.retain_mut(|visit| {
            let touch = stage.touch(visit.solid, body, now);
            let depth = -touch.gap - context.uncertainty.of_place(now);
            // From deeper than it may rest, a solver eases it out over many ticks.
            let is_surfacing = touch.gap > std::mem::replace(&mut visit.last_gap, touch.gap);
            // With no restitution it stays as deep as it struck, and along a wall it needs no support.
            let skims =
                context.allowances.any_rub && touch.closing().abs() <= context.skim(&touch) && visit.is_answered;
            let is_borne = (pushed || skims) && (depth < Allowances::DEEPEST * radius || is_surfacing);
            if visit.left.is_none_or(|left| left == tick.number) && (is_borne || held && depth < radius / 2.0) {
                visit.is_answered = true;
            }
            if is_borne {
                // A resting body hops, so its support comes only every few ticks.
                visit.deadline = visit.deadline.max(now.time + 8.0 * tick.dt);
            }
            let is_overdue = visit.left.is_none() && !visit.is_unseen && now.time > visit.deadline;
            if is_overdue && depth > context.allowances.rest * radius && visit.may_be_blamed(context) {
                let has_escaped = matches!(visit.solid, Solid::Edge(_)) && depth > radius && touch.closing() > 0.0;
                let (kind, site) = if has_escaped {
                    (FaultKind::Tunnelled, visit.site)
                } else {
                    (FaultKind::Stuck, context.site(now.position))
                };
                context.fault(kind, id, visit.solid.object(), site);
                visit.deadline = f64::INFINITY;
            }
            if !stage.stands(visit.solid, tick.number + 1) && stage.stands(visit.solid, tick.number) {
                // The game has removed a solid that the missile ran into, and left the missile on its way.
                let is_ours = context.crowd.neighbours(id).next().is_none() && visit.site.tick + 1 >= tick.number;
                if visit.is_due()
                    && !visit.is_blamed
                    && is_ours
                    && depth > 0.0
                    && touch.closing() > context.skim(&touch)
                {
                    context.fault(FaultKind::Tunnelled, id, visit.solid.object(), visit.site);
                }
                return false;
            }
            let is_sent_back =
                visit.is_blamed && touch.gap > 0.0 && touch.closing() > 0.0 && touch.gap < touch.closing() * tick.dt;
            let is_over = visit.left.is_some_and(|left| left < tick.number) && !is_sent_back;
            if is_over {
                visit.close(context, id);
            }
            !is_over && stage.stands(visit.solid, tick.number)
        });
    }

    /// There is no next step, so what it has been through is judged now, unless its turns are known to come `late`.
    pub fn close(&mut self, context: &mut TickContext, body: &Body, late: bool) {
        for visit in std::mem::take(&mut self.all) {
            let travel = visit.last.closing() * context.tick.dt;
            let is_outside = matches!(visit.solid, Solid::Edge(_)) && visit.deadline.is_finite();
            if visit.left.is_some() && !late || is_outside && travel > 0.0 && -visit.last.gap > body.radius() + travel {
                visit.close(context, body.missile.id);
            }
        }
    }
}

impl Visit {
    /// Whether its solid is sure to be there.
    fn may_be_blamed(&self, context: &TickContext) -> bool {
        !matches!(self.solid, Solid::Reflector(index) if context.stage.doubtful.contains(&index))
            && context.stage.stands(self.solid, context.tick.number)
    }

    fn close(&self, context: &mut TickContext, missile: u32) {
        if self.has_tunnelled() && self.may_be_blamed(context) {
            context.fault(FaultKind::Tunnelled, missile, self.solid.object(), self.site);
        }
    }
}
