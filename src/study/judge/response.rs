//! The velocities with which a solid may send a missile off: the stated rules, at any place where an engine may act.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::TickContext;
use super::stage::{Leg, Solid, Touch};
use crate::geometry::turn_between;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, FaultKind};

/// A missile's way at one solid, with every touch at which the solid may have turned it.
#[derive(Clone)]
pub(super) struct Meeting {
    pub solid: Solid,
    /// Where it first touches, or else comes nearest.
    pub entry: Touch,
    /// The missile just after its turn.
    pub after: BodyState,
    /// The first [`AT_ENTRY`] are those that a log cannot tell from the entry.
    pub touches: SmallVec<[Touch; 8]>,
    /// The way began on the surface, so the contact may be one that lasts, which a solver gives no bounce.
    pub lasts: bool,
}

const AT_ENTRY: usize = 3;

/// How far a turn is from all that its meeting allows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Miss {
    /// Degrees of heading, beyond what the uncertainty explains.
    pub angle: f64,
    /// Units a second too fast, or negative too slow, beyond the same.
    pub speed: f64,
    /// Which of the two is out by more than its tolerance.
    pub fault: Option<FaultKind>,
}

impl Meeting {
    /// The meeting of a free `leg` with a solid, for a missile that is seen just `after` a turn. `None` if neither
    /// comes within reach.
    pub fn find(context: &TickContext, solid: Solid, leg: &Leg, after: BodyState) -> Option<Self> {
        let (stage, tick) = (context.stage, context.tick);
        let mut way = stage.walk(solid, &context.body, leg);
        let is_lying = context.allowances.is_log && way[0].gap.abs() < Allowances::CREEP * context.radius();
        let lasts = is_lying || way[0].gap < context.nearness(after) && way[0].surface != DVec2::ZERO;
        way.retain(|touch| touch.gap < context.reach() && touch.closing() > 0.0);
        let there = context.touch(solid, BodyState { velocity: leg.at(&stage.world, after.time).velocity, ..after });
        let nearest = || way.iter().min_by(|one, other| one.gap.total_cmp(&other.gap));
        let first = way.iter().find(|touch| touch.gap <= 0.0).or_else(nearest).copied();
        let entry = first.or((there.gap < context.reach()).then_some(there))?;
        // Rounding, or a facet, moves the place of the contact, which on a curve turns the normal.
        let facet = 2.0 * context.allowances.facet(context.radius()) * context.radius();
        let aside = entry.normal.perp() * (context.place_slack(after) + facet);
        let moved = |shift| context.touch(solid, BodyState { position: entry.state.position + shift, ..entry.state });
        let mut touches = SmallVec::from_iter([entry, moved(aside), moved(-aside), there].into_iter().chain(way));
        // A game may move its paddle before the ball or after it. Any other solid may change its pace within the tick,
        // from that of a log's last tick or to that of its next.
        let beyond = if context.allowances.is_log && !stage.terms(solid).is_placed { 1e-6 } else { -1e-6 };
        for share in [1.0 + beyond, -beyond].into_iter().filter(|_| stage.moves(solid)) {
            let then = context.touch(solid, BodyState { time: tick.end - share * tick.dt, ..there.state });
            touches.push(Touch { surface: then.surface, ..entry });
            touches.extend((stage.terms(solid).is_placed && then.closing() > 0.0).then_some(then));
        }
        // A game takes the face as the missile enters, or where its move would end.
        let end = context.touch(solid, leg.at(&stage.world, tick.end.min(leg.until)));
        let looks = [entry].into_iter().chain((end.gap < context.reach()).then_some(end));
        looks.for_each(|touch| touches.extend(context.other_faces(solid, &touch)));
        Some(Self { solid, entry, after, touches, lasts })
    }

    /// The same meeting, for a missile that comes to it with another velocity.
    pub fn with_velocity(&self, velocity: DVec2) -> Self {
        let with = |touch: &Touch| Touch { state: BodyState { velocity, ..touch.state }, ..*touch };
        Self { entry: with(&self.entry), touches: self.touches.iter().map(with).collect(), ..*self }
    }

