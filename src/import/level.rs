//! What a reader finds in a file, before it is made into a scene.

use std::iter::successors;
use std::rc::Rc;

use super::figure::Figure;
use crate::diagnostic::Complaint;
use crate::geometry::Aabb;
use crate::scene::keys::spells;
use crate::scene::{Choice, Item, Kind, Scene};

/// Elements, objects, nodes and tiles' shapes, counting every copy. It stops a few lines that each repeat the one
/// before from taking for ever.
pub(super) const MAX_VISITS: usize = 1_000_000;
/// The corners of all shapes together.
pub(super) const MAX_POINTS: usize = 4_000_000;
/// Groups, nodes, instances or brackets inside one another.
pub(super) const MAX_DEPTH: usize = 100;

/// A level in its own pixels, with y down.
pub(super) struct Level {
    /// The page, map or viewport; empty if it has none.
    pub page: Aabb,
    /// What the format itself says of gravity and the like, as a scene with no items.
    pub settings: Scene,
    /// The custom properties of the level as a whole.
    pub properties: Vec<Property>,
    pub parts: Vec<Part>,
    /// On the level as a whole.
    pub notes: Vec<String>,
    visits: usize,
    points: usize,
}

/// One shape, or one thing that could not become a shape.
pub(super) struct Part {
    pub name: String,
    pub scope: Rc<Scope>,
    /// Or the reason why it is left out.
    pub figure: Result<Figure, String>,
    /// What the format itself makes of it: the kind of item, with every key but its name and its geometry.
    pub item: Option<Rc<Item>>,
    /// How it differs from its source.
    pub caveats: Vec<String>,
    /// Why it is left out unless a class or a glob asks for it.
    pub doubt: Option<&'static str>,
}

/// An element, object, node, layer or group, with what it hands down to all that it holds.
#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<Rc<Scope>>,
    /// Empty if it has none.
    pub name: String,
    pub classes: Vec<String>,
    /// Of two with one name, the first counts.
    pub properties: Vec<Property>,
}

/// A custom property, with its value as a person would type it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Property {
    pub name: String,
    pub value: String,
}

impl Level {
    pub fn new(page: Aabb) -> Self {
        let (properties, parts, notes) = Default::default();
        Self { page, settings: Scene::default(), properties, parts, notes, visits: 0, points: 0 }
    }

    /// Counts one element, object or node against the limit.
    pub fn visit(&mut self) -> Result<(), Complaint> {
        self.visits += 1;
        if self.visits > MAX_VISITS { Err(too_many(MAX_VISITS, "elements, counting every copy")) } else { Ok(()) }
    }

    pub fn add(&mut self, part: Part) -> Result<(), Complaint> {
        self.visit()?;
        self.points += part.figure.as_ref().map_or(0, |figure| figure.skeleton().0.len());
        self.parts.push(part);
        if self.points > MAX_POINTS { Err(too_many(MAX_POINTS, "points")) } else { Ok(()) }
    }
}

pub(super) fn too_many(limit: usize, things: &str) -> Complaint {
    Complaint::new(format!("the level passes the limit of {limit} {things}"), "split it, or simplify it")
}

pub(super) fn too_deep() -> Complaint {
    Complaint::new(format!("this is nested deeper than the limit of {MAX_DEPTH}"), "flatten it")
}

impl Part {
    pub fn new(name: &str, scope: &Rc<Scope>, figure: Figure) -> Self {
        Self { figure: Ok(figure), ..Self::left_out(name, scope, "") }
    }

    pub fn left_out(name: &str, scope: &Rc<Scope>, reason: impl Into<String>) -> Self {
        let (item, caveats, doubt) = Default::default();
        Self { name: name.into(), scope: scope.clone(), figure: Err(reason.into()), item, caveats, doubt }
    }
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

    /// The kind of item that its nearest class names, if any does.
    pub fn kind(&self) -> Option<Kind> {
        let named = |class: &String| Kind::CHOICES.iter().find(|(word, _)| spells(class, word));
        self.all_classes().find_map(named).map(|&(_, kind)| kind)
    }

    /// Its classes and those handed down to it, the nearest first.
    pub fn all_classes(&self) -> impl Iterator<Item = &String> {
        self.lineage().flat_map(|scope| &scope.classes)
    }
}
