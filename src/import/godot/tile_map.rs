//! The collision shapes of a `TileMap` or a `TileMapLayer`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base64::Engine;
use glam::{DAffine2, DVec2, IVec2};

use super::collision::{self, Filter, Material, Outline, Surface};
use super::object::{Object, matrix};
use super::project::Project;
use super::syntax::Value;
use crate::diagnostic::Diagnostic;
use crate::import::figure::Pen;
use crate::import::level::Caveat;
use crate::import::source::Referred;

/// One collision shape of one cell.
pub(super) struct CellShape<'a> {
    pub cell: IVec2,
    pub outline: Outline,
    pub surface: Surface,
    pub caveats: &'a [Caveat],
}

/// One collision shape of a tile, in a cell whose top left corner is at the origin.
struct TileShape {
    geometry: Referred<Geometry>,
    transform: DAffine2,
    /// If it is one-way, the frame from whose top it stops things.
    one_way: Option<DAffine2>,
    surface: Surface,
    caveats: Vec<Caveat>,
}

enum Geometry {
    Polygon(Vec<DVec2>),
    Resource(Object),
}

/// Which tile a cell shows, and its flips: four words that each version reads in its own way.
type Tile = [u16; 4];

/// Hands `add` each shape of each cell, unless the map as a whole cannot be read.
pub(super) fn shapes(
    map: &Object,
    transform: DAffine2,
    project: &mut Project<'_>,
    add: &mut dyn FnMut(CellShape<'_>) -> Result<(), Diagnostic>,
) -> Result<Referred<()>, Diagnostic> {
    let tile_set = match project.resource_of(map, "tile_set")? {
        Some(Ok(tile_set)) => tile_set,
        Some(Err(why)) => return Ok(Err(why)),
        None => return Ok(Ok(())),
    };
    let is_godot_3 = map.is_godot_3();
    let is_plain = match is_godot_3 {
        true => {
            let options = ["mode", "cell_half_offset", "cell_tile_origin", "centered_textures", "compatibility_mode"];
            options.iter().all(|option| map.find(option).is_none())
        }
        false => tile_set.number("tile_shape", 0.0)? == 0.0,
    };
    if !is_plain {
        return Ok(Err("only tile maps with a plain square grid are read".into()));
    }
    if map.class == "TileMap" && map.number("format", 0.0)? != if is_godot_3 { 1.0 } else { 2.0 } {
        return Ok(Err("its cells are in an older format; save it again from Godot".into()));
    }
    if !map.flag("collision_enabled", true)? || !map.flag("enabled", true)? {
        return Ok(Err("disabled".into()));
    }
    let size = match is_godot_3 {
        true => map.vector("cell_size", DVec2::splat(64.0))?,
        false => tile_set.vector("tile_size", DVec2::splat(16.0))?,
    };
    let (mut reader, mut tiles) = (TileReader { map, tile_set, size, project }, HashMap::new());
    for (packed, is_enabled) in layers(map)? {
        for bytes in packed.as_chunks::<12>().0 {
            let [x, y, tile @ ..]: [u16; 6] =
                std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]));
            let shapes = match tiles.entry(tile) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) if is_godot_3 => new.insert(reader.of_godot_3(tile)?),
                Entry::Vacant(new) => new.insert(reader.of_godot_4(tile)?),
            };
            let cell = IVec2::new((x as i16).into(), (y as i16).into());
            for shape in shapes {
                let corner = transform * DAffine2::from_translation(cell.as_dvec2() * size);
                let outline = if is_enabled { shape.outline(corner)? } else { Err("its layer is disabled".into()) };
                add(CellShape { cell, outline, surface: shape.surface, caveats: &shape.caveats })?;
            }
        }
    }
    Ok(Ok(()))
}

/// The cells of each layer, at 12 bytes each, and whether that layer is enabled.
fn layers(map: &Object) -> Result<Vec<(Vec<u8>, bool)>, Diagnostic> {
    let bytes = |value: Value<'_>| match value.parts().next().and_then(Value::text) {
        Some(text) => base64::engine::general_purpose::STANDARD.decode(&*text).ok(),
        None => value.parts().map(|byte| byte.number().map(|byte| byte as u8)).collect(),
    };
    let words = |value: Value<'_>| {
        value.parts().try_fold(Vec::new(), |mut bytes, word| {
            bytes.extend((word.number()? as i64 as u32).to_le_bytes());
            Some(bytes)
        })
    };
    let mut own: Vec<u8> = map.get("tile_map_data", "an array of bytes", bytes)?.unwrap_or_default();
    // The first two bytes give the format.
    own.drain(..own.len().min(2));
    let mut layers = vec![(own, true)];
    let keys = map.layers().flat_map(|(_, section)| section.properties());
    let mut prefixes: Vec<_> = keys.filter_map(|(key, _)| key.strip_suffix("tile_data")).collect();
    prefixes.sort_unstable();
    prefixes.dedup();
    for prefix in prefixes {
        let cells = map.get(&format!("{prefix}tile_data"), "an array of whole numbers", words)?;
        layers.push((cells.unwrap_or_default(), map.flag(&format!("{prefix}enabled"), true)?));
    }
    Ok(layers)
}

