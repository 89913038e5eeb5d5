//! What takes the place of the controls after a win, and while someone else plays. It never covers the arena.

use egui::{Align, Align2, Context, FontId, Layout, Sense, Ui, vec2};

use super::requests::Requests;
use super::round::Player;
use super::subject::Subject;
use super::{CARD_DELAY, Puzzle};
use crate::app::feel::ease_out;
use crate::app::hud::{self, sized_button, text};
use crate::app::profile::Profile;
use crate::app::style::color32;
use crate::app::{PuzzleRoute, platform};
use crate::draw::{Color, palette};
use crate::game::puzzle::{Moves, Stars};
use crate::link::Link;
use crate::scene::Role;

/// The most that a level earns soon after its solution has been shown.
const SHOWN_STARS: u8 = 2;
const STAR_SIZE: egui::Vec2 = vec2(68.0, 62.0);
const BUTTON_WIDTH: f32 = 120.0;
const MAIN_WIDTH: f32 = 190.0;
const MAX_WIDTH: f32 = 940.0;

/// What a win has earned.
pub struct Award {
    /// What each star is for, and whether it was earned.
    feats: [(String, bool); Stars::MAX as usize],
    /// The stars should have been saved, and could not be.
    is_unsaved: bool,
    link: Link,
    is_copied: bool,
}

impl Award {
    /// Saves the stars.
    pub fn grant(subject: &Subject, stars: Stars, moves: &Moves, profile: &mut Profile) -> Self {
        let is_capped = stars.count() > SHOWN_STARS && subject.key().is_some_and(|key| profile.was_solution_shown(key));
        let third = match subject.level.zones_with(Role::Gem) {
            _ if is_capped => "Unaided",
            0 => "No waste",
            _ => "Gem",
        };
        if let Some(key) = subject.key() {
            profile.update(|progress| progress.record_win(key, if is_capped { SHOWN_STARS } else { stars.count() }));
        }
        let par = format!("Par {}", subject.level.goal().par);
        Self {
            feats: [("Target".into(), true), (par, stars.par), (third.into(), stars.gems && !is_capped)],
            is_unsaved: subject.key().is_some() && !profile.is_saved(),
            link: PuzzleRoute::link_to_win(&subject.link, moves),
            is_copied: false,
        }
    }

    pub fn copy_link(&mut self, context: &Context) {
        context.copy_text(self.link.address(&platform::page_address()));
        self.is_copied = true;
    }
}

