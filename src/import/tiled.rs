//! Tiled's maps: the objects of object layers, and the collision shapes of tiles.

mod cell;
mod document;
mod grid;
mod tmx;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine2, DVec2, I64Vec2};
use serde::de::DeserializeOwned;

use super::figure::{Figure, Form, Pen, rotation};
use super::level::{Level, Part, Property, Scope, too_many};
use super::source::{ReadFile, Referred, Source};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::geometry::Aabb;
use cell::{Cell, MAX_CELLS};
use document::{Chunk, Layer, Object, Point};
use grid::Grid;

/// An object's template, if it has one.
type TemplateOf = Referred<Option<Rc<Template>>>;
/// The tile that an object shows: its tileset, its number there, and its flips.
type ShownTile = (Rc<Tileset>, u32, Cell);

struct Reader<'a> {
    map: &'a Source,
    read: ReadFile<'a>,
    grid: Grid,
    is_infinite: bool,
    /// By their first gids.
    tilesets: BTreeMap<u32, Referred<Rc<Tileset>>>,
    tileset_files: HashMap<PathBuf, Referred<Rc<Tileset>>>,
    templates: HashMap<PathBuf, Referred<Rc<Template>>>,
    cells: usize,
    level: Level,
}

/// A tileset, with its tiles' shapes made ready to place.
struct Tileset {
    settings: document::Tileset,
    tiles: HashMap<u32, Tile>,
}

struct Tile {
    size: DVec2,
    classes: Vec<String>,
    properties: Vec<Property>,
    /// Each with its template applied, or with the reason why it could not be.
    shapes: Vec<(Object, Referred<()>)>,
}

struct Template {
    object: Object,
    /// With its first gid, and left unread until an object needs it: a tileset's shapes may have templates too.
    tileset: Option<(u32, PathBuf)>,
}

/// A tile as it is laid in the map.
struct Placement<'a> {
    name: &'a str,
    scope: &'a Rc<Scope>,
    cell: Cell,
    /// From the frame whose origin is the bottom left corner of its image.
    transform: DAffine2,
    size: DVec2,
}

pub(super) fn read(source: &Source, read: ReadFile<'_>) -> Result<Level, Diagnostic> {
    let map = parse(source, tmx::map)?;
    let grid = Grid::of(&map).map_err(|complaint| source.error(complaint))?;
    let mut level = Level::new(if map.infinite { Aabb::EMPTY } else { grid.page() });
    level.properties = map.properties;
    let (tilesets, tileset_files, templates) = Default::default();
    let is_infinite = map.infinite;
    let mut reader =
        Reader { map: source, read, grid, is_infinite, tilesets, tileset_files, templates, cells: 0, level };
    for tileset in map.tilesets {
        let first_gid = tileset.firstgid;
        let ready = match &tileset.source {
            Some(path) => reader.tileset_file(source.neighbour(path))?,
            None => Ok(reader.prepare(tileset, source)?),
        };
        reader.tilesets.insert(first_gid, ready);
    }
    map.layers.into_iter().try_for_each(|layer| reader.layer(layer, DVec2::ZERO, None))?;
    Ok(reader.level)
}

/// A map in either syntax may refer to files in the other, under several extensions.
fn parse<T: DeserializeOwned>(source: &Source, xml: fn(&Source) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    if source.text.trim_start().starts_with('<') { xml(source) } else { document::from_json(source) }
}

