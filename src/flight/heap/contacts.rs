//! What held missiles touch, or may come to touch within a step.

use glam::DVec2;

use super::body::Body;
use crate::flight::CellList;
use crate::geometry::tolerance::TOUCHING_DEPTH;
use crate::geometry::{Aabb, Surface};
use crate::world::World;

/// A contact between a body and something else, whose normal points to the body.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub body: usize,
    pub other: Other,
    pub normal: DVec2,
    /// Negative if they overlap.
    pub gap: f64,
    pub friction: f64,
    /// Along the normal and the tangent.
    pub impulse: DVec2,
    key: Key,
    /// The normal force that it started the step with.
    old_force: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Other {
    Body(usize),
    /// One of [`Contacts::surfaces`], and its velocity along the normal and the tangent.
    Surface(usize, DVec2),
}

/// A missile's id, and what it touches. It names a contact from one step to the next.
type Key = (u32, u64);

#[derive(Clone, Default)]
pub(super) struct Contacts {
    /// By key.
    pub list: Vec<Contact>,
    /// The surfaces that are touched, as they stand at the start of the step and at its end.
    pub surfaces: [Vec<Surface>; 2],
    /// The last step's forces, by key. Starting from them lets a heap's weight reach the floor in few iterations.
    forces: Vec<(Key, DVec2)>,
}

impl Contacts {
    /// Finds all that bodies may touch if each goes no farther than `travel` in the `dt` from `now`. Returns the
    /// speed of the fastest surface among them.
    pub fn find(&mut self, bodies: &mut [Body], now: f64, dt: f64, travel: f64, world: &World) -> f64 {
        let bounds = bodies.iter().fold(Aabb::EMPTY, |all, body| all.including(body.position));
        let mut cells = CellList::new(bounds, bodies.iter().map(|body| body.radius + travel), 16);
        let mut fastest = 0.0_f64;
        self.list.clear();
        self.surfaces.iter_mut().for_each(Vec::clear);
        for (index, body) in bodies.iter().enumerate() {
            let (first, place) = (self.list.len(), cells.spec.place_of(body.position));
            let mut add = |other, touched, normal, gap, friction| {
                let (key, impulse) = ((body.id, touched), DVec2::ZERO);
                self.list.push(Contact { body: index, other, normal, gap, friction, impulse, key, old_force: 0.0 });
            };
            cells.each_in(cells.block_around(place, body.radius + travel), |earlier| {
                let other = &bodies[earlier as usize];
                let (offset, touching) = (body.position - other.position, body.radius + other.radius);
                if offset.length_squared() < (touching + 2.0 * travel) * (touching + 2.0 * travel) {
                    let (normal, gap) = (offset.normalize_or(DVec2::Y), offset.length() - touching);
                    add(Other::Body(earlier as usize), other.id.into(), normal, gap, world.scene().missile_friction);
                }
            });
            cells.insert(index as u32, place, body.radius + travel);
            world.touches(body.position, body.radius, body.layer, now..now + dt, travel, |touch| {
                let velocity = DVec2::new(touch.velocity.dot(touch.normal), touch.velocity.dot(touch.normal.perp()));
                let touched =
                    u64::from(touch.reflector.map_or(u32::MAX, |index| index + 1)) << 32 | u64::from(touch.surface);
                fastest = fastest.max(velocity.x.abs());
                add(Other::Surface(self.surfaces[0].len(), velocity), touched, touch.normal, touch.gap, touch.friction);
                self.surfaces.iter_mut().zip(touch.posed).for_each(|(list, surface)| list.push(surface));
            });
            self.list[first..].sort_unstable_by_key(|contact| contact.key);
        }
        self.list.dedup_by_key(|contact| contact.key);
        self.recall(dt);
        fastest
    }

    fn recall(&mut self, dt: f64) {
        let mut forces = self.forces.iter().peekable();
        for contact in &mut self.list {
            while forces.next_if(|(key, _)| *key < contact.key).is_some() {}
            if let Some((_, force)) = forces.next_if(|(key, _)| *key == contact.key) {
                (contact.impulse, contact.old_force) = (*force * dt, force.x);
            }
        }
    }

    /// Keeps the solved forces for the next step, and tells each body what they were to it.
    pub fn remember(&mut self, bodies: &mut [Body], dt: f64, gravity: DVec2) {
        /// A force is kept only up to this many times the last, and a few weights. More is an impact, which is over.
        const GROWTH: (f64, f64) = (1.5, 4.0);
        self.forces.clear();
        for contact in &self.list {
            let is_loaded = contact.impulse.x > 0.0;
            let other = if let Other::Body(other) = contact.other { Some(other) } else { None };
            let mut weight = 0.0_f64;
            for index in [Some(contact.body), other].into_iter().flatten() {
                let body = &mut bodies[index];
                body.support += contact.impulse.x * body.inverse_mass;
                body.pressed_by += u32::from(is_loaded && other.is_some());
                body.is_clear &= contact.gap > -0.5 * TOUCHING_DEPTH * body.radius;
                weight = weight.max(gravity.length() / body.inverse_mass);
            }
            if matches!(contact.other, Other::Surface(_, velocity) if velocity.x != 0.0) {
                bodies[contact.body].pusher = Some((contact.key.1 >> 32) as u32 - 1);
            }
            if is_loaded {
                let lasting = (GROWTH.0 * contact.old_force + GROWTH.1 * weight).min(contact.impulse.x / dt);
                self.forces.push((contact.key, contact.impulse * (lasting / contact.impulse.x)));
            }
        }
    }
}
