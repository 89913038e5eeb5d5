//! A moving circle against still circles and walls: exact at any speed, with no nudges.

use glam::DVec2;

/// A shallower approach is rounding: a ball that slides along a wall would bounce on the spot. Use 1e-6 with `f32`.
const GRAZE: f64 = 1e-12;
/// A ball with no room stops for the rest of the tick, and never leaves by force.
const MAX_BOUNCES: usize = 1000;

/// A wall of half-width `radius`, or with `a == b` a circle.
pub struct Capsule {
    pub a: DVec2,
    pub b: DVec2,
    pub radius: f64,
}

/// A bounce: the obstacle's index, the ball's centre then, and the normal.
pub struct Hit {
    pub index: usize,
    pub position: DVec2,
    pub normal: DVec2,
}

/// When a point at `p` with velocity `v` comes within `reach` of the segment `ab`, and the normal there.
fn time_of_impact(p: DVec2, v: DVec2, reach: f64, a: DVec2, b: DVec2) -> Option<(f64, DVec2)> {
    let (axis, mut offset) = (b - a, p - a);
    if axis != DVec2::ZERO {
        let normal = axis.perp().normalize() * axis.perp_dot(offset).signum();
        let (gap, closing) = (offset.dot(normal) - reach, -v.dot(normal));
        if gap > 0.0 && closing <= 0.0 {
            return None;
        }
        let time = if gap > 0.0 { gap / closing } else { 0.0 };
        match (offset + v * time).dot(axis) / axis.length_squared() {
            0.0..=1.0 => return Some((time, normal)),
            // It passes the flat side, so only that round end is left.
            along => offset = if along > 1.0 { p - b } else { offset },
        }
    }
    let (closing, aside) = (-offset.dot(v), offset.perp_dot(v));
    let discriminant = v.length_squared() * reach * reach - aside * aside;
    (closing > 0.0 && discriminant > 0.0).then(|| {
        let time = ((offset.length_squared() - reach * reach) / (closing + discriminant.sqrt())).max(0.0);
        (time, (offset + v * time).normalize())
    })
}

/// Flies a ball for `dt` seconds, through every bounce on the way, and returns those in order.
pub fn fly(position: &mut DVec2, velocity: &mut DVec2, radius: f64, mut dt: f64, obstacles: &[Capsule]) -> Vec<Hit> {
    let mut hits = Vec::new();
    while hits.len() < MAX_BOUNCES {
        let (p, v) = (*position, *velocity);
        let impacts = obstacles.iter().map(|it| time_of_impact(p, v, radius + it.radius, it.a, it.b));
        let impacts =
            impacts.enumerate().filter_map(|(index, impact)| impact.map(|(time, normal)| (time, normal, index)));
        // Only an approach is a contact, so the wall just left needs no nudge, and a corner's other wall is not skipped.
        let contacts = impacts.filter(|&(time, normal, _)| time <= dt && v.dot(normal) < -GRAZE * v.length());
        let Some((time, normal, index)) = contacts.min_by(|one, other| one.0.total_cmp(&other.0)) else {
            *position += v * dt;
            break;
        };
        (*position, *velocity, dt) = (p + v * time, v.reflect(normal), dt - time);
        hits.push(Hit { index, position: *position, normal });
    }
    hits
}

/// The same, for a game that needs only the number of bounces.
pub fn advance(position: &mut DVec2, velocity: &mut DVec2, radius: f64, dt: f64, obstacles: &[Capsule]) -> u32 {
    fly(position, velocity, radius, dt, obstacles).len() as u32
}
