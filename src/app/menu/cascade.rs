//! Cascade's part of the menu: the runs, the boards, the daily board, and the way to make one.

use std::cell::OnceCell;
use std::collections::HashMap;

use egui::Ui;

use super::runs;
use super::tile::{self, Tile};
use crate::app::profile::Profile;
use crate::app::shell::lettering::grouped;
use crate::app::{CascadeRoute, Route, board_picture};
use crate::gallery::{self, NEW_BOARD};
use crate::game::cascade::{Board, Stars};
use crate::workbench::Source;

const MIN_TILE_WIDTH: f32 = 108.0;
/// Where there is room, a row has this many tiles.
const COLUMNS: f32 = 9.0;

/// Each board is read when it is first shown.
#[derive(Default)]
pub struct Shelf {
    runs: runs::Shelf,
    /// By the name of their records.
    boards: HashMap<String, Board>,
    new_board: OnceCell<Board>,
}

impl Shelf {
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        let run = self.runs.show(ui, profile);
        ui.add_space(6.0);
        self.boards(ui, profile).or(run)
    }

    fn boards(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        let (progress, count) = (profile.progress(), gallery::boards().len());
        let records = || gallery::boards().iter().map(|board| progress.board(board.name));
        let earned = records().flatten().map(|record| usize::from(record.stars)).sum();
        let next = records().position(|record| record.is_none());
        let about = "Drop a few balls, and clear every orange peg.";
        tile::heading(ui, "Boards", about, (earned, count * usize::from(Stars::MAX)));
        let routes = [CascadeRoute::today()].into_iter().chain((0..count).map(CascadeRoute::Bundled));
        let min_width = MIN_TILE_WIDTH.max(ui.available_width() / (COLUMNS + 0.9));
        tile::grid(ui, min_width, routes.map(Some).chain([None]), |ui, width, route| {
            let Some(route) = route else { return self.maker(ui, width) };
            let name = route.record_name()?;
            let record = progress.board(&name);
            let board = self.boards.entry(name).or_insert_with(|| playable(route.scene()));
            let (title, is_next) = match route {
                CascadeRoute::Bundled(index) => (route.title(), next == Some(index)),
                _ => ("Today's board".into(), next.is_none()),
            };
            // The focus would scroll to it, and hide the runs.
            let is_next = is_next && ui.cursor().top() + 2.0 * width < ui.clip_rect().bottom();
            let note = &record.map(|record| grouped(record.points)).unwrap_or_default();
            let (scene, stars) = (board.scene(), Some(record.map_or(0, |record| record.stars)));
            let tile = Tile { title: &title, about: &scene.description, arena: &scene.arena, stars, note, is_next };
            let chosen = tile.show(ui, width, |canvas| board_picture::miniature(canvas, board, record.is_some()));
            chosen.then_some(Route::Cascade(route))
        })
    }

    fn maker(&self, ui: &mut Ui, width: f32) -> Option<Route> {
        let board = self.new_board.get_or_init(|| playable(NEW_BOARD.scene()));
        let (about, arena) = ("Opens the editor on a board with a few pegs.", &board.scene().arena);
        let tile = Tile { title: "Make a board", about, arena, stars: None, note: "in the editor", is_next: false };
        tile.show(ui, width, |canvas| board_picture::miniature(canvas, board, false)).then(|| {
            let source = Source::parse(NEW_BOARD.source, NEW_BOARD.name, None).expect("the tests play it");
            Route::Sandbox(Box::new(Source::Over(source.into()).into()))
        })
    }
}

fn playable(scene: crate::Scene) -> Board {
    Board::new(scene).expect("the tests play the bundled and the daily boards")
}
