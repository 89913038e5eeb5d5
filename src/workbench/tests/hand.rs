//! Dragging and turning pieces while time runs.

use super::*;
use crate::editor::{Grip, handles};
use crate::replay::Tolerance;
use crate::scene::Item;

const FREE: Snap = Snap { step: 0.01, degrees: 0.1 };
const FRAME: f64 = 1.0 / 60.0;
const PADDLE: &str = "reflector = [{ name = 'paddle', shape = 'box', center = [-4, 0], size = [0.4, 3] }]
    missile = [{ position = [0, 0], velocity = [0, 0], radius = 0.3 }]";

fn exact(text: &str) -> Workbench {
    bench_with(Scene::from_toml(&format!("best_model = 'swept'\n{text}"), "test").unwrap())
}

impl Workbench {
    /// Lets real time pass in frames of one length.
    fn wait(&mut self, seconds: f64, frame: f64) {
        (0..(seconds / frame).round() as u32).for_each(|_| self.advance(frame, &mut || true, &mut ()));
    }

    fn grab(&mut self, point: DVec2) -> Drag {
        let id = self.pick(point, 0.1, false).unwrap();
        Drag::moving(self, id, point).unwrap()
    }

    /// Takes the pointer along `path`, which has it by the real second.
    fn sweep(&mut self, drag: &Drag, seconds: f64, frame: f64, path: impl Fn(f64) -> DVec2) {
        for count in 1..=(seconds / frame).round() as u32 {
            drag.follow(self, path(f64::from(count) * frame), FREE).unwrap();
            self.wait(frame, frame);
        }
    }

    fn put_down(&mut self, drag: Drag) {
        drag.finish(self).unwrap();
        while self.is_holding() {
            self.wait(FRAME, FRAME);
        }
    }

    /// Drags what is at `from` evenly to `to` in a second, and lets go.
    fn push(&mut self, from: DVec2, to: DVec2) {
        let drag = self.grab(from);
        self.sweep(&drag, 1.0, FRAME, |time| from.lerp(to, time));
        self.put_down(drag);
    }

    fn place_of(&self, reflector: u32) -> DVec2 {
        self.world().placement(reflector).position
    }

    fn ball(&self) -> crate::world::Missile {
        self.simulation().missiles()[0]
    }
}

#[test]
fn a_paddle_bats_a_ball_at_twice_the_hands_speed_whatever_the_frame_rate_and_pace() {
    for (frames, pace, rate) in [
        (60.0, 1.0, 60.0),
        (144.0, 1.0, 60.0),
        (12.0, 1.0, 60.0),
        (60.0, 0.25, 60.0),
        (50.0, 4.0, 60.0),
        (30.0, 1.0, 500.0),
        (60.0, 1.0, 20.0),
    ] {
        let mut bench = exact(&format!("tick_rate = {rate}\narena.size = [90, 18]\n{PADDLE}"));
        bench.set_speed(pace);
        let drag = bench.grab(at(-4.0, 0.0));
        bench.sweep(&drag, 1.0, 1.0 / frames, |time| at(-4.0 + 6.0 * time, 0.0));
        bench.put_down(drag);
        let hand = bench.ball().velocity.x * pace / 2.0;
        assert!((hand - 6.0).abs() < 0.6, "{hand} at {frames} frames, a pace of {pace} and {rate} ticks");
        assert_eq!((bench.built_scene().reflectors[0].pivot(), bench.place_of(0)), (at(2.0, 0.0), at(2.0, 0.0)));
    }
}

#[test]
fn paused_a_drag_only_places() {
    let mut bench = exact(PADDLE);
    bench.toggle_pause();
    bench.push(at(-4.0, 0.0), at(2.0, 0.0));
    bench.run_for(30);
    assert_eq!((bench.ball().velocity, bench.place_of(0)), (DVec2::ZERO, at(2.0, 0.0)));
    assert!(bench.play().actions.iter().all(|(_, action)| matches!(action, Action::Edit(_))));
}

