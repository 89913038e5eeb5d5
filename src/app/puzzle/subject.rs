//! The level that is being played, and what follows from where it came from.

use std::sync::Arc;

use super::round::Player;
use crate::app::{PuzzleRoute, Route};
use crate::draw::Color;
use crate::draw::level::{self, Decor};
use crate::gallery::{self, BundledLevel};
use crate::game::puzzle::{Level, Moves};
use crate::link::Link;
use crate::workbench::Source;

pub struct Subject {
    pub level: Arc<Level>,
    pub link: Link,
    /// For each zone, the colours of the missiles that it wants.
    pub wants: Vec<Vec<Color>>,
    origin: Origin,
}

enum Origin {
    /// With its place among them all, from 0.
    Bundled(usize, &'static BundledLevel),
    /// From a link, with the key that its stars are saved under.
    Shared(String),
    /// From the editor.
    TestPlay,
}

impl Subject {
    /// With whoever plays first; or else why it cannot be played.
    pub fn of(route: PuzzleRoute) -> Result<(Self, Player), String> {
        let (level, origin) = match route {
            PuzzleRoute::Bundled(index) => {
                let bundled = gallery::levels().nth(index).ok_or("There is no such level.")?;
                (bundled.level(), Origin::Bundled(index, bundled))
            }
            PuzzleRoute::Shared(level) => (level.clone(), Origin::Shared(level.content_key())),
            PuzzleRoute::TestPlay(scene) => {
                let level = Level::new(*scene).map_err(|why| format!("This scene is not yet a level, for {why}."))?;
                (Arc::new(level), Origin::TestPlay)
            }
            PuzzleRoute::Watch(route, moves) => return Ok((Self::of(*route)?.0, Player::Friend(moves))),
        };
        let link = match origin {
            Origin::Bundled(_, bundled) => Link::to(bundled.file.name),
            Origin::Shared(_) | Origin::TestPlay => PuzzleRoute::link_to(level.scene()),
        };
        Ok((Self { wants: level::target_colors(&level), level, link, origin }, Player::User))
    }

    fn bundled(&self) -> Option<(usize, &'static BundledLevel)> {
        match self.origin {
            Origin::Bundled(index, bundled) => Some((index, bundled)),
            Origin::Shared(_) | Origin::TestPlay => None,
        }
    }

    pub fn title(&self) -> String {
        self.bundled().map_or_else(|| self.tile_title(), |(index, _)| format!("{}  {}", index + 1, self.tile_title()))
    }

    /// Its title, without its number.
    pub fn tile_title(&self) -> String {
        self.bundled().map_or_else(|| self.level.scene().name.clone(), |(_, bundled)| bundled.file.title())
    }

    /// What its stars are saved under, if they are saved.
    pub fn key(&self) -> Option<&str> {
        match &self.origin {
            Origin::Bundled(_, bundled) => Some(bundled.file.name),
            Origin::Shared(key) => Some(key),
            Origin::TestPlay => None,
        }
    }

    pub fn decor(&self) -> Option<Decor> {
        self.bundled().map(|(index, _)| Decor::of_level(index))
    }

    pub fn is_first(&self) -> bool {
        matches!(self.origin, Origin::Bundled(0, _))
    }

    pub fn has_solution(&self) -> bool {
        self.bundled().is_some()
    }

    pub fn solution(&self) -> Option<Moves> {
        self.bundled().map(|(_, bundled)| bundled.plan(&self.level))
    }

    pub fn next(&self) -> Option<Route> {
        let next = self.bundled()?.0 + 1;
        (next < gallery::levels().count()).then_some(Route::Puzzle(PuzzleRoute::Bundled(next)))
    }

    /// The editor, on a copy of it. `None` if that is where it came from.
    pub fn editor(&self) -> Option<Route> {
        let copy = || Source::Over(Box::new(Source::unsaved(self.level.scene().clone())));
        self.key().map(|_| Route::Sandbox(Box::new(copy().into())))
    }
}
