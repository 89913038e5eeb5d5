//! The window itself: opening, drawing and moving the view.

use std::process::Command;

use crate::Desktop;

#[test]
fn with_no_display_it_points_to_the_headless_commands() {
    for display in ["", "no-such-display"] {
        let mut carom = Command::new(env!("CARGO_BIN_EXE_carom"));
        let output = carom.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            message.contains("display") && message.contains("carom run") && !message.contains("panicked"),
            "{message}"
        );
    }
}

/// The middle and the area of what is green on the screen.
pub fn green_patch(desktop: &Desktop) -> ([f64; 2], f64) {
    let pixels = desktop.screenshot().find(|[red, green, blue]| green > 150 && green - 5 > red.max(blue));
    let area = pixels.len() as f64;
    ([0, 1].map(|axis| pixels.iter().map(|pixel| f64::from(pixel[axis])).sum::<f64>() / area), area)
}

#[test]
fn the_right_button_pans_and_the_wheel_zooms_about_the_pointer() {
    let Some(mut desktop) = Desktop::start() else { return };
    desktop.write("ball.toml", "missile = [{ position = [0, 0], velocity = [0, 0], radius = 2, layer = 'green' }]");
    desktop.launch("play ball.toml");
    let ([x, y], area) = desktop.wait_for("the ball", || Some(green_patch(&desktop)).filter(|patch| patch.1 > 5000.0));

    desktop.xdotool("mousemove 400 300 mousedown 3 mousemove 460 340 mouseup 3");
    let (panned, _) = green_patch(&desktop);
    assert!((panned[0] - x - 60.0).abs() < 1.0 && (panned[1] - y - 40.0).abs() < 1.0, "{panned:?} from {x}, {y}");

    desktop.xdotool(&format!("mousemove {:.0} {:.0} click 4 click 4", panned[0], panned[1]));
    let (zoomed, larger) = green_patch(&desktop);
    assert!((zoomed[0] - panned[0]).abs() < 1.5 && (zoomed[1] - panned[1]).abs() < 1.5, "{zoomed:?} from {panned:?}");
    assert!(((larger / area).sqrt() - 1.15 * 1.15).abs() < 0.02, "{larger} from {area}");
}
