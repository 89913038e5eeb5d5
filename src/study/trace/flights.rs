//! Velocities for a log that gives only positions: least-squares fits of the free flights between its bounces.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::point::{Point, median};
use crate::study::BodyState;
use crate::world::{Missile, World};

/// A flight fits its rows to within this many times their rounding, and this share of a tick's travel.
const ROUNDINGS: f64 = 2.0;
const OF_TRAVEL: f64 = 2e-4;
/// The most rows in one fit. A longer flight is fitted in pieces.
const MAX_ROWS: usize = 128;
/// Up to this many odd steps between two flights are a solver's work on one bounce.
const MAX_SOLVER_STEPS: usize = 4;
/// A row this share of the radius from the exact path has been moved by a solver.
const SOLVER_SHIFT: f64 = 0.1;
/// Less drag than this, a second, is not reported.
const MIN_DRAG: f64 = 0.01;

/// What acts on a missile in the open.
#[derive(Clone, Copy)]
pub(super) struct Air {
    pub gravity: DVec2,
    /// A second.
    pub drag: f64,
}

impl Air {
    /// How far a unit of velocity, and a unit of acceleration, take a missile in `time`.
    fn reach(self, time: f64) -> (f64, f64) {
        if self.drag == 0.0 {
            return (time, time * time / 2.0);
        }
        let by_velocity = -libm::expm1(-self.drag * time) / self.drag;
        (by_velocity, (time - by_velocity) / self.drag)
    }

    fn carry(self, state: BodyState, time: f64) -> BodyState {
        let (by_velocity, by_gravity) = self.reach(time - state.time);
        let position = state.position + state.velocity * by_velocity + self.gravity * by_gravity;
        let velocity = state.velocity * (1.0 - self.drag * by_velocity) + self.gravity * by_velocity;
        BodyState { time, position, velocity, ..state }
    }

    /// The start of the flight that is nearest to two or more `points`.
    fn fit(self, points: &[Point]) -> BodyState {
        let (start, count) = (points[0].state(), points.len() as f64);
        let linear = |point: &Point| {
            let (by_velocity, by_gravity) = self.reach(point.time - start.time);
            (by_velocity, point.missile.position - start.position - self.gravity * by_gravity)
        };
        let add = |sum: (f64, DVec2), it: (f64, DVec2)| (sum.0 + it.0, sum.1 + it.1);
        let (x, y) = points.iter().map(linear).fold((0.0, DVec2::ZERO), add);
        let (x, y) = (x / count, y / count);
        let moments = points.iter().map(linear).map(|it| ((it.0 - x) * (it.0 - x), (it.1 - y) * (it.0 - x)));
        let (xx, xy) = moments.fold((0.0, DVec2::ZERO), add);
        let velocity = xy / xx;
        BodyState { position: start.position + y - velocity * x, velocity, ..start }
    }

    fn fits(self, points: &[Point]) -> bool {
        let flight = self.fit(points);
        let travel = flight.velocity.length() * (points[1].time - points[0].time);
        // A fit spreads the error of a last row that is past a bounce over the rest, so few rows must fit closer.
        let share = if points.len() < 5 { 0.7 } else { 1.0 };
        points.iter().all(|point| {
            let miss = (self.carry(flight, point.time).position - point.missile.position).abs().max_element();
            miss <= share * ROUNDINGS * point.precision.position + OF_TRAVEL * travel
        })
    }
}

