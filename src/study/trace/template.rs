//! A log as a console prints it, read by a template such as `Ball position: ({x}, {y}, {_})`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use regex_lite::Regex;

use super::field::{Field, Layout, RowVisitor, lines, plain};
use crate::diagnostic::{Complaint, quoted};

const EXAMPLE: &str = "Ball position: ({x}, {y}, {_})";
/// A suggestion is made from this many lines, each of at most this many bytes.
const LINES_LOOKED_AT: usize = 2000;
const MAX_LINE: usize = 300;

/// The form of the lines to read. It parses from text such as `Ball position: ({x}, {y}, {_})`.
#[derive(Clone)]
pub struct RowTemplate {
    text: String,
    pattern: Regex,
    layout: Box<Layout>,
}

impl FromStr for RowTemplate {
    type Err = String;

    fn from_str(template: &str) -> Result<Self, String> {
        let template = template.trim();
        let holes = Regex::new(r"\{(\w+)\}").map_err(|error| error.to_string())?;
        // Between numbers that only a comma parts, a comma is no decimal mark.
        let number = number_pattern(if template.contains("},{") { "." } else { ".," });
        let (mut pattern, mut names, mut done) = (String::new(), Vec::new(), 0);
        for hole in holes.find_iter(template) {
            let name = plain(hole.as_str());
            pattern += &literal(&template[done..hole.start()]);
            done = hole.end();
            pattern += &match Field::named(&name) {
                None if hole.as_str() == "{_}" => "(.*?)".into(),
                None => {
                    let known = "{tick}, {time}, {missile}, {x}, {y}, {vx}, {vy}, {radius}, or {_} to skip something";
                    return Err(format!("there is no {}: use {known}", quoted(hole.as_str())));
                }
                Some(Field::Missile) if hole.start() == 0 || done == template.len() => r"\s*(\S+)".into(),
                Some(Field::Missile) => "(.+?)".into(),
                Some(_) => format!(r"\s*({number}|[-+]?(?i:nan|inf(?:inity)?))"),
            };
            names.push(name);
        }
        pattern += &literal(&template[done..]);
        let layout = Layout::new(&names).map_err(|_| {
            format!("name {{x}} and {{y}} once each, and both of {{vx}} and {{vy}} or neither, as in '{EXAMPLE}'")
        })?;
        Ok(Self {
            text: template.into(),
            pattern: Regex::new(&pattern).map_err(|error| error.to_string())?,
            layout: layout.into(),
        })
    }
}

impl fmt::Debug for RowTemplate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(out)
    }
}

impl PartialEq for RowTemplate {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl RowTemplate {
    /// As it was typed.
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn each_row(&self, text: &str, visit: &mut RowVisitor<'_>) -> Result<(), (usize, Complaint)> {
        for (offset, line) in lines(text) {
            let Some(found) = self.pattern.captures(line) else { continue };
            let cells = self.layout.cells(|index| found.get(index + 1).map(|value| value.as_str().trim()));
            visit(offset, &cells).map_err(|complaint| (offset, complaint))?;
        }
        Ok(())
    }
}

/// What to do about a `text` in which no row was found: a template for its commonest line of numbers.
pub(super) fn remedy(text: &str) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    if let Ok(number) = Regex::new(&number_pattern(".")) {
        let short = text.lines().take(LINES_LOOKED_AT).filter(|line| line.len() <= MAX_LINE);
        short.filter_map(|line| guess(line.trim(), &number)).for_each(|it| *counts.entry(it).or_default() += 1);
    }
    let best = counts.iter().max_by_key(|(_, count)| **count).map_or(EXAMPLE, |(template, _)| template);
    format!("say what a row looks like, as in --row '{}'", best.replace('\'', "{_}").replace(char::is_control, " "))
}

/// A number takes the name of the word before it. Failing that, the first two with fractions are the position.
fn guess(line: &str, number: &Regex) -> Option<String> {
    let (mut template, mut done, mut used) = (String::new(), 0, Vec::new());
    let numbers: Vec<_> = number.find_iter(line).collect();
    for (index, found) in numbers.iter().enumerate() {
        let before = &line[done..found.start()];
        let label = before.rsplit(|letter: char| !letter.is_alphabetic() && letter != '_').find(|it| !it.is_empty());
        let label = plain(label.unwrap_or_default());
        let is_part = before.trim_end().ends_with(['(', '[']) || found.as_str().contains('.');
        let in_clock = before.ends_with(':') && label.is_empty() && index > 0 && before.len() == 1;
        let next_part = match used.last() {
            Some(Field::X) => Some(Field::Y),
            Some(Field::Vx) => Some(Field::Vy),
            _ => None,
        };
        let of_vector = Field::named(&format!("{label}x")).filter(|_| !label.is_empty());
        let starts_pair = is_part && !in_clock && !line[found.end()..].starts_with([':', ']']);
        let named = Field::named(&label).filter(|&field| field != Field::Missile || !is_part);
        let field = named.or(next_part).or(of_vector).or(starts_pair.then_some(Field::X));
        let field = field.filter(|field| !used.contains(field));
        used.extend(field);
        template += &format!("{before}{{{}}}", field.map_or("_", |field| field.names()[0]));
        done = found.end();
    }
    (used.contains(&Field::X) && used.contains(&Field::Y)).then(|| template + &line[done..])
}

fn number_pattern(decimal_marks: &str) -> String {
    format!(r"[-+\u{{2212}}]?(?:\d+(?:[{decimal_marks}]\d+)?|\.\d+)(?:[eE][-+]?\d+)?")
}

/// Any run of spaces fits any other. Beside punctuation it may be missing.
fn literal(text: &str) -> String {
    match text.split_whitespace().map(regex_lite::escape).collect::<Vec<_>>() {
        words if words.is_empty() => if text.is_empty() { "" } else { r"\s+" }.into(),
        words => format!(r"\s*{}", words.join(r"\s*")),
    }
}