    /// Only the touches that the log cannot tell from the entry.
    pub fn at_entry(&self) -> Self {
        Self { touches: self.touches[..AT_ENTRY].into(), ..*self }
    }

    /// The velocity that the stated rules give at the entry.
    pub fn exact(&self, context: &TickContext) -> DVec2 {
        let (restitution, friction) = context.stage.material(self.solid);
        let push = (1.0 + restitution) * self.entry.closing().max(0.0);
        let share = if context.world().scene().missiles_spin { 1.0 / 3.0 } else { 1.0 };
        let slip = self.entry.sliding() - self.entry.state.rim_speed(context.radius()).unwrap_or(0.0);
        self.designed(context, &self.entry, push, -(slip * share).clamp(-friction * push, friction * push))
    }

    fn designed(&self, context: &TickContext, touch: &Touch, push: f64, rub: f64) -> DVec2 {
        let ordinary = touch.state.velocity + touch.normal * push + touch.normal.perp() * rub;
        let arriving = touch.state.applied_to(&context.body.missile);
        let designed =
            context.world().designed(self.solid.object(), &arriving, ordinary, touch.normal, touch.state.time);
        (designed * context.stage.terms(self.solid).speed_factor.unwrap_or(1.0))
            .clamp_length_max(context.world().max_speed())
    }

    /// The corners of all that it allows, and whether each is allowed for its heading alone.
    pub fn outcomes(&self, context: &TickContext) -> Vec<(DVec2, bool)> {
        let ((restitution, friction), terms) = (context.stage.material(self.solid), context.stage.terms(self.solid));
        // Game code often mirrors as if the solid stood still, which only the speed gives away.
        let moving = self.touches.iter().filter(|touch| touch.surface != DVec2::ZERO);
        let still = moving.map(|&touch| (Touch { surface: DVec2::ZERO, ..touch }, !terms.is_placed));
        let (scatter, mut outcomes) = (self.scatter(context), Vec::new());
        for (touch, is_heading) in self.touches.iter().map(|&touch| (touch, false)).chain(still) {
            let (closing, sliding) = (touch.closing(), touch.sliding());
            let may_settle =
                closing < context.threshold(self.solid) + context.velocity_slack(touch.state) || self.lasts;
            let lively = (1.0 + restitution) * closing;
            let weakest = if may_settle {
                closing
            } else {
                ((1.0 + terms.least_restitution.unwrap_or(restitution)) * closing - scatter).max(closing.min(lively))
            };
            for push in [lively + scatter, weakest].into_iter().take(1 + usize::from(weakest != lively)) {
                let grip = friction * (push.abs() + context.allowances.pull);
                // A spin that the log does not show may be any.
                let slips = touch.state.rim_speed(context.radius()).map_or([grip, -grip], |rim| [sliding - rim, 0.0]);
                // An engine of facets has a friction that does not go by the push.
                let grip = if scatter > 0.0 && friction > 0.0 { f64::INFINITY } else { grip };
                let rubs = [0.0, sliding, slips[0], slips[1]].into_iter().take(if grip > 0.0 { 4 } else { 1 });
                let outcome = |rub: f64| (self.designed(context, &touch, push, -rub.clamp(-grip, grip)), is_heading);
                outcomes.extend(rubs.map(outcome));
            }
        }
        outcomes
    }

