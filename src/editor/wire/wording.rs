//! A wire in words.

use super::{ANY_NAME, End, Sort, Wire};
use crate::editor::figure;
use crate::scene::{Choice, ControlKey, ControlKind, Reaction, Scene, Then, When};

impl Wire {
    /// The few words that stand on it in the arena, where its ends speak for themselves.
    pub fn tag(&self) -> String {
        let reaction = match self {
            Self::Control(control) if control.kind == ControlKind::Follow => return "Pointer".into(),
            Self::Control(control) if control.kind == ControlKind::Strike => return "Cue".into(),
            Self::Control(control) => return key_name(control.key),
            Self::Reaction(reaction) => reaction,
        };
        let Reaction { when, then, count, amount, .. } = *reaction;
        let deed = match then {
            Then::Score if amount >= 0.0 => format!("+{}", figure(amount)),
            Then::Score => figure(amount),
            Then::Note => format!("note {}", figure(amount)),
            _ => then.word().into(),
        };
        let is_tied = when.has_piece() && ![ANY_NAME, "arena"].contains(&&*reaction.of);
        match when {
            When::Pressed if count == 1 => format!("{}: {deed}", key_name(reaction.key)),
            When::Scored => format!("{count} scored: {deed}"),
            _ if count > 1 && is_tied => format!("{count}×: {deed}"),
            _ if count > 1 => format!("{} {count}×: {deed}", when.word()),
            _ if is_tied => deed,
            _ => format!("{}: {deed}", when.word()),
        }
    }

    /// All that it does, for a list.
    pub fn sentence(&self) -> String {
        let target = called(self.pattern(End::Target), "everything");
        let reaction = match self {
            Self::Control(control) => {
                return match control.kind {
                    ControlKind::Hold => format!("{} holds {target}.", key_name(control.key)),
                    ControlKind::Slide => format!("{} slides {target}.", key_name(control.key)),
                    ControlKind::Follow => format!("The pointer leads {target}."),
                    ControlKind::Strike => format!("The player strikes {target}."),
                };
            }
            Self::Reaction(reaction) => reaction,
        };
        let Reaction { when, then, count, amount, delay, .. } = *reaction;
        let (source, ball) = (called(&reaction.of, "anything"), called(&reaction.ball, "a ball"));
        let times = if count > 1 { format!(" {count} times") } else { String::new() };
        let occasion = match when {
            When::Hit => format!("When {ball} hits {source}{times}"),
            When::Broken => format!("When {source} breaks{times}"),
            When::Entered => format!("When {ball} enters {source}{times}"),
            When::Start => "At the start".into(),
            When::Pressed => format!("When {} is pressed{times}", key_name(reaction.key)),
            When::Struck => format!("When {ball} is struck{times}"),
            When::Emptied => format!("When the last ball has gone{times}"),
            When::Scored => format!("At {count} points"),
        };
        let implied = if then.acts_on_balls() { "the ball" } else { "it" };
        let target = if reaction.to.is_empty() { implied.into() } else { target };
        let deed = match then {
            Then::Score => format!("score {}", figure(amount)),
            Then::On | Then::Off => format!("switch {target} {}", then.word()),
            Then::Portal => format!("send the ball to {target}"),
            Then::Recolor => format!("recolour {target}"),
            Then::Note => format!("play note {}", figure(amount)),
            Then::Finish => "give the ball its place".into(),
            Then::Win | Then::Lose => then.word().into(),
            _ => format!("{} {target}", then.word()),
        };
        let wait = if delay > 0.0 { format!("wait {} s and ", figure(delay)) } else { String::new() };
        format!("{occasion}, {wait}{deed}{}.", if reaction.once { ", once" } else { "" })
    }

    /// Why it can do nothing in `scene`, if one of its ends is loose.
    pub fn problem(&self, scene: &Scene) -> Option<String> {
        let end = self.loose_end(scene)?;
        let nothing = match self.sort(end)? {
            Sort::Solid => "No reflector or ball",
            Sort::Reflector => "No reflector",
            Sort::Brittle => "Nothing that breaks",
            Sort::Zone => "No zone",
            Sort::Piece => "No reflector or zone",
            Sort::Emitter => "No emitter",
            Sort::Ball => "No ball",
        };
        Some(format!("{nothing} is called “{}”, so this does nothing.", self.pattern(end)))
    }
}

fn called(pattern: &str, any: &str) -> String {
    if pattern == ANY_NAME { any.into() } else { format!("“{pattern}”") }
}

fn key_name(key: ControlKey) -> String {
    super::super::capitalised(key.word())
}
