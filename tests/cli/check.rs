//! `carom check`.

use serde_json::{Value, json};

use crate::{Folder, HEAD_ON};

/// After its bounce at 0.78 s the missile is back at x = -6.05 by 1.77 s, in tick 107, and leaves that zone at 2.17 s.
const ZONE: &str = "[[zone]]\nname = 'home'\ncenter = [-7.05, 0]\nsize = [2, 2]\n";

fn expecting(entries: &str) -> Folder {
    Folder::with("a.toml", format!("expect = [{entries}]\n{HEAD_ON}{ZONE}"))
}

/// Of each result: whether it passed, its value, its tick and its missile.
fn results(folder: &Folder, flags: &str, status: i32) -> Value {
    let report = folder.carom(&format!("check a.toml --format json {flags}")).exits(status).json();
    let brief = |it: &Value| json!([it["ok"], it["value"], it["tick"], it["missile"]]);
    report["results"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn events_are_counted_alike_under_a_model_and_in_its_log() {
    let folder = expecting(
        "{event = 'enter', object = 'home', missile = 0, by = 2}, {event = 'enter', by = 1.7}, {object = 'home', at_most = 1},
         {event = 'bounce', at_least = 2}, {missile = 1}, {at_least = 3, at_most = 3}, {event = 'bounce', by = 0.78}",
    );
    folder.write("a.csv", folder.carom("run a.toml --model swept --ticks 180 --format csv --print paths").ok());
    let wanted = json!([
        [true, 1.0, null, 0],
        [false, 0.0, 107, 0],
        [false, 2.0, 131, 0],
        [false, 1.0, 47, 0],
        [false, 0.0, null, 1],
        [true, 3.0, null, null],
        [true, 1.0, null, null]
    ]);
    assert_eq!(results(&folder, "--model swept --ticks 180", 1), wanted);
    assert_eq!(results(&folder, "--trace a.csv", 1), wanted);
}

#[test]
fn a_fault_is_named_with_its_tick_and_missile_in_every_format() {
    let scene = "reflector = [{name = '<pane>', shape = 'wall', from = [0, -1], to = [0, 1]}]
        missile = [{position = [-9, 5], velocity = [0, 0]}, {position = [-2.5, 0], velocity = [60, 0]}]
        expect = [{figure = 'faults.tunnelled', at_most = 0}, {figure = 'faults', at_most = 0}]";
    let folder = Folder::with("a.toml", scene);
    assert_eq!(results(&folder, "--ticks 10", 1), json!([[false, 1.0, 3, 1], [false, 1.0, 3, 1]]));
    folder.carom("check a.toml --ticks 10 --model swept").ok();
    let text = folder.carom("check a.toml --ticks 10").exits(1).stdout;
    assert!(
        text.contains("at most 0") && text.contains("by missile 1 in tick 3") && text.ends_with("2 failed\n"),
        "{text}"
    );
    let xml = folder.carom("check a.toml --ticks 10 --format junit").exits(1).stdout;
    let shown = xml.split("<failure").nth(1).unwrap().split_once('>').unwrap().1;
    assert!(shown.contains("at most 0") && shown.contains("&lt;pane&gt;` by missile 1 in tick 3"), "{xml}");
}

#[test]
fn a_figure_with_no_value_fails() {
    let folder = expecting("{figure = 'angle_error_deg.p95', at_most = 5}, {figure = 'judged', at_least = 1}");
    assert_eq!(results(&folder, "--ticks 10", 1), json!([[false, null, null, null], [false, 0.0, null, null]]));
    results(&folder, "--ticks 60", 0);
}

#[test]
fn the_run_lasts_until_the_latest_deadline() {
    // It is back at the disc every 5.92 s, so the third time is after the usual 10 s.
    expecting("{object = 'reflector-0', at_least = 3, by = 13}").carom("check a.toml --model swept").ok();
}

#[test]
fn a_slip_is_an_error_and_never_a_pass() {
    for (entry, remedy) in [
        ("{object = 'hmoe', at_most = 0}", "did you mean `home`"),
        ("{figure = 'faults.tunneled', at_most = 0}", "did you mean `tunnelled`"),
        ("{figure = 'angle_error_deg', at_most = 5}", ".p95"),
        ("{event = 'entre'}", "did you mean `enter`"),
        ("{figure = 'judged'}", "add `at_least`"),
        ("{figure = 'judged', missile = 0, at_most = 1}", "two [[expect]]"),
        ("{at_least = 2, at_most = 1}", "swap"),
        ("", "nothing to check"),
    ] {
        let message = expecting(entry).carom("check a.toml").failed(2);
        assert!(message.contains(remedy), "{entry}: {message}");
    }
}

#[test]
fn several_scenes_take_their_logs_from_a_folder() {
    let folder = expecting("{event = 'bounce'}");
    folder.write("b.toml", folder.read("a.toml"));
    folder.write("logs/a.csv", folder.carom("run a.toml --ticks 60 --format csv --print paths").ok());
    assert!(folder.carom("check a.toml b.toml --trace logs").failed(2).contains("no log"));
    folder.write("logs/b.log", folder.carom("run a.toml --ticks 30 --format csv --print paths").ok());
    assert!(folder.carom("check a.toml b.toml --trace logs").exits(1).stdout.ends_with("1 ok, 1 failed\n"));
    assert!(folder.carom("check a.toml b.toml --trace logs/a.csv").failed(2).contains("folder"));
}
