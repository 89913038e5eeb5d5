//! Each offer on a board small enough to work out by hand; and runs, with their links.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::bot::play_board;
use super::*;
use crate::game::cascade::{Board, MomentKind, Peg, Power, Rules};
use crate::link::Link;
use crate::replay::Tolerance;
use crate::scene::Scene;

/// A bot's finished run. A change that makes it false would do the same to the links that players have sent.
const FINISHED: &str = "\
    #run=13&score=724855&moves=igEAEwERAPgEAZ4JAJcDAa8HAGUBhgEA9QIDAAQAIPQAJAH-AwD1BgGQAwCwAwGwBgCrBQHEBwC7AQMCACk\
    BlgIAtAgBzwIAgQYDAQBTAT8A5xIDAQAzAY4JAIEGAf8JAJUMAwAEBPXdAGsBtAoAowcDAAQF_e0ASAGkCACFEwMBAHUB_QUA4QcDAAQH8wAAO\
    AH_CgCjCgHWBwDsAwHQAgCIAQGmBADxAQHwBADZCAMABAjg7ABsAY4IAJ4EAgEABAIAAAgCAQABAgAAGwIBAAQCAAA5AgEABAIAAJ0BAgEAAQI\
    AAMMCAaYBAD8B7QMAwwQB5wMA3AEBywMAcgIBAAMCAAD0AQHpAwCaAQIBAAMCAABDAgEABAIAAKUCAdEDAJwBAf8DAI0BAgEAAwIAAPgCAgEAB\
    AIAAIIBBQBTAYsDAMkEAgEABwIAADYCAQAOAgAAXgIBADECAADBDA";

fn offer(name: &str) -> &'static Offer {
    Offer::all().iter().find(|offer| offer.name == name).unwrap()
}

/// The gun is at (0, 10), and its three balls leave at 10 units a second. One marked peg is out of their way.
fn round_with(kit: &[(&str, [f64; 2])], pegs: &[(Peg, [f64; 2])], target: u64) -> Round {
    let text = "gravity = [0, -10]\nboard = {}\narena = {size = [20, 24]}\n\
        emitter = [{position = [0, 10], speed = 10, radius = 0.25, volleys = 3}]\n\
        reflector = [{center = [0, 0], radius = 0.3, hits = 1}]";
    let mut scene = Scene::from_toml(text, "test").unwrap();
    let peg = scene.reflectors.remove(0);
    let pegs = pegs.iter().chain(&[(Peg::Marked, [9.5, 11.5])]).enumerate();
    scene.reflectors.extend(pegs.map(|(nth, &(kind, at))| kind.cast(peg.displaced(at.into(), 0.0), nth)));
    let mut rules = Rules { target: Some(target), ..Rules::default() };
    for (number, &(name, place)) in kit.iter().enumerate() {
        offer(name).amend(&mut rules);
        offer(name).apply(&mut scene, number, place.into());
    }
    Round::new(&Arc::new(Board::under(scene, rules).unwrap()))
}

/// Drops a ball straight down, shows `watch` each tick, and returns what happens until the balls are down.
fn watch_shot(round: &mut Round, mut watch: impl FnMut(&mut Round)) -> Vec<Moment> {
    round.drop_ball(Aim::default()).unwrap();
    let mut moments = Vec::new();
    while round.balls().next().is_some() {
        moments.extend(round.step().unwrap());
        watch(round);
        assert!(round.world().time() < 100.0, "{moments:?}");
    }
    moments
}

fn count(moments: &[Moment], is_wanted: fn(MomentKind) -> bool) -> usize {
    moments.iter().filter(|moment| is_wanted(moment.kind)).count()
}

fn is_break(kind: MomentKind) -> bool {
    matches!(kind, MomentKind::Broke { .. })
}

/// A run that has won its first board.
pub fn with_an_offer_due(seed: u32) -> Run {
    let mut run = Run::new(Seed::Free(seed));
    play_board(&mut run, &mut Pcg32::seed_from_u64(0)).unwrap();
    assert_eq!(run.phase(), Phase::Choosing);
    run
}

