//! The shield game's score bar and cards.

use egui::{Align, Layout, TopBottomPanel, Ui};

use super::{Phase, Shield};
use crate::app::hud::{self, text};
use crate::app::{Frame, Key};
use crate::draw::palette;

/// Seconds from the last life to the card, so that a late press of Space does not dismiss it unseen.
const CARD_DELAY: f64 = 1.0;
/// A window under this height has room for only this many high scores above the card's buttons.
const SHORT_WINDOW: f32 = 480.0;
const SHORT_TABLE: usize = 3;

#[derive(Clone, Copy)]
pub enum Request {
    Play,
    Pause,
    Leave,
    SameWaves,
    NewWaves,
}

/// A request, with its button's label and its key.
type Offer = (Request, &'static str, &'static str, Key);

const BACK: Offer = (Request::Leave, "Back", "Esc", Key::Escape);

pub fn show(shield: &Shield, frame: &mut Frame<'_>) -> Option<Request> {
    let best = frame.profile.progress().high_scores().first().map_or(0, |run| run.points);
    let mut toggled = frame.input.pressed(Key::Escape) || frame.input.pressed(Key::P);
    hud::bar(TopBottomPanel::top("score"), frame.egui, |ui| {
        ui.horizontal(|ui| {
            toggled |=
                ui.add_enabled_ui(shield.phase == Phase::Playing, |ui| hud::button(ui, "Pause", "Esc")).inner.clicked();
            status(ui, shield, best);
        });
    });
    let (offers, age): (&[Offer], f64) = match shield.phase {
        Phase::Playing => return toggled.then_some(Request::Pause),
        Phase::Paused if toggled => return Some(Request::Play),
        Phase::Briefing => (&[BACK, (Request::Play, "Start", "Space", Key::Space)], 1.0),
        Phase::Paused => {
            (&[(Request::Leave, "End run", "Q", Key::Q), (Request::Play, "Resume", "Space", Key::Space)], 1.0)
        }
        Phase::Over(_) if shield.phase_age < CARD_DELAY => return None,
        Phase::Over(_) => (
            &[
                BACK,
                (Request::SameWaves, "Same waves", "R", Key::R),
                (Request::NewWaves, "New run", "Space", Key::Space),
            ],
            shield.phase_age - CARD_DELAY,
        ),
    };
    let mut choice = offers.iter().position(|&(.., key)| frame.input.pressed(key));
    hud::card(frame.egui, "shield", 440.0, 4.0 * age, |ui| {
        match shield.phase {
            Phase::Over(place) => {
                ui.label(text(if place == Some(0) { "A new best" } else { "Shield down" }, 30.0, palette::TEXT));
                let summary = format!("{} points, wave {}", shield.arcade.score.points, shield.arcade.wave);
                ui.label(text(summary, 17.0, palette::AMBER));
                ui.add_space(8.0);
                let runs = frame.profile.progress().high_scores();
                let rows = if frame.egui.screen_rect().height() < SHORT_WINDOW { SHORT_TABLE } else { runs.len() };
                hud::high_scores(ui, &runs[..rows.min(runs.len())], place);
            }
            _ => briefing(ui),
        }
        ui.add_space(12.0);
        let labels: Vec<_> = offers.iter().map(|&(_, label, key, _)| (label, key)).collect();
        choice = hud::choices(ui, &labels).or(choice);
    });
    choice.map(|index| offers[index].0)
}

fn status(ui: &mut Ui, shield: &Shield, best: u64) {
    let arcade = &shield.arcade;
    ui.add_space(8.0);
    ui.label(text(vec!["♥"; arcade.player.lives as usize].join(" "), 24.0, palette::SKY));
    ui.add_space(8.0);
    ui.label(text(format!("Wave {}", arcade.wave.max(1)), 18.0, palette::MUTED));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let multiplier = arcade.score.multiplier();
        ui.label(text(format!("×{multiplier}"), 20.0, if multiplier > 1 { palette::AMBER } else { palette::MUTED }));
        ui.label(text(arcade.score.points.to_string(), 26.0, palette::TEXT));
        if best > 0 {
            ui.add(egui::Label::new(text(format!("Best {best}   "), 14.0, palette::MUTED)).truncate());
        }
    });
}

fn briefing(ui: &mut Ui) {
    ui.label(text("Shield", 30.0, palette::TEXT));
    ui.add_space(6.0);
    ui.label(text("●  Round shots: shield, and send them back.", 17.0, palette::AMBER));
    ui.label(text("▲  Darts pierce the shield. Dodge them.", 17.0, palette::RED));
    ui.label(text("Last-moment parries and bank shots multiply the score.", 15.0, palette::TEXT));
    ui.add_space(8.0);
    ui.label(text("Arrows or WASD move, and Space raises the shield.", 14.0, palette::MUTED));
    ui.label(text("Or drag to move, and let go to raise it.", 14.0, palette::MUTED));
}
