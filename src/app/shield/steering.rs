//! Keys, a mouse, or two thumbs: whichever finger drags moves the player, and any other raises the shield.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::app::input::TouchPhase;
use crate::app::{Button, Input, InputEvent, Key};
use crate::game::shield::{Controls, Player};

/// Input buffering: a press that comes this many ticks too early still raises the shield.
const PATIENCE: u32 = 6;
/// A finger that strays this many points is dragging, and not tapping.
const SLOP: f64 = 8.0;
/// The player goes this much further than the thumb, and is never led from further ahead than so many units.
const GAIN: f64 = 1.4;
const MAX_LEAD: f64 = 6.0;

struct Touch {
    /// Where it came down, or last steered from.
    at: DVec2,
    /// It will raise the shield if it lifts before it drags.
    may_tap: bool,
}

#[derive(Default)]
pub struct Steering {
    keys: DVec2,
    touches: BTreeMap<u64, Touch>,
    /// The touch that drags, and where it has led the player to. That is relative, so that a thumb hides nothing.
    drag: Option<(u64, DVec2)>,
    /// Ticks for which the shield is still wanted.
    wanted: u32,
}

impl Steering {
    /// A lone finger may have come to steer or to parry. With a shot near, it parries without waiting to find out.
    /// `units` is the length of a point in the game, and `right` the way in it that looks like right.
    pub fn follow(&mut self, input: &Input, (units, right): (f64, DVec2), player: &Player, is_shot_near: bool) {
        let any = |keys: [Key; 2]| f64::from(u8::from(keys.into_iter().any(|key| input.is_down(key))));
        self.keys = right.rotate(DVec2::new(
            any([Key::Right, Key::D]) - any([Key::Left, Key::A]),
            any([Key::Up, Key::W]) - any([Key::Down, Key::S]),
        ));
        if input.pressed(Key::Space) {
            self.wanted = PATIENCE;
        }
        for event in &input.events {
            match *event {
                InputEvent::Touch { id, phase: TouchPhase::Started, at } => self.touch(id, at, is_shot_near),
                InputEvent::Touch { id, phase: TouchPhase::Moved, at } => self.slide(id, at, units, player),
                InputEvent::Touch { id, .. } => self.lift(id),
                InputEvent::Pressed { button: Button::Right, .. } => self.wanted = PATIENCE,
                _ => {}
            }
        }
        // A touch may have ended during a pause.
        self.touches.retain(|&id, _| input.is_touching(id));
        self.drag.take_if(|(id, _)| !input.is_touching(*id));
    }

    pub fn wants_shield(&self) -> bool {
        self.wanted > 0
    }

    /// What to do in the next tick.
    pub fn controls(&mut self, player: &Player) -> Controls {
        let raise = self.wanted > 0;
        self.wanted = if player.can_raise() { 0 } else { self.wanted.saturating_sub(1) };
        Controls { heading: self.heading(player), raise }
    }

    fn heading(&self, player: &Player) -> DVec2 {
        let dragged = self.drag.filter(|_| self.keys == DVec2::ZERO);
        dragged.map_or(self.keys, |(_, lead)| (lead - player.position) / Player::STRIDE)
    }

    fn touch(&mut self, id: u64, at: DVec2, is_shot_near: bool) {
        let parries = is_shot_near || !self.touches.is_empty();
        if parries {
            self.wanted = PATIENCE;
        }
        self.touches.values_mut().for_each(|other| other.may_tap = false);
        self.touches.insert(id, Touch { at, may_tap: !parries });
    }

    fn slide(&mut self, id: u64, to: DVec2, units: f64, player: &Player) {
        let Some(touch) = self.touches.get_mut(&id) else { return };
        let lead = match self.drag {
            Some((dragging, lead)) if dragging == id => lead,
            None if to.distance(touch.at) > SLOP => player.position,
            Some(_) => return touch.at = to,
            None => return,
        };
        let lead = lead + (to - touch.at) * DVec2::new(1.0, -1.0) * units * GAIN;
        self.drag = Some((id, player.position + (lead - player.position).clamp_length_max(MAX_LEAD)));
        *touch = Touch { at: to, may_tap: false };
    }

    fn lift(&mut self, id: u64) {
        if self.touches.remove(&id).is_some_and(|touch| touch.may_tap) {
            self.wanted = PATIENCE;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::input::EguiCapture;
    use crate::game::shield::Arcade;

    fn finger(id: u64, phase: TouchPhase, x: f64) -> InputEvent {
        InputEvent::Touch { id, phase, at: DVec2::new(x, 300.0) }
    }

    /// After each frame's events: the way that the player goes across, and whether the shield is asked for.
    fn steer<const N: usize>(is_shot_near: bool, frames: [Vec<InputEvent>; N]) -> [(f64, bool); N] {
        let (player, mut steering, mut input) = (Arcade::new(0).unwrap().player, Steering::default(), Input::default());
        frames.map(|events| {
            input.admit(events, &EguiCapture { egui: &egui::Context::default(), free: egui::Rect::EVERYTHING });
            steering.follow(&input, (0.05, DVec2::X), &player, is_shot_near);
            let Controls { heading, raise } = steering.controls(&player);
            (heading.normalize_or_zero().x, raise)
        })
    }

    #[test]
    fn one_thumb_goes_on_steering_while_the_other_parries() {
        use TouchPhase::{Ended, Moved, Started};
        let frames = [
            vec![finger(1, Started, 100.0)],
            vec![finger(1, Moved, 130.0)],
            vec![finger(2, Started, 300.0), InputEvent::Cancelled],
            vec![finger(2, Moved, 380.0), finger(1, Moved, 70.0)],
            vec![finger(2, Ended, 380.0)],
            vec![finger(1, Ended, 70.0)],
        ];
        let expected = [(0.0, false), (1.0, false), (1.0, true), (-1.0, false), (-1.0, false), (0.0, false)];
        assert_eq!(steer(false, frames), expected);
    }

    #[test]
    fn a_lone_tap_parries_once_and_at_once_if_a_shot_is_near() {
        let down = || vec![finger(1, TouchPhase::Started, 100.0), finger(1, TouchPhase::Moved, 103.0)];
        let tap = |is_near| steer(is_near, [down(), vec![finger(1, TouchPhase::Ended, 103.0)]]);
        assert_eq!(tap(true), [(0.0, true), (0.0, false)]);
        assert_eq!(tap(false), [(0.0, false), (0.0, true)]);
    }
}
