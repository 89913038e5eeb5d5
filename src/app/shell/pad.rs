//! Works the buttons from keys, the mouse and any number of fingers.

use std::collections::BTreeMap;

use super::button::{Button, Command, Placed};
use crate::app::input::TouchPhase;
use crate::app::{Input, InputEvent};

pub struct Pad<A> {
    /// The button that each touch came down on.
    grips: BTreeMap<u64, Command<A>>,
    /// The button that has asked its question, and acts at the next press.
    asked: Option<Command<A>>,
}

impl<A> Default for Pad<A> {
    fn default() -> Self {
        Self { grips: BTreeMap::new(), asked: None }
    }
}

impl<A: Copy + PartialEq> Pad<A> {
    /// The commands that a frame's input gives, and whether one of its presses only raised a question.
    pub fn follow(&mut self, input: &Input, buttons: &[Placed<A>]) -> (Vec<Command<A>>, bool) {
        let (mut commands, mut has_asked) = (Vec::new(), false);
        for event in &input.events {
            let Some(button) = self.pressed_by(event, buttons) else { continue };
            if button.question.is_some() && self.asked != Some(button.command) {
                (self.asked, has_asked) = (Some(button.command), true);
            } else {
                self.asked = None;
                commands.push(button.command);
            }
        }
        (commands, has_asked)
    }

    /// A held button acts as a touch comes down, and any other as it lifts, if it is still there.
    fn pressed_by<'a>(&mut self, event: &InputEvent, buttons: &'a [Placed<A>]) -> Option<&'a Button<A>> {
        let under = |at| buttons.iter().find(|placed| placed.is_at(at)).map(|placed| &placed.button);
        match *event {
            InputEvent::KeyDown { key, modifiers, repeat: false } if !modifiers.command => {
                buttons.iter().map(|placed| &placed.button).find(|button| button.keys.contains(&key))
            }
            InputEvent::Touch { id, phase: TouchPhase::Started, at } => {
                let button = under(at)?;
                self.grips.insert(id, button.command);
                button.is_held.then_some(button)
            }
            InputEvent::Touch { id, phase: phase @ (TouchPhase::Ended | TouchPhase::Cancelled), at } => {
                let gripped = self.grips.remove(&id)?;
                under(at).filter(|button| button.command == gripped && !button.is_held && phase == TouchPhase::Ended)
            }
            _ => None,
        }
    }

    pub fn is_down(&self, input: &Input, button: &Button<A>) -> bool {
        self.grips.values().any(|&gripped| gripped == button.command)
            || (button.is_held && button.keys.iter().any(|&key| input.holds(key)))
    }

    /// The actions of the held buttons that are down.
    pub fn held(&self, input: &Input, buttons: &[Placed<A>]) -> Vec<A> {
        let down = buttons.iter().map(|placed| &placed.button).filter(|it| it.is_held && self.is_down(input, it));
        down.filter_map(|button| if let Command::Own(action) = button.command { Some(action) } else { None }).collect()
    }

    /// Has the button that has asked its question show it.
    pub fn relabel(&self, buttons: &mut [Button<A>]) {
        for button in buttons.iter_mut().filter(|button| self.asked == Some(button.command)) {
            button.label = button.question.unwrap_or_default().into();
        }
    }
}
