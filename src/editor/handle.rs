//! The handles of each kind of item. A reflector's are its shape's, and a zone's are a box's.

use glam::DVec2;

use super::item::anchor;
use crate::geometry::{Pose, direction, heading};
use crate::scene::Item;
use crate::shape::Primitive;
pub(crate) use crate::shape::handle::{Grip, Handle};
use crate::shape::handle::{STAND_OFF, fan};
use crate::shape::snap::{Snap, figure, tidy};

/// The length of an aiming handle's stalk, in pixels. Pulling it to twice that doubles the speed.
const STALK: f64 = 70.0;

/// The handles of `item`, whose anchor stands at `pose`, when a pixel is `pixel` units wide.
pub(crate) fn handles(item: &Item, pose: Pose, pixel: f64) -> Vec<Handle> {
    let on_stalk = |grip, angle, length: f64| Handle {
        stalk: Some(DVec2::ZERO),
        ..Handle::new(grip, direction(angle) * length * pixel)
    };
    let about_anchor = match item {
        Item::Reflector(reflector) => reflector.primitive().handles(reflector.thickness, pixel),
        Item::Zone(zone) => zone.primitive().handles(0.0, pixel),
        Item::Missile(shot) => vec![on_stalk(Grip::Aim, heading(shot.velocity), STALK)],
        Item::Emitter(emitter) => {
            let fan = on_stalk(Grip::Fan, emitter.angle + emitter.spread / 2.0, STALK - STAND_OFF);
            [on_stalk(Grip::Aim, emitter.angle, STALK)].into_iter().chain((emitter.count > 1).then_some(fan)).collect()
        }
    };
    about_anchor.into_iter().map(|handle| handle.to_world(pose)).collect()
}

impl Grip {
    /// Takes this grip of `item`, whose anchor stands at `pose`, to `pointer`. Returns the figures to show, or nothing
    /// if the item has no such grip.
    pub(crate) fn pull(self, item: &mut Item, pointer: DVec2, pose: Pose, pixel: f64, snap: Snap) -> Option<String> {
        // The scene holds a moving reflector as it was at the start, so the pointer is taken back there.
        let offset = pose.to_local(pointer);
        let pointer = anchor(item) + offset;
        let aimed = |speed: f64| {
            let stretched = if speed > 0.0 { speed * offset.length() / (STALK * pixel) } else { offset.length() };
            (snap.angle(heading(offset)), snap.size(stretched))
        };
        match (self, item) {
            (_, Item::Reflector(reflector)) => reflector.reshape(|shape| self.pull_shape(shape, pointer, snap)),
            (_, Item::Zone(zone)) => zone.reshape(|shape| self.pull_shape(shape, pointer, snap)),
            (Self::Fan, Item::Emitter(emitter)) => {
                emitter.spread = fan(emitter.angle, offset, snap);
                Some(format!("spread {}°", figure(emitter.spread)))
            }
            (Self::Aim, Item::Emitter(emitter)) => {
                (emitter.angle, emitter.speed) = aimed(emitter.speed);
                Some(aim_figures(emitter.angle, emitter.speed))
            }
            (Self::Aim, Item::Missile(shot)) => {
                let (angle, speed) = aimed(shot.velocity.length());
                shot.velocity = (direction(angle) * speed).map(tidy);
                Some(aim_figures(angle, speed))
            }
            _ => None,
        }
    }

    fn pull_shape(self, shape: &mut dyn Primitive, pointer: DVec2, snap: Snap) -> Option<String> {
        let Self::Turn { lead } = self else { return shape.pull(self, pointer, snap) };
        let degrees = tidy(snap.angle(heading(pointer - shape.shape().pivot()) - lead).rem_euclid(360.0));
        shape.turn_to(degrees);
        Some(format!("{}°", figure(degrees)))
    }
}

pub(super) fn aim_figures(angle: f64, speed: f64) -> String {
    format!("{}°, speed {}", figure(angle), figure(speed))
}
