//! The parts of a scene that belong to no item: the keys at the top of its file, and its arena.

use glam::DVec2;

use super::keys::{Choice, Keys, Visitor};
use super::limits::{NAME, PROSE, SIZE, TICK_RATE, VELOCITY};
use super::{Goal, Scene};
use crate::geometry::Aabb;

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

/// The bounds of the world, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    /// Full width and height.
    pub size: DVec2,
    /// What its edges do.
    pub edges: Edges,
}

impl Arena {
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::centered(DVec2::ZERO, self.size)
    }
}

/// What the arena's edges do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// A missile bounces when its rim meets one.
    Bounce,
    /// A missile is removed once its centre is outside.
    Open,
}

impl Keys for Settings {
    fn blank() -> Self {
        Scene::default().settings()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        let mut name = Some(self.name.clone());
        visit.optional("name", &mut name, None, NAME, "The title; by default, the file's name.");
        if let Some(name) = name {
            self.name = name;
        }
        visit.optional("description", &mut self.description, usual.description, PROSE, "What to watch for.");
        visit.optional("tick_rate", &mut self.tick_rate, usual.tick_rate, TICK_RATE, "Ticks a second.");
        visit.optional("gravity", &mut self.gravity, usual.gravity, VELOCITY, "The acceleration of missiles.");
        let about = "Whether missiles bounce off one another.";
        visit.optional("missiles_collide", &mut self.missiles_collide, usual.missiles_collide, (), about);
        let mut arena = Some(self.arena);
        visit.table("arena", &mut arena, "The bounds of the world, centred on the origin.");
        self.arena = arena.unwrap_or(usual.arena);
        visit.table("goal", &mut self.goal, "Makes the scene a puzzle level.");
    }
}

impl Keys for Arena {
    fn blank() -> Self {
        Scene::default().arena
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.optional("size", &mut self.size, usual.size, SIZE, "Full width and height.");
        visit.optional("edges", &mut self.edges, usual.edges, (), "Whether missiles bounce at the edges, or leave.");
    }
}

impl Choice for Edges {
    const CHOICES: &[(&str, Self)] = &[("bounce", Self::Bounce), ("open", Self::Open)];
}
