//! Reactions, against flights that can be worked out by hand.

use carom::model::ModelSpec;
use carom::replay::{Play, Replay, Tolerance};
use carom::scene::{Edit, Hue, Kind};
use carom::{Action, DVec2, EventKind, Object, Outcome, Scene, Simulation};

use crate::support::{assert_close, assert_near, count, run, scene, start, swept};

const SHOT: &str = "missile = [{position = [-10, 0], velocity = [10, 0], name = 'first'}]";
const PORTALS: &str = "zone = [{name = 'in', center = [0, 0], size = [2, 2]},
                               {name = 'out', center = [8, -6], size = [2, 2], angle = 90}]";
const WALL: &str = "{name = 'wall', shape = 'wall', from = [0.1, -2], to = [0.1, 2]}";

/// The missiles after `seconds`, at a tick rate.
fn after(toml: &str, rate: f64, seconds: f64) -> Simulation {
    let mut simulation = swept(&format!("tick_rate = {rate}\n{toml}"));
    run(&mut simulation, (rate * seconds) as u32);
    simulation
}

#[test]
fn a_portal_acts_at_the_time_of_entry_at_any_tick_rate() {
    for (effect, delay) in [("watch", 0.0), ("absorb", 0.0), ("absorb", 0.25)] {
        let zones = PORTALS.replacen("size", &format!("effect = '{effect}', size"), 1);
        let toml = format!(
            "{SHOT}\n{zones}\nreaction = [{{when = 'entered', of = 'in', do = 'portal', to = 'out', delay = {delay}}}]"
        );
        for rate in [0.5, 7.0, 60.0, 1000.0] {
            // It is at the near side after 0.9 s, and then flies up from the far zone's middle.
            let simulation = after(&toml, rate, 2.0);
            let [ball] = simulation.missiles()[..] else { panic!("one ball goes in, and one comes out") };
            assert_close(ball.position, DVec2::new(8.0, 5.0 - 10.0 * delay), 1e-7);
            assert_close(ball.velocity, DVec2::new(0.0, 10.0), 1e-12);
            assert_eq!(simulation.world().badge(ball.id).unwrap().name, "first");
        }
    }
}

#[test]
fn two_portals_lead_to_each_other_under_every_model() {
    let toml = format!(
        "{SHOT}\n{PORTALS}\nreaction = [{{when = 'entered', do = 'portal', to = '*'}}, {{when = 'entered', do = 'score'}}]"
    );
    for model in ["swept", "trigger", "flip", "ray", "move-and-collide", "rapier"] {
        let mut simulation = start(scene(&toml), model);
        run(&mut simulation, 120);
        assert_close(simulation.missiles()[0].position, DVec2::new(8.0, 5.0), 0.2);
        assert_eq!(simulation.world().scoreboard().score, 1.0, "{model}");
    }
}

#[test]
fn a_wall_that_is_switched_in_mid_tick_is_met_just_while_it_is_on() {
    let x_after = |wall: &str, verb: &str, delay: f64| {
        let toml = format!(
            "{SHOT}\nreflector = [{wall}]\nreaction = [{{when = 'start', delay = {delay}, do = '{verb}', to = 'wall'}}]"
        );
        after(&toml, 0.5, 2.0).missiles()[0].position.x
    };
    let off = WALL.replace('}', ", off = true}");
    assert_near(x_after(WALL, "off", 0.999), 10.0, 1e-9);
    assert_near(x_after(WALL, "off", 1.001), -10.0, 1e-9);
    assert_near(x_after(&off, "on", 0.999), -10.0, 1e-9);
    assert_near(x_after(&off, "on", 1.02), 10.0, 1e-9);
}

#[test]
fn every_model_passes_a_wall_that_is_off_and_a_drain_that_is_off() {
    let toml = format!(
        "{SHOT}\nreflector = [{{name = 'a', center = [0, 0], radius = 1}}]
         zone = [{{name = 'b', center = [5, 0], size = [2, 2], effect = 'absorb', off = true}}]
         reaction = [{{when = 'start', do = 'off', to = 'a'}}, {{when = 'entered', do = 'score'}}]"
    );
    for model in ["swept", "trigger", "flip", "rapier"] {
        let mut simulation = start(scene(&toml), model);
        run(&mut simulation, 120);
        assert_close(simulation.missiles()[0].position, DVec2::new(10.0, 0.0), 1e-6);
        assert_eq!(simulation.world().scoreboard().score, 0.0);
    }
}

