//! Draws a level in play.

use glam::{DVec2, Vec2Swizzles};

use super::aiming::Aiming;
use super::placing::Placing;
use super::round::Player;
use super::{Controller, Puzzle};
use crate::app::feel::ease_out;
use crate::app::shell::Layout;
use crate::draw::palette::{self, LayerColors};
use crate::draw::{Align, Canvas, Color, Dash, Pen, level, moment, scenery};
use crate::game::puzzle::{Guide, Trajectory};
use crate::geometry::direction;
use crate::scene::{Physics, Role, Scene};

/// A missile that is on no layer, and such a missile of the ghost's.
pub const PLAIN_MISSILE: Pen = Pen::new(palette::TEXT, 2.0);
pub const GHOST: Pen = Pen::new(palette::VIOLET, 2.5);
/// The size of a gun that cannot be aimed, beside one that can.
const FIXED_GUN: f64 = 0.75;
/// More shots than this are shown as a number.
const MAX_PIPS: u32 = 6;
/// The seconds that the ring takes to close on the moment to fire.
const COUNTDOWN: f64 = 1.0;
/// In the order of a level's models.
const PHYSICS_NAMES: [&str; 3] = ["True bounce", "Arcade bounce", "Physics engine"];

pub fn draw(puzzle: &mut Puzzle, canvas: &mut Canvas, layout: &Layout) {
    let (round, level) = (&mut puzzle.round, &puzzle.subject.level);
    let between = if round.attempt.tick() == 0 { 1.0 } else { round.pacer.between() };
    let time = moment(round.attempt.runner().world(), between);
    match puzzle.subject.decor() {
        Some(decor) => decor.draw(canvas, &level.scene().arena, if puzzle.feel.calm { 0.0 } else { time }),
        None => round.stages[0].draw_floor(canvas, round.attempt.runner(), between),
    }

    let (puzzle, round) = (&*puzzle, &puzzle.round);
    zones(canvas, puzzle, layout);
    if round.attempt.stars().is_none() && (round.attempt.is_settled() || !round.started) {
        for trajectory in &puzzle.last_paths {
            let pen = pen(puzzle, trajectory).dashed(Dash::Dashed).faded(0.3).with_width(1.5);
            canvas.polyline(trajectory.points.iter().copied(), pen);
            steps(canvas, puzzle, trajectory, pen.color);
        }
    }
    level::grit(canvas, round.attempt.runner().world(), time);
    round.stages[0].draw_solids(canvas, round.attempt.runner(), between);
    if round.attempt.stars().is_some() {
        round.tracer.trajectories().filter(|path| path.matters).for_each(|path| winning_path(canvas, puzzle, path));
    } else if let (Some(guide), Player::User) = (puzzle.guide(), &round.player) {
        solution(canvas, puzzle, guide, time);
    }
    puzzle.preview.iter().for_each(|trajectory| preview(canvas, puzzle, trajectory));
    for (stage, (simulation, _)) in round.stages.iter().zip(round.attempt.runs()) {
        stage.draw_missiles(canvas, simulation, between);
    }
    match &puzzle.controller {
        Controller::Aiming(aiming) => cannons(canvas, puzzle, aiming, layout),
        Controller::Placing(placing) => {
            fixed_guns(canvas, puzzle, layout);
            if !round.started && round.player.script().is_none() {
                handles(canvas, puzzle, placing);
            }
        }
    }
    puzzle.feel.draw(canvas);
}

/// How big the arena is, beside the standard one.
fn scale(puzzle: &Puzzle) -> f64 {
    (puzzle.subject.level.scene().arena.size / Scene::default().arena.size).max_element()
}

fn layer_color(puzzle: &Puzzle, layer: &str) -> Color {
    let plain = if matches!(puzzle.round.player, Player::Ghost(_)) { GHOST } else { PLAIN_MISSILE };
    LayerColors::of(puzzle.subject.level.scene()).color(layer).unwrap_or(plain.color)
}

fn pen(puzzle: &Puzzle, trajectory: &Trajectory) -> Pen {
    match puzzle.subject.level.goal().model {
        Physics::All => palette::model(&puzzle.subject.level.models()[trajectory.model]),
        _ => Pen { color: layer_color(puzzle, &trajectory.layer), ..PLAIN_MISSILE }.dashed(Dash::Dashed),
    }
}

