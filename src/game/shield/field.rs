//! The shield game as a scene: which reflector is what, and the actions that keep it in step with the game.

use glam::DVec2;

use super::{Guard, Player, Turret};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::{Edit, Item, Kind, Reflector, Scene, Shape, Shot};
use crate::sim::{Action, SimulationError};
use crate::world::{Event, Object};

pub const ARENA: DVec2 = DVec2::new(32.0, 18.0);
const PILLARS: [DVec2; 2] = [DVec2::new(-7.0, 0.0), DVec2::new(7.0, 0.0)];
const PILLAR_RADIUS: f64 = 1.1;
const MISSILE_RADIUS: f64 = 0.2;

/// Whose a missile is. Each side is a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Reflectable,
    /// Passes through the shield, and must be dodged.
    Piercing,
    Friendly,
}

impl Side {
    pub fn layer(self) -> &'static str {
        match self {
            Self::Reflectable => "amber",
            Self::Piercing => "red",
            Self::Friendly => "blue",
        }
    }

    /// The `layers` of a reflector that only `sides` meet.
    pub(super) fn only(sides: &[Self]) -> Option<Vec<String>> {
        Some(sides.iter().map(|side| side.layer().into()).collect())
    }
}

/// What a reflector is in the game. A turret and its armour go by its post.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solid {
    Scenery,
    Player,
    Shield,
    Turret(usize),
    Armour(usize),
}

/// A bounce, in the game's terms.
pub struct Bounce {
    pub missile: u32,
    pub solid: Solid,
    pub position: DVec2,
    pub velocity: DVec2,
    pub normal: DVec2,
}

pub struct Field {
    pub timeline: Timeline,
    /// One for each of the scene's reflectors.
    solids: Vec<Solid>,
}

impl Field {
    pub fn new(seed: u64, player: &Player) -> Result<Self, SimulationError> {
        let mut scene = Scene { name: format!("shield-{seed}"), ..Scene::default() };
        scene.arena.size = ARENA;
        let pillar = |(index, center)| {
            Reflector::new(format!("pillar-{index}"), Shape::Circle { center, radius: PILLAR_RADIUS })
        };
        scene.reflectors = PILLARS.into_iter().enumerate().map(pillar).collect();
        let timeline = Timeline::new(scene, &ModelSpec::TRIGGER)?;
        let mut field = Self { timeline, solids: vec![Solid::Scenery; PILLARS.len()] };
        field.follow(player)?;
        Ok(field)
    }

    /// Puts the player's body, and the shield if it is up, where the player is.
    pub fn follow(&mut self, player: &Player) -> Result<(), SimulationError> {
        let disc = |name, radius, sides| Reflector {
            layers: Side::only(sides),
            ..Reflector::new(name, Shape::Circle { center: player.position, radius })
        };
        self.put(Solid::Player, disc("player", Player::RADIUS, &[Side::Reflectable, Side::Piercing]))?;
        match player.guard {
            Guard::Raised { .. } => self.put(Solid::Shield, disc("shield", Guard::RADIUS, &[Side::Reflectable])),
            _ => self.take(Solid::Shield),
        }
    }

    pub fn add_turret(&mut self, turret: &Turret) -> Result<(), SimulationError> {
        self.add(Solid::Turret(turret.post), turret.body.clone())?;
        turret.armour().into_iter().try_for_each(|plate| self.add(Solid::Armour(turret.post), plate))
    }

    pub fn remove_turret(&mut self, post: usize) -> Result<(), SimulationError> {
        self.take(Solid::Armour(post))?;
        self.take(Solid::Turret(post))
    }

    /// Fires a missile and returns its id.
    pub fn fire(&mut self, side: Side, position: DVec2, velocity: DVec2) -> Result<u32, SimulationError> {
        let id = self.timeline.simulation().summary().fired as u32;
        // A shield against the edge can send a missile off from a hair outside the arena.
        let room = ARENA / 2.0 - 2.0 * MISSILE_RADIUS;
        let shot = Shot::new(position.clamp(-room, room), velocity);
        self.timeline.act(Action::Fire(Shot { radius: MISSILE_RADIUS, layer: side.layer().into(), ..shot }))?;
        Ok(id)
    }

    pub fn remove(&mut self, missile: u32) -> Result<(), SimulationError> {
        self.timeline.act(Action::Remove(missile))
    }

    pub fn bounce(&self, event: &Event) -> Bounce {
        let solid = match event.object {
            Object::Reflector(index) => self.solids[index as usize],
            _ => Solid::Scenery,
        };
        let Event { missile, position, velocity, .. } = *event;
        Bounce { missile, solid, position, velocity, normal: self.timeline.simulation().world().normal(event) }
    }

    /// The place nearest to `position` where the player fits.
    pub fn nearest_free(&self, mut position: DVec2) -> DVec2 {
        let world = self.timeline.simulation().world();
        for (index, solid) in (0..).zip(&self.solids) {
            if matches!(solid, Solid::Scenery | Solid::Turret(_)) {
                let nearest = world.nearest(index, position, world.time());
                position += nearest.normal * (Player::RADIUS - nearest.distance).max(0.0);
            }
        }
        let room = ARENA / 2.0 - Player::RADIUS;
        position.clamp(-room, room)
    }

    fn add(&mut self, solid: Solid, reflector: Reflector) -> Result<(), SimulationError> {
        self.timeline.act(Action::Edit(Edit::Insert(self.solids.len(), Item::Reflector(reflector))))?;
        self.solids.push(solid);
        Ok(())
    }

    /// Adds a solid or changes it. One that is as it was costs the replay nothing.
    fn put(&mut self, solid: Solid, reflector: Reflector) -> Result<(), SimulationError> {
        match self.solids.iter().position(|&other| other == solid) {
            Some(index) if self.timeline.simulation().world().scene().reflectors[index] == reflector => Ok(()),
            Some(index) => self.timeline.act(Action::Edit(Edit::Replace(index, Item::Reflector(reflector)))),
            None => self.add(solid, reflector),
        }
    }

    fn take(&mut self, solid: Solid) -> Result<(), SimulationError> {
        while let Some(index) = self.solids.iter().position(|&other| other == solid) {
            self.timeline.act(Action::Edit(Edit::Remove(Kind::Reflector, index)))?;
            self.solids.remove(index);
        }
        Ok(())
    }
}
