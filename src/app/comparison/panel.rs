//! The comparison's panel: the tick-rate slider, the live figures and the plot of errors.

use egui::{RichText, Ui};
use egui_plot::{GridMark, MarkerShape, Plot, PlotPoint, Points};
use glam::DVec2;

use super::{ComparisonView, least_by, with_pens};
use crate::app::style::color32;
use crate::app::{painter, screen};
use crate::draw::{Camera, Canvas, Pen, evidence, palette};
use crate::study::{Closeup, Deviation, FaultKind, figure};
use crate::workbench::{MAX_JUDGED, Scorecard, Workbench};

const TICK_RATES: std::ops::RangeInclusive<f64> = 5.0..=1000.0;
const PLOT_HEIGHT: f32 = 150.0;
/// Grid lines above the plot's zero.
const MAX_STEPS: u32 = 3;
/// Seconds that the plot looks back.
const PLOT_SPAN: f64 = 20.0;
/// A click picks a dot within this many points.
const PICKING_REACH: f32 = 14.0;
const SHAPES: [MarkerShape; 4] = [MarkerShape::Circle, MarkerShape::Square, MarkerShape::Diamond, MarkerShape::Up];

impl ComparisonView {
    /// Lays the panel out. Returns the tick rate that the slider asks for.
    pub fn panel(&mut self, ui: &mut Ui, bench: &Workbench) -> Option<f64> {
        let (simulation, edit) = (bench.simulation(), tick_rate_slider(ui, bench.scene().tick_rate));
        egui::ScrollArea::horizontal().show(ui, |ui| Self::figures(ui, bench));
        if simulation.summary().alive > MAX_JUDGED as u64 {
            ui.weak(format!("Judging {MAX_JUDGED} of the missiles."));
        }
        ui.separator();
        ui.label("Angle error of each bounce");
        self.plot(ui, bench, simulation.world().time());
        let button = ui.button("Magnify the worst").on_hover_text("Or click a dot above, or a ring in the arena.");
        if button.clicked() {
            self.selected = least_by(bench, |_, closeup| Some(-closeup.bounce.error().angle));
        }
        edit
    }

