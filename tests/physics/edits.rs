//! Edits in mid-run change what they touch, and nothing else.

use carom::model::{Change, Model, ModelError, ModelSpec};
use carom::scene::{Edges, Edit, Item, Kind, Reflector, Shot, Zone};
use carom::{Action, DVec2, EventKind, Events, Missile, Object, Scene, Simulation, World};
use rand::Rng;

use crate::random_scene::{Dice, random_scene};
use crate::support::{assert_close, assert_near, run, scene, start, swept};

fn edit(simulation: &mut Simulation, edit: Edit) {
    simulation.act(Action::Edit(edit)).unwrap();
}

fn change_reflector(simulation: &mut Simulation, change: impl FnOnce(&mut Reflector)) {
    let mut reflector = simulation.world().scene().reflectors[0].clone();
    change(&mut reflector);
    edit(simulation, Edit::Replace(0, Item::Reflector(reflector)));
}

#[test]
fn placing_dragging_and_removing_a_watching_zone_changes_no_bit() {
    for (seed, model) in (0..16).flat_map(|seed| [(seed, "swept"), (seed, "trigger")]).chain([(1, "rapier")]) {
        let (mut scene, mut dice) = (random_scene(seed), Dice::new(seed));
        scene.missiles_collide = seed >= 8;
        let (mut plain, mut watched) = (start(scene.clone(), model), start(scene, model));
        let mut crossings = 0;
        for round in 0..9 {
            let zone = Item::Zone(Zone::new("new", dice.place(DVec2::splat(8.0)), DVec2::new(14.0, 9.0)));
            run(&mut plain, 17);
            crossings += run(&mut watched, 17).iter().filter(|event| event.object == Object::Zone(0)).count();
            assert_eq!(plain.missiles(), watched.missiles(), "seed {seed} under {model}");
            let edits = [Edit::Insert(0, zone.clone()), Edit::Replace(0, zone), Edit::Remove(Kind::Zone, 0)];
            edit(&mut watched, edits[round % 3].clone());
        }
        assert!(crossings > 0);
    }
}

#[test]
fn a_zone_put_down_on_a_missile_reports_it_at_once() {
    let mut simulation = swept("missile = [{position = [0, 0], velocity = [1, 0]}]");
    run(&mut simulation, 60);
    edit(&mut simulation, Edit::Insert(0, Item::Zone(Zone::new("new", DVec2::X, DVec2::ONE))));
    let events = run(&mut simulation, 60);
    assert_eq!(events.iter().map(|event| event.kind).collect::<Vec<_>>(), [EventKind::Enter, EventKind::Leave]);
    assert_near(events[0].time, 1.0, 1e-12);
    assert_near(events[1].time, 1.5, 1e-12);
}

#[test]
fn each_volley_is_fired_once_and_on_time_whatever_the_tick_rate_does() {
    let rates = [5.0, 7.3, 30.0, 60.0, 144.0];
    for (interval, first, second) in [0.25, 0.4, 0.1]
        .into_iter()
        .flat_map(|interval| rates.into_iter().flat_map(move |first| rates.map(|second| (interval, first, second))))
    {
        for switch in 0..30 {
            let gun = format!("{{position = [0, 0], speed = 1, volleys = 3, interval = {interval}}}");
            let mut simulation = swept(&format!("tick_rate = {first}\nemitter = [{gun}]"));
            while simulation.world().time() < 1.5 {
                if simulation.world().tick() == switch {
                    let mut settings = simulation.world().scene().settings();
                    settings.tick_rate = second;
                    edit(&mut simulation, Edit::Settings(settings));
                }
                let due = (((simulation.world().time() + 1e-9) / interval) as u64 + 1).min(3);
                simulation.step().unwrap();
                assert_eq!(simulation.summary().fired, due, "every {interval} s, {first} to {second} Hz at {switch}");
            }
        }
    }
}

