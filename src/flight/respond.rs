//! The velocity after an exact contact, and the rules that keep a ball that has lost its bounce to bounded work.
//!
//! Such a ball makes hops too small to see. A contact that ends one is *soft*: it is elastic and reports no event.

use glam::DVec2;

use super::jam::Pressure;
use crate::geometry::LegTag;
use crate::geometry::tolerance::{
    CREEP, HOP_TIME, MIN_BOWL_ANGLE, MIN_EXIT, SETTLED_EXIT, SOFT_LANDING, SOFT_RADII_A_SECOND, SQUARE_ON,
};
use crate::scene::Scene;
use crate::scene::limits::FASTEST;
use crate::world::{Missile, Object, World};

/// The surface that a missile has met, where it met it.
pub(crate) struct Impact {
    pub object: Object,
    pub normal: DVec2,
    pub surface_velocity: DVec2,
    restitution: f64,
    friction: f64,
    /// The velocity of the very point that is touched, as friction sees it.
    rubbing_velocity: DVec2,
    /// The missile's acceleration as the surface sees it: that of one which keeps pace with it, and what spin adds.
    pull: DVec2,
    is_bowl: bool,
}

/// How a missile leaves.
pub(crate) struct Rebound {
    pub velocity: DVec2,
    pub spin: f64,
    pub is_soft: bool,
}

impl Impact {
    pub fn on_edge(normal: DVec2, world: &World) -> Self {
        let Scene { edge_restitution: restitution, edge_friction: friction, gravity: pull, .. } = *world.scene();
        Self {
            object: Object::Arena,
            normal,
            surface_velocity: DVec2::ZERO,
            restitution,
            friction,
            rubbing_velocity: DVec2::ZERO,
            pull,
            is_bowl: false,
        }
    }

    pub fn on_reflector(index: u32, surface: u32, leg: LegTag, missile: &Missile, time: f64, world: &World) -> Self {
        let collider = world.collider(index);
        let (surface, (leg, pose)) = (&collider.surfaces[surface as usize], collider.motion.tagged(time, leg));
        let (arm, felt) = (missile.position - pose.origin, collider.felt(leg));
        let (surface_velocity, rate) = (felt.velocity_of(arm), felt.spin.to_radians());
        let centrifugal_and_coriolis =
            arm * (rate * rate) - (missile.velocity - surface_velocity).perp() * (2.0 * rate);
        let normal = pose.axis.rotate(surface.normal_at(pose.unturn(arm)));
        Self {
            object: Object::Reflector(index),
            normal,
            friction: collider.friction,
            rubbing_velocity: collider.rubbing_velocity(arm - normal * missile.radius, &leg, time),
            surface_velocity,
            restitution: collider.restitution,
            pull: world.forces().acceleration(surface_velocity) + centrifugal_and_coriolis,
            is_bowl: surface.is_bowl(),
        }
    }

    pub fn pressure(&self, missile: &Missile, is_soft: bool) -> Pressure {
        let closing = self.surface_velocity - missile.velocity;
        if self.surface_velocity == DVec2::ZERO {
            Pressure::None
        } else if !is_soft && closing.dot(self.normal) > SQUARE_ON * closing.length() {
            Pressure::Push
        } else {
            Pressure::Skim { in_bowl: self.is_bowl }
        }
    }

    /// The speed of a hop off it.
    pub fn settled_exit(&self) -> f64 {
        self.pull.length() * SETTLED_EXIT
    }

    /// The speed at which a missile with this velocity closes on the surface.
    #[inline]
    pub fn approach(&self, velocity: DVec2) -> f64 {
        (self.surface_velocity - velocity).dot(self.normal)
    }

