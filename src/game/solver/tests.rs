use super::*;
use crate::game::puzzle::tests::range;

fn solved(level: &Arc<Level>) -> (Solution, Solution) {
    match solve(level).unwrap() {
        SearchResult::Solved { easiest, best } => (easiest, best),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_window_of_aim_is_the_angle_that_the_target_subtends() {
    let (easiest, _) = solved(&range("bounces = 0"));
    let subtended = 2.0 * libm::atan2(1.0, 9.0).to_degrees();
    assert!((easiest.slack[0].degrees.unwrap() - subtended).abs() < 0.2, "{easiest:?}");
    assert_eq!(easiest.plan.shots[0].1.angle, 0.0);
}

#[test]
fn the_best_solution_goes_out_of_its_way_for_the_gem() {
    let (easiest, best) = solved(&range("bounces = 1\n[[zone]]\nrole = 'gem'\ncenter = [-5, 0]\nsize = [1, 1]"));
    assert_eq!((easiest.stars.count(), best.stars.count()), (2, 3));
    assert_eq!(best.plan.shots[0].1.angle, 180.0);
}

#[test]
fn two_targets_take_two_shots() {
    let second = "[[zone]]\nrole = 'target'\ncenter = [0, 6]\nsize = [2, 2]\neffect = 'absorb'";
    let (_, best) = solved(&range(&format!("bounces = 0\npar = 2\n{second}")));
    let mut angles: Vec<f64> = best.plan.shots.iter().map(|(_, aim)| aim.angle).collect();
    angles.sort_by(f64::total_cmp);
    assert_eq!(angles, [0.0, 90.0]);
}

#[test]
fn a_shell_that_breaks_takes_one_shot_to_open_and_one_to_score() {
    let shell = "bounces = 0\npar = 2\n[[reflector]]\ncenter = [10, 0]\nradius = 3\nthickness = 0.2\nhits = 1";
    let (_, best) = solved(&range(shell));
    // The shell, grown by the missile's radius, is 3.2 in radius and 10 away.
    let subtended = [2.0 * libm::asin(0.32), 2.0 * libm::atan2(1.0, 9.0)].map(f64::to_degrees);
    assert_eq!(best.stars.count(), 3);
    assert!((best.slack[1].degrees.unwrap() - subtended[1]).abs() < 0.2, "{best:?}");
    // A window is measured to 15 degrees on each side.
    assert!((best.slack[0].degrees.unwrap() - subtended[0].min(30.0)).abs() < 0.2, "{best:?}");
}

#[test]
fn a_mirror_or_a_disc_is_found_that_turns_the_stream_to_the_target() {
    for shape in ["wall", "circle"] {
        let mut scene = range(&format!("bounces = 1\n[[goal.piece]]\nshape = '{shape}'")).scene().clone();
        scene.emitters[0].angle = 90.0;
        let (_, best) = solved(&Arc::new(Level::new(scene).unwrap()));
        assert_eq!((best.plan.placements.len(), best.stars.count()), (1, 3), "{shape}");
    }
}

#[test]
fn a_sealed_target_is_unsolved_and_an_open_line_wins_by_itself() {
    let sealed = range("[[reflector]]\ncenter = [10, 0]\nradius = 3\nthickness = 0.2");
    assert!(matches!(solve(&sealed).unwrap(), SearchResult::Unsolved));
    assert!(matches!(solve(&range("[[goal.piece]]")).unwrap(), SearchResult::WinsByItself));
}

#[test]
fn a_distant_speck_is_unfair() {
    let mut scene = range("bounces = 0").scene().clone();
    scene.zones[0].size.y = 0.05;
    assert!(solved(&Arc::new(Level::new(scene).unwrap())).0.ease() < 1.0);
}
