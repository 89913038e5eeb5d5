use crate::model::ModelSpec;
use crate::scene::ControlKey::Left;
use crate::scene::Scene;
use crate::study::FaultKind::{self, *};
use crate::study::{ComparisonSetup, DEFAULT_TOLERANCE, Divergence, Observer, Verdict};
use crate::{Action, PlayerInput, Simulation};

const DISC: &str = "reflector = [{ center = [0, 0], radius = 1 }]";

fn judged(scene: Scene, model: &str, reference: ModelSpec, ticks: u64) -> Verdict {
    ComparisonSetup { scene, ticks, reference, tolerance: DEFAULT_TOLERANCE }
        .judge(&model.parse().unwrap(), || ())
        .unwrap()
}

fn open(toml: &str) -> Scene {
    Scene::from_toml(&format!("arena = {{ edges = 'open' }}\n{toml}"), "scene").unwrap()
}

fn verdict(toml: &str, model: &str) -> Verdict {
    judged(open(toml), model, ModelSpec::SWEPT, 240)
}

/// `scenery`, with one missile.
fn shot(scenery: &str, position: [f64; 2], velocity: [f64; 2]) -> String {
    format!("{scenery}\nmissile = [{{ position = {position:?}, velocity = {velocity:?} }}]")
}

fn faults(toml: &str, model: &str) -> Vec<(FaultKind, u64)> {
    verdict(toml, model).faults().iter().map(|fault| (fault.kind, fault.tick)).collect()
}

/// The trigger makes just these faults, and each of the `cures` makes none.
#[track_caller]
fn assert_faults(toml: &str, expected: &[(FaultKind, u64)], cures: &[&str]) {
    assert_eq!(faults(toml, "trigger"), expected);
    cures.iter().chain(&["swept"]).for_each(|model| assert_eq!(faults(toml, model), [], "{model}"));
}

#[test]
fn a_slow_shot_is_clean_under_every_model() {
    assert_faults(&shot(DISC, [-3.0, 0.4], [5.0, 0.0]), &[], &["rapier", "rapier+stock", "trigger+rewind"]);
}

#[test]
fn rapier_sliding_along_a_surface_as_it_turns_is_no_tunnelling() {
    let beam = format!("{DISC}\nemitter = [{{ position = [-6, 0], speed = 20, count = 12, width = 2 }}]");
    assert_eq!((faults(&beam, "rapier"), faults(&beam, "rapier+stock")), (vec![], vec![]));
}

#[test]
fn crossing_a_bowl_after_a_bounce_is_no_tunnelling() {
    let bowl = "reflector = [{ shape = 'arc', center = [0, 0], radius = 1, angle = 90, span = 200 }]";
    assert_eq!(faults(&shot(bowl, [0.0, 0.0], [130.0, 0.0]), "swept"), []);
}

#[test]
fn bounces_off_a_ring_that_breaks_in_the_same_tick_are_judged() {
    let ring = "reflector = [{ center = [0, 0], radius = 1, thickness = 0.1, hits = 2 }]";
    let verdict = verdict(&shot(ring, [0.0, 0.0], [400.0, 0.0]), "swept");
    assert_eq!((verdict.faults().len(), verdict.angle_error().map(|error| error.max)), (0, Some(0.0)));
}

#[test]
fn each_wall_jumped_in_one_tick_is_a_tunnelling_at_its_face() {
    let walls = "reflector = [{ shape = 'wall', from = [0, -1], to = [0, 1] }, { shape = 'wall', from = [0.5, -1], to = [0.5, 1] }]";
    let scene = shot(walls, [-3.0, 0.0], [120.0, 0.0]);
    assert_faults(&scene, &[(Tunnelled, 2), (Tunnelled, 2)], &["rapier", "trigger+substeps=20"]);
    let places = verdict(&scene, "trigger").faults.listed.into_iter().map(|fault| fault.position.x);
    assert!(places.zip([-0.1, 0.4]).all(|(found, face)| (found - face).abs() < 1e-6));
}