/// Plays each ball at the worst of a few aims.
pub fn miss_board(run: &mut Run) {
    while !run.round.is_over() {
        let shot = |degrees: f64| {
            let mut run = run.clone();
            run.make(Move::Drop(Aim::new(degrees))).unwrap();
            while run.round.balls().next().is_some() {
                run.step().unwrap();
            }
            run
        };
        *run = [-88.0, -70.0, 70.0, 88.0].map(shot).into_iter().min_by_key(Run::score).unwrap();
    }
}

#[test]
fn every_offer_plays_on_either_side_and_all_of_them_together_make_a_replay_that_verifies() {
    let names: BTreeSet<_> = Offer::all().iter().map(|offer| &offer.name).collect();
    assert!(names.len() == Offer::all().len() && names.len() >= 20);
    for side in [-1.0, 1.0] {
        let mut run = Run::new(Seed::Free(1));
        for (piece, offer) in Offer::all().iter().enumerate() {
            assert!(offer.picture().reflectors.len() + offer.picture().zones.len() > 0, "{}", offer.name);
            run.kit.push(Held { offer, spot: Spot::default() });
            run.kit[piece].spot = run.spot_near(piece, DVec2::new(3.0 * side, -2.0));
        }
        run.deal(u64::MAX);
        (0..5).for_each(|_| run.round.play_shot(0, Aim::new(15.0 * side)).unwrap());
        let play = run.round.play();
        assert_eq!(play.clone().record().unwrap().verify(&play, Tolerance::Exact).unwrap(), None);
        assert!(run.score() > 0);
    }
}

#[test]
fn a_board_is_won_when_the_shot_that_reaches_its_target_is_down() {
    let mut round = round_with(&[], &[(Peg::Marked, [0.0, 6.0]), (Peg::Plain, [0.0, 0.0])], 100);
    let moments = watch_shot(&mut round, |round| assert_eq!(round.is_won(), round.balls().next().is_none()));
    let order = [MomentKind::Reached, MomentKind::Won].map(|kind| moments.iter().position(|it| it.kind == kind));
    assert_eq!(order, [Some(1), Some(moments.len() - 1)]);
    // The plain peg broke after the target was reached, and each of two spare balls is worth a quarter of that.
    assert_eq!(round.score().points, 100 + 10 + 2 * 25);
}

#[test]
fn a_portal_sends_the_ball_to_the_far_side_of_the_top_as_a_new_trail() {
    for (side, exit) in [(-0.5, 4.5), (0.5, -4.5)] {
        let (mut round, mut starts) = (round_with(&[("Portal", [side, -5.0])], &[], u64::MAX), Vec::new());
        watch_shot(&mut round, |round| starts.extend(round.balls().map(|ball| (ball.id, ball.path[0].1))));
        starts.dedup_by_key(|(id, _)| *id);
        assert_eq!(Vec::from_iter(starts.iter().map(|(_, at)| at.x)), [0.0, exit]);
        assert_eq!(round.balls_left(), 2);
    }
}

#[test]
fn a_splitter_makes_two_balls_and_a_split_ball_that_is_off_the_table_sets_it_off_too() {
    let sunk =
        |kit: &[_]| count(&watch_shot(&mut round_with(kit, &[], u64::MAX), |_| {}), |kind| kind == MomentKind::Sank);
    assert_eq!(sunk(&[("Splitter", [0.0, 5.0])]), 2);
    let mut round = round_with(&[("Three opinions", [0.0; 2]), ("Gold ring", [0.0, 5.0])], &[], u64::MAX);
    let mut most = 0;
    watch_shot(&mut round, |round| most = most.max(round.balls().filter(|ball| ball.hue.is_some()).count()));
    assert_eq!((most, round.balls_left()), (3, 3));
}

#[test]
fn a_bomb_breaks_what_is_near_and_a_spring_brings_it_back() {
    let pegs = [(Peg::Plain, [3.0, 4.0]), (Peg::Plain, [-3.0, 4.0]), (Peg::Plain, [8.0, 8.0])];
    let mut round = round_with(&[("Bomb", [0.0, 3.0]), ("Spring", [0.0, -6.0])], &pegs, u64::MAX);
    // The ball goes straight up from the bomb, and comes down through where that was.
    let moments = watch_shot(&mut round, |_| {});
    assert_eq!((count(&moments, is_break), count(&moments, |kind| matches!(kind, MomentKind::Regrew(_)))), (2, 2));
    assert_eq!([0, 1, 2].map(|peg| round.hits_left(peg)), [1; 3]);
}

