//! The angle errors of an even sample of the play's bounces, against time.

use egui::Ui;
use egui_plot::{GridMark, MarkerShape, Plot, PlotPoint, Points};

use super::{least_by, with_pens};
use crate::app::style::color32;
use crate::draw::Pen;
use crate::study::{Closeup, figure};
use crate::workbench::{Scorecard, Workbench};

const HEIGHT: f32 = 130.0;
/// Grid lines beyond an axis's zero.
const MAX_STEPS: u32 = 3;
/// A shorter play fills only part of the plot.
const MIN_SECONDS: f64 = 5.0;
/// A click picks a dot within this many points.
const PICKING_REACH: f32 = 14.0;
const SHAPES: [MarkerShape; 4] = [MarkerShape::Circle, MarkerShape::Square, MarkerShape::Diamond, MarkerShape::Up];

/// Returns the bounce that is clicked.
pub(super) fn show<'a>(ui: &mut Ui, bench: &'a Workbench) -> Option<(&'a Closeup, Pen)> {
    let plot = Plot::new("angle errors")
        .height(HEIGHT)
        .include_x(0.0)
        .include_x(bench.world().time().max(MIN_SECONDS))
        .include_y(0.0)
        .include_y(1.0)
        .set_margin_fraction(egui::vec2(0.04, 0.1))
        .x_grid_spacer(|input| grid_marks(input.bounds.1))
        .y_grid_spacer(|input| grid_marks(input.bounds.1))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .x_axis_formatter(|mark, range| {
            let is_clear_of_the_edge = mark.value < 0.93 * range.end();
            if is_clear_of_the_edge { format!("{} s", mark.value) } else { String::new() }
        })
        .y_axis_formatter(|mark, _| figure::degrees(mark.value))
        .label_formatter(|name, at| if name.is_empty() { String::new() } else { format!("{name}: {:.1}°", at.y) });
    let drawn = plot.show(ui, |plot| {
        for ((card, pen), shape) in with_pens(bench).zip(SHAPES.into_iter().cycle()) {
            let name = card.model().map_or("log".into(), ToString::to_string);
            let dots: Vec<_> = plotted(card).map(dot).map(|at| [at.x, at.y]).collect();
            plot.points(Points::new(name, dots).color(color32(pen.color)).shape(shape).radius(2.0));
        }
    });
    let pointer = drawn.response.interact_pointer_pos().filter(|_| drawn.response.clicked())?;
    let gap = |closeup| drawn.transform.position_from_point(&dot(closeup)).distance(pointer);
    let all = with_pens(bench).flat_map(|(card, pen)| plotted(card).map(move |closeup| (closeup, pen)));
    least_by(all, |&(closeup, _)| Some(gap(closeup)).filter(|&gap| gap <= PICKING_REACH).map(f64::from))
}

fn plotted(card: &Scorecard) -> impl Iterator<Item = &Closeup> {
    card.exhibits.sample.iter().chain(&card.exhibits.worst).map(AsRef::as_ref)
}

fn dot(closeup: &Closeup) -> PlotPoint {
    PlotPoint::new(closeup.bounce.actual.time, closeup.bounce.error().angle)
}

/// A few round values from 0 up to `top`. egui's own are powers of ten, which often leaves just one; and a mark beyond
/// the top would have its label printed over whatever is next to the plot.
fn grid_marks(top: f64) -> Vec<GridMark> {
    let mut steps = (-1..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * libm::exp10(power.into())));
    let step_size = steps.find(|step| step * f64::from(MAX_STEPS + 1) > top).unwrap_or(top);
    let values = (0..=MAX_STEPS).map(|step| f64::from(step) * step_size).filter(|&value| value <= top);
    values.map(|value| GridMark { value, step_size }).collect()
}
