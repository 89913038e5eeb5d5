//! The figures around the board: the score, the chain, the balls and the pegs that are left.

use egui::{Align2, Painter, Pos2, Rect, pos2, vec2};

use crate::app::board_picture::{MARKED, power_color};
use crate::app::device::Device;
use crate::app::feel::decay;
use crate::app::shell::Layout;
use crate::app::shell::lettering::{beads, figure, figure_size, grouped, heavy, meter, prose};
use crate::app::style::color32;
use crate::app::{Frame, hud};
use crate::draw::palette;
use crate::game::cascade::{Power, Round};

/// The least widths of the columns, and the heights of the bands.
pub const COLUMNS: [f32; 2] = [158.0; 2];
pub const BANDS: [f32; 2] = [64.0, 114.0];

#[derive(Default)]
pub struct Panels {
    /// The score as shown, which runs after the true one.
    points: f64,
}

impl Panels {
    /// `faded` runs from 0 to 1 as a close-up takes over the window.
    pub fn show(&mut self, frame: &Frame<'_>, layout: &Layout, round: &Round, faded: f64) {
        let points = round.score().points as f64;
        self.points = points + (self.points - points) * decay(9.0, frame.dt);
        let ([first, second], [one, other]) = (layout.painters(frame.egui, faded), layout.panels);
        if layout.has_columns {
            // A low window has no room for the description.
            let words = if one.height() < 220.0 { "" } else { &round.board().scene().description };
            let about = prose(&first, one.min, one.width(), words, palette::MUTED);
            let pitch = (other.height() / 6.0).clamp(68.0, 104.0);
            let row = |panel: Rect, y: f32| Rect::from_min_size(pos2(panel.left(), y), vec2(panel.width(), pitch));
            self.score(&first, row(one, about.bottom() + 0.25 * pitch), round);
            chain(&first, row(one, about.bottom() + 1.25 * pitch), round);
            marked(&second, row(other, other.top() + 8.0), round);
            balls(&second, row(other, other.top() + 8.0 + pitch), round);
            advice(&second, pos2(other.left(), other.top() + 16.0 + 2.0 * pitch), other.width(), round, frame.device());
        } else {
            let halves = |panel: Rect, y: f32| {
                let size = vec2(panel.width() / 2.0 - 16.0, 60.0);
                [panel.left() + 6.0, panel.center().x + 10.0].map(|x| Rect::from_min_size(pos2(x, y), size))
            };
            let ([left, right], [below_left, below_right]) =
                (halves(one, one.bottom() - 60.0), halves(other, other.top() + 2.0));
            self.score(&first, left, round);
            chain(&first, right, round);
            marked(&second, below_left, round);
            balls(&second, below_right, round);
            let at = below_left.left_bottom() + vec2(0.0, 10.0);
            let (width, about) = (other.width() - 12.0, &round.board().scene().description);
            // The description gives way to news of a power, and the controls show if there is room.
            let has_power = !round.powers().is_empty();
            let next = if has_power {
                at
            } else {
                prose(&second, at, width, about, palette::TEXT).left_bottom() + vec2(0.0, 4.0)
            };
            if has_power || other.bottom() - next.y > 36.0 {
                advice(&second, next, width, round, frame.device());
            }
        }
    }

    fn score(&self, painter: &Painter, place: Rect, round: &Round) {
        let goal = round.board().table().score;
        let share = (self.points / f64::from(goal.max(1))).min(1.0);
        figure(painter, place, "SCORE", &grouped(self.points.round() as u64), palette::TEXT);
        let goal = painter.text(
            place.right_top(),
            Align2::RIGHT_TOP,
            grouped(goal.into()),
            egui::FontId::proportional(12.0),
            color32(palette::MUTED),
        );
        hud::star(painter, goal.left_center() - vec2(9.0, 0.0), 6.0, share >= 1.0);
        meter(painter, place, share, palette::AMBER);
    }
}

fn chain(painter: &Painter, place: Rect, round: &Round) {
    let score = round.score();
    let color = palette::TEXT.mixed(palette::YELLOW, f64::from(score.multiplier() - 1) / 2.0);
    let value = figure(painter, place, "CHAIN", &score.chain.to_string(), color);
    let multiplier = format!("×{}", score.multiplier());
    heavy(
        painter,
        pos2(place.right(), value.center().y),
        Align2::RIGHT_CENTER,
        &multiplier,
        0.75 * figure_size(place),
        color,
    );
    meter(painter, place, score.towards_next(), palette::YELLOW);
}

fn marked(painter: &Painter, place: Rect, round: &Round) {
    figure(painter, place, "ORANGE PEGS", &round.marked_left().to_string(), MARKED);
    beads(painter, place, round.board().marked(), |nth| (nth < round.marked_left()).then_some(MARKED));
}

fn balls(painter: &Painter, place: Rect, round: &Round) {
    let left = round.balls_left();
    let (caption, color) =
        if left == 1 && round.is_ready() { ("LAST BALL", palette::BAD) } else { ("BALLS", palette::TEXT) };
    figure(painter, place, caption, &left.to_string(), color);
    // The next to go is on the right.
    let color = |nth: u32| round.powers().get((left - 1 - nth) as usize).map_or(palette::TEXT, |&it| power_color(it));
    beads(painter, place, left.max(round.board().gun().volleys), |nth| (nth < left).then(|| color(nth)));
}

/// What the next ball does, or else how to play.
fn advice(painter: &Painter, at: Pos2, width: f32, round: &Round, device: Device) {
    // The card takes its place.
    if round.is_over() {
        return;
    }
    let Some(&power) = round.powers().front() else {
        let words = device.say(
            "Point and click, or use ← → and Space. Hold F to hurry a ball.",
            "Drag to aim, and let go to drop. Hold to hurry a ball.",
        );
        prose(painter, at, width, words, palette::MUTED);
        return;
    };
    let (name, about) = match power {
        Power::Bolt => ("Next ball: Bolt", "So fast that it goes through things."),
        Power::Orbit => ("Next ball: Orbit", "It whirls round the first two pegs that it meets."),
        Power::Split => ("Next ball: Split", "Three balls that disagree about bouncing."),
    };
    let name = heavy(painter, at, Align2::LEFT_TOP, name, 18.0, power_color(power));
    prose(painter, name.left_bottom() + vec2(0.0, 2.0), width, about, palette::TEXT);
}
