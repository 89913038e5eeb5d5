//! From text to a TOML tree, with a remedy for each common slip.

use std::ops::Range;

use toml_edit::Document;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::SpannedError;
use crate::diagnostic::Complaint;
use crate::scene::limits::{
    MAX_BYTES, MAX_COMMAS, MAX_CONTAINERS, MAX_ITEMS, MAX_KEYS, MAX_NESTING, MAX_TOKENS, MAX_TOKENS_IN_A_PART,
};

/// Words that TOML wants in lower case, and that Python and spreadsheets capitalise.
const KEYWORDS: [&str; 4] = ["true", "false", "nan", "inf"];

/// The tree of a whole file, comments and all, with spans into it.
pub(super) fn parse(text: &str) -> Result<Document<String>, SpannedError> {
    check_size(text)?;
    let mut lowered = text.to_owned();
    tokens(text).for_each(|(kind, span)| lower_keyword(&mut lowered, kind, span));
    tree(lowered, text)
}

/// The tree of one [part](super::parts) of a file, in a bounded amount of memory. It has no comments.
pub(super) fn parse_part(text: &str) -> Result<Document<String>, SpannedError> {
    let (mut bare, mut size, mut line_is_empty) = (text.to_owned(), TreeSize::default(), true);
    for (kind, span) in tokens(text) {
        let is_sound = || !text[span.clone()].contains(|it: char| it.is_ascii_control() && it != '\t');
        match kind {
            TokenKind::Whitespace => {}
            TokenKind::Comment if is_sound() => blank(&mut bare, span),
            TokenKind::Newline if line_is_empty => blank(&mut bare, span),
            _ => {
                line_is_empty = kind == TokenKind::Newline;
                size.count(kind).map_err(|complaint| (complaint, span.clone()))?;
                lower_keyword(&mut bare, kind, span);
            }
        }
    }
    tree(bare, text)
}

/// Refuses a file that is past the limits, before a tree is built of any of it.
pub(super) fn check_size(text: &str) -> Result<(), SpannedError> {
    if text.len() > MAX_BYTES {
        let problem = format!("the scene is larger than the limit of {} MB", MAX_BYTES >> 20);
        return Err((Complaint::new(problem, "make it smaller"), 0..0));
    }
    let mut cost = ParseCost::default();
    tokens(text).try_for_each(|(kind, span)| {
        cost.count(kind);
        cost.excess().map_or(Ok(()), |complaint| Err((complaint, span)))
    })
}

/// Puts spaces in place of some text, which keeps every span.
pub(super) fn blank(text: &mut String, span: Range<usize>) {
    text.replace_range(span.clone(), &" ".repeat(span.len()));
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    Source::new(text).lex().map(|token| (token.kind(), token.span().start()..token.span().end()))
}

fn lower_keyword(text: &mut str, kind: TokenKind, span: Range<usize>) {
    if kind == TokenKind::Atom && KEYWORDS.iter().any(|word| text[span.clone()].eq_ignore_ascii_case(word)) {
        text[span].make_ascii_lowercase();
    }
}

/// Parses `prepared`, which was made from what was `typed`.
fn tree(prepared: String, typed: &str) -> Result<Document<String>, SpannedError> {
    Document::parse(prepared).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let problem = format!("this is not valid TOML: {}", error.message());
        (Complaint::new(problem, remedy(error.message(), line_around(typed, &span))), span)
    })
}

/// What the tree of a part would hold.
#[derive(Default)]
struct TreeSize {
    tokens: usize,
    /// Keys, tables and lists, each of which takes up to a kilobyte.
    containers: usize,
    commas: usize,
    /// Since the last mark. Each makes a table, if it turns out to be in a key and not in a number.
    dots: usize,
    /// Brackets and braces that are open.
    depth: usize,
    /// Past a key's `=`.
    in_value: bool,
}

