//! The way in to both games: every level with its stars, the high scores, and the settings.

mod shield;

use std::sync::Arc;

use egui::{Align, Align2, FontId, Layout, Rect, Response, ScrollArea, Sense, StrokeKind, TopBottomPanel, Ui, vec2};

use super::hud::{self, text};
use super::profile::Profile;
use super::screen::bounds;
use super::style::color32;
use super::{Frame, Key, PuzzleRoute, Route, Screen, ShieldRoute, Transition, painter};
use crate::draw::{Camera, Canvas, level, palette};
use crate::gallery::{self, BundledLevel, CHAPTERS};
use crate::game::puzzle::{Level, Stars};
use crate::game::{Cue, CueKind};
use crate::link::Link;

const SIDE_WIDTH: f32 = 250.0;
/// A window any narrower has the side panel under the levels.
const NARROW: f32 = 800.0;
const MIN_TILE_WIDTH: f32 = 96.0;
const CAPTION_HEIGHT: f32 = 36.0;
const GAP: f32 = 8.0;

pub struct Menu {
    levels: Vec<Arc<Level>>,
    /// The level that has the focus when nothing else does: at first, the first that is unsolved.
    focus: Option<usize>,
}

impl Menu {
    pub fn new() -> Self {
        Self { levels: gallery::levels().map(BundledLevel::level).collect(), focus: None }
    }

    fn chapters(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        let progress = profile.progress();
        let unsolved = || gallery::levels().position(|level| progress.stars(level.file.name) == 0).unwrap_or(0);
        let focus = *self.focus.get_or_insert_with(unsolved);
        let (mut route, mut levels) = (None, self.levels.iter().enumerate());
        ui.spacing_mut().item_spacing.x = GAP;
        for chapter in &CHAPTERS {
            ui.label(text(chapter.title, 17.0, palette::TEXT));
            let room = ui.available_width() + GAP;
            let columns = (room / (MIN_TILE_WIDTH + GAP)).floor().clamp(1.0, chapter.levels.len() as f32);
            ui.horizontal_wrapped(|ui| {
                for (bundled, (index, level)) in chapter.levels.iter().zip(&mut levels) {
                    let caption = (bundled.title(), progress.stars(bundled.file.name));
                    let response = tile(ui, (room / columns - GAP).floor(), level, caption);
                    if index == focus && ui.memory(|memory| memory.focused().is_none()) {
                        response.request_focus();
                    }
                    if response.gained_focus() {
                        response.scroll_to_me(None);
                    }
                    if response.clicked() {
                        // By the time that the player is back, the next level to play may be another.
                        (route, self.focus) = (Some(Route::Puzzle(PuzzleRoute::Bundled(index))), None);
                        response.surrender_focus();
                    }
                }
            });
            ui.add_space(4.0);
        }
        route
    }
}

impl Screen for Menu {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let (mut back, mut route) = (frame.input.pressed(Key::Escape), None);
        hud::bar(TopBottomPanel::top("menu"), frame.egui, |ui| back |= heading(ui, frame.profile));
        let panel = |fill| egui::Frame::new().fill(color32(fill)).inner_margin(14);
        let wide = frame.egui.screen_rect().width() >= NARROW;
        if wide {
            let side = egui::SidePanel::right("arcade").exact_width(SIDE_WIDTH).resizable(false);
            side.frame(panel(palette::PANEL)).show(frame.egui, |ui| {
                ScrollArea::vertical().show(ui, |ui| route = side_panel(ui, frame.profile));
            });
        }
        egui::CentralPanel::default().frame(panel(palette::BACKDROP)).show(frame.egui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                route = self.chapters(ui, frame.profile).or(route.take());
                if !wide {
                    route = side_panel(ui, frame.profile).or(route.take());
                }
            });
        });
        if frame.input.pressed(Key::S) {
            route = Some(Route::Shield(ShieldRoute::Play));
        }
        if back { Transition::Pop } else { route.map_or(Transition::Stay, Transition::Push) }
    }

    fn draw(&mut self) -> Canvas {
        hud::blank()
    }

    fn link(&self) -> Option<Link> {
        Some(Route::menu_link())
    }
}

/// Returns whether the player asked to go back.
fn heading(ui: &mut Ui, profile: &mut Profile) -> bool {
    let earned: usize = gallery::levels().map(|level| usize::from(profile.progress().stars(level.file.name))).sum();
    let row = ui.horizontal(|ui| {
        let back = hud::button(ui, "Sandbox", "Esc").clicked();
        ui.add_space(6.0);
        ui.label(text("Puzzles", 21.0, palette::TEXT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let most = gallery::levels().count() * usize::from(Stars::MAX);
            ui.label(text(format!("{earned} / {most}"), 17.0, palette::TEXT));
            let (rect, _) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::hover());
            hud::star(ui.painter(), rect.center(), 10.0, true);
        });
        back
    });
    if let Some(error) = &profile.storage_error {
        ui.label(text(error, 14.0, palette::BAD));
    }
    row.inner
}

/// A level's picture, over its title and stars.
fn tile(ui: &mut Ui, width: f32, level: &Level, (title, stars): (String, u8)) -> Response {
    let picture = vec2(width, (width * 9.0 / 16.0).round());
    let (rect, response) = ui.allocate_exact_size(picture + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    if ui.is_rect_visible(rect) {
        let (look, painter) = (ui.style().interact(&response), ui.painter());
        painter.rect(rect, 7.0, color32(palette::FLOOR), look.bg_stroke, StrokeKind::Outside);
        let viewport = bounds(Rect::from_min_size(rect.min, picture).shrink(3.0));
        let mut canvas = Canvas::new(Camera::fitting_arena(&level.scene().arena, viewport));
        level::miniature(&mut canvas, level.scene());
        painter::embed(ui, &canvas);
        let middle = rect.center_bottom() - vec2(0.0, CAPTION_HEIGHT);
        painter.text(middle, Align2::CENTER_TOP, title, FontId::proportional(13.5), look.text_color());
        for star in 0..Stars::MAX {
            hud::star(painter, middle + vec2(15.0 * (f32::from(star) - 1.0), 25.0), 6.0, star < stars);
        }
    }
    response.on_hover_text(&level.scene().description)
}

fn side_panel(ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
    let route = shield::shelf(ui, profile);
    ui.add_space(10.0);
    ui.separator();
    settings(ui, profile);
    route
}

fn settings(ui: &mut Ui, profile: &mut Profile) {
    let before = profile.progress().settings;
    let mut settings = before;
    ui.label(text("Settings", 17.0, palette::TEXT));
    ui.add(egui::Slider::new(&mut settings.volume, 0..=100).step_by(10.0).show_value(false).text("Volume"));
    ui.checkbox(&mut settings.reduced_motion, "Reduced motion")
        .on_hover_text("No shake, hit-stop, zoom, ripples or sparks");
    if settings != before {
        profile.update(|progress| progress.settings = settings);
        profile.play(&[Cue::at(glam::DVec2::ZERO, CueKind::Bounced { chain: 1 })]);
    }
}
