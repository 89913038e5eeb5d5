//! Controls and reactions, as their pieces are placed, joined, renamed, copied and deleted.

use super::*;
use crate::editor::{End, Fitting, Wire, item};
use crate::scene::{Choice, ControlKey, ControlKind, Item, Keys, Then, When};
use crate::sim::PlayerInput;
use crate::world::Outcome;

const TABLE: &str = "
reflector = [
    { name = 'bumper', center = [-8, 0], radius = 1 },
    { name = 'door', center = [-4, 0], radius = 1, off = true },
    { name = 'brick-1', center = [0, 0], radius = 1, hits = 1 },
    { name = 'brick-2', center = [4, 0], radius = 1, hits = 1 },
]
zone = [{ name = 'in', center = [-8, 5], radius = 1 }, { name = 'out', center = [8, 5], radius = 1 }]
emitter = [{ position = [0, -6], speed = 1, volleys = 0 }]
missile = [{ position = [8, -6], velocity = [0, 0] }]
";
const BUMPER: DVec2 = DVec2::new(-8.0, 0.0);
const DOOR: DVec2 = DVec2::new(-4.0, 0.0);
const BRICK: DVec2 = DVec2::ZERO;
const IN: DVec2 = DVec2::new(-8.0, 5.0);
const OUT: DVec2 = DVec2::new(8.0, 5.0);
const GUN: DVec2 = DVec2::new(0.0, -6.0);
const BALL: DVec2 = DVec2::new(8.0, -6.0);
const FLOOR: DVec2 = DVec2::new(14.0, 0.0);

fn table(wires: &str) -> Workbench {
    bench_with(Scene::from_toml(&[TABLE, wires].concat(), "table").unwrap())
}

impl Workbench {
    fn sentences(&self) -> Vec<String> {
        self.wires().iter().map(|wire| wire.sentence().replace(['“', '”'], "")).collect()
    }

    fn item_at(&self, point: DVec2) -> Option<ItemId> {
        self.pick(point, 0.2, true)
    }

    /// Makes a change to what is at `point`, and checks that it is one step of undo.
    fn in_one_step(&mut self, point: DVec2, change: impl FnOnce(&mut Self)) {
        let before = self.built_scene().clone();
        self.select(self.item_at(point));
        change(self);
        self.finish_step();
        let after = self.built_scene().clone();
        self.undo().unwrap();
        assert_eq!(self.built_scene(), &before);
        self.redo().unwrap();
        assert_eq!(self.built_scene(), &after);
        self.catch_up();
    }

    fn rename(&mut self, point: DVec2, name: &str) {
        self.in_one_step(point, |bench| {
            let (id, mut item) = bench.sole().unwrap();
            *item::name_mut(&mut item) = name.into();
            bench.replace([(id, item)]).unwrap();
        });
    }
}

#[test]
fn a_wire_does_what_its_ends_suggest() {
    let wanted = [
        (IN, OUT, "When a ball enters in, send the ball to out."),
        (BUMPER, GUN, "When a ball hits bumper, fire emitter."),
        (BUMPER, FLOOR, "When a ball hits bumper, score 10."),
        (BRICK, DOOR, "When brick-1 breaks, switch door on."),
        (IN, BUMPER, "When a ball enters in, switch bumper off."),
        (BUMPER, BRICK, "When a ball hits bumper, break brick-1."),
        (BALL, IN, "When 1 enters in, score 10."),
        (GUN, FLOOR, "When Space is pressed, fire emitter."),
        (FLOOR, GUN, "When the last ball has gone, fire emitter."),
        (FLOOR, FLOOR, "When the last ball has gone, lose."),
    ];
    for (from, to, sentence) in wanted {
        let mut bench = table("");
        bench.in_one_step(from, |bench| _ = bench.connect(bench.item_at(from), bench.item_at(to)).unwrap());
        assert_eq!(bench.sentences(), [sentence]);
    }
}

