//! Free shapes, materials and things that break under Rapier, against closed forms and against `swept`.

use carom::{DVec2, Event, EventKind, Missile};

use crate::support::{assert_close, assert_near, count, run, scene, start};

const MODELS: [&str; 2] = ["rapier", "rapier+substeps=4"];
const FLOOR: &str = "[[reflector]]\nshape = 'wall'\nfrom = [-15, 0]\nto = [15, 0]\n";

fn shot(position: [f64; 2], velocity: [f64; 2]) -> String {
    format!("\n[[missile]]\nposition = {position:?}\nvelocity = {velocity:?}\n")
}

fn outcome(toml: &str, model: &str, ticks: u32) -> (Vec<Event>, Vec<Missile>) {
    let mut simulation = start(scene(toml), model);
    (run(&mut simulation, ticks), simulation.missiles())
}

/// Each missile meets the same things as under `swept`, and ends with its velocity and rim speed.
#[track_caller]
fn assert_like_swept(toml: &str, ticks: u32, tolerance: f64) {
    let story = |events: &[Event]| {
        let mut story: Vec<_> = events.iter().map(|event| (event.missile, event.kind, event.object)).collect();
        story.sort_by_key(|event| event.0);
        story
    };
    let (exact_events, exact) = outcome(toml, "swept", ticks);
    assert!(!exact_events.is_empty());
    for model in MODELS {
        let (events, tried) = outcome(toml, model, ticks);
        assert_eq!(story(&events), story(&exact_events), "{model}\n{toml}");
        for (tried, exact) in tried.iter().zip(&exact) {
            let error =
                tried.velocity.distance(exact.velocity) + (tried.spin - exact.spin).to_radians().abs() * exact.radius;
            assert!(error <= tolerance, "{model}: {tried:?} for {exact:?}\n{toml}");
        }
    }
}

