//! Under `swept`, nothing escapes, sinks in or changes speed.

use std::f64::consts::{PI, TAU};

use carom::scene::{Reflector, Shape, Shot};
use carom::{DVec2, EventKind, Object, Scene};

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, assert_near, clearance, count, heading, run, scene, start, swept};

/// A pen of bare walls: a star with sharp wedges, each side in two pieces, around three touching circles.
fn pen() -> (Scene, Vec<DVec2>) {
    let tip =
        |index: u32| heading(TAU * f64::from(index % 14) / 14.0) * if index.is_multiple_of(2) { 8.5 } else { 2.6 };
    let corners: Vec<_> = (0..14).flat_map(|index| [tip(index), tip(index).midpoint(tip(index + 1))]).collect();
    let walls =
        (0..corners.len()).map(|index| Shape::Wall { from: corners[index], to: corners[(index + 1) % corners.len()] });
    let circles =
        (0..3).map(|index| Shape::Circle { center: heading(TAU * f64::from(index) / 3.0), radius: 0.75_f64.sqrt() });
    let mut scene = Scene::default();
    scene.reflectors =
        walls.chain(circles).zip(0..).map(|(shape, index)| Reflector::new(format!("r{index}"), shape)).collect();
    (scene, corners)
}

fn winds_around(corners: &[DVec2], point: DVec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let straddling = edges.filter(|(from, to)| (from.y > point.y) != (to.y > point.y));
    straddling.filter(|&(from, to)| (*to - *from).perp_dot(point - *from) * (to.y - from.y) > 0.0).count() % 2 == 1
}

#[test]
fn a_million_bounces_among_seams_wedges_and_touching_circles_lose_nothing() {
    let mut bounces = 0;
    for (speed, tick_rate, radius) in [(1.0, 0.02, 0.1), (30.0, 0.5, 1e-4), (1e3, 20.0, 0.02), (1e6, 2e4, 0.1)] {
        let (mut scene, corners) = pen();
        scene.tick_rate = tick_rate;
        // Random shots never find a corner, so each is aimed at one, or at where two circles touch.
        for aim in
            corners.iter().copied().chain((0..3).map(|index| heading(PI / 3.0 + TAU * f64::from(index) / 3.0) / 2.0))
        {
            let from = aim.normalize() * 2.1;
            let mut shot = Shot::new(from, (aim - from).normalize() * speed);
            shot.radius = radius;
            scene.missiles.push(shot);
        }
        let (fired, mut simulation) = (scene.missiles.len(), start(scene, "swept"));
        while simulation.summary().bounces < 250_000 {
            simulation.step_quietly().unwrap();
            assert_eq!(simulation.missiles().len(), fired);
            for missile in simulation.missiles() {
                assert!(winds_around(&corners, missile.position), "{missile:?} escaped");
                assert!(clearance(&simulation, &missile) > -1e-9, "{missile:?} sank in");
                assert_near(missile.velocity.length() / speed, 1.0, 1e-9);
            }
        }
        bounces += simulation.summary().bounces;
    }
    assert!(bounces >= 1_000_000);
}

#[test]
fn in_any_scene_every_bounce_is_on_the_surface_and_nothing_sinks_in() {
    for seed in 0..60 {
        let mut scene = random_scene(seed);
        for reflector in scene.reflectors.iter_mut().step_by(2).filter(|_| seed % 3 == 0) {
            reflector.restitution = f64::from(seed as u32 % 2) / 2.0;
        }
        let mut simulation = start(scene.clone(), "swept");
        for _ in 0..300 {
            for event in run(&mut simulation, 1) {
                if let (EventKind::Bounce, Object::Reflector(index)) = (event.kind, event.object) {
                    let distance = simulation.world().nearest(index, event.position, event.time).distance;
                    assert_near(distance, scene.missiles[event.missile as usize].radius, 1e-7);
                }
            }
            for missile in simulation.missiles() {
                assert!(clearance(&simulation, &missile) > -1e-6, "seed {seed}: {missile:?} sank in");
            }
        }
    }
}