#[test]
fn whatever_is_joined_and_whatever_is_then_picked_the_scene_takes_it() {
    let places = [BUMPER, DOOR, BRICK, IN, GUN, BALL, FLOOR];
    for (from, to) in places.into_iter().flat_map(|from| places.map(|to| (from, to))) {
        let mut bench = table("");
        bench.connect(bench.item_at(from), bench.item_at(to)).unwrap();
        bench.item_at(from).into_iter().for_each(|id| _ = bench.add_control(id).unwrap());
        let mut scene = bench.built_scene().clone();
        for mut wire in bench.wires() {
            let mut pick = |change: &dyn Fn(&mut Wire)| {
                let old = wire.clone();
                change(&mut wire);
                wire.settle(&old, &scene);
                scene.apply(crate::scene::Edit::Settings(Wire::store([wire.clone()], scene.settings()))).unwrap();
                assert_eq!(wire.problem(&scene), None, "{wire:?}");
            };
            for (place, &(_, when)) in When::CHOICES.iter().enumerate() {
                pick(&|wire| match wire {
                    Wire::Reaction(reaction) => reaction.when = when,
                    Wire::Control(control) => control.kind = ControlKind::CHOICES[place % 4].1,
                });
                for &(_, then) in Then::CHOICES {
                    pick(&|wire| {
                        if let Wire::Reaction(reaction) = wire {
                            reaction.then = then;
                        }
                    });
                }
            }
        }
    }
}

const WIRES: &str = "
control = [{ kind = 'slide', piece = 'bumper', offset = [2, 0] }]
reaction = [
    { when = 'hit', of = 'bumper', do = 'on', to = 'door' },
    { when = 'broken', of = 'brick*', do = 'score' },
    { when = 'entered', of = 'in', do = 'portal', to = 'out' },
    { when = 'emptied', do = 'lose' },
]";

#[test]
fn a_renamed_piece_keeps_its_wires_and_one_that_leaves_a_family_is_told_so() {
    let mut bench = table(WIRES);
    let wanted: Vec<_> =
        bench.sentences().iter().map(|it| it.replace("bumper", "pop").replace("door", "gate")).collect();
    bench.rename(BUMPER, "pop");
    bench.rename(DOOR, "gate");
    bench.rename(BRICK, "brick-9");
    assert_eq!((bench.sentences(), bench.news()), (wanted.clone(), String::new()));
    bench.rename(BRICK, "stone");
    assert!(bench.sentences() == wanted && bench.news().contains("“stone” no longer answers to “brick*”"));
    bench.rename(at(4.0, 0.0), "last");
    assert_eq!(bench.wires()[2].pattern(End::Source), "last");
}

#[test]
fn a_deleted_piece_takes_the_wires_that_are_tied_to_nothing_else() {
    let mut bench = table(WIRES);
    for (point, left) in [(BRICK, 5), (GUN, 5), (at(4.0, 0.0), 4), (OUT, 3), (BUMPER, 1)] {
        bench.in_one_step(point, |bench| bench.delete().unwrap());
        assert_eq!(bench.wires().len(), left);
        assert!(bench.wires().iter().all(|wire| wire.problem(bench.built_scene()).is_none()));
    }
}

#[test]
fn a_copy_has_wires_of_its_own_unless_it_shares_them() {
    let mut bench = table(WIRES);
    let mut added = |point, with: Option<DVec2>| {
        let before = bench.sentences();
        bench.in_one_step(point, |bench| {
            with.into_iter().for_each(|other| bench.toggle_selected(bench.item_at(other).unwrap()));
            bench.duplicate(at(0.0, -3.0)).unwrap();
        });
        Vec::from_iter(bench.sentences().into_iter().filter(|sentence| !before.contains(sentence)))
    };
    assert_eq!(added(BUMPER, Some(DOOR)), ["Space slides bumper-2.", "When a ball hits bumper-2, switch door-2 on."]);
    assert_eq!(added(IN, None), ["When a ball enters in-2, send the ball to out."]);
    assert!(added(BRICK, None).is_empty() && added(OUT, None).is_empty());
}

#[test]
fn wires_go_through_the_clipboard_and_a_loose_one_is_a_problem() {
    let mut bench = table(WIRES);
    bench.select([BUMPER, BRICK].map(|point| bench.item_at(point).unwrap()));
    let clip = Scene::from_toml(&bench.copy().unwrap(), "clipboard").unwrap();
    let mut other = bench_with(Scene::default());
    other.in_one_step(FLOOR, |other| other.paste(&clip, DVec2::ZERO, GRID).unwrap());
    assert_eq!(other.sentences(), bench.sentences()[..3]);
    let problems: Vec<_> = other.wires().iter().filter_map(|wire| wire.problem(other.built_scene())).collect();
    assert_eq!(problems, ["No reflector or zone is called “door”, so this does nothing."]);
}

