//! The world that a log is judged in: its scene, all that a capture ever adds to that, and the game's rules.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use super::capture::{Capture, Change, Definition, Verb};
use super::{Trace, TraceOptions};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::geometry::{Aabb, Pose, direction};
use crate::scene::{Arena, Edges, Item, Reflector, Scene, Waypoint, Zone, limits};
use crate::study::allowance::Allowances;
use crate::study::judge::{Stage, Terms};
use crate::world::World;

/// The ticks through which something stands.
pub(super) type Lives = Vec<RangeInclusive<u64>>;

/// A scene that holds everything which a log ever has in it, so that an index means one thing throughout. What a
/// capture moves has a `path`, and two entries may share a name.
#[derive(Clone)]
pub(super) struct Staging {
    pub scene: Scene,
    /// For each reflector.
    pub terms: Vec<Terms>,
    /// For each zone. A zone that moves is a new entry each time.
    pub zone_lives: Vec<Lives>,
}

/// Where a capture has put the frame of a reflector or zone.
#[derive(Clone, Copy, Default, PartialEq)]
struct Frame {
    at: DVec2,
    turn: f64,
}

/// What a name stands for at present, or last did.
#[derive(Clone, Copy)]
struct Role {
    is_zone: bool,
    index: usize,
    /// Its frame as its keys have it, and now.
    home: Frame,
    now: Frame,
}

impl Trace {
    /// Whether it carries its own world.
    pub fn is_capture(&self) -> bool {
        self.log.capture.is_some()
    }

    pub(super) fn staging(&self, scene: &Scene) -> Result<Staging, Diagnostic> {
        let terms = vec![Terms { states_restitution: true, ..Terms::default() }; scene.reflectors.len()];
        let mut staging =
            Staging { scene: scene.clone(), terms, zone_lives: vec![vec![0..=u64::MAX]; scene.zones.len()] };
        if let Some(capture) = &self.log.capture {
            staging.take_physics(capture, self.options).map_err(|complaint| complaint.about(&self.log.origin))?;
            staging.take_changes(capture, self.options).map_err(|(line, complaint)| {
                Complaint { problem: format!("on line {line}, {}", complaint.problem), ..complaint }
                    .about(&self.log.origin)
            })?;
            let bounds = staging.bounds(self);
            let size =
                (4.0 * bounds.min.abs().max(bounds.max.abs())).clamp(DVec2::ONE, DVec2::splat(limits::SIZE.most));
            staging.scene.arena = Arena { size, edges: Edges::Open };
        }
        Ok(staging)
    }
}

impl Staging {
    /// The box around its reflectors and zones as they start, or around the log's rows if it has none.
    pub fn bounds(&self, trace: &Trace) -> Aabb {
        let of_reflector = |it: &Reflector| {
            let Aabb { min, max } = it.outline().bounds();
            Aabb { min: min + it.shape.pivot(), max: max + it.shape.pivot() }
        };
        let corners = self.scene.zones.iter().flat_map(|zone| zone.rectangle().corners());
        let fixed = self
            .scene
            .reflectors
            .iter()
            .map(of_reflector)
            .fold(corners.fold(Aabb::EMPTY, Aabb::including), Aabb::union);
        // A ball that has fallen out of the world is no part of it.
        let near = if fixed.is_empty() {
            Aabb::around(DVec2::ZERO, f64::INFINITY)
        } else {
            fixed.grown(fixed.size().max_element() / 2.0)
        };
        let rows = trace.samples().iter().filter(|row| near.contains(row.position));
        rows.map(|row| Aabb::around(row.position, row.radius)).fold(fixed, Aabb::union)
    }

    /// Takes the capture's physics wherever the scene has none of its own.
    fn take_physics(&mut self, capture: &Capture, options: TraceOptions) -> Result<(), Complaint> {
        fn fill<T: PartialEq>(own: &mut T, usual: T, stated: T) {
            if *own == usual {
                *own = stated;
            }
        }
        let (stated, usual, scene) = (capture.settings(options)?, Scene::default(), &mut self.scene);
        (scene.tick_rate, scene.missiles, scene.emitters) = (stated.tick_rate, Vec::new(), Vec::new());
        fill(&mut scene.gravity, usual.gravity, stated.gravity);
        if scene.drag + scene.rolling_resistance == 0.0 {
            (scene.drag, scene.rolling_resistance) = (stated.drag, stated.rolling_resistance);
        }
        if scene.gravity != DVec2::ZERO || scene.drag > 0.0 {
            scene.rolling_resistance = 0.0;
        }
        fill(&mut scene.max_speed, usual.max_speed, stated.max_speed);
        fill(&mut scene.missiles_collide, usual.missiles_collide, stated.missiles_collide);
        fill(&mut scene.missiles_spin, usual.missiles_spin, stated.missiles_spin);
        fill(&mut scene.missile_restitution, usual.missile_restitution, stated.missile_restitution);
        fill(&mut scene.missile_friction, usual.missile_friction, stated.missile_friction);
        scene.exit = scene.exit.or(stated.exit);
        Ok(())
    }

