//! The front door's moving pictures. Each is a loop, drawn at a time in seconds.

use glam::DVec2;

use crate::app::sandbox::wordmark::{RING, WEIGHT};
use crate::draw::{Aabb, Canvas, Color, Dash, Pen, palette};
use crate::geometry::direction;

/// Of a card's picture, which is centred on the origin.
pub(super) const SIZE: DVec2 = DVec2::new(10.0, 5.4);
const BALL: f64 = 0.2;

/// A ball that banks off the top of the name's `o`.
pub(super) fn carom(canvas: &mut Canvas, time: f64) {
    let contact = RING + DVec2::Y * (1.0 + WEIGHT / 2.0 + BALL);
    let path = [contact + direction(167.0) * 7.0, contact, contact + direction(13.0) * 7.0];
    let travelled = (5.0 * time) % 19.0;
    // It comes out of the dark and goes back into it.
    let strength = (travelled / 2.0).min((12.0 - travelled) / 2.0).clamp(0.0, 1.0);
    canvas.glow(contact, 1.2, palette::AMBER.faded(0.6 * flash(travelled - 7.0)));
    ball(canvas, &path, travelled, palette::AMBER.faded(strength));
}

/// A shot off the ceiling, over a wall, into a target.
pub(super) fn bank_shot(canvas: &mut Canvas, time: f64) {
    let path = [DVec2::new(-3.9, -1.4), DVec2::new(-0.1, 2.0), DVec2::new(3.7, -1.4)];
    let (travelled, length) = ((6.0 * time) % 16.0, 2.0 * path[0].distance(path[1]));
    wall(canvas, [DVec2::new(-2.6, 2.3), DVec2::new(2.4, 2.3)]);
    wall(canvas, [DVec2::new(-0.1, -2.3), DVec2::new(-0.1, 0.3)]);
    canvas.polyline(path, Pen::new(palette::AMBER.faded(0.35), 1.2).dashed(Dash::Dashed));
    canvas.glow(path[2], 1.25, palette::GOOD.faded(0.2 + 0.8 * flash(travelled - length)));
    [0.8, 0.45].into_iter().for_each(|radius| canvas.circle(path[2], radius, Pen::new(palette::GOOD, 2.0)));
    canvas.disc(path[0], 0.42, palette::BODY);
    canvas.circle(path[0], 0.42, Pen::new(palette::AMBER, 2.0));
    ball(canvas, &path, travelled, palette::AMBER);
}

/// Pieces with handles, and a ball that goes round among them.
pub(super) fn machine(canvas: &mut Canvas, time: f64) {
    let corners = [DVec2::new(-2.7, 0.9), DVec2::new(0.2, -1.7), DVec2::new(2.7, 1.1)];
    // A mirror at each corner faces along the line that halves the corner.
    let back = |index: usize| {
        let toward = |step: usize| (corners[(index + step) % 3] - corners[index]).normalize();
        -(toward(1) + toward(2)).normalize()
    };
    let rim = Pen::new(palette::RIM, 2.0);
    let disc = corners[0] + back(0) * (0.95 + BALL);
    canvas.disc(disc, 0.95, palette::BODY);
    canvas.circle(disc, 0.95, rim);
    let (hexagon, turn) = (corners[2] + back(2) * (0.87 + BALL), crate::geometry::heading(back(2)) + 30.0);
    canvas.ngon(hexagon, 1.0, Some(6), turn, Pen::new(palette::BODY, 0.0));
    canvas.ngon(hexagon, 1.0, Some(6), turn, rim);
    let ends = [-2.0, 2.0].map(|along| corners[1] + back(1) * (0.1 + BALL) + back(1).perp() * along);
    wall(canvas, ends);
    for end in ends {
        canvas.fill(Aabb::centered(end, DVec2::splat(0.42)).corners(), palette::GREEN);
    }
    let path = [corners, corners, corners].concat();
    let lap: f64 = path[..4].windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    ball(canvas, &path, lap + (5.0 * time) % lap, palette::GREEN);
}

/// One shot at a round shield, which leaves it the true way and a wrong way.
pub(super) fn fan(canvas: &mut Canvas, time: f64) {
    let (center, radius) = (DVec2::new(2.6, -0.8), 1.6);
    canvas.disc(center, radius, palette::BODY);
    canvas.circle(center, radius, Pen::new(palette::RIM, 2.0));
    let contact = center + direction(160.0) * (radius + BALL);
    let start = contact + direction(195.0) * 5.4;
    for (heading, reach, color) in [(150.0, 4.2, palette::AMBER), (125.0, 3.0, palette::SKY)] {
        let path = [start, contact, contact + direction(heading) * reach];
        canvas.polyline(path, Pen::new(color.faded(0.45), 1.2).dashed(Dash::Dashed));
        ball(canvas, &path, (4.5 * time) % 14.0, color);
    }
}

/// From 1 down to 0, as a ball goes on by three units past a hit.
fn flash(past: f64) -> f64 {
    if past < 0.0 { 0.0 } else { (1.0 - past / 3.0).max(0.0) }
}

fn wall(canvas: &mut Canvas, ends: [DVec2; 2]) {
    canvas.polyline(ends, Pen::new(palette::RIM, 0.2 * canvas.camera().zoom));
}

/// A ball that has `travelled` along `path`, with its trail. Past the end, only the trail is left.
fn ball(canvas: &mut Canvas, path: &[DVec2], travelled: f64, color: Color) {
    const TRAIL: f64 = 4.0;
    let (mut trail, mut start) = (Vec::new(), 0.0);
    for leg in path.windows(2) {
        let length = leg[0].distance(leg[1]);
        let (from, to) = ((travelled - TRAIL).max(start), travelled.min(start + length));
        if from < to {
            let point = |along: f64| (leg[0].lerp(leg[1], (along - start) / length), 1.0 - (travelled - along) / TRAIL);
            trail.extend([from, to].map(point));
        }
        start += length;
    }
    let head = trail.last().map(|&(head, _)| head).filter(|_| travelled <= start);
    canvas.fading_line(trail.into_iter().rev(), 0.0, Pen::new(color, BALL * canvas.camera().zoom));
    if let Some(head) = head {
        canvas.glow(head, 3.5 * BALL, color.faded(0.6));
        canvas.disc(head, BALL, color);
    }
}
