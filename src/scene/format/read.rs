//! From a TOML tree to a scene.

use std::convert::Infallible;
use std::ops::Range;

use toml_edit::{Item, TableLike};

use super::parts::{self, Entry};
use super::{SpannedError, syntax};
use crate::diagnostic::{Complaint, quoted, suggest};
use crate::scene::Scene;
use crate::scene::invalid::PathSegment;
use crate::scene::keys::{Key, Keys, Value, Visitor, spelling_of, spells};
use crate::scene::settings::ArenaTable;

/// A table, and the bytes that stand for it in a message: its header, if it has one.
type SpannedTable<'a> = (&'a dyn TableLike, Range<usize>);

pub(super) fn read_scene(text: &str, default_name: &str) -> Result<Scene, SpannedError> {
    let (frame, apart) = parts::split(text)?;
    let reader = Reader { apart: &apart, ..Reader::new(frame.as_table(), None) };
    let mut scene = reader.read(Scene { name: default_name.into(), ..Scene::default() }, 0..0, "a scene")?;
    let version = spelling_of("version", frame.as_table()).and_then(|typed| u32::read(&frame[typed]).ok());
    scene.take_roles_from_names(version);
    scene
        .check_relations()
        .map_err(|invalid| locate((frame.as_table(), 0..0), &apart, &invalid.path, invalid.complaint))?;
    Ok(scene)
}

/// Reads what [`write_inline`](super::write_inline) wrote.
pub(crate) fn read_inline<T: Keys>(text: &str) -> Result<T, Complaint> {
    let read = || {
        let document = syntax::parse_part(&format!("entry = {text}"))?;
        read_into(T::blank(), only_entry("entry", &document["entry"])?, "this entry", None)
    };
    read().map_err(|(complaint, _)| complaint)
}

/// What `table` means as entry `index` of its list, if it is sound.
pub(super) fn read_entry<T: Keys>(table: &dyn TableLike, index: usize) -> Option<T> {
    read_into(T::blank(), (table, 0..0), "", Some(index)).ok()
}

/// What the list `name` in `table` means, if it is sound.
pub(super) fn read_list<T: Keys>(table: &dyn TableLike, name: &'static str) -> Option<Vec<T>> {
    let (mut reader, mut list) = (Reader::new(table, None), Vec::new());
    reader.list(name, &mut list, "");
    reader.fault.is_none().then_some(list)
}

fn read_into<T: Keys>(
    into: T,
    (table, header): SpannedTable<'_>,
    title: &str,
    index: Option<usize>,
) -> Result<T, SpannedError> {
    Reader::new(table, index).read(into, header, title)
}

struct Reader<'a> {
    table: &'a dyn TableLike,
    /// The entries of its lists that are not in its tree.
    apart: &'a [Entry<'a>],
    index: Option<usize>,
    known: Vec<&'static str>,
    /// The first required key that is absent, and what it is about.
    missing: Option<(&'static str, &'static str)>,
    fault: Option<SpannedError>,
}

impl<'a> Reader<'a> {
    fn new(table: &'a dyn TableLike, index: Option<usize>) -> Self {
        Self { table, apart: &[], index, known: Vec::new(), missing: None, fault: None }
    }

    fn read<T: Keys>(mut self, mut into: T, header: Range<usize>, title: &str) -> Result<T, SpannedError> {
        into.keys(&mut self);
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        // A misspelt key is also a missing one, and the spelling is the better clue.
        if let Some((typed, _)) = self.table.iter().find(|(typed, _)| !self.known.iter().any(|key| spells(typed, key)))
        {
            return Err((unknown::<T>(typed, title, &self.known), key_span(self.table, typed)));
        }
        match self.missing {
            Some((key, about)) => {
                let remedy =
                    format!("add `{key} = ...` below this line ({})", about.trim_end_matches('.').to_lowercase());
                Err((Complaint::new(format!("{title} needs `{key}`"), remedy), header))
            }
            None => Ok(into),
        }
    }

