//! A log from another engine as a replay. Nothing can simulate it again, so it is verified row by row against a new log.

use std::borrow::Cow;

use super::difference::{describe_state, gap};
use super::play::Playhead;
use super::{Difference, MAX_RECORDS, Play, RecordError, Replay, Tolerance};
use crate::model::{ModelError, ModelSpec, Sample};
use crate::scene::Scene;
use crate::sim::SimulationError;
use crate::study::{RowTemplate, Trace, TraceOptions};
use crate::world::{Missile, World};

/// How a pinned log was read, so that the next one needs no flags.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogFormat {
    pub options: TraceOptions,
    pub row: Option<RowTemplate>,
}

impl LogFormat {
    /// What a scene implies.
    pub fn of(scene: &Scene) -> Self {
        Self { options: TraceOptions::of(scene), row: None }
    }
}

impl Replay {
    /// Pins the first `ticks` ticks of a log of `scene`, or all of it if it is shorter. What a capture adds, moves and
    /// removes becomes the play's actions.
    pub fn pin(scene: Scene, trace: &Trace, ticks: u64) -> Result<Self, RecordError> {
        scene.validate().map_err(SimulationError::from)?;
        if let Some(excess) = trace.samples().get(MAX_RECORDS) {
            return Err(RecordError::TooLong(excess.tick));
        }
        let ticks = ticks.min(trace.last_tick());
        let (trace, scene) = trace.framed(&scene)?;
        let (mut events, cast) = (Vec::new(), World::new(trace.cast(&scene)?));
        trace.each_event(&scene, ticks, |tick, event| {
            events.push((tick, event, cast.object_name(event.object).into()))
        })?;
        let (scene, mut actions) = trace.stage_directions(&scene)?;
        actions.retain(|&(tick, _)| tick < ticks);
        let replay =
            Play { actions, ..Play::new(scene, ModelSpec::playing(trace.playback().with_events(events)), ticks) }
                .record()?;
        Ok(Self { log_format: Some(LogFormat { options: trace.options(), row: trace.row().cloned() }), ..replay })
    }

    /// How to read a log that is to be held against it.
    pub(crate) fn log_format(&self) -> LogFormat {
        self.log_format.clone().unwrap_or_else(|| LogFormat::of(&self.play.scene))
    }

    /// Whether it holds a log from another engine, which only [another log](Self::verify_trace) can be held against.
    pub fn is_pinned_log(&self) -> bool {
        self.play.model.playback().is_some()
    }

    /// The first row in which `trace` parts from this replay's paths.
    pub fn verify_trace(&self, trace: &Trace, tolerance: Tolerance) -> Result<Option<Difference>, SimulationError> {
        self.verify(&self.play.with_rows_of(trace), tolerance)
    }

    /// A log that was pinned whole also says that nothing comes after it, so its comparison has no end.
    pub(crate) fn last_compared_tick(&self) -> u64 {
        let last_row = self.play.model.playback().and_then(|playback| playback.samples().last());
        if last_row.is_some_and(|row| row.tick <= self.play.ticks) { u64::MAX } else { self.play.ticks }
    }

    /// The first row in which the paths of `play` part from this replay's.
    pub(super) fn row_difference(
        &self,
        play: &Play,
        tolerance: Tolerance,
    ) -> Result<Option<Difference>, SimulationError> {
        let (expected, actual) = (self.play.rows()?, play.rows()?);
        let last = self.last_compared_tick();
        let compared = |rows: &[Sample]| rows.partition_point(|row| row.tick <= last);
        Ok(first_difference(&expected[..compared(&expected)], &actual[..compared(&actual)], tolerance))
    }
}

impl Play {
    /// The same play, with its missiles where a log has them.
    pub(crate) fn with_rows_of(&self, trace: &Trace) -> Self {
        // A capture is in the game's own coordinates, and its pin in those that it is drawn in.
        let options = TraceOptions { missile_radius: trace.options().missile_radius, ..TraceOptions::of(&self.scene) };
        let is_unframed =
            trace.is_capture() && trace.options() == TraceOptions::default() && options != trace.options();
        let framed = is_unframed.then(|| trace.with_options(options).ok()).flatten();
        Self {
            model: ModelSpec::playing(framed.as_ref().unwrap_or(trace).playback()),
            ticks: self.ticks.max(trace.last_tick()),
            ..self.clone()
        }
    }

    /// Every missile at every tick: a log's own rows, or what `run --print paths` gives for a model.
    pub(super) fn rows(&self) -> Result<Cow<'_, [Sample]>, SimulationError> {
        if let Some(playback) = self.model.playback() {
            return Ok(playback.samples().into());
        }
        let row = |tick, missile: Missile| {
            let Missile { id, position, velocity, radius, .. } = missile;
            Sample::new(tick, id, position, Some(velocity), radius)
        };
        let (mut head, mut rows) = (Playhead::start(self)?, Vec::new());
        loop {
            head.do_actions(self)?;
            let tick = head.tick();
            head.simulation.each_missile(|missile| rows.push(row(tick, *missile)));
            if tick == self.ticks {
                return Ok(rows.into());
            }
            if rows.len() > MAX_RECORDS {
                return Err(ModelError(format!("its paths pass the limit of {MAX_RECORDS} rows by tick {tick}")).into());
            }
            head.step(self)?;
            rows.extend(head.simulation.just_emitted().map(|missile| row(tick, missile)));
        }
    }
}

fn first_difference(expected: &[Sample], actual: &[Sample], tolerance: Tolerance) -> Option<Difference> {
    // Unlike a model's bits, a log's -0.00 and 0.00 are the same number.
    let allowed = if let Tolerance::Within(allowed) = tolerance { allowed } else { 0.0 };
    let key = |row: &Sample| (row.tick, row.missile);
    let agree = |&(one, other): &(&Sample, &Sample)| key(one) == key(other) && row_gap(one, other) <= allowed;
    let agreed = expected.iter().zip(actual).take_while(agree).count();
    let unmatched = [expected.get(agreed), actual.get(agreed)];
    let first = unmatched.into_iter().flatten().min_by_key(|row| key(row))?;
    let [one, other] = unmatched.map(|row| row.filter(|row| key(row) == key(first)));
    let radii_differ = one.zip(other).is_some_and(|(one, other)| one.radius != other.radius);
    let describe = |row: Option<&Sample>, all: &[Sample]| match (row, all.last()) {
        (Some(row), _) => {
            let state = row.velocity.map_or_else(
                || format!("at {:?}", row.position.to_array()),
                |velocity| describe_state(row.position, velocity),
            );
            if radii_differ { format!("{state}, with radius {:?}", row.radius) } else { state }
        }
        (None, Some(last)) if last.tick < first.tick => format!("no row: the last is at tick {}", last.tick),
        (None, _) => "no row for that missile".into(),
    };
    Some(Difference {
        tick: first.tick,
        missile: Some(first.missile),
        expected: describe(one, expected),
        actual: describe(other, actual),
        gap: one.zip(other).map(|(one, other)| row_gap(one, other)),
        place: Some(first.position),
        events: [None, None],
    })
}

/// The largest difference between the numbers that both rows have.
fn row_gap(one: &Sample, other: &Sample) -> f64 {
    let (v, w) = one.velocity.zip(other.velocity).unwrap_or_default();
    gap(
        &[one.position.x, one.position.y, v.x, v.y, one.radius],
        &[other.position.x, other.position.y, w.x, w.y, other.radius],
    )
}
