//! The fields that say how a reflector moves by itself: a drift and a spin, or a path.

use egui::{Button, Label};
use glam::DVec2;

use crate::app::gui::field::Number;
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE, muted};
use crate::editor::Snap;
use crate::scene::format::meaning;
use crate::scene::{Reflector, Waypoint};

/// A longer path is for a text editor.
const MAX_LISTED: usize = 40;

/// `unit` is the scene's [usual length](crate::editor::unit).
pub(super) fn fields(form: &mut Form<'_>, reflector: &mut Reflector, unit: f64) {
    let moves = reflector.velocity != DVec2::ZERO || reflector.spin != 0.0 || !reflector.path.is_empty();
    form.fold("Motion", moves || reflector.pivot.is_some(), |form| {
        let there_and_back = [(2.0, 4.0 * unit), (4.0, 0.0)];
        let path = there_and_back.map(|(time, x)| Waypoint { time, offset: DVec2::X * x, angle: 0.0 });
        let ways = [("drift and spin", (vec![], None)), ("a path", (path.into(), Some(4.0)))];
        let (tip, present) =
            ("Steadily, or through a list of places.", ways[usize::from(!reflector.path.is_empty())].0);
        if let Some(way) = form.pick("Moves by", tip, present, ways) {
            (reflector.path, reflector.period) = way;
            (reflector.velocity, reflector.spin, reflector.swing) = (DVec2::ZERO, 0.0, None);
        }
        if reflector.path.is_empty() {
            steady_fields(form, reflector)
        } else {
            path_fields(form, reflector)
        }
        if reflector.spin != 0.0 || reflector.pivot.is_some() || reflector.path.iter().any(|it| it.angle != 0.0) {
            let middle = Snap::unseen(1e-6).point(reflector.shape.pivot());
            form.given("Own pivot", meaning("reflector.pivot"), &mut reflector.pivot, middle);
            if let Some(pivot) = &mut reflector.pivot {
                form.pair("Pivot", meaning("reflector.pivot"), pivot, ANY);
            }
        }
    });
}

fn steady_fields(form: &mut Form<'_>, reflector: &mut Reflector) {
    form.pair("Drift", meaning("reflector.velocity"), &mut reflector.velocity, ANY);
    form.optional("Period", meaning("reflector.period"), &mut reflector.period, 4.0);
    form.degrees("Spin", meaning("reflector.spin"), &mut reflector.spin, ANY);
    if reflector.spin != 0.0 || reflector.swing.is_some() {
        form.optional("Swing", meaning("reflector.swing"), &mut reflector.swing, 60.0);
    }
}

fn path_fields(form: &mut Form<'_>, reflector: &mut Reflector) {
    let end = |path: &[Waypoint]| path.last().map_or(0.0, |last| last.time);
    let path = &mut reflector.path;
    let was_a_loop = reflector.period == Some(end(path));
    if path.len() > MAX_LISTED {
        form.row("Stops", meaning("reflector.path"), |ui| ui.label(format!("{}: edit them in the file", path.len())));
    } else {
        form.cells::<5>(|ui, column, size| {
            let heading = Label::new(muted(["Time", "x", "y", "Turn", ""][column]).small());
            ui.add_sized([size.x, 0.0], heading).on_hover_text(meaning("reflector.path"));
        });
        let mut row = 0;
        path.retain_mut(|waypoint| {
            row += 1;
            form.within(row, |form| waypoint_fields(form, waypoint))
        });
        if form.ui.button("Add a stop").on_hover_text("A second after the last.").clicked() {
            path.push(Waypoint { time: end(path) + 1.0, ..path.last().copied().unwrap_or_default() });
        }
    }
    // The period may not end before the path does.
    let end = end(path);
    reflector.period =
        reflector.period.map(|period| if was_a_loop { end } else { period.max(end) }).filter(|&period| period > 0.0);
    form.optional("Repeats", meaning("reflector.period"), &mut reflector.period, end);
}

/// Returns whether the waypoint is still wanted.
fn waypoint_fields(form: &mut Form<'_>, Waypoint { time, offset, angle }: &mut Waypoint) -> bool {
    let mut is_wanted = true;
    form.cells::<5>(|ui, column, size| match column {
        0 => _ = ui.add_sized(size, Number::new(time).range(NOT_NEGATIVE)),
        1 | 2 => _ = ui.add_sized(size, Number::new(&mut offset[column - 1])),
        3 => _ = ui.add_sized(size, Number::new(angle).speed(0.5).suffix("°")),
        _ => {
            is_wanted = !ui.add_sized(size, Button::new("✖").frame(false)).on_hover_text("Remove this stop.").clicked()
        }
    });
    is_wanted
}
