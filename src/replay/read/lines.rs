//! A replay's text, a line and a word at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use glam::DVec2;

use super::RESTORE;
use crate::diagnostic::{Complaint, quoted};
use crate::scene::format::SpannedError;

pub(super) fn is_heading(line: &str, name: &str) -> bool {
    let inner = line.trim().strip_prefix("==").and_then(|rest| rest.strip_suffix("=="));
    inner.is_some_and(|inner| inner.trim().eq_ignore_ascii_case(name))
}

/// The lines of a file that are neither blank nor comments.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub text: &'a str,
    /// Bytes of it so far.
    pub read: usize,
}

impl<'a> Lines<'a> {
    pub fn next(&mut self) -> Option<Line<'a>> {
        for line in self.text[self.read..].split_inclusive('\n') {
            let start = self.read;
            self.read += line.len();
            if !line.trim_ascii().is_empty() && !line.trim_ascii_start().starts_with('#') {
                let whole = start..start + line.trim_end_matches(['\r', '\n']).len();
                return Some(Line { text: self.text, word: start..start, whole });
            }
        }
        None
    }

    /// The next line, unless it is a heading.
    pub fn next_in_section(&mut self) -> Option<Line<'a>> {
        let mut ahead = *self;
        let line = ahead.next().filter(|line| !line.all().trim_start().starts_with("=="))?;
        *self = ahead;
        Some(line)
    }

    fn expect(&mut self, wanted: &str, matches: impl FnOnce(&mut Line<'a>) -> bool) -> Result<Line<'a>, SpannedError> {
        let end = self.text.len();
        let mut line = self.next().unwrap_or(Line { text: self.text, whole: end..end, word: end..end });
        if matches(&mut line) {
            return Ok(line);
        }
        Err((Complaint::new(format!("expected `{wanted}` here"), RESTORE), line.whole))
    }

    pub fn heading(&mut self, name: &str) -> Result<(), SpannedError> {
        self.expect(&format!("== {name} =="), |line| is_heading(line.all(), name)).map(drop)
    }

    /// The rest of the next line, which must start with the word `label`.
    pub fn labelled(&mut self, label: &str) -> Result<Line<'a>, SpannedError> {
        self.expect(label, |line| line.word().eq_ignore_ascii_case(label))
    }

    /// Reads each line under a heading. `read` also gets the entry above.
    pub fn section<T>(
        &mut self,
        name: &str,
        mut read: impl FnMut(&mut Line<'a>, Option<&T>) -> Result<T, SpannedError>,
    ) -> Result<Vec<T>, SpannedError> {
        self.heading(name)?;
        let mut entries = Vec::new();
        while let Some(line) = self.next_in_section() {
            entries.push(line.only(|line| read(line, entries.last()))?);
        }
        Ok(entries)
    }
}

/// One line, read a word at a time.
pub(super) struct Line<'a> {
    /// The whole file, which the ranges index.
    text: &'a str,
    pub whole: Range<usize>,
    /// The word last read.
    word: Range<usize>,
}

impl<'a> Line<'a> {
    pub fn all(&self) -> &'a str {
        &self.text[self.whole.clone()]
    }

    pub fn span(&self) -> Range<usize> {
        self.word.clone()
    }

    /// Whether every word has been read.
    pub fn is_done(&self) -> bool {
        self.text[self.word.end..self.whole.end].trim_ascii().is_empty()
    }

    /// Reads as many bytes as `length` counts of what is left.
    fn take(&mut self, length: impl FnOnce(&'a str) -> usize) -> &'a str {
        let left = self.text[self.word.end..self.whole.end].trim_ascii_start();
        let start = self.whole.end - left.len();
        self.word = start..start + length(left);
        &self.text[self.span()]
    }

    pub fn word(&mut self) -> &'a str {
        self.take(|left| left.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(left.len()))
    }

    pub fn rest(&mut self) -> &'a str {
        self.take(|left| left.trim_ascii_end().len())
    }

    /// The word last read is not what was `wanted`.
    pub fn fault(&self, wanted: &str) -> SpannedError {
        let found = if self.word.is_empty() { "the end of the line".into() } else { quoted(&self.text[self.span()]) };
        (Complaint::new(format!("expected {wanted}, but found {found}"), RESTORE), self.span())
    }

    /// What `read` makes of the line, which must leave nothing over.
    pub fn only<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, SpannedError>) -> Result<T, SpannedError> {
        let value = read(&mut self)?;
        if self.rest().is_empty() { Ok(value) } else { Err(self.fault("the end of the line")) }
    }

    pub fn number<T: FromStr>(&mut self, wanted: &str) -> Result<T, SpannedError> {
        self.word().parse().map_err(|_| self.fault(wanted))
    }

    pub fn whole_up_to(&mut self, wanted: &str, most: u64) -> Result<u64, SpannedError> {
        let number = self.word().parse().ok().filter(|&number| number <= most);
        number.ok_or_else(|| self.fault(&format!("{wanted} up to the limit of {most}")))
    }

    pub fn tick(&mut self, first: u64, last: u64) -> Result<u64, SpannedError> {
        let tick = self.word().parse().ok().filter(|tick| (first..=last).contains(tick));
        tick.ok_or_else(|| self.fault(&format!("a tick from {first} to {last}")))
    }

    pub fn real(&mut self) -> Result<f64, SpannedError> {
        self.word().parse().ok().filter(|real: &f64| real.is_finite()).ok_or_else(|| self.fault("a finite number"))
    }

    pub fn pair(&mut self) -> Result<DVec2, SpannedError> {
        Ok(DVec2::new(self.real()?, self.real()?))
    }

    pub fn choice<T: Copy>(&mut self, wanted: &str, choices: &[(&str, T)]) -> Result<T, SpannedError> {
        let word = self.word();
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| self.fault(wanted))
    }

    /// A bare word, or a JSON string.
    pub fn name(&mut self, wanted: &str) -> Result<Cow<'a, str>, SpannedError> {
        let word = self.word();
        let name = if word.starts_with('"') {
            let mut strings =
                serde_json::Deserializer::from_str(&self.text[self.word.start..self.whole.end]).into_iter();
            let name = strings.next().and_then(Result::ok).map(Cow::Owned);
            name.inspect(|_| self.word.end = self.word.start + strings.byte_offset())
        } else {
            (!word.is_empty()).then_some(word.into())
        };
        name.ok_or_else(|| self.fault(wanted))
    }
}
