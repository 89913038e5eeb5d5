//! What the palette can place.

use glam::DVec2;

use super::Fitting;
use super::handle::aim_figures;
use crate::geometry::{direction, heading};
use crate::scene::{BoardRole, Effect, Emitter, Item, Reflector, Role, Scene, Shape, Shot, Zone};
use crate::shape::handle::{line_figures, size_figures};
use crate::shape::snap::{Snap, figure, reached, tidy};

/// The speed that a drag of one unit gives.
const SPEED_PER_UNIT: f64 = 3.0;
/// A new emitter keeps firing for over an hour.
const VOLLEYS: u32 = 10_000;
const VOLLEY_INTERVAL: f64 = 0.4;
/// Of a bumper and a bat, which give energy. Below 1, each takes more from a fast missile than it gives, so that no
/// machine of them runs away: a bumper's limit, head on, is 40 units a second.
const LIVELY_RESTITUTION: f64 = 0.85;
/// A bumper's, in units a second in the default arena.
const KICK: f64 = 6.0;
const PEG_RADIUS: f64 = 0.36;

/// A kind of thing to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PaletteItem {
    Circle,
    Ring,
    Polygon,
    Box,
    Wall,
    Arc,
    Bumper,
    Brick,
    Gate,
    Bat,
    Zone,
    Absorber,
    Emitter,
    Missile,
    Target,
    Gem,
    Peg,
    Marked,
    Bolt,
    Orbit,
    Split,
    Fitting(Fitting),
}

impl PaletteItem {
    /// Cascade's pegs.
    pub const PEGS: [Self; 5] = [Self::Peg, Self::Marked, Self::Bolt, Self::Orbit, Self::Split];

    const FITTINGS: [Self; 8] = [
        Self::Fitting(Fitting::LeftFlipper),
        Self::Fitting(Fitting::RightFlipper),
        Self::Fitting(Fitting::Ball),
        Self::Fitting(Fitting::Drain),
        Self::Fitting(Fitting::Plunger),
        Self::Fitting(Fitting::Paddle),
        Self::Fitting(Fitting::CueBall),
        Self::Fitting(Fitting::Pocket),
    ];

