//! What an import left out or approximated, with one line for each reason.

use std::collections::BTreeMap;

use crate::diagnostic::quoted;

/// The most names in one note.
const MAX_NAMED: usize = 8;

#[derive(Default)]
pub(super) struct Notes(BTreeMap<(Change, String), Names>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    LeftOut,
    Approximated,
}

/// The first few of any number of names.
#[derive(Default)]
pub(super) struct Names {
    first: Vec<String>,
    more: usize,
}

impl Notes {
    pub fn left_out(&mut self, name: &str, reason: &str) {
        self.0.entry((Change::LeftOut, reason.into())).or_default().add(name);
    }

    pub fn approximated(&mut self, name: &str, how: &str) {
        self.0.entry((Change::Approximated, how.into())).or_default().add(name);
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|((change, reason), names)| match change {
            Change::LeftOut => format!("left out {names}: {reason}"),
            Change::Approximated => format!("approximated {names}: {reason}"),
        })
    }
}

impl Names {
    fn add(&mut self, name: &str) {
        let name = quoted(name);
        if self.first.len() < MAX_NAMED && !self.first.contains(&name) { self.first.push(name) } else { self.more += 1 }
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
