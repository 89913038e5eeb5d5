//! What a sweep's shots are fired at.

use std::str::FromStr;

use glam::DVec2;

use crate::geometry::direction;
use crate::scene::{Choice, Reflector, Shape};

/// The most degrees from the normal at which a shot meets a flat target.
const STEEPEST: f64 = 75.0;

/// It is centred on the origin. A flat one stands along y, and is shot at from -x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    Shield,
    Wall,
    /// Two bricks that meet on the x axis.
    Seam,
}

/// How a shot first touches a target.
pub(crate) struct Aim {
    /// The shot's centre then.
    pub contact: DVec2,
    pub normal: DVec2,
    pub heading: DVec2,
    /// How far its line goes on before it has been through.
    pub chord: f64,
}

impl Choice for Target {
    const CHOICES: &[(&str, Self)] = &[("shield", Self::Shield), ("wall", Self::Wall), ("seam", Self::Seam)];

    fn label(self) -> &'static str {
        match self {
            Self::Shield => "A round shield",
            Self::Wall => "A thin wall",
            Self::Seam => "The seam of two bricks",
        }
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::CHOICES.iter().find(|(word, _)| word.eq_ignore_ascii_case(name.trim()));
        found.map(|&(_, target)| target).ok_or_else(|| "use shield, wall or seam".into())
    }
}

impl Target {
    /// In words. `radius` is a shield's, or half the thickness of a flat one, here and below.
    pub fn described(self, radius: f64) -> String {
        match self {
            Self::Shield => format!("a circle of radius {radius}"),
            Self::Wall => format!("a wall {} thick", 2.0 * radius),
            Self::Seam => format!("the seam of two bricks {} thick", 2.0 * radius),
        }
    }

    /// What a tick's travel is measured against, in words.
    pub fn reach(self) -> &'static str {
        if self == Self::Shield { "the sum of the radii" } else { "the shot's radius plus half the thickness" }
    }

    /// A flat one is `length` long.
    pub fn reflectors(self, radius: f64, length: f64) -> Vec<Reflector> {
        let slab = |name, y: f64, length| {
            Reflector::new(
                name,
                Shape::Box { center: DVec2::Y * y, size: DVec2::new(2.0 * radius, length), angle: 0.0 },
            )
        };
        match self {
            Self::Shield => vec![Reflector::new("circle", Shape::Circle { center: DVec2::ZERO, radius })],
            Self::Wall => vec![slab("wall", 0.0, length)],
            Self::Seam => vec![slab("lower", -length / 4.0, length / 2.0), slab("upper", length / 4.0, length / 2.0)],
        }
    }

    /// The shot that is `aside` of straight on, from -1 to 1. `turn`, from 0 to 1, picks the side of a shield that it
    /// comes from, or how it straddles a seam.
    pub fn aim(self, radius: f64, missile_radius: f64, aside: f64, turn: f64) -> Aim {
        let reach = missile_radius + radius;
        if self == Self::Shield {
            let (heading, half_chord) = (direction(360.0 * turn), (1.0 - aside * aside).sqrt());
            let normal = heading.rotate(DVec2::new(-half_chord, aside));
            return Aim { contact: normal * reach, normal, heading, chord: 2.0 * half_chord * reach };
        }
        let (contact, heading) = (DVec2::new(-reach, (2.0 * turn - 1.0) * missile_radius), direction(STEEPEST * aside));
        Aim { contact, normal: DVec2::NEG_X, heading, chord: 2.0 * reach / heading.x }
    }
}
