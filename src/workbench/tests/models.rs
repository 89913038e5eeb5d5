//! Which model a scene opens and is saved under.

use std::path::Path;

use super::*;

fn crowd() -> Scene {
    Scene::from_toml("best_model = 'rapier'\nemitter = [{ position = [0, 0], speed = 1, count = 9000 }]", "crowd")
        .unwrap()
}

#[test]
fn a_first_shot_in_a_new_scene_bounces_off_the_first_wall() {
    let mut bench = open_on(&MemoryHost::default(), Source::Bundled(gallery::DEMO));
    bench.open(Source::unsaved(blank_scene()));
    bench.place(PaletteItem::Wall, at(0.0, -4.0), at(0.0, 4.0));
    bench.fire(Shot::new(at(-10.5, 0.0), at(60.0, 0.0))).unwrap();
    bench.run_for(15);
    assert_eq!((bench.model(), bench.simulation().missiles()[0].velocity), (&ModelSpec::SWEPT, at(-60.0, 0.0)));
}

#[test]
fn a_scene_keeps_its_model_in_its_file_and_in_its_draft() {
    for name in ["swept", "rapier", "trigger", "trigger+approach+substeps=4"] {
        let (host, path, model) = (MemoryHost::default(), Path::new("/a.toml"), name.parse().unwrap());
        let mut bench =
            open_on(&host, Source::unsaved(Scene { best_model: blank_scene().best_model, ..three_circles() }));
        bench.delete_at(DVec2::ZERO);
        bench.housekeeping();
        bench.choose_model(&model).unwrap();
        bench.housekeeping();
        let mut other = open_on(&host, Source::Bundled(gallery::DEMO));
        other.restore(1);
        assert_eq!(other.model(), &model);

        bench.save_to(path);
        other.open_path(path);
        assert_eq!((other.model(), bench.has_changes()), (&model, false));
    }
}

#[test]
fn a_scene_that_names_no_model_opens_under_trigger_and_says_so_if_another_was_chosen() {
    let mut bench = bench_with(blank_scene());
    bench.open(Source::unsaved(three_circles()));
    assert_eq!((bench.news().as_str(), bench.model()), ("", &ModelSpec::TRIGGER));
    bench.choose_model(&ModelSpec::RAPIER).unwrap();
    bench.open(Source::unsaved(three_circles()));
    assert_eq!(bench.news(), "This plays under trigger, and no longer rapier.");
}

#[test]
fn a_script_stays_when_a_scene_is_opened_and_goes_only_with_a_word() {
    for host in [MemoryHost::default(), MemoryHost::browser(1 << 20)] {
        let mut bench = open_on(&host, Source::unsaved(three_circles()));
        bench.open_file(&file("rule.rhai", RULE));
        bench.news();
        for source in [Source::Bundled(gallery::find("pi").unwrap()), Source::unsaved(blank_scene())] {
            bench.open(source);
            assert_eq!(
                (bench.news().as_str(), bench.model().script_source()),
                ("Still playing under rule.rhai.", Some(RULE))
            );
        }
        bench.open(Source::Replay(Play::new(three_circles(), ModelSpec::SWEPT, 1).record().unwrap().into()));
        assert_eq!(bench.news(), "This plays under swept, and no longer rule.rhai.");
    }
}

#[test]
fn rapier_never_gives_way_in_silence() {
    let mut opened = bench_with(crowd());
    assert!(opened.news().starts_with("rapier cannot fly") && *opened.model() == ModelSpec::SWEPT);

    let (host, path) = (MemoryHost::default(), Path::new("/a.toml"));
    host.save(path, "best_model = 'rapier'").unwrap();
    let mut reloaded = open_on(&host, Source::parse("best_model = 'rapier'", "a", Some(path.into())).unwrap());
    host.save(path, &crowd().to_toml()).unwrap();
    (0..2).for_each(|_| reloaded.housekeeping());
    assert!(reloaded.news().starts_with("rapier cannot fly"));

    let start = Start { model: Some(ModelSpec::RAPIER), ..Source::unsaved(crowd()).into() };
    assert!(Workbench::new(start, Box::new(host)).error().unwrap().starts_with("rapier cannot fly"));
}

#[test]
fn a_pinned_log_plays_in_no_scene_but_its_own() {
    let mut bench = bench_with(three_circles());
    bench.open_file(&file("pin.replay", &pinned_log()));
    bench.set_judging(true).unwrap();
    bench.select_all();
    let refusals = [bench.delete(), bench.set_tick_rate(20.0), bench.fire(Shot::new(DVec2::ZERO, DVec2::X))];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Err(Refusal::PinnedLog))));

    for scene in [blank_scene(), Scene::default()] {
        bench.open_file(&file("pin.replay", &pinned_log()));
        bench.open(Source::unsaved(scene));
        bench.set_judging(true).unwrap();
        bench.run_for(80);
        assert_eq!((bench.simulation().summary().fired, bench.error()), (0, None));
    }
}

#[test]
fn a_log_opened_over_its_pin_is_held_against_it() {
    let mut bench = bench_with(three_circles());
    bench.open_file(&file("pin.replay", &pinned_log()));
    bench.open_file(&file("game.log", LOG));
    assert!(matches!(bench.replay_check().unwrap().status(), ReplayStatus::Verified { .. }));
    bench.open_file(&file("game.log", LOG.trim_end().rsplit_once('\n').unwrap().0));
    assert!(bench.mismatch().unwrap().words.contains("only one of the two logs"));

    bench.open_file(&file("photo.jpg", "JFIF"));
    assert!(bench.error().unwrap().starts_with("photo.jpg is of no kind that carom opens"));
}

#[test]
fn a_script_is_offered_the_exact_flight_and_keeps_it_when_its_file_changes() {
    let mut bench = bench_with(three_circles());
    bench.open_file(&file("rule.rhai", RULE));
    bench.adjust_model(&bench.exact_model()).unwrap();
    bench.open_file(&file("rule.rhai", &format!("{RULE}\n")));
    assert_eq!(bench.model().to_string(), "rule.rhai+swept");
}

#[test]
fn the_rival_rule_that_was_last_tried_stays_among_the_ghosts() {
    let mut bench = bench_with(Scene::default());
    bench.set_ghosts(true).unwrap();
    for model in [ModelSpec::RAY, ModelSpec::FLIP, ModelSpec::SWEPT] {
        bench.choose_model(&model).unwrap();
    }
    let ghosts: Vec<_> = bench.ghosts().map(|ghost| ghost.model().to_string()).collect();
    assert_eq!(ghosts, ["trigger", "rapier", "flip"]);
}
