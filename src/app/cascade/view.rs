//! A round, as it is drawn.

use glam::DVec2;

use super::effects::{Effects, trail_seconds};
use crate::app::board_picture::{self, MARKED, Theme, gradient, power_color, power_sign};
use crate::app::feel::ease_out;
use crate::draw::{Aabb, Canvas, Color, Dash, Pen, palette};
use crate::game::cascade::{Aim, Guide, Power, Round, Style};
use crate::geometry::direction;
use crate::world::Object;

/// With this many marked pegs left, or fewer, each is ringed so that it is easy to find.
const FEW: u32 = 3;

/// `time` is within the round's last tick. With no `aim`, there is no guide.
pub fn draw(canvas: &mut Canvas, round: &Round, effects: &Effects, aim: Option<Aim>, time: f64) {
    let (board, time) = (round.board(), time.max(0.0));
    let ambient = if effects.feel.calm { 0.0 } else { effects.age };
    sky(canvas, round, ambient);
    board_picture::backdrop(canvas, board, time, effects.light);
    frame(canvas, round);
    for (index, zone) in (0..).zip(&board.scene().zones) {
        board_picture::zone(canvas, board.scene(), zone, ambient, round.world().is_off(Object::Zone(index)));
    }
    pieces(canvas, round, effects, time);
    if round.marked_left() <= FEW && !round.is_won() {
        let share = if effects.feel.calm { 0.3 } else { ambient.fract() };
        for place in round.marked_places(time) {
            canvas.circle(place, 0.5 + 0.8 * share, Pen::new(MARKED.faded(1.0 - share), 2.0));
        }
    }
    if let Some(aim) = aim.filter(|_| round.is_ready()) {
        guide(canvas, round, &round.guide(aim), ambient);
    }
    balls(canvas, round, effects, time);
    gun(canvas, round, aim.unwrap_or_default(), effects.recoil());
    effects.draw(canvas);
}

fn sky(canvas: &mut Canvas, round: &Round, ambient: f64) {
    const MOTES: u8 = 46;
    let (theme, arena) = (Theme::of(round.board()), round.board().scene().arena.bounds());
    let [top, bottom] = [theme.top, theme.bottom].map(|color| color.mixed(palette::BACKDROP, 0.62));
    gradient(canvas, canvas.camera().visible(), top, bottom);
    gradient(canvas, arena, theme.top, theme.bottom);
    for nth in (1..=MOTES).map(f64::from) {
        // Steps of these two irrational lengths scatter points evenly.
        let share = DVec2::new(0.754_877 * nth, 0.569_840 * nth + 0.004 * ambient * (1.0 + nth % 3.0)).fract();
        let twinkle = 0.2 + 0.14 * direction(70.0 * ambient + 97.0 * nth).x;
        canvas.disc(arena.min + share * arena.size(), 0.03 + 0.015 * (nth % 4.0), theme.peg.faded(twinkle));
    }
}

/// The walls, and the dark that the balls fall into.
fn frame(canvas: &mut Canvas, round: &Round) {
    let (arena, color) = (round.board().scene().arena.bounds(), Theme::of(round.board()).peg);
    let pit = Aabb { max: arena.max.with_y(arena.min.y + 0.1 * arena.size().y), ..arena };
    gradient(canvas, pit, palette::BACKDROP.faded(0.0), palette::BACKDROP.faded(0.85));
    let walls = [arena.min, arena.min.with_y(arena.max.y), arena.max, arena.max.with_y(arena.min.y)];
    canvas.polyline(walls, Pen::glow(color.faded(0.22), 22.0));
    canvas.polyline(walls, Pen::new(color.faded(0.75), 2.0));
}

fn pieces(canvas: &mut Canvas, round: &Round, effects: &Effects, time: f64) {
    let (board, theme) = (round.board(), Theme::of(round.board()));
    for (index, reflector) in (0..).zip(&board.scene().reflectors) {
        let flash = effects.flash(index);
        match board.peg(index) {
            None if round.world().is_off(Object::Reflector(index)) => {
                board_picture::ghost(canvas, reflector, time, flash)
            }
            None => board_picture::fixture(canvas, board.scene(), reflector, round.world().pose(index, time), flash),
            Some(_) if effects.is_gone(index) && flash == 0.0 => {}
            Some(peg) if effects.is_gone(index) => {
                canvas.glow(
                    round.place_of(index, time),
                    1.5 - 0.5 * flash,
                    theme.color(peg).mixed(Color::WHITE, flash).faded(flash),
                );
            }
            Some(peg) => {
                // They come in from the top down.
                let depth = 0.5 - reflector.shape.pivot().y / board.scene().arena.size.y;
                let size = if effects.feel.calm {
                    1.0
                } else {
                    (ease_out(4.0 * effects.age - 1.5 * depth) * effects.growth(index)).max(0.01)
                };
                let look = (peg, theme.color(peg).mixed(Color::WHITE, flash));
                board_picture::peg(canvas, reflector, time, look, round.hits_left(index).max(1), size + 0.3 * flash);
            }
        }
    }
}

