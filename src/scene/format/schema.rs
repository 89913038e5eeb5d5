//! The JSON Schema of the format, which gives editors completion and hints.

use serde_json::{Map, Value as Json, json};
use toml_edit::Value as Toml;

use crate::scene::Scene;
use crate::scene::keys::{Key, Keys, Value, Visitor};

/// The schema of a scene file in its usual spelling.
pub(crate) fn schema() -> Json {
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "carom scene"});
    if let (Json::Object(schema), Json::Object(scene)) = (&mut schema, schema_of::<Scene>()) {
        schema.extend(scene);
    }
    schema
}

fn schema_of<T: Keys>() -> Json {
    let for_shape = |(shape, table): (&str, T)| {
        let mut describer = Describer::of(table);
        let key = &mut describer.properties["shape"];
        key["enum"] = json!([shape]);
        if key["default"] != shape {
            key["default"] = shape.into();
            describer.required.push("shape");
        }
        describer.finish()
    };
    match T::shapes() {
        shapes if shapes.is_empty() => Describer::of(T::blank()).finish(),
        shapes => json!({"anyOf": shapes.into_iter().map(for_shape).collect::<Vec<_>>()}),
    }
}

#[derive(Default)]
struct Describer {
    properties: Map<String, Json>,
    required: Vec<&'static str>,
}

impl Describer {
    fn of(mut table: impl Keys) -> Self {
        let mut describer = Self::default();
        table.keys(&mut describer);
        describer
    }

    fn add(&mut self, name: &str, mut schema: Json, about: &str) {
        schema["description"] = about.into();
        self.properties.insert(name.into(), schema);
    }

    fn finish(self) -> Json {
        json!({"type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false})
    }
}

impl Visitor for Describer {
    fn key<V: Value>(&mut self, key: Key<V>, _value: &mut V) {
        let mut schema = V::schema(key.limit);
        match key.default.map(|default| default.write()) {
            None => self.required.push(key.name),
            Some(Some(default)) if default.as_str() != Some("") => schema["default"] = to_json(&default),
            Some(_) => {}
        }
        self.add(key.name, schema, key.about);
    }

    fn table<T: Keys>(&mut self, name: &'static str, _table: &mut Option<T>, about: &'static str) {
        self.add(name, schema_of::<T>(), about);
    }

    fn list<T: Keys>(&mut self, name: &'static str, _list: &mut Vec<T>, about: &'static str) {
        self.add(name, json!({"type": "array", "items": schema_of::<T>()}), about);
    }
}

fn to_json(value: &Toml) -> Json {
    match value {
        Toml::String(text) => json!(text.value()),
        Toml::Integer(number) => json!(number.value()),
        Toml::Float(number) => json!(number.value()),
        Toml::Boolean(flag) => json!(flag.value()),
        Toml::Array(values) => values.iter().map(to_json).collect(),
        Toml::Datetime(_) | Toml::InlineTable(_) => Json::Null,
    }
}
