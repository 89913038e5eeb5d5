//! `carom import`. What each format becomes is tested beside its reader.

use crate::Folder;

/// A disc of radius 20 at 300, 50, in a map of 400 by 200.
const MAP: &str = "<map width='20' height='10' tilewidth='20' tileheight='20'><objectgroup>
  <object id='1' template='parts/disc.tx' x='280' y='30'/><object id='2' name='spawn' x='5' y='5'><point/></object>
</objectgroup></map>";
const DISC: &str = "<template><object name='disc' width='40' height='40'><ellipse/></object></template>";

fn project() -> Folder {
    let folder = Folder::with("maps/a.tmx", MAP);
    folder.write("maps/parts/disc.tx", DISC);
    folder
}

#[test]
fn a_log_in_the_games_pixels_lines_up_with_no_flags() {
    let folder = project();
    let notes = folder.carom("import maps/a.tmx -o a.toml --scale 0.01").exits(0).stderr;
    assert!(notes.contains("note: left out `spawn`") && notes.contains("wrote a.toml (reflectors: 1)"), "{notes}");
    assert_eq!(folder.carom("import maps/a.tmx -o - --scale 0.01").ok(), folder.read("a.toml"));

    // A ball of radius 5 falls on the disc at 2 pixels a tick, and turns at y = 25.
    let rows = (0..20).map(|tick: i32| format!("{tick},0,300,{},5\n", 25 - 2 * (tick - 10).abs()));
    folder.write("log.csv", format!("tick,missile,x,y,radius\n{}", rows.collect::<String>()));
    let verdict = &folder.carom("compare a.toml --trace log.csv --format json").json()["models"][0];
    assert_eq!(verdict["bounces"], 1, "{verdict}");
    assert!(verdict["angle_error_deg"]["p95"].as_f64().unwrap() < 1e-6, "{verdict}");
}

#[test]
fn no_file_of_the_level_is_written_over() {
    let folder = project();
    for (file, text) in [("maps/a.tmx", MAP), ("maps/parts/disc.tx", DISC)] {
        assert!(folder.carom(&format!("import maps/a.tmx -o {file}")).failed(2).contains("this command reads it"));
        assert_eq!(folder.read(file), text);
    }
}

#[test]
fn other_commands_point_to_import() {
    let folder = project();
    folder.write("a.tscn", "[gd_scene format=3]");
    folder.write("a.json", r#"{"tilewidth": 8, "layers": []}"#);
    folder.write("a.svg", "<svg/>");
    for command in [
        "run maps/a.tmx",
        "compare a.tscn",
        "render a.svg -o b.png",
        "record a.json -o b",
        "verify a.svg",
        "solve a.svg",
    ] {
        assert!(folder.carom(command).failed(2).contains("`carom import "), "{command}");
    }
    assert!(folder.carom("import maps/parts/disc.tx -o b.toml").failed(2).contains("import the map that uses it"));
}
