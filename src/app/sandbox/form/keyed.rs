//! Rows that are made from a table's own [`Keys`]: the key's name is the label, its type picks the field, and its
//! description is the tooltip.

use serde_json::Value as Json;
use toml_edit::Item;

use super::{ANY, Form, NOT_NEGATIVE};
use crate::editor::capitalised;
use crate::scene::keys::{Key, Keys, Value, Visitor};

const IN_DEGREES: [&str; 4] = ["angle", "spread", "spin", "turn"];
const UNSET: &str = "usual";

impl Form<'_> {
    /// A row for each of these keys that `table` uses, in this order.
    pub fn keys(&mut self, table: &mut impl Keys, names: &[&str]) {
        for name in names {
            if table.uses(name) {
                table.keys(&mut Row { form: self, name });
            }
        }
    }

    /// Shows a value by its `schema`. Returns what the user has made of it, where [`Item::None`] leaves the key out.
    fn value(&mut self, name: &str, tip: &str, schema: &Json, old: &Item, is_optional: bool) -> Option<Item> {
        let label = &label(name);
        let range = |schema: &Json| if schema["minimum"].as_f64() < Some(0.0) { ANY } else { NOT_NEGATIVE };
        if let Some(words) = schema["enum"].as_array() {
            let words = words.iter().filter_map(Json::as_str).map(|word| (word, toml_edit::value(word)));
            let options = is_optional.then_some((UNSET, Item::None)).into_iter().chain(words);
            return self.pick(label, tip, old.as_str().unwrap_or(UNSET), options);
        }
        match schema["type"].as_str() {
            Some("boolean") => edited(old, |flag| self.switch(label, tip, flag)),
            Some("string") => edited(old, |text| self.text(label, tip, text, "")),
            Some("array") => edited(old, |names| self.names(label, tip, names)),
            Some("integer") => {
                let least = schema["minimum"].as_u64().unwrap_or_default() as u32;
                edited(old, |whole| self.number(label, tip, whole, least..=u32::MAX))
            }
            Some(_) if IN_DEGREES.contains(&name) => {
                edited(old, |angle| self.degrees(label, tip, angle, range(schema)))
            }
            Some(_) => edited(old, |number| self.number(label, tip, number, range(schema))),
            None => edited(old, |pair| self.pair(label, tip, pair, range(&schema["anyOf"][0]["items"]))),
        }
    }
}

/// What a key is called in a form.
pub(in crate::app::sandbox) fn label(key: &str) -> String {
    match key {
        "center" => "Centre".into(),
        "color" => "Colour".into(),
        "off" => "Starts off".into(),
        _ => capitalised(&key.replace('_', " ")),
    }
}

/// What `field` makes of `old`, if it changes it.
fn edited<V: Value + Clone + PartialEq>(old: &Item, field: impl FnOnce(&mut V)) -> Option<Item> {
    let old = V::read(old).ok()?;
    let mut new = old.clone();
    field(&mut new);
    (new != old).then(|| new.write().map(Item::Value))?
}

/// Shows the one key that has this name.
struct Row<'a, 'ui> {
    form: &'a mut Form<'ui>,
    name: &'a str,
}

impl Visitor for Row<'_, '_> {
    fn key<V: Value>(&mut self, Key { name, default, limit, about, .. }: Key<V>, value: &mut V) {
        if name != self.name {
            return;
        }
        let (old, unset) = (value.write().map_or(Item::None, Item::Value), default.filter(|it| it.write().is_none()));
        let new = self.form.value(name, &about.replace('`', ""), &V::schema(limit), &old, unset.is_some());
        if let Some(new) = new.and_then(|new| if new.is_none() { unset } else { V::read(&new).ok() }) {
            *value = new;
        }
    }

    fn table<T: Keys>(&mut self, _name: &'static str, _table: &mut Option<T>, _about: &'static str) {}

    fn list<T: Keys>(&mut self, _name: &'static str, _list: &mut Vec<T>, _about: &'static str) {}
}
