//! What stands in the arena before anything moves, and its TOML form.

mod board;
mod check;
mod control;
mod edit;
mod emitter;
mod event_kind;
mod exit_rules;
mod expectation;
pub(crate) mod format;
mod goal;
mod hue;
mod invalid;
mod item;
pub(crate) mod keys;
pub(crate) mod limits;
pub(crate) mod physics;
mod reaction;
mod reflector;
mod rule;
mod settings;
mod waypoint;
mod zone;

use glam::DVec2;

pub(crate) use board::{BoardRole, BoardTable, Mood};
pub use control::{Best, Control, ControlKey, ControlKind, PlayTable};
pub use edit::Edit;
pub use emitter::{Emitter, Shot};
pub use event_kind::EventKind;
pub use exit_rules::ExitRules;
pub use expectation::Expectation;
pub use goal::{Goal, Piece, PieceShape, Role};
pub use hue::Hue;
pub use invalid::Invalid;
pub use item::{Item, Kind};
pub(crate) use keys::{Choice, Keys};
use keys::{Version, Visitor};
pub use physics::{ModelName, Physics};
pub use reaction::{Reaction, Then, When};
pub use reflector::Reflector;
pub use rule::GameRule;
pub use settings::{Arena, Edges, Settings, TraceMapping};
pub use zone::{Effect, Zone};

pub use crate::geometry::Waypoint;
pub use crate::shape::{Points, Shape};

/// An arena with its reflectors, zones and missiles. Angles are degrees counter-clockwise from +x; y is up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its title.
    pub name: String,
    /// A sentence on what to watch.
    pub description: String,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The acceleration of missiles.
    pub gravity: DVec2,
    /// The rate at which a missile's velocity and spin decay, a second.
    pub drag: f64,
    /// The speed that a missile loses each second until it stops, as on a table seen from above.
    pub rolling_resistance: f64,
    /// No bounce or collision leaves a missile faster.
    pub max_speed: Option<f64>,
    /// The rules for the speed and heading of every bounce.
    pub exit: ExitRules,
    /// Whether friction can turn a missile.
    pub missiles_spin: bool,
    /// Whether missiles bounce off one another.
    pub missiles_collide: bool,
    /// The bounds of the world.
    pub arena: Arena,
    /// What missiles bounce off.
    pub reflectors: Vec<Reflector>,
    /// What notices or absorbs missiles.
    pub zones: Vec<Zone>,
    /// Missiles fired at time 0.
    pub missiles: Vec<Shot>,
    /// Sources of volleys.
    pub emitters: Vec<Emitter>,
    /// What a player can do.
    pub controls: Vec<Control>,
    /// What its pieces and balls set off.
    pub reactions: Vec<Reaction>,
    /// How the Play view shows it.
    pub play: Option<PlayTable>,
    /// What makes it a level.
    pub goal: Option<Goal>,
    /// What a run of it must show.
    pub expectations: Vec<Expectation>,
    /// What a game means its bounces to do, for judging its logs.
    pub rules: Vec<GameRule>,
    /// The share of their closing speed that colliding missiles keep.
    pub missile_restitution: f64,
    /// Coulomb's coefficient between missiles.
    pub missile_friction: f64,
    /// The `restitution` of the arena's edges.
    pub edge_restitution: f64,
    /// The `friction` of the arena's edges.
    pub edge_friction: f64,
    /// Whether pictures show the total of bounces and collisions.
    pub counter: bool,
    /// The model that it runs under, unless another is asked for.
    pub best_model: Option<Physics>,
    /// How a game's log lines up with it.
    pub trace: Option<TraceMapping>,
    /// What makes it a board of Cascade.
    pub(crate) board: Option<BoardTable>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            name: "untitled".into(),
            description: String::new(),
            tick_rate: 60.0,
            gravity: DVec2::ZERO,
            drag: 0.0,
            rolling_resistance: 0.0,
            max_speed: None,
            exit: ExitRules::default(),
            missiles_spin: true,
            missiles_collide: false,
            arena: Arena { size: DVec2::new(32.0, 18.0), edges: Edges::Bounce },
            reflectors: Vec::new(),
            zones: Vec::new(),
            missiles: Vec::new(),
            emitters: Vec::new(),
            controls: Vec::new(),
            reactions: Vec::new(),
            play: None,
            goal: None,
            expectations: Vec::new(),
            rules: Vec::new(),
            missile_restitution: 1.0,
            missile_friction: 0.0,
            edge_restitution: 1.0,
            edge_friction: 0.0,
            counter: false,
            best_model: None,
            trace: None,
            board: None,
        }
    }
}

impl Scene {
    /// How many items of a kind it has.
    pub(crate) fn count(&self, kind: Kind) -> usize {
        match kind {
            Kind::Reflector => self.reflectors.len(),
            Kind::Zone => self.zones.len(),
            Kind::Missile => self.missiles.len(),
            Kind::Emitter => self.emitters.len(),
        }
    }

    /// A copy of its settings alone. The items of a large scene take too much memory to be copied in passing.
    pub(crate) fn without_items(&self) -> Self {
        let mut bare = Self::default();
        bare.replace_settings(self.settings());
        bare
    }
}

impl Keys for Scene {
    fn blank() -> Self {
        Self::default()
    }

    fn version(&self) -> u32 {
        let solids = self.reflectors.iter().map(Keys::version).chain(self.zones.iter().map(Keys::version));
        let shots = self.missiles.iter().map(Keys::version).chain(self.emitters.iter().map(Keys::version));
        // An older version would take these names for roles.
        let misread = self.board.and_then(|_| self.reflectors.iter().find_map(BoardRole::in_name_of));
        solids.chain(shots).chain(misread.map(|_| BoardRole::SINCE)).fold(self.settings().version(), u32::max)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        // First, so that a newer file is refused for its version and not for a key that is new.
        // The writer raises it afterwards, if the scene needs that.
        visit.optional("version", &mut Some(Version(1)), None, (), "The version of the format. By default, 1.");
        let mut settings = self.settings();
        settings.keys(visit);
        self.replace_settings(settings);
        visit.list("reflector", &mut self.reflectors, "A solid that missiles bounce off.");
        visit.list("zone", &mut self.zones, "A rotated rectangle or a disc, tested against a missile's centre.");
        visit.list("missile", &mut self.missiles, "A missile that is fired at time 0.");
        visit.list("emitter", &mut self.emitters, "A source of volleys.");
    }
}
