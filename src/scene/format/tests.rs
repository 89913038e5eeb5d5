use glam::DVec2;

use crate::scene::{Edges, Edit, Effect, Goal, Item, Kind, Piece, Reflector, Scene, Shape, Shot, Zone};

const SAMPLE: &str = include_str!("sample.toml");

fn read(text: &str) -> Scene {
    Scene::from_toml(text, "sample.toml").unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let scene = read(
        "reflector = [{center = [0, 0], radius = 1}]\nzone = [{center = [0, 0], size = [1, 1]}]\n\
         missile = [{position = [5, 0], velocity = [1, 0]}]\nemitter = [{position = [5, 5], speed = 1}]",
    );
    assert_eq!(
        (&*scene.name, scene.tick_rate, scene.gravity, scene.missiles_collide),
        ("sample", 60.0, DVec2::ZERO, false)
    );
    assert_eq!((scene.arena.size, scene.arena.edges), (DVec2::new(32.0, 18.0), Edges::Bounce));
    let (reflector, zone, shot, gun) = (&scene.reflectors[0], &scene.zones[0], &scene.missiles[0], &scene.emitters[0]);
    assert_eq!(reflector.shape, Shape::Circle { center: DVec2::ZERO, radius: 1.0 });
    assert_eq!((&*reflector.name, reflector.thickness, reflector.restitution), ("reflector-0", 0.0, 1.0));
    assert_eq!((&*zone.name, zone.effect, zone.slack()), ("zone-0", Effect::Watch, 1e-9));
    assert_eq!((shot.radius, &*shot.layer, shot.mass), (0.1, "default", 1.0));
    assert_eq!((gun.count, gun.angle, gun.spread, gun.width, gun.volleys, gun.interval), (1, 0.0, 0.0, 0.0, 1, 1.0));
}

#[test]
fn ordinary_ways_of_typing_read_as_the_clean_file() {
    for (clean, typed) in [
        ("center", "centre"),
        ("center", "CENTRE"),
        ("radius", "Radius"),
        ("tick_rate", "Tick-Rate"),
        ("[arena]", "[Arena]"),
        ("# The gate.\n[[reflector]]", "[[REFLECTOR]]"),
        ("[[zone]]", "[zone]"),
        ("\"wall\"", "'Wall'"),
        ("\"absorb\"", "\"ABSORB\""),
        ("true", "True"),
        ("[8, 1]", "{x = 8, y = 1}"),
        ("[8, 1]", "{Y = 1.0, X = 8}"),
        ("[40, 20]", "{width = 40, height = 20}"),
        ("center = [8, 1]", "center.x = 8\ncenter.y = 1"),
        ("[\"red\"]", "\"red\""),
        ("sides = 5", "sides = 5.0"),
        ("\n", "\r\n"),
    ] {
        assert!(SAMPLE.contains(clean));
        assert_eq!(read(&SAMPLE.replace(clean, typed)), read(SAMPLE), "{typed}");
    }
}

