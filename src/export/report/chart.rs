//! The reports' charts, as inline SVG.

use glam::DVec2;

use crate::draw::{Aabb, Color, Pen, evidence, palette};
use crate::export::markup::escape;
use crate::export::picture;
use crate::study::{BodyState, Closeup, Deviation, SweepResult, SweepRow, figure};

/// The upper ends of the histogram's bins, in degrees; the last bin takes the rest.
const BINS: [f64; 9] = [0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 90.0];
const WIDTH: f64 = 340.0;
const CLOSEUP_SIZE: DVec2 = DVec2::new(WIDTH, 340.0);
/// The heat map runs, on a log scale, from this error to 180 degrees.
const COLDEST: f64 = 0.3;

fn chart(width: f64, height: f64, label: &str, body: &str) -> String {
    let label = escape(label);
    // A wide one scrolls before its figures shrink past reading.
    let style = format!("min-width: {:.0}px", 0.85 * width);
    format!(
        "<div class=\"scroll\"><svg class=\"chart\" viewBox=\"0 0 {width} {height}\" style=\"{style}\" role=\"img\" \
         aria-label=\"{label}\">{body}</svg></div>"
    )
}

fn text(x: f64, y: f64, attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{attributes}>{}</text>", escape(text))
}

fn bar(x: f64, y: f64, width: f64, height: f64, color: Color) -> String {
    format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"2\" fill=\"{color}\"/>")
}

/// A bounce under the magnifying glass, with a title and a caption, for [`Page::figures`](super::Page::figures).
pub(super) fn closeup(
    title: String,
    closeup: &Closeup,
    rapier: Option<BodyState>,
    pen: Pen,
) -> (String, String, String) {
    let diagram = evidence::bounce_diagram(closeup, rapier, pen, Aabb::of_size(CLOSEUP_SIZE));
    (picture::svg(&diagram), title, closeup.distances(rapier))
}

/// The share of bounces in each band of angle error.
pub(super) fn histogram(deviations: &[Deviation], color: Color) -> String {
    const FLOOR: f64 = 140.0;
    const TALLEST: f64 = 115.0;
    const MARGIN: f64 = 12.0;
    let mut counts = [0_u32; BINS.len() + 1];
    for deviation in deviations {
        counts[BINS.partition_point(|&end| end < deviation.angle)] += 1;
    }
    let pitch = (WIDTH - 2.0 * MARGIN) / counts.len() as f64;
    let mut body = bar(MARGIN, FLOOR, WIDTH - 2.0 * MARGIN, 1.0, palette::GRID);
    for (bin, count) in counts.into_iter().enumerate() {
        let (left, share) = (MARGIN + pitch * bin as f64, f64::from(count) / deviations.len() as f64);
        body += &text(
            left,
            FLOOR + 16.0,
            "",
            &bin.checked_sub(1).map_or(0.0, |below| BINS[below]).to_string().replace("0.0", ".0"),
        );
        if count > 0 {
            let height = (share * TALLEST).max(1.0);
            let label = if share < 0.005 { "<1%".into() } else { format!("{:.0}%", 100.0 * share) };
            body += &bar(left + 1.5, FLOOR - height, pitch - 3.0, height, color);
            body += &text(left + pitch / 2.0, FLOOR - height - 5.0, "", &label);
        }
    }
    body += &text(WIDTH - MARGIN, FLOOR + 16.0, "", "180");
    body += &text(WIDTH / 2.0, FLOOR + 33.0, "", "angle error, degrees");
    chart(WIDTH, FLOOR + 42.0, "Histogram of angle errors", &body)
}

/// One model's 95th percentile of angle error, and its share of faults, over speed and tick rate.
pub(super) fn heat_map(result: &SweepResult, model: usize) -> String {
    const LEFT: f64 = 58.0;
    const TOP: f64 = 8.0;
    const CELL: DVec2 = DVec2::new(68.0, 42.0);
    let sweep = &result.sweep;
    let size = DVec2::new(sweep.speeds.len() as f64, sweep.tick_rates.len() as f64) * CELL;
    let width = (LEFT + size.x + TOP).max(WIDTH);
    let pitch = (width - LEFT - TOP) / sweep.speeds.len() as f64;
    let mut body = String::new();
    for (line, rate) in sweep.tick_rates.iter().enumerate() {
        let y = TOP + CELL.y * line as f64;
        body += &text(LEFT / 2.0, y + CELL.y / 2.0 + 3.0, "", &format!("{rate} Hz"));
        for (column, row) in result.line(model, line).iter().enumerate() {
            body +=
                &heat_cell(row, sweep.tolerance, DVec2::new(LEFT + pitch * column as f64, y), CELL.with_x(pitch) - 2.0);
        }
    }
    let foot = TOP + size.y + 14.0;
    body += &text(LEFT / 2.0, foot, "", "speed");
    for (column, speed) in sweep.speeds.iter().enumerate() {
        body += &text(LEFT + pitch * (column as f64 + 0.5), foot, "", &speed.to_string());
    }
    chart(width, foot + 10.0, "Heat map of error over speed and tick rate", &body)
}

fn heat_cell(row: &SweepRow, tolerance: f64, corner: DVec2, size: DVec2) -> String {
    let faults = row.missed + row.wrong_way;
    let p95 = row.angle_error.map(|error| error.p95);
    // A model that loses its shots is no better for bouncing the rest well.
    let badness = p95.unwrap_or(180.0).max(180.0 * faults).max(COLDEST);
    let heat = libm::log(badness / COLDEST) / libm::log(180.0 / COLDEST);
    let ink = if heat > 0.62 { palette::BACKDROP } else { palette::TEXT };
    let tick = if row.is_safe(tolerance) { "✓ " } else { "" };
    let angle = p95.map_or("no bounce".into(), |p95| {
        format!("{tick}{}°", figure::significant(if p95 < 0.005 { 0.0 } else { p95 }, 2))
    });
    let middle = corner + size / 2.0;
    [
        bar(corner.x, corner.y, size.x, size.y, palette::heat(heat)),
        text(middle.x, middle.y - 2.0, &format!(" fill=\"{ink}\" font-weight=\"bold\""), &angle),
        text(
            middle.x,
            middle.y + 12.0,
            &format!(" fill=\"{ink}\""),
            &format!("{}%", figure::significant(100.0 * faults, 2)),
        ),
    ]
    .concat()
}
