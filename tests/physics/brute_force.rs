//! The fast paths against plain loops that test everything against everything.

use carom::geometry::reflect_by_doubling;
use carom::model::{ModelSpec, Response};
use carom::scene::{Edges, Edit, Effect, Item, Kind, Reflector, Shape};
use carom::{Action, DVec2, EventKind, Missile, Object, Scene, Simulation, World};

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, assert_near, run, start};

/// When a point at `offset` from a centre, moving at `velocity`, comes within `reach` of it.
fn textbook_hit(offset: DVec2, velocity: DVec2, reach: f64) -> Option<f64> {
    let (a, b, c) = (velocity.length_squared(), offset.dot(velocity), offset.length_squared() - reach * reach);
    (b < 0.0 && b * b > a * c).then(|| (-b - (b * b - a * c).sqrt()) / a)
}

/// Every contact among circles in a closed arena, as its time, missile and object, until `until`.
fn plain_swept(scene: &Scene, mut missiles: Vec<Missile>, until: f64) -> Vec<(f64, u32, Object)> {
    let (mut contacts, mut now) = (Vec::new(), 0.0);
    loop {
        let mut first = (until - now, None);
        for (index, missile) in missiles.iter().enumerate() {
            let mut consider = |after: f64, object, normal: DVec2| {
                if after < first.0 {
                    first = (after, Some((index, object, normal.normalize())));
                }
            };
            let circles = scene.reflectors.iter().zip(0..).filter_map(|(reflector, number)| match reflector.shape {
                Shape::Circle { center, radius } => Some((center, DVec2::ZERO, radius, Object::Reflector(number))),
                _ => None,
            });
            let others = missiles[index + 1..].iter().filter(|_| scene.missiles_collide);
            let others = others.map(|other| (other.position, other.velocity, other.radius, Object::Missile(other.id)));
            for (center, velocity, radius, object) in circles.chain(others) {
                let (offset, velocity) = (missile.position - center, missile.velocity - velocity);
                if let Some(after) = textbook_hit(offset, velocity, radius + missile.radius) {
                    consider(after, object, offset + velocity * after);
                }
            }
            let edge = (scene.arena.size / 2.0 - missile.radius) * missile.velocity.signum();
            let after = (edge - missile.position) / missile.velocity;
            consider(after.x, Object::Arena, DVec2::X);
            consider(after.y, Object::Arena, DVec2::Y);
        }
        let (after, Some((index, object, normal))) = first else { return contacts };
        now += after;
        missiles.iter_mut().for_each(|missile| missile.position += missile.velocity * after);
        contacts.push((now, index as u32, object));
        let one = missiles[index];
        if let Object::Missile(id) = object {
            let other = &mut missiles[id as usize];
            let impulse =
                normal * (2.0 * (one.velocity - other.velocity).dot(normal) / (1.0 / one.mass + 1.0 / other.mass));
            other.velocity += impulse / other.mass;
            missiles[index].velocity -= impulse / one.mass;
            contacts.push((now, id, Object::Missile(one.id)));
        } else {
            missiles[index].velocity = one.velocity.reflect(normal);
        }
    }
}

#[test]
fn swept_finds_what_brute_force_finds_however_the_circles_lie() {
    // The arena's width, the width of the circles' patch, their count and radius, and the missiles' radius.
    let layouts = [
        (30.0, 30.0, 120, 0.5, 0.1),
        (30.0, 30.0, 300, 0.05, 0.5),
        (1e5, 20.0, 400, 0.1, 0.05),
        (30.0, 30.0, 0, 1.0, 0.5),
    ];
    for (seed, (arena, patch, circles, radius, missile_radius)) in (0..).zip(layouts.repeat(2)) {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        scene.missiles_collide = seed >= 3;
        let small = (0..circles).map(|_| Shape::Circle { center: dice.place(DVec2::splat(patch)), radius });
        let huge = Shape::Circle { center: DVec2::new(0.3 * arena + 0.25 * patch, 0.0), radius: 0.3 * arena };
        scene.reflectors =
            small.chain([huge]).zip(0..).map(|(shape, index)| Reflector::new(format!("c{index}"), shape)).collect();
        scene.arena.size = DVec2::splat(patch);
        dice.add_missiles(&mut scene, 60, missile_radius, 10.0);
        scene.arena.size = DVec2::splat(arena);
        let mut simulation = start(scene.clone(), "swept");
        let mut expected = plain_swept(&scene, simulation.missiles(), 0.5);
        let mut found = run(&mut simulation, 30);
        expected.sort_by_key(|contact| contact.1);
        found.sort_by_key(|event| event.missile);
        assert!(
            expected.len() > 20 && expected.len() == found.len(),
            "seed {seed}: {} for {}",
            found.len(),
            expected.len()
        );
        for (event, (time, missile, object)) in found.iter().zip(expected) {
            assert_eq!((event.missile, event.object), (missile, object));
            assert_near(event.time, time, 1e-5);
        }
    }
}

