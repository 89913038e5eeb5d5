//! The shield game's buttons and figures, which stay clear of the field, and the card at the end of a run.

use egui::{Align2, Area, Context, FontId, Id, Ui, vec2};

use super::layout::Arrangement;
use super::{Driver, Phase, Shield};
use crate::app::hud::{self, text};
use crate::app::profile::Profile;
use crate::app::style::color32;
use crate::app::{Frame, InputEvent, Key};
use crate::draw::palette;
use crate::game::shield::Arcade;

/// Seconds from the last life to the card, so that a late press of Space does not dismiss it unseen.
const CARD_DELAY: f64 = 1.0;
/// How many high scores the card of a low window has room for.
const SHORT_TABLE: usize = 3;
const MARGIN: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Pause,
    Resume,
    EndRun,
    Leave,
    CopyLink,
    ToggleSpeed,
    SameWaves,
    NewWaves,
}

/// A request, with its button's label and its key.
type Offer = (Request, &'static str, &'static str, Key);

const BACK: Offer = (Request::Leave, "Back", "Esc", Key::Escape);
const RESUME: Offer = (Request::Resume, "Resume", "Space", Key::Space);

pub fn show(shield: &Shield, frame: &mut Frame<'_>) -> Option<Request> {
    status(shield, frame);
    let link = (Request::CopyLink, if shield.is_link_copied { "Copied" } else { "Copy link" }, "L", Key::L);
    let offers = match (shield.phase, &shield.driver) {
        (Phase::Over(place), Driver::Player(_)) => return card(shield, frame, place, link),
        (Phase::Over(_), _) => vec![BACK],
        (Phase::Playing, Driver::Player(_)) => vec![(Request::Pause, "Pause", "Esc", Key::Escape)],
        (Phase::Paused, Driver::Player(_)) => vec![RESUME, link, (Request::EndRun, "End run", "Q", Key::Q)],
        (phase, &Driver::Rerun { is_fast, .. }) => vec![
            BACK,
            if phase == Phase::Paused { RESUME } else { (Request::Pause, "Pause", "Space", Key::Space) },
            (Request::ToggleSpeed, if is_fast { "Slower" } else { "Faster" }, "F", Key::F),
        ],
    };
    let clicked = buttons(frame.egui, shield.layout.arrangement, &offers);
    let is_toggled = frame.input.pressed(Key::P) || frame.input.pressed(Key::Escape);
    match clicked.or(pressed(frame, &offers)) {
        _ if frame.input.events.contains(&InputEvent::FocusLost) => Some(Request::Pause),
        None if is_toggled => Some(if shield.phase == Phase::Paused { Request::Resume } else { Request::Pause }),
        request => request,
    }
}

fn pressed(frame: &Frame<'_>, offers: &[Offer]) -> Option<Request> {
    offers.iter().find(|&&(.., key)| frame.input.pressed(key)).map(|offer| offer.0)
}

/// The first is in the top left corner. The rest follow it, or are at the foot of an upright screen.
fn buttons(context: &Context, arrangement: Arrangement, offers: &[Offer]) -> Option<Request> {
    let (first, rest) = offers.split_at(if arrangement == Arrangement::Upright { 1 } else { offers.len() });
    let mut request = None;
    for (offers, corner, offset) in
        [(first, Align2::LEFT_TOP, vec2(MARGIN, MARGIN)), (rest, Align2::CENTER_BOTTOM, vec2(0.0, -MARGIN))]
    {
        let add = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for &(offer, label, key, _) in offers {
                let button = match offer {
                    Request::Resume => hud::main_button(ui, label, key, 0.0),
                    _ => hud::button(ui, label, key),
                };
                request = request.or(button.clicked().then_some(offer));
            }
        };
        // An area keeps its last size for a frame, so each set of buttons has its own.
        let id = Id::new(("shield", corner, offers.len()));
        Area::new(id).anchor(corner, offset).interactable(!offers.is_empty()).show(context, |ui| match arrangement {
            Arrangement::Low => ui.vertical(add),
            _ => ui.horizontal(add),
        });
    }
    request
}

