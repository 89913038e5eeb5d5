//! Wiring a table by finger and by mouse, with no window.

use glam::DVec2;

use crate::app::window::rig::{DESKTOP, Rig};
use crate::app::{Button, InputEvent, Key, Modifiers, Route};
use crate::scene::Scene;
use crate::workbench::Source;

const PHONES: [[f32; 2]; 3] = [[390.0, 664.0], [320.0, 480.0], [750.0, 342.0]];

/// A zone on each side of the arena, so large that a finger finds it on any screen.
const HALVES: &str = "play = {}
zone = [{ name = 'west', center = [-9, 0], size = [14, 18] }, { name = 'east', center = [9, 0], size = [14, 18] }]
";

fn sandbox(text: &str, size: [f32; 2]) -> Rig {
    let mut rig = Rig::open("", size);
    rig.go(Route::Sandbox(Box::new(Source::unsaved(Scene::from_toml(text, "table").unwrap()).into())));
    rig
}

fn drag(rig: &mut Rig, from: DVec2, to: DVec2) {
    let (button, modifiers) = (Button::Left, Modifiers::default());
    rig.send(vec![InputEvent::Moved { at: from, by: from }, InputEvent::Pressed { button, at: from, modifiers }]);
    rig.send(vec![InputEvent::Moved { at: to, by: to - from }]);
    rig.send(vec![InputEvent::Released { button, at: to, modifiers }]);
    rig.wait(0.2);
}

#[test]
fn a_finger_draws_a_wire_changes_it_and_deletes_it() {
    for size in PHONES {
        let mut rig = sandbox(HALVES, size);
        let screen = DVec2::new(size[0].into(), size[1].into());
        rig.key(Key::S);
        drag(&mut rig, screen * DVec2::new(0.4, 0.5), screen * DVec2::new(0.7, 0.5));
        rig.assert_fits("a picked wire");
        rig.click("Details");
        rig.wait(0.2);
        assert!(rig.shows("Reaction") && rig.shows("entered") && rig.shows("west"), "{size:?}: {:?}", rig.words());
        rig.assert_fits("its fields");
        rig.click("entered");
        rig.click("start");
        assert!(rig.shows("start") && !rig.shows("west"), "{size:?}: {:?}", rig.words());
        rig.key(Key::Delete);
        rig.wait(0.2);
        assert!(!rig.shows("Wires") && !rig.shows("Reaction"), "{size:?}: {:?}", rig.words());
    }
}

#[test]
fn a_card_shows_only_the_keys_that_its_wire_uses() {
    let mut rig = sandbox(&format!("{HALVES}reaction = [{{ when = 'start', do = 'win' }}]"), DESKTOP);
    rig.click("Wires");
    rig.click("At the start, win.");
    rig.wait(0.2);
    assert!(rig.shows("Delay") && !rig.shows("Every") && !rig.shows("Offset") && rig.shows("Won"), "{:?}", rig.words());
    rig.click("win");
    rig.click("off");
    assert!(rig.shows("At the start, switch “west” off.") && !rig.shows("Amount"), "{:?}", rig.words());
}

#[test]
fn no_tag_takes_the_click_of_a_piece_that_the_player_works() {
    let table = "reflector = [{ name = 'paddle', shape = 'box', center = [0, 0], size = [4, 0.5] }]
        zone = [{ name = 'drain', center = [0, -1.2], size = [30, 1] }]
        control = [{ kind = 'follow', piece = 'paddle', offset = [9, 0] }]
        reaction = [{ when = 'entered', of = 'drain', do = 'lose' }]";
    let mut rig = sandbox(table, DESKTOP);
    rig.click_at(egui::pos2(675.0, 366.0));
    rig.wait(0.2);
    assert!(rig.shows("The pointer leads “paddle”.") && !rig.shows("Every"), "{:?}", rig.words());
}

#[test]
fn a_loose_wire_is_shown_as_a_problem() {
    let mut rig = sandbox(&format!("{HALVES}reaction = [{{ when = 'entered', of = 'wets', do = 'score' }}]"), DESKTOP);
    rig.click("1 loose");
    assert!(rig.shows("No zone is called “wets”"), "{:?}", rig.words());
}

#[test]
fn a_table_is_played_once_it_has_a_ball() {
    let mut rig = sandbox(HALVES, DESKTOP);
    rig.key(Key::T);
    rig.wait(0.2);
    assert!(rig.shows("add a ball"), "{:?}", rig.words());
    for size in PHONES {
        let mut rig = sandbox(&format!("{HALVES}missile = [{{ position = [0, 0], velocity = [1, 0] }}]"), size);
        rig.assert_fits("the strip");
        rig.click("Play");
        rig.wait(0.2);
        assert!(!rig.shows("Shoot"), "{size:?}: {:?}", rig.words());
    }
}

#[test]
fn a_scene_that_names_no_model_plays_under_swept_from_its_first_control() {
    let mut rig = sandbox("reflector = [{ center = [0, 0], radius = 3 }]", DESKTOP);
    rig.click_at(egui::pos2(660.0, 360.0));
    rig.wait(0.2);
    rig.click("Add a control");
    rig.wait(0.2);
    assert!(rig.shows("This plays under swept, and no longer trigger."), "{:?}", rig.words());
}
