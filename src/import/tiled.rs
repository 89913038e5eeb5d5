//! Tiled's maps: the objects of object layers, and the collision shapes of tiles.

mod cell;
mod document;
mod grid;
mod tmx;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine2, DVec2, I64Vec2};
use serde::de::DeserializeOwned;

use super::figure::{Figure, Form, Pen, rotation};
use super::level::{Level, Part, Unasked, too_many};
use super::options::Options;
use super::scope::{Property, Scope};
use super::source::{ReadFile, Referred, Source};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::geometry::Aabb;
use cell::{Cell, MAX_CELLS};
use document::{Chunk, Layer, Object, Point, Whole};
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
    classes: Box<[String]>,
    properties: Box<[Property]>,
    /// Each with its template applied, or with the reason why it could not be.
    shapes: Vec<(Object, Referred<()>)>,
}

struct Template {
    object: Object,
    /// With its first gid, and left unread until an object needs it: a tileset's shapes may have templates too.
    tileset: Option<(u32, PathBuf)>,
}

/// A tile layer that is being read.
struct TileLayer<'a> {
    scope: &'a Rc<Scope>,
    offset: DVec2,
    /// The scope of each tile so far by its gid, unless it is scenery. Those that no tileset describes share one.
    tiles: HashMap<Option<u32>, Option<Rc<Scope>>>,
    /// Why some of its tiles are left out.
    passed_over: BTreeSet<String>,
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

