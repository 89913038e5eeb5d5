//! When this happens, do that.

use glam::DVec2;

use super::keys::{Choice, Keys, Visitor};
use super::limits::{ANGLE, COORDINATE, HITS, INTERVAL, MAX_COPIES, NAME, THICKNESS};
use super::{ControlKey, Hue, Invalid};

/// A `[[reaction]]` entry. In its names, `*` stands for any text and `?` for one character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// What sets it off.
    pub when: When,
    /// The pieces that are hit, broken or entered.
    pub of: String,
    /// The balls that count.
    pub ball: String,
    /// The key that is pressed.
    pub key: ControlKey,
    /// It fires on every so many occasions.
    pub count: u32,
    /// Whether it fires no more than once.
    pub once: bool,
    /// Seconds from the occasion to the deed.
    pub delay: f64,
    /// What it does: the key `do`.
    pub then: Then,
    /// What it does that to. If empty, the piece or the ball that set it off.
    pub to: String,
    /// It acts only on what is this near to the occasion.
    pub within: Option<f64>,
    /// Points, new balls, or a step of the scale.
    pub amount: f64,
    /// Where a piece is moved to, from its place in the scene.
    pub offset: DVec2,
    /// Degrees that a piece is turned to, or between the balls of a split.
    pub turn: f64,
    /// The seconds that a move takes.
    pub seconds: f64,
    /// A ball's new colour.
    pub color: Option<Hue>,
}

/// What sets a reaction off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// A ball bounces off a reflector, the arena or a named ball.
    Hit,
    /// A reflector has taken all its `hits`.
    Broken,
    /// A ball comes into a zone.
    Entered,
    /// The run begins.
    Start,
    /// A key goes down.
    Pressed,
    /// The player strikes a ball.
    Struck,
    /// The last ball has gone.
    Emptied,
    /// The score reaches a new multiple of `count`.
    Scored,
}

/// What a reaction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Then {
    /// Adds to the score.
    Score,
    /// Has emitters fire a volley.
    Fire,
    /// Sends reflectors somewhere.
    Move,
    /// Switches reflectors and zones on.
    On,
    /// Switches them off.
    Off,
    /// Makes them as they were at the start.
    Restore,
    /// Breaks reflectors that have `hits`.
    Break,
    /// Puts the ball in the middle of a zone.
    Portal,
    /// Makes copies of balls.
    Split,
    /// Gives balls a colour.
    Recolor,
    /// Takes balls out.
    Remove,
    /// Plays a note.
    Note,
    /// Gives the ball the next place in the finishing order.
    Finish,
    /// Ends the round well.
    Win,
    /// Ends it badly.
    Lose,
}

impl When {
    /// Whether its occasions have a piece.
    pub(crate) fn has_piece(self) -> bool {
        matches!(self, Self::Hit | Self::Broken | Self::Entered)
    }

    /// Whether they have a ball, and so a place.
    pub(crate) fn has_ball(self) -> bool {
        self.has_piece() || self == Self::Struck
    }
}

impl Then {
    /// Whether `to` names reflectors or zones, and by default the one that set it off.
    pub(crate) fn acts_on_pieces(self) -> bool {
        matches!(self, Self::Move | Self::On | Self::Off | Self::Restore | Self::Break)
    }

    /// Whether `to` names balls, and by default the one that set it off.
    pub(crate) fn acts_on_balls(self) -> bool {
        matches!(self, Self::Split | Self::Recolor | Self::Remove)
    }
}

impl Reaction {
    /// One with every default.
    pub fn new(when: When, then: Then) -> Self {
        Self {
            when,
            of: "*".into(),
            ball: "*".into(),
            key: ControlKey::Space,
            count: 1,
            once: false,
            delay: 0.0,
            then,
            to: String::new(),
            within: None,
            amount: 1.0,
            offset: DVec2::ZERO,
            turn: 0.0,
            seconds: 0.0,
            color: None,
        }
    }

    /// Whether, with no `to`, it acts on the piece or the ball that sets it off.
    pub(crate) fn implies_its_target(&self) -> bool {
        self.then.acts_on_pieces() && self.when.has_piece() || self.then.acts_on_balls() && self.when.has_ball()
    }

