//! A scene's controls, against the motions that they state.

use carom::model::ModelSpec;
use carom::replay::{Play, Replay, Tolerance};
use carom::scene::ControlKey::{Left, Right, Space};
use carom::{Action, DVec2, PlayerInput, Simulation};

use crate::support::{assert_close, assert_near, run, scene, swept};

fn play(simulation: &mut Simulation, input: PlayerInput, ticks: u32) {
    simulation.act(Action::Play(input)).unwrap();
    run(simulation, ticks);
}

const PLUNGER: &str = "missile = [{position = [1.09, 0], velocity = [0, 0]}]
    reflector = [{name = 'rod', center = [0, 0], radius = 1}]
    control = [{kind = 'hold', piece = 'rod', offset = [-2, 0], seconds = 1, back = 0.1}]";

#[test]
fn a_flipper_rises_at_its_pace_stays_up_and_falls_home() {
    let mut simulation = swept(
        "reflector = [{name = 'flipper', shape = 'wall', from = [0, 0], to = [3, 0], pivot = [0, 0]}]
         control = [{kind = 'hold', piece = 'flipper', key = 'left', turn = 60, seconds = 0.1, back = 0.2}]",
    );
    for (input, ticks, angle) in [
        (PlayerInput::Press(Right), 3, 0.0),
        (PlayerInput::Press(Left), 3, 30.0),
        (PlayerInput::Press(Left), 30, 60.0),
        (PlayerInput::Lift(Left), 6, 30.0),
        (PlayerInput::Press(Left), 2, 50.0),
        (PlayerInput::Lift(Left), 30, 0.0),
    ] {
        play(&mut simulation, input, ticks);
        assert_near(simulation.world().placement(0).angle, angle, 1e-9);
    }
}

#[test]
fn a_plunger_is_as_strong_as_it_was_held_long() {
    for (ticks, speed) in [(15, 10.0), (30, 20.0), (200, 40.0)] {
        let mut simulation = swept(PLUNGER);
        play(&mut simulation, PlayerInput::Press(Space), ticks);
        play(&mut simulation, PlayerInput::Lift(Space), 8);
        assert_close(simulation.missiles()[0].velocity, DVec2::new(speed, 0.0), 1e-9);
    }
}

#[test]
fn a_paddle_follows_the_pointer_and_two_keys_along_its_line() {
    let mut simulation = swept(
        "reflector = [{name = 'paddle', shape = 'box', center = [0, -5], size = [2, 1]}]
         control = [{kind = 'follow', piece = 'paddle', offset = [6, 0], seconds = 0.1},
                    {kind = 'slide', piece = 'paddle', key = 'left', offset = [-6, 0], seconds = 1},
                    {kind = 'slide', piece = 'paddle', key = 'right', offset = [6, 0], seconds = 1}]",
    );
    for (input, ticks, x) in [
        (PlayerInput::Point(DVec2::new(4.0, 3.0)), 2, 2.0),
        (PlayerInput::Point(DVec2::new(40.0, 0.0)), 30, 6.0),
        (PlayerInput::Press(Left), 60, 0.0),
        (PlayerInput::Press(Right), 10, 1.0),
        (PlayerInput::Lift(Right), 30, -2.0),
        (PlayerInput::Lift(Left), 30, -2.0),
    ] {
        play(&mut simulation, input, ticks);
        assert_close(simulation.world().placement(0).position, DVec2::new(x, -5.0), 1e-9);
    }
}

#[test]
fn a_piece_that_a_ball_has_stopped_goes_on_once_that_has_gone() {
    let mut simulation = swept(
        "missile = [{position = [15, 0], velocity = [0, 0], radius = 0.5}]
         reflector = [{name = 'ram', shape = 'box', center = [12, 0], size = [2, 2], restitution = 0}]
         control = [{kind = 'hold', piece = 'ram', offset = [3, 0], seconds = 0.5}]
         [arena]
         restitution = 0",
    );
    play(&mut simulation, PlayerInput::Press(Space), 60);
    assert_eq!(simulation.summary().alive, 1);
    assert_near(simulation.world().placement(0).position.x, 14.0, 0.01);
    simulation.act(Action::Remove(0)).unwrap();
    run(&mut simulation, 15);
    assert_near(simulation.world().placement(0).position.x, 15.0, 1e-9);
}

#[test]
fn a_strike_finds_the_cue_ball_and_is_no_harder_than_its_control_allows() {
    let mut simulation = swept(
        "rolling_resistance = 5
         missile = [{position = [0, 0], velocity = [0, 0], name = 'cue'}, {position = [0, 3], velocity = [0, 0]}]
         control = [{kind = 'strike', piece = 'cue', speed = 10}]
         reaction = [{when = 'struck', do = 'score'}]",
    );
    play(&mut simulation, PlayerInput::Strike(DVec2::new(99.0, 0.0)), 200);
    assert_close(simulation.missiles()[0].position, DVec2::new(10.0, 0.0), 1e-9);
    assert_eq!((simulation.missiles()[1].position.x, simulation.world().scoreboard().score), (0.0, 1.0));
    assert!(simulation.act(Action::Play(PlayerInput::Strike(DVec2::NAN))).is_err());
}

#[test]
fn every_input_is_read_back_from_a_replay_that_verifies() {
    let inputs = [
        PlayerInput::Press(Space),
        PlayerInput::Point(DVec2::new(0.1, -2.0)),
        PlayerInput::Strike(DVec2::new(1.0 / 3.0, 0.0)),
        PlayerInput::Lift(Space),
    ];
    for model in ["swept", "trigger", "flip", "rapier"] {
        let bare = Play::new(scene(PLUNGER), model.parse::<ModelSpec>().unwrap(), 90);
        let play = (0..).zip(inputs).fold(bare, |play, (at, input)| play.with_action(10 * at, Action::Play(input)));
        let replay = Replay::from_text(&play.clone().record().unwrap().to_string(), "round.replay").unwrap();
        assert_eq!(replay.play(), &play);
        assert_eq!(replay.verify(&play, Tolerance::Exact).unwrap(), None);
    }
}
