//! Godot's text format, which scenes, resources and `project.godot` share: `[sections]` of `key = value` lines.
//!
//! Parsing checks the text and notes where each thing is. A value is read from there when it is asked for, so a file
//! takes little more memory than its text.

use std::borrow::Cow;
use std::ops::Range;

use glam::DVec2;

use crate::diagnostic::{Complaint, Diagnostic};
use crate::import::level::{MAX_DEPTH, MAX_POINTS, MAX_VISITS, too_deep, too_many};
use crate::import::source::Source;

/// Keys in one file.
const MAX_KEYS: usize = 4_000_000;

/// Where a file's sections are. The first holds what comes before any header.
pub(super) struct Index {
    headers: Vec<Header>,
    entries: Vec<Entry>,
}

/// A range of bytes or of entries. A file is far smaller than 4 GB.
type Span = Range<u32>;

#[derive(Default)]
struct Header {
    tag: Span,
    whole: Span,
    attributes: Span,
    /// In order of their keys.
    properties: Span,
}

struct Entry {
    key: Span,
    value: Span,
}

/// A header, and the lines under it.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    text: &'a str,
    header: &'a Header,
    entries: &'a [Entry],
}

/// The text of a number, a string, a word such as `true`, a call such as `Vector2(1, 2)`, an array or a dictionary.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(&'a str);

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

fn wide(span: &Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn narrow(range: Range<usize>) -> Span {
    range.start as u32..range.end as u32
}

impl Index {
    pub fn of(source: &Source) -> Result<Self, Diagnostic> {
        let mut parser = Parser { text: &source.text, at: 0 };
        parser.index().map_err(|complaint| source.error_at(complaint, parser.at..parser.at + 1))
    }

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    /// `text` is that of its source.
    pub fn section<'a>(&'a self, text: &'a str, index: usize) -> Section<'a> {
        Section { text, header: &self.headers[index], entries: &self.entries }
    }
}

impl<'a> Section<'a> {
    pub fn tag(self) -> &'a str {
        self.slice(&self.header.tag)
    }

    /// The bytes of its header.
    pub fn span(self) -> Range<usize> {
        wide(&self.header.whole)
    }

    pub fn attribute(self, name: &str) -> Option<Value<'a>> {
        let found = self.entries[wide(&self.header.attributes)].iter().rfind(|entry| self.slice(&entry.key) == name);
        found.map(|entry| Value(self.slice(&entry.value)))
    }

    /// An attribute that is text, or an id, which Godot 3 writes as a number.
    pub fn label(self, name: &str) -> Option<Cow<'a, str>> {
        self.attribute(name).map(Value::typed)
    }

    /// With the bytes of its key. Of two with one key, the last counts.
    pub fn property(self, key: &str) -> Option<(Value<'a>, Range<usize>)> {
        let sorted = &self.entries[wide(&self.header.properties)];
        let entry = sorted[..sorted.partition_point(|entry| self.slice(&entry.key) <= key)].last()?;
        (self.slice(&entry.key) == key).then(|| (Value(self.slice(&entry.value)), wide(&entry.key)))
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let entries = self.entries[wide(&self.header.properties)].iter();
        entries.map(move |entry| (self.slice(&entry.key), Value(self.slice(&entry.value))))
    }

    fn slice(self, span: &Span) -> &'a str {
        &self.text[wide(span)]
    }
}

impl<'a> Value<'a> {
    pub fn number(self) -> Option<f64> {
        self.0.parse().ok()
    }

    pub fn flag(self) -> Option<bool> {
        self.0.parse().ok()
    }

    /// A string, without its quotes and escapes.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        let mut characters = inner.chars();
        let unescaped = std::iter::from_fn(|| match characters.next()? {
            '\\' => characters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            }),
            plain => Some(plain),
        });
        Some(if inner.contains('\\') { Cow::Owned(unescaped.collect()) } else { inner.into() })
    }

    /// What it calls, such as `SubResource`.
    pub fn callee(self) -> Option<&'a str> {
        self.0.ends_with(')').then(|| Parser { text: self.0, at: 0 }.word())
    }

    /// Whether it is a call, an array or a dictionary.
    pub fn has_parts(self) -> bool {
        self.0.ends_with([')', ']', '}'])
    }

    /// A call's arguments, an array's values, or a dictionary's keys and values in turn.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let mut parser = Parser { text: if self.has_parts() { self.0 } else { "" }, at: 0 };
        if !parser.word().is_empty() {
            let _ = parser.skip_types(0);
        }
        let _ = parser.eat('(') || parser.eat('[') || parser.eat('{');
        std::iter::from_fn(move || {
            let span = parser.value(0).ok()?;
            let _ = parser.eat(',') || parser.eat(':');
            Some(Self(&self.0[span]))
        })
    }

    pub fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        self.parts().take(N + 1).map(Self::number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    pub fn vector(self) -> Option<DVec2> {
        self.numbers().map(DVec2::from_array)
    }

    /// It stops one past [`MAX_POINTS`], which is enough for the level to refuse them.
    pub fn vectors(self) -> Option<Vec<DVec2>> {
        let mut parts = self.has_parts().then(|| self.parts())?;
        let pair = || parts.next().map(|x| Some(DVec2::new(x.number()?, parts.next()?.number()?)));
        std::iter::from_fn(pair).take(MAX_POINTS + 1).collect()
    }

    /// A dictionary's keys and values.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut parts = self.parts();
        std::iter::from_fn(move || Some((parts.next()?.typed(), parts.next()?)))
    }

    /// As a person would type it in a scene file, but with no quotes around lone text.
    pub fn typed(self) -> Cow<'a, str> {
        if !self.has_parts() {
            return self.text().unwrap_or(self.0.into());
        }
        let mut parts = self.parts().peekable();
        if let Some(array) = parts.next_if(|first| self.callee() == Some("Array") && first.has_parts()) {
            return array.typed();
        }
        let list = parts.fold(String::new(), |list, part| {
            list + ", " + &*part.text().map_or_else(|| part.typed(), |text| format!("{text:?}").into())
        });
        format!("[{}]", list.trim_start_matches(", ")).into()
    }
}

