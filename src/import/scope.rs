//! The names, classes and custom properties that a level's shapes have, and inherit.

use std::iter::successors;
use std::rc::Rc;

use crate::scene::keys::spells;
use crate::scene::{Choice, Effect, Kind};

/// An element, object, node, layer or group, with what it hands down to all that it holds.
#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<Rc<Scope>>,
    /// Empty if it has none.
    pub name: String,
    pub classes: Box<[String]>,
    /// Of two with one name, the first counts.
    pub properties: Box<[Property]>,
}

/// A custom property, with its value as a person would type it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Property {
    pub name: String,
    pub value: String,
}

impl Scope {
    /// Itself, and then each that holds it.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |scope| scope.parent.as_deref())
    }

    /// Its properties and those handed down to it, the nearest first.
    pub fn all_properties(&self) -> impl Iterator<Item = &Property> {
        self.lineage().flat_map(|scope| &scope.properties)
    }

    /// Its classes and those handed down to it, the nearest first.
    pub fn all_classes(&self) -> impl Iterator<Item = &String> {
        self.lineage().flat_map(|scope| &scope.classes)
    }

    /// The kind of item that its nearest class names, or else a zone if it has a zone's `effect`.
    pub fn kind(&self) -> Option<Kind> {
        let named = |class: &String| Kind::CHOICES.iter().find(|(word, _)| spells(class, word));
        // A game may well have an `effect` of its own.
        let is_effect = |value: &str| Effect::CHOICES.iter().any(|(effect, _)| spells(value.trim(), effect));
        let has_effect = || self.all_properties().any(|it| spells(&it.name, "effect") && is_effect(&it.value));
        self.all_classes().find_map(named).map(|&(_, kind)| kind).or_else(|| has_effect().then_some(Kind::Zone))
    }

    /// The memory that its own texts take.
    pub fn bytes(&self) -> usize {
        let properties = self.properties.iter().flat_map(|property| [&property.name, &property.value]);
        self.name.len() + self.classes.iter().chain(properties).map(|text| text.len() + TEXT_BYTES).sum::<usize>()
    }
}

/// What a text takes beside its letters.
const TEXT_BYTES: usize = 40;