/// The rate of linear drag that most of the free flight among `points` shows. They are by id, and then by tick.
pub(super) fn drag(points: &[Point], gravity: DVec2) -> Option<f64> {
    let rates = |stride: usize| {
        let windows = points.chunk_by(Point::is_followed_by).flat_map(move |life| life.windows(2 * stride + 1));
        windows.filter_map(move |window| {
            let [first, middle, last] = [0, stride, 2 * stride].map(|index| window[index].state());
            let chord = |from: BodyState, to: BodyState| (to.position - from.position) / (to.time - from.time);
            let (velocity, half) = (chord(first, last), (last.time - first.time) / 2.0);
            let pull = (chord(middle, last) - chord(first, middle)) / half - gravity;
            let noise = 4.0 * window[0].precision.position / (half * half * velocity.length());
            let (rate, sideways) = (-pull.dot(velocity), pull.perp_dot(velocity).abs());
            let [rate, sideways] = [rate, sideways].map(|part| part / velocity.length_squared());
            (noise < 0.05 && rate.abs() < 30.0 && sideways <= 2.0 * noise + 0.05 * rate.abs()).then_some((rate, noise))
        })
    };
    // The shortest stride that can see through the rounding, as a longer one more often holds a bounce.
    let found = [1, 3, 8, 20].into_iter().map(|stride| rates(stride).collect::<Vec<_>>());
    let sharp =
        found.filter(|rates| rates.len() >= 8).min_by_key(|rates| median(rates.iter().map(|it| it.1)) > Some(0.01))?;
    let (rate, noise) = (median(sharp.iter().map(|it| it.0))?, median(sharp.iter().map(|it| it.1))?);
    let agreeing = sharp.iter().filter(|it| (it.0 - rate).abs() <= it.1 + 0.1 * rate).count();
    (rate > MIN_DRAG.max(noise) && 2 * agreeing > sharp.len()).then_some(rate)
}

/// Gives a velocity to each point of one missile's `life` that has none.
pub(super) fn complete(life: &mut [Point], air: Air, world: &World) {
    if life.len() < 2 || life.iter().all(|point| point.has_velocity) {
        return;
    }
    let logged = life.to_vec();
    let flights = flights(&logged, air);
    let (mut from, mut last) = (0, None);
    for rows in flights {
        let flight = Flight::new(&logged, rows, air);
        flight.rows.clone().for_each(|index| flight.place(&mut life[index], air));
        bridge(life, &logged, from..=*flight.rows.start(), [last.as_ref(), Some(&flight)], air, world);
        from = *flight.rows.end();
        last = Some(flight);
    }
    bridge(life, &logged, from..=logged.len() - 1, [last.as_ref(), None], air, world);
    life.iter_mut().zip(logged).filter(|(_, logged)| logged.has_velocity).for_each(|(point, logged)| *point = logged);
}

/// The longest runs of three or more rows that are each one free flight. Neighbours may share a row.
fn flights(points: &[Point], air: Air) -> Vec<RangeInclusive<usize>> {
    let (mut flights, mut start) = (Vec::new(), 0);
    while start + 2 < points.len() {
        let rest = &points[start..points.len().min(start + MAX_ROWS)];
        if !air.fits(&rest[..3]) {
            start += 1;
            continue;
        }
        // Doubling, and then bisection.
        let (mut fitting, mut failing) = (3, rest.len() + 1);
        while fitting + 1 < failing {
            let rows = (2 * fitting).min(fitting.midpoint(failing));
            if air.fits(&rest[..rows]) { fitting = rows } else { failing = rows }
        }
        flights.push(start..=start + fitting - 1);
        start += fitting - 1;
    }
    flights
}

struct Flight {
    rows: RangeInclusive<usize>,
    start: BodyState,
    velocity_noise: f64,
    /// How far the fit may move a row that has no rounding.
    slack: f64,
}

impl Flight {
    fn new(points: &[Point], rows: RangeInclusive<usize>, air: Air) -> Self {
        let all = &points[rows.clone()];
        // Rounding can hide a bounce among the rows at either end.
        let trim = (all.len() / 8).min(2);
        let fitted = &all[trim..all.len() - trim];
        let (start, span) = (air.fit(fitted), fitted[fitted.len() - 1].time - fitted[0].time);
        let velocity_noise = 2.0 * all[0].precision.position / span + 2.0 * OF_TRAVEL * start.velocity.length();
        let slack = OF_TRAVEL / 2.0 * start.velocity.length() * (all[1].time - all[0].time);
        Self { rows, start, velocity_noise, slack }
    }

    fn place(&self, point: &mut Point, air: Air) {
        let state = air.carry(self.start, point.time);
        (point.missile.position, point.missile.velocity) = (state.position, state.velocity);
        point.precision.velocity = self.velocity_noise;
        point.precision.position = point.precision.position.max(self.slack);
    }
}