    fn take_changes(&mut self, capture: &Capture, options: TraceOptions) -> Result<(), (u32, Complaint)> {
        let mut roles: HashMap<Arc<str>, Role> = HashMap::new();
        let role =
            |is_zone, index, at| Role { is_zone, index, home: Frame { at, turn: 0.0 }, now: Frame { at, turn: 0.0 } };
        let Scene { reflectors, zones, .. } = &self.scene;
        roles.extend(
            reflectors.iter().enumerate().map(|(index, it)| (it.name.as_str().into(), role(false, index, it.pivot()))),
        );
        roles.extend(
            zones.iter().enumerate().map(|(index, it)| (it.name.as_str().into(), role(true, index, it.center))),
        );
        let own = [reflectors.len(), zones.len()];
        let is_move = |change: &&Change| matches!(change.verb, Verb::Move { .. });
        let movers: std::collections::HashSet<&str> =
            capture.changes.iter().filter(is_move).map(|it| &*it.name).collect();
        let mut items: HashMap<*const Definition, (Item, DVec2)> = HashMap::new();

        for change in &capture.changes {
            let Change { tick, line, ref name, .. } = *change;
            let known = roles.get(name).copied();
            let at = change.at.map(|at| (at - options.origin) * options.axes());
            let turn = change.turn.map(|turn| turn * options.turning());
            let role = match (&change.verb, known) {
                // A level is the truth of what stands still, so that a collider which differs from it shows.
                (Verb::Add(_), Some(role))
                    if role.index < own[usize::from(role.is_zone)] && !movers.contains(&**name) =>
                {
                    self.lives(role).retain(|life| *life.end() <= tick);
                    self.lives(role).push(tick + 1..=u64::MAX);
                    role
                }
                (Verb::Add(definition), known) => {
                    if let Entry::Vacant(unread) = items.entry(Arc::as_ptr(definition)) {
                        unread.insert(definition.item(options).map_err(|it| (line, it))?);
                    }
                    let frame = Frame { at: at.unwrap_or(-options.origin * options.axes()), turn: turn.unwrap_or(0.0) };
                    let (item, home) = items[&Arc::as_ptr(definition)].clone();
                    let mut item = placed(item, name, Frame { at: home, turn: 0.0 }, frame);
                    if let (Some(old @ Role { is_zone: false, .. }), Item::Reflector(new)) = (known, &mut item) {
                        let level = self.scene.reflectors[old.index].clone();
                        if old.index < own[0] {
                            (new.kick, new.steer, new.steer_table, new.exit) =
                                (level.kick, level.steer, level.steer_table, level.exit);
                        }
                    }
                    self.enter(known, item, frame, tick, definition.terms())
                }
                (Verb::Move { jumps }, Some(role)) => {
                    let turn = turn.map_or(role.now.turn, |turn| role.now.turn + shortest(turn - role.now.turn));
                    self.shift(role, Frame { at: at.unwrap_or(role.now.at), turn }, tick, *jumps)
                }
                (Verb::Remove, Some(role)) => {
                    self.retire(role, tick);
                    role
                }
                (_, None) => {
                    let problem =
                        format!("{} has not been added, and the scene has nothing of that name", quoted(name));
                    return Err((line, Complaint::new(problem, "add it first, or read the capture with its scene")));
                }
            };
            roles.insert(name.clone(), role);
            if self.terms.len() + self.zone_lives.len() > limits::MAX_ITEMS {
                let problem = format!("the capture passes the limit of {} objects", limits::MAX_ITEMS);
                return Err((line, Complaint::new(problem, "capture less play at a time")));
            }
        }
        Ok(())
    }

    fn lives(&mut self, role: Role) -> &mut Lives {
        if role.is_zone {
            &mut self.zone_lives[role.index]
        } else {
            self.terms[role.index].lives.get_or_insert_with(|| vec![0..=u64::MAX])
        }
    }

    fn retire(&mut self, role: Role, tick: u64) {
        let lives = self.lives(role);
        if let Some(life) = lives.pop_if(|life| *life.end() > tick) {
            lives.extend((*life.start() <= tick).then_some(*life.start()..=tick));
        }
    }

    /// Puts `item` there from the end of `tick`, in place of the `old` one of its name, which is used again if it is the same.
    fn enter(&mut self, old: Option<Role>, item: Item, frame: Frame, tick: u64, terms: Terms) -> Role {
        old.into_iter().for_each(|old| self.retire(old, tick));
        let Scene { reflectors, zones, .. } = &mut self.scene;
        let (is_zone, index) = match (item, old) {
            (Item::Reflector(new), Some(Role { is_zone: false, index, .. }))
                if reflectors[index] == new && self.terms[index].least_restitution == terms.least_restitution =>
            {
                (false, index)
            }
            (Item::Reflector(new), _) => {
                reflectors.push(new);
                self.terms.push(Terms { lives: Some(Vec::new()), is_placed: false, ..terms });
                (false, reflectors.len() - 1)
            }
            (Item::Zone(new), _) => {
                zones.push(new);
                self.zone_lives.push(Vec::new());
                (true, zones.len() - 1)
            }
            _ => unreachable!("a capture adds only reflectors and zones"),
        };
        let role = Role { is_zone, index, home: frame, now: frame };
        self.lives(role).push(tick + 1..=u64::MAX);
        role
    }

