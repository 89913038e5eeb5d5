//! `carom run`.

use serde_json::json;

use crate::{Folder, HEAD_ON};

#[test]
fn json_holds_just_the_parts_asked_for() {
    let folder = Folder::with("a.toml", HEAD_ON);
    let run = folder.carom("run a.toml --ticks 120 --format json --print summary").json();
    let summary = json!({"fired": 1, "alive": 1, "bounces": 1, "collisions": 0, "broken": 0});
    assert_eq!(run, json!({"model": "trigger", "tick_rate": 60, "ticks": 120, "summary": summary}));

    let run = folder.carom("run a.toml --ticks 120 --format json --print summary,paths,events").json();
    assert_eq!((run["paths"].as_array().unwrap().len(), &run["events"][0]["tick"]), (121, &json!(47)));
    assert_eq!(run["summary"], summary);
}

#[test]
fn csv_is_one_table_and_names_stay_text() {
    let folder = Folder::with("a.toml", HEAD_ON.replace("radius = 1", "radius = 1\nname = '=1+1,\"x\"'"));
    let csv = folder.carom("run a.toml --model swept --ticks 60 --format csv").ok();
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!((rows.len(), rows[0]), (2, "time,tick,kind,missile,object,x,y,vx,vy"));
    assert!(rows[1].contains(r#",47,bounce,0,"'=1+1,""x""",-1."#), "{csv}");
    assert!(folder.carom("run a.toml --format csv --print events,summary").failed(2).contains("one part"));
}

#[test]
fn a_path_starts_at_the_muzzle() {
    let folder = Folder::with("a.toml", "tick_rate = 2\n[[emitter]]\nposition = [1, 2]\nspeed = 4");
    let csv = folder.carom("run a.toml --ticks 1 --format csv --print paths").ok();
    assert_eq!(csv, "tick,missile,x,y,vx,vy,radius\n0,0,1.0,2.0,4.0,0.0,0.1\n1,0,3.0,2.0,4.0,0.0,0.1\n");
}

#[test]
fn text_shows_the_bounce_and_the_counts() {
    let text = Folder::with("a.toml", HEAD_ON).carom("run a.toml --model swept --ticks 120").ok();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("0.780000 47 bounce 0 reflector-0 -1.100000 0.000000 -5.000000"), "{text}");
    assert!(words.ends_with("fired alive bounces collisions broken 1 1 1 0 0"), "{text}");
}

#[test]
fn a_wrong_scene_exits_2_with_file_line_text_and_remedy() {
    let ran = Folder::with("bad.toml", HEAD_ON.replace("radius", "raduis")).carom("run bad.toml").exits(2);
    assert_eq!(ran.stdout, "");
    for part in ["bad.toml:3", "raduis = 1", "did you mean `radius`?"] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
}

#[test]
fn a_scene_from_notepad_or_a_pipe_runs_the_same() {
    let notepad = format!("\u{feff}{}", HEAD_ON.replace('\n', "\r\n"));
    let folder = Folder::with("notepad.toml", notepad.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let piped = folder.carom_reading(HEAD_ON, "run - --format json").ok();
    assert!(piped.contains("reflector-0"));
    assert_eq!(folder.carom("run notepad.toml --format json").ok(), piped);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len(33 << 20).unwrap();
    assert!(folder.carom("run huge.toml").failed(2).contains("limit of 32 MB"));
}

#[test]
fn a_missile_that_just_fits_at_top_speed_ends_its_run() {
    let folder =
        Folder::with("a.toml", "[arena]\nsize = [0.2000001, 9]\n[[missile]]\nposition = [0, 0]\nvelocity = [1e7, 0]");
    for model in ["trigger", "swept"] {
        let run = folder.carom(&format!("run a.toml --model {model} --format json --print summary")).json();
        assert_eq!(run["summary"]["alive"], 0, "{model}");
    }
}

#[test]
fn threads_never_change_a_result() {
    let crowd = "[[emitter]]\nposition = [-5, 1]\nspeed = 40\ncount = 40000\nspread = 360";
    let folder = Folder::with("a.toml", format!("{HEAD_ON}{crowd}"));
    for model in ["trigger", "swept"] {
        let on =
            |threads| folder.carom(&format!("run a.toml --model {model} --ticks 15 --format csv --threads {threads}"));
        assert!(on(1).ok() == on(3).ok(), "{model}");
    }
}

#[test]
fn every_listed_name_runs_and_a_file_of_that_name_comes_first() {
    let folder = Folder::new();
    let listing = folder.carom("scenes --format json").json();
    let entries = ["scenes", "levels"].into_iter().flat_map(|list| listing[list].as_array().unwrap());
    let mut seen = std::collections::BTreeSet::new();
    for name in entries.map(|entry| entry["name"].as_str().unwrap()) {
        assert!(seen.insert(name), "{name} is listed twice");
        folder.carom(&format!("run {name} --ticks 0 --print summary")).ok();
    }
    assert!(folder.carom("run sinia").failed(2).contains("did you mean `sinai`?"));
    folder.write("sinai", HEAD_ON);
    assert_eq!(folder.carom("run sinai --format json").json()["summary"]["fired"], 1);
}

#[test]
fn a_layer_that_nothing_is_fired_on_gets_a_note() {
    let note = |layer: &str| {
        let scene = HEAD_ON.replace("radius = 1", &format!("radius = 1\nlayers = ['{layer}']"));
        Folder::with("a.toml", scene).carom("run a.toml").exits(0).stderr
    };
    assert_eq!(note("Default"), "");
    assert_eq!(note("defualt"), "note: a.toml: `reflector-0` reflects the layer `defualt`, which no missile is on\n");
}

#[cfg(target_os = "linux")]
#[test]
fn missiles_that_would_not_fit_in_memory_are_refused() {
    let capped = |many: &str, model: &str| {
        let folder = Folder::with("a.toml", format!("[[emitter]]\nposition = [0, 0]\nspeed = 5\n{many}"));
        let mut capped = std::process::Command::new("sh");
        capped
            .args(["-c", "ulimit -v 300000; exec \"$0\" run \"$1\" --model $2 --threads 1 --ticks 9 --print summary"]);
        capped.arg(env!("CARGO_BIN_EXE_carom")).arg(folder.path("a.toml")).arg(model).output().unwrap()
    };
    for model in ["trigger", "swept"] {
        for many in ["count = 10000000", "volleys = 10000000\ninterval = 0"] {
            assert!(
                crate::folder::Ran::from(capped(many, model)).failed(2).contains("no memory for 10000000 missiles")
            );
        }
        // Near the cap it may fit or not, but it never aborts.
        for many in ["count = 700000", "count = 1000000", "count = 300000\nvolleys = 9\ninterval = 0.01"] {
            assert!(matches!(capped(many, model).status.code(), Some(0 | 2)), "{many} under {model}");
        }
    }
}

#[test]
fn every_command_runs_a_scene_under_its_best_model() {
    let expect = "[[expect]]\nevent = 'bounce'\nby = 0.781\n";
    let folder = Folder::with("a.toml", format!("best_model = 'swept'\n{HEAD_ON}{expect}"));
    folder.write("b.toml", format!("{HEAD_ON}{expect}"));
    folder.write("c.toml", format!("best_model = 'trigger+substeps=4'\n{HEAD_ON}"));
    for (scene, model) in [("a.toml", "swept"), ("b.toml", "trigger"), ("c.toml", "trigger+substeps=4")] {
        assert_eq!(folder.carom(&format!("run {scene} --format json")).json()["model"], model);
        assert!(folder.carom(&format!("record {scene} -o -")).ok().contains(&format!("\nmodel {model}\n")));
        folder.carom(&format!("render {scene} --ticks 60 -o own.svg")).ok();
        folder.carom(&format!("render {scene} --ticks 60 --model {model} -o named.svg")).ok();
        assert_eq!(folder.read("own.svg"), folder.read("named.svg"));
    }
    // The exact bounce comes at 0.78 s, and the trigger's at the end of that tick.
    folder.carom("check a.toml").ok();
    folder.carom("check b.toml").exits(1);
    folder.carom("check a.toml --model trigger").exits(1);
    let summary = &folder.carom("run pi --ticks 900 --format json --print summary").json()["summary"];
    assert_eq!(summary["bounces"].as_u64().unwrap() + summary["collisions"].as_u64().unwrap(), 314);
}

#[test]
fn a_run_that_reaches_the_speed_limit_says_so_once() {
    let scene =
        "arena.size = [4e6, 4e6]\nreflector = [{name = 'wild', center = [0, 0], radius = 1e5, restitution = 10}]
        missile = [{position = [-2e5, 0], velocity = [2e6, 0]}]\nexpect = [{event = 'bounce'}]";
    let folder = Folder::with("a.toml", scene);
    folder.write("tame.toml", scene.replace("restitution = 10", "restitution = 2"));
    for command in ["run", "run --print paths", "run --print summary", "record -o -", "render --size 16x16 -o a.png"] {
        for model in ["swept", "trigger"] {
            let notes = |scene| folder.carom(&format!("{command} {scene} --model {model} --ticks 10")).exits(0).stderr;
            let said = notes("a.toml");
            assert!(said.matches("speed limit").count() == 1 && said.contains("`wild`"), "{command}: {said}");
            assert_eq!(notes("tame.toml"), "");
        }
    }
}

#[test]
fn a_missile_that_is_removed_as_jammed_is_told_of() {
    let scene = "arena.size = [4, 4]\nmissile = [{position = [1, 0], velocity = [0, 0]}]
        reflector = [{name = 'press', shape = 'wall', from = [0, -3], to = [0, 3], velocity = [2, 0], restitution = 0}]";
    let said = Folder::with("a.toml", scene).carom("run a.toml --model swept --print missiles").exits(0).stderr;
    assert!(said.contains("1 missile was removed as jammed") && said.contains("on tick 5"), "{said}");
}

#[test]
fn a_file_that_is_no_scene_is_told_where_it_goes() {
    let folder = Folder::with("a.toml", HEAD_ON);
    for (file, text, said) in [
        ("game.log", "Godot Engine v3.2\ncarom 0 0 1 2", "--trace game.log"),
        ("game.csv", "tick,x,y\n0,1,2", "--trace game.csv"),
        ("rule.rhai", "fn bounce(contact) { -contact.velocity }", "--model rule.rhai"),
        ("notes.md", "# Notes\n\nBounce better.", "no kind of file"),
        ("scene.txt", "tick_rate = 60\ngravity = down", "scene.txt:2"),
    ] {
        folder.write(file, text);
        assert!(folder.carom(&format!("run {file}")).failed(2).contains(said), "{file}");
    }
    let said = folder.carom("run a.toml --model rule.rhai+approach").failed(2);
    assert!(said.contains("`+approach` is not a switch") && said.contains("+late"), "{said}");
}

#[test]
fn a_scene_with_reactions_has_its_score_and_outcome_in_the_summary() {
    let reactions = "[[reaction]]\nwhen = 'hit'\ndo = 'score'\namount = 5\n[[reaction]]\nwhen = 'scored'\ndo = 'win'";
    let folder = Folder::with("a.toml", format!("{HEAD_ON}\n{reactions}"));
    let summary = &folder.carom("run a.toml --ticks 120 --format json --print summary").json()["summary"];
    assert_eq!(
        [&summary["score"], &summary["outcome"], &summary["finishers"]],
        [&json!(5.0), &json!("won"), &json!([])]
    );
    assert!(folder.carom("run a.toml --ticks 120 --format csv --print summary").ok().contains(",score,outcome"));
}
