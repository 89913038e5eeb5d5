//! The live comparison: it judges the running models, marks their faults in the arena, and magnifies a bounce.

mod panel;
mod watch;

use glam::DVec2;

use self::watch::Watch;
use super::{painter, screen};
use crate::Simulation;
use crate::draw::{Canvas, Pen, evidence, palette};
use crate::model::ModelSpec;
use crate::study::{BodyState, Closeup, figure};
use crate::world::Event;

const DIAGRAM_SIZE: egui::Vec2 = egui::vec2(360.0, 340.0);
/// The newest bounces of the first model get a ring, to show that they can be picked.
const RINGED: usize = 12;
/// Seconds for which a fault's marker shows, fading as it goes.
const MARKER_LIFE: f64 = 20.0;

/// A widget for a screen that plays simulations. It notices shots, edits, seeks and a change of models by itself.
#[derive(Default)]
pub(crate) struct Comparison {
    watches: Vec<Watch>,
    selected: Option<Selection>,
}

/// The bounce in the diagram.
struct Selection {
    model: ModelSpec,
    pen: Pen,
    closeup: Closeup,
    rapier: Option<BodyState>,
}

impl Comparison {
    /// Call it for each simulation that is about to make a tick.
    pub fn before_tick(&mut self, simulation: &Simulation) {
        // A model that has fallen behind is no longer shown, and one that is ahead belongs to the time before a seek.
        let tick = simulation.world().tick();
        let ours = |watch: &Watch| watch.model == *simulation.model();
        self.watches.retain(|watch| watch.tick == tick || watch.tick == tick + 1 && !ours(watch));
        match self.watches.iter_mut().find(|watch| ours(watch)) {
            Some(watch) => watch.catch_up(simulation),
            None => self.watches.push(Watch::new(simulation)),
        }
    }

    /// Call it for each simulation that has just made one.
    pub fn after_tick(&mut self, simulation: &Simulation, events: &[Event]) {
        if let Some(watch) = self.watches.iter_mut().find(|watch| watch.model == *simulation.model()) {
            watch.observe(simulation, events);
        }
    }

    /// Marks the recent faults, and the bounces that can be picked.
    pub fn mark(&self, canvas: &mut Canvas) {
        let point = canvas.camera().units(1.0);
        for closeup in self.ringed() {
            canvas.circle(closeup.position(), 4.0 * point, Pen::new(palette::TEXT.faded(0.6), 1.0));
        }
        for (watch, pen) in self.with_pens() {
            for (time, fault) in &watch.recent_faults {
                let life = 1.0 - (watch.time - time) / MARKER_LIFE;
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
    pub fn select_near(&mut self, point: DVec2, reach: f64) -> bool {
        let marked = |closeup: &Closeup| self.ringed().any(|ringed| std::ptr::eq(ringed, closeup));
        let distance = |watch: &Watch, closeup: &Closeup| {
            Some(closeup.position().distance(point))
                .filter(|&it| it <= reach && (marked(closeup) || watch.is_faulty(closeup)))
        };
        let picked = self.least_by(distance);
        picked.map(|picked| self.selected = Some(picked)).is_some()
    }

    /// Shows the selected bounce, if there is one, in a window of its own.
    pub fn diagram(&mut self, context: &egui::Context) {
        let Some(Selection { model, pen, closeup, rapier }) = &self.selected else { return };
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

    /// The bounce with the least `score`, of those that have one.
    fn least_by(&self, score: impl Fn(&Watch, &Closeup) -> Option<f64>) -> Option<Selection> {
        let all =
            self.with_pens().flat_map(|(watch, pen)| watch.bounces.iter().map(move |closeup| (watch, pen, closeup)));
        let scored = all.filter_map(|(watch, pen, closeup)| Some((score(watch, closeup)?, watch, pen, closeup)));
        let (_, watch, pen, closeup) = scored.min_by(|one, other| one.0.total_cmp(&other.0))?;
        Some(Selection {
            model: watch.model.clone(),
            pen,
            closeup: closeup.clone(),
            rapier: closeup.under(&ModelSpec::RAPIER),
        })
    }

    fn ringed(&self) -> impl Iterator<Item = &Closeup> {
        self.watches.iter().take(1).flat_map(|watch| watch.bounces.iter().rev().take(RINGED))
    }

    fn with_pens(&self) -> impl Iterator<Item = (&Watch, Pen)> {
        self.watches.iter().zip(palette::models(self.watches.iter().map(|watch| &watch.model)))
    }
}
