//! The numbers and switches that a user gives the lab, and their form in a link.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::DVec2;

use crate::diagnostic::Diagnostic;
use crate::link::{self, Link};
use crate::model::ModelSpec;
use crate::replay::Play;
use crate::scene::{Reflector, Scene, Shape};
use crate::sim::Action;
use crate::study::{DEFAULT_TOLERANCE, Engine, Sweep, Timing, Trace};

const SUBJECT: &str = "lab";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LabSetup {
    pub engine: Engine,
    pub bullet_radius: f64,
    pub speed: f64,
    pub shield_radius: f64,
    pub tick_rate: f64,
    /// The 95th percentile of the angle error that still passes, in degrees.
    pub tolerance: f64,
    pub remedies: Remedies,
}

/// Those that make a difference to a still shield.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remedies {
    pub approach: bool,
    pub normal: bool,
    pub rewind: bool,
    pub substeps: u32,
    /// In place of the trigger, and so of the others.
    pub swept: bool,
}

impl Remedies {
    pub const NONE: Self = Self { approach: false, normal: false, rewind: false, substeps: 1, swept: false };
    pub const MAX_SUBSTEPS: u32 = 32;

    /// Those that `model` has.
    pub fn of(model: &ModelSpec) -> Self {
        model.to_string().split('+').fold(Self::NONE, |remedies, word| remedies.with(word).unwrap_or(remedies))
    }

    fn with(self, word: &str) -> Option<Self> {
        Some(match word {
            "approach" => Self { approach: true, ..self },
            "normal" => Self { normal: true, ..self },
            "rewind" => Self { rewind: true, ..self },
            "swept" => Self { swept: true, ..self },
            _ => {
                let count = word.strip_prefix("substeps=")?.parse().ok();
                Self { substeps: count.filter(|count| (1..=Self::MAX_SUBSTEPS).contains(count))?, ..self }
            }
        })
    }

    fn words(self) -> Vec<String> {
        let flags =
            [("approach", self.approach), ("normal", self.normal), ("rewind", self.rewind), ("swept", self.swept)];
        let flags = flags.into_iter().filter(|&(_, on)| on).map(|(word, _)| word.into());
        flags.chain((self.substeps > 1).then(|| format!("substeps={}", self.substeps))).collect()
    }
}

/// The radius of a reflector that is a plain disc, as the lab's shield is.
pub(crate) fn shield_radius(reflector: &Reflector) -> Option<f64> {
    match reflector.shape {
        Shape::Circle { radius, .. } if reflector.thickness == 0.0 => Some(radius),
        _ => None,
    }
}

impl Default for LabSetup {
    /// A shield in a game that is measured in pixels.
    fn default() -> Self {
        let (engine, tolerance, remedies) = (Engine::ALL[0], DEFAULT_TOLERANCE, Remedies::NONE);
        let tick_rate = engine.tick_rate;
        Self { engine, bullet_radius: 4.0, speed: 800.0, shield_radius: 36.0, tick_rate, tolerance, remedies }
    }
}

impl LabSetup {
    pub const RADII: RangeInclusive<f64> = 1e-3..=1e4;
    pub const SPEEDS: RangeInclusive<f64> = 1e-2..=1e5;
    pub const TICK_RATES: RangeInclusive<f64> = 5.0..=1000.0;
    pub const TOLERANCES: RangeInclusive<f64> = 0.1..=90.0;

    /// The fastest shot of a play [at its `scene`](Self::at), under the engine that is most like its model.
    pub fn around(play: &Play, scene: &Scene) -> Option<Self> {
        let fired =
            play.actions.iter().filter_map(|(_, it)| if let Action::Fire(shot) = it { Some(shot) } else { None });
        let shots = scene.missiles.iter().chain(fired).map(|shot| (shot.velocity.length(), shot.radius));
        let emitted = scene.emitters.iter().map(|emitter| (emitter.speed, emitter.radius));
        let timing = Timing::of(&play.model).unwrap_or(Timing::Prompt);
        let is_alike = |engine: &Engine| engine.timing == timing && engine.forbids_moving.is_none();
        let engine = play.model.base_name().parse().ok().or_else(|| Engine::ALL.into_iter().find(is_alike))?;
        Some(Self { remedies: Remedies::of(&play.model), ..Self::at(scene, shots.chain(emitted), engine)? })
    }

    /// The same for the missiles of a log, at the speeds that they were first seen to have.
    pub fn around_log(log: &Trace, scene: &Scene, engine: Engine) -> Option<Self> {
        let mut firsts = BTreeMap::new();
        for sample in log.samples() {
            let (first, speed) = firsts.entry(sample.missile).or_insert((sample, sample.velocity.map(DVec2::length)));
            if speed.is_none() && sample.tick > first.tick {
                let ticks = (sample.tick - first.tick) as f64;
                *speed = Some(sample.position.distance(first.position) * scene.tick_rate / ticks);
            }
        }
        Self::at(scene, firsts.into_values().filter_map(|(first, speed)| Some((speed?, first.radius))), engine)
    }