    fn figures(ui: &mut Ui, bench: &Workbench) {
        egui::Grid::new("comparison").striped(true).spacing([10.0, 0.0]).show(ui, |ui| {
            ui.label("");
            for (card, pen) in with_pens(bench) {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let name = RichText::new(card.model().to_string().replace('+', "\n+")).color(color32(pen.color));
                    ui.add(egui::Label::new(name).extend());
                    scard(ui, egui::vec2(40.0, 8.0), |canvas| canvas.line(DVec2::X * -20.0, DVec2::X * 20.0, pen));
                });
            }
            ui.end_row();

            let spread = |card: &Scorecard, pick: fn(&Deviation) -> f64| card.deviations.spread(pick);
            let angle = |card: &Scorecard| spread(card, |it| it.angle);
            let mut row = |label: &str, meaning: &str, cell: &dyn Fn(&Scorecard) -> Option<String>| {
                ui.label(label).on_hover_text(meaning);
                bench.scorecards().for_each(|card| _ = ui.label(cell(card).unwrap_or_else(|| figure::ABSENT.into())));
                ui.end_row();
            };
            let degrees = |angle: f64| format!("{angle:.1}°");
            row("bounces", "Those judged since the start of the play.", &|it| Some(it.deviations.count().to_string()));
            row("median", "Half are closer to the exact angle.", &|it| angle(it).map(|it| degrees(it.median)));
            row("p95", "95% are closer to the exact angle.", &|it| angle(it).map(|it| degrees(it.p95)));
            row("max", "The worst angle error.", &|it| angle(it).map(|it| degrees(it.max)));
            row("contact", "The median distance from the exact place of the bounce.", &|card| {
                spread(card, |it| it.contact).map(|it| format!("{:.3}", it.median))
            });
            row("lag", "The median of the ticks of travel by which a bounce falls behind.", &|card| {
                spread(card, |it| it.lag).map(|it| format!("{:.2}", it.median.max(0.0)))
            });
            row("speed drift", "The most speed that a missile has gained or lost without cause.", &|card| {
                Some(format!("{:.1}%", 100.0 * card.speed_drift))
            });
            FaultKind::ALL.into_iter().for_each(|kind| Self::fault_row(ui, bench, kind));
        });
    }

    fn fault_row(ui: &mut Ui, bench: &Workbench, kind: FaultKind) {
        ui.horizontal(|ui| {
            scard(ui, egui::Vec2::splat(18.0), |canvas| {
                evidence::fault_marker(canvas, kind, DVec2::ZERO, palette::TEXT)
            });
            ui.label(kind.to_string()).on_hover_text(format!(
                "A missile {}.\nRemedy: {}.",
                kind.meaning(),
                kind.remedy()
            ));
        });
        for count in bench.scorecards().map(|card| card.faults.count(kind)) {
            ui.colored_label(color32(if count == 0 { palette::MUTED } else { palette::BAD }), count.to_string());
        }
        ui.end_row();
    }

    fn plot(&mut self, ui: &mut Ui, bench: &Workbench, now: f64) {
        let dot = |closeup: &Closeup| PlotPoint::new(closeup.bounce.actual.time, closeup.bounce.error().angle);
        let shown = |closeup: &&Closeup| closeup.bounce.actual.time >= now - PLOT_SPAN;
        let plot = Plot::new("angle errors")
            .height(PLOT_HEIGHT)
            .include_x((now - PLOT_SPAN).max(0.0))
            .include_x(now.max(PLOT_SPAN))
            .include_y(0.0)
            .include_y(1.0)
            .y_grid_spacer(|input| {
                let step_size = axis_step(input.bounds.1);
                (0..=MAX_STEPS).map(|step| GridMark { value: f64::from(step) * step_size, step_size }).collect()
            })
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .x_axis_formatter(|mark, _| format!("{} s", mark.value))
            .y_axis_formatter(|mark, _| format!("{}°", figure::error(mark.value)))
            .label_formatter(
                |model, at| if model.is_empty() { String::new() } else { format!("{model}: {:.1}°", at.y) },
            );
        let drawn = plot.show(ui, |plot| {
            for ((card, Pen { color, .. }), shape) in with_pens(bench).zip(SHAPES.into_iter().cycle()) {
                let dots: Vec<_> = card
                    .recent_bounces
                    .iter()
                    .map(AsRef::as_ref)
                    .filter(shown)
                    .map(dot)
                    .map(|at| [at.x, at.y])
                    .collect();
                plot.points(Points::new(card.model().to_string(), dots).color(color32(color)).shape(shape).radius(2.5));
            }
        });
        if let Some(pointer) = drawn.response.interact_pointer_pos().filter(|_| drawn.response.clicked()) {
            let distance = |closeup: &Closeup| drawn.transform.position_from_point(&dot(closeup)).distance(pointer);
            self.selected =
                least_by(bench, |_, closeup| Some(distance(closeup)).filter(|&it| it <= PICKING_REACH).map(f64::from));
        }
    }
}

fn tick_rate_slider(ui: &mut Ui, old: f64) -> Option<f64> {
    let mut tick_rate = old;
    let slider = egui::Slider::new(&mut tick_rate, TICK_RATES).logarithmic(true).max_decimals(0).suffix(" Hz");
    let slider = slider.clamping(egui::SliderClamping::Edits);
    let response = ui.horizontal(|ui| {
        ui.label("Tick rate");
        ui.add(slider)
            .on_hover_text("Fewer ticks mean longer steps and deeper overlaps. Watch the trigger's errors grow.")
    });
    (response.inner.changed() && tick_rate != old).then_some(tick_rate)
}

/// A small drawing in the line of text, in points from its middle.
fn scard(ui: &mut Ui, size: egui::Vec2, draw: impl FnOnce(&mut Canvas)) {
    let (space, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    let mut canvas = Canvas::new(Camera { center: DVec2::ZERO, zoom: 1.0, viewport: screen::bounds(space) });
    draw(&mut canvas);
    painter::embed(ui, &canvas);
}

/// The gap between lines on an axis of degrees up to `top`. egui's own are powers of ten, which often leaves just one.
fn axis_step(top: f64) -> f64 {
    const STEPS: [f64; 7] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 45.0];
    STEPS.into_iter().find(|step| step * f64::from(MAX_STEPS) >= top).unwrap_or(90.0)
}
