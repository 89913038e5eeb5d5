//! Where a map's cells and objects are drawn.

use glam::{DAffine2, DVec2, I64Vec2};

use super::document::{Map, Whole};
use crate::diagnostic::{Complaint, quoted};
use crate::geometry::Aabb;
use crate::import::figure::{Figure, Pen};

#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The size of a cell.
    pub tile: DVec2,
    /// Columns and rows.
    cells: DVec2,
    layout: Layout,
}

#[derive(Clone, Copy)]
enum Layout {
    Orthogonal,
    Isometric,
    /// Every other line along `axis` is pushed half a cell aside: those whose number is `parity` modulo 2.
    Staggered {
        axis: usize,
        parity: i64,
        side: f64,
        is_hexagonal: bool,
    },
}

impl Grid {
    pub fn of(map: &Map) -> Result<Self, Complaint> {
        let layout = match map.orientation.as_str() {
            "orthogonal" => Layout::Orthogonal,
            "isometric" => Layout::Isometric,
            kind @ ("staggered" | "hexagonal") => Layout::Staggered {
                axis: usize::from(map.staggeraxis != "x"),
                parity: i64::from(map.staggerindex != "even"),
                side: if kind == "hexagonal" { map.hexsidelength.0.into() } else { 0.0 },
                is_hexagonal: kind == "hexagonal",
            },
            other => {
                let problem = format!("the orientation {} is not supported", quoted(other));
                return Err(Complaint::new(problem, "use orthogonal, isometric, staggered or hexagonal"));
            }
        };
        let pair = |x: Whole<u32>, y: Whole<u32>| DVec2::new(x.0.into(), y.0.into());
        Ok(Self { tile: pair(map.tilewidth, map.tileheight), cells: pair(map.width, map.height), layout })
    }

    /// A single isometric cell, as a tileset's collision shapes may be drawn in.
    pub fn diamond(tile: DVec2) -> Self {
        Self { tile, cells: DVec2::ONE, layout: Layout::Isometric }
    }

    pub fn is_isometric(&self) -> bool {
        matches!(self.layout, Layout::Isometric)
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.layout, Layout::Staggered { is_hexagonal: true, .. })
    }

    /// The map, if it is not infinite.
    pub fn page(&self) -> Aabb {
        let last = self.cells.as_i64vec2() - 1;
        let ends = |axis: usize| [0, 1, last[axis] - 1, last[axis]].map(|line| line.min(last[axis]).max(0));
        let corners = ends(0).into_iter().flat_map(|column| ends(1).map(|row| I64Vec2::new(column, row)));
        corners.map(|cell| self.cell(cell)).fold(Aabb::of_size(DVec2::ZERO), Aabb::union)
    }

    /// The box around a cell.
    pub fn cell(&self, cell: I64Vec2) -> Aabb {
        let min = match self.layout {
            Layout::Orthogonal => cell.as_dvec2() * self.tile,
            Layout::Isometric => {
                self.projection().transform_point2(cell.as_dvec2() * self.tile.y) - self.tile * DVec2::X / 2.0
            }
            Layout::Staggered { axis, parity, side, .. } => {
                let mut min = cell.as_dvec2() * self.tile;
                min[axis] = cell[axis] as f64 * (self.tile[axis] + side) / 2.0;
                min[1 - axis] += f64::from(cell[axis].rem_euclid(2) == parity) * self.tile[1 - axis] / 2.0;
                min
            }
        };
        Aabb { min, max: min + self.tile }
    }

    /// The outline of the cell whose box is `area`: that box, a diamond or a hexagon.
    pub fn outline(&self, area: Aabb, pen: Pen) -> Figure {
        let (axis, side) = match self.layout {
            Layout::Orthogonal => return pen.rectangle(area),
            Layout::Isometric => (0, 0.0),
            Layout::Staggered { axis, side, .. } => (axis, side),
        };
        let (tip, flank) = (DVec2::AXES[axis] * self.tile / 2.0, DVec2::AXES[1 - axis] * self.tile / 2.0);
        let half_side = DVec2::AXES[axis] * side / 2.0;
        let corners = [tip, flank + half_side, flank - half_side, -tip, -flank - half_side, half_side - flank];
        pen.polygon(corners.map(|corner| area.center() + corner))
    }

    /// From objects' coordinates to pixels. In an isometric map they run along the cells' sides, a cell's height to each.
    pub fn projection(&self) -> DAffine2 {
        if !self.is_isometric() {
            return DAffine2::IDENTITY;
        }
        let (side, top) = (self.tile / self.tile.y / 2.0, DVec2::X * self.cells.y * self.tile.x / 2.0);
        DAffine2::from_cols(side, side.with_x(-side.x), top)
    }
}
