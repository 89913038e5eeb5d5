//! What a log shows of each missile's motion, once its clock, its respawns and its velocities have been worked out.

use std::collections::BTreeMap;

use glam::DVec2;

use super::flights::{self, Air};
use super::point::Point;
use super::{Sample, Trace, clock};
use crate::diagnostic::Complaint;
use crate::study::allowance::{Precision, hop_speed};
use crate::study::verdict::LogFacts;
use crate::world::{Missile, World};

/// A jump of two ticks' travel and this many radii is a respawn wherever it lands.
const FAR: f64 = 10.0;
/// The most places of firing that a shorter jump is tested against.
const MAX_MUZZLES: usize = 1024;
/// If a log's paths show no rounding, its short numbers are taken to be good to this share of the radius.
const UNSEEN_NOISE: f64 = 1.0 / 32.0;

/// A log, made ready for the judge.
pub(super) struct Motion {
    /// By tick, then id.
    points: Vec<Point>,
    pub facts: LogFacts,
}

impl Motion {
    /// `bodies` has the layer and mass of each id.
    pub fn new(trace: &Trace, world: &World, bodies: &BTreeMap<u32, Missile>) -> Result<Self, Complaint> {
        let (log, scale, gravity) = (&trace.log, trace.options.scale, world.scene().gravity);
        let point = |sample: &Sample| {
            let (position, velocity) = (sample.position, sample.velocity.unwrap_or_default());
            let precision = Precision {
                position: (log.position_noise * scale).min(sample.radius),
                velocity: log.velocity_noise * scale,
                inferred: true,
                guessed: false,
            };
            Point {
                tick: sample.tick,
                time: world.time_at(sample.tick),
                missile: Missile { position, velocity, radius: sample.radius, ..bodies[&sample.missile] },
                has_velocity: sample.velocity.is_some(),
                is_first: false,
                precision,
            }
        };
        let mut points: Vec<Point> = trace.samples.iter().map(point).collect();
        points.sort_by_key(|point| (point.missile.id, point.tick));
        let has_inferred_steps = clock::set_times(&mut points, log, world)?;
        trust_round_numbers(&mut points, gravity);
        let respawns = mark_respawns(&mut points, world);
        for life in points.chunk_by_mut(Point::is_followed_by) {
            mark_parked(life, world, respawns > 0);
        }
        let drag = flights::drag(&points, gravity);
        for life in points.chunk_by_mut(Point::is_followed_by) {
            life[0].is_first = true;
            flights::complete(life, Air { gravity, drag: drag.unwrap_or(0.0) }, world);
            join_split_bounces(life, world);
        }
        points.sort_by_key(|point| (point.tick, point.missile.id));
        Ok(Self { points, facts: LogFacts { drag, respawns, has_inferred_steps, misfit: None } })
    }

    /// The missiles at the end of `tick`, by id.
    pub fn at(&self, tick: u64) -> &[Point] {
        let rest = &self.points[self.points.partition_point(|point| point.tick < tick)..];
        &rest[..rest.partition_point(|point| point.tick == tick)]
    }
}

/// Short numbers may be exact, as in a log made by hand. Rounded ones bend a free flight in most of its steps.
fn trust_round_numbers(points: &mut [Point], gravity: DVec2) {
    let triples = points.windows(3).filter(|it| it[0].is_followed_by(&it[1]) && it[1].is_followed_by(&it[2]));
    let (mut straight, mut wobbling) = (0, 0);
    for it in triples.filter(|it| it[0].missile.position != it[2].missile.position) {
        let bend = clock::bend([&it[0], &it[1], &it[2]], gravity);
        straight += usize::from(bend < 1e-3 * it[1].precision.position);
        wobbling += usize::from((1e-3..6.0).contains(&(bend / it[1].precision.position)));
    }
    if wobbling == 0 && straight > 0 {
        for Point { precision, missile, .. } in points {
            precision.position = precision.position.min(UNSEEN_NOISE * missile.radius);
            precision.velocity = precision.velocity.min(1e-3 * missile.velocity.length());
        }
    }
}

