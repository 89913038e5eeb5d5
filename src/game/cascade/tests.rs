//! The rules, on boards small enough to work out by hand; and the bundled and daily boards.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::NaiveDate;
use glam::DVec2;

use super::board::BoardError;
use super::bot::{Bot, find_win};
use super::*;
use crate::gallery::{self, NEW_BOARD};
use crate::replay::{Replay, Tolerance};
use crate::scene::Scene;
use crate::sim::Action;
use crate::world::Object;

const DOWN: f64 = 0.0;
/// Out of every ball's way, so that the round goes on.
const FAR_MARK: &str = r#"{name = "marked-far", center = [9.5, 11.5], radius = 0.3, hits = 1}"#;

/// It states no version, so its names give the roles. The gun is at (0, 10), and its three balls leave at 10 units a second with a radius of 0.25.
fn scene(reflectors: &[&str]) -> Scene {
    let head = "gravity = [0, -10]\nboard = {score = 1000}\narena = {size = [20, 24]}\n\
        emitter = [{position = [0, 10], speed = 10, radius = 0.25, volleys = 3}]";
    Scene::from_toml(&format!("{head}\nreflector = [{}]", reflectors.join(",\n")), "test").unwrap()
}

fn playable(scene: Scene) -> Arc<Board> {
    Arc::new(Board::new(scene).unwrap())
}

fn start(reflectors: &[&str]) -> Round {
    Round::new(&playable(scene(reflectors)))
}

fn peg(name: &str, at: DVec2) -> String {
    format!("{{name = {name:?}, center = [{}, {}], radius = 0.3, hits = 1}}", at.x, at.y)
}

/// Drops a ball, shows `watch` each tick, and returns what happens until the ball is down.
fn watch_shot(round: &mut Round, degrees: f64, mut watch: impl FnMut(&Round)) -> Vec<MomentKind> {
    round.drop_ball(Aim::new(degrees)).unwrap();
    let mut moments = Vec::new();
    for _ in 0..60 * 30 {
        moments.extend(round.step().unwrap().iter().map(|moment| moment.kind));
        watch(round);
        if round.balls().next().is_none() {
            return moments;
        }
    }
    panic!("the ball is still up after 30 s: {moments:?}");
}

fn shot(round: &mut Round, degrees: f64) -> Vec<MomentKind> {
    watch_shot(round, degrees, |_| {})
}

fn broken(moments: &[MomentKind]) -> usize {
    moments.iter().filter(|kind| matches!(kind, MomentKind::Broke { .. })).count()
}

/// The tick, the missile and the object of each bounce in a replay's text.
fn bounces(replay: &str) -> Vec<Vec<&str>> {
    let lines = replay.lines().map(|line| Vec::from_iter(line.split(' ').take(4)));
    lines.filter(|words| words.get(2) == Some(&"bounce")).collect()
}

/// A round whose next ball has `power`, with these reflectors whole. They must keep clear of the top left.
fn charged(power: Power, reflectors: &[String]) -> Round {
    let charger = peg(power.word(), DVec2::new(-2.0, 9.8));
    let all: Vec<&str> = [FAR_MARK, &charger].into_iter().chain(reflectors.iter().map(String::as_str)).collect();
    let mut scene = scene(&all);
    // The first ball stops dead at the peg, and drops into this pit.
    let pit = r#"zone = [{center = [-2, 8.5], size = [3, 1], effect = "absorb"}]"#;
    scene.zones = Scene::from_toml(pit, "pit").unwrap().zones;
    scene.reflectors[1].restitution = 0.0;
    let mut round = Round::new(&playable(scene));
    let aim = round.aim_through(DVec2::new(-2.0, 9.8));
    assert_eq!(broken(&shot(&mut round, aim.degrees())), 1);
    assert_eq!(round.powers(), &[power]);
    round
}

#[test]
fn the_last_marked_peg_wins_and_each_spare_ball_scores() {
    let mut round = start(&[&peg("marked", DVec2::ZERO)]);
    assert!(shot(&mut round, DOWN).contains(&MomentKind::Won));
    assert_eq!(round.score().points, 100 + 2 * 500);
    assert_eq!(round.stars(), Some(Stars { thrifty: true, high_scoring: true }));
    assert!(!round.is_ready());
}