#[test]
fn a_drag_is_verified_scrubbed_reloaded_rewound_and_undone_like_any_action() {
    let host = MemoryHost::default();
    let mut bench = open_on(&host, Source::unsaved(exact(PADDLE).scene().clone()));
    bench.push(at(-4.0, 0.0), at(2.0, 0.0));
    let (end, ball, play) = (bench.tick(), bench.ball(), bench.play().clone());
    let replay = Replay::from_text(&bench.timeline().replay().unwrap().to_string(), "drag").unwrap();
    assert_eq!((replay.verify(&play, Tolerance::Exact).unwrap(), &replay.play), (None, &play));
    bench.housekeeping();
    assert_eq!((resumed(&host).ball(), bench.draft_scene(1).unwrap().reflectors[0].pivot()), (ball, at(2.0, 0.0)));

    bench.scrub_to(30);
    assert!((-1.5..-1.0).contains(&bench.place_of(0).x), "{}", bench.place_of(0));
    bench.scrub_to(end);
    bench.undo().unwrap();
    bench.catch_up();
    assert_eq!((bench.ball().velocity, bench.place_of(0), bench.can_undo()), (DVec2::ZERO, at(-4.0, 0.0), false));
    bench.redo().unwrap();
    bench.catch_up();
    assert_eq!(bench.ball(), ball);

    // A value that is typed afterwards is there from the start, and the drag keeps its time.
    let (id, Item::Reflector(paddle)) = bench.sole().unwrap() else { panic!() };
    bench.replace([(id, Item::Reflector(Reflector { counter: true, ..paddle }))]).unwrap();
    bench.rewind().unwrap();
    assert_eq!((bench.scene().reflectors[0].counter, bench.place_of(0)), (true, at(-4.0, 0.0)));
    bench.scrub_to(end);
    assert_eq!((bench.ball(), bench.scene()), (ball, bench.built_scene()));
}

#[test]
fn a_shot_in_the_middle_of_a_recorded_drag_leaves_the_piece_as_it_was_built() {
    let mut bench = exact(PADDLE);
    let drag = bench.grab(at(-4.0, 0.0));
    bench.sweep(&drag, 1.0, FRAME, |time| at(-4.0, 8.0 * time * (1.0 - time)));
    bench.put_down(drag);
    bench.scrub_to(30);
    bench.shoot();
    bench.run_for(10);
    assert_eq!(bench.place_of(0), at(-4.0, 0.0));
}

#[test]
fn a_held_piece_stays_under_the_pointer_and_then_carries_on_by_itself() {
    for motion in ["velocity = [10, 0], period = 4", "spin = 90", "path = [[9, 20, 0, 400]]"] {
        let mut bench = exact(&format!("reflector = [{{ shape = 'box', center = [-9, 0], size = [3, 1], {motion} }}]"));
        bench.wait(0.5, FRAME);
        let grabbed = bench.world().placement(0);
        let drag = bench.grab(grabbed.position);
        bench.wait(0.2, FRAME);
        drag.hold(&mut bench).unwrap();
        bench.wait(2.0, FRAME);
        let held = bench.world().placement(0);
        assert!(
            held.position.abs_diff_eq(grabbed.position, 1e-3) && (held.angle - grabbed.angle).abs() < 1e-2,
            "{motion}"
        );
        assert_eq!(bench.play().actions.len(), 1, "nothing is recorded while it is still");

        bench.sweep(&drag, 0.5, FRAME, |time| grabbed.position + at(0.0, 6.0 * time));
        bench.put_down(drag);
        let left = bench.world().placement(0);
        assert!(
            left.position.abs_diff_eq(grabbed.position + at(0.0, 3.0), 0.2) && (left.angle - grabbed.angle).abs() < 2.0
        );
        assert_eq!(bench.built_scene().reflectors[0].pivot(), at(-9.0, 3.0));
        bench.wait(0.3, FRAME);
        assert_ne!(bench.world().placement(0), left);
    }
}

