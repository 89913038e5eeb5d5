//! One change to a scene. It serves the editor, undo, the player's moves and replays alike.

use std::mem::replace;

use glam::DVec2;

use super::format::Choice;
use super::{Arena, Emitter, Goal, Invalid, Reflector, Scene, Shot, Zone};

/// A change to a scene. Items are addressed by their kind and their index among that kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Puts an item in at an index.
    Insert(usize, Item),
    /// Takes an item out.
    Remove(Kind, usize),
    /// Puts an item in place of the one at an index.
    Replace(usize, Item),
    /// Changes what belongs to no item.
    Settings(Settings),
}

/// Something that stands in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Item {
    /// A `[[reflector]]`.
    Reflector(Reflector),
    /// A `[[zone]]`.
    Zone(Zone),
    /// A `[[missile]]`.
    Missile(Shot),
    /// An `[[emitter]]`.
    Emitter(Emitter),
}

/// Which of a scene's lists an item is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they mirror `Item`")]
pub enum Kind {
    Reflector,
    Zone,
    Missile,
    Emitter,
}

impl Choice for Kind {
    const CHOICES: &[(&str, Self)] =
        &[("reflector", Self::Reflector), ("zone", Self::Zone), ("missile", Self::Missile), ("emitter", Self::Emitter)];
}

impl Item {
    /// Which list it belongs in.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Reflector(_) => Kind::Reflector,
            Self::Zone(_) => Kind::Zone,
            Self::Missile(_) => Kind::Missile,
            Self::Emitter(_) => Kind::Emitter,
        }
    }
}

/// The fields of a [`Scene`] that belong to no item.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they mirror `Scene`")]
pub struct Settings {
    pub name: String,
    pub description: String,
    pub tick_rate: f64,
    pub gravity: DVec2,
    pub missiles_collide: bool,
    pub arena: Arena,
    pub goal: Option<Goal>,
}

impl Scene {
    /// What an [`Edit::Settings`] would replace.
    pub fn settings(&self) -> Settings {
        let Self { tick_rate, gravity, missiles_collide, arena, .. } = *self;
        Settings {
            name: self.name.clone(),
            description: self.description.clone(),
            tick_rate,
            gravity,
            missiles_collide,
            arena,
            goal: self.goal.clone(),
        }
    }

    /// Makes the change and returns the edit that undoes it. A refused edit changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<Edit, Invalid> {
        let (touched, places) = match &edit {
            Edit::Insert(index, item) => (Some((item.kind(), *index)), self.count(item.kind()) + 1),
            Edit::Replace(index, item) => (Some((item.kind(), *index)), self.count(item.kind())),
            Edit::Remove(kind, index) => (Some((*kind, *index)), self.count(*kind)),
            Edit::Settings(_) => (None, 0),
        };
        if let Some((kind, index)) = touched.filter(|&(_, index)| index >= places) {
            return Err(Invalid::no_such_item(kind, index));
        }
        let undo = self.change(edit);
        let verdict = match touched {
            _ if matches!(undo, Edit::Insert(..)) => Ok(()),
            Some((kind, index)) => self.check_item(kind, index),
            None => self.validate(),
        };
        if let Err(invalid) = verdict {
            self.change(undo);
            return Err(invalid);
        }
        Ok(undo)
    }

    /// How many items of a kind it has.
    pub(crate) fn count(&self, kind: Kind) -> usize {
        match kind {
            Kind::Reflector => self.reflectors.len(),
            Kind::Zone => self.zones.len(),
            Kind::Missile => self.missiles.len(),
            Kind::Emitter => self.emitters.len(),
        }
    }

    fn change(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Insert(index, Item::Reflector(item)) => {
                self.reflectors.insert(index, item);
                Edit::Remove(Kind::Reflector, index)
            }
            Edit::Insert(index, Item::Zone(item)) => {
                self.zones.insert(index, item);
                Edit::Remove(Kind::Zone, index)
            }
            Edit::Insert(index, Item::Missile(item)) => {
                self.missiles.insert(index, item);
                Edit::Remove(Kind::Missile, index)
            }
            Edit::Insert(index, Item::Emitter(item)) => {
                self.emitters.insert(index, item);
                Edit::Remove(Kind::Emitter, index)
            }
            Edit::Remove(kind, index) => Edit::Insert(
                index,
                match kind {
                    Kind::Reflector => Item::Reflector(self.reflectors.remove(index)),
                    Kind::Zone => Item::Zone(self.zones.remove(index)),
                    Kind::Missile => Item::Missile(self.missiles.remove(index)),
                    Kind::Emitter => Item::Emitter(self.emitters.remove(index)),
                },
            ),
            Edit::Replace(index, item) => Edit::Replace(
                index,
                match item {
                    Item::Reflector(item) => Item::Reflector(replace(&mut self.reflectors[index], item)),
                    Item::Zone(item) => Item::Zone(replace(&mut self.zones[index], item)),
                    Item::Missile(item) => Item::Missile(replace(&mut self.missiles[index], item)),
                    Item::Emitter(item) => Item::Emitter(replace(&mut self.emitters[index], item)),
                },
            ),
            Edit::Settings(new) => {
                let old = self.settings();
                self.replace_settings(new);
                Edit::Settings(old)
            }
        }
    }

    pub(super) fn replace_settings(&mut self, new: Settings) {
        Settings {
            name: self.name,
            description: self.description,
            tick_rate: self.tick_rate,
            gravity: self.gravity,
            missiles_collide: self.missiles_collide,
            arena: self.arena,
            goal: self.goal,
        } = new;
    }
}
