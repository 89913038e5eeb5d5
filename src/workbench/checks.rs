//! A scene's expectations, tested afresh whenever it changes, a little in each frame.

use super::comparison::refuse_to_judge_over;
use crate::expect::{Check, CheckRun, check_trace, default_ticks};
use crate::model::{ModelError, ModelSpec};
use crate::scene::Scene;
use crate::sim::SimulationError;
use crate::study::Trace;
use crate::world::Budget;

/// A log is tested all at once, and more rows than this would stall the window.
const MAX_CHECKED_ROWS: usize = 20_000;

/// What `carom check` would say of a scene, or with `--trace` of the open log. The player's own shots are no part of that.
#[derive(Default)]
pub(crate) struct LiveChecks {
    subject: Option<(Scene, ModelSpec, Option<Trace>)>,
    run: Option<CheckRun>,
    outcome: Option<Result<Vec<Check>, SimulationError>>,
}

impl LiveChecks {
    /// Makes at least one tick of the test, and more while there is time. Another scene, model or log starts it again.
    pub fn advance(
        &mut self,
        scene: &Scene,
        model: &ModelSpec,
        log: Option<&Trace>,
        has_time: &mut dyn FnMut() -> bool,
    ) {
        if scene.expectations.is_empty() {
            *self = Self::default();
        } else if let Err(error) = self.try_advance(scene, model, log, has_time) {
            self.outcome = Some(Err(error));
        }
    }

    pub fn is_of_a_log(&self) -> bool {
        matches!(self.subject, Some((.., Some(_))))
    }

    /// One check for each expectation, in order; `None` until the test is over.
    pub fn outcome(&self) -> Option<Result<&[Check], &SimulationError>> {
        self.outcome.as_ref().map(Result::as_deref)
    }

    fn try_advance(
        &mut self,
        scene: &Scene,
        model: &ModelSpec,
        log: Option<&Trace>,
        has_time: &mut dyn FnMut() -> bool,
    ) -> Result<(), SimulationError> {
        // Clones of a log share their rows.
        let rows = |log: Option<&Trace>| log.map(|log| log.samples().as_ptr());
        if self.subject.as_ref().is_none_or(|old| (&old.0, &old.1, rows(old.2.as_ref())) != (scene, model, rows(log))) {
            *self = Self { subject: Some((scene.clone(), model.clone(), log.cloned())), ..Self::default() };
            match log {
                Some(log) => self.outcome = Some(Ok(check_log(scene, log)?)),
                None => self.run = Some(CheckRun::start(scene, model, default_ticks(scene))?),
            }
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

fn check_log(scene: &Scene, log: &Trace) -> Result<Vec<Check>, ModelError> {
    if log.samples().len() > MAX_CHECKED_ROWS {
        return Err(ModelError(format!("A log of over {MAX_CHECKED_ROWS} rows is for `carom check --trace`.")));
    }
    check_trace(scene, log, log.last_tick()).map_err(|error| ModelError(error.problem().into()))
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
            checks.advance(scene, model, None, &mut || false);
            assert!(checks.outcome().is_none());
            checks.advance(scene, model, None, &mut || true);
            checks.outcome().unwrap().unwrap()[0].passed()
        };
        assert!(passes(&scene, &ModelSpec::SWEPT));
        assert!(!passes(&scene, &ModelSpec::TRIGGER));
        scene.reflectors[0].thickness = 1.5;
        assert!(passes(&scene, &ModelSpec::TRIGGER));

        let rows: String = (0..9).map(|tick| format!("{tick},{},0\n", f64::from(tick) - 2.5)).collect();
        let tunnelling = Trace::parse(&format!("tick,x,y\n{rows}"), "game.csv", Default::default()).unwrap();
        checks.advance(&scene, &ModelSpec::SWEPT, Some(&tunnelling), &mut || true);
        assert!(checks.is_of_a_log() && !checks.outcome().unwrap().unwrap()[0].passed());
    }
}