#[test]
fn a_bounce_past_the_centre_is_the_wrong_way_and_approach_lets_it_through() {
    let scene = shot(DISC, [-1.5, 0.0], [120.0, 0.0]);
    assert_faults(&scene, &[(WrongWay, 1)], &["rapier", "trigger+rewind"]);
    assert_eq!(faults(&scene, "trigger+approach"), [(Tunnelled, 1)]);
}

#[test]
fn a_missile_stopped_inside_a_solid_is_stuck_after_twice_the_crossing_time() {
    let dead = shot("reflector = [{ center = [0, 0], radius = 1, restitution = 0 }]", [-2.0, 0.0], [11.0, 0.0]);
    // It enters in tick 5, and crossing 2.2 units at 11 a second takes 12 ticks.
    assert!(matches!(faults(&dead, "trigger")[..], [(Stuck, 29..=30)]));
    assert_eq!(faults(&dead, "swept"), []);
}

#[test]
fn a_seam_bounces_twice_and_a_corner_rightly_does() {
    let two_walls = |end| {
        format!(
            "reflector = [{{ shape = 'wall', from = [-3, 0], to = [0, 0] }}, {{ shape = 'wall', from = [0, 0], to = {end} }}]"
        )
    };
    let seam = shot(&two_walls("[3, 0]"), [-0.01, 1.03], [0.0, -6.0]);
    assert_faults(&seam, &[(Double, 10)], &["trigger+approach"]);

    let corner = shot(&two_walls("[0, 3]"), [-1.03, 1.04], [6.0, -6.0]);
    assert_faults(&corner, &[], &[]);
    assert!(verdict(&corner, "trigger").angle_error().unwrap().max < 1e-9);
}

#[test]
fn a_thin_zone_is_missed_and_a_halo_is_a_phantom() {
    let thin = shot("zone = [{ center = [0, 0], size = [0.1, 2] }]", [-2.5, 0.0], [60.0, 0.0]);
    assert_faults(&thin, &[(ZoneMissed, 3)], &[]);

    let halo = "zone = [{ center = [0, 0], size = [0.1, 0.1], tolerance = 0.1 }]";
    assert!(matches!(faults(&shot(halo, [-3.0, 0.5], [5.0, 0.0]), "trigger")[..], [(ZonePhantom, _)]));
    assert_faults(&shot(halo, [-3.0, 0.0], [5.0, 0.0]), &[], &[]);
}

#[test]
fn a_ball_that_sinks_through_a_soft_floor_has_tunnelled() {
    let floor =
        "gravity = [0, -9.81]\nreflector = [{ shape = 'wall', from = [-5, 0], to = [5, 0], restitution = 0.2 }]";
    let scene = shot(floor, [0.0, 0.5], [0.0, 0.0]);
    assert!(faults(&scene, "trigger").iter().any(|(kind, _)| *kind == Tunnelled));
    assert_eq!((faults(&scene, "swept"), faults(&scene, "rapier")), (vec![], vec![]));
}

#[test]
fn a_bat_is_judged_in_its_own_frame() {
    // The bat catches up with a missile that flies away from it, which the plain rule then turns into the bat.
    let scene = shot("reflector = [{ center = [-3, 0], radius = 1, velocity = [6, 0] }]", [0.02, 0.0], [2.0, 0.0]);
    assert_faults(&scene, &[(WrongWay, 29)], &["trigger+relative"]);
    assert!(verdict(&scene, "trigger+relative").speed_drift < 1e-12);
}