#[test]
fn a_new_spin_or_drift_carries_on_from_where_the_reflector_stands() {
    let mut simulation =
        swept("reflector = [{shape = 'wall', from = [-2, 0], to = [2, 0], spin = 90, velocity = [1, 0]}]");
    let distance = |simulation: &Simulation, x, y| {
        simulation.world().nearest(0, DVec2::new(x, y), simulation.world().time()).distance
    };
    run(&mut simulation, 60);
    change_reflector(&mut simulation, |wall| wall.spin = 0.0);
    change_reflector(&mut simulation, |wall| wall.velocity = DVec2::Y);
    assert_near(distance(&simulation, 1.0, 3.0), 1.0, 1e-12);
    run(&mut simulation, 60);
    change_reflector(&mut simulation, |wall| wall.velocity = DVec2::ZERO);
    assert_near(distance(&simulation, 1.0, 4.0), 1.0, 1e-12);

    // It now stands upright and still, from (1, -1) to (1, 3).
    simulation.act(Action::Fire(Shot::new(DVec2::new(-3.0, 2.0), DVec2::new(6.0, 0.0)))).unwrap();
    assert_close(run(&mut simulation, 60)[0].position, DVec2::new(0.9, 2.0), 1e-12);
    assert_eq!(simulation.world().scene().reflectors[0].shape.pivot(), DVec2::ZERO);
}

#[test]
fn a_world_edited_in_place_is_the_world_of_its_scene() {
    for seed in 0..24 {
        let (mut dice, mut first) = (Dice::new(seed), Scene::default());
        first.arena.edges = if seed % 2 == 0 { Edges::Open } else { Edges::Bounce };
        first.reflectors = (0..seed as usize * 3).map(|name| dice.reflector(name, false)).collect();
        let model = if seed % 4 < 2 { "swept" } else { "trigger" };
        let mut edited = start(first, model);
        for name in 100..200 {
            let count = edited.world().scene().reflectors.len();
            let index = dice.0.random_range(0..=count);
            let change = match dice.0.random_range(0..4) {
                0 if index < count => Edit::Remove(Kind::Reflector, index),
                1 | 2 if index < count => Edit::Replace(index, Item::Reflector(dice.reflector(name, true))),
                _ => Edit::Insert(index, Item::Reflector(dice.reflector(name, name % 2 == 0))),
            };
            edit(&mut edited, change);
        }
        let mut fresh = start(edited.world().scene().clone(), model);
        for _ in 0..20 {
            let shot = Shot::new(dice.place(DVec2::splat(17.0)), dice.velocity(12.0));
            edited.act(Action::Fire(shot.clone())).unwrap();
            fresh.act(Action::Fire(shot)).unwrap();
        }
        let [mut events, mut expected] = [&mut edited, &mut fresh].map(|simulation| run(simulation, 60));
        // Only the handles tell how a world came to be.
        events.iter_mut().chain(&mut expected).for_each(|event| event.reflector = None);
        assert!(!events.is_empty());
        assert_eq!(events, expected, "seed {seed}");
    }
}

/// Holds one missile still, at the number of reflectors and the index of the one that was second.
#[derive(Clone)]
struct Listener(Option<Missile>);

impl Model for Listener {
    fn fire(&mut self, _: &World, missile: Missile) {
        self.0 = Some(missile);
    }

    fn step(&mut self, _: &World, _: &mut Events) -> Result<(), ModelError> {
        Ok(())
    }

    fn missiles(&self, _: &World, visit: &mut dyn FnMut(&Missile)) {
        self.0.iter().for_each(visit);
    }

    fn remove(&mut self, _: &World, _: u32) -> Option<Missile> {
        self.0.take()
    }

    fn follow(&mut self, world: &World, change: &Change) {
        let Some(Object::Reflector(second)) = change.renumbered(Object::Reflector(1)) else { return };
        let place = DVec2::new(world.scene().reflectors.len() as f64, second.into());
        self.0.iter_mut().for_each(|missile| missile.position = place);
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

#[test]
fn a_users_model_hears_how_an_edit_renumbers() {
    let scene = scene(
        "reflector = [{center = [5, 5], radius = 1}, {center = [5, 0], radius = 1}]\nmissile = [{position = [0, 0], velocity = [0, 0]}]",
    );
    let mut simulation = Simulation::new(scene, &ModelSpec::custom("listener", Listener(None))).unwrap();
    edit(&mut simulation, Edit::Remove(Kind::Reflector, 0));
    assert_eq!(simulation.missiles()[0].position, DVec2::new(1.0, 0.0));
}
