//! Godot's text format, which scenes, resources and `project.godot` share: `[sections]` of `key = value` lines.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec2;

use crate::diagnostic::{Complaint, Diagnostic};
use crate::import::level::{MAX_DEPTH, too_deep};
use crate::import::source::Source;

/// A header, and the lines under it.
#[derive(Default)]
pub(super) struct Section {
    pub tag: String,
    /// The bytes of its header.
    pub span: Range<usize>,
    pub attributes: BTreeMap<String, Value>,
    /// Each with the bytes of its key.
    pub properties: BTreeMap<String, (Value, Range<usize>)>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    /// `true`, `false`, `null`, or a type's name.
    Word(String),
    /// Such as `Vector2(1, 2)` or `SubResource("a")`.
    Call(String, Vec<Value>),
    /// An array, or a dictionary's keys and values in turn.
    List(Vec<Value>),
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

pub(super) fn parse(source: &Source) -> Result<Vec<Section>, Diagnostic> {
    let mut parser = Parser { text: &source.text, at: 0 };
    parser.sections().map_err(|complaint| source.error_at(complaint, parser.at..parser.at + 1))
}

impl Section {
    /// An attribute that is text, or an id, which Godot 3 writes as a number.
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.attributes.get(name).map(Value::typed)
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub fn flag(&self) -> Option<bool> {
        if let Self::Word(word) = self { word.parse().ok() } else { None }
    }

    /// A call's arguments, or a list's values.
    pub fn parts(&self) -> &[Self] {
        if let Self::Call(_, parts) | Self::List(parts) = self { parts } else { &[] }
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        matches!(self, Self::Call(..) | Self::List(_)).then(|| self.parts().iter().map(Self::number).collect())?
    }

    pub fn vectors(&self) -> Option<Vec<DVec2>> {
        let numbers = self.numbers().filter(|numbers| numbers.len() % 2 == 0)?;
        Some(numbers.chunks(2).map(DVec2::from_slice).collect())
    }

    pub fn vector(&self) -> Option<DVec2> {
        Some(DVec2::from_array(self.numbers()?.try_into().ok()?))
    }

    /// A dictionary's keys and values.
    pub fn members(&self) -> impl Iterator<Item = (String, &Self)> {
        self.parts().as_chunks().0.iter().map(|[key, value]| (key.typed(), value))
    }

    /// As a person would type it in a scene file, but with no quotes around lone text.
    pub fn typed(&self) -> String {
        let part = |part: &Self| if let Self::Text(text) = part { format!("{text:?}") } else { part.typed() };
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) | Self::Word(text) => text.clone(),
            Self::Call(_, parts) if matches!(parts[..], [Self::List(_)]) => parts[0].typed(),
            Self::Call(_, parts) | Self::List(parts) => {
                format!("[{}]", parts.iter().map(part).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl<'a> Parser<'a> {
    fn sections(&mut self) -> Result<Vec<Section>, Complaint> {
        let (mut sections, mut section) = (Vec::new(), Section::default());
        while self.peek().is_some() {
            let start = self.at;
            if self.eat('[') {
                sections.push(std::mem::take(&mut section));
                section.tag = self.word().into();
                while !self.eat(']') {
                    section.attributes.insert(self.key()?, self.value(0)?);
                }
                section.span = start..self.at;
            } else {
                let key = self.key()?;
                let span = start..start + key.len();
                section.properties.insert(key, (self.value(0)?, span));
            }
        }
        sections.push(section);
        Ok(sections)
    }

    /// A key, and the `=` after it.
    fn key(&mut self) -> Result<String, Complaint> {
        let key = match self.peek() {
            Some('"') => self.string()?,
            _ => self.take_while(|character| !"=\n[]".contains(character)).trim_end().into(),
        };
        let line_end = self.at;
        if key.is_empty() || !self.eat('=') {
            self.at = line_end;
            return Err(expected("a key and `=`"));
        }
        Ok(key)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Complaint> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        // These mark a string as a name or as a path.
        let _ = self.eat('&') || self.eat('^') || self.eat('@');
        match self.peek() {
            Some('"') => return self.string().map(Value::Text),
            _ if self.eat('[') => return self.list(']', depth).map(Value::List),
            _ if self.eat('{') => return self.list('}', depth).map(Value::List),
            _ => {}
        }
        let word = self.word();
        if let Ok(number) = word.parse() {
            return Ok(Value::Number(number));
        }
        if !word.starts_with(|first: char| first.is_alphabetic() || first == '#') {
            self.at -= word.len();
            return Err(expected("a value"));
        }
        // The types of a typed array or dictionary.
        if self.text[self.at..].starts_with('[') && self.eat('[') {
            self.list(']', depth)?;
        }
        Ok(if self.eat('(') { Value::Call(word.into(), self.list(')', depth)?) } else { Value::Word(word.into()) })
    }

    fn list(&mut self, end: char, depth: usize) -> Result<Vec<Value>, Complaint> {
        let mut values = Vec::new();
        while !self.eat(end) {
            values.push(self.value(depth + 1)?);
            if !(self.eat(',') || self.eat(':') || self.peek() == Some(end)) {
                return Err(expected(&format!("`,` or `{end}`")));
            }
        }
        Ok(values)
    }

    fn string(&mut self) -> Result<String, Complaint> {
        let (mut characters, mut string) = (self.text[self.at..].char_indices().skip(1), String::new());
        while let Some((offset, character)) = characters.next() {
            match character {
                '"' => {
                    self.at += offset + 1;
                    return Ok(string);
                }
                '\\' => string.extend(characters.next().map(|(_, escaped)| match escaped {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                })),
                _ => string.push(character),
            }
        }
        Err(expected("a quote to end this text"))
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|character| character.is_alphanumeric() || "_+-.#".contains(character))
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|character| !belongs(character)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// The next character that is neither space nor in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(char::is_whitespace);
            match self.text[self.at..].chars().next() {
                Some(';') => self.take_while(|character| character != '\n'),
                next => return next,
            };
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }
}

fn expected(what: &str) -> Complaint {
    Complaint::new(format!("Godot's format needs {what} here"), "mend it, or save it again from Godot")
}