fn zones(canvas: &mut Canvas, puzzle: &Puzzle, layout: &Layout) {
    let level = &puzzle.subject.level;
    for (index, (zone, wants)) in level.scene().zones.iter().zip(&puzzle.subject.wants).enumerate() {
        let lit = f64::from(u8::from(puzzle.round.attempt.reached() & level.zone_bit(index) != 0));
        match zone.role {
            Some(Role::Target) => level::target(canvas, zone, wants, lit, layout.direction(DVec2::X)),
            _ => scenery::zone(canvas, zone, lit),
        }
    }
}

/// A path that fades as it goes, with a ring where it bounces. A placed piece also shows which way it sends it.
fn preview(canvas: &mut Canvas, puzzle: &Puzzle, trajectory: &Trajectory) {
    let (pen, count) = (pen(puzzle, trajectory), trajectory.points.len() as f64);
    let strengths = (0..).map(|index| 1.0 - 0.45 * f64::from(index) / count);
    canvas.fading_line(trajectory.points.iter().copied().zip(strengths), 0.0, pen.faded(0.9));
    steps(canvas, puzzle, trajectory, pen.color.faded(0.8));
    if let (Some(&end), Some(rebound)) = (trajectory.points.last(), trajectory.rebound) {
        let pen = pen.dashed(Dash::Solid).with_width(1.5);
        canvas.circle(end, trajectory.radius.max(canvas.camera().units(4.0)), pen);
        if !puzzle.subject.level.is_aimed() {
            canvas.arrow(end + rebound * trajectory.radius, end + rebound * 1.6 * scale(puzzle), pen);
        }
    }
}

/// Under the trigger rule, a dot marks each place where a missile is tested.
fn steps(canvas: &mut Canvas, puzzle: &Puzzle, trajectory: &Trajectory, color: Color) {
    if puzzle.subject.level.goal().model == Physics::Trigger {
        trajectory.steps.iter().for_each(|&step| canvas.disc(step, trajectory.radius, color));
    }
}

/// It lights up after the win, and a spark runs along it.
fn winning_path(canvas: &mut Canvas, puzzle: &Puzzle, trajectory: &Trajectory) {
    let (seconds, points) = (puzzle.round.ended_for, &trajectory.points);
    let color = pen(puzzle, trajectory).color.faded(ease_out(2.0 * seconds));
    canvas.polyline(points.iter().copied(), Pen::glow(color.faded(0.3), 16.0));
    canvas.polyline(points.iter().copied(), Pen::new(color, 2.5));
    let place = (seconds * puzzle.subject.level.scene().tick_rate) % (points.len() as f64 + 40.0);
    if let (Some(&[from, to]), false) = (points.get(place as usize..place as usize + 2), puzzle.feel.calm) {
        let (at, point) = (from.lerp(to, place.fract()), canvas.camera().units(1.0));
        canvas.glow(at, 22.0 * point, color.faded(0.7));
        canvas.disc(at, 4.5 * point, Color::WHITE);
    }
}

fn cannons(canvas: &mut Canvas, puzzle: &Puzzle, aiming: &Aiming, layout: &Layout) {
    let scale = scale(puzzle);
    let (down, right) = (layout.direction(DVec2::NEG_Y), layout.direction(DVec2::X));
    for (index, cannon) in puzzle.subject.level.cannons().iter().enumerate() {
        let color = layer_color(puzzle, &cannon.layer).faded(if index == aiming.chosen { 1.0 } else { 0.5 });
        level::cannon(canvas, cannon.position, aiming.angles[index], scale, color);
        let (below, left) = (cannon.position + down * 1.4 * scale, puzzle.round.attempt.shots_left(index));
        if cannon.volleys > MAX_PIPS {
            canvas.text(left.to_string(), below, 15.0, color);
        } else {
            for pip in 0..cannon.volleys {
                let at = below + right * (f64::from(pip) - f64::from(cannon.volleys - 1) / 2.0) * 0.45 * scale;
                canvas.circle(at, 0.14 * scale, Pen::new(color, if pip < left { 0.0 } else { 1.0 }));
            }
        }
        if cannon.layer != "default" {
            canvas.text(&cannon.layer, below + down * canvas.camera().units(14.0), 13.0, color);
        }
    }
}

