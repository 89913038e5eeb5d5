//! The scene's TOML form.

mod parts;
mod read;
mod reference;
mod schema;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

use std::ops::Range;
use std::path::Path;

use toml_edit::DocumentMut;

pub(crate) use read::read_inline;
#[cfg(feature = "window")]
pub(crate) use reference::meaning;
pub(crate) use reference::reference;
pub(crate) use schema::schema;
pub(crate) use write::{to_inline_toml, write_inline};

use super::keys::{Keys, Version, spelling_of};
use super::{Kind, Scene};
use crate::diagnostic::{Complaint, Diagnostic};
use write::Defaults;

/// A complaint about some bytes of the text being read.
pub(crate) type SpannedError = (Complaint, Range<usize>);

impl Scene {
    /// Reads and [validates](Self::validate) a scene. `origin` is its file's name, for errors and as its default title.
    ///
    /// ```
    /// let scene = carom::Scene::from_toml("[[reflector]]\ncenter = [0, 0]\nradius = 1", "disc.toml")?;
    /// assert_eq!((scene.name.as_str(), scene.reflectors[0].name.as_str()), ("disc", "reflector-0"));
    ///
    /// let error = carom::Scene::from_toml("[[reflector]]\ncenter = [0, 0]\nraduis = 1", "disc.toml").unwrap_err();
    /// assert_eq!((error.line(), error.remedy()), (Some(3), "did you mean `radius`?"));
    /// # Ok::<(), carom::Diagnostic>(())
    /// ```
    pub fn from_toml(text: &str, origin: &str) -> Result<Self, Diagnostic> {
        Self::from_toml_within(text, 0..text.len(), origin)
    }

    /// Reads the scene that fills the bytes `part` of a larger file.
    pub(crate) fn from_toml_within(text: &str, part: Range<usize>, origin: &str) -> Result<Self, Diagnostic> {
        read::read_scene(&text[part.clone()], stem(origin))
            .map_err(|(complaint, span)| complaint.at(origin, text, part.start + span.start..part.start + span.end))
    }

    /// The scene as a file, with defaults left out. Reading it gives the same scene.
    pub fn to_toml(&self) -> String {
        self.written_afresh(Defaults::LeftOut)
    }

    /// The scene with every default spelt out, so that a later change of default cannot alter it.
    pub(crate) fn to_toml_in_full(&self) -> String {
        self.written_afresh(Defaults::SpeltOut)
    }

    /// The scene as an edit of the file `origin`, whose text was `old`: comments, order and spelling stay wherever
    /// the scene has not changed them. If `old` is not TOML, this is [`to_toml`](Self::to_toml).
    pub fn to_toml_keeping(&self, old: &str, origin: &str) -> String {
        // The parser hangs the file's opening comment on the first table, which may be about to go.
        let (preamble, body) = syntax::split_preamble(old);
        let Ok(document) = syntax::parse(body) else { return self.to_toml() };
        let mut document = document.into_mut();
        let declared =
            spelling_of("version", document.as_table()).map(|typed| document[typed].as_integer().unwrap_or(1));
        let name_is_implied = self.name == stem(origin) && spelling_of("name", document.as_table()).is_none();
        let version = self.version().max(declared.unwrap_or(1).clamp(1, Version::CURRENT.0.into()) as u32);
        if i64::from(version) > declared.unwrap_or(1) && Self::from_toml(old, origin).is_ok_and(|old| old == *self) {
            return old.into();
        }
        write::update(document.as_table_mut(), &mut self.clone(), None, Defaults::LeftOut);
        write::set_version(document.as_table_mut(), version);
        if declared.is_none() && version == 1 {
            document.remove("version");
        }
        if name_is_implied {
            document.remove("name");
        }
        format!("{preamble}{document}")
    }

    /// An entry at a time, since a TOML tree takes some eighty times the memory of its text.
    fn written_afresh(&self, defaults: Defaults) -> String {
        let mut frame = DocumentMut::new();
        write::update(frame.as_table_mut(), &mut self.without_items(), None, defaults);
        write::set_version(frame.as_table_mut(), self.version());
        let mut text = frame.to_string();
        write::append(&mut text, Kind::Reflector, &self.reflectors, defaults);
        write::append(&mut text, Kind::Zone, &self.zones, defaults);
        write::append(&mut text, Kind::Missile, &self.missiles, defaults);
        write::append(&mut text, Kind::Emitter, &self.emitters, defaults);
        text
    }
}

fn stem(origin: &str) -> &str {
    Path::new(origin).file_stem().and_then(|stem| stem.to_str()).filter(|&stem| stem != "-").unwrap_or("untitled")
}
