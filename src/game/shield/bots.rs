//! Bots that play the game, to hold its balance: timing must pay, and tapping blindly must not.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Arcade, Controls, Player, Rules, ShieldState, Team, TurretKind, field};
use crate::geometry::{direction, turn_between};

/// Every bot has two minutes.
const TICKS: u64 = 7200;
const TICKS_A_SECOND: f64 = 60.0;
/// A hand changes keys, or taps again, no sooner than this.
const HAND_TICKS: u64 = 6;

/// The limits of a player who watches the shots.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    /// It sees the field as it was so many seconds ago.
    reaction: f64,
    /// The standard deviation, in seconds, of its error in judging when a shot will come.
    error: f64,
    /// The share of shots that it does not notice.
    lapses: f64,
}

pub const PRACTISED: Eye = Eye { reaction: 0.2, error: 0.04, lapses: 0.02 };
const BEGINNER: Eye = Eye { reaction: 0.35, error: 0.11, lapses: 0.1 };

/// A shot on the screen. Its velocity is in units a tick.
#[derive(Clone, Copy)]
struct Shot {
    id: u32,
    is_round: bool,
    position: DVec2,
    velocity: DVec2,
}

/// What the screen shows.
struct Sight {
    shots: Vec<Shot>,
    turrets: Vec<(TurretKind, DVec2)>,
}

impl Sight {
    fn of(arcade: &Arcade) -> Self {
        let simulation = arcade.timeline().simulation();
        let shots = simulation.missiles().into_iter().filter_map(|missile| {
            let team = arcade.team(missile.id).filter(|&team| team != Team::Friendly)?;
            let (position, velocity) = (missile.position, missile.velocity / TICKS_A_SECOND);
            Some(Shot { id: missile.id, is_round: team == Team::Reflectable, position, velocity })
        });
        let time = simulation.world().time();
        let turrets = arcade.turrets.iter().map(|turret| (turret.kind, turret.body.pose(time).origin));
        Self { shots: shots.collect(), turrets: turrets.collect() }
    }

    /// Whether there is a turret to hit from `place`, and none too near to react to.
    fn is_good_place(&self, place: DVec2) -> bool {
        let is_far = |&(kind, at): &(_, DVec2)| at.distance(place) > if kind == TurretKind::Boss { 8.0 } else { 5.5 };
        let is_open = |&(kind, at): &(_, DVec2)| {
            let is_armoured = kind == TurretKind::Knight && turn_between(place - at, -at).abs() < 60.0;
            let image = |of| if kind == TurretKind::Banker { Rules::CURRENT.image(of, -at.y) } else { of };
            !is_armoured && !field::is_screened(at, image(place)) && !field::is_screened(place, image(at))
        };
        let is_clear = !field::is_screened(place, place);
        is_clear && self.turrets.iter().all(is_far) && self.turrets.iter().any(is_open)
    }
}

/// Parries as a shot reaches the shield, steps out of the way of darts, and walks in eight directions.
pub fn watcher(eye: Eye, seed: u64) -> impl FnMut(&Arcade) -> Controls {
    let mut random = Pcg32::seed_from_u64(!seed);
    let (mut sights, mut errors, mut answered) = (VecDeque::new(), BTreeMap::new(), BTreeSet::new());
    let (mut heading, mut next_tap) = (DVec2::ZERO, 0);
    move |arcade| {
        let (tick, player) = (arcade.timeline().tick(), &arcade.player);
        sights.push_back(Sight::of(arcade));
        if sights.len() as f64 <= eye.reaction * TICKS_A_SECOND {
            return Controls::default();
        }
        let mut sight = sights.pop_front().unwrap();
        sight.shots.retain_mut(|shot| {
            let error: &mut Option<f64> = errors.entry(shot.id).or_insert_with(|| {
                let normal = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
                (!random.random_bool(eye.lapses)).then_some(eye.error * normal)
            });
            shot.position += shot.velocity * (eye.reaction + error.unwrap_or(0.0)) * TICKS_A_SECOND;
            error.is_some()
        });
        if tick.is_multiple_of(HAND_TICKS) {
            heading = way_to_go(&sight, player);
        }
        let due = sight.shots.iter().filter(|shot| {
            let offset = player.position - shot.position;
            shot.is_round && offset.length() < ShieldState::RADIUS + 0.3 && offset.dot(shot.velocity) > 0.0
        });
        let raise = due.filter(|shot| answered.insert(shot.id)).count() > 0 && tick >= next_tap;
        if raise {
            next_tap = tick + HAND_TICKS;
        }
        Controls { heading, raise }
    }
}

