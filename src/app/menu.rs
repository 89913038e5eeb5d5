//! The way in to the games: a shelf for each, the settings, and the way to make a level.

mod cascade;
mod puzzles;
mod runs;
mod settings;
mod shield;
mod tables;
mod tabs;
mod tile;

use egui::{Align, Layout, Margin, ScrollArea, TopBottomPanel, Ui};

use super::device::Device;
use super::hud::{self, text};
use super::profile::{Profile, Tab};
use super::style::color32;
use super::{Frame, Key, Route, Screen, ShieldRoute, Transition};
use crate::draw::{Canvas, palette};
use crate::link::Link;
use crate::workbench::Source;

/// What "Make a level" starts from.
const TEMPLATE: &str = include_str!("../../assets/new-level.toml");
/// A shelf in a wider window keeps to the middle.
const MAX_SHELF_WIDTH: f32 = 1240.0;
/// A window any narrower has the tabs on a row of their own.
const ONE_ROW_WIDTH: f32 = 740.0;

pub struct Menu {
    cascade: cascade::Shelf,
    puzzles: puzzles::Shelf,
    tables: tables::Shelf,
    shows_settings: bool,
}

/// What the player asked for in one frame, by key or by button.
struct Requests {
    back: bool,
    make: bool,
    settings: bool,
    game: Option<Tab>,
}

impl Menu {
    pub fn new() -> Self {
        Self {
            cascade: cascade::Shelf::default(),
            puzzles: puzzles::Shelf::new(),
            tables: tables::Shelf::default(),
            shows_settings: false,
        }
    }

    fn shelf(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        if let Some(error) = &profile.storage_error {
            ui.label(text(error, 14.0, palette::BAD));
        }
        tile::go_to(ui, profile.last_tile.take());
        match profile.tab() {
            Tab::Cascade => self.cascade.show(ui, profile),
            Tab::Puzzles => self.puzzles.show(ui, profile),
            Tab::Shield => shield::shelf(ui, profile),
            Tab::Tables => self.tables.show(ui, profile),
        }
    }
}

impl Screen for Menu {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let pressed = |key| frame.input.pressed(key);
        let game =
            [Key::Key1, Key::Key2, Key::Key3, Key::Key4].into_iter().zip(Tab::ALL).find(|&(key, _)| pressed(key));
        let mut requests = Requests {
            back: pressed(Key::Escape),
            make: pressed(Key::M),
            settings: false,
            game: game.map(|(_, game)| game),
        };
        let mut route = pressed(Key::S).then_some(Route::Shield(ShieldRoute::Play));
        hud::bar(TopBottomPanel::top("menu"), frame.egui, |ui| heading(ui, frame.profile.tab(), &mut requests));
        if let Some(game) = requests.game {
            frame.profile.choose_tab(game);
        }
        let gutter = ((frame.egui.screen_rect().width() - MAX_SHELF_WIDTH) / 2.0).max(0.0);
        egui::CentralPanel::default().frame(egui::Frame::new().fill(color32(palette::BACKDROP))).show(
            frame.egui,
            |ui| {
                ScrollArea::vertical().id_salt(frame.profile.tab()).auto_shrink(false).show(ui, |ui| {
                    let shelf = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2(egui::vec2(gutter, 0.0)));
                    // Or the focus would pass to whichever tile has the same place in the next tab.
                    let shelf = shelf.id_salt(frame.profile.tab());
                    ui.scope_builder(shelf, |ui| {
                        egui::Frame::new().inner_margin(Margin::same(14)).show(ui, |ui| {
                            route = self.shelf(ui, frame.profile).or(route.take());
                        });
                    });
                });
            },
        );
        if self.shows_settings {
            self.shows_settings = settings::show(frame.egui, frame.profile) && !requests.back;
            return Transition::Stay;
        }
        self.shows_settings = requests.settings;
        if requests.back {
            return Transition::Pop;
        }
        route.or_else(|| requests.make.then(new_level)).map_or(Transition::Stay, Transition::Push)
    }

    fn draw(&mut self) -> Canvas {
        hud::blank()
    }

    fn link(&self) -> Option<Link> {
        Some(Route::menu_link())
    }
}

fn heading(ui: &mut Ui, shown: Tab, requests: &mut Requests) {
    let (bar, has_one_row) = (ui.max_rect(), ui.available_width() >= ONE_ROW_WIDTH - 24.0);
    let height = if Device::of(ui.ctx()).is_compact { 44.0 } else { 48.0 };
    let row = egui::Rect::from_min_size(bar.min, egui::vec2(bar.width(), height));
    let mut room = row;
    ui.scope_builder(egui::UiBuilder::new().max_rect(row).layout(Layout::left_to_right(Align::Center)), |ui| {
        let back = hud::button(ui, "Back", "Esc");
        (requests.back, room.min.x) = (requests.back || back.clicked(), back.rect.right());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            requests.settings |= hud::button(ui, "Settings", "").clicked();
            let make = hud::button(ui, "Make a level", "M");
            (requests.make, room.max.x) = (requests.make || make.clicked(), make.rect.left());
        });
    });
    let place = if has_one_row {
        // In the middle of the window, or as near to it as the buttons allow.
        let (room, width) = (room.shrink2(egui::vec2(10.0, 0.0)), (room.width() - 20.0).min(620.0));
        let left = (row.center().x - width / 2.0).min(room.right() - width).max(room.left());
        egui::Rect::from_min_size(egui::pos2(left, row.top()), egui::vec2(width, height))
    } else {
        ui.allocate_space(row.size()).1
    };
    requests.game = tabs::show(ui, place, shown).or(requests.game);
}

fn new_level() -> Route {
    let source = Source::parse(TEMPLATE, "my-level", None).expect("the tests play the template");
    Route::Sandbox(Box::new(Source::Over(Box::new(source)).into()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::game::puzzle::{Aim, Attempt, Ending, Level, Moves, Stars};
    use crate::scene::Scene;

    #[test]
    fn the_template_is_a_level_with_three_shots_that_a_bank_wins() {
        let level = Arc::new(Level::new(Scene::from_toml(TEMPLATE, "template").unwrap()).unwrap());
        assert_eq!(level.cannons().iter().map(|gun| gun.volleys).collect::<Vec<_>>(), [3]);
        // The gun and the target are 20 apart, and 8.8 under the line on which the shot's centre turns.
        let aim = Aim { cannon: 0, angle: libm::atan2(8.8, 10.0).to_degrees() };
        let attempt = <Attempt>::played(&level, &Moves { placements: Vec::new(), shots: vec![(0, aim)] }).unwrap();
        assert_eq!(attempt.ending(), Some(Ending::Won(Stars { par: true, gems: true })));
    }
}
