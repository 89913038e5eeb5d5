//! Placing, moving and turning pieces, by pointer, finger or key.

use glam::DVec2;

use super::{Action, Turn};
use crate::app::shell::{Dial, Push};
use crate::app::{Button, Frame, InputEvent, Key};
use crate::draw::Camera;
use crate::game::puzzle::{Level, PlacedPiece, quantize_angle};
use crate::geometry::{direction, heading, nearest_on_segment};
use crate::scene::PieceShape;

/// How near a press must be to a piece or a knob, in points.
const REACH: f64 = 22.0;
/// How far a wall's knobs stand from its ends, in points. The longer lever makes for a finer turn.
const LEVER: f64 = 34.0;
const FIRST_ANGLE: f64 = 45.0;

pub struct Placing {
    /// Each piece, if it is on the table, lawfully or not.
    pub pieces: Vec<Option<PlacedPiece>>,
    pub chosen: usize,
    grab: Option<Grab>,
    /// Where in the world a mouse is pointing.
    hover: Option<DVec2>,
    turn: Dial,
    slide: [Dial; 2],
}

#[derive(Clone, Copy)]
enum Grab {
    /// Held this far from its centre.
    Body(DVec2),
    /// Held at this many degrees from its angle.
    Knob(f64),
}

impl Placing {
    pub fn new(level: &Level, placed: &[PlacedPiece]) -> Self {
        let pieces = (0..level.goal().pieces.len()).map(|piece| placed.iter().copied().find(|it| it.piece == piece));
        Self {
            pieces: pieces.collect(),
            chosen: 0,
            grab: None,
            hover: None,
            turn: Dial::default(),
            slide: Default::default(),
        }
    }

    /// The pieces that count.
    pub fn legal(&self, level: &Level) -> Vec<PlacedPiece> {
        self.pieces.iter().flatten().copied().filter(|placement| placement.is_legal(level)).collect()
    }

    pub fn misplaced<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a PlacedPiece> {
        self.pieces.iter().flatten().filter(|placement| !placement.is_legal(level))
    }

    /// The spare piece that a click would put down.
    pub fn offer(&self, camera: Camera, level: &Level) -> Option<PlacedPiece> {
        let point = self.hover.filter(|&point| self.grab.is_none() && self.grab_at(point, camera, level).is_none())?;
        Some(PlacedPiece::snapped(self.spare()?, point, FIRST_ANGLE))
    }

    fn spare(&self) -> Option<usize> {
        [self.chosen].into_iter().chain(0..self.pieces.len()).find(|&piece| self.pieces[piece].is_none())
    }

    /// The piece that Tab takes up.
    pub fn next(&self) -> usize {
        (self.chosen + usize::from(self.pieces[self.chosen].is_some())) % self.pieces.len()
    }

    /// Where the chosen piece's knobs are, if it has any.
    pub fn knobs(&self, camera: Camera, level: &Level) -> Option<[DVec2; 2]> {
        let (placement, piece) = (self.pieces[self.chosen]?, &level.goal().pieces[self.chosen]);
        let reach = direction(placement.angle) * (piece.size / 2.0 + camera.units(LEVER));
        (piece.shape == PieceShape::Wall).then_some([placement.center - reach, placement.center + reach])
    }

    /// Returns whether any piece has changed.
    pub fn steer(&mut self, frame: &Frame<'_>, turn: &Turn<'_>, level: &Level) -> bool {
        let (before, input, camera) = (self.pieces.clone(), turn.input, turn.layout.camera);
        let picked = (0..self.pieces.len()).find(|&piece| turn.asks(Action::Choose(piece)));
        let picked = picked.or(turn.asks(Action::Cycle).then(|| self.next()));
        self.chosen = picked.unwrap_or(self.chosen);
        let [across, up] = [(0, Key::Left, Key::Right), (1, Key::Down, Key::Up)]
            .map(|(axis, less, more)| self.slide[axis].steps(Push::of_keys(input, less, more), frame.dt));
        let degrees = self.turn.degrees(turn.push(Action::Clockwise, Action::Anticlockwise), frame);
        if picked.is_some() || [across, up, degrees] != [0.0; 3] {
            self.nudge(turn.layout.direction(DVec2::new(across, up)) * PlacedPiece::GRID, degrees, level);
        }
        if turn.asks(Action::Remove) {
            self.pieces[self.chosen] = None;
        }
        input.events.iter().for_each(|event| self.follow(event, camera, level));
        self.hover = input.pointer.filter(|_| !frame.device().is_touch).map(|at| camera.to_world(at));
        self.pieces != before
    }

