//! The schema for people: the manual's page of keys, and the editor's tooltips.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Write;

use serde_json::Value as Json;

use super::schema;

const HEAD: &str = "\
# Scene keys

Every key of a [scene](scenes.md), as `carom schema --format markdown` prints it.
";

/// A table of the format.
struct Table<'a> {
    /// Its name in a file, with dots. The top level's is empty.
    path: String,
    is_list: bool,
    about: &'a str,
    /// One schema, or one for each shape.
    variants: Vec<&'a Json>,
}

impl<'a> Table<'a> {
    /// The table that `schema` describes, and then all that it holds.
    fn all_in(schema: &'a Json, path: String) -> Vec<Self> {
        let entry = schema.get("items").unwrap_or(schema);
        let variants = entry["anyOf"].as_array().map_or(vec![entry], |shapes| shapes.iter().collect());
        let inner = properties(variants[0]).filter(|(_, key)| is_table(key));
        let inner: Vec<_> = inner.flat_map(|(name, table)| Self::all_in(table, dotted(&path, name))).collect();
        let about = schema["description"].as_str().unwrap_or_default();
        [Self { path, is_list: schema["type"] == "array", about, variants }].into_iter().chain(inner).collect()
    }

    fn heading(&self) -> String {
        match (self.path.as_str(), self.is_list) {
            ("", _) => "Top level".into(),
            (path, true) => format!("`[[{path}]]`"),
            (path, false) => format!("`[{path}]`"),
        }
    }

    /// `told` has the rows of the tables before it, each with its heading. This one only points to those that it shares.
    fn markdown(&self, told: &mut BTreeMap<String, String>) -> String {
        let mut borrowed: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let is_shared = |name: &str| self.variants.iter().all(|variant| variant["properties"].get(name).is_some());
        let mut text = format!("\n## {}\n\n", self.heading());
        if !self.about.is_empty() {
            _ = writeln!(text, "{}\n", self.about);
        }
        text += "| key | takes | default | meaning |\n|---|---|---|---|\n";
        for (name, key) in properties(self.variants[0]).filter(|(name, key)| is_shared(name) && !is_table(key)) {
            let by_shape = self.variants.len() > 1 && name == "shape";
            let takes = if by_shape { "see below".into() } else { takes(key) };
            match told.entry(row(self.variants[0], name, &takes)) {
                Entry::Occupied(first) => borrowed.entry(first.get().clone()).or_default().push(format!("`{name}`")),
                Entry::Vacant(new) => {
                    _ = writeln!(text, "{}", new.key());
                    new.insert(self.heading());
                }
            }
        }
        for (heading, names) in borrowed {
            _ = writeln!(text, "\nAs under {heading}: {}.", names.join(", "));
        }
        if self.variants.len() > 1 {
            text += "\n| `shape` | key | takes | default | meaning |\n|---|---|---|---|---|\n";
        }
        for variant in &self.variants {
            let mut shape = takes(&variant["properties"]["shape"]);
            for (name, key) in properties(variant).filter(|(name, _)| !is_shared(name)) {
                _ = writeln!(text, "| {} {}", std::mem::take(&mut shape), row(variant, name, &takes(key)));
            }
        }
        text
    }
}

/// The page of the manual that lists every key.
pub(crate) fn reference() -> String {
    let (schema, mut told) = (schema(), BTreeMap::new());
    let tables = Table::all_in(&schema, String::new());
    [HEAD.into()].into_iter().chain(tables.iter().map(|table| table.markdown(&mut told))).collect()
}

/// What the key or table at a path such as `reflector.spin` means, in plain text.
#[cfg(feature = "window")]
pub(crate) fn meaning(path: &str) -> &'static str {
    static MEANINGS: std::sync::LazyLock<BTreeMap<String, String>> = std::sync::LazyLock::new(|| {
        let (schema, mut meanings) = (schema(), BTreeMap::new());
        for table in Table::all_in(&schema, String::new()) {
            for (name, key) in table.variants.iter().copied().flat_map(properties) {
                let about = key["description"].as_str().unwrap_or_default();
                meanings.insert(dotted(&table.path, name), about.replace('`', ""));
            }
        }
        meanings
    });
    debug_assert!(MEANINGS.contains_key(path), "a scene has no key {path}");
    MEANINGS.get(path).map_or("", String::as_str)
}

fn properties(table: &Json) -> impl Iterator<Item = (&str, &Json)> {
    table["properties"].as_object().into_iter().flatten().map(|(name, key)| (name.as_str(), key))
}

fn is_table(key: &Json) -> bool {
    let entry = key.get("items").unwrap_or(key);
    entry["type"] == "object" || entry["anyOf"][0]["type"] == "object"
}

fn dotted(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

fn row(table: &Json, name: &str, takes: &str) -> String {
    let key = &table["properties"][name];
    let default = match &key["default"] {
        _ if table["required"].as_array().is_some_and(|required| required.contains(&name.into())) => "required".into(),
        Json::Null => String::new(),
        Json::Number(_) => number(&key["default"]),
        other => format!("`{}`", other.to_string().replace(',', ", ")),
    };
    format!("| `{name}` | {takes} | {default} | {} |", key["description"].as_str().unwrap_or_default())
}

/// The values that a key allows.
fn takes(key: &Json) -> String {
    let (least, most) = (number(&key["minimum"]), number(&key["maximum"]));
    match (key["type"].as_str(), key["enum"].as_array(), key["anyOf"].get(0)) {
        (_, Some(words), _) => {
            words.iter().map(|word| format!("`{}`", word.as_str().unwrap_or_default())).collect::<Vec<_>>().join(", ")
        }
        (_, _, Some(pair)) => format!("a pair, {}", takes(&pair["items"])),
        (Some("array"), ..) if key["items"]["type"] == "string" => format!("up to {} names", key["maxItems"]),
        (Some("array"), ..) if key["items"]["type"] == "number" => format!("a list, {}", takes(&key["items"])),
        (Some("array"), ..) if key["items"]["type"] == "array" => format!("up to {} entries", key["maxItems"]),
        (Some("array"), ..) => format!("up to {} pairs", key["maxItems"]),
        (Some("boolean"), ..) => "`true`, `false`".into(),
        (Some("string"), ..) if key["maxLength"].is_null() => "a name".into(),
        (Some("string"), ..) => format!("up to {} characters", key["maxLength"]),
        (Some("integer"), ..) => format!("whole, {least} to {most}"),
        _ if least.strip_prefix('-') == Some(&most) => format!("±{most}"),
        _ => format!("{least} to {most}"),
    }
}

fn number(value: &Json) -> String {
    let value = value.as_f64().unwrap_or_default();
    let (plain, short) = (value.to_string(), format!("{value:e}"));
    if plain.len() <= short.len() + 3 { plain } else { short }
}
