//! What can be done alike to every kind of item.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::geometry::{Pose, turn_between};
use crate::scene::{Emitter, Item, Reflector, Scene, Shot, Zone};
use crate::shape::snap::{Snap, tidy, turned_about};
use crate::shape::{Field, Primitive, Shape, ShapeKind};

/// The point that an item is moved by and turned about, at time 0.
pub(crate) fn anchor(item: &Item) -> DVec2 {
    match item {
        Item::Reflector(reflector) => reflector.pivot(),
        Item::Zone(zone) => zone.center,
        Item::Missile(shot) => shot.position,
        Item::Emitter(emitter) => emitter.position,
    }
}

/// The point that lands on the grid when an item is dragged. A centroid would leave every corner off it.
pub(crate) fn snap_point(item: &Item) -> DVec2 {
    match item {
        Item::Reflector(reflector) if !reflector.points().is_empty() => reflector.points()[0],
        _ => anchor(item),
    }
}

/// Where an item stands before any drift or spin.
pub(crate) fn rest_pose(item: &Item) -> Pose {
    Pose { origin: anchor(item), axis: DVec2::X }
}

/// The mean of the items' anchors, which turning them about it leaves in place.
pub(crate) fn middle(items: impl Iterator<Item = Item>) -> DVec2 {
    let anchors: Vec<DVec2> = items.map(|item| anchor(&item)).collect();
    anchors.iter().sum::<DVec2>() / anchors.len().max(1) as f64
}

pub(crate) fn moved(item: Item, offset: DVec2) -> Item {
    transformed(item, |point| point + offset, |angle| angle)
}

/// `item` turned counter-clockwise about `pivot`, with the way that it moves.
pub(crate) fn turned(mut item: Item, pivot: DVec2, degrees: f64) -> Item {
    let degrees = degrees.rem_euclid(360.0);
    if degrees == 0.0 {
        return item;
    }
    let turn = |vector: &mut DVec2| *vector = turned_about(*vector, DVec2::ZERO, degrees).map(tidy);
    match &mut item {
        Item::Missile(shot) => turn(&mut shot.velocity),
        Item::Reflector(reflector) => {
            turn(&mut reflector.velocity);
            reflector.path.iter_mut().for_each(|waypoint| turn(&mut waypoint.offset));
        }
        Item::Zone(_) | Item::Emitter(_) => {}
    }
    transformed(item, |point| turned_about(point, pivot, degrees), |angle| tidy((angle + degrees).rem_euclid(360.0)))
}

/// The degrees by which a reflector has been turned from `old` to `new`, if its shape shows that.
pub(crate) fn turn_from(old: &Item, new: &Item) -> f64 {
    let (Item::Reflector(old), Item::Reflector(new)) = (old, new) else { return 0.0 };
    let arms = |reflector: &Reflector| match (&reflector.shape, reflector.pivot()) {
        (&Shape::Circle { center, .. }, pivot) => vec![center - pivot],
        (_, pivot) => reflector.contour().flattened().into_iter().map(|point| point - pivot).collect(),
    };
    let longest = arms(old).into_iter().zip(arms(new)).max_by(|one, other| one.0.length().total_cmp(&other.0.length()));
    longest.filter(|(arm, _)| *arm != DVec2::ZERO).map_or(0.0, |(old, new)| turn_between(old, new))
}

/// Changes the shape of `reflector`. A pivot that was on an end or a corner goes with it.
pub(crate) fn reshape_with_pivot(reflector: &mut Reflector, change: impl FnOnce(&mut dyn Primitive)) {
    let corners = |reflector: &Reflector| match reflector.shape {
        Shape::Wall { from, to } => vec![from, to],
        _ => reflector.points().to_vec(),
    };
    let pivots_on = reflector.pivot.and_then(|pivot| corners(reflector).iter().position(|&corner| corner == pivot));
    reflector.reshape(change);
    reflector.pivot = pivots_on.and_then(|index| corners(reflector).get(index).copied()).or(reflector.pivot);
}

