//! Shield's words and figures: those round the field, the captions over it, and the card at the end of a run.

use egui::{Align2, FontId, LayerId, Painter, Rect, vec2};

use super::Shield;
use crate::app::device::Device;
use crate::app::feel::ease_out;
use crate::app::profile::Profile;
use crate::app::shell::lettering::{beads, figure, grouped, heavy, meter};
use crate::app::shell::{Card, Layout, Phase};
use crate::app::style::color32;
use crate::app::{Frame, hud};
use crate::draw::palette;
use crate::game::shield::{Arcade, Player, Score, TurretKind};

/// The least widths of the columns, and the heights of the bands.
pub const COLUMNS: [f32; 2] = [104.0, 76.0];
pub const BANDS: [f32; 2] = [0.0, 68.0];
const FIGURE_HEIGHT: f32 = 60.0;
/// The seconds for which a wave's name shows.
const BANNER_SECONDS: f64 = 3.5;

pub fn show(shield: &Shield, frame: &mut Frame<'_>, layout: &Layout) {
    let (arcade, [first, second], [one, other]) = (&shield.arcade, layout.painters(frame.egui, 0.0), layout.panels);
    layout.show_title(frame.egui, &format!("Wave {}", arcade.wave.max(1)), 0.0);
    let (painter, [score_at, multiplier_at, lives_at]) = if layout.has_columns {
        let row = |panel: Rect, y| Rect::from_min_size(panel.min + vec2(0.0, y), vec2(panel.width(), FIGURE_HEIGHT));
        (&first, [row(one, 4.0), row(other, 84.0), row(other, 4.0)])
    } else {
        let band = other.shrink2(vec2(((other.width() - 760.0) / 2.0).max(6.0), 0.0));
        let part = |from: f32, to: f32| {
            Rect::from_min_size(band.lerp_inside(vec2(from, 0.0)), vec2((to - from) * band.width(), FIGURE_HEIGHT))
        };
        (&second, [part(0.0, 0.44), part(0.49, 0.73), part(0.78, 1.0)])
    };
    let best = frame.profile.progress().high_scores().first().map(|run| ("Best", run.points));
    score(painter, score_at, shield.points, shield.beat.map(|points| ("Beat", points)).or(best));

    let (multiplier, lives) = (arcade.score.multiplier() as u32, arcade.player.lives);
    let color = palette::TEXT.mixed(palette::YELLOW, f64::from((multiplier - 1).min(2)) / 2.0);
    figure(&second, multiplier_at, "MULTIPLIER", &format!("×{multiplier}"), color);
    beads(&second, multiplier_at, Score::MAX_MULTIPLIER as u32, |nth| (nth < multiplier).then_some(palette::YELLOW));
    let (caption, color) = if lives == 1 { ("LAST LIFE", palette::BAD) } else { ("LIVES", palette::SKY) };
    figure(&second, lives_at, caption, &lives.to_string(), color);
    beads(&second, lives_at, lives.max(Player::START_LIVES), |nth| (nth < lives).then_some(color));

    if let Some((title, advice, opacity)) =
        self::caption(shield, layout.device).filter(|_| layout.phase == Phase::Playing)
    {
        // Clear of a shot that waits to be parried, or else of the player, who is most often in the middle.
        let shot = arcade.approach().filter(|_| shield.awaits_parry()).map(|approach| approach.contact);
        let (arena, avoided) = (layout.arena, layout.to_screen(layout.camera, shot.unwrap_or(arcade.player.position)));
        let title_size = (1.3 * layout.camera.zoom as f32).clamp(20.0, 36.0);
        let side = if avoided.y > arena.center().y + 0.03 * arena.height() { -1.0 } else { 1.0 };
        let at = arena.center() + vec2(0.0, side * (1.8 * layout.camera.zoom as f32 + title_size));
        let painter = frame.egui.layer_painter(LayerId::background());
        let size = (1.9 * frame.egui.screen_rect().width() / advice.len().max(1) as f32).min(0.5 * title_size + 3.0);
        heavy(&painter, at, Align2::CENTER_BOTTOM, &title, title_size, palette::TEXT.faded(opacity));
        heavy(&painter, at + vec2(0.0, 4.0), Align2::CENTER_TOP, advice, size, palette::RIM.faded(opacity));
    }
}

