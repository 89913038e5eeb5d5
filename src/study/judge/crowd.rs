//! Whether a missile is near enough to another to have been pushed by it.

use std::sync::OnceLock;

use crate::study::allowance::contact_reach;
use crate::world::Missile;

/// The missiles at the end of a tick, if they collide.
pub(in crate::study) struct Crowd<'a> {
    missiles: &'a [Missile],
    dt: f64,
    /// By x, with the largest [`extent`](Self::extent). Most ticks never ask.
    sorted: OnceLock<(Vec<Missile>, f64)>,
}

impl<'a> Crowd<'a> {
    pub fn new(missiles: &'a [Missile], collide: bool, dt: f64) -> Self {
        Self { missiles: if collide { missiles } else { &[] }, dt, sorted: OnceLock::new() }
    }

    /// Whether another may have touched `missile` in the tick.
    pub fn presses_on(&self, missile: &Missile) -> bool {
        let (sorted, largest) = self.sorted.get_or_init(|| {
            let mut sorted = self.missiles.to_vec();
            sorted.sort_by(|one, other| one.position.x.total_cmp(&other.position.x));
            (sorted, self.missiles.iter().map(|missile| self.extent(missile)).fold(0.0, f64::max))
        });
        let (x, extent) = (missile.position.x, self.extent(missile));
        let from = sorted.partition_point(|other| other.position.x < x - extent - largest);
        let mut candidates = sorted[from..].iter().take_while(|other| other.position.x <= x + extent + largest);
        candidates.any(|it| it.id != missile.id && it.position.distance(missile.position) < extent + self.extent(it))
    }

    /// How far from where it ends the tick a missile may have touched something.
    fn extent(&self, missile: &Missile) -> f64 {
        missile.radius + contact_reach(missile.radius) / 2.0 + missile.velocity.length() * self.dt
    }
}