#[test]
fn a_moved_piece_bats_the_ball_with_its_own_speed() {
    let toml = "missile = [{position = [2.1, 0], velocity = [0, 0]}]
                reflector = [{name = 'bat', center = [0, 0], radius = 1}]
                reaction = [{when = 'start', delay = 0.3, do = 'move', to = 'bat', offset = [2, 0], seconds = 0.5}]";
    for rate in [1.0, 60.0] {
        // At 4 a second it touches at 0.55 s, and the ball leaves at 8.
        assert_close(after(toml, rate, 1.0).missiles()[0].position, DVec2::new(2.1 + 8.0 * 0.45, 0.0), 1e-9);
    }
}

#[test]
fn a_count_fires_on_every_nth_occasion_and_once_only_once() {
    let toml = "missile = [{position = [0, 0], velocity = [318, 0]}]
                reaction = [{when = 'hit', of = 'arena', count = 3, do = 'score'},
                            {when = 'hit', of = 'arena', count = 2, once = true, do = 'score', amount = 100},
                            {when = 'hit', of = 'arena', ball = 'other', do = 'score', amount = 1000}]";
    let simulation = after(toml, 1.0, 1.0);
    assert_eq!((simulation.summary().bounces, simulation.world().scoreboard().score), (10, 103.0));
}

#[test]
fn nothing_scores_after_the_round_has_ended_but_in_its_last_instant() {
    let toml = "missile = [{position = [0, 0], velocity = [318, 0]}]
                reaction = [{when = 'scored', count = 25, do = 'win'}, {when = 'hit', of = 'arena', do = 'score', amount = 10},
                            {when = 'hit', of = 'arena', do = 'score'}, {when = 'hit', of = 'arena', count = 5, do = 'lose'}]";
    for rate in [1.0, 60.0] {
        let board = after(toml, rate, 1.0).world().scoreboard().clone();
        let (outcome, time) = board.outcome.unwrap();
        assert_eq!((outcome, board.score), (Outcome::Won, 33.0));
        assert_near(time, 0.25, 1e-12);
    }
}

#[test]
fn a_new_ball_is_served_a_delay_after_the_last_has_gone_until_the_lives_are_spent() {
    let toml = "emitter = [{name = 'serve', position = [0, 0], speed = 10}]
                zone = [{center = [6, 0], size = [2, 2], effect = 'absorb'}]
                reaction = [{when = 'emptied', delay = 0.2, do = 'fire', to = 'serve'}, {when = 'emptied', count = 3, do = 'lose'}]";
    for rate in [0.25, 60.0] {
        let simulation = after(toml, rate, 4.0);
        let (outcome, time) = simulation.world().scoreboard().outcome.unwrap();
        assert_eq!((outcome, simulation.summary().fired), (Outcome::Lost, 3));
        assert_near(time, 3.0 * 0.5 + 2.0 * 0.2, 1e-7);
    }
}

#[test]
fn a_blast_spreads_along_a_row_and_a_restored_brick_is_hit_again() {
    let brick = |at: i32| format!("{{name = 'brick-{at}', center = [0, {at}], radius = 0.4, hits = 1}}");
    let bricks: Vec<_> = [0, 1, 2, 3, 6].map(brick).into();
    let toml = format!(
        "{SHOT}\nreflector = [{}]
         reaction = [{{when = 'broken', do = 'break', to = 'brick*', within = 0.8}}, {{when = 'broken', do = 'score'}},
                     {{when = 'broken', of = 'brick-0', do = 'restore', delay = 1}}]",
        bricks.join(", ")
    );
    let mut simulation = after(&toml, 1.0, 1.0);
    assert_eq!((simulation.summary().broken, simulation.world().scoreboard().score), (4, 4.0));
    assert!(!simulation.world().is_broken(4));
    assert_eq!(count(&run(&mut simulation, 4), EventKind::Break), 1);

    let lit =
        toml.replace(SHOT, "").replace("reaction = [", "reaction = [{when = 'start', do = 'break', to = 'brick-1'}, ");
    assert_eq!(after(&lit, 1.0, 1.0).summary().broken, 4, "a blast needs no ball");
}

