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

const PEGS: &str = "<svg width='100' height='100'><circle id='peg' cx='50' cy='50' r='5'/></svg>";

#[test]
fn importing_again_keeps_what_the_user_added() {
    let folder = Folder::with("a.svg", PEGS);
    folder.carom("import a.svg -o a.toml").ok();
    let added = "\n# Mine.\n[[expect]]\nevent = 'bounce'\n\n[[missile]]\nposition = [-20, 0]\nvelocity = [30, 0]\n";
    folder.write(
        "a.toml",
        (folder.read("a.toml").replace("[arena]", "drag = 0.5\n[arena]") + added).replace('\n', "\r\n"),
    );
    for radius in ["5", "8", "9"] {
        folder.write("a.svg", PEGS.replace("r='5'", &format!("r='{radius}'")));
        let said = folder.carom("import a.svg -o a.toml").exits(0).stderr;
        assert!(said.contains("kept your settings, missiles, [[expect]] entries"), "{said}");
        let scene = folder.read("a.toml");
        assert!(
            ["# Mine.\n[[expect]]", "drag = 0.5", &format!("radius = {radius}")].iter().all(|it| scene.contains(it)),
            "{scene}"
        );
        assert!(folder.carom("check a.toml --format json").ok().contains("swept"));
    }
}

#[test]
fn importing_again_refuses_where_it_would_lose_something() {
    let folder = Folder::with("a.svg", PEGS);
    let fresh = folder.carom("import a.svg -o -").ok();
    let missile = "[[missile]]\nposition = [-20, 0]\nvelocity = [30, 0]\n";
    for (mine, level, why) in [
        (format!("{fresh}hits = 2\n"), PEGS.replace("r='5'", "r='6'"), "you have changed its reflectors"),
        (format!("{fresh}{missile}"), PEGS.replace("100", "200"), "displace your missiles"),
        (crate::HEAD_ON.into(), PEGS.into(), "not known to be as carom imported it"),
        (format!("{fresh}[[oops"), PEGS.into(), "not a valid scene"),
    ] {
        folder.write("a.toml", &mine);
        folder.write("a.svg", level);
        assert!(folder.carom("import a.svg -o a.toml").failed(2).contains(why), "{why}");
        assert_eq!(folder.read("a.toml"), mine);
    }
}

#[test]
fn an_import_with_no_checksums_is_known_by_being_the_same() {
    let folder = Folder::with("a.svg", PEGS);
    let fresh = folder.carom("import a.svg -o -").ok();
    folder.write("a.toml", fresh[fresh.find("version").unwrap()..].replace("best_model = \"swept\"\n", ""));
    folder.carom("import a.svg -o a.toml").ok();
    assert_eq!(folder.read("a.toml"), fresh);
}