#[test]
fn zone_events_are_on_the_edge_and_agree_with_where_the_missile_is() {
    for seed in 0..24 {
        let mut simulation = start(random_scene(seed), "swept");
        let zones = simulation.world().scene().zones.clone();
        let mut inside = std::collections::BTreeSet::new();
        for _ in 0..300 {
            for event in run(&mut simulation, 1) {
                let Object::Zone(zone) = event.object else { continue };
                let areas = zones[zone as usize].rectangle().triangle_areas(event.position);
                assert!(event.time == 0.0 || areas.iter().any(|&area| area < 1e-9));
                let key = (event.missile, zone);
                assert!(if event.kind == EventKind::Leave { inside.remove(&key) } else { inside.insert(key) });
            }
            for missile in simulation.missiles() {
                for (zone, index) in zones.iter().zip(0..) {
                    assert_eq!(zone.rectangle().holds(missile.position, 1e-11), inside.contains(&(missile.id, index)));
                }
            }
        }
    }
}

#[test]
fn the_mean_free_path_is_pi_times_area_over_perimeter() {
    let mut scene = scene("[[reflector]]\ncenter = [-5, 1]\nradius = 4\n[[reflector]]\ncenter = [7, -2]\nradius = 2.5");
    Dice::new(1).add_missiles(&mut scene, 200, 0.1, 600.0);
    scene.missiles.iter_mut().for_each(|shot| shot.radius = 0.05);
    let mut simulation = start(scene, "swept");
    run(&mut simulation, 1200);
    let (width, height, radii) = (31.9, 17.9, [4.05, 2.55]);
    let area = width * height - radii.iter().map(|radius| PI * radius * radius).sum::<f64>();
    let perimeter = 2.0 * (width + height) + TAU * radii.iter().sum::<f64>();
    let mean_free_path = 200.0 * 600.0 * 20.0 / simulation.summary().bounces as f64;
    assert_near(mean_free_path / (PI * area / perimeter), 1.0, 0.01);
}

#[test]
fn a_tangent_shot_inside_a_ring_goes_round_at_its_own_speed() {
    let ring = "[[reflector]]\ncenter = [0, 0]\nradius = 5.2\nthickness = 0.2\n";
    let mut simulation = swept(&format!("{ring}[[missile]]\nposition = [5, 0]\nvelocity = [0, 10]"));
    run(&mut simulation, 60);
    assert_close(simulation.missiles()[0].position, heading(2.0) * 5.0, 1e-6);
    assert_near(simulation.missiles()[0].velocity.length(), 10.0, 1e-9);
}

#[test]
fn a_missile_slides_along_a_slanted_wall_and_over_its_seam_untouched() {
    let walls = "[[reflector]]\nshape = 'wall'\nfrom = [0, 0]\nto = [4, 3]\n[[reflector]]\nshape = 'wall'\nfrom = [4, 3]\nto = [8, 6]\n";
    let mut simulation = swept(&format!("{walls}[[missile]]\nposition = [-0.06, 0.08]\nvelocity = [8, 6]"));
    assert_eq!(run(&mut simulation, 60), []);
}

#[test]
fn a_corner_is_taken_in_scene_order_and_then_the_arena() {
    let wall = "[[reflector]]\nshape = 'wall'\nfrom = [0, 5]\nto = [16, 5]\n";
    let mut simulation = swept(&format!("{wall}[[missile]]\nposition = [12.6, 1.6]\nvelocity = [3.3, 3.3]"));
    let events = run(&mut simulation, 60);
    let objects: Vec<_> = events.iter().map(|event| event.object).collect();
    assert_eq!(objects, [Object::Reflector(0), Object::Arena], "both are at the very end of tick 60");
    assert_eq!(events[1].velocity, DVec2::splat(-3.3));
}

#[test]
fn a_missile_that_cannot_move_jams_and_one_that_just_can_ends_its_run() {
    for (height, speed, jams) in [(0.2, 1.0, 1), (0.200_001, 1e7, 1), (0.200_001, 1.0, 0)] {
        let mut simulation =
            swept(&format!("arena.size = [9, {height}]\n[[missile]]\nposition = [0, 0]\nvelocity = [0, {speed}]"));
        assert_eq!(count(&run(&mut simulation, 2), EventKind::Jammed), jams);
    }
}

#[test]
fn a_dead_wedge_stops_a_missile_without_jamming_it() {
    let wall = |y: i32| format!("[[reflector]]\nshape = 'wall'\nfrom = [-6, {y}]\nto = [4, 0]\nrestitution = 0\n");
    let mut simulation =
        swept(&format!("{}{}[[missile]]\nposition = [-5, 0.4]\nvelocity = [20, 1]", wall(2), wall(-2)));
    run(&mut simulation, 600);
    assert_close(simulation.missiles()[0].position, DVec2::new(4.0 - 0.1 * 26.0_f64.sqrt(), 0.0), 1e-4);
}
