//! The arcade game: a player, a shield, and waves of turrets. It runs under the plain trigger rule, which is the
//! reflect skill as games write it, and every move is an action on a timeline, so a run is an ordinary replay.

#[cfg(test)]
mod bots;
mod field;
mod player;
mod rerun;
mod rules;
mod seed;
mod turret;
mod wave;

use std::collections::BTreeMap;

use glam::DVec2;
use rand::SeedableRng;
use rand_pcg::Pcg32;

pub use field::{ARENA, Team};
pub use player::{Controls, Player, Score, ShieldState, Timing};
pub use rerun::{Rerun, RerunError};
pub use seed::{SEEDS, parse_seed};
pub use turret::{Turret, TurretKind};

use self::field::{Body, Playfield};
use self::player::Move;
use self::rules::Rules;
use super::{Cue, CueKind};
use crate::geometry::{direction, reflect_by_doubling, turn_between};
use crate::replay::Timeline;
use crate::sim::SimulationError;
use crate::world::EventKind;

/// A reflected missile flies this much faster than it came, and survives this many bounces.
const RETURN_BOOST: f64 = 1.6;
const RETURN_BOUNCES: u32 = 3;

/// One run of the game.
pub struct Arcade {
    pub seed: u64,
    rules: &'static Rules,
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
    /// Shots fired or parried so far.
    launches: u64,
    /// What the player has done in each tick.
    moves: Vec<Move>,
}

/// What the game knows of a missile.
#[derive(Clone, Copy)]
struct Projectile {
    team: Team,
    bounces: u32,
    max_bounces: u32,
    perfect: bool,
    /// The tick in which it was parried, if it was.
    parried: Option<u64>,
    /// How many were fired or parried before it. A tick's hits score in this order.
    serial: u64,
}

/// How the shield would meet a shot, were the player to stand still.
pub struct Approach {
    /// How far the shot has to fly until then.
    pub distance: f64,
    /// What would come of raising the shield now.
    pub timing: Timing,
    pub contact: DVec2,
    /// The way that a parry would send it.
    pub heading: DVec2,
}

impl Approach {
    /// Whether it is about time to raise the shield.
    pub fn is_near(&self) -> bool {
        self.distance < 2.0 * ShieldState::RADIUS
    }
}

impl Arcade {
    /// The same seed and the same controls give the same run.
    pub fn new(seed: u64) -> Result<Self, SimulationError> {
        Self::under(&Rules::CURRENT, seed)
    }

    /// The same waves under the same rules, from the start.
    pub fn restarted(&self) -> Result<Self, SimulationError> {
        Self::under(self.rules, self.seed)
    }

    fn under(rules: &'static Rules, seed: u64) -> Result<Self, SimulationError> {
        let player = Player::new(rules);
        Ok(Self {
            seed,
            rules,
            field: Playfield::new(rules.scene_name(seed), &player)?,
            random: Pcg32::seed_from_u64(seed),
            player,
            turrets: Vec::new(),
            score: Score::default(),
            wave: 0,
            wave_timer: rules.opening_delay,
            projectiles: BTreeMap::new(),
            launches: 0,
            moves: Vec::new(),
        })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.field.timeline
    }

