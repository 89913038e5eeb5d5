//! The panels round a level: above and below it, or beside it on a low screen.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, FontId, Label, Layout, ScrollArea, Sense, SidePanel, TopBottomPanel, Ui, vec2};

use super::requests::Requests;
use super::round::Player;
use super::{Controller, Hint, Puzzle, card, controls};
use crate::app::Frame;
use crate::app::hud::{self, button, text};
use crate::app::style::color32;
use crate::draw::{Color, palette};
use crate::game::puzzle::{Ending, Stars};

const SIDE_WIDTH: f32 = 240.0;
/// A window any narrower stacks its controls in rows.
const WIDE: f32 = 900.0;
/// The controls and the cards that take their place are this high, so that the arena stands still.
const ROW_HEIGHT: f32 = 64.0;
const STACK_HEIGHT: f32 = 128.0;

/// Returns what their buttons ask for.
pub fn show(puzzle: &Puzzle, frame: &mut Frame<'_>) -> Requests {
    let (mut requests, device) = (Requests::default(), frame.device());
    let best = puzzle.subject.key().filter(|_| frame.profile.is_saved()).map(|key| frame.profile.progress().stars(key));
    let is_stacked = device.is_compact || frame.egui.screen_rect().width() < WIDE;
    let foot = |ui: &mut Ui, requests: &mut Requests| {
        if !card::show(ui, puzzle, is_stacked, requests) {
            controls::show(ui, puzzle, is_stacked, requests);
            ui.vertical_centered(|ui| ui.label(text(advice(ui, puzzle, best, is_stacked), 13.0, palette::MUTED)));
        }
    };
    if device.is_compact && !device.is_upright {
        let fill = egui::Frame::new().fill(color32(palette::PANEL)).inner_margin(8);
        SidePanel::right("level").exact_width(SIDE_WIDTH).resizable(false).frame(fill).show(frame.egui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                ui.horizontal(|ui| heading(ui, puzzle, best, false, &mut requests));
                ui.vertical_centered(|ui| {
                    ui.add(Label::new(text(puzzle.subject.title(), 17.0, palette::TEXT)).truncate())
                });
                lesson(ui, puzzle, 14.0, 4);
                foot(ui, &mut requests);
            });
        });
        return requests;
    }
    hud::bar(TopBottomPanel::top("level"), frame.egui, |ui| {
        ui.horizontal(|ui| heading(ui, puzzle, best, true, &mut requests));
        if is_stacked { lesson(ui, puzzle, 14.0, 2) } else { lesson(ui, puzzle, 17.0, 1) }
    });
    hud::bar(TopBottomPanel::bottom("moves"), frame.egui, |ui| {
        ui.set_min_height(if is_stacked { STACK_HEIGHT } else { ROW_HEIGHT });
        foot(ui, &mut requests);
    });
    requests
}

fn heading(ui: &mut Ui, puzzle: &Puzzle, best: Option<u8>, has_title: bool, requests: &mut Requests) {
    requests.back |= button(ui, "Back", "Esc").clicked();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        requests.edit |= button(ui, "Edit", "").clicked();
        ui.add_space(4.0);
        for star in best.iter().flat_map(|&best| (0..Stars::MAX).rev().map(move |star| star < best)) {
            let (rect, _) = ui.allocate_exact_size(vec2(14.0, 18.0), Sense::hover());
            hud::star(ui.painter(), rect.center(), 9.0, star);
        }
        let is_wide = ui.ctx().screen_rect().width() >= WIDE && has_title;
        if is_wide {
            ui.label(text(rules(puzzle) + "  ", 14.0, palette::MUTED));
        }
        if has_title {
            let title = Label::new(text(puzzle.subject.title(), if is_wide { 21.0 } else { 18.0 }, palette::TEXT));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(4.0);
                ui.add(title.truncate());
            });
        }
    });
}

fn rules(puzzle: &Puzzle) -> String {
    let (level, count) =
        (&puzzle.subject.level, |count: u32, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    let par = count(level.goal().par, if level.is_aimed() { "shot" } else { "piece" });
    format!("Par: {par}  ·  A shot lasts {}", count(level.goal().bounces, "bounce"))
}

/// It always takes `rows` lines, so that the arena never shifts.
fn lesson(ui: &mut Ui, puzzle: &Puzzle, size: f32, rows: u8) {
    let ((words, color), font) = (lesson_words(puzzle), FontId::proportional(size));
    let height = ui.fonts(|fonts| fonts.row_height(&font)) * f32::from(rows);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let wrap = TextWrapping { max_width: rect.width(), max_rows: rows.into(), ..TextWrapping::default() };
    let job =
        LayoutJob { wrap, halign: Align::Center, ..LayoutJob::simple_singleline(words.into(), font, color32(color)) };
    let galley = ui.fonts(|fonts| fonts.layout_job(job));
    if galley.elided {
        response.on_hover_text(words);
    }
    ui.painter().galley(rect.center() - vec2(0.0, galley.size().y / 2.0), galley, color32(color));
}

fn lesson_words(puzzle: &Puzzle) -> (&str, Color) {
    let (level, round) = (&puzzle.subject.level, &puzzle.round);
    let is_misplaced =
        matches!(&puzzle.controller, Controller::Placing(placing) if placing.misplaced(level).next().is_some());
    match &puzzle.hint {
        _ if round.player.script().is_some() || round.is_winning() => (&level.scene().description, palette::TEXT),
        _ if round.attempt.ending() == Some(Ending::Lost) => ("Missed. Setting up again.", palette::BAD),
        _ if is_misplaced => ("A crossed-out piece is too close to something, and does not count.", palette::BAD),
        Hint::Hidden => (&level.scene().description, palette::TEXT),
        Hint::Words if level.goal().hint.is_empty() => ("This level has no hint.", palette::MUTED),
        Hint::Words => (&level.goal().hint, palette::VIOLET),
        Hint::Solution(_) if !level.is_aimed() => ("Your turn. The pieces are in place: launch.", palette::VIOLET),
        Hint::Solution(_) if level.timing_matters() => {
            ("Your turn. Fire as the ring closes on the gun.", palette::VIOLET)
        }
        Hint::Solution(guide) if guide.plan.shots.len() > 1 => {
            ("Your turn. Fire along the dotted paths, one shot at a time.", palette::VIOLET)
        }
        Hint::Solution(_) => ("Your turn. Fire along the dotted path.", palette::VIOLET),
    }
}

/// The small print under the controls. Where the heading has no room for the rules, they come here too.
fn advice(ui: &Ui, puzzle: &Puzzle, best: Option<u8>, is_stacked: bool) -> String {
    let device = crate::app::device::Device::of(ui.ctx());
    let warns = matches!(puzzle.hint, Hint::Words) && puzzle.subject.has_solution() && best != Some(Stars::MAX);
    let advice = match (&puzzle.controller, &puzzle.round.player) {
        (_, Player::User) if warns => "After “Show me”, two stars is the most for a day.",
        (Controller::Aiming(_), _) => {
            device.say("Point and click to fire. Shift turns finely.", "Drag to aim, and let go to fire.")
        }
        (Controller::Placing(placing), _) if placing.pieces.iter().all(Option::is_none) => {
            device.say("Click the field to put a piece there.", "Tap the field to put a piece there.")
        }
        (Controller::Placing(_), _) => "Drag a piece to move it, or a knob to turn it.",
    };
    if is_stacked { format!("{}\n{advice}", rules(puzzle)) } else { advice.into() }
}
