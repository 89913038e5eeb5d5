use super::*;
use crate::scene::Physics;

pub(super) const NESTED: Files<'_> = &[
    (
        "game/levels/a.tscn",
        r#"[gd_scene format=3 uid="uid://a"]
[ext_resource type="PackedScene" path="res://parts/post.tscn" id="1_a"]
[sub_resource type="CapsuleShape2D" id="c"]
radius = 5.0
height = 40.0

[node name="Level" type="Node2D"]
position = Vector2(100, 50)
names = Array[StringName]([&"a;b", &"c\"]"]) ; A comment.

[node name="Arm" type="Node2D" parent="."]
rotation = 1.5708
scale = Vector2(2, 2)

[node name="Post" parent="Arm" instance=ExtResource("1_a")]
position = Vector2(10, 0)
metadata/hits = 3

[node name="Plain" type="Node" parent="."]

[node name="Pill" parent="Plain" instance=ExtResource("1_a")]

[node name="Shape" parent="Plain/Pill" index="0"]
shape = SubResource("c")
"#,
    ),
    (
        "game/parts/post.tscn",
        r#"[gd_scene format=3]
[ext_resource type="PhysicsMaterial" path="res://rubber.tres" id="1"]
[sub_resource type="RectangleShape2D" id="c"]
size = Vector2(8, 4)

[node name="Root" type="StaticBody2D"]
position = Vector2(300, 200)
physics_material_override = ExtResource("1")

[node name="Shape" type="CollisionShape2D" parent="."]
position = Vector2(0, 5)
shape = SubResource("c")
"#,
    ),
    ("game/rubber.tres", "[gd_resource type=\"PhysicsMaterial\" format=3]\n[resource]\nbounce = 0.7\nfriction = 0.2\n"),
    (
        "game/project.godot",
        "config_version=5\n[display]\nwindow/size/viewport_width=640\n[physics]\ncommon/physics_ticks_per_second=120\n",
    ),
];

/// A scene with a root called Level, in a project with no settings.
#[track_caller]
fn scene(format: u32, resources: &str, nodes: &str) -> Imported {
    imported(&[("a.tscn", &text(format, resources, nodes)), ("project.godot", "")])
}

fn text(format: u32, resources: &str, nodes: &str) -> String {
    format!("[gd_scene format={format}]\n{resources}\n[node name=\"Level\" type=\"Node2D\"]\n{nodes}")
}

