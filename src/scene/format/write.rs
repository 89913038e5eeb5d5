//! From a scene to a TOML tree, by changing as little of the tree as will do. A new file is an update of nothing.

use std::collections::VecDeque;
use std::mem::take;

use toml_edit::{ArrayOfTables, InlineTable, Item, Table, TableLike};

use super::read::{read_entry, read_list};
use crate::scene::Kind;
use crate::scene::keys::{Choice, Key, Keys, Value, Version, Visitor, spelling_of, spells};

/// How many old entries are searched for each new one, which keeps saving a huge scene linear.
const SEARCH_DEPTH: usize = 1000;

/// What becomes of a key that has its default value and is not yet in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defaults {
    LeftOut,
    SpeltOut,
}

/// A table on one line, in braces, with every default spelt out.
pub(crate) fn write_inline(table: &impl Keys) -> String {
    inline(table, Defaults::SpeltOut)
}

/// A table in braces, with defaults left out.
pub(crate) fn to_inline_toml(table: &impl Keys) -> String {
    inline(table, Defaults::LeftOut)
}

fn inline(table: &impl Keys, defaults: Defaults) -> String {
    let mut inline = InlineTable::new();
    update(&mut inline, &mut table.clone(), None, defaults);
    inline.to_string()
}

/// Adds a `[[kind]]` section to a file for each of `entries`.
pub(super) fn append(text: &mut String, kind: Kind, entries: &[impl Keys], defaults: Defaults) {
    for (index, entry) in entries.iter().enumerate() {
        let mut table = Table::new();
        update(&mut table, &mut entry.clone(), Some(index), defaults);
        text.push_str(&format!("\n[[{}]]\n{table}", kind.word()));
    }
}

/// Makes `table` mean `wanted`, as entry `index` of its list.
pub(super) fn update(table: &mut dyn TableLike, wanted: &mut impl Keys, index: Option<usize>, defaults: Defaults) {
    let mut writer = Writer { table, index, defaults, known: Vec::new() };
    wanted.keys(&mut writer);
    let Writer { table, known, .. } = writer;
    let is_stale = |typed: &&str| !known.iter().any(|key| spells(typed, key));
    let stale: Vec<String> = table.iter().map(|(typed, _)| typed).filter(is_stale).map(String::from).collect();
    for typed in stale {
        table.remove(&typed);
    }
}

struct Writer<'a> {
    table: &'a mut dyn TableLike,
    index: Option<usize>,
    defaults: Defaults,
    /// The keys that are to stay.
    known: Vec<&'static str>,
}

impl Writer<'_> {
    fn existing(&mut self, name: &str) -> Option<&mut Item> {
        let typed = spelling_of(name, self.table)?.to_owned();
        self.table.get_mut(&typed)
    }

    /// Takes the entries of the list `name` out of the file, in their order there.
    fn take_entries(&mut self, name: &str) -> Vec<Table> {
        let lists = self.table.iter_mut().filter(|(typed, _)| spells(typed, name)).map(|(_, item)| take(item));
        let mut entries: Vec<Table> = lists
            .flat_map(|item| match item.into_array_of_tables() {
                Ok(tables) => tables.into_iter().collect(),
                Err(lone) => Vec::from_iter(lone.into_table()),
            })
            .collect();
        entries.sort_by_key(Table::position);
        entries
    }
}

/// A value's canonical text: two values mean the same if these are equal.
fn text_of(value: &impl Value) -> Option<String> {
    value.write().map(|value| value.to_string())
}

