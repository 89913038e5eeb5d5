//! What the user is told of as the scene runs.

use super::*;

fn incidents(bench: &mut Workbench, ticks: u64) -> Vec<Incident> {
    bench.run_for(ticks);
    let incident = |message| if let Message::Incident(incident) = message { Some(incident) } else { None };
    bench.take_messages().into_iter().filter_map(incident).collect()
}

fn bench_of(text: &str) -> Workbench {
    bench_with(Scene::from_toml(text, "test").unwrap())
}

#[test]
fn tunnelling_is_told_once_and_never_of_the_exact_model() {
    let mut bench = bench_of("reflector = [{ name = 'gate', shape = 'wall', from = [0, -4], to = [0, 4] }]");
    bench.fire(Shot::new(at(-1.0, 0.0), at(3.0, 0.0))).unwrap();
    assert_eq!(incidents(&mut bench, 40), []);
    bench.fire(Shot::new(at(-10.5, 0.0), at(60.0, 0.0))).unwrap();
    assert_eq!(incidents(&mut bench, 200), [Incident::Tunnelled { object: "gate".into() }]);

    let mut exact = bench_of("best_model = 'swept'\nreflector = [{ shape = 'wall', from = [0, -4], to = [0, 4] }]");
    exact.fire(Shot::new(at(-10.5, 0.0), at(60.0, 0.0))).unwrap();
    assert_eq!(incidents(&mut exact, 200), []);
}

#[test]
fn a_run_that_reaches_the_limit_on_speed_says_so() {
    let mut bench = bench_of(
        "best_model = 'swept'
        arena = { size = [2e5, 2e5], edges = 'open' }
        reflector = [{ name = 'bumper', center = [0, 0], radius = 1, restitution = 10 }]
        missile = [{ position = [-5, 0], velocity = [2e6, 0] }]",
    );
    assert_eq!(incidents(&mut bench, 5), [Incident::SpeedLimit { object: "bumper".into() }]);
}

#[test]
fn each_crushed_missile_is_counted_once_however_often_it_is_watched() {
    let mut bench = bench_of(
        "best_model = 'swept'
        arena = { size = [8, 8], restitution = 0 }
        reflector = [{ name = 'ram', shape = 'wall', from = [2, -4], to = [2, 4], velocity = [2, 0], restitution = 0 }]
        missile = [{ position = [3, 1], velocity = [0, 0] }, { position = [3, -1], velocity = [0, 0], radius = 0.3 }]",
    );
    let counts = |incidents: Vec<Incident>| {
        let count = |incident| if let Incident::Jammed { count, .. } = incident { count } else { 0 };
        incidents.into_iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!(counts(incidents(&mut bench, 90)), [1, 2]);
    bench.seek(0);
    assert_eq!(incidents(&mut bench, 90), []);
}
