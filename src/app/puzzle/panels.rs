//! The bars above and below a level, and the card that follows a win.

use egui::{Align, Layout, Sense, TopBottomPanel, Ui, vec2};

use super::dial::DialInput;
use super::placing::Placing;
use super::requests::Requests;
use super::{CARD_DELAY, Controller, Hint, Puzzle};
use crate::app::Frame;
use crate::app::feel::ease_out;
use crate::app::hud::{self, button, text};
use crate::draw::palette;
use crate::game::puzzle::{Ending, Stars};
use crate::scene::{PieceShape, Role};

pub fn show(puzzle: &Puzzle, frame: &mut Frame<'_>) -> Requests {
    let mut requests = Requests::of_keys(frame.input);
    let best = puzzle.bundled.map(|(_, level)| frame.profile.progress().stars(level.file.name));
    hud::bar(TopBottomPanel::top("level"), frame.egui, |ui| {
        ui.horizontal(|ui| heading(ui, puzzle, best, &mut requests));
        lesson(ui, puzzle);
    });
    hud::bar(TopBottomPanel::bottom("moves"), frame.egui, |ui| {
        ui.horizontal_wrapped(|ui| controls(ui, puzzle, &mut requests));
    });
    let age = puzzle.round.ended_for - CARD_DELAY;
    if let (Some(Ending::Won(stars)), true) = (puzzle.round.attempt.ending(), age > 0.0) {
        requests.next = requests.fire;
        let age = if puzzle.feel.calm { f64::INFINITY } else { age };
        hud::card(frame.egui, "won", 380.0, 4.0 * age, |ui| result(ui, puzzle, stars, age, &mut requests));
    }
    requests
}

fn heading(ui: &mut Ui, puzzle: &Puzzle, best: Option<u8>, requests: &mut Requests) {
    let (name, goal) = (&puzzle.level.scene().name, puzzle.level.goal());
    requests.back |= button(ui, "Back", "Esc").clicked();
    let title = puzzle.bundled.map_or(name.clone(), |(index, level)| format!("{}  {}", index + 1, level.title()));
    ui.add_space(6.0);
    ui.label(text(title, 21.0, palette::TEXT));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for star in best.iter().flat_map(|&best| (0..Stars::MAX).rev().map(move |star| star < best)) {
            let (rect, _) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::hover());
            hud::star(ui.painter(), rect.center(), 9.0, star);
        }
        let count = |count: u32, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let par = count(goal.par, if puzzle.level.is_aimed() { "shot" } else { "piece" });
        let rules = format!("Par: {par}   ·   A shot lasts {}  ", count(goal.bounces, "bounce"));
        ui.add(egui::Label::new(text(rules, 14.0, palette::MUTED)).truncate());
    });
}

/// One line, always there, so that the arena never shifts.
fn lesson(ui: &mut Ui, puzzle: &Puzzle) {
    let misplaced = matches!(&puzzle.controller, Controller::Placing(controller) if controller.pieces.iter().flatten().any(|piece| !piece.is_legal(&puzzle.level)));
    let (words, color) = match (puzzle.round.attempt.ending(), &puzzle.hint) {
        (Some(Ending::Lost), _) => ("Missed. Setting up again.", palette::BAD),
        _ if misplaced => ("A crossed-out piece is too close to something, and does not count.", palette::BAD),
        (_, Hint::Hidden) => (puzzle.level.scene().description.as_str(), palette::TEXT),
        (_, Hint::Words) if puzzle.level.goal().hint.is_empty() => ("This level has no hint.", palette::MUTED),
        (_, Hint::Words) => (puzzle.level.goal().hint.as_str(), palette::VIOLET),
        (_, Hint::Solution(_)) => ("Match the dotted outlines.", palette::VIOLET),
    };
    ui.vertical_centered(|ui| ui.label(text(words, 17.0, color)));
}

