//! A comparison in words and rows, for the terminal and the report alike.

use std::fmt;

use super::Comparison;
use crate::shape::Contour;
use crate::study::cause::{Cause, Finding};
use crate::study::figure::{self, ABSENT};
use crate::study::verdict::{LogFacts, Standing};
use crate::study::{Fault, FaultKind, Spread, Verdict};

/// Faults of each model that the terminal lists.
const LISTED: usize = 8;

impl Comparison {
    /// What was run.
    pub(crate) fn terms(&self) -> String {
        let ticks = figure::count(self.setup.ticks, "tick");
        format!("{ticks} at {} a second, judged against {}", self.tick_rate(), self.setup.reference)
    }

    /// The scene's, or a capture's own.
    pub(super) fn tick_rate(&self) -> f64 {
        self.verdicts.first().map_or(&self.setup.scene, |verdict| verdict.world.scene()).tick_rate
    }

    /// The name of the engine that a verdict is on, if that is known.
    pub(crate) fn engine_of<'a>(&self, verdict: &'a Verdict) -> Option<&'a str> {
        self.engine.map(|engine| engine.name).or(verdict.log.engine.as_deref())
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
            row("  unresolved", &|it| it.model.is_none().then(|| it.unresolved().to_string())),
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
                "A log does not say which zones its engine noticed, so zones are not judged.",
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
            let object = verdict.blamed(fault).unwrap_or(ABSENT.into()).replace(char::is_control, " ");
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

    /// A paragraph for each cause: its evidence, and its fix in the words of the `engine`.
    pub(crate) fn causes_in_words(&self, engine: Option<&str>) -> Vec<String> {
        let paragraph = |cause: &Cause| {
            let (Finding { evidence, tick, .. }, name) = (&cause.finding, cause.name().replace('_', " "));
            let lead = if cause.fault().is_some() { "Cause" } else { "No fault" };
            format!("{lead}: {name}, from tick {tick}. {evidence} {}", cause.fix(engine))
        };
        self.log.causes.iter().map(paragraph).collect()
    }

    /// A sentence for each likely design, and one with the command that accepts them.
    pub(crate) fn designs_in_words(&self) -> Vec<String> {
        let designs =
            self.log.designs.iter().map(|it| format!("Likely design: {}.", it.words.replace(char::is_control, " ")));
        let scene = if self.log.is_bare { "" } else { " --scene SCENE" };
        let accept = format!("To accept what is meant: carom fit {} -o rules.toml{scene}", self.log.file);
        designs.chain((!self.log.designs.is_empty()).then_some(accept)).collect()
    }

    /// A sentence for each reason why steps are unresolved, with what to log.
    pub(crate) fn doubts_in_words(&self) -> impl Iterator<Item = String> {
        self.doubts.iter().map(|(doubt, (count, tick))| {
            let (why, remedy) = doubt.explained();
            format!("Unresolved: {count}, from tick {tick}, where {why}. To resolve that, {remedy}.")
        })
    }

    fn log_notes(&self) -> Vec<String> {
        let LogFacts { flights, stated_drag, respawns, has_inferred_steps, .. } = self.log;
        let rolling = flights.rolling.map(|it| it.value).filter(|_| stated_drag.is_none());
        let jumps = figure::count(respawns, "jump");
        let notes = [
            self.misfit(),
            rolling.map(|it| {
                format!(
                    "The log's missiles have a rolling resistance of {}, which is no fault.",
                    figure::significant(it, 3)
                )
            }),
            (respawns > 0).then(|| format!("The log has {jumps} of a missile, read as its id being fired again.")),
            has_inferred_steps
                .then(|| "The log's steps are uneven, and were timed by its velocities; log a `time` column.".into()),
        ];
        self.doubts_in_words().chain(notes.into_iter().flatten()).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_untested() {
            writeln!(out, "{}\n", self.nothing_judged())?;
        }
        for verdict in &self.verdicts {
            let leads = verdict.caution().into_iter().chain(verdict.causes_in_words(self.engine_of(verdict)));
            leads.into_iter().try_for_each(|lead| writeln!(out, "{lead}\n"))?;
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
        self.verdicts
            .iter()
            .flat_map(Verdict::designs_in_words)
            .try_for_each(|sentence| writeln!(out, "{sentence}"))?;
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
