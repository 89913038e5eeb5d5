//! Putting a run's pieces on a board, by pointer, finger or key.

use glam::DVec2;

use crate::app::device::Device;
use crate::app::shell::Layout;
use crate::app::{Button, Input, InputEvent, Key};
use crate::draw::{Canvas, Dash, Pen, palette};
use crate::game::cascade::run::{GROUND, Move, Run, RunError, Spot};
use crate::geometry::direction;

/// A press within this of a piece's reach takes hold of it.
const GRIP: f64 = 0.6;
/// How far an arrow moves a piece, and the most of those steps that it takes to hop over others.
const KEY_STEP: f64 = 2.0 * Spot::STEP;
const LONGEST_HOP: u8 = 20;

pub struct Placing {
    /// Its index in the kit.
    piece: usize,
    /// From the pointer to the piece, while it is being dragged.
    grip: Option<DVec2>,
}

impl Placing {
    /// With the newest piece in hand, if any can be moved.
    pub fn of(run: &Run) -> Option<Self> {
        run.movable().next_back().map(|piece| Self { piece, grip: None })
    }

    /// Follows a frame's input, and says whether a piece has moved.
    pub fn follow(
        &mut self,
        input: &Input,
        layout: &Layout,
        run: &mut Run,
        wants_next: bool,
    ) -> Result<bool, RunError> {
        if wants_next {
            self.piece = run.movable().find(|&piece| piece > self.piece).or(run.movable().next()).unwrap_or(self.piece);
        }
        let mut has_moved = false;
        for event in &input.events {
            if let Some(spot) = self.spot_for(event, layout, run).filter(|&spot| spot != run.kit()[self.piece].spot) {
                run.make(Move::Place(self.piece as u8, spot))?;
                has_moved = true;
            }
        }
        Ok(has_moved)
    }

    fn spot_for(&mut self, event: &InputEvent, layout: &Layout, run: &Run) -> Option<Spot> {
        let place = |piece: usize| run.kit()[piece].spot.place();
        let at = match *event {
            InputEvent::Pressed { button: Button::Left, at, .. } => {
                let point = Some(layout.camera.to_world(at))
                    .filter(|point| run.round().board().scene().arena.bounds().contains(*point))?;
                let gap = |&piece: &usize| place(piece).distance(point) - run.kit()[piece].offer.reach.unwrap_or(0.0);
                let under = run
                    .movable()
                    .filter(|piece| gap(piece) < GRIP)
                    .min_by(|one, other| gap(one).total_cmp(&gap(other)));
                (self.piece, self.grip) =
                    (under.unwrap_or(self.piece), Some(under.map_or(DVec2::ZERO, |it| place(it) - point)));
                at
            }
            InputEvent::Moved { at, .. } => at,
            InputEvent::Released { .. } | InputEvent::Cancelled | InputEvent::FocusLost => {
                self.grip = None;
                return None;
            }
            InputEvent::KeyDown { key, .. } => {
                let quarters = [Key::Right, Key::Up, Key::Left, Key::Down].iter().position(|&arrow| arrow == key)?;
                let (step, from) = (direction(90.0 * quarters as f64) * KEY_STEP, place(self.piece));
                let mut hops = (1..=LONGEST_HOP).map(|steps| run.spot_near(self.piece, from + step * f64::from(steps)));
                return hops.find(|spot| (spot.place() - from).dot(step) > 0.0);
            }
            _ => return None,
        };
        Some(run.spot_near(self.piece, layout.camera.to_world(at) + self.grip?))
    }

    pub fn advice(&self, run: &Run, device: Device) -> String {
        let (name, keys) = (run.kit()[self.piece].offer.name.to_lowercase(), device.say(", or use the arrows", ""));
        format!("Drag the {name} into place{keys}. It stays on every later board, and you can move it before each.")
    }

    pub fn draw(&self, canvas: &mut Canvas, run: &Run) {
        let corners = [GROUND.min, GROUND.min.with_y(GROUND.max.y), GROUND.max, GROUND.max.with_y(GROUND.min.y)];
        canvas.outline(corners, Pen::new(palette::TEXT.faded(0.3), 1.5).dashed(Dash::Dotted));
        for piece in run.movable() {
            let held = run.kit()[piece];
            let (place, radius) = (held.spot.place(), held.offer.reach.unwrap_or(0.0) + 0.3);
            if piece != self.piece {
                canvas.circle(place, radius, Pen::new(palette::TEXT.faded(0.6), 1.5).dashed(Dash::Dotted));
                continue;
            }
            canvas.circle(place, radius, Pen::new(palette::ACCENT, 2.5));
            for degrees in [0.0, 90.0, 180.0, 270.0] {
                canvas.ngon(
                    place + direction(degrees) * (radius + 0.45),
                    0.3,
                    Some(3),
                    degrees,
                    Pen::new(palette::ACCENT, 0.0),
                );
            }
        }
    }
}
