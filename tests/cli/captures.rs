//! A capture is judged, fitted, checked, pinned and drawn, with no scene beside it.

use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use crate::Folder;

const SMALL: &str = include_str!("../logs/forms/capture.jsonl");

/// A square ball between a roof and a paddle that follows it, and sends it off `steer` degrees from upright at its ends.
/// From the tick `hole` on, the paddle is not solid.
fn rally(steer: f64, hole: u64) -> String {
    rally_of(steer, hole, Habits::default())
}

/// What else a game does to its ball.
#[derive(Clone, Copy, Default)]
struct Habits {
    /// It mirrors the ball off the paddle, and steers it only a tick later.
    is_late: bool,
    /// The share of its speed that the ball gains at the roof, and in each second.
    gains: (f64, f64),
}

fn rally_of(steer: f64, hole: u64, Habits { is_late, gains }: Habits) -> String {
    let block = |name: &str, y: f64, width: f64| json!({"tick": 0, "add": name, "reflector": {"shape": "box", "center": [0, 0], "size": [width, 10]}, "at": [0, y]});
    let mut lines =
        vec![json!({"carom": 1, "tick_rate": 60}), block("Roof", 100.0, 4000.0), block("Paddle", 0.0, 80.0)];
    let (mut position, mut velocity) = (dvec2(0.0, 50.0), dvec2(0.0, 300.0));
    let mut is_due = false;
    for tick in 0..400 {
        let offset = [0.8, -0.5, 0.3, -0.9, 0.6][tick as usize / 40 % 5];
        lines.push(json!({"tick": tick, "move": "Paddle", "at": [position.x - 40.0 * offset, 0]}));
        let is_struck = (0.0..9.0).contains(&position.y) && velocity.y < 0.0 && tick < hole;
        if is_struck || position.y > 91.0 && velocity.y > 0.0 {
            velocity *= dvec2(1.0, -1.0) * if is_struck { 1.0 } else { 1.0 + gains.0 };
        }
        if if is_late { std::mem::replace(&mut is_due, is_struck) } else { is_struck } {
            velocity = DVec2::from(libm::sincos((steer * offset).to_radians())) * velocity.length();
        }
        velocity *= 1.0 + gains.1 / 60.0;
        lines.push(json!({"tick": tick, "missile": "Ball", "pos": position, "vel": velocity, "size": [8, 8]}));
        position += velocity / 60.0;
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn verdict(folder: &Folder, arguments: &str) -> Value {
    folder.carom(&format!("compare {arguments} --format json")).json()["models"][0].take()
}

#[test]
fn a_design_is_reported_once_until_rules_accept_it_and_then_its_opposite_fails() {
    let folder = Folder::with("good.jsonl", rally(40.0, u64::MAX));
    let text = folder.carom("compare good.jsonl --fail-on any").ok();
    assert_eq!(text.matches("Likely design: Paddle steers 40° at its ends").count(), 1, "{text}");
    assert!(text.contains("rough") && text.contains("carom fit good.jsonl -o rules.toml"), "{text}");

    folder.carom("fit good.jsonl -o rules.toml").ok();
    assert!(folder.read("rules.toml").contains("object = \"Paddle\"\nsteer = 40\n"));
    folder.carom("check rules.toml --trace good.jsonl").ok();
    folder.write("flipped.jsonl", rally(-40.0, u64::MAX));
    assert!(folder.carom("check rules.toml --trace flipped.jsonl").exits(1).stdout.contains("wrong angle at `Paddle`"));
}

#[test]
fn a_game_may_steer_late_and_speed_its_ball_up_by_a_factor_or_in_flight() {
    for (habits, learnt) in [
        (Habits { is_late: true, ..Habits::default() }, "object = \"Paddle\"\nsteer = 40\n"),
        (Habits { gains: (0.05, 0.0), ..Habits::default() }, "object = \"Roof\"\nspeed_factor = 1.05\n"),
        (Habits { gains: (0.0, 0.04), ..Habits::default() }, "flight_gain = 0.06\n"),
    ] {
        let folder = Folder::with("good.jsonl", rally_of(40.0, u64::MAX, habits));
        folder.carom("compare good.jsonl --fail-on any").ok();
        folder.carom("fit good.jsonl -o rules.toml").ok();
        assert!(folder.read("rules.toml").contains(learnt), "{}", folder.read("rules.toml"));
        let doubled = Habits { gains: (2.0 * habits.gains.0, 4.0 * habits.gains.1), ..habits };
        folder.write("bad.jsonl", rally_of(if habits.is_late { -40.0 } else { 40.0 }, u64::MAX, doubled));
        folder.carom("check rules.toml --trace bad.jsonl").exits(1);
    }
}

fn without_velocities(capture: &str) -> String {
    let line = |line: &str| {
        let mut keys: Value = serde_json::from_str(line).unwrap();
        keys.as_object_mut().unwrap().remove("vel");
        format!("{keys}\n")
    };
    capture.lines().map(line).collect()
}

#[test]
fn a_ramp_is_learnt_from_positions_alone() {
    let capture = rally_of(40.0, u64::MAX, Habits { gains: (0.0, 0.04), ..Habits::default() });
    let folder = Folder::with("good.jsonl", without_velocities(&capture));
    folder.carom("fit good.jsonl -o rules.toml").ok();
    assert!(folder.read("rules.toml").contains("flight_gain = 0.06\n"), "{}", folder.read("rules.toml"));
}

/// A capture with the solids and zones of `more`, of a ball that `step` takes on from each tick to the next.
fn flight(ticks: u64, more: &[Value], mut step: impl FnMut(u64, &mut DVec2, &mut DVec2) -> Option<Value>) -> String {
    let mut lines = Vec::from_iter([json!({"carom": 1, "tick_rate": 60})].iter().chain(more).cloned());
    let (mut position, mut velocity) = (dvec2(0.0, 50.0), dvec2(60.0, 300.0));
    for tick in 0..ticks {
        lines.extend(step(tick, &mut position, &mut velocity));
        lines.push(json!({"tick": tick, "missile": "Ball", "pos": position, "vel": velocity, "radius": 4}));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn slab(name: &str, y: f64) -> Value {
    json!({"tick": 0, "add": name, "reflector": {"shape": "box", "center": [0, 0], "size": [9000, 10]}, "at": [0, y]})
}

/// A ball between a roof and a wide paddle, which slides by fits and starts and gives it a `share` of its speed. Its
/// even steps always end a radius deep, as a thin ray's would.
fn rally_with_english(share: f64, has_paddle: bool) -> String {
    let (solids, mut place) = ([slab("Roof", 100.0), slab("Paddle", 0.0)], 0.0);
    flight(600, &solids[..1 + usize::from(has_paddle)], |tick, position, velocity| {
        let pace = [240.0, -400.0, 0.0, 320.0, -160.0][tick as usize / 33 % 5];
        (place, *position) = (place + pace / 60.0, *position + *velocity / 60.0);
        if position.y > 91.0 && velocity.y > 0.0 || has_paddle && position.y < 9.0 && velocity.y < 0.0 {
            *velocity = dvec2(velocity.x + if position.y < 9.0 { share * pace } else { 0.0 }, -velocity.y);
        }
        has_paddle.then(|| json!({"tick": tick, "move": "Paddle", "at": [place, 0]}))
    })
}

#[test]
fn english_is_learnt_and_its_opposite_fails() {
    let folder = Folder::with("good.jsonl", rally_with_english(0.3, true));
    folder.carom("fit good.jsonl -o rules.toml").ok();
    assert!(
        folder.read("rules.toml").contains("object = \"Paddle\"\nenglish = 0.3\n"),
        "{}",
        folder.read("rules.toml")
    );
    folder.carom("check rules.toml --trace good.jsonl").ok();
    folder.write("bad.jsonl", rally_with_english(-0.3, true));
    assert!(folder.carom("check rules.toml --trace bad.jsonl").exits(1).stdout.contains("at `Paddle`"));
}

#[test]
fn a_paddle_that_the_logger_no_longer_sees_does_not_pass() {
    let folder = Folder::with("good.jsonl", rally_with_english(0.0, true));
    folder.carom("fit good.jsonl -o rules.toml").ok();
    folder.write("bad.jsonl", rally_with_english(0.0, false));
    assert!(folder.carom("check rules.toml --trace bad.jsonl").exits(2).stderr.contains("nothing named `Paddle*`"));
}

#[test]
fn a_kick_that_comes_a_tick_late_is_learnt_and_its_double_fails() {
    let shots = |kick: f64| {
        let (bumper, mut is_due) =
            (json!({"tick": 0, "add": "Bumper", "reflector": {"center": [0, 0], "radius": 20}}), false);
        flight(600, &[bumper], |tick, position, velocity| {
            *position += *velocity / 60.0;
            let normal = position.normalize();
            *velocity += normal * if std::mem::take(&mut is_due) { kick } else { 0.0 };
            if position.length() < 24.0 && velocity.dot(normal) < 0.0 {
                (*velocity, is_due) = (velocity.reflect(normal), true);
            }
            if tick % 30 == 0 {
                (*position, *velocity) = (dvec2(-80.0, tick as f64 / 28.0), dvec2(400.0 + tick as f64 % 210.0, 0.0));
            }
            None
        })
    };
    let folder = Folder::with("good.jsonl", shots(200.0));
    folder.carom("fit good.jsonl -o rules.toml").ok();
    assert!(folder.read("rules.toml").contains("kick = ") && !folder.read("rules.toml").contains("angle_tolerance"));
    folder.write("doubled.jsonl", shots(400.0));
    assert!(folder.carom("check rules.toml --trace doubled.jsonl").exits(1).stdout.contains("wrong speed at `Bumper`"));
}

fn faults_and_unresolved(capture: String) -> (Value, Value) {
    let mut found = verdict(&Folder::with("game.jsonl", capture), "game.jsonl");
    (found["fault_list"].take(), found["unresolved"].take())
}

#[test]
fn a_ball_that_sleeps_by_a_wall_with_its_last_velocity_is_no_fault() {
    let capture = flight(400, &[slab("Wall", 59.6)], |tick, position, velocity| {
        *velocity = dvec2(3.0, 0.1) * libm::exp(-0.7 * tick.min(200) as f64 / 60.0);
        *position += if tick <= 200 { *velocity / 60.0 } else { DVec2::ZERO };
        None
    });
    assert_eq!(faults_and_unresolved(capture), (json!([]), json!(0)));
}

#[test]
fn a_ball_that_creeps_into_a_wall_has_tunnelled_though_it_is_gone_before_it_is_through() {
    let capture = flight(40, &[slab("Wall", 60.0)], |_, position, velocity| {
        *velocity = dvec2(0.0, 6.0);
        *position += *velocity / 60.0;
        None
    });
    let (faults, _) = faults_and_unresolved(capture);
    assert_eq!((&faults[0]["kind"], &faults[0]["object"]), (&json!("tunnelled"), &json!("Wall")));
}

#[test]
fn a_stroke_in_the_open_is_unresolved_but_a_bounce_there_is_a_fault() {
    let turned_by = |factor: f64| {
        faults_and_unresolved(flight(20, &[], |tick, position, velocity| {
            *velocity *= if tick == 10 { factor } else { 1.0 };
            *position += *velocity / 60.0;
            None
        }))
    };
    assert_eq!(turned_by(-3.0), (json!([]), json!(1)));
    assert_eq!(turned_by(-1.0).0[0]["kind"], "off_course");
}

#[test]
fn a_solver_that_pushes_its_ball_out_over_several_ticks_is_judged() {
    let found = verdict(&Folder::with("pegs.jsonl", include_str!("../logs/godot-4.6/pegs.jsonl")), "pegs.jsonl");
    assert_eq!((&found["fault_list"], &found["unresolved"]), (&json!([]), &json!(0)));
    assert!(found["judged"].as_u64().unwrap() >= 4, "{found}");
}

#[test]
fn a_round_zone_is_entered_only_within_its_radius() {
    let pocket =
        |name: &str, x: f64| json!({"tick": 0, "add": name, "zone": {"center": [0, 0], "radius": 20}, "at": [x, 100]});
    // The path passes 19.6 from the first centre, and 21.6 from the second, which is through the square round it.
    let capture = flight(30, &[pocket("Near", 30.0), pocket("Far", 32.0)], |_, position, velocity| {
        *position += *velocity / 60.0;
        None
    });
    let folder = Folder::with("game.jsonl", capture);
    folder.write(
        "zones.toml",
        "expect = [{ event = 'enter', object = 'Near' }, { event = 'enter', object = 'Far', at_most = 0 }]",
    );
    assert!(folder.carom("check zones.toml --trace game.jsonl").ok().ends_with("2 ok\n"));
}

#[test]
fn a_fall_that_is_held_to_a_top_speed_is_learnt() {
    let (mut lines, mut position, mut velocity) = (String::new(), DVec2::ZERO, dvec2(100.0, 0.0));
    for tick in 0..90 {
        lines +=
            &format!("{}\n", json!({"tick": tick, "missile": "Ball", "pos": position, "vel": velocity, "radius": 5}));
        velocity = (velocity + dvec2(0.0, 10.0)).clamp_length_max(400.0);
        position += velocity / 60.0;
    }
    let capture = format!("{}\n{lines}", json!({"carom": 1, "tick_rate": 60, "gravity": [0, 600]}));
    for capture in [without_velocities(&capture), capture] {
        let folder = Folder::with("fall.jsonl", capture);
        folder.carom("fit fall.jsonl -o rules.toml").ok();
        assert!(folder.read("rules.toml").contains("max_speed = 400\n"));
    }
}

#[test]
fn balls_that_differ_may_have_any_restitution_of_their_range() {
    let drop = |restitution: f64| {
        let mut lines = vec![
            json!({"carom": 1, "tick_rate": 60}),
            json!({"tick": 0, "add": "Floor", "reflector": {"shape": "wall", "from": [-9, 0], "to": [9, 0], "restitution": [0.4, 0.8]}}),
        ];
        lines.extend((0..20).map(|tick| {
            let speed = if tick < 10 { -6.0 } else { 6.0 * restitution };
            let height = 1.0 + speed * (f64::from(tick) - 9.5) / 60.0;
            json!({"tick": tick, "missile": "Ball", "pos": [0, height], "vel": [0, speed], "radius": 1})
        }));
        let folder = Folder::with("drop.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        verdict(&folder, "drop.jsonl")["faults"]["wrong_speed"].as_u64().unwrap()
    };
    assert_eq!([0.1, 0.4, 0.6, 0.8, 1.1].map(drop), [1, 0, 0, 0, 1]);
}

#[test]
fn a_capture_may_end_its_lines_in_any_way() {
    for end in ["\r", "\r\n"] {
        let folder = Folder::with("game.jsonl", format!("Engine 1.0\n{SMALL}").replace('\n', end));
        assert_eq!(verdict(&folder, "game.jsonl")["judged"], 2);
    }
}

#[test]
fn passing_through_is_never_learnt() {
    let folder = Folder::with("hole.jsonl", rally(40.0, 250));
    assert!(folder.carom("fit hole.jsonl -o rules.toml").failed(1).contains("tunnelled"));
    let faults = verdict(&folder, "rules.toml --trace hole.jsonl")["fault_list"].take();
    assert_eq!((faults.as_array().unwrap().len(), &faults[0]["object"]), (1, &json!("Paddle")));
}

#[test]
fn fit_writes_over_its_own_file_only_until_that_is_edited() {
    let folder = Folder::with("good.jsonl", rally(40.0, u64::MAX));
    folder.carom("fit good.jsonl -o rules.toml").ok();
    folder.carom("fit good.jsonl -o rules.toml").ok();
    let edited = folder.read("rules.toml").replace("steer = 40", "steer = 41");
    folder.write("rules.toml", &edited);
    assert!(folder.carom("fit good.jsonl -o rules.toml").failed(2).contains("will not be written over"));
    assert_eq!(folder.read("rules.toml"), edited);
}

#[test]
fn an_expectation_can_be_limited_to_a_pattern() {
    let expect = "expect = [
        { figure = 'judged', object = 'Brick*', at_least = 1, at_most = 1 },
        { figure = 'judged', at_least = 2, at_most = 2 },
        { event = 'bounce', object = 'P*', at_least = 1, at_most = 1 },
        { event = 'enter', object = 'Drain', missile = 1 }]";
    let folder = Folder::with("game.jsonl", SMALL);
    folder.write("expect.toml", expect);
    assert!(folder.carom("check expect.toml --trace game.jsonl").ok().ends_with("4 ok\n"));
}

#[test]
fn a_verdict_on_few_bounces_says_so_first() {
    let text = Folder::new().carom_reading(SMALL, "compare -").ok();
    assert!(text.starts_with("This rests on little: 2 bounces were judged."), "{text}");
}

#[test]
fn a_capture_is_pinned_verified_blessed_and_drawn() {
    let folder = Folder::with("game.jsonl", SMALL);
    folder.carom("record game.jsonl -o game.replay").ok();
    folder.carom("verify game.replay --trace game.jsonl").ok();
    folder.write("other.jsonl", SMALL.replace("325.5", "326.5"));
    assert!(folder.carom("verify game.replay --trace other.jsonl").exits(1).stdout.contains("tick 5"));
    folder.carom("verify game.replay --trace other.jsonl --bless").ok();
    folder.carom("verify game.replay --trace other.jsonl").ok();
    folder.carom("render game.jsonl -o game.svg").ok();
    assert!(folder.read("game.svg").contains("<circle"));
}

#[test]
fn a_level_shows_a_collider_that_differs_from_it() {
    let folder = Folder::with("game.jsonl", SMALL);
    folder
        .write("level.toml", "reflector = [{ name = 'Brick1', shape = 'box', center = [330, 350], size = [60, 20] }]");
    let faults = verdict(&folder, "level.toml --trace game.jsonl")["fault_list"].take();
    assert_eq!(
        (&faults[0]["kind"], &faults[0]["tick"], &faults[0]["object"]),
        (&json!("off_course"), &json!(4), &Value::Null)
    );
}

#[test]
fn a_bad_capture_is_refused_with_its_line_and_cause() {
    for (sound, bad, expected) in [
        ("\"tick_rate\":10,", "", "2: the first line has no `tick_rate`"),
        ("\"carom\":1", "\"carom\":2", "2: the capture is version 2"),
        ("\"radius\":10", "\"raduis\":10", "did you mean `radius`?"),
        (",\"radius\":6", "", "7: this missile has no size"),
        ("321.5", "NaN", "10: at column"),
        ("\"tick\":3,\"move\"", "\"tick\":1,\"move\"", "15: the tick goes back"),
        ("\"remove\":\"Brick1\"", "\"remove\":\"Peg\"", "20: `Brick1` is there already"),
        ("\"move\":\"Peg\"", "\"move\":\"Pig\"", "line 15, `Pig` has not been added"),
    ] {
        let error = Folder::with("game.jsonl", SMALL.replace(sound, bad)).carom("compare game.jsonl").failed(2);
        assert!(error.contains("game.jsonl") && error.contains(expected), "{error}");
    }
    assert!(Folder::with("game.jsonl", "").carom("compare game.jsonl").failed(2).contains("not a capture"));
    // A game that is killed leaves its last line cut short.
    Folder::with("game.jsonl", &SMALL[..SMALL.len() - 9]).carom("compare game.jsonl").ok();
}
