use std::sync::Arc;

use glam::DVec2;

use super::level::LevelError;
use super::*;
use crate::scene::Scene;

/// A cannon of two shots at the origin and a target 10 to its right. `goal` goes in the goal table, before the rest.
pub fn range(goal: &str) -> Arc<Level> {
    let text = format!(
        "[[emitter]]\nposition = [0, 0]\nspeed = 20\nvolleys = 2\ninterval = 0.1\n\
         [[zone]]\nrole = 'target'\ncenter = [10, 0]\nsize = [2, 2]\neffect = 'absorb'\n[goal]\n{goal}"
    );
    Arc::new(Level::new(Scene::from_toml(&text, "range").unwrap()).unwrap())
}

fn ending(level: &Arc<Level>, angles: &[f64]) -> Option<Ending> {
    let shots = angles.iter().zip(0..).map(|(&angle, turn)| (turn * 600, Aim { cannon: 0, angle })).collect();
    <Attempt>::played(level, &Moves { placements: Vec::new(), shots }).unwrap().ending()
}

fn won(par: bool, gems: bool) -> Option<Ending> {
    Some(Ending::Won(Stars { par, gems }))
}

#[test]
fn a_level_is_won_by_a_hit_and_lost_with_the_last_miss() {
    let level = range("");
    assert_eq!(ending(&level, &[0.0]), won(true, true));
    assert_eq!(ending(&level, &[90.0]), None);
    assert_eq!(ending(&level, &[90.0, 0.0]), won(false, false));
    assert_eq!(ending(&level, &[90.0, 90.0]), Some(Ending::Lost));
    assert_eq!(ending(&level, &[90.0, 90.0, 0.0]), Some(Ending::Lost), "the cannon holds two shots");
}

#[test]
fn a_missile_survives_just_the_bounces_and_seconds_allowed() {
    // Off the left edge and back to the target is one bounce and 40.8 units, or 2.04 s.
    assert_eq!(ending(&range("bounces = 1"), &[180.0]), won(true, true));
    assert_eq!(ending(&range("bounces = 0"), &[180.0]), None);
    assert_eq!(ending(&range("lifetime = 2.1"), &[180.0]), won(true, true));
    assert_eq!(ending(&range("lifetime = 2"), &[180.0]), None);
}

#[test]
fn a_spent_missile_scores_nothing_in_the_rest_of_its_tick() {
    let mut scene = range("bounces = 0").scene().clone();
    scene.emitters[0].speed = 6000.0;
    assert_eq!(ending(&Arc::new(Level::new(scene).unwrap()), &[180.0]), None);
}

#[test]
fn a_gem_is_a_star_and_a_hazard_is_the_end_of_a_missile() {
    let gem = range("[[zone]]\nrole = 'gem'\ncenter = [-5, 0]\nsize = [1, 1]");
    assert_eq!(ending(&gem, &[0.0]), won(true, false));
    assert_eq!(ending(&gem, &[180.0]), won(true, true));
    let hazard = range("[[zone]]\ncenter = [5, 0]\nsize = [1, 1]\neffect = 'absorb'");
    assert_eq!(ending(&hazard, &[0.0, 0.0]), Some(Ending::Lost));
}

#[test]
fn a_gem_behind_an_open_target_is_a_star_if_the_missile_gets_there() {
    for (x, gems) in [(14.0, true), (-14.0, false)] {
        let mut scene =
            range(&format!("bounces = 0\n[[zone]]\nrole = 'gem'\ncenter = [{x}, 0]\nsize = [1, 1]")).scene().clone();
        scene.zones[0].effect = crate::scene::Effect::Watch;
        let level = Arc::new(Level::new(scene).unwrap());
        assert_eq!(ending(&level, &[0.0]), won(true, gems));
        let mut attempt = <Attempt>::new(&level, &[]).unwrap();
        attempt.fire(Aim { cannon: 0, angle: 0.0 }).unwrap();
        let win = attempt.forecast().unwrap().unwrap();
        // The target's near side is 9 away, at a third of a unit a tick.
        assert!(win.stars.gems == gems && win.tick.abs_diff(27) <= 1, "{win:?}");
    }
}