impl TreeSize {
    fn count(&mut self, token: TokenKind) -> Result<(), Complaint> {
        self.tokens += 1;
        match token {
            TokenKind::Dot => self.dots += 1,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                (self.depth, self.containers) = (self.depth + 1, self.containers + 1);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                self.depth = self.depth.saturating_sub(1);
                self.containers += if self.in_value { 0 } else { std::mem::take(&mut self.dots) };
            }
            TokenKind::Equals => {
                (self.in_value, self.containers) = (true, self.containers + 1 + std::mem::take(&mut self.dots))
            }
            TokenKind::Comma => (self.commas, self.dots) = (self.commas + 1, 0),
            TokenKind::Newline => (self.in_value, self.dots) = (self.in_value && self.depth > 0, 0),
            _ => {}
        }
        let (limit, what) = if self.containers > MAX_CONTAINERS {
            (MAX_CONTAINERS, "keys, tables and lists")
        } else if self.commas > MAX_COMMAS {
            (MAX_COMMAS, "values")
        } else if self.tokens > MAX_TOKENS_IN_A_PART {
            (MAX_TOKENS_IN_A_PART, "tokens")
        } else {
            return Ok(());
        };
        let problem = format!("the file passes the limit of {limit} {what} in one entry, or outside the entries");
        Err(Complaint::new(problem, "check that it is a scene, and that each bracket above is closed"))
    }
}

/// How much of each limited thing a file has had so far.
#[derive(Default)]
struct ParseCost {
    tokens: usize,
    /// Headers in double brackets.
    entries: usize,
    /// Since the last header.
    keys: usize,
    /// For each bracket or brace that is open, the commas in it.
    commas: Vec<usize>,
    /// Past a key's `=`, where a bracket opens a list and not a header.
    in_value: bool,
}

impl ParseCost {
    fn count(&mut self, token: TokenKind) {
        self.tokens += 1;
        match token {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                if !self.in_value {
                    self.entries += usize::from(self.commas.len() == 1);
                    self.keys = 0;
                }
                self.commas.push(0);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(self.commas.pop()),
            TokenKind::Comma => self.commas.last_mut().into_iter().for_each(|commas| *commas += 1),
            TokenKind::Equals if self.commas.is_empty() => (self.in_value, self.keys) = (true, self.keys + 1),
            TokenKind::Newline if self.commas.is_empty() => self.in_value = false,
            _ => {}
        }
    }

    fn excess(&self) -> Option<Complaint> {
        let (limit, what, remedy) = if self.commas.len() > MAX_NESTING {
            (MAX_NESTING, "levels of nesting", "close the brackets above")
        } else if self.commas.last().is_some_and(|&commas| commas > MAX_ITEMS) {
            (MAX_ITEMS, "values in brackets", "shorten the list")
        } else if self.keys > MAX_KEYS {
            (MAX_KEYS, "keys under one header", "start each entry with its own [[header]]")
        } else if self.entries > MAX_ITEMS {
            (MAX_ITEMS, "entries", "use fewer; one emitter fires many missiles")
        } else if self.tokens > MAX_TOKENS {
            (MAX_TOKENS, "tokens", "make the file smaller")
        } else {
            return None;
        };
        Some(Complaint::new(format!("the file passes the limit of {limit} {what}"), remedy))
    }
}

fn line_around<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let (before, after) = text.split_at(text.floor_char_boundary(span.start));
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    &text[start..before.len() + after.find('\n').unwrap_or(after.len())]
}

fn remedy(message: &str, line: &str) -> &'static str {
    let code = line.split('#').next().unwrap_or_default().trim();
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
    if message.contains("duplicate") {
        "give each key once; every reflector, zone, missile and emitter starts with its own [[header]]"
    } else if code.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\"), not curly ones"
    } else if code.contains(['−', '–', '\u{a0}', '\u{200b}']) {
        "retype the line: it has a typographic minus sign or space"
    } else if code.starts_with("//") || code.starts_with(';') || value.contains("//") {
        "start a comment with #"
    } else if value.split_once(',').is_some_and(|(whole, rest)| is_number(whole) && is_number(rest)) {
        "write a decimal with a point, as in 1.5, and a pair in brackets, as in [1, 5]"
    } else if value.starts_with(char::is_alphabetic) {
        "put text in double quotes"
    } else if value.starts_with(['"', '\'']) {
        "close the quotes, and double each backslash inside them"
    } else if value.starts_with(['[', '(', '{']) || message.contains("array") {
        "write a pair as [1.5, -0.5]: in square brackets, with a comma between and a digit on each side of a point"
    } else if !value.is_empty() {
        "write a number as in 0.5, 2 or 1e-3: no unit, and a digit on each side of a point"
    } else {
        "write each line as `key = value`, `[arena]` or a header such as `[[reflector]]`"
    }
}

/// Parts the opening comments, up to the last blank line before the first key or header, from the rest.
pub(super) fn split_preamble(text: &str) -> (&str, &str) {
    let (mut read, mut preamble) = (0, 0);
    for line in text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.starts_with('#')) {
        read += line.len();
        if line.trim().is_empty() {
            preamble = read;
        }
    }
    text.split_at(preamble)
}
