//! Shooting, building and saving in the sandbox.

use carom::scene::Shape;
use carom::{DVec2, Scene};

use crate::Desktop;
use crate::frame::green_patch;

/// A still ball, from whose place and size on the screen the tests learn where everything else is; and a small one,
/// which shots take after.
const MARKER: &str = "missile = [
    { position = [-12, -6], velocity = [0, 0], radius = 2, layer = 'green' },
    { position = [15.5, -8.5], velocity = [0, 0] },
]
";

/// A mirror that turns a shot along the x axis upward, into a pocket.
const BANK: &str = "
# Set at 45 degrees.
[[reflector]]
name = 'mirror'
shape = 'wall'
from = [-3, -3]
to = [3, 3]

[[zone]]
name = 'pocket'
center = [0, 7]
size = [3, 2]
effect = 'absorb'
";

const WALL_TOOL: [i32; 2] = [20, 157];
const EMITTER_TOOL: [i32; 2] = [20, 258];

/// Opens a scene as `bank.toml`, and returns what takes a place in the world to its pixel.
pub fn open(desktop: &mut Desktop, scene: &str) -> impl Fn(f64, f64) -> [i32; 2] + use<> {
    desktop.write("bank.toml", &[MARKER, scene].concat());
    desktop.launch("play bank.toml");
    let (middle, area) = desktop.wait_for("the marker", || Some(green_patch(desktop)).filter(|patch| patch.1 > 5000.0));
    let zoom = (area / std::f64::consts::PI).sqrt() / 2.0;
    move |x, y| [middle[0] + (x + 12.0) * zoom, middle[1] - (y + 6.0) * zoom].map(|pixel| pixel.round() as i32)
}

/// Saves the play so far, again and again, until `bank.replay` mentions `word`.
pub fn replay_with(desktop: &Desktop, word: &str) -> String {
    desktop.wait_for(word, || {
        std::fs::remove_file(desktop.path("bank.replay")).ok();
        desktop.keys("k");
        Some(desktop.read("bank.replay")).filter(|text| !lines_with(text, word).is_empty())
    })
}

/// The lines of a replay that have `word` in them.
pub fn lines_with<'a>(replay: &'a str, word: &str) -> Vec<&'a str> {
    replay.lines().filter(|line| line.split(' ').any(|other| other == word)).collect()
}

pub fn saved(desktop: &Desktop, name: &str, is_ready: impl Fn(&Scene) -> bool) -> Scene {
    desktop.wait_for(name, || Some(Scene::from_toml(&desktop.read(name), name).unwrap()).filter(&is_ready))
}

#[test]
fn a_dragged_shot_banks_off_the_mirror_into_the_pocket() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, BANK);
    desktop.keys("g 2");
    desktop.drag(at(-10.0, 0.0), at(-6.0, 0.0));

    let replay = replay_with(&desktop, "absorb");
    let bounces = lines_with(&replay, "bounce");
    assert!(bounces.len() == 1 && bounces[0].contains("mirror"), "{replay}");
    let numbers: Vec<f64> = bounces[0].split(' ').filter_map(|word| word.parse().ok()).collect();
    let [.., x, y, vx, vy] = numbers[..] else { panic!("{replay}") };
    // A rim of 0.1 meets a mirror at 45 degrees 0.1 * sqrt(2) short of it, and a drag of 4 is a speed of 12.
    assert!(DVec2::new(x, y).abs_diff_eq(DVec2::new(-0.02_f64.sqrt(), 0.0), 1e-9), "{replay}");
    assert!(DVec2::new(vx, vy).abs_diff_eq(DVec2::new(0.0, 12.0), 1e-9), "{replay}");
}

#[test]
fn one_key_saves_a_play_with_shots_and_a_dragged_reflector_that_verifies() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, BANK);
    desktop.drag(at(-9.0, -7.0), at(-14.0, -6.0));
    desktop.drag(at(0.0, 0.0), at(0.0, -3.0));
    // Only the moved mirror sends this one into the pocket.
    desktop.drag(at(-10.0, -3.0), at(-7.0, -3.0));

    let replay = replay_with(&desktop, "absorb");
    assert_eq!(lines_with(&replay, "fire").len(), 2, "{replay}");
    assert!(!lines_with(&replay, "move").is_empty(), "{replay}");
    desktop.carom("verify bank.replay");
}

#[test]
fn a_scene_is_built_saved_and_opened_again() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, "");
    desktop.keys("ctrl+n g");
    desktop.click(WALL_TOOL);
    desktop.drag(at(-3.0, -2.0), at(1.0, 2.0));
    desktop.click(EMITTER_TOOL);
    desktop.drag(at(-8.0, 0.0), at(-5.0, 0.0));
    desktop.keys("ctrl+s");
    desktop.keys("Return");

    let built = saved(&desktop, "untitled.toml", |_| true);
    assert_eq!(built.reflectors[0].shape, Shape::Wall { from: DVec2::new(-3.0, -2.0), to: DVec2::new(1.0, 2.0) });
    let emitter = &built.emitters[0];
    assert_eq!((emitter.position, emitter.angle, emitter.speed), (DVec2::new(-8.0, 0.0), 0.0, 9.0));

    desktop.launch("play bank.toml");
    desktop.keys("g ctrl+o");
    desktop.type_text("untitled.toml");
    desktop.keys("Return");
    desktop.drag(at(0.0, 1.0), at(2.0, 1.0));
    desktop.keys("ctrl+s");
    let changed = saved(&desktop, "untitled.toml", |scene| *scene != built);
    assert_eq!(changed.reflectors[0].shape, Shape::Wall { from: DVec2::new(-1.0, -2.0), to: DVec2::new(3.0, 2.0) });
    assert_eq!(changed.emitters, built.emitters);
}

