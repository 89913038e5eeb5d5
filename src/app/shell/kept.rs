//! Rounds that are under way, in storage. Each is a few of the player's inputs, which its game can play again.

use miniz_oxide::deflate::CompressionLevel;

use crate::app::input::TouchPhase;
use crate::app::{Frame, InputEvent, platform};
use crate::link::{pack, unpack};

/// A line for each round, the latest first: its packed inputs, a space, and its name.
const ROUNDS: &str = "rounds";
/// The oldest rounds are dropped once the later ones fill this many bytes. A browser allows a site about 5 MB.
const MAX_BYTES: usize = 200_000;
const MAX_UNPACKED_BYTES: usize = 16 << 20;
/// Seconds from one keeping to the next, and from a press to the one that holds it.
const PERIOD: f64 = 1.0;
const AFTER_A_PRESS: f64 = 0.1;

/// Keeps one screen's round.
pub struct Keeper {
    name: String,
    /// What was last read or written, so that a round that another tab has moved on is not written over for nothing.
    inputs: Option<String>,
    due_in: f64,
    has_failed: bool,
}

impl Keeper {
    pub fn new(name: String) -> Self {
        let inputs = latest(|kept| kept == name).map(|(_, inputs)| inputs);
        Self { name, inputs, due_in: PERIOD, has_failed: false }
    }

    pub fn inputs(&self) -> Option<&str> {
        self.inputs.as_deref()
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Lets a frame pass, and says whether it is time to keep the round. A page that is hidden gets no more frames.
    pub fn is_due(&mut self, frame: &Frame<'_>) -> bool {
        for event in &frame.input.events {
            match event {
                InputEvent::FocusLost => self.due_in = 0.0,
                InputEvent::Touch { phase: TouchPhase::Ended, .. } | InputEvent::KeyDown { .. } => {
                    self.due_in = self.due_in.min(AFTER_A_PRESS);
                }
                _ => {}
            }
        }
        self.due_in -= frame.dt;
        self.due_in <= 0.0
    }

    /// With no inputs, the round is forgotten. So is the last one, if this one has another name.
    pub fn keep(&mut self, name: String, inputs: Option<String>) {
        self.due_in = PERIOD;
        if (&name, &inputs) == (&self.name, &self.inputs) && !self.has_failed {
            return;
        }
        let line = inputs.as_ref().map(|inputs| format!("{} {name}\n", pack(inputs, CompressionLevel::DefaultLevel)));
        let (mut text, stored) = (line.unwrap_or_default(), stored());
        for (packed, other) in lines(&stored).filter(|&(_, other)| other != name && other != self.name) {
            if text.len() < MAX_BYTES {
                text += &format!("{packed} {other}\n");
            }
        }
        self.has_failed = text != stored && platform::jot(ROUNDS, &text).is_err();
        (self.name, self.inputs) = (name, inputs);
    }
}

/// The name and the inputs of the last round to be played whose name starts with `prefix`.
pub fn latest_kept(prefix: &str) -> Option<(String, String)> {
    latest(|name| name.starts_with(prefix))
}

fn latest(is_wanted: impl Fn(&str) -> bool) -> Option<(String, String)> {
    let stored = stored();
    let (packed, name) = lines(&stored).find(|(_, name)| is_wanted(name))?;
    Some((name.into(), unpack(packed, MAX_UNPACKED_BYTES)?))
}

fn stored() -> String {
    platform::load(ROUNDS).ok().flatten().unwrap_or_default()
}

fn lines(stored: &str) -> impl Iterator<Item = (&str, &str)> {
    stored.lines().filter_map(|line| line.split_once(' '))
}