#[test]
fn a_hand_that_squeezes_a_ball_stalls_there_and_is_left_there() {
    let mut bench = exact(&format!("arena.size = [10, 10]\n{PADDLE}"));
    bench.push(at(-4.0, 0.0), at(7.0, 0.0));
    bench.wait(1.0, FRAME);
    let (left, summary) = (bench.built_scene().reflectors[0].pivot(), bench.simulation().summary());
    assert!(summary.alive == 1 && bench.ball().velocity.length() < 200.0, "{summary:?} {:?}", bench.ball());
    assert!((3.0..=4.2 + 1e-6).contains(&left.x) && left == bench.place_of(0), "{left}");
}

#[test]
fn a_key_or_the_handle_swings_a_bat_into_a_ball() {
    let text = "reflector = [{ shape = 'wall', from = [-4, 0], to = [4, 0] }]
        missile = [{ position = [3, 0.6], velocity = [0, 0], radius = 0.2 }]";
    for by_key in [true, false] {
        let mut bench = exact(text);
        bench.select([bench.pick(DVec2::ZERO, 0.1, false).unwrap()]);
        if by_key {
            bench.turn(15.0).unwrap();
            bench.finish_gently();
        } else {
            let (id, item) = bench.sole().unwrap();
            let handles = handles(&item, bench.pose(id, 0.0).unwrap(), PIXEL);
            let handle = handles.iter().find(|handle| matches!(handle.grip, Grip::Turn { .. })).unwrap();
            let drag = Drag::pulling(&bench, handle.grip, handle.position, PIXEL).unwrap();
            bench.sweep(&drag, 1.0, FRAME, |time| crate::geometry::direction(15.0 * time).rotate(handle.position));
            drag.finish(&mut bench).unwrap();
        }
        bench.wait(0.3, FRAME);
        let Shape::Wall { to, .. } = bench.scene().reflectors[0].shape else { panic!() };
        assert!(bench.ball().velocity.y > 1.0 && to.abs_diff_eq(at(3.8637, 1.0353), 1e-3), "{:?} {to}", bench.ball());
        assert_eq!(bench.world().placement(0), DVec2::ZERO.into());
    }
}

#[test]
fn a_jar_of_three_walls_carries_what_it_holds() {
    let mut bench = exact(
        "gravity = [0, -10]
        missile = [{ position = [0, -4.5], velocity = [0, 0], radius = 0.3 }]
        reflector = [
            { shape = 'wall', from = [-1, -1], to = [-1, -5], restitution = 0.1 },
            { shape = 'wall', from = [-1, -5], to = [1, -5], restitution = 0.1 },
            { shape = 'wall', from = [1, -5], to = [1, -1], restitution = 0.1 },
        ]",
    );
    bench.select(
        bench
            .items()
            .map(|(id, _)| id)
            .filter(|&id| matches!(bench.item(id), Some(Item::Reflector(_))))
            .collect::<Vec<_>>(),
    );
    bench.push(at(-1.0, -3.0), at(8.0, 1.0));
    bench.wait(2.0, FRAME);
    assert!(bench.ball().position.abs_diff_eq(at(9.0, -0.7), 0.71), "{:?}", bench.ball());
}

#[test]
fn a_minute_of_dragging_makes_a_small_replay() {
    let mut bench = exact("reflector = [{ shape = 'polygon', points = [[0, 0], [2, 0], [0, 1]] }]");
    let drag = bench.grab(at(0.5, 0.3));
    bench.sweep(&drag, 60.0, 1.0 / 144.0, |time| at(9.0 * libm::sin(time), 5.0 * libm::sin(1.3 * time)));
    bench.put_down(drag);
    let bytes = bench.timeline().replay().unwrap().to_string().len();
    assert!(bytes < 70_000, "{bytes}");
}
