//! What a replay expected of a missile, against what it did.

use glam::DVec2;

use crate::draw::{Aabb, Align, Camera, Canvas, Dash, Pen, Stage, palette};
use crate::replay::{Difference, Play, RecordError, Replay, Timeline};

const SIZE: DVec2 = DVec2::new(1280.0, 800.0);
/// The height of the caption, and of each of its lines.
const CAPTION: f64 = 92.0;
const LINE: f64 = 24.0;
const MARGIN: f64 = 32.0;
/// The radius of the ring around the place where the paths part.
const RING: f64 = 14.0;

/// The scene at the tick of `difference`, with both paths of the missile that it names.
pub(crate) fn diff(replay: &Replay, play: &Play, difference: &Difference) -> Result<Canvas, RecordError> {
    let mut timeline = Timeline::of(play.clone())?;
    timeline.seek(difference.tick)?;
    let simulation = timeline.simulation();
    let above_caption = Aabb::of_size(SIZE - DVec2::Y * CAPTION);
    let mut camera = Camera::fitting_arena(&simulation.world().scene().arena, above_caption);
    camera.viewport = Aabb::of_size(SIZE);
    camera.pan(DVec2::Y * -CAPTION / 2.0);

    let (mut canvas, mut stage) = (Canvas::new(camera), Stage::default());
    stage.draw_floor(&mut canvas, simulation, 1.0);
    stage.draw_zones(&mut canvas, simulation, 1.0);
    stage.draw_solids(&mut canvas, simulation, 1.0);

    // The wide pen shows on each side of the narrow one where the paths all but coincide.
    let pens = [Pen::new(palette::SKY, 5.0).dashed(Dash::Dashed), Pen::new(palette::AMBER, 2.0)];
    for (path, pen) in replay.paths(play, difference)?.into_iter().zip(pens) {
        if let [.., before, end] = path[..] {
            canvas.polyline(path, pen);
            canvas.arrow(end - (end - before).normalize_or_zero() * camera.units(RING), end, pen.dashed(Dash::Solid));
        }
    }
    if let Some(place) = difference.place {
        canvas.circle(place, camera.units(RING), Pen::new(palette::BAD, 2.0));
    }
    caption(&mut canvas, difference, pens);
    Ok(canvas)
}

fn caption(canvas: &mut Canvas, difference: &Difference, pens: [Pen; 2]) {
    let camera = canvas.camera();
    let place = |indent: f64, line: f64| camera.to_world(DVec2::new(MARGIN + indent, SIZE.y - CAPTION + LINE * line));
    canvas.aligned_text(format!("The run {difference}"), place(0.0, 0.5), Align::Left, 17.0, palette::TEXT);
    let rows = [(1.6, "expected", &difference.expected), (2.6, "actual", &difference.actual)];
    for ((line, label, text), pen) in rows.into_iter().zip(pens) {
        canvas.line(place(0.0, line), place(40.0, line), pen);
        canvas.aligned_text(label, place(50.0, line), Align::Left, 14.0, pen.color);
        canvas.aligned_text(text, place(130.0, line), Align::Left, 12.0, palette::MUTED);
    }
}
