//! The shield game as a scene: which reflector is what, and the actions that keep it in step with the game.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{Player, ShieldState};
use crate::model::ModelSpec;
use crate::replay::Timeline;
use crate::scene::{Edit, Item, Kind, Reflector, Scene, Shape, Shot};
use crate::sim::{Action, SimulationError};
use crate::world::{Drive, Event, Placement, ReflectorId};

pub const ARENA: DVec2 = DVec2::new(32.0, 18.0);
const PILLARS: [DVec2; 2] = [DVec2::new(-7.0, 0.0), DVec2::new(7.0, 0.0)];
const PILLAR_RADIUS: f64 = 1.1;
const MISSILE_RADIUS: f64 = 0.2;
/// The names of the player's two reflectors.
pub const PLAYER: &str = "player";
pub const SHIELD: &str = "shield";
/// The player comes straight after the pillars, and stays.
pub const PLAYER_INDEX: u32 = PILLARS.len() as u32;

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
    /// What each reflector but the pillars is.
    bodies: BTreeMap<ReflectorId, Body>,
    /// Where the player's reflectors were last sent.
    player_at: DVec2,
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
        let mut field = Self { timeline, bodies: BTreeMap::new(), player_at: player.position };
        field.add(Body::Player, disc(PLAYER, player.position, Player::RADIUS, &[Team::Reflectable, Team::Piercing]))?;
        Ok(field)
    }

    /// Sends the player's body, and the shield if it is up, to where the player will be as the next tick ends.
    pub fn follow(&mut self, player: &Player) -> Result<(), SimulationError> {
        // Every raise is an insertion, even that of a shield that is still up, so that a replay shows it.
        if player.shield.has_just_risen() || !matches!(player.shield, ShieldState::Raised { .. }) {
            self.take(Body::Shield)?;
        }
        if std::mem::replace(&mut self.player_at, player.position) != player.position {
            let to = Placement { position: player.position, angle: 0.0 };
            for reflector in [Body::Player, Body::Shield].map(|body| self.index_of(body)).into_iter().flatten() {
                self.timeline.act(Action::Drive(Drive { reflector, to, ticks: 1, yields: true }))?;
            }
        }
        if player.shield.has_just_risen() {
            self.add(Body::Shield, disc(SHIELD, player.position, ShieldState::RADIUS, &[Team::Reflectable]))?;
        }
        Ok(())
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
        self.timeline.fire(shot(team, position, velocity))
    }

    /// Takes a missile over to the player's side.
    pub fn send_back(&mut self, missile: u32, position: DVec2, velocity: DVec2) -> Result<(), SimulationError> {
        self.timeline.act(Action::Set(missile, shot(Team::Friendly, position, velocity)))
    }

    pub fn remove(&mut self, missile: u32) -> Result<(), SimulationError> {
        self.timeline.act(Action::Remove(missile))
    }

    pub fn bounce(&self, event: &Event) -> Hit {
        let Event { missile, position, velocity, normal, reflector, .. } = *event;
        Hit { missile, body: self.body(reflector), position, velocity, normal }
    }

    /// The place nearest to `position` where the player fits.
    pub fn nearest_free(&self, mut position: DVec2) -> DVec2 {
        let world = self.timeline.simulation().world();
        for index in 0..world.scene().reflectors.len() as u32 {
            if matches!(self.body(world.reflector_id(index)), Body::Scenery | Body::Turret(_)) {
                let nearest = world.nearest(index, position, world.time());
                position += nearest.normal * (Player::RADIUS - nearest.distance).max(0.0);
            }
        }
        let room = ARENA / 2.0 - Player::RADIUS;
        position.clamp(-room, room)
    }

    fn body(&self, reflector: Option<ReflectorId>) -> Body {
        reflector.and_then(|id| self.bodies.get(&id).copied()).unwrap_or(Body::Scenery)
    }

    /// That of the first reflector that is this body.
    fn index_of(&self, body: Body) -> Option<u32> {
        let mut ids = self.bodies.iter().filter(|(_, other)| **other == body);
        ids.find_map(|(&id, _)| self.timeline.simulation().world().reflector_index(id))
    }

    fn add(&mut self, body: Body, reflector: Reflector) -> Result<(), SimulationError> {
        let index = self.timeline.simulation().world().scene().reflectors.len();
        self.timeline.act(Action::Edit(Edit::Insert(index, Item::Reflector(reflector))))?;
        self.bodies.extend(self.timeline.simulation().world().reflector_id(index as u32).map(|id| (id, body)));
        Ok(())
    }

    fn take(&mut self, body: Body) -> Result<(), SimulationError> {
        while let Some(index) = self.index_of(body) {
            self.timeline.act(Action::Edit(Edit::Remove(Kind::Reflector, index as usize)))?;
        }
        self.bodies.retain(|_, other| *other != body);
        Ok(())
    }
}

fn disc(name: &str, center: DVec2, radius: f64, teams: &[Team]) -> Reflector {
    Reflector { layers: Team::only(teams), ..Reflector::new(name, Shape::Circle { center, radius }) }
}

fn shot(team: Team, position: DVec2, velocity: DVec2) -> Shot {
    // A shield against the edge can send a missile off from a hair outside the arena.
    let room = ARENA / 2.0 - 2.0 * MISSILE_RADIUS;
    Shot { radius: MISSILE_RADIUS, layer: team.layer().into(), ..Shot::new(position.clamp(-room, room), velocity) }
}
