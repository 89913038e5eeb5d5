//! carom's own regression replays, in `tests/replays`.
//!
//! After a deliberate change to a bundled scene or to the physics, record the gallery's again with
//! `RECORD_REPLAYS=1 cargo test --test cli guard`.

use std::fs;
use std::path::{Path, PathBuf};

use carom::{Scene, Simulation};

use crate::{Folder, HEAD_ON};

/// A replay ends once it has this many events, which keeps the files small.
const ENOUGH_EVENTS: usize = 30;
const MAX_TICKS: u64 = 600;
/// Crowds are thinned to volleys of this many missiles, for the same reason.
const MAX_IN_A_VOLLEY: u32 = 24;

fn replays(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays").join(folder)
}

#[test]
fn every_bundled_scene_plays_as_recorded_under_every_model() {
    let folder = Folder::new();
    let listing = folder.carom("scenes --format json").json();
    let names: Vec<_> = listing["scenes"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert!(names.len() >= 12);
    for name in names {
        let mut scene = Scene::from_toml(&folder.carom(&format!("scenes {name}")).ok(), name).unwrap();
        scene.emitters.iter_mut().for_each(|emitter| emitter.count = emitter.count.min(MAX_IN_A_VOLLEY));
        folder.write("scene.toml", scene.to_toml());
        for model in ["trigger", "swept", "rapier"] {
            let file = format!("{name}.{model}.replay");
            let kept = replays("gallery").join(&file);
            if std::env::var_os("RECORD_REPLAYS").is_some() {
                let record = format!("record scene.toml --model {model} --ticks {} -o -", length(&scene, model));
                fs::write(&kept, folder.carom(&record).ok()).unwrap();
            }
            folder.write(&file, fs::read(&kept).unwrap_or_else(|error| panic!("{}: {error}", kept.display())));
            folder.carom(&format!("verify {file} --scene scene.toml --model {model}")).ok();
        }
    }
}

fn length(scene: &Scene, model: &str) -> u64 {
    let mut simulation = Simulation::new(scene.clone(), &model.parse().unwrap()).unwrap();
    let mut events = 0;
    while events < ENOUGH_EVENTS && simulation.world().tick() < MAX_TICKS {
        events += simulation.step().unwrap().len();
    }
    simulation.world().tick()
}

/// These files are never recorded again: each must open for as long as carom exists. The tolerance lets the physics
/// change in its last bits meanwhile.
#[test]
fn a_replay_of_every_format_version_still_verifies() {
    let folder = Folder::new();
    for version in 1..=2 {
        folder.write("old.replay", fs::read(replays("formats").join(format!("version-{version}.replay"))).unwrap());
        folder.carom("verify old.replay --tolerance 1e-9").ok();
    }
}

#[test]
fn a_replay_has_the_oldest_version_that_can_hold_it() {
    let version = |scene: &str, flags: &str| {
        let replay = Folder::new().carom_reading(scene, &format!("record - --ticks 0 -o - {flags}")).ok();
        replay.lines().next().unwrap().to_owned()
    };
    assert_eq!(version(HEAD_ON, "--model trigger+substeps=2"), "carom replay 1");
    assert_eq!(version(HEAD_ON, "--model trigger+late"), "carom replay 2");
    assert_eq!(version("[[expect]]", ""), "carom replay 2");
}

/// These are of scenes that the gallery has since changed. A replay holds its own scene, so they must still verify.
#[test]
fn replays_of_former_scenes_still_verify() {
    let folder = Folder::new();
    for file in fs::read_dir(replays("former")).unwrap() {
        folder.write("old.replay", fs::read(file.unwrap().path()).unwrap());
        folder.carom("verify old.replay").ok();
    }
}
