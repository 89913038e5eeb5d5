//! Each bundled table, played to its end by a simple player.

use super::*;
use crate::gallery;
use crate::geometry::direction;
use crate::replay::{Replay, Tolerance};
use crate::scene::ControlKey;
use crate::world::EventKind;

fn start(name: &str, seed: u64) -> TableRound {
    TableRound::new(&gallery::find(name).unwrap().scene(), ModelSpec::SWEPT, seed).unwrap()
}

/// Plays until the round is over or the `seconds` are up, and returns the names of all that a ball met.
fn play(round: &mut TableRound, seconds: f64, mut player: impl FnMut(&mut TableRound)) -> Vec<String> {
    let mut met = Vec::new();
    while round.outcome().is_none() && round.world().time() < seconds {
        player(round);
        while !round.step().unwrap() {}
        assert!(round.events().iter().all(|event| !matches!(event.kind, EventKind::Exit | EventKind::Jammed)));
        met.extend(round.events().iter().map(|event| round.world().object_name(event.object).into_owned()));
    }
    assert_eq!(round.simulation().mishaps().sentences().next(), None);
    met
}

/// Pulls the plunger every two seconds, and flips at whatever is near.
fn flipping(round: &mut TableRound) {
    let balls = round.simulation().missiles();
    let is_near = |side: f64| {
        let is_over = |at: DVec2| (0.0..3.0).contains(&(side * (at.x + 0.65))) && (-11.5..-10.2).contains(&at.y);
        balls.iter().any(|ball| is_over(ball.position + 0.04 * ball.velocity))
    };
    let tick = round.world().tick();
    let wanted =
        [(ControlKey::Left, is_near(-1.0)), (ControlKey::Right, is_near(1.0)), (ControlKey::Space, tick % 120 < 50)];
    for (key, is_wanted) in wanted {
        match (is_wanted, round.simulation().is_held(key)) {
            (true, false) => round.give(PlayerInput::Press(key)),
            (false, true) if tick.is_multiple_of(10) => round.give(PlayerInput::Lift(key)),
            _ => {}
        }
    }
}

/// Keeps under the lowest ball that is falling, a little to one side or the other.
fn following(round: &mut TableRound) {
    let falling = round.simulation().missiles().into_iter().filter(|ball| ball.velocity.y < 0.0);
    let (lowest, tick) =
        (falling.min_by(|one, other| one.position.y.total_cmp(&other.position.y)), round.world().tick());
    if let Some(ball) = lowest.filter(|_| tick.is_multiple_of(3)) {
        let aside = 0.15 * (tick / 90 % 11) as f64 - 0.75;
        round.give(PlayerInput::Point(ball.position + DVec2::X * (0.06 * ball.velocity.x + aside)));
    }
}

/// Tries sixty strokes, and plays the one that sinks the ball, or else opens the gate, or else leaves it nearest.
fn putting(round: &mut TableRound) {
    let Some((ball, hardest)) = round.ready_cue() else { return };
    let (scene, hole) = (&round.play().scene, &round.world().badge(ball.id).unwrap().name);
    let cup = scene.zones.iter().find(|zone| zone.name == hole.replace("tee", "cup")).unwrap().center;
    let cost = |velocity: &DVec2| {
        let (mut trial, mut cost) = (round.simulation().clone(), 0.0);
        trial.act(Action::Play(PlayerInput::Strike(*velocity))).unwrap();
        for _ in 0..300 {
            let events = trial.step().unwrap().to_vec();
            for event in events {
                cost += match &*trial.world().object_name(event.object) {
                    "water" => 100.0,
                    "button" if round.world().scoreboard().last_fired(scene.reactions.len() - 1).is_none() => -30.0,
                    _ => 0.0,
                };
            }
        }
        (100.0 * (cost + trial.missile(ball.id).map_or(-99.0, |ball| ball.position.distance(cup)))) as i64
    };
    let strokes = (0..60).map(|nth| direction(137.5 * f64::from(nth)) * hardest * (0.25 + f64::from(nth % 6) * 0.15));
    round.give(PlayerInput::Strike(strokes.min_by_key(cost).unwrap()));
}

