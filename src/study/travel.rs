//! Travel: the distance that a missile covers in a tick relative to a reflector, over the sum of their radii.

use glam::DVec2;

use crate::scene::{Reflector, Scene};
use crate::shape::Contour;
use crate::world::Missile;

/// Of the moving reflectors, so many of the thinnest and so many of the fastest are looked at.
const MAX_MOVING: usize = 16;

/// The reflectors against which a scene's travel may be highest.
#[derive(Clone, Debug)]
pub(super) struct TravelGauge(Vec<Target>);

#[derive(Clone, Copy, Debug)]
struct Target {
    /// Half of the way through it, which stands for its radius.
    half_width: f64,
    drift: DVec2,
    reverses: bool,
    /// That of its farthest point, through spin.
    rim_speed: f64,
}

impl Target {
    fn of(reflector: &Reflector) -> Self {
        let (shape, off_center) = (reflector.primitive(), reflector.pivot().distance(reflector.shape.pivot()));
        let is_hollow = reflector.thickness > 0.0;
        let width = if is_hollow { shape.stroke_width(reflector.thickness) } else { reflector.thinnest_width() };
        let is_round = || matches!(reflector.contour(), Contour::Circle { .. });
        let arm = if reflector.spin == 0.0 || is_round() { off_center } else { off_center + shape.reach() };
        let rim_speed = reflector.spin.to_radians().abs() * arm;
        Self { half_width: width / 2.0, drift: reflector.velocity, reverses: reflector.period.is_some(), rim_speed }
    }

    fn top_speed(&self) -> f64 {
        self.drift.length() + self.rim_speed
    }
}

impl TravelGauge {
    pub fn new(scene: &Scene) -> Self {
        let mut targets: Vec<Target> = scene.reflectors.iter().map(Target::of).collect();
        targets.sort_by(|one, other| one.half_width.total_cmp(&other.half_width));
        let (mut moving, still): (Vec<_>, Vec<_>) = targets.into_iter().partition(|it| it.top_speed() > 0.0);
        let thinnest = MAX_MOVING.min(moving.len());
        moving[thinnest..].sort_by(|one, other| other.top_speed().total_cmp(&one.top_speed()));
        Self(moving.into_iter().take(2 * MAX_MOVING).chain(still.first().copied()).collect())
    }

    /// The highest travel among `missiles`, if there are any, and any reflectors.
    pub fn highest(&self, missiles: &[Missile], dt: f64) -> Option<f64> {
        let travel = |target: &Target, missile: &Missile| {
            let back = if target.reverses { missile.velocity.distance(-target.drift) } else { 0.0 };
            (missile.velocity.distance(target.drift).max(back) + target.rim_speed) * dt
                / (missile.radius + target.half_width)
        };
        self.0.iter().flat_map(|target| missiles.iter().map(move |missile| travel(target, missile))).reduce(f64::max)
    }
}
