//! The sections that a pinned log adds to a replay.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::RESTORE;
use super::lines::{Line, Lines, is_heading};
use crate::diagnostic::{Complaint, quoted};
use crate::model::{LogPlayback, Sample};
use crate::replay::{LogFormat, Play, Record};
use crate::scene::format::SpannedError;
use crate::scene::limits::{self, Interval, MAX_TICKS};
use crate::study::TraceOptions;
use crate::world::{Event, Object};

impl Lines<'_> {
    pub(super) fn log_format(&mut self) -> Result<LogFormat, SpannedError> {
        self.heading("log")?;
        let origin = self.labelled("origin")?.only(|line| line.pair_within(limits::COORDINATE))?;
        let scale = self.labelled("scale")?.only(|line| line.real_within(limits::SIZE))?;
        let flip_y = self.labelled("flip_y")?.only(|line| line.number("true or false"))?;
        let missile_radius = self.labelled("missile_radius")?.only(|line| line.real_within(limits::SIZE))?;
        let row = self.labelled("row")?.only(|line| {
            let template = line.name("a template, or \"\"")?;
            (!template.is_empty()).then(|| template.parse().map_err(|_| line.fault("a template"))).transpose()
        })?;
        Ok(LogFormat { options: TraceOptions { missile_radius, scale, flip_y, origin }, row })
    }

    /// Reads the rows, and joins them to the `records` that have been read.
    pub(super) fn playback(&mut self, play: &Play, records: &[Record]) -> Result<LogPlayback, SpannedError> {
        let heading = self.read;
        let mut samples = self.section("rows", |line, last: Option<&Sample>| {
            let (tick, missile) =
                (line.tick(last.map_or(0, |last| last.tick), MAX_TICKS)?, line.number("a missile's id")?);
            if last.is_some_and(|last| (last.tick, last.missile) >= (tick, missile)) {
                return Err(line.fault("a higher id than the one above"));
            }
            let (radius, position) = (line.real_within(limits::SIZE)?, line.pair_within(limits::COORDINATE)?);
            let velocity = (!line.is_done()).then(|| line.pair_within(limits::VELOCITY)).transpose()?;
            Ok(Sample::new(tick, missile, position, velocity, radius))
        })?;
        let is_capture = { *self }.next().is_some_and(|line| is_heading(line.all(), "capture"));
        let engine = is_capture.then(|| self.capture(&mut samples)).transpose()?;
        let names = BTreeSet::from_iter(records.iter().map(|record| &*record.object));
        let is_lacking = |name: &&str| play.actions.is_empty() && Object::named(name, &play.scene).is_none();
        if let Some(name) = names.into_iter().find(is_lacking) {
            let problem = format!("an event of this log is at {}, which the scene lacks", quoted(name));
            return Err((Complaint::new(problem, RESTORE), heading..heading));
        }
        let event = |it: &Record| {
            (
                it.tick,
                Event::of_point(it.time, it.kind, it.missile, Object::Arena, it.position, it.velocity),
                it.object.clone(),
            )
        };
        Ok(LogPlayback::new(samples.into(), engine).with_events(records.iter().map(event).collect()))
    }

    /// Gives the `samples` what only a capture says of them, and returns the name of its engine.
    fn capture(&mut self, samples: &mut [Sample]) -> Result<String, SpannedError> {
        self.heading("capture")?;
        let engine = self.labelled("engine")?.only(|line| line.name("a name, or \"\""))?;
        let marks = self.section("marks", |line, _| {
            let key = (line.tick(0, MAX_TICKS)?, line.number::<u32>("a missile's id")?);
            let (jumps, aspect) = (line.number("true or false")?, line.real_within(limits::AREA)? as f32);
            let mass = line.real_within(limits::AREA)? as f32;
            let spin = (!line.is_done()).then(|| line.real_within(limits::ANGLE)).transpose()?;
            Ok((key, (jumps, aspect, mass, spin.map(|spin| spin as f32))))
        })?;
        let (marks, mut latest) = (BTreeMap::from_iter(marks), BTreeMap::new());
        for row in samples {
            latest.extend(marks.get(&(row.tick, row.missile)).map(|&mark| (row.missile, mark)));
            (row.jumps, row.aspect, row.mass, row.spin) = latest.get(&row.missile).copied().unwrap_or_default();
        }
        Ok(engine.into())
    }
}

impl Line<'_> {
    fn real_within(&mut self, Interval { least, most }: Interval) -> Result<f64, SpannedError> {
        let real = self.real().ok().filter(|real| (least..=most).contains(real));
        real.ok_or_else(|| self.fault(&format!("a number from {least:e} to {most:e}")))
    }

    fn pair_within(&mut self, bounds: Interval) -> Result<DVec2, SpannedError> {
        Ok(DVec2::new(self.real_within(bounds)?, self.real_within(bounds)?))
    }
}
