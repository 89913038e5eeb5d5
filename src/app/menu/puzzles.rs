//! The puzzles' part of the menu: every level, by chapter.

use std::sync::Arc;

use egui::Ui;

use super::tile::{self, Tile};
use crate::app::profile::Profile;
use crate::app::{PuzzleRoute, Route};
use crate::draw::level::{self, Decor};
use crate::draw::{Canvas, Color};
use crate::gallery::{self, BundledLevel, CHAPTERS};
use crate::game::puzzle::{Level, Stars};

const MIN_TILE_WIDTH: f32 = 104.0;

pub struct Shelf {
    /// Each with the colours of its targets.
    levels: Vec<(Arc<Level>, Vec<Vec<Color>>)>,
}

impl Shelf {
    pub fn new() -> Self {
        let levels = gallery::levels().map(BundledLevel::level);
        Self { levels: levels.map(|level| (level.clone(), level::target_colors(&level))).collect() }
    }

    pub fn show(&self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        let progress = profile.progress();
        let stars = |bundled: &BundledLevel| progress.stars(bundled.file.name);
        let next = gallery::levels().position(|bundled| stars(bundled) == 0).unwrap_or(0);
        let (mut chosen, mut levels) = (None, self.levels.iter().enumerate());
        for chapter in &CHAPTERS {
            let count = chapter.levels.len();
            let earned = chapter.levels.iter().map(|bundled| usize::from(stars(bundled))).sum();
            tile::heading(ui, chapter.title, chapter.about, (earned, count * usize::from(Stars::MAX)));
            // Where there is room, a chapter fills one row.
            let min_width = MIN_TILE_WIDTH.max(ui.available_width() / (count as f32 + 0.9));
            let tiles = chapter.levels.iter().zip(&mut levels);
            chosen = chosen.or(tile::grid(ui, min_width, tiles, |ui, width, (bundled, (index, (level, wants)))| {
                let (scene, title, stars) = (level.scene(), &bundled.file.title(), Some(stars(bundled)));
                let (about, arena) = (&scene.description, &scene.arena);
                let tile = Tile { title, about, arena, stars, note: "", is_next: index == next };
                let picture = |canvas: &mut Canvas| {
                    Decor::of_level(index).ground(canvas, arena.bounds());
                    level::colored_miniature(canvas, scene, wants);
                };
                tile.show(ui, width, picture).then_some(index)
            }));
            ui.add_space(10.0);
        }
        chosen.map(|index| Route::Puzzle(PuzzleRoute::Bundled(index)))
    }
}
