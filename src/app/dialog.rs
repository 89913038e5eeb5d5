//! Asks which file to open, or where to save: with the system's dialog, or else by asking for a name.

mod prompt;
mod question;
#[cfg(not(target_arch = "wasm32"))]
mod system;

use std::path::Path;

use self::prompt::Prompt;
use self::question::Question;
use super::InputEvent;

#[derive(Default)]
pub(crate) struct Dialog {
    answer: Option<InputEvent>,
    prompt: Option<Prompt>,
    #[cfg(not(target_arch = "wasm32"))]
    system: Option<system::SystemDialog>,
}

impl Dialog {
    pub fn take_answer(&mut self) -> Option<InputEvent> {
        self.answer.take()
    }

    pub fn show(&mut self, egui: &egui::Context) {
        #[cfg(not(target_arch = "wasm32"))]
        self.await_system(egui);
        if let Some(reply) = self.prompt.as_mut().and_then(|prompt| prompt.show(egui)) {
            self.answer = self.prompt.take().zip(reply).map(|(prompt, path)| prompt.question.answer(path));
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Dialog {
    pub fn ask_to_open(&mut self, extensions: &'static [&'static str]) {
        self.system = Some(system::SystemDialog::open(Question::Open(extensions)));
    }

    pub fn ask_to_save(&mut self, suggestion: &Path) {
        self.ask_to_save_as(suggestion);
    }

    pub fn ask_to_save_as(&mut self, suggestion: &Path) {
        self.system = Some(system::SystemDialog::open(Question::Save(suggestion.into())));
    }

    fn await_system(&mut self, egui: &egui::Context) {
        let Some(reply) = self.system.as_ref().and_then(|dialog| dialog.show(egui)) else { return };
        let Some(question) = self.system.take().map(|dialog| dialog.question) else { return };
        match reply {
            system::Reply::Cancelled => {}
            system::Reply::Absent => self.prompt = Some(Prompt::new(question, system::ABSENT)),
            // The system has asked about replacing only the name that it was given.
            system::Reply::Chosen(path) => match question.completed(path.clone()) {
                whole if whole != path && whole.exists() => self.prompt = Some(Prompt::replacing(whole)),
                whole => self.answer = Some(question.answer(whole)),
            },
        }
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

    pub fn ask_to_save_as(&mut self, suggestion: &Path) {
        self.prompt = Some(Prompt::new(Question::Save(suggestion.into()), "It goes to your downloads."));
    }
}