    /// The fastest of `shots`, each a speed and a radius, at the smallest disc of `scene`. If it has none, the shield
    /// is as wide as its thinnest piece. `None` if it lacks either, or they are out of range.
    fn at(scene: &Scene, shots: impl Iterator<Item = (f64, f64)>, engine: Engine) -> Option<Self> {
        let (speed, bullet_radius) = shots.max_by(|one, other| one.0.total_cmp(&other.0))?;
        let thinnest = || scene.reflectors.iter().map(|piece| piece.thinnest_width() / 2.0).reduce(f64::min);
        let radius = scene.reflectors.iter().filter_map(shield_radius).reduce(f64::min).or_else(thinnest)?;
        let (shield_radius, tick_rate) = (radius.max(*Self::RADII.start()), scene.tick_rate);
        let mut setup = Self { engine, bullet_radius, speed, shield_radius, tick_rate, ..Self::default() };
        setup.numbers().iter().all(|(_, number, range)| range.contains(*number)).then_some(setup)
    }

    /// The remedies, less any that the engine does not allow.
    pub fn remedies_in_effect(&self) -> Remedies {
        Remedies { rewind: self.remedies.rewind && self.engine.forbids_moving.is_none(), ..self.remedies }
    }

    /// The engine's rule, with the remedies.
    pub fn model(&self) -> ModelSpec {
        if self.remedies.swept {
            return ModelSpec::SWEPT;
        }
        let words = self.remedies_in_effect().words();
        let model = words.iter().try_fold(self.engine.plain_rule(), |model, word| model.with(word));
        model.expect("each remedy is a switch of the trigger")
    }

    /// The sweep of these very numbers: `model` first, and then what the engine allows in its place.
    pub fn sweep(&self, model: ModelSpec) -> Sweep {
        let others = [self.engine.plain_rule()].into_iter().chain(self.engine.remedies()).chain([ModelSpec::SWEPT]);
        let others: Vec<_> = others.filter(|other| *other != model).collect();
        Sweep {
            speeds: vec![self.speed],
            tick_rates: vec![self.tick_rate],
            models: [model].into_iter().chain(others).collect(),
            missile_radius: self.bullet_radius,
            reflector_radius: self.shield_radius,
            shots: Sweep::DEFAULT_SHOTS,
            tolerance: self.tolerance,
            engine: Some(self.engine),
        }
    }

    /// The same, with some slower speeds to give a report its trend.
    pub fn sweep_for_report(&self) -> Sweep {
        let mut sweep = self.sweep(self.model());
        // A report answers for the first trigger that it has, and the question is not about any.
        sweep.models.retain(|model| !self.remedies.swept || Timing::of(model).is_none());
        Sweep { speeds: [0.125, 0.25, 0.5, 1.0].map(|share| share * self.speed).into(), ..sweep }
    }

    pub fn link(mut self) -> Link {
        let mut link = Link::to(SUBJECT);
        link.set("engine", self.engine.name);
        self.numbers().into_iter().for_each(|(key, number, _)| link.set(key, number));
        if self.remedies != Remedies::NONE {
            link.set("remedies", self.remedies.words().join(","));
        }
        link
    }

    /// `None` if the link is not to the lab. What it leaves out is as by default.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        link.subject().eq_ignore_ascii_case(SUBJECT).then(|| {
            let mut setup = Self::default();
            if let Some(name) = link.get("engine") {
                setup.engine = name.parse().map_err(|remedy: String| link::bad_field("engine", remedy))?;
                setup.tick_rate = setup.engine.tick_rate;
            }
            for (key, number, range) in setup.numbers() {
                *number = link.number(key)?.unwrap_or(*number);
                if !range.contains(number) {
                    return Err(link::bad_field(key, format!("keep it from {} to {}", range.start(), range.end())));
                }
            }
            let mut words = link.get("remedies").into_iter().flat_map(|list| list.split(','));
            let known = format!("use approach, normal, rewind, swept or substeps=N, up to {}", Remedies::MAX_SUBSTEPS);
            setup.remedies =
                words.try_fold(Remedies::NONE, Remedies::with).ok_or(link::bad_field("remedies", known))?;
            Ok(setup)
        })
    }

    /// Each with its key in a link, and its limits.
    fn numbers(&mut self) -> [(&'static str, &mut f64, RangeInclusive<f64>); 5] {
        [
            ("bullet", &mut self.bullet_radius, Self::RADII),
            ("speed", &mut self.speed, Self::SPEEDS),
            ("shield", &mut self.shield_radius, Self::RADII),
            ("rate", &mut self.tick_rate, Self::TICK_RATES),
            ("tolerance", &mut self.tolerance, Self::TOLERANCES),
        ]
    }
}
