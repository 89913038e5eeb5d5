//! The shield game's tab of the menu: how it is played, a seed to type, and the high scores.

use egui::{Id, Sense, Ui, vec2};
use glam::DVec2;

use crate::app::device::{Device, FINGER};
use crate::app::gui::field::Line;
use crate::app::hud::{self, text};
use crate::app::profile::Profile;
use crate::app::screen::bounds;
use crate::app::shield::{figures, kept_run};
use crate::app::style::color32;
use crate::app::{Route, ShieldRoute, painter};
use crate::draw::{Aabb, Camera, Canvas, Color, Pen, palette};
use crate::game::shield::{Team, Turret, TurretKind, parse_seed};

const MAX_WIDTH: f32 = 1080.0;
/// With less room than this, the two columns are one above the other.
const TWO_COLUMNS: f32 = 640.0;
const GAP: f32 = 28.0;
/// The part of the field that a lesson's picture shows.
const PICTURE: DVec2 = DVec2::new(12.0, 6.0);
const PLAYER: DVec2 = DVec2::new(-3.8, -0.8);
const TURRET: DVec2 = DVec2::new(4.0, -0.8);

pub fn shelf(ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
    let mut route = None;
    let margin = ((ui.available_width() - MAX_WIDTH) / 2.0).max(0.0);
    let column = ui.available_rect_before_wrap().shrink2(vec2(margin, 0.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        let mut ways_in = |ui: &mut Ui| route = start(ui).or(scores(ui, profile));
        if ui.available_width() < TWO_COLUMNS {
            ways_in(ui);
            ui.add_space(GAP / 2.0);
            return lessons(ui);
        }
        ui.add_space(GAP / 2.0);
        let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, GAP);
        ui.columns_const(|[left, right]| {
            (left.spacing_mut().item_spacing.x, right.spacing_mut().item_spacing.x) = (spacing, spacing);
            left.vertical(ways_in);
            right.vertical(lessons);
        });
    });
    route.map(Route::Shield)
}

fn start(ui: &mut Ui) -> Option<ShieldRoute> {
    ui.label(text("Shield", 24.0, palette::TEXT));
    ui.label(text("You have no gun. Send the turrets' own shots back at them.", 15.0, palette::MUTED));
    ui.add_space(6.0);
    let id = Id::new("shield seed");
    // The field gives up what was typed a frame after it is left.
    let (mut typed, was_asked): (String, bool) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.spacing_mut().interact_size.y = FINGER;
    let play = hud::main_button(ui, if kept_run().is_some() { "Continue" } else { "Play" }, "S").clicked();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().text_edit_width = 150.0;
        ui.visuals_mut().extreme_bg_color = color32(palette::FLOOR);
        ui.visuals_mut().widgets.inactive.bg_stroke = (1.0, color32(palette::GRID)).into();
        let field = ui.add(Line::new(&mut typed, "Seed, such as 42"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        is_entered | hud::button(ui, "Play this seed", "").clicked()
    });
    ui.data_mut(|data| data.insert_temp(id, (typed.clone(), row.inner)));
    match parse_seed(&typed) {
        _ if play => return Some(ShieldRoute::Play),
        Ok(seed) if was_asked => return Some(ShieldRoute::Seed { seed, beat: None }),
        Err(_) if was_asked && typed.is_empty() => return Some(ShieldRoute::Play),
        Err(remedy) if !typed.is_empty() => ui.label(text(format!("That is no seed: {remedy}."), 13.0, palette::AMBER)),
        _ => ui.label(text("The same seed gives everyone the same waves.", 13.0, palette::MUTED)),
    };
    None
}

