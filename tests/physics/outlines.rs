//! Free polygons and chains, against the walls that they are made of.

use std::f64::consts::TAU;

use carom::scene::{Reflector, Shape, Shot};
use carom::{DVec2, EventKind, Scene};
use rand::Rng;

use crate::random_scene::Dice;
use crate::support::{assert_close, assert_near, clearance, heading, run, start};

/// A star with deep, uneven points. It cannot cross itself, since its corners go round in order.
fn star(dice: &mut Dice, center: DVec2, radii: [f64; 2], corners: u32) -> Vec<DVec2> {
    let corner = |index| {
        let angle = (f64::from(index) + dice.between(0.0, 0.9)) * TAU / f64::from(corners);
        center + heading(angle) * dice.between(radii[0], radii[1])
    };
    (0..corners).map(corner).collect()
}

/// By the crossing number.
fn is_inside(point: DVec2, corners: &[DVec2]) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(from, to): &(&DVec2, &DVec2)| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    };
    edges.filter(crosses).count() % 2 == 1
}

#[test]
fn in_a_million_bounces_among_concave_outlines_nothing_escapes_or_sinks_in() {
    let mut bounces = 0;
    for seed in 0.. {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        let corners = dice.0.random_range(8..60);
        let cage = star(&mut dice, DVec2::ZERO, [5.0, 8.8], corners);
        let rocks = [-1.8, 1.8].map(|x| star(&mut dice, DVec2::new(x, 0.0), [0.3, 1.6], 5 + corners / 4));
        let mut fence = Reflector::chain("cage", cage.clone(), true);
        fence.thickness = if seed % 2 == 0 { 0.0 } else { 0.1 };
        scene.reflectors = vec![
            fence,
            Reflector::polygon("left", rocks[0].clone()),
            Reflector::polygon("right", rocks[1].iter().rev().copied()),
        ];
        scene.gravity = if seed % 5 == 4 { DVec2::new(0.0, -40.0) } else { DVec2::ZERO };
        for (index, corner) in cage.iter().chain(rocks.iter().flatten()).enumerate() {
            let from = DVec2::new(0.0, dice.between(-3.0, 3.0));
            let mut shot = Shot::new(from, (*corner - from).normalize() * 400.0);
            shot.radius = [1e-6, 0.01, 0.15][index % 3];
            scene.missiles.push(shot);
        }
        let mut simulation = start(scene, "swept");
        for _ in 0..60 {
            assert!(run(&mut simulation, 3).iter().all(|event| event.kind == EventKind::Bounce));
            for missile in simulation.missiles() {
                let is_in_a_rock = rocks.iter().any(|rock| is_inside(missile.position, rock));
                assert!(is_inside(missile.position, &cage) && !is_in_a_rock, "seed {seed}: {missile:?}");
                assert!(clearance(&simulation, &missile) > -1e-9, "seed {seed}: {missile:?}");
            }
        }
        bounces += simulation.summary().bounces;
        if bounces >= 1_000_000 {
            break;
        }
    }
}

#[test]
fn a_chain_bounces_as_its_walls_would_however_it_moves() {
    for seed in 0..40 {
        let (mut dice, mut whole) = (Dice::new(seed), Scene::default());
        let points = star(&mut dice, DVec2::ZERO, [1.0, 6.0], 40);
        let mut chain = Reflector::chain("chain", points.clone(), false);
        chain.thickness = if seed % 2 == 0 { 0.0 } else { 0.2 };
        if seed % 8 >= 4 {
            (chain.pivot, chain.spin, chain.velocity) =
                (Some(dice.place(DVec2::ONE)), dice.between(-90.0, 90.0), dice.velocity(0.5));
            chain.swing = dice.chance(0.5).then_some(20.0);
        }
        whole.gravity = if seed % 4 >= 2 { DVec2::new(0.0, -9.81) } else { DVec2::ZERO };
        whole.reflectors.push(chain.clone());
        dice.add_missiles(&mut whole, 30, 0.1, 10.0);
        let mut parts = whole.clone();
        let wall = |(index, ends): (usize, &[DVec2])| {
            let mut wall = Reflector::new(format!("wall-{index}"), Shape::Wall { from: ends[0], to: ends[1] });
            (wall.thickness, wall.pivot, wall.spin) = (chain.thickness, chain.pivot, chain.spin);
            (wall.velocity, wall.swing) = (chain.velocity, chain.swing);
            wall
        };
        parts.reflectors = points.windows(2).enumerate().map(wall).collect();
        let [found, wanted] = [whole, parts].map(|scene| run(&mut start(scene, "swept"), 90));
        for missile in 0..30 {
            let [found, wanted] =
                [&found, &wanted].map(|events| events.iter().filter(|event| event.missile == missile).take(3));
            assert_eq!(found.clone().count(), wanted.clone().count(), "seed {seed}");
            for (found, wanted) in found.zip(wanted) {
                assert_near(found.time, wanted.time, 1e-7);
                assert_close(found.velocity, wanted.velocity, 1e-5);
            }
        }
    }
}

#[test]
fn the_distance_to_a_free_polygon_is_that_to_its_nearest_edge_and_negative_inside() {
    let (mut dice, mut scene) = (Dice::new(1), Scene::default());
    let corners = star(&mut dice, DVec2::ONE, [0.5, 6.0], 300);
    scene.reflectors.push(Reflector::polygon("star", corners.clone()));
    let simulation = start(scene, "swept");
    for _ in 0..2000 {
        let point = dice.place(DVec2::splat(16.0));
        let to_edge = |(&from, &to): (&DVec2, &DVec2)| {
            point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
        };
        let distance = corners.iter().zip(corners.iter().cycle().skip(1)).map(to_edge).fold(f64::INFINITY, f64::min);
        let nearest = simulation.world().nearest(0, point, 0.0);
        assert_near(nearest.distance, if is_inside(point, &corners) { -distance } else { distance }, 1e-12);
        assert_close(nearest.aim + nearest.normal * nearest.distance, point, 1e-9);
    }
}