/// Gives a reflector another kind of shape, with tidy points.
pub(crate) fn convert(reflector: &mut Reflector, kind: ShapeKind) {
    reflector.convert(kind);
    let rounding = Snap::unseen((reflector.primitive().reach() / 1e4).max(1e-12));
    reflector.reshape(|shape| {
        for key in shape.keys() {
            match key.field {
                Field::Point(point) => *point = rounding.point(*point),
                Field::Points(points) => *points = points.0.iter().map(|&point| rounding.point(point)).collect(),
                Field::Length(length) => *length = rounding.size(*length),
                Field::Size(size) => *size = size.map(|side| rounding.size(side)),
                Field::Angle(angle) => *angle = rounding.angle(*angle),
                _ => {}
            }
        }
    });
}

/// `item` with each of its points and angles mapped. A point that does not move keeps its bits.
fn transformed(mut item: Item, carry: impl Fn(DVec2) -> DVec2, turn: impl Fn(f64) -> f64) -> Item {
    let carry = |point| Some(carry(point)).filter(|&there| there != point).map_or(point, |there| there.map(tidy));
    match &mut item {
        Item::Reflector(reflector) => reflector.transform(&carry, &turn),
        Item::Zone(zone) => zone.reshape(|shape| shape.transform(&carry, &turn)),
        Item::Missile(shot) => shot.position = carry(shot.position),
        Item::Emitter(emitter) => (emitter.position, emitter.angle) = (carry(emitter.position), turn(emitter.angle)),
    }
    item
}

/// What wires call an item. A missile or an emitter may have no name.
pub(crate) fn name_of(item: &Item) -> &str {
    match item {
        Item::Reflector(Reflector { name, .. })
        | Item::Zone(Zone { name, .. })
        | Item::Missile(Shot { name, .. })
        | Item::Emitter(Emitter { name, .. }) => name,
    }
}

pub(crate) fn name_mut(item: &mut Item) -> &mut String {
    match item {
        Item::Reflector(Reflector { name, .. })
        | Item::Zone(Zone { name, .. })
        | Item::Missile(Shot { name, .. })
        | Item::Emitter(Emitter { name, .. }) => name,
    }
}

/// Gives new items names that nothing else in the scene has. Missiles may share theirs, as a set of balls does.
pub(crate) fn named_uniquely(scene: &Scene, items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let pieces = scene.reflectors.iter().map(|it| &it.name).chain(scene.zones.iter().map(|it| &it.name));
    let taken = pieces.chain(scene.emitters.iter().map(|it| &it.name)).cloned().collect();
    let mut names = Names { taken, last_numbers: BTreeMap::new() };
    let rename = |mut item: Item| {
        if item.name().is_some() || matches!(&item, Item::Emitter(emitter) if !emitter.name.is_empty()) {
            *name_mut(&mut item) = names.take(name_of(&item));
        }
        item
    };
    items.into_iter().map(rename).collect()
}

/// `item` of `scene`, with a name for a wire to hold. A missile gets a number, since its name is written on it.
pub(crate) fn named(item: Item, scene: &Scene) -> Item {
    match item {
        Item::Missile(shot) if shot.name.is_empty() => {
            let taken = BTreeSet::from_iter(scene.missiles.iter().map(|other| &other.name));
            let name = (1..).map(|number: u32| number.to_string()).find(|name| !taken.contains(name));
            Item::Missile(Shot { name: name.unwrap_or_default(), ..shot })
        }
        Item::Emitter(emitter) if emitter.name.is_empty() => {
            named_uniquely(scene, [Item::Emitter(Emitter { name: "emitter".into(), ..emitter })]).remove(0)
        }
        item => item,
    }
}

/// Hands out names that nothing else has.
struct Names {
    taken: BTreeSet<String>,
    /// The last number given to each stem, so that a paste does not search the same numbers for every item.
    last_numbers: BTreeMap<String, u64>,
}

impl Names {
    /// `wall` if it is free, or else `wall-2`, `wall-3` and so on.
    fn take(&mut self, wanted: &str) -> String {
        let numbered = wanted.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, own_number) = numbered.unwrap_or((wanted, 1));
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.last_numbers.entry(stem.to_owned()).or_default();
            *number = 1 + (*number).max(own_number.into());
            name = format!("{stem}-{number}");
        }
        name
    }
}
