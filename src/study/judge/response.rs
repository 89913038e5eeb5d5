//! The velocities with which a solid may send a missile off: the stated rules, at any place where an engine may act.

use glam::DVec2;
use smallvec::SmallVec;

use super::context::TickContext;
use super::stage::{Body, Leg, Solid, Touch};
use crate::geometry::turn_between;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, FaultKind};

/// A missile's way at one solid, with every touch at which the solid may have turned it.
pub(super) struct Meeting {
    pub solid: Solid,
    /// Where it first touches, or else comes nearest. `touches` starts with it.
    pub entry: Touch,
    touches: SmallVec<[Touch; 6]>,
    /// The way began on the surface, so the contact may be one that lasts.
    lasts: bool,
}

/// How far a velocity is from all that a meeting allows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Miss {
    /// Degrees of heading, beyond what the uncertainty explains.
    pub angle: f64,
    /// Units a second too fast, or negative too slow, beyond the same.
    pub speed: f64,
    /// Which of the two is out by more than its tolerance.
    pub fault: Option<FaultKind>,
}

impl Miss {
    pub fn but_for_speed(self) -> Self {
        Self { speed: 0.0, fault: self.fault.filter(|&kind| kind != FaultKind::WrongSpeed), ..self }
    }
}

impl Meeting {
    /// The meeting of a free `leg` with a solid, or of a missile that is `seen` to turn beside one. `None` if neither
    /// comes within reach.
    pub fn find(context: &TickContext, body: &Body, solid: Solid, leg: &Leg, seen: BodyState) -> Option<Self> {
        let (stage, reach) = (context.stage, context.reach(body));
        let (mut touches, mut lasts) = (SmallVec::<[Touch; 6]>::new(), false);
        stage.walk(solid, body, leg, |touch| {
            lasts |= touch.state.time == leg.from.time
                && touch.gap < Allowances::SHIFT * body.radius() + context.place_slack(seen);
            if touch.gap < reach && touch.closing() > 0.0 {
                touches.push(touch);
            }
        });
        let velocity = leg.at(&stage.world, seen.time).velocity;
        let there = stage.touch(solid, body, BodyState { velocity, ..seen });
        let nearest = || touches.iter().min_by(|one, other| one.gap.total_cmp(&other.gap));
        let first = touches.iter().find(|touch| touch.gap <= 0.0).or_else(nearest).copied();
        let entry = first.or((there.gap < reach).then_some(there))?;
        touches.insert(0, entry);
        touches.push(there);
        if stage.moves(solid) {
            // A solid may change its pace within the tick, and a game may move its paddle before the ball or after it.
            for share in [1.0 - 1e-6, 1e-6] {
                let then = stage.touch(
                    solid,
                    body,
                    BodyState { time: context.tick.end - share * context.tick.dt, ..there.state },
                );
                touches.push(Touch { surface: then.surface, ..entry });
                touches.extend((stage.terms(solid).is_placed && then.closing() > 0.0).then_some(then));
            }
        }
        let travel = there.state.velocity.distance(there.surface) * context.tick.dt + context.place_slack(seen);
        let is_on_path = leg.at(&stage.world, seen.time).position.distance(seen.position)
            <= Allowances::SHIFT * body.radius() + context.place_slack(seen);
        for touch in [entry].into_iter().chain(is_on_path.then_some(there)) {
            let normals = stage.corner_normals(solid, body, &touch, travel).into_iter();
            touches.extend(normals.map(|normal| Touch { normal, ..touch }).filter(|touch| touch.closing() > 0.0));
        }
        // Rounding moves the place, which on a curve turns the normal.
        let aside = entry.normal.perp() * context.place_slack(seen);
        touches.extend([aside, -aside].map(|shift| {
            stage.touch(solid, body, BodyState { position: entry.state.position + shift, ..entry.state })
        }));
        Some(Self { solid, entry, touches, lasts })
    }

    /// The same meeting, for a missile that comes to it with another velocity.
    pub fn with_velocity(&self, velocity: DVec2) -> Self {
        let with = |touch: &Touch| Touch { state: BodyState { velocity, ..touch.state }, ..*touch };
        Self { entry: with(&self.entry), touches: self.touches.iter().map(with).collect(), ..*self }
    }

    /// Only the touches that the log cannot tell from the entry.
    pub fn at_entry(&self) -> Self {
        let touches = [self.entry].iter().chain(&self.touches[self.touches.len() - 2..]).copied().collect();
        Self { touches, ..*self }
    }

    /// The velocity that the stated rules give at the entry.
    pub fn exact(&self, context: &TickContext, body: &Body) -> DVec2 {
        let (restitution, friction) = context.stage.material(self.solid);
        let push = (1.0 + restitution) * self.entry.closing().max(0.0);
        let share = if context.world().scene().missiles_spin { 1.0 / 3.0 } else { 1.0 };
        let rub = -(slip(body, &self.entry) * share).clamp(-friction * push, friction * push);
        self.designed(context, body, &self.entry, push, rub)
    }

    fn designed(&self, context: &TickContext, body: &Body, touch: &Touch, push: f64, rub: f64) -> DVec2 {
        let ordinary = touch.state.velocity + touch.normal * push + touch.normal.perp() * rub;
        let arriving = touch.state.applied_to(&body.missile);
        context.world().designed(self.solid.object(), &arriving, ordinary, touch.normal, touch.state.time)
    }

