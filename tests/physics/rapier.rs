//! Rapier gets a fair trial.

use carom::scene::Edit;
use carom::{Action, DVec2, EventKind, Object};

use crate::support::{assert_close, assert_near, count, degrees_between, run, scene, start};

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

/// The worst angle between Rapier's headings and the exact ones, once `before` has had its way with each simulation.
fn worst_heading(toml: &str, ticks: u32, before: impl Fn(&mut carom::Simulation)) -> f64 {
    let [exact, tried] = ["swept", "rapier"].map(|model| {
        let mut simulation = start(scene(toml), model);
        before(&mut simulation);
        let events = run(&mut simulation, ticks);
        assert!(events.iter().filter(|event| event.object == Object::Reflector(0)).count() >= 9, "{model}");
        simulation.missiles()
    });
    exact.iter().zip(tried).map(|(exact, tried)| degrees_between(exact.velocity, tried.velocity)).fold(0.0, f64::max)
}

#[test]
fn a_missile_that_has_become_slow_is_still_swept() {
    let beam = "arena.size = [60, 60]\n[[reflector]]\ncenter = [0, 0]\nradius = 1\n\
                [[emitter]]\nposition = [-2, 0]\nspeed = 7\ncount = 9\nwidth = 2\n";
    let cushion = "angle = 180\n[[reflector]]\nshape = 'wall'\nfrom = [-3, -5]\nto = [-3, 5]\nrestitution = 0.35";
    assert!(worst_heading(&format!("{beam}{cushion}"), 80, |_| {}) < 1e-3);
    let quicken = |simulation: &mut carom::Simulation| {
        run(simulation, 1);
        let mut settings = simulation.world().scene().settings();
        settings.tick_rate = 240.0;
        simulation.act(Action::Edit(Edit::Settings(settings))).unwrap();
    };
    assert!(worst_heading(beam, 100, quicken) < 1e-3);
}

#[test]
fn its_sensors_notice_a_centre_that_crosses_between_ticks() {
    // Half a unit a tick. The second missile's rim passes through the zones, but not its centre.
    let toml = "[[zone]]\ncenter = [-1.25, 0]\nsize = [0.1, 2]\neffect = 'watch'\n\
                [[zone]]\ncenter = [1.35, 0]\nsize = [0.02, 2]\neffect = 'watch'\n\
                [[zone]]\ncenter = [1.25, 0]\nsize = [0.1, 2]\nangle = 2\neffect = 'absorb'\n\
                [[missile]]\nposition = [-5, 0.3]\nvelocity = [30, 0]\n\
                [[missile]]\nposition = [-5, 1.01]\nvelocity = [30, 0]";
    let exact = run(&mut start(scene(toml), "swept"), 20);
    assert_eq!(exact.len(), 3);
    for model in ["rapier", "rapier+substeps=4"] {
        let tried = run(&mut start(scene(toml), model), 20);
        assert_eq!(tried.len(), 3, "{model}: {tried:?}");
        for (tried, exact) in tried.iter().zip(&exact) {
            assert_eq!((tried.kind, tried.object, tried.missile), (exact.kind, exact.object, 0));
            assert_near(tried.time, exact.time, 1e-9);
            assert_close(tried.position, exact.position, 1e-9);
        }
    }
    assert_eq!(run(&mut start(scene(toml), "rapier+no-ccd"), 20), []);
}

#[test]
fn substeps_cut_the_lag_and_date_a_bounce_within_its_tick() {
    let lag = |model: &str| {
        let lags = (0..10).map(|shot| {
            let x = -3.01 - f64::from(shot) / 30.0;
            let toml = format!(
                "[[reflector]]\ncenter = [0, 0]\nradius = 1\n[[missile]]\nposition = [{x}, 0]\nvelocity = [20, 0]"
            );
            let mut simulation = start(scene(&toml), model);
            let [bounce] = run(&mut simulation, 15)[..] else { panic!("{model} does not bounce once") };
            let impact = (-1.1 - x) / 20.0;
            assert_close(bounce.position, DVec2::new(-1.1, 0.0), 1e-6);
            assert!((impact..impact + 1.0 / 60.0).contains(&bounce.time), "{model}");
            // In ticks, of which each is a third of a unit.
            (simulation.missiles()[0].position.x - (-1.1 - 20.0 * (0.25 - impact))) * 3.0
        });
        lags.sum::<f64>() / 10.0
    };
    let (one, four) = (lag("rapier"), lag("rapier+substeps=4"));
    assert!(one > 1.0 && (0.0..one / 2.0).contains(&four), "{one} and {four}");
}

#[test]
fn a_moving_reflector_keeps_its_speed_through_substeps() {
    let toml = "[[reflector]]\nshape = 'box'\ncenter = [2, 0]\nsize = [1, 4]\nvelocity = [-2, 0]\n\
                [[missile]]\nposition = [-3, 0]\nvelocity = [20, 0]";
    let mut simulation = start(scene(toml), "rapier+substeps=4");
    assert_eq!(run(&mut simulation, 20).len(), 1);
    assert_close(simulation.missiles()[0].velocity, DVec2::new(-24.0, 0.0), 1e-6);
}

#[test]
fn a_watching_zone_changes_no_flight() {
    let toml = "[[reflector]]\ncenter = [0, 0]\nradius = 4\nthickness = 0.4\n\
                [[emitter]]\nposition = [1, 2]\nspeed = 10\ncount = 8\nspread = 360\n";
    let [bare, watched] = ["", "[[zone]]\ncenter = [0, 0]\nsize = [0.05, 9]\neffect = 'watch'"].map(|zone| {
        let mut simulation = start(scene(&format!("{toml}{zone}")), "rapier");
        (count(&run(&mut simulation, 150), EventKind::Enter), simulation.missiles())
    });
    assert!(watched.0 > 8);
    assert_eq!(bare.1, watched.1);
}
