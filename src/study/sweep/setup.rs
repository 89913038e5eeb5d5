//! A sweep's defaults and limits.

use super::Sweep;
use crate::SimulationError;
use crate::model::ModelSpec;
use crate::scene::limits::{self, Interval};
use crate::study::{DEFAULT_TOLERANCE, Engine, Target};

/// What is shown if no engine is named. `+normal` works in every one.
const TRIGGERS: [&str; 10] = [
    "trigger",
    "trigger+late",
    "trigger+approach",
    "trigger+normal",
    "trigger+rewind",
    "trigger+substeps=4",
    "trigger+rewind+substeps=4",
    "trigger+late+normal",
    "trigger+late+rewind",
    "trigger+late+rewind+substeps=4",
];
const RAPIERS: [&str; 4] = ["rapier", "rapier+substeps=4", "rapier+stock", "rapier+no-ccd"];
const DEFAULT_TICK_RATES: [f64; 4] = [30.0, 50.0, 60.0, 120.0];
/// For radii that sum to about 1. Others get these times a power of ten.
const DEFAULT_SPEEDS: [f64; 4] = [5.0, 20.0, 60.0, 200.0];
/// Any more would take the fastest past a scene's limit.
const MAX_DECADES: f64 = 4.0;
/// Travel per tick over the sum of the radii. Outside this range, rounding would decide the figures.
const TRAVEL: Interval = Interval::new(1e-7, 1e6);

/// Why a sweep cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// One of its settings is missing or out of range.
    #[error("{0}")]
    Invalid(String),
    /// A model failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}

impl Sweep {
    pub(crate) const DEFAULT_SHOTS: u32 = 5000;
    pub(crate) const MAX_SHOTS: u32 = 10_000_000;
    pub(crate) const SPEED: Interval = Interval::new(limits::SIZE.least, limits::SPEED.most / 2.0);

    /// What `carom sweep` runs for these radii. Change its fields to taste.
    pub fn new(missile_radius: f64, reflector_radius: f64) -> Self {
        Self::usual(missile_radius, reflector_radius, None)
    }

    /// The same with `--engine`: that engine's tick rate, its timing, and the remedies that work in it.
    pub fn for_engine(missile_radius: f64, reflector_radius: f64, engine: &str) -> Result<Self, SweepError> {
        let engine =
            engine.parse().map_err(|remedy| SweepError::Invalid(format!("there is no such engine: {remedy}")))?;
        Ok(Self::usual(missile_radius, reflector_radius, Some(engine)))
    }

    pub(crate) fn usual(missile_radius: f64, reflector_radius: f64, engine: Option<Engine>) -> Self {
        let named = |name: &str| -> ModelSpec { name.parse().expect("it is a built-in model") };
        let mut models = engine.map_or_else(|| TRIGGERS.map(named).into(), Engine::remedies);
        models.push(ModelSpec::SWEPT);
        models.extend(RAPIERS.map(named));
        models.retain(|model| engine.is_none_or(|engine| engine.allows(model)));
        let decade = (libm::log10(missile_radius + reflector_radius) + 0.25).floor().min(MAX_DECADES);
        let scaled = |speed: f64| if decade < 0.0 { speed / libm::exp10(-decade) } else { speed * libm::exp10(decade) };
        Self {
            speeds: DEFAULT_SPEEDS.map(scaled).into(),
            tick_rates: engine.map_or(DEFAULT_TICK_RATES.into(), |engine| vec![engine.tick_rate]),
            models,
            missile_radius,
            reflector_radius,
            target: Target::Shield,
            shots: Self::DEFAULT_SHOTS,
            tolerance: DEFAULT_TOLERANCE,
            engine,
        }
    }

    /// Checks every setting, and puts the speeds and the tick rates in order.
    pub(crate) fn validated(mut self) -> Result<Self, SweepError> {
        for values in [&mut self.speeds, &mut self.tick_rates] {
            values.sort_by(f64::total_cmp);
            values.dedup();
        }
        if self.models.is_empty() || self.speeds.is_empty() || self.tick_rates.is_empty() {
            return Err(SweepError::Invalid("a sweep needs a model, a speed and a tick rate".into()));
        }
        let settings: [(&str, &[f64], Interval); 5] = [
            ("each radius", &[self.missile_radius, self.reflector_radius], limits::SIZE),
            ("each speed", &self.speeds, Self::SPEED),
            ("each tick rate", &self.tick_rates, limits::TICK_RATE),
            ("the number of shots", &[self.shots.into()], Interval::new(1.0, Self::MAX_SHOTS.into())),
            ("the tolerance", &[self.tolerance], Interval::new(0.0, 180.0)),
        ];
        for (name, values, Interval { least, most }) in settings {
            if !values.iter().all(|value| (least..=most).contains(value)) {
                return Err(SweepError::Invalid(format!("keep {name} from {least:e} to {most:e}")));
            }
        }
        self.check_travel().map(|()| self)
    }

    fn check_travel(&self) -> Result<(), SweepError> {
        let Interval { least, most } = TRAVEL;
        let mut pairs = self.speeds.iter().flat_map(|&speed| self.tick_rates.iter().map(move |&rate| (speed, rate)));
        let Some((speed, rate)) = pairs.find(|&(speed, rate)| !(least..=most).contains(&self.travel(speed, rate)))
        else {
            return Ok(());
        };
        Err(SweepError::Invalid(format!(
            "at speed {speed} and tick rate {rate}, a tick's travel is {:.1e} times the sum of the radii; \
             keep that from {least:e} to {most:e}, with all lengths in one unit",
            self.travel(speed, rate)
        )))
    }
}
