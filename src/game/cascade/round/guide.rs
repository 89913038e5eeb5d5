//! Where the next ball would go.

use glam::DVec2;

use super::Round;
use crate::cast::Hit;
use crate::game::cascade::ball::bolt_speed;
use crate::game::cascade::{Aim, Power};

/// The guide shows at most this many seconds of a flight.
const GUIDE_SECONDS: f64 = 3.0;

/// The start of a shot's path.
pub struct Guide {
    pub velocity: DVec2,
    pub seconds: f64,
    /// What it bounces off then.
    pub hit: Option<Hit>,
}

impl Round {
    /// The flatter of the two aims that take the next ball through `point`. If that is out of reach, straight at it.
    pub fn aim_through(&self, point: DVec2) -> Aim {
        let (offset, gravity) = (point - self.board.gun().position, self.board.scene().gravity);
        // |offset - gravity t² / 2| = speed t, which is a quadratic in t².
        let sum = self.next_speed() * self.next_speed() + offset.dot(gravity);
        let discriminant = sum * sum - gravity.length_squared() * offset.length_squared();
        let time_squared = 2.0 * (sum - discriminant.sqrt()) / gravity.length_squared();
        Aim::along(if time_squared > 0.0 { offset - gravity * time_squared / 2.0 } else { offset })
    }

    /// Where the next ball would go, as far as its first bounce. For a bolt, as far as the wall.
    pub fn guide(&self, aim: Aim) -> Guide {
        let (gun, velocity) = (self.board.gun(), aim.direction() * self.next_speed());
        if self.powers.front() == Some(&Power::Bolt) {
            let arena = self.board.scene().arena.bounds();
            let seconds = arena.clip(gun.position, gun.position + velocity).map_or(0.0, |(_, leaves)| leaves);
            return Guide { velocity, seconds, hit: None };
        }
        let hit = self.table.simulation.cast(&self.board.shot(gun.position, velocity), GUIDE_SECONDS).ok().flatten();
        Guide { velocity, seconds: hit.map_or(GUIDE_SECONDS, |hit| hit.time), hit }
    }

    fn next_speed(&self) -> f64 {
        if self.powers.front() == Some(&Power::Bolt) { bolt_speed(&self.board) } else { self.board.gun().speed }
    }
}