#[test]
fn a_wire_for_balls_of_a_colour_is_not_loose() {
    let bench = table("reaction = [{ when = 'entered', of = 'in', ball = 'red', do = 'win' }]");
    assert_eq!(bench.wires()[0].problem(bench.built_scene()), None);
}

#[test]
fn a_turned_piece_goes_the_way_that_it_now_points() {
    let mut bench = bench_with(blank_scene());
    bench.place(PaletteItem::Fitting(Fitting::Plunger), at(-0.5, -0.5), at(0.5, 0.5));
    bench.toggle_pause();
    bench.in_one_step(DVec2::ZERO, |bench| bench.turn(90.0).unwrap());
    assert_eq!(bench.built_scene().controls[0].offset, at(1.5, 0.0));
}

#[test]
fn each_fitting_comes_wired_in_one_step() {
    for piece in PaletteItem::all().into_iter().filter(|piece| matches!(piece, PaletteItem::Fitting(_))) {
        let mut bench = bench_with(blank_scene());
        bench.in_one_step(FLOOR, |bench| bench.place(piece, at(1.0, 1.0), at(3.0, 0.5)));
        let (scene, wires) = (bench.built_scene(), bench.wires());
        assert!(wires.len() == 1 && wires[0].problem(scene).is_none(), "{piece:?}");
        assert_eq!((&Scene::from_toml(&scene.to_toml(), "saved").unwrap(), scene.version()), (scene, 3));
    }
}

#[test]
fn a_flipper_a_ball_and_a_drain_are_a_game_of_three_balls() {
    let mut bench = bench_with(blank_scene());
    bench.place(PaletteItem::Fitting(Fitting::LeftFlipper), at(-4.0, -4.0), at(-1.0, -5.5));
    bench.place(PaletteItem::Fitting(Fitting::Drain), at(-16.0, -9.0), at(16.0, -8.0));
    bench.run_for(5);
    bench.place(PaletteItem::Fitting(Fitting::Ball), at(-2.0, 4.0), at(-2.0, 2.0));
    assert!(matches!(bench.sole(), Some((_, Item::Emitter(_)))) && bench.built_scene().gravity.y < 0.0);
    for _ in ["as it was built", "rewound"] {
        bench.run_for(10);
        assert_eq!(bench.simulation().summary().alive, 1);
        bench.run_for(1200);
        let outcome = bench.world().scoreboard().outcome.map(|(outcome, _)| outcome);
        assert_eq!((bench.simulation().summary().fired, outcome), (3, Some(Outcome::Lost)));
        bench.rewind().unwrap();
        bench.toggle_pause();
    }
}

#[test]
fn a_clicked_flipper_and_a_clicked_plunger_send_a_ball_to_the_top_of_the_table() {
    // Each key goes down and comes up at these ticks: as the ball nears the tip, and for a whole pull.
    let strokes = [
        (Fitting::LeftFlipper, -0.5, ControlKey::Left, [24, 60]),
        (Fitting::RightFlipper, 0.5, ControlKey::Right, [24, 60]),
        (Fitting::Plunger, 0.0, ControlKey::Space, [90, 170]),
    ];
    for (fitting, lean, key, [press, lift]) in strokes {
        let mut bench = bench_with(blank_scene());
        for (piece, point) in [(fitting, at(0.0, -6.0)), (Fitting::Ball, at(-lean, -5.0))] {
            Drag::placing(&mut bench, PaletteItem::Fitting(piece), point, GRID).unwrap().finish(&mut bench).unwrap();
        }
        let (mut sim, mut top) = (Simulation::new(bench.built_scene().clone(), &ModelSpec::SWEPT).unwrap(), -9.0_f64);
        for tick in 0..300 {
            let input =
                [(press, PlayerInput::Press(key)), (lift, PlayerInput::Lift(key))].into_iter().find(|it| it.0 == tick);
            input.into_iter().for_each(|(_, input)| sim.act(Action::Play(input)).unwrap());
            sim.step().unwrap();
            top = top.max(sim.missiles()[0].position.y);
        }
        assert!(top > 7.0, "{fitting:?} sent it to {top}");
    }
}

#[test]
fn a_reaction_that_feeds_itself_is_told_of_once() {
    let mut bench = table("reaction = [{ when = 'start', do = 'score' }, { when = 'scored', do = 'score' }]");
    bench.run_for(10);
    let is_runaway = |message: &&Message| matches!(message, Message::Incident(Incident::Runaway(_)));
    assert_eq!(bench.take_messages().iter().filter(is_runaway).count(), 1);
}