/// Fills in the `rows` from the end of one flight to the start of the next. At either end of a life, one is missing.
fn bridge(
    life: &mut [Point],
    logged: &[Point],
    rows: RangeInclusive<usize>,
    ends: [Option<&Flight>; 2],
    air: Air,
    world: &World,
) {
    let ((from, to), [before, after]) = (rows.into_inner(), ends);
    let step = |index: usize| Flight::new(logged, index..=index + 1, air);
    if let (Some(before), Some(after), 0 | 1) = (before, after, to - from) {
        return meet(life, from, before, after, air);
    }
    // A rule keeps the speed, so steps as fast as the flights are flights too, with a bounce at each row.
    let keeps_speed = |index: usize| {
        let (own, other) = (step(index), before.or(after));
        let speed = other.map_or(0.0, |flight| air.carry(flight.start, logged[index].time).velocity.length());
        let allowed = 2.0 * own.velocity_noise + air.gravity.length() * world.dt() * (to - from) as f64 / 8.0;
        (own.start.velocity.length() - speed).abs() <= allowed
    };
    let is_sharp = before.is_none() && to - from < 2 || to - from > 1 && (from..to).all(keeps_speed);
    if is_sharp || before.is_none() {
        step(from.min(logged.len() - 2)).place(&mut life[from], air);
    }
    let inner = from + 1..if after.is_some() { to } else { to + 1 };
    let incoming = life[from].missile.velocity.length();
    for index in inner {
        let (last, point) = (life[index - 1], &mut life[index]);
        let exact = last.state().predict(world, &last.missile, point.time, 8).end;
        let arrives = |it: &Missile| it.position.distance(point.missile.position) <= 8.0 * last.precision.position;
        match (exact.filter(arrives).filter(|_| !is_sharp && !last.precision.guessed), after) {
            (Some(exact), _) => {
                point.missile.velocity = exact.velocity;
                // A solver may stop a missile just where the exact one turns, and turn it only in the next tick.
                point.precision.guessed = logged.get(index + 1).is_some_and(|next| {
                    let onward = point.state().predict(world, &point.missile, next.time, 8).end;
                    let allowed = 8.0 * last.precision.position + SOLVER_SHIFT * point.missile.radius;
                    onward.is_none_or(|it| it.position.distance(next.missile.position) > allowed)
                });
                point.precision.velocity =
                    last.precision.velocity + 8.0 * last.precision.position * incoming / last.missile.radius;
            }
            (None, Some(after)) if !is_sharp && to - from <= MAX_SOLVER_STEPS => {
                point.missile.velocity = air.carry(after.start, point.time).velocity;
                (point.precision.velocity, point.precision.guessed) = (after.velocity_noise, true);
            }
            _ => {
                step(index.min(logged.len() - 2)).place(point, air);
                // Its step may hold a bounce, or a push out of the solid.
                if !is_sharp && (index + 1 == logged.len() || point.is_near_solid(world)) {
                    (point.precision.velocity, point.precision.guessed) =
                        (point.precision.velocity + incoming / 8.0, true);
                }
                // No flight follows, to show what a turn in the last rows came to.
                life[index - 1].precision.guessed |= !is_sharp && index + 2 >= logged.len();
            }
        }
    }
}

/// Coarse rounding lets a flight run on past its bounce. The two cross where it really was.
fn meet(life: &mut [Point], joint: usize, before: &Flight, after: &Flight, air: Air) {
    let time = life[joint].time;
    let (one, other) = (air.carry(before.start, time), air.carry(after.start, time));
    let (apart, parting) = (other.position - one.position, other.velocity - one.velocity);
    let travel = one.velocity.length() * (life[joint + 1].time - time);
    if life[joint].precision.position < 0.02 * travel
        || parting.length() < 4.0 * (before.velocity_noise + after.velocity_noise)
    {
        return;
    }
    let crossing = time - apart.dot(parting) / parting.length_squared();
    for point in
        &mut life[joint.saturating_sub(2).max(*before.rows.start() + 1)..=(joint + 2).min(*after.rows.end() - 1)]
    {
        if point.time < crossing { before.place(point, air) } else { after.place(point, air) }
    }
}
