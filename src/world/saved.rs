//! What a run has made of a world, beyond its scene.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Badges, Clock, Counts, Layers, Scoreboard, Space, Standings, World};
use crate::scene::Scene;

/// All that cannot be worked out again from the scene.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedWorld {
    clock: Clock,
    layers: Layers,
    standings: Standings,
    counts: Counts,
    #[serde(default)]
    scoreboard: Scoreboard,
    #[serde(default)]
    badges: Badges,
}

impl World {
    pub(crate) fn saved(&self) -> SavedWorld {
        let (layers, standings) = (Layers::clone(&self.layers), Standings::clone(&self.standings));
        let (scoreboard, badges) = (Scoreboard::clone(&self.scoreboard), Badges::clone(&self.badges));
        SavedWorld { clock: self.clock, layers, standings, counts: Counts::clone(&self.counts), scoreboard, badges }
    }

    /// `None` if it was saved with another scene.
    pub(crate) fn restored(scene: Scene, saved: SavedWorld) -> Option<Self> {
        let SavedWorld { clock, layers, standings, counts, scoreboard, badges } = saved;
        let fits = scoreboard.reactions.len() == scene.reactions.len();
        let (count, fresh) = (scene.reflectors.len() as u32, Self::new(scene));
        let mut world = Self {
            clock,
            layers: layers.into(),
            standings: standings.into(),
            counts: counts.into(),
            scoreboard: scoreboard.into(),
            badges: badges.into(),
            ..fresh
        };
        (fits && world.reflector_id(count).is_none() && (count == 0 || world.reflector_id(count - 1).is_some())).then(
            || {
                let colliders = (0..count).map(|index| world.collider_for(index)).collect();
                world.space = Arc::new(Space::new(colliders, &world.scene));
                world.renew_sensors();
                world
            },
        )
    }
}
