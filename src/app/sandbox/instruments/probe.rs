//! The area-sum test at work on one point.

use glam::DVec2;

use crate::app::sandbox::annotation::{caption, knob};
use crate::draw::{Canvas, Pen, palette};
use crate::editor::figure;
use crate::scene::{Scene, Zone};

/// A triangle smaller than this, in square points, has no room for its figure.
const ROOM_FOR_A_FIGURE: f64 = 900.0;

/// Draws the test of `point` against the nearest rectangular zone. A round one needs no triangles.
pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, point: DVec2) {
    let gap = |zone: &Zone, point| zone.region().distance(point);
    let rectangular = scene.zones.iter().filter(|zone| zone.radius.is_none());
    let Some(zone) = rectangular.min_by(|one, other| gap(one, point).total_cmp(&gap(other, point))) else {
        knob(canvas, point, palette::MUTED);
        return caption(
            canvas,
            point,
            &["There is no rectangular zone to probe: place one from the palette.".into()],
            palette::TEXT,
        );
    };
    let (rectangle, slack) = (zone.rectangle(), zone.slack());
    let (corners, areas) = (rectangle.corners(), rectangle.triangle_areas(point));
    let (sum, inside) = (areas.iter().sum::<f64>(), rectangle.holds(point, slack));
    let color = if inside { palette::SKY } else { palette::RED };

    for (edge, area) in areas.into_iter().enumerate() {
        let triangle = [point, corners[edge], corners[(edge + 1) % 4]];
        canvas.fill(triangle, color.faded(if edge % 2 == 0 { 0.34 } else { 0.18 }));
        canvas.outline(triangle, Pen::new(color.faded(0.8), 1.0));
        if area * canvas.camera().zoom * canvas.camera().zoom >= ROOM_FOR_A_FIGURE {
            canvas.text(figure(area), triangle.iter().sum::<DVec2>() / 3.0, 12.0, palette::TEXT);
        }
    }
    knob(canvas, point, color);

    let verdict = match inside {
        true if gap(zone, point) > 0.0 => "inside, by the halo",
        true => "inside",
        false => "outside",
    };
    let halo = rectangle.halo(slack);
    let tolerance = match zone.tolerance {
        Some(_) => format!("tolerance {}: a halo of {} × {}", figure(slack), figure(halo.x), figure(halo.y)),
        None => "tolerance: a billionth of the area".into(),
    };
    let lines = [verdict.into(), format!("triangles {}, zone {}", figure(sum), figure(rectangle.area())), tolerance];
    // Beside the whole figure, so that it hides none of the triangles.
    caption(canvas, corners.into_iter().fold(point, DVec2::max), &lines, color);
}
