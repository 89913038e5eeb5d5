//! The two kinds of slack that the judge gives: for what a log cannot show, and for what a healthy engine may do.

use glam::DVec2;

use super::BodyState;
use crate::scene::Scene;

/// How far each component of a row's numbers may be from the engine's own. A model's are [exact](Self::default).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Uncertainty {
    pub position: f64,
    /// Infinite if the log gives no velocity, and its positions imply none.
    pub velocity: f64,
}

impl Uncertainty {
    /// That of a step between two rows.
    pub fn or(self, other: Self) -> Self {
        Self { position: self.position.max(other.position), velocity: self.velocity.max(other.velocity) }
    }
}

/// The differences that mean nothing in one missile's step, given its uncertainty, size and speed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Margins {
    /// Two places within this distance, a tick's flight apart, cannot be told apart.
    pub place: f64,
    /// Nor can two velocities within this speed.
    pub velocity: f64,
    /// The gap within which the missile is at a surface.
    pub near: f64,
    /// The widest gap across which a solid may have acted on it.
    pub reach: f64,
}

/// What is being judged, which decides how much of an engine's work lies unseen between two rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject<'a> {
    Model,
    /// Positions alone, of shots at a scene.
    Table,
    /// A game at play, in the engine that it names.
    Capture(&'a str),
}

/// What a healthy engine may do that the exact model does not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowances {
    /// Radii by which a missile may be seen to overlap a solid that does not answer.
    pub slop: f64,
    /// Radii by which its path may cut a corner between two rows.
    pub clip: f64,
    /// The cosine of the most that a solid's normal turns along a path that only cuts its corner.
    pub corner: f64,
    /// Radii deep at which it may lie for good with no support.
    pub rest: f64,
    /// The path between rows is a guess, and a push along it leaves no trace.
    pub is_log: bool,
    /// The speed that gravity adds in a tick. An integrator may add it before or after anything else.
    pub pull: f64,
    /// The same in a bounce's figures, which excuse only what a log hides.
    pub unseen_pull: f64,
    /// The engine's circles are polygons, as matter-js's are.
    pub is_faceted: bool,
    /// The closing speed under which a contact only supports a missile. Godot's resting bodies hop at 2.5 ticks' pull.
    pub hop: f64,
    /// The closing speed under which a solver may drop a bounce so that bodies settle. With no gravity it is zero.
    pub settling: f64,
    /// The least and the most drag, a second, that a flight may have beyond the scene's.
    pub drag: (f64, f64),
    /// The share of its speed, and the speed, that the scene's own resistance takes in a tick.
    pub slowing: (f64, f64),
    /// The speed that a game may hold a flight to.
    cap: f64,
    dt: f64,
}

impl Allowances {
    /// Drag up to this rate, a second, is no fault where none is known. Godot's default is 0.1 and matter-js's 0.6.
    const MILD_DRAG: f64 = 1.05;
    /// The share by which a known drag or rolling resistance may be out, as it is when it is applied in steps.
    pub const OF_RESISTANCE: f64 = 0.1;
    /// Degrees by which a bounce may leave off what any normal of its solid gives.
    pub const ANGLE: f64 = 5.0;
    /// The share by which a bounce's speed may be out, or the speeds of a run of bounces all to one side.
    pub const SPEED: f64 = 0.15;
    /// The same for one bounce, where the game's rules are stated.
    pub const STATED_SPEED: f64 = 0.02;
    /// The share of a surface's own speed by which its blow may be out. Box2D's flippers are up to 10% off.
    pub const OF_BLOW: f64 = 0.15;
    /// The share of its kinetic energy that a missile may gain over any run of bounces that add none.
    pub const CLIMB: f64 = 0.15;
    /// Shares of its speed, of what gravity adds, and of the way covered, by which a flight may stray.
    pub const OF_SPEED: f64 = 0.01;
    pub const OF_GRAVITY: f64 = 0.015;
    pub const OF_TRAVEL: f64 = 0.02;
    /// Radii by which a flight may stray however short it is, and within which a missile is at a surface.
    pub const SHIFT: f64 = 0.1;
    /// Radii within which a missile only touches a surface, or two places are one.
    pub const TOUCH: f64 = 0.02;
    /// Radii a tick under which a missile at a surface is as good as still.
    pub const CREEP: f64 = 0.01;
    /// A missile that closes on a surface at under this share of its speed slides along it.
    pub const SKIM: f64 = 0.03;
    /// Radii deep at which a solver may let a missile that it supports lie: Chipmunk's slop is a tenth of a unit.
    pub const DEEPEST: f64 = 1.5;
    /// Ticks for which a solver may hold a missile at a surface before it turns it.
    pub const HELD_TICKS: u32 = 3;
    /// Radii that a jump must cover, beyond two ticks' travel, to be a respawn wherever it lands.
    pub const RESPAWN: f64 = 10.0;

