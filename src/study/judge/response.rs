//! The velocities with which a solid may send a missile off: the stated rules, at any place where an engine may act.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::Context;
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
    /// Where it is seen to turn, still with the velocity that it came with.
    pub there: Touch,
    /// Its velocity after the turn.
    pub exit: DVec2,
    /// The first [`AT_ENTRY`] are those that a log cannot tell from the entry.
    touches: SmallVec<[Touch; 8]>,
    /// The contact may be one that lasts, which a solver gives no bounce: it began there, or the solid gives way.
    lasts: bool,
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
    /// The meeting with a solid of the free flight from `start`, for a missile that is seen just `after` a turn. `None`
    /// if it does not come within reach.
    pub fn find(context: &Context, solid: Solid, start: BodyState, after: BodyState) -> Option<Self> {
        let (&Context { stage, world, tick, margins, .. }, radius) = (context, context.radius());
        let there = context.touch(solid, BodyState { velocity: start.flown(world, after.time).velocity, ..after });
        // Some games turn a ball whose next move would take it in.
        let is_early = there.gap > margins.place && (after.time == tick.end || !context.allowances.is_log);
        let until = tick.end + if is_early { tick.dt } else { 0.0 };
        let mut way = stage.walk(solid, &context.body, &Leg::free(start, until));
        let mut lasts =
            way[0].gap.abs() < Allowances::CREEP * radius || way[0].gap < margins.near && way[0].surface != DVec2::ZERO;
        way.retain(|it| it.closing() > 0.0 && (it.gap <= 0.0 || it.gap < margins.reach && it.state.time <= tick.end));
        let nearest = || way.iter().min_by(|one, other| one.gap.total_cmp(&other.gap));
        let first = way.iter().find(|touch| touch.gap <= 0.0).or_else(nearest).copied();
        let entry = first.or((there.gap < margins.reach).then_some(there))?;
        // Rounding, or a facet, moves the place of the contact, which on a curve turns the normal.
        let aside = entry.normal.perp() * (margins.place + 2.0 * context.allowances.facet(radius) * radius);
        let moved = |shift| context.touch(solid, BodyState { position: entry.state.position + shift, ..entry.state });
        let mut touches = SmallVec::from_iter([entry, moved(aside), moved(-aside)].into_iter().chain(way));
        touches.extend((there.closing() > 0.0).then_some(there));
        // A solid may change its pace within the tick, from that of the last tick or to that of the next, and a game may
        // move its paddle before the ball or after it.
        for share in [1.0 + 1e-6, -1e-6].into_iter().filter(|_| stage.moves(solid)) {
            let then = context.touch(solid, BodyState { time: tick.end - share * tick.dt, ..there.state });
            touches.push(Touch { surface: then.surface, ..entry });
            lasts |= share < 0.0
                && (entry.surface - then.surface).dot(entry.normal) > Allowances::OF_BLOW * entry.closing().abs();
            touches.extend((stage.terms(solid).is_placed && then.closing() > 0.0).then_some(then));
        }
        // A game takes a box's face as the missile enters, or where its move would end.
        for look in [entry, context.touch(solid, start.flown(world, tick.end))] {
            touches.extend(context.other_faces(solid, look).filter(|_| look.gap < margins.reach));
        }
        Some(Self { solid, entry, there, exit: after.velocity, touches, lasts })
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

    /// The missile just after its turn.
    pub fn after(&self) -> BodyState {
        BodyState { velocity: self.exit, ..self.there.state }
    }

    /// Whether it turned where it first touched.
    pub fn is_at_entry(&self, context: &Context) -> bool {
        self.entry.state.position.distance(self.there.state.position) < context.margins.near
    }

    /// The velocity that the stated rules give at the entry.
    pub fn exact(&self, context: &Context) -> DVec2 {
        let ((restitution, friction), entry) = (context.stage.material(self.solid), self.entry);
        let push = (1.0 + restitution) * entry.closing().max(0.0);
        let share = if context.world.scene().missiles_spin { 1.0 / 3.0 } else { 1.0 };
        let slip = entry.sliding() - entry.state.rim_speed(context.radius()).unwrap_or(0.0);
        self.designed(context, &entry, entry.pushed(push, (slip * share).clamp(-friction * push, friction * push)))
    }

    /// What the game makes of an `ordinary` bounce, if it acts at this touch.
    fn designed(&self, context: &Context, touch: &Touch, ordinary: DVec2) -> DVec2 {
        let (world, terms) = (context.world, context.stage.terms(self.solid));
        let arriving = touch.state.applied_to(&context.body.missile);
        let ordinary = ordinary + touch.surface.reject_from_normalized(touch.normal) * terms.english;
        let designed = world.designed(self.solid.object(), &arriving, ordinary, touch.normal, touch.state.time);
        (designed * terms.speed_factor.unwrap_or(1.0)).clamp_length_max(world.max_speed())
    }

    /// The corners of all that it allows, and whether each is allowed for its heading alone.
    fn outcomes(&self, context: &Context) -> Vec<(DVec2, bool)> {
        let ((restitution, friction), terms) = (context.stage.material(self.solid), context.stage.terms(self.solid));
        let (scatter, launches) = (self.scatter(context), context.world.launches(self.solid.object()));
        // Game code often mirrors as if the solid stood still, which only the speed gives away.
        let moving = self.touches.iter().filter(|touch| touch.surface != DVec2::ZERO);
        let still = moving.map(|&touch| (touch, Touch { surface: DVec2::ZERO, ..touch }, !terms.is_placed));
        let mut outcomes = Vec::new();
        for (site, touch, is_heading) in self.touches.iter().map(|&touch| (touch, touch, false)).chain(still) {
            let (closing, sliding) = (touch.closing(), touch.sliding());
            let lively = (1.0 + restitution) * closing;
            let weakest = match closing < context.threshold(self.solid) + context.margins.velocity || self.lasts {
                // A bumper may kick before the solver has pushed at all, at a graze or from just short of it.
                _ if launches && (2.0 * closing < sliding.abs() || self.there.gap > context.margins.place) => 0.0,
                true => closing,
                false => closing + (terms.least_restitution.unwrap_or(restitution) * closing - scatter).max(0.0),
            };
            for push in [lively + scatter, weakest] {
                let grip = friction * (push.abs() + context.allowances.pull);
                // A spin that the log does not show may be any.
                let slips = touch.state.rim_speed(context.radius()).map_or([grip, -grip], |rim| [sliding - rim, 0.0]);
                // An engine of facets has a friction that does not go by the push.
                let grip = if scatter > 0.0 && friction > 0.0 { f64::INFINITY } else { grip };
                for rub in [0.0, sliding, slips[0], slips[1]].into_iter().take(if grip > 0.0 { 4 } else { 1 }) {
                    let ordinary = touch.pushed(push, rub.clamp(-grip, grip));
                    // A game may kick from wherever the solver has left the ball, raise a graze to its least angle
                    // though that heads it back in, and cut its english short.
                    let loose = Touch { normal: ordinary.normalize_or_zero(), surface: DVec2::ZERO, ..site };
                    let other = if launches { self.there } else { loose };
                    let sites = [site, other].into_iter().take(2 - usize::from(context.stage.steers(self.solid)));
                    outcomes.extend(sites.map(|site| (self.designed(context, &site, ordinary), is_heading)));
                }
            }
        }
        outcomes
    }

    /// How far the turn is from all that it allows, beyond the `noise` of any velocity.
    pub fn miss(&self, context: &Context, noise: f64) -> Miss {
        let (&Self { solid, entry, there, exit, .. }, stage) = (self, context.stage);
        let widen = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
        let (outcomes, none) = (self.outcomes(context), (f64::INFINITY, f64::NEG_INFINITY));
        let headings = outcomes.iter().map(|it| turn_between(entry.normal, it.0)).fold(none, widen);
        let ramps = context.world.exit_rules(solid.object()).speed_gain.or(stage.terms(solid).speed_factor).is_some();
        // A game that limits each axis alone holds a ramp back from 1/√2 of its top speed.
        let top = stage.ramped_to.filter(|_| ramps).map(|top| top * std::f64::consts::FRAC_1_SQRT_2);
        let speeds = outcomes.iter().filter(|it| !it.1).map(|it| it.0.length()).fold(none, widen);
        let speeds = (top.map_or(speeds.0, |top| top.max(entry.state.velocity.length()).min(speeds.0)), speeds.1);
        let beyond =
            |value: f64, (least, most): (f64, f64), slack: f64| value - value.clamp(least - slack, most + slack);
        let slowest = exit.length().min(speeds.0);
        let blur = if slowest > noise { libm::asin(noise / slowest).to_degrees() } else { 360.0 };
        let angle = beyond(turn_between(entry.normal, exit), headings, blur).abs();
        let speed = beyond(exit.length(), speeds, noise);

        // Games differ in how they steer off the very end of a paddle.
        let is_at_end = stage.steers(solid) && stage.face(solid, &there).is_none_or(|(_, place)| place.abs() > 1.0);
        let angles =
            stage.terms(solid).angle_tolerance.unwrap_or(Allowances::ANGLE) * if is_at_end { 3.0 } else { 1.0 };
        let fastest = entry.state.velocity.length().max(speeds.1).max(exit.length().min(2.0 * speeds.1));
        let share = stage.terms(solid).speed_tolerance.unwrap_or(Allowances::SPEED);
        // With its slide kept, it is the rebound that is too weak or too strong.
        let rub = (exit - entry.state.velocity).dot(entry.normal.perp()).abs();
        let is_turned = rub > noise + Allowances::OF_SPEED * fastest || stage.steers(solid);
        let fault = match (share < 1.0 && speed.abs() > share * fastest, angle > angles) {
            (false, false) => None,
            (false, true) if is_turned => Some(FaultKind::WrongAngle),
            _ => Some(FaultKind::WrongSpeed),
        };
        Miss { angle, speed, fault }
    }

    /// Whether the missile struck the solid, and left as that allows.
    pub fn fits(&self, context: &Context) -> bool {
        self.entry.closing() > 0.0 && self.miss(context, self.noise(context)).fault.is_none()
    }

    /// How far an engine's own arithmetic, and a log's, may leave a velocity after this meeting.
    pub fn noise(&self, context: &Context) -> f64 {
        let Allowances { pull, drag, slowing, .. } = *context.allowances;
        let blow = self.touches.iter().map(|touch| touch.surface.dot(touch.normal).abs()).fold(0.0, f64::max);
        let own = context.margins.velocity + pull + Allowances::OF_BLOW * blow;
        let lost = (drag.1.max(-drag.0) * context.tick.dt).max(slowing.0) * self.entry.state.velocity.length();
        (1.0 + context.stage.material(self.solid).0.max(1.0)) * own + lost + slowing.1
    }

    /// The speed by which the push may be out because it acts at the corner of a facet, where it trades with spin.
    pub fn scatter(&self, context: &Context) -> f64 {
        let (state, facet) = (self.entry.state, context.allowances.facet(context.radius()));
        let usual = state.velocity.length().midpoint(context.threshold(self.solid));
        let rim = state.rim_speed(context.radius()).map_or(usual, f64::abs);
        (1.0 + context.stage.material(self.solid).0) * facet * (rim + facet * self.entry.closing().abs())
    }
}

impl Context<'_> {
    /// The same touch, at each other face of a box that game code may take it for: the one that the missile is least
    /// behind, any that it has come through in the tick, or a paddle's long one.
    fn other_faces(&self, solid: Solid, touch: Touch) -> impl Iterator<Item = Touch> {
        let travel = touch.state.velocity.distance(touch.surface) * self.tick.dt + self.margins.place;
        let is_long = move |face: &Touch| self.stage.terms(solid).is_placed && self.stage.face(solid, face).is_some();
        let faces = self.stage.faces(solid, &self.body, touch.state).into_iter().flatten().enumerate();
        let taken = faces.filter(move |(rank, face)| *rank == 0 || face.gap > -travel || is_long(face));
        taken.map(|it| it.1).filter(move |face| face.normal != touch.normal && face.closing() > 0.0)
    }
}
