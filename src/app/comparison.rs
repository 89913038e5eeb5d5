//! The workbench's comparison as it is seen: a panel of figures, faults marked in the arena, and each explained.

mod log;
mod panel;
mod plot;
mod round;
mod table;

use glam::DVec2;

pub(super) use self::round::RoundJudge;
use self::table::Column;
use super::diagram::Diagram;
use super::platform;
use crate::draw::{Canvas, Dash, Pen, evidence, palette};
use crate::lab::{Assessment, LabSetup, shield_radius};
use crate::model::{Family, ModelSpec};
use crate::study::{Closeup, TraceOptions};
use crate::workbench::{FaultReport, Scorecard, Workbench};

pub(super) const LOG_PEN: Pen = Pen::new(palette::TEXT, 1.5).dashed(Dash::Mixed);
/// Seconds for which a fault's marker shows, fading as it goes.
const MARKER_LIFE: f64 = 20.0;
/// Seconds between two workings-out of the figures; more if they take over a tenth of that.
const REFRESH_INTERVAL: f64 = 0.15;
/// Seconds of a frame that the outlook may take.
const OUTLOOK_BUDGET: f64 = 0.004;

#[derive(Default)]
pub(super) struct ComparisonView {
    /// One for each scorecard.
    columns: Vec<Column>,
    refresh_at: f64,
    /// The most that the headline has needed. It never shrinks, so that the controls under it hold still.
    headline_height: f32,
    /// How the model does against shots from every angle, which a few of the play's may not show.
    outlook: Option<(LabSetup, Assessment)>,
    diagram: Option<Diagram>,
    /// The workbench's, as it was in the last frame.
    revision: u64,
}

/// What the user asks for in the panel.
pub(super) enum Request {
    TickRate(f64),
    Model(ModelSpec),
    LogOptions(TraceOptions),
    CloseLog,
    /// To the end of a tick, paused.
    Seek(u64),
    Lab,
}

impl ComparisonView {
    /// Marks the recent faults, and the bounces that can be picked.
    pub fn mark(&self, canvas: &mut Canvas, bench: &Workbench) {
        let point = canvas.camera().units(1.0);
        for (closeup, _) in ringed(bench) {
            canvas.circle(closeup.position(), 4.0 * point, Pen::new(palette::TEXT.faded(0.6), 1.0));
        }
        mark_faults(canvas, with_pens(bench), bench.world().time());
        if let Some(place) = self.diagram.as_ref().and_then(|diagram| diagram.place) {
            canvas.circle(place, 13.0 * point, Pen::new(palette::TEXT, 1.5));
        }
    }

    /// Explains the nearest marker, or else the nearest ring, and says whether one was within `reach` of `point`.
    pub fn select_near(&mut self, bench: &Workbench, point: DVec2, reach: f64) -> bool {
        let gap = |place: DVec2| Some(place.distance(point)).filter(|&gap| gap <= reach);
        let marker =
            least_by(markers(with_pens(bench), bench.world().time()), |marker| gap(marker.report.fault.position));
        let ring = || least_by(ringed(bench), |(closeup, _)| gap(closeup.position()));
        let diagram = marker.map(Marker::explained).or_else(|| ring().map(magnified));
        diagram.map(|diagram| self.diagram = Some(diagram)).is_some()
    }

    /// Shows the explanation, if one is open.
    pub fn diagram(&mut self, egui: &egui::Context, bench: &Workbench) {
        // Under another model, rate or play, what it explains may never happen.
        if std::mem::replace(&mut self.revision, bench.revision()) != bench.revision() {
            self.diagram = None;
        }
        let corner = egui.available_rect().left_top() + egui::vec2(16.0, 16.0);
        self.diagram.take_if(|diagram| !diagram.show(egui, corner));
    }

    /// Says whether one was open.
    pub fn close_diagram(&mut self) -> bool {
        self.diagram.take().is_some()
    }

    /// It `may_wait` unless the user is dragging something.
    fn refresh(&mut self, bench: &Workbench, may_wait: bool) {
        let started = platform::now();
        let is_of_other_runs = !self.columns.iter().map(Column::model).eq(bench.scorecards().map(Scorecard::model));
        if started >= self.refresh_at || is_of_other_runs {
            let verdict = |card: &Scorecard| card.whole_verdict(may_wait).cloned().unwrap_or_else(|| card.verdict());
            self.columns = with_pens(bench).map(|(card, pen)| Column::new(verdict(card), pen)).collect();
            self.refresh_outlook(bench);
            self.refresh_at = started + REFRESH_INTERVAL.max(10.0 * (platform::now() - started));
        }
        let deadline = platform::now() + OUTLOOK_BUDGET;
        // A rule that fails here has nothing to add to the play's own figures.
        self.outlook.take_if(|(_, outlook)| outlook.advance(&mut || platform::now() < deadline).is_err());
    }