impl<'a> Parser<'a> {
    fn index(&mut self) -> Result<Index, Complaint> {
        let (mut headers, mut entries, mut header) = (Vec::new(), Vec::new(), Header::default());
        while self.peek().is_some() {
            let (start, first) = (self.at, entries.len());
            if self.eat('[') {
                headers.push(header);
                let tag = self.at..self.at + self.word().len();
                while !self.eat(']') {
                    self.entry(&mut entries)?;
                }
                let (attributes, properties) = (narrow(first..entries.len()), narrow(entries.len()..entries.len()));
                header = Header { tag: narrow(tag), whole: narrow(start..self.at), attributes, properties };
            } else {
                self.entry(&mut entries)?;
                header.properties.end += 1;
            }
            if headers.len() > MAX_VISITS {
                return Err(too_many(MAX_VISITS, "nodes and resources in one file"));
            }
        }
        headers.push(header);
        for header in &headers {
            entries[wide(&header.properties)].sort_by_key(|entry| &self.text[wide(&entry.key)]);
        }
        entries.shrink_to_fit();
        headers.shrink_to_fit();
        Ok(Index { headers, entries })
    }

    /// A key, `=` and a value.
    fn entry(&mut self, entries: &mut Vec<Entry>) -> Result<(), Complaint> {
        let key = match self.peek() {
            Some('"') => self.string().map(|quoted| quoted.start + 1..quoted.end - 1)?,
            _ => self.at..self.at + self.take_while(|character| !"=\n[]".contains(character)).trim_end().len(),
        };
        let line_end = self.at;
        if key.is_empty() || !self.eat('=') {
            self.at = line_end;
            return Err(expected("a key and `=`"));
        }
        entries.push(Entry { key: narrow(key), value: narrow(self.value(0)?) });
        if entries.len() > MAX_KEYS { Err(too_many(MAX_KEYS, "properties in one file")) } else { Ok(()) }
    }

    /// Goes past a value, and returns its bytes.
    fn value(&mut self, depth: usize) -> Result<Range<usize>, Complaint> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        // These mark a string as a name or as a path.
        let _ = self.eat('&') || self.eat('^') || self.eat('@');
        let (next, start) = (self.peek(), self.at);
        match next {
            Some('"') => return self.string(),
            _ if self.eat('[') => return self.list(']', depth).map(|()| start..self.at),
            _ if self.eat('{') => return self.list('}', depth).map(|()| start..self.at),
            _ => {}
        }
        let word = self.word();
        if word.parse::<f64>().is_ok() {
            return Ok(start..self.at);
        }
        if !word.starts_with(|first: char| first.is_alphabetic() || first == '#') {
            self.at = start;
            return Err(expected("a value"));
        }
        self.skip_types(depth)?;
        if self.eat('(') { self.list(')', depth).map(|()| start..self.at) } else { Ok(start..start + word.len()) }
    }

    /// Goes past the types of a typed array or dictionary, if they are next.
    fn skip_types(&mut self, depth: usize) -> Result<(), Complaint> {
        if self.text[self.at..].starts_with('[') && self.eat('[') { self.list(']', depth) } else { Ok(()) }
    }

    fn list(&mut self, end: char, depth: usize) -> Result<(), Complaint> {
        while !self.eat(end) {
            self.value(depth + 1)?;
            if !(self.eat(',') || self.eat(':') || self.peek() == Some(end)) {
                return Err(expected(&format!("`,` or `{end}`")));
            }
        }
        Ok(())
    }

    /// Goes past a string, and returns its bytes with the quotes.
    fn string(&mut self) -> Result<Range<usize>, Complaint> {
        let (start, mut is_escaped) = (self.at, true);
        let length = self.text[start..].bytes().position(|byte| {
            let ends = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        });
        self.at += 1 + length.ok_or_else(|| expected("a quote to end this text"))?;
        Ok(start..self.at)
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|character| character.is_alphanumeric() || matches!(character, '_' | '+' | '-' | '.' | '#'))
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
