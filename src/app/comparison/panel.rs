//! The comparison's panel: the tick-rate slider, the live figures and the plot of errors.

use egui::{RichText, Ui};
use egui_plot::{GridMark, MarkerShape, Plot, PlotPoint, Points};
use glam::DVec2;

use super::Comparison;
use super::watch::{FOLLOWED, Watch};
use crate::Simulation;
use crate::app::style::color32;
use crate::app::{painter, screen};
use crate::draw::{Camera, Canvas, Pen, evidence, palette};
use crate::scene::{Edit, Settings};
use crate::study::{Closeup, Deviation, FaultKind, Spread, figure};

const TICK_RATES: std::ops::RangeInclusive<f64> = 5.0..=1000.0;
const PLOT_HEIGHT: f32 = 150.0;
/// Grid lines above the plot's zero.
const MAX_STEPS: u32 = 3;
/// Seconds that the plot looks back.
const PLOT_SPAN: f64 = 20.0;
/// A click picks a dot within this many points.
const PICKING_REACH: f32 = 14.0;
const SHAPES: [MarkerShape; 4] = [MarkerShape::Circle, MarkerShape::Square, MarkerShape::Diamond, MarkerShape::Up];

impl Comparison {
    /// Lays the panel out. Returns the edit that the slider asks for.
    pub fn panel(&mut self, ui: &mut Ui, simulation: &Simulation) -> Option<Edit> {
        let edit = tick_rate_slider(ui, simulation);
        if self.watches.is_empty() {
            ui.weak("Bounces are judged as they happen. Let it run.");
            return edit;
        }
        egui::ScrollArea::horizontal().show(ui, |ui| self.figures(ui));
        if simulation.summary().alive > FOLLOWED as u64 {
            ui.weak(format!("Judging {FOLLOWED} of the missiles."));
        }
        ui.separator();
        ui.label("Angle error of each bounce");
        self.plot(ui, simulation.world().time());
        let button = ui.button("Magnify the worst").on_hover_text("Or click a dot above, or a ring in the arena.");
        if button.clicked() {
            self.selected = self.least_by(|_, closeup| Some(-closeup.bounce.error().angle));
        }
        edit
    }

    fn figures(&self, ui: &mut Ui) {
        egui::Grid::new("comparison").striped(true).spacing([10.0, 0.0]).show(ui, |ui| {
            ui.label("");
            for (watch, pen) in self.with_pens() {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let name = RichText::new(watch.model.to_string().replace('+', "\n+")).color(color32(pen.color));
                    ui.add(egui::Label::new(name).extend());
                    swatch(ui, egui::vec2(40.0, 8.0), |canvas| canvas.line(DVec2::X * -20.0, DVec2::X * 20.0, pen));
                });
            }
            ui.end_row();

            let spread = |watch: &Watch, pick: fn(Deviation) -> f64| Spread::of(watch.deviations().map(pick));
            let angle = |watch: &Watch| spread(watch, |it| it.angle);
            let mut row = |label: &str, meaning: &str, cell: &dyn Fn(&Watch) -> Option<String>| {
                ui.label(label).on_hover_text(meaning);
                self.watches
                    .iter()
                    .for_each(|watch| _ = ui.label(cell(watch).unwrap_or_else(|| figure::ABSENT.into())));
                ui.end_row();
            };
            let degrees = |angle: f64| format!("{angle:.1}°");
            row("bounces", "The recent bounces at this tick rate.", &|it| Some(it.deviations().count().to_string()));
            row("median", "Half are closer to the exact angle.", &|it| angle(it).map(|it| degrees(it.median)));
            row("p95", "95% are closer to the exact angle.", &|it| angle(it).map(|it| degrees(it.p95)));
            row("max", "The worst angle error.", &|it| angle(it).map(|it| degrees(it.max)));
            row("contact", "The median distance from the exact place of the bounce.", &|watch| {
                spread(watch, |it| it.contact).map(|it| format!("{:.3}", it.median))
            });
            row("lag", "The median of the ticks of travel by which a bounce falls behind.", &|watch| {
                spread(watch, |it| it.lag).map(|it| format!("{:.2}", it.median.max(0.0)))
            });
            row("speed drift", "The most speed that a missile has gained or lost without cause.", &|watch| {
                Some(format!("{:.1}%", 100.0 * watch.speed_drift))
            });
            FaultKind::ALL.into_iter().for_each(|kind| self.fault_row(ui, kind));
        });
    }

    fn fault_row(&self, ui: &mut Ui, kind: FaultKind) {
        ui.horizontal(|ui| {
            swatch(ui, egui::Vec2::splat(18.0), |canvas| {
                evidence::fault_marker(canvas, kind, DVec2::ZERO, palette::TEXT)
            });
            ui.label(kind.to_string()).on_hover_text(format!(
                "A missile {}.\nRemedy: {}.",
                kind.meaning(),
                kind.remedy()
            ));
        });
        for count in self.watches.iter().map(|watch| watch.faults.count(kind)) {
            ui.colored_label(color32(if count == 0 { palette::MUTED } else { palette::BAD }), count.to_string());
        }
        ui.end_row();
    }

    fn plot(&mut self, ui: &mut Ui, now: f64) {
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
            for ((watch, Pen { color, .. }), shape) in self.with_pens().zip(SHAPES.into_iter().cycle()) {
                let dots: Vec<_> = watch.bounces.iter().filter(shown).map(dot).map(|at| [at.x, at.y]).collect();
                plot.points(Points::new(watch.model.to_string(), dots).color(color32(color)).shape(shape).radius(2.5));
            }
        });
        if let Some(pointer) = drawn.response.interact_pointer_pos().filter(|_| drawn.response.clicked()) {
            let distance = |closeup: &Closeup| drawn.transform.position_from_point(&dot(closeup)).distance(pointer);
            self.selected =
                self.least_by(|_, closeup| Some(distance(closeup)).filter(|&it| it <= PICKING_REACH).map(f64::from));
        }
    }
}

fn tick_rate_slider(ui: &mut Ui, simulation: &Simulation) -> Option<Edit> {
    let scene = simulation.world().scene();
    let mut tick_rate = scene.tick_rate;
    let slider = egui::Slider::new(&mut tick_rate, TICK_RATES).logarithmic(true).max_decimals(0).suffix(" Hz");
    let slider = slider.clamping(egui::SliderClamping::Edits);
    let response = ui.horizontal(|ui| {
        ui.label("Tick rate");
        ui.add(slider)
            .on_hover_text("Fewer ticks mean longer steps and deeper overlaps. Watch the trigger's errors grow.")
    });
    (response.inner.changed() && tick_rate != scene.tick_rate)
        .then(|| Edit::Settings(Settings { tick_rate, ..scene.settings() }))
}

/// A small drawing in the line of text, in points from its middle.
fn swatch(ui: &mut Ui, size: egui::Vec2, draw: impl FnOnce(&mut Canvas)) {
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
