//! The list of keys that each table of a scene has.
//!
//! A table lists its keys once, in [`Keys::keys`]. Reading, writing, checking limits and the JSON Schema are four
//! [`Visitor`]s of that list, so they cannot disagree. The manual's page of keys and the editor's tooltips follow
//! from the schema.

mod value;

use toml_edit::TableLike;

pub(crate) use value::{Choice, Value};
pub(super) use value::{Version, wrong_type};

use super::limits::{ANGLE, COORDINATE, NAME, SIDES, SIZE, SPAN};
use crate::shape::{Field, Primitive, ShapeKey};

/// A table of the format.
pub(crate) trait Keys: Clone + PartialEq {
    /// Something to read into.
    fn blank() -> Self;

    /// Shows `visit` each key, in the order in which they are written.
    fn keys(&mut self, visit: &mut impl Visitor);

    /// The oldest version of the scene format that can hold it.
    fn version(&self) -> u32 {
        let mut needed = NeededVersion(1);
        self.clone().keys(&mut needed);
        needed.0
    }

    /// Whether a key means anything, given the others.
    fn uses(&self, _key: &str) -> bool {
        true
    }

    /// Gives its default to each key that it does not [use](Self::uses). Returns the first that had another value.
    fn clear_unused(&mut self) -> Option<&'static str> {
        let mut clearing = Clearing { of: self.clone(), first: None };
        self.keys(&mut clearing);
        clearing.first
    }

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
    /// Whether a replay spells out its default. One that version 1 lacks must not, or no replay would be version 1.
    pub is_spelt_out: bool,
    pub limit: V::Limit,
    /// The one description of it.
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
        self.key(Key { name, default: None, is_spelt_out: true, limit, about }, value);
    }

    fn optional<V: Value>(
        &mut self,
        name: &'static str,
        value: &mut V,
        default: V,
        limit: V::Limit,
        about: &'static str,
    ) {
        self.key(Key { name, default: Some(default), is_spelt_out: true, limit, about }, value);
    }

    /// An optional key that came with version 2.
    fn added<V: Value + PartialEq>(
        &mut self,
        name: &'static str,
        value: &mut V,
        default: V,
        limit: V::Limit,
        about: &'static str,
    ) {
        self.since(2, name, value, default, limit, about);
    }

    /// An optional key that came with a later `version` than 1.
    fn since<V: Value + PartialEq>(
        &mut self,
        version: u32,
        name: &'static str,
        value: &mut V,
        default: V,
        limit: V::Limit,
        about: &'static str,
    ) {
        self.needs_version(version, *value != default);
        self.key(Key { name, default: Some(default), is_spelt_out: false, limit, about }, value);
    }

    /// Hears whether the table holds something that came with this `version` of the format.
    fn needs_version(&mut self, _version: u32, _needs: bool) {}

    /// Whether it is reading a table that has this key.
    fn finds(&self, _name: &str) -> bool {
        false
    }
}

struct NeededVersion(u32);

impl Visitor for NeededVersion {
    fn key<V: Value>(&mut self, _key: Key<V>, _value: &mut V) {}

    fn table<T: Keys>(&mut self, _name: &'static str, table: &mut Option<T>, _about: &'static str) {
        table.iter_mut().for_each(|table| table.keys(self));
    }

    fn list<T: Keys>(&mut self, _name: &'static str, list: &mut Vec<T>, _about: &'static str) {
        list.iter_mut().for_each(|entry| entry.keys(self));
    }

    fn needs_version(&mut self, version: u32, needs: bool) {
        self.0 = self.0.max(if needs { version } else { 1 });
    }
}

struct Clearing<T> {
    of: T,
    first: Option<&'static str>,
}

impl<K: Keys> Visitor for Clearing<K> {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V) {
        let text = |value: &V| value.write().map(|written| written.to_string());
        if let Some(default) = key.default.filter(|default| !self.of.uses(key.name) && text(default) != text(value)) {
            (*value, self.first) = (default, self.first.or(Some(key.name)));
        }
    }

    fn table<T: Keys>(&mut self, _name: &'static str, _table: &mut Option<T>, _about: &'static str) {}

    fn list<T: Keys>(&mut self, _name: &'static str, _list: &mut Vec<T>, _about: &'static str) {}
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
            Field::Flag(flag) => visit.added(name, flag, false, (), about),
            Field::Points(points) => {
                visit.needs_version(2, true);
                visit.required(name, points, COORDINATE, about);
            }
        }
    }
}

pub(super) fn numbered_name(visit: &mut impl Visitor, name: &mut String, kind: &str) {
    let default = visit.index().map(|index| format!("{kind}-{index}")).unwrap_or_default();
    let about = "What events call it, unlike any other reflector or zone. By default, its kind and its number from 0.";
    visit.optional("name", name, default, NAME, about);
}

/// Whether a key as someone typed it means `key`: letter case, hyphens for underscores and British spelling do not matter.
pub(crate) fn spells(typed: &str, key: &str) -> bool {
    const BRITISH: [(&str, &str); 3] = [("center", "centre"), ("color", "colour"), ("recolor", "recolour")];
    let plain = |byte: u8| if matches!(byte, b'-' | b' ') { b'_' } else { byte.to_ascii_lowercase() };
    typed.bytes().map(plain).eq(key.bytes().map(plain))
        || BRITISH.iter().any(|(ours, theirs)| key == *ours && typed.eq_ignore_ascii_case(theirs))
}

/// How `table` spells `key`, if it has it.
pub(super) fn spelling_of<'a>(key: &str, table: &'a dyn TableLike) -> Option<&'a str> {
    table.iter().map(|(typed, _)| typed).find(|typed| spells(typed, key))
}
