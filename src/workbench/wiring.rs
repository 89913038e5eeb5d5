//! Edits to a scene's controls and reactions. A wire goes by its index among [`Wire::all`].

use super::{ItemId, Refusal, Workbench};
use crate::editor::{Fitting, Wire, item};
use crate::scene::{Edit, Item, Scene};

impl Workbench {
    /// The wires, as an edit finds them.
    pub fn wires(&self) -> Vec<Wire> {
        Wire::all(self.scene_to_edit())
    }

    /// Adds a wire after the others of its kind, and returns its index.
    pub fn add_wire(&mut self, wire: Wire) -> Result<usize, Refusal> {
        let mut wires = self.wires();
        let index = if matches!(wire, Wire::Control(_)) { self.scene_to_edit().controls.len() } else { wires.len() };
        wires.insert(index, wire);
        self.set_wires(wires).map(|()| index)
    }

    /// Puts another wire in the place of one, or with `None` takes it out.
    pub fn replace_wire(&mut self, index: usize, new: Option<Wire>) -> Result<(), Refusal> {
        let mut wires = self.wires();
        if index < wires.len() {
            wires.splice(index..=index, new);
        }
        self.set_wires(wires)
    }

    /// Adds the likeliest reaction from one item to another, where `None` is the floor, and returns its index.
    pub fn connect(&mut self, from: Option<ItemId>, to: Option<ItemId>) -> Result<usize, Refusal> {
        let from = from.map(|id| self.named(id)).transpose()?;
        let to = to.map(|id| self.named(id)).transpose()?;
        self.add_wire(Wire::between(from.as_ref(), to.as_ref()))
    }

    /// Gives the player the likeliest control of an item, if it can have one, and returns its index.
    pub fn add_control(&mut self, id: ItemId) -> Result<Option<usize>, Refusal> {
        let control = Wire::control_of(&self.named(id)?, self.scene_to_edit());
        control.map(|control| self.add_wire(control)).transpose()
    }

    /// Gives a fitting that has just been `placed` its wire, and the first of a table's the physics that it needs.
    pub(super) fn fit(&mut self, fitting: Fitting, placed: &Item) -> Result<(), Refusal> {
        if let Some((settings, material, news)) = fitting.physics(self.scene_to_edit()) {
            self.set_settings(settings)?;
            material.map_or(Ok(()), |material| self.set_material(material))?;
            self.tell(format!("{news} Its settings can change that."));
        }
        self.set_wires(joined(self.wires(), [fitting.wire(placed, self.scene_to_edit())]))
    }

    fn set_wires(&mut self, wires: Vec<Wire>) -> Result<(), Refusal> {
        self.set_settings(Wire::store(wires, self.scene_to_edit().settings()))
    }

    /// An item, which is first given a name if it has none.
    fn named(&mut self, id: ItemId) -> Result<Item, Refusal> {
        let item = item::named(self.item_to_edit(id).ok_or(Refusal::Deleted)?, self.scene_to_edit());
        self.replace([(id, item.clone())]).map(|()| item)
    }
}

/// `wires`, and those of the `new` ones that are not among them.
pub(super) fn joined(mut wires: Vec<Wire>, new: impl IntoIterator<Item = Wire>) -> Vec<Wire> {
    let new: Vec<_> = new.into_iter().filter(|wire| !wires.contains(wire)).collect();
    wires.extend(new);
    wires
}

/// The edit that gives `scene` these wires, if it has others.
pub(super) fn rewired(scene: &Scene, wires: Vec<Wire>) -> Option<Edit> {
    (wires != Wire::all(scene)).then(|| Edit::Settings(Wire::store(wires, scene.settings())))
}