    /// For `scene`, whose drag is stated or measured if it `knows_drag`.
    pub fn new(subject: Subject<'_>, scene: &Scene, knows_drag: bool) -> Self {
        let (gravity, is_log) = (scene.gravity.length(), subject != Subject::Model);
        let (engine, slop, clip, corner) = match subject {
            Subject::Capture(engine) => (engine, 0.25, 1.5, -0.5),
            _ => ("", 1e-6, 1e-6, 0.999),
        };
        let (pull, doubt) = (gravity / scene.tick_rate, Self::OF_RESISTANCE * scene.drag);
        let gain = scene.rules.iter().filter_map(|rule| rule.flight_gain).fold(0.0, f64::max);
        let threshold = Self::threshold_of(engine).filter(|_| gravity > 0.0).unwrap_or(0.0);
        Self {
            slop,
            clip,
            corner,
            rest: if is_log { 0.5 } else { Self::TOUCH },
            is_log,
            pull,
            unseen_pull: if is_log { pull } else { 0.0 },
            is_faceted: engine.to_lowercase().contains("matter"),
            hop: 3.0 * pull,
            settling: 1_f64.clamp(0.15 * gravity, 0.5 * gravity).max(threshold),
            drag: (-doubt - gain, if knows_drag { doubt } else { Self::MILD_DRAG }),
            slowing: (scene.drag / scene.tick_rate, scene.rolling_resistance / scene.tick_rate),
            cap: scene.max_speed.filter(|_| is_log).unwrap_or(f64::INFINITY),
            dt: scene.tick_rate.recip(),
        }
    }

    /// The margins for a step from `state` at up to this `speed`. An `f64`'s own rounding grows with place and time.
    pub fn margins(&self, uncertainty: Uncertainty, radius: f64, state: BodyState, speed: f64) -> Margins {
        let rounding = 1e-9 * (state.position.length() + speed * self.dt) + 1e-12 * speed * (state.time + 1.0);
        let place = rounding + 3.0 * uncertainty.position + 1.5 * uncertainty.velocity * self.dt;
        Margins {
            place,
            velocity: 1e-7 * (speed + self.pull) + 3.0 * uncertainty.velocity + Self::OF_RESISTANCE * self.slowing.1,
            near: Self::SHIFT * radius + place,
            reach: Self::reach(radius) + 3.0 * uncertainty.position,
        }
    }

    /// The closing speed under which an `engine` drops a bounce unless it is told not to, in its own units.
    pub fn threshold_of(engine: &str) -> Option<f64> {
        let known = [("matter", 120.0), ("box2d", 1.0), ("planck", 1.0), ("love", 1.0), ("unity", 1.0)];
        known.into_iter().find(|it| engine.to_lowercase().contains(it.0)).map(|it| it.1)
    }

    /// Half a side of the polygon that stands for a circle, in radii. matter-js gives it a side a pixel, from 10 to 25.
    pub fn facet(&self, radius: f64) -> f64 {
        if self.is_faceted { std::f64::consts::PI / radius.clamp(10.0, 25.0) } else { 0.0 }
    }

    /// Whether a `free` flight is faster than the game lets it be, and what was `seen` is just that fast.
    pub fn is_capped(&self, free: DVec2, seen: DVec2) -> bool {
        free.length_squared() > self.cap * self.cap
            && (seen.length() - self.cap).abs() < Self::OF_SPEED * self.cap + self.pull
    }

    /// The widest gap across which a solid may act on a missile. Box2D holds a body 0.02 off a polygon.
    pub fn reach(radius: f64) -> f64 {
        0.02_f64.clamp(0.5 * radius, 1.5 * radius)
    }

    /// The part of the velocity that was `seen` which neither the `free` flight `from` a state nor drag explains.
    pub fn impulse(&self, from: BodyState, free: BodyState, seen: BodyState) -> DVec2 {
        let flown = if self.is_capped(free.velocity, seen.velocity) {
            free.velocity.normalize() * seen.velocity.length()
        } else {
            free.velocity
        };
        // Linear drag takes off its rate times the distance covered.
        let (change, covered) = (seen.velocity - flown, seen.position - from.position);
        let rate = -change.dot(covered) / covered.length_squared().max(f64::MIN_POSITIVE);
        let rate = rate.clamp(self.drag.0, self.drag.1);
        let (rest, span) = (change + covered * rate, seen.time - from.time);
        // An integrator may apply drag before gravity or after.
        let unordered = (rate.abs() + self.slowing.0 / self.dt) * self.pull * span;
        rest.clamp_length_max((rest.length() - unordered).max(0.0))
    }

    /// How far an integrator, and drag, may take a missile from its `free` flight between two states.
    pub fn drift(&self, from: BodyState, free: BodyState, seen: BodyState) -> f64 {
        let span = seen.time - from.time;
        let speed = from.velocity.length().max(seen.velocity.length());
        let denied =
            f64::from(self.is_capped(free.velocity, seen.velocity)) * (free.velocity.length() - seen.velocity.length());
        let most = self.drag.1.max(-self.drag.0) * speed * span + denied.max(0.0);
        let unstated = most.min(free.velocity.distance(seen.velocity));
        (0.55 * (self.pull + self.slowing.0 * speed + self.slowing.1) + unstated) * span
    }
}