    /// Those that suit `scene`, under the palette's headings.
    pub fn groups(scene: &Scene) -> [(&'static str, &'static [Self]); 5] {
        [
            ("Shapes", &[Self::Circle, Self::Ring, Self::Polygon, Self::Box, Self::Wall, Self::Arc]),
            ("Machines", &[Self::Bumper, Self::Brick, Self::Gate, Self::Bat]),
            ("Missiles and zones", &[Self::Emitter, Self::Missile, Self::Zone, Self::Absorber]),
            if scene.board.is_some() { ("Pegs", &Self::PEGS) } else { ("For a puzzle", &[Self::Target, Self::Gem]) },
            ("For a table", if scene.board.is_some() { &[] } else { &Self::FITTINGS }),
        ]
    }

    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let groups = Self::groups(&Scene::default());
        groups.into_iter().flat_map(|(_, pieces)| pieces).copied().chain(Self::PEGS).collect()
    }

    pub fn is_peg(self) -> bool {
        Self::PEGS.contains(&self)
    }

    /// What it is on a board.
    pub fn role(self) -> Option<BoardRole> {
        match self {
            Self::Marked => Some(BoardRole::Marked),
            Self::Bolt => Some(BoardRole::Bolt),
            Self::Orbit => Some(BoardRole::Orbit),
            Self::Split => Some(BoardRole::Split),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Circle => "Circle",
            Self::Ring => "Ring",
            Self::Polygon => "Polygon",
            Self::Box => "Box",
            Self::Wall => "Wall",
            Self::Arc => "Arc",
            Self::Bumper => "Bumper",
            Self::Brick => "Brick",
            Self::Gate => "Gate",
            Self::Bat => "Bat",
            Self::Zone => "Zone",
            Self::Absorber => "Absorber",
            Self::Fitting(fitting) => fitting.words()[0],
            Self::Emitter => "Emitter",
            Self::Missile => "Missile",
            Self::Target => "Target",
            Self::Gem => "Gem",
            Self::Peg => "Peg",
            Self::Marked => "Marked",
            Self::Bolt => "Bolt",
            Self::Orbit => "Orbit",
            Self::Split => "Split",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Circle => "A solid disc, which scatters what hits it.",
            Self::Ring => "A hollow circle, which reflects on both faces.",
            Self::Polygon => "A regular polygon with any number of sides.",
            Self::Box => "A solid rectangle.",
            Self::Wall => "A flat mirror.",
            Self::Arc => "A curved mirror, which focuses.",
            Self::Bumper => "Kicks a missile away, however gently it comes.",
            Self::Brick => "Cracks, and shatters at its third hit.",
            Self::Gate => "A wall that lets missiles through one way, along its arrows.",
            Self::Bat => "Swings to and fro about one end, all by itself.",
            Self::Zone => "Lights up while it holds a missile.",
            Self::Absorber => "A zone that removes missiles.",
            Self::Fitting(fitting) => fitting.words()[2],
            Self::Emitter => "Fires a stream of missiles, or volleys of them.",
            Self::Missile => "One missile, fired each time the run starts.",
            Self::Target => "What the player must hit. It makes the scene a puzzle level.",
            Self::Gem => "A level's prize: a shot that passes through it earns a star.",
            Self::Peg => "A plain peg, which breaks for points.",
            Self::Marked => "A peg that the player must clear.",
            Self::Bolt => "A power peg: the next ball tunnels through all in its way.",
            Self::Orbit => "A power peg: the next ball orbits what it hits.",
            Self::Split => "A power peg: the next ball splits in three.",
        }
    }

    /// What a click at `point` places in an arena of this size.
    pub fn at(self, point: DVec2, arena: DVec2, snap: Snap) -> Item {
        let (unit, point) = (unit(arena), snap.point(point));
        let (back, forth) = match self {
            Self::Circle | Self::Polygon => (DVec2::ZERO, DVec2::X * 1.5),
            Self::Bumper => (DVec2::ZERO, DVec2::X),
            Self::Fitting(fitting) => fitting.usual_drag(),
            Self::Brick => (DVec2::new(1.0, 0.5), DVec2::new(1.0, 0.5)),
            Self::Bat => (DVec2::ZERO, DVec2::new(3.0, -1.5)),
            Self::Ring => (DVec2::ZERO, DVec2::X * 2.5),
            Self::Arc => (DVec2::ZERO, DVec2::NEG_Y * 2.5),
            Self::Box | Self::Zone | Self::Absorber => (DVec2::new(1.5, 1.0), DVec2::new(1.5, 1.0)),
            Self::Target => (DVec2::splat(1.5), DVec2::splat(1.5)),
            Self::Gem => (DVec2::ZERO, DVec2::X * 1.5),
            Self::Peg | Self::Marked | Self::Bolt | Self::Orbit | Self::Split => (DVec2::ZERO, DVec2::ZERO),
            Self::Wall | Self::Gate => (DVec2::X * 2.5, DVec2::X * 2.5),
            Self::Emitter | Self::Missile => (DVec2::ZERO, DVec2::X * 4.0),
        };
        self.spanning(point - back * unit, point + forth * unit, arena, snap).0
    }

    /// What a drag from one point to another places, and its figures.
    pub fn spanning(self, from: DVec2, to: DVec2, arena: DVec2, snap: Snap) -> (Item, String) {
        let (center, drag) = (snap.point(from), to - snap.point(from));
        let (radius, angle) = (snap.size(drag.length()), snap.angle(heading(drag)));
        let size = drag.abs().map(|side| snap.size(side));
        let middle = (center + drag.signum() * size / 2.0).map(tidy);
        let line = line_thickness(arena);
        let reflector = |shape, thickness| Item::Reflector(self.reflector(shape, thickness, center, drag, arena));
        let zone = |effect, role| {
            (
                Item::Zone(Zone { effect, role, ..Zone::new(self.name().to_lowercase(), middle, size) }),
                size_figures(size),
            )
        };
        let round = |shape, thickness| (reflector(shape, thickness), format!("radius {}", figure(radius)));
        let (shot, aim) = Self::shot(from, to, arena, snap);
        match self {
            Self::Circle | Self::Bumper => round(Shape::Circle { center, radius }, 0.0),
            Self::Ring => round(Shape::Circle { center, radius }, line.min(radius)),
            Self::Polygon => round(Shape::Polygon { center, radius, sides: 6, angle }, 0.0),
            Self::Arc => round(Shape::Arc { center, radius, angle, span: 120.0 }, line.min(radius)),
            Self::Box | Self::Brick => {
                (reflector(Shape::Box { center: middle, size, angle: 0.0 }, 0.0), size_figures(size))
            }
            Self::Wall | Self::Gate | Self::Bat => {
                let (to, thickness) = (snap.point(to), if self == Self::Bat { tidy(2.5 * line) } else { line });
                (reflector(Shape::Wall { from: center, to }, thickness), line_figures(to - center))
            }
            Self::Zone => zone(Effect::Watch, None),
            Self::Absorber => zone(Effect::Absorb, None),
            Self::Fitting(fitting) => fitting.spanning(center, to, speed(drag, snap), unit(arena), snap),
            Self::Target => zone(Effect::Absorb, Some(Role::Target)),
            Self::Gem => {
                let square = Zone::new(self.name().to_lowercase(), center, DVec2::splat(radius));
                (Item::Zone(Zone { angle: 45.0, role: Some(Role::Gem), ..square }), size_figures(DVec2::splat(radius)))
            }
            Self::Peg | Self::Marked | Self::Bolt | Self::Orbit | Self::Split => {
                (reflector(Shape::Circle { center, radius: PEG_RADIUS }, 0.0), String::new())
            }
            Self::Missile => (Item::Missile(shot), aim),
            Self::Emitter => {
                let still = Emitter::new(center, speed(drag, snap));
                let emitter =
                    Emitter { angle, radius: shot.radius, volleys: VOLLEYS, interval: VOLLEY_INTERVAL, ..still };
                (Item::Emitter(emitter), aim)
            }
        }
    }

    /// A reflector of this shape, with what makes it this piece. It was drawn by a `drag` from `start`.
    fn reflector(self, shape: Shape, thickness: f64, start: DVec2, drag: DVec2, arena: DVec2) -> Reflector {
        let name = if self.is_peg() { Self::Peg.name() } else { self.name() };
        let plain = Reflector { thickness, ..Reflector::new(name.to_lowercase(), shape) };
        match self {
            Self::Bumper => Reflector { restitution: LIVELY_RESTITUTION, kick: tidy(KICK * unit(arena)), ..plain },
            Self::Brick => Reflector { hits: Some(3), ..plain },
            Self::Gate => Reflector { one_way: true, ..plain },
            // Whether it points left or right, it starts by swinging up.
            Self::Bat => {
                let spin = 180_f64.copysign(drag.x);
                Reflector { pivot: Some(start), spin, swing: Some(60.0), restitution: LIVELY_RESTITUTION, ..plain }
            }
            _ if self.is_peg() => Reflector { hits: Some(1), restitution: 0.82, role: self.role(), ..plain },
            _ => plain,
        }
    }

    /// The shot that a drag from its start toward its target aims, and its figures. A longer drag is faster.
    pub fn shot(from: DVec2, to: DVec2, arena: DVec2, snap: Snap) -> (Shot, String) {
        let start = snap.point(from);
        let (angle, speed) = (snap.angle(heading(to - start)), speed(to - start, snap));
        let shot = Shot::new(start, reached(DVec2::ZERO, direction(angle) * speed));
        (Shot { radius: Self::missile_radius(arena), ..shot }, aim_figures(angle, speed))
    }

    /// Of a new emitter, or of a game's gun, which has a shot for each.
    pub fn volleys(is_gun: bool) -> u32 {
        if is_gun { 3 } else { VOLLEYS }
    }

    /// What the player's shots start as: like the commonest of the scene's own missiles, if it has any.
    pub fn ammunition(scene: &Scene) -> Shot {
        let entries = scene.missiles.iter().map(|shot| (shot.radius, shot.mass));
        let mut bodies: Vec<_> = entries.chain(scene.emitters.iter().map(|gun| (gun.radius, gun.mass))).collect();
        bodies.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.total_cmp(&one.1)));
        let plain = Shot { radius: Self::missile_radius(scene.arena.size), ..Shot::new(DVec2::ZERO, DVec2::ZERO) };
        let commonest = bodies.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len());
        commonest.map_or(plain.clone(), |alike| Shot { radius: alike[0].0, mass: alike[0].1, ..plain })
    }

    pub fn missile_radius(arena: DVec2) -> f64 {
        tidy(unit(arena) / 10.0)
    }
}

