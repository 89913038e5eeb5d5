//! The words round a level: its title, its lesson, its rules and how to play.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, FontId, Painter, Rect, vec2};
use glam::DVec2;

use super::round::Player;
use super::{Controller, Hint, Puzzle};
use crate::app::device::Device;
use crate::app::shell::{Framing, Layout};
use crate::app::style::color32;
use crate::app::{Frame, hud};
use crate::draw::{Color, palette};
use crate::game::puzzle::{Ending, Stars};
use crate::scene::Scene;

/// The share of the arena's size that is shown round it, for its rails.
const RAILS: f64 = 0.026;
/// In points: of a line of small print, and from one small star to the next.
const LINE_HEIGHT: f32 = 17.0;
const STAR_PITCH: f32 = 17.0;

pub fn framing(scene: &Scene, device: Device) -> Framing {
    let (columns, bands) = match device.is_compact || device.is_upright {
        true => ([236.0, 0.0], [40.0, 2.0 * LINE_HEIGHT + 8.0]),
        false => ([310.0, 0.0], [26.0, LINE_HEIGHT + 10.0]),
    };
    let view = scene.arena.bounds().grown(RAILS * scene.arena.size.min_element());
    Framing { view, may_turn: scene.gravity == DVec2::ZERO, takes_all_presses: false, columns, bands }
}

pub fn show(puzzle: &Puzzle, frame: &mut Frame<'_>, layout: &Layout) {
    let (faded, device) = (puzzle.close_up.depth(), layout.device);
    let best = puzzle.subject.key().filter(|_| frame.profile.is_saved()).map(|key| frame.profile.progress().stars(key));
    let ([first, second], [one, other]) = (layout.painters(frame.egui, faded), layout.panels);
    layout.show_title(frame.egui, &puzzle.subject.title(), faded);

    let (words, color) = lesson(puzzle);
    let is_wide = !(layout.has_columns || device.is_compact || device.is_upright);
    let small_print = match advice(puzzle, device, best) {
        "" => rules(puzzle),
        advice => [&rules(puzzle), advice].join(if is_wide { "  ·  " } else { "\n" }),
    };
    if layout.has_columns {
        let size = if device.is_compact { 14.0 } else { 17.0 };
        let lesson = paragraph(&first, one, Align2::LEFT_TOP, (words, size, color));
        let rest = one.with_min_y(lesson.bottom() + 8.0);
        let print = paragraph(&first, rest, Align2::LEFT_TOP, (&small_print, 13.0, palette::MUTED));
        if one.bottom() - print.bottom() > 24.0 {
            stars(&first, print.left_bottom() + vec2(STAR_PITCH / 2.0, 14.0), best);
        }
    } else {
        paragraph(&first, one, Align2::CENTER_BOTTOM, (words, if is_wide { 17.0 } else { 14.0 }, color));
        paragraph(&second, other, Align2::CENTER_TOP, (&small_print, 13.0, palette::MUTED));
    }
    if is_wide {
        let painter = layout.title_painter(frame.egui, faded);
        stars(&painter, layout.title.right_center() - vec2(3.0 * STAR_PITCH, 0.0), best);
        let at = layout.title.left_center() + vec2(STAR_PITCH, 0.0);
        painter.text(at, Align2::LEFT_CENTER, angle(puzzle), FontId::proportional(15.0), color32(palette::MUTED));
    }
}

/// As many lines of it as fit in `room`, if any do. Returns the space that it takes.
fn paragraph(painter: &Painter, room: Rect, anchor: Align2, (words, size, color): (&str, f32, Color)) -> Rect {
    let font = FontId::proportional(size);
    let max_rows = ((room.height() + 2.0) / painter.fonts(|fonts| fonts.row_height(&font))) as usize;
    let wrap = TextWrapping { max_width: room.width(), max_rows, ..TextWrapping::default() };
    let job = LayoutJob { wrap, halign: anchor.x(), ..LayoutJob::simple(words.into(), font, color32(color), 0.0) };
    let galley = painter.layout_job(job);
    let rect = anchor.align_size_within_rect(galley.size(), room);
    painter.galley(if anchor.x() == Align::Center { rect.center_top() } else { rect.min }, galley, color32(color));
    rect
}