fn scores(ui: &mut Ui, profile: &mut Profile) -> Option<ShieldRoute> {
    let runs = Some(profile.progress().high_scores()).filter(|runs| !runs.is_empty())?;
    ui.add_space(GAP / 2.0);
    let row = ui.horizontal(|ui| {
        ui.label(text("High scores", 17.0, palette::TEXT));
        let from_right = egui::Layout::right_to_left(egui::Align::Center);
        ui.with_layout(from_right, |ui| hud::button(ui, "Watch the best run", "W").clicked()).inner
    });
    hud::table(ui, &hud::high_scores(runs, None));
    let is_typing =
        ui.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(ui.ctx(), id).is_some());
    let is_pressed = !is_typing && ui.input(|input| input.key_pressed(egui::Key::W) && input.modifiers.is_none());
    (row.inner || is_pressed).then_some(ShieldRoute::BestRun)
}

fn lessons(ui: &mut Ui) {
    let device = Device::of(ui.ctx());
    let parry = device.say(
        "Press Space as a round shot reaches your ring. Too early, and the shield only blocks it.",
        "Tap as a round shot reaches your ring. Too early, and the shield only blocks it.",
    );
    lesson(ui, "Parry", parry, TurretKind::Sentry, |canvas| {
        figures::raised_shield(canvas, PLAYER, Color::WHITE, 0.6);
        shot(canvas, Team::Friendly, &[PLAYER + DVec2::X * 1.5, TURRET - DVec2::X * 2.4]);
    });
    let dodge = device.say(
        "Red darts pierce the shield. Move with the arrows or WASD.",
        "Red darts pierce the shield. Drag with one thumb, and parry with the other.",
    );
    lesson(ui, "Dodge", dodge, TurretKind::Lancer, |canvas| {
        let path = [TURRET + DVec2::new(-1.4, 0.4), PLAYER + DVec2::new(0.5, 2.0)];
        shot(canvas, Team::Piercing, &path);
    });
    let bank = "Last-moment parries and bank shots multiply the score, up to eight times.";
    lesson(ui, "Show off", bank, TurretKind::Banker, |canvas| {
        let wall = DVec2::new(0.1, 2.5);
        canvas.line(wall - DVec2::X * 5.0, wall + DVec2::X * 5.0, Pen::new(palette::EDGE, 2.0));
        figures::raised_shield(canvas, PLAYER, palette::SKY, 0.4);
        shot(canvas, Team::Friendly, &[PLAYER.lerp(wall, 0.3), wall, wall.lerp(TURRET, 0.65)]);
    });
}

/// A picture of the player and a turret, beside its words.
fn lesson(ui: &mut Ui, title: &str, words: &str, kind: TurretKind, draw: impl FnOnce(&mut Canvas)) {
    ui.horizontal_top(|ui| {
        let width = (0.45 * ui.available_width()).floor();
        let (rect, _) = ui.allocate_exact_size(vec2(width, width * (PICTURE.y / PICTURE.x) as f32), Sense::hover());
        ui.painter().rect_filled(rect, 7.0, color32(palette::FLOOR));
        let mut canvas = Canvas::new(Camera::fitting(Aabb::centered(DVec2::ZERO, PICTURE), bounds(rect)));
        figures::turret(&mut canvas, &Turret::on_show(kind, TURRET), 0.0, PLAYER, 1.0);
        draw(&mut canvas);
        figures::body(&mut canvas, PLAYER, palette::TEXT);
        painter::embed(ui, &canvas);
        ui.add_space(6.0);
        ui.vertical(|ui| {
            ui.label(text(title, 17.0, palette::TEXT));
            ui.label(text(words, 14.0, palette::MUTED));
        });
    });
    ui.add_space(4.0);
}

fn shot(canvas: &mut Canvas, team: Team, path: &[DVec2]) {
    let (color, head) = (figures::team_color(team), path[path.len() - 1]);
    let strengths = (1..).map(|place| f64::from(place) / path.len() as f64);
    canvas.fading_line(path.iter().copied().zip(strengths), 0.0, Pen::new(color, 2.5));
    figures::shot(canvas, team, head, head - path[path.len() - 2]);
}
