//! What a player can do to a scene.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::keys::{Choice, Keys, Visitor};
use super::limits::{ANGLE, COORDINATE, NAME, PERIOD, SIZE, SPEED};
use super::reaction::When;
use super::{Invalid, Scene};

/// A `[[control]]` entry.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// What it does.
    pub kind: ControlKind,
    /// The reflectors that it moves, or the ball that it strikes: a name, with `*` for any text.
    pub piece: String,
    /// What works it.
    pub key: ControlKey,
    /// How far it takes the piece from its place in the scene.
    pub offset: DVec2,
    /// Degrees that it turns the piece about its pivot.
    pub turn: f64,
    /// The seconds that the whole way takes.
    pub seconds: f64,
    /// The seconds in which a held piece springs home, from however far.
    pub back: f64,
    /// Units a second: the hardest strike.
    pub speed: f64,
}

/// What a control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlKind {
    /// Moves a piece while a key is down, and lets it spring home: a flipper, or a plunger.
    Hold,
    /// Moves a piece while a key is down, and leaves it there.
    Slide,
    /// Has a piece follow the pointer along a line.
    Follow,
    /// Strikes a ball, as with a cue.
    Strike,
}

/// A key that a scene may use. On a touch screen it is a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum ControlKey {
    Left,
    Right,
    Up,
    Down,
    Space,
    A,
    D,
    W,
    S,
}

/// The `[play]` table: how the Play view shows a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayTable {
    /// The size of a view that follows the ball. `None` shows the whole arena.
    pub view: Option<DVec2>,
    /// Whether the arena is a grid of such views, and the camera goes from one to the next.
    pub rooms: bool,
    /// Which scores are the good ones.
    pub best: Best,
}

/// Which scores are the good ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Best {
    /// As with points.
    #[default]
    High,
    /// As with strokes. Only a win counts.
    Low,
}

impl Control {
    /// One of that kind, with every default.
    pub fn new(kind: ControlKind, piece: impl Into<String>) -> Self {
        let (key, piece) = (ControlKey::Space, piece.into());
        Self { kind, piece, key, offset: DVec2::ZERO, turn: 0.0, seconds: 0.08, back: 0.08, speed: 30.0 }
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let problem = format!("means nothing to the kind \"{}\"", self.kind.word());
        self.clone().clear_unused().map_or(Ok(()), |key| Err(Invalid::of_key(key, problem, "remove it")))
    }
}

impl Scene {
    /// Whether it has a Play view.
    pub fn is_playable(&self) -> bool {
        self.play.is_some() || !self.controls.is_empty() || !self.control_keys().is_empty()
    }

    /// Whether it is played in that view, and not as a level or a board.
    pub(crate) fn is_table(&self) -> bool {
        self.is_playable() && self.goal.is_none() && self.board.is_none()
    }

    /// The keys that its controls and reactions use, each once and in order.
    pub(crate) fn control_keys(&self) -> Vec<ControlKey> {
        let of_controls = self.controls.iter().filter(|it| it.uses("key")).map(|it| it.key);
        let of_reactions = self.reactions.iter().filter(|it| it.when == When::Pressed).map(|it| it.key);
        Vec::from_iter(std::collections::BTreeSet::from_iter(of_controls.chain(of_reactions)))
    }
}

impl Keys for Control {
    fn blank() -> Self {
        Self::new(ControlKind::Hold, "")
    }

    fn uses(&self, key: &str) -> bool {
        match key {
            "key" | "turn" => matches!(self.kind, ControlKind::Hold | ControlKind::Slide),
            "offset" | "seconds" => self.kind != ControlKind::Strike,
            "back" => self.kind == ControlKind::Hold,
            "speed" => self.kind == ControlKind::Strike,
            _ => true,
        }
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.needs_version(3, true);
        let about = "While its key is down, `hold` moves a piece, which then springs home, and `slide` moves one, which \
                     stays. With `follow` it follows the pointer. `strike` hits a ball as a cue does.";
        visit.required("kind", &mut self.kind, (), about);
        visit.required("piece", &mut self.piece, NAME, "The name of the reflectors, or of the ball; `*` is any text.");
        visit.since(3, "key", &mut self.key, usual.key, (), "What works it. On a touch screen, a button.");
        let about = "How far it takes the piece from home. `follow` goes as far the other way too.";
        visit.since(3, "offset", &mut self.offset, usual.offset, COORDINATE, about);
        visit.since(3, "turn", &mut self.turn, usual.turn, ANGLE, "The degrees that it turns the piece.");
        visit.since(3, "seconds", &mut self.seconds, usual.seconds, PERIOD, "How long the whole way takes.");
        let about = "The seconds in which a held piece springs home, from however far.";
        visit.since(3, "back", &mut self.back, usual.back, PERIOD, about);
        visit.since(3, "speed", &mut self.speed, usual.speed, SPEED, "The speed of the hardest strike.");
    }
}

impl Keys for PlayTable {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        visit.needs_version(3, true);
        let about = "The size of a view that follows the ball; by default, the whole arena shows.";
        visit.since(3, "view", &mut self.view, None, SIZE, about);
        visit.since(3, "rooms", &mut self.rooms, false, (), "Whether that view moves a whole view at a time.");
        visit.since(3, "best", &mut self.best, Best::High, (), "Which scores are good. A low one needs a win.");
    }
}

impl Choice for ControlKind {
    const CHOICES: &[(&str, Self)] =
        &[("hold", Self::Hold), ("slide", Self::Slide), ("follow", Self::Follow), ("strike", Self::Strike)];
    const HINTS: &[(&str, &str)] = &[
        ("flipper", "write \"hold\", with a `turn`"),
        ("plunger", "write \"hold\", with an `offset`, `seconds = 1` and a short `back`"),
        ("paddle", "write \"follow\", with an `offset`"),
        ("cue", "write \"strike\""),
    ];
}

impl Choice for ControlKey {
    const CHOICES: &[(&str, Self)] = &[
        ("left", Self::Left),
        ("right", Self::Right),
        ("up", Self::Up),
        ("down", Self::Down),
        ("space", Self::Space),
        ("a", Self::A),
        ("d", Self::D),
        ("w", Self::W),
        ("s", Self::S),
    ];
}

impl Choice for Best {
    const CHOICES: &[(&str, Self)] = &[("high", Self::High), ("low", Self::Low)];
}
