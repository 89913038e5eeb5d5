//! The arcade game: a player, a shield, and waves of turrets. It runs under the plain trigger rule, which is the
//! reflect skill as games write it, and every move is an action on a timeline, so a run is an ordinary replay.

mod field;
mod player;
mod turret;
mod wave;

use std::collections::BTreeMap;

use glam::DVec2;
use rand::SeedableRng;
use rand_pcg::Pcg32;

pub use field::Team;
pub use player::{Controls, Player, Score, ShieldState};
pub use turret::{Turret, TurretKind};

use self::field::{ARENA, Body, Playfield};
use super::{Cue, CueKind};
use crate::geometry::reflect_by_doubling;
use crate::replay::Timeline;
use crate::sim::SimulationError;
use crate::world::EventKind;

/// Ticks of calm before a wave.
const WAVE_DELAY: u32 = 100;
/// A reflected missile flies this much faster than it came, and survives this many bounces.
const RETURN_BOOST: f64 = 1.6;
const RETURN_BOUNCES: u32 = 3;

/// One run of the game.
pub struct Arcade {
    field: Playfield,
    random: Pcg32,
    pub player: Player,
    pub turrets: Vec<Turret>,
    pub score: Score,
    /// The wave in play or just cleared, from 1; 0 before the first.
    pub wave: u32,
    /// Ticks until the next wave, while there is no turret.
    wave_timer: u32,
    projectiles: BTreeMap<u32, Projectile>,
}

/// What the game knows of a missile.
#[derive(Clone, Copy)]
struct Projectile {
    team: Team,
    bounces: u32,
    max_bounces: u32,
    perfect: bool,
}

impl Arcade {
    /// The same seed and the same controls give the same run.
    pub fn new(seed: u64) -> Result<Self, SimulationError> {
        let player = Player::new();
        Ok(Self {
            field: Playfield::new(seed, &player)?,
            random: Pcg32::seed_from_u64(seed),
            player,
            turrets: Vec::new(),
            score: Score::default(),
            wave: 0,
            wave_timer: WAVE_DELAY,
            projectiles: BTreeMap::new(),
        })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.field.timeline
    }

    /// The kind of turret that this wave brings in, if any.
    pub fn newcomer(&self) -> Option<TurretKind> {
        wave::newcomer(self.wave)
    }

    pub fn is_over(&self) -> bool {
        self.player.lives == 0
    }

    /// Which team a missile is on.
    pub fn team(&self, missile: u32) -> Option<Team> {
        self.projectiles.get(&missile).map(|projectile| projectile.team)
    }

    /// Where the shield would meet the nearest missile that it can reflect, and the heading that it would give it.
    pub fn next_parry(&self) -> Option<(DVec2, DVec2)> {
        let missiles = self.timeline().simulation().missiles().into_iter();
        let contacts =
            missiles.filter(|missile| self.team(missile.id) == Some(Team::Reflectable)).filter_map(|missile| {
                let (heading, offset) = (missile.velocity.try_normalize()?, self.player.position - missile.position);
                let (ahead, aside, reach) =
                    (offset.dot(heading), offset.perp_dot(heading), ShieldState::RADIUS + missile.radius);
                let distance = (ahead - (reach * reach - aside * aside).max(0.0).sqrt()).max(0.0);
                (ahead > 0.0 && aside.abs() < reach).then_some((
                    distance,
                    missile.position + heading * distance,
                    heading,
                ))
            });
        let (_, contact, heading) = contacts.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((contact, reflect_by_doubling(heading, contact, self.player.position)))
    }

    /// Makes one tick.
    pub fn step(&mut self, controls: Controls) -> Result<Vec<Cue>, SimulationError> {
        let mut cues = Vec::new();
        if !self.is_over() {
            self.move_player(controls, &mut cues)?;
            self.advance_wave(&mut cues)?;
            self.fire_turrets(&mut cues)?;
        }
        self.field.timeline.step()?;
        // Resolving a bounce can take a body away and renumber the rest, so all are looked up first.
        let bounces = self.timeline().events().iter().filter(|event| event.kind == EventKind::Bounce);
        let mut bounces: Vec<_> = bounces.map(|event| self.field.bounce(event)).collect();
        bounces.sort_by_key(|bounce| bounce.body != Body::Shield);
        for bounce in bounces {
            self.resolve(&bounce, &mut cues)?;
        }
        Ok(cues)
    }