#[test]
fn a_bolt_sets_off_fireworks_that_spread_from_one_orange_peg_to_the_next() {
    let pegs =
        [(Peg::Marked, [0.0, 4.0]), (Peg::Marked, [2.0, 4.0]), (Peg::Plain, [4.0, 4.0]), (Peg::Plain, [6.0, 4.0])];
    let mut round = round_with(&[("Tunnelling", [0.0; 2]), ("Fireworks", [0.0; 2])], &pegs, u64::MAX);
    assert_eq!(round.powers().front(), Some(&Power::Bolt));
    watch_shot(&mut round, |_| {});
    assert_eq!(([0, 1, 2, 3].map(|peg| round.hits_left(peg)), round.score().points), ([0, 0, 0, 1], 210));
}

#[test]
fn a_flipper_lifts_its_inner_end_on_either_side_and_throws_the_ball_higher_than_it_falls() {
    for side in [-0.75, 0.75] {
        let rise = |flips: bool| {
            let (mut round, mut fastest) = (round_with(&[("Flipper", [side, -6.0])], &[], u64::MAX), 0.0_f64);
            watch_shot(&mut round, |round| {
                let Some(ball) = round.balls().next() else { return };
                fastest = fastest.max(ball.velocity.y);
                if flips && ball.position.y < -4.5 && !round.is_flipping() {
                    round.flip(true).unwrap();
                }
            });
            fastest
        };
        assert!(rise(true) > rise(false) + 10.0, "{} and {}", rise(true), rise(false));
    }
}

#[test]
fn a_cup_that_catches_every_ball_does_not_keep_a_board_going() {
    let text = "gravity = [0, -10]\nboard = {}\nemitter = [{position = [0, 8], speed = 10, volleys = 2}]\n\
        reflector = [{role = 'marked', center = [9, 8], radius = 0.3, hits = 1}, \
        {role = 'cup', shape = 'chain', points = [[-2, 0], [-2, -2], [2, -2], [2, 0]]}]";
    let mut rules = Rules { target: Some(1000), ..Rules::default() };
    CATALOGUE.start.amend(&mut rules);
    let mut round = Round::new(&Arc::new(Board::under(Scene::from_toml(text, "cup").unwrap(), rules).unwrap()));
    let left = [(); 5].map(|()| round.play_shot(0, Aim::default()).map(|()| round.balls_left()).unwrap());
    assert_eq!((left, round.is_over()), ([2, 2, 2, 1, 0], true));
}

#[test]
fn cushions_score_nothing_for_the_floor() {
    let mut round = round_with(&[("Cushions", [0.0; 2])], &[], u64::MAX);
    watch_shot(&mut round, |_| {});
    assert_eq!(round.score().points, 0);
}

#[test]
fn the_last_orange_peg_brings_all_the_pegs_back() {
    let mut run = Run::new(Seed::Free(3));
    run.kit =
        ["Spare balls", "Fireworks", "Rubber"].map(|name| Held { offer: offer(name), spot: Spot::default() }).into();
    run.deal(u64::MAX);
    let (all, mut dice) = (run.round.board().marked(), Pcg32::seed_from_u64(0));
    while run.round.marked_left() > 0 {
        assert!(!run.round.is_over());
        let aim = crate::game::cascade::bot::guided(&run.round, &mut dice);
        run.round.drop_ball(aim).unwrap();
        run.step().unwrap();
    }
    let regrown: Vec<_> = (0..31).flat_map(|_| run.step().unwrap()).collect();
    assert!(count(&regrown, |kind| matches!(kind, MomentKind::Regrew(_))) > all as usize);
    assert!(run.round.marked_left() + 1 >= all && !run.round.is_won());
}

