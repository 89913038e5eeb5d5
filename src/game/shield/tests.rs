use super::*;
use crate::game::progress::Progress;
use crate::replay::{Play, Replay, Tolerance};

/// Stands still, and raises the shield when a missile that it can reflect is `gap` from its centre.
fn stand_and_parry(arcade: &Arcade, gap: f64) -> Controls {
    let near = |missile: &crate::Missile| {
        arcade.team(missile.id) == Some(Team::Reflectable) && missile.position.distance(arcade.player.position) < gap
    };
    Controls { heading: DVec2::ZERO, raise: arcade.timeline().simulation().missiles().iter().any(near) }
}

fn play(seed: u64, until: impl Fn(&Arcade) -> bool, controls: impl Fn(&Arcade) -> Controls) -> (Arcade, Vec<CueKind>) {
    let (mut arcade, mut cues) = (Arcade::new(seed).unwrap(), Vec::new());
    while !until(&arcade) && !arcade.is_over() {
        cues.extend(arcade.step(controls(&arcade)).unwrap().iter().map(|cue| cue.kind));
        assert!(arcade.timeline().simulation().world().time() < 600.0, "the game has stalled");
    }
    (arcade, cues)
}

#[test]
fn a_player_who_does_nothing_loses_three_lives_and_scores_nothing() {
    let (arcade, cues) = play(1, |_| false, |_| Controls::default());
    assert_eq!(cues.iter().filter(|&&cue| cue == CueKind::Hurt).count(), 3);
    assert_eq!((arcade.score.points, arcade.wave, cues.last()), (0, 1, Some(&CueKind::Lost)));
}

#[test]
fn the_first_shot_is_fired_within_a_second() {
    let (arcade, _) = play(1, |arcade| !arcade.projectiles.is_empty(), |_| Controls::default());
    assert!(arcade.timeline().simulation().world().time() < 1.0);
}

#[test]
fn an_early_shield_only_blocks_and_a_late_one_doubles_the_score() {
    let first_hit = |gap| play(1, |arcade| arcade.score.points > 0, |arcade| stand_and_parry(arcade, gap)).1.pop();
    assert_eq!(first_hit(2.8), Some(CueKind::Scored { points: 100, destroyed: true }));
    assert_eq!(first_hit(1.9), Some(CueKind::Scored { points: 200, destroyed: true }));
    let (arcade, cues) = play(1, |arcade| arcade.timeline().tick() == 160, |arcade| stand_and_parry(arcade, 3.8));
    assert!(cues.contains(&CueKind::Blocked) && !cues.iter().any(|cue| matches!(cue, CueKind::Parried { .. })));
    assert_eq!((arcade.score.points, arcade.player.lives), (0, 3));
}

#[test]
fn the_timing_that_is_foretold_is_the_one_that_comes() {
    for (timing, cue) in [(Timing::Good, false), (Timing::Perfect, true)] {
        let is_due = |arcade: &Arcade| arcade.approach().is_some_and(|approach| approach.timing == timing);
        for seed in 0..10 {
            let controls = |arcade: &Arcade| Controls { heading: DVec2::ZERO, raise: is_due(arcade) };
            let (_, cues) = play(seed, |arcade| arcade.score.points > 0, controls);
            let first = cues.into_iter().find(|cue| matches!(cue, CueKind::Parried { .. } | CueKind::Blocked));
            assert_eq!(first, Some(CueKind::Parried { perfect: cue }), "seed {seed}");
        }
    }
}

#[test]
fn the_first_wave_takes_three_parries_and_one_step_whatever_the_seed() {
    for seed in 0..20 {
        let controls = |arcade: &Arcade| Controls {
            heading: if arcade.is_in_cover() { DVec2::Y } else { DVec2::ZERO },
            ..stand_and_parry(arcade, 2.0)
        };
        let (arcade, _) = play(seed, |arcade| arcade.wave == 2, controls);
        assert_eq!((arcade.wave, arcade.player.lives), (2, 3), "seed {seed}");
        assert!(arcade.player.position.y > 2.0 && arcade.timeline().simulation().world().time() < 20.0);
    }
}

#[test]
fn banks_multiply_a_hit_and_a_wound_ends_the_streak() {
    let mut score = Score::default();
    assert_eq!([score.hit(false, 2), score.hit(true, 1), score.hit(false, 0)], [300, 800, 300]);
    score.break_streak();
    assert_eq!(score.hit(false, 0), 100);
}

#[test]
fn a_piercing_missile_passes_the_shield() {
    let mut arcade = Arcade::new(1).unwrap();
    let missile = arcade.field.fire(Team::Piercing, DVec2::new(2.0, 0.0), DVec2::new(-10.0, 0.0)).unwrap();
    arcade.projectiles.insert(
        missile,
        Projectile { team: Team::Piercing, bounces: 0, max_bounces: 0, perfect: false, parried: None, serial: 0 },
    );
    for _ in 0..12 {
        arcade.step(Controls { heading: DVec2::ZERO, raise: true }).unwrap();
    }
    assert!(matches!(arcade.player.shield, ShieldState::Raised { .. }));
    assert_eq!(arcade.player.lives, 2);
}

#[test]
fn a_shield_that_is_held_down_is_up_for_about_a_third_of_the_time() {
    let mut player = Player::new(&Rules::CURRENT);
    let raised = (0..700).filter(|_| {
        player.make(Move { to: DVec2::ZERO, raise: true });
        matches!(player.shield, ShieldState::Raised { .. })
    });
    assert_eq!(raised.count(), 240);
}