/// Layers.
impl Reader<'_> {
    fn layer(&mut self, layer: Layer, offset: DVec2, parent: Option<Rc<Scope>>) -> Result<(), Diagnostic> {
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
        let classes = classes([Some(&layer.class)]);
        let scope = Rc::new(Scope { parent, name: layer.name, classes, properties: layer.properties });
        let whole = layer.data.map(|data| Chunk { x: 0, y: 0, width: layer.width, data });
        self.tile_layer(whole.into_iter().chain(layer.chunks), &layer.compression, offset, &scope).map_err(
            |complaint| {
                let problem = format!("in the layer {}, {}", quoted(&scope.name), complaint.problem);
                self.map.error(Complaint { problem, ..complaint })
            },
        )?;
        layer.objects.into_iter().try_for_each(|object| self.object(object, offset, &scope))?;
        layer.layers.into_iter().try_for_each(|inner| self.layer(inner, offset, Some(scope.clone())))
    }

    fn tile_layer(
        &mut self,
        chunks: impl Iterator<Item = Chunk>,
        compression: &str,
        offset: DVec2,
        scope: &Rc<Scope>,
    ) -> Result<(), Complaint> {
        let (shapes_before, mut has_tiles, mut unread) = (self.level.parts.len(), false, BTreeMap::new());
        for chunk in chunks {
            let (cells, width) = (cell::decode(chunk.data, compression)?, i64::from(chunk.width.max(1)));
            self.cells += cells.len();
            if self.cells > MAX_CELLS {
                return Err(too_many(MAX_CELLS, "cells"));
            }
            if cells.len() as i64 % width != 0 {
                let problem = format!("{} tiles do not make rows of {width}", cells.len());
                return Err(Complaint::new(problem, "save it again from Tiled"));
            }
            for (index, cell) in (0..).zip(cells.into_iter().map(Cell)).filter(|(_, cell)| cell.gid() != 0) {
                let at = I64Vec2::new(i64::from(chunk.x) + index % width, i64::from(chunk.y) + index / width);
                let area = self.grid.cell(at);
                has_tiles = true;
                if self.is_infinite {
                    self.level.page = self.level.page.union(area);
                }
                let (tileset, id) = match self.tilesets.range(..=cell.gid()).next_back() {
                    Some((first_gid, Ok(tileset))) => (tileset.clone(), cell.gid() - first_gid),
                    Some((&first_gid, Err(reason))) => {
                        unread.entry(first_gid).or_insert_with(|| reason.clone());
                        continue;
                    }
                    None => return Err(no_tileset(cell)),
                };
                let Some(tile) = tileset.tiles.get(&id).filter(|tile| !tile.shapes.is_empty()) else { continue };
                let size = if tileset.settings.tilerendersize == "grid" { self.grid.tile } else { tile.size };
                let transform = DAffine2::from_translation(offset + area.min.with_y(area.max.y));
                let name = &format!("{} {},{}", scope.name, at.x, at.y);
                let scope = &tile.scope(scope);
                self.tile(&tileset, tile, &Placement { name: name.trim_start(), scope, cell, transform, size })?;
            }
        }
        for reason in unread.into_values() {
            self.level.add(Part::left_out(&scope.name, scope, reason))?;
        }
        if has_tiles && self.level.parts.len() == shapes_before {
            self.level.add(Part::left_out(&scope.name, scope, "none of this layer's tiles has a collision shape"))?;
        }
        Ok(())
    }

    fn object(&mut self, object: Object, offset: DVec2, layer: &Rc<Scope>) -> Result<(), Diagnostic> {
        let map = self.map;
        let (object, template) = self.apply_template(object, map)?;
        let (own_name, classes) = (object.name.clone().unwrap_or_default(), object.classes());
        let name = match classes.first().map_or("object", String::as_str) {
            _ if !own_name.is_empty() => own_name.clone(),
            class => format!("{class}-{}", object.id),
        };
        let mut scope =
            Scope { parent: Some(layer.clone()), name: own_name, classes, properties: object.properties.clone() };
        let place = DAffine2::from_translation(offset);
        let tile = match template {
            Ok(template) => self.tile_of(&object, template.as_deref())?,
            Err(reason) => Some(Err(reason)),
        };
        let added = match tile {
            None => {
                let scope = &scope.into();
                self.level.add(object.part(&name, scope, place, self.grid.projection()))
            }
            Some(Err(reason)) => self.level.add(Part::left_out(&name, &scope.into(), reason)),
            Some(Ok((tileset, id, cell))) => {
                let plain = Tile::plain(&tileset.settings);
                let tile = tileset.tiles.get(&id).unwrap_or(&plain);
                scope.parent = Some(tile.scope(layer));
                let size = Some(object.size()).filter(|size| size.min_element() > 0.0).unwrap_or(tile.size);
                let anchor = tileset.anchor(self.grid.is_isometric());
                let corner = DAffine2::from_translation((DVec2::Y - anchor) * size);
                let transform = place * object.frame(self.grid.projection()) * corner;
                self.tile_object(
                    &tileset,
                    tile,
                    &Placement { name: &name, scope: &scope.into(), cell, transform, size },
                )
            }
        };
        added.map_err(|complaint| map.error(complaint))
    }

    /// A tile that is placed as an object. With no collision shapes it may be scenery, or may stand for its box.
    fn tile_object(&mut self, tileset: &Tileset, tile: &Tile, placement: &Placement<'_>) -> Result<(), Complaint> {
        if !tile.shapes.is_empty() {
            return self.tile(tileset, tile, placement);
        }
        let figure = Pen::filling(self.image_frame(tileset, tile, placement)).rectangle(Aabb::of_size(tile.size));
        let caveats = vec!["a tile object with no collision shape becomes the box of its image".into()];
        let doubt = Some(
            "its tile has no collision shape; for the box of its image, match it with --only or give it the class `reflector`",
        );
        self.level.add(Part { caveats, doubt, ..Part::new(placement.name, placement.scope, figure) })
    }

    fn tile(&mut self, tileset: &Tileset, tile: &Tile, placement: &Placement<'_>) -> Result<(), Complaint> {
        let (mut place, mut projection) = (self.image_frame(tileset, tile, placement), DAffine2::IDENTITY);
        if let Some(grid) = tileset.settings.grid.as_ref().filter(|grid| grid.orientation == "isometric") {
            place *= DAffine2::from_translation(DVec2::Y * (tile.size.y - grid.height));
            projection = Grid::diamond(DVec2::new(grid.width, grid.height)).projection();
        }
        tile.shapes.iter().try_for_each(|(shape, template)| {
            let (name, properties) = (shape.name.clone().unwrap_or_default(), shape.properties.clone());
            let full_name = if name.is_empty() { placement.name.into() } else { format!("{}/{name}", placement.name) };
            let scope =
                &Rc::new(Scope { parent: Some(placement.scope.clone()), name, classes: shape.classes(), properties });
            self.level.add(match template {
                Ok(()) => shape.part(&full_name, scope, place, projection),
                Err(reason) => Part::left_out(&full_name, scope, reason),
            })
        })
    }

    /// From the pixels of a tile's image to those of the map.
    fn image_frame(&self, tileset: &Tileset, tile: &Tile, placement: &Placement<'_>) -> DAffine2 {
        let mut scale = placement.size / tile.size;
        if tileset.settings.fillmode == "preserve-aspect-fit" {
            scale = DVec2::splat(scale.min_element());
        }
        let center = placement.size * DVec2::new(0.5, -0.5) + vector(&tileset.settings.tileoffset) * scale;
        placement.transform
            * DAffine2::from_translation(center)
            * placement.cell.orientation(placement.size, self.grid.is_hexagonal())
            * DAffine2::from_scale(scale)
            * DAffine2::from_translation(-tile.size / 2.0)
    }
}

