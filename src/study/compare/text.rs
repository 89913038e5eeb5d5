//! A comparison in words and rows, for the terminal and the report alike.

use std::fmt;

use super::Comparison;
use crate::shape::Contour;
use crate::study::allowance::MILD_DRAG;
use crate::study::figure::{self, ABSENT};
use crate::study::verdict::{LogFacts, Standing};
use crate::study::{Fault, FaultKind, Spread, Verdict};

/// Faults of each model that the terminal lists.
const LISTED: usize = 8;

impl Comparison {
    /// What was run.
    pub(crate) fn terms(&self) -> String {
        let (scene, ticks) = (&self.setup.scene, figure::count(self.setup.ticks, "tick"));
        format!("{ticks} at {} a second, judged against {}", scene.tick_rate, self.setup.reference)
    }

    /// Whether no model had a bounce to measure, or a fault.
    pub(crate) fn is_untested(&self) -> bool {
        self.verdicts.iter().all(|verdict| verdict.standing(self.setup.tolerance) == Standing::Untested)
    }

    /// What to say first if it [is untested](Self::is_untested).
    pub(crate) fn nothing_judged(&self) -> &'static str {
        if self.verdicts.iter().any(|verdict| verdict.model.is_none()) {
            "Nothing was judged: no missile bounced off a reflector. Check that the log lines up with the scene."
        } else {
            "Nothing was judged: no missile bounced off a reflector. Aim one at it, or run more --ticks."
        }
    }

    /// The table of figures: a heading row, then a row for each figure with a column for each model.
    pub(crate) fn figures(&self) -> Vec<Vec<String>> {
        let row = |label: &str, cell: &dyn Fn(&Verdict) -> Option<String>| {
            let cells = self.verdicts.iter().map(|verdict| cell(verdict).unwrap_or_else(|| ABSENT.into()));
            std::iter::once(label.to_owned()).chain(cells).collect::<Vec<_>>()
        };
        let angle = |label, pick: fn(Spread) -> f64| row(label, &|it| it.angle_error().map(pick).map(figure::degrees));
        let ends = |spread: Spread| format!("{} / {}", figure::error(spread.median), figure::error(spread.max));
        let mut rows = vec![
            row("", &|it| Some(it.name.clone())),
            row("bounces", &|it| Some(it.bounces.to_string())),
            row("  judged", &|it| Some(it.deviations.count().to_string())),
            row("  with no exact contact", &|it| Some(it.unfounded.to_string())),
            angle("angle error, median", |spread| spread.median),
            angle("angle error, p95", |spread| spread.p95),
            angle("angle error, max", |spread| spread.max),
            row("contact error, median / max", &|it| it.contact_error().map(ends)),
            row("lag in ticks, median / max", &|it| it.lag().map(ends)),
            row("speed error, p95", &|it| it.speed_error().map(|error| figure::percent(error.p95))),
            row("speed drift", &|it| Some(figure::percent(it.speed_drift))),
        ];
        rows.extend(FaultKind::ALL.map(|kind| {
            row(&kind.to_string(), &|it| {
                (it.model.is_some() || !kind.is_about_zones()).then(|| it.fault_count(kind).to_string())
            })
        }));
        rows.push(row("first divergence", &|it| {
            Some(it.first_divergence.map_or("none".into(), |at| format!("tick {}, missile {}", at.tick, at.missile)))
        }));
        rows.push(row("ns a missile-tick", &|it| it.cost.map(|cost| figure::significant(cost, 2))));
        rows
    }

    /// How far the bounces of each rule on trial are from Rapier's.
    pub(crate) fn distances_from_rapier(&self) -> impl Iterator<Item = String> {
        self.verdicts.iter().filter(|verdict| verdict.is_rule()).filter_map(|verdict| {
            let Spread { median, p95, max } = verdict.angle_from_rapier()?;
            let [median, p95, max] = [median, p95, max].map(figure::degrees);
            let (name, shots) = (&verdict.name, figure::count(verdict.from_rapier.count(), "shot"));
            Some(format!(
                "For the same shot, {name} leaves {median} from Rapier (median of {shots}; p95 {p95}, max {max})."
            ))
        })
    }

    /// What a reader must know to weigh the figures.
    pub(crate) fn caveats(&self) -> impl Iterator<Item = String> {
        let scene = &self.setup.scene;
        let tessellated = scene.reflectors.iter().any(|reflector| match reflector.contour() {
            Contour::Circle { .. } => reflector.thickness > 0.0,
            contour => matches!(contour, Contour::Arc { .. }),
        });
        let has_trace = self.verdicts.iter().any(|verdict| verdict.model.is_none());
        [
            (
                tessellated,
                "Rapier has no rings or arcs. It meets them as short straight pieces, which adds to its error.",
            ),
            (
                has_trace && !scene.zones.is_empty(),
                "A trace does not say which zones its engine noticed, so zones are not judged.",
            ),
            (scene.missiles_collide, "A collision between two missiles is judged as a bounce of one off the other."),
        ]
        .into_iter()
        .filter_map(|(applies, caveat)| applies.then_some(caveat))
        .map(String::from)
        .chain(self.verdicts.iter().flat_map(Verdict::log_notes))
    }

    /// A heading row, then the first `limit` of a model's faults.
    pub(crate) fn fault_rows(&self, verdict: &Verdict, limit: usize) -> Vec<Vec<String>> {
        let row = |fault: &Fault| {
            let [x, y] = fault.position.to_array().map(|coordinate| format!("{coordinate:.3}"));
            let object = self.world.object_name(fault.object).replace(char::is_control, " ");
            vec![fault.kind.to_string(), fault.tick.to_string(), fault.missile.to_string(), object, x, y]
        };
        let headings = ["fault", "tick", "missile", "object", "x", "y"].map(String::from).to_vec();
        std::iter::once(headings).chain(verdict.faults().iter().take(limit).map(row)).collect()
    }
}

