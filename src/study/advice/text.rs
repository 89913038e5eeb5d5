//! A sweep in words and rows, for the terminal and the report alike.

use std::fmt;

use super::{MAX_FAULTS, SafeSpeed, SweepResult};
use crate::study::figure::{self, ABSENT};
use crate::study::{Spread, SweepRow};

impl SweepResult {
    /// What was run.
    pub fn terms(&self) -> String {
        let (sweep, shots) = (&self.sweep, figure::count(self.sweep.shots.into(), "shot"));
        format!("{shots} of radius {} at a circle of radius {}", sweep.missile_radius, sweep.reflector_radius)
    }

    /// What "safe" means.
    pub fn standard(&self) -> String {
        let (tolerance, faults) = (self.sweep.tolerance, figure::percent(MAX_FAULTS));
        format!(
            "Safe: 95% of bounces are within {tolerance}° of exact, and at most {faults} of shots miss or go the wrong way."
        )
    }

    /// A heading row, then every row's figures.
    pub fn figures(&self) -> Vec<Vec<String>> {
        let headings = ["model", "tick rate", "speed", "travel", "missed", "wrong way", "median", "p95", "max", "safe"];
        let cells = |row: &SweepRow| {
            let angle = |pick: fn(Spread) -> f64| row.angle_error.map(pick).map_or(ABSENT.into(), figure::degrees);
            vec![
                row.model.to_string(),
                row.tick_rate.to_string(),
                row.speed.to_string(),
                figure::error(self.sweep.travel(row.speed, row.tick_rate)),
                figure::percent(row.missed),
                figure::percent(row.wrong_way),
                angle(|spread| spread.median),
                angle(|spread| spread.p95),
                angle(|spread| spread.max),
                if row.is_safe(self.sweep.tolerance) { "yes" } else { "no" }.into(),
            ]
        };
        std::iter::once(headings.map(String::from).to_vec()).chain(self.rows.iter().map(cells)).collect()
    }

    /// A heading row of tick rates, then each model's highest safe speeds.
    pub fn speed_limits(&self) -> Vec<Vec<String>> {
        let cell = |safe: &SafeSpeed| match safe {
            SafeSpeed::Never => "none".into(),
            SafeSpeed::UpTo(speed) => speed.to_string(),
            SafeSpeed::AtLeast(speed) => format!("over {speed}"),
        };
        let lines = self.sweep.models.iter().zip(self.safe_speeds.chunks(self.sweep.tick_rates.len()));
        self.by_tick_rate("model", lines.map(|(model, speeds)| (model.to_string(), speeds.iter().map(cell).collect())))
    }

    /// A heading row of tick rates, then the cheapest safe model at each speed.
    pub fn cheapest_models(&self) -> Vec<Vec<String>> {
        let line = |(speed, value): (usize, &f64)| {
            let cell = |rate| self.cheapest_safe_model(speed, rate).map_or("none".into(), ToString::to_string);
            (value.to_string(), (0..self.sweep.tick_rates.len()).map(cell).collect())
        };
        self.by_tick_rate("speed", self.sweep.speeds.iter().enumerate().map(line))
    }

    /// For each tick rate, a sentence on the first model's limit and on what to use at the top speed.
    pub fn recommendations(&self) -> impl Iterator<Item = String> {
        let (first, top) = (&self.sweep.models[0], self.sweep.speeds.len() - 1);
        let top_speed = self.sweep.speeds[top];
        self.sweep.tick_rates.iter().enumerate().map(move |(index, rate)| {
            let limit = match self.safe_speeds[index] {
                SafeSpeed::Never => "is not safe at any speed".into(),
                SafeSpeed::UpTo(speed) => format!("is safe up to a speed of {speed}"),
                SafeSpeed::AtLeast(speed) => format!("is still safe at a speed of {speed}"),
            };
            let choice = match self.cheapest_safe_model(top, index) {
                Some(cheapest) => format!("use {cheapest}"),
                None => "no model tried is safe: try a higher tick rate, substeps or swept".into(),
            };
            let travel = figure::error(self.sweep.travel(top_speed, *rate));
            format!("At {rate} Hz, {first} {limit}. At {top_speed} (travel {travel}), {choice}.")
        })
    }

    fn by_tick_rate(&self, corner: &str, lines: impl Iterator<Item = (String, Vec<String>)>) -> Vec<Vec<String>> {
        let heading = (corner.into(), self.sweep.tick_rates.iter().map(|rate| format!("{rate} Hz")).collect());
        std::iter::once(heading).chain(lines).map(|(label, cells)| [vec![label], cells].concat()).collect()
    }
}

impl fmt::Display for SweepResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Each row is {}.", self.terms())?;
        writeln!(
            out,
            "Travel is the distance per tick over the sum of the radii; median, p95 and max are angle errors."
        )?;
        writeln!(out, "\n{}\n{}", figure::aligned(&self.figures()), self.standard())?;
        writeln!(out, "\nHighest safe speed\n{}", figure::aligned(&self.speed_limits()))?;
        writeln!(out, "Cheapest safe model\n{}", figure::aligned(&self.cheapest_models()))?;
        self.recommendations().try_for_each(|sentence| writeln!(out, "{sentence}"))
    }
}