#[test]
fn a_pinball_round_meets_every_part_lasts_three_balls_and_is_a_replay() {
    let mut round = start("pinball", 0);
    let met = play(&mut round, 600.0, flipping);
    for part in ["plunger", "left-flipper", "right-flipper", "bumper-", "light-", "-drop-", "-sling", "drain"] {
        assert!(met.iter().any(|name| name.contains(part)), "{part}");
    }
    assert_eq!((round.outcome(), round.gauge(Then::Lose)), (Some(Outcome::Lost), Some(Gauge { done: 3, of: 3 })));
    assert!(round.result().unwrap() > 1000.0);

    let replay = Replay::from_text(&round.play().clone().record().unwrap().to_string(), "round").unwrap();
    assert_eq!(replay.verify(round.play(), Tolerance::Exact).unwrap(), None);
    let again = TableRound::resumed(&round.play().scene, ModelSpec::SWEPT, &round.to_text()).unwrap();
    assert_eq!(again.world().scoreboard(), round.world().scoreboard());
}

#[test]
fn a_damaged_round_is_not_resumed() {
    let scene = gallery::find("pinball").unwrap().scene();
    for text in
        ["", "[0,9]", "[0,99999999999,[]]", r#"[0,5,[[9,{"Press":"Left"}]]]"#, r#"[0,5,[[1,{"Point":[1e99,0]}]]]"#]
    {
        assert!(TableRound::resumed(&scene, ModelSpec::SWEPT, text).is_none(), "{text}");
    }
}

#[test]
fn breakout_is_won_by_one_who_follows_the_ball_and_lost_by_one_who_does_not() {
    let (mut played, mut left) = (start("breakout", 0), start("breakout", 0));
    play(&mut played, 600.0, following);
    play(&mut left, 600.0, |_| ());
    assert_eq!((played.outcome(), left.outcome()), (Some(Outcome::Won), Some(Outcome::Lost)));
    assert!(played.simulation().summary().fired > 3 && played.figure() > left.figure());
}

#[test]
fn the_forecast_of_a_break_is_what_happens_and_the_cloth_stops_every_ball() {
    let (mut round, velocity) = (start("pool", 0), direction(0.5) * 46.0);
    round.step().unwrap();
    let forecast = round.forecast(velocity);
    round.give(PlayerInput::Strike(velocity));
    let mut contact = None;
    play(&mut round, 15.0, |round| {
        let hit = round.events().iter().find(|event| event.kind == EventKind::Collide && event.missile == 9);
        contact = contact.or(hit.map(|event| event.position));
        assert!(round.world().time() > 1.0 || round.ready_cue().is_none());
    });
    assert!(contact.is_some() && contact == forecast.contact && forecast.struck.len() > 1);
    assert!(round.ready_cue().is_some() && round.figure() >= 1.0 && round.result().is_none());
}

#[test]
fn the_view_goes_from_hole_to_hole_and_the_course_can_be_done_in_par() {
    let (mut round, mut rooms) = (start("minigolf", 0), Vec::new());
    let met = play(&mut round, 200.0, |round| {
        rooms.extend(round.view().map(|view| view.center()).filter(|center| rooms.last() != Some(center)));
        putting(round);
    });
    assert_eq!(rooms, [[-11.0, 6.5], [11.0, 6.5], [-11.0, -6.5], [11.0, -6.5]].map(DVec2::from));
    assert!(round.result().unwrap() <= 10.0);
    assert!(["portal-near", "button"].iter().all(|part| met.iter().any(|name| name == part)));
}

#[test]
fn every_marble_finishes_and_the_lots_give_different_races() {
    let races = [1, 2, 3].map(|seed| {
        let mut round = start("marble-race", seed);
        play(&mut round, 100.0, |_| ());
        let (world, finishers) = (round.world(), &round.world().scoreboard().finishers);
        assert!(finishers.len() == 8 && finishers.is_sorted_by_key(|it| it.time));
        assert_eq!(round.result(), Some(finishers[0].time));
        round.standings().iter().map(|&id| world.badge(id).unwrap().name.clone()).collect::<Vec<_>>()
    });
    assert!(races[0] != races[1] && races[1] != races[2]);
}

#[test]
fn every_link_of_the_machine_fires_and_a_cup_under_the_sparks_scores() {
    let mut round = start("machine", 0);
    play(&mut round, 100.0, following);
    let board = round.world().scoreboard();
    let mut idle = round.play().scene.reactions.iter().enumerate().filter(|&(at, _)| board.last_fired(at).is_none());
    assert_eq!(idle.find(|(_, reaction)| reaction.then != Then::Lose), None);
    assert!(round.outcome() == Some(Outcome::Won) && round.figure() >= 300.0);
}
