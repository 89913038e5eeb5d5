//! The map over speed and tick rate, with the user's place on it.

use egui::{Align2, CursorIcon, FontId, Mesh, Rect, Sense, Ui, pos2, vec2};
use glam::DVec2;

use crate::app::device::Device;
use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::{Color, palette};
use crate::lab::{Lab, LabSetup};
use crate::study::{SweepRow, figure};

const MAX_HEIGHT: f32 = 300.0;
/// Room for the labels of the axes.
const LEFT: f32 = 46.0;
const BOTTOM: f32 = 34.0;
const TICK_RATES: [f64; 7] = [5.0, 15.0, 30.0, 60.0, 120.0, 240.0, 1000.0];

/// A click or a drag on it moves `setup` there.
pub(super) fn show(ui: &mut Ui, lab: &Lab, setup: &mut LabSetup) {
    let (map, width) = (&lab.map, ui.available_width());
    ui.label(text(if map.is_done() { "Where it is safe" } else { "Where it is safe…" }, 15.0, palette::TEXT));
    let (whole, _) = ui.allocate_exact_size(vec2(width, width.min(MAX_HEIGHT)), Sense::hover());
    let plot = Rect::from_min_max(whole.min + vec2(LEFT, 0.0), whole.max - vec2(0.0, BOTTOM));
    let at = |place: DVec2| plot.lerp_inside(vec2(place.x as f32, 1.0 - place.y as f32));

    let (painter, mut mesh) = (ui.painter(), Mesh::default());
    mesh.add_colored_rect(plot, color32(palette::FLOOR));
    for (cell, row, is_fresh) in map.cells() {
        let color = palette::FLOOR.mixed(cell_color(row, lab.setup.tolerance), if is_fresh { 0.72 } else { 0.4 });
        mesh.add_colored_rect(Rect::from_two_pos(at(cell.min), at(cell.max)), color32(color));
    }
    painter.add(mesh);

    let label = |place, align, words: String, color| {
        painter.text(place, align, words, FontId::proportional(12.0), color32(color))
    };
    let is_on_it = |share: f64| (-1e-9..=1.0 + 1e-9).contains(&share);
    for speed in map.speed_marks() {
        let place = map.place_of(speed, 1.0).with_y(0.0);
        let align = if place.x > 0.99 { Align2::RIGHT_TOP } else { Align2::CENTER_TOP };
        if is_on_it(place.x) {
            label(at(place) + vec2(0.0, 3.0), align, figure::significant(speed, 1), palette::MUTED);
        }
    }
    for rate in TICK_RATES {
        let place = map.place_of(1.0, rate).with_x(0.0);
        let y = at(place).y.clamp(plot.top() + 6.0, plot.bottom() - 6.0);
        if is_on_it(place.y) {
            label(pos2(plot.left() - 4.0, y), Align2::RIGHT_CENTER, format!("{rate} Hz"), palette::MUTED);
        }
    }
    label(
        pos2(plot.center().x, whole.bottom()),
        Align2::CENTER_BOTTOM,
        "bullet speed; green is safe".into(),
        palette::MUTED,
    );

    let you = at(map.place_of(lab.setup.speed, lab.setup.tick_rate));
    painter.circle(you, 6.0, color32(palette::TEXT), (2.5, color32(palette::BACKDROP)));
    let side = if you.x > plot.center().x { -1.0 } else { 1.0 };
    let tag = Rect::from_center_size(you + vec2(26.0 * side, 0.0), vec2(30.0, 17.0));
    painter.rect_filled(tag, 4.0, color32(palette::BACKDROP));
    label(tag.center(), Align2::CENTER_CENTER, "you".into(), palette::TEXT);

    // A finger that drags must still scroll the page.
    let sense = if Device::of(ui.ctx()).is_touch { Sense::click() } else { Sense::click_and_drag() };
    let response = ui.interact(plot, ui.id().with("map"), sense).on_hover_cursor(CursorIcon::Crosshair);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked() || response.dragged()) {
        let share = (plot.clamp(pointer) - plot.min) / plot.size();
        let rounded = |value: f64| figure::significant(value, 2).parse().unwrap_or(value);
        let values = map.values_at(DVec2::new(share.x.into(), 1.0 - f64::from(share.y))).map(rounded);
        setup.speed = values.x.clamp(*LabSetup::SPEEDS.start(), *LabSetup::SPEEDS.end());
        setup.tick_rate = values.y;
    }
}

/// Green if it is safe, and otherwise from yellow to red as it gets worse.
fn cell_color(row: &SweepRow, tolerance: f64) -> Color {
    if row.is_safe(tolerance) {
        return palette::GOOD;
    }
    let by_angle = row.angle_error.map_or(1.0, |error| libm::log(error.p95 / tolerance) / libm::log(180.0 / tolerance));
    palette::AMBER.mixed(palette::BAD, (1.4 * by_angle).max(5.0 * (row.missed + row.wrong_way)).clamp(0.0, 1.0))
}