/// The most that the level has earned, if that is saved.
fn stars(painter: &Painter, first: egui::Pos2, best: Option<u8>) {
    for (star, best) in (0..Stars::MAX).zip(best.into_iter().cycle()) {
        hud::star(painter, first + vec2(STAR_PITCH * f32::from(star), 0.0), 8.0, star < best);
    }
}

/// Of the gun or the piece in hand.
fn angle(puzzle: &Puzzle) -> String {
    let angle = match &puzzle.controller {
        Controller::Aiming(aiming) => Some(aiming.aim().angle),
        Controller::Placing(placing) => placing.pieces[placing.chosen].map(|piece| piece.angle % 180.0),
    };
    angle.map_or(String::new(), |angle| format!("{angle:.1}°"))
}

fn rules(puzzle: &Puzzle) -> String {
    let (level, count) =
        (&puzzle.subject.level, |count: u32, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    let par = count(level.goal().par, if level.is_aimed() { "shot" } else { "piece" });
    format!("Par: {par}  ·  A shot lasts {}", count(level.goal().bounces, "bounce"))
}

fn lesson(puzzle: &Puzzle) -> (&str, Color) {
    let (level, round) = (&puzzle.subject.level, &puzzle.round);
    let is_misplaced =
        matches!(&puzzle.controller, Controller::Placing(placing) if placing.misplaced(level).next().is_some());
    match &puzzle.hint {
        _ if matches!(round.player, Player::Ghost(_)) => ("Watch the ghost. Then it is your turn.", palette::VIOLET),
        _ if round.player.script().is_some() || round.is_winning() => (&level.scene().description, palette::TEXT),
        _ if round.attempt.ending() == Some(Ending::Lost) => ("Missed. Setting up again.", palette::BAD),
        _ if is_misplaced => ("A crossed-out piece is too close to something, and does not count.", palette::BAD),
        Hint::Hidden => (&level.scene().description, palette::TEXT),
        Hint::Words if level.goal().hint.is_empty() => ("This level has no hint.", palette::MUTED),
        Hint::Words => (&level.goal().hint, palette::VIOLET),
        Hint::Solution(_) if !level.is_aimed() => ("Your turn. The pieces are in place: launch.", palette::VIOLET),
        Hint::Solution(_) if level.timing_matters() => {
            ("Your turn. Fire as the ring closes on the gun.", palette::VIOLET)
        }
        Hint::Solution(guide) if guide.plan.shots.len() > 1 => {
            ("Your turn. Fire along the dotted paths, one shot at a time.", palette::VIOLET)
        }
        Hint::Solution(_) => ("Your turn. Fire along the dotted path.", palette::VIOLET),
    }
}

fn advice(puzzle: &Puzzle, device: Device, best: Option<u8>) -> &'static str {
    let warns = matches!(puzzle.hint, Hint::Words) && puzzle.subject.has_solution() && best != Some(Stars::MAX);
    match (&puzzle.controller, &puzzle.round.player) {
        (_, Player::Friend(_)) => "This is a shared shot. Watching earns no stars.",
        (_, Player::Ghost(_)) => "",
        _ if puzzle.round.is_winning() => "",
        (_, Player::User) if warns => "After “Show me”, two stars is the most for a day.",
        (Controller::Aiming(_), _) => {
            device.say("Point and click to fire. Shift turns finely.", "Drag to aim, and let go to fire.")
        }
        (Controller::Placing(placing), _) if placing.pieces.iter().all(Option::is_none) => {
            device.say("Click the field to put a piece there.", "Tap the field to put a piece there.")
        }
        (Controller::Placing(_), _) => "Drag a piece to move it, or a knob to turn it.",
    }
}
