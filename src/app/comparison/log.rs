//! The fields that line a log up with the scene.

use egui::{Grid, Ui};

use super::Request;
use crate::app::gui::field::Number;
use crate::app::hud::text;
use crate::draw::palette;
use crate::study::{TraceOptions, figure};
use crate::workbench::Workbench;

/// Nothing, unless a log is open.
pub(super) fn fields(ui: &mut Ui, bench: &Workbench) -> Option<Request> {
    let log = bench.log()?;
    let (old, arena) = (log.trace.options(), bench.scene().arena.size);
    let mut new = old;
    let heading = ui.horizontal(|ui| {
        ui.strong("The log");
        let tip = "Its coordinates start at the arena's top left corner, and its y points down.";
        if ui.button("From the top left").on_hover_text(tip).clicked() {
            new = TraceOptions { origin: arena / 2.0 / old.scale, flip_y: true, ..old };
        }
        ui.button("Close it").clicked()
    });
    let pixel = arena.max_element() / 1000.0;
    Grid::new("log").num_columns(4).min_col_width(44.0).show(ui, |ui| {
        ui.label("Origin").on_hover_text("Where the arena's centre is, in the log's coordinates.");
        ui.add(field(&mut new.origin.x, pixel / old.scale).prefix("x "));
        ui.add(field(&mut new.origin.y, pixel / old.scale).prefix("y "));
        ui.add(egui::Button::new("Flip y").selected(old.flip_y).corner_radius(5.0))
            .clicked()
            .then(|| new.flip_y ^= true);
        ui.end_row();
        ui.label("Scale").on_hover_text("The scene's units in one of the log's: 0.01 for 100 pixels to a unit.");
        ui.add(field(&mut new.scale, old.scale / 200.0).range(1e-6..=1e6));
        ui.label("Radius").on_hover_text("A missile's, in the scene's units, where the log gives none.");
        ui.add(field(&mut new.missile_radius, old.missile_radius / 200.0).range(1e-6..=1e6));
    });
    if let Some(fit) = log.better_fit.filter(|&fit| fit != old) {
        let (scale, flip) = (figure::significant(fit.scale, 3), if fit.flip_y { "y flipped" } else { "y as it is" });
        if ui.button(format!("A better fit: scale {scale}, {flip}")).clicked() {
            new = fit;
        }
    }
    if let Some(problem) = &log.problem {
        ui.label(text(format!("It cannot be judged: {problem}. Line it up with these fields."), 13.0, palette::AMBER));
    }
    ui.separator();
    heading.inner.then_some(Request::CloseLog).or((new != old).then_some(Request::LogOptions(new)))
}

fn field(value: &mut f64, speed: f64) -> Number<'_, f64> {
    Number::new(value).speed(speed).format(|value| figure::significant(value, 5))
}