    /// How `missile` leaves, after a flight of `flown` seconds.
    #[inline(always)]
    pub fn rebound(&self, missile: &Missile, flown: f64, world: &World) -> Rebound {
        let approach = self.approach(missile.velocity);
        if self.restitution == 1.0 && self.friction == 0.0 && self.pull == DVec2::ZERO && !self.is_bowl {
            let velocity = missile.velocity + self.normal * (2.0 * approach);
            return Rebound { velocity, spin: missile.spin, is_soft: false };
        }
        self.rebound_in_general(missile, approach, flown, world.scene().missiles_spin)
    }

    #[inline(always)]
    fn rebound_in_general(&self, missile: &Missile, approach: f64, flown: f64, spins: bool) -> Rebound {
        let ((mut velocity, is_soft), mut spin) = (self.without_friction(missile, approach, flown), missile.spin);
        if self.friction > 0.0 {
            let (tangent, push) = (self.normal.perp(), (velocity - missile.velocity).dot(self.normal));
            let slip = (velocity - self.rubbing_velocity).dot(tangent) - rim_speed(missile);
            let rub = rub(slip, self.friction * push, spins);
            velocity += tangent * rub;
            spin += if spins { spin_from(rub, missile) } else { 0.0 };
        }
        Rebound { velocity: within_speed_limit(velocity, self.restitution), spin, is_soft }
    }

    /// The velocity that it leaves with, and whether the contact is soft.
    #[inline(always)]
    fn without_friction(&self, missile: &Missile, approach: f64, flown: f64) -> (DVec2, bool) {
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
            return (missile.velocity + self.normal * (approach + exit), is_soft);
        }
        // The lift is paid for out of the slide, so that only a ball that is all but still gains energy.
        let slide = relative + self.normal * approach;
        let left = (slide.length_squared() + exit * exit - least * least).max(0.0).sqrt();
        (self.surface_velocity + slide.normalize_or_zero() * left + self.normal * least, is_soft)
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

/// Keeps a bumper from taking a missile past the scene format's limit.
pub(crate) fn within_speed_limit(velocity: DVec2, restitution: f64) -> DVec2 {
    if restitution > 1.0 { velocity.clamp_length_max(FASTEST) } else { velocity }
}

fn rim_speed(missile: &Missile) -> f64 {
    missile.spin.to_radians() * missile.radius
}

/// Coulomb's friction on a uniform disc, for each unit of mass. If it `spins`, a third of the slip stops it, since the
/// spin that this gives takes off twice as much again.
fn rub(slip: f64, limit: f64, spins: bool) -> f64 {
    -(slip / if spins { 3.0 } else { 1.0 }).clamp(-limit.max(0.0), limit.max(0.0))
}

fn spin_from(rub: f64, missile: &Missile) -> f64 {
    (-2.0 * rub / missile.radius).to_degrees()
}

/// Exchanges momentum between two that touch, and returns the speed at which they were closing.
#[inline]
pub(crate) fn collide(one: &mut Missile, other: &mut Missile, scene: &Scene) -> f64 {
    let normal = (other.position - one.position).normalize_or(DVec2::X);
    let (relative, total) = (one.velocity - other.velocity, one.mass + other.mass);
    let (approach, bounce) = (relative.dot(normal), 1.0 + scene.missile_restitution);
    one.velocity -= normal * (bounce * other.mass / total * approach);
    other.velocity += normal * (bounce * one.mass / total * approach);
    if scene.missile_friction > 0.0 {
        let tangent = -normal.perp();
        let slip = relative.dot(tangent) - rim_speed(one) - rim_speed(other);
        let rub = rub(slip, scene.missile_friction * bounce * approach, scene.missiles_spin) / total;
        one.velocity += tangent * (rub * other.mass);
        other.velocity -= tangent * (rub * one.mass);
        if scene.missiles_spin {
            one.spin += spin_from(rub * other.mass, one);
            other.spin += spin_from(rub * one.mass, other);
        }
    }
    if let Some(most) = scene.max_speed {
        (one.velocity, other.velocity) = (one.velocity.clamp_length_max(most), other.velocity.clamp_length_max(most));
    }
    approach
}
