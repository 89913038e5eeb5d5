//! Draws a level in play.

use glam::DVec2;

use super::aiming::Aiming;
use super::placing::Placing;
use super::{Controller, Hint, Puzzle};
use crate::draw::palette::{self, LayerColors};
use crate::draw::{Align, Canvas, Dash, Pen, level, scenery};
use crate::game::puzzle::{Moves, Trajectory};
use crate::geometry::direction;
use crate::scene::{Physics, Scene};

/// A missile that is on no layer.
pub const PLAIN_MISSILE: Pen = Pen::new(palette::TEXT, 2.0);
const HINT: Pen = Pen::new(palette::VIOLET, 2.5).dashed(Dash::Dotted);
/// The size of a gun that cannot be aimed, beside one that can.
const FIXED_GUN: f64 = 0.75;
/// More shots than this are shown as a number.
const MAX_PIPS: u32 = 6;

pub fn draw(puzzle: &mut Puzzle, canvas: &mut Canvas) {
    let round = &mut puzzle.round;
    let between = if round.attempt.tick() == 0 { 1.0 } else { round.pacer.between() };
    round.stages[0].draw_floor(canvas, round.attempt.runner(), between);

    let (puzzle, round) = (&*puzzle, &puzzle.round);
    for (index, zone) in puzzle.level.scene().zones.iter().enumerate() {
        scenery::zone(canvas, zone, f64::from(u8::from(round.attempt.reached() & puzzle.level.zone_bit(index) != 0)));
    }
    if round.attempt.is_settled() || !round.started {
        for trajectory in &puzzle.last_paths {
            canvas.polyline(trajectory.points.iter().copied(), pen(puzzle, trajectory).faded(0.16).with_width(1.5));
        }
    }
    round.stages[0].draw_solids(canvas, round.attempt.runner(), between);
    if let Hint::Solution(plan) = &puzzle.hint {
        solution(canvas, puzzle, plan);
    }
    puzzle.preview.iter().for_each(|trajectory| preview(canvas, puzzle, trajectory));
    for (stage, (simulation, _)) in round.stages.iter().zip(round.attempt.runs()) {
        stage.draw_missiles(canvas, simulation, between);
    }
    match &puzzle.controller {
        Controller::Aiming(controller) => cannons(canvas, puzzle, controller),
        Controller::Placing(controller) => {
            fixed_guns(canvas, puzzle);
            if !round.started {
                handles(canvas, puzzle, controller);
            }
        }
    }
    if puzzle.level.goal().model == Physics::All {
        legend(canvas, puzzle);
    }
    puzzle.feel.draw(canvas);
}

/// How big the arena is, beside the standard one.
fn scale(puzzle: &Puzzle) -> f64 {
    (puzzle.level.scene().arena.size / Scene::default().arena.size).max_element()
}

fn layer_pen(puzzle: &Puzzle, layer: &str) -> Pen {
    LayerColors::of(puzzle.level.scene()).color(layer).map_or(PLAIN_MISSILE, |color| Pen { color, ..PLAIN_MISSILE })
}

fn pen(puzzle: &Puzzle, trajectory: &Trajectory) -> Pen {
    match puzzle.level.goal().model {
        Physics::All => palette::model(&puzzle.level.models()[trajectory.model]),
        _ => layer_pen(puzzle, &trajectory.layer).dashed(Dash::Dashed),
    }
}

/// A path that fades as it goes. Under the trigger rule, a dot marks each place where it is tested.
fn preview(canvas: &mut Canvas, puzzle: &Puzzle, trajectory: &Trajectory) {
    let (pen, count) = (pen(puzzle, trajectory), trajectory.points.len() as f64);
    let strengths = (0..).map(|index| 1.0 - 0.55 * f64::from(index) / count);
    canvas.fading_line(trajectory.points.iter().copied().zip(strengths), 0.0, pen.faded(0.9));
    if puzzle.level.goal().model == Physics::Trigger {
        trajectory.steps.iter().for_each(|&step| canvas.disc(step, trajectory.radius, pen.color.faded(0.8)));
    }
}

fn cannons(canvas: &mut Canvas, puzzle: &Puzzle, controller: &Aiming) {
    let scale = scale(puzzle);
    for (index, cannon) in puzzle.level.cannons().iter().enumerate() {
        let color = layer_pen(puzzle, &cannon.layer).color.faded(if index == controller.chosen { 1.0 } else { 0.5 });
        level::cannon(canvas, cannon.position, controller.angles[index], scale, color);
        let (below, left) = (cannon.position - DVec2::Y * 1.4 * scale, puzzle.round.attempt.shots_left(index));
        if cannon.volleys > MAX_PIPS {
            canvas.text(left.to_string(), below, 15.0, color);
        } else {
            for pip in 0..cannon.volleys {
                let at = below + DVec2::X * (f64::from(pip) - f64::from(cannon.volleys - 1) / 2.0) * 0.45 * scale;
                canvas.circle(at, 0.14 * scale, Pen::new(color, if pip < left { 0.0 } else { 1.0 }));
            }
        }
        if cannon.layer != "default" {
            canvas.text(&cannon.layer, below - DVec2::Y * 0.55 * scale, 13.0, color);
        }
    }
}

