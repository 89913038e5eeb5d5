//! The two sections that a pinned log adds to a replay.

use std::collections::BTreeMap;

use glam::DVec2;

use super::RESTORE;
use super::lines::{Line, Lines};
use crate::diagnostic::{Complaint, quoted};
use crate::model::{LogPlayback, Sample};
use crate::replay::{LogFormat, Record};
use crate::scene::Scene;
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
    pub(super) fn playback(&mut self, scene: &Scene, records: &[Record]) -> Result<LogPlayback, SpannedError> {
        let heading = self.read;
        let samples = self.section("rows", |line, last: Option<&Sample>| {
            let (tick, missile) =
                (line.tick(last.map_or(0, |last| last.tick), MAX_TICKS)?, line.number("a missile's id")?);
            if last.is_some_and(|last| (last.tick, last.missile) >= (tick, missile)) {
                return Err(line.fault("a higher id than the one above"));
            }
            let (radius, position) = (line.real_within(limits::SIZE)?, line.pair_within(limits::COORDINATE)?);
            let velocity = (!line.is_done()).then(|| line.pair_within(limits::VELOCITY)).transpose()?;
            Ok(Sample { tick, missile, position, velocity, radius })
        })?;
        let mut objects = BTreeMap::new();
        let mut events = Vec::new();
        for Record { tick, missile, kind, object: name, time, position, velocity, .. } in records {
            let object = objects.entry(name).or_insert_with(|| Object::named(name, scene)).ok_or_else(|| {
                let problem = format!("an event of this log is at {}, which the scene lacks", quoted(name));
                (Complaint::new(problem, RESTORE), heading..heading)
            })?;
            let (position, velocity) = (*position, *velocity);
            events.push((*tick, Event::of_point(*time, *kind, *missile, object, position, velocity)));
        }
        Ok(LogPlayback::new(samples.into(), events))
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
