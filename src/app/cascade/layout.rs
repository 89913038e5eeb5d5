//! Where the board and the figures around it go.

use egui::{Context, Rect, pos2};

use crate::app::screen::{bounds, position};
use crate::draw::Camera;
use crate::game::cascade::Board;

/// The least width of a column beside the board, and the most that it uses.
const COLUMN: (f32, f32) = (150.0, 250.0);
/// The heights of the bands above and below the board, where there is no room for columns.
const BANDS: (f32, f32) = (122.0, 122.0);
const MARGIN: f32 = 8.0;

pub struct Layout {
    /// It covers the window, and shows the whole board.
    pub camera: Camera,
    pub board: Rect,
    /// For the title and the score, and for the balls and the pegs.
    pub panels: [Rect; 2],
    /// The panels are beside the board, and not above and below it.
    pub has_columns: bool,
}

impl Layout {
    pub fn new(context: &Context, board: &Board) -> Self {
        let (window, arena) = (context.screen_rect(), board.scene().arena.size);
        let zoom_in = |room: Rect| (bounds(room).size() / arena).min_element();
        let between_columns = window.shrink2(egui::vec2(COLUMN.0 + 3.0 * MARGIN, MARGIN));
        let between_bands =
            Rect::from_min_max(window.min + egui::vec2(4.0, BANDS.0), window.max - egui::vec2(4.0, BANDS.1));
        let has_columns = zoom_in(between_columns) >= zoom_in(between_bands);
        let room = if has_columns { between_columns } else { between_bands };
        let mut camera = Camera { center: glam::DVec2::ZERO, zoom: zoom_in(room), viewport: bounds(window) };
        camera.pan(bounds(room).center() - camera.viewport.center());
        let board = Rect::from_center_size(room.center(), position(arena * camera.zoom).to_vec2());
        let panels = if has_columns {
            let gap = (0.1 * board.left()).clamp(2.0 * MARGIN, 36.0);
            let width = (board.left() - gap - MARGIN).min(COLUMN.1);
            [board.left() - gap - width, board.right() + gap]
                .map(|x| Rect::from_x_y_ranges(x..=x + width, board.y_range()))
        } else {
            let across = window.shrink(MARGIN).x_range();
            [
                Rect::from_min_max(pos2(across.min, MARGIN), pos2(across.max, board.top() - MARGIN)),
                Rect::from_min_max(pos2(across.min, board.bottom() + MARGIN), pos2(across.max, window.bottom())),
            ]
        };
        Self { camera, board, panels, has_columns }
    }
}
