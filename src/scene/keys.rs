//! The list of keys that each table of a scene has.
//!
//! A table lists its keys once, in [`Keys::keys`]. Reading, writing, checking limits and the JSON Schema are four
//! [`Visitor`]s of that list, so they cannot disagree.

mod value;

use toml_edit::TableLike;

pub(super) use value::Version;
pub(crate) use value::{Choice, Value};

use super::limits::{ANGLE, COORDINATE, NAME, SIDES, SIZE, SPAN};
use crate::shape::{Field, Primitive, ShapeKey};

/// A table of the format.
pub(crate) trait Keys: Clone + PartialEq {
    /// Something to read into.
    fn blank() -> Self;

    /// Shows `visit` each key, in the order in which they are written.
    fn keys(&mut self, visit: &mut impl Visitor);

    /// Where the keys depend on `shape`: each of its values, with a table of that shape.
    fn shapes() -> Vec<(&'static str, Self)> {
        Vec::new()
    }
}

/// One key of a table.
pub(crate) struct Key<V: Value> {
    pub name: &'static str,
    /// What leaving it out means; `None` if it is required.
    pub default: Option<V>,
    pub limit: V::Limit,
    /// What editors show beside it.
    pub about: &'static str,
}

/// Something done to every key of a table.
pub(crate) trait Visitor {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V);

    /// A `[table]` that may be absent.
    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, about: &'static str);

    /// Any number of `[[table]]` entries.
    fn list<T: Keys>(&mut self, name: &'static str, list: &mut Vec<T>, about: &'static str);

    /// The place of the table in its list, where that is known.
    fn index(&self) -> Option<usize> {
        None
    }

    fn required<V: Value>(&mut self, name: &'static str, value: &mut V, limit: V::Limit, about: &'static str) {
        self.key(Key { name, default: None, limit, about }, value);
    }

    fn optional<V: Value>(
        &mut self,
        name: &'static str,
        value: &mut V,
        default: V,
        limit: V::Limit,
        about: &'static str,
    ) {
        self.key(Key { name, default: Some(default), limit, about }, value);
    }
}

/// Visits the keys of a shape.
pub(super) fn shape_keys(shape: &mut dyn Primitive, visit: &mut impl Visitor) {
    for ShapeKey { name, field, about } in shape.keys() {
        match field {
            Field::Point(point) => visit.required(name, point, COORDINATE, about),
            Field::Size(size) => visit.required(name, size, SIZE, about),
            Field::Length(length) => visit.required(name, length, SIZE, about),
            Field::Angle(angle) => visit.optional(name, angle, 0.0, ANGLE, about),
            Field::Span(span) => visit.required(name, span, SPAN, about),
            Field::Sides(sides) => visit.required(name, sides, SIDES, about),
        }
    }
}

pub(super) fn numbered_name(visit: &mut impl Visitor, name: &mut String, kind: &str) {
    let default = visit.index().map(|index| format!("{kind}-{index}")).unwrap_or_default();
    visit.optional("name", name, default, NAME, "What events call it; by default, its kind and its number from 0.");
}

/// Whether a key as someone typed it means `key`: letter case, hyphens for underscores and `centre` do not matter.
pub(super) fn spells(typed: &str, key: &str) -> bool {
    let plain = |byte: u8| if matches!(byte, b'-' | b' ') { b'_' } else { byte.to_ascii_lowercase() };
    typed.bytes().map(plain).eq(key.bytes().map(plain)) || (key == "center" && typed.eq_ignore_ascii_case("centre"))
}

/// How `table` spells `key`, if it has it.
pub(super) fn spelling_of<'a>(key: &str, table: &'a dyn TableLike) -> Option<&'a str> {
    table.iter().map(|(typed, _)| typed).find(|typed| spells(typed, key))
}