/// A missile under the literal trigger loop, with the names of what it overlapped or was in at the last tick's end.
struct Literal {
    missile: Missile,
    touching: Vec<String>,
}

impl Literal {
    /// One tick in an open arena. Returns its events.
    fn step(&mut self, world: &World) -> Vec<(EventKind, Object)> {
        let (scene, dt, missile, mut events) = (world.scene(), world.dt(), &mut self.missile, Vec::new());
        missile.position += missile.velocity * dt + scene.gravity * (dt * dt / 2.0);
        missile.velocity += scene.gravity * dt;
        let before = std::mem::take(&mut self.touching);
        for (reflector, index) in scene.reflectors.iter().zip(0..) {
            let nearest = world.nearest(index, missile.position, world.time());
            if nearest.distance < missile.radius {
                self.touching.push(reflector.name.clone());
                if !before.contains(&reflector.name) {
                    missile.velocity = reflect_by_doubling(missile.velocity, missile.position, nearest.aim);
                    events.push((EventKind::Bounce, Object::Reflector(index)));
                }
            }
        }
        for (zone, index) in scene.zones.iter().zip(0..) {
            let holds =
                zone.rectangle().holds(missile.position, zone.tolerance.unwrap_or(1e-9 * zone.rectangle().area()));
            self.touching.extend(holds.then(|| zone.name.clone()));
            match (holds, before.contains(&zone.name)) {
                (true, _) if zone.effect == Effect::Absorb => {
                    return [events, vec![(EventKind::Absorb, Object::Zone(index))]].concat();
                }
                (true, false) => events.push((EventKind::Enter, Object::Zone(index))),
                (false, true) => events.push((EventKind::Leave, Object::Zone(index))),
                _ => {}
            }
        }
        events.extend(
            missile.position.abs().cmpgt(scene.arena.size / 2.0).any().then_some((EventKind::Exit, Object::Arena)),
        );
        events
    }
}

#[test]
fn a_sleeping_trigger_does_what_the_literal_loop_does_through_live_edits() {
    for seed in 0..120 {
        let (mut dice, mut scene) = (Dice::new(seed + 1000), random_scene(seed));
        scene.arena.edges = Edges::Open;
        let mut simulation = start(scene, "trigger");
        let mut literals: Vec<_> =
            simulation.missiles().into_iter().map(|missile| Literal { missile, touching: Vec::new() }).collect();
        for tick in 0..120 {
            let moved = Item::Reflector(dice.reflector(100 + tick, seed % 4 >= 2));
            let edit = match (tick % 12, moved) {
                (3, item) => Some(Edit::Insert(2, item)),
                (7, _) => Some(Edit::Remove(Kind::Reflector, 4)),
                (11, Item::Reflector(mut reflector)) => {
                    reflector.name.clone_from(&simulation.world().scene().reflectors[0].name);
                    Some(Edit::Replace(0, Item::Reflector(reflector)))
                }
                _ => None,
            };
            edit.into_iter().for_each(|edit| simulation.act(Action::Edit(edit)).unwrap());
            let events = run(&mut simulation, 1);
            literals.retain_mut(|literal| {
                let own = events.iter().filter(|event| event.missile == literal.missile.id);
                let found: Vec<_> = own.map(|event| (event.kind, event.object)).collect();
                assert_eq!(found, literal.step(simulation.world()), "seed {seed}, tick {tick}");
                !found.iter().any(|(kind, _)| kind.removes())
            });
        }
        for (literal, missile) in literals.iter().zip(simulation.missiles()) {
            assert_close(missile.position, literal.missile.position, 1e-5);
        }
    }
}

#[test]
fn the_trigger_among_plain_discs_has_the_bits_of_its_rule_as_a_closure() {
    let closure = ModelSpec::rule("doubling", |contact| {
        let Missile { position, velocity, .. } = *contact.missile;
        Some(Response { position, velocity: reflect_by_doubling(velocity, position, contact.nearest.aim) })
    });
    for seed in 0..40 {
        let (mut dice, mut scene) = (Dice::new(seed), Scene::default());
        for index in 0..40 {
            let disc = Shape::Circle { center: dice.place(scene.arena.size), radius: dice.between(0.1, 2.0) };
            let other = (index % 10 == 0).then(|| dice.reflector(index, true));
            scene.reflectors.push(other.unwrap_or_else(|| Reflector::new(format!("disc-{index}"), disc)));
        }
        let speed = dice.between(5.0, 90.0);
        dice.add_missiles(&mut scene, 20, 0.15, speed);
        let mut plain = Simulation::new(scene.clone(), &closure).unwrap();
        let events = run(&mut start(scene, "trigger"), 200);
        assert!(events.len() > 50 && events == run(&mut plain, 200), "seed {seed}");
    }
}
