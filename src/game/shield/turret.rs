//! The kinds of turret: their bodies and their volleys.

use glam::DVec2;

use super::{Rules, Team};
use crate::geometry::{direction, heading};
use crate::scene::{Reflector, Shape};

/// The ticks before a volley for which a turret shows that one is coming.
const WARNING: u32 = 40;
/// A roving turret's speed, and the seconds that it takes to go there and back.
const ROVING_SPEED: f64 = 1.0;
const ROVING_PERIOD: f64 = 7.0;
/// How far armour stands off a turret.
const ARMOUR_GAP: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurretKind {
    /// One shot, straight at the player.
    Sentry,
    /// A fan of three.
    Fan,
    /// Takes turns between a shot that can be reflected and ones that cannot.
    Lancer,
    /// Fires at the player's image in the further long edge.
    Banker,
    /// Moves, so a straight return comes late.
    Rover,
    /// Has a plate towards the middle: it must be flanked or banked.
    Knight,
    /// Has plates that orbit it, and several volleys.
    Boss,
}

impl TurretKind {
    /// The bounces that its missiles survive.
    pub(super) fn banks(self) -> u32 {
        u32::from(self == Self::Banker)
    }

    /// Its count of sides, radius, health and ticks between volleys.
    fn build(self) -> (u32, f64, u32, f64) {
        match self {
            Self::Sentry => (3, 1.1, 1, 200.0),
            Self::Fan => (5, 1.0, 2, 240.0),
            Self::Lancer => (4, 1.05, 1, 130.0),
            Self::Banker => (7, 0.95, 1, 230.0),
            Self::Rover => (6, 1.1, 1, 170.0),
            Self::Knight => (8, 0.9, 1, 190.0),
            Self::Boss => (9, 1.7, 6, 95.0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Turret {
    pub kind: TurretKind,
    /// Which of the arena's posts it holds; no two share one.
    pub post: usize,
    pub body: Reflector,
    pub radius: f64,
    pub health: u32,
    speed: f64,
    interval: u32,
    ticks_left: u32,
    volleys: u32,
    rules: &'static Rules,
}

impl Turret {
    /// `pace` scales its missiles' speed and its rate of fire. `wait` is the ticks until its first volley.
    pub(super) fn new(
        kind: TurretKind,
        post: usize,
        place: DVec2,
        pace: f64,
        wait: u32,
        rules: &'static Rules,
    ) -> Self {
        const MISSILE_SPEED: f64 = 7.0;
        let (sides, radius, health, interval) = kind.build();
        let roves = kind == TurretKind::Rover;
        let along = if place.y == 0.0 { DVec2::Y } else { DVec2::X };
        let velocity = if roves { along * ROVING_SPEED } else { DVec2::ZERO };
        let center = place - velocity * (ROVING_PERIOD / 4.0);
        let shape = Shape::Polygon { center, radius, sides, angle: heading(-place) };
        let body = Reflector {
            velocity,
            period: roves.then_some(ROVING_PERIOD),
            layers: Team::only(&[Team::Friendly]),
            ..Reflector::new(format!("turret-{post}"), shape)
        };
        let (speed, interval) = (MISSILE_SPEED * pace, (interval / pace) as u32);
        Self { kind, post, body, radius, health, speed, interval, ticks_left: wait, volleys: 0, rules }
    }

    /// One that is in no game, for a picture.
    pub fn on_show(kind: TurretKind, place: DVec2) -> Self {
        Self::new(kind, 0, place, 1.0, WARNING, &Rules::CURRENT)
    }

    /// The plates that turn friendly missiles away from it.
    pub fn armour(&self) -> Vec<Reflector> {
        let center = self.body.shape.pivot();
        let plate = |turn: f64, span, spin| Reflector {
            thickness: 0.25,
            spin,
            layers: self.body.layers.clone(),
            ..Reflector::new(
                format!("armour-{}-{turn}", self.post),
                Shape::Arc { center, radius: self.radius + ARMOUR_GAP, angle: heading(-center) + turn, span },
            )
        };
        match self.kind {
            TurretKind::Knight => vec![plate(0.0, 80.0, 0.0)],
            TurretKind::Boss => vec![plate(0.0, 60.0, 40.0), plate(180.0, 60.0, 40.0)],
            _ => Vec::new(),
        }
    }

    pub fn full_health(&self) -> u32 {
        self.kind.build().2
    }

    /// How near it is to firing, from 0 until the warning starts to 1.
    pub fn charge(&self) -> f64 {
        f64::from(WARNING.saturating_sub(self.ticks_left)) / f64::from(WARNING)
    }

    /// The heading of its next volley's middle, if it is at `from`.
    pub fn bearing(&self, from: DVec2, player: DVec2) -> f64 {
        heading(if self.kind == TurretKind::Banker { self.rules.image(player, -from.y) } else { player } - from)
    }

    /// Its next volley: each missile's team, and its angle from the bearing.
    pub fn pattern(&self) -> Vec<(Team, f64)> {
        use Team::{Piercing, Reflectable};
        let fan = |team, count: i32, gap: f64| (-count / 2..=count / 2).map(move |at| (team, f64::from(at) * gap));
        match (self.kind, self.volleys % 4) {
            (TurretKind::Fan, _) => fan(Reflectable, 3, 14.0).collect(),
            (TurretKind::Lancer, 0 | 2) => fan(Piercing, 1, 0.0).collect(),
            (TurretKind::Boss, 1) => fan(Piercing, 15, 24.0).collect(),
            (TurretKind::Boss, 2) => fan(Reflectable, 5, 9.0).collect(),
            (TurretKind::Boss, 3) => vec![(Reflectable, 0.0), (Piercing, -12.0), (Piercing, 12.0)],
            _ => fan(Reflectable, 1, 0.0).collect(),
        }
    }

    /// Makes one tick, and returns the team, position and velocity of each missile that it fires. It reloads
    /// `haste` times as fast as usual.
    pub(super) fn tick(&mut self, time: f64, haste: u32, player: DVec2) -> Vec<(Team, DVec2, DVec2)> {
        self.ticks_left = self.ticks_left.saturating_sub(haste);
        if self.ticks_left > 0 {
            return Vec::new();
        }
        let from = self.body.pose(time).origin;
        let launch = |(team, turn): (Team, f64)| {
            let heading = direction(self.bearing(from, player) + turn);
            (team, from + heading * self.radius, heading * self.speed)
        };
        let volley = self.pattern().into_iter().map(launch).collect();
        (self.ticks_left, self.volleys) = (self.interval, self.volleys + 1);
        volley
    }
}
