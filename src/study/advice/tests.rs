use std::f64::consts::PI;

use super::{SafeSpeed, SweepResult};
use crate::study::Sweep;

fn sweep(models: &[&str], speeds: &[f64], [missile_radius, reflector_radius]: [f64; 2], shots: u32) -> SweepResult {
    let models = models.iter().map(|name| name.parse().unwrap()).collect();
    let (speeds, tick_rates) = (speeds.to_vec(), vec![60.0]);
    Sweep { speeds, tick_rates, models, missile_radius, reflector_radius, shots, ..Sweep::new(1.0, 1.0) }
        .run(&|| ())
        .unwrap()
}

/// The share of shots whose chord through the circle holds no tick's end, where `k` is a step over the diameter.
fn missed_share(k: f64) -> f64 {
    if k < 1.0 { 1.0 - ((1.0 - k * k).sqrt() + libm::asin(k) / k) / 2.0 } else { 1.0 - PI / (4.0 * k) }
}

#[test]
fn the_trigger_misses_the_share_that_geometry_says() {
    let result = sweep(&["trigger", "trigger+substeps=3"], &[5.0, 20.0, 60.0, 131.0, 200.0, 900.0], [0.1, 1.0], 10_000);
    for (model, substeps) in [(0, 1.0), (1, 3.0)] {
        for row in result.line(model, 0) {
            let expected = missed_share(row.speed / 60.0 / substeps / 2.2);
            assert!((row.missed - expected).abs() < 1e-3, "{row:?} against {expected}");
        }
    }
}

#[test]
fn the_triggers_errors_are_the_known_ones() {
    let known = [[0.0007, 1.7, 6.3], [0.012, 7.4, 28.0], [0.129, 31.0, 110.0], [0.26, 60.0, 167.0]];
    let result = sweep(&["trigger"], &[5.0, 20.0, 60.0, 200.0], [0.1, 1.0], 20_000);
    for (row, expected) in result.rows.iter().zip(known) {
        let error = row.angle_error.unwrap();
        for (found, expected) in [row.wrong_way, error.median, error.p95].into_iter().zip(expected) {
            assert!((found - expected).abs() < 0.02 * expected + 2e-4, "{row:?}");
        }
    }
}

#[test]
fn pixels_give_the_same_figures_as_world_units() {
    let models = ["trigger", "trigger+rewind", "swept", "rapier"];
    let (pixels, units) = (sweep(&models, &[800.0], [4.0, 36.0], 200), sweep(&models, &[8.0], [0.04, 0.36], 200));
    for (one, other) in pixels.rows.iter().zip(&units.rows) {
        assert_eq!((one.missed, one.wrong_way), (other.missed, other.wrong_way));
        assert!((one.angle_error.unwrap().p95 - other.angle_error.unwrap().p95).abs() < 1e-4);
    }
    let rapier = &pixels.rows[3];
    assert!(rapier.missed == 0.0 && rapier.angle_error.unwrap().max < 1e-3);
}

#[test]
fn the_advice_is_where_the_figures_cross_the_tolerance() {
    let result = sweep(&["swept", "trigger+rewind", "trigger"], &[2.0, 20.0, 200.0], [0.1, 1.0], 1000);
    let [SafeSpeed::AtLeast(_), SafeSpeed::UpTo(rewound), SafeSpeed::UpTo(plain)] = result.safe_speeds[..] else {
        panic!("{:?}", result.safe_speeds);
    };
    // Rewinding leaves no error in the angle, so its limit is where 1% are missed.
    assert!((missed_share(rewound / 60.0 / 2.2) - 0.01).abs() < 0.003);
    let around = sweep(&["trigger"], &[plain, 1.1 * plain], [0.1, 1.0], 1000);
    assert!(around.rows[0].is_safe(5.0) && !around.rows[1].is_safe(5.0));

    let cheapest = [0, 1, 2].map(|speed| result.cheapest_safe_model(2, speed, 0).unwrap().to_string());
    assert_eq!(cheapest, ["trigger", "trigger+rewind", "swept"]);
}

#[test]
fn a_model_that_bounces_nothing_has_no_angles_and_no_safe_speed() {
    let ghost = crate::model::ModelSpec::script("ghost.rhai", "fn bounce(contact) {}").unwrap();
    let result = Sweep { models: vec![ghost], ..sweep(&["swept"], &[20.0], [0.1, 1.0], 10).sweep }.run(&|| ()).unwrap();
    assert_eq!((result.rows[0].missed, result.rows[0].angle_error), (1.0, None));
    assert_eq!(result.safe_speeds, [SafeSpeed::Never]);
}

#[test]
fn a_sweep_in_steps_has_the_result_of_one_in_one_go() {
    let whole = sweep(&["trigger", "trigger+late"], &[2.0, 20.0], [0.1, 1.0], 100);
    let mut run = whole.sweep.clone().start();
    while run.step().unwrap().is_none() {}
    assert_eq!(run.step().unwrap().unwrap().to_string(), whole.to_string());
    assert_eq!(run.progress(), 1.0);
}

#[test]
fn a_late_game_is_never_advised_to_be_prompt() {
    let result = sweep(&["trigger", "trigger+late", "swept"], &[3.0], [0.1, 1.0], 500);
    let advised = Vec::from_iter(result.answers().map(|answer| answer.remedy.map(|model| model.to_string())));
    assert_eq!(advised, [None, Some("swept".into())]);
}
