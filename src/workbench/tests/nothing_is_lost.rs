//! The workbench's rule, held against random commands.

use std::collections::BTreeMap;
use std::path::Path;

use proptest::sample::{Index, select};

use super::*;
use crate::scene::Item;

const FILE: &str = "/scene.toml";

#[derive(Clone, Debug)]
enum Command {
    Place(PaletteItem, DVec2),
    Move(Index, DVec2),
    Delete(Index),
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
        2 => any::<Index>().prop_map(Delete),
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

fn perform(bench: &mut Workbench, host: &MemoryHost, command: &Command) -> Result<(), Refusal> {
    match command {
        Command::Place(piece, point) => Drag::placing(bench, *piece, *point, GRID)?.finish(bench)?,
        Command::Move(item, to) => _ = grab(bench, item).map(|drag| drag.follow(bench, *to, GRID)).transpose()?,
        Command::Delete(item) => grab(bench, item).map_or(Ok(()), |_| bench.delete())?,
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
            let refused = perform(&mut bench, &host, command).is_err();
            bench.finish_step();
            let after = recorded(&bench);
            let only_added = after.0 == before.0 && after.1.starts_with(&before.1);

            let kept = items.iter().filter(|&(id, item)| built_items(&bench).get(id) == Some(item)).count();
            match command {
                Undo | Redo | ChangeTheFile(_) => {}
                Move(..) | Delete(_) if !refused => prop_assert!(kept + 1 >= items.len()),
                Place(..) | TickRate(_) if !refused => prop_assert_eq!(kept, items.len()),
                ReloadThePage => prop_assert_eq!(&after, &before),
                _ => prop_assert_eq!((bench.built_scene(), kept, bench.can_redo()), (&built, items.len(), could_redo)),
            }
            if refused || matches!(command, Run(_) | Scrub(_) | Switch(_) | Ghosts(_) | Judge(_) | CancelADrag(..)) {
                prop_assert!(only_added);
            }
            // Starting again sets nothing aside if nothing ever flew.
            let had_nothing = matches!(command, Restart | Rewind) && !was_worth_keeping;
            if !had_nothing && (!only_added || *bench.built_scene() != built) {
                let is_undo = matches!(command, Undo);
                if is_undo { bench.redo() } else { bench.undo() }.unwrap();
                let back = recorded(&bench);
                prop_assert!(*bench.built_scene() == built && back.0 == before.0 && back.1.starts_with(&before.1));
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
