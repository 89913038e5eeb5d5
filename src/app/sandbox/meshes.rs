//! The mesh view: the arguments of the two procedural meshes, on sliders.

use glam::DVec2;

use super::form::{Form, muted};
use crate::draw::{Canvas, Color, FloorGrid, Pen, palette, wireframe};
use crate::editor::Snap;
use crate::mesh::{Mesh, ngon};

const MAX_CELLS: u16 = 500;
const MAX_SIDES: u32 = 256;

/// The floor's grid, and a specimen polygon that stands in the middle of the arena.
pub(super) struct Meshes {
    pub floor: FloorGrid,
    pub wireframe: bool,
    specimen: bool,
    sides: u32,
    radius: f64,
    thickness: f64,
    inner: Color,
    outer: Color,
    arena: DVec2,
}

impl Meshes {
    pub fn new(arena: DVec2) -> Self {
        // Coarser than the usual floor, to leave room for the numbers of the vertices.
        let cell = 4.0 * Snap::to_grid(arena).step;
        let cells = (arena / cell).ceil();
        let floor = FloorGrid { columns: cells.x as u16, rows: cells.y as u16, cell, offset: DVec2::ZERO };
        let radius = arena.min_element() / 4.0;
        let (inner, outer) = (palette::VIOLET, palette::AMBER);
        let floor = centred(floor);
        Self { floor, wireframe: true, specimen: true, sides: 7, radius, thickness: radius / 3.0, inner, outer, arena }
    }

    pub fn fields(&mut self, form: &mut Form<'_>) {
        form.switch("Wireframe", "Edges, vertex numbers and normals.", &mut self.wireframe);
        self.floor_fields(form);
        self.polygon_fields(form);
    }

    fn floor_fields(&mut self, form: &mut Form<'_>) {
        let (span, floor) = (self.arena.max_element(), &mut self.floor);
        form.heading("Floor");
        form.slider("Width", "Cells across.", &mut floor.columns, 1..=MAX_CELLS);
        form.slider("Height", "Cells down.", &mut floor.rows, 1..=MAX_CELLS);
        form.slider("Cell size", "The side of a cell.", &mut floor.cell, span / 1000.0..=span / 4.0);
        form.slider("Offset x", "Where vertex 0, the top left one, is.", &mut floor.offset.x, -span..=span);
        form.slider("Offset y", "Where vertex 0, the top left one, is.", &mut floor.offset.y, -span..=span);
        if form.row("", "Size and centre these cells to fill the arena.", |ui| ui.button("Fit the arena")).clicked() {
            floor.cell = (self.arena / DVec2::new(floor.columns.into(), floor.rows.into())).min_element();
            *floor = centred(*floor);
        }
        let (columns, rows) = (usize::from(floor.columns), usize::from(floor.rows));
        form.ui.label(muted(counts((columns + 1) * (rows + 1), 6 * columns * rows)));
    }

    fn polygon_fields(&mut self, form: &mut Form<'_>) {
        let span = self.arena.min_element();
        form.heading("N-gon");
        form.switch("Specimen", "Show one to experiment on. Missiles ignore it.", &mut self.specimen);
        if !self.specimen {
            return;
        }
        form.slider("Sides", "With enough of them it is a circle.", &mut self.sides, 3..=MAX_SIDES);
        form.slider("Radius", "From the centre to a vertex.", &mut self.radius, span / 25.0..=span / 2.0);
        form.slider(
            "Thickness",
            "0 is a filled fan; more is an outline.",
            &mut self.thickness,
            0.0..=2.0 * self.radius,
        );
        form.row("Colours", "Of the inner and the outer vertices.", |ui| {
            let mut swatch = |color: &mut Color| {
                let [red, green, blue, _] = color.0;
                let mut channels = [red, green, blue];
                let response = ui.color_edit_button_srgb(&mut channels);
                color.0[..3].copy_from_slice(&channels);
                response
            };
            swatch(&mut self.inner) | swatch(&mut self.outer)
        });
        let mesh = self.polygon();
        form.ui.label(muted(counts(mesh.vertices.len(), mesh.indices.len())));
    }

    fn polygon(&self) -> Mesh {
        ngon(self.sides, self.radius, self.thickness, self.inner, self.outer)
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if self.specimen {
            let mesh = self.polygon();
            canvas.mesh(&mesh);
            if self.wireframe {
                wireframe::draw(canvas, &mesh, Pen::new(palette::TEXT, 1.0));
            }
        }
    }
}

fn centred(grid: FloorGrid) -> FloorGrid {
    FloorGrid { offset: DVec2::new(-f64::from(grid.columns), f64::from(grid.rows)) * grid.cell / 2.0, ..grid }
}

fn counts(vertices: usize, indices: usize) -> String {
    format!("{vertices} vertices, {indices} indices")
}