#[test]
fn missiles_that_jump_past_each_other_have_tunnelled() {
    let pair = |speed: f64| {
        let shots = format!(
            "{{ position = [-2.5, 0.05], velocity = [{speed}, 0] }}, {{ position = [2.5, 0], velocity = [-{speed}, 0] }}"
        );
        format!("missiles_collide = true\nmissile = [{shots}]")
    };
    assert_faults(&pair(60.0), &[(Tunnelled, 3)], &[]);
    // They bounce 0.1 apart along x, where the exact pair is 0.194 apart.
    let expected = 2.0 * (libm::atan2(0.05, 0.1) - libm::asin(0.25)).to_degrees();
    assert!((verdict(&pair(4.2), "trigger").angle_error().unwrap().max - expected).abs() < 1e-4);
}

#[test]
fn the_figures_of_one_bounce_match_their_closed_forms() {
    // The exact missile touches at x = -0.88, and the trigger finds it at -0.5 when tick 3 ends.
    let found = verdict(&shot(DISC, [-2.0, 0.66], [30.0, 0.0]), "trigger");
    let angle = 2.0 * (libm::atan2(0.66, 0.5) - libm::asin(0.6)).to_degrees();
    assert!((found.angle_error().unwrap().max - angle).abs() < 1e-9);
    assert!((found.contact_error().unwrap().max - 0.38).abs() < 1e-9);
    // It overshoots by 0.76 of a tick, and the exact ray leaves at an angle whose cosine is -0.28.
    assert!((found.lag().unwrap().max - 0.76 * 1.28).abs() < 1e-9);
    assert!((found.angle_from_rapier().unwrap().max - angle).abs() < 1e-3);
    assert_eq!(found.first_divergence, Some(Divergence { tick: 3, missile: 0 }));
}

#[test]
fn rapier_gets_the_angle_right_and_arrives_late() {
    let scene = shot(DISC, [-2.0, 0.0], [30.0, 0.0]);
    let found = verdict(&scene, "rapier");
    // It waits out the last fifth of tick 2, and all of tick 3.
    assert!((found.lag().unwrap().max - 1.2).abs() < 0.02 && found.angle_error().unwrap().max < 1e-3);

    let lag_behind_rapier = |model| judged(open(&scene), model, ModelSpec::RAPIER, 10).lag().unwrap().max;
    assert!(lag_behind_rapier("rapier").abs() < 0.02 && (lag_behind_rapier("swept") + 1.2).abs() < 0.02);
}

#[test]
fn a_missile_fired_inside_a_solid_may_leave_or_stay() {
    for velocity in [[3.0, 0.0], [0.0, 0.0]] {
        assert_eq!(faults(&shot(DISC, [-0.5, 0.2], velocity), "swept"), []);
    }
}

#[test]
fn a_missile_that_leaves_a_box_by_its_corner_has_tunnelled() {
    let cage = "reflector = [{ shape = 'box', center = [0, 0], size = [4, 4], thickness = 0.2 }]";
    assert!(matches!(faults(&shot(cage, [0.0, 0.0], [-8.0, -8.0]), "trigger")[..], [(Tunnelled, _)]));
}

#[test]
fn a_bat_that_does_not_speed_its_missile_up_gives_it_the_wrong_speed() {
    let scene = shot("reflector = [{ center = [-3, 0], radius = 1, velocity = [3, 0] }]", [1.03, 0.0], [-7.0, 0.0]);
    assert_faults(&scene, &[(WrongSpeed, 18)], &["trigger+relative", "rapier"]);
}

#[test]
fn a_late_bounce_is_no_tunnelling() {
    let graze = shot(DISC, [-3.0, 1.05], [20.0, 0.0]);
    let found = faults(&graze, "trigger+late");
    assert!(found[0] == (WrongWay, 10) && found.iter().all(|(kind, _)| *kind == WrongWay), "{found:?}");
}

#[test]
fn an_integrator_is_no_divergence() {
    let fall = shot(&format!("gravity = [0, -9.81]\n{DISC}"), [0.3, 3.0], [0.0, 0.0]);
    // It touches after falling 3 - sqrt(1.1² - 0.3²), which takes 37.7 ticks.
    assert_eq!(verdict(&fall, "rapier").first_divergence, Some(Divergence { tick: 38, missile: 0 }));
}

