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

/// What a screen has to say beside the figures.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub title: &'a str,
    pub about: &'a str,
    /// It comes before news of a power, and how to play.
    pub hint: Option<&'a str>,
}

#[derive(Default)]
pub struct Panels {
    /// The score as shown, which runs after the true one.
    points: Option<f64>,
}

impl Panels {
    /// Shows these `points` and this many `balls_left`, and returns the room that is left.
    /// `faded` runs from 0 to 1 as a close-up takes over the window.
    pub fn show(
        &mut self,
        frame: &Frame<'_>,
        layout: &Layout,
        round: &Round,
        (points, balls_left): (u64, u32),
        Words { about, hint, .. }: Words<'_>,
        faded: f64,
    ) -> (Painter, Rect) {
        let shown = self.points.unwrap_or(points as f64);
        self.points = Some(points as f64 + (shown - points as f64) * decay(9.0, frame.dt));
        let ([first, second], [one, other]) = (layout.painters(frame.egui, faded), layout.panels);
        if layout.has_columns {
            // A low window has no room for the description.
            let words = if one.height() < 220.0 { "" } else { about };
            let about = prose(&first, one.min, one.width(), words, palette::MUTED);
            let pitch = (other.height() / 6.0).clamp(68.0, 104.0);
            let row = |panel: Rect, y: f32| Rect::from_min_size(pos2(panel.left(), y), vec2(panel.width(), pitch));
            self.score(&first, row(one, about.bottom() + 0.25 * pitch), round);
            chain(&first, row(one, about.bottom() + 1.25 * pitch), round);
            marked(&second, row(other, other.top() + 8.0), round);
            balls(&second, row(other, other.top() + 8.0 + pitch), round, balls_left);
            let at = pos2(other.left(), other.top() + 16.0 + 2.0 * pitch);
            advice(&second, at, other.width(), round, hint, frame.device());
            (first, one.with_min_y(about.bottom() + 2.25 * pitch))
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
            balls(&second, below_right, round, balls_left);
            let at = below_left.left_bottom() + vec2(0.0, 10.0);
            let width = other.width() - 12.0;
            // The description gives way to news, and the controls show if there is room.
            let has_news = hint.is_some() || !round.powers().is_empty();
            let mut next = if has_news {
                at
            } else {
                prose(&second, at, width, about, palette::TEXT).left_bottom() + vec2(0.0, 4.0)
            };
            if has_news || other.bottom() - next.y > 36.0 && round.board().rules().target.is_none() {
                next.y = advice(&second, next, width, round, hint, frame.device()) + 4.0;
            }
            (second, Rect::from_min_max(next, other.max))
        }
    }

    /// Beside it is the score that wins a run's board, or that earns a star.
    fn score(&self, painter: &Painter, place: Rect, round: &Round) {
        let (points, target) = (self.points.unwrap_or(0.0).round(), round.board().rules().target);
        let goal = target.unwrap_or(round.board().table().score.into());
        let share = (points / goal.max(1) as f64).min(1.0);
        figure(painter, place, "SCORE", &grouped(points as u64), palette::TEXT);
        let color = if target.is_some() && share >= 1.0 { palette::GOOD } else { palette::AMBER };
        if target.is_some() {
            heavy(
                painter,
                place.right_top() - vec2(0.0, 2.0),
                Align2::RIGHT_TOP,
                &format!("reach {}", grouped(goal)),
                15.0,
                color,
            );
        } else {
            let font = egui::FontId::proportional(12.0);
            let goal = painter.text(place.right_top(), Align2::RIGHT_TOP, grouped(goal), font, color32(palette::MUTED));
            hud::star(painter, goal.left_center() - vec2(9.0, 0.0), 6.0, share >= 1.0);
        }
        meter(painter, place, share, color);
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

fn balls(painter: &Painter, place: Rect, round: &Round, left: u32) {
    let (caption, color) =
        if left == 1 && round.is_ready() { ("LAST BALL", palette::BAD) } else { ("BALLS", palette::TEXT) };
    figure(painter, place, caption, &left.to_string(), color);
    // The next to go is on the right.
    let color = |nth: u32| round.powers().get((left - 1 - nth) as usize).map_or(palette::TEXT, |&it| power_color(it));
    beads(painter, place, left.max(round.board().balls()), |nth| (nth < left).then(|| color(nth)));
}

/// A `hint`, or what the next ball does, or else how to play. Returns the y at which it ends.
fn advice(painter: &Painter, at: Pos2, width: f32, round: &Round, hint: Option<&str>, device: Device) -> f32 {
    // The card takes its place.
    if round.is_over() {
        return at.y;
    }
    if let Some(hint) = hint {
        return prose(painter, at, width, hint, palette::TEXT).bottom();
    }
    let Some(&power) = round.powers().front() else {
        let words = device.say(
            "Point and click, or use ← → and Space. Hold F to hurry a ball.",
            "Drag to aim, and let go to drop. Hold to hurry a ball.",
        );
        return prose(painter, at, width, words, palette::MUTED).bottom();
    };
    let (name, about) = match power {
        Power::Bolt => ("Next ball: Bolt", "So fast that it goes through things."),
        Power::Orbit => ("Next ball: Orbit", "It whirls round the first two pegs that it meets."),
        Power::Split => ("Next ball: Split", "Three balls that disagree about bouncing."),
    };
    let name = heavy(painter, at, Align2::LEFT_TOP, name, 18.0, power_color(power));
    prose(painter, name.left_bottom() + vec2(0.0, 2.0), width, about, palette::TEXT).bottom()
}