#[test]
fn a_split_fans_out_at_the_same_speed_and_only_its_own_ball_is_recoloured() {
    let toml = format!(
        "{SHOT}\nzone = [{{center = [0, 0], size = [2, 2]}}, {{name = 'dye', center = [2, 0], size = [1, 1]}}]
         reaction = [{{when = 'entered', of = 'zone-0', do = 'split', amount = 2, turn = 90}},
                     {{when = 'entered', of = 'dye', do = 'recolour', colour = 'red'}}]"
    );
    let simulation = after(&toml, 2.0, 1.5);
    let balls = simulation.missiles();
    assert_eq!(balls.len(), 3);
    for (ball, place) in balls.iter().zip([[5.0, 0.0], [-1.0, 6.0], [-1.0, -6.0]]) {
        assert_close(ball.position, place.into(), 1e-7);
    }
    assert_eq!([0, 1, 2].map(|id| simulation.world().badge(id).unwrap().color), [Some(Hue::Red), None, None]);
}

#[test]
fn the_finishing_order_goes_by_time_and_not_by_id() {
    let toml = "emitter = [{position = [0, 0], speed = 10, spread = -90, angle = 30, names = ['Ada', 'Bo', 'Cy'], delay = 1}]
                zone = [{center = [4, 0], size = [2, 18]}]
                reaction = [{when = 'entered', do = 'finish'}, {when = 'entered', do = 'remove'}, {when = 'emptied', do = 'win'}]";
    let simulation = after(toml, 1.0, 2.0);
    let (world, board) = (simulation.world(), simulation.world().scoreboard());
    let names: Vec<_> = board.finishers.iter().map(|it| world.badge(it.missile).unwrap().name.as_str()).collect();
    assert_eq!(names, ["Cy", "Bo", "Ada"]);
    assert_near(board.finishers[0].time, 1.3, 1e-7);
    assert_near(board.outcome.unwrap().1, 1.6, 1e-7);
}

#[test]
fn what_feeds_itself_is_stopped_and_the_rest_goes_on() {
    let loops = [
        "{when = 'start', do = 'score'}, {when = 'scored', do = 'score'}, {when = 'scored', do = 'score'}",
        "{when = 'start', do = 'score'}, {when = 'scored', do = 'score', delay = 1e-300}",
        "{when = 'start', do = 'fire', to = 'gun'}, {when = 'entered', do = 'fire', to = 'gun'}",
        "{when = 'start', do = 'fire', to = 'gun'}, {when = 'entered', do = 'remove'}, {when = 'emptied', do = 'fire', to = 'gun'}",
        "{when = 'start', do = 'fire', to = 'gun'}, {when = 'hit', of = 'arena', do = 'split', amount = 9}",
        "{when = 'start', do = 'break', to = '*'}, {when = 'broken', do = 'restore'}, {when = 'broken', do = 'break'}",
    ];
    for (reactions, model) in loops.iter().flat_map(|it| [(it, "swept"), (it, "trigger")]) {
        let toml = format!(
            "emitter = [{{name = 'gun', position = [0, 0], speed = 300, angle = 20, volleys = 0}}]
             zone = [{{center = [0, 0], size = [30, 16]}}]
             reflector = [{{center = [0, 8], radius = 0.1, hits = 1}}]
             reaction = [{reactions}, {{when = 'start', delay = 0.3, do = 'win'}}]"
        );
        let mut simulation = start(scene(&toml), model);
        run(&mut simulation, 20);
        assert!(simulation.summary().alive < 2100, "{reactions}");
        assert_eq!(simulation.world().scoreboard().outcome, Some((Outcome::Won, 0.3)), "{reactions}");
    }
}

/// Colliding balls fall through bricks, a splitter and a portal.
const BUSY: &str = "gravity = [0, -12]
    missiles_collide = true
    emitter = [{position = [0.3, 7], speed = 3, angle = -80, width = 6, count = 6, radius = 0.3}]
    reflector = [{name = 'brick', center = [0, 2], radius = 1, hits = 2}, {name = 'gate', center = [3, 0], radius = 1}]
    zone = [{name = 'low', center = [0, -8], size = [32, 1]}, {name = 'top', center = [-2, 7], size = [1, 1]}]
    reaction = [{when = 'entered', of = 'low', count = 2, do = 'portal', to = 'top'}, {when = 'hit', do = 'score'},
                {when = 'broken', do = 'restore', delay = 0.37}, {when = 'hit', of = 'gate', count = 2, do = 'split'},
                {when = 'hit', of = 'brick', do = 'move', to = 'gate', offset = [1, 1], seconds = 0.41}]";

#[test]
fn a_busy_table_has_the_same_bits_at_any_tick_rate() {
    let [slow, usual, fast] = [0.25, 60.0, 333.0].map(|rate| after(BUSY, rate, 4.0));
    assert!(usual.world().scoreboard().last_fired(0).is_some() && usual.world().scoreboard().score > 2.0);
    for other in [slow, fast] {
        assert_eq!((other.missiles(), other.world().scoreboard()), (usual.missiles(), usual.world().scoreboard()));
    }
}

