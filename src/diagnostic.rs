//! An error in a file: where it is, what is wrong, and what to do about it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The most bytes of the offending line that are kept on each side of the fault's start.
const EXCERPT_REACH: usize = 200;
/// The most characters of a user's text that a message quotes.
const QUOTE_LENGTH: usize = 40;

/// A fault in a scene, replay, trace or script. It prints the file, the line, the offending text and a remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    origin: String,
    complaint: Complaint,
    excerpt: Option<Box<Excerpt>>,
}

/// What is wrong and what to do about it, before it is known where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Complaint {
    pub problem: String,
    pub remedy: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    text: String,
    marked: Range<usize>,
}

impl Complaint {
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedy: remedy.into() }
    }

    /// Makes a predicate, such as "is negative", into a sentence about `key`.
    pub fn of_key(self, key: &str) -> Self {
        Self { problem: format!("`{key}` {}", self.problem), ..self }
    }

    /// Points it at a whole file.
    pub fn about(self, origin: &str) -> Diagnostic {
        Diagnostic { origin: origin.into(), complaint: self, excerpt: None }
    }

    /// Points it at the bytes `span` of a file's `text`.
    pub fn at(self, origin: &str, text: &str, span: Range<usize>) -> Diagnostic {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let from = line_start.max(text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH)));
        let reach = text.floor_char_boundary(start + EXCERPT_REACH);
        let to = text[start..reach].find(['\r', '\n']).map_or(reach, |length| start + length);
        let excerpt = Excerpt {
            line: 1 + text[..line_start].matches('\n').count(),
            text: text[from..to].into(),
            marked: start - from..text.floor_char_boundary(span.end).clamp(start, to) - from,
        };
        Diagnostic { excerpt: Some(Box::new(excerpt)), ..self.about(origin) }
    }

    /// Points it at a whole line of a file's `text`, counted from 1.
    pub fn on_line(self, origin: &str, text: &str, line: usize) -> Diagnostic {
        let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        self.at(origin, text, start..text.len())
    }
}

impl Diagnostic {
    /// The same, where its text was only the part of a file that comes after so many `lines`.
    pub(crate) fn below(mut self, lines: usize) -> Self {
        self.excerpt.iter_mut().for_each(|excerpt| excerpt.line += lines);
        self
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.complaint.problem
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.complaint.remedy
    }

    /// The line that it is on, counted from 1, unless it is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

/// `{}` shows the offending line with the fault underlined; `{:#}` fits on one line.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { origin, complaint: Complaint { problem, remedy }, excerpt } = self;
        let Some(excerpt) = excerpt else { return write!(out, "{origin}: {problem}; {remedy}") };
        write!(out, "{origin}:{}: {problem}", excerpt.line)?;
        if out.alternate() || excerpt.text.is_empty() {
            return write!(out, "; {remedy}");
        }
        let underline = AnnotationKind::Primary.span(excerpt.marked.clone());
        let snippet = Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(underline);
        let report = Group::with_level(Level::ERROR).element(snippet).element(Level::HELP.message(remedy));
        write!(out, "\n{}", Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

/// A user's text in backticks, cut short and with its control characters spelt out, for a message.
pub(crate) fn quoted(text: &str) -> String {
    let visible = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.to_string() }
    };
    let shown: String = text.chars().take(QUOTE_LENGTH).map(visible).collect();
    format!("`{shown}{}`", if text.chars().nth(QUOTE_LENGTH).is_some() { "..." } else { "" })
}

/// The remedy for a `word` that is none of the `known` ones: the nearest, or else all.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    did_you_mean(word, known).unwrap_or_else(|| format!("use one of: {}", known.join(", ")))
}

/// Offers the nearest `known` word, if `word` looks like a slip for it.
pub(crate) fn did_you_mean(word: &str, known: &[&str]) -> Option<String> {
    let word: String = word.chars().take(QUOTE_LENGTH).flat_map(char::to_lowercase).collect();
    let slips = |candidate: &str| {
        let abbreviates = word.len() >= 3 && candidate.starts_with(&word);
        if abbreviates { 1 } else { strsim::damerau_levenshtein(&word, candidate) }
    };
    let nearest = known.iter().min_by_key(|candidate| slips(candidate))?;
    (slips(nearest) <= (nearest.len() / 3).max(1)).then(|| format!("did you mean `{nearest}`?"))
}
