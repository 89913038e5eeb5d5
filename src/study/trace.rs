//! A log of missiles from another engine, judged as a model is.
//!
//! [`read`] takes it from a [`capture`], a [`table`], [`json_lines`] or a [`template`]. [`staging`] gives it its world,
//! and [`motion`] its [`clock`] and what its [`flights`] imply. [`run`] then feeds it to the judge.

mod alignment;
mod capture;
mod clock;
mod events;
mod field;
mod flights;
mod json_lines;
mod motion;
mod numbers;
mod play;
mod read;
mod run;
mod staging;
mod table;
mod template;

use std::io::BufRead;
use std::sync::Arc;

use glam::DVec2;

use self::capture::within;
use self::read::Log;
pub(crate) use self::run::TraceRun;
pub use self::template::RowTemplate;
use super::{Comparison, ComparisonSetup};
use crate::diagnostic::{Complaint, Diagnostic};
pub(crate) use crate::model::Sample;
use crate::scene::{Scene, TraceMapping, limits};

/// The lines of other output that may stand above a capture's first.
const LINES_OF_BANNER: usize = 1000;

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

    /// The scene's units along x and y in one of the log's.
    pub(crate) fn axes(self) -> DVec2 {
        DVec2::new(self.scale, self.scale * self.turning())
    }

    /// The scene's degrees in one of the log's.
    fn turning(self) -> f64 {
        if self.flip_y { -1.0 } else { 1.0 }
    }

    /// A row that is in the log's units, in the scene's.
    fn convert(self, row: Sample) -> Result<Sample, Complaint> {
        let (position, velocity) =
            ((row.position - self.origin) * self.axes(), row.velocity.map(|it| it * self.axes()));
        let radius = if row.is_sized { row.radius * self.scale } else { self.missile_radius };
        within(limits::COORDINATE, position.abs().max_element(), "position")?;
        within(limits::VELOCITY, velocity.unwrap_or_default().abs().max_element(), "velocity")?;
        within(limits::SIZE, radius, "radius")?;
        Ok(Sample { position, velocity, radius, spin: row.spin.map(|spin| spin * self.turning() as f32), ..row })
    }

    /// The inverse of [`convert`](Self::convert).
    fn revert(self, row: Sample) -> Sample {
        let (position, velocity) = (row.position / self.axes() + self.origin, row.velocity.map(|it| it / self.axes()));
        let spin = row.spin.map(|spin| spin * self.turning() as f32);
        Sample { position, velocity, radius: row.radius / self.scale, spin, ..row }
    }
}

/// Where each missile was at each tick. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    log: Arc<Log>,
    options: TraceOptions,
    /// What picked its rows out of other output, if anything did.
    row: Option<RowTemplate>,
    /// The log's rows, by `options`.
    samples: Arc<Vec<Sample>>,
}

impl Trace {
    /// The largest log that is read.
    pub(crate) const MAX_BYTES: usize = 1 << 30;

    /// Reads the capture, table or JSON lines in `text`, which came from the file `origin`.
    pub fn parse(text: &str, origin: &str, options: TraceOptions) -> Result<Self, Diagnostic> {
        Self::read(text.as_bytes(), origin, None, options)
    }

    /// Reads the lines of `text` that fit `row`.
    pub fn parse_rows(text: &str, origin: &str, row: &RowTemplate, options: TraceOptions) -> Result<Self, Diagnostic> {
        Self::read(text.as_bytes(), origin, Some(row), options)
    }

    /// Either of those, from a stream of UTF-8.
    pub fn read(
        source: impl BufRead,
        origin: &str,
        row: Option<&RowTemplate>,
        options: TraceOptions,
    ) -> Result<Self, Diagnostic> {
        Ok(Self::new(Log::read(source, origin, row, options)?, row.cloned()))
    }

    fn new(log: Log, row: Option<RowTemplate>) -> Self {
        Self { samples: log.samples.clone(), options: log.options, log: log.into(), row }
    }

    /// Whether `text` is the start of a capture.
    pub(crate) fn starts_capture(text: &str) -> bool {
        text.split_inclusive(['\n', '\r'])
            .filter(|line| !line.trim().is_empty())
            .take(LINES_OF_BANNER)
            .any(|line| line.trim_start().starts_with('{') && !matches!(capture::CaptureReader::open(line), Ok(None)))
    }

    /// Every three rows in a row of one missile, among the log's first.
    pub(super) fn first_runs(&self) -> Vec<[&Sample; 3]> {
        motion::Lives::of_first(&self.samples).runs(1).collect()
    }

    pub(crate) fn options(&self) -> TraceOptions {
        self.options
    }

    pub(crate) fn row(&self) -> Option<&RowTemplate> {
        self.row.as_ref()
    }

    /// The same log, lined up with the scene in another way.
    pub(crate) fn with_options(&self, options: TraceOptions) -> Result<Self, Diagnostic> {
        self.some_with_options(self.log.samples.iter(), options)
    }

    /// The same, for only some of the rows as they were read.
    fn some_with_options<'a>(
        &self,
        rows: impl Iterator<Item = &'a Sample>,
        options: TraceOptions,
    ) -> Result<Self, Diagnostic> {
        let samples: Result<Vec<_>, _> = rows.map(|&row| options.convert(self.log.options.revert(row))).collect();
        let samples = samples.map_err(|complaint| complaint.about(&self.log.origin))?.into();
        Ok(Self { samples, options, ..self.clone() })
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

/// Judges a log of `scene` from another engine against the exact model. A capture needs only the default scene.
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
