//! Tiled's maps, tilesets and templates, as its JSON has them. [`tmx`](super::tmx) reads its XML into the same types.

use std::collections::LinkedList;
use std::fmt;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::diagnostic::{Complaint, Diagnostic};
use crate::import::level::{MAX_MARKUP, too_many};
use crate::import::scope::Property;
use crate::import::source::Source;

/// A whole number, which other tools than Tiled write as `40.0`.
#[derive(Clone, Copy, Default)]
pub(super) struct Whole<T>(pub T);

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: String,
    pub width: Whole<u32>,
    pub height: Whole<u32>,
    pub tilewidth: Whole<u32>,
    pub tileheight: Whole<u32>,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub hexsidelength: Whole<u32>,
    #[serde(default)]
    pub staggeraxis: String,
    #[serde(default)]
    pub staggerindex: String,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    #[serde(default, deserialize_with = "properties")]
    pub properties: Vec<Property>,
}

/// A tile layer, an object layer or a group: whichever it is, the others' fields are empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: Whole<u32>,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    /// A list, so that a great many need no room to grow, and each is freed as it is read.
    pub objects: LinkedList<Object>,
    pub layers: Vec<Layer>,
    #[serde(deserialize_with = "properties")]
    pub properties: Vec<Property>,
}

/// A patch of an infinite map's layer.
#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: Whole<i32>,
    pub y: Whole<i32>,
    pub width: Whole<u32>,
    pub data: Data,
}

/// Cells, row by row.
pub(super) enum Data {
    Cells(Vec<Whole<u32>>),
    Base64(String),
}

/// What is `None` comes from its template, if it has one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: Whole<u32>,
    pub name: Option<String>,
    /// Tiled 1.9 alone calls the type this.
    pub class: Option<String>,
    pub r#type: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<Whole<u32>>,
    pub template: Option<String>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    #[serde(deserialize_with = "is_present")]
    pub text: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    #[serde(deserialize_with = "properties")]
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A tileset, or with `source` a reference to one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: Whole<u32>,
    pub source: Option<String>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub grid: Option<TileGrid>,
    #[serde(deserialize_with = "tiles")]
    pub tiles: Vec<Tile>,
}

/// The grid in which a tileset's collision shapes are drawn.
#[derive(Deserialize)]
pub(super) struct TileGrid {
    pub orientation: String,
    pub width: f64,
    pub height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: Whole<u32>,
    pub class: Option<String>,
    pub r#type: Option<String>,
    /// Of the part of its own image that it shows.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    /// Its collision shapes.
    pub objectgroup: Layer,
    #[serde(deserialize_with = "properties")]
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

impl Object {
    /// The object that this one makes of `template`.
    pub fn over(self, template: Self) -> Self {
        Self {
            name: self.name.or(template.name),
            class: self.class.or(self.r#type).filter(|class| !class.is_empty()).or(template.class).or(template.r#type),
            r#type: None,
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            ellipse: self.ellipse || template.ellipse,
            capsule: self.capsule || template.capsule,
            point: self.point || template.point,
            text: self.text || template.text,
            polygon: self.polygon.or(template.polygon),
            polyline: self.polyline.or(template.polyline),
            properties: [self.properties, template.properties].concat(),
            ..self
        }
    }
}

impl<T: TryFrom<i64>> TryFrom<f64> for Whole<T> {
    type Error = ();

    fn try_from(number: f64) -> Result<Self, ()> {
        T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0).map(Self).ok_or(())
    }
}

impl<T: TryFrom<i64>> FromStr for Whole<T> {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.parse::<f64>().map_err(drop)?.try_into()
    }
}

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(json)?;
        number.try_into().map_err(|()| Error::custom(format!("{number} is not a whole number that fits here")))
    }
}

/// Not derived, since that would hold each cell in 32 bytes while it tried both forms.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of tile numbers, or base64 text")
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Base64(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| cells.next_element().transpose()).collect::<Result<_, _>>().map(Data::Cells)
    }
}

pub(super) fn from_json<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    if source.text.matches(['{', ':']).count() > MAX_MARKUP {
        return Err(source.error(too_many(MAX_MARKUP, "objects and members in one file")));
    }
    serde_json::from_str(&source.text).map_err(|error| {
        let complaint = Complaint::new(format!("this is not Tiled's JSON: {error}"), "save it again from Tiled");
        source.error_on_line(complaint, error.line(), error.column())
    })
}

/// A list of names and values or, before Tiled 1.2, a table of them.
fn properties<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Property>, D::Error> {
    let property = |name: &str, value: &Value| Property { name: name.into(), value: typed(value) };
    Ok(match Value::deserialize(json)? {
        Value::Array(all) => {
            all.iter().filter_map(|one| Some(property(one["name"].as_str()?, &one["value"]))).collect()
        }
        Value::Object(all) => all.iter().map(|(name, value)| property(name, value)).collect(),
        _ => Vec::new(),
    })
}

/// A value as a person would type it. A class's members make a table.
fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(members) => table(members.iter().map(|(name, value)| (name.as_str(), typed(value)))),
        _ => value.to_string(),
    }
}

pub(super) fn table<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    format!("{{{}}}", members.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", "))
}

/// A list or, before Tiled 1.2, a table by id.
fn tiles<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Tile>, D::Error> {
    let with_id = |(id, tile): (String, Value)| Ok(Tile { id: serde_json::from_str(&id)?, ..Tile::deserialize(tile)? });
    let tiles: serde_json::Result<_> = match Value::deserialize(json)? {
        Value::Object(all) => all.into_iter().map(with_id).collect(),
        all => Vec::deserialize(all),
    };
    tiles.map_err(Error::custom)
}

fn is_present<'de, D: Deserializer<'de>>(json: D) -> Result<bool, D::Error> {
    serde::de::IgnoredAny::deserialize(json).map(|_| true)
}
