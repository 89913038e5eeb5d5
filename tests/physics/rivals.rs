//! `flip`, `move-and-collide` and `ray`, against the loops that a game would write.

use carom::replay::{Play, Replay};
use carom::scene::{Reflector, Shape};
use carom::{DVec2, EventKind, Missile, Scene};

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, assert_near, count, run, scene, start};

const RIVALS: [&str; 3] = ["flip", "move-and-collide", "ray"];
const EDGES: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

/// A missile after `seconds`, where dv/dt = gravity - drag v.
fn flown(mut missile: Missile, scene: &Scene, seconds: f64) -> Missile {
    let (gravity, drag) = (scene.gravity, scene.drag);
    if drag == 0.0 {
        missile.position += missile.velocity * seconds + gravity * (seconds * seconds / 2.0);
        missile.velocity += gravity * seconds;
    } else {
        let (terminal, left) = (gravity / drag, libm::exp(-drag * seconds));
        missile.position += terminal * seconds + (missile.velocity - terminal) * ((1.0 - left) / drag);
        missile.velocity = terminal + (missile.velocity - terminal) * left;
    }
    missile
}

#[test]
fn flip_is_the_literal_loop() {
    for seed in 0..12 {
        let mut scene = random_scene(seed);
        (scene.drag, scene.zones) = (if seed % 3 == 0 { 0.4 } else { 0.0 }, Vec::new());
        let mut simulation = start(scene.clone(), "flip");
        let (mut missiles, mut flips) = (simulation.missiles(), 0);
        for _ in 0..240 {
            simulation.step().unwrap();
            let world = simulation.world();
            for (missile, found) in missiles.iter_mut().zip(simulation.missiles()) {
                *missile = flown(*missile, &scene, 1.0 / 60.0);
                let solids = (0..10).map(|index| world.nearest(index, missile.position, world.time()));
                let edges = EDGES
                    .map(|normal| (normal.abs().dot(scene.arena.size / 2.0) + normal.dot(missile.position), normal));
                for (distance, normal) in solids.map(|it| (it.distance, it.normal)).chain(edges).collect::<Vec<_>>() {
                    if distance < missile.radius {
                        missile.velocity[usize::from(normal.y.abs() > normal.x.abs())] *= -1.0;
                        flips += 1;
                    }
                }
                assert_close(found.position, missile.position, 1e-9);
                assert_close(found.velocity, missile.velocity, 1e-9);
            }
        }
        assert!(flips > 20 && simulation.summary().bounces == flips, "{seed}: {flips}");
    }
}

#[test]
fn flip_goes_through_a_seam_and_rattles_in_what_it_is_fired_in() {
    let seam = "reflector = [{shape = 'box', center = [1, 1], size = [1, 2]}, {shape = 'box', center = [1, -1], size = [1, 2]}]
        missile = [{position = [0.01, 0.01], velocity = [3, 0]}]";
    for (model, vx) in [("flip", 3.0), ("flip+approach", -3.0), ("flip+once", -3.0)] {
        assert_eq!(run(&mut start(scene(seam), model), 8).last().unwrap().velocity.x, vx, "{model}");
    }
    let inside = "missile = [{position = [15.99, 0], velocity = [0.1, 1]}]";
    assert_eq!(run(&mut start(scene(inside), "flip"), 50).len(), 50);
    assert_eq!(run(&mut start(scene(inside), "flip+approach"), 50).len(), 1);
}

