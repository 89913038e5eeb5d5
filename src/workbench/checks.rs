//! A scene's expectations, tested afresh whenever it changes, a little in each frame.

use super::comparison::refuse_to_judge_over;
use crate::expect::{Check, CheckRun, default_ticks};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::sim::SimulationError;
use crate::world::Budget;

/// What `carom check` would say of a scene. The player's own shots are no part of that.
#[derive(Default)]
pub(crate) struct LiveChecks {
    subject: Option<(Scene, ModelSpec)>,
    run: Option<CheckRun>,
    outcome: Option<Result<Vec<Check>, SimulationError>>,
}

impl LiveChecks {
    /// Makes at least one tick of the test, and more while there is time. Another scene or model starts it again.
    pub fn advance(&mut self, scene: &Scene, model: &ModelSpec, has_time: &mut dyn FnMut() -> bool) {
        if scene.expectations.is_empty() {
            *self = Self::default();
        } else if let Err(error) = self.try_advance(scene, model, has_time) {
            self.outcome = Some(Err(error));
        }
    }

    /// One check for each expectation, in order; `None` until the test is over.
    pub fn outcome(&self) -> Option<Result<&[Check], &SimulationError>> {
        self.outcome.as_ref().map(Result::as_deref)
    }

    fn try_advance(
        &mut self,
        scene: &Scene,
        model: &ModelSpec,
        has_time: &mut dyn FnMut() -> bool,
    ) -> Result<(), SimulationError> {
        if self.subject.as_ref().is_none_or(|subject| (&subject.0, &subject.1) != (scene, model)) {
            *self = Self { subject: Some((scene.clone(), model.clone())), ..Self::default() };
            self.run = Some(CheckRun::start(scene, model, default_ticks(scene))?);
        }
        let Some(mut run) = self.run.take() else { return Ok(()) };
        while run.step(Budget::PART)? {
            refuse_to_judge_over(run.unjudged_events(), "run `carom check`")?;
            if !has_time() {
                self.run = Some(run);
                return Ok(());
            }
        }
        self.outcome = Some(Ok(run.finish()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_follow_the_model_and_the_scene_and_are_never_stale() {
        let text = "reflector = [{name = 'gate', shape = 'wall', from = [0, -1], to = [0, 1]}]
            missile = [{position = [-2.5, 0], velocity = [60, 0]}]
            expect = [{event = 'bounce', object = 'gate', by = 0.1}]";
        let (mut scene, mut checks) = (Scene::from_toml(text, "gate").unwrap(), LiveChecks::default());
        let mut passes = |scene: &Scene, model: &ModelSpec| {
            checks.advance(scene, model, &mut || false);
            assert!(checks.outcome().is_none());
            checks.advance(scene, model, &mut || true);
            checks.outcome().unwrap().unwrap()[0].passed()
        };
        assert!(passes(&scene, &ModelSpec::SWEPT));
        assert!(!passes(&scene, &ModelSpec::TRIGGER));
        scene.reflectors[0].thickness = 1.5;
        assert!(passes(&scene, &ModelSpec::TRIGGER));
    }
}
