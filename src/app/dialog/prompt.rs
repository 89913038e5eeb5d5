//! Asks for a file's name, where the system has no dialog to do so.

use std::path::PathBuf;

use crate::app::gui::field;
use crate::app::platform::Question;

const WIDTH: f32 = 420.0;

pub struct Prompt {
    pub question: Question,
    note: &'static str,
    name: String,
    /// The field is to take the focus, with its text selected.
    refocus: bool,
    warning: Option<String>,
    /// The file that the user has been warned would be replaced.
    doomed: Option<PathBuf>,
}

impl Prompt {
    pub fn new(question: Question, note: &'static str) -> Self {
        let name = question.suggestion().map(|path| path.to_string_lossy().into()).unwrap_or_default();
        Self { question, note, name, refocus: true, warning: None, doomed: None }
    }

    /// Starts with the warning that `path` exists.
    pub fn replacing(path: PathBuf) -> Self {
        let mut prompt = Self::new(Question::Save(path), "The extension was added to the name.");
        prompt.settle();
        prompt
    }

    /// Once the user has replied: the file, or none if they cancelled.
    pub fn show(&mut self, egui: &egui::Context) -> Option<Option<PathBuf>> {
        let (title, verb) = if self.question.suggestion().is_some() { ("Save as", "Save") } else { ("Open", "Open") };
        let modal = egui::Modal::new("file name".into()).show(egui, |ui| {
            ui.set_width(WIDTH.min(egui.screen_rect().width() - 48.0));
            ui.heading(title);
            ui.label(self.note);
            let edit = egui::TextEdit::singleline(&mut self.name).vertical_align(egui::Align::Center);
            let name = ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], edit);
            let entered = name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if std::mem::take(&mut self.refocus) {
                field::select_all(egui, name.id, &self.name);
                name.request_focus();
            }
            if let Some(warning) = &self.warning {
                ui.colored_label(ui.visuals().warn_fg_color, warning);
            }
            ui.horizontal(|ui| (ui.button(verb).clicked() || entered, ui.button("Cancel").clicked())).inner
        });
        match modal.inner {
            (true, _) => self.settle().map(Some),
            (_, cancelled) => (cancelled || modal.should_close()).then_some(None),
        }
    }

    /// The file that the name stands for, unless there is something to warn of.
    fn settle(&mut self) -> Option<PathBuf> {
        let name = self.name.trim();
        let path = self.question.completed(name.into());
        self.refocus = true;
        self.warning = match (self.question.suggestion().is_some(), path.exists()) {
            _ if name.is_empty() => Some("Type a name.".into()),
            (false, false) => Some(format!("There is no {name}.")),
            (true, true) if self.doomed.replace(path.clone()).as_ref() != Some(&path) => {
                Some(format!("{} exists. Save again to replace it.", path.display()))
            }
            _ => None,
        };
        self.warning.is_none().then(|| std::path::absolute(&path).unwrap_or(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_adds_the_extension_and_warns_once_before_replacing() {
        let folder = tempfile::tempdir().unwrap();
        let taken = folder.path().join("v1.2.toml");
        std::fs::write(&taken, "").unwrap();
        let mut prompt = Prompt::new(Question::Save("untitled.toml".into()), "");
        prompt.name = folder.path().join("v1.2").display().to_string();
        assert_eq!(prompt.settle(), None);
        assert_eq!(prompt.settle(), Some(taken));
    }
}
