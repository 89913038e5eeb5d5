//! Round zones, against closed forms.

use carom::{DVec2, Event, EventKind, Scene};

use crate::random_scene::random_scene;
use crate::support::{assert_near, run, scene, start};

/// A zone of radius 5 about the origin, and a missile, under these `laws`.
fn crossing(laws: &str, position: [f64; 2], velocity: [f64; 2]) -> Scene {
    scene(&format!(
        "{laws}\narena = {{ size = [400, 400] }}\nzone = [{{ center = [0, 0], radius = 5 }}]\n\
         missile = [{{ position = {position:?}, velocity = {velocity:?} }}]"
    ))
}

#[track_caller]
fn assert_times(events: &[Event], times: &[f64], tolerance: f64) {
    assert_eq!(events.len(), times.len(), "{events:?}");
    for (index, (event, &time)) in events.iter().zip(times).enumerate() {
        assert_eq!(event.kind, [EventKind::Enter, EventKind::Leave][index % 2]);
        assert_near(event.time, time, tolerance);
    }
}

#[test]
fn the_edge_is_crossed_when_the_closed_form_says_at_any_tick_rate() {
    // Along y = 3 the chord runs from x = -4 to 4, which is 6 and 14 units from the start.
    let dragged = |distance: f64, drag: f64| -libm::log(1.0 - drag * distance / 10.0) / drag;
    let rolled = |distance: f64, loss: f64| (10.0 - (100.0 - 2.0 * loss * distance).sqrt()) / loss;
    let level = [
        ("", vec![0.6, 1.4]),
        ("drag = 0.5", vec![dragged(6.0, 0.5), dragged(14.0, 0.5)]),
        ("drag = 1", vec![dragged(6.0, 1.0)]),
        ("drag = 2", vec![]),
        ("rolling_resistance = 2", vec![rolled(6.0, 2.0), rolled(14.0, 2.0)]),
        ("rolling_resistance = 5", vec![rolled(6.0, 5.0)]),
        ("rolling_resistance = 9", vec![]),
    ];
    for rate in [1, 7, 240] {
        let events = |laws: &str, position, velocity| {
            run(&mut start(crossing(&format!("{laws}\ntick_rate = {rate}"), position, velocity), "swept"), 9 * rate)
        };
        for (laws, times) in &level {
            assert_times(&events(laws, [-10.0, 3.0], [10.0, 0.0]), times, 1e-12);
        }
        // x = t - 4.5 and y = 9 - x²: the edge is where x⁴ - 17 x² + 56 = 0.
        let [inner, outer] = [-1.0, 1.0].map(|sign| ((17.0 + sign * 65_f64.sqrt()) / 2.0).sqrt());
        let times = [-outer, -inner, inner, outer].map(|x| x + 4.5);
        assert_times(&events("gravity = [0, -2]", [-4.5, -11.25], [1.0, 9.0]), &times, 1e-12);
        // From rest it has fallen 10 (t - 1 + exp(-t)).
        let fallen = events("gravity = [0, -10]\ndrag = 1", [3.0, 10.0], [0.0, 0.0]);
        assert_eq!(fallen.len(), 2);
        for (event, distance) in fallen.iter().zip([6.0, 14.0]) {
            assert_near(10.0 * (event.time - 1.0 + libm::exp(-event.time)), distance, 1e-11);
        }
    }
}

#[test]
fn every_model_sees_the_disc_and_not_its_square() {
    for model in ["swept", "trigger", "flip", "move-and-collide", "ray", "rapier"] {
        assert_times(&run(&mut start(crossing("", [-10.05, 3.0], [10.0, 0.0]), model), 120), &[0.605, 1.405], 0.02);
        assert_eq!(run(&mut start(crossing("", [-2.0, 9.2], [10.0, -10.0]), model), 120), [], "{model}");
    }
    // All of the chord lies between two ticks.
    let fast = || crossing("", [-10.0, 3.0], [1200.0, 0.0]);
    assert_times(&run(&mut start(fast(), "rapier"), 2), &[0.005, 14.0 / 1200.0], 1e-9);
    assert_eq!(run(&mut start(fast(), "trigger"), 2), []);
}

#[test]
fn events_are_on_the_edge_and_agree_with_where_the_missile_is() {
    let mut crossings = 0;
    for seed in 0..24 {
        let mut scene = random_scene(seed);
        scene.drag = if seed % 3 == 0 { 0.3 } else { 0.0 };
        scene.zones.iter_mut().for_each(|zone| zone.radius = Some(zone.size.x));
        let gap = |zone: u32, point: DVec2| {
            let zone = &scene.zones[zone as usize];
            point.distance(zone.center) - zone.size.x
        };
        let (mut simulation, mut inside) = (start(scene.clone(), "swept"), std::collections::BTreeSet::new());
        for _ in 0..300 {
            for event in run(&mut simulation, 1) {
                let carom::Object::Zone(zone) = event.object else { continue };
                assert!(event.time == 0.0 || gap(zone, event.position).abs() < 1e-9, "seed {seed}: {event:?}");
                let key = (event.missile, zone);
                assert!(if event.kind == EventKind::Leave { inside.remove(&key) } else { inside.insert(key) });
                crossings += 1;
            }
            for (missile, zone) in simulation.missiles().iter().flat_map(|it| [0, 1, 2].map(|zone| (it, zone))) {
                assert_eq!(gap(zone, missile.position) < 0.0, inside.contains(&(missile.id, zone)), "seed {seed}");
            }
        }
    }
    assert!(crossings > 500, "{crossings}");
}

#[test]
fn a_zone_has_a_size_or_a_radius() {
    let round = scene("zone = [{ center = [0, 0], radius = 2, angle = 30 }]");
    assert!(round.to_toml().contains("version = 3") && !round.to_toml().contains("size = [1"));
    assert_eq!(scene(&round.to_toml()), round);
    let fault = |keys| Scene::from_toml(&format!("[[zone]]\ncenter = [0, 0]\n{keys}"), "").unwrap_err().to_string();
    assert!(fault("size = [1, 1]\nradius = 1").contains("together with `radius`"));
    assert!(fault("").contains("needs `size`"));
}
