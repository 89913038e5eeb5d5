//! The shield game as a scene: which reflector is what, and the actions that keep it in step with the game.

use glam::DVec2;

use super::{Player, ShieldState};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::{Edit, Item, Kind, Reflector, Scene, Shape, Shot};
use crate::sim::{Action, SimulationError};
use crate::world::{Event, Object};

pub const ARENA: DVec2 = DVec2::new(32.0, 18.0);
const PILLARS: [DVec2; 2] = [DVec2::new(-7.0, 0.0), DVec2::new(7.0, 0.0)];
const PILLAR_RADIUS: f64 = 1.1;
const MISSILE_RADIUS: f64 = 0.2;
/// The names of the player's two reflectors.
pub const PLAYER: &str = "player";
pub const SHIELD: &str = "shield";

/// Whether a pillar stops a missile that flies straight between two places.
pub fn is_screened(from: DVec2, to: DVec2) -> bool {
    let (heading, length) = (to - from).normalize_and_length();
    let nearest = |pillar: DVec2| from + heading * (pillar - from).dot(heading).clamp(0.0, length);
    PILLARS.into_iter().any(|pillar| nearest(pillar).distance(pillar) < PILLAR_RADIUS + MISSILE_RADIUS)
}

/// Whose a missile is. Each team is a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Reflectable,
    /// Passes through the shield, and must be dodged.
    Piercing,
    Friendly,
}

impl Team {
    pub fn layer(self) -> &'static str {
        match self {
            Self::Reflectable => "amber",
            Self::Piercing => "red",
            Self::Friendly => "blue",
        }
    }

    /// The `layers` of a reflector that only `teams` meet.
    pub(super) fn only(teams: &[Self]) -> Option<Vec<String>> {
        Some(teams.iter().map(|team| team.layer().into()).collect())
    }
}

/// What a reflector is in the game. A turret and its armour go by its post.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    Scenery,
    Player,
    Shield,
    Turret(usize),
    Armour(usize),
}

/// A bounce, in the game's terms.
pub struct Hit {
    pub missile: u32,
    pub body: Body,
    pub position: DVec2,
    pub velocity: DVec2,
    pub normal: DVec2,
}

pub struct Playfield {
    pub timeline: Timeline,
    /// One for each of the scene's reflectors.
    bodies: Vec<Body>,
}

impl Playfield {
    pub fn new(name: String, player: &Player) -> Result<Self, SimulationError> {
        let mut scene = Scene { name, ..Scene::default() };
        scene.arena.size = ARENA;
        let pillar = |(index, center)| {
            Reflector::new(format!("pillar-{index}"), Shape::Circle { center, radius: PILLAR_RADIUS })
        };
        scene.reflectors = PILLARS.into_iter().enumerate().map(pillar).collect();
        let timeline = Timeline::new(scene, &ModelSpec::TRIGGER)?;
        let mut field = Self { timeline, bodies: vec![Body::Scenery; PILLARS.len()] };
        field.follow(player)?;
        Ok(field)
    }

    /// Puts the player's body, and the shield if it is up, where the player is.
    pub fn follow(&mut self, player: &Player) -> Result<(), SimulationError> {
        let disc = |name, radius, teams| Reflector {
            layers: Team::only(teams),
            ..Reflector::new(name, Shape::Circle { center: player.position, radius })
        };
        self.put(Body::Player, disc(PLAYER, Player::RADIUS, &[Team::Reflectable, Team::Piercing]))?;
        // Every raise is an insertion, even that of a shield that is still up, so that a replay shows it.
        if player.shield.has_just_risen() {
            self.take(Body::Shield)?;
        }
        match player.shield {
            ShieldState::Raised { .. } => {
                self.put(Body::Shield, disc(SHIELD, ShieldState::RADIUS, &[Team::Reflectable]))
            }
            _ => self.take(Body::Shield),
        }
    }

    pub fn add_turret(&mut self, post: usize, body: Reflector, armour: Vec<Reflector>) -> Result<(), SimulationError> {
        self.add(Body::Turret(post), body)?;
        armour.into_iter().try_for_each(|plate| self.add(Body::Armour(post), plate))
    }

    pub fn remove_turret(&mut self, post: usize) -> Result<(), SimulationError> {
        self.take(Body::Armour(post))?;
        self.take(Body::Turret(post))
    }

    /// Fires a missile and returns its id.
    pub fn fire(&mut self, team: Team, position: DVec2, velocity: DVec2) -> Result<u32, SimulationError> {
        let id = self.timeline.simulation().summary().fired as u32;
        // A shield against the edge can send a missile off from a hair outside the arena.
        let room = ARENA / 2.0 - 2.0 * MISSILE_RADIUS;
        let shot = Shot::new(position.clamp(-room, room), velocity);
        self.timeline.act(Action::Fire(Shot { radius: MISSILE_RADIUS, layer: team.layer().into(), ..shot }))?;
        Ok(id)
    }

    pub fn remove(&mut self, missile: u32) -> Result<(), SimulationError> {
        self.timeline.act(Action::Remove(missile))
    }

    pub fn bounce(&self, event: &Event) -> Hit {
        let body = match event.object {
            Object::Reflector(index) => self.bodies[index as usize],
            _ => Body::Scenery,
        };
        let Event { missile, position, velocity, .. } = *event;
        Hit { missile, body, position, velocity, normal: self.timeline.simulation().world().normal(event) }
    }

    /// The place nearest to `position` where the player fits.
    pub fn nearest_free(&self, mut position: DVec2) -> DVec2 {
        let world = self.timeline.simulation().world();
        for (index, body) in (0..).zip(&self.bodies) {
            if matches!(body, Body::Scenery | Body::Turret(_)) {
                let nearest = world.nearest(index, position, world.time());
                position += nearest.normal * (Player::RADIUS - nearest.distance).max(0.0);
            }
        }
        let room = ARENA / 2.0 - Player::RADIUS;
        position.clamp(-room, room)
    }

    fn add(&mut self, body: Body, reflector: Reflector) -> Result<(), SimulationError> {
        self.timeline.act(Action::Edit(Edit::Insert(self.bodies.len(), Item::Reflector(reflector))))?;
        self.bodies.push(body);
        Ok(())
    }

    /// Adds a body or changes it. One that is as it was costs the replay nothing.
    fn put(&mut self, body: Body, reflector: Reflector) -> Result<(), SimulationError> {
        match self.bodies.iter().position(|&other| other == body) {
            Some(index) if self.timeline.simulation().world().scene().reflectors[index] == reflector => Ok(()),
            Some(index) => self.timeline.act(Action::Edit(Edit::Replace(index, Item::Reflector(reflector)))),
            None => self.add(body, reflector),
        }
    }

    fn take(&mut self, body: Body) -> Result<(), SimulationError> {
        while let Some(index) = self.bodies.iter().position(|&other| other == body) {
            self.timeline.act(Action::Edit(Edit::Remove(Kind::Reflector, index)))?;
            self.bodies.remove(index);
        }
        Ok(())
    }
}
