//! The workbench's comparison as it is seen: a panel of figures, faults marked in the arena, and a bounce magnified.

mod panel;

use glam::DVec2;

use super::{painter, screen};
use crate::draw::{Canvas, Pen, evidence, palette};
use crate::model::ModelSpec;
use crate::study::{BodyState, Closeup, figure};
use crate::workbench::{Scorecard, Workbench};

const DIAGRAM_SIZE: egui::Vec2 = egui::vec2(360.0, 340.0);
/// The newest bounces of the first model get a ring, to show that they can be picked.
const RINGED: usize = 12;
/// Seconds for which a fault's marker shows, fading as it goes.
const MARKER_LIFE: f64 = 20.0;

#[derive(Default)]
pub(crate) struct ComparisonView {
    selected: Option<Magnified>,
}

/// The bounce in the diagram.
struct Magnified {
    model: ModelSpec,
    pen: Pen,
    closeup: Closeup,
    rapier: Option<BodyState>,
}

impl ComparisonView {
    /// Marks the recent faults, and the bounces that can be picked.
    pub fn mark(&self, canvas: &mut Canvas, bench: &Workbench) {
        let point = canvas.camera().units(1.0);
        for closeup in ringed(bench) {
            canvas.circle(closeup.position(), 4.0 * point, Pen::new(palette::TEXT.faded(0.6), 1.0));
        }
        for (card, pen) in with_pens(bench) {
            for (time, fault) in &card.recent_faults {
                let life = 1.0 - (card.time() - time) / MARKER_LIFE;
                if life > 0.0 {
                    evidence::fault_marker(canvas, fault.kind, fault.position, pen.color.faded(life.sqrt()));
                }
            }
        }
        if let Some(selection) = &self.selected {
            canvas.circle(selection.closeup.position(), 12.0 * point, Pen::new(palette::TEXT, 1.5));
        }
    }

    /// Opens the diagram of the marked bounce that is nearest to `point`, and says whether one was within `reach`.
    pub fn select_near(&mut self, bench: &Workbench, point: DVec2, reach: f64) -> bool {
        let marked = |closeup: &Closeup| ringed(bench).any(|ringed| std::ptr::eq(ringed, closeup));
        let distance = |card: &Scorecard, closeup: &Closeup| {
            Some(closeup.position().distance(point))
                .filter(|&it| it <= reach && (marked(closeup) || card.is_faulty(closeup)))
        };
        let picked = least_by(bench, distance);
        picked.map(|picked| self.selected = Some(picked)).is_some()
    }

    /// Shows the selected bounce, if there is one, in a window of its own.
    pub fn diagram(&mut self, context: &egui::Context) {
        let Some(Magnified { model, pen, closeup, rapier }) = &self.selected else { return };
        let mut open = true;
        let corner = context.available_rect().left_top() + egui::vec2(16.0, 16.0);
        let window = egui::Window::new("The bounce, magnified").resizable(false).collapsible(false).default_pos(corner);
        window.open(&mut open).show(context, |ui| {
            ui.set_width(DIAGRAM_SIZE.x);
            ui.label(format!("{model}, {}", closeup.place()));
            let (space, picture) = ui.allocate_exact_size(DIAGRAM_SIZE, egui::Sense::hover());
            painter::embed(ui, &evidence::bounce_diagram(closeup, *rapier, *pen, screen::bounds(space)));
            picture.on_hover_text(evidence::HOW_TO_READ);
            ui.strong(closeup.distances(*rapier));
            let deviation = closeup.bounce.error();
            let [contact, lag] = [deviation.contact, deviation.lag].map(figure::error);
            ui.label(format!("Contact error {contact}; lag {lag} ticks."));
        });
        if !open {
            self.selected = None;
        }
    }
}

/// The bounce with the least `score`, of those that have one.
fn least_by(bench: &Workbench, score: impl Fn(&Scorecard, &Closeup) -> Option<f64>) -> Option<Magnified> {
    let all =
        with_pens(bench).flat_map(|(card, pen)| card.recent_bounces.iter().map(move |closeup| (card, pen, closeup)));
    let scored = all.filter_map(|(card, pen, closeup)| Some((score(card, closeup)?, card, pen, closeup)));
    let (_, card, pen, closeup) = scored.min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some(Magnified {
        model: card.model().clone(),
        pen,
        closeup: Closeup::clone(closeup),
        rapier: closeup.under(&ModelSpec::RAPIER),
    })
}

fn ringed(bench: &Workbench) -> impl Iterator<Item = &Closeup> {
    bench.scorecards().take(1).flat_map(|card| card.recent_bounces.iter().rev().take(RINGED).map(AsRef::as_ref))
}

fn with_pens(bench: &Workbench) -> impl Iterator<Item = (&Scorecard, Pen)> {
    bench.scorecards().zip(palette::models(bench.scorecards().map(Scorecard::model)))
}
