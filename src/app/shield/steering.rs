//! Keys, a mouse, or two thumbs: whichever finger drags moves the player, and any other raises the shield.

use std::collections::BTreeMap;

use glam::DVec2;

use super::layout::Layout;
use crate::app::{Button, Input, InputEvent, Key};
use crate::game::shield::{Controls, Player};

/// Input buffering: a press that comes this many ticks too early still raises the shield.
const PATIENCE: u32 = 6;
/// A finger that strays this many points is dragging, and not tapping.
const SLOP: f64 = 8.0;
/// The player goes this much further than the thumb, and is never led from further ahead than so many units.
const GAIN: f64 = 1.4;
const MAX_LEAD: f64 = 6.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pointer {
    Mouse,
    Finger(u64),
}

struct Touch {
    /// Where it came down, or last steered from.
    at: DVec2,
    /// It will raise the shield if it lifts before it drags.
    may_tap: bool,
}

#[derive(Default)]
pub struct Steering {
    keys: DVec2,
    touches: BTreeMap<Pointer, Touch>,
    /// The pointer that drags, and where it has led the player to. That is relative, so that a thumb hides nothing.
    drag: Option<(Pointer, DVec2)>,
    /// Ticks for which the shield is still wanted.
    wanted: u32,
}

impl Steering {
    /// A lone finger may have come to steer or to parry. With a shot near, it parries without waiting to find out.
    pub fn follow(&mut self, input: &Input, layout: Layout, player: &Player, is_shot_near: bool) {
        let any = |keys: [Key; 2]| f64::from(u8::from(keys.into_iter().any(|key| input.is_down(key))));
        self.keys = layout.way_in_game(DVec2::new(
            any([Key::Right, Key::D]) - any([Key::Left, Key::A]),
            any([Key::Down, Key::S]) - any([Key::Up, Key::W]),
        ));
        if input.pressed(Key::Space) {
            self.wanted = PATIENCE;
        }
        for event in &input.events {
            let holds_mouse = self.touches.contains_key(&Pointer::Mouse);
            let (pointer, at) = match *event {
                InputEvent::Finger { id, at } => (Pointer::Finger(id), at),
                // A lone finger also comes as the left button.
                InputEvent::Pressed { button: Button::Left, at, .. } if self.touches.is_empty() => {
                    (Pointer::Mouse, Some(at))
                }
                InputEvent::Moved { at, .. } if holds_mouse => (Pointer::Mouse, Some(at)),
                InputEvent::Released { button: Button::Left, .. } | InputEvent::Cancelled => (Pointer::Mouse, None),
                InputEvent::Pressed { button: Button::Right, .. } => {
                    self.wanted = PATIENCE;
                    continue;
                }
                _ => continue,
            };
            match at {
                Some(at) if self.touches.contains_key(&pointer) => self.slide(pointer, at, layout, player),
                Some(at) => self.touch(pointer, at, is_shot_near),
                None => self.lift(pointer),
            }
        }
    }

    /// Whether the player is asking for nothing.
    pub fn is_idle(&self, player: &Player) -> bool {
        self.wanted == 0 && self.heading(player).length() < 0.5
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

    fn touch(&mut self, pointer: Pointer, at: DVec2, is_shot_near: bool) {
        let parries = is_shot_near || !self.touches.is_empty();
        if parries {
            self.wanted = PATIENCE;
        }
        self.touches.values_mut().for_each(|other| other.may_tap = false);
        self.touches.insert(pointer, Touch { at, may_tap: !parries });
    }

    fn slide(&mut self, pointer: Pointer, to: DVec2, layout: Layout, player: &Player) {
        let Some(touch) = self.touches.get_mut(&pointer) else { return };
        let lead = match self.drag {
            Some((dragging, lead)) if dragging == pointer => lead,
            None if to.distance(touch.at) > SLOP => player.position,
            Some(_) => return touch.at = to,
            None => return,
        };
        let lead = lead + layout.way_in_game(to - touch.at) * layout.camera().units(GAIN);
        self.drag = Some((pointer, player.position + (lead - player.position).clamp_length_max(MAX_LEAD)));
        *touch = Touch { at: to, may_tap: false };
    }

    fn lift(&mut self, pointer: Pointer) {
        if self.touches.remove(&pointer).is_some_and(|touch| touch.may_tap) {
            self.wanted = PATIENCE;
        }
        self.drag.take_if(|(dragging, _)| *dragging == pointer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Modifiers;
    use crate::app::device::Device;
    use crate::game::shield::Arcade;

    fn finger(id: u64, x: f64) -> InputEvent {
        InputEvent::Finger { id, at: Some(DVec2::new(x, 300.0)) }
    }

    fn lifted(id: u64) -> InputEvent {
        InputEvent::Finger { id, at: None }
    }

    /// After each frame's events: the way that the player goes on the screen, and whether the shield is asked for.
    fn steer<const N: usize>(
        size: [f32; 2],
        is_shot_near: bool,
        frames: [Vec<InputEvent>; N],
    ) -> [([f64; 2], bool); N] {
        let device = Device { is_compact: true, is_upright: size[1] > size[0], is_touch: true };
        let layout = Layout::new(device, egui::Rect::from_min_size(egui::Pos2::ZERO, size.into()));
        let (player, mut steering, mut input) = (Arcade::new(0).unwrap().player, Steering::default(), Input::default());
        frames.map(|events| {
            input.events = events;
            steering.follow(&input, layout, &player, is_shot_near);
            let Controls { heading, raise } = steering.controls(&player);
            (layout.turn(heading).normalize_or_zero().round().into(), raise)
        })
    }

    const STILL: [f64; 2] = [0.0, 0.0];
    const RIGHT: [f64; 2] = [1.0, 0.0];
    const LEFT: [f64; 2] = [-1.0, 0.0];

    #[test]
    fn one_thumb_goes_on_steering_while_the_other_parries_whichever_way_up_the_phone_is() {
        let as_button =
            InputEvent::Pressed { button: Button::Left, at: DVec2::new(100.0, 300.0), modifiers: Modifiers::default() };
        for size in [[390.0, 844.0], [844.0, 390.0]] {
            let frames = [
                vec![finger(1, 100.0), as_button.clone()],
                vec![finger(1, 130.0)],
                vec![finger(2, 300.0), InputEvent::Cancelled],
                vec![finger(2, 380.0), finger(1, 70.0)],
                vec![lifted(2)],
                vec![lifted(1)],
            ];
            let expected =
                [(STILL, false), (RIGHT, false), (RIGHT, true), (LEFT, false), (LEFT, false), (STILL, false)];
            assert_eq!(steer(size, false, frames), expected);
        }
    }

    #[test]
    fn a_lone_tap_parries_once_and_at_once_if_a_shot_is_near() {
        let tap = |is_near| steer([844.0, 390.0], is_near, [vec![finger(1, 100.0), finger(1, 103.0)], vec![lifted(1)]]);
        assert_eq!(tap(true), [(STILL, true), (STILL, false)]);
        assert_eq!(tap(false), [(STILL, false), (STILL, true)]);
    }
}
