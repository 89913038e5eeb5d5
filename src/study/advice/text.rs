//! A sweep in words and rows, for the terminal and the report alike.

use std::fmt;

use super::{MAX_FAULTS, SafeSpeed, SweepResult};
use crate::model::ModelSpec;
use crate::study::figure::{self, ABSENT};
use crate::study::{Habit, Spread, Sweep, SweepRow, Timing};

/// Whether a plain rule will do at one tick rate.
pub(crate) struct Answer {
    /// If it is not safe at every speed that was asked about, the cheapest model that is safe at the top speed.
    pub remedy: Option<ModelSpec>,
    /// The plain rule's.
    pub habit: Habit,
    pub sentence: String,
}

impl SweepResult {
    /// What was run.
    pub(crate) fn terms(&self) -> String {
        let (sweep, shots) = (&self.sweep, figure::count(self.sweep.shots.into(), "shot"));
        format!("{shots} of radius {} at {}", sweep.missile_radius, sweep.target.described(sweep.reflector_radius))
    }

    /// What "safe" means.
    pub(crate) fn standard(&self) -> String {
        let (tolerance, faults) = (self.sweep.tolerance, figure::percent(MAX_FAULTS));
        format!(
            "Safe: 95% of bounces are within {tolerance}° of exact, and at most {faults} of shots miss or go the wrong way."
        )
    }

    /// A heading row, then every row's figures.
    pub(crate) fn figures(&self) -> Vec<Vec<String>> {
        let headings =
            ["model", "tick rate", "speed", "travel", "missed", "wrong way", "median", "p95", "max", "lag", "safe"];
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
                row.lag.map_or(ABSENT.into(), figure::error),
                if row.is_safe(self.sweep.tolerance) { "yes" } else { "no" }.into(),
            ]
        };
        std::iter::once(headings.map(String::from).to_vec()).chain(self.rows.iter().map(cells)).collect()
    }

    /// A heading row of tick rates, then each model's highest safe speeds.
    pub(crate) fn speed_limits(&self) -> Vec<Vec<String>> {
        let cell = |safe: &SafeSpeed| match safe {
            SafeSpeed::Never => "none".into(),
            SafeSpeed::UpTo(speed) => speed.to_string(),
            SafeSpeed::AtLeast(speed) => format!("over {speed}"),
        };
        let lines = self.sweep.models.iter().zip(self.safe_speeds.chunks(self.sweep.tick_rates.len()));
        self.by_tick_rate("model", lines.map(|(model, speeds)| (model.to_string(), speeds.iter().map(cell).collect())))
    }

    /// A heading row of tick rates, then the cheapest safe model at each speed, for each timing.
    pub(crate) fn cheapest_models(&self) -> Vec<Vec<String>> {
        let rules = self.plain_rules();
        let line = |rule: usize, (speed, value): (usize, &f64)| {
            let cell = |rate| self.cheapest_safe_model(rule, speed, rate).map_or("none".into(), ToString::to_string);
            let from = if rules.len() > 1 { format!(", from {}", self.sweep.models[rule]) } else { String::new() };
            (format!("{value}{from}"), (0..self.sweep.tick_rates.len()).map(cell).collect())
        };
        let lines = rules.iter().flat_map(|&rule| self.sweep.speeds.iter().enumerate().map(move |it| line(rule, it)));
        self.by_tick_rate("speed", lines)
    }

    /// For each timing and tick rate, a sentence on the plain rule's limit and on what to use at the top speed.
    pub(crate) fn recommendations(&self) -> impl Iterator<Item = String> {
        self.answers().map(|answer| answer.sentence)
    }

    /// The same, with what each sentence says as values.
    pub(crate) fn answers(&self) -> impl Iterator<Item = Answer> {
        let rates = 0..self.sweep.tick_rates.len();
        self.plain_rules().into_iter().flat_map(move |rule| rates.clone().map(move |rate| self.answer(rule, rate)))
    }

    fn answer(&self, rule: usize, tick_rate: usize) -> Answer {
        let (sweep, top) = (&self.sweep, self.sweep.speeds.len() - 1);
        let (model, rate, top_speed) = (&sweep.models[rule], sweep.tick_rates[tick_rate], sweep.speeds[top]);
        let limit = match self.safe_speeds[rule * sweep.tick_rates.len() + tick_rate] {
            SafeSpeed::Never => "is not safe at any speed".into(),
            SafeSpeed::UpTo(speed) => format!("is safe up to a speed of {speed}"),
            SafeSpeed::AtLeast(speed) => format!("is still safe at a speed of {speed}"),
        };
        let cheapest = self.cheapest_safe_model(rule, top, tick_rate);
        let choice = match cheapest {
            Some(cheapest) => format!("use {cheapest}"),
            None => "no model tried is safe: try a higher tick rate, substeps or swept".into(),
        };
        let travel = figure::error(sweep.travel(top_speed, rate));
        let is_safe = self.line(rule, tick_rate).iter().all(|row| row.is_safe(sweep.tolerance));
        Answer {
            remedy: cheapest.filter(|&cheapest| !is_safe && cheapest != model).cloned(),
            habit: Habit::of(model).unwrap_or_default(),
            sentence: format!("At {rate} Hz, {model} {limit}. At {top_speed} (travel {travel}), {choice}."),
        }
    }

    /// Which timing the figures are for, and what it takes to adopt each remedy that is advised.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (Sweep { models, engine, .. }, rules) = (&self.sweep, self.plain_rules());
        let triggers = rules.iter().filter(|&&rule| Timing::of(&models[rule]).is_some()).count();
        match engine {
            Some(engine) if triggers > 0 => {
                notes.push(format!("{}: a rule in {} is {}.", engine.title, engine.callback, engine.plain_rule()));
                notes.extend(engine.forbids_moving.map(|why| format!("{why}, so +rewind is not advised.")));
            }
            None if triggers > 1 => notes.push(Timing::TEST.into()),
            _ => {}
        }
        let flaw = |&rule: &usize| Some(format!("{}: {}", models[rule], Habit::of(&models[rule])?.flaw()?));
        notes.extend(rules.iter().filter_map(flaw));
        let steps = |answer: Answer| Some(answer.habit.how_to_adopt(&answer.remedy?, *engine));
        for sentence in self.answers().filter_map(steps).flatten() {
            if !notes.contains(&sentence) {
                notes.push(sentence);
            }
        }
        notes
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
            "Travel is the distance per tick over {}; median, p95 and max are angle errors;\n\
             lag is how far a bounce leaves a shot behind the exact one, in ticks (the median).",
            self.sweep.target.reach()
        )?;
        writeln!(out, "\n{}\n{}", figure::aligned(&self.figures()), self.standard())?;
        writeln!(out, "\nHighest safe speed\n{}", figure::aligned(&self.speed_limits()))?;
        writeln!(out, "Cheapest safe model\n{}", figure::aligned(&self.cheapest_models()))?;
        self.notes().iter().try_for_each(|note| writeln!(out, "{note}"))?;
        writeln!(out)?;
        self.recommendations().try_for_each(|sentence| writeln!(out, "{sentence}"))
    }
}