#[test]
fn work_survives_a_crash_and_saving_it_keeps_the_comments() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, BANK);
    desktop.keys("g");
    desktop.drag(at(0.0, 7.0), at(4.0, 7.0));
    saved(&desktop, "data/draft-1.toml", |draft| draft.zones[0].center.x == 4.0);

    desktop.launch("play bank.toml");
    desktop.keys("u ctrl+s");
    saved(&desktop, "bank.toml", |scene| scene.zones[0].center.x == 4.0);
    assert!(desktop.read("bank.toml").contains("# Set at 45 degrees."));
}

#[test]
fn a_machine_survives_a_rewind_a_shot_and_a_crash() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, "");
    desktop.keys("ctrl+n g");
    for x in [-4.0, 0.0, 4.0] {
        desktop.click(WALL_TOOL);
        desktop.drag(at(x, -2.0), at(x, 2.0));
    }
    desktop.keys("Home Escape");
    desktop.drag(at(-10.0, 0.0), at(-7.0, 0.0));
    desktop.wait_for("the shot to be stored", || desktop.read("data/place.json").contains(" fire ").then_some(()));

    desktop.launch("");
    desktop.keys("k");
    let replay = desktop.read("untitled.replay");
    assert_eq!((replay.matches("[[reflector]]").count(), lines_with(&replay, "fire").len()), (3, 1), "{replay}");
}

#[test]
fn a_file_that_changes_is_reloaded_unless_it_is_broken() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, "");
    let has_error_frame =
        || !desktop.screenshot().find(|[red, green, blue]| red > 120 && green.max(blue) < red / 2).is_empty();
    let marker_is_at = |x| (green_patch(&desktop).0[0] - f64::from(at(x, -6.0)[0])).abs() < 8.0;

    desktop.write("bank.toml", &MARKER.replace("radius", "radios"));
    desktop.wait_for("the error", || has_error_frame().then_some(()));
    assert!(marker_is_at(-12.0));

    desktop.write("bank.toml", &MARKER.replace("-12", "5"));
    desktop.wait_for("the mended scene", || (marker_is_at(5.0) && !has_error_frame()).then_some(()));
}

#[test]
fn the_front_door_greets_only_a_plain_first_run_and_the_name_brings_it_back() {
    const NAME: [i32; 2] = [40, 18];
    const BUILD: [i32; 2] = [640, 500];
    let Some(mut desktop) = Desktop::start() else { return };
    // The bars are hidden behind it, and with them the orange Games button.
    let door_is = |desktop: &Desktop, open: bool| {
        desktop.wait_for("the door", || {
            ((desktop.screenshot().at([1214, 10]) == [0xff, 0xb0, 0x3a]) != open).then_some(())
        });
    };
    desktop.forget_welcome();
    desktop.launch("play caustic");
    door_is(&desktop, false);
    desktop.launch("");
    desktop.point(BUILD);
    door_is(&desktop, true);
    assert!(!desktop.path("data/welcomed").exists());
    desktop.click(BUILD);
    door_is(&desktop, false);

    desktop.launch("");
    door_is(&desktop, false);
    desktop.click(NAME);
    door_is(&desktop, true);
}

#[test]
fn a_shot_through_a_wall_is_explained_and_one_click_makes_it_bounce() {
    const USE_SWEPT: [i32; 2] = [920, 69];
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, "reflector = [{ name = 'gate', shape = 'wall', from = [0.5, -3], to = [0.5, 3] }]");
    desktop.keys("g");
    desktop.drag(at(-10.0, 0.0), at(10.0, 0.0));
    let is_warning = |[x, y]: &[i32; 2]| (390..480).contains(x) && (50..90).contains(y);
    let amber = |[red, green, blue]: [u8; 3]| red > 200 && green > 130 && blue < 90;
    desktop.wait_for("the notice", || desktop.screenshot().find(amber).iter().any(is_warning).then_some(()));
    desktop.keys("space");
    desktop.click(USE_SWEPT);
    assert!(replay_with(&desktop, "gate").contains("model swept"));
}

#[test]
fn escape_keeps_what_the_pen_has_drawn_and_a_new_scene_is_saved_as_swept() {
    let Some(mut desktop) = Desktop::start() else { return };
    let at = open(&mut desktop, "");
    desktop.keys("ctrl+n n");
    [at(-4.0, 0.0), at(0.0, 3.0), at(4.0, 0.0)].into_iter().for_each(|corner| desktop.click(corner));
    desktop.keys("Escape ctrl+s Return");
    assert_eq!(saved(&desktop, "untitled.toml", |_| true).reflectors[0].points().len(), 3);
    assert!(desktop.read("untitled.toml").contains("best_model = \"swept\""));
}