fn fixed_guns(canvas: &mut Canvas, puzzle: &Puzzle, layout: &Layout) {
    // Names go on each side in turn, for guns that share a line stand close together.
    let gap = 0.45 * scale(puzzle) + canvas.camera().units(if layout.is_turned { 24.0 } else { 11.0 });
    for (gun, side) in puzzle.subject.level.scene().emitters.iter().zip([-1.0, 1.0].into_iter().cycle()) {
        let color = layer_color(puzzle, &gun.layer);
        level::cannon(canvas, gun.position, gun.angle, FIXED_GUN * scale(puzzle), color);
        if gun.layer != "default" {
            canvas.text(&gun.layer, gun.position + DVec2::Y * side * gap, 13.0, color);
        }
    }
}

/// The chosen piece's knobs, the pieces that do not count, and the spare that a click would put down.
fn handles(canvas: &mut Canvas, puzzle: &Puzzle, placing: &Placing) {
    let (level, point) = (&puzzle.subject.level, canvas.camera().units(1.0));
    for placement in placing.misplaced(level) {
        scenery::trace(canvas, &placement.reflector(level).contour(), Pen::new(palette::BAD, 3.0).dashed(Dash::Dashed));
        for arm in [25.0, -25.0].map(|turn| direction(placement.angle + 90.0 + turn) * 16.0 * point) {
            canvas.line(placement.center - arm, placement.center + arm, Pen::new(palette::BAD, 3.0));
        }
    }
    if let Some(spare) = placing.offer(canvas.camera(), level).map(|spare| spare.reflector(level)) {
        let layer = spare.layers.iter().flatten().next();
        let color = layer.map_or(palette::RIM, |layer| layer_color(puzzle, layer));
        scenery::trace(canvas, &spare.contour(), Pen::new(color.faded(0.45), 5.0));
    }
    if let Some(chosen) = placing.pieces[placing.chosen] {
        scenery::trace(canvas, &chosen.reflector(level).contour(), Pen::glow(palette::TEXT.faded(0.25), 30.0));
    }
    if let Some([one, other]) = placing.knobs(canvas.camera(), level) {
        canvas.line(one, other, Pen::new(palette::TEXT.faded(0.35), 1.0));
        for knob in [one, other] {
            canvas.disc(knob, 8.0 * point, palette::BODY);
            canvas.circle(knob, 8.0 * point, Pen::new(palette::TEXT, 1.8));
        }
    }
}

/// The paths that the ghost left, and a ring that closes on the gun at the moment to fire.
fn solution(canvas: &mut Canvas, puzzle: &Puzzle, guide: &Guide, time: f64) {
    let level = &puzzle.subject.level;
    for path in guide.paths.iter().filter(|path| path.model == 0) {
        canvas.polyline(path.points.iter().copied(), GHOST.dashed(Dash::Dotted));
    }
    let Some((tick, aim)) = puzzle.moment.zip(guide.next_aim(&puzzle.round.attempt)) else { return };
    let wait = (tick as f64 / level.scene().tick_rate - time) / COUNTDOWN;
    let (gun, scale) = (level.cannons()[aim.cannon].position, scale(puzzle));
    if wait.abs() < 0.08 {
        canvas.glow(gun, 3.0 * scale, GHOST.color);
    }
    if wait > 0.0 {
        let strength = if wait > 1.0 { 0.3 } else { 1.0 };
        canvas.circle(gun, (0.6 + 2.4 * wait.min(1.0)) * scale, GHOST.faded(strength));
    }
}

/// Which line is which physics. It is drawn after the picture has been turned.
pub fn legend(puzzle: &Puzzle, canvas: &mut Canvas, layout: &Layout) {
    let (level, point) = (&puzzle.subject.level, canvas.camera().units(1.0));
    if level.goal().model != Physics::All {
        return;
    }
    let size = level.scene().arena.size;
    let corner = if layout.is_turned { size.yx() } else { size } * DVec2::new(-0.5, 0.5);
    for ((model, name), row) in level.models().iter().zip(PHYSICS_NAMES).zip(1u8..) {
        let (at, pen) = (corner + DVec2::new(12.0, -18.0 * f64::from(row)) * point, palette::model(model));
        canvas.line(at, at + DVec2::X * 30.0 * point, pen);
        canvas.aligned_text(name, at + DVec2::X * 38.0 * point, Align::Left, 13.0, pen.color);
    }
}
