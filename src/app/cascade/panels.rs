//! The figures around the board: the score, the chain, the balls and the pegs that are left.

use egui::{Align2, Area, Id, LayerId, Painter, Pos2, Rect, Stroke, pos2, vec2};

use super::layout::Layout;
use super::lettering::{heavy, prose};
use crate::app::board_picture::{MARKED, grouped, power_color};
use crate::app::device::Device;
use crate::app::feel::decay;
use crate::app::style::color32;
use crate::app::{Frame, Key, hud};
use crate::draw::{Color, palette};
use crate::game::cascade::{Power, Round};

/// What the player asks of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Back,
    Retry,
    Next,
    CopyLink,
}

#[derive(Default)]
pub struct Panels {
    /// The score as shown, which runs after the true one.
    points: f64,
}

impl Panels {
    /// `faded` runs from 0 to 1 as a close-up takes over the window.
    pub fn show(
        &mut self,
        frame: &Frame<'_>,
        layout: &Layout,
        round: &Round,
        title: &str,
        faded: f64,
    ) -> Option<Request> {
        let points = round.score().points as f64;
        self.points = points + (self.points - points) * decay(9.0, frame.dt);
        let [first, second] = layout.panels.map(|panel| {
            let mut painter = frame.egui.layer_painter(LayerId::background()).with_clip_rect(panel.expand(4.0));
            painter.set_opacity((1.0 - 2.0 * faded).max(0.0) as f32);
            painter
        });
        let [one, other] = layout.panels;
        if layout.has_columns {
            let title = heavy(
                &first,
                one.min + vec2(0.0, 58.0),
                Align2::LEFT_TOP,
                title,
                title_size(title, one.width()),
                palette::TEXT,
            );
            let about = prose(
                &first,
                title.left_bottom() + vec2(0.0, 6.0),
                one.width(),
                &round.board().scene().description,
                palette::MUTED,
            );
            let pitch = (one.height() / 6.0).clamp(72.0, 104.0);
            let row = |panel: Rect, y: f32| Rect::from_min_size(pos2(panel.left(), y), vec2(panel.width(), pitch));
            self.score(&first, row(one, about.bottom() + 0.25 * pitch), round);
            chain(&first, row(one, about.bottom() + 1.25 * pitch), round);
            marked(&second, row(other, other.top() + 8.0), round);
            balls(&second, row(other, other.top() + 8.0 + pitch), round);
            advice(&second, pos2(other.left(), other.top() + 16.0 + 2.0 * pitch), other.width(), round, frame.device());
        } else {
            heavy(
                &first,
                one.center_top() + vec2(0.0, 22.0),
                Align2::CENTER_CENTER,
                title,
                title_size(title, one.width() - 170.0),
                palette::TEXT,
            );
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
        buttons(frame, layout)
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

fn title_size(title: &str, width: f32) -> f32 {
    (1.75 * width / title.chars().count().max(1) as f32).clamp(14.0, 28.0)
}

/// A caption over a large figure. Returns the space that the figure takes.
fn figure(painter: &Painter, place: Rect, caption: &str, value: &str, color: Color) -> Rect {
    painter.text(place.min, Align2::LEFT_TOP, caption, egui::FontId::proportional(12.0), color32(palette::MUTED));
    heavy(painter, place.min + vec2(0.0, 14.0), Align2::LEFT_TOP, value, figure_size(place), color)
}

fn figure_size(place: Rect) -> f32 {
    (0.42 * place.height()).max(28.0)
}

/// The line under a [`figure`].
fn underline(place: Rect) -> Rect {
    Rect::from_min_size(place.min + vec2(0.0, 20.0 + 1.15 * figure_size(place)), vec2(place.width(), 6.0))
}

fn meter(painter: &Painter, place: Rect, share: f64, color: Color) {
    let line = underline(place);
    painter.rect_filled(line, 3.0, color32(Color::WHITE.faded(0.1)));
    painter.rect_filled(line.with_max_x(line.left() + line.width() * share as f32), 3.0, color32(color));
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

/// A row of beads under a [`figure`]. One with no colour is hollow.
fn beads(painter: &Painter, place: Rect, count: u32, color: impl Fn(u32) -> Option<Color>) {
    let line = underline(place);
    let pitch = (line.width() / count as f32).min(20.0);
    for nth in 0..count {
        let center = line.left_center() + vec2(pitch * (nth as f32 + 0.4), 2.0);
        match color(nth) {
            Some(color) => painter.circle_filled(center, 0.38 * pitch, color32(color)),
            None => painter.circle_stroke(center, 0.33 * pitch, Stroke::new(1.0, color32(Color::WHITE.faded(0.2)))),
        };
    }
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

fn buttons(frame: &Frame<'_>, layout: &Layout) -> Option<Request> {
    let panel = layout.panels[0];
    let corners = [
        ("Back", "Esc", Key::Escape, Request::Back, Align2::LEFT_TOP),
        ("Retry", "R", Key::R, Request::Retry, Align2::RIGHT_TOP),
    ];
    corners.into_iter().fold(None, |request, (label, name, key, asks, corner)| {
        let area = Area::new(Id::new(("cascade", label))).pivot(corner).fixed_pos(corner.pos_in_rect(&panel));
        let clicked = area
            .show(frame.egui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                hud::button(ui, label, name).clicked()
            })
            .inner;
        request.or((clicked || frame.input.pressed(key)).then_some(asks))
    })
}