fn fixed_guns(canvas: &mut Canvas, puzzle: &Puzzle) {
    // Names go below and above in turn, for guns that share a line stand close together.
    for (gun, side) in puzzle.level.scene().emitters.iter().zip([-1.0, 1.0].into_iter().cycle()) {
        let color = layer_pen(puzzle, &gun.layer).color;
        level::cannon(canvas, gun.position, gun.angle, FIXED_GUN * scale(puzzle), color);
        if gun.layer != "default" {
            canvas.text(&gun.layer, gun.position + DVec2::Y * side * 0.85 * scale(puzzle), 13.0, color);
        }
    }
}

/// The chosen piece's knobs, and the pieces that do not count.
fn handles(canvas: &mut Canvas, puzzle: &Puzzle, controller: &Placing) {
    let (level, point) = (&puzzle.level, canvas.camera().units(1.0));
    for placement in controller.pieces.iter().flatten().filter(|placement| !placement.is_legal(level)) {
        scenery::trace(canvas, &placement.reflector(level).contour(), Pen::new(palette::BAD, 3.0).dashed(Dash::Dashed));
        for arm in [25.0, -25.0].map(|turn| direction(placement.angle + 90.0 + turn) * 16.0 * point) {
            canvas.line(placement.center - arm, placement.center + arm, Pen::new(palette::BAD, 3.0));
        }
    }
    if let Some(chosen) = controller.pieces[controller.chosen] {
        scenery::trace(canvas, &chosen.reflector(level).contour(), Pen::glow(palette::TEXT.faded(0.25), 30.0));
    }
    if let Some([one, other]) = controller.knobs(puzzle.camera, level) {
        canvas.line(one, other, Pen::new(palette::TEXT.faded(0.35), 1.0));
        for knob in [one, other] {
            canvas.disc(knob, 7.0 * point, palette::BODY);
            canvas.circle(knob, 7.0 * point, Pen::new(palette::TEXT, 1.8));
        }
    }
}

/// Where the pieces go, or where the cannons point and where moving things are as the next one fires.
fn solution(canvas: &mut Canvas, puzzle: &Puzzle, plan: &Moves) {
    let (level, attempt) = (&puzzle.level, &puzzle.round.attempt);
    for placement in &plan.placements {
        let (ghost, piece) = (placement.reflector(level), &level.goal().pieces[placement.piece]);
        scenery::trace(canvas, &ghost.contour(), HINT);
        let end = placement.center + direction(placement.angle) * (piece.size / 2.0 + canvas.camera().units(16.0));
        let words: Vec<_> = ghost.layers.into_iter().flatten().chain([format!("{}°", placement.angle)]).collect();
        canvas.text(words.join(" "), end, 13.0, HINT.color);
    }
    let Some(&(tick, aim)) = plan.shots.get(attempt.moves() as usize).or(plan.shots.last()) else { return };
    let from = level.cannons()[aim.cannon].position;
    let to = from + direction(aim.angle) * 6.0 * scale(puzzle);
    canvas.line(from, to, HINT);
    canvas.circle(to, canvas.camera().units(8.0), HINT.dashed(Dash::Solid));
    canvas.text(format!("{}°", aim.angle), to + DVec2::Y * canvas.camera().units(20.0), 13.0, HINT.color);
    let time = tick as f64 / level.scene().tick_rate;
    for mover in
        level.scene().reflectors.iter().filter(|reflector| reflector.velocity != DVec2::ZERO || reflector.spin != 0.0)
    {
        scenery::trace(canvas, &mover.contour_at(mover.pose(time)), HINT);
    }
}

/// Which line is which model.
fn legend(canvas: &mut Canvas, puzzle: &Puzzle) {
    let (corner, point) = (puzzle.level.scene().arena.size * DVec2::new(-0.5, 0.5), canvas.camera().units(1.0));
    for (model, row) in puzzle.level.models().iter().zip(1u8..) {
        let (at, pen) = (corner + DVec2::new(16.0, -20.0 * f64::from(row)) * point, palette::model(model));
        canvas.line(at, at + DVec2::X * 36.0 * point, pen);
        canvas.aligned_text(model.to_string(), at + DVec2::X * 44.0 * point, Align::Left, 13.0, pen.color);
    }
}
