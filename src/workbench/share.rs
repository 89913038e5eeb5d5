//! A scene in a link, with the model, ghosts and view that it was being watched under.

use glam::DVec2;

use super::Workbench;
use crate::diagnostic::Diagnostic;
use crate::geometry::Aabb;
use crate::link::{self, Link};
use crate::model::ModelSpec;

/// How a scene is to be shown. What is `None` is left as the scene would open by itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Presentation {
    pub model: Option<ModelSpec>,
    pub ghosts: Option<bool>,
    pub speed: Option<f64>,
    pub view: Option<ViewSettings>,
}

/// The part of a presentation that the workbench only hands on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ViewSettings {
    pub exposure: bool,
    pub heat: bool,
    /// Whether the comparison is open.
    pub compare: bool,
    /// The part of the world in view, if not the whole arena.
    pub frame: Option<Aabb>,
}

pub(super) fn presentation(link: &Link) -> Result<Presentation, Diagnostic> {
    /// Beyond any scene, and well short of overflowing.
    const FAR: f64 = 1e15;
    let model = match link.packed("rule").transpose()? {
        Some(rule) => {
            let (name, source) = rule.split_once('\n').unwrap_or_default();
            Some(ModelSpec::script(name, source))
        }
        None => link.get("model").map(str::parse),
    };
    let frame = match link.numbers("view")?[..] {
        [] => None,
        [x, y, width, height] if width.min(height) > 0.0 && [x, y, width, height].iter().all(|it| it.abs() < FAR) => {
            Some(Aabb::centered(DVec2::new(x, y), DVec2::new(width, height)))
        }
        _ => return Err(link::bad_field("view", "give x,y,width,height")),
    };
    let shows = |what| link.get("show").is_some_and(|list| list.split(',').any(|shown| shown == what));
    let view = ViewSettings { exposure: shows("exposure"), heat: shows("heat"), compare: shows("compare"), frame };
    Ok(Presentation {
        model: model.transpose().map_err(|error| link::bad_field("model", error.0))?,
        ghosts: link.get("show").map(|_| shows("ghosts")),
        speed: link.number("speed")?,
        view: (link.get("show").is_some() || frame.is_some()).then_some(view),
    })
}

impl Workbench {
    /// A link that opens the scene as built, as it is now being watched.
    pub fn link(&self, view: ViewSettings) -> Link {
        let mut link = Link::default();
        link.pack("scene", &self.built_scene().to_toml_keeping(&self.work.document.text, link::ORIGIN));
        match self.model().script_source() {
            Some(source) => link.pack("rule", &format!("{}\n{source}", self.model())),
            None => self.model_name().into_iter().for_each(|name| link.set("model", name)),
        }
        let shown = [
            ("ghosts", self.has_ghosts()),
            ("exposure", view.exposure),
            ("heat", view.heat),
            ("compare", view.compare),
        ];
        let shown: Vec<_> = shown.into_iter().filter_map(|(name, on)| on.then_some(name)).collect();
        link.set("show", if shown.is_empty() { "none".into() } else { shown.join(",") });
        if self.speed() != 1.0 {
            link.set("speed", self.speed());
        }
        if let Some(frame) = view.frame {
            let [[x, y], [width, height]] = [frame.center(), frame.size()].map(|pair| pair.as_vec2().to_array());
            link.set("view", format!("{x},{y},{width},{height}"));
        }
        link
    }
}