fn controls(ui: &mut Ui, puzzle: &Puzzle, requests: &mut Requests) {
    let (go, turn_keys, angle) = match &puzzle.controller {
        Controller::Aiming(controller) => ("Fire", ["←", "→"], Some(controller.aim().angle)),
        Controller::Placing(controller) => {
            let angle = controller.pieces[controller.chosen].map(|piece| piece.angle % 180.0);
            (if puzzle.round.started { "Stop" } else { "Launch" }, ["Q", "E"], angle)
        }
    };
    requests.fire |= hud::main_button(ui, go, "Space", 110.0).clicked();
    turner(ui, ("⟲", turn_keys[0]), 1.0, &mut requests.turn);
    ui.add_sized([52.0, 20.0], egui::Label::new(angle.map_or(String::new(), |angle| format!("{angle:.1}°"))));
    turner(ui, ("⟳", turn_keys[1]), -1.0, &mut requests.turn);
    match &puzzle.controller {
        Controller::Aiming(controller) if controller.angles.len() > 1 => {
            requests.cycle |= button(ui, "Next gun", "Tab").clicked()
        }
        Controller::Aiming(_) => {}
        Controller::Placing(controller) => stock(ui, puzzle, controller, requests),
    }
    ui.add_space(14.0);
    requests.retry |= button(ui, "Retry", "R").clicked();
    requests.fast |= button(ui, "Faster", "hold F").is_pointer_button_down_on();
    let hint = match puzzle.hint {
        Hint::Hidden => "Hint",
        Hint::Words if puzzle.bundled.is_some() => "Show me",
        _ => "Hide hint",
    };
    requests.hint |= button(ui, hint, "H").clicked();
    let help = if puzzle.level.is_aimed() { "Point and click to fire" } else { "Click to place; drag a knob to turn" };
    ui.label(text(format!("  {help}. Shift turns finely."), 13.0, palette::MUTED));
}

/// A button that turns by `sign`: a step as it goes down, and more while it is held.
fn turner(ui: &mut Ui, (label, key): (&str, &str), sign: f64, turn: &mut DialInput) {
    let response = button(ui, label, key);
    let held = response.is_pointer_button_down_on();
    if (held || response.clicked()) && ui.input(|input| input.pointer.any_pressed()) {
        turn.tapped += sign;
    }
    turn.held += if held { sign } else { 0.0 };
}

fn stock(ui: &mut Ui, puzzle: &Puzzle, controller: &Placing, requests: &mut Requests) {
    ui.add_space(14.0);
    for (index, (piece, placed)) in puzzle.level.goal().pieces.iter().zip(&controller.pieces).enumerate() {
        let noun = if piece.shape == PieceShape::Wall { "mirror" } else { "disc" };
        let layers = piece.layers.as_ref().map_or(String::new(), |layers| layers.join(", ") + " ");
        let label = format!("{}{layers}{noun}", if placed.is_some() { "" } else { "+ " });
        let response = button(ui, &label, if index == controller.next() { "Tab" } else { "" });
        requests.choose = requests.choose.or(response.clicked().then_some(index));
        if index == controller.chosen {
            response.highlight();
        }
    }
    requests.remove |= button(ui, "Remove", "Del").clicked();
}

/// `age` is the seconds for which it has shown: the stars come in one by one.
fn result(ui: &mut Ui, puzzle: &Puzzle, stars: Stars, age: f64, requests: &mut Requests) {
    ui.label(text(if stars.count() == Stars::MAX { "Perfect" } else { "Solved" }, 30.0, palette::TEXT));
    let third = if puzzle.level.zones_with(Role::Gem) == 0 { "No waste" } else { "Gem" };
    let feats =
        [("Target".into(), true), (format!("Par {}", puzzle.level.goal().par), stars.par), (third.into(), stars.gems)];
    ui.columns(feats.len(), |columns| {
        for ((ui, (feat, earned)), turn) in columns.iter_mut().zip(feats).zip(1u8..) {
            ui.vertical_centered(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(72.0, 72.0), Sense::hover());
                hud::star(ui.painter(), rect.center(), 32.0, false);
                if earned {
                    hud::star(
                        ui.painter(),
                        rect.center(),
                        32.0 * ease_out(4.0 * age - 0.7 * f64::from(turn)) as f32,
                        true,
                    );
                }
                ui.label(text(feat, 15.0, if earned { palette::TEXT } else { palette::MUTED }));
            });
        }
    });
    ui.add_space(12.0);
    let onward = if puzzle.next_level().is_some() { "Next level" } else { "Done" };
    let choice = hud::choices(ui, &[("Retry", "R"), (onward, "Space")]);
    requests.retry |= choice == Some(0);
    requests.next |= choice == Some(1);
}
