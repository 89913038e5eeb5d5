//! What a game's designer says of the speed and heading at which a bounce leaves.

use super::keys::Visitor;
use super::limits::{LEAST_ANGLE, SPEED, VELOCITY};

/// The rules of a whole scene, or of one reflector. They act after the ordinary bounce, `steer` and `kick`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExitRules {
    /// A bounce leaves at just this speed.
    pub exit_speed: Option<f64>,
    /// In place of `exit_speed`: a bounce leaves at the speed that it came with, plus this.
    pub speed_gain: Option<f64>,
    /// A bounce leaves at least this many degrees from level.
    pub least_angle: Option<f64>,
}

impl ExitRules {
    /// A reflector's rules, with the `scene`'s for its speed and for its heading where it has none.
    pub(crate) fn or(self, scene: Self) -> Self {
        let for_speed = if self.exit_speed.or(self.speed_gain).is_some() { self } else { scene };
        Self { least_angle: self.least_angle.or(scene.least_angle), ..for_speed }
    }

    /// Visits its keys, which stand among those of its table.
    pub(super) fn keys(&mut self, visit: &mut impl Visitor) {
        visit.since(3, "exit_speed", &mut self.exit_speed, None, SPEED, "A bounce leaves at just this speed.");
        let about = "A bounce leaves at the speed that it came with, plus this. With 0 the speed never changes.";
        visit.since(3, "speed_gain", &mut self.speed_gain, None, VELOCITY, about);
        let about = "A bounce leaves at least this many degrees from level.";
        visit.since(3, "least_angle", &mut self.least_angle, None, LEAST_ANGLE, about);
    }
}
