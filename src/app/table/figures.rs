//! The figures beside a table, and its end card.

use egui::{Align2, FontId, Painter, Rect, vec2};

use crate::app::shell::lettering::{beads, figure, grouped, meter};
use crate::app::shell::{Card, Layout};
use crate::app::style::color32;
use crate::draw::{Color, palette};
use crate::game::table::{Gauge, Measure, TableRound};
use crate::scene::{Scene, Then};
use crate::world::{Outcome, World};

/// In points.
pub const COLUMNS: [f32; 2] = [132.0, 132.0];
const FIGURE_HEIGHT: f32 = 66.0;
const ROW_HEIGHT: f32 = 19.0;
/// More lives than this show as a number alone.
const MAX_BEADS: u32 = 9;

/// The heights that the figures need above and below the table.
pub fn bands(scene: &Scene) -> [f32; 2] {
    [FIGURE_HEIGHT, if is_race(scene) { 3.0 * ROW_HEIGHT + 8.0 } else { 0.0 }]
}

fn is_race(scene: &Scene) -> bool {
    scene.reactions.iter().any(|reaction| reaction.then == Then::Finish)
}

pub fn written(measure: Measure, value: f64) -> String {
    match measure {
        Measure::Seconds => format!("{value:.2} s"),
        _ if value.fract() != 0.0 => format!("{value:.2}"),
        _ => format!("{}{}", if value < 0.0 { "−" } else { "" }, grouped(value.abs() as u64)),
    }
}

pub fn show(painters: &[Painter; 2], layout: &Layout, round: &TableRound, best: Option<f64>) {
    let (scene, [near, far]) = (round.world().scene(), layout.panels);
    let measure = Measure::of(scene);
    let (goal, lives) = (round.gauge(Then::Win), round.gauge(Then::Lose));
    let count = 1 + usize::from(lives.is_some()) + usize::from(best.is_some());
    let mut places = (0..).map(|nth| match layout.has_columns {
        true => Rect::from_min_size(
            near.min + vec2(0.0, nth as f32 * (FIGURE_HEIGHT + 6.0)),
            vec2(near.width(), FIGURE_HEIGHT),
        ),
        false => {
            let width = near.width().min(520.0) / count as f32;
            let left = near.center().x + width * (nth as f32 - count as f32 / 2.0);
            Rect::from_min_size(
                egui::pos2(left + 6.0, near.bottom() - FIGURE_HEIGHT + 4.0),
                vec2(width - 12.0, FIGURE_HEIGHT),
            )
        }
    });
    let (painter, mut next) = (&painters[0], || places.next().unwrap_or(Rect::NOTHING));
    let caption = match measure {
        Measure::Points => "SCORE",
        Measure::Strokes => "STROKES",
        Measure::Seconds => "TIME",
    };
    let place = next();
    figure(painter, place, caption, &written(measure, round.figure()), palette::TEXT);
    if let Some(Gauge { done, of }) = goal {
        meter(painter, place, f64::from(done) / f64::from(of), palette::GOOD);
    }
    if let Some(Gauge { done, of }) = lives {
        let place = next();
        figure(painter, place, "LIVES", &(of - done).to_string(), palette::TEXT);
        beads(painter, place, if of <= MAX_BEADS { of } else { 0 }, |nth| (nth < of - done).then_some(palette::AMBER));
    }
    if let Some(best) = best {
        figure(painter, next(), "BEST", &written(measure, best), palette::MUTED);
    }

    let warning = round.simulation().mishaps().sentences().next();
    let is_warning = warning.is_some();
    let (words, color) = warning.map_or((scene.description.clone(), palette::MUTED), |it| (it, palette::BAD));
    let laid_out = |width, color| painter.layout(words.clone(), FontId::proportional(14.0), color32(color), width);
    let beside = Some(laid_out(far.width(), color)).filter(|it| it.size().y <= far.height() && !is_race(scene));
    if let Some(words) = beside {
        painters[1].galley(far.min, words, color32(color));
    } else if !words.is_empty() && (is_warning || round.is_fresh()) {
        // With no room beside the table, it lies on it.
        let words = laid_out((layout.arena.width() - 40.0).min(420.0), color.mixed(Color::WHITE, 0.5));
        let place = Align2::CENTER_TOP.anchor_size(layout.arena.center_top() + vec2(0.0, 16.0), words.size());
        let mut painter = painters[1].clone();
        painter.set_clip_rect(layout.arena);
        painter.rect_filled(place.expand(8.0), 8.0, color32(palette::PANEL.faded(0.9)));
        painter.galley(place.min, words, color32(color));
    }
    if is_race(scene) {
        standings(&painters[1], far, round);
    }
}

/// As many places as there is room for, in as many columns.
fn standings(painter: &Painter, room: Rect, round: &TableRound) {
    const WIDTH: f32 = 112.0;
    let (rows, columns) = ((room.height() / ROW_HEIGHT).max(1.0) as usize, (room.width() / WIDTH).max(1.0) as usize);
    let finished = round.world().scoreboard().finishers.len();
    for (place, id) in round.standings().into_iter().take(rows * columns).enumerate() {
        let size = vec2(room.width() / columns as f32, ROW_HEIGHT);
        let cell = Rect::from_min_size(room.min + size * vec2((place / rows) as f32, (place % rows) as f32), size);
        let ((name, color), painter) = (racer(round.world(), id), painter.with_clip_rect(cell));
        let ink = color32(if place < finished { palette::TEXT } else { palette::MUTED });
        let font = FontId::proportional(14.0);
        painter.text(cell.left_center() + vec2(16.0, 0.0), Align2::RIGHT_CENTER, place + 1, font.clone(), ink);
        painter.circle_filled(cell.left_center() + vec2(27.0, 0.0), 5.0, color32(color));
        painter.text(cell.left_center() + vec2(38.0, 0.0), Align2::LEFT_CENTER, name, font, ink);
    }
}

fn racer(world: &World, id: u32) -> (String, Color) {
    let badge = world.badge(id);
    let name = badge.map(|badge| badge.name.clone()).filter(|name| !name.is_empty());
    let color = badge.and_then(|badge| badge.color).map_or(palette::TEXT, palette::hue);
    (name.unwrap_or_else(|| format!("Ball {}", id + 1)), color)
}

/// `best` is the one before this round.
pub fn card(round: &TableRound, best: Option<f64>, is_best: bool) -> Card {
    let (world, measure) = (round.world(), Measure::of(round.world().scene()));
    let (finishers, result) = (&world.scoreboard().finishers, written(measure, round.figure()));
    let title = match (finishers.first(), round.outcome(), measure) {
        (Some(first), ..) => format!("{} wins", racer(world, first.missile).0),
        (_, Some(Outcome::Won), Measure::Strokes) => format!("Done in {result}"),
        (_, Some(Outcome::Won), _) => format!("Won: {result}"),
        (_, _, Measure::Points) => format!("Game over: {result}"),
        _ => "Game over".into(),
    };
    let row = |(place, id): (usize, u32)| {
        let (name, color) = racer(world, id);
        let time = finishers.get(place).map_or("did not finish".into(), |it| written(Measure::Seconds, it.time));
        (vec![(place + 1).to_string(), name, time], color)
    };
    let rows = round.standings().into_iter().enumerate().filter(|_| is_race(world.scene())).map(row).collect();
    let card = Card { rows, ..Card::new(title) };
    match best.map(|best| written(measure, best)) {
        Some(best) if is_best => card.note(format!("A new best: it was {best}."), palette::GOOD),
        Some(best) => card.note(format!("Your best is {best}."), palette::MUTED),
        None => card,
    }
}
