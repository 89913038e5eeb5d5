//! The workbench's rule, held against random commands.

use std::collections::BTreeMap;
use std::path::Path;

use proptest::sample::{Index, select};

use super::*;
use crate::editor::Material;
use crate::editor::item::{anchor, moved};
use crate::scene::{Item, Settings};

const FILE: &str = "/scene.toml";

#[derive(Clone, Debug)]
enum Command {
    Place(PaletteItem, DVec2),
    Move(Index, DVec2),
    /// With time running, for so many frames; and whether it is turned too.
    Carry(Index, DVec2, u32, bool),
    Delete(Index),
    Type(Index, bool, f64),
    SetUp(bool, f64),
    TickRate(f64),
    ChangeTheFile(DVec2),
    Shoot,
    Restart,
    Rewind,
    Undo,
    Redo,
    Run(u64),
    Scrub(Index),
    Switch(ModelSpec),
    Ghosts(bool),
    Judge(bool),
    CancelADrag(Index, DVec2),
    ReloadThePage,
}

/// Each with whether there is time to catch up before the next.
fn commands() -> impl Strategy<Value = Vec<(Command, bool)>> {
    use Command::*;
    let point = || (-17.0..17.0, -8.0..8.0).prop_map(DVec2::from);
    let command = prop_oneof![
        3 => (select(PaletteItem::all()), point()).prop_map(|(piece, point)| Place(piece, point)),
        2 => (any::<Index>(), point()).prop_map(|(item, to)| Move(item, to)),
        4 => (any::<Index>(), point(), 1..12_u32, any::<bool>()).prop_map(|(item, to, frames, turns)| Carry(item, to, frames, turns)),
        2 => any::<Index>().prop_map(Delete),
        4 => (any::<Index>(), any::<bool>(), 0.1..0.9).prop_map(|(item, field, value)| Type(item, field, value)),
        2 => (any::<bool>(), 0.1..0.9).prop_map(|(field, value)| SetUp(field, value)),
        1 => select(vec![20.0, 60.0, 90.0]).prop_map(TickRate),
        1 => point().prop_map(ChangeTheFile),
        9 => select(vec![Shoot, Shoot, Shoot, Restart, Rewind, Undo, Undo, Redo, ReloadThePage]),
        5 => (1..50_u64).prop_map(Run),
        4 => any::<Index>().prop_map(Scrub),
        1 => select(ModelSpec::BUILT_IN.to_vec()).prop_map(Switch),
        1 => any::<bool>().prop_map(Ghosts),
        1 => any::<bool>().prop_map(Judge),
        2 => (any::<Index>(), point()).prop_map(|(item, to)| CancelADrag(item, to)),
    ];
    prop::collection::vec((command, prop::bool::weighted(0.7)), 0..30)
}

fn grab(bench: &mut Workbench, item: &Index) -> Option<Drag> {
    let ids: Vec<_> = bench.items().map(|(id, _)| id).collect();
    bench.deselect();
    Drag::moving(bench, (!ids.is_empty()).then(|| *item.get(&ids))?, DVec2::ZERO)
}

/// `item` with `value` typed into one of two fields.
fn typed(mut item: Item, is_first: bool, value: f64) -> Item {
    let (first, second) = match &mut item {
        Item::Reflector(reflector) => (&mut reflector.friction, &mut reflector.restitution),
        Item::Zone(zone) => (&mut zone.size.x, &mut zone.angle),
        Item::Missile(shot) => (&mut shot.mass, &mut shot.spin),
        Item::Emitter(emitter) => (&mut emitter.speed, &mut emitter.angle),
    };
    *(if is_first { first } else { second }) = value;
    item
}

fn set_up(old: Settings, is_name: bool, value: f64) -> Settings {
    if is_name { Settings { name: value.to_string(), ..old } } else { Settings { gravity: at(0.0, -value), ..old } }
}

/// Whether two items are the same but for where they are.
fn are_alike(one: &Item, other: &Item) -> bool {
    let rounded = |item: &Item| {
        let text = format!("{:.6?}", moved(item.clone(), DVec2::splat(0.123) - anchor(item)));
        text.replace("-0.000000", "0.000000")
    };
    rounded(one) == rounded(other)
}

