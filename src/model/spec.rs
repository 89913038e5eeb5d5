//! A model by name.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::closure::ClosureRule;
use super::flip::Flip;
use super::move_and_collide::OneCast;
use super::rapier::Tuning;
use super::ray::NoRadius;
use super::recipe::{Description, Recipe, Switch};
use super::script::{Script, Scripted};
use super::swept::Exact;
use super::timing::Timing;
use super::trigger::Remedies;
use super::{Contact, LogPlayback, Model, ModelError, Response};
use crate::scene::keys::spells;
use crate::scene::{Physics, Scene};
use crate::world::World;

/// Raised whenever a correction changes the bits of some play.
const RULES: u32 = 3;

/// Which model to run, with its settings. It parses from and prints as a name such as `trigger+approach`.
#[derive(Clone, PartialEq)]
pub struct ModelSpec(AnyRecipe);

/// An enum and not a box, so that the built-in models can be constants.
#[derive(Clone, PartialEq)]
enum AnyRecipe {
    Trigger(Remedies),
    Swept(Exact),
    Rapier(Tuning),
    Flip(Flip),
    MoveAndCollide(OneCast),
    Ray(NoRadius),
    Script(Scripted),
    Closure(ClosureRule),
    Custom(Custom),
    LogPlayback(LogPlayback),
}

macro_rules! with_recipe {
    ($any:expr, $recipe:ident => $body:expr) => {
        match $any {
            AnyRecipe::Trigger($recipe) => $body,
            AnyRecipe::Swept($recipe) => $body,
            AnyRecipe::Rapier($recipe) => $body,
            AnyRecipe::Flip($recipe) => $body,
            AnyRecipe::MoveAndCollide($recipe) => $body,
            AnyRecipe::Ray($recipe) => $body,
            AnyRecipe::Script($recipe) => $body,
            AnyRecipe::Closure($recipe) => $body,
            AnyRecipe::Custom($recipe) => $body,
            AnyRecipe::LogPlayback($recipe) => $body,
        }
    };
}

impl ModelSpec {
    /// The rule that game code uses, faults and all.
    pub const TRIGGER: Self = Self(AnyRecipe::Trigger(Remedies::NONE));
    /// The exact reference.
    pub const SWEPT: Self = Self(AnyRecipe::Swept(Exact));
    /// Rapier's contact solver, set up fairly.
    pub const RAPIER: Self = Self(AnyRecipe::Rapier(Tuning::FAIREST));
    /// On every tick of an overlap, it reverses vx or vy.
    pub const FLIP: Self = Self(AnyRecipe::Flip(Flip::PLAIN));
    /// It flies to a tick's first exact contact, bounces, and drops the rest of the tick.
    pub const MOVE_AND_COLLIDE: Self = Self(AnyRecipe::MoveAndCollide(OneCast));
    /// The exact flight of a missile's centre, as if it had no radius.
    pub const RAY: Self = Self(AnyRecipe::Ray(NoRadius));

    /// The other rules that game code uses, with no switch on.
    pub(crate) const RIVALS: [Self; 3] = [Self::FLIP, Self::MOVE_AND_COLLIDE, Self::RAY];
    /// The three models that are compared by default, with no switch on.
    pub(crate) const BUILT_IN: [Self; 3] = [Self::TRIGGER, Self::SWEPT, Self::RAPIER];

    /// The model that `scene` names as its `best_model`, or else the trigger.
    pub fn of(scene: &Scene) -> Self {
        scene.best_model.map_or(Self::TRIGGER, Self::from)
    }

    /// Its name as a scene's `best_model`, if it is built in.
    pub fn physics(&self) -> Option<Physics> {
        self.to_string().parse().ok().filter(|&physics| Self::from(physics) == *self)
    }

    /// The trigger, with a Rhai script in place of the doubling rule. A `name` that ends in `+late` or `+swept` has
    /// that timing.
    pub fn script(name: &str, source: &str) -> Result<Self, ModelError> {
        if let Some((name, switch @ ("late" | "swept"))) = name.rsplit_once('+') {
            return Self::script(name, source)?.with(switch);
        }
        Ok(Self(AnyRecipe::Script(Scripted::new(Script::compile(name, source)?))))
    }