#[test]
fn a_sliding_disc_ends_up_rolling_at_two_thirds_of_its_speed() {
    // At 12 it turns by more in a tick than Rapier allows as shipped.
    for speed in [3.0, 12.0] {
        let toml =
            format!("gravity = [0, -9.81]\n{FLOOR}restitution = 0\nfriction = 0.5{}", shot([-14.0, 0.1], [speed, 0.0]));
        let (events, missiles) = outcome(&toml, "rapier", 90);
        assert_eq!(events, []);
        assert_near(missiles[0].velocity.x / speed, 2.0 / 3.0, 0.005);
        assert_near(-missiles[0].spin.to_radians() * 0.1 / speed, 2.0 / 3.0, 0.005);
    }
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_the_pull() {
    // The slope is 3 in 5, and the floor is the arena's edge.
    let toml =
        format!("gravity = [6, -8]\narena = {{ restitution = 0, friction = 1 }}{}", shot([-14.0, -8.9], [0.0, 0.0]));
    assert_near(outcome(&toml, "rapier", 120).1[0].velocity.x / 2.0, 4.0, 0.04);
}

#[test]
fn a_rough_bounce_trades_slip_for_spin() {
    assert_like_swept(&format!("{FLOOR}friction = 1{}spin = 2000", shot([0.0, 1.0], [3.0, -9.0])), 20, 1e-3);
    let wheel = "[[reflector]]\ncenter = [0, 0]\nradius = 1\nfriction = 1\nspin = 300";
    assert_like_swept(&format!("{wheel}{}", shot([-3.0, 0.0], [10.0, 0.0])), 20, 1e-3);
    assert_like_swept(&format!("{FLOOR}{}spin = 2000", shot([0.0, 1.0], [3.0, -9.0])), 20, 1e-6);
}

#[test]
fn soft_and_rough_missiles_keep_their_momentum() {
    let pair = format!(
        "{}radius = 1\nmass = 3\nspin = 50{}radius = 1",
        shot([-2.0, 0.0], [2.0, 0.0]),
        shot([2.0, 0.0], [-1.0, 0.0])
    );
    for material in ["missile_restitution = 0.5", "missile_restitution = 0", "missile_friction = 0.5"] {
        let toml = format!("missiles_collide = true\n{material}{pair}");
        assert_like_swept(&toml, 60, 0.02);
        let momentum = outcome(&toml, "rapier", 60).1.iter().map(|missile| missile.velocity * missile.mass).sum();
        assert_close(momentum, DVec2::new(5.0, 0.0), 1e-9);
    }
}

#[test]
fn edges_and_bumpers_scale_the_speed_up_to_the_limit() {
    assert_like_swept(&format!("arena.restitution = 0.25{}", shot([14.0, 0.0], [8.0, 1.0])), 30, 1e-6);
    assert_like_swept(&format!("{FLOOR}restitution = 3{}", shot([0.0, 1.0], [1.0, -5.0])), 20, 1e-6);
    for model in MODELS {
        let (events, missiles) =
            outcome(&format!("arena.restitution = 10{}", shot([0.0, 0.0], [900.0, 0.0])), model, 60);
        assert!(events.iter().all(|event| event.velocity.length() <= 1.000_001e7), "{model}");
        assert_near(missiles[0].velocity.length(), 1e7, 1.0);
        assert!(missiles[0].position.x.abs() < 16.0, "{model}");
    }
}

#[test]
fn a_one_way_wall_stops_only_what_comes_from_its_left() {
    for speed in [1.0, 7.0, 40.0] {
        let shots = [1.0, -1.0].map(|side| shot([side * 5.0, side * 0.61], [0.3, -side * speed])).concat();
        assert_like_swept(&format!("{FLOOR}one_way = true\nthickness = 0.2{shots}"), (60.0 / speed) as u32 + 4, 1e-6);
    }
    // It is thrown up through the wall, and comes to rest on it.
    let toml =
        format!("gravity = [0, -9.81]\n{FLOOR}one_way = true\nrestitution = 0.3{}", shot([0.0, -1.0], [0.0, 6.0]));
    assert_close(outcome(&toml, "rapier", 240).1[0].position, DVec2::new(0.0, 0.1), 0.01);
}

#[test]
fn concave_polygons_and_chains_turn_a_missile_as_swept_does() {
    let points = "points = [[-3, 3], [-3, -3], [3, -3], [3, 3], [0, -1]]";
    // Into the notch, onto a tip, onto a side, and from inside.
    let shots =
        [([0.9, 3.0], [0.0, -8.0]), ([3.05, 5.0], [0.0, -8.0]), ([-5.0, 0.0], [8.0, 1.0]), ([0.0, -2.0], [0.0, -4.0])];
    let shots = shots.map(|(position, velocity)| shot(position, velocity)).concat();
    for shape in ["shape = 'polygon'", "shape = 'chain'\nthickness = 0.1"] {
        assert_like_swept(&format!("[[reflector]]\n{shape}\n{points}{shots}"), 30, 1e-4);
    }
}

#[test]
fn a_flipper_strikes_with_the_speed_of_the_point_that_is_hit() {
    let flipper = "[[reflector]]\nshape = 'wall'\nfrom = [0, 0]\nto = [4, 0]\nthickness = 0.4\npivot = [0, 0]\nspin = 60\nswing = 30";
    // On its way up, and on its way back.
    for height in [2.0, 9.0] {
        let toml = format!("arena.size = [99, 99]\n{flipper}{}", shot([3.0, height], [0.0, -10.0]));
        // It turns a degree in a tick, and the bounce may be a tick out.
        assert_like_swept(&toml, 57, 0.5);
    }
}

#[test]
fn a_brick_takes_its_hits_and_no_more_however_many_arrive_at_once() {
    let volley = "\n[[emitter]]\nposition = [0, 1]\nangle = -90\nspeed = 9\ncount = 5\nwidth = 4";
    let toml = format!("{FLOOR}hits = 2{volley}");
    for model in MODELS {
        let (events, missiles) = outcome(&toml, model, 30);
        assert_eq!((count(&events, EventKind::Bounce), count(&events, EventKind::Break)), (2, 1), "{model}");
        let rising: Vec<_> = missiles.iter().map(|missile| (missile.velocity.y / 9.0).round()).collect();
        assert_eq!(rising, [1.0, 1.0, -1.0, -1.0, -1.0], "{model}");
        assert!(missiles[4].position.y < -2.0, "{model}");
    }
}

#[test]
fn what_rests_on_a_brick_falls_when_it_breaks() {
    let shots = [shot([0.0, 0.1], [0.0, 0.0]), shot([3.0, 4.0], [0.0, 0.0])].concat();
    let (_, missiles) =
        outcome(&format!("gravity = [0, -9.81]\n{FLOOR}hits = 1\nrestitution = 0{shots}"), "rapier", 100);
    assert!(missiles.iter().all(|missile| missile.position.y < -1.0), "{missiles:?}");
}

#[test]
fn a_heap_comes_to_rest_without_sinking_into_itself() {
    let toml = "gravity = [0, -9.81]\nmissiles_collide = true\nmissile_restitution = 0.3\n\
                [[reflector]]\nshape = 'box'\ncenter = [0, 0]\nsize = [1, 8]\nthickness = 0.2\nrestitution = 0.5\n\
                [[emitter]]\nposition = [0, 0]\nangle = -90\nspeed = 3\ncount = 3\nwidth = 0.63\nspread = 5\n\
                volleys = 10\ninterval = 0.1";
    let (_, heap) = outcome(toml, "rapier", 600);
    for (index, ball) in heap.iter().enumerate() {
        assert!(ball.velocity.length() < 1e-3);
        assert!(heap[..index].iter().all(|other| other.position.distance(ball.position) > 0.19));
    }
}
