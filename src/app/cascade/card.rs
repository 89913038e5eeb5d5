//! The card at the end of a round. It keeps to one side, so that the finished picture shows.

use egui::{Align2, Area, Id, Sense, Ui, vec2};

use super::layout::Layout;
use super::lettering::heavy;
use super::panels::Request;
use crate::app::board_picture::{MARKED, grouped};
use crate::app::feel::ease_out;
use crate::app::hud::{self, text};
use crate::app::{Frame, Key};
use crate::draw::{Color, palette};
use crate::game::cascade::{Round, SPARE_BALL, Stars};
use crate::game::{Cue, CueKind};

/// Seconds from a win to its card, and from a loss.
const DELAYS: (f64, f64) = (2.4, 0.5);
/// Seconds from one star to the next.
const STAR_GAP: f64 = 0.3;
const WIDTH: f32 = 280.0;

pub struct Outcome {
    /// The best score before this one.
    best: Option<u64>,
    is_unsaved: bool,
    /// Seconds since the round ended, and since the card came up.
    age: f64,
    shown_for: f64,
    is_copied: bool,
}

impl Outcome {
    pub fn new(best: Option<u64>, is_unsaved: bool) -> Self {
        Self { best, is_unsaved, age: 0.0, shown_for: 0.0, is_copied: false }
    }

    /// Brings the card up at once.
    pub fn hurry(&mut self) {
        self.age = self.age.max(DELAYS.0);
    }

    pub fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout, round: &Round, has_next: bool) -> Option<Request> {
        let stars = round.stars();
        self.age += frame.dt;
        if self.age < if stars.is_some() { DELAYS.0 } else { DELAYS.1 } {
            return None;
        }
        let (before, is_settled) = (self.stars_shown(stars), self.shown_for > STAR_GAP);
        self.shown_for += frame.dt;
        if self.stars_shown(stars) > before {
            let chain = 8 + 2 * u32::from(before);
            frame.profile.play(&[Cue::at(glam::DVec2::ZERO, CueKind::Popped { chain, marked: true })]);
        }
        let main = match (stars, has_next) {
            (None, _) => ("Try again", Request::Retry),
            (_, true) => ("Next", Request::Next),
            _ => ("Done", Request::Back),
        };
        let window = frame.egui.screen_rect();
        let (anchor, offset, width) = if layout.has_columns {
            let left = layout.panels[1].left() - 12.0;
            let width = (window.right() - left - 34.0).clamp(220.0, WIDTH);
            (Align2::RIGHT_CENTER, vec2((left + width + 26.0 - window.right()).min(-8.0), 0.0), width)
        } else {
            (Align2::CENTER_BOTTOM, vec2(0.0, -8.0), (window.width() - 42.0).min(1.3 * WIDTH))
        };
        let card = Area::new(Id::new("cascade card")).anchor(anchor, offset).show(frame.egui, |ui| {
            ui.set_opacity(ease_out(self.shown_for / STAR_GAP) as f32);
            egui::Frame::window(ui.style()).inner_margin(12).show(ui, |ui| {
                ui.set_width(width);
                ui.vertical_centered(|ui| {
                    match stars {
                        Some(stars) => self.win(ui, round, stars),
                        None => loss(ui, round),
                    }
                    self.buttons(ui, main)
                })
            })
        });
        let by_key = [Key::Enter, Key::Space].into_iter().any(|key| frame.input.pressed(key));
        card.inner.inner.inner.or(by_key.then_some(main.1)).filter(|_| is_settled)
    }

    fn stars_shown(&self, stars: Option<Stars>) -> u8 {
        stars.filter(|_| !self.is_unsaved).map_or(0, |stars| stars.count().min((self.shown_for / STAR_GAP) as u8))
    }

    fn win(&self, ui: &mut Ui, round: &Round, stars: Stars) {
        let (points, spare) = (round.score().points, round.balls_left());
        let headline = if self.best.is_some_and(|best| points > best) { "New best" } else { "Cleared" };
        heading(ui, &format!("{headline}: {}", grouped(points)), palette::TEXT);
        let reasons = [
            (true, "Every\norange peg".into()),
            (stars.thrifty, format!("{} balls\nto spare", Stars::SPARE_BALLS)),
            (stars.high_scoring, format!("{}\npoints", grouped(round.board().table().score.into()))),
        ];
        let mut to_light = self.stars_shown(Some(stars));
        ui.columns(reasons.len(), |columns| {
            for (ui, (is_earned, reason)) in columns.iter_mut().zip(reasons) {
                let is_lit = is_earned && to_light > 0;
                to_light -= u8::from(is_lit);
                ui.vertical_centered(|ui| {
                    let (rect, _) = ui.allocate_exact_size(vec2(44.0, 40.0), Sense::hover());
                    hud::star(ui.painter(), rect.center(), 20.0, is_lit);
                    ui.label(text(reason, 12.0, if is_lit { palette::TEXT } else { palette::MUTED }));
                });
            }
        });
        let mut facts = vec![format!("Longest chain {}", round.score().longest_chain)];
        facts.extend((spare > 0).then(|| format!("spare balls +{}", grouped(SPARE_BALL * u64::from(spare)))));
        facts.extend(self.best.filter(|&best| best >= points).map(|best| format!("best {}", grouped(best))));
        ui.label(text(facts.join(", "), 13.0, palette::MUTED));
        if self.is_unsaved {
            ui.label(text("Not saved: storage is full or locked.", 13.0, palette::BAD));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, (label, main): (&str, Request)) -> Option<Request> {
        ui.add_space(2.0);
        let is_main = hud::main_button(ui, label, "Enter", ui.available_width()).clicked();
        let other =
            if main == Request::Retry { ("Back", "Esc", Request::Back) } else { ("Again", "R", Request::Retry) };
        let copy = if self.is_copied { "Copied" } else { "Copy link" };
        let chosen = hud::choices(ui, &[(other.0, other.1), (copy, "")]).map(|nth| [other.2, Request::CopyLink][nth]);
        self.is_copied |= chosen == Some(Request::CopyLink);
        is_main.then_some(main).or(chosen)
    }
}

fn loss(ui: &mut Ui, round: &Round) {
    let left = round.marked_left();
    heading(ui, if left <= 2 { "So close" } else { "Out of balls" }, palette::TEXT);
    ui.label(text(format!("{left} orange {} left", if left == 1 { "peg" } else { "pegs" }), 16.0, MARKED));
}

fn heading(ui: &mut Ui, words: &str, color: Color) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
    heavy(ui.painter(), rect.center(), Align2::CENTER_CENTER, words, 25.0, color);
}
