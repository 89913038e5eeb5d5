//! Keys, or one finger: a drag moves the player, and letting go raises the shield.

use glam::DVec2;

use crate::app::{Button, Frame, InputEvent, Key};
use crate::draw::Camera;
use crate::game::shield::{Controls, Player};

/// Input buffering: a press that comes this many ticks too early still raises the shield.
const PATIENCE: u32 = 6;

#[derive(Default)]
pub struct Steering {
    keys: DVec2,
    /// While a drag lasts: where it has led the player to. It is relative, so that the finger hides nothing.
    lead: Option<DVec2>,
    /// Ticks for which the shield is still wanted.
    wanted: u32,
}

impl Steering {
    pub fn follow(&mut self, frame: &Frame<'_>, camera: Camera, player: &Player) {
        let any = |keys: [Key; 2]| f64::from(u8::from(keys.into_iter().any(|key| frame.input.is_down(key))));
        self.keys = DVec2::new(
            any([Key::Right, Key::D]) - any([Key::Left, Key::A]),
            any([Key::Up, Key::W]) - any([Key::Down, Key::S]),
        );
        let mut raise = frame.input.pressed(Key::Space);
        for event in &frame.input.events {
            match *event {
                InputEvent::Pressed { button: Button::Left, .. } => self.lead = Some(player.position),
                InputEvent::Moved { at, by } => {
                    self.lead = self.lead.map(|lead| lead + camera.to_world(at) - camera.to_world(at - by));
                }
                InputEvent::Released { button: Button::Left, .. } | InputEvent::Cancelled => {
                    raise |= self.lead.take().is_some()
                }
                InputEvent::Pressed { button: Button::Right, .. } => raise = true,
                _ => {}
            }
        }
        if raise {
            self.wanted = PATIENCE;
        }
    }

    /// What to do in the next tick.
    pub fn controls(&mut self, player: &Player) -> Controls {
        let raise = self.wanted > 0;
        self.wanted = self.wanted.saturating_sub(1);
        let dragged = self.lead.filter(|_| self.keys == DVec2::ZERO);
        Controls { heading: dragged.map_or(self.keys, |lead| (lead - player.position) / Player::STRIDE), raise }
    }
}