fn perform(bench: &mut Workbench, host: &MemoryHost, command: &Command) -> Result<(), Refusal> {
    match command {
        Command::Place(piece, point) => Drag::placing(bench, *piece, *point, GRID)?.finish(bench)?,
        Command::Move(item, to) => _ = grab(bench, item).map(|drag| drag.follow(bench, *to, GRID)).transpose()?,
        Command::Carry(item, to, frames, turns) => {
            let Some(drag) = grab(bench, item) else { return Ok(()) };
            bench.transport.set_paused(false);
            for frame in 1..=*frames {
                if *turns {
                    bench.turn(15.0)?
                } else {
                    _ = drag.follow(bench, *to * f64::from(frame) / 50.0, GRID)?
                }
                bench.advance(1.0 / 50.0, &mut || true, &mut ());
            }
        }
        Command::Delete(item) => grab(bench, item).map_or(Ok(()), |_| bench.delete())?,
        Command::Type(item, field, value) => {
            let sole = grab(bench, item).and_then(|_| bench.sole());
            bench.replace(sole.map(|(id, item)| (id, typed(item, *field, *value))))?;
        }
        Command::SetUp(field, value) => bench.set_settings(set_up(bench.scene_to_edit().settings(), *field, *value))?,
        Command::TickRate(rate) => bench.set_tick_rate(*rate)?,
        Command::ChangeTheFile(point) => {
            host.save(Path::new(FILE), &format!("reflector = [{{ center = {point}, radius = 1 }}]")).unwrap();
            (0..2).for_each(|_| bench.housekeeping());
        }
        Command::Shoot => bench.fire(Shot::new(at(-10.0, 0.3), at(30.0, 1.0)))?,
        Command::Restart => bench.restart()?,
        Command::Rewind => bench.rewind()?,
        Command::Undo => bench.undo().unwrap(),
        Command::Redo => bench.redo().unwrap(),
        Command::Run(ticks) => bench.run_for(*ticks),
        Command::Scrub(tick) => bench.seek(tick.index(bench.end() as usize + 1) as u64),
        Command::Switch(model) => bench.choose_model(model)?,
        Command::Ghosts(on) => bench.set_ghosts(*on)?,
        Command::Judge(on) => bench.set_judging(*on)?,
        Command::CancelADrag(item, to) => {
            grab(bench, item).map(|drag| drag.follow(bench, *to, GRID));
            bench.cancel_step().unwrap();
        }
        Command::ReloadThePage => {
            bench.housekeeping();
            *bench = resumed(host);
        }
    }
    Ok(())
}

/// The start of the play and every action: all that was built and recorded.
fn recorded(bench: &Workbench) -> (Scene, Vec<(u64, Action)>) {
    (bench.play().scene.clone(), bench.play().actions.clone())
}

fn built_items(bench: &Workbench) -> BTreeMap<ItemId, Item> {
    bench.work.recording.ids().iter().map(|(id, at)| (id, at.get(bench.built_scene()).unwrap())).collect()
}

