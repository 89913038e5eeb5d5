//! A log of missiles from another engine, judged as a model is.
//!
//! [`read`] takes it from a [`table`], [`json_lines`] or a [`template`]. [`motion`] works out its [`clock`], its
//! respawns and the [`flights`] between its bounces. [`run`] then feeds it to the judge, with the bounces that
//! [`inference`] finds.

mod clock;
mod events;
mod field;
mod fit;
mod flights;
mod inference;
mod json_lines;
mod motion;
mod numbers;
mod point;
mod read;
mod run;
mod table;
mod template;

use std::sync::Arc;

use glam::DVec2;

use self::read::{Log, LoggedRow};
pub(crate) use self::run::TraceRun;
pub use self::template::RowTemplate;
use super::{Comparison, ComparisonSetup};
use crate::diagnostic::{Complaint, Diagnostic};
pub(crate) use crate::model::Sample;
use crate::scene::{Scene, TraceMapping, limits};

/// How a log's numbers become the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceOptions {
    /// In the scene's units, for rows that give none.
    pub missile_radius: f64,
    /// The scene's units in one of the log's.
    pub scale: f64,
    /// The log's y points down.
    pub flip_y: bool,
    /// The arena's centre, in the log's coordinates.
    pub origin: DVec2,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { missile_radius: 0.1, scale: 1.0, flip_y: false, origin: DVec2::ZERO }
    }
}

impl TraceOptions {
    /// What a scene implies: its `[trace]` table, and the radius of its missiles if all have the same.
    pub fn of(scene: &Scene) -> Self {
        let mut radii = scene.missiles.iter().map(|it| it.radius).chain(scene.emitters.iter().map(|it| it.radius));
        let shared = radii.next().filter(|&first| radii.all(|radius| radius == first));
        let TraceMapping { origin, scale, flip_y, .. } = scene.trace.unwrap_or_default();
        Self { missile_radius: shared.unwrap_or(Self::default().missile_radius), scale, flip_y, origin }
    }

    fn convert(self, row: &LoggedRow) -> Result<Sample, Complaint> {
        let LoggedRow { tick, missile, .. } = *row;
        let axes = DVec2::new(self.scale, if self.flip_y { -self.scale } else { self.scale });
        let (position, velocity) = ((row.position - self.origin) * axes, row.velocity.map(|it| it * axes));
        let radius = row.radius.map_or(self.missile_radius, |radius| radius * self.scale);
        within(limits::COORDINATE, position.abs().max_element(), "position")?;
        within(limits::VELOCITY, velocity.unwrap_or_default().abs().max_element(), "velocity")?;
        within(limits::SIZE, radius, "radius")?;
        Ok(Sample { tick, missile, position, velocity, radius })
    }
}

fn within(bounds: limits::Interval, value: f64, what: &str) -> Result<(), Complaint> {
    if (bounds.least..=bounds.most).contains(&value) {
        return Ok(());
    }
    let remedy = format!("keep it from {:e} to {:e} in the scene's units", bounds.least, bounds.most);
    Err(Complaint::new(format!("the {what} comes to {value:e}"), remedy))
}

/// Where each missile was at each tick. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    log: Arc<Log>,
    options: TraceOptions,
    /// What picked its rows out of other output, if anything did.
    row: Option<RowTemplate>,
    /// One for each of the log's rows.
    samples: Arc<[Sample]>,
}

impl Trace {
    /// The largest log that is read.
    pub(crate) const MAX_BYTES: usize = 256 << 20;

    /// Reads the table or JSON lines in `text`, which came from the file `origin`.
    pub fn parse(text: &str, origin: &str, options: TraceOptions) -> Result<Self, Diagnostic> {
        Self::new(Log::read(text, origin, None, options)?.into(), options, None)
    }

    /// Reads the lines of `text` that fit `row`.
    pub fn parse_rows(text: &str, origin: &str, row: &RowTemplate, options: TraceOptions) -> Result<Self, Diagnostic> {
        Self::new(Log::read(text, origin, Some(row), options)?.into(), options, Some(row.clone()))
    }

    fn new(log: Arc<Log>, options: TraceOptions, row: Option<RowTemplate>) -> Result<Self, Diagnostic> {
        let samples: Result<_, _> = log.rows.iter().map(|row| options.convert(row)).collect();
        Ok(Self { samples: samples.map_err(|complaint| complaint.about(&log.origin))?, log, options, row })
    }

    pub(crate) fn options(&self) -> TraceOptions {
        self.options
    }

    pub(crate) fn row(&self) -> Option<&RowTemplate> {
        self.row.as_ref()
    }

    /// The same log, lined up with the scene in another way.
    pub(crate) fn with_options(&self, options: TraceOptions) -> Result<Self, Diagnostic> {
        Self::new(self.log.clone(), options, self.row.clone())
    }

    /// Every row, by tick and then by id.
    pub(crate) fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The missiles at the end of `tick`, by id.
    pub(crate) fn at(&self, tick: u64) -> &[Sample] {
        let rest = &self.samples[self.samples.partition_point(|sample| sample.tick < tick)..];
        &rest[..rest.partition_point(|sample| sample.tick == tick)]
    }

    /// The tick of its last row.
    pub fn last_tick(&self) -> u64 {
        self.samples.last().map_or(0, |sample| sample.tick)
    }
}

/// Judges a log of `scene` from another engine against the exact model.
///
/// ```
/// use carom::Scene;
/// use carom::study::{FaultKind, Trace, TraceOptions, compare_trace};
///
/// let scene = Scene::from_toml("reflector = [{shape = 'wall', from = [0, -1], to = [0, 1]}]", "wall.toml")?;
/// let log = "tick,x,y\n0,-2.500,0\n1,-1.500,0\n2,-0.500,0\n3,0.500,0\n4,1.500,0\n5,2.500,0";
/// let trace = Trace::parse(log, "game.csv", TraceOptions::of(&scene))?;
/// assert_eq!(compare_trace(&scene, &trace)?.verdicts()[0].fault_count(FaultKind::Tunnelled), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare_trace(scene: &Scene, trace: &Trace) -> Result<Comparison, Diagnostic> {
    scene.validate().map_err(|invalid| invalid.complaint.about(&scene.name))?;
    let setup = ComparisonSetup::usual(scene, trace.last_tick());
    let verdict = trace.judge(&setup, || ())?;
    Ok(Comparison::new(setup, vec![verdict]))
}

#[cfg(test)]
mod tests;