    /// Shows `visit` the corners of all that it allows, and whether each is allowed for its heading alone.
    pub fn outcomes(&self, context: &TickContext, body: &Body, mut visit: impl FnMut(DVec2, bool)) {
        let ((restitution, friction), terms) = (context.stage.material(self.solid), context.stage.terms(self.solid));
        for &moving in &self.touches {
            // Game code often mirrors as if the solid stood still, which only the speed gives away.
            let still = (moving.surface != DVec2::ZERO).then_some(Touch { surface: DVec2::ZERO, ..moving });
            for (touch, is_heading) in [(moving, false)].into_iter().chain(still.map(|it| (it, !terms.is_placed))) {
                let is_landing = touch.normal.dot(context.gravity()) < 0.0 || touch.closing() < context.allowances.hop;
                let slow = terms.bounce_threshold.max(if is_landing { context.allowances.settling } else { 0.0 });
                let may_settle = touch.closing() < slow + context.velocity_slack(touch.state)
                    || self.lasts && moving.surface != DVec2::ZERO;
                for restitution in [restitution, 0.0].into_iter().take(1 + usize::from(may_settle)) {
                    let push = (1.0 + restitution) * touch.closing();
                    let sliding = (touch.state.velocity - touch.surface).dot(touch.normal.perp());
                    // A spin that the log does not show may be about as fast at the rim as the missile is.
                    let spun = if touch.state.spin.is_nan() { touch.state.velocity.length() / 2.0 } else { 0.0 };
                    let grip = friction * (push.abs() + context.allowances.pull);
                    let rubs = [0.0, -sliding, -slip(body, &touch), spun, -spun];
                    for rub in rubs.into_iter().take(if grip > 0.0 { rubs.len() } else { 1 }) {
                        visit(self.designed(context, body, &touch, push, rub.clamp(-grip, grip)), is_heading);
                    }
                }
            }
        }
    }

    /// How far `velocity` is from all that it allows, beyond the `noise` of any velocity.
    pub fn miss(&self, context: &TickContext, body: &Body, velocity: DVec2, noise: f64) -> Miss {
        let axis = self.exact(context, body).normalize_or(self.entry.normal);
        let (mut headings, mut speeds) = ((f64::INFINITY, f64::NEG_INFINITY), (f64::INFINITY, 0.0_f64));
        self.outcomes(context, body, |outcome, is_heading| {
            let heading = turn_between(axis, outcome);
            headings = (headings.0.min(heading), headings.1.max(heading));
            if !is_heading {
                speeds = (speeds.0.min(outcome.length()), speeds.1.max(outcome.length()));
            }
        });
        let beyond =
            |value: f64, (least, most): (f64, f64), slack: f64| value - value.clamp(least - slack, most + slack);
        let slowest = velocity.length().min(speeds.0);
        let blur = if slowest > noise { libm::asin(noise / slowest).to_degrees() } else { 360.0 };
        let angle = beyond(turn_between(axis, velocity), headings, blur).abs();
        let speed = beyond(velocity.length(), speeds, noise);

        let terms = context.stage.terms(self.solid);
        // Games differ in how they steer off the very end of a paddle.
        let is_at_end = self.steers(context) && self.touches.iter().any(|it| it.normal.dot(self.entry.normal) < 0.999);
        let angles = terms.angle_tolerance.unwrap_or(Allowances::ANGLE) * if is_at_end { 3.0 } else { 1.0 };
        let fastest = self.entry.state.velocity.length().max(speeds.1).max(velocity.length().min(2.0 * speeds.1));
        let share = terms.speed_tolerance.unwrap_or(Allowances::SPEED);
        // With its slide kept, it is the rebound that is too weak or too strong.
        let keeps_slide = (velocity - self.entry.state.velocity).dot(self.entry.normal.perp()).abs()
            <= noise + Allowances::OF_SPEED * fastest;
        let fault = match (share < 1.0 && speed.abs() > share * fastest, angle > angles) {
            (false, false) => None,
            (false, true) if !keeps_slide || self.steers(context) => Some(FaultKind::WrongAngle),
            _ => Some(FaultKind::WrongSpeed),
        };
        Miss { angle, speed, fault }
    }

    /// How far an engine's own arithmetic, and a log's, may leave a velocity after this meeting.
    pub fn noise(&self, context: &TickContext) -> f64 {
        let blow = self.touches.iter().map(|touch| touch.surface.dot(touch.normal).abs()).fold(0.0, f64::max);
        let slowing = context.allowances.drag.1.max(context.world().scene().drag) * context.tick.dt;
        let own = context.velocity_slack(self.entry.state) + context.allowances.pull + Allowances::OF_BLOW * blow;
        (1.0 + context.stage.material(self.solid).0.max(1.0)) * own
            + slowing * self.entry.state.velocity.length()
            + context.world().scene().rolling_resistance * context.tick.dt
    }

    fn steers(&self, context: &TickContext) -> bool {
        let Solid::Reflector(index) = self.solid else { return false };
        let reflector = &context.world().scene().reflectors[index as usize];
        reflector.steer.is_some() || !reflector.steer_table.is_empty()
    }
}

/// The speed at which the missile's rim slides over the surface. An unknown spin counts as none.
fn slip(body: &Body, touch: &Touch) -> f64 {
    let rim = if touch.state.spin.is_nan() { 0.0 } else { touch.state.spin.to_radians() * body.radius() };
    (touch.state.velocity - touch.surface).dot(touch.normal.perp()) - rim
}
