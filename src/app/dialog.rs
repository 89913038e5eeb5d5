//! Asks which file to open, or where to save: with the system's dialog, or else by asking for a name.

mod prompt;

use std::path::{Path, PathBuf};

use self::prompt::Prompt;
use super::InputEvent;
use super::platform::{self, FileDialog, Question, Reply};

#[derive(Default)]
pub(crate) struct Dialog {
    answer: Option<InputEvent>,
    prompt: Option<Prompt>,
    system: Option<(FileDialog, Question)>,
}

impl Dialog {
    pub fn ask_to_open(&mut self, extensions: &'static [&'static str]) {
        self.ask(Question::Open(extensions), true);
    }

    pub fn ask_to_save(&mut self, suggestion: &Path) {
        self.ask(Question::Save(suggestion.into()), false);
    }

    pub fn ask_to_save_as(&mut self, suggestion: &Path) {
        self.ask(Question::Save(suggestion.into()), true);
    }

    pub fn take_answer(&mut self) -> Option<InputEvent> {
        self.answer.take()
    }

    pub fn show(&mut self, egui: &egui::Context) {
        self.await_system(egui);
        if let Some(reply) = self.prompt.as_mut().and_then(|prompt| prompt.show(egui)) {
            self.answer = self.prompt.take().zip(reply).map(|(prompt, path)| answer(&prompt.question, path));
        }
    }

    fn ask(&mut self, question: Question, wants_to_name: bool) {
        self.system = Some((FileDialog::open(&question, wants_to_name), question));
    }

    fn await_system(&mut self, egui: &egui::Context) {
        let Some(reply) = self.system.as_mut().and_then(|(dialog, _)| dialog.show(egui)) else { return };
        let Some((_, question)) = self.system.take() else { return };
        match reply {
            Reply::Cancelled => {}
            Reply::Absent => self.prompt = Some(Prompt::new(question, FileDialog::ABSENT)),
            // The system has asked about replacing only the name that it was given.
            Reply::Chosen(path) => match question.completed(path.clone()) {
                whole if whole != path && whole.exists() => self.prompt = Some(Prompt::replacing(whole)),
                whole => self.answer = Some(answer(&question, whole)),
            },
        }
    }
}

fn answer(question: &Question, path: PathBuf) -> InputEvent {
    match question {
        Question::Open(_) => InputEvent::Opened(platform::read(&path)),
        Question::Save(_) => InputEvent::SaveTo(path),
    }
}
