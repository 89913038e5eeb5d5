//! Files, drafts, and coming back to where the user was.

use std::path::Path;

use super::*;

/// What version 0.1 stored of two sittings. The second ended while its draft was open.
const RELEASED: [(&str, &str); 3] = [
    (
        "sandbox.json",
        r#"{"version": 1, "recent": ["/old/bank.toml"], "next_id": 2, "drafts": [
            {"id": 2, "name": "untitled", "path": null, "offered": false},
            {"id": 1, "name": "bank", "path": "/old/bank.toml", "offered": true}]}"#,
    ),
    (
        "draft-1.toml",
        "name = \"bank\"\n\n# Set by eye.\n[[reflector]]\nname = \"mirror\"\ncenter = [1, 2]\nradius = 1\n",
    ),
    ("draft-2.toml", "[[reflector]]\nname = \"wall\"\nshape = \"wall\"\nfrom = [-3, -2]\nto = [1, 2]\n"),
];

fn with_a_draft(host: &MemoryHost) -> Workbench {
    let mut bench = open_on(host, Source::unsaved(three_circles()));
    bench.delete_at(at(6.0, 0.0));
    bench.housekeeping();
    bench
}

/// The reflectors in each stored draft, newest first.
fn drafts(host: &MemoryHost) -> Vec<String> {
    let bench = open_on(host, Source::unsaved(Scene::default()));
    bench.other_drafts().map(|draft| names(&bench.draft_scene(draft.id).unwrap()).concat()).collect()
}

#[test]
fn a_newcomer_gets_the_demo_and_then_comes_back_to_where_they_were() {
    let host = MemoryHost::default();
    let mut bench = resumed(&host);
    assert_eq!(*bench.scene(), gallery::DEMO.scene());
    bench.open(Source::unsaved(three_circles()));
    bench.choose_model(&ModelSpec::SWEPT).unwrap();
    bench.run_for(20);
    bench.shoot();
    bench.delete_at(DVec2::ZERO);
    bench.housekeeping();

    for _ in 0..2 {
        let mut again = resumed(&host);
        again.housekeeping();
        assert_eq!((again.play(), again.tick(), again.has_changes()), (bench.play(), 20, true));
    }
    assert_eq!(drafts(&host), ["ac"]);
}

#[test]
fn two_windows_on_one_draft_each_keep_their_work() {
    let host = MemoryHost::default();
    with_a_draft(&host);
    let [mut one, mut other, mut idle] = [(); 3].map(|()| resumed(&host));
    one.delete_at(at(-6.0, 0.0));
    one.housekeeping();
    other.delete_at(DVec2::ZERO);
    other.housekeeping();
    assert_eq!(drafts(&host), ["a", "b"]);

    // Saving drops a window's draft, which this one no longer holds.
    idle.save_to(Path::new("/idle.toml"));
    assert_eq!(drafts(&host), ["a", "b"]);
    one.save_to(Path::new("/one.toml"));
    assert_eq!(drafts(&host), ["a"]);
}

#[test]
fn drafts_of_the_released_version_open() {
    let host = MemoryHost::default();
    RELEASED.iter().for_each(|(name, text)| host.store(name, text).unwrap());
    let mut bench = resumed(&host);
    assert_eq!((names(bench.scene()), bench.recent_files()), (vec!["wall"], &["/old/bank.toml".into()][..]));

    bench.restore(1);
    bench.save_to(Path::new("/old/bank.toml"));
    assert_eq!(host.read(Path::new("/old/bank.toml")).unwrap(), RELEASED[1].1);
    assert_eq!((bench.error(), drafts(&host)), (None, vec!["wall".into()]));
}

#[test]
fn no_draft_goes_until_it_is_discarded_and_that_can_be_undone() {
    let host = MemoryHost::default();
    (0..30).for_each(|_| _ = with_a_draft(&host));
    let mut bench = open_on(&host, Source::unsaved(Scene::default()));
    let times: Vec<_> = bench.other_drafts().map(|draft| draft.changed_at.unwrap()).collect();
    assert!(times.len() == 30 && times.is_sorted_by(|newer, older| newer > older));
    bench.discard(7);
    assert_eq!(drafts(&host).len(), 29);
    bench.undo_discard();
    assert_eq!(drafts(&host), ["ab"; 30]);
}

#[test]
fn work_that_is_left_comes_back_with_its_play_and_its_undo() {
    let mut bench = with_a_draft(&MemoryHost::default());
    bench.shoot();
    bench.run_for(30);
    let play = bench.play().clone();
    bench.open(Source::unsaved(Scene::default()));
    bench.open(Source::Bundled(gallery::DEMO));
    bench.restore_previous().unwrap();
    assert_eq!((bench.play(), bench.tick()), (&play, 30));
    (0..2).for_each(|_| bench.undo().unwrap());
    assert_eq!(*bench.built_scene(), three_circles());
}

#[test]
fn a_reload_can_be_undone_and_leaves_the_draft_on_offer() {
    let (host, path) = (MemoryHost::default(), Path::new("/scene.toml"));
    host.save(path, &three_circles().to_toml()).unwrap();
    let mut bench = resumed(&host);
    bench.open_path(path);
    bench.delete_at(DVec2::ZERO);
    bench.shoot();
    let play = bench.play().clone();

    host.save(path, "name = 'emptied'").unwrap();
    (0..2).for_each(|_| bench.housekeeping());
    assert_eq!((bench.scene().name.as_str(), drafts(&host)), ("emptied", vec!["ac".into()]));
    bench.undo().unwrap();
    assert_eq!(*bench.play(), play);

    let mut other = open_on(&host, Source::unsaved(Scene::default()));
    other.open_path(path);
    assert!(other.take_messages().contains(&Message::DraftFound(1)));
}

#[test]
fn each_error_stays_until_its_own_cause_has_gone() {
    let (host, scene, rule) = (MemoryHost::default(), Path::new("/scene.toml"), Path::new("/rule.rhai"));
    let mut bench = resumed(&host);
    let mut change = |path: &Path, text: &str| {
        let is_new = host.stamp(path).is_none();
        host.save(path, text).unwrap();
        if is_new {
            bench.open_path(path)
        } else {
            (0..2).for_each(|_| bench.housekeeping())
        }
        bench.error().map(String::from)
    };
    assert_eq!(change(scene, ""), None);
    assert!(change(rule, "fn bounce(").unwrap().contains("rule.rhai"));
    assert!(change(scene, "tick_rat = 3").unwrap().contains("tick_rat"));
    assert!(change(scene, "tick_rate = 30").unwrap().contains("rule.rhai"));
    assert_eq!(change(rule, "fn bounce(contact) { -contact.velocity }"), None);
}
