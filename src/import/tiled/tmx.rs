//! Tiled's XML: `.tmx`, `.tsx` and `.tx`.

use std::str::FromStr;

use roxmltree::Node;

use super::document::{Chunk, Data, Layer, Map, Object, Point, Template, Tile, TileGrid, Tileset, table};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::import::scope::Property;
use crate::import::source::Source;
use crate::import::xml;

type Read<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
struct Element<'a> {
    source: &'a Source,
    node: Node<'a, 'a>,
}

pub(super) fn map(source: &Source) -> Read<Map> {
    Element { source, node: xml::parse(source, "map")?.root_element() }.map()
}

pub(super) fn tileset(source: &Source) -> Read<Tileset> {
    Element { source, node: xml::parse(source, "tileset")?.root_element() }.tileset()
}

pub(super) fn template(source: &Source) -> Read<Template> {
    let document = xml::parse(source, "template")?;
    let root = Element { source, node: document.root_element() };
    let object = root.child("object").ok_or_else(|| root.error("this template has no object".into()))?;
    Ok(Template { tileset: root.child("tileset").map(Element::tileset).transpose()?, object: object.object()? })
}

impl Element<'_> {
    fn map(self) -> Read<Map> {
        Ok(Map {
            orientation: self.optional_text("orientation").unwrap_or("orthogonal".into()),
            width: self.required("width")?,
            height: self.required("height")?,
            tilewidth: self.required("tilewidth")?,
            tileheight: self.required("tileheight")?,
            infinite: self.text("infinite") == "1",
            hexsidelength: self.number("hexsidelength")?,
            staggeraxis: self.text("staggeraxis"),
            staggerindex: self.text("staggerindex"),
            tilesets: self.children(&["tileset"]).map(Self::tileset).collect::<Read<_>>()?,
            layers: self.layers()?,
            properties: self.properties(),
        })
    }

    fn layers(self) -> Read<Vec<Layer>> {
        self.children(&["layer", "objectgroup", "group"]).map(Self::layer).collect()
    }

    fn layer(self) -> Read<Layer> {
        let mut layer = Layer {
            name: self.text("name"),
            class: self.text("class"),
            offsetx: self.number("offsetx")?,
            offsety: self.number("offsety")?,
            width: self.number("width")?,
            objects: self.children(&["object"]).map(Self::object).collect::<Read<_>>()?,
            layers: self.layers()?,
            properties: self.properties(),
            ..Layer::default()
        };
        if let Some(data) = self.child("data") {
            let encoding = data.text("encoding");
            let chunk = |chunk: Self| {
                let (x, y, width) = (chunk.required("x")?, chunk.required("y")?, chunk.required("width")?);
                Ok(Chunk { x, y, width, data: chunk.data(&encoding)? })
            };
            layer.compression = data.text("compression");
            layer.chunks = data.children(&["chunk"]).map(chunk).collect::<Read<_>>()?;
            layer.data = Some(data.data(&encoding)?);
        }
        Ok(layer)
    }

    fn data(self, encoding: &str) -> Read<Data> {
        let text = self.node.text().unwrap_or_default();
        let cell =
            |word: &str| word.parse().map_err(|_| self.error(format!("{} is not a tile's number", quoted(word))));
        let words = text.split(|character: char| character == ',' || character.is_whitespace());
        match encoding {
            "base64" => Ok(Data::Base64(text.into())),
            "csv" => words.filter(|word| !word.is_empty()).map(cell).collect::<Read<_>>().map(Data::Cells),
            "" => self.children(&["tile"]).map(|tile| tile.number("gid")).collect::<Read<_>>().map(Data::Cells),
            _ => Err(self.error(format!("the encoding {} is neither csv nor base64", quoted(encoding)))),
        }
    }

    fn object(self) -> Read<Object> {
        Ok(Object {
            id: self.number("id")?,
            name: self.optional_text("name"),
            class: self.optional_text("class"),
            r#type: self.optional_text("type"),
            x: self.number("x")?,
            y: self.number("y")?,
            width: self.optional("width")?,
            height: self.optional("height")?,
            rotation: self.optional("rotation")?,
            gid: self.optional("gid")?,
            template: self.optional_text("template"),
            ellipse: self.child("ellipse").is_some(),
            capsule: self.child("capsule").is_some(),
            point: self.child("point").is_some(),
            text: self.child("text").is_some(),
            polygon: self.child("polygon").map(Self::points).transpose()?,
            polyline: self.child("polyline").map(Self::points).transpose()?,
            properties: self.properties(),
        })
    }

    fn points(self) -> Read<Vec<Point>> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',')?;
            Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
        };
        let points: Option<_> = self.text("points").split_whitespace().map(point).collect();
        points.ok_or_else(|| xml::bad_attribute(self.source, self.node, "points", "pairs, such as 0,0 10,5"))
    }

    fn tileset(self) -> Read<Tileset> {
        let offset = |offset: Self| Ok(Point { x: offset.number("x")?, y: offset.number("y")? });
        let grid = |grid: Self| {
            Ok(TileGrid {
                orientation: grid.text("orientation"),
                width: grid.number("width")?,
                height: grid.number("height")?,
            })
        };
        Ok(Tileset {
            firstgid: self.number("firstgid")?,
            source: self.optional_text("source"),
            tilewidth: self.number("tilewidth")?,
            tileheight: self.number("tileheight")?,
            tileoffset: self.child("tileoffset").map_or(Ok(Point::default()), offset)?,
            objectalignment: self.text("objectalignment"),
            tilerendersize: self.text("tilerendersize"),
            fillmode: self.text("fillmode"),
            grid: self.child("grid").map(grid).transpose()?,
            tiles: self.children(&["tile"]).map(Self::tile).collect::<Read<_>>()?,
        })
    }

    fn tile(self) -> Read<Tile> {
        let of_image = |name| self.child("image").map_or(Ok(None), |image| image.optional(name));
        Ok(Tile {
            id: self.required("id")?,
            class: self.optional_text("class"),
            r#type: self.optional_text("type"),
            width: self.optional("width")?,
            height: self.optional("height")?,
            imagewidth: of_image("width")?,
            imageheight: of_image("height")?,
            objectgroup: self.child("objectgroup").map(Self::layer).transpose()?.unwrap_or_default(),
            properties: self.properties(),
        })
    }

    fn properties(self) -> Vec<Property> {
        let all = self.children(&["properties"]).flat_map(|list| list.children(&["property"]));
        let value = |property: Self| match &property.properties()[..] {
            [] => property.node.attribute("value").or(property.node.text()).unwrap_or_default().into(),
            members => table(members.iter().map(|member| (member.name.as_str(), member.value.clone()))),
        };
        all.map(|property| Property { name: property.text("name"), value: value(property) }).collect()
    }

    fn children(self, tags: &'static [&str]) -> impl Iterator<Item = Self> {
        let tagged = self.node.children().filter(|node| tags.contains(&node.tag_name().name()));
        tagged.map(move |node| Self { node, ..self })
    }

    fn child(self, tag: &str) -> Option<Self> {
        self.node.children().find(|node| node.has_tag_name(tag)).map(|node| Self { node, ..self })
    }

    fn optional_text(self, name: &str) -> Option<String> {
        self.node.attribute(name).map(String::from)
    }

    fn text(self, name: &str) -> String {
        self.optional_text(name).unwrap_or_default()
    }

    fn optional<T: FromStr>(self, name: &str) -> Read<Option<T>> {
        self.node.has_attribute(name).then(|| self.required(name)).transpose()
    }

    /// 0 if it is absent.
    fn number<T: FromStr + Default>(self, name: &str) -> Read<T> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    fn required<T: FromStr>(self, name: &str) -> Read<T> {
        let number = self.node.attribute(name).and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| xml::bad_attribute(self.source, self.node, name, "a number, such as 32"))
    }

    fn error(self, problem: String) -> Diagnostic {
        xml::error_at(self.source, self.node, Complaint::new(problem, "save it again from Tiled"))
    }
}
