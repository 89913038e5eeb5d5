//! Copy and paste. The clipboard holds a scene file, so it works between windows and with a text editor.

use glam::DVec2;

use super::{Editor, ItemId, Snap, item};
use crate::scene::{Invalid, Item, Scene};

impl Editor {
    /// The selection as the text of a scene, unless it is empty.
    pub fn copy(&self) -> Option<String> {
        let mut clip = Scene { name: "clipboard".into(), arena: self.scene.arena, ..Scene::default() };
        for (_, item) in self.selected() {
            match item {
                Item::Reflector(reflector) => clip.reflectors.push(reflector),
                Item::Zone(zone) => clip.zones.push(zone),
                Item::Missile(shot) => clip.missiles.push(shot),
                Item::Emitter(emitter) => clip.emitters.push(emitter),
            }
        }
        (!self.selection.is_empty()).then(|| clip.to_toml())
    }

    /// Adds the items of `clip` around `point`, and selects them.
    pub fn paste(&mut self, clip: &Scene, point: DVec2, snap: Snap) -> Result<(), Invalid> {
        let items = || ItemId::all(clip).filter_map(|id| id.get(clip));
        let offset = snap.point(point - item::middle(items()));
        self.add(items().map(|item| item::moved(item, offset)))
    }
}