#[test]
fn each_mistake_gets_its_line_its_cause_and_a_remedy() {
    const DISC: &str = "[[reflector]]\ncenter = [0, 0]\n";
    const FREE: &str = "[[reflector]]\nshape = \"polygon\"\n";
    const SHOT: &str = "[[missile]]\nvelocity = [1, 0]\n";
    const GUN: &str = "[[emitter]]\nposition = [0, 0]\n";
    for (start, rest, line, problem, remedy) in [
        (DISC, "radius = 1,5", 3, "not valid TOML", "with a point"),
        (DISC, "shape = circle", 3, "not valid TOML", "double quotes"),
        (DISC, "shape = “wall”", 3, "not valid TOML", "straight quotes"),
        (DISC, "radius = 1\nradius = 2", 4, "duplicate", "once"),
        (DISC, "raduis = 1", 3, "no key `raduis`", "did you mean `radius`?"),
        (DISC, "radius = 1\ntexture = 1", 4, "no key `texture`", "use one of: name, shape"),
        (DISC, "radius = 1\ncentre = [1, 1]", 4, "`center` is given twice", "keep one"),
        (DISC, "radius = 1\nsides = 5", 4, "does not belong to the shape \"circle\"", "shape = \"polygon\""),
        (DISC, "shape = \"wall\"", 2, "does not belong to the shape \"wall\"", "remove it"),
        (DISC, "shape = \"cirle\"", 3, "cannot be `cirle`", "did you mean `circle`?"),
        (DISC, "radius = 1\ngravity = [0, -9]", 4, "no key `gravity`", "top of the file"),
        (DISC, "", 1, "needs `radius`", "add `radius"),
        (DISC, "radius = \"1\"", 3, "must be a number, not text", "without quotes"),
        (DISC, "radius = NaN", 3, "not a finite number", "from 1e-9 to 1e9"),
        (DISC, "radius = -1", 3, "cannot be negative", "from 1e-9"),
        (DISC, "radius = 1\nthickness = 3", 4, "inner face", "at most 2"),
        (DISC, "radius = 1\nrestitution = 11", 4, "above the limit of 10", "from 0 to 10"),
        (DISC, "shape = \"capsule\"", 3, "cannot be `capsule`", "thick wall"),
        (DISC, "radius = 1\none_way = true", 4, "does not belong to the shape \"circle\"", "shape = \"wall\""),
        (DISC, "radius = 1\nspin = 9000\nswing = 1", 5, "less than 0.001 s", "at least 4.5"),
        (DISC, "points = [[0, 0], [1, 1]]", 3, "does not belong", "\"polygon\" or \"chain\""),
        (FREE, "points = [[0, 0], [4, 2], [4, 0], [0, 2]]", 3, "itself at [2, 1]", "closed chain"),
        (FREE, "points = [[0, 0], [1, 0], [2, 0]]", 3, "itself at [1, 0]", "closed chain"),
        (FREE, "points = [[0, 0], [4, 2], [0, 0]]", 3, "fewer than 3", "chain"),
        (FREE, "points = []", 3, "fewer than 3", "chain"),
        (FREE, "points = [0, 0, 4, 2, 4, 0]", 3, "point (0, counted from 0)", "own brackets"),
        (FREE, "points = [[0, 0], [4, nan], [4, 0]]", 3, "point (1, counted from 0)", "use a number"),
        (FREE, "points = [[0, 0], [4, 2], [4, 0]]\nsides = 3", 4, "together with `points`", "remove it"),
        (DISC, "radius = 1\nshape = \"polygon\"\nsides = 2", 5, "at least 3", "from 3 to 10000"),
        (DISC, "radius = 1\nshape = \"polygon\"\nsides = 1000000000", 5, "above the limit", "10000"),
        (DISC, "radius = 1\n[[zone]]\nname = \"reflector-0\"\ncenter = [0, 0]\nsize = [1, 1]", 5, "duplicate", "own"),
        (SHOT, "position = [1, inf]", 3, "a y that is inf", "use a number"),
        (SHOT, "position = [1,5, 2,5]", 3, "exactly two numbers", "point for decimals"),
        (SHOT, "position = [17, 0]", 3, "outside the closed arena", "within ±16"),
        (GUN, "speed = 1e300", 3, "above the limit", "to 10000000"),
        (GUN, "speed = 1\ncount = 4000000000", 4, "above the limit", "10000000"),
        (GUN, "speed = 1\ncount = 2.5", 4, "whole number", "whole number"),
        (GUN, "speed = 1\ncount = 9\nwidth = 40", 5, "outside the closed arena", "narrower"),
        (GUN, "speed = 1\ncount = 1000\nvolleys = 1000000\ninterval = 0", 5, "limit of 10000000 missiles", "lower"),
        ("", "[[reflectors]]", 1, "no key `reflectors`", "did you mean `reflector`?"),
        ("", "edges = \"open\"", 1, "no key `edges`", "[arena]"),
        ("", "warp = 9\nversion = 99", 2, "newer than this carom", "upgrade"),
        ("", "a = [[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]", 1, "nesting", "close"),
    ] {
        let text = format!("{start}{rest}");
        let error = Scene::from_toml(&text, "bad.toml").expect_err(&text);
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.problem().contains(problem) && error.remedy().contains(remedy), "{error}");
        let shown = error.to_string();
        assert!(shown.starts_with(&format!("bad.toml:{line}: ")), "{shown}");
        assert!(shown.contains(text.lines().nth(line - 1).unwrap()), "{shown}");
    }
}