#[test]
fn a_saved_table_goes_on_as_it_would_have_and_its_replay_verifies() {
    let mut played = after(BUSY, 60.0, 1.5);
    let mut loaded = Simulation::from_text(&played.to_text(), "saved").unwrap();
    assert_eq!(run(&mut loaded, 200), run(&mut played, 200));
    assert_eq!(loaded.world().scoreboard(), played.world().scoreboard());

    let settings = Action::Edit(Edit::Settings(scene(BUSY).settings()));
    let file = Play::new(scene(BUSY), ModelSpec::SWEPT, 200).with_action(50, settings).record().unwrap().to_string();
    let replay = Replay::from_text(&file, "busy.replay").unwrap();
    assert_eq!(replay.verify(replay.play(), Tolerance::Exact).unwrap(), None);

    let replay = Play::new(scene(BUSY), ModelSpec::SWEPT, 200).record().unwrap();
    let mut richer = replay.play().clone();
    richer.scene.reactions[1].amount = 2.0;
    assert!(replay.verify(&richer, Tolerance::Within(1.0)).unwrap().unwrap().actual.contains("score"));
}

#[test]
fn an_edit_leaves_a_waiting_deed_and_a_switch_with_their_own_pieces() {
    let mut simulation = swept(
        "missile = [{position = [-2, 0], velocity = [10, 0]}]
         reflector = [{center = [9, 9], radius = 1}, {center = [0, 0], radius = 1}, {name = 'c', center = [5, 5], radius = 1}]
         reaction = [{when = 'start', do = 'off', to = 'c'}, {when = 'hit', do = 'off', delay = 0.5}]",
    );
    run(&mut simulation, 20);
    simulation.act(Action::Edit(Edit::Remove(Kind::Reflector, 0))).unwrap();
    let mut settings = simulation.world().scene().settings();
    settings.reactions.remove(0);
    simulation.act(Action::Edit(Edit::Settings(settings))).unwrap();
    let off = |simulation: &Simulation| [0, 1].map(|index| simulation.world().is_off(Object::Reflector(index)));
    assert_eq!(off(&simulation), [false, true]);
    run(&mut simulation, 20);
    assert_eq!(off(&simulation), [true, true]);
}

#[test]
fn a_reaction_that_cannot_be_meant_is_refused_on_its_line() {
    for (keys, line, word) in [
        ("when = 'start'\ndo = 'portal'\nto = 'a'", 3, "needs a ball"),
        ("when = 'hit'\ndo = 'fire'", 1, "nothing to act on"),
        ("when = 'pressed'\nof = 'left'\ndo = 'win'", 3, "means nothing"),
        ("when = 'hit'\ndo = 'split'\namount = 0.5", 4, "no count"),
    ] {
        let error = Scene::from_toml(&format!("[[reaction]]\n{keys}"), "t.toml").unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(word), "{error}");
    }
}

#[test]
fn a_hit_from_outside_counts_as_a_bounce_of_that_ball_and_a_colour_picks_out_balls() {
    let toml =
        "missile = [{position = [-10, 0], velocity = [10, 0]}, {position = [0, 5], velocity = [0, 0], color = 'red'}]
        reflector = [{name = 'brick', center = [0, 0], radius = 1, hits = 2}]
        reaction = [{when = 'hit', do = 'score'}, {when = 'hit', ball = 'red', do = 'score', amount = 10},
                    {when = 'broken', do = 'score', amount = 100}]";
    let hit = |missile| Action::Hit { reflector: 0, missile };
    let play = Play::new(scene(toml), ModelSpec::SWEPT, 90);
    let play = play.with_action(5, hit(0)).with_action(6, hit(1)).with_action(7, hit(1));
    let replay = Replay::from_text(&play.clone().record().unwrap().to_string(), "test").unwrap();
    assert!(*replay.play() == play && replay.verify(&play, Tolerance::Exact).unwrap().is_none());

    let mut simulation = swept(toml);
    [0, 1, 1].into_iter().for_each(|missile| simulation.act(hit(missile)).unwrap());
    run(&mut simulation, 90);
    assert_eq!((simulation.world().scoreboard().score, simulation.summary().broken), (112.0, 1));
    assert_close(simulation.missiles()[0].position, DVec2::new(5.0, 0.0), 1e-9);
    assert!(simulation.act(Action::Hit { reflector: 1, missile: 0 }).is_err());
}