    /// Checks the rules that tie its keys together.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let (when, then) = (self.when, self.then);
        if let Some(key) = self.clone().clear_unused() {
            let problem = format!("means nothing with when = \"{}\" and do = \"{}\"", when.word(), then.word());
            return Err(Invalid::of_key(key, problem, "remove it"));
        }
        if matches!(then, Then::Portal | Then::Finish) && !when.has_ball() {
            let problem = format!("is \"{}\", which needs a ball, and \"{}\" has none", then.word(), when.word());
            return Err(Invalid::of_key("do", problem, "set `when` to \"entered\" or \"hit\""));
        }
        if self.uses("to") && self.to.is_empty() && !self.implies_its_target() {
            let problem = format!("is missing, so \"{}\" has nothing to act on", then.word());
            return Err(Invalid::of_key("to", problem, "give it a name, as in to = \"gate\", or \"*\" for all"));
        }
        if then == Then::Split && !(self.amount.fract() == 0.0 && (1.0..=MAX_COPIES).contains(&self.amount)) {
            let remedy = format!("use a whole number from 1 to {MAX_COPIES}");
            return Err(Invalid::of_key("amount", format!("is {}, which is no count of balls", self.amount), remedy));
        }
        Ok(())
    }
}

impl Keys for Reaction {
    fn blank() -> Self {
        Self::new(When::Hit, Then::Score)
    }

    fn uses(&self, key: &str) -> bool {
        let (when, then) = (self.when, self.then);
        match key {
            "of" => when.has_piece(),
            "ball" => when.has_ball(),
            "key" => when == When::Pressed,
            "count" | "once" => when != When::Start,
            "to" => then.acts_on_pieces() || then.acts_on_balls() || matches!(then, Then::Fire | Then::Portal),
            "within" => when.has_ball() && (then.acts_on_pieces() || then.acts_on_balls()),
            "amount" => matches!(then, Then::Score | Then::Split | Then::Note),
            "offset" => then == Then::Move,
            "turn" => matches!(then, Then::Move | Then::Split),
            "seconds" => matches!(then, Then::Move | Then::Restore),
            "color" => then == Then::Recolor,
            _ => true,
        }
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.needs_version(3, true);
        visit.required("when", &mut self.when, (), "What sets it off.");
        let about = "The name of what is hit, broken or entered; `*` is any text.";
        visit.since(3, "of", &mut self.of, usual.of, NAME, about);
        visit.since(3, "ball", &mut self.ball, usual.ball, NAME, "The name or colour of the balls that count.");
        visit.since(3, "key", &mut self.key, usual.key, (), "The key that is pressed.");
        let about = "It fires on every so many occasions, or points scored.";
        visit.since(3, "count", &mut self.count, usual.count, HITS, about);
        visit.since(3, "once", &mut self.once, usual.once, (), "Whether it fires only the first time.");
        visit.since(3, "delay", &mut self.delay, usual.delay, INTERVAL, "The seconds that it waits.");
        visit.required("do", &mut self.then, (), "What it does.");
        let about = "The name of what it acts on; by default, the piece or ball that set it off.";
        visit.since(3, "to", &mut self.to, usual.to, NAME, about);
        visit.since(
            3,
            "within",
            &mut self.within,
            None,
            THICKNESS,
            "It acts only on what is this near to the ball or broken piece.",
        );
        let about = "The points, the number of new balls, or the note: 1 is C and 8 the C above.";
        visit.since(3, "amount", &mut self.amount, usual.amount, COORDINATE, about);
        visit.since(3, "offset", &mut self.offset, usual.offset, COORDINATE, "Where the piece goes, from home.");
        let about = "The degrees that the piece turns to, or between split balls (20 if this is 0).";
        visit.since(3, "turn", &mut self.turn, usual.turn, ANGLE, about);
        visit.since(
            3,
            "seconds",
            &mut self.seconds,
            usual.seconds,
            INTERVAL,
            "How long the piece takes. At 0 it jumps.",
        );
        visit.since(3, "color", &mut self.color, None, (), "The ball's new colour.");
    }
}

impl Choice for When {
    const CHOICES: &[(&str, Self)] = &[
        ("hit", Self::Hit),
        ("broken", Self::Broken),
        ("entered", Self::Entered),
        ("start", Self::Start),
        ("pressed", Self::Pressed),
        ("struck", Self::Struck),
        ("emptied", Self::Emptied),
        ("scored", Self::Scored),
    ];
    const HINTS: &[(&str, &str)] = &[
        ("counted", "write \"hit\", \"broken\" or \"entered\", with a `count`"),
        ("delay", "write \"start\", with a `delay`"),
    ];
}

impl Choice for Then {
    const CHOICES: &[(&str, Self)] = &[
        ("score", Self::Score),
        ("fire", Self::Fire),
        ("move", Self::Move),
        ("on", Self::On),
        ("off", Self::Off),
        ("restore", Self::Restore),
        ("break", Self::Break),
        ("portal", Self::Portal),
        ("split", Self::Split),
        ("recolor", Self::Recolor),
        ("remove", Self::Remove),
        ("note", Self::Note),
        ("finish", Self::Finish),
        ("win", Self::Win),
        ("lose", Self::Lose),
    ];
}