/// Tilesets and templates. One that cannot be read costs only what depends on it; one that is broken is an error.
impl Reader<'_> {
    fn tile_of(
        &mut self,
        object: &Object,
        template: Option<&Template>,
    ) -> Result<Option<Referred<ShownTile>>, Diagnostic> {
        let (cell, found) = match (object.gid, template) {
            (Some(gid), _) => {
                let found = self.tilesets.range(..=Cell(gid).gid()).next_back();
                (Cell(gid), found.map(|(&first_gid, tileset)| (first_gid, tileset.clone())))
            }
            (None, Some(Template { object: Object { gid: Some(gid), .. }, tileset })) => {
                let read = |(first_gid, path)| Ok::<_, Diagnostic>((first_gid, self.tileset_file(path)?));
                (Cell(*gid), tileset.clone().map(read).transpose()?)
            }
            (None, _) => return Ok(None),
        };
        Ok(Some(match found.filter(|(first_gid, _)| *first_gid <= cell.gid()) {
            Some((first_gid, tileset)) => tileset.map(|tileset| (tileset, cell.gid() - first_gid, cell)),
            None => Err(no_tileset(cell).problem),
        }))
    }

    fn tileset_file(&mut self, path: PathBuf) -> Result<Referred<Rc<Tileset>>, Diagnostic> {
        if !self.tileset_files.contains_key(&path) {
            let tileset = match Source::read(path.clone(), self.read) {
                Ok(source) => Ok(self.prepare(parse(&source, tmx::tileset)?, &source)?),
                Err(why) => Err(format!("its tileset is missing: {why}")),
            };
            self.tileset_files.insert(path.clone(), tileset);
        }
        Ok(self.tileset_files[&path].clone())
    }

    fn prepare(&mut self, mut settings: document::Tileset, source: &Source) -> Result<Rc<Tileset>, Diagnostic> {
        let mut tiles = HashMap::new();
        for tile in std::mem::take(&mut settings.tiles) {
            let shapes = tile.objectgroup.objects.into_iter().map(|object| {
                self.apply_template(object, source).map(|(object, template)| (object, template.map(drop)))
            });
            let width = tile.width.or(tile.imagewidth).unwrap_or(settings.tilewidth);
            let height = tile.height.or(tile.imageheight).unwrap_or(settings.tileheight);
            let ready = Tile {
                size: DVec2::new(width, height),
                classes: classes([tile.class.as_ref(), tile.r#type.as_ref()]),
                properties: tile.properties,
                shapes: shapes.collect::<Result<_, _>>()?,
            };
            tiles.insert(tile.id, ready);
        }
        Ok(Rc::new(Tileset { settings, tiles }))
    }

    /// An object of the file `source` made whole, and its template if it has one.
    fn apply_template(&mut self, object: Object, source: &Source) -> Result<(Object, TemplateOf), Diagnostic> {
        let Some(path) = object.template.as_ref().map(|path| source.neighbour(path)) else {
            return Ok((object, Ok(None)));
        };
        if !self.templates.contains_key(&path) {
            let template = match Source::read(path.clone(), self.read) {
                Ok(source) => {
                    let document::Template { tileset, object } = parse(&source, tmx::template)?;
                    if object.template.is_some() {
                        let problem = "this template's object has a template of its own, which could make a cycle";
                        return Err(source.error(Complaint::new(problem, "detach it, as Tiled does")));
                    }
                    let tileset = tileset.and_then(|set| Some((set.firstgid, source.neighbour(&set.source?))));
                    Ok(Rc::new(Template { object, tileset }))
                }
                Err(why) => Err(format!("its template is missing: {why}")),
            };
            self.templates.insert(path.clone(), template);
        }
        Ok(match self.templates[&path].clone() {
            Ok(template) => (object.over(template.object.clone()), Ok(Some(template))),
            Err(reason) => (object, Err(reason)),
        })
    }
}

impl Tileset {
    /// Where a tile object's position is in its image, in shares of its size from the top left.
    fn anchor(&self, is_isometric: bool) -> DVec2 {
        let alignment = match self.settings.objectalignment.as_str() {
            "" | "unspecified" if is_isometric => "bottom",
            "" | "unspecified" => "bottomleft",
            alignment => alignment,
        };
        let share = |low, high| 0.5 + (f64::from(alignment.contains(high)) - f64::from(alignment.contains(low))) / 2.0;
        DVec2::new(share("left", "right"), share("top", "bottom"))
    }
}

impl Tile {
    /// One of which its tileset says nothing.
    fn plain(tileset: &document::Tileset) -> Self {
        let (classes, properties, shapes) = Default::default();
        Self { size: DVec2::new(tileset.tilewidth, tileset.tileheight), classes, properties, shapes }
    }

    fn scope(&self, layer: &Rc<Scope>) -> Rc<Scope> {
        let (classes, properties) = (self.classes.clone(), self.properties.clone());
        Rc::new(Scope { parent: Some(layer.clone()), name: String::new(), classes, properties })
    }
}

impl Object {
    fn size(&self) -> DVec2 {
        DVec2::new(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0))
    }

    fn classes(&self) -> Vec<String> {
        classes([self.class.as_ref(), self.r#type.as_ref()])
    }

    /// The frame whose origin is its position. It turns on the screen, after any projection.
    fn frame(&self, projection: DAffine2) -> DAffine2 {
        let position = projection.transform_point2(DVec2::new(self.x, self.y));
        DAffine2::from_translation(position) * rotation(self.rotation.unwrap_or(0.0))
    }

    fn part(&self, name: &str, scope: &Rc<Scope>, place: DAffine2, projection: DAffine2) -> Part {
        let pen = Pen::filling(place * self.frame(projection) * DAffine2::from_mat2(projection.matrix2));
        let area = Aabb::of_size(DVec2::ZERO).including(self.size());
        let figure: Figure = match (&self.polygon, &self.polyline) {
            _ if self.text => return Part::left_out(name, scope, "text has no outline"),
            (Some(points), _) => pen.polygon(points.iter().map(vector)),
            (_, Some(points)) => pen.chain(points.iter().map(vector), false),
            _ if self.point || self.size() == DVec2::ZERO => Form::Point(pen.place(DVec2::ZERO)).into(),
            _ if self.ellipse => pen.ellipse(area),
            _ if self.capsule => pen.capsule(area),
            _ => pen.rectangle(area),
        };
        Part::new(name, scope, figure)
    }
}

fn classes<const N: usize>(names: [Option<&String>; N]) -> Vec<String> {
    names.into_iter().flatten().filter(|name| !name.is_empty()).cloned().collect()
}

fn vector(point: &Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

fn no_tileset(cell: Cell) -> Complaint {
    Complaint::new(format!("tile {} is in no tileset", cell.gid()), "save it again from Tiled")
}