/// The thickness of a new wall or outline.
pub(super) fn line_thickness(arena: DVec2) -> f64 {
    tidy(unit(arena) / 5.0)
}

fn speed(drag: DVec2, snap: Snap) -> f64 {
    snap.size(drag.length() * SPEED_PER_UNIT)
}

/// What one unit is to the default arena. Sizes follow it, so that a scene in pixels gets pieces to suit.
pub(crate) fn unit(arena: DVec2) -> f64 {
    2.0 * Snap::to_grid(arena).step
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Choice, Edit};
    use crate::shape::ShapeKind;

    #[test]
    fn every_piece_can_be_converted_to_every_shape_and_saved() {
        let arena = Scene::default().arena.size;
        for piece in PaletteItem::all() {
            let Item::Reflector(placed) = piece.at(DVec2::ONE, arena, Snap::to_grid(arena)) else { continue };
            for &(word, kind) in ShapeKind::CHOICES {
                let (mut reflector, mut scene) = (placed.clone(), Scene::default());
                crate::editor::item::convert(&mut reflector, kind);
                scene.apply(Edit::Insert(0, Item::Reflector(reflector))).unwrap();
                assert_eq!(Scene::from_toml(&scene.to_toml(), "saved").unwrap(), scene, "{piece:?} as {word}");
            }
        }
    }
}