    /// Takes something to a `new` frame in `tick`.
    fn shift(&mut self, role: Role, new: Frame, tick: u64, jumps: bool) -> Role {
        if new == role.now {
            return role;
        }
        if role.is_zone {
            let zone = self.scene.zones[role.index].clone();
            return self.enter(
                Some(role),
                placed(Item::Zone(zone.clone()), &zone.name, role.home, new),
                new,
                tick,
                Terms::default(),
            );
        }
        let is_new = self.lives(role).last().is_some_and(|life| *life.start() > tick) || tick == 0;
        let (rate, reflector) = (self.scene.tick_rate, &mut self.scene.reflectors[role.index]);
        // A short jump is taken for a move, which the judge lets a game make before its ball's or after.
        if is_new || jumps && new.at.distance(role.now.at) > reflector.primitive().reach() {
            let still = Reflector { path: Vec::new(), ..reflector.clone() };
            let (item, terms) = (
                placed(Item::Reflector(still), &reflector.name.clone(), role.home, new),
                self.terms[role.index].clone(),
            );
            return self.enter(Some(role), item, new, tick, terms);
        }
        if reflector.path.is_empty() || reflector.period.is_some() {
            (reflector.velocity, reflector.spin, reflector.period, reflector.swing) = (DVec2::ZERO, 0.0, None, None);
            (reflector.path, self.terms[role.index].is_placed) = (Vec::new(), true);
        }
        let waypoint = |tick: u64, frame: Frame| Waypoint {
            time: tick as f64 / rate,
            offset: frame.at - role.home.at,
            angle: frame.turn - role.home.turn,
        };
        let start = waypoint(tick - 1, role.now);
        reflector.path.pop_if(|last| last.time > start.time);
        if reflector.path.last().map_or(0.0, |last| last.time) < start.time {
            reflector.path.push(start);
        }
        reflector.path.push(waypoint(tick, new));
        self.terms[role.index].is_placed &= new.turn == role.now.turn || jumps;
        Role { now: new, ..role }
    }

    /// The stage, with the scene's `[[rule]]` entries given to what they name. Unless a rule says otherwise, what
    /// it names may be out by this share of its speed.
    pub fn stage(&self, allowances: Allowances, speed_tolerance: f64) -> Stage {
        let (mut scene, mut terms) = (Scene { zones: Vec::new(), ..self.scene.clone() }, self.terms.clone());
        terms.push(Terms { states_restitution: true, ..Terms::default() });
        for rule in &self.scene.rules {
            if rule.fits("arena") {
                scene.edge_restitution = rule.restitution.unwrap_or(scene.edge_restitution);
                scene.edge_friction = rule.friction.unwrap_or(scene.edge_friction);
            }
            for (index, terms) in terms.iter_mut().enumerate() {
                if rule.fits(scene.reflectors.get(index).map_or("arena", |it| &it.name)) {
                    scene.reflectors.get_mut(index).into_iter().for_each(|reflector| rule.apply(reflector));
                    terms.english = rule.english.unwrap_or(terms.english);
                    terms.speed_factor = rule.speed_factor.or(terms.speed_factor);
                    terms.bounce_threshold = rule.bounce_threshold.unwrap_or(terms.bounce_threshold);
                    terms.angle_tolerance = rule.angle_tolerance.or(terms.angle_tolerance);
                    terms.speed_tolerance = rule.speed_tolerance.or(terms.speed_tolerance).or(Some(speed_tolerance));
                }
            }
        }
        Stage::new(World::new(scene), allowances, terms)
    }
}

/// `item` with a name, carried from one frame to another. A reflector turns about its frame.
fn placed(mut item: Item, name: &str, from: Frame, to: Frame) -> Item {
    let degrees = to.turn - from.turn;
    let pose = Pose { origin: to.at, axis: direction(degrees) };
    match &mut item {
        Item::Reflector(reflector) => {
            reflector.transform(&|point| pose.to_world(point - from.at), &|angle| angle + degrees);
            reflector.name = name.into();
            reflector.pivot = reflector.pivot.or((reflector.spin == 0.0).then_some(to.at));
        }
        Item::Zone(Zone { name: own, center, angle, .. }) => {
            (*own, *center, *angle) = (name.into(), pose.to_world(*center - from.at), *angle + degrees);
        }
        _ => {}
    }
    item
}

/// Engines wrap their angles, so a turn in one tick is taken the short way round.
fn shortest(degrees: f64) -> f64 {
    if degrees.abs() > 180.0 { degrees - 360.0 * (degrees / 360.0).round() } else { degrees }
}