    /// How far the turn is from all that it allows, beyond the `noise` of any velocity.
    pub fn miss(&self, context: &TickContext, noise: f64) -> Miss {
        let (velocity, axis) = (self.after.velocity, self.entry.normal);
        let widen = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
        let (outcomes, none) = (self.outcomes(context), (f64::INFINITY, f64::NEG_INFINITY));
        let headings = outcomes.iter().map(|it| turn_between(axis, it.0)).fold(none, widen);
        let speeds = outcomes.iter().filter(|it| !it.1).map(|it| it.0.length()).fold(none, widen);
        let beyond =
            |value: f64, (least, most): (f64, f64), slack: f64| value - value.clamp(least - slack, most + slack);
        let slowest = velocity.length().min(speeds.0);
        let blur = if slowest > noise { libm::asin(noise / slowest).to_degrees() } else { 360.0 };
        let angle = beyond(turn_between(axis, velocity), headings, blur).abs();
        let speed = beyond(velocity.length(), speeds, noise);

        let (terms, steers) = (context.stage.terms(self.solid), context.stage.steers(self.solid));
        // Games differ in how they steer off the very end of a paddle.
        let is_at_end = steers && self.touches.iter().any(|it| it.normal.dot(self.entry.normal) < 0.999);
        let angles = terms.angle_tolerance.unwrap_or(Allowances::ANGLE) * if is_at_end { 3.0 } else { 1.0 };
        let fastest = self.entry.state.velocity.length().max(speeds.1).max(velocity.length().min(2.0 * speeds.1));
        let share = terms.speed_tolerance.unwrap_or(Allowances::SPEED);
        // With its slide kept, it is the rebound that is too weak or too strong.
        let keeps_slide = (velocity - self.entry.state.velocity).dot(self.entry.normal.perp()).abs()
            <= noise + Allowances::OF_SPEED * fastest;
        let fault = match (share < 1.0 && speed.abs() > share * fastest, angle > angles) {
            (false, false) => None,
            (false, true) if !keeps_slide || steers => Some(FaultKind::WrongAngle),
            _ => Some(FaultKind::WrongSpeed),
        };
        Miss { angle, speed, fault }
    }

    /// Whether the missile struck the solid, and left as that allows.
    pub fn fits(&self, context: &TickContext) -> bool {
        self.entry.closing() > 0.0 && self.miss(context, self.noise(context)).fault.is_none()
    }

    /// How far an engine's own arithmetic, and a log's, may leave a velocity after this meeting.
    pub fn noise(&self, context: &TickContext) -> f64 {
        let (allowances, state) = (context.allowances, self.entry.state);
        let blow = self.touches.iter().map(|touch| touch.surface.dot(touch.normal).abs()).fold(0.0, f64::max);
        let own = context.velocity_slack(state) + allowances.pull + Allowances::OF_BLOW * blow;
        let slowing = (allowances.drag.1.max(-allowances.drag.0) * context.tick.dt).max(allowances.slowing.0);
        let magnified = 1.0 + context.stage.material(self.solid).0.max(1.0);
        magnified * own + slowing * state.velocity.length() + allowances.slowing.1
    }

    /// The speed by which the push may be out because it acts at the corner of a facet, where it trades with spin.
    pub fn scatter(&self, context: &TickContext) -> f64 {
        let (state, facet) = (self.entry.state, context.allowances.facet(context.radius()));
        let rim = state
            .rim_speed(context.radius())
            .map_or(state.velocity.length().midpoint(context.threshold(self.solid)), f64::abs);
        (1.0 + context.stage.material(self.solid).0) * facet * (rim + facet * self.entry.closing().abs())
    }
}

impl TickContext<'_> {
    /// The same touch, at each other face of a box that game code may take it for: the one that the missile is least
    /// behind, any that it has come through in the tick, or a paddle's long one.
    pub(super) fn other_faces(&self, solid: Solid, touch: &Touch) -> impl Iterator<Item = Touch> {
        let travel = touch.state.velocity.distance(touch.surface) * self.tick.dt + self.place_slack(touch.state);
        let is_paddle = self.stage.terms(solid).is_placed;
        let axis = self.stage.axis(solid, touch.state.time).filter(|_| is_paddle);
        let is_long = move |face: &Touch| axis.is_some_and(|(_, half)| half.normalize().dot(face.normal).abs() < 0.5);
        let faces = self.stage.faces(solid, &self.body, touch.state).into_iter().flatten();
        let is_taken = move |(rank, face): &(usize, Touch)| *rank == 0 || face.gap > -travel || is_long(face);
        faces
            .enumerate()
            .filter(is_taken)
            .map(|it| it.1)
            .filter(|face| face.normal != touch.normal && face.closing() > 0.0)
    }
}
