//! `carom compare`, with models, scripts and traces.

use serde_json::{Value, json};

use crate::{Folder, HEAD_ON};

const BULLET_AND_WALL: &str = "
name = '<script>alert(1)</script>'
arena = { edges = 'open' }
reflector = [{ name = '<b>wall', shape = 'wall', from = [0, -1], to = [0, 1] }]
missile = [{ position = [-2.5, 0], velocity = [60, 0] }]";

const SHIELD: &str = include_str!("../../examples/shield.toml");

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_clean_scene_has_no_faults_and_the_trigger_lags_by_twice_its_overshoot() {
    let found =
        Folder::with("a.toml", HEAD_ON).carom("compare a.toml --ticks 120 --format json --fail-on any").exits(0).json();
    assert_eq!(found["reference"], "swept");
    let [trigger, swept, rapier] = &found["models"].as_array().unwrap()[..] else { panic!("{found}") };
    for (model, name) in [(trigger, "trigger"), (swept, "swept"), (rapier, "rapier")] {
        assert_eq!((&model["model"], &model["bounces"]), (&json!(name), &json!(1)));
        assert_eq!(
            model["faults"],
            json!({ "tunnelled": 0, "wrong_way": 0, "stuck": 0, "double": 0, "wrong_speed": 0, "off_course": 0, "wrong_angle": 0 })
        );
        assert_eq!(model["zones"], json!({ "missed": 0, "phantom": 0 }));
        assert!(number(&model["angle_error_deg"]["max"]) < 1e-3 && number(&model["speed_drift"]) < 1e-6);
    }
    assert!((number(&trigger["lag_ticks"]["max"]) - 2.0 * (47.0 - 46.8)).abs() < 1e-9);
    assert_eq!(trigger["first_divergence"], json!({ "tick": 47, "missile": 0 }));
    assert_eq!(swept["first_divergence"], Value::Null);
}

#[test]
fn a_fault_is_listed_and_fails_the_run_only_on_request() {
    let folder = Folder::with("a.toml", BULLET_AND_WALL);
    let found = folder.carom("compare a.toml --format json").exits(0).json();
    let fault = &found["models"][0]["fault_list"][0];
    assert_eq!((&fault["kind"], &fault["tick"], &fault["object"]), (&json!("tunnelled"), &json!(3), &json!("<b>wall")));

    assert!(folder.carom("compare a.toml --fail-on stuck,tunnelled").failed(1).contains("trigger has 1 tunnelled"));
    folder.carom("compare a.toml --fail-on wrong-way,double").ok();
    folder.carom("compare a.toml --models swept,rapier --fail-on any").ok();
    assert!(folder.carom("compare a.toml --fail-on tunnels").failed(2).contains("tunnelled"));
}

#[test]
fn the_report_is_one_page_that_keeps_names_as_text() {
    let folder = Folder::with("a.toml", BULLET_AND_WALL);
    folder.carom("compare a.toml --ticks 10 --models trigger,swept --report a.html").ok();
    let page = folder.read("a.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("&lt;b&gt;wall"));
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("NaN"));
    let sections =
        ["No: trigger is not good enough in this scene.", "Paths", "Angle errors", "Speed and tick rate", "Figures"];
    assert!(sections.map(|title| page.find(&format!("<h2>{title}<")).unwrap()).is_sorted());
}

#[test]
fn the_number_of_threads_changes_nothing_but_the_cost() {
    let folder = Folder::with("a.toml", SHIELD.replace("count = 40", "count = 700"));
    let [one, many] = [1, 4].map(|threads| {
        let mut found = folder
            .carom(&format!("compare a.toml --models trigger --ticks 30 --format json --threads {threads}"))
            .json();
        found["models"][0]["ns_per_missile_tick"].take();
        found
    });
    assert_eq!(one, many);
}

#[test]
fn a_script_and_a_log_of_the_trigger_get_the_triggers_figures() {
    let folder = Folder::with("a.toml", SHIELD);
    folder.write("rule.rhai", include_str!("../../examples/doubling.rhai"));
    folder.write("log.csv", folder.carom("run a.toml --ticks 40 --format csv --print paths").ok());
    let found = folder.carom("compare a.toml --trace log.csv --models rule.rhai,trigger --format json").json();
    let [trace, script, trigger] = &found["models"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((&trace["model"], &script["model"]), (&json!("trace"), &json!("rule.rhai")));
    for model in [trace, script] {
        ["bounces", "faults", "first_divergence"]
            .into_iter()
            .for_each(|key| assert_eq!(model[key], trigger[key], "{key}"));
        for key in ["angle_error_deg", "lag_ticks", "contact_error"] {
            assert!((number(&model[key]["median"]) - number(&trigger[key]["median"])).abs() < 1e-6, "{key}");
        }
    }
}

#[test]
fn the_example_log_in_screen_pixels_is_close_to_the_trigger() {
    let folder = Folder::with("a.toml", SHIELD);
    folder.write("log.csv", include_str!("../../examples/shield.csv"));
    let found = folder
        .carom("compare a.toml --trace log.csv --origin 320,180 --flip-y --missile-radius 4 --format json")
        .json();
    let trace = &found["models"][0];
    assert_eq!((&trace["bounces"], &trace["unfounded"]), (&json!(8), &json!(0)));
    assert!((1.0..40.0).contains(&number(&trace["angle_error_deg"]["median"])));
    assert!(folder.carom("compare a.toml --trace log.csv").failed(2).contains("--origin"));
}

#[test]
fn a_script_that_fails_is_bad_input_with_its_line() {
    let folder = Folder::with("a.toml", HEAD_ON);
    folder.write("rule.rhai", "fn bounce(contact) {\n    loop {}\n}");
    assert!(folder.carom("compare a.toml --model rule.rhai").failed(2).contains("rule.rhai:2:"));
}

#[test]
fn an_engine_sets_the_timing_and_a_tick_rate_that_the_scene_leaves_open() {
    let folder = Folder::with("a.toml", BULLET_AND_WALL);
    folder.write("b.toml", format!("tick_rate = 30{BULLET_AND_WALL}"));
    let rate = |scene| {
        folder.carom(&format!("compare {scene} --engine unity --ticks 1 --format json")).json()["tick_rate"].take()
    };
    assert_eq!((rate("a.toml"), rate("b.toml")), (json!(50.0), json!(30.0)));
    let found =
        folder.carom("compare a.toml --engine godot --models swept --fail-on any --format json").exits(0).json();
    assert_eq!(
        (&found["models"][0]["model"], &found["models"][0]["standing"]),
        (&json!("trigger+late"), &json!("faulty"))
    );
}

#[test]
fn a_run_with_no_bounce_says_so_first() {
    assert!(Folder::with("a.toml", HEAD_ON).carom("compare a.toml --ticks 5").ok().starts_with("Nothing was judged"));
}
