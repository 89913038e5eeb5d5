//! The numbers and switches that a user gives the lab, and their form in a link.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::DVec2;

use crate::diagnostic::{Diagnostic, suggest};
use crate::link::{self, Link};
use crate::model::ModelSpec;
use crate::replay::Play;
use crate::scene::{Choice, Reflector, Scene, Shape};
use crate::sim::Action;
use crate::study::{DEFAULT_TOLERANCE, Engine, Habit, Sweep, Target, Timing, Trace};

const SUBJECT: &str = "lab";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LabSetup {
    pub habit: Habit,
    pub target: Target,
    pub engine: Engine,
    pub bullet_radius: f64,
    pub speed: f64,
    /// A shield's radius, a wall's thickness and a brick's, in the order of [`Target`].
    pub sizes: [f64; 3],
    pub tick_rate: f64,
    /// The 95th percentile of the angle error that still passes, in degrees.
    pub tolerance: f64,
    pub remedies: Remedies,
}

/// Those that make a difference to a still target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remedies {
    pub approach: bool,
    pub normal: bool,
    pub rewind: bool,
    pub once: bool,
    pub substeps: u32,
    /// In place of the rule, and so of the others.
    pub swept: bool,
}

impl Remedies {
    pub const NONE: Self =
        Self { approach: false, normal: false, rewind: false, once: false, substeps: 1, swept: false };
    pub const MAX_SUBSTEPS: u32 = 32;
    /// Until the user sets another number.
    pub const USUAL_SUBSTEPS: u32 = 4;

    /// Those that `model` has.
    pub fn of(model: &ModelSpec) -> Self {
        Self::among(model.to_string().split('+'))
    }

