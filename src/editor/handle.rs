//! The handles that resize and turn an item.

use glam::DVec2;

use super::item::{anchor, angle_mut, pose};
use super::snap::{Snap, figure, tidy};
use crate::geometry::{direction, heading, turn_between};
use crate::scene::{Item, Shape};

/// How far a turning handle stands off its item, in pixels.
const STAND_OFF: f64 = 26.0;
/// The length of an aiming handle's stalk, in pixels. Pulling it to twice that doubles the speed.
const STALK: f64 = 70.0;

/// What a handle changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Radius,
    /// The angle, which is `lead` degrees short of the handle's own heading.
    Turn {
        lead: f64,
    },
    /// The corner with these signs; the opposite one stays put.
    Corner(DVec2),
    WallStart,
    WallEnd,
    /// An arc's span or an emitter's spread.
    Fan,
    /// Heading and speed.
    Aim,
}

/// A grip, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle {
    pub grip: Grip,
    pub position: DVec2,
    /// Where a line to it starts, if it stands apart from its item.
    pub stalk: Option<DVec2>,
}

/// The handles of `item` where it stands at `time`, when a pixel is `pixel` units wide.
pub(crate) fn handles(item: &Item, time: f64, pixel: f64) -> Vec<Handle> {
    let pose = pose(item, time);
    let place = |handle: Handle| Handle {
        position: pose.to_world(handle.position),
        stalk: handle.stalk.map(|start| pose.to_world(start)),
        ..handle
    };
    about_anchor(item, pixel).into_iter().map(place).collect()
}

fn about_anchor(item: &Item, pixel: f64) -> Vec<Handle> {
    let on = |grip, position| Handle { grip, position, stalk: None };
    let aim = |angle| Handle { grip: Grip::Aim, position: direction(angle) * STALK * pixel, stalk: Some(DVec2::ZERO) };
    let turn = |angle: f64, lead: f64, reach: f64| {
        let out = direction(angle + lead);
        Handle { grip: Grip::Turn { lead }, position: out * (reach + STAND_OFF * pixel), stalk: Some(out * reach) }
    };
    let rectangle = |size: DVec2, angle: f64| {
        let corner = |signs: DVec2| on(Grip::Corner(signs), direction(angle).rotate(signs * size / 2.0));
        let mut handles = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from).map(corner).to_vec();
        handles.push(turn(angle, 90.0, size.y / 2.0));
        handles
    };
    match item {
        Item::Reflector(reflector) => match reflector.shape {
            Shape::Circle { radius, .. } => vec![on(Grip::Radius, DVec2::X * radius)],
            Shape::Polygon { radius, angle, .. } => {
                vec![on(Grip::Radius, direction(angle) * radius), turn(angle, 0.0, radius)]
            }
            Shape::Box { size, angle, .. } => rectangle(size, angle),
            Shape::Wall { from, to } => vec![
                on(Grip::WallStart, (from - to) / 2.0),
                on(Grip::WallEnd, (to - from) / 2.0),
                turn(heading(to - from), 90.0, reflector.thickness / 2.0),
            ],
            Shape::Arc { radius, angle, span, .. } => vec![
                on(Grip::Radius, direction(angle) * radius),
                on(Grip::Fan, direction(angle + span / 2.0) * radius),
                on(Grip::Fan, direction(angle - span / 2.0) * radius),
                turn(angle, 0.0, radius),
            ],
        },
        Item::Zone(zone) => rectangle(zone.size, zone.angle),
        Item::Missile(shot) => vec![aim(heading(shot.velocity))],
        Item::Emitter(emitter) => {
            let edge = direction(emitter.angle + emitter.spread / 2.0) * (STALK - STAND_OFF) * pixel;
            let fan = Handle { stalk: Some(DVec2::ZERO), ..on(Grip::Fan, edge) };
            [aim(emitter.angle)].into_iter().chain((emitter.count > 1).then_some(fan)).collect()
        }
    }
}

