//! How a model describes itself, so that nothing else need know which one it is.

use super::Model;
use crate::world::World;

/// A model's settings, which can name, describe and build it.
pub(super) trait Recipe {
    /// Its name, without switches.
    fn name(&self) -> &str;

    /// Parsing, printing and the window's menu all go by this list.
    fn switches(&mut self) -> Vec<Switch<'_>> {
        Vec::new()
    }

    fn describe(&self) -> Description;

    fn build(&self, world: &World) -> Box<dyn Model>;
}

/// What the rest of carom may know of a model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Description {
    pub family: Family,
    /// Within a family, what a game must add to have it: tests a tick, and then lines of code.
    pub effort: (u32, u8),
    /// Which of the palette's pens for models draws it.
    pub pen: usize,
    /// A generous guess at the memory that a missile or a reflector takes.
    pub bytes_per_body: u64,
    /// The most missiles that it can fly in real time.
    pub max_live_missiles: u64,
    /// The most pairs of colliding missiles that it can take on overlapping, without stalling a window.
    pub max_live_overlaps: f64,
    /// The library whose version its bits depend on.
    pub library: Option<&'static str>,
}

/// Kinds of model, by what a game that has a trigger must add: a few lines, new geometry, an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Family {
    /// Game code.
    Rule,
    Exact,
    Engine,
}

impl Description {
    /// Game code of which nothing more is known.
    pub(super) const DEFAULT: Self = Self {
        family: Family::Rule,
        effort: (1, u8::MAX),
        pen: 5,
        bytes_per_body: 250,
        max_live_missiles: u64::MAX,
        max_live_overlaps: f64::INFINITY,
        library: None,
    };
}

/// A setting that follows a model's name after a `+`.
pub(crate) struct Switch<'a> {
    pub name: &'static str,
    pub about: &'static str,
    pub value: SwitchValue<'a>,
}

pub(crate) enum SwitchValue<'a> {
    Flag(&'a mut bool),
    /// From 1, which is the default, to `max`.
    Count {
        count: &'a mut u32,
        max: u32,
    },
}

impl<'a> Switch<'a> {
    pub(super) fn flag(name: &'static str, flag: &'a mut bool, about: &'static str) -> Self {
        Self { name, about, value: SwitchValue::Flag(flag) }
    }

    pub(super) fn count(name: &'static str, count: &'a mut u32, max: u32, about: &'static str) -> Self {
        Self { name, about, value: SwitchValue::Count { count, max } }
    }

    /// How a user would write it.
    pub(super) fn usage(&self) -> String {
        format!("+{}{}", self.name, if matches!(self.value, SwitchValue::Flag(_)) { "" } else { "=N" })
    }

    /// What it adds to the model's name.
    pub(super) fn suffix(&self) -> String {
        match self.value {
            SwitchValue::Flag(&mut true) => format!("+{}", self.name),
            SwitchValue::Count { count: &mut count @ 2.., .. } => format!("+{}={count}", self.name),
            _ => String::new(),
        }
    }

    /// Sets it from what follows its `=`, if anything does. The error is a remedy.
    pub(super) fn set(&mut self, typed: Option<&str>) -> Result<(), String> {
        match &mut self.value {
            SwitchValue::Flag(flag) if typed.is_none() => **flag = true,
            SwitchValue::Flag(_) => return Err(format!("write +{} with no value", self.name)),
            SwitchValue::Count { count, max } => {
                let number = typed.and_then(|typed| typed.parse().ok()).filter(|number| (1..=*max).contains(number));
                **count = number.ok_or_else(|| format!("{} is a whole number from 1 to {max}", self.name))?;
            }
        }
        Ok(())
    }
}