/// Breaks a long list of pairs into lines.
fn wrap_points(value: &mut toml_edit::Value) {
    const ON_A_LINE: usize = 6;
    let Some(list) = value.as_array_mut().filter(|list| list.len() > ON_A_LINE && list.iter().all(|it| it.is_array()))
    else {
        return;
    };
    for (index, pair) in list.iter_mut().enumerate() {
        pair.decor_mut().set_prefix(if index % ON_A_LINE == 0 { "\n    " } else { " " });
    }
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

/// Makes the file say that it is of this version.
pub(super) fn set_version(file: &mut Table, version: u32) {
    let mut writer = Writer { table: file, index: None, defaults: Defaults::LeftOut, known: Vec::new() };
    writer.required("version", &mut Version(version), (), "");
}

impl Visitor for Writer<'_> {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V) {
        let Some(mut written) = value.write() else { return };
        self.known.push(key.name);
        let text = Some(written.to_string());
        let may_be_left_out = self.defaults == Defaults::LeftOut || !key.is_spelt_out;
        let is_implied = may_be_left_out && key.default.is_some_and(|usual| text_of(&usual) == text);
        if self.defaults == Defaults::LeftOut {
            wrap_points(&mut written);
        }
        match self.existing(key.name) {
            Some(old) if V::read(old).is_ok_and(|old| text_of(&old) == text) => {}
            Some(old) => {
                if let Some(old) = old.as_value() {
                    *written.decor_mut() = old.decor().clone();
                }
                *old = written.into();
            }
            None if is_implied => {}
            None => drop(self.table.insert(key.name, written.into())),
        }
    }

    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, _about: &'static str) {
        let Some(wanted) = table else { return };
        self.known.push(name);
        let defaults = self.defaults;
        let existing = self.existing(name).and_then(|item| match item {
            Item::ArrayOfTables(tables) => Some(tables.get_mut(0)? as &mut dyn TableLike),
            item => item.as_table_like_mut(),
        });
        if let Some(existing) = existing {
            return update(existing, wanted, None, defaults);
        }
        let mut fresh = Table::new();
        update(&mut fresh, wanted, None, defaults);
        // Any other table says something merely by being there.
        if !(name == "arena" && fresh.is_empty()) {
            self.table.insert(name, fresh.into());
        }
    }

    fn list<T: Keys>(&mut self, name: &'static str, list: &mut Vec<T>, _about: &'static str) {
        // An untouched list keeps its form, even if that is inline.
        if read_list(self.table, name).is_some_and(|old: Vec<T>| old == *list) {
            return self.known.push(name);
        }
        let typed = spelling_of(name, self.table).unwrap_or(name).to_owned();
        let old = self.take_entries(name);
        if list.is_empty() {
            return;
        }
        self.known.push(name);
        let mut tables = ArrayOfTables::new();
        for (index, (mut table, wanted)) in tables_for(list, old).into_iter().zip(list).enumerate() {
            update(&mut table, wanted, Some(index), self.defaults);
            tables.push(table);
        }
        self.table.insert(&typed, tables.into());
    }

    fn index(&self) -> Option<usize> {
        self.index
    }
}

/// For each of `wanted`, the old table that it most likely came from, or else a new one, placed in the file in order.
fn tables_for<T: Keys>(wanted: &[T], mut old: Vec<Table>) -> Vec<Table> {
    let sources = match_entries(wanted, &old);
    let mut places: Vec<_> = sources.iter().flatten().filter_map(|&source| old[source].position()).collect();
    places.sort_unstable();
    let mut place = places.first().copied().or_else(|| old.first()?.position());
    let mut places = places.into_iter();
    let table_for = |source: Option<usize>| {
        let mut table = source.map(|source| take(&mut old[source])).unwrap_or_default();
        if table.position().is_some() {
            place = places.next();
        }
        // Tables at one place keep their order, so a new one follows the one before it.
        if let Some(place) = place {
            table.set_position(place);
        }
        table
    };
    sources.into_iter().map(table_for).collect()
}

/// Pairs entries with old tables: the unchanged first, then each of the rest with the one that shares most keys.
fn match_entries<T: Keys>(wanted: &[T], old: &[Table]) -> Vec<Option<usize>> {
    let readable = old.iter().enumerate().filter_map(|(index, table)| Some((index, read_entry::<T>(table, index)?)));
    let mut unclaimed: VecDeque<_> = readable.collect();
    let mut claim_equal = |entry: &T| {
        let found = unclaimed.iter().take(SEARCH_DEPTH).position(|(_, old)| old == entry)?;
        Some(unclaimed.remove(found)?.0)
    };
    let mut sources: Vec<_> = wanted.iter().map(&mut claim_equal).collect();
    let mut unclaimed: Vec<_> = unclaimed.iter().map(|(index, old)| (*index, lines_of(old))).rev().collect();
    for (entry, source) in wanted.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
        if unclaimed.is_empty() {
            break;
        }
        let lines = lines_of(entry);
        let likeness = |old: &[String]| -> usize {
            let shared = old.iter().filter(|line| lines.contains(line));
            shared.map(|line| if line.starts_with("name =") { lines.len() } else { 1 }).sum()
        };
        // Something with a name of its own is new unless the name or all else is the same.
        let is_named = lines.iter().any(|line| line.starts_with("name ="));
        let enough = if is_named { lines.len() - 1 } else { lines.len() / 2 };
        let searched = unclaimed.len().saturating_sub(SEARCH_DEPTH)..unclaimed.len();
        let best = searched.max_by_key(|&at| likeness(&unclaimed[at].1));
        *source = best.filter(|&at| likeness(&unclaimed[at].1) >= enough).map(|at| unclaimed.remove(at).0);
    }
    sources
}

/// Each key of a table with its value, as text.
fn lines_of(entry: &impl Keys) -> Vec<String> {
    let mut table = Table::new();
    update(&mut table, &mut entry.clone(), None, Defaults::SpeltOut);
    table.to_string().lines().map(String::from).collect()
}
