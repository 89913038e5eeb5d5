//! What a drag in the arena does.

use crate::editor::PaletteItem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Shoot,
    Select,
    Place(PaletteItem),
    Pen,
    Probe,
    Ruler,
    Protractor,
}

impl Tool {
    /// One line on how to use it.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Shoot => "Drag on the floor to shoot  ·  drag a shape to move it  ·  scroll to zoom  ·  F1 for help",
            Self::Select => "Drag a box to select  ·  Shift adds to the selection",
            Self::Place(PaletteItem::Emitter | PaletteItem::Missile) => {
                "Drag to place and aim  ·  hold Shift to place several"
            }
            Self::Place(_) => "Click to place, or drag to size  ·  hold Shift to place several",
            Self::Pen => {
                "Click for corners, or drag to draw  ·  end on the first point for a polygon, or press Enter for a chain"
            }
            Self::Probe => "Drag the point around a zone: inside, the four triangles add up to its area",
            Self::Ruler => "Drag a line, or click a wall or a missile's path  ·  then drag the point",
            Self::Protractor => "Drag from the vertex along one arm  ·  then drag any of the three points",
        }
    }
}