#[test]
fn three_misses_lose_and_a_fourth_ball_does_not_drop() {
    let mut round = start(&[FAR_MARK]);
    let endings = [(); 3].map(|()| shot(&mut round, DOWN));
    assert_eq!(endings, [&[MomentKind::Sank][..], &[MomentKind::Sank], &[MomentKind::Sank, MomentKind::Lost]]);
    round.drop_ball(Aim::default()).unwrap();
    assert!(round.is_over() && round.stars().is_none() && round.balls().next().is_none());
}

#[test]
fn a_ball_comes_back_only_if_the_moving_cup_is_under_it() {
    // A ball falls for 1.3 s. The cup is under the gun at 1.3 s, and 3.9 to the right of it at 2.6 s.
    let cup = r#"{name = "catcher", shape = "chain", velocity = [3, 0], period = 8,
        points = [[-5.4, -10.7], [-5, -11.8], [-2.8, -11.8], [-2.4, -10.7]]}"#;
    let mut round = start(&[FAR_MARK, &cup.replace('\n', "")]);
    assert_eq!((shot(&mut round, DOWN), round.balls_left()), (vec![MomentKind::Caught { is_returned: true }], 3));
    assert_eq!((shot(&mut round, DOWN), round.balls_left()), (vec![MomentKind::Sank], 2));
}

#[test]
fn every_fifth_peg_of_a_chain_raises_the_multiplier_and_a_new_ball_resets_it() {
    let column = (0..12).map(|nth| peg(&format!("peg-{nth}"), DVec2::new(0.0, 7.0 - 1.5 * f64::from(nth))));
    let column: Vec<_> = column.collect();
    let mut round = start(&[FAR_MARK].into_iter().chain(column.iter().map(String::as_str)).collect::<Vec<_>>());
    // Dead on, it goes back up and comes down on the next.
    round.drop_ball(Aim::default()).unwrap();
    while round.score().chain < 6 {
        round.step().unwrap();
    }
    assert_eq!(round.score().points, 4 * 10 + 2 * 20);
    round.play_shot(0, Aim::default()).unwrap();
    round.drop_ball(Aim::default()).unwrap();
    assert_eq!((round.score().chain, round.score().multiplier()), (0, 1));
}

