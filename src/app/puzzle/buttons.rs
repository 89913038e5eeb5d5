//! A level's buttons.

use super::placing::Placing;
use super::round::Player;
use super::{Controller, Hint, Puzzle};
use crate::app::Key;
use crate::app::device::Device;
use crate::app::shell::{Button, Phase, Place};
use crate::scene::PieceShape;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// Whatever the main button says: fire, launch, stop, skip, or take one's turn.
    Go,
    Next,
    Retry,
    Faster,
    Hint,
    Edit,
    Anticlockwise,
    Clockwise,
    /// Take up the next cannon or piece.
    Cycle,
    Choose(usize),
    Remove,
}

pub fn of(puzzle: &Puzzle, phase: Phase, device: Device) -> Vec<Button<Action>> {
    let (retry, edit) = (Button::retry(Action::Retry, "Retry"), Button::new(Action::Edit, "Edit"));
    let watching = |go| vec![Button::main(Action::Go, go), Button::retry(Action::Retry, "Watch again")];
    match (phase, &puzzle.round.player) {
        (Phase::Paused, _) => vec![retry, edit],
        (_, Player::Ghost(_)) => watching("My turn"),
        (_, Player::Friend(_)) => watching("Try it"),
        (Phase::Ended, _) => {
            vec![Button::main(Action::Next, if puzzle.subject.next().is_some() { "Next" } else { "Done" }), retry, edit]
        }
        (Phase::Playing, _) => controls(puzzle, device),
    }
}

fn controls(puzzle: &Puzzle, device: Device) -> Vec<Button<Action>> {
    let cycle = |label| Button::new(Action::Cycle, label).key(Key::Tab);
    let (go, [left, right], mut others) = match &puzzle.controller {
        Controller::Aiming(aiming) => {
            ("Fire", [Key::Left, Key::Right], Vec::from_iter((aiming.angles.len() > 1).then(|| cycle("Next gun"))))
        }
        Controller::Placing(placing) => {
            let mut own = match (device.is_compact, placing.pieces.len()) {
                (true, 2..) => vec![cycle("Switch")],
                (true, _) => vec![cycle("").at(Place::Nowhere)],
                (false, _) => stock(puzzle, placing),
            };
            own.push(Button::new(Action::Remove, "Remove").key(Key::Delete).key(Key::Backspace));
            (if puzzle.round.started { "Stop" } else { "Launch" }, [Key::Q, Key::E], own)
        }
    };
    let hint = match puzzle.hint {
        Hint::Hidden => "Hint",
        _ if puzzle.subject.has_solution() => "Show me",
        _ => "Hide hint",
    };
    others.extend([Button::retry(Action::Retry, "Retry"), Button::faster(Action::Faster)]);
    others.push(Button::new(Action::Hint, hint).key(Key::H));
    others.extend((!device.is_compact).then(|| Button::new(Action::Edit, "Edit")));
    let mut buttons = vec![
        Button::new(Action::Anticlockwise, "⟲").key(left).held(),
        Button::main(Action::Go, if puzzle.round.is_winning() { "Skip" } else { go }),
        Button::new(Action::Clockwise, "⟳").key(right).held().ending_a_row(),
    ];
    buttons.append(&mut others);
    buttons
}

/// A button for each piece. Tab is the key of the one that comes next.
fn stock(puzzle: &Puzzle, placing: &Placing) -> Vec<Button<Action>> {
    let pieces = puzzle.subject.level.goal().pieces.iter().zip(&placing.pieces).enumerate();
    let buttons = pieces.map(|(index, (piece, placed))| {
        let noun = if piece.shape == PieceShape::Wall { "mirror" } else { "disc" };
        let layers = piece.layers.as_ref().map_or(String::new(), |layers| layers.join(", ") + " ");
        let label = format!("{}{layers}{noun}", if placed.is_some() { "" } else { "+ " });
        let button = Button::new(Action::Choose(index), label).chosen(index == placing.chosen);
        if index == placing.next() { button.key(Key::Tab) } else { button }
    });
    buttons.collect()
}
