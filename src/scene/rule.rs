//! What a game means its bounces to do, by the names of its objects.

use super::keys::{Keys, Visitor};
use super::limits::{FRICTION, Interval, NAME, RESTITUTION, SPEED, STEER};
use super::{ExitRules, Reflector};

/// A `[[rule]]` entry: keys for every reflector whose name fits a pattern, when a game's log is judged. `carom fit`
/// writes them. Where several fit one name, the later one's keys win.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameRule {
    /// A name, in which `*` stands for any text and `?` for one character. `arena` is the arena's edges.
    pub object: String,
    /// In place of the reflector's.
    pub restitution: Option<f64>,
    /// In place of the reflector's.
    pub friction: Option<f64>,
    /// In place of the reflector's.
    pub kick: Option<f64>,
    /// In place of the reflector's.
    pub steer: Option<f64>,
    /// In place of the reflector's.
    pub steer_table: Vec<f64>,
    /// Before the reflector's.
    pub exit: ExitRules,
    /// The share of its own speed along its face that it adds to the ordinary bounce.
    pub english: Option<f64>,
    /// What a bounce's speed is multiplied by, after all else but `max_speed`.
    pub speed_factor: Option<f64>,
    /// A contact that closes slower than this, in units a second, may have no bounce.
    pub bounce_threshold: Option<f64>,
    /// Degrees by which a bounce's heading may be out.
    pub angle_tolerance: Option<f64>,
    /// The share by which a bounce's speed may be out.
    pub speed_tolerance: Option<f64>,
    /// The share of its speed that any missile may gain in a second of flight, whatever the `object`.
    pub flight_gain: Option<f64>,
}

impl GameRule {
    /// Whether it speaks of the object that has this name.
    pub(crate) fn fits(&self, name: &str) -> bool {
        wildmatch::WildMatch::new(&self.object).matches(name)
    }

    /// Gives `reflector` the keys that it has for one.
    pub(crate) fn apply(&self, reflector: &mut Reflector) {
        reflector.restitution = self.restitution.unwrap_or(reflector.restitution);
        reflector.friction = self.friction.unwrap_or(reflector.friction);
        reflector.kick = self.kick.unwrap_or(reflector.kick);
        reflector.exit = self.exit.or(reflector.exit);
        if (self.steer.is_some() || !self.steer_table.is_empty()) && reflector.primitive().half_length().is_some() {
            (reflector.steer, reflector.steer_table) = (self.steer, self.steer_table.clone());
        }
    }
}

impl Keys for GameRule {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        visit.needs_version(3, true);
        let about = "The reflectors that it is for: a name, with `*` for any text. Later entries win.";
        visit.required("object", &mut self.object, NAME, about);
        let same = "In place of the reflector's own.";
        visit.since(3, "restitution", &mut self.restitution, None, RESTITUTION, same);
        visit.since(3, "friction", &mut self.friction, None, FRICTION, same);
        visit.since(3, "kick", &mut self.kick, None, SPEED, same);
        visit.since(3, "steer", &mut self.steer, None, STEER, same);
        visit.since(3, "steer_table", &mut self.steer_table, Vec::new(), STEER, same);
        self.exit.keys(visit);
        let about = "The share of its own speed along its face that it adds to the ordinary bounce.";
        visit.since(3, "english", &mut self.english, None, Interval::new(-10.0, 10.0), about);
        let about = "What a bounce's speed is multiplied by, after all else but `max_speed`.";
        visit.since(3, "speed_factor", &mut self.speed_factor, None, Interval::new(0.0, 10.0), about);
        let about = "A contact that closes slower than this may have no bounce.";
        visit.since(3, "bounce_threshold", &mut self.bounce_threshold, None, SPEED, about);
        let about = "Degrees by which a bounce's heading may be out; by default, 5. At 180 any heading will do.";
        visit.since(3, "angle_tolerance", &mut self.angle_tolerance, None, Interval::new(0.0, 180.0), about);
        let about = "The share by which a bounce's speed may be out; by default, 0.02. At 1 any speed will do.";
        visit.since(3, "speed_tolerance", &mut self.speed_tolerance, None, Interval::new(0.0, 1.0), about);
        let about = "The share of its speed that any missile may gain in a second of flight, whatever the `object`.";
        visit.since(3, "flight_gain", &mut self.flight_gain, None, Interval::new(0.0, 10.0), about);
    }
}
