//! The ways in to a playable table.

use crate::diagnostic::Diagnostic;
use crate::gallery::{self, Bundled};
use crate::link::Link;
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::workbench::Source;

/// The field with the names that a player has typed, one to a line.
const NAMES: &str = "names";
/// The most names in a race, and the most characters in one.
const MAX_NAMES: usize = 60;
const MAX_NAME: usize = 24;

#[derive(Clone)]
pub(crate) struct TableRoute {
    /// As its maker left it.
    pub scene: Box<Scene>,
    pub origin: TableOrigin,
    pub model: ModelSpec,
    /// In place of the scene's own, unless there are none.
    pub names: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum TableOrigin {
    Bundled(&'static Bundled),
    Shared,
    /// The editor's scene, whose results are not kept.
    TestPlay,
}

impl TableRoute {
    pub fn bundled(file: &'static Bundled) -> Self {
        let scene = file.scene();
        Self { origin: TableOrigin::Bundled(file), ..Self::test_play(&scene, ModelSpec::of(&scene)) }
    }

    pub fn test_play(scene: &Scene, model: ModelSpec) -> Self {
        Self { scene: scene.clone().into(), origin: TableOrigin::TestPlay, model, names: Vec::new() }
    }

    /// `None` if the link is not to a playable scene. A damaged one is left to the sandbox, which says so.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let Source::Presented(source, shown) = Source::from_link(link)?.ok()? else { return None };
        let mut route = match *source {
            Source::Bundled(file) => Self::bundled(file),
            Source::Scene { scene, .. } if scene.is_table() => {
                match gallery::tables().find(|file| file.scene() == *scene) {
                    Some(file) => Self::bundled(file),
                    None => Self { origin: TableOrigin::Shared, ..Self::test_play(&scene, ModelSpec::of(&scene)) },
                }
            }
            _ => return None,
        };
        route.model = shown.model.unwrap_or(route.model);
        route.scene.is_table().then(|| Ok(route.with_names(&link.packed(NAMES).transpose()?.unwrap_or_default())))
    }

    /// With the names in a text, between commas or on lines of their own.
    pub fn with_names(self, text: &str) -> Self {
        let names = text.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
        Self { names: names.take(MAX_NAMES).map(|name| name.chars().take(MAX_NAME).collect()).collect(), ..self }
    }

    pub fn link(&self) -> Link {
        let mut link = match self.origin {
            TableOrigin::Bundled(file) => Link::to(file.name),
            TableOrigin::Shared | TableOrigin::TestPlay => super::PuzzleRoute::link_to(&self.scene),
        };
        match self.model.script_source() {
            Some(source) => link.pack("rule", &format!("{}\n{source}", self.model)),
            None if self.model != ModelSpec::of(&self.scene) => link.set("model", &self.model),
            None => {}
        }
        if !self.names.is_empty() {
            link.pack(NAMES, &self.names.join("\n"));
        }
        link
    }

    /// The scene with the typed names, if it takes any.
    pub fn named_scene(&self) -> Scene {
        let mut scene = Scene::clone(&self.scene);
        if let Some(emitter) = scene.emitters.iter_mut().find(|it| !it.names.is_empty() && !self.names.is_empty()) {
            (emitter.names, emitter.count) = (self.names.clone(), self.names.len() as u32);
        }
        scene
    }

    /// What its best is saved under. Shared tables go by their contents, since any may have any name.
    pub fn record_name(&self) -> Option<String> {
        match self.origin {
            TableOrigin::Bundled(file) => Some(file.name.into()),
            TableOrigin::Shared => Some(format!("shared-{:08x}", self.scene.board_checksum())),
            TableOrigin::TestPlay => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(link: &Link) -> Option<TableRoute> {
        TableRoute::from_link(&Link::parse(&link.address("")).unwrap()).map(Result::unwrap)
    }

    #[test]
    fn a_table_comes_back_from_its_link_with_its_model_and_names() {
        let race = TableRoute::bundled(gallery::find("marble-race").unwrap()).with_names(" Zoë, Li & Bo ;;\n<b>\r\n");
        assert_eq!(race.names, ["Zoë", "Li & Bo", "<b>"]);
        let mut remixed = TableRoute { origin: TableOrigin::Shared, model: ModelSpec::FLIP, ..race.clone() };
        remixed.scene.gravity.y -= 1.0;
        assert_ne!(race.record_name(), remixed.record_name());
        for route in [race, remixed] {
            let again = opened(&route.link()).unwrap();
            assert_eq!((again.named_scene(), again.record_name()), (route.named_scene(), route.record_name()));
            assert_eq!((again.model, again.names.len()), (route.model, 3));
        }
    }

    #[test]
    fn a_scene_with_nothing_to_play_is_left_to_the_sandbox() {
        assert!(opened(&Link::to("galton")).is_none());
    }
}
