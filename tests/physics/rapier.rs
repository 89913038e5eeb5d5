//! Rapier gets a fair trial.

use carom::{DVec2, EventKind, Object};

use crate::support::{assert_near, count, degrees_between, run, scene, start};

/// The worst angle between a model's bounce off one circle and the exact one, over a beam of shots.
fn worst_error(model: &str, circle: f64, radius: f64, speed: f64) -> f64 {
    let reach = circle + radius;
    let beam = scene(&format!(
        "arena.size = [{size}, {size}]\n[[reflector]]\ncenter = [0, 0]\nradius = {circle}\n\
         [[emitter]]\nposition = [{x}, 0]\nspeed = {speed}\nradius = {radius}\ncount = 41\nwidth = {width}",
        size = 8.0 * reach + 4.0 * speed,
        x = -1.537 * reach,
        width = 1.98 * reach,
    ));
    let [exact, tried] = ["swept", model].map(|model| {
        let mut simulation = start(beam.clone(), model);
        assert_eq!(
            count(&run(&mut simulation, (100.0 * reach / speed) as u32 + 5), EventKind::Bounce),
            41,
            "{model} at {speed}"
        );
        simulation.missiles()
    });
    let errors = exact.iter().zip(tried).map(|(exact, tried)| {
        assert_near(tried.velocity.length() / speed, 1.0, 1e-6);
        degrees_between(exact.velocity, tried.velocity)
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn it_matches_the_exact_angle_in_world_units_and_in_pixels() {
    let cases =
        [(1.0, 0.1, 1.0), (1.0, 0.1, 5.0), (1.0, 0.1, 60.0), (1.0, 0.1, 1e3), (36.0, 4.0, 900.0), (36.0, 20.0, 300.0)];
    for (circle, radius, speed) in cases {
        let error = worst_error("rapier", circle, radius, speed);
        assert!(error < 1e-3, "{error} degrees for radii {circle} and {radius} at {speed}");
    }
}

#[test]
fn it_bounces_off_every_shape_and_keeps_to_layers() {
    let shapes = [
        "center = [0, 0]\nradius = 2\nthickness = 0.4",
        "shape = 'polygon'\ncenter = [0, 0]\nradius = 2\nsides = 5\nangle = 20",
        "shape = 'box'\ncenter = [0, 0]\nsize = [3, 2]\nangle = 20\nthickness = 0.2",
        "shape = 'wall'\nfrom = [-1, -2]\nto = [1, 2]",
        "shape = 'arc'\ncenter = [0, 0]\nradius = 2\nspan = 120",
        "center = [3, 0]\nradius = 1\nvelocity = [-2, 0]\nrestitution = 0.5",
    ];
    for shape in shapes {
        let shot = |layer: &str| format!("[[missile]]\nposition = [-5, 0.3]\nvelocity = [12, 0]\nlayer = '{layer}'\n");
        let scene = scene(&format!("[[reflector]]\n{shape}\nlayers = ['red']\n{}{}", shot("red"), shot("blue")));
        let [exact, tried] = ["swept", "rapier"].map(|model| run(&mut start(scene.clone(), model), 42));
        assert_eq!(
            tried.iter().map(|event| (event.missile, event.object)).collect::<Vec<_>>(),
            [(0, Object::Reflector(0))],
            "{shape}"
        );
        assert!(
            tried[0].velocity.distance(exact[0].velocity) < 0.12,
            "{shape}: {} for {}",
            tried[0].velocity,
            exact[0].velocity
        );
    }
}

#[test]
fn a_ball_at_rest_reports_no_bounces() {
    let floor = "gravity = [0, -9.81]\n[[reflector]]\nshape = 'wall'\nfrom = [-5, 0]\nto = [5, 0]\nrestitution = 0.3\n";
    let mut simulation = start(scene(&format!("{floor}[[missile]]\nposition = [0, 2]\nvelocity = [0, 0]")), "rapier");
    assert!((1..6).contains(&run(&mut simulation, 600).len()));
    assert!(simulation.missiles()[0].position.abs_diff_eq(DVec2::new(0.0, 0.1), 0.01));
}