impl Grip {
    /// Takes this grip of `item` to `pointer`. Returns the figures to show, or nothing if the item has no such grip.
    pub(super) fn pull(self, item: &mut Item, pointer: DVec2, time: f64, pixel: f64, snap: Snap) -> Option<String> {
        // The scene holds a moving reflector as it was at time 0, so the pointer is taken back there.
        let offset = pose(item, time).to_local(pointer);
        let pointer = anchor(item) + offset;
        let aimed = |speed: f64| {
            let stretched = if speed > 0.0 { speed * offset.length() / (STALK * pixel) } else { offset.length() };
            (snap.angle(heading(offset)), snap.size(stretched))
        };
        match (self, item) {
            (Self::Turn { lead }, item) => turn_to(item, snap.angle(heading(offset) - lead).rem_euclid(360.0)),
            (_, Item::Reflector(reflector)) => self.pull_shape(&mut reflector.shape, pointer, snap),
            (Self::Corner(signs), Item::Zone(zone)) => {
                Some(pull_corner(&mut zone.center, &mut zone.size, zone.angle, signs, pointer, snap))
            }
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

    fn pull_shape(self, shape: &mut Shape, pointer: DVec2, snap: Snap) -> Option<String> {
        let offset = pointer - shape.pivot();
        match (self, shape) {
            (
                Self::Radius,
                Shape::Circle { radius, .. } | Shape::Polygon { radius, .. } | Shape::Arc { radius, .. },
            ) => {
                *radius = snap.size(offset.length());
                Some(format!("radius {}", figure(*radius)))
            }
            (Self::Corner(signs), Shape::Box { center, size, angle }) => {
                Some(pull_corner(center, size, *angle, signs, pointer, snap))
            }
            (Self::WallStart, Shape::Wall { from: end, to: other })
            | (Self::WallEnd, Shape::Wall { from: other, to: end }) => {
                *end = snap.point(pointer);
                Some(line_figures(*end - *other))
            }
            (Self::Fan, Shape::Arc { angle, span, .. }) => {
                *span = fan(*angle, offset, snap).max(snap.degrees);
                Some(format!("span {}°", figure(*span)))
            }
            _ => None,
        }
    }
}

fn turn_to(item: &mut Item, degrees: f64) -> Option<String> {
    let degrees = tidy(degrees);
    if let Item::Reflector(reflector) = item
        && let Shape::Wall { from, to } = &mut reflector.shape
    {
        let (middle, half) = (from.midpoint(*to), direction(degrees) * from.distance(*to) / 2.0);
        (*from, *to) = ((middle - half).map(tidy), (middle + half).map(tidy));
    } else {
        *angle_mut(item)? = degrees;
    }
    Some(format!("{}°", figure(degrees)))
}

fn pull_corner(center: &mut DVec2, size: &mut DVec2, angle: f64, signs: DVec2, pointer: DVec2, snap: Snap) -> String {
    let axis = direction(angle);
    let opposite = *center - axis.rotate(signs * *size / 2.0);
    *size = (direction(-angle).rotate(pointer - opposite) * signs).map(|side| snap.size(side));
    *center = (opposite + axis.rotate(signs * *size / 2.0)).map(tidy);
    size_figures(*size)
}

/// The whole angle of a fan whose middle is along `angle` and whose edge is along `edge`.
fn fan(angle: f64, edge: DVec2, snap: Snap) -> f64 {
    snap.angle(2.0 * turn_between(direction(angle), edge).abs())
}

pub(super) fn aim_figures(angle: f64, speed: f64) -> String {
    format!("{}°, speed {}", figure(angle), figure(speed))
}

pub(super) fn line_figures(line: DVec2) -> String {
    format!("length {}, {}°", figure(line.length()), figure(heading(line)))
}

pub(super) fn size_figures(size: DVec2) -> String {
    format!("{} × {}", figure(size.x), figure(size.y))
}
