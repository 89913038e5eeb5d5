//! Custom properties that are scene keys.

use std::collections::BTreeSet;

use glam::DVec2;
use toml_edit::{Item, Value as Toml};

use super::mapping::Mapping;
use super::scope::Property;
use crate::diagnostic::Complaint;
use crate::scene::keys::{Key, Keys, Value, Visitor, spells};

/// Keys in pixels, pixels a second or pixels a second squared.
const SCALED: &[&str] = &[
    "thickness",
    "radius",
    "width",
    "speed",
    "velocity",
    "gravity",
    "kick",
    "max_speed",
    "exit_speed",
    "speed_gain",
    "rolling_resistance",
];

/// What has become of the properties of a level.
#[derive(Default)]
pub(super) struct Usage {
    seen: BTreeSet<String>,
    applied: BTreeSet<String>,
}

struct Assigner<'a> {
    /// Of two with one name, the first counts.
    properties: Vec<&'a Property>,
    fixed: &'a [&'a str],
    mapping: Mapping,
    usage: &'a mut Usage,
    faults: Vec<Complaint>,
}

impl Usage {
    /// Sets the keys of `table` that `properties` name, but for the `fixed` ones. Returns what was wrong with any.
    pub fn assign<'a>(
        &'a mut self,
        table: &mut impl Keys,
        properties: impl Iterator<Item = &'a Property>,
        fixed: &'a [&'a str],
        mapping: Mapping,
    ) -> Vec<Complaint> {
        let properties: Vec<_> = properties.collect();
        if properties.is_empty() {
            return Vec::new();
        }
        for property in &properties {
            if !self.seen.contains(&property.name) {
                self.seen.insert(property.name.clone());
            }
        }
        let mut assigner = Assigner { properties, fixed, mapping, usage: self, faults: Vec::new() };
        table.keys(&mut assigner);
        assigner.faults
    }

    /// The names of those that were a key of nothing that had them.
    pub fn unused(&self) -> impl Iterator<Item = &str> {
        self.seen.difference(&self.applied).map(String::as_str)
    }
}

impl Assigner<'_> {
    fn read<V: Value>(&self, key: &Key<V>, text: &str) -> Result<V, Complaint> {
        // As TOML, as text that needs no quotes, and as a list that needs no brackets.
        let readings = [text.trim().parse().ok(), Some(Toml::from(text)), format!("[{text}]").parse().ok()];
        let mut values = readings.into_iter().flatten().map(|value| V::read(&self.in_scene(key.name, value)));
        let first = values.next().expect("any text reads as text");
        let value = first.or_else(|fault| values.find_map(Result::ok).ok_or(fault))?;
        value.check(key.limit).map(|()| value)
    }

    fn in_scene(&self, key: &str, value: Toml) -> Item {
        let item = Item::Value(value);
        let converted = match (f64::read(&item), DVec2::read(&item)) {
            _ if key == "path" => item.as_array().map(|path| path.iter().map(|entry| self.waypoint(entry)).collect()),
            (_, Ok(point)) if key == "pivot" => self.mapping.point(point).write(),
            (_, Ok(vector)) if SCALED.contains(&key) => self.mapping.size(vector).write(),
            (Ok(length), _) if SCALED.contains(&key) => self.mapping.length(length).write(),
            _ => None,
        };
        converted.map_or(item, Item::Value)
    }

    /// An entry of a `path`, whose second and third numbers are lengths.
    fn waypoint(&self, entry: &Toml) -> Toml {
        let Ok(mut numbers) = Vec::<f64>::read(&entry.clone().into()) else { return entry.clone() };
        numbers.iter_mut().skip(1).take(2).for_each(|pixels| *pixels = self.mapping.length(*pixels));
        numbers.write().unwrap_or_else(|| entry.clone())
    }
}

impl Visitor for Assigner<'_> {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V) {
        let named = self.properties.iter().find(|property| spells(&property.name, key.name));
        let Some(&property) = named.filter(|_| !self.fixed.contains(&key.name)) else { return };
        self.usage.applied.insert(property.name.clone());
        match self.read(&key, &property.value) {
            Ok(read) => *value = read,
            Err(fault) => self.faults.push(fault.of_key(key.name)),
        }
    }

    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, _about: &'static str) {
        if let Some(arena) = table.as_mut().filter(|_| name == "arena") {
            arena.keys(self);
        }
    }

    fn list<T: Keys>(&mut self, _name: &'static str, _list: &mut Vec<T>, _about: &'static str) {}
}
