//! What can be done alike to every kind of item.

use std::collections::BTreeSet;

use glam::DVec2;

use super::snap::tidy;
use crate::geometry::{Pose, direction};
use crate::scene::{Item, Scene, Shape};

/// The point that an item is moved by and turned about, at time 0.
pub(crate) fn anchor(item: &Item) -> DVec2 {
    match item {
        Item::Reflector(reflector) => reflector.shape.pivot(),
        Item::Zone(zone) => zone.center,
        Item::Missile(shot) => shot.position,
        Item::Emitter(emitter) => emitter.position,
    }
}

/// Where drift and spin have taken an item's anchor by `time`.
pub(crate) fn pose(item: &Item, time: f64) -> Pose {
    match item {
        Item::Reflector(reflector) => reflector.pose(time),
        _ => Pose { origin: anchor(item), axis: DVec2::X },
    }
}

/// The mean of the items' anchors, which turning them about it leaves in place.
pub(crate) fn middle(items: impl Iterator<Item = Item>) -> DVec2 {
    let anchors: Vec<DVec2> = items.map(|item| anchor(&item)).collect();
    anchors.iter().sum::<DVec2>() / anchors.len().max(1) as f64
}

pub(crate) fn moved(item: Item, offset: DVec2) -> Item {
    carried(item, |point| point + offset)
}

/// `item` turned counter-clockwise about `pivot`.
pub(crate) fn turned(item: Item, pivot: DVec2, degrees: f64) -> Item {
    let axis = direction(degrees);
    let mut item = carried(item, |point| pivot + axis.rotate(point - pivot));
    if let Item::Missile(shot) = &mut item {
        shot.velocity = axis.rotate(shot.velocity).map(tidy);
    }
    if let Some(angle) = angle_mut(&mut item) {
        *angle = tidy((*angle + degrees).rem_euclid(360.0));
    }
    item
}

/// `item` with each of its points taken to another.
fn carried(mut item: Item, carry: impl Fn(DVec2) -> DVec2) -> Item {
    let points = match &mut item {
        Item::Reflector(reflector) => match &mut reflector.shape {
            Shape::Circle { center, .. }
            | Shape::Polygon { center, .. }
            | Shape::Box { center, .. }
            | Shape::Arc { center, .. } => vec![center],
            Shape::Wall { from, to } => vec![from, to],
        },
        Item::Zone(zone) => vec![&mut zone.center],
        Item::Missile(shot) => vec![&mut shot.position],
        Item::Emitter(emitter) => vec![&mut emitter.position],
    };
    for point in points {
        let there = carry(*point);
        if there != *point {
            *point = there.map(tidy);
        }
    }
    item
}

pub(super) fn angle_mut(item: &mut Item) -> Option<&mut f64> {
    match item {
        Item::Reflector(reflector) => match &mut reflector.shape {
            Shape::Polygon { angle, .. } | Shape::Box { angle, .. } | Shape::Arc { angle, .. } => Some(angle),
            Shape::Circle { .. } | Shape::Wall { .. } => None,
        },
        Item::Zone(zone) => Some(&mut zone.angle),
        Item::Emitter(emitter) => Some(&mut emitter.angle),
        Item::Missile(_) => None,
    }
}

pub(crate) fn name_mut(item: &mut Item) -> Option<&mut String> {
    match item {
        Item::Reflector(reflector) => Some(&mut reflector.name),
        Item::Zone(zone) => Some(&mut zone.name),
        Item::Missile(_) | Item::Emitter(_) => None,
    }
}

/// Gives new items names that nothing else in the scene has.
pub(crate) fn named_uniquely(scene: &Scene, items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let names = scene.reflectors.iter().map(|reflector| &reflector.name);
    let mut taken: BTreeSet<String> = names.chain(scene.zones.iter().map(|zone| &zone.name)).cloned().collect();
    let rename = |mut item: Item| {
        if let Some(name) = name_mut(&mut item) {
            *name = free_name(name, &taken);
            taken.insert(name.clone());
        }
        item
    };
    items.into_iter().map(rename).collect()
}

/// `wall` if it is free, or else `wall-2`, `wall-3` and so on.
fn free_name(wanted: &str, taken: &BTreeSet<String>) -> String {
    let numbered = wanted.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let (stem, mut number) = numbered.map_or((wanted, 1), |(stem, number)| (stem, u64::from(number)));
    let mut name = wanted.to_owned();
    while taken.contains(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