/// Games keep bullets in a pool, and fire one again under the same id. Returns how often this log does.
fn mark_respawns(points: &mut [Point], world: &World) -> u64 {
    let scene = world.scene();
    let firsts = points.chunk_by(Point::is_followed_by).map(|life| (life[0].missile.position, 0.0));
    let shots = scene.missiles.iter().map(|shot| (shot.position, 0.0));
    let emitters = scene.emitters.iter().map(|emitter| (emitter.position, emitter.width / 2.0));
    let muzzles: Vec<(DVec2, f64)> = emitters.chain(shots).chain(firsts).take(MAX_MUZZLES).collect();
    let is_respawn = |&index: &usize| {
        let (last, point) = (&points[index - 1], &points[index]);
        let pace = |from: usize| {
            points.get(from..from + 2).filter(|it| it[0].is_followed_by(&it[1])).map(|it| it[0].pace(&it[1]))
        };
        let speed = if point.has_velocity && last.has_velocity {
            Some(last.missile.velocity.length().max(point.missile.velocity.length()))
        } else {
            index.checked_sub(2).and_then(pace).into_iter().chain(pace(index)).reduce(f64::max)
        };
        let Some(speed) = speed.filter(|_| last.is_followed_by(point)) else { return false };
        let (dt, radius) = (point.time - last.time, point.missile.radius + 2.0 * point.precision.position);
        let (jump, step) = (last.pace(point) * dt, (speed + scene.gravity.length() * dt) * dt);
        let at_muzzle =
            |&(place, spread): &(DVec2, f64)| place.distance(point.missile.position) <= spread + step + radius;
        // A shove keeps the velocity.
        let is_new_shot = last.missile.velocity.distance(point.missile.velocity) > speed / 4.0;
        jump > 2.0 * step + FAR * radius
            || jump > 1.5 * step + 2.0 * radius
                && !point.is_near_solid(world)
                && (is_new_shot || muzzles.iter().any(at_muzzle))
    };
    let respawns: Vec<usize> = (1..points.len()).filter(is_respawn).collect();
    respawns.iter().for_each(|&index| points[index].is_first = true);
    respawns.len() as u64
}

/// A missile that waits to be fired, or has been switched off, is not flying.
fn mark_parked(life: &mut [Point], world: &World, is_pooled: bool) {
    let (first, last) = (life[0], life[life.len() - 1]);
    let stands = |at: Point| move |point: &&Point| point.missile.position == at.missile.position;
    let (waits, rests) =
        (life.iter().take_while(stands(first)).count(), life.iter().rev().take_while(stands(last)).count());
    // One that others can strike is in play while it waits.
    if !world.scene().missiles_collide && (waits > 1 || first.has_velocity && first.missile.velocity == DVec2::ZERO) {
        life.iter_mut().take(waits + 1).for_each(|point| point.is_first = true);
    }
    let is_off_screen = last.missile.position.abs().cmpgt(world.scene().arena.size / 2.0).any();
    let should_move = last.missile.velocity.length() * world.dt() > 4.0 * last.precision.position;
    if rests > 1 && (is_pooled || is_off_screen || should_move && !last.is_near_solid(world)) {
        life.iter_mut().rev().take(rests).for_each(|point| point.is_first = true);
    }
}

/// A speculative solver slows a missile so that it just reaches the surface, and turns it a tick later. That is one
/// bounce, so the missile keeps its velocity until then.
fn join_split_bounces(life: &mut [Point], world: &World) {
    let gravity = world.scene().gravity;
    for index in 2..life.len() {
        let [first, middle, last] = [index - 2, index - 1, index].map(|index| life[index].state());
        let unturned = first.at(middle.time, gravity).velocity;
        let (braking, turning) = (middle.velocity - unturned, last.velocity - middle.at(last.time, gravity).velocity);
        let least = hop_speed(gravity, world.dt()) + 4.0 * life[index].precision.velocity + 0.05 * unturned.length();
        let along = braking.normalize_or_zero();
        let span = middle.time - first.time;
        let moved_as_slowed =
            (first.position + middle.velocity * span).distance(middle.position) < 0.1 * braking.length() * span;
        let is_split = moved_as_slowed
            && braking.length() > least
            && turning.dot(along) > least.max(0.99 * turning.length())
            && middle.velocity.dot(along) < least;
        if is_split && life[index - 1].is_near_solid(world) {
            life[index - 1].missile.velocity = unturned;
        }
    }
}
