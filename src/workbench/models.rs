//! Which model the work plays under. It never changes without the user asking or being told.

use super::transport::suits;
use super::{Cause, Refusal, Workbench};
use crate::model::ModelSpec;
use crate::scene::{Edit, Physics, Scene, Settings};

/// What File > New opens. Whatever is built in it should simply work, so it plays under the exact model.
pub(crate) fn blank_scene() -> Scene {
    Scene { best_model: Some(Physics::Swept), ..Scene::default() }
}

impl Workbench {
    /// Goes on under a built-in model, with the same shots and edits, and stops following any script.
    pub fn choose_model(&mut self, model: &ModelSpec) -> Result<(), Refusal> {
        if model != self.model() {
            self.switch_model(model)?;
        }
        self.drop_script();
        Ok(())
    }

    /// The same, but if `model` is the script with other switches, its file is still followed.
    pub fn adjust_model(&mut self, model: &ModelSpec) -> Result<(), Refusal> {
        if model.script_source().is_some() { self.switch_model(model) } else { self.choose_model(model) }
    }

    /// The nearest model to the present one under which nothing tunnels: a script keeps its own response.
    pub fn exact_model(&self) -> ModelSpec {
        let model = self.model();
        let script = model.script_source().and_then(|source| ModelSpec::script(model.base_name(), source).ok());
        script.and_then(|script| script.with("swept").ok()).unwrap_or(ModelSpec::SWEPT)
    }

    /// Goes on under the exact model, and says so.
    pub fn give_way_to_swept(&mut self) -> Result<(), Refusal> {
        self.left_model = Some(self.model().clone());
        self.choose_model(&ModelSpec::SWEPT)
    }

    /// The model, unless that is a log, which can follow no player.
    pub fn live_model(&self) -> ModelSpec {
        if self.model().playback().is_some() { ModelSpec::SWEPT } else { self.model().clone() }
    }

    pub(super) fn drop_script(&mut self) {
        self.script = None;
        self.errors.remove(&Cause::Script);
    }

    pub(super) fn switch_model(&mut self, model: &ModelSpec) -> Result<(), Refusal> {
        if !suits(model, self.built_scene()) {
            return Err(Refusal::TooManyMissiles(model.clone()));
        }
        self.work.recording.switch_model(model)?;
        self.work.document.mark_edited();
        self.follow_recording(self.tick());
        Ok(())
    }

    /// What a scene opens under: the open script, which is being tried on one scene after another, or else `own`.
    pub(super) fn model_to_open(&mut self, scene: &Scene, own: ModelSpec) -> ModelSpec {
        let model = if self.model().script_source().is_some() { self.model().clone() } else { own };
        self.model_for(scene, model)
    }

    /// `wanted` or, with a word to the user if that cannot fly `scene` in a window, the exact model.
    pub(super) fn model_for(&mut self, scene: &Scene, wanted: ModelSpec) -> ModelSpec {
        if suits(&wanted, scene) {
            return wanted;
        }
        self.tell(format!("{wanted} cannot fly this many missiles in a window, so this plays under swept."));
        ModelSpec::SWEPT
    }

    /// Says what has become of the model that the user had chosen, if other work has been opened since.
    pub(super) fn account_for_model(&mut self) {
        match (self.left_model.take(), self.model()) {
            (Some(left), now) if left != *now => self.tell(format!("This plays under {now}, and no longer {left}.")),
            (Some(_), now) if now.script_source().is_some() => self.tell(format!("Still playing under {now}.")),
            _ => {}
        }
    }

    /// The model's name, unless that is not enough to find it again, as for a script or a log.
    pub(super) fn model_name(&self) -> Option<String> {
        self.model().physics().map(|name| name.to_string())
    }

    /// Has the scene name the model in use, if a file can, so that it opens under it and every command runs it so. That
    /// is no undo step, since the choice of a model is none.
    pub(super) fn keep_model(&mut self) -> Result<(), Refusal> {
        let (scene, best_model) = (self.built_scene(), self.model().physics());
        if best_model.is_some() && ModelSpec::of(scene) != *self.model() {
            self.change(vec![Edit::Settings(Settings { best_model, ..scene.settings() }).into()])?;
        }
        Ok(())
    }
}