#[test]
fn a_seed_has_its_own_boards_and_never_offers_a_change_that_is_held() {
    let titles = |seed| Vec::from_iter((0..Run::targets().len()).map(|stage| Seed::bundled(seed, stage).name));
    let day = |text: &str| text.parse::<Seed>().unwrap();
    assert_ne!(titles(day("2030-01-31")), titles(day("2030-02-01")));
    assert!(Run::targets().is_sorted_by(|one, next| one < next));
    for seed in (0..50).map(Seed::Free) {
        assert_eq!(BTreeSet::from_iter(titles(seed)).len(), Run::targets().len());
        let mut kit: Vec<Held> = Vec::new();
        for stage in 0..Run::targets().len() {
            let offers = seed.offers(stage, &kit);
            assert_eq!(BTreeSet::from_iter(offers.map(|offer| &offer.name)).len(), OFFERED);
            assert!(offers.iter().all(|offer| kit.iter().all(|held| held.offer.name != offer.name)));
            kit.push(Held { offer: offers[1], spot: Spot::default() });
        }
    }
}

#[test]
fn a_piece_moves_only_to_where_it_has_room_and_only_before_the_first_ball() {
    let mut run = with_an_offer_due(0);
    assert_eq!([Move::Take(3), Move::Wait(1), Move::Drop(Aim::default())].map(|it| run.make(it).is_err()), [true; 3]);
    run.make(Move::Take(0)).unwrap();
    let before = run.moves.len();
    for x in 0..20 {
        run.make(Move::Wait(5)).unwrap();
        run.make(Move::Place(0, Spot(x, 0))).unwrap();
    }
    assert_eq!(run.moves[before..], [Move::Place(0, Spot(19, 0))]);
    assert_eq!(
        [Move::Place(0, Spot(40, 0)), Move::Place(0, Spot(0, 40)), Move::Place(1, Spot(0, 0))]
            .map(|it| run.make(it).is_err()),
        [true; 3]
    );
    run.make(Move::Drop(Aim::default())).unwrap();
    run.make(Move::Wait(200)).unwrap();
    assert!(run.make(Move::Place(0, Spot(0, 0))).is_err());
    assert_eq!(Record::of(&run).rerun().check(u32::MAX), Some(Verdict::True));
}

#[test]
fn a_missed_board_is_played_again_without_its_points_until_the_retries_are_spent() {
    let mut run = Run::new(Seed::Free(0));
    for left in (0..=run.retries()).rev() {
        assert!(run.make(Move::Retry).is_err());
        miss_board(&mut run);
        assert_eq!((run.retries(), run.phase()), (left, if left > 0 { Phase::Missed } else { Phase::Lost }));
        assert_eq!(run.make(Move::Retry).is_ok(), left > 0);
        assert!(left == 0 || run.score() == 0 && run.round.is_ready());
    }
    assert_eq!(Record::of(&run).rerun().check(u32::MAX), Some(Verdict::True));
}

#[test]
fn a_link_is_true_however_its_checking_is_cut_and_a_raised_score_or_a_changed_shot_is_not() {
    let link = Link::parse(FINISHED).unwrap();
    let record = Record::in_link(&link, link.get("run").unwrap().parse().unwrap()).unwrap().unwrap();
    let run = record.rerun().advance(u32::MAX).unwrap().unwrap().clone();
    assert_eq!((run.phase(), Record::of(&run).link()), (Phase::Finished, link));
    let verdict = |record: &Record, ticks| {
        let mut rerun = record.rerun();
        std::iter::repeat_with(|| rerun.check(ticks)).flatten().next().unwrap()
    };
    assert_eq!(verdict(&record, 77), Verdict::True);
    let mut raised = record.clone();
    raised.score += 10;
    assert_eq!(verdict(&raised, u32::MAX), Verdict::Scores(run.score()));
    let mut changed = run;
    changed.moves[1] = Move::Drop(Aim::new(88.0));
    assert_ne!(verdict(&Record::of(&changed), u32::MAX), Verdict::True);
}

#[test]
fn an_endless_wait_is_refused_and_an_idle_run_stays_true() {
    let mut run = Run::new(Seed::Free(0));
    (0..MAX_WAIT + 100).for_each(|_| drop(run.step().unwrap()));
    assert_eq!(run.moves, [Move::Wait(MAX_WAIT)]);
    assert_eq!(Record::of(&run).rerun().check(u32::MAX), Some(Verdict::True));
    run.moves = vec![Move::Wait(u32::MAX)];
    assert_eq!(Record::of(&run).rerun().check(u32::MAX), Some(Verdict::Illegal));
}
