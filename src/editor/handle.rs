//! The handles of each kind of item. A reflector's are its shape's, and a zone's are a box's or a disc's.

use glam::DVec2;

use super::item::anchor;
use crate::geometry::{Pose, direction, heading, turn_between};
use crate::scene::{Item, Reflector, Shot, Zone};
use crate::shape::Primitive;
pub(crate) use crate::shape::handle::{Grip, Handle};
use crate::shape::handle::{STAND_OFF, fan, pull_radius};
use crate::shape::snap::{Snap, figure, reached, tidy, turned_about};

/// The length of an aiming handle's stalk, in pixels. Pulling it to twice that doubles the speed.
const STALK: f64 = 70.0;

/// The handles of `item`, whose anchor stands at `pose`, when a pixel is `pixel` units wide.
pub(crate) fn handles(item: &Item, pose: Pose, pixel: f64) -> Vec<Handle> {
    let on_stalk = |grip, angle, length: f64| Handle {
        stalk: Some(DVec2::ZERO),
        ..Handle::new(grip, direction(angle) * length * pixel)
    };
    let about_anchor = match item {
        Item::Reflector(reflector) => reflector_handles(reflector, pixel),
        Item::Zone(Zone { radius: Some(radius), angle, .. }) => {
            vec![Handle::new(Grip::Radius, direction(*angle) * *radius), Handle::turn(*angle, 90.0, *radius, pixel)]
        }
        Item::Zone(zone) => zone.primitive().handles(0.0, pixel),
        // A ball that waits on a table has a size to change, and nowhere to go.
        Item::Missile(shot) if shot.velocity == DVec2::ZERO && !shot.name.is_empty() => {
            vec![Handle::new(Grip::Radius, DVec2::X * shot.radius)]
        }
        Item::Missile(shot) => vec![on_stalk(Grip::Aim, heading(shot.velocity), STALK)],
        Item::Emitter(emitter) => {
            let fan = on_stalk(Grip::Fan, emitter.angle + emitter.spread / 2.0, STALK - STAND_OFF);
            [on_stalk(Grip::Aim, emitter.angle, STALK)].into_iter().chain((emitter.count > 1).then_some(fan)).collect()
        }
    };
    about_anchor.into_iter().map(|handle| handle.to_world(pose)).collect()
}

/// About its pivot.
fn reflector_handles(reflector: &Reflector, pixel: f64) -> Vec<Handle> {
    let middle = Pose { origin: reflector.shape.pivot() - reflector.pivot(), axis: DVec2::X };
    let handles = reflector.primitive().handles(reflector.thickness, pixel).into_iter().map(|it| it.to_world(middle));
    let mut handles: Vec<_> = handles.collect();
    // On an end of a wall, the pivot has no handle of its own: it goes with that end.
    if reflector.pivot.is_some() && handles.iter().all(|handle| handle.position.length() > pixel) {
        handles.push(Handle::new(Grip::Pivot, DVec2::ZERO));
    }
    handles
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
            (_, Item::Reflector(reflector)) => self.pull_reflector(reflector, pointer, pixel, snap),
            (Self::Radius, Item::Zone(Zone { radius: Some(radius), .. }) | Item::Missile(Shot { radius, .. })) => {
                Some(pull_radius(radius, offset, snap))
            }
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
                shot.velocity = reached(DVec2::ZERO, direction(angle) * speed);
                Some(aim_figures(angle, speed))
            }
            _ => None,
        }
    }

    fn pull_reflector(self, reflector: &mut Reflector, pointer: DVec2, pixel: f64, snap: Snap) -> Option<String> {
        let Some(pivot) = reflector.pivot else {
            return reflector.reshape(|shape| self.pull_shape(shape, pointer, snap));
        };
        let arm = reflector_handles(reflector, pixel).into_iter().find(|handle| handle.grip == self)?.position;
        match self {
            Self::Pivot => {
                let place = *reflector.pivot.insert(snap.point(pointer));
                Some(format!("pivot {}, {}", figure(place.x), figure(place.y)))
            }
            Self::Turn { .. } => {
                let degrees = snap.angle(turn_between(arm, pointer - pivot));
                let carry = |point| turned_about(point, pivot, degrees);
                reflector.transform(&carry, &|angle| tidy((angle + degrees).rem_euclid(360.0)));
                Some(format!("by {}°", figure(degrees)))
            }
            _ => {
                if matches!(self, Self::Point(_)) && arm.length() <= pixel {
                    reflector.pivot = Some(snap.point(pointer));
                }
                reflector.reshape(|shape| shape.pull(self, pointer, snap))
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::PaletteItem;
    use crate::editor::item::rest_pose;

    const ARENA: DVec2 = DVec2::new(32.0, 18.0);

    fn pulled(mut item: Item, grip: Grip, to: (f64, f64)) -> Reflector {
        let pose = rest_pose(&item);
        grip.pull(&mut item, to.into(), pose, 0.025, Snap::to_grid(ARENA)).unwrap();
        let Item::Reflector(reflector) = item else { unreachable!() };
        reflector
    }

    #[test]
    fn pulling_the_middle_of_an_edge_adds_a_point_there() {
        let ramp = Reflector::polygon("ramp", [(0.0, 0.0), (4.0, 0.0), (0.0, 3.0)].map(DVec2::from));
        let square = pulled(Item::Reflector(ramp), Grip::Edge(1), (4.1, 2.9));
        assert_eq!(square.points(), [(0.0, 0.0), (4.0, 0.0), (4.0, 3.0), (0.0, 3.0)].map(DVec2::from));
        assert!(square.pivot().abs_diff_eq(DVec2::new(2.0, 1.5), 1e-12));
    }

    #[test]
    fn a_flipper_keeps_its_pivot_on_its_end() {
        let flipper = PaletteItem::Bat.spanning(DVec2::ZERO, DVec2::X * 4.0, ARENA, Snap::to_grid(ARENA)).0;
        let stretched = pulled(flipper.clone(), Grip::Point(0), (-1.0, 0.0));
        assert_eq!(stretched.pivot, Some(DVec2::NEG_X));
        // Its turning handle starts at (2, 0.9).
        let turned = pulled(flipper, Grip::Turn { lead: 90.0 }, (-0.9, 2.0));
        assert_eq!((turned.pivot, turned.contour().edges()), (Some(DVec2::ZERO), vec![[DVec2::ZERO, DVec2::Y * 4.0]]));
    }
}
