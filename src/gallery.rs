//! The scenes that are built into the program.

mod boards;
mod levels;

pub(crate) use boards::{NEW_BOARD, boards};
pub(crate) use levels::{BundledLevel, CHAPTERS, levels};

use crate::model::ModelSpec;
use crate::scene::Scene;

/// A scene that any command takes by name.
#[derive(Debug)]
pub(crate) struct Bundled {
    pub name: &'static str,
    /// Its TOML.
    pub source: &'static str,
    pub staging: Staging,
}

/// How the window first shows a scene. None of it changes what the scene does.
#[derive(Clone, Debug)]
pub(crate) struct Staging {
    pub model: ModelSpec,
    /// Whether the other models run beside it.
    pub ghosts: bool,
    /// Simulated seconds to a real one.
    pub pace: f64,
    pub exposure: bool,
    pub heat: bool,
    /// The tick that its thumbnail shows.
    pub ticks: u64,
    /// Whether it is among the games too.
    is_table: bool,
}

impl Staging {
    /// For a scene that is about physics.
    const fn exact(ticks: u64) -> Self {
        Self { model: ModelSpec::SWEPT, ghosts: false, pace: 1.0, exposure: false, heat: false, ticks, is_table: false }
    }

    /// For a scene that is about the trigger rule.
    const fn compared(ticks: u64, pace: f64) -> Self {
        Self { model: ModelSpec::TRIGGER, ghosts: true, pace, exposure: false, heat: false, ticks, is_table: false }
    }

    const fn table(ticks: u64) -> Self {
        let mut staging = Self::exact(ticks);
        staging.is_table = true;
        staging
    }

    const fn exposed(mut self) -> Self {
        self.exposure = true;
        self
    }

    const fn heated(mut self) -> Self {
        self.heat = true;
        self
    }
}

impl Bundled {
    /// Its name as a heading.
    pub fn title(&self) -> String {
        let (first, rest) = self.name.split_at(1);
        [first.to_uppercase(), rest.replace('-', " ")].concat()
    }

    pub fn scene(&self) -> Scene {
        Scene::from_toml(self.source, self.name).expect("the tests load every bundled scene")
    }
}

macro_rules! bundle {
    ($($name:literal: $staging:expr,)*) => {
        &[$(Bundled { name: $name, source: include_str!(concat!("../assets/scenes/", $name, ".toml")), staging: $staging }),*]
    };
}

static SCENES: &[Bundled] = bundle! {
    "demo": Staging::compared(420, 1.0),
    "doubling": Staging::compared(62, 0.25),
    "tunnelling": Staging::compared(52, 0.3),
    "wrong-way": Staging::compared(7, 0.1),
    "halo": Staging::compared(195, 1.0),
    "pinball": Staging::table(60),
    "breakout": Staging::table(170),
    "pool": Staging::table(1),
    "minigolf": Staging::table(1),
    "marble-race": Staging::table(300),
    "machine": Staging::table(200),
    "marble-run": Staging::exact(1100),
    "backspin": Staging::exact(125),
    "hourglass": Staging::exact(220),
    "drum": Staging::exact(420),
    "shield": Staging::exact(175),
    "three-discs": Staging::exact(270),
    "sinai": Staging::exact(300).heated(),
    "lorentz": Staging::exact(150),
    "caustic": Staging::exact(600).exposed(),
    "triangle": Staging::exact(640).exposed(),
    "periscope": Staging::exact(300),
    "swarm": Staging::exact(300),
    "galton": Staging::exact(1200),
    "stadium": Staging::exact(600).exposed(),
    "cradle": Staging::exact(56),
    "pi": Staging::exact(93),
    "gas": Staging::exact(240),
    "pinwheel": Staging::exact(230),
};

/// What the window opens on.
pub(crate) static DEMO: &Bundled = &SCENES[0];

/// In the gallery's order.
pub(crate) fn scenes() -> &'static [Bundled] {
    SCENES
}

/// The scenes that are games, in the same order.
pub(crate) fn tables() -> impl Iterator<Item = &'static Bundled> {
    SCENES.iter().filter(|bundled| bundled.staging.is_table)
}

/// What "Make a table" starts from.
pub(crate) static NEW_TABLE: Bundled =
    Bundled { name: "my-table", source: include_str!("../assets/new-table.toml"), staging: Staging::exact(0) };

/// Every scene, level and board.
pub(crate) fn all() -> impl Iterator<Item = &'static Bundled> {
    SCENES.iter().chain(levels().map(|level| &level.file)).chain(boards())
}

pub(crate) fn find(name: &str) -> Option<&'static Bundled> {
    all().find(|bundled| bundled.name.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests;
