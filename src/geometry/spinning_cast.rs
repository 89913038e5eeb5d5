//! When a flying circle first meets a surface that spins.

use glam::DVec2;

use super::roots::falling_root;
use super::shape_cast::Chord;
use super::surface::{Side, Surface};
use super::tolerance::UNSEEN_GRAZE;
use super::{Cast, Pose, ShapeCast, direction};

/// A cast as seen from something that spins about the origin.
///
/// There is no closed form, so this is conservative advancement: steps too short for the gap to close unseen, given a
/// bound on its curvature, and then Newton's method on the root that it has stepped over.
pub(crate) struct SpinningCast {
    cast: ShapeCast,
    /// Degrees turned at time 0.
    turned: f64,
    /// Degrees a second.
    spin: f64,
    top_speed: f64,
    top_acceleration: f64,
}

impl SpinningCast {
    /// The cast's horizon is finite.
    pub fn new(cast: ShapeCast, turned: f64, spin: f64) -> Self {
        let (path, rate) = (cast.path, spin.to_radians().abs());
        let speed = path.velocity.length().max(path.velocity_at(cast.horizon).length());
        let bounds = path.bounds(0.0, cast.horizon);
        let distance = bounds.min.abs().max(bounds.max.abs()).length();
        Self {
            cast,
            turned,
            spin,
            top_speed: speed + rate * distance,
            top_acceleration: path.acceleration.length() + 2.0 * rate * speed + rate * rate * distance,
        }
    }

    /// The circle's centre and velocity in the spinning frame.
    fn seen_at(&self, time: f64) -> (DVec2, DVec2) {
        let pose = Pose { origin: DVec2::ZERO, axis: direction(self.turned + self.spin * time) };
        let point = self.cast.path.at(time);
        (pose.unturn(point), pose.unturn(self.cast.path.velocity_at(time) - point.perp() * self.spin.to_radians()))
    }

    /// How long the gap is sure to stay on its side of zero, give or take an unseen graze.
    fn safe_step(&self, surface: &Surface, gap: f64, rate: f64) -> f64 {
        let (mut room, mut growth) = if gap > 0.0 { (gap, rate) } else { (-gap, -rate) };
        let mut curvature = self.top_acceleration;
        if let Surface::Round { radius, side, .. } = *surface
            && (gap > 0.0) == (side == Side::Inside)
        {
            // Within a circle the distance has a kink at the centre; its square has none.
            let reach = radius + side.sign() * self.cast.radius;
            let from_center = (reach - room) / reach;
            (room, growth) = (room * (1.0 + from_center) / 2.0, growth * from_center);
            curvature += self.top_speed * self.top_speed / reach;
        }
        let room = room + UNSEEN_GRAZE * self.cast.depth();
        let root = (growth * growth + 2.0 * curvature * room).sqrt();
        if growth > 0.0 { (growth + root) / curvature } else { 2.0 * room / (root - growth) }
    }
}

impl Cast for SpinningCast {
    fn circle(&self) -> &ShapeCast {
        &self.cast
    }

    fn time_of_impact(&self, surface: &Surface, max_time: f64) -> Option<f64> {
        if matches!(*surface, Surface::Round { radius, side: Side::Inside, .. } if radius <= self.cast.radius) {
            return None;
        }
        let gap_and_rate = |time: f64| {
            let (point, velocity) = self.seen_at(time);
            (surface.height_of(point) - self.cast.radius, surface.normal_at(point).dot(velocity))
        };
        let spanned = |time: f64| surface.spans(self.seen_at(time).0, self.cast.rounding);
        let (mut time, (mut gap, mut rate)) = (0.0, gap_and_rate(0.0));
        loop {
            let touching = (-self.cast.depth()..=0.0).contains(&gap);
            if touching && rate < -self.cast.creep - self.cast.rounding * self.spin.abs() && spanned(time) {
                return Some(time);
            }
            if time >= self.cast.horizon || time > max_time {
                return None;
            }
            let late = (time + self.safe_step(surface, gap, rate)).max(time.next_up()).min(self.cast.horizon);
            let (late_gap, late_rate) = gap_and_rate(late);
            if gap > 0.0 && late_gap <= 0.0 {
                let root = falling_root(time, late, gap_and_rate);
                if spanned(root) {
                    return Some(root);
                }
            }
            // Unseen grazes add up in a wedge. A step that would sink it past touching ends where it falls back to its
            // present depth, or the surface would lose it.
            if touching && late_gap < -self.cast.depth() && spanned(time) && spanned(late) {
                let halve = |(above, below): (f64, f64), _| match above.midpoint(below) {
                    middle if gap_and_rate(middle).0 >= gap => (middle, below),
                    middle => (above, middle),
                };
                return Some((0..f64::MANTISSA_DIGITS).fold((time, late), halve).0);
            }
            (time, gap, rate) = (late, late_gap, late_rate);
        }
    }

    fn is_straight(&self) -> bool {
        false
    }

    fn chord(&self, from: f64, to: f64) -> Chord {
        let (start, span) = (self.seen_at(from).0, to - from);
        let velocity = if span > 0.0 { (self.seen_at(to).0 - start) / span } else { DVec2::ZERO };
        Chord { start, velocity, error: self.top_acceleration * span * span / 8.0 }
    }
}
