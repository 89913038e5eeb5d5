//! Asks which file to open, or where to save. A browser has dialogs of its own; on a desktop this draws one, since the
//! system's would add packages to the build.

#[cfg(not(target_arch = "wasm32"))]
mod folder;

use std::path::Path;

use super::InputEvent;

#[derive(Default)]
pub(crate) struct Dialog {
    answer: Option<InputEvent>,
    #[cfg(not(target_arch = "wasm32"))]
    view: folder::FolderView,
}

impl Dialog {
    pub fn take_answer(&mut self) -> Option<InputEvent> {
        self.answer.take()
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Dialog {
    pub fn ask_to_open(&mut self, extensions: &[&str]) {
        self.view.ask(folder::DialogMode::Open, extensions, Path::new(""));
    }

    pub fn ask_to_save(&mut self, suggestion: &Path) {
        let extension = suggestion.extension().and_then(|extension| extension.to_str());
        self.view.ask(folder::DialogMode::Save, extension.as_slice(), suggestion);
    }

    pub fn show(&mut self, egui: &egui::Context) {
        self.answer = self.view.show(egui).map(|(mode, path)| match mode {
            folder::DialogMode::Open => InputEvent::Opened(super::platform::read(&path)),
            folder::DialogMode::Save => InputEvent::SaveTo(path),
        });
    }
}

#[cfg(target_arch = "wasm32")]
impl Dialog {
    pub fn ask_to_open(&mut self, extensions: &[&str]) {
        super::platform::pick(extensions);
    }

    pub fn ask_to_save(&mut self, suggestion: &Path) {
        self.answer = Some(InputEvent::SaveTo(suggestion.into()));
    }

    pub fn show(&mut self, _: &egui::Context) {}
}
