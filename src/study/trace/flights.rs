//! What a log's free flights show: the resistance that they meet, and the velocities of rows that give none.

use glam::DVec2;

use super::Sample;
use super::motion::{Lives, Motion};
use crate::study::allowance::Allowances;
use crate::study::judge::{Leg, Stage};
use crate::study::{BodyState, Spread};
use crate::world::World;

/// A flight fits its rows to within their rounding, and this share of a tick's travel.
const OF_TRAVEL: f64 = 2e-4;
/// The most rows in one fit. A longer flight is fitted in pieces.
const MAX_ROWS: usize = 64;
/// Less drag than this, a second, is none.
const MIN_DRAG: f64 = 0.01;

/// What slows a log's missiles in the open. One of the two is zero, or both are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Resistance {
    /// A second.
    pub drag: f64,
    /// Units a second, each second.
    pub rolling: f64,
    /// How many stretches of flight agree with it, and of how many.
    pub support: (usize, usize),
    /// The tick, missile and place of the first.
    pub first: (u64, u32, DVec2),
}

impl Resistance {
    /// What most of the free flight shows, if it agrees on anything.
    pub(super) fn measure(motion: &Motion, gravity: DVec2, max_speed: Option<f64>) -> Option<Self> {
        /// One stretch's rate of drag, how far rounding may have moved that, and its speed.
        type Stretch<'a> = (f64, f64, f64, &'a Sample);
        let lives = Lives::of_first(&motion.samples);
        let stretches = |stride: usize| {
            let stretch = |rows: [_; 3]| {
                let [first, middle, last] = rows.map(|row| motion.clock.state(row));
                let chord = |from: BodyState, to: BodyState| (to.position - from.position) / (to.time - from.time);
                let (velocity, half) = (chord(first, last), (last.time - first.time) / 2.0);
                let (pull, noise) = match rows.iter().all(|row: &&Sample| row.velocity.is_some()) {
                    true => ((last.velocity - first.velocity) / (2.0 * half), motion.uncertainty.velocity / half),
                    false => (
                        (chord(middle, last) - chord(first, middle)) / half,
                        4.0 * motion.uncertainty.position / (half * half),
                    ),
                };
                let (pull, speed) = (pull - gravity, velocity.length());
                let [rate, sideways] =
                    [-pull.dot(velocity), pull.perp_dot(velocity).abs()].map(|it| it / (speed * speed));
                let is_free = rate.abs() < 30.0 && sideways <= 2.0 * noise / speed + 0.05 * rate.abs();
                let is_capped = gravity != DVec2::ZERO && max_speed.is_some_and(|most| speed > 0.98 * most);
                (is_free && !is_capped && noise < 0.05 * speed).then_some((rate, noise / speed, speed, rows[0]))
            };
            Vec::<Stretch<'_>>::from_iter(lives.runs(stride).filter_map(stretch))
        };
        let median = |all: &[Stretch<'_>], figure: fn(&Stretch<'_>) -> f64| {
            Spread::of(all.iter().map(figure)).map(|it| it.median)
        };
        // The shortest stride that can see through the rounding, as a longer one more often holds a bounce. The
        // shorter ones must agree with it as far as they can tell.
        let (mut sharp, mut all) = (Vec::new(), Vec::new());
        for found in [1, 3, 8, 20].into_iter().map(stretches).filter(|found| found.len() >= 8) {
            all.extend_from_slice(&found);
            sharp = found;
            if median(&sharp, |it| it.1) < Some(MIN_DRAG / 4.0) {
                break;
            }
        }
        let (drag, noise, rolling) =
            (median(&sharp, |it| it.0)?, median(&sharp, |it| it.1)?, median(&sharp, |it| it.0 * it.2)?);
        let agreeing = |share: f64, rate: &dyn Fn(&Stretch<'_>) -> f64| {
            all.iter().filter(|it| (it.0 - rate(it)).abs() <= it.1 + share * rate(it)).count()
        };
        let rolls = gravity == DVec2::ZERO && agreeing(0.02, &|it| rolling / it.2) > agreeing(0.02, &|_| drag);
        let count = if rolls { agreeing(0.1, &|it| rolling / it.2) } else { agreeing(0.1, &|_| drag.max(0.0)) };
        let first = (sharp[0].3.tick + 1, sharp[0].3.missile, sharp[0].3.position);
        let none = Self { support: (count, all.len()), first, ..Self::default() };
        match 2 * count > all.len() {
            false => None,
            true if drag < MIN_DRAG.max(noise) => (noise < MIN_DRAG).then_some(none),
            true if rolls => Some(Self { rolling, ..none }),
            true => Some(Self { drag, ..none }),
        }
    }
}

/// For each row, the velocity of the free flight that it is part of, and how far out that may be. That is infinite
/// where the positions do not tell.
pub(super) fn velocities(motion: &Motion, stage: &Stage) -> Vec<(DVec2, f64)> {
    let (world, rounding) = (&stage.world, motion.uncertainty.position);
    let mut implied = vec![(DVec2::ZERO, f64::INFINITY); motion.samples.len()];
    let state = |index: u32| motion.clock.state(&motion.samples[index as usize]);
    let fits = |rows: &[u32]| {
        let flight = aimed(world, state(rows[0]), state(rows[rows.len() - 1]));
        let allowed = 2.0 * rounding + OF_TRAVEL * flight.velocity.length() * world.dt();
        let miss =
            |&row: &u32| (flight.flown(world, state(row).time).position - state(row).position).abs().max_element();
        rows.iter().all(|row| miss(row) <= allowed)
    };
    let is_clear = |row: u32, margin: f64| {
        let leg = Leg::free(state(row), state(row).time + world.dt());
        stage.around(&motion.body(&motion.samples[row as usize]), &leg, margin + 4.0 * rounding).is_empty()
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
            if fitting > 3
                || !world.scene().missiles_collide && rest[..fitting].iter().all(|&row| is_clear(row, 1.5 * stride))
            {
                // Rounding can hide a bounce among the rows at either end.
                let trim = (fitting / 8).min(2);
                let (first, last) = (state(rest[trim]), state(rest[fitting - 1 - trim]));
                let flight = aimed(world, first, last);
                let doubt = 3.0 * rounding / (last.time - first.time) + 2.0 * OF_TRAVEL * flight.velocity.length();
                let scene = world.scene();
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
        // An engine may stop a missile at a surface, and turn it only in the next tick.
        for rows in life.windows(3) {
            let [(velocity, doubt), own, next] = [0, 1, 2].map(|place| implied[rows[place] as usize]);
            let (from, held) = (BodyState { velocity, ..state(rows[0]) }, state(rows[1]));
            let free = from.flown(world, held.time);
            let (moved, way) = (held.position - from.position, free.position - from.position);
            let (body, margin) = (motion.body(&motion.samples[rows[1] as usize]), 4.0 * rounding);
            if own.1.is_infinite()
                && (doubt + next.1).is_finite()
                && (0.0..way.length_squared()).contains(&moved.dot(way))
                && moved.perp_dot(way).abs() <= (margin + Allowances::OF_TRAVEL * moved.length()) * way.length()
                && !is_clear(rows[1], Allowances::CREEP * body.missile.radius)
            {
                implied[rows[1] as usize] = (free.velocity, doubt);
            }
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