    /// Moves and turns the chosen piece. One that is not on the table starts from the middle.
    fn nudge(&mut self, by: DVec2, turn: f64, level: &Level) {
        let (center, angle) =
            self.pieces[self.chosen].map_or((DVec2::ZERO, FIRST_ANGLE), |old| (old.center, old.angle));
        let room = level.scene().arena.size / 2.0;
        self.pieces[self.chosen] =
            Some(PlacedPiece::snapped(self.chosen, (center + by).clamp(-room, room), quantize_angle(angle + turn)));
    }

    fn follow(&mut self, event: &InputEvent, camera: Camera, level: &Level) {
        match (event, self.grab, self.pieces[self.chosen]) {
            (&InputEvent::Pressed { button: Button::Left, at, .. }, ..) => {
                self.pick_up(camera.to_world(at), camera, level)
            }
            (&InputEvent::Pressed { button: Button::Right, at, .. }, ..) => {
                if let Some((piece, _)) = self.grab_at(camera.to_world(at), camera, level) {
                    self.pieces[piece] = None;
                }
            }
            (&InputEvent::Moved { at, .. }, Some(Grab::Body(offset)), Some(held)) => {
                self.nudge(camera.to_world(at) - offset - held.center, 0.0, level);
            }
            (&InputEvent::Moved { at, .. }, Some(Grab::Knob(offset)), Some(held)) => {
                self.nudge(DVec2::ZERO, heading(camera.to_world(at) - held.center) - offset - held.angle, level);
            }
            (&InputEvent::Navigated { factor, .. }, _, Some(_)) if factor != 1.0 => {
                self.nudge(DVec2::ZERO, (factor - 1.0).signum(), level);
            }
            (InputEvent::Released { .. } | InputEvent::Cancelled, ..) => self.grab = None,
            _ => {}
        }
    }

    /// Takes hold of a knob or a piece. On bare floor, puts a spare piece there, or else moves the chosen one there.
    fn pick_up(&mut self, point: DVec2, camera: Camera, level: &Level) {
        if let Some((piece, grab)) = self.grab_at(point, camera, level) {
            (self.chosen, self.grab) = (piece, Some(grab));
        } else {
            self.chosen = self.spare().unwrap_or(self.chosen);
            self.nudge(point - self.pieces[self.chosen].map_or(DVec2::ZERO, |old| old.center), 0.0, level);
            self.grab = Some(Grab::Body(DVec2::ZERO));
        }
    }

    /// The knob or the piece that is nearest to a point, if any is within reach.
    fn grab_at(&self, point: DVec2, camera: Camera, level: &Level) -> Option<(usize, Grab)> {
        let knobs = self.knobs(camera, level).into_iter().flatten().zip(self.pieces[self.chosen].into_iter().cycle());
        let knobs = knobs.map(|(knob, held)| {
            (knob.distance(point), held.piece, Grab::Knob(heading(point - held.center) - held.angle))
        });
        let bodies = self
            .pieces
            .iter()
            .flatten()
            .map(|held| (gap(held, point, level), held.piece, Grab::Body(point - held.center)));
        let nearest = knobs.chain(bodies).min_by(|one, other| one.0.total_cmp(&other.0));
        nearest.filter(|&(gap, ..)| gap < camera.units(REACH)).map(|(_, piece, grab)| (piece, grab))
    }
}

/// From a point to a piece.
fn gap(placement: &PlacedPiece, point: DVec2, level: &Level) -> f64 {
    let piece = &level.goal().pieces[placement.piece];
    let (center, reach) = (placement.center, direction(placement.angle) * (piece.size / 2.0));
    match piece.shape {
        PieceShape::Wall => nearest_on_segment(point, center - reach, center + reach).0.distance(point),
        PieceShape::Circle => center.distance(point) - piece.size / 2.0,
    }
}
