//! The parts of a scene that belong to no item: the keys at the top of its file, and its arena.

use glam::DVec2;

use super::keys::{Choice, Keys, Visitor};
use super::limits::{
    COORDINATE, DRAG, FRICTION, MAX_SPEED, NAME, PROSE, RESTITUTION, SHARE, SIZE, SPEED, TICK_RATE, VELOCITY,
};
use super::physics::best_model_key;
use super::{BoardTable, Control, ExitRules, Expectation, GameRule, Goal, Physics, PlayTable, Reaction, Scene};
use crate::geometry::Aabb;

/// The fields of a [`Scene`] that belong to no item.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they mirror `Scene`")]
pub struct Settings {
    pub name: String,
    pub description: String,
    pub tick_rate: f64,
    pub gravity: DVec2,
    pub drag: f64,
    pub rolling_resistance: f64,
    pub max_speed: Option<f64>,
    pub exit: ExitRules,
    pub missiles_spin: bool,
    pub missiles_collide: bool,
    pub arena: Arena,
    pub controls: Vec<Control>,
    pub reactions: Vec<Reaction>,
    pub play: Option<PlayTable>,
    pub goal: Option<Goal>,
    pub expectations: Vec<Expectation>,
    pub rules: Vec<GameRule>,
    pub missile_restitution: f64,
    pub missile_friction: f64,
    pub edge_restitution: f64,
    pub edge_friction: f64,
    pub counter: bool,
    pub best_model: Option<Physics>,
    pub trace: Option<TraceMapping>,
    pub(crate) board: Option<BoardTable>,
}

impl Scene {
    /// What an [`Edit::Settings`] would replace.
    pub fn settings(&self) -> Settings {
        let Self { tick_rate, gravity, missiles_collide, arena, .. } = *self;
        Settings {
            name: self.name.clone(),
            description: self.description.clone(),
            tick_rate,
            gravity,
            drag: self.drag,
            rolling_resistance: self.rolling_resistance,
            max_speed: self.max_speed,
            exit: self.exit,
            missiles_spin: self.missiles_spin,
            missiles_collide,
            arena,
            controls: self.controls.clone(),
            reactions: self.reactions.clone(),
            play: self.play,
            goal: self.goal.clone(),
            expectations: self.expectations.clone(),
            rules: self.rules.clone(),
            missile_restitution: self.missile_restitution,
            missile_friction: self.missile_friction,
            edge_restitution: self.edge_restitution,
            edge_friction: self.edge_friction,
            counter: self.counter,
            best_model: self.best_model,
            trace: self.trace,
            board: self.board,
        }
    }

    pub(crate) fn replace_settings(&mut self, new: Settings) {
        Settings {
            name: self.name,
            description: self.description,
            tick_rate: self.tick_rate,
            gravity: self.gravity,
            drag: self.drag,
            rolling_resistance: self.rolling_resistance,
            max_speed: self.max_speed,
            exit: self.exit,
            missiles_spin: self.missiles_spin,
            missiles_collide: self.missiles_collide,
            arena: self.arena,
            controls: self.controls,
            reactions: self.reactions,
            play: self.play,
            goal: self.goal,
            expectations: self.expectations,
            rules: self.rules,
            missile_restitution: self.missile_restitution,
            missile_friction: self.missile_friction,
            edge_restitution: self.edge_restitution,
            edge_friction: self.edge_friction,
            counter: self.counter,
            best_model: self.best_model,
            trace: self.trace,
            board: self.board,
        } = new;
    }
}

/// The bounds of the world, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    /// Full width and height.
    pub size: DVec2,
    /// What its edges do.
    pub edges: Edges,
}

impl Arena {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::centered(DVec2::ZERO, self.size)
    }
}

/// What the arena's edges do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// A missile bounces when its rim meets one.
    Bounce,
    /// A missile is removed once its centre is outside.
    Open,
}