#[test]
fn a_peg_of_two_hits_breaks_at_the_second() {
    let mut round = start(&[r#"{name = "marked", center = [0, 8], radius = 0.3, hits = 2, restitution = 0.5}"#]);
    let moments = shot(&mut round, DOWN);
    assert!(matches!(moments[..], [MomentKind::Bounced(_), MomentKind::Broke { .. }, MomentKind::Won, ..]));
}

#[test]
fn a_marked_peg_off_a_wall_is_a_bank_shot_and_from_afar_a_long_shot() {
    let tricks = |reflectors: &[&str], degrees| {
        let trick = |kind| if let MomentKind::Trick { trick, points } = kind { Some((trick, points)) } else { None };
        shot(&mut start(reflectors), degrees).into_iter().filter_map(trick).collect::<Vec<_>>()
    };
    // At 60 degrees, x = 8.66 t and y = 10 - 5 t - 5 t². The wall folds x about 9.75.
    let at = |time: f64| DVec2::new(8.66 * time, 10.0 - 5.0 * time - 5.0 * time * time);
    let folded = at(1.4).with_x(19.5 - at(1.4).x);
    assert_eq!(tricks(&[&peg("marked", folded)], 60.0), [(Trick::Bank, 250)]);
    assert_eq!(tricks(&[&peg("marked", at(1.0))], 60.0), []);
    // A mirror at 45 degrees sends a falling ball sideways from y = 8, at the square root of 140.
    let mirror = r#"{shape = "wall", from = [-1, 8.646], to = [1, 6.646]}"#;
    let thrown = |x: f64| peg("marked", DVec2::new(x, 8.0 - 5.0 * x * x / 140.0));
    assert_eq!(tricks(&[mirror, &thrown(8.0)], DOWN), [(Trick::Long, 400)]);
    assert_eq!(tricks(&[mirror, &thrown(6.0)], DOWN), []);
}

#[test]
fn a_stuck_ball_frees_itself_and_plays_on() {
    let traps = [
        ("a cup", r#"{shape = "arc", center = [0, 6], radius = 2, angle = -90, span = 180, restitution = 0.3}"#),
        ("a wedge", r#"{shape = "chain", points = [[-1, 8], [0, 3], [1.2, 8]], thickness = 0.3, restitution = 0.3}"#),
        ("a block", r#"{shape = "box", center = [0, 3], size = [6, 4], restitution = 0}"#),
        ("a trampoline", r#"{shape = "wall", from = [-10, 3], to = [10, 3]}"#),
        ("a ring of bumper", r#"{center = [0, 9], radius = 2.5, thickness = 0.2, restitution = 1.2}"#),
    ];
    for (name, trap) in traps {
        let net = r#"{name = "marked", shape = "wall", from = [-10, -8], to = [10, -8], hits = 1}"#;
        let moments = shot(&mut start(&[trap, net]), DOWN);
        let freed = moments.iter().position(|&kind| kind == MomentKind::Freed);
        assert!(freed.is_some_and(|freed| moments[freed..].contains(&MomentKind::Won)), "{name}: {moments:?}");
    }
}

#[test]
fn a_bolt_tunnels_through_a_wall_that_stops_a_plain_ball() {
    let wall = r#"{shape = "wall", from = [-10, 5], to = [10, 5], thickness = 0.2}"#.to_owned();
    let column = (0..4).map(|nth| peg(&format!("peg-{nth}"), DVec2::new(0.0, 2.0 - 3.25 * f64::from(nth))));
    let mut round = charged(Power::Bolt, &[wall].into_iter().chain(column).collect::<Vec<_>>());
    // It is looked at every 3.25 units from y = 10, which is never within reach of the wall or a peg.
    let moments = shot(&mut round, DOWN);
    assert_eq!(broken(&moments[..4]), 4, "{moments:?}");
    assert_eq!(shot(&mut round, DOWN)[0], MomentKind::Bounced(Object::Reflector(2)));
}

#[test]
fn an_orbit_breaks_the_ring_around_its_peg() {
    let ring =
        (0..8).map(|nth| peg(&format!("peg-{nth}"), crate::geometry::direction(22.5 + 45.0 * f64::from(nth)) * 1.9));
    let mut round = charged(Power::Orbit, &[peg("hub", DVec2::ZERO)].into_iter().chain(ring).collect::<Vec<_>>());
    let moments = shot(&mut round, DOWN);
    assert_eq!((moments[1], broken(&moments)), (MomentKind::Orbiting, 9));
}

#[test]
fn the_three_balls_of_a_split_fly_as_one_and_then_drift_apart() {
    let domes = [[0.5, 3.0], [-5.0, -2.0]].map(|center| format!("{{center = {center:?}, radius = 1.5}}"));
    let mut round = charged(Power::Split, &domes);
    let mut gaps = Vec::new();
    let moments = watch_shot(&mut round, DOWN, |round| {
        if let [a, b, c] = round.balls().map(|ball| ball.position).collect::<Vec<_>>()[..] {
            gaps.push([a.distance(b), b.distance(c), c.distance(a)]);
        }
    });
    assert!(gaps[10].iter().all(|&gap| gap < 0.05), "{:?}", gaps[10]);
    // Two bounces are enough to part each pair by a ball's radius.
    assert!((0..3).all(|pair| gaps.iter().any(|gaps| gaps[pair] > 0.25)), "{:?}", gaps.last());
    assert_eq!((moments.iter().filter(|&&kind| kind == MomentKind::Sank).count(), round.balls_left()), (3, 1));
}

#[test]
fn a_peg_that_one_ball_of_a_split_breaks_is_gone_for_all() {
    let mut round = charged(Power::Split, &[peg("peg", DVec2::new(0.2, 0.0))]);
    let before = round.score().points;
    assert_eq!((broken(&shot(&mut round, DOWN)), round.score().points - before), (1, 10));
    assert_eq!(shot(&mut round, DOWN), [MomentKind::Sank, MomentKind::Lost]);
}

#[test]
fn the_ball_goes_through_the_point_that_is_aimed_at() {
    for point in [[3.0, 5.0], [-8.0, 2.0], [0.0, -4.0], [9.0, -9.0]].map(DVec2::from) {
        let round = start(&[&peg("marked", point).replace("0.3", "0.01")]);
        assert_eq!(round.guide(round.aim_through(point)).hit.map(|hit| hit.object), Some(Object::Reflector(0)));
    }
}

#[test]
fn a_scene_that_is_no_board_says_why() {
    let why = |change: fn(&mut Scene)| {
        let mut scene = scene(&[FAR_MARK]);
        change(&mut scene);
        Board::new(scene).err().unwrap()
    };
    assert_eq!(why(|scene| scene.board = None), BoardError::NoTable);
    assert_eq!(why(|scene| scene.emitters.clear()), BoardError::NotOneGun(0));
    assert_eq!(why(|scene| scene.reflectors[0].hits = None), BoardError::NoMarkedPeg);
    assert_eq!(why(|scene| scene.gravity.y = 0.0).to_string(), "the y of `gravity` is 0: keep it from -100 to -1");
}

#[test]
fn every_board_has_a_replay_that_verifies_and_is_a_win_by_the_rules() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/boards");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 2 * gallery::boards().len());
    for bundled in gallery::boards() {
        let text = std::fs::read_to_string(format!("{folder}/{}.replay", bundled.name)).unwrap();
        let replay = Replay::from_text(&text, bundled.name).unwrap();
        assert_eq!(replay.verify(replay.play(), Tolerance::Exact).unwrap(), None, "{}", bundled.name);

        let board = playable(bundled.scene());
        let mut round = Round::new(&board);
        for (tick, action) in &replay.play().actions {
            if let Action::Fire(shot) = action
                && shot.position == board.gun().position
            {
                round.play_shot(*tick, Aim::along(shot.velocity)).unwrap();
            }
        }
        assert!(round.stars().is_some_and(|stars| stars.count() == Stars::MAX), "{}", bundled.name);
        assert!(board.scene() == &replay.play().scene, "{}", bundled.name);
        let again = round.play().record().unwrap().to_string();
        assert_eq!(bounces(&again), bounces(&text), "{}", bundled.name);
    }
}

#[test]
fn no_two_bundled_files_share_a_name() {
    assert_eq!(gallery::all().map(|bundled| bundled.name).collect::<BTreeSet<_>>().len(), gallery::all().count());
}

#[test]
fn luck_wins_the_first_board_a_third_of_the_time_and_the_last_almost_never() {
    const ROUNDS: usize = 100;
    let wins = |bundled: Option<&gallery::Bundled>| {
        let board = playable(bundled.unwrap().scene());
        (0..ROUNDS as u64).filter(|&seed| Bot::Random.play(&board, seed).unwrap().stars().is_some()).count()
    };
    let (first, last) = (wins(gallery::boards().first()), wins(gallery::boards().last()));
    assert!(3 * first >= ROUNDS && 50 * last <= ROUNDS, "{first} and {last}");
}

#[test]
fn a_new_board_and_daily_boards_across_the_years_can_be_won() {
    let dates = (0..8).map(|nth| NaiveDate::from_ymd_opt(2027 + 3 * nth, 1 + nth as u32, 28).unwrap());
    for scene in dates.map(daily::scene).chain([NEW_BOARD.scene()]) {
        let name = scene.name.clone();
        assert!(find_win(&playable(scene)).unwrap().is_some(), "{name}");
    }
}

#[test]
fn the_daily_board_changes_at_midnight_in_utc() {
    let midnight = 1_893_456_000.0;
    let [before, at, after] = [-1.0, 0.0, 86_399.0].map(|seconds| daily::scene(daily::date_at(midnight + seconds)));
    assert_eq!([&before.name, &at.name], ["daily-2029-12-31", "daily-2030-01-01"]);
    assert!(at == after && at.reflectors != before.reflectors);
}
