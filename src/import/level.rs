//! What a reader finds in a file, before it is made into a scene.
//!
//! A few lines can stand for millions of shapes. So each part is chosen or noted as it is found, and every limit is
//! checked before the memory is spent.

use std::borrow::Cow;
use std::rc::Rc;

use glam::DVec2;

use super::figure::Figure;
use super::notes::Notes;
use super::options::{Options, Selection};
use super::scope::{Property, Scope};
use crate::diagnostic::Complaint;
use crate::geometry::Aabb;
use crate::scene::limits::{COORDINATE, MAX_ITEMS};
use crate::scene::{Kind, Scene};

/// Elements, objects or nodes, and likewise shapes, counting every copy.
pub(super) const MAX_VISITS: usize = 1_000_000;
/// Tags and attributes in one XML file, or objects and members in one JSON file. Each takes some 100 bytes to parse.
pub(super) const MAX_MARKUP: usize = 1_600_000;
/// The corners of all shapes together.
pub(super) const MAX_POINTS: usize = 4_000_000;
/// Names, classes and custom properties, counting every copy.
const MAX_TEXT_MB: usize = 64;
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
    /// Those that are to become items, each as the kind that it is to be.
    pub parts: Vec<Part>,
    pub notes: Notes,
    pub selection: Selection,
    pub spent: Spent,
}

/// How much of each limit a level has used.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    visits: usize,
    pub shapes: usize,
    points: usize,
    text_bytes: usize,
}

/// One shape.
pub(super) struct Part {
    pub name: String,
    pub scope: Rc<Scope>,
    pub figure: Figure,
    pub kind: Kind,
    pub traits: Option<Rc<Traits>>,
    /// How it differs from its source.
    pub caveats: Box<[Caveat]>,
}

pub(super) type Caveat = Cow<'static, str>;

/// What the format itself says of a part, beside its outline.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Traits {
    Solid {
        restitution: f64,
        friction: f64,
        /// Whether the ball passes through it.
        is_missed: bool,
        /// What it turns about, if the game moves it.
        pivot: Option<DVec2>,
    },
    Ball {
        velocity: DVec2,
        mass: f64,
        /// Degrees a second, clockwise on the screen.
        spin: f64,
    },
}

/// What becomes of a part that no class or glob gives a kind.
#[derive(Clone, Copy)]
pub(super) enum Unasked {
    /// It is of its own kind.
    Kept,
    /// The same, with this note, in which `{}` stands for its name.
    Taken(&'static str),
    /// It is left out, for this reason.
    Doubted(&'static str),
}

impl Level {
    pub fn new(options: &Options) -> Self {
        let (settings, properties, parts, notes, spent) = Default::default();
        Self { page: Aabb::EMPTY, settings, properties, parts, notes, selection: Selection::new(options), spent }
    }

    /// Counts one element, object or node against the limit.
    pub fn visit(&mut self) -> Result<(), Complaint> {
        spend(&mut self.spent.visits, 1, MAX_VISITS, "elements, counting every copy")
    }

    /// Counts a scope against the limit. One that adds nothing to its parent is that parent.
    pub fn scope(&mut self, scope: Scope) -> Result<Rc<Scope>, Complaint> {
        let bytes = scope.bytes();
        self.spend_text(bytes)?;
        Ok(scope.parent.clone().filter(|_| bytes == 0).unwrap_or_else(|| scope.into()))
    }

    /// The kind of item that a glob or a class asks for a thing to be.
    pub fn asked_kind(&self, name: &str, scope: &Scope) -> Option<Kind> {
        self.selection.kind(name, scope).or_else(|| scope.kind())
    }

    /// Keeps a part as the kind that it is to be, or notes why not.
    pub fn add(&mut self, mut part: Part, unasked: Unasked) -> Result<(), Complaint> {
        self.count_shape(&part.name)?;
        let (name, scope) = (part.name.as_str(), &part.scope);
        if self.is_unselected(name, scope) {
            return Ok(());
        }
        // A ball is one whatever holds it.
        let is_ball = matches!(part.traits.as_deref(), Some(Traits::Ball { .. }));
        match (self.asked_kind(name, scope).filter(|_| !is_ball), unasked) {
            (Some(kind), _) => part.kind = kind,
            (None, Unasked::Kept) => {}
            (None, Unasked::Taken(what)) => self.notes.took(name, what),
            (None, Unasked::Doubted(reason)) => {
                self.notes.left_out(name, reason);
                return Ok(());
            }
        }
        self.keep(part)
    }

    /// Keeps a part, whatever the globs say.
    pub fn keep(&mut self, mut part: Part) -> Result<(), Complaint> {
        spend(&mut self.spent.points, part.figure.skeleton().0.len(), MAX_POINTS, "points")?;
        if !part.figure.is_within(COORDINATE.most) {
            self.notes.left_out(&part.name, "its coordinates are not finite, or are past the limit of 1e9");
        } else if self.parts.len() < MAX_ITEMS {
            // Only its properties are still needed.
            while let Some(parent) = part.scope.parent.clone().filter(|_| part.scope.properties.is_empty()) {
                part.scope = parent;
            }
            self.parts.push(part);
        } else {
            let problem = format!("it has more shapes than a scene's limit of {MAX_ITEMS}");
            return Err(Complaint::new(problem, "import part of it with --only"));
        }
        Ok(())
    }

    /// Notes a thing that cannot become an item.
    pub fn leave_out(&mut self, name: &str, scope: &Scope, reason: &str) -> Result<(), Complaint> {
        self.count_shape(name)?;
        if !self.is_unselected(name, scope) {
            self.notes.left_out(name, reason);
        }
        Ok(())
    }

    /// Whether `--only` leaves a thing out, which is then noted.
    fn is_unselected(&mut self, name: &str, scope: &Scope) -> bool {
        let has_kind = self.selection.kind(name, scope).is_some();
        let is_unselected = self.selection.only_matches(name, scope) == Some(false) && !has_kind;
        if is_unselected {
            self.notes.left_out(name, "not matched by --only");
        }
        is_unselected
    }

    fn count_shape(&mut self, name: &str) -> Result<(), Complaint> {
        self.spend_text(name.len())?;
        spend(&mut self.spent.shapes, 1, MAX_VISITS, "shapes, counting every copy")
    }

    fn spend_text(&mut self, bytes: usize) -> Result<(), Complaint> {
        let things = "MB of names, classes and properties, counting every copy";
        spend(&mut self.spent.text_bytes, bytes, MAX_TEXT_MB << 20, things).map_err(|_| too_many(MAX_TEXT_MB, things))
    }
}

fn spend(spent: &mut usize, more: usize, limit: usize, things: &str) -> Result<(), Complaint> {
    *spent += more;
    if *spent > limit { Err(too_many(limit, things)) } else { Ok(()) }
}

pub(super) fn too_many(limit: usize, things: &str) -> Complaint {
    Complaint::new(format!("the level passes the limit of {limit} {things}"), "split it, or simplify it")
}

pub(super) fn too_deep() -> Complaint {
    Complaint::new(format!("this is nested deeper than the limit of {MAX_DEPTH}"), "flatten it")
}

impl Part {
    /// A plain reflector.
    pub fn new(name: &str, scope: &Rc<Scope>, figure: Figure) -> Self {
        let (traits, caveats) = Default::default();
        Self { name: name.into(), scope: scope.clone(), figure, kind: Kind::Reflector, traits, caveats }
    }
}