/// The score, the lives and the wave: a row from the top right corner, or a column in a low window's gutter.
fn status(shield: &Shield, frame: &mut Frame<'_>) {
    let (arcade, arrangement) = (&shield.arcade, shield.layout.arrangement);
    let (points, multiplier, lives) = (arcade.score.points, arcade.score.multiplier(), arcade.player.lives);
    let best = frame.profile.progress().high_scores().first().map(|run| ("Best", run.points));
    let goal = match shield.beat.map(|points| ("Beat", points)).or(best) {
        _ if shield.is_watching() => ("Best run".into(), 14.0, palette::AMBER),
        Some((word, goal)) => {
            (format!("{word} {goal}"), 14.0, if points > goal { palette::GOOD } else { palette::MUTED })
        }
        None => (format!("Seed {}", arcade.seed), 14.0, palette::MUTED),
    };
    let figures = [
        (points.to_string(), 25.0, palette::TEXT),
        (format!("×{multiplier}"), 19.0, if multiplier > 1 { palette::AMBER } else { palette::EDGE }),
        ("♥".repeat(lives as usize), 19.0, palette::SKY),
    ];
    let notes = [(format!("Wave {}", arcade.wave.max(1)), 14.0, palette::MUTED), goal];

    let painter = frame.egui.layer_painter(egui::LayerId::background());
    let paint = |at, (words, size, color)| {
        painter.text(at, Align2::RIGHT_CENTER, words, FontId::proportional(size), color32(color)).width()
    };
    let mut at = frame.egui.screen_rect().right_top() + vec2(-12.0, 25.0);
    // An upright screen has room for the notes only one above the other.
    let in_line = figures.len() + if arrangement == Arrangement::Upright { 0 } else { notes.len() };
    let mut items = figures.into_iter().chain(notes);
    for item in items.by_ref().take(in_line) {
        let width = paint(at, item);
        at += if arrangement == Arrangement::Low { vec2(0.0, 28.0) } else { vec2(-width - 14.0, 0.0) };
    }
    for (item, drop) in items.zip([-9.0, 9.0]) {
        paint(at + vec2(0.0, drop), item);
    }
}

fn card(shield: &Shield, frame: &mut Frame<'_>, place: Option<usize>, link: Offer) -> Option<Request> {
    let age = shield.phase_age - if shield.arcade.is_over() { CARD_DELAY } else { 0.0 };
    if age < 0.0 {
        return None;
    }
    let others = [BACK, link, (Request::SameWaves, "Same waves", "R", Key::R)];
    let mut request = pressed(frame, &others).or(frame.input.pressed(Key::Space).then_some(Request::NewWaves));
    hud::card(frame.egui, "shield", 420.0, 4.0 * age, |ui| {
        summary(ui, shield, frame.profile, place);
        ui.add_space(8.0);
        let labels = others.map(|(_, label, key, _)| (label, key));
        request = hud::choices(ui, &labels).map(|index| others[index].0).or(request);
        if hud::main_button(ui, "New run", "Space", ui.available_width()).clicked() {
            request = Some(Request::NewWaves);
        }
    });
    request
}

fn summary(ui: &mut Ui, shield: &Shield, profile: &mut Profile, place: Option<usize>) {
    let (points, Arcade { wave, seed, .. }) = (shield.arcade.score.points, &shield.arcade);
    let title = match shield.beat {
        Some(beat) if points > beat => format!("You beat {beat}"),
        _ if place == Some(0) => "A new best".into(),
        _ if shield.arcade.is_over() => "Shield down".into(),
        _ => "Run ended".into(),
    };
    ui.label(text(title, 28.0, palette::TEXT));
    ui.label(text(format!("{points} points · wave {wave} · seed {seed}"), 17.0, palette::AMBER));
    if let Some(error) = &profile.storage_error {
        ui.label(text(error, 14.0, palette::BAD));
    }
    ui.add_space(6.0);
    let runs = profile.progress().high_scores();
    let rows = if shield.layout.arrangement == Arrangement::Low { SHORT_TABLE } else { runs.len() };
    hud::high_scores(ui, &runs[..rows.min(runs.len())], place);
}