/// Every run is where running the play from its start puts it, and the ids on show are those of the items on show.
fn check_runs(bench: &Workbench) {
    let judged = bench.scorecards().map(|card| &card.playhead().unwrap().simulation);
    for run in [bench.simulation()].into_iter().chain(bench.ghosts()).chain(judged) {
        let mut fresh = bench.timeline().under(run.model()).unwrap();
        fresh.seek(bench.tick()).unwrap();
        assert_eq!(
            (run.missiles(), run.world().scene()),
            (fresh.simulation().missiles(), fresh.simulation().world().scene())
        );
    }
    let shown: BTreeMap<_, _> = bench.items().map(|(id, _)| (id, bench.item(id).unwrap())).collect();
    assert_eq!(shown.len(), crate::editor::ItemIndex::all(bench.scene()).count());
    assert!(bench.tick() < bench.end() || shown == built_items(bench));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn nothing_goes_unasked_and_whatever_goes_can_be_undone(commands in commands()) {
        use Command::*;
        let host = MemoryHost::default();
        host.save(Path::new(FILE), &three_circles().to_toml()).unwrap();
        let mut bench = bench_on_file(&host);
        for (command, has_time) in &commands {
            let (built, items, before) = (bench.built_scene().clone(), built_items(&bench), recorded(&bench));
            let (was_worth_keeping, could_redo) = (bench.work.recording.is_worth_keeping(), bench.can_redo());
            let (tick, shots, is_paused) = (bench.tick(), bench.shots(), bench.is_paused());
            let refused = perform(&mut bench, &host, command).is_err();
            bench.finish_step();
            let after = recorded(&bench);
            let only_added = after.0 == before.0 && after.1.starts_with(&before.1);

            let kept = items.iter().filter(|&(id, item)| built_items(&bench).get(id) == Some(item)).count();
            match command {
                Undo | Redo | ChangeTheFile(_) => {}
                Delete(_) | Carry(.., true) => prop_assert!(kept + 1 >= items.len()),
                Move(..) | Carry(..) => {
                    prop_assert!(kept + 1 >= items.len());
                    prop_assert!(built_items(&bench).iter().all(|(id, item)| are_alike(item, &items[id])));
                }
                Type(_, field, value) if !refused => {
                    let mut expected = items.clone();
                    bench.selection().for_each(|id| _ = expected.insert(id, typed(items[&id].clone(), *field, *value)));
                    prop_assert_eq!(built_items(&bench), expected);
                }
                SetUp(field, value) if !refused => {
                    prop_assert_eq!((bench.built_scene().settings(), kept), (set_up(built.settings(), *field, *value), items.len()));
                }
                // A first target makes a level, and says that its emitters are now guns.
                Place(PaletteItem::Target, _) => prop_assert!(kept + built.emitters.len() >= items.len()),
                // A first flipper or plunger brings gravity, and says that the plain pieces are now steel.
                Place(PaletteItem::Fitting(_), _) if built.gravity != bench.built_scene().gravity => {
                    let as_steel = |item: &Item| match item.clone() {
                        Item::Reflector(plain) => Item::Reflector(Material::STEEL.in_place_of(Material::ELASTIC, plain)),
                        other => other,
                    };
                    let now = built_items(&bench);
                    prop_assert!(items.iter().all(|(id, item)| now[id] == *item || now[id] == as_steel(item)));
                }
                Place(..) | TickRate(_) if !refused => prop_assert_eq!(kept, items.len()),
                ReloadThePage => prop_assert_eq!((&after, bench.tick(), bench.is_paused()), (&before, tick, is_paused)),
                _ => prop_assert_eq!((bench.built_scene(), kept, bench.can_redo()), (&built, items.len(), could_redo)),
            }
            if (refused && !matches!(command, Carry(..))) || matches!(command, Run(_) | Scrub(_) | Switch(_) | Ghosts(_) | Judge(_) | CancelADrag(..)) {
                prop_assert!(only_added);
            }
            if matches!(command, Rewind) {
                bench.catch_up();
                prop_assert_eq!(bench.scene().settings(), built.settings());
                prop_assert!(items.iter().all(|(&id, item)| bench.item(id).is_some_and(|shown| are_alike(&shown, item))));
            }
            if matches!(command, Shoot) && !refused {
                bench.undo().unwrap();
                prop_assert_eq!((bench.shots(), bench.built_scene()), (shots, &built));
                bench.redo().unwrap();
                prop_assert_eq!(&recorded(&bench), &after);
            }
            // Starting again sets nothing aside if nothing ever flew.
            let had_nothing = matches!(command, Restart | Rewind) && !was_worth_keeping;
            if !had_nothing && (!only_added || *bench.built_scene() != built) {
                let is_undo = matches!(command, Undo);
                if is_undo { bench.redo() } else { bench.undo() }.unwrap();
                let back = recorded(&bench);
                prop_assert!(*bench.built_scene() == built && back.0 == before.0);
                // What was played after a shot is put back with it, but need not be at the same ticks.
                let moves = |actions: &[(u64, Action)]| actions.iter().filter(|it| !matches!(it.1, Action::Edit(_))).count();
                prop_assert!(back.1.starts_with(&before.1) || (is_undo && moves(&back.1) == moves(&before.1)));
                if is_undo { bench.undo() } else { bench.redo() }.unwrap();
            }

            bench.housekeeping();
            let draft = bench.work.document.draft.as_ref().and_then(|claim| bench.draft_scene(claim.id));
            let file = Scene::from_toml(&host.read(Path::new(FILE)).unwrap(), FILE).unwrap();
            prop_assert_eq!(&draft.unwrap_or(file), bench.built_scene());
            if *has_time {
                bench.catch_up();
                check_runs(&bench);
            }
            prop_assert_eq!(bench.error(), None);
        }
    }
}

