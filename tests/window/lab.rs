//! The lab, from the first screen to a saved report.

use crate::Desktop;
use crate::comparison::shows_a_diagram;

const LAB_BUTTON: [i32; 2] = [1105, 18];
/// Inside the verdict's card, clear of its words.
const VERDICT: [i32; 2] = [322, 80];
const ENGINES: [i32; 2] = [150, 201];
const FAN: [i32; 2] = [470, 320];
const NORMAL_SWITCH: [i32; 2] = [21, 572];

/// Waits for the verdict's card to turn green for yes, or red for no.
fn await_verdict(desktop: &Desktop, yes: bool) {
    desktop.wait_for("the verdict", || {
        let [red, green, _] = desktop.screenshot().at(VERDICT);
        if yes { green > red + 15 } else { red > green + 10 }.then_some(())
    });
}

#[test]
fn one_click_gives_a_no_and_a_remedy_turns_it_to_a_yes() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.launch("");
    desktop.click(LAB_BUTTON);
    await_verdict(&desktop, false);

    assert!(!shows_a_diagram(&desktop));
    desktop.click(FAN);
    desktop.wait_for("the worst shot", || shows_a_diagram(&desktop).then_some(()));
    desktop.keys("Escape");

    desktop.click(NORMAL_SWITCH);
    await_verdict(&desktop, true);
    desktop.keys("ctrl+s Return");
    assert!(desktop.read("bounce-report.html").contains("Yes: trigger+normal is good enough up to a speed of 800."));

    // Esc closes the list and not the lab, and the lab comes back as it was left.
    desktop.click(ENGINES);
    desktop.keys("Escape");
    await_verdict(&desktop, true);
    desktop.keys("Escape x");
    await_verdict(&desktop, true);
}

#[test]
fn a_link_sets_the_numbers() {
    let Some(mut desktop) = Desktop::start() else { return };
    // Safe if the rule runs in the tick of the overlap, but not if it is a tick late.
    for (engine, yes) in [("godot-area", true), ("godot", false)] {
        desktop.launch(&format!("play #lab&engine={engine}&speed=120"));
        await_verdict(&desktop, yes);
    }
}
