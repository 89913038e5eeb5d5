//! The buttons that play a level: in one row, or stacked for a narrow panel.

use egui::{Response, Ui};

use super::dial::DialInput;
use super::placing::Placing;
use super::requests::Requests;
use super::{Controller, Hint, Puzzle};
use crate::app::hud::{self, button, sized_button};
use crate::scene::PieceShape;

const GO_WIDTH: f32 = 130.0;
const TURNER_WIDTH: f32 = 60.0;
const MIN_BUTTON_WIDTH: f32 = 66.0;

/// A button that is not the main one.
#[derive(Clone, Copy)]
enum Control {
    Cycle,
    Remove,
    Retry,
    Faster,
    Hint,
}

pub fn show(ui: &mut Ui, puzzle: &Puzzle, is_stacked: bool, requests: &mut Requests) {
    let (go, turn_keys, angle) = match &puzzle.controller {
        Controller::Aiming(aiming) => ("Fire", ["←", "→"], Some(aiming.aim().angle)),
        Controller::Placing(placing) => {
            let angle = placing.pieces[placing.chosen].map(|piece| piece.angle % 180.0);
            (if puzzle.round.started { "Stop" } else { "Launch" }, ["Q", "E"], angle)
        }
    };
    let go = if puzzle.round.is_winning() { "Skip" } else { go };
    let (gap, room) = (ui.spacing().item_spacing.x, ui.available_width());
    let first_row = |ui: &mut Ui, width, requests: &mut Requests| {
        turner(ui, ("⟲", turn_keys[0]), 1.0, &mut requests.turn);
        requests.go |= hud::main_button(ui, go, "Space", width).clicked();
        turner(ui, ("⟳", turn_keys[1]), -1.0, &mut requests.turn);
    };
    let others = others(puzzle, is_stacked);
    if is_stacked {
        ui.horizontal(|ui| first_row(ui, room - 2.0 * (TURNER_WIDTH + gap), requests));
        // A row that is not full comes first, so that the last three buttons stay together.
        for row in others.rchunks((((room + gap) / (MIN_BUTTON_WIDTH + gap)) as usize).max(1)).rev() {
            let width = (room + gap) / row.len() as f32 - gap;
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 2.0;
                for control in row {
                    control.note(&sized_button(ui, control.label(puzzle).0, "", width), requests);
                }
            });
        }
        return;
    }
    ui.add_space(2.0);
    // The row is centred by the width that it had in the last frame.
    let id = ui.id().with("width");
    let width = ui.data(|data| data.get_temp(id)).unwrap_or(room);
    ui.horizontal_wrapped(|ui| {
        ui.add_space(((room - width) / 2.0).max(0.0));
        let left = ui.cursor().left();
        ui.add_sized([52.0, 20.0], egui::Label::new(angle.map_or(String::new(), |angle| format!("{angle:.1}°"))));
        first_row(ui, GO_WIDTH, requests);
        ui.add_space(14.0);
        if let Controller::Placing(placing) = &puzzle.controller {
            stock(ui, puzzle, placing, requests);
        }
        for control in others {
            let (label, key) = control.label(puzzle);
            control.note(&button(ui, label, key), requests);
        }
        let width = ui.min_rect().right() - left;
        ui.data_mut(|data| data.insert_temp(id, width));
    });
}

fn others(puzzle: &Puzzle, is_stacked: bool) -> Vec<Control> {
    let own: &[Control] = match &puzzle.controller {
        Controller::Aiming(aiming) if aiming.angles.len() > 1 => &[Control::Cycle],
        Controller::Aiming(_) => &[],
        Controller::Placing(placing) if is_stacked && placing.pieces.len() > 1 => &[Control::Cycle, Control::Remove],
        Controller::Placing(_) => &[Control::Remove],
    };
    [own, &[Control::Retry, Control::Faster, Control::Hint]].concat()
}

impl Control {
    /// And its key.
    fn label(self, puzzle: &Puzzle) -> (&'static str, &'static str) {
        match (self, &puzzle.hint) {
            (Self::Cycle, _) => (if puzzle.subject.level.is_aimed() { "Next gun" } else { "Switch" }, "Tab"),
            (Self::Remove, _) => ("Remove", "Del"),
            (Self::Retry, _) => ("Retry", "R"),
            (Self::Faster, _) => ("Faster", "hold F"),
            (Self::Hint, Hint::Hidden) => ("Hint", "H"),
            (Self::Hint, _) => (if puzzle.subject.has_solution() { "Show me" } else { "Hide hint" }, "H"),
        }
    }

    fn note(self, response: &Response, requests: &mut Requests) {
        match self {
            Self::Cycle => requests.cycle |= response.clicked(),
            Self::Remove => requests.remove |= response.clicked(),
            Self::Retry => requests.retry |= response.clicked(),
            Self::Faster => requests.fast |= response.is_pointer_button_down_on(),
            Self::Hint => requests.hint |= response.clicked(),
        }
    }
}

/// A button that turns by `sign`: a step as it goes down, and more while it is held.
fn turner(ui: &mut Ui, (label, key): (&str, &str), sign: f64, turn: &mut DialInput) {
    let response = sized_button(ui, label, key, TURNER_WIDTH);
    let held = response.is_pointer_button_down_on();
    if (held || response.clicked()) && ui.input(|input| input.pointer.any_pressed()) {
        turn.tapped += sign;
    }
    turn.held += if held { sign } else { 0.0 };
}

fn stock(ui: &mut Ui, puzzle: &Puzzle, placing: &Placing, requests: &mut Requests) {
    for (index, (piece, placed)) in puzzle.subject.level.goal().pieces.iter().zip(&placing.pieces).enumerate() {
        let noun = if piece.shape == PieceShape::Wall { "mirror" } else { "disc" };
        let layers = piece.layers.as_ref().map_or(String::new(), |layers| layers.join(", ") + " ");
        let label = format!("{}{layers}{noun}", if placed.is_some() { "" } else { "+ " });
        let response = button(ui, &label, if index == placing.next() { "Tab" } else { "" });
        requests.choose = requests.choose.or(response.clicked().then_some(index));
        if index == placing.chosen {
            response.highlight();
        }
    }
}