fn bench_on_file(host: &MemoryHost) -> Workbench {
    open_on(host, Source::parse(&host.read(Path::new(FILE)).unwrap(), FILE, Some(FILE.into())).unwrap())
}

#[test]
fn a_template_sets_the_users_work_aside_even_in_a_new_window() {
    let host = MemoryHost::default();
    let mut first = open_on(&host, Source::unsaved(three_circles()));
    first.delete_at(at(0.0, 0.0));
    first.shoot();
    first.close();

    let mut bench = open_on(&host, Source::Over(Box::new(Source::unsaved(Scene::default()))));
    assert!(bench.take_messages().contains(&Message::SetAside("untitled".into())));
    assert!(bench.is_paused() && bench.scene().reflectors.is_empty());
    bench.place(PaletteItem::Target, at(1.0, 1.0), at(3.0, 3.0));
    bench.restore_previous().unwrap();
    assert_eq!((names(bench.built_scene()), bench.shots()), (vec!["a", "c"], 1));
    bench.restore_previous().unwrap();
    assert!(bench.built_scene().goal.is_some(), "a target makes a level");
    assert_eq!(bench.other_drafts().count(), 1);
}

#[test]
fn a_size_typed_after_a_shot_is_there_from_the_start_and_outlasts_a_drag_in_the_past() {
    let size = |scene: &Scene| if let Shape::Box { size, .. } = scene.reflectors[0].shape { size } else { panic!() };
    for rewinds in [true, false] {
        let mut bench = bench_with(Scene::default());
        bench.place(PaletteItem::Box, at(-1.5, -1.0), at(1.5, 1.0));
        bench.shoot();
        bench.run_for(30);
        let id = bench.click(DVec2::ZERO);
        let wide = Reflector::new("box", Shape::Box { center: DVec2::ZERO, size: at(9.0, 1.0), angle: 0.0 });
        bench.replace([(id, Item::Reflector(wide))]).unwrap();
        bench.set_settings(Settings { name: "mine".into(), ..bench.scene().settings() }).unwrap();
        if rewinds {
            bench.rewind().unwrap();
            assert_eq!((size(bench.scene()), bench.scene().name.as_str(), bench.shots()), (at(9.0, 1.0), "mine", 1));
        }
        bench.scrub_to(0);
        assert_eq!(bench.is_outdated(id), !rewinds);
        let drag = Drag::moving(&mut bench, id, DVec2::ZERO).unwrap();
        bench.drag_along(drag, &[at(0.0, 3.0)], GRID);
        assert_eq!(
            (size(bench.built_scene()), bench.built_scene().reflectors[0].pivot()),
            (at(9.0, 1.0), at(0.0, 3.0))
        );
    }
}

#[test]
fn undo_after_a_shot_takes_back_the_shot_and_what_it_broke_and_keeps_the_last_piece() {
    let mut bench = bench_with(blank_scene());
    bench.place(PaletteItem::Peg, at(-4.0, 0.5), at(-4.0, 0.5));
    bench.run_for(10);
    bench.shoot();
    bench.run_for(60);
    let (play, summary) = (bench.play().clone(), bench.simulation().summary());
    assert_eq!(summary.broken, 1);
    bench.undo().unwrap();
    bench.catch_up();
    assert_eq!(
        (names(bench.scene()), bench.tick(), bench.simulation().summary()),
        (vec!["peg"], 70, Default::default())
    );
    bench.redo().unwrap();
    bench.catch_up();
    assert_eq!((bench.play(), bench.simulation().summary()), (&play, summary));
}
