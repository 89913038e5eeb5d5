//! The palette's ready pieces for a table, each with the wires that make it work.

use glam::DVec2;

use super::handle::aim_figures;
use super::item::name_of;
use super::{Material, Snap, Wire, figure, unit};
use crate::geometry::heading;
use crate::scene::{
    Control, ControlKey, ControlKind, Effect, Emitter, Hue, Item, Reaction, Reflector, Scene, Settings, Shape, Shot,
    Then, When, Zone,
};
use crate::shape::handle::{line_figures, size_figures};
use crate::shape::snap::tidy;

/// Lengths and speeds here are in the default arena's units.
const BALL_RADIUS: f64 = 0.35;
const GRAVITY: f64 = 16.0;
const TOP_SPEED: f64 = 45.0;
const CLOTH: f64 = 3.0;
/// A flipper and a plunger give by moving, and let a ball that lands on them settle.
const SOFT: f64 = 0.3;
const BALLS: u32 = 3;

/// A piece of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fitting {
    LeftFlipper,
    RightFlipper,
    Plunger,
    Paddle,
    Ball,
    CueBall,
    Drain,
    Pocket,
}

impl Fitting {
    /// Its name, a word short enough to stand under its icon, and what it does.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::LeftFlipper => ["Left flipper", "Left", "Flips up while the player holds Left."],
            Self::RightFlipper => ["Right flipper", "Right", "Flips up while the player holds Right."],
            Self::Plunger => ["Plunger", "Plunger", "Draws back while the player holds Space, and then shoots."],
            Self::Paddle => ["Paddle", "Paddle", "Follows the player's pointer, and steers the ball."],
            Self::Ball => ["Ball", "Ball", "Serves a ball, and another whenever the last has gone."],
            Self::CueBall => ["Cue ball", "Cue ball", "A ball that the player strikes."],
            Self::Drain => ["Drain", "Drain", "Takes the ball. The third one loses the game."],
            Self::Pocket => ["Pocket", "Pocket", "A round hole that takes a ball, and scores."],
        }
    }

    /// From a click to the start of the drag that it stands for, backwards, and to its end.
    pub(super) fn usual_drag(self) -> (DVec2, DVec2) {
        match self {
            Self::LeftFlipper => (DVec2::ZERO, DVec2::new(3.0, -1.5)),
            Self::RightFlipper => (DVec2::ZERO, DVec2::new(-3.0, -1.5)),
            Self::Plunger => (DVec2::splat(0.5), DVec2::splat(0.5)),
            Self::Paddle => (DVec2::X * 2.0, DVec2::X * 2.0),
            Self::Ball => (DVec2::ZERO, DVec2::NEG_Y * 2.0),
            Self::CueBall => (DVec2::ZERO, DVec2::ZERO),
            Self::Drain => (DVec2::new(4.0, 0.5), DVec2::new(4.0, 0.5)),
            Self::Pocket => (DVec2::ZERO, DVec2::X),
        }
    }

    /// What a drag from one point to another places, and its figures. It fires at `speed`, if it fires.
    pub(super) fn spanning(self, from: DVec2, to: DVec2, speed: f64, unit: f64, snap: Snap) -> (Item, String) {
        let (name, drag) = (self.words()[0].to_lowercase().replace(' ', "-"), to - from);
        let size = drag.abs().map(|side| snap.size(side));
        let (center, radius) = ((from + drag.signum() * size / 2.0).map(tidy), tidy(BALL_RADIUS * unit));
        let bat = |[from, to]: [DVec2; 2], thickness: f64, color| {
            let wall = Reflector::new(&name, Shape::Wall { from, to });
            Reflector { thickness: tidy(thickness * unit), color: Some(color), ..wall }
        };
        let end = snap.point(to);
        let hole = |zone| Item::Zone(Zone { effect: Effect::Absorb, ..zone });
        match self {
            Self::LeftFlipper | Self::RightFlipper => {
                // Any thicker, and its end would be a lip that stops a ball rolling down a wall that leads to it.
                let flipper = Reflector { pivot: Some(from), restitution: SOFT, ..bat([from, end], 0.3, Hue::Amber) };
                (Item::Reflector(flipper), line_figures(drag))
            }
            Self::Paddle => {
                // Only its face towards the middle is solid, so that it cannot pin a ball to the arena's edge.
                let ends = if drag.perp().dot(from) <= 0.0 { [from, end] } else { [end, from] };
                let paddle = Reflector { steer: Some(60.0), one_way: true, ..bat(ends, 0.5, Hue::Blue) };
                (Item::Reflector(paddle), line_figures(drag))
            }
            Self::Plunger => {
                let block = Reflector::new(name, Shape::Box { center, size, angle: 0.0 });
                (Item::Reflector(Reflector { restitution: SOFT, color: Some(Hue::Red), ..block }), size_figures(size))
            }
            Self::Ball => {
                let (angle, color) = (snap.angle(heading(drag)), Some(Hue::White));
                (
                    Item::Emitter(Emitter { name, angle, radius, color, ..Emitter::new(from, speed) }),
                    aim_figures(angle, speed),
                )
            }
            Self::CueBall => {
                let radius = if drag.length() > radius { snap.size(drag.length()) } else { radius };
                let ball = Shot { name, radius, color: Some(Hue::White), ..Shot::new(from, DVec2::ZERO) };
                (Item::Missile(ball), format!("radius {}", figure(radius)))
            }
            Self::Drain => (hole(Zone::new(name, center, size)), size_figures(size)),
            Self::Pocket => {
                let radius = snap.size(drag.length());
                (hole(Zone::round(name, from, radius)), format!("radius {}", figure(radius)))
            }
        }
    }

    /// The wire that it comes with, once it has been `placed` in `scene`.
    pub fn wire(self, placed: &Item, scene: &Scene) -> Wire {
        let (name, unit) = (name_of(placed), unit(scene.arena.size));
        let (from, to) = match placed {
            &Item::Reflector(Reflector { shape: Shape::Wall { from, to }, .. }) => (from, to),
            _ => (DVec2::ZERO, DVec2::ZERO),
        };
        let control = |kind| Control::new(kind, name);
        // Whichever way it points, a flipper flips up.
        let flipper =
            |key| Control { key, turn: 55_f64.copysign(to.x - from.x), seconds: 0.1, ..control(ControlKind::Hold) };
        match self {
            Self::LeftFlipper => Wire::Control(flipper(ControlKey::Left)),
            Self::RightFlipper => Wire::Control(flipper(ControlKey::Right)),
            Self::Plunger => {
                let offset = DVec2::new(0.0, tidy(-1.5 * unit));
                Wire::Control(Control { offset, seconds: 1.0, back: 0.06, ..control(ControlKind::Hold) })
            }
            Self::Paddle => {
                // Along its length, as far as the nearer edge.
                let along = if (to - from).x.abs() >= (to - from).y.abs() { DVec2::X } else { DVec2::Y };
                let room = (scene.arena.size / 2.0 - from.abs().max(to.abs())).dot(along);
                let offset = (along * room.max(unit)).map(tidy);
                Wire::Control(Control { offset, seconds: 0.15, ..control(ControlKind::Follow) })
            }
            Self::CueBall => Wire::Control(Control { speed: tidy(30.0 * unit), ..control(ControlKind::Strike) }),
            Self::Ball => {
                Wire::Reaction(Reaction { to: name.into(), delay: 1.0, ..Reaction::new(When::Emptied, Then::Fire) })
            }
            // All drains count together, so they share the one wire.
            Self::Drain => Wire::Reaction(Reaction {
                of: "drain*".into(),
                count: BALLS,
                ..Reaction::new(When::Entered, Then::Lose)
            }),
            Self::Pocket => Wire::between(Some(placed), None),
        }
    }

    /// What a scene with no forces needs for it to be of use: settings, perhaps a material, and the words that say so.
    pub fn physics(self, scene: &Scene) -> Option<(Settings, Option<Material>, &'static str)> {
        let is_free = scene.gravity == DVec2::ZERO && scene.drag + scene.rolling_resistance == 0.0;
        if !is_free || scene.is_playable() {
            return None;
        }
        let (settings, unit) = (Settings { missiles_collide: true, ..scene.settings() }, unit(scene.arena.size));
        match self {
            Self::LeftFlipper | Self::RightFlipper | Self::Plunger => {
                let (gravity, max_speed) = (DVec2::new(0.0, tidy(-GRAVITY * unit)), Some(tidy(TOP_SPEED * unit)));
                let settings = Settings { gravity, max_speed, ..settings };
                Some(match Material::of_scene(&settings) {
                    Some(Material::ELASTIC) => {
                        (settings, Some(Material::STEEL), "The scene has gravity now, and is made of steel.")
                    }
                    _ => (settings, None, "The scene has gravity now."),
                })
            }
            Self::CueBall => {
                let settings = Settings { rolling_resistance: tidy(CLOTH * unit), ..settings };
                Some((settings, None, "The scene has a cloth now, on which balls collide and roll to a stop."))
            }
            _ => None,
        }
    }
}