    fn among<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        words.fold(Self::NONE, |remedies, word| remedies.with(word).unwrap_or(remedies))
    }

    /// Those that are on or off, each with its name as a switch.
    pub fn flags(&mut self) -> [(&'static str, &mut bool); 5] {
        let Self { approach, normal, rewind, once, swept, .. } = self;
        [("approach", approach), ("normal", normal), ("rewind", rewind), ("once", once), ("swept", swept)]
    }

    fn with(mut self, word: &str) -> Option<Self> {
        if let Some(count) = word.strip_prefix("substeps=") {
            self.substeps = count.parse().ok().filter(|count| (1..=Self::MAX_SUBSTEPS).contains(count))?;
        } else {
            *self.flags().into_iter().find(|(name, _)| *name == word)?.1 = true;
        }
        Some(self)
    }

    /// Those that are on, as switches.
    pub fn words(mut self) -> Vec<String> {
        let substeps = (self.substeps > 1).then(|| format!("substeps={}", self.substeps));
        self.flags().into_iter().filter(|(_, on)| **on).map(|(word, _)| word.into()).chain(substeps).collect()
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
        let (habit, target) = Default::default();
        Self {
            habit,
            target,
            engine,
            bullet_radius: 4.0,
            speed: 800.0,
            sizes: [36.0, 4.0, 16.0],
            tick_rate,
            tolerance,
            remedies,
        }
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
        let habit = Habit::of(&play.model).unwrap_or_default();
        Some(Self { habit, remedies: Remedies::of(&play.model), ..Self::at(scene, shots.chain(emitted), engine)? })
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

    /// The fastest of `shots`, each a speed and a radius, at the smallest disc of `scene`. If it has none, at a
    /// wall like its thinnest piece. `None` if it lacks either, or they are out of range.
    fn at(scene: &Scene, shots: impl Iterator<Item = (f64, f64)>, engine: Engine) -> Option<Self> {
        let (speed, bullet_radius) = shots.max_by(|one, other| one.0.total_cmp(&other.0))?;
        let thinnest = || scene.reflectors.iter().map(Reflector::thinnest_width).reduce(f64::min);
        let disc = scene.reflectors.iter().filter_map(shield_radius).reduce(f64::min);
        let (target, tick_rate) = (if disc.is_some() { Target::Shield } else { Target::Wall }, scene.tick_rate);
        let mut setup = Self { target, engine, bullet_radius, speed, tick_rate, ..Self::default() };
        // The other targets stand to the bullet as the usual ones do.
        let usual = |size: f64| {
            (size * bullet_radius / Self::default().bullet_radius).clamp(*Self::RADII.start(), *Self::RADII.end())
        };
        setup.sizes = setup.sizes.map(usual);
        setup.sizes[target as usize] = disc.or_else(thinnest)?.max(*Self::RADII.start());
        setup.numbers().iter().all(|(_, number, range)| range.contains(*number)).then_some(setup)
    }

    /// A shield's radius, or half the thickness of a flat target.
    pub fn target_radius(&self) -> f64 {
        self.sizes[self.target as usize] / if self.target == Target::Shield { 1.0 } else { 2.0 }
    }

    /// Whether a remedy's switch, with any count, applies to this code, target and engine.
    pub fn offers(&self, word: &str) -> bool {
        let name = word.split('=').next().unwrap_or(word);
        let is_forbidden = name == "rewind" && self.engine.forbids_moving.is_some();
        name == "swept" || self.habit.switches(self.target).contains(&name) && !is_forbidden
    }

    /// The remedies, less any that it does not offer.
    pub fn remedies_in_effect(&self) -> Remedies {
        Remedies::among(self.remedies.words().iter().map(String::as_str).filter(|word| self.offers(word)))
    }

    /// The game's rule, with the remedies.
    pub fn model(&self) -> ModelSpec {
        if self.remedies.swept {
            return ModelSpec::SWEPT;
        }
        let plain = self.engine.timing.applied_to(self.habit.model());
        let model = self.remedies_in_effect().words().iter().try_fold(plain, |model, word| model.with(word));
        model.expect("each remedy that is offered is a switch of the rule")
    }

    /// The sweep of these very numbers: `model` first, and then each remedy, alone and with more tests a tick.
    pub fn sweep(&self, model: ModelSpec) -> Sweep {
        let flags =
            self.habit.switches(self.target).iter().chain(&[""]).map(|&word| Remedies::among([word].into_iter()));
        let all = flags.flat_map(|one| [one, Remedies { substeps: Remedies::USUAL_SUBSTEPS, ..one }]);
        let mut models = vec![model];
        for other in all.map(|remedies| Self { remedies, ..*self }.model()).chain([ModelSpec::SWEPT]) {
            models.extend((!models.contains(&other)).then_some(other));
        }
        Sweep {
            speeds: vec![self.speed],
            tick_rates: vec![self.tick_rate],
            models,
            missile_radius: self.bullet_radius,
            reflector_radius: self.target_radius(),
            target: self.target,
            shots: Sweep::DEFAULT_SHOTS,
            tolerance: self.tolerance,
            engine: Some(self.engine),
        }
    }

    /// The same, with some slower speeds to give a report its trend.
    pub fn sweep_for_report(&self) -> Sweep {
        let mut sweep = self.sweep(self.model());
        // A report answers for the first game code that it has, and the question is not about any.
        sweep.models.retain(|model| !self.remedies.swept || Habit::of(model).is_none());
        Sweep { speeds: [0.125, 0.25, 0.5, 1.0].map(|share| share * self.speed).into(), ..sweep }
    }

    pub fn link(mut self) -> Link {
        let mut link = Link::to(SUBJECT);
        link.set("rule", self.habit.word());
        link.set("off", self.target.word());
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
            (setup.habit, setup.target) = (chosen(link, "rule")?, chosen(link, "off")?);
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
            let known =
                format!("use approach, normal, rewind, once, swept or substeps=N, up to {}", Remedies::MAX_SUBSTEPS);
            setup.remedies =
                words.try_fold(Remedies::NONE, Remedies::with).ok_or(link::bad_field("remedies", known))?;
            Ok(setup)
        })
    }

    /// Each with its key in a link, and its limits.
    fn numbers(&mut self) -> [(&'static str, &mut f64, RangeInclusive<f64>); 7] {
        let [shield, wall, brick] = &mut self.sizes;
        [
            ("bullet", &mut self.bullet_radius, Self::RADII),
            ("speed", &mut self.speed, Self::SPEEDS),
            ("shield", shield, Self::RADII),
            ("wall", wall, Self::RADII),
            ("brick", brick, Self::RADII),
            ("rate", &mut self.tick_rate, Self::TICK_RATES),
            ("tolerance", &mut self.tolerance, Self::TOLERANCES),
        ]
    }
}

/// The choice that a link's field names, or else the default.
fn chosen<C: Choice + Default>(link: &Link, key: &str) -> Result<C, Diagnostic> {
    let Some(typed) = link.get(key) else { return Ok(C::default()) };
    let found = C::CHOICES.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed));
    let words: Vec<_> = C::CHOICES.iter().map(|(word, _)| *word).collect();
    found.map(|&(_, choice)| choice).ok_or_else(|| link::bad_field(key, suggest(typed, &words)))
}