/// What was found out about a log.
impl Verdict {
    pub(crate) fn rule_followed(&self) -> Option<String> {
        let sentence = match &self.follows {
            Some(it) => {
                format!("The log follows {}, which reproduces {} of its bounces.", it.model, figure::percent(it.share))
            }
            None => "The log follows no built-in model: none reproduces half of its bounces.".into(),
        };
        (self.model.is_none() && self.deviations.count() > 0).then_some(sentence)
    }

    fn misfit(&self) -> Option<String> {
        self.log.misfit.as_ref().map(|advice| format!("Check the log's units: {advice}."))
    }

    fn log_notes(&self) -> impl Iterator<Item = String> + use<> {
        let LogFacts { drag, respawns, has_inferred_steps, .. } = self.log;
        let dragged = |rate: f64| {
            let weight = if rate <= MILD_DRAG { "which is no fault" } else { "which the scene does not account for" };
            format!("The log's missiles have a drag of {} a second, {weight}.", figure::significant(rate, 2))
        };
        let jumps = figure::count(respawns, "jump");
        let made_up = |(seen, sure): (Spread, Spread)| seen.p95 - sure.p95;
        let rounding = self.angle_error().zip(self.deviations.spread(|it| it.sure_angle)).map(made_up);
        let rounded = |degrees| {
            format!(
                "The log's rounding and its engine's integrator can explain {} of its angle error.",
                figure::degrees(degrees)
            )
        };
        [
            self.misfit(),
            drag.map(dragged),
            (respawns > 0).then(|| format!("The log has {jumps} of a missile, read as its id being fired again.")),
            has_inferred_steps
                .then(|| "The log's steps are uneven, and were timed by its velocities; log a `time` column.".into()),
            rounding.filter(|&degrees| degrees > 1.0).map(rounded),
        ]
        .into_iter()
        .flatten()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_untested() {
            writeln!(out, "{}\n", self.nothing_judged())?;
        }
        writeln!(out, "{}: {}", self.setup.scene.name.replace(char::is_control, " "), self.terms())?;
        if let Some(travel) = self.travel() {
            writeln!(out, "Travel per tick over the sum of the radii: up to {}", figure::error(travel))?;
        }
        writeln!(out)?;
        let width = self.verdicts.iter().map(|verdict| verdict.name.chars().count()).max().unwrap_or(0);
        for verdict in &self.verdicts {
            let standing = verdict.standing(self.setup.tolerance).word();
            writeln!(out, "{:width$}  {standing:8}  {}", verdict.name, verdict.summary(&self.setup.reference))?;
        }
        self.verdicts.iter().filter_map(Verdict::rule_followed).try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        self.verdicts.iter().filter_map(Verdict::misfit).try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        self.distances_from_rapier().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        write!(out, "\n{}", figure::aligned(&self.figures()))?;

        for verdict in self.verdicts.iter().filter(|verdict| verdict.faults.total() > 0) {
            write!(out, "\n{}\n{}", verdict.fault_heading(LISTED), figure::aligned(&self.fault_rows(verdict, LISTED)))?;
        }
        let mut rest =
            self.caveats().filter(|caveat| self.verdicts.iter().all(|it| it.misfit().as_ref() != Some(caveat)));
        rest.try_for_each(|caveat| writeln!(out, "\n{caveat}"))
    }
}