/// When a circle first meets a disc or an edge, and the normal there.
fn cast(scene: &Scene, Missile { position, velocity, .. }: Missile, radius: f64) -> (f64, DVec2) {
    let discs = scene.reflectors.iter().filter_map(|reflector| {
        let Shape::Circle { center, radius: own } = reflector.shape else { return None };
        let (offset, reach) = (position - center, own + radius);
        let (a, b, c) = (velocity.length_squared(), offset.dot(velocity), offset.length_squared() - reach * reach);
        let time = (-b - (b * b - a * c).sqrt()) / a;
        (b < 0.0 && time.is_finite()).then(|| (time, (offset + velocity * time) / reach))
    });
    let gap = |normal: DVec2| normal.abs().dot(scene.arena.size / 2.0) + normal.dot(position) - radius;
    let edges = EDGES.into_iter().filter(|normal| velocity.dot(*normal) < 0.0);
    discs.chain(edges.map(|it| (gap(it) / -velocity.dot(it), it))).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn the_casts_are_their_literal_loops() {
    for (seed, model) in (0..8).zip(["move-and-collide", "ray"].into_iter().cycle()) {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        let disc =
            |x: i32| Shape::Circle { center: DVec2::new(f64::from(x) * 6.0, f64::from(x % 2) * 4.0), radius: 2.0 };
        scene.reflectors = (-2..=2).map(|x| Reflector::new(x.to_string(), disc(x))).collect();
        dice.add_missiles(&mut scene, 30, 0.4, if seed < 4 { 40.0 } else { 900.0 });
        let mut simulation = start(scene.clone(), model);
        for _ in 0..60 {
            // Discs scatter, so each tick starts from the model's own state.
            let before = simulation.missiles();
            simulation.step().unwrap();
            for (mut missile, found) in before.into_iter().zip(simulation.missiles()) {
                let mut left = 1.0 / 60.0;
                while left > 0.0 {
                    let (time, normal) = cast(&scene, missile, if model == "ray" { 0.0 } else { missile.radius });
                    missile.position += missile.velocity * time.min(left);
                    missile.velocity =
                        if time < left { missile.velocity.reflect(normal.normalize()) } else { missile.velocity };
                    left = if model == "ray" { left - time } else { 0.0 };
                }
                assert_close(found.position, missile.position, 1e-6);
                assert_close(found.velocity, missile.velocity, 1e-4);
                assert_eq!(found.radius, missile.radius);
            }
        }
        assert!(simulation.summary().bounces > 40);
    }
}

#[test]
fn move_and_collide_takes_a_corner_in_two_ticks() {
    let corner = "missile = [{position = [15.4, 8.4], velocity = [60, 60]}]";
    let mut simulation = start(scene(corner), "move-and-collide");
    for (velocity, position) in
        [((-60.0, 60.0), (15.9, 8.9)), ((-60.0, -60.0), (15.9, 8.9)), ((-60.0, -60.0), (14.9, 7.9))]
    {
        simulation.step().unwrap();
        assert_close(simulation.missiles()[0].velocity, velocity.into(), 1e-12);
        assert_close(simulation.missiles()[0].position, position.into(), 1e-9);
    }
}

#[test]
fn a_ray_passes_a_gap_too_narrow_for_its_ball_and_rubs_as_the_ball_would() {
    let gap = "reflector = [{center = [0, 1.01], radius = 1}, {center = [0, -1.01], radius = 1}]
        missile = [{position = [-3, 0], velocity = [6, 0], radius = 0.5}]";
    assert_eq!(run(&mut start(scene(gap), "ray"), 60), []);
    let rough = "arena.friction = 1\nmissile = [{position = [0, -8], velocity = [3, -6], spin = 90}]";
    let [ray, swept] = ["ray", "swept"].map(|model| run(&mut start(scene(rough), model), 20)[0]);
    assert_near(ray.position.y, -9.0, 1e-9);
    assert_close(ray.velocity, swept.velocity, 1e-12);
    assert_near(ray.spin, swept.spin, 1e-9);
}

#[test]
fn each_honours_designs_hits_zones_and_paths() {
    let table = "zone = [{center = [-3, 0], size = [1, 1], effect = 'absorb'}]
        reflector = [{shape = 'box', center = [2, 5], size = [1, 4], path = [[0.1, 0, -5, 0]], kick = 2, hits = 1}]
        missile = [{position = [0.01, 0], velocity = [4, 0]}]";
    for model in RIVALS {
        let events = run(&mut start(scene(table), model), 120);
        let kinds: Vec<_> = events.iter().map(|event| event.kind).collect();
        assert_eq!(kinds, [EventKind::Bounce, EventKind::Break, EventKind::Absorb], "{model}");
        assert_close(events[0].velocity, DVec2::new(-6.0, 0.0), 1e-12);
    }
}

#[test]
fn each_runs_any_scene_to_its_end_and_replays() {
    for (seed, model) in (0..24).zip(RIVALS.into_iter().cycle()) {
        let mut scene = random_scene(seed);
        (scene.missiles_collide, scene.edge_restitution, scene.edge_friction) = (seed >= 12, 0.3, 0.2);
        scene.reflectors.iter_mut().for_each(|it| (it.restitution, it.friction) = (0.5, 0.3));
        let mut simulation = start(scene.clone(), model);
        let events = run(&mut simulation, 400);
        assert!(
            count(&events, EventKind::Bounce) > 0 && simulation.missiles().iter().all(|it| it.position.is_finite())
        );
        assert!(model != "ray" || count(&events, EventKind::Collide) == 0);
        let text = Play::new(scene, model.parse().unwrap(), 60).record().unwrap().to_string();
        assert!(text.starts_with("carom replay 3\n"));
        assert_eq!(Replay::from_text(&text, "").unwrap().play().clone().record().unwrap().to_string(), text);
    }
}