    /// Hands each spelling of `name` in the table to `read`, until there is a fault. Returns whether there was any.
    fn each(&mut self, name: &'static str, mut read: impl FnMut(&'a Item, bool) -> Result<(), SpannedError>) -> bool {
        self.known.push(name);
        let mut found = false;
        for (_, item) in self.table.iter().filter(|(typed, _)| spells(typed, name)) {
            if self.fault.is_none() {
                self.fault = read(item, found).err();
            }
            found = true;
        }
        found
    }

    /// Reads the one value of `name`. Returns whether there is one.
    fn once(&mut self, name: &'static str, mut read: impl FnMut(&'a Item) -> Result<(), SpannedError>) -> bool {
        self.each(name, |item, again| if again { Err((given_twice(name), span_of(item))) } else { read(item) })
    }
}

impl Visitor for Reader<'_> {
    fn key<V: Value>(&mut self, Key { name, default, limit, about, .. }: Key<V>, value: &mut V) {
        let found = self.once(name, |item| {
            let read = V::read(item).and_then(|read| read.check(limit).map(|()| read));
            *value = read.map_err(|complaint| (complaint.of_key(name), span_of(item)))?;
            Ok(())
        });
        match default {
            _ if found => {}
            Some(default) => *value = default,
            None => self.missing = self.missing.or(Some((name, about))),
        }
    }

    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, _about: &'static str) {
        *table = None;
        let is_repeated = self.apart.iter().any(|entry| spells(entry.name, name));
        self.once(name, |item| {
            if is_repeated {
                return Err(not_one_table(name, item));
            }
            *table = Some(read_into(T::blank(), only_entry(name, item)?, &format!("[{name}]"), None)?);
            Ok(())
        });
    }

    fn list<T: Keys>(&mut self, name: &'static str, list: &mut Vec<T>, _about: &'static str) {
        let mut in_tree = Vec::new();
        self.each(name, |item, _| entries(name, item).map(|entries| in_tree.extend(entries)));
        if self.fault.is_none() {
            let title = format!("this [[{name}]]");
            let read = |(index, entry): (usize, ListEntry<'_>)| {
                entry.read(|table, header| read_into(T::blank(), (table, header), &title, Some(index)))
            };
            match in_file_order(name, in_tree, self.apart).into_iter().enumerate().map(read).collect() {
                Ok(read) => *list = read,
                Err(fault) => self.fault = Some(fault),
            }
        }
    }

    fn index(&self) -> Option<usize> {
        self.index
    }

    fn finds(&self, name: &str) -> bool {
        spelling_of(name, self.table).is_some()
    }
}

enum ListEntry<'a> {
    InTree(SpannedTable<'a>),
    Apart(&'a Entry<'a>),
}

impl ListEntry<'_> {
    fn read<T>(
        self,
        read: impl FnOnce(&dyn TableLike, Range<usize>) -> Result<T, SpannedError>,
    ) -> Result<T, SpannedError> {
        match self {
            Self::InTree((table, header)) => read(table, header),
            Self::Apart(entry) => entry.read(read),
        }
    }
}

/// All the entries of the list `name`. `[[Zone]]` and `[[zone]]` are two lists to TOML, but one here.
fn in_file_order<'a>(name: &str, in_tree: Vec<SpannedTable<'a>>, apart: &'a [Entry<'a>]) -> Vec<ListEntry<'a>> {
    let apart = apart.iter().filter(|entry| spells(entry.name, name)).map(ListEntry::Apart);
    let mut all: Vec<_> = in_tree.into_iter().map(ListEntry::InTree).chain(apart).collect();
    all.sort_by_key(|entry| match entry {
        ListEntry::InTree((_, header)) => header.start,
        ListEntry::Apart(entry) => entry.start,
    });
    all
}

fn span_of(item: &Item) -> Range<usize> {
    // A table made by dotted keys has no span of its own.
    let first_value = || item.as_table_like()?.get_values().first()?.1.span();
    item.span().or_else(first_value).unwrap_or_default()
}

fn key_span(table: &dyn TableLike, typed: &str) -> Range<usize> {
    table.key(typed).and_then(toml_edit::Key::span).unwrap_or_default()
}

/// The tables in `item`, however they are written: `[[name]]`, `[name]` or inline.
fn entries<'a>(name: &str, item: &'a Item) -> Result<Vec<SpannedTable<'a>>, SpannedError> {
    let entry = |table: &'a dyn TableLike, span: Option<_>| (table, span.unwrap_or_default());
    let tables = match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| entry(table, table.span())).collect()),
        Item::Value(toml_edit::Value::Array(array)) => {
            array.iter().map(|value| Some(entry(value.as_inline_table()?, value.span()))).collect()
        }
        _ => item.as_table_like().map(|table| vec![(table, span_of(item))]),
    };
    let remedy = "give it a header in square brackets, with its keys on the lines below";
    tables.ok_or_else(|| (Complaint::new(format!("`{name}` must be a table"), remedy), span_of(item)))
}