    /// The trigger, with your own rule in place of the doubling rule. carom moves the missiles, and calls `respond` at
    /// the end of each tick in which one has come to overlap a reflector. `None` lets it pass. [`with("swept")`](Self::with),
    /// it has the exact flight, and is called at the true time of each impact.
    ///
    /// ```
    /// use carom::model::{ModelSpec, Response};
    /// use carom::{Scene, study};
    ///
    /// let push_out = ModelSpec::rule("push-out", |contact| {
    ///     let (missile, normal) = (contact.missile, contact.nearest.normal);
    ///     (missile.velocity.dot(normal) < 0.0).then(|| Response {
    ///         position: missile.position + normal * (missile.radius - contact.nearest.distance),
    ///         velocity: missile.velocity.reflect(normal),
    ///     })
    /// });
    /// let text = "reflector = [{center = [0, 0], radius = 1}]\nmissile = [{position = [-5, 0.5], velocity = [5, 0]}]";
    /// let comparison = study::compare(&Scene::from_toml(text, "disc.toml")?, &[push_out], 60)?;
    /// assert!(comparison.verdicts()[0].angle_error().expect("it bounced").max < 5.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rule(name: &str, respond: impl Fn(&Contact<'_>) -> Option<Response> + Send + Sync + 'static) -> Self {
        Self(AnyRecipe::Closure(ClosureRule {
            name: name.into(),
            respond: Arc::new(respond),
            timing: Timing::default(),
        }))
    }

    /// A model of your own. Each run starts from a fork of `empty`, which holds no missile yet.
    pub fn custom(name: &str, empty: impl Model + 'static) -> Self {
        Self(AnyRecipe::Custom(Custom { name: name.into(), empty: Arc::new(empty) }))
    }

    /// The model that was stored under this `name`: its `script`, or else one of the `custom` ones or a built-in one.
    pub(crate) fn stored(name: &str, script: Option<&str>, custom: &[Self]) -> Result<Self, ModelError> {
        match script {
            Some(source) => Self::script(name, source),
            None => custom.iter().find(|model| model.to_string() == name).cloned().map_or_else(|| name.parse(), Ok),
        }
    }

    /// Plays back a log.
    pub(crate) fn playing(playback: LogPlayback) -> Self {
        Self(AnyRecipe::LogPlayback(playback))
    }

    /// The log that it plays back, if it does.
    pub(crate) fn playback(&self) -> Option<&LogPlayback> {
        if let AnyRecipe::LogPlayback(playback) = &self.0 { Some(playback) } else { None }
    }

    /// Its name, without switches.
    pub(crate) fn base_name(&self) -> &str {
        with_recipe!(&self.0, recipe => recipe.name())
    }

    pub(crate) fn describe(&self) -> Description {
        with_recipe!(&self.0, recipe => recipe.describe())
    }

    /// Its settings, to show or change.
    pub(crate) fn switches(&mut self) -> Vec<Switch<'_>> {
        with_recipe!(&mut self.0, recipe => recipe.switches())
    }

    /// The text of its script, if it is one.
    pub(crate) fn script_source(&self) -> Option<&str> {
        if let AnyRecipe::Script(scripted) = &self.0 { Some(scripted.source()) } else { None }
    }

    /// What computes the bits: where this differs, a replay may differ too.
    pub(crate) fn engine(&self) -> String {
        let library = self.describe().library.map(|library| format!(", {library}"));
        format!("carom rules {RULES}{}", library.unwrap_or_default())
    }

    pub(crate) fn build(&self, world: &World) -> Box<dyn Model> {
        with_recipe!(&self.0, recipe => recipe.build(world))
    }

    /// The same with one more switch, such as `rewind` or `substeps=4`.
    pub fn with(mut self, typed: &str) -> Result<Self, ModelError> {
        let (name, value) = typed.split_once('=').map_or((typed, None), |(name, value)| (name, Some(value)));
        let (base, mut switches) = (self.base_name().to_owned(), self.switches());
        let outcome = match switches.iter_mut().find(|switch| switch.name == name) {
            Some(switch) => switch.set(value),
            None => Err(format!("{base} takes {}", listed(&switches))),
        };
        outcome.map_err(|remedy| ModelError(format!("`+{typed}` is not a switch of this model: {remedy}")))?;
        if self.to_string().ends_with("+late+swept") {
            return Err(ModelError("`+late` and `+swept` are two timings: choose one".into()));
        }
        Ok(self)
    }
}

fn listed(switches: &[Switch<'_>]) -> String {
    match switches.iter().map(Switch::usage).collect::<Vec<_>>().as_slice() {
        [] => "none".into(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

impl FromStr for ModelSpec {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        let name = name.to_lowercase();
        let mut words = name.split('+').map(str::trim);
        let base = words.next().unwrap_or_default();
        let all = || Self::BUILT_IN.into_iter().chain(Self::RIVALS);
        let plain = all().find(|model| spells(base, model.base_name())).ok_or_else(|| {
            let names = all().map(|model| model.to_string()).collect::<Vec<_>>().join(", ");
            ModelError(format!("there is no model `{base}`: use {names} or a .rhai file"))
        })?;
        words.try_fold(plain, Self::with)
    }
}

/// Of [`Physics::All`], the trigger.
impl From<Physics> for ModelSpec {
    fn from(physics: Physics) -> Self {
        physics.to_string().parse().unwrap_or(Self::TRIGGER)
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffixes: String = self.clone().switches().iter().map(Switch::suffix).collect();
        out.pad(&format!("{}{suffixes}", self.base_name()))
    }
}

impl fmt::Debug for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A user's own [`Model`].
#[derive(Clone)]
struct Custom {
    name: String,
    empty: Arc<dyn Model>,
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.empty, &other.empty)
    }
}

impl Recipe for Custom {
    fn name(&self) -> &str {
        &self.name
    }

    fn describe(&self) -> Description {
        Description::DEFAULT
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        self.empty.fork()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::SwitchValue;
    use crate::scene::physics::MODELS;

    #[test]
    fn a_scene_can_name_just_the_built_in_models_and_their_switches() {
        assert_eq!(MODELS.len(), ModelSpec::BUILT_IN.len() + ModelSpec::RIVALS.len());
        for &(name, listed) in MODELS {
            let mut model: ModelSpec = name.parse().unwrap();
            let turn_on = |switch: Switch<'_>| match switch.value {
                SwitchValue::Flag(flag) => (switch.name, std::mem::replace(flag, true).then_some(0)),
                SwitchValue::Count { count, max } => {
                    *count = max;
                    (switch.name, max.try_into().ok())
                }
            };
            assert_eq!(model.switches().into_iter().map(turn_on).collect::<Vec<_>>(), listed);
            assert_eq!(model.physics().map(|physics| physics.to_string()), Some(model.to_string()));
        }
        assert_eq!(ModelSpec::rule("swept", |_| None).physics(), None);
    }
}