pub(super) fn read(source: Source, options: &Options, read: ReadFile<'_>) -> Result<Level, Diagnostic> {
    let source = &source;
    let map = parse(source, tmx::map)?;
    let grid = Grid::of(&map).map_err(|complaint| source.error(complaint))?;
    let page = if map.infinite { Aabb::EMPTY } else { grid.page() };
    let level = Level { page, properties: map.properties, ..Level::new(options) };
    let (tilesets, tileset_files, templates) = Default::default();
    let is_infinite = map.infinite;
    let mut reader =
        Reader { map: source, read, grid, is_infinite, tilesets, tileset_files, templates, cells: 0, level };
    for tileset in map.tilesets {
        let first_gid = tileset.firstgid.0;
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

const SCENERY: &str =
    "its tile has no collision shape; for its box, match it with --reflectors or give it the class `reflector`";

/// Layers.
impl Reader<'_> {
    fn layer(&mut self, layer: Layer, offset: DVec2, parent: Option<Rc<Scope>>) -> Result<(), Diagnostic> {
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
        let classes = classes([Some(&layer.class)]);
        let scope = Scope { parent, name: layer.name, classes, properties: layer.properties.into() };
        let scope = self.level.scope(scope).map_err(|complaint| self.map.error(complaint))?;
        let whole = layer.data.map(|data| Chunk { x: Whole(0), y: Whole(0), width: layer.width, data });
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
        let mut layer = TileLayer { scope, offset, tiles: HashMap::new(), passed_over: BTreeSet::new() };
        let shapes_before = self.level.spent.shapes;
        for chunk in chunks {
            let (width, mut count) = (i64::from(chunk.width.0.max(1)), 0);
            for cell in cell::decode(chunk.data, compression)? {
                self.cells += 1;
                if self.cells > MAX_CELLS {
                    return Err(too_many(MAX_CELLS, "cells"));
                }
                if let Some(cell) = Some(cell?).filter(|cell| cell.gid() != 0) {
                    let at = I64Vec2::new(i64::from(chunk.x.0) + count % width, i64::from(chunk.y.0) + count / width);
                    self.cell(cell, at, &mut layer)?;
                }
                count += 1;
            }
            if count % width != 0 {
                let problem = format!("{count} tiles do not make rows of {width}");
                return Err(Complaint::new(problem, "save it again from Tiled"));
            }
        }
        if layer.passed_over.is_empty() && !layer.tiles.is_empty() && self.level.spent.shapes == shapes_before {
            layer.passed_over.insert(
                "none of this layer's tiles has a collision shape; for their boxes, match it with --reflectors".into(),
            );
        }
        layer.passed_over.iter().try_for_each(|reason| self.level.leave_out(&scope.name, scope, reason))
    }

    fn cell(&mut self, cell: Cell, at: I64Vec2, layer: &mut TileLayer<'_>) -> Result<(), Complaint> {
        let area = self.grid.cell(at);
        if self.is_infinite {
            self.level.page = self.level.page.union(area);
        }
        let (tileset, id) = match self.tilesets.range(..=cell.gid()).next_back() {
            Some((first_gid, Ok(tileset))) => (tileset.clone(), cell.gid() - first_gid),
            Some((_, Err(reason))) => {
                layer.passed_over.extend((!layer.passed_over.contains(reason)).then(|| reason.clone()));
                return Ok(());
            }
            None => return Err(no_tileset(cell)),
        };
        let tile = tileset.tiles.get(&id);
        let shaped = tile.filter(|tile| !tile.shapes.is_empty());
        let scope = match layer.tiles.entry(tile.map(|_| cell.gid())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let scope = tile.map_or(Ok(layer.scope.clone()), |tile| self.level.scope(tile.scope(layer.scope)))?;
                let is_wanted = shaped.is_some() || self.level.asked_kind("", &scope).is_some();
                if !is_wanted && !Rc::ptr_eq(&scope, layer.scope) {
                    layer.passed_over.insert(SCENERY.replace("its tile has", "a tile with a class or properties has"));
                }
                new.insert(is_wanted.then_some(scope))
            }
        };
        let Some(scope) = scope else { return Ok(()) };
        let name = format!("{} {},{}", layer.scope.name, at.x, at.y);
        let (name, place) = (name.trim_start(), DAffine2::from_translation(layer.offset));
        let Some(tile) = shaped else {
            return self.level.add(Part::new(name, scope, self.grid.outline(area, Pen::filling(place))), Unasked::Kept);
        };
        let size = if tileset.settings.tilerendersize == "grid" { self.grid.tile } else { tile.size };
        let transform = place * DAffine2::from_translation(area.min.with_y(area.max.y));
        self.tile(&tileset, tile, &Placement { name, scope, cell, transform, size })
    }

    fn object(&mut self, object: Object, offset: DVec2, layer: &Rc<Scope>) -> Result<(), Diagnostic> {
        let map = self.map;
        let (object, template) = self.apply_template(object, map)?;
        let (own_name, classes) = (object.name.clone().unwrap_or_default(), object.classes());
        let name = match classes.first().map_or("object", String::as_str) {
            _ if !own_name.is_empty() => own_name.clone(),
            class => format!("{class}-{}", object.id.0),
        };
        let scope = Scope {
            parent: Some(layer.clone()),
            name: own_name,
            classes,
            properties: object.properties.as_slice().into(),
        };
        let tile = match template {
            Ok(template) => self.tile_of(&object, template.as_deref())?,
            Err(reason) => Some(Err(reason)),
        };
        let place = DAffine2::from_translation(offset);
        let added = self.level.visit().and_then(|()| match tile {
            None => {
                let scope = self.level.scope(scope)?;
                object.add_to(&mut self.level, &name, &scope, [place, self.grid.projection()])
            }
            Some(Err(reason)) => self.level.leave_out(&name, &scope, &reason),
            Some(Ok(tile)) => self.tile_object(&object, &name, scope, place, tile),
        });
        added.map_err(|complaint| map.error(complaint))
    }

    /// A tile that is placed as an object. With no collision shapes it may be scenery, or may stand for its box.
    fn tile_object(
        &mut self,
        object: &Object,
        name: &str,
        mut scope: Scope,
        place: DAffine2,
        (tileset, id, cell): ShownTile,
    ) -> Result<(), Complaint> {
        let plain = Tile::plain(&tileset.settings);
        let tile = tileset.tiles.get(&id).unwrap_or(&plain);
        scope.parent = scope.parent.map(|layer| self.level.scope(tile.scope(&layer))).transpose()?;
        let size = Some(object.size()).filter(|size| size.min_element() > 0.0).unwrap_or(tile.size);
        let corner = DAffine2::from_translation((DVec2::Y - tileset.anchor(self.grid.is_isometric())) * size);
        let (scope, transform) = (&self.level.scope(scope)?, place * object.frame(self.grid.projection()) * corner);
        let placement = &Placement { name, scope, cell, transform, size };
        if !tile.shapes.is_empty() {
            return self.tile(&tileset, tile, placement);
        }
        let figure = Pen::filling(self.image_frame(&tileset, tile, placement)).rectangle(Aabb::of_size(tile.size));
        let caveats = ["a tile object with no collision shape becomes the box of its image".into()].into();
        let is_picked = self.level.selection.only_matches(name, scope) == Some(true);
        let unasked = if is_picked { Unasked::Kept } else { Unasked::Doubted(SCENERY) };
        self.level.add(Part { caveats, ..Part::new(name, scope, figure) }, unasked)
    }

    fn tile(&mut self, tileset: &Tileset, tile: &Tile, placement: &Placement<'_>) -> Result<(), Complaint> {
        let (mut place, mut projection) = (self.image_frame(tileset, tile, placement), DAffine2::IDENTITY);
        if let Some(grid) = tileset.settings.grid.as_ref().filter(|grid| grid.orientation == "isometric") {
            place *= DAffine2::from_translation(DVec2::Y * (tile.size.y - grid.height));
            projection = Grid::diamond(DVec2::new(grid.width, grid.height)).projection();
        }
        tile.shapes.iter().try_for_each(|(shape, template)| {
            let (name, properties) = (shape.name.clone().unwrap_or_default(), shape.properties.as_slice().into());
            let full_name = if name.is_empty() { placement.name.into() } else { format!("{}/{name}", placement.name) };
            let scope = Scope { parent: Some(placement.scope.clone()), name, classes: shape.classes(), properties };
            let scope = &self.level.scope(scope)?;
            match template {
                Ok(()) => shape.add_to(&mut self.level, &full_name, scope, [place, projection]),
                Err(reason) => self.level.leave_out(&full_name, scope, reason),
            }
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
            (Some(Whole(gid)), _) => {
                let found = self.tilesets.range(..=Cell(gid).gid()).next_back();
                (Cell(gid), found.map(|(&first_gid, tileset)| (first_gid, tileset.clone())))
            }
            (None, Some(Template { object: Object { gid: Some(gid), .. }, tileset })) => {
                let read = |(first_gid, path)| Ok::<_, Diagnostic>((first_gid, self.tileset_file(path)?));
                (Cell(gid.0), tileset.clone().map(read).transpose()?)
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
                properties: tile.properties.into(),
                shapes: shapes.collect::<Result<_, _>>()?,
            };
            tiles.insert(tile.id.0, ready);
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
                    let tileset = tileset.and_then(|set| Some((set.firstgid.0, source.neighbour(&set.source?))));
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

    fn scope(&self, layer: &Rc<Scope>) -> Scope {
        let (classes, properties) = (self.classes.clone(), self.properties.clone());
        Scope { parent: Some(layer.clone()), name: String::new(), classes, properties }
    }
}

impl Object {
    fn size(&self) -> DVec2 {
        DVec2::new(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0))
    }

    fn classes(&self) -> Box<[String]> {
        classes([self.class.as_ref(), self.r#type.as_ref()])
    }

    /// The frame whose origin is its position. It turns on the screen, after any projection.
    fn frame(&self, projection: DAffine2) -> DAffine2 {
        let position = projection.transform_point2(DVec2::new(self.x, self.y));
        DAffine2::from_translation(position) * rotation(self.rotation.unwrap_or(0.0))
    }

    fn add_to(
        &self,
        level: &mut Level,
        name: &str,
        scope: &Rc<Scope>,
        [place, projection]: [DAffine2; 2],
    ) -> Result<(), Complaint> {
        let pen = Pen::filling(place * self.frame(projection) * DAffine2::from_mat2(projection.matrix2));
        let area = Aabb::of_size(DVec2::ZERO).including(self.size());
        let figure: Figure = match (&self.polygon, &self.polyline) {
            _ if self.text => return level.leave_out(name, scope, "text has no outline"),
            (Some(points), _) => pen.polygon(points.iter().map(vector)),
            (_, Some(points)) => pen.chain(points.iter().map(vector), false),
            _ if self.point || self.size() == DVec2::ZERO => Form::Point(pen.place(DVec2::ZERO)).into(),
            _ if self.ellipse => pen.ellipse(area),
            _ if self.capsule => pen.capsule(area),
            _ => pen.rectangle(area),
        };
        level.add(Part::new(name, scope, figure), Unasked::Kept)
    }
}

fn classes<const N: usize>(names: [Option<&String>; N]) -> Box<[String]> {
    names.into_iter().flatten().filter(|name| !name.is_empty()).cloned().collect()
}

fn vector(point: &Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

fn no_tileset(cell: Cell) -> Complaint {
    Complaint::new(format!("tile {} is in no tileset", cell.gid()), "save it again from Tiled")
}