fn only_entry<'a>(name: &str, item: &'a Item) -> Result<SpannedTable<'a>, SpannedError> {
    let [entry] = entries(name, item)?.try_into().map_err(|_| not_one_table(name, item))?;
    Ok(entry)
}

fn not_one_table(name: &str, item: &Item) -> SpannedError {
    (Complaint::new(format!("`{name}` must be one table"), format!("write a single [{name}]")), span_of(item))
}

fn given_twice(name: &str) -> Complaint {
    Complaint::new(format!("`{name}` is given twice, in different spellings"), "keep one")
}

/// The names of a table's keys.
fn keys_of(mut table: impl Keys) -> Vec<&'static str> {
    struct Names(Vec<&'static str>);

    impl Visitor for Names {
        fn key<V: Value>(&mut self, key: Key<V>, _value: &mut V) {
            self.0.push(key.name);
        }

        fn table<T: Keys>(&mut self, name: &'static str, _table: &mut Option<T>, _about: &'static str) {
            self.0.push(name);
        }

        fn list<T: Keys>(&mut self, name: &'static str, _list: &mut Vec<T>, _about: &'static str) {
            self.0.push(name);
        }
    }

    let mut names = Names(Vec::new());
    table.keys(&mut names);
    names.0
}

fn unknown<T: Keys>(typed: &str, title: &str, known: &[&str]) -> Complaint {
    let has_it = |keys: Vec<&str>| keys.iter().any(|key| spells(typed, key));
    let shapes: Vec<_> = T::shapes().into_iter().map(|(shape, table)| (shape, keys_of(table))).collect();
    let owners: Vec<_> = shapes.iter().filter(|(_, keys)| has_it(keys.clone())).map(|&(shape, _)| shape).collect();
    if let Some((own, _)) = shapes.iter().find(|(_, keys)| !owners.is_empty() && keys == known) {
        if owners.contains(own) {
            let problem = format!("{} cannot be used together with `points`", quoted(typed));
            return Complaint::new(problem, "remove it: `points` says where each corner is");
        }
        let problem = format!("{} does not belong to the shape \"{own}\"", quoted(typed));
        return Complaint::new(problem, format!("remove it, or set shape = \"{}\"", owners.join("\" or \"")));
    }
    if spells(typed, "size") && known.contains(&"radius") && has_it(keys_of(T::blank())) {
        return Complaint::new(format!("{} cannot be used together with `radius`", quoted(typed)), "remove one");
    }
    let remedy = if !spells(typed, "name") && has_it(keys_of(Scene::blank())) {
        "move it to the top of the file, above every [header]".into()
    } else if known.contains(&"arena") && has_it(keys_of(ArenaTable::blank())) {
        "move it below an [arena] header".into()
    } else {
        suggest(typed, known)
    };
    Complaint::new(format!("{title} has no key {}", quoted(typed)), remedy)
}

/// Points a complaint at the bytes that `path` leads to, or as far along it as the file goes.
fn locate(
    (table, header): SpannedTable<'_>,
    apart: &[Entry<'_>],
    path: &[PathSegment],
    complaint: Complaint,
) -> SpannedError {
    let [PathSegment::Key(name), rest @ ..] = path else { return (complaint, header) };
    let Some(item) = spelling_of(name, table).and_then(|typed| table.get(typed)) else { return (complaint, header) };
    let spellings = table.iter().filter(|(typed, _)| spells(typed, name));
    let in_tree = spellings.flat_map(|(_, item)| entries(name, item).unwrap_or_default()).collect();
    let (index, rest) = match rest {
        [PathSegment::Index(index), rest @ ..] => (*index, rest),
        _ => (0, rest),
    };
    let Some(entry) = in_file_order(name, in_tree, apart).into_iter().nth(index) else {
        return (complaint, span_of(item));
    };
    let Err(located) = entry.read::<Infallible>(|table, header| Err(locate((table, header), &[], rest, complaint)));
    located
}