/// A body at 100, 100 with one collision shape, which is the resource `id`.
fn body(name: &str, class: &str, id: u32, [own, of_shape]: [&str; 2]) -> String {
    format!(
        "[node name=\"{name}\" type=\"{class}\" parent=\".\"]\nposition = Vector2( 100, 100 )\n{own}
        [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{name}\"]\nshape = SubResource( {id} )\n{of_shape}\n"
    )
}

#[test]
fn shapes_follow_nested_transforms_instances_and_overrides() {
    let level = imported(NESTED);
    assert_eq!(level.outlines(), ["Post: box 90,70 16x8 at -90", "Pill: wall 300,190 300,220 thick 10"]);
    let post = &level.scene.reflectors[0];
    assert_eq!((post.restitution, post.friction, post.hits), (0.7, 0.2, Some(3)));
    let Scene { arena, tick_rate, gravity, .. } = level.scene;
    assert_eq!((arena.size, tick_rate, gravity), (DVec2::new(640.0, 648.0), 120.0, DVec2::ZERO));
    level.assert_notes(&["it has no ball"]);
}

#[test]
fn without_its_project_a_scene_still_finds_its_parts() {
    let level = imported(&NESTED[..2]);
    assert_eq!(level.outlines(), imported(NESTED).outlines());
    level.assert_notes(&["no project.godot", "its material is ignored", "it has no ball"]);
    assert!(refusal(&NESTED[..1]).contains("left out `Post`, `Pill`: a file that it needs is missing"));
}

#[test]
fn each_version_measures_shapes_in_its_own_way() {
    for (format, class, keys, outline) in [
        (2, "RectangleShape2D", "extents = Vector2( 8, 4 )", "box 100,100 16x8 at 0"),
        (3, "RectangleShape2D", "extents = Vector2(8, 4)", "box 100,100 16x8 at 0"),
        (3, "RectangleShape2D", "", "box 100,100 20x20 at 0"),
        (2, "CapsuleShape2D", "radius = 5.0\nheight = 40.0", "wall 100,80 100,120 thick 10"),
        (3, "CapsuleShape2D", "", "wall 100,95 100,105 thick 20"),
        (3, "CircleShape2D", "", "circle 100,100 r 10"),
        (3, "SegmentShape2D", "a = Vector2(-5, 0)", "wall 95,100 100,110"),
        (2, "ConvexPolygonShape2D", "points = PoolVector2Array( 0, 0, 9, 0, 0, 9 )", "polygon 100,100 109,100 100,109"),
        (
            3,
            "ConcavePolygonShape2D",
            "segments = PackedVector2Array(0, 0, 9, 0, 9, 0, 9, 9)",
            "chain 100,100 109,100 109,109",
        ),
        (3, "WorldBoundaryShape2D", "distance = 30.0", "wall 0,70 1152,70"),
    ] {
        let level = scene(
            format,
            &format!("[sub_resource type=\"{class}\" id=1]\n{keys}"),
            &body("A", "StaticBody2D", 1, [""; 2]),
        );
        assert_eq!(level.outlines(), [format!("A: {outline}")]);
    }
}

#[test]
fn a_rigid_circle_is_a_missile_whose_material_combines_as_in_godot() {
    let resources = "[sub_resource type=\"CircleShape2D\" id=1]
        [sub_resource type=\"PhysicsMaterial\" id=2]\nbounce = 0.4\nfriction = 0.5
        [sub_resource type=\"PhysicsMaterial\" id=3]\nbounce = 0.1\nabsorbent = true\nfriction = 0.8\nrough = true";
    let ball = "physics_material_override = SubResource( 2 )\nlinear_velocity = Vector2( 30, 40 )
        angular_velocity = 3.141592653589793\nmass = 2.0\ngravity_scale = 0.5";
    let nodes = [
        body("Plain", "StaticBody2D", 1, [""; 2]),
        body("Felt", "StaticBody2D", 1, ["physics_material_override = SubResource( 3 )", ""]),
        body("Ghost", "StaticBody2D", 1, ["collision_layer = 2\ncollision_mask = 2", ""]),
        body("Ball", "RigidBody2D", 1, [ball, ""]),
        body("Twin", "RigidBody2D", 1, [ball, ""]),
    ];
    for (format, gravity) in [(2, -49.0), (3, -490.0)] {
        let level = scene(format, resources, &nodes.concat());
        let (scene, shot) = (&level.scene, &level.scene.missiles[0]);
        assert_eq!((level.pixels(shot.position), shot.velocity), (DVec2::splat(100.0), DVec2::new(30.0, -40.0)));
        assert_eq!((shot.radius, shot.mass, shot.spin, scene.gravity.y), (10.0, 2.0, -180.0, gravity));
        assert_eq!((scene.missiles_collide, scene.missile_restitution, scene.missile_friction), (true, 0.8, 0.5));
        let materials: Vec<_> =
            scene.reflectors.iter().map(|it| (it.restitution, it.friction, it.layers.is_none())).collect();
        assert_eq!(materials, [(0.4, 0.5, true), (0.3, 0.8, true), (0.4, 0.5, false)]);
        assert_eq!(scene.drag, 0.1);
        level.assert_notes(&["`Ghost`: the ball's collision mask misses it", "its spin decays"]);
    }
}

#[test]
fn a_one_way_shape_stops_what_comes_from_its_top() {
    // A gate stops what comes from the left of its run, as it is seen on the screen.
    for (pose, gate) in
        [("", "90,90 110,90"), ("scale = Vector2(-1, 1)", "90,90 110,90"), ("rotation = 3.14159", "110,110 90,110")]
    {
        let nodes = body("A", "StaticBody2D", 1, [pose, "one_way_collision = true"]);
        let level = scene(3, "[sub_resource type=\"RectangleShape2D\" id=1]", &nodes);
        assert_eq!(level.outlines(), [format!("A: gate {gate}")]);
    }
    let sideways = "one_way_collision = true\none_way_collision_direction = Vector2(1, 0)";
    let level = scene(3, DISC_AND_BOX, &body("A", "StaticBody2D", 2, ["", sideways]));
    assert_eq!(level.outlines(), ["A: gate 90,110 90,90"]);
}

#[test]
fn whatever_is_left_out_is_noted() {
    let nodes = [
        body("Crate", "RigidBody2D", 1, [""; 2]),
        body("Frozen", "RigidBody2D", 1, ["freeze = true", ""]),
        body("Off", "StaticBody2D", 1, ["", "disabled = true"]),
        body("Ray", "StaticBody2D", 2, [""; 2]),
        body("Stray", "Node2D", 1, [""; 2]),
    ];
    let resources = "[sub_resource type=\"RectangleShape2D\" id=1]\n[sub_resource type=\"SeparationRayShape2D\" id=2]";
    let level = scene(3, resources, &nodes.concat());
    assert_eq!(level.outlines(), ["Frozen: box 100,100 20x20 at 0"]);
    level.assert_notes(&[
        "`Crate`: a loose",
        "`Off`: disabled",
        "`Ray`: no reflector",
        "`Shape`: its parent",
        "no ball",
    ]);
}

const DISC_AND_BOX: &str = "[sub_resource type=\"CircleShape2D\" id=1]\n[sub_resource type=\"RectangleShape2D\" id=2]
    [sub_resource type=\"PhysicsMaterial\" id=3]\nbounce = 20.0\nfriction = 0.0
    [sub_resource type=\"WorldBoundaryShape2D\" id=4]\ndistance = -500.0";
const SCRIPT: &str = "script = ExtResource(9)";

/// The same as [`body`], under another node.
fn under(parent: &str, nodes: String) -> String {
    let nested = nodes.replace("parent=\"", &format!("parent=\"{parent}/"));
    nested.replace(&format!("{parent}/.\""), &format!("{parent}\""))
}

fn names(level: &Imported) -> [Vec<&str>; 2] {
    let Scene { reflectors, zones, .. } = &level.scene;
    [reflectors.iter().map(|it| &*it.name).collect(), zones.iter().map(|it| &*it.name).collect()]
}

#[test]
fn an_area_is_a_zone_unless_it_is_asked_for_or_is_on_the_ball() {
    let nodes = [
        body("Ball", "RigidBody2D", 1, [""; 2]),
        under("Ball", body("Feeler", "Area2D", 1, [""; 2])),
        body("Shield", "Area2D", 1, ["collision_mask = 0", ""]),
        body("Drain", "Area2D", 4, [""; 2]),
        body("MultiBall", "Area2D", 2, [SCRIPT, ""]),
    ];
    let level = scene(3, DISC_AND_BOX, &nodes.concat());
    assert_eq!(names(&level), [vec![], vec!["Shield", "Drain", "MultiBall"]]);
    let drain = &level.scene.zones[1];
    assert_eq!((level.pixels(drain.center), drain.size), (DVec2::new(576.0, 624.0), DVec2::new(1152.0, 48.0)));
    assert!(level.notes.iter().any(|note| note.contains("`Shield`, `Drain`") && note.contains("--reflectors")));

    let options = Options { reflectors: vec!["*".into()], zones: vec!["drain".into()], ..Options::default() };
    let level = imported_with(&[("a.tscn", &text(3, DISC_AND_BOX, &nodes.concat()))], &options);
    assert_eq!(names(&level), [vec!["Shield", "MultiBall"], vec!["Drain"]]);
    let shield = &level.scene.reflectors[0];
    assert_eq!((shield.restitution, &shield.layers, level.scene.missiles.len()), (1.0, &None, 1));
}

#[test]
fn what_a_script_moves_stays_where_it_starts_and_turns_about_its_origin() {
    let nodes = [
        body("Player", "CharacterBody2D", 2, ["", "position = Vector2(30, 0)"]),
        body("LeftFlipper", "RigidBody2D", 2, ["scale = Vector2(2, 2)", ""]),
        body("Mallet", "RigidBody2D", 1, [""; 2]),
        body("Gate", "RigidBody2D", 2, [SCRIPT, ""]),
        body("tennis_ball2", "CharacterBody2D", 1, [SCRIPT, ""]),
    ];
    let level = scene(3, DISC_AND_BOX, &nodes.concat());
    assert_eq!(level.outlines()[..2], ["Player: box 130,100 20x20 at 0", "LeftFlipper: box 100,100 20x20 at 0"]);
    assert_eq!(names(&level)[0][2..], ["Mallet", "Gate"]);
    let Scene { reflectors, missiles, gravity, drag, .. } = &level.scene;
    assert_eq!(reflectors[0].pivot.map(|pivot| level.pixels(pivot)), Some(DVec2::splat(100.0)));
    assert_eq!((missiles.len(), *gravity, *drag, reflectors[0].restitution), (1, DVec2::ZERO, 0.0, 1.0));
    level.assert_notes(&["standing as at the start", "`tennis_ball2`: a script moves it", "scripts are not run"]);
}

#[test]
fn a_ball_brings_its_forces_damping_and_locks() {
    for (format, keys, gravity, drag, spins) in [
        (2, "linear_damp = 0.5\nmode = 2", (0.0, -98.0), 0.5, false),
        (2, "applied_force = Vector2( 8, 4 )\nmass = 2.0\nscale = Vector2( 3, 3 )", (4.0, -100.0), 0.1, true),
        (3, "linear_damp = 0.2\nlock_rotation = true\ngravity_scale = 0.0", (0.0, 0.0), 0.3, false),
        (3, "linear_damp_mode = 1\nconstant_force = Vector2(5, 0)", (5.0, -980.0), 0.0, true),
        (3, "custom_integrator = true", (0.0, 0.0), 0.0, true),
    ] {
        let scene = scene(format, DISC_AND_BOX, &body("A", "RigidBody2D", 1, [keys, ""])).scene;
        assert_eq!((scene.gravity, scene.drag, scene.missiles_spin), (gravity.into(), drag, spins), "{keys}");
        assert_eq!((scene.missiles[0].radius, scene.best_model), (10.0, Some(Physics::Swept)));
    }
}

#[test]
fn what_acts_on_the_ball_and_cannot_be_carried_is_noted() {
    let ball = "constant_torque = 5.0\ninertia = 9.0\nphysics_material_override = SubResource(3)";
    let nodes = [
        body("Ball", "RigidBody2D", 1, [ball, ""]),
        body("Tilt", "Area2D", 2, ["gravity_space_override = 3", ""]),
        body("Elsewhere", "Area2D", 2, ["gravity_space_override = 3\ncollision_mask = 2", ""]),
        body("Belt", "StaticBody2D", 2, ["constant_linear_velocity = Vector2(9, 0)", ""]),
        "[node name=\"Pin\" type=\"PinJoint2D\" parent=\".\"]".into(),
    ];
    scene(3, DISC_AND_BOX, &nodes.concat()).assert_notes(&[
        "constant torque",
        "own inertia",
        "approximated `Tilt`: its own gravity",
        "`Belt`: the constant velocity",
        "`Pin`: joints",
        "made zones of",
    ]);
}

#[test]
fn a_spawned_ball_gives_the_level_its_physics() {
    let keys = "physics_material_override = SubResource(3)\ncollision_mask = 2\ngravity_scale = 0.5";
    let ball = text(3, DISC_AND_BOX, &body("Bola", "RigidBody2D", 1, [keys, "scale = Vector2(0.5, 0.5)"]));
    let walls =
        body("Wall", "StaticBody2D", 2, ["collision_layer = 2", ""]) + &*body("Ghost", "StaticBody2D", 2, [""; 2]);
    let marker = "[node name=\"BallSpawn\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(7, 9)";
    let instance =
        "[ext_resource path=\"res://ball.tscn\" id=8]\n[node name=\"B\" parent=\".\" instance=ExtResource(8)]";
    for (more, start) in [("", (100.0, 100.0)), (marker, (7.0, 9.0)), (instance, (100.0, 100.0))] {
        let level = text(3, DISC_AND_BOX, &format!("{walls}{more}"));
        let options = Options { ball: Some("./ball.tscn".into()), ..Options::default() };
        let level = imported_with(&[("a.tscn", &level), ("ball.tscn", &ball), ("project.godot", "")], &options);
        let Scene { missiles, reflectors, gravity, drag, .. } = &level.scene;
        let shots: Vec<_> = missiles.iter().map(|shot| (level.pixels(shot.position), shot.radius)).collect();
        assert_eq!((shots, gravity.y, *drag), (vec![(start.into(), 5.0)], -490.0, 0.1));
        let surfaces: Vec<_> = reflectors.iter().map(|it| (it.restitution, it.friction, it.layers.is_none())).collect();
        assert_eq!(surfaces, [(1.0, 0.0, true), (1.0, 0.0, false)]);
    }
}

#[test]
fn with_no_ball_a_bounce_is_still_at_most_1() {
    let level =
        scene(2, DISC_AND_BOX, &body("A", "StaticBody2D", 2, ["physics_material_override = SubResource(3)", ""]));
    assert_eq!(level.scene.reflectors[0].restitution, 1.0);
    level.assert_notes(&["give the ball's scene to --ball"]);
}

#[test]
fn disabled_processing_is_inherited_and_removes_a_body() {
    let nodes = [
        "[node name=\"Room\" type=\"Node2D\" parent=\".\"]\nprocess_mode = 4\n".into(),
        under("Room", body("Asleep", "StaticBody2D", 2, [""; 2])),
        under("Room", body("Awake", "StaticBody2D", 2, ["process_mode = 3", ""])),
        under("Room", body("Active", "StaticBody2D", 2, ["disable_mode = 2", ""])),
        under("Room", body("Still", "RigidBody2D", 1, ["disable_mode = 1", ""])),
    ];
    assert_eq!(names(&scene(3, DISC_AND_BOX, &nodes.concat()))[0], ["Awake", "Active", "Still"]);
}

#[test]
fn a_tile_map_has_layers_that_are_off_or_that_the_ball_misses() {
    let tiles = "[sub_resource type=\"TileSetAtlasSource\" id=5]
        0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(0, 0, 8, 0, 0, 8)
        0:0/0/physics_layer_1/polygon_0/points = PackedVector2Array(0, 0, 4, 0, 0, 4)
        [sub_resource type=\"TileSet\" id=6]\nsources/0 = SubResource(5)
        physics_layer_0/collision_layer = 2\nphysics_layer_1/collision_layer = 1";
    let map = "[node name=\"T\" type=\"TileMap\" parent=\".\"]\ntile_set = SubResource(6)\nformat = 2
        layer_0/enabled = false\nlayer_0/tile_data = PackedInt32Array(0, 0, 0)\nlayer_1/tile_data = PackedInt32Array(1, 0, 0)";
    let level = scene(3, &format!("{DISC_AND_BOX}\n{tiles}"), &(body("Ball", "RigidBody2D", 1, [""; 2]) + map));
    let solids: Vec<_> = level.scene.reflectors.iter().map(|it| (&*it.name, it.layers.is_none())).collect();
    assert_eq!(solids, [("T 1,0", false), ("T 1,0-2", true)]);
}

#[test]
fn a_moved_scene_is_found_by_its_uid() {
    let level = "[gd_scene format=3]\n[ext_resource uid=\"uid://peg\" path=\"res://old.tscn\" id=1]
        [node name=\"L\" type=\"Node2D\"]\n[node name=\"P\" parent=\".\" instance=ExtResource(1)]";
    let peg = |uid, id| {
        text(3, DISC_AND_BOX, &body("A", "StaticBody2D", id, [""; 2])).replacen(
            ']',
            &format!(" uid=\"uid://{uid}\"]"),
            1,
        )
    };
    let (moved, usurper) = (peg("peg", 1), peg("other", 2));
    let files = [("a.tscn", level), ("project.godot", ""), ("new/peg.tscn", &moved), ("old.tscn", &usurper)];
    let options = Options {
        list: |_| Box::new(["./old.tscn".into(), "./new/peg.tscn".into()].into_iter()),
        ..Options::default()
    };
    for files in [&files[..3], &files] {
        assert_eq!(imported_with(files, &options).outlines(), ["A: circle 100,100 r 10"]);
    }
}

#[test]
fn tile_maps_place_and_flip_their_shapes() {
    let godot_4 = "[sub_resource type=\"TileSetAtlasSource\" id=1]
        0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 0, -8, -8, -4)
        [sub_resource type=\"TileSet\" id=2]\nphysics_layer_0/collision_layer = 1\nsources/0 = SubResource(1)";
    let godot_3 = "[sub_resource type=\"ConvexPolygonShape2D\" id=1]\npoints = PoolVector2Array( 0, 0, 8, 0, 0, 4 )
        [sub_resource type=\"TileSet\" id=2]\n0/region = Rect2( 0, 0, 16, 16 )\n0/shapes = [ {\"shape\": SubResource( 1 )} ]";
    // Cell 2, 1 as it is, and cell -1, 0 flipped left to right.
    for (format, resources, class, cells) in [
        (4, godot_4, "TileMapLayer", "tile_map_data = PackedByteArray(\"AAACAAEAAAAAAAAAAAD//wAAAAAAAAAAABA=\")"),
        (3, godot_4, "TileMap", "format = 2\nlayer_0/tile_data = PackedInt32Array(65538, 0, 0, 65535, 0, 268435456)"),
        (
            2,
            godot_3,
            "TileMap",
            "format = 1\ncell_size = Vector2( 16, 16 )\ntile_data = PoolIntArray( 65538, 0, 0, 65535, 536870912, 0 )",
        ),
    ] {
        let level = scene(
            format,
            resources,
            &format!("[node name=\"T\" type=\"{class}\" parent=\".\"]\ntile_set = SubResource(2)\n{cells}"),
        );
        assert_eq!(level.outlines(), ["T 2,1: polygon 32,16 40,16 32,20", "T -1,0: polygon 0,0 -8,0 0,4"]);
    }
}

#[test]
fn faults_cycles_and_limits_are_refused_with_their_line() {
    let instancing = |other: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource path=\"res://{other}\" id=1]\n[node name=\"A\" instance=ExtResource(1)]"
        )
    };
    let cycle = refusal(&[("a.tscn", &instancing("b.tscn")), ("b.tscn", &instancing("x/../a.tscn"))]);
    assert!(
        cycle.starts_with("b.tscn:3: the scenes instance one another in a cycle: a.tscn > b.tscn > a.tscn"),
        "{cycle}"
    );
    for (line, message) in [
        ("position = Vector2(1, 2, 3)", "a.tscn:3: `position` must be a Vector2"),
        ("position = Vector2(1 2)", "a.tscn:3: Godot's format needs `,` or `)` here"),
        ("<<<<<<< HEAD\nposition = 1", "a.tscn:3: Godot's format needs a key"),
        (&format!("x = {}", "[".repeat(100_000)), "a.tscn:3: this is nested deeper"),
    ] {
        let refusal =
            refusal(&[("a.tscn", &format!("[gd_scene format=3]\n[node name=\"A\" type=\"Node2D\"]\n{line}"))]);
        assert!(refusal.starts_with(message), "{refusal}");
    }
    assert!(refusal(&[("a.tscn", "[gd_scene format=1]")]).contains("Godot 2"));
}
