//! Dragging pieces while the scene runs.

use carom::DVec2;

use crate::Desktop;
use crate::sandbox::{lines_with, open, replay_with, saved};

const PADDLE: &str = include_str!("../hand/paddle.toml");
const BOWL: &str = include_str!("../hand/bowl.toml");

/// Plays a scene of the usual arena as `bank.toml`, and returns what takes a place in the world to its pixel.
fn play(desktop: &mut Desktop, scene: &str) -> impl Fn(f64, f64) -> [i32; 2] + use<> {
    let at = open(desktop, "");
    desktop.write("bank.toml", scene);
    desktop.launch("play bank.toml");
    at
}

/// The position and velocity of each missile at the end of a replay.
fn survivors(replay: &str) -> Vec<[DVec2; 2]> {
    let lines = replay.lines().skip_while(|line| *line != "== missiles ==").skip(2).take_while(|line| !line.is_empty());
    let numbers = lines.map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<f64>>());
    numbers.map(|row| [DVec2::new(row[1], row[2]), DVec2::new(row[3], row[4])]).collect()
}

/// Waits until the play is past `tick`, and returns where it is. Saving a replay to see that would run it all again.
fn await_tick(desktop: &Desktop, tick: u64) -> u64 {
    desktop.wait_for("time to pass", || {
        let moment: serde_json::Value = serde_json::from_str(&desktop.read("data/moment.json")).ok()?;
        moment["tick"].as_u64().filter(|&now| now > tick)
    })
}

#[test]
fn a_dragged_paddle_bats_a_ball_and_undo_takes_the_stroke_back() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = play(&mut desktop, PADDLE);
    desktop.glide(at(-6.0, 0.0), at(2.0, 0.0), 12);
    let replay = replay_with(&desktop, "replace");
    assert!(lines_with(&replay, "bounce").iter().any(|line| line.contains("paddle")), "{replay}");
    let [[position, velocity]] = survivors(&replay)[..] else { panic!("{replay}") };
    assert!(position.x > 2.0 && velocity.x.abs() > 1.0, "{replay}");
    desktop.carom("verify bank.replay");

    desktop.keys("ctrl+s");
    saved(&desktop, "bank.toml", |scene| (scene.reflectors[0].pivot().x - 2.0).abs() < 0.3);
    desktop.keys("ctrl+z");
    assert_eq!(survivors(&replay_with(&desktop, "ticks")), [[DVec2::ZERO; 2]]);
}

#[test]
fn a_lifted_bowl_keeps_all_of_its_120_balls() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = play(&mut desktop, BOWL);
    await_tick(&desktop, 150);
    desktop.glide(at(0.0, -7.0), at(3.0, -2.0), 20);
    saved(&desktop, "data/draft-1.toml", |_| true);
    await_tick(&desktop, await_tick(&desktop, 0) + 60);
    desktop.keys("space k");
    let balls = survivors(&desktop.read("bank.replay"));
    let is_inside = |[ball, _]: &[DVec2; 2]| ball.distance(DVec2::new(3.0, 4.0)) < 5.9 && ball.y < 4.0;
    assert_eq!(balls.iter().filter(|ball| is_inside(ball)).count(), 120, "{balls:?}");
}
