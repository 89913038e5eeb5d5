//! The orbit that `trigger+late` makes of a fast graze.
//!
//! The rule acts a tick after an overlap begins. By then the ball is out on the far side and leaving, so the bounce
//! turns it back in, and the same happens on every crossing.

use glam::DVec2;

use crate::model::ModelSpec;
use crate::scene::{Reflector, Scene, Shape, Shot};
use crate::sim::{Simulation, SimulationError};

/// In radii of the ball: how near it passes to the peg's centre, and how far it goes in a tick. It then turns 54
/// degrees a tick, and draws a star of ten even points, which leaves no peg around it out.
const NEAREST: f64 = 4.8;
const STRIDE: f64 = 6.6;
/// The reach of the peg's pull. It must lie between the nearest and the furthest that the ball gets.
const PULL: f64 = 6.0;
const TICKS: usize = 20;

/// Where the ball is at each tick, about the peg and in its own radii. It starts `outward` and goes `along`.
pub(super) fn corners(outward: DVec2, along: DVec2) -> Result<Vec<DVec2>, SimulationError> {
    let ball = Shot { radius: 1.0, ..Shot::new(outward * NEAREST - along * STRIDE, along * STRIDE) };
    let peg = Reflector::new("peg", Shape::Circle { center: DVec2::ZERO, radius: PULL - 1.0 });
    let mut scene = Scene { tick_rate: 1.0, reflectors: vec![peg], missiles: vec![ball], ..Scene::default() };
    scene.arena.size = DVec2::splat(10.0 * STRIDE);
    let mut simulation = Simulation::new(scene, &ModelSpec::TRIGGER.with("late")?)?;
    let mut corners = Vec::new();
    for _ in 0..=TICKS {
        simulation.step_quietly()?;
        simulation.each_missile(|ball| corners.push(ball.position));
    }
    Ok(corners)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::turn_between;

    #[test]
    fn the_late_rule_keeps_the_ball_on_chords_of_one_circle() {
        let corners = corners(DVec2::X, DVec2::Y).unwrap();
        for (tick, pair) in corners.windows(2).enumerate() {
            let radius = if tick % 2 == 0 { NEAREST } else { libm::hypot(NEAREST, STRIDE) };
            assert!((pair[0].length() - radius).abs() < 1e-9, "tick {tick}");
            assert!((turn_between(pair[0], pair[1]) - libm::atan2(STRIDE, NEAREST).to_degrees()).abs() < 1e-9);
        }
    }
}
