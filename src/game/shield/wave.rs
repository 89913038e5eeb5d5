//! Which turrets make up each wave.

use glam::DVec2;
use rand::RngCore;

use super::Rules;
use super::TurretKind::{self, Banker, Boss, Fan, Knight, Lancer, Rover, Sentry};
use super::turret::Turret;

/// Each kind, with the wave that brings it in.
const DEBUTS: [(TurretKind, u32); 6] = [(Sentry, 1), (Fan, 2), (Lancer, 3), (Banker, 4), (Rover, 6), (Knight, 7)];
const BOSS_EVERY: u32 = 5;
const BOSS_POST: DVec2 = DVec2::new(0.0, 5.5);
/// Each is hidden from the middle by a pillar.
const LURKER_POSTS: [DVec2; 2] = [DVec2::new(-12.5, 0.0), DVec2::new(12.5, 0.0)];
const POSTS: [[f64; 2]; 9] = [
    [-12.5, 6.0],
    [-6.5, 6.5],
    [6.5, 6.5],
    [12.5, 6.0],
    [-12.5, -6.0],
    [-6.5, -6.5],
    [0.0, -6.5],
    [6.5, -6.5],
    [12.5, -6.0],
];
const MAX_TURRETS: u32 = 7;
/// Each wave is this much quicker than the first, up to a limit.
const PACE_PER_WAVE: f64 = 0.04;
const MAX_PACE: f64 = 1.9;
/// Ticks between the first volleys of two turrets; more stand closer in time.
const STAGGER: u32 = 130;

/// The kind that a wave brings in, if any.
pub fn newcomer(wave: u32) -> Option<TurretKind> {
    DEBUTS.into_iter().chain([(Boss, BOSS_EVERY)]).find(|&(_, debut)| debut == wave).map(|(kind, _)| kind)
}

/// The turrets of a wave, numbered from 1.
pub fn spawn(wave: u32, rules: &'static Rules, random: &mut impl RngCore) -> Vec<Turret> {
    // A plain remainder, unlike `rand`'s ranges, is the same on 32-bit platforms and in every version.
    let mut pick = |count: usize| random.next_u32() as usize % count;
    let pace = (1.0 + PACE_PER_WAVE * f64::from(wave - 1)).min(MAX_PACE);
    let known: Vec<_> = DEBUTS.iter().filter(|(_, debut)| *debut <= wave).collect();
    let mut turrets = Vec::new();
    let mut count = rules.turrets + wave / 3;
    if wave.is_multiple_of(BOSS_EVERY) {
        turrets.push(Turret::new(Boss, POSTS.len(), BOSS_POST, pace, rules.first_wait, rules));
        count = wave / BOSS_EVERY - 1;
    }
    let mut debutant = newcomer(wave).filter(|&kind| kind != Boss);
    let mut free: Vec<usize> = (0..POSTS.len()).collect();
    for index in 0..count.min(MAX_TURRETS) {
        let kind = debutant.take().unwrap_or_else(|| known[pick(known.len())].0);
        let post = free.swap_remove(pick(free.len()));
        let wait = rules.first_wait + STAGGER * turrets.len() as u32 * 2 / count.max(2);
        let lurks = rules.has_lurker && wave == 1 && index + 1 == count;
        let place = if lurks { LURKER_POSTS[pick(LURKER_POSTS.len())] } else { POSTS[post].into() };
        turrets.push(Turret::new(kind, post, place, pace, wait, rules));
    }
    turrets
}
