//! The playable tables' part of the menu.

use egui::Ui;
use glam::DVec2;

use super::tile::{self, Tile};
use crate::app::hud::text;
use crate::app::profile::Profile;
use crate::app::table::written;
use crate::app::{Route, TableRoute};
use crate::draw::{Camera, Canvas, Stage, palette};
use crate::gallery::{self, Bundled};
use crate::game::table::{Measure, TableRound};
use crate::scene::{Arena, Edges};
use crate::workbench::Source;

const MIN_TILE_WIDTH: f32 = 136.0;
/// Where there is room, a row has this many tiles.
const COLUMNS: f32 = 4.0;
/// Every picture has these proportions.
const FRAME: Arena = Arena { size: DVec2::new(4.0, 3.0), edges: Edges::Open };

/// The tables are read when they are first shown.
#[derive(Default)]
pub struct Shelf(Vec<Exhibit>);

struct Exhibit {
    file: &'static Bundled,
    round: TableRound,
    stage: Stage,
}

impl Shelf {
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        if self.0.is_empty() {
            self.0 = gallery::tables().chain([&gallery::NEW_TABLE]).map(Exhibit::new).collect();
        }
        ui.label(text("Tables", 19.0, palette::TEXT));
        ui.label(text("Each is a plain scene. Remix one, or make your own.", 14.0, palette::MUTED));
        let min_width = MIN_TILE_WIDTH.max(ui.available_width() / (COLUMNS + 0.9));
        let progress = profile.progress();
        tile::grid(
            ui,
            min_width,
            self.0.iter_mut().enumerate(),
            |ui, width, (index, Exhibit { file, round, stage })| {
                let (scene, is_blank) = (round.world().scene(), file.name == gallery::NEW_TABLE.name);
                let best = progress.table(file.name).map(|best| format!("best {}", written(Measure::of(scene), best)));
                let (title, note) = if is_blank {
                    ("Make a table", "in the editor")
                } else {
                    (&*scene.name, best.as_deref().unwrap_or(""))
                };
                let tile =
                    Tile { title, about: &scene.description, arena: &FRAME, stars: None, note, is_next: index == 0 };
                let picture = |canvas: &mut Canvas| {
                    let view = round.view().unwrap_or(scene.arena.bounds());
                    *canvas = Canvas::new(Camera::fitting(view, canvas.camera().viewport));
                    stage.draw(canvas, round.simulation(), 1.0);
                    // A tile cannot paint a stage's dots.
                    for ball in round.simulation().missiles() {
                        let hue = round.world().badge(ball.id).and_then(|badge| badge.color);
                        canvas.disc(ball.position, ball.radius, hue.map_or(palette::TEXT, palette::ink));
                    }
                    canvas.crop(view, palette::PANEL);
                    canvas.drop_labels();
                };
                tile.show(ui, width, picture).then(|| match is_blank {
                    true => Route::Sandbox(Box::new(Source::Over(Source::unsaved(file.scene()).into()).into())),
                    false => Route::Table(TableRoute::bundled(file)),
                })
            },
        )
    }
}

impl Exhibit {
    /// A tick in, so that its first balls show.
    fn new(file: &'static Bundled) -> Self {
        let route = TableRoute::bundled(file);
        let round = TableRound::new(&route.scene, route.model, 0).and_then(|mut round| round.step().map(|_| round));
        let (round, mut stage) = (round.expect("the tests play every table"), Stage::default());
        stage.observe(round.simulation(), &[]);
        Self { file, round, stage }
    }
}
