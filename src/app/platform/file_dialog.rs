//! The system's file dialog, on a thread of its own so that the window goes on drawing.

use std::cell::Cell;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::question::{Question, Reply};

pub struct FileDialog {
    reply: Receiver<Reply>,
}

impl FileDialog {
    /// Why carom asks for a name itself.
    pub const ABSENT: &str = "This system has no file dialog: install xdg-desktop-portal or zenity for one. \
                              Type the file's name, or its whole path.";

    /// A desktop always asks for a name.
    pub fn open(question: &Question, _wants_to_name: bool) -> Self {
        let (sender, reply) = mpsc::channel();
        let asked = question.clone();
        std::thread::spawn(move || {
            // AppKit shows windows only from the main thread, which gets to this between frames.
            #[cfg(target_os = "macos")]
            return sender.send(dispatch2::run_on_main(|_| ask(&asked)));
            #[cfg(not(target_os = "macos"))]
            sender.send(ask(&asked))
        });
        Self { reply }
    }

    /// Holds the window's input back until there is a reply. A dialog that never shows can be given up on.
    pub fn show(&mut self, egui: &egui::Context) -> Option<Reply> {
        match self.reply.try_recv() {
            Ok(reply) => Some(reply),
            Err(TryRecvError::Disconnected) => Some(Reply::Absent),
            Err(TryRecvError::Empty) => {
                let wait = |ui: &mut egui::Ui| {
                    ui.label("Choose the file in the system's dialog.");
                    ui.horizontal(|ui| {
                        let by_name = ui.button("Type its name").clicked().then_some(Reply::Absent);
                        by_name.or(ui.button("Cancel").clicked().then_some(Reply::Cancelled))
                    })
                };
                egui::Modal::new("file dialog".into()).show(egui, wait).inner.inner
            }
        }
    }
}

fn ask(question: &Question) -> Reply {
    if log::set_logger(&FailureLog).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    let folder = question.suggestion().and_then(Path::parent).filter(|folder| folder.is_dir());
    let dialog =
        rfd::FileDialog::new().set_directory(std::path::absolute(folder.unwrap_or(".".as_ref())).unwrap_or_default());
    let path = match question {
        Question::Open(extensions) => dialog.add_filter("What carom opens", extensions).pick_file(),
        Question::Save(suggestion) => {
            let [name, kind] = [suggestion.file_name(), suggestion.extension()].map(Option::unwrap_or_default);
            let kind = kind.to_string_lossy();
            dialog.add_filter(kind.to_uppercase(), &[kind]).set_file_name(name.to_string_lossy()).save_file()
        }
    };
    path.map_or(if HAS_FAILED.get() { Reply::Absent } else { Reply::Cancelled }, Reply::Chosen)
}

thread_local! {
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
}

/// rfd returns nothing both when the user cancels and when it finds no dialog. Only then is its last word an error.
struct FailureLog;

impl log::Log for FailureLog {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        HAS_FAILED.set(record.level() == log::Level::Error);
    }

    fn flush(&self) {}
}