#[test]
fn travel_is_relative_to_a_moving_reflector_and_over_its_true_width() {
    let travel = |toml: &str| judged(open(toml), "swept", ModelSpec::SWEPT, 1).travel.unwrap();
    let wall = "reflector = [{ shape = 'wall', from = [-5, -2], to = [-5, 2], thickness = 0.2, velocity = [60, 0] }]";
    assert!((travel(&shot(wall, [0.5, 0.0], [-1.0, 0.0])) - 61.0 / 60.0 / 0.2).abs() < 1e-9);
    // A triangle's faces are half as thick as its corners.
    let triangle = "reflector = [{ shape = 'polygon', center = [0, 0], radius = 4, sides = 3, thickness = 1 }]";
    assert!((travel(&shot(triangle, [-6.0, 0.0], [5.0, 0.0])) - 5.0 / 60.0 / 0.35).abs() < 1e-9);
}

#[test]
fn a_missile_may_follow_another_through_what_that_broke_and_cross_a_one_way_wall() {
    let brick = "reflector = [{ shape = 'box', center = [0, 0], size = [0.5, 2], hits = 1 }]
        missile = [{ position = [-2, 0.5], velocity = [6, 0] }, { position = [-2.03, -0.5], velocity = [6, 0] }]";
    assert_faults(brick, &[], &["rapier"]);
    let gate = "reflector = [{ shape = 'wall', from = [0, 1], to = [0, -1], one_way = true }]";
    for side in [-1.0, 1.0] {
        assert_faults(&shot(gate, [2.03 * side, 0.0], [-3.0 * side, 0.0]), &[], &["rapier"]);
    }
}

#[test]
fn what_a_reaction_or_a_control_does_is_no_fault() {
    let table = "gravity = [0, -12]
        emitter = [{ position = [0.3, 7], speed = 3, angle = -80, width = 6, count = 6, radius = 0.3 }]
        reflector = [
            { name = 'brick', center = [0, 2], radius = 1, hits = 2 }, { name = 'gate', center = [3, 0], radius = 1 },
            { name = 'door', shape = 'wall', from = [-6, 4], to = [-1, 3], off = true },
            { name = 'flipper', shape = 'wall', from = [-8, -4], to = [2, -6], pivot = [-8, -4], thickness = 0.5 }]
        zone = [{ name = 'low', center = [0, -8], size = [32, 1] }, { name = 'top', center = [-2, 7], radius = 0.5 }]
        control = [{ kind = 'hold', piece = 'flipper', key = 'left', turn = 20, seconds = 0.2, back = 0.3 }]
        reaction = [
            { when = 'entered', of = 'low', count = 2, do = 'portal', to = 'top' },
            { when = 'broken', do = 'restore', delay = 0.37 }, { when = 'hit', of = 'gate', count = 2, do = 'split' },
            { when = 'hit', of = 'brick', do = 'move', to = 'gate', offset = [1, 1], seconds = 0.41 },
            { when = 'hit', of = 'gate', do = 'on', to = 'door' }, { when = 'hit', of = 'door', do = 'off' }]";
    for collide in [true, false] {
        let scene = Scene::from_toml(&format!("missiles_collide = {collide}\n{table}"), "table").unwrap();
        let mut simulation = Simulation::new(scene, &ModelSpec::SWEPT).unwrap();
        let (mut observer, mut launches) = (Observer::new(&simulation, usize::MAX), 0);
        for tick in 0..600 {
            let input = if tick % 50 < 20 { PlayerInput::Press(Left) } else { PlayerInput::Lift(Left) };
            simulation.act(Action::Play(input)).unwrap();
            let events = simulation.step().unwrap().to_vec();
            observer.observe(&simulation, &events);
            launches += simulation.launches().len();
        }
        let verdict = observer.verdict(simulation.world());
        assert_eq!(verdict.faults(), []);
        assert!(launches > 3 && verdict.deviations.count() > 20, "{launches}");
    }
}
