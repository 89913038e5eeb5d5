//! A gesture of the pointer, from press to release.

use glam::DVec2;

use super::item::{anchor, moved, name_mut, pose};
use super::{Editor, Grip, ItemId, PaletteItem, Selection, Snap, figure};
use crate::scene::{Edit, Invalid, Item};

/// A drag in progress. Each move works from the items as they were at the press, so rounding never builds up.
#[derive(Clone, Debug)]
pub(crate) struct Drag {
    from: DVec2,
    purpose: Purpose,
}

#[derive(Clone, Debug)]
enum Purpose {
    /// `lead` is the anchor of the item that was grabbed: the one that lands on the grid.
    Move {
        items: Vec<(ItemId, Item)>,
        lead: DVec2,
    },
    Pull {
        id: ItemId,
        item: Item,
        grip: Grip,
        pixel: f64,
    },
    Place(PaletteItem),
    Enclose {
        kept: Selection,
    },
}

impl Drag {
    /// Moves the selection by `grabbed`, which becomes the selection if it was no part of it.
    pub fn moving(editor: &mut Editor, grabbed: ItemId, from: DVec2) -> Option<Self> {
        let lead = anchor(&grabbed.get(editor.scene())?);
        if !editor.selection.contains(&grabbed) {
            editor.selection = Selection::from([grabbed]);
        }
        Some(Self { from, purpose: Purpose::Move { items: editor.selected().collect(), lead } })
    }

    /// Pulls a handle of the one selected item, drawn when a pixel was `pixel` units wide.
    pub fn pulling(editor: &Editor, grip: Grip, from: DVec2, pixel: f64) -> Option<Self> {
        let (id, item) = editor.sole()?;
        Some(Self { from, purpose: Purpose::Pull { id, item, grip, pixel } })
    }

    /// Places a piece at its usual size; dragging on sizes it.
    pub fn placing(editor: &mut Editor, piece: PaletteItem, from: DVec2, snap: Snap) -> Result<Self, Invalid> {
        editor.add([piece.at(from, editor.scene().arena.size, snap)])?;
        Ok(Self { from, purpose: Purpose::Place(piece) })
    }

    /// Adds to the selection whatever has its middle in a box.
    pub fn enclosing(editor: &Editor, from: DVec2) -> Self {
        Self { from, purpose: Purpose::Enclose { kept: editor.selection.clone() } }
    }

    /// The fixed corner of the selection box, if this drag draws one.
    pub fn box_corner(&self) -> Option<DVec2> {
        matches!(self.purpose, Purpose::Enclose { .. }).then_some(self.from)
    }

    /// Follows the pointer to `to` at the simulation's `time`, and returns the figures to show beside it.
    pub fn follow(&self, editor: &mut Editor, to: DVec2, time: f64, snap: Snap) -> Result<String, Invalid> {
        match &self.purpose {
            Purpose::Move { items, lead } => {
                let target = snap.point(*lead + to - self.from);
                let shifted =
                    |(id, item): &(ItemId, Item)| Edit::Replace(id.index, moved(item.clone(), target - *lead));
                editor.apply(items.iter().map(shifted))?;
                Ok(format!("{}, {}", figure(target.x), figure(target.y)))
            }
            Purpose::Pull { id, item, grip, pixel } => {
                let mut item = item.clone();
                let pose = pose(&item, time);
                let figures = grip.pull(&mut item, to, pose, *pixel, snap);
                editor.apply([Edit::Replace(id.index, item)])?;
                Ok(figures.unwrap_or_default())
            }
            Purpose::Place(piece) => {
                let (mut item, figures) = piece.spanning(self.from, to, editor.scene().arena.size, snap);
                if let Some((id, mut placed)) = editor.sole() {
                    if let (Some(name), Some(given)) = (name_mut(&mut item), name_mut(&mut placed)) {
                        std::mem::swap(name, given);
                    }
                    editor.apply([Edit::Replace(id.index, item)])?;
                }
                Ok(figures)
            }
            Purpose::Enclose { kept } => {
                let (low, high, scene) = (self.from.min(to), self.from.max(to), editor.scene());
                let inside = |point: DVec2| point.clamp(low, high) == point;
                let enclosed = |id: &ItemId| id.get(scene).is_some_and(|item| inside(pose(&item, time).origin));
                editor.selection = ItemId::all(scene).filter(enclosed).chain(kept.iter().copied()).collect();
                Ok(format!("{} selected", editor.selection.len()))
            }
        }
    }
}