impl TileShape {
    /// In the cell whose top left corner has the frame `corner`.
    fn outline(&self, corner: DAffine2) -> Result<Outline, Diagnostic> {
        let outline = match &self.geometry {
            Ok(Geometry::Polygon(points)) => {
                Ok((vec![Pen::filling(corner * self.transform).polygon(points.iter().copied())], None))
            }
            Ok(Geometry::Resource(shape)) => collision::shape(shape, corner * self.transform)?,
            Err(why) => Err(why.clone()),
        };
        Ok(match self.one_way {
            Some(frame) => collision::one_way(outline, (corner * frame).transform_vector2(DVec2::Y)),
            None => outline,
        })
    }
}

struct TileReader<'a, 'b> {
    map: &'a Object,
    tile_set: Object,
    /// Of a cell.
    size: DVec2,
    project: &'a mut Project<'b>,
}

impl TileReader<'_, '_> {
    fn of_godot_4(&mut self, [source, column, row, alternative]: Tile) -> Result<Vec<TileShape>, Diagnostic> {
        let upright = DAffine2::from_translation(self.size / 2.0);
        let transform = upright * flips(alternative >> 12);
        let left_out = |why: String| {
            let (one_way, surface, caveats) = Default::default();
            Ok(vec![TileShape { geometry: Err(why), transform, one_way, surface, caveats }])
        };
        let atlas = match self.project.resource_of(&self.tile_set, &format!("sources/{source}"))? {
            Some(Ok(atlas)) if atlas.class == "TileSetAtlasSource" => atlas,
            Some(Ok(_)) => return left_out("tiles that are scenes are not read".into()),
            Some(Err(why)) => return left_out(why),
            None => return Ok(Vec::new()),
        };
        let layers = (0..).map(|layer: u32| format!("physics_layer_{layer}/"));
        let mut shapes = Vec::new();
        for layer in layers.take_while(|layer| self.tile_set.find(&format!("{layer}collision_layer")).is_some()) {
            let (own, mut caveats) = (format!("{column}:{row}/{}/{layer}", alternative & 0xfff), Vec::new());
            let material =
                Material::at(&self.tile_set, &format!("{layer}physics_material"), self.project, &mut caveats)?;
            let surface = Surface { material, filter: Filter::of(&self.tile_set, &layer)? };
            caveats.extend(collision::conveyor(&atlas, &own));
            let polygons = (0..).map(|index: u32| format!("{own}polygon_{index}/"));
            for polygon in polygons.take_while(|polygon| atlas.find(&format!("{polygon}points")).is_some()) {
                let geometry = Ok(Geometry::Polygon(atlas.vectors(&format!("{polygon}points"))?));
                let one_way = atlas.flag(&format!("{polygon}one_way"), false)?.then_some(upright);
                shapes.push(TileShape { geometry, transform, one_way, surface, caveats: caveats.clone() });
            }
        }
        Ok(shapes)
    }

    fn of_godot_3(&mut self, [low, high, column, row]: Tile) -> Result<Vec<TileShape>, Diagnostic> {
        let (tile, flips) = (u32::from(low) | u32::from(high & 0x1fff) << 16, flips(high >> 13));
        let Some((file, list)) = self.tile_set.find(&format!("{tile}/shapes")) else { return Ok(Vec::new()) };
        let is_single = self.tile_set.number(&format!("{tile}/tile_mode"), 0.0)? == 0.0;
        let region =
            self.tile_set.get(&format!("{tile}/region"), "a Rect2", |region| region.vectors()?.get(1).copied())?;
        let size = match is_single {
            true => region.filter(|&size| size != DVec2::ZERO).unwrap_or(self.size),
            false => self.tile_set.vector(&format!("{tile}/autotile/tile_size"), self.size)?,
        };
        // The image flips within its own box, whose top left corner stays at the cell's.
        let center = flips.transform_vector2(size).abs() / 2.0;
        let image = DAffine2::from_translation(center) * flips * DAffine2::from_translation(-size / 2.0);
        let usual = Material::default();
        let material = Material {
            bounce: self.map.number("collision_bounce", usual.bounce)?,
            friction: self.map.number("collision_friction", usual.friction)?,
        };
        let surface =
            Surface { material: Some(material).filter(|&own| own != usual), filter: Filter::of(self.map, "")? };
        let caveat = "its shapes are its parent's, but are given the map's own layers and material";
        let caveats = Vec::from_iter(self.map.has("collision_use_parent").then(|| caveat.into()));
        let mut shapes = Vec::new();
        for entry in list.parts() {
            let member = |name: &str| entry.members().find(|(key, _)| key == name).map(|(_, value)| value);
            let subtile = member("autotile_coord").and_then(Value::vector).unwrap_or_default();
            if !is_single && subtile != DVec2::new(column.into(), row.into()) {
                continue;
            }
            let Some(shape) = self.project.resource(file, member("shape").unwrap_or(entry))? else { continue };
            let transform = image * member("shape_transform").and_then(matrix).unwrap_or_default();
            let one_way = (member("one_way").and_then(Value::flag) == Some(true)).then_some(transform);
            let geometry = shape.map(Geometry::Resource);
            shapes.push(TileShape { geometry, transform, one_way, surface, caveats: caveats.clone() });
        }
        Ok(shapes)
    }
}

/// From the lowest bit: flip x, flip y, and before either, transpose.
fn flips(bits: u16) -> DAffine2 {
    let sign = |bit: u16| if bits & bit == 0 { 1.0 } else { -1.0 };
    let (x_axis, y_axis) = if bits & 4 == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
    DAffine2::from_scale(DVec2::new(sign(1), sign(2))) * DAffine2::from_cols(x_axis, y_axis, DVec2::ZERO)
}
