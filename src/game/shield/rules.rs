//! What differs between the editions of the game. A kept run is played back under its own.

use glam::DVec2;

use super::ARENA;

/// Durations are in ticks, at 60 a second.
#[derive(Debug, PartialEq)]
pub struct Rules {
    /// What a run's scene is called, before its seed.
    prefix: &'static str,
    /// The calm before the first wave, and before each later one.
    pub opening_delay: u32,
    pub wave_delay: u32,
    /// From a wave's start to its first volley.
    pub first_wait: u32,
    /// A shield that has been up for less than this parries perfectly.
    pub perfect_window: u32,
    /// One that has been up for this long only blocks.
    pub parry_window: u32,
    /// The wait after a shield that met a shot. With none, it can go up afresh before it is down.
    pub recovery: u32,
    /// A shield that met nothing only blocks, if it goes up again within this long of being ready.
    pub rest: u32,
    /// How many degrees a perfectly parried shot may bend, to hit a turret.
    pub aim_assist: f64,
    /// How far short of an edge a missile's centre is taken to turn, by whoever aims a bank shot.
    pub bank_inset: f64,
    /// How much faster than it came a perfectly parried shot flies.
    pub perfect_boost: f64,
    /// How many turrets the first waves have.
    pub turrets: u32,
    /// Whether one of the first wave's stands behind a pillar, so that the player learns to move.
    pub has_lurker: bool,
    /// How many times as often a turret fires once it is the last, so that no wave ends in a wait.
    pub lone_haste: u32,
}

impl Rules {
    pub const CURRENT: Self = Self {
        prefix: "shield-2-",
        opening_delay: 1,
        wave_delay: 60,
        first_wait: 45,
        perfect_window: 5,
        parry_window: 13,
        recovery: 0,
        rest: 30,
        aim_assist: 15.0,
        bank_inset: 0.15,
        perfect_boost: 2.4,
        turrets: 3,
        has_lurker: true,
        lone_haste: 2,
    };

    const FIRST: Self = Self {
        prefix: "shield-",
        opening_delay: 100,
        wave_delay: 100,
        first_wait: 70,
        perfect_window: 8,
        parry_window: u32::MAX,
        recovery: 12,
        rest: 0,
        aim_assist: 0.0,
        bank_inset: 0.0,
        perfect_boost: 1.6,
        turrets: 2,
        has_lurker: false,
        lone_haste: 1,
    };

    /// Where to aim so as to reach `place` off the top edge, or off the bottom one if `side` is negative.
    pub(super) fn image(&self, place: DVec2, side: f64) -> DVec2 {
        place.with_y((ARENA.y - 2.0 * self.bank_inset).copysign(side) - place.y)
    }

    pub(super) fn scene_name(&self, seed: u64) -> String {
        format!("{}{seed}", self.prefix)
    }

    /// The rules and the seed of the run whose scene has this name.
    pub(super) fn of_scene(name: &str) -> Option<(&'static Self, u64)> {
        let editions = [&Self::CURRENT, &Self::FIRST];
        editions.into_iter().find_map(|rules| Some((rules, name.strip_prefix(rules.prefix)?.parse().ok()?)))
    }
}