/// Beads along the arc, a ghost of the ball where it lands, and the way that it will go from there.
fn guide(canvas: &mut Canvas, round: &Round, &Guide { velocity, seconds, hit }: &Guide, ambient: f64) {
    const GAP: f64 = 0.62;
    let (gun, gravity) = (round.board().gun(), round.board().scene().gravity);
    let (color, step) = (loaded_color(round), GAP / velocity.length());
    let times = (1..).map(|bead| (f64::from(bead) + (1.5 * ambient).fract()) * step);
    for time in times.take_while(|&time| time < seconds - step / 2.0) {
        let at = gun.position + (velocity + gravity * time / 2.0) * time;
        canvas.disc(at, 0.12, palette::BACKDROP.faded(0.5));
        canvas.disc(at, 0.08, color.faded(0.9));
    }
    let Some(hit) = hit.filter(|hit| hit.object != Object::Arena || hit.normal.y <= 0.0) else { return };
    canvas.disc(hit.position, gun.radius, color.faded(0.25));
    canvas.circle(hit.position, gun.radius, Pen::new(color, 1.5));
    let onward = hit.velocity.normalize_or_zero();
    canvas.fading_line(
        [(hit.position + onward * gun.radius, 1.0), (hit.position + onward * 1.8, 0.0)],
        0.0,
        Pen::new(color, 2.5),
    );
}

fn balls(canvas: &mut Canvas, round: &Round, effects: &Effects, time: f64) {
    let radius = round.board().gun().radius;
    let width = 2.0 * radius * canvas.camera().zoom;
    for (id, trail) in &effects.trails {
        let head = round.balls().find(|ball| ball.id == *id).map(|ball| (time, ball.position_at(time), ball.style()));
        let points: Vec<_> = trail.iter().copied().chain(head).collect();
        let mut start = 0;
        for run in points.chunk_by(|one, other| one.2 == other.2) {
            let (style, joined) = (run[0].2, &points[start.max(1) - 1..start + run.len()]);
            let knots = || {
                joined.iter().map(|&(then, at, _)| (at, (1.0 - (time - then) / trail_seconds(style)).clamp(0.0, 1.0)))
            };
            let strength = if style == Style::Plain { 0.35 } else { 0.9 };
            canvas.fading_line(knots(), 0.0, Pen::glow(ball_color(style).faded(strength), 2.4 * width));
            canvas.fading_line(
                knots(),
                0.0,
                Pen::new(ball_color(style).mixed(Color::WHITE, 0.4).faded(strength), 0.45 * width),
            );
            start += run.len();
        }
    }
    for ball in round.balls() {
        let (at, color) = (ball.position_at(time), ball.hue.map_or(ball_color(ball.style()), palette::ink));
        if let Style::Orbit(Some(center)) = ball.style() {
            canvas.glow(center, 10.0 * radius, color.faded(0.45));
            canvas.disc(center, 1.2 * radius, color);
            canvas.line(center, at, Pen::new(color.faded(0.6), 1.5));
        }
        if ball.style() == Style::Slipping {
            canvas.circle(at, radius, Pen::new(color, 2.0).dashed(Dash::Dotted));
        } else {
            shiny_ball(canvas, at, radius, color);
        }
    }
}

fn shiny_ball(canvas: &mut Canvas, at: DVec2, radius: f64, color: Color) {
    canvas.glow(at, 3.6 * radius, color.faded(0.55));
    canvas.disc(at, radius, color);
    canvas.disc(at + DVec2::new(-0.15, 0.2) * radius, 0.6 * radius, Color::WHITE);
}

fn gun(canvas: &mut Canvas, round: &Round, aim: Aim, recoil: f64) {
    let (at, ahead, color) = (round.board().gun().position, aim.direction(), loaded_color(round));
    let (body, rim) = (palette::BODY, Pen::new(color.faded(if round.is_ready() { 1.0 } else { 0.45 }), 2.0));
    let (muzzle, side) = (at + ahead * (1.55 - 0.45 * recoil), ahead.perp());
    let barrel = [at + side * 0.48, at - side * 0.48, muzzle - side * 0.34, muzzle + side * 0.34];
    canvas.glow(at, 2.6, rim.color.faded(0.22));
    canvas.fill(barrel, body);
    canvas.outline(barrel, rim);
    canvas.disc(at, 0.85, body);
    canvas.circle(at, 0.85, rim);
    match round.powers().front() {
        _ if !round.is_ready() => canvas.circle(at, 0.3, rim.faded(0.5)),
        Some(&power) => power_sign(canvas, power, at, 0.58, color),
        None => shiny_ball(canvas, at, round.board().gun().radius, color),
    }
}

fn loaded_color(round: &Round) -> Color {
    round.powers().front().map_or(palette::TEXT, |&power| power_color(power))
}

fn ball_color(style: Style) -> Color {
    match style {
        Style::Plain | Style::Slipping => palette::TEXT,
        Style::Bolt => power_color(Power::Bolt),
        Style::Orbit(_) => power_color(Power::Orbit),
        Style::Split(nth) => [power_color(Power::Split), palette::SKY, palette::PINK][nth],
    }
}