#[test]
fn a_target_wants_the_missiles_that_are_not_walled_off_from_it() {
    let wanted = |wall: &str| {
        let gun = "[[emitter]]\nposition = [0, 3]\nspeed = 9\nlayer = 'red'";
        range(&format!("{gun}\n[[reflector]]\nshape = 'wall'\nfrom = [5, -9]\n{wall}")).wanted_layers()[0].join(" ")
    };
    assert_eq!(wanted("to = [5, 9]\nlayers = ['red']"), "default");
    assert_eq!(wanted("to = [6, 9]\nlayers = ['default']"), "red");
    assert_eq!(wanted("to = [5, 8]\nlayers = ['red']"), "default red");
    assert_eq!(wanted("to = [5, 9]\nlayers = ['red']\nhits = 1"), "default red");
}

#[test]
fn under_all_models_each_must_score() {
    // The missile is at x = 5 after 15 ticks and 5.33 after 16, so the trigger rule never sees this wall.
    let wall = "bounces = 0\n[[reflector]]\nshape = 'wall'\nfrom = [5.17, -1]\nto = [5.17, 1]";
    assert_eq!(ending(&range(&format!("model = 'trigger'\n{wall}")), &[0.0]), won(true, true));
    assert_eq!(ending(&range(&format!("model = 'all'\n{wall}")), &[0.0]), None);
    assert_eq!(ending(&range("model = 'all'"), &[0.0]), won(true, true));
}

#[test]
fn a_piece_keeps_clear_of_the_emitter_the_target_solids_and_the_edge() {
    let level = range("[[goal.piece]]\nsize = 2\n[[reflector]]\ncenter = [0, 5]\nradius = 1");
    let allows = |x, y, angle| PlacedPiece { piece: 0, center: DVec2::new(x, y), angle }.is_legal(&level);
    assert!(allows(1.5, 0.0, 90.0) && allows(7.5, 0.0, 90.0) && allows(1.5, 5.0, 90.0) && allows(15.5, 5.0, 90.0));
    assert!(!allows(1.5, 0.0, 0.0) && !allows(7.5, 0.0, 0.0) && !allows(1.5, 5.0, 0.0) && !allows(15.5, 5.0, 0.0));
}

#[test]
fn a_preview_is_as_long_as_the_level_says_and_turns_at_a_bounce() {
    let mut attempt = Attempt::new(&range(""), &[]).unwrap();
    attempt.fire(Aim { cannon: 0, angle: 90.0 }).unwrap();
    let trajectories = attempt.clone().trajectories(0, Extent { length: 10.0, ..Extent::WHOLE }).unwrap();
    // The ceiling is 8.9 away, which leaves 1.1 to come back.
    assert!(trajectories[0].points.last().unwrap().abs_diff_eq(DVec2::new(0.0, 7.8), 1e-9));
    let cut = &attempt.trajectories(0, Extent { length: 10.0, stops_at_bounce: true }).unwrap()[0];
    assert!(cut.points.last().unwrap().abs_diff_eq(DVec2::new(0.0, 8.9), 1e-9));
    assert!(cut.rebound.unwrap().abs_diff_eq(DVec2::NEG_Y, 1e-9));
}

#[test]
fn a_scene_that_cannot_be_played_says_what_it_lacks() {
    let without = |strip: fn(&mut Scene)| {
        let mut scene = range("").scene().clone();
        strip(&mut scene);
        Level::new(scene).unwrap_err()
    };
    assert_eq!(without(|scene| scene.goal = None), LevelError::NoGoal);
    assert_eq!(without(|scene| scene.zones.clear()), LevelError::NoTarget);
    assert_eq!(without(|scene| scene.emitters.clear()), LevelError::NoEmitter);
}
