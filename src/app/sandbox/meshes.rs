//! The mesh view: the arguments of the floor's mesh and of the selected polygon's, on sliders.

use glam::DVec2;

use super::form::{Form, muted};
use crate::draw::{Canvas, Color, FloorGrid, Pen, moment, palette, wireframe};
use crate::editor::{PaletteItem, Snap};
use crate::mesh::ngon;
use crate::scene::{Item, Reflector, Shape};
use crate::workbench::{ItemId, Refusal, Workbench};

const MAX_CELLS: u16 = 500;
const MAX_SIDES: u32 = 256;

pub(super) struct Meshes {
    pub floor: FloorGrid,
    pub wireframe: bool,
    /// Of the selected polygon's inner and outer vertices.
    colors: [Color; 2],
    arena: DVec2,
}

impl Meshes {
    pub fn new(arena: DVec2) -> Self {
        // Coarser than the usual floor, to leave room for the numbers of the vertices.
        let cell = 4.0 * Snap::to_grid(arena).step;
        let cells = (arena / cell).ceil();
        let floor = centred(FloorGrid { columns: cells.x as u16, rows: cells.y as u16, cell, offset: DVec2::ZERO });
        Self { floor, wireframe: true, colors: [palette::VIOLET, palette::AMBER], arena }
    }

    /// Gives the sliders something to act on, if the scene has it.
    pub fn select_a_polygon(bench: &mut Workbench) {
        if selected_polygon(bench).is_none() {
            let mut ids = bench.items().map(|(id, _)| id);
            let first = ids.find(|&id| bench.item(id).and_then(polygon).is_some());
            drop(ids);
            bench.select(first);
        }
    }

    pub fn fields(&mut self, form: &mut Form<'_>, bench: &mut Workbench) -> Result<(), Refusal> {
        form.switch("Wireframe", "Edges, vertex numbers and normals.", &mut self.wireframe);
        let edited = match selected_polygon(bench) {
            Some((id, mut polygon)) => {
                self.polygon_fields(form, &mut polygon);
                bench.replace([(id, Item::Reflector(polygon))])
            }
            None => {
                form.heading("Polygon");
                form.ui.label("Select a regular polygon in the arena to reshape its mesh.");
                let new = PaletteItem::Polygon.at(DVec2::ZERO, self.arena, Snap::to_grid(self.arena));
                if form.ui.button("Add one").clicked() { bench.add(vec![new]) } else { Ok(()) }
            }
        };
        self.floor_fields(form);
        edited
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

    fn polygon_fields(&mut self, form: &mut Form<'_>, polygon: &mut Reflector) {
        let Reflector { name, shape: Shape::Polygon { radius, sides, .. }, thickness, .. } = polygon else { return };
        let span = self.arena.min_element();
        form.heading(&format!("Polygon “{name}”"));
        form.slider("Sides", "With enough of them it is a circle.", sides, 3..=MAX_SIDES);
        form.slider("Radius", "From the centre to a vertex.", radius, span / 25.0..=span / 2.0);
        *thickness = thickness.min(2.0 * *radius);
        form.slider("Thickness", "0 is a filled fan; more is an outline.", thickness, 0.0..=2.0 * *radius);
        form.row("Colours", "Of the inner and the outer vertices, in this view.", |ui| {
            let [inner, outer] = self.colors.each_mut().map(|color| {
                let [red, green, blue, _] = color.0;
                let mut channels = [red, green, blue];
                let response = ui.color_edit_button_srgb(&mut channels);
                color.0[..3].copy_from_slice(&channels);
                response
            });
            inner | outer
        });
        let mesh = ngon(*sides, *radius, *thickness, self.colors[0], self.colors[1]);
        form.ui.label(muted(counts(mesh.vertices.len(), mesh.indices.len())));
    }

    /// Tints the selected polygon with the colours of its vertices.
    pub fn draw(&self, canvas: &mut Canvas, bench: &Workbench) -> Option<()> {
        let (id, polygon) = selected_polygon(bench)?;
        let pose = bench.pose(id, moment(bench.world(), bench.between()))?;
        let mesh = wireframe::mesh_of(&polygon, pose, canvas.camera().zoom, self.colors.map(|color| color.faded(0.6)))?;
        canvas.mesh(&mesh);
        if self.wireframe {
            wireframe::draw(canvas, &mesh, Pen::new(palette::TEXT, 1.0));
        }
        Some(())
    }
}

fn polygon(item: Item) -> Option<Reflector> {
    match item {
        Item::Reflector(reflector @ Reflector { shape: Shape::Polygon { .. }, .. }) => Some(reflector),
        _ => None,
    }
}

fn selected_polygon(bench: &Workbench) -> Option<(ItemId, Reflector)> {
    bench.sole().and_then(|(id, item)| Some((id, polygon(item)?)))
}

fn centred(grid: FloorGrid) -> FloorGrid {
    FloorGrid { offset: DVec2::new(-f64::from(grid.columns), f64::from(grid.rows)) * grid.cell / 2.0, ..grid }
}

fn counts(vertices: usize, indices: usize) -> String {
    format!("{vertices} vertices, {indices} indices")
}