    /// The run so far in a few bytes, from which [`Rerun::of_inputs`] plays it again.
    pub fn inputs(&self) -> String {
        rerun::to_text(&self.rules.scene_name(self.seed), &self.moves)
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

    /// Whether a pillar stands between the player and every turret.
    pub fn is_in_cover(&self) -> bool {
        let is_hidden = |turret: &Turret| field::is_screened(turret.body.shape.pivot(), self.player.position);
        !self.turrets.is_empty() && self.turrets.iter().all(is_hidden)
    }

    /// That of the nearest shot that the shield can parry.
    pub fn approach(&self) -> Option<Approach> {
        let (simulation, center) = (self.timeline().simulation(), self.player.position);
        let shots =
            simulation.missiles().into_iter().filter(|missile| self.team(missile.id) == Some(Team::Reflectable));
        let approaches = shots.filter_map(|shot| {
            let (heading, offset) = (shot.velocity.try_normalize()?, center - shot.position);
            let (ahead, aside, reach) =
                (offset.dot(heading), offset.perp_dot(heading), ShieldState::RADIUS + shot.radius);
            let distance = (ahead - (reach * reach - aside * aside).max(0.0).sqrt()).max(0.0);
            let contact = shot.position + heading * distance;
            let ticks = distance / shot.velocity.length() / simulation.world().dt();
            (ahead > 0.0 && aside.abs() < reach && !field::is_screened(shot.position, contact)).then(|| Approach {
                distance,
                timing: self.player.timing_after(ticks as u32),
                contact,
                heading: reflect_by_doubling(heading, contact, center),
            })
        });
        approaches.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Makes one tick.
    pub fn step(&mut self, controls: Controls) -> Result<Vec<Cue>, SimulationError> {
        self.advance(self.player.plan(controls, |position| self.field.nearest_free(position)))
    }

    fn advance(&mut self, next: Move) -> Result<Vec<Cue>, SimulationError> {
        let mut cues = Vec::new();
        if !self.is_over() {
            self.move_player(next, &mut cues)?;
            self.advance_wave(&mut cues)?;
            self.fire_turrets(&mut cues)?;
        }
        self.field.timeline.step()?;
        // Resolving a bounce can take a body away, so all are looked up first.
        let bounces = self.timeline().events().iter().filter(|event| event.kind == EventKind::Bounce);
        let mut bounces: Vec<_> = bounces.map(|event| self.field.bounce(event)).collect();
        let serial = |bounce: &field::Hit| self.projectiles.get(&bounce.missile).map(|projectile| projectile.serial);
        bounces.sort_by_key(|bounce| (bounce.body != Body::Shield, serial(bounce)));
        for bounce in bounces {
            self.resolve(&bounce, &mut cues)?;
        }
        Ok(cues)
    }

    fn move_player(&mut self, next: Move, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        self.player.make(next);
        self.moves.push(Move { raise: self.player.shield.has_just_risen(), ..next });
        if self.player.shield.has_just_risen() {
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
            (self.wave, self.wave_timer) = (self.wave + 1, self.rules.wave_delay);
            self.turrets = wave::spawn(self.wave, self.rules, &mut self.random);
            for turret in &self.turrets {
                self.field.add_turret(turret.post, turret.body.clone(), turret.armour())?;
            }
            cues.push(Cue::at(DVec2::ZERO, CueKind::WaveStarted));
        }
        Ok(())
    }

    fn fire_turrets(&mut self, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        let time = self.timeline().simulation().world().time();
        let haste = match &self.turrets[..] {
            [last] if last.kind != TurretKind::Boss => self.rules.lone_haste,
            _ => 1,
        };
        for turret in &mut self.turrets {
            let volley = turret.tick(time, haste, self.player.position);
            cues.extend(
                volley.first().map(|(_, from, velocity)| Cue::at(*from, CueKind::Fired).along(velocity.normalize())),
            );
            for (team, position, velocity) in volley {
                self.launches += 1;
                let (max_bounces, serial) = (turret.kind.banks(), self.launches);
                let projectile = Projectile { team, bounces: 0, max_bounces, perfect: false, parried: None, serial };
                self.projectiles.insert(self.field.fire(team, position, velocity)?, projectile);
            }
        }
        Ok(())
    }

    fn resolve(&mut self, bounce: &field::Hit, cues: &mut Vec<Cue>) -> Result<(), SimulationError> {
        // What else a parried shot met in the same tick, it met as an enemy's.
        let now = Some(self.timeline().tick());
        let Some(projectile) = self.projectiles.get_mut(&bounce.missile).filter(|it| it.parried != now) else {
            return Ok(());
        };
        projectile.bounces += 1;
        let projectile = *projectile;
        let spent = projectile.bounces > projectile.max_bounces;
        let (kind, removed) = match bounce.body {
            Body::Shield => self.parry(bounce).map(|kind| (kind, kind == CueKind::Blocked))?,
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
        if matches!(kind, CueKind::Scored { .. }) && self.turrets.is_empty() {
            cues.push(Cue::at(bounce.position, CueKind::Target));
        }
        if removed {
            self.projectiles.remove(&bounce.missile);
            self.field.remove(bounce.missile)?;
        }
        Ok(())
    }

    fn parry(&mut self, bounce: &field::Hit) -> Result<CueKind, SimulationError> {
        let (perfect, velocity) = match self.player.meet_shot() {
            Timing::Perfect => (true, self.assisted(bounce.position, bounce.velocity * self.rules.perfect_boost)),
            Timing::Good => (false, bounce.velocity * RETURN_BOOST),
            Timing::Early => return Ok(CueKind::Blocked),
        };
        self.field.send_back(bounce.missile, bounce.position, velocity)?;
        self.launches += 1;
        let (max_bounces, parried, serial) = (self.return_bounces(), Some(self.timeline().tick()), self.launches);
        let friendly = Projectile { team: Team::Friendly, bounces: 0, max_bounces, perfect, parried, serial };
        self.projectiles.insert(bounce.missile, friendly);
        Ok(CueKind::Parried { perfect })
    }

    /// No stray shot may do away with the lurker, or the player would not have to move.
    fn return_bounces(&self) -> u32 {
        if self.rules.has_lurker && self.wave == 1 { 0 } else { RETURN_BOUNCES }
    }

    /// `velocity`, bent to meet a turret if it nearly would: straight, or off the top or bottom edge.
    fn assisted(&self, from: DVec2, velocity: DVec2) -> DVec2 {
        let (time, speed) = (self.timeline().simulation().world().time(), velocity.length());
        let aims = self.turrets.iter().flat_map(|turret| {
            let flight = turret.body.pose(time).origin.distance(from) / speed;
            let place = turret.body.pose(time + flight).origin;
            let images = [1.0, -1.0].map(|side| self.rules.image(place, side));
            images.into_iter().filter(|_| self.return_bounces() > 0).chain([place])
        });
        let bends = aims.filter(|&aim| !field::is_screened(from, aim)).map(|aim| turn_between(velocity, aim - from));
        let bend = bends.filter(|bend| bend.abs() < self.rules.aim_assist).min_by(|a, b| a.abs().total_cmp(&b.abs()));
        bend.map_or(velocity, |bend| direction(bend).rotate(velocity))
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