#[test]
fn a_flood_is_refused_before_it_is_parsed() {
    let keys: String = (0..101).map(|key| format!("k{key} = 1\n")).collect();
    let list = format!("a = [{}]", "1,".repeat(250_001));
    for (text, limit) in [(keys, "100 keys"), (list, "250000 values"), ("[[zone]]\n".repeat(250_001), "250000 entries")]
    {
        let error = Scene::from_toml(&text, "flood.toml").unwrap_err();
        assert!(error.problem().contains(limit), "{error}");
    }
}

#[test]
fn writing_then_reading_keeps_every_bit() {
    let mut scene = read(SAMPLE);
    scene.name = "two\nlines \"quoted\" \\ \u{7f} \u{0} é".into();
    scene.missiles.push(Shot::new(DVec2::new(0.1 + 0.2, -1e-300), DVec2::new(-0.0, 1e7 / 3.0)));
    scene.reflectors[0].layers = Some(Vec::new());
    scene.goal = Some(Goal { pieces: vec![Piece::default()], ..Goal::default() });
    for text in [scene.to_toml(), scene.to_toml_in_full(), scene.to_toml_keeping(SAMPLE, "sample.toml")] {
        assert_eq!(format!("{:?}", read(&text)), format!("{scene:?}"), "{text}");
    }
}

fn saved_after(old: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut scene = read(old);
    for edit in edits {
        scene.apply(edit).unwrap();
    }
    let saved = scene.to_toml_keeping(old, "sample.toml");
    assert_eq!(read(&saved), scene, "{saved}");
    saved
}

#[test]
fn saving_an_unchanged_scene_changes_no_byte() {
    let inline = "zone = [ {center = [0,0], size = [1,1]} ] # all\n";
    for text in [SAMPLE, &SAMPLE.replace("center", "Centre").replace("1.5", "1.50"), "# Nothing yet.\n", inline] {
        assert_eq!(saved_after(text, []), text);
    }
}

#[test]
fn saving_a_move_changes_one_value_and_keeps_its_comment() {
    let mut bumper = read(SAMPLE).reflectors[0].clone();
    bumper.shape = Shape::Circle { center: DVec2::new(2.0, 0.5), radius: 1.5 };
    let saved = saved_after(SAMPLE, [Edit::Replace(0, Item::Reflector(bumper))]);
    assert_eq!(saved, SAMPLE.replace("[0, 0] # dead", "[2, 0.5] # dead"));
}

#[test]
fn comments_stay_with_their_entries_as_others_come_and_go() {
    let newcomer = Reflector::new("new", Shape::Wall { from: DVec2::ZERO, to: DVec2::ONE });
    let saved = saved_after(SAMPLE, [Edit::Remove(Kind::Reflector, 0), Edit::Insert(1, Item::Reflector(newcomer))]);
    assert!(saved.starts_with("# One of everything.\n") && !saved.contains("bumper"), "{saved}");
    assert!(saved.contains("# The gate.\n[[reflector]]\nname = \"gate\""), "{saved}");
    assert!(saved.contains("# The wheel.\n[[reflector]]\nshape = \"polygon\""), "{saved}");
}

#[test]
fn the_opening_comment_outlives_the_first_entry() {
    let old = "# My scene.\n\n[[zone]]\ncenter = [0, 0]\nsize = [1, 1]\n";
    assert_eq!(saved_after(old, [Edit::Remove(Kind::Zone, 0)]), "# My scene.\n\n");
}