#[test]
fn a_shield_that_met_nothing_only_blocks_until_it_has_rested() {
    let raised_again_after = |ticks| {
        let mut player = Player::new(&Rules::CURRENT);
        (0..=ticks).for_each(|tick| player.make(Move { to: DVec2::ZERO, raise: tick == 0 || tick == ticks }));
        player.timing()
    };
    assert_eq!(
        [60, 75, 95, 100].map(raised_again_after),
        [None, Some(Timing::Early), Some(Timing::Early), Some(Timing::Perfect)]
    );
}

#[test]
fn a_perfect_parry_bends_a_little_to_a_turret_or_to_its_image_in_an_edge() {
    let mut arcade = Arcade::new(1).unwrap();
    (arcade.wave, arcade.turrets) = (2, vec![Turret::on_show(TurretKind::Sentry, DVec2::new(5.0, 5.0))]);
    let bent = |degrees| crate::geometry::heading(arcade.assisted(DVec2::ZERO, direction(degrees) * 9.0)).round();
    // Its image in the bottom edge is at (5, -22.7).
    assert_eq!([35.0, 25.0, -70.0, -50.0].map(bent), [45.0, 25.0, -78.0, -50.0]);
}

#[test]
fn waves_follow_the_seed_and_bring_in_every_kind() {
    let spawn = |seed, wave| wave::spawn(wave, &Rules::CURRENT, &mut Pcg32::seed_from_u64(seed));
    let posts = |seed| spawn(seed, 9).iter().map(|turret| turret.post).collect::<Vec<_>>();
    assert!(posts(1) == posts(1) && posts(1) != posts(2));
    let leaders = (1..=7).map(|wave| spawn(1, wave)[0].kind).collect::<Vec<_>>();
    use TurretKind::*;
    assert_eq!(leaders, [Sentry, Fan, Lancer, Banker, Boss, Rover, Knight]);
    assert!(spawn(1, 1).len() < spawn(1, 12).len() && spawn(1, 1000).len() == 8);
}

#[test]
fn a_restless_run_through_a_late_wave_is_a_replay_that_verifies() {
    let mut arcade = Arcade::new(3).unwrap();
    (arcade.wave, arcade.player.lives) = (19, 1000);
    for tick in 0..3000 {
        let heading = crate::geometry::direction(f64::from(tick / 70 * 110));
        arcade.step(Controls { heading, ..stand_and_parry(&arcade, 2.0) }).unwrap();
        assert_eq!(arcade.projectiles.len() as u64, arcade.timeline().simulation().summary().alive);
    }
    assert!(arcade.score.points > 0);
    let text = arcade.timeline().replay().unwrap().to_string();
    let replay = Replay::from_text(&text, "run").unwrap();
    assert_eq!(replay.verify(&replay.play, Tolerance::Exact).unwrap(), None);
}

fn watch(play: Play) -> Result<Arcade, RerunError> {
    Rerun::of_replay(play).and_then(|(rerun, start)| rerun.finish(start))
}

#[test]
fn a_kept_run_plays_back_to_the_same_score_and_lives_wherever_it_was_ended() {
    for (seed, ticks) in [(1, 700), (2, 5000)] {
        let (mut arcade, mut bot) = (Arcade::new(seed).unwrap(), bots::watcher(bots::PRACTISED, seed));
        while !arcade.is_over() && arcade.timeline().tick() < ticks {
            arcade.step(bot(&arcade)).unwrap();
        }
        let text = arcade.timeline().replay().unwrap().to_string();
        let watched = watch(Replay::from_text(&text, "run").unwrap().play).unwrap();
        assert!(arcade.score.points > 0);
        assert_eq!((watched.score, watched.player.lives), (arcade.score, arcade.player.lives));
        assert_eq!(watched.timeline().play(), arcade.timeline().play());

        let (rerun, start) = Rerun::of_inputs(&arcade.inputs()).unwrap();
        assert_eq!(rerun.finish(start).unwrap().timeline().play(), arcade.timeline().play());
        assert!(arcade.inputs().len() < text.len() / 50);
    }
}

#[test]
fn a_best_run_of_the_first_edition_verifies_and_plays_back_to_its_high_score() {
    let replay = include_str!("../../../tests/replays/shield/best-shield-run.replay");
    let progress = include_str!("../../../tests/replays/shield/progress.json");
    let (replay, progress) = (Replay::from_text(replay, "run").unwrap(), Progress::from_json(progress).unwrap());
    assert_eq!(replay.verify(&replay.play, Tolerance::Exact).unwrap(), None);
    let (watched, best) = (watch(replay.play).unwrap(), progress.high_scores()[0]);
    assert_eq!((watched.score.points, watched.wave, watched.seed), (best.points, best.wave, best.seed));
    assert!(watched.is_over());
}

#[test]
fn a_replay_of_something_else_is_refused() {
    let (arcade, _) = play(1, |_| false, |_| Controls::default());
    let renamed = |name: &str| {
        let mut play = arcade.timeline().play().clone();
        play.scene.name = name.into();
        watch(play).err()
    };
    assert!(matches!(renamed("pinball"), Some(RerunError::Foreign)));
    assert!(matches!(renamed("shield-2-77"), Some(RerunError::Parted(0))));
}

#[test]
fn a_seed_is_a_short_whole_number() {
    assert_eq!([" 42 ", "0", "99999"].map(|text| parse_seed(text).unwrap()), [42, 0, 99_999]);
    assert!(["", "-1", "1.5", "1,000", "100000", "abc"].into_iter().all(|text| parse_seed(text).is_err()));
}
