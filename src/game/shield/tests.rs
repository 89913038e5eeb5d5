use super::*;
use crate::replay::{Replay, Tolerance};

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
fn a_straight_return_destroys_the_turret_and_good_timing_multiplies_the_score() {
    let first_hit = |gap| play(1, |arcade| arcade.score.points > 0, |arcade| stand_and_parry(arcade, gap)).1.pop();
    assert_eq!(first_hit(3.5), Some(CueKind::Scored { points: 100, destroyed: true }));
    assert_eq!(first_hit(1.9), Some(CueKind::Scored { points: 200, destroyed: true }));
}

#[test]
fn standing_still_and_parrying_clears_the_first_wave_unhurt_whatever_the_seed() {
    for seed in 0..20 {
        let (arcade, _) = play(seed, |arcade| arcade.wave == 2, |arcade| stand_and_parry(arcade, 2.5));
        assert_eq!((arcade.wave, arcade.player.lives), (2, 3), "seed {seed}");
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
    arcade.projectiles.insert(missile, Projectile { team: Team::Piercing, bounces: 0, max_bounces: 0, perfect: false });
    for _ in 0..12 {
        arcade.step(Controls { heading: DVec2::ZERO, raise: true }).unwrap();
    }
    assert!(matches!(arcade.player.shield, ShieldState::Raised { .. }));
    assert_eq!(arcade.player.lives, 2);
}

#[test]
fn a_shield_that_is_held_down_is_up_for_about_a_third_of_the_time() {
    let mut player = Player::new();
    let raised = (0..700).filter(|_| {
        player.steer(Controls { heading: DVec2::ZERO, raise: true }, |position| position);
        matches!(player.shield, ShieldState::Raised { .. })
    });
    assert_eq!(raised.count(), 240);
}

#[test]
fn waves_follow_the_seed_and_bring_in_every_kind() {
    let spawn = |seed, wave| wave::spawn(wave, &mut Pcg32::seed_from_u64(seed));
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
