//! Keeping wires with their items, as those are renamed, turned, deleted and copied.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::ItemIndex;
use super::wire::{End, Wire, answers_to};
use crate::geometry::{direction, heading};
use crate::scene::{Reaction, Scene, Then};
use crate::shape::snap::{Snap, reached};

/// An item's old name and its new one.
pub(crate) type Renamings = BTreeMap<ItemIndex, [String; 2]>;

/// The wires of `scene` once some items are renamed. An end that others still answer to stays with them: each such
/// pattern is returned, with the new name that has left it.
pub(crate) fn renamed(scene: &Scene, names: &Renamings) -> (Vec<Wire>, BTreeSet<[String; 2]>) {
    let (mut wires, mut left) = (Wire::all(scene), BTreeSet::new());
    for wire in &mut wires {
        for end in End::ALL {
            let (ties, pattern) = (wire.ties(end, scene).unwrap_or_default(), wire.pattern(end).to_owned());
            let leaves_as = |&(at, name): &(Option<ItemIndex>, &str)| {
                names.get(&at?).filter(|[old, new]| old == name && !answers_to(&pattern)(new)).map(|[_, new]| new)
            };
            match Vec::from_iter(ties.iter().filter_map(leaves_as))[..] {
                [new] if ties.len() == 1 && !new.is_empty() => wire.set_pattern(end, new),
                ref leavers => left.extend(leavers.iter().map(|&new| [pattern.clone(), new.clone()])),
            }
        }
    }
    (wires, left)
}

/// The wires of `scene` once some items are turned by so many degrees. One that moves such an item alone turns too.
pub(crate) fn turned(scene: &Scene, turns: &BTreeMap<ItemIndex, f64>) -> Vec<Wire> {
    let mut wires = Wire::all(scene);
    for wire in &mut wires {
        let end = if wire.pattern(End::Target).is_empty() { End::Source } else { End::Target };
        let [only] = wire.items(end, scene)[..] else { continue };
        let offset = match wire {
            Wire::Control(control) => &mut control.offset,
            Wire::Reaction(reaction) => &mut reaction.offset,
        };
        if let Some(&degrees) = turns.get(&only).filter(|_| *offset != DVec2::ZERO) {
            // Its length and heading are rounded, so that turning it back brings it back.
            let snap = Snap::unseen(offset.length() / 1000.0);
            *offset =
                reached(DVec2::ZERO, direction(snap.angle(heading(*offset) + degrees)) * snap.length(offset.length()));
        }
    }
    wires
}

/// The wires of `scene`, but for those that would be left with a loose end if these items went.
pub(crate) fn without(scene: &Scene, doomed: &BTreeSet<ItemIndex>) -> Vec<Wire> {
    let comes_loose = |wire: &Wire, end| {
        let ties = wire.ties(end, scene).unwrap_or_default();
        !ties.is_empty() && ties.iter().all(|(at, _)| at.is_some_and(|at| doomed.contains(&at)))
    };
    Wire::all(scene).into_iter().filter(|wire| !End::ALL.into_iter().any(|end| comes_loose(wire, end))).collect()
}

/// The wires of `scene` that go with a copy of these items. A portal has only the one exit, so it goes with its entrance.
pub(crate) fn of(scene: &Scene, items: &BTreeSet<ItemIndex>) -> Vec<Wire> {
    let goes = |wire: &Wire| match wire {
        Wire::Reaction(Reaction { then: Then::Portal, .. }) => {
            wire.items(End::Source, scene).iter().any(|at| items.contains(at))
        }
        _ => wire.touches(scene, |at| items.contains(&at)),
    };
    Wire::all(scene).into_iter().filter(goes).collect()
}

/// The wires of `clip`, for copies of its items that have been given other `names`.
pub(crate) fn copied(clip: &Scene, names: &Renamings) -> Vec<Wire> {
    let retied = |wire: Wire, end: End| {
        let pattern = wire.pattern(end);
        let wanted = |(at, name): (Option<ItemIndex>, &str)| {
            let renaming = at.and_then(|at| names.get(&at));
            renaming.filter(|[old, new]| old == name && !answers_to(pattern)(new)).map_or(pattern, |[_, new]| new)
        };
        let mut patterns = BTreeSet::from_iter(wire.ties(end, clip).into_iter().flatten().map(wanted));
        patterns.extend(patterns.is_empty().then_some(pattern));
        let copy = |pattern| {
            let mut copy = wire.clone();
            copy.set_pattern(end, pattern);
            copy
        };
        patterns.into_iter().map(copy).collect::<Vec<_>>()
    };
    let retie_all = |wires: Vec<Wire>, end| wires.into_iter().flat_map(|wire| retied(wire, end)).collect();
    End::ALL.into_iter().fold(Wire::all(clip), retie_all)
}