/// With a meter that fills towards the score to beat, if there is one.
fn score(painter: &Painter, place: Rect, points: f64, goal: Option<(&str, u64)>) {
    figure(painter, place, "SCORE", &grouped(points.round() as u64), palette::TEXT);
    let share = goal.map_or(0.0, |(_, goal)| points / goal.max(1) as f64);
    meter(painter, place, share.min(1.0), if share > 1.0 { palette::GOOD } else { palette::AMBER });
    if let Some((word, goal)) = goal {
        // A narrow column has room for it only below.
        let at = if place.width() < 120.0 { place.right_bottom() + vec2(0.0, 4.0) } else { place.right_top() };
        let words = format!("{word} {}", grouped(goal));
        painter.text(at, Align2::RIGHT_TOP, words, FontId::proportional(12.0), color32(palette::MUTED));
    }
}

/// A title, a line of advice, and how opaque they are.
fn caption(shield: &Shield, device: Device) -> Option<(String, &'static str, f64)> {
    let arcade = &shield.arcade;
    if shield.ending.is_some() || shield.is_watching() {
        return None;
    }
    if shield.awaits_parry() {
        return Some(("Now!".into(), device.say("Press Space", "Tap anywhere"), 1.0));
    }
    if arcade.wave == 1 && arcade.is_in_cover() {
        let advice = device.say("Arrows or WASD move you past the pillar.", "Drag to move past the pillar.");
        return Some(("Step out".into(), advice, 1.0));
    }
    let advice = arcade.newcomer().map_or("", |kind| match kind {
        TurretKind::Sentry => {
            device.say("Press Space as a shot reaches your ring.", "Tap as a shot reaches your ring.")
        }
        TurretKind::Fan if shield.is_learning => "Now the timing is yours. Fans take two hits.",
        TurretKind::Fan => "Fans take two hits. Parry late for double points.",
        TurretKind::Lancer => "Red darts pierce the shield. Dodge them.",
        TurretKind::Banker => "This one banks its shots. So can you.",
        TurretKind::Rover => "Step aside a little, to lead a moving target.",
        TurretKind::Knight => "Armour faces the middle. Get round it.",
        TurretKind::Boss => "Beat the boss to earn a life.",
    });
    // A learner's first advice stays until they have followed it.
    let is_unheeded = shield.is_in_lesson() && arcade.score.points == 0;
    let opacity = if is_unheeded { 1.0 } else { ease_out(1.0 - shield.wave_age / BANNER_SECONDS) };
    (opacity > 0.0).then(|| (format!("Wave {}", arcade.wave.max(1)), advice, opacity))
}

/// `place` is the run's among the high scores, if it has one.
pub fn card(shield: &Shield, profile: &mut Profile, place: Option<usize>) -> Card {
    let (points, Arcade { wave, seed, .. }) = (shield.arcade.score.points, &shield.arcade);
    let title = match shield.beat {
        _ if shield.is_watching() => "The best run".into(),
        Some(beat) if points > beat => format!("You beat {}", grouped(beat)),
        _ if place == Some(0) => "A new best".into(),
        _ if shield.arcade.is_over() => "Shield down".into(),
        _ => "Run ended".into(),
    };
    let rows = hud::high_scores(profile.progress().high_scores(), place);
    Card { rows, is_unsaved: place.is_some() && !profile.is_saved(), ..Card::new(title) }
        .note(format!("{} points · wave {wave} · seed {seed}", grouped(points)), palette::AMBER)
}
