//! The strip above the arena: what the scene is about, and whatever else it needs said. It is docked, so that it covers
//! nothing.

use egui::text::LayoutJob;
use egui::{
    Align, Button, Context, FontId, Frame, Label, Layout, Margin, Rect, RichText, Sense, TopBottomPanel, Ui, vec2,
};

use super::command::{Command, FileCommand, Panel, RunCommand, Toggle, panel};
use super::controls::main_button;
use super::form::muted;
use super::icon::Icon;
use super::{Sandbox, games, inspector};
use crate::app::style::color32;
use crate::draw::{heat_color, palette};
use crate::editor::figure;
use crate::scene::Then;
use crate::world::Outcome;

/// In a narrower strip, the description has a row of its own.
const ONE_ROW: f32 = 680.0;
/// What has less room than it needs is left out.
const BADGE_WIDTH: f32 = 190.0;
const SCORE_WIDTH: f32 = 90.0;
const LEGEND_WIDTH: f32 = 310.0;

impl Sandbox {
    pub(super) fn strip(&mut self, egui: &Context) {
        let scene = self.bench.built_scene();
        // Beside a panel, a phone has no room for it.
        let is_crowded = self.device.is_compact && self.panel.is_some();
        let mut description = Some(scene.description.clone()).filter(|text| self.describing && !text.is_empty());
        let (is_game, has_checks) = (games::is_game(scene), !scene.expectations.is_empty());
        let (has_heat, wires) = (self.picture.stage.look.heat, scene.controls.len() + scene.reactions.len());
        let has_buttons = is_game || has_checks || has_heat || wires > 0;
        if is_crowded || !(description.is_some() || has_buttons) {
            return;
        }
        let margin =
            Margin { left: 12, right: 6, top: if is_game || has_checks || wires > 0 { 5 } else { 1 }, bottom: 0 };
        let frame = Frame::new().fill(color32(palette::BACKDROP)).inner_margin(margin);
        TopBottomPanel::top("strip").frame(frame).show_separator_line(false).show(egui, |ui| {
            let row = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
                let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents);
            };
            if let Some(text) = description.take_if(|_| ui.available_width() < ONE_ROW) {
                row(ui, &mut |ui| self.description(ui, text.clone()));
            }
            if !has_buttons && description.is_none() {
                return;
            }
            row(ui, &mut |ui| {
                if is_game {
                    let words = if ui.available_width() < ONE_ROW { "Copy a link" } else { "Copy a link to play it" };
                    self.button(ui, Command::TestPlay, main_button(Command::TestPlay.name()).min_size(vec2(64.0, 0.0)));
                    self.button(ui, Command::File(FileCommand::Share), Button::new(words));
                }
                if wires > 0 {
                    self.wires_button(ui);
                    self.score(ui);
                }
                if has_checks && ui.available_width() > BADGE_WIDTH {
                    self.button(ui, panel(Panel::Expectations), Button::new(inspector::checks_summary(&self.checks)));
                }
                if has_heat && ui.available_width() > LEGEND_WIDTH {
                    heat_legend(ui);
                }
                if let Some(text) = description.take().filter(|_| ui.available_width() > BADGE_WIDTH) {
                    self.description(ui, text);
                }
            });
        });
    }

    fn wires_button(&mut self, ui: &mut Ui) {
        let words = match self.wiring.loose() {
            0 => RichText::new(panel(Panel::Wires).name()),
            loose => RichText::new(format!("{loose} loose")).color(color32(palette::BAD)),
        };
        self.button(ui, panel(Panel::Wires), Button::new(words));
    }

    /// How the run on show stands. Once it is over no wire fires, so the outcome is a button that starts it again.
    fn score(&mut self, ui: &mut Ui) {
        let (scene, board) = (self.bench.scene(), self.bench.world().scoreboard());
        let keeps_score = scene.reactions.iter().any(|reaction| reaction.then == Then::Score);
        let (score, outcome) = (keeps_score.then(|| figure(board.score)), board.outcome);
        let winner = board.finishers.first().and_then(|first| self.bench.world().badge(first.missile));
        let winner = winner.filter(|badge| !badge.name.is_empty()).map(|badge| format!("First: {}", badge.name));
        if let Some((outcome, _)) = outcome {
            let (word, color) = if outcome == Outcome::Won { ("Won", palette::GOOD) } else { ("Lost", palette::BAD) };
            let again = Button::new(RichText::new(format!("{word} ↺")).color(color32(color)));
            self.button(ui, Command::Run(RunCommand::Restart), again);
        }
        let score =
            score.map(|score| if ui.available_width() > SCORE_WIDTH { format!("Score {score}") } else { score });
        for words in score.into_iter().chain(winner) {
            ui.add(Label::new(RichText::new(words).strong()).truncate());
        }
    }

    fn description(&mut self, ui: &mut Ui, text: String) {
        let close = super::icon::button(ui, Icon::Close, "Hide the description", false);
        if close.on_hover_text("Hide the description. The View menu brings it back.").clicked() {
            self.asked.push(Command::Toggle(Toggle::Description));
        }
        let size = if self.device.is_compact { 13.0 } else { 14.0 };
        let mut job = LayoutJob::simple(text, FontId::proportional(size), color32(palette::TEXT), ui.available_width());
        job.wrap.max_rows = if self.device.is_upright { 4 } else { 2 };
        let galley = ui.fonts(|fonts| fonts.layout_job(job));
        let height = galley.size().y + if self.device.is_upright { 12.0 } else { 0.0 };
        let (space, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        ui.painter().galley(space.center() - galley.size() / 2.0, galley, color32(palette::TEXT));
    }
}

/// The heat map's scale, laid out from right to left.
fn heat_legend(ui: &mut Ui) {
    const STEPS: u8 = 24;
    ui.label(muted("8× the mean").size(12.0));
    let (bar, _) = ui.allocate_exact_size(vec2(4.0 * f32::from(STEPS), 10.0), Sense::hover());
    for step in 0..STEPS {
        let times = libm::exp2(6.0 * f64::from(step) / f64::from(STEPS - 1) - 3.0);
        let cell = Rect::from_min_size(bar.min + vec2(4.0 * f32::from(step), 0.0), vec2(4.5, bar.height()));
        ui.painter().rect_filled(cell, 0.0, color32(heat_color(times)));
    }
    ui.label(muted("Time spent here:  1/8").size(12.0));
}