struct Card<'a> {
    title: &'a str,
    note: (&'a str, Color),
    /// With the seconds for which it has shown.
    award: Option<(&'a Award, f64)>,
    retry: &'a str,
    go: &'a str,
}

/// Returns whether there is a card to show.
pub fn show(ui: &mut Ui, puzzle: &Puzzle, is_stacked: bool, requests: &mut Requests) -> bool {
    let Some(card) = Card::of(puzzle) else { return false };
    if is_stacked {
        card.stacked(ui, requests);
    } else {
        card.in_a_row(ui, requests);
    }
    true
}

impl<'a> Card<'a> {
    fn of(puzzle: &'a Puzzle) -> Option<Self> {
        let round = &puzzle.round;
        let watching = |title, note, go| Self { title, note, award: None, retry: "Watch again", go };
        Some(match round.player {
            Player::Ghost(_) => {
                watching("The solution", ("Watch the ghost. Then it is your turn.", palette::VIOLET), "My turn")
            }
            Player::Friend(_) if round.ended_for > 0.0 && round.stars().is_none() => {
                watching("A shared shot", ("It does not win this level.", palette::BAD), "Try it")
            }
            Player::Friend(_) => watching("A shared shot", ("Watching earns no stars.", palette::MUTED), "Try it"),
            Player::User => {
                let award = puzzle.shown_award()?;
                let (title, note) = match award {
                    Award { is_unsaved: true, .. } => ("Not saved", ("Storage is full or locked.", palette::BAD)),
                    _ if award.feats.iter().all(|(_, earned)| *earned) => ("Perfect", ("", palette::MUTED)),
                    _ => ("Solved", ("", palette::MUTED)),
                };
                let age = if puzzle.feel.calm { f64::INFINITY } else { round.ended_for - CARD_DELAY };
                let go = if puzzle.subject.next().is_some() { "Next" } else { "Done" };
                Self { title, note, award: Some((award, age)), retry: "Retry", go }
            }
        })
    }

    fn in_a_row(&self, ui: &mut Ui, requests: &mut Requests) {
        let width = ui.available_width().min(MAX_WIDTH);
        let row = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), STAR_SIZE.y));
        let row = egui::UiBuilder::new().max_rect(row.shrink2(vec2((row.width() - width) / 2.0, 0.0)));
        ui.scope_builder(row.layout(Layout::left_to_right(Align::Center)), |ui| {
            self.words(ui, if self.award.is_some() { 160.0 } else { 300.0 }, 30.0);
            self.stars(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().interact_size.y = 44.0;
                requests.go |= hud::main_button(ui, self.go, "Space", MAIN_WIDTH).clicked();
                self.other_buttons(ui, BUTTON_WIDTH, requests);
            });
        });
    }

    fn stacked(&self, ui: &mut Ui, requests: &mut Requests) {
        let (room, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
        let stars = if self.award.is_some() { f32::from(Stars::MAX) * (STAR_SIZE.x + gap) } else { 0.0 };
        let count = if self.award.is_some() { 2.0 } else { 1.0 };
        if room - stars > 130.0 && room > 300.0 {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                self.words(ui, room - stars, 26.0);
                self.stars(ui);
            });
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                self.other_buttons(ui, 0.28 * room, requests);
                requests.go |= hud::main_button(ui, self.go, "", ui.available_width()).clicked();
            });
        } else {
            self.words(ui, room, 24.0);
            ui.horizontal(|ui| self.stars(ui));
            requests.go |= hud::main_button(ui, self.go, "", room).clicked();
            ui.horizontal(|ui| self.other_buttons(ui, (room + gap) / count - gap, requests));
        }
    }

    fn words(&self, ui: &mut Ui, width: f32, size: f32) {
        let (note, color) = self.note;
        let height = 1.2 * size + if note.is_empty() { 0.0 } else { 22.0 };
        let height = if ui.layout().is_horizontal() { STAR_SIZE.y } else { height };
        ui.allocate_ui_with_layout(vec2(width, height), Layout::top_down(Align::Center), |ui| {
            ui.set_min_size(vec2(width, height));
            ui.add_space((height - 1.2 * size - if note.is_empty() { 0.0 } else { 22.0 }) / 2.0);
            ui.label(text(self.title, size, palette::TEXT));
            if !note.is_empty() {
                ui.add(egui::Label::new(text(note, 12.0, color)).extend());
            }
        });
    }

    /// They come in one by one. One that could not be saved stays hollow.
    fn stars(&self, ui: &mut Ui) {
        const RADIUS: f32 = 22.0;
        let Some((award, age)) = self.award else { return };
        for ((feat, earned), turn) in award.feats.iter().zip(1u8..) {
            let (rect, _) = ui.allocate_exact_size(STAR_SIZE, Sense::hover());
            let (painter, center) = (ui.painter(), rect.center_top() + vec2(0.0, RADIUS + 1.0));
            hud::star(painter, center, RADIUS, false);
            if *earned && !award.is_unsaved {
                hud::star(painter, center, RADIUS * ease_out(4.0 * age - 0.7 * f64::from(turn)) as f32, true);
            }
            let ink = color32(if *earned { palette::TEXT } else { palette::MUTED.faded(0.7) });
            painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, feat, FontId::proportional(13.0), ink);
        }
    }

    fn other_buttons(&self, ui: &mut Ui, width: f32, requests: &mut Requests) {
        requests.retry |= sized_button(ui, self.retry, "R", width).clicked();
        if let Some((award, _)) = self.award {
            requests.share |=
                sized_button(ui, if award.is_copied { "Link copied" } else { "Share shot" }, "L", width).clicked();
        }
    }
}