#[test]
fn a_change_of_shape_drops_the_old_shapes_keys() {
    let mut wheel = read(SAMPLE).reflectors[2].clone();
    wheel.shape = Shape::Circle { center: wheel.shape.pivot(), radius: 1.0 };
    let saved = saved_after(SAMPLE, [Edit::Replace(2, Item::Reflector(wheel))]);
    assert!(saved.contains("# The wheel.") && !saved.contains("sides"), "{saved}");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut scene = read(SAMPLE);
    let mut cramped = scene.settings();
    cramped.arena = crate::scene::Arena { size: DVec2::ONE, edges: Edges::Bounce };
    for (edit, problem) in [
        (Edit::Remove(Kind::Zone, 1), "no zone 1"),
        (Edit::Insert(2, Item::Missile(Shot::new(DVec2::ZERO, DVec2::X))), "no missile 2"),
        (Edit::Replace(0, Item::Missile(Shot::new(DVec2::NAN, DVec2::X))), "not a finite number"),
        (Edit::Insert(0, Item::Zone(Zone::new("gate", DVec2::ZERO, DVec2::ONE))), "duplicate"),
        (Edit::Settings(cramped), "outside the closed arena"),
    ] {
        let error = scene.apply(edit).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
        assert_eq!(scene, read(SAMPLE));
    }
}

#[test]
fn the_schema_ties_keys_to_shapes() {
    let schema = super::schema();
    let shapes = &schema["properties"]["reflector"]["items"]["anyOf"];
    assert_eq!(shapes[0]["required"], serde_json::json!(["center", "radius"]));
    assert_eq!(shapes[3]["required"], serde_json::json!(["from", "to", "shape"]));
    assert!(shapes[0]["properties"]["sides"].is_null() && shapes[1]["properties"]["sides"]["minimum"] == 3);
    assert_eq!(schema["properties"]["tick_rate"]["default"], 60);
}

#[test]
fn each_key_of_version_2_raises_the_version_and_reads_back() {
    const WALL: &str = "[[reflector]]\nshape = 'wall'\nfrom = [0, 0]\nto = [1, 0]\n";
    const LONG: &str = "[[0, 0], [1, 0.1], [2, 0], [3, 0.1], [4, 0], [5, 0.1], [6, 0], [3, 7], [0, 0]]";
    let top = ["missile_restitution = 0.5", "missile_friction = 1", "counter = true", "best_model = 'swept'"];
    let tables = ["arena.restitution = 2", "arena.friction = 1", "[trace]", "trace = {scale = 2, flip_y = true}"];
    let items = [
        "zone = {center = [0, 0], size = [1, 1], counter = true}".into(),
        "missile = {position = [0, 0], velocity = [1, 1], spin = 5}".into(),
        "emitter = {position = [0, 0], speed = 1, spin = -5}".into(),
        format!("reflector = {{shape = 'polygon', points = {LONG}}}"),
        format!("reflector = {{shape = 'chain', points = {LONG}, closed = true}}"),
    ];
    let on_a_wall = [
        "one_way = true",
        "restitution = 1.5",
        "friction = 1",
        "hits = 2",
        "pivot = [0, 0]",
        "swing = 9",
        "counter = true",
    ];
    let plain = top.into_iter().chain(tables).map(String::from);
    for text in plain.chain(items).chain(on_a_wall.map(|key| format!("{WALL}{key}"))) {
        let scene = read(&text);
        for written in [scene.to_toml(), scene.to_toml_in_full(), scene.to_toml_keeping("version = 1\n", "a.toml")] {
            assert!(written.starts_with("version = 2\n"), "{written}");
            assert_eq!(read(&written), scene, "{written}");
        }
        assert_eq!(scene.to_toml_keeping(&text, "sample.toml"), text);
    }
}

#[test]
fn a_scene_of_version_1_is_spelt_out_as_that_version_did() {
    let replay = include_str!("../../../tests/replays/formats/version-1.replay").replace("\r\n", "\n");
    let text = replay.split_once("== scene ==\n").unwrap().1.split_once("\n== actions").unwrap().0;
    assert_eq!(read(text).to_toml_in_full(), text);
}
