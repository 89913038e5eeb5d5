//! What an import left out or approximated, with one line for each reason.

use std::collections::BTreeMap;

use crate::diagnostic::quoted;

/// The most names in one note.
const MAX_NAMED: usize = 8;

/// The most reasons that are told apart. A reason may quote the level, so there can be any number.
const MAX_REASONS: usize = 200;

#[derive(Default)]
pub(super) struct Notes {
    by_reason: BTreeMap<(Change, String), Names>,
    /// On the level as a whole.
    remarks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    LeftOut,
    Took,
    Approximated,
    Ignored,
}

/// The first few of any number of names.
#[derive(Default)]
pub(super) struct Names {
    first: Vec<String>,
    more: usize,
}

impl Notes {
    pub fn left_out(&mut self, name: &str, reason: &str) {
        self.add(Change::LeftOut, name, reason);
    }

    /// In `what`, `{}` stands for the names.
    pub fn took(&mut self, name: &str, what: &str) {
        self.add(Change::Took, name, what);
    }

    pub fn approximated(&mut self, name: &str, how: &str) {
        self.add(Change::Approximated, name, how);
    }

    /// Of what a thing does, whether or not it has a shape.
    pub fn ignored(&mut self, name: &str, reason: &str) {
        self.add(Change::Ignored, name, reason);
    }

    pub fn remark(&mut self, remark: impl Into<String>) {
        self.remarks.push(remark.into());
    }

    fn add(&mut self, change: Change, name: &str, reason: &str) {
        let mut key = (change, reason.to_owned());
        if change != Change::Took && self.by_reason.len() >= MAX_REASONS && !self.by_reason.contains_key(&key) {
            key.1 = "for further reasons".into();
        }
        self.by_reason.entry(key).or_default().add(name);
    }

    pub fn lines(self) -> Vec<String> {
        let lines = self.by_reason.iter().map(|((change, reason), names)| match change {
            Change::LeftOut => format!("left out {names}: {reason}"),
            Change::Took => reason.replace("{}", &names.to_string()),
            Change::Approximated => format!("approximated {names}: {reason}"),
            Change::Ignored => format!("ignored the behaviour of {names}: {reason}"),
        });
        lines.chain(self.remarks).collect()
    }
}

impl Names {
    fn add(&mut self, name: &str) {
        let new = (self.first.len() < MAX_NAMED).then(|| quoted(name)).filter(|name| !self.first.contains(name));
        if let Some(name) = new { self.first.push(name) } else { self.more += 1 }
    }
}

impl<'a> FromIterator<&'a str> for Names {
    fn from_iter<I: IntoIterator<Item = &'a str>>(all: I) -> Self {
        let mut names = Self::default();
        all.into_iter().for_each(|name| names.add(name));
        names
    }
}

impl std::fmt::Display for Names {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.first.join(", "))?;
        if self.more > 0 { write!(out, " and {} more", self.more) } else { Ok(()) }
    }
}
