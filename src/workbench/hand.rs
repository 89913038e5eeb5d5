//! The user's hand, which moves and turns pieces. While time runs it drives reflectors, so that they hit and carry
//! missiles. Only when it lets go does the scene as built change: each piece then starts from where it was left.

use std::collections::BTreeMap;

use glam::DVec2;

use super::wiring::rewired;
use super::{ItemId, Refusal, Workbench};
use crate::editor::item::{anchor, moved, turn_from, turned};
use crate::editor::{ItemIndex, Snap, rewiring};
use crate::geometry::{Pose, direction};
use crate::scene::{Edit, Item, Kind};
use crate::sim::Action;
use crate::world::{Drive, Placement};

/// The least real seconds from one drive to the next, which keeps a replay small. Each lasts for two such strides, or
/// for two frames if those are longer, so that the next comes before it ends and the piece never stops on its way.
const STRIDE: f64 = 1.0 / 30.0;
/// Real seconds after which a hand that has stalled tries again.
const RETRY: f64 = 0.25;
/// Drives are rounded to about this share of the arena, which is a hundredth of a pixel.
const GRAIN: f64 = 1e-5;
/// Fewer degrees than this are only the rounding of a piece's corners.
const LEAST_TURN: f64 = 0.05;

/// An item as it was taken hold of.
#[derive(Clone, Debug)]
pub(super) struct Grasp {
    pub id: ItemId,
    pub item: Item,
    /// How far its own motion had taken it from that, which stays so while it is held.
    shift: DVec2,
    tilt: f64,
    /// The run has it elsewhere than the scene does, though it has no motion.
    is_astray: bool,
}

impl Grasp {
    /// Where its anchor stands.
    pub fn pose(&self) -> Pose {
        Pose { origin: anchor(&self.item) + self.shift, axis: direction(self.tilt) }
    }

    /// The same hold, on the item as `change` leaves it.
    pub fn with(&self, change: impl FnOnce(Item) -> Item) -> Self {
        Self { item: change(self.item.clone()), ..*self }
    }
}

#[derive(Default)]
pub(super) struct Hand {
    /// Reflectors as they are to be, in order of id.
    goals: Vec<Grasp>,
    has_new_goals: bool,
    /// The tick of the last drives, and those, if it has driven since it last put its pieces down.
    stroke: Option<(u64, Vec<Drive>)>,
    /// The user has let go, and it is only finishing its way.
    is_open: bool,
}

impl Hand {
    pub fn goal(&self, id: ItemId) -> Option<&Grasp> {
        self.goals.binary_search_by_key(&id, |goal| goal.id).ok().map(|index| &self.goals[index])
    }

    pub fn is_empty(&self) -> bool {
        self.goals.is_empty()
    }
}

pub(super) fn moves_by_itself(item: &Item) -> bool {
    matches!(item, Item::Reflector(reflector) if !reflector.motion().is_still())
}

impl Workbench {
    /// Takes hold of an item where it stands on show.
    pub(super) fn grasp(&self, id: ItemId) -> Option<Grasp> {
        if let Some(goal) = self.hand.goal(id) {
            return Some(goal.clone());
        }
        let (at, shown, item) = (self.index_of(id)?, self.item(id)?, self.item_to_edit(id)?);
        let Placement { position, angle } =
            if at.kind == Kind::Reflector { self.world().placement(at.index as u32) } else { anchor(&shown).into() };
        if moves_by_itself(&item) {
            return Some(Grasp { id, shift: position - anchor(&item), tilt: angle, item, is_astray: false });
        }
        let (is_astray, shift) = (position != anchor(&shown) || angle != 0.0, position - anchor(&item));
        let item = turned(moved(item.clone(), shift), position, if item == shown { angle } else { 0.0 });
        Some(Grasp { id, item, shift: DVec2::ZERO, tilt: 0.0, is_astray })
    }

    /// Takes items to new places or angles: reflectors by driving them, unless time is paused, and the rest at once.
    pub(super) fn carry(&mut self, goals: impl IntoIterator<Item = Grasp>) -> Result<(), Refusal> {
        let (mut goals, others): (Vec<_>, Vec<_>) = goals.into_iter().partition(|it| it.item.kind() == Kind::Reflector);
        goals.sort_by_key(|goal| goal.id);
        if !self.hand.goals.iter().map(|goal| goal.id).eq(goals.iter().map(|goal| goal.id)) {
            self.let_go()?;
        }
        let is_past = self.tick() < self.end();
        self.replace(others.into_iter().map(|other| (other.id, other.item)))?;
        let is_there = |goal: &Grasp| self.item_to_edit(goal.id).as_ref() == Some(&goal.item);
        let needs_holding =
            self.hand.is_empty() && !self.is_paused() && goals.iter().any(|it| moves_by_itself(&it.item));
        if goals.iter().all(is_there) && !needs_holding {
            return Ok(());
        }
        self.act_now(|bench| {
            goals.iter().try_for_each(|goal| bench.built_index(goal.id).map(drop))?;
            bench.hand = Hand { goals, has_new_goals: true, stroke: bench.hand.stroke.take(), is_open: false };
            // Cutting the play short has put each piece where it was later, and it must not sweep back from there.
            if is_past || bench.is_paused() { bench.let_go() } else { Ok(()) }
        })
    }

    pub fn is_holding(&self) -> bool {
        !self.hand.is_empty()
    }

    /// Ends a gesture as [`finish_step`](Self::finish_step) does, but only once the pieces in hand have arrived.
    pub fn finish_gently(&mut self) {
        if self.hand.is_empty() { self.finish_step() } else { self.hand.is_open = true }
    }

