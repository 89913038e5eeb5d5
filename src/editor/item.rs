//! What can be done alike to every kind of item.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::snap::tidy;
use crate::geometry::{Pose, direction};
use crate::scene::{Item, Kind, Scene, Shape};

/// An item's place in its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId {
    pub kind: Kind,
    pub index: usize,
}

impl ItemId {
    pub fn of(item: &Item, index: usize) -> Self {
        Self { kind: item.kind(), index }
    }

    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        [Kind::Reflector, Kind::Zone, Kind::Missile, Kind::Emitter]
            .into_iter()
            .flat_map(|kind| (0..scene.count(kind)).map(move |index| Self { kind, index }))
    }

    pub fn get(self, scene: &Scene) -> Option<Item> {
        match self.kind {
            Kind::Reflector => scene.reflectors.get(self.index).cloned().map(Item::Reflector),
            Kind::Zone => scene.zones.get(self.index).cloned().map(Item::Zone),
            Kind::Missile => scene.missiles.get(self.index).cloned().map(Item::Missile),
            Kind::Emitter => scene.emitters.get(self.index).cloned().map(Item::Emitter),
        }
    }
}

/// The point that an item is moved by and turned about, at time 0.
pub(super) fn anchor(item: &Item) -> DVec2 {
    match item {
        Item::Reflector(reflector) => reflector.shape.pivot(),
        Item::Zone(zone) => zone.center,
        Item::Missile(shot) => shot.position,
        Item::Emitter(emitter) => emitter.position,
    }
}

/// Where drift and spin have taken an item's anchor by `time`.
pub(super) fn pose(item: &Item, time: f64) -> Pose {
    match item {
        Item::Reflector(reflector) => reflector.pose(time),
        _ => Pose { origin: anchor(item), axis: DVec2::X },
    }
}

/// The mean of the items' anchors, which turning them about it leaves in place.
pub(super) fn middle(items: impl Iterator<Item = Item>) -> DVec2 {
    let anchors: Vec<DVec2> = items.map(|item| anchor(&item)).collect();
    anchors.iter().sum::<DVec2>() / anchors.len().max(1) as f64
}

pub(super) fn moved(item: Item, offset: DVec2) -> Item {
    carried(item, |point| point + offset)
}

/// `item` turned counter-clockwise about `pivot`.
pub(super) fn turned(item: Item, pivot: DVec2, degrees: f64) -> Item {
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

pub(super) fn name_mut(item: &mut Item) -> Option<&mut String> {
    match item {
        Item::Reflector(reflector) => Some(&mut reflector.name),
        Item::Zone(zone) => Some(&mut zone.name),
        Item::Missile(_) | Item::Emitter(_) => None,
    }
}

/// Gives new items the places at the ends of the scene's lists, and names that nothing else has.
pub(super) fn append(scene: &Scene, items: impl IntoIterator<Item = Item>) -> Vec<(ItemId, Item)> {
    let names = scene.reflectors.iter().map(|reflector| &reflector.name);
    let mut taken: BTreeSet<String> = names.chain(scene.zones.iter().map(|zone| &zone.name)).cloned().collect();
    let mut ends = BTreeMap::new();
    let place = |mut item: Item| {
        if let Some(name) = name_mut(&mut item) {
            *name = free_name(name, &taken);
            taken.insert(name.clone());
        }
        let end = ends.entry(item.kind()).or_insert_with(|| scene.count(item.kind()));
        *end += 1;
        (ItemId::of(&item, *end - 1), item)
    };
    items.into_iter().map(place).collect()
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
