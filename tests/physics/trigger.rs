//! The trigger rule's faults, and what each remedy does about them.

use carom::scene::{Edit, Item, Shape};
use carom::{Action, DVec2, Event};

use crate::support::{assert_close, run, scene, start};

const CIRCLE: &str = "arena.size = [200, 200]\n[[reflector]]\ncenter = [0, 0]\nradius = 0.9\n";

fn shot(model: &str, extra: &str, position: [f64; 2], velocity: [f64; 2]) -> Vec<Event> {
    run(
        &mut start(
            scene(&format!("{CIRCLE}{extra}[[missile]]\nposition = {position:?}\nvelocity = {velocity:?}")),
            model,
        ),
        12,
    )
}

#[test]
fn a_deep_hit_turns_the_wrong_way_and_approach_lets_it_through() {
    let deep = |model| shot(model, "", [-1.5, 0.0], [120.0, 0.0]);
    assert_close(deep("trigger")[0].position, DVec2::new(0.5, 0.0), 1e-12);
    assert_close(deep("trigger")[0].velocity, DVec2::new(-120.0, 0.0), 1e-12);
    assert_eq!(deep("trigger+approach"), []);
}

#[test]
fn rewind_gives_the_exact_angle_even_for_a_deep_hit() {
    for model in ["trigger+rewind", "trigger+rewind+approach"] {
        let events = shot(model, "", [-1.5, 0.6], [120.0, 0.0]);
        assert_eq!(events.len(), 1);
        assert_close(events[0].position, DVec2::new(-0.8, 0.6), 1e-12);
        assert_close(events[0].velocity, DVec2::new(-0.28, 0.96) * 120.0, 1e-11);
    }
}

#[test]
fn substeps_are_a_higher_tick_rate() {
    let tunnels = |model| shot(model, "", [-1.5, 0.3], [200.0, 0.0]);
    assert_eq!(tunnels("trigger"), []);
    let faster = scene(&format!("tick_rate = 240\n{CIRCLE}[[missile]]\nposition = [-1.5, 0.3]\nvelocity = [200, 0]"));
    assert_close(tunnels("trigger+substeps=4")[0].velocity, run(&mut start(faster, "trigger"), 48)[0].velocity, 1e-11);
}

#[test]
fn relative_lets_a_moving_reflector_strike() {
    let struck = |model| shot(model, "velocity = [5, 0]\n", [1.51, 0.0], [0.0, 0.0])[0].velocity;
    assert_eq!(struck("trigger"), DVec2::ZERO);
    assert_close(struck("trigger+relative"), DVec2::new(10.0, 0.0), 1e-12);
}

#[test]
fn a_reflector_put_down_on_a_missile_triggers_the_rule_but_lets_an_exact_one_out() {
    for (model, bounces) in [("trigger", 1), ("swept", 0)] {
        let mut simulation =
            start(scene(&format!("{CIRCLE}[[missile]]\nposition = [10, 0]\nvelocity = [3, 0]")), model);
        run(&mut simulation, 20);
        let mut circle = simulation.world().scene().reflectors[0].clone();
        circle.shape = Shape::Circle { center: DVec2::new(11.5, 0.0), radius: 0.9 };
        simulation.act(Action::Edit(Edit::Replace(0, Item::Reflector(circle)))).unwrap();
        assert_eq!(run(&mut simulation, 120).len(), bounces, "{model}");
    }
}

#[test]
fn a_missile_that_lands_in_a_walls_middle_or_all_but_on_an_edge_is_still_mirrored() {
    // Each has the line from (-3, -4) to (3, 4), which the missile is `short` of as its third tick ends.
    let wall = "shape = 'wall'\nfrom = [-3, -4]\nto = [3, 4]\nthickness = 0.1";
    let slab = "shape = 'box'\ncenter = [0.8, -0.6]\nsize = [10, 2]\nangle = 53.13010235415598";
    for (shape, short) in [(wall, 0.0), (slab, 1e-13), (slab, -1e-13)] {
        for step in 1..9 {
            let position = DVec2::new(0.3, 0.4) * f64::from(step) - DVec2::new(1.5 + short, 0.0);
            let scene =
                scene(&format!("[[reflector]]\n{shape}\n[[missile]]\nposition = {position}\nvelocity = [30, 0]"));
            assert_close(run(&mut start(scene, "trigger"), 3)[0].velocity, DVec2::new(-0.28, 0.96) * 30.0, 1e-5);
        }
    }
}