impl Keys for Settings {
    fn blank() -> Self {
        Scene::default().settings()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        let mut name = Some(self.name.clone());
        visit.optional("name", &mut name, None, NAME, "The title; by default, the file's name.");
        if let Some(name) = name {
            self.name = name;
        }
        visit.optional("description", &mut self.description, usual.description, PROSE, "What to watch for.");
        let about = "Ticks a second. The fewer there are, the further the trigger rule strays.";
        visit.optional("tick_rate", &mut self.tick_rate, usual.tick_rate, TICK_RATE, about);
        visit.optional("gravity", &mut self.gravity, usual.gravity, VELOCITY, "The acceleration of missiles.");
        let about = "The air's resistance k, a second: dv/dt = gravity - k v. Spin decays at the same rate.";
        visit.since(3, "drag", &mut self.drag, usual.drag, DRAG, about);
        let about = "The speed that a missile loses each second until it stops: a table seen from above.";
        visit.since(3, "rolling_resistance", &mut self.rolling_resistance, usual.rolling_resistance, SPEED, about);
        let about = "No bounce or collision leaves a missile faster. By default, the limit on speed.";
        visit.since(3, "max_speed", &mut self.max_speed, None, MAX_SPEED, about);
        self.exit.keys(visit);
        let about = "Whether friction can turn a missile. One that cannot spin slides, and never rolls.";
        visit.since(3, "missiles_spin", &mut self.missiles_spin, usual.missiles_spin, (), about);
        let about = "Whether missiles bounce off one another, by mass.";
        visit.optional("missiles_collide", &mut self.missiles_collide, usual.missiles_collide, (), about);
        let about = "The share of their closing speed that colliding missiles keep.";
        visit.added("missile_restitution", &mut self.missile_restitution, usual.missile_restitution, SHARE, about);
        let about = "Coulomb's coefficient between missiles.";
        visit.added("missile_friction", &mut self.missile_friction, usual.missile_friction, FRICTION, about);
        visit.added("counter", &mut self.counter, false, (), "Whether it shows its total of bounces and collisions.");
        best_model_key(visit, &mut self.best_model);
        let mut arena = Some(ArenaTable::of(self));
        visit.table("arena", &mut arena, "The bounds of the world, centred on the origin.");
        ArenaTable { arena: self.arena, restitution: self.edge_restitution, friction: self.edge_friction } =
            arena.unwrap_or_else(ArenaTable::blank);
        let about = "How a game's log lines up with the scene. Each key is the default for the flag of its name.";
        visit.table("trace", &mut self.trace, about);
        visit.table("goal", &mut self.goal, "Makes the scene a puzzle level.");
        visit.table("board", &mut self.board, "Makes the scene a board of Cascade.");
        visit.table("play", &mut self.play, "Gives the scene a Play view, as any control does.");
        visit.list("control", &mut self.controls, "What a player can do.");
        visit.list("reaction", &mut self.reactions, "When this happens, do that.");
        visit.list("rule", &mut self.rules, "What a game means its bounces to do. Only the judging of a log reads it.");
        visit.list("expect", &mut self.expectations, "What a run must show: a count of events, or a figure.");
    }
}

/// The `[arena]` table. Programs build an [`Arena`] field by field, so it cannot gain any.
#[derive(Clone, PartialEq)]
pub(super) struct ArenaTable {
    arena: Arena,
    restitution: f64,
    friction: f64,
}

impl ArenaTable {
    fn of(settings: &Settings) -> Self {
        Self { arena: settings.arena, restitution: settings.edge_restitution, friction: settings.edge_friction }
    }
}

impl Keys for ArenaTable {
    fn blank() -> Self {
        Self::of(&Settings::blank())
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let (usual, Arena { size, edges }) = (Self::blank(), &mut self.arena);
        visit.optional("size", size, usual.arena.size, SIZE, "Full width and height.");
        let about = "Whether a missile turns as its rim touches an edge, or is removed as its centre crosses one.";
        visit.optional("edges", edges, usual.arena.edges, (), about);
        let about = "The share of the normal speed that a bounce off an edge keeps.";
        visit.added("restitution", &mut self.restitution, usual.restitution, RESTITUTION, about);
        visit.added("friction", &mut self.friction, usual.friction, FRICTION, "Coulomb's coefficient at the edges.");
    }
}

impl Choice for Edges {
    const CHOICES: &[(&str, Self)] = &[("bounce", Self::Bounce), ("open", Self::Open)];
}

/// The `[trace]` table: how the coordinates in a game's log map to the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceMapping {
    /// The arena's centre, in the log's coordinates.
    pub origin: DVec2,
    /// The scene's units in one of the log's.
    pub scale: f64,
    /// Whether the log's y points down.
    pub flip_y: bool,
}

impl Default for TraceMapping {
    fn default() -> Self {
        Self { origin: DVec2::ZERO, scale: 1.0, flip_y: false }
    }
}

impl Keys for TraceMapping {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.needs_version(2, true);
        visit.optional("origin", &mut self.origin, usual.origin, COORDINATE, "The arena's centre, in the log.");
        visit.optional("scale", &mut self.scale, usual.scale, SIZE, "The scene's units in one of the log's.");
        visit.optional("flip_y", &mut self.flip_y, usual.flip_y, (), "Whether the log's y points down.");
    }
}
