//! The velocity after an exact contact, and the rules that keep a ball that has lost its bounce to bounded work.
//!
//! Such a ball makes hops too small to see. A contact that ends one is *soft*: it is elastic and reports no event.

use glam::DVec2;

use crate::geometry::Reversals;
use crate::geometry::tolerance::{
    CREEP, HOP_TIME, MIN_BOWL_ANGLE, MIN_EXIT, SETTLED_EXIT, SOFT_LANDING, SOFT_RADII_A_SECOND, SQUARE_ON,
};
use crate::world::{Collider, Missile, World};

/// The surface that a missile has met, where it met it.
pub(crate) struct Impact {
    normal: DVec2,
    surface_velocity: DVec2,
    restitution: f64,
    /// The missile's acceleration as the surface sees it: gravity, and what spin adds.
    pull: DVec2,
    is_bowl: bool,
}

/// How a missile leaves.
pub(crate) struct Rebound {
    pub velocity: DVec2,
    pub is_soft: bool,
}

impl Impact {
    /// On the arena's edge, or anything else that is flat, still and elastic.
    pub fn on_edge(normal: DVec2, world: &World) -> Self {
        Self { normal, surface_velocity: DVec2::ZERO, restitution: 1.0, pull: world.scene().gravity, is_bowl: false }
    }

    pub fn on_collider(
        collider: &Collider,
        surface: u32,
        reversals: Reversals,
        missile: &Missile,
        time: f64,
        world: &World,
    ) -> Self {
        let (surface, motion) = (&collider.surfaces[surface as usize], &collider.motion);
        let (pose, rate) = (motion.pose(time), motion.turn_rate(reversals).to_radians());
        let arm = missile.position - pose.origin;
        let surface_velocity = motion.velocity_of(arm, reversals);
        let centrifugal_and_coriolis =
            arm * (rate * rate) - (missile.velocity - surface_velocity).perp() * (2.0 * rate);
        Self {
            normal: pose.axis.rotate(surface.normal_at(pose.unturn(arm))),
            surface_velocity,
            restitution: collider.restitution,
            pull: world.scene().gravity + centrifugal_and_coriolis,
            is_bowl: surface.is_bowl(),
        }
    }

    /// Whether a moving surface meets `missile` squarely.
    pub fn is_push(&self, missile: &Missile) -> bool {
        let closing = self.surface_velocity - missile.velocity;
        self.surface_velocity != DVec2::ZERO && closing.dot(self.normal) > SQUARE_ON * closing.length()
    }

    /// How `missile` leaves, after a flight of `flown` seconds.
    #[inline]
    pub fn rebound(&self, missile: &Missile, flown: f64) -> Rebound {
        let approach = (self.surface_velocity - missile.velocity).dot(self.normal);
        if self.restitution == 1.0 && self.pull == DVec2::ZERO && !self.is_bowl {
            return Rebound { velocity: missile.velocity + self.normal * (2.0 * approach), is_soft: false };
        }
        self.rebound_or_settle(missile, approach, flown)
    }

    #[inline(never)]
    fn rebound_or_settle(&self, missile: &Missile, approach: f64, flown: f64) -> Rebound {
        let relative = missile.velocity - self.surface_velocity;
        let pressing = (-self.pull.dot(self.normal)).max(0.0);
        let skimming = if self.is_bowl { MIN_BOWL_ANGLE * relative.length() } else { 0.0 };
        let is_soft = is_soft(approach - 2.0 * skimming, flown, self.pull, missile.radius);
        let (exit, least) = if is_soft {
            (approach.max(0.0), (pressing * MIN_EXIT).max(skimming))
        } else {
            let settled = (pressing * SETTLED_EXIT).max(skimming).min(approach);
            ((self.restitution * approach).max(settled), 0.0)
        };
        // A pressed missile must be seen to leave, through the rounding of its velocity.
        let noise = 10.0 * CREEP * (missile.velocity.abs() + self.surface_velocity.abs()).element_sum();
        let least = if pressing > 0.0 { least.max(noise) } else { least };
        if exit >= least {
            return Rebound { velocity: missile.velocity + self.normal * (approach + exit), is_soft };
        }
        // The lift is paid for out of the slide, so that only a ball that is all but still gains energy.
        let slide = relative + self.normal * approach;
        let left = (slide.length_squared() + exit * exit - least * least).max(0.0).sqrt();
        Rebound { velocity: self.surface_velocity + slide.normalize_or_zero() * left + self.normal * least, is_soft }
    }
}

/// `velocity` mirrored about a normal of any length but zero.
#[inline]
pub(crate) fn mirrored(velocity: DVec2, normal: DVec2) -> DVec2 {
    velocity - normal * (2.0 * velocity.dot(normal) / normal.length_squared())
}

/// Whether a contact only ends a hop.
pub(crate) fn is_soft(approach: f64, flown: f64, pull: DVec2, radius: f64) -> bool {
    flown < HOP_TIME && approach <= (pull.length() * SOFT_LANDING).max(radius * SOFT_RADII_A_SECOND)
}

/// Exchanges momentum elastically along the line of centres, and returns the speed at which they were closing.
#[inline]
pub(crate) fn collide(one: &mut Missile, other: &mut Missile) -> f64 {
    let normal = (other.position - one.position).normalize_or(DVec2::X);
    let approach = (one.velocity - other.velocity).dot(normal);
    let total = one.mass + other.mass;
    one.velocity -= normal * (2.0 * other.mass / total * approach);
    other.velocity += normal * (2.0 * one.mass / total * approach);
    approach
}
