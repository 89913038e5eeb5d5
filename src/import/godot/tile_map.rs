//! The collision shapes of a `TileMap` or a `TileMapLayer`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base64::Engine;
use glam::{DAffine2, DVec2, IVec2};

use super::collision::{self, Material, Outline};
use super::object::{Object, matrix};
use super::project::Project;
use super::syntax::Value;
use crate::diagnostic::Diagnostic;
use crate::import::figure::Pen;
use crate::import::source::Referred;

/// One collision shape of one cell.
pub(super) struct CellShape {
    pub cell: IVec2,
    pub outline: Outline,
    pub material: Option<Material>,
}

/// A cell as both versions pack it: its column and row, and four words that each reads in its own way.
type Cell = (IVec2, [u16; 4]);

/// Hands `add` each shape of each cell, unless the map as a whole cannot be read.
pub(super) fn shapes(
    map: &Object,
    transform: DAffine2,
    project: &mut Project<'_>,
    add: &mut dyn FnMut(CellShape) -> Result<(), Diagnostic>,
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
    let mut tiles = Tiles { map, tile_set, transform, project, sources: HashMap::new() };
    for cell in cells(map)? {
        let shapes = if is_godot_3 { tiles.of_godot_3(cell)? } else { tiles.of_godot_4(cell)? };
        shapes.into_iter().try_for_each(&mut *add)?;
    }
    Ok(Ok(()))
}

fn cells(map: &Object) -> Result<Vec<Cell>, Diagnostic> {
    let bytes = |value: &Value| match value.parts() {
        [Value::Text(text)] => base64::engine::general_purpose::STANDARD.decode(text).ok(),
        _ => Some(value.numbers()?.into_iter().map(|byte| byte as u8).collect()),
    };
    // The first two bytes give the format.
    let mut packed: Vec<u8> =
        map.get("tile_map_data", "an array of bytes", bytes)?.into_iter().flatten().skip(2).collect();
    let mut keys: Vec<_> = map.layers().flat_map(|(_, section)| section.properties.keys()).collect();
    keys.sort();
    keys.dedup();
    for key in keys.into_iter().filter(|key| key.ends_with("tile_data")) {
        let numbers = map.get(key, "an array of whole numbers", Value::numbers)?.unwrap_or_default();
        packed.extend(numbers.into_iter().flat_map(|number| (number as i64 as u32).to_le_bytes()));
    }
    let words: Vec<_> = packed.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    let cell = |&[x, y, rest @ ..]: &[u16; 6]| (IVec2::new((x as i16).into(), (y as i16).into()), rest);
    Ok(words.as_chunks().0.iter().map(cell).collect())
}

struct Tiles<'a, 'b> {
    map: &'a Object,
    tile_set: Object,
    transform: DAffine2,
    project: &'a mut Project<'b>,
    sources: HashMap<u16, Option<Referred<Object>>>,
}

impl Tiles<'_, '_> {
    fn of_godot_4(&mut self, (cell, [source, column, row, alternative]): Cell) -> Result<Vec<CellShape>, Diagnostic> {
        if let Entry::Vacant(entry) = self.sources.entry(source) {
            entry.insert(self.project.resource_of(&self.tile_set, &format!("sources/{source}"))?);
        }
        let left_out = |reason: &str| Ok(vec![CellShape { cell, outline: Err(reason.into()), material: None }]);
        let atlas = match &self.sources[&source] {
            Some(Ok(atlas)) if atlas.class == "TileSetAtlasSource" => atlas,
            Some(Ok(_)) => return left_out("tiles that are scenes are not read"),
            Some(Err(why)) => return left_out(why),
            None => return Ok(Vec::new()),
        };
        let center = (cell.as_dvec2() + 0.5) * self.tile_set.vector("tile_size", DVec2::splat(16.0))?;
        let upright = self.transform * DAffine2::from_translation(center);
        let pen = Pen::filling(upright * flips(alternative >> 12));
        let has_layer = |layer: &u32| self.tile_set.find(&format!("physics_layer_{layer}/collision_layer")).is_some();
        let mut shapes = Vec::new();
        for layer in (0..).take_while(has_layer) {
            let material =
                self.project.resource_of(&self.tile_set, &format!("physics_layer_{layer}/physics_material"))?;
            let material = material.and_then(Result::ok).as_ref().map(Material::of).transpose()?;
            let polygon =
                |index| format!("{column}:{row}/{}/physics_layer_{layer}/polygon_{index}", alternative & 0xfff);
            for polygon in (0..).map(polygon).take_while(|polygon| atlas.find(&format!("{polygon}/points")).is_some()) {
                let outline = Ok((vec![pen.polygon(atlas.vectors(&format!("{polygon}/points"))?)], None));
                let is_one_way = atlas.flag(&format!("{polygon}/one_way"), false)?;
                let outline = if is_one_way { collision::one_way(outline, upright) } else { outline };
                shapes.push(CellShape { cell, outline, material });
            }
        }
        Ok(shapes)
    }

    fn of_godot_3(&mut self, (cell, [low, high, column, row]): Cell) -> Result<Vec<CellShape>, Diagnostic> {
        let (tile, flips) = (u32::from(low) | u32::from(high & 0x1fff) << 16, flips(high >> 13));
        let Some((file, list)) = self.tile_set.find(&format!("{tile}/shapes")) else { return Ok(Vec::new()) };
        let cell_size = self.map.vector("cell_size", DVec2::splat(64.0))?;
        let is_single = self.tile_set.number(&format!("{tile}/tile_mode"), 0.0)? == 0.0;
        let region =
            self.tile_set.get(&format!("{tile}/region"), "a Rect2", |region| region.vectors()?.get(1).copied())?;
        let size = match is_single {
            true => region.filter(|&size| size != DVec2::ZERO).unwrap_or(cell_size),
            false => self.tile_set.vector(&format!("{tile}/autotile/tile_size"), cell_size)?,
        };
        // The image flips within its own box, whose top left corner stays at the cell's.
        let center = cell.as_dvec2() * cell_size + flips.transform_vector2(size).abs() / 2.0;
        let image =
            self.transform * DAffine2::from_translation(center) * flips * DAffine2::from_translation(-size / 2.0);
        let material = Material {
            bounce: self.map.number("collision_bounce", Material::DEFAULT.bounce)?,
            friction: self.map.number("collision_friction", Material::DEFAULT.friction)?,
        };
        let mut shapes = Vec::new();
        for entry in list.parts() {
            let member = |name: &str| entry.members().find(|(key, _)| key == name).map(|(_, value)| value);
            let subtile = member("autotile_coord").and_then(Value::vector).unwrap_or_default();
            if !is_single && subtile != DVec2::new(column.into(), row.into()) {
                continue;
            }
            let transform = image * member("shape_transform").and_then(matrix).unwrap_or_default();
            let mut outline = match self.project.resource(file, member("shape").unwrap_or(entry))? {
                Some(Ok(shape)) => collision::shape(&shape, transform)?,
                Some(Err(why)) => Err(why),
                None => continue,
            };
            if member("one_way").and_then(Value::flag) == Some(true) {
                outline = collision::one_way(outline, transform);
            }
            shapes.push(CellShape { cell, outline, material: Some(material).filter(|&own| own != Material::DEFAULT) });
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
