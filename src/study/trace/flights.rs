//! What a log's free flights show: how their speed changes, and the velocities of rows that give none.

use glam::DVec2;

use super::Sample;
use super::motion::{Lives, Motion};
use crate::scene::Scene;
use crate::study::BodyState;
use crate::study::allowance::Allowances;
use crate::study::fit::Stretch;
use crate::study::judge::{Leg, Stage};
use crate::world::World;

/// A flight fits its rows to within their rounding, and this share of a tick's travel.
const OF_TRAVEL: f64 = 2e-4;
/// The most rows in one fit. A longer flight is fitted in pieces.
const MAX_ROWS: usize = 64;
/// A piece of fewer rows may be bent by a solver that is still pushing the missile out of an overlap.
const SURE_ROWS: usize = 8;
/// Under this share of the fastest shot's travel, a missile crawls.
const CRAWL: f64 = 0.1;

/// The stretches of free flight among the first rows, each of three rows that are `stride` ticks apart.
pub(super) fn stretches(motion: &Motion, scene: &Scene, stride: usize) -> Vec<Stretch> {
    let stretch = |rows: [&Sample; 3]| {
        let [first, middle, last] = rows.map(|row| motion.clock.state(row));
        let chord = |from: BodyState, to: BodyState| (to.position - from.position) / (to.time - from.time);
        let (velocity, half) = (chord(first, last), (last.time - first.time) / 2.0);
        let (pull, noise) = match rows.iter().all(|row| row.velocity.is_some()) {
            true => ((last.velocity - first.velocity) / 2.0, motion.uncertainty.velocity),
            false => (chord(middle, last) - chord(first, middle), 4.0 * motion.uncertainty.position / half),
        };
        let (pull, speed) = (pull / half - scene.gravity, velocity.length());
        let [rate, sideways] = [-pull.dot(velocity), pull.perp_dot(velocity).abs()].map(|it| it / (speed * speed));
        let noise = noise / half / speed;
        let is_free = rate.abs() < 30.0 && sideways <= 2.0 * noise + 0.05 * rate.abs();
        let is_capped = scene.gravity != DVec2::ZERO && scene.max_speed.is_some_and(|most| speed > 0.98 * most);
        (is_free && !is_capped && noise < 0.05).then_some(Stretch { rate, noise, speed, first: *rows[1] })
    };
    Lives::of_first(&motion.samples).runs(stride).filter_map(stretch).collect()
}

/// For each row, the velocity of the free flight that it is part of, and how far out that may be. That is infinite
/// where the positions do not tell.
pub(super) fn velocities(motion: &Motion, stage: &Stage) -> Vec<(DVec2, f64)> {
    let (world, scene, rounding) = (&stage.world, stage.world.scene(), motion.uncertainty.position);
    let mut implied = vec![(DVec2::ZERO, f64::INFINITY); motion.samples.len()];
    let state = |index: u32| motion.clock.state(&motion.samples[index as usize]);
    let launches = scene.missiles.iter().map(|it| it.velocity.length()).chain(scene.emitters.iter().map(|it| it.speed));
    let crawl = CRAWL * launches.fold(0.0, f64::max) * world.dt();
    // Inside a bumper, a missile may gain any speed.
    let bumpers = Vec::from_iter((0..).zip(&scene.reflectors).filter(|(_, it)| it.restitution > 1.0));
    let is_pumped = |state: BodyState| {
        bumpers.iter().any(|&(index, bumper)| {
            let inwards = world.pose(index, state.time).origin - state.position;
            inwards.length() < bumper.primitive().reach()
                && world.nearest(index, state.position, state.time).normal.dot(inwards) > 0.0
        })
    };
    let fits = |rows: &[u32]| {
        let flight = aimed(world, state(rows[0]), state(rows[rows.len() - 1]));
        let miss = |&row: &u32| flight.flown(world, state(row).time).position - state(row).position;
        rows.iter().all(|row| {
            miss(row).abs().max_element() <= 2.0 * rounding + OF_TRAVEL * flight.velocity.length() * world.dt()
        })
    };
    for life in Lives::of(&motion.samples).each() {
        let mut start = 0;
        while start + 1 < life.len() {
            let rest = &life[start..life.len().min(start + MAX_ROWS)];
            // Doubling, and then bisection.
            let (mut fitting, mut failing) = (2, rest.len() + 1);
            while fitting + 1 < failing {
                let rows = (2 * fitting - 1).min(fitting.midpoint(failing));
                if fits(&rest[..rows]) { fitting = rows } else { failing = rows }
            }
            // A few rows may line up by chance between bounces, so they count only where nothing is in reach.
            let nearby = &life[start.saturating_sub(3)..life.len().min(start + fitting + 3)];
            let steps = nearby.windows(2).map(|two| state(two[0]).position.distance(state(two[1]).position));
            let stride = steps.fold(0.0, f64::max);
            let is_clear = |margin: f64| {
                rest[..fitting].iter().all(|&row| {
                    let leg = Leg::free(state(row), state(row).time + world.dt());
                    stage.around(&motion.body(&motion.samples[row as usize]), &leg, margin + 4.0 * rounding).is_empty()
                })
            };
            // So may many, of a missile that rattles in a gap, and seems to crawl though it was fired fast.
            let may_rattle = stride < crawl && !is_clear(crawl) || is_pumped(state(rest[0]));
            if !may_rattle && (fitting > 3 || !scene.missiles_collide && is_clear(1.5 * stride)) {
                // Rounding can hide a bounce among the rows at either end.
                let trim = (fitting / SURE_ROWS).min(2);
                let (first, last) = (state(rest[trim]), state(rest[fitting - 1 - trim]));
                let flight = aimed(world, first, last);
                let share = if trim == 0 { Allowances::OF_SPEED } else { 2.0 * OF_TRAVEL };
                let doubt = 3.0 * rounding / (last.time - first.time) + share * flight.velocity.length();
                let slowing =
                    flight.velocity * scene.drag + flight.velocity.normalize_or_zero() * scene.rolling_resistance;
                let position = flight.at(state(rest[0]).time, scene.gravity - slowing).position;
                let start = aimed(world, BodyState { position, ..state(rest[0]) }, last);
                for &row in &rest[..fitting] {
                    let from = if state(row).time < flight.time { start } else { flight };
                    implied[row as usize] = (from.flown(world, state(row).time).velocity, doubt);
                }
            }
            start += fitting - 1;
        }
    }
    implied
}

/// `from`, with the velocity that flies it to the place and time of `to`.
fn aimed(world: &World, from: BodyState, to: BodyState) -> BodyState {
    let (scene, span) = (world.scene(), to.time - from.time);
    let mut flight = from.aimed_at(to.position, to.time, scene.gravity);
    if scene.drag > 0.0 {
        let reach = -libm::expm1(-scene.drag * span) / scene.drag;
        flight.velocity += (to.position - flight.flown(world, to.time).position) / reach;
    }
    // It slows evenly, or stops on the way.
    let (mean, slowing) = (flight.velocity.length(), scene.rolling_resistance * span);
    let speed = if 2.0 * mean >= slowing { mean + slowing / 2.0 } else { (2.0 * slowing * mean).sqrt() };
    BodyState { velocity: flight.velocity.normalize_or_zero() * speed, ..flight }
}
