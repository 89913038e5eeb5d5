//! From text to a TOML tree, with a remedy for each common slip.

use std::ops::Range;

use toml_edit::Document;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::SpannedError;
use crate::diagnostic::Complaint;
use crate::scene::limits::{MAX_BYTES, MAX_ITEMS, MAX_KEYS, MAX_NESTING, MAX_TOKENS};

/// Words that TOML wants in lower case, and that Python and spreadsheets capitalise.
const KEYWORDS: [&str; 4] = ["true", "false", "nan", "inf"];

/// The tree of `text`, with spans into it.
pub(super) fn parse(text: &str) -> Result<Document<String>, SpannedError> {
    Document::parse(within_limits(text)?).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let problem = format!("this is not valid TOML: {}", error.message());
        (Complaint::new(problem, remedy(error.message(), line_around(text, &span))), span)
    })
}

/// Refuses text past the limits before a tree is built of it, and puts keywords in lower case.
fn within_limits(text: &str) -> Result<String, SpannedError> {
    if text.len() > MAX_BYTES {
        let problem = format!("the scene is larger than the limit of {} MB", MAX_BYTES >> 20);
        return Err((Complaint::new(problem, "make it smaller"), 0..0));
    }
    let mut lowered = text.to_owned();
    let mut cost = ParseCost::default();
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        cost.count(token.kind());
        if let Some(complaint) = cost.excess() {
            return Err((complaint, span));
        }
        if token.kind() == TokenKind::Atom && KEYWORDS.iter().any(|word| text[span.clone()].eq_ignore_ascii_case(word))
        {
            lowered[span].make_ascii_lowercase();
        }
    }
    Ok(lowered)
}

/// How much there has been so far of each thing that takes memory to parse.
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