    /// Has the pieces in hand follow their goals through the `seconds` of real time that are about to pass.
    pub(super) fn steer(&mut self, seconds: f64) -> Result<(), Refusal> {
        if self.hand.is_empty() {
            return Ok(());
        }
        if self.is_paused() {
            if !self.hand.is_open {
                self.stop_short();
            }
            return self.let_go();
        }
        if !self.transport.begins_a_tick(self.timeline(), seconds) {
            return Ok(());
        }
        let (tick, pace) = (self.tick(), self.speed() / self.world().dt());
        let ticks_in = |seconds: f64| (seconds * pace).round().max(1.0) as u64;
        let span = ticks_in(2.0 * seconds.max(STRIDE));
        let Some((given, drives)) = &self.hand.stroke else { return self.drive(span) };
        let (arrival, has_arrived) = (given + u64::from(drives[0].ticks), drives.iter().all(|it| self.has_reached(it)));
        if self.hand.has_new_goals {
            return if tick >= given + ticks_in(STRIDE) { self.drive(span) } else { Ok(()) };
        }
        if self.hand.is_open && tick >= arrival {
            self.stop_short();
            self.let_go()?;
            self.finish_step();
        } else if !has_arrived && tick >= arrival + ticks_in(RETRY) {
            self.drive(span)?;
        }
        Ok(())
    }

    /// Puts the pieces in hand at their goals at once, in the scene as built. One with a motion of its own carries on.
    pub(super) fn let_go(&mut self) -> Result<(), Refusal> {
        let Hand { goals, stroke, .. } = std::mem::take(&mut self.hand);
        let (mut edits, mut handovers, mut turns) = (Vec::new(), Vec::new(), BTreeMap::new());
        for goal in goals {
            let Ok(at) = self.built_index(goal.id) else { continue };
            let (Item::Reflector(new), old) = (&goal.item, &self.built_scene().reflectors[at.index]) else { continue };
            let (reflector, is_changed) = (at.index as u32, new != old);
            // The edit alone ends a drive and leaves the piece where the scene has it, which is right for a still one.
            let is_put_by_the_edit = match stroke {
                Some(_) => is_changed && !moves_by_itself(&goal.item),
                None => (new.velocity, &new.path) == (old.velocity, &old.path),
            };
            if goal.is_astray || !is_put_by_the_edit {
                let to = Placement { position: goal.pose().origin, angle: goal.tilt };
                handovers.extend([
                    Action::Drive(Drive { reflector, to, ticks: 0, yields: true }),
                    Action::Release(reflector),
                ]);
            }
            let turn = turn_from(&Item::Reflector(old.clone()), &goal.item);
            turns.extend((turn.abs() > LEAST_TURN).then_some((at, turn)));
            edits.extend(is_changed.then_some(Edit::Replace(at.index, goal.item)));
        }
        if !turns.is_empty() {
            edits.extend(rewired(self.built_scene(), rewiring::turned(self.built_scene(), &turns)));
        }
        if !edits.is_empty() {
            self.apply(edits)?;
        }
        handovers.into_iter().try_for_each(|action| self.perform(action))
    }

    /// Sends each piece to its goal in so many `ticks`.
    fn drive(&mut self, ticks: u64) -> Result<(), Refusal> {
        let (grain, ticks) = (Snap::unseen(GRAIN * self.scene().arena.size.max_element()), ticks as u32);
        let drive = |goal: &Grasp| {
            let (reflector, Placement { position, angle }) = self.placement_of(goal)?;
            let to =
                Placement { position: grain.point(position), angle: Snap { degrees: 0.001, ..grain }.angle(angle) };
            Ok(Drive { reflector, to, ticks, yields: true })
        };
        let drives = self.hand.goals.iter().map(drive).collect::<Result<Vec<_>, Refusal>>()?;
        (self.hand.stroke, self.hand.has_new_goals) = (Some((self.tick(), drives.clone())), false);
        drives.into_iter().try_for_each(|drive| self.perform(Action::Drive(drive)))
    }

    /// The reflector's index, and the placement that has it at `goal` with the least turning.
    fn placement_of(&self, goal: &Grasp) -> Result<(u32, Placement), Refusal> {
        let at = self.built_index(goal.id)?;
        let now = self.world().placement(at.index as u32).angle;
        let angle = goal.tilt + at.get(self.built_scene()).map_or(0.0, |built| turn_from(&built, &goal.item));
        let angle = angle + 360.0 * ((now - angle) / 360.0).round();
        Ok((at.index as u32, Placement { position: goal.pose().origin, angle }))
    }

    fn has_reached(&self, drive: &Drive) -> bool {
        let Placement { position, angle } = self.world().placement(drive.reflector);
        let rounding = 1e-9 * self.scene().arena.size.max_element();
        position.abs_diff_eq(drive.to.position, rounding) && (angle - drive.to.angle).abs() < 1e-9
    }

    /// If the hand has stalled or is still on its way, takes where its pieces stand as their goals.
    fn stop_short(&mut self) {
        let Some((_, drives)) = &self.hand.stroke else { return };
        if !self.timeline().has_made(self.end()) || drives.iter().all(|drive| self.has_reached(drive)) {
            return;
        }
        let as_it_stands = |goal: &Grasp| {
            let Ok((reflector, wanted)) = self.placement_of(goal) else { return goal.clone() };
            let Placement { position, angle } = self.world().placement(reflector);
            let anchor = position - goal.shift;
            goal.with(|item| turned(moved(item, position - wanted.position), anchor, angle - wanted.angle))
        };
        self.hand.goals = self.hand.goals.iter().map(as_it_stands).collect();
    }

    fn built_index(&self, id: ItemId) -> Result<ItemIndex, Refusal> {
        self.work.recording.ids().index_of(id).ok_or(Refusal::Deleted)
    }
}