    fn move_player(&mut self, controls: Controls, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        self.player.steer(controls, |position| self.field.nearest_free(position));
        if self.player.shield == (ShieldState::Raised { ticks: 0 }) {
            cues.push(Cue::at(self.player.position, CueKind::ShieldRaised));
        }
        self.field.follow(&self.player)
    }

    fn advance_wave(&mut self, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        if !self.turrets.is_empty() {
            return Ok(());
        }
        self.wave_timer -= 1;
        if self.wave_timer == 0 {
            (self.wave, self.wave_timer) = (self.wave + 1, WAVE_DELAY);
            self.turrets = wave::spawn(self.wave, &mut self.random);
            for turret in &self.turrets {
                self.field.add_turret(turret.post, turret.body.clone(), turret.armour())?;
            }
            cues.push(Cue::at(DVec2::ZERO, CueKind::WaveStarted));
        }
        Ok(())
    }

    fn fire_turrets(&mut self, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        let time = self.timeline().simulation().world().time();
        for turret in &mut self.turrets {
            let volley = turret.tick(time, self.player.position);
            cues.extend(
                volley.first().map(|(_, from, velocity)| Cue::at(*from, CueKind::Fired).along(velocity.normalize())),
            );
            for (team, position, velocity) in volley {
                let projectile = Projectile { team, bounces: 0, max_bounces: turret.kind.banks(), perfect: false };
                self.projectiles.insert(self.field.fire(team, position, velocity)?, projectile);
            }
        }
        Ok(())
    }

    fn resolve(&mut self, bounce: &field::Hit, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        let Some(projectile) = self.projectiles.get_mut(&bounce.missile) else { return Ok(()) };
        projectile.bounces += 1;
        let projectile = *projectile;
        let spent = projectile.bounces > projectile.max_bounces;
        let (kind, removed) = match bounce.body {
            Body::Shield => (self.parry(bounce)?, true),
            Body::Player => (self.hurt(), true),
            Body::Turret(post) if self.turrets.iter().any(|turret| turret.post == post) => {
                let kind = self.strike(post, projectile)?;
                // A missile flies on from a kill, to make another; anything that survives it stops it.
                (kind, spent || matches!(kind, CueKind::Scored { destroyed: false, .. }))
            }
            _ if spent => (CueKind::Spent, true),
            _ => (CueKind::Bounced { chain: projectile.bounces }, false),
        };
        cues.push(Cue::at(bounce.position, kind).along(bounce.normal));
        if kind == CueKind::Hurt && self.is_over() {
            cues.push(Cue::at(self.player.position, CueKind::Lost));
        }
        if removed {
            self.projectiles.remove(&bounce.missile);
            self.field.remove(bounce.missile)?;
        }
        Ok(())
    }

    /// A missile cannot change its layer, so a friendly one takes its place.
    fn parry(&mut self, bounce: &field::Hit) -> Result<CueKind, SimulationError> {
        let perfect = self.player.parry();
        let missile = self.field.fire(Team::Friendly, bounce.position, bounce.velocity * RETURN_BOOST)?;
        self.projectiles
            .insert(missile, Projectile { team: Team::Friendly, bounces: 0, max_bounces: RETURN_BOUNCES, perfect });
        Ok(CueKind::Parried { perfect })
    }

    fn hurt(&mut self) -> CueKind {
        if !self.player.hurt() {
            return CueKind::Spent;
        }
        self.score.break_streak();
        CueKind::Hurt
    }

    fn strike(&mut self, post: usize, projectile: Projectile) -> Result<CueKind, SimulationError> {
        self.turrets.iter_mut().filter(|turret| turret.post == post).for_each(|turret| turret.health -= 1);
        let fallen = self.turrets.extract_if(.., |turret| turret.health == 0).next();
        if let Some(turret) = &fallen {
            self.field.remove_turret(post)?;
            if turret.kind == TurretKind::Boss {
                self.player.gain_life();
            }
        }
        let points = self.score.hit(projectile.perfect, projectile.bounces - 1);
        Ok(CueKind::Scored { points, destroyed: fallen.is_some() })
    }
}

#[cfg(test)]
mod tests;