    fn refresh_outlook(&mut self, bench: &Workbench) {
        let model = bench.model();
        // A thousand shots under a script or Rapier would take more than a frame.
        let is_quick =
            model.playback().is_none() && model.describe().family == Family::Rule && model.script_source().is_none();
        let has_a_shield = bench.built_scene().reflectors.iter().any(|reflector| shield_radius(reflector).is_some());
        let setup = LabSetup::around(bench.timeline().play(), bench.built_scene()).filter(|_| is_quick && has_a_shield);
        self.outlook.take_if(|(old, outlook)| Some(*old) != setup || outlook.row().model != *model);
        if self.outlook.is_none() {
            self.outlook = setup.and_then(|setup| Some((setup, Assessment::new(&setup, model.clone()).ok()?)));
        }
    }
}

/// A fault that shows in the arena.
struct Marker<'a> {
    report: &'a FaultReport,
    model: Option<&'a ModelSpec>,
    pen: Pen,
    /// From 1 down to 0.
    life: f64,
}

impl Marker<'_> {
    fn explained(self) -> Diagram {
        let FaultReport { fault, object, closeup, .. } = self.report;
        let under = self.model.map_or("In the log".into(), |model| format!("Under {model}"));
        let (tick, missile, meaning) = (fault.tick, fault.missile, fault.kind.meaning());
        let at = object.as_ref().map(|object| format!(", at “{object}”")).unwrap_or_default();
        let mut paragraphs = vec![format!("{under}, in tick {tick}{at}: missile {missile} {meaning}.")];
        if self.model.is_none_or(|model| model.describe().family == Family::Rule) {
            paragraphs.push(format!("Remedy: {}.", fault.kind.remedy()));
        }
        let bounce = closeup.clone().map(|closeup| (closeup, self.pen));
        Diagram::new(&format!("Fault: {}", fault.kind), paragraphs, bounce).about(fault.position)
    }
}

fn mark_faults<'a>(canvas: &mut Canvas, cards: impl Iterator<Item = (&'a Scorecard, Pen)>, now: f64) {
    for Marker { report, pen, life, .. } in markers(cards, now) {
        evidence::fault_marker(canvas, report.fault.kind, report.fault.position, pen.color.faded(life.sqrt()));
    }
}

fn markers<'a>(cards: impl Iterator<Item = (&'a Scorecard, Pen)>, now: f64) -> impl Iterator<Item = Marker<'a>> {
    let all = cards.flat_map(move |(card, pen)| {
        let life = move |report: &FaultReport| (1.0 - (now - report.found_at) / MARKER_LIFE).min(1.0);
        let reports = card.exhibits.recent_faults.iter();
        reports.map(move |report| Marker { report, model: card.model(), pen, life: life(report) })
    });
    all.filter(|marker| marker.life > 0.0)
}

/// The newest bounces of the first run, which get a ring to show that they can be picked.
fn ringed(bench: &Workbench) -> impl Iterator<Item = (&Closeup, Pen)> {
    let first = with_pens(bench).take(1);
    first.flat_map(|(card, pen)| card.exhibits.recent_bounces.iter().map(move |closeup| (&**closeup, pen)))
}

fn magnified((closeup, pen): (&Closeup, Pen)) -> Diagram {
    Diagram::of_bounce(&format!("The bounce in {}", closeup.place()), closeup.clone(), pen).about(closeup.position())
}

/// The item with the least `score`, of those that have one.
fn least_by<T>(items: impl Iterator<Item = T>, score: impl Fn(&T) -> Option<f64>) -> Option<T> {
    let scored = items.filter_map(|item| Some((score(&item)?, item)));
    scored.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, item)| item)
}

fn with_pens(bench: &Workbench) -> impl Iterator<Item = (&Scorecard, Pen)> {
    let mut pens = palette::models(bench.scorecards().filter_map(Scorecard::model)).into_iter();
    bench.scorecards().map(move |card| (card, card.model().and_then(|_| pens.next()).unwrap_or(LOG_PEN)))
}
