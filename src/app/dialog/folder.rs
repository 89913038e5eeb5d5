//! A file chooser: a folder's contents, and a field for a name or a path.

use std::path::{Path, PathBuf};
use std::{env, fs};

use egui::text::{CCursor, CCursorRange};

const WIDTH: f32 = 460.0;
const LIST_HEIGHT: f32 = 260.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DialogMode {
    Open,
    Save,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FolderEntry {
    is_file: bool,
    name: String,
}

/// It remembers its folder from one question to the next.
#[derive(Default)]
pub(super) struct FolderView {
    /// `None` while it is closed.
    mode: Option<DialogMode>,
    extensions: Vec<String>,
    folder: PathBuf,
    entries: Vec<FolderEntry>,
    name: String,
    /// The name field is to take the focus, with its text selected.
    refocus: bool,
    warning: Option<String>,
    /// The file that the user has been warned would be replaced.
    doomed: Option<PathBuf>,
}

impl FolderView {
    pub fn ask(&mut self, mode: DialogMode, extensions: &[&str], suggestion: &Path) {
        self.mode = Some(mode);
        self.extensions = extensions.iter().map(|&extension| extension.into()).collect();
        let folder = suggestion.parent().filter(|folder| folder.is_dir()).map_or(self.folder.clone(), PathBuf::from);
        self.enter(&env::current_dir().unwrap_or_default().join(folder));
        self.name = suggestion.file_name().unwrap_or_default().to_string_lossy().into();
    }

    /// Draws it if it is open, and returns the user's choice once that is made.
    pub fn show(&mut self, egui: &egui::Context) -> Option<(DialogMode, PathBuf)> {
        let mode = self.mode?;
        let modal = egui::Modal::new("file dialog".into()).show(egui, |ui| {
            ui.set_width(WIDTH);
            ui.heading(if mode == DialogMode::Open { "Open" } else { "Save as" });
            self.show_entries(ui) | self.show_name(ui, mode)
        });
        let chosen = modal.inner.then(|| self.settle(mode)).flatten();
        if chosen.is_some() || modal.should_close() {
            self.mode = None;
        }
        chosen.map(|path| (mode, path))
    }

    /// Says whether a file was chosen outright.
    fn show_entries(&mut self, ui: &mut egui::Ui) -> bool {
        let (mut next_folder, mut chosen) = (None, false);
        ui.horizontal(|ui| {
            if ui.button("↑ Up").on_hover_text("Go to the folder above").clicked() {
                next_folder = self.folder.parent().map(PathBuf::from);
            }
            ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
        });
        ui.separator();
        let list =
            egui::ScrollArea::vertical().auto_shrink(false).max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
        list.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for FolderEntry { is_file, name } in &self.entries[rows] {
                let row =
                    ui.selectable_label(*name == self.name, if *is_file { name.clone() } else { format!("🗀 {name}") });
                if row.clicked() && *is_file {
                    self.name.clone_from(name);
                    chosen = row.double_clicked();
                } else if row.clicked() {
                    next_folder = Some(self.folder.join(name));
                }
            }
        });
        ui.separator();
        if let Some(folder) = next_folder {
            self.enter(&folder);
        }
        chosen
    }

    /// Says whether the name was confirmed.
    fn show_name(&mut self, ui: &mut egui::Ui, mode: DialogMode) -> bool {
        let mut field =
            egui::TextEdit::singleline(&mut self.name).hint_text("A name or a path").desired_width(WIDTH).show(ui);
        let entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if std::mem::take(&mut self.refocus) {
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()))));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
        if let Some(warning) = &self.warning {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        let buttons = ui.horizontal(|ui| {
            let pressed =
                ui.button(if mode == DialogMode::Open { "Open" } else { "Save" }).on_hover_text("Enter").clicked();
            if ui.button("Cancel").on_hover_text("Esc").clicked() {
                self.mode = None;
            }
            pressed
        });
        entered || buttons.inner
    }

    /// The file that the name stands for, unless it is a folder to go into or there is something to warn of.
    fn settle(&mut self, mode: DialogMode) -> Option<PathBuf> {
        let name = self.name.trim();
        let at_home = name.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let mut path = at_home.unwrap_or_else(|| self.folder.join(name));
        if path.is_dir() {
            self.enter(&path);
            self.name.clear();
            return None;
        }
        if let Some(extension) = self.extensions.first()
            && !self.lists(&path)
            && !(mode == DialogMode::Open && path.exists())
        {
            path.add_extension(extension);
        }
        self.refocus = true;
        self.warning = match (mode, path.exists()) {
            (DialogMode::Open, false) => Some(format!("There is no {}.", path.display())),
            (DialogMode::Save, true) if self.doomed.replace(path.clone()).as_ref() != Some(&path) => {
                Some(format!("{} exists. Save again to replace it.", path.display()))
            }
            _ => None,
        };
        self.warning.is_none().then_some(path)
    }

    fn lists(&self, file: &Path) -> bool {
        self.extensions
            .iter()
            .any(|wanted| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted)))
    }

    fn enter(&mut self, folder: &Path) {
        let listing = fs::read_dir(folder);
        self.warning = listing.as_ref().err().map(|error| format!("{}: {error}", folder.display()));
        let paths = listing.into_iter().flatten().flatten().map(|entry| entry.path());
        let entries = paths.filter(|path| path.is_dir() || self.lists(path)).filter_map(|path| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            Some(FolderEntry { is_file: !path.is_dir(), name: name.into() })
        });
        self.entries = entries.collect();
        self.entries.sort();
        (self.folder, self.refocus, self.doomed) = (folder.components().collect(), true, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_adds_the_extension_and_warns_once_before_replacing() {
        let folder = tempfile::tempdir().unwrap();
        let taken = folder.path().join("v1.2.toml");
        fs::write(&taken, "").unwrap();
        let mut view = FolderView::default();
        view.ask(DialogMode::Save, &["toml"], &folder.path().join("v1.2"));
        assert_eq!(view.settle(DialogMode::Save), None);
        assert_eq!(view.settle(DialogMode::Save), Some(taken));
    }
}