/// The best way to take a short step.
fn way_to_go(sight: &Sight, player: &Player) -> DVec2 {
    const STEP_TICKS: u32 = 9;
    const FORESIGHT_TICKS: u32 = 36;
    let here = player.position;
    let is_incoming = |shot: &Shot| {
        let (offset, heading) = (here - shot.position, shot.velocity.normalize());
        shot.is_round && offset.dot(heading) > 0.0 && offset.perp_dot(heading).abs() < 0.5
    };
    let stays = sight.is_good_place(here)
        || sight.shots.iter().any(|shot| is_incoming(shot) && !field::is_screened(shot.position, here));
    let places = (-7..=7).flat_map(|x| (-4..=4).map(move |y| DVec2::new(x.into(), y.into()) * 2.0));
    let nearer = |a: &DVec2, b: &DVec2| a.distance(here).total_cmp(&b.distance(here));
    let goal = if stays { None } else { places.filter(|&place| sight.is_good_place(place)).min_by(nearer) };
    let is_helpless = matches!(player.shield, ShieldState::Cooling { .. });
    let cost = |heading: DVec2| {
        let after = |ticks: u32| here + heading * Player::STRIDE * f64::from(ticks.min(STEP_TICKS));
        let gap = |shot: &Shot, ticks| after(ticks).distance(shot.position + shot.velocity * f64::from(ticks));
        let threats = sight.shots.iter().filter(|shot| !shot.is_round || is_helpless);
        let gaps = threats.map(|shot| (3..FORESIGHT_TICKS).map(|ticks| gap(shot, ticks)).fold(1.0, f64::min));
        let is_blocked = !field::is_screened(here, here) && field::is_screened(here, after(STEP_TICKS));
        100.0 * gaps.map(|gap| 1.0 - gap).sum::<f64>()
            + after(STEP_TICKS / 2).distance(goal.unwrap_or(here))
            + 0.3 * (after(STEP_TICKS).abs() / DVec2::new(15.0, 8.5)).max_element()
            + if is_blocked { 5.0 } else { 0.0 }
    };
    let headings = (0..8).map(|eighth| direction(45.0 * f64::from(eighth))).chain([DVec2::ZERO]);
    headings.map(|heading| (cost(heading), heading)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gait {
    Still,
    /// A new way, or a stop, twice a second.
    Wandering,
    /// Steps aside at the start, out of the pillars' line, and then stands.
    Sidestep,
}

/// Taps every `period` ticks, whatever the field holds. A period of 1 is a held key.
fn blind(period: u64, gait: Gait, seed: u64) -> impl FnMut(&Arcade) -> Controls {
    let mut random = Pcg32::seed_from_u64(!seed);
    let (phase, mut heading) = (random.random_range(0..period), DVec2::ZERO);
    move |arcade| {
        let tick = arcade.timeline().tick();
        heading = match gait {
            Gait::Wandering if !tick.is_multiple_of(30) => heading,
            Gait::Wandering if random.random() => direction(45.0 * f64::from(random.random_range(0..8))),
            Gait::Sidestep if tick < 19 => DVec2::Y,
            _ => DVec2::ZERO,
        };
        Controls { heading, raise: tick % period == phase }
    }
}

/// What came of one bot's runs. All but the points are shares of them.
#[derive(Debug, Default)]
struct Record {
    mean_points: f64,
    cleared_wave_1: f64,
    beat_the_boss: f64,
}

fn record<Bot: FnMut(&Arcade) -> Controls>(seeds: u64, bot: impl Fn(u64) -> Bot) -> Record {
    let (mut points, mut cleared, mut beaten) = (0, 0, 0);
    for seed in 0..seeds {
        let (mut arcade, mut bot) = (Arcade::new(seed).unwrap(), bot(seed));
        while !arcade.is_over() && arcade.timeline().tick() < TICKS {
            arcade.step(bot(&arcade)).unwrap();
        }
        points += arcade.score.points;
        cleared += u64::from(arcade.wave > 1);
        beaten += u64::from(arcade.wave > 5);
    }
    let mean = |total| total as f64 / seeds as f64;
    Record { mean_points: mean(points), cleared_wave_1: mean(cleared), beat_the_boss: mean(beaten) }
}

fn assert_balance(seeds: u64) {
    let [practised, beginner] = [PRACTISED, BEGINNER].map(|eye| record(seeds, |seed| watcher(eye, seed)));
    println!("practised: {practised:.3?}\nbeginner: {beginner:.3?}");
    for gait in [Gait::Still, Gait::Wandering, Gait::Sidestep] {
        for period in [1, 10, 25, 50, 72, 101, 130] {
            let blind = record(seeds, |seed| blind(period, gait, seed));
            println!("{gait:?}, every {period} ticks: {blind:.3?}");
            assert!(practised.mean_points >= 10.0 * blind.mean_points);
            assert!(gait != Gait::Still || blind.cleared_wave_1 == 0.0);
        }
    }
    assert!(practised.beat_the_boss >= 0.75 && beginner.cleared_wave_1 >= 0.75);
}

#[test]
fn timing_pays_ten_times_what_any_blind_rhythm_does() {
    assert_balance(16);
}

#[test]
#[ignore = "prints the manual's figures, which takes a while"]
fn the_balance_over_many_seeds() {
    assert_balance(200);
}
