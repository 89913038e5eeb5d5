//! The solids that a missile can meet, and how a missile stands to one along its way.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use crate::geometry::direction;
use crate::scene::{Edges, Reflector, Shape};
use crate::study::BodyState;
use crate::study::allowance::Allowances;
use crate::world::{Missile, Object, World};

/// The outward normals of the arena's edges.
const EDGES: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
/// A walk takes at most so many of its shortest strides to a leg.
const MAX_STRIDES: f64 = 512.0;

/// A reflector, by index, or one edge of a closed arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::study) enum Solid {
    Reflector(u32),
    Edge(usize),
}

impl Solid {
    pub fn object(self) -> Object {
        if let Self::Reflector(index) = self { Object::Reflector(index) } else { Object::Arena }
    }

    /// What a bounce that is reported off `object` at `position` was off. Its `push` tells the edges of a corner apart.
    pub fn struck(object: Object, position: DVec2, push: DVec2) -> Option<Self> {
        match object {
            Object::Reflector(index) => Some(Self::Reflector(index)),
            Object::Arena if push.x.abs() > push.y.abs() => Some(Self::Edge(usize::from(position.x > 0.0))),
            Object::Arena => Some(Self::Edge(2 + usize::from(position.y > 0.0))),
            _ => None,
        }
    }
}

/// What a missile is, apart from its motion.
#[derive(Clone, Copy, Debug)]
pub(in crate::study) struct Body {
    pub missile: Missile,
    /// Half the sides of a ball that is an upright box. Its `radius` is then the lesser.
    pub half: Option<DVec2>,
}

impl Default for Body {
    fn default() -> Self {
        let (position, velocity, layer) = Default::default();
        Self {
            missile: Missile { id: 0, layer, position, velocity, radius: 1.0, mass: 1.0, spin: f64::NAN },
            half: None,
        }
    }
}

impl Body {
    /// From its centre to its farthest point.
    pub fn extent(&self) -> f64 {
        self.half.map_or(self.missile.radius, DVec2::length)
    }

    /// Whether a `touch` is only a guess, as it is for a square ball at anything but an upright face.
    pub fn is_guess(&self, touch: &Touch) -> bool {
        self.half.is_some() && touch.normal.abs().min_element() > 1e-6
    }
}

/// How a missile stands to a solid at one instant.
#[derive(Clone, Copy, Debug)]
pub(in crate::study) struct Touch {
    pub state: BodyState,
    /// Negative if they overlap.
    pub gap: f64,
    pub normal: DVec2,
    /// The solid's velocity there.
    pub surface: DVec2,
}

impl Touch {
    /// The speed at which the gap shrinks.
    pub fn closing(&self) -> f64 {
        (self.surface - self.state.velocity).dot(self.normal)
    }

    /// The speed at which the missile's centre moves along the surface.
    pub fn sliding(&self) -> f64 {
        (self.state.velocity - self.surface).dot(self.normal.perp())
    }

    /// The missile's velocity after a `push` along the normal, and a `rub` against its sliding.
    pub fn pushed(&self, push: f64, rub: f64) -> DVec2 {
        self.state.velocity + self.normal * push - self.normal.perp() * rub
    }

    /// The point of the surface that is nearest to a missile of this `radius`.
    pub fn foot(&self, radius: f64) -> DVec2 {
        self.state.position - self.normal * (self.gap + radius)
    }
}

/// What is known of one reflector of a log, beyond its keys.
#[derive(Clone, Debug, Default)]
pub(in crate::study) struct Terms {
    /// The ticks through which it stands. `None` is all.
    pub lives: Option<Vec<RangeInclusive<u64>>>,
    /// The game's code puts it in place, so its speed need not pass to a missile.
    pub is_placed: bool,
    /// Its restitution was given, and is no mere default.
    pub states_restitution: bool,
    /// Where the missiles differ, the restitution for the least lively. Its own is for the most.
    pub least_restitution: Option<f64>,
    pub speed_factor: Option<f64>,
    pub english: f64,
    pub bounce_threshold: f64,
    pub angle_tolerance: Option<f64>,
    pub speed_tolerance: Option<f64>,
}

/// A world, with what a log adds to it and what its engine may do there.
#[derive(Clone, Debug)]
pub(in crate::study) struct Stage {
    pub world: World,
    pub allowances: Allowances,
    /// For each reflector that has its own, and then for the rest and the arena.
    terms: Arc<[Terms]>,
    /// Reflectors with `hits` whose count the log leaves in doubt. They may turn a missile, or be gone.
    pub doubtful: BTreeSet<Solid>,
    /// The most speed that a logged bounce has raised a missile to. A limit that no rule states may be as low.
    pub ramped_to: Option<f64>,
}

/// The way from one state to a place: its free flight, bent evenly to end there.
#[derive(Clone, Copy)]
pub(in crate::study) struct Leg {
    pub from: BodyState,
    pub until: f64,
    /// The velocity that the bend adds.
    bend: DVec2,
}

impl Leg {
    pub fn free(from: BodyState, until: f64) -> Self {
        Self { from, until, bend: DVec2::ZERO }
    }

    /// The leg that ends `shift` from where the free flight does.
    pub fn shifted(self, shift: DVec2) -> Self {
        Self { bend: if self.span() > 0.0 { shift / self.span() } else { DVec2::ZERO }, ..self }
    }

    pub fn span(&self) -> f64 {
        self.until - self.from.time
    }

    pub fn at(&self, world: &World, time: f64) -> BodyState {
        let free = self.from.flown(world, time);
        let position = free.position + self.bend * (time - self.from.time);
        BodyState { position, velocity: free.velocity + self.bend, ..free }
    }
}

impl Stage {
    pub fn new(world: World, allowances: Allowances, terms: Vec<Terms>) -> Self {
        Self { world, allowances, terms: terms.into(), doubtful: BTreeSet::new(), ramped_to: None }
    }

    pub fn terms(&self, solid: Solid) -> &Terms {
        let own = if let Solid::Reflector(index) = solid { index as usize } else { usize::MAX };
        &self.terms[own.min(self.terms.len() - 1)]
    }

    pub fn reflector(&self, solid: Solid) -> Option<(u32, &Reflector)> {
        let Solid::Reflector(index) = solid else { return None };
        Some((index, &self.world.scene().reflectors[index as usize]))
    }

    /// Whether a solid is there as `tick` begins.
    pub fn stands(&self, solid: Solid, tick: u64) -> bool {
        let is_in = |lives: &Vec<RangeInclusive<u64>>| {
            lives.get(lives.partition_point(|life| *life.end() < tick)).is_some_and(|life| life.contains(&tick))
        };
        !matches!(solid, Solid::Reflector(index) if self.world.is_broken(index))
            && self.terms(solid).lives.as_ref().is_none_or(is_in)
    }

    pub fn moves(&self, solid: Solid) -> bool {
        matches!(solid, Solid::Reflector(index) if !self.world.collider(index).motion.is_still())
    }

    pub fn can_break(&self, solid: Solid) -> bool {
        self.reflector(solid).is_some_and(|(_, it)| it.hits.is_some())
    }

    pub fn steers(&self, solid: Solid) -> bool {
        self.reflector(solid).is_some_and(|(_, it)| it.steer.is_some() || !it.steer_table.is_empty())
    }

    /// Whether it steers, kicks or sets a speed.
    pub fn is_designed(&self, solid: Solid) -> bool {
        self.steers(solid) || self.world.launches(solid.object())
    }

    /// Its restitution and friction.
    pub fn material(&self, solid: Solid) -> (f64, f64) {
        let edge = (self.world.scene().edge_restitution, self.world.scene().edge_friction);
        self.reflector(solid).map_or(edge, |(_, it)| (it.restitution, it.friction))
    }

    /// For a touch on a long face of a box or a wall: the way along it, and how far that way it is, in half lengths.
    pub fn face(&self, solid: Solid, touch: &Touch) -> Option<(DVec2, f64)> {
        let (index, reflector) = self.reflector(solid)?;
        let pose = self.world.pose(index, touch.state.time);
        let (along, half) = pose.axis.rotate(reflector.primitive().half_length()?).normalize_and_length();
        let offset = touch.state.position - pose.to_world(reflector.shape.pivot() - reflector.pivot());
        (along.dot(touch.normal).abs() < 1e-3).then(|| (along, offset.dot(along) / half))
    }

    /// How `body` stands to a solid in `state`.
    pub fn touch(&self, solid: Solid, body: &Body, state: BodyState) -> Touch {
        if let Some([nearest, ..]) = body.half.and_then(|_| self.faces(solid, body, state)) {
            return nearest;
        }
        let (distance, normal, surface) = match solid {
            Solid::Edge(side) => {
                let (normal, half) = (EDGES[side], self.world.scene().arena.size / 2.0);
                (state.position.dot(normal) + half.dot(normal.abs()), normal, DVec2::ZERO)
            }
            Solid::Reflector(index) => {
                let nearest = self.world.nearest(index, state.position, state.time);
                (nearest.distance, nearest.normal, self.world.surface_velocity(index, state.position, state.time))
            }
        };
        let gap = distance - body.half.map_or(body.missile.radius, |half| half.dot(normal.abs()));
        Touch { state, gap, normal, surface }
    }

    /// How it stands to the plane of each face of a box, from the one that it is least behind. `None` for any other
    /// solid, and for a square ball at a slanted box.
    pub fn faces(&self, solid: Solid, body: &Body, state: BodyState) -> Option<[Touch; 4]> {
        let (index, reflector) = self.reflector(solid).filter(|it| it.1.thickness == 0.0)?;
        let Shape::Box { center, size, angle } = reflector.shape else { return None };
        let pose = self.world.pose(index, state.time);
        let (axis, offset) =
            (pose.axis.rotate(direction(angle)), state.position - pose.to_world(center - reflector.pivot()));
        let surface = self.world.surface_velocity(index, state.position, state.time);
        let mut faces = EDGES.map(|side| {
            let normal = axis.rotate(side);
            let own = body.half.map_or(body.missile.radius, |half| half.dot(normal.abs()));
            Touch { state, gap: offset.dot(normal) - size.dot(side.abs()) / 2.0 - own, normal, surface }
        });
        faces.sort_by(|one, other| other.gap.total_cmp(&one.gap));
        (body.half.is_none() || axis.abs().min_element() < 1e-6).then_some(faces)
    }

    /// The solids, standing or not, that `body` may come within `margin` of on a leg.
    pub fn around(&self, body: &Body, leg: &Leg, margin: f64) -> SmallVec<[Solid; 4]> {
        let (world, half_span) = (&self.world, leg.span() / 2.0);
        let middle = leg.at(world, leg.from.time + half_span);
        let speed = middle.velocity.length().max((leg.from.velocity + leg.bend).length());
        let range = margin + (speed + world.scene().gravity.length() * half_span) * half_span;
        let mut solids = SmallVec::new();
        let during = leg.from.time..leg.from.time + leg.span();
        world.space().colliders_around(middle.position, body.extent() + range, during, |proxy| {
            let solid = Solid::Reflector(proxy.index);
            if world.collider(proxy.index).reflects(body.missile.layer) && !solids.contains(&solid) {
                solids.push(solid);
            }
        });
        if world.scene().arena.edges == Edges::Bounce {
            solids.extend((0..EDGES.len()).map(Solid::Edge));
        }
        solids.retain(|solid| {
            let touch = self.touch(*solid, body, middle);
            touch.gap <= range + 2.0 * touch.surface.length() * half_span
        });
        solids.sort_unstable();
        solids
    }

    /// How `body` stands to a solid at both ends of a leg and at enough places between: wherever it comes to touch,
    /// and wherever it is nearest or deepest.
    pub(super) fn walk(&self, solid: Solid, body: &Body, leg: &Leg) -> SmallVec<[Touch; 8]> {
        let at = |time: f64| self.touch(solid, body, leg.at(&self.world, time));
        let last_with = |mut early: Touch, mut late: f64, halvings: u32, holds: fn(&Touch) -> bool| {
            for _ in 0..halvings {
                let middle = at(early.state.time.midpoint(late));
                if holds(&middle) { early = middle } else { late = middle.state.time }
            }
            early
        };
        let mut last = at(leg.from.time);
        let mut way = SmallVec::from_elem(last, 1);
        let falling = self.world.scene().gravity.length() * leg.span();
        while last.state.time < leg.until {
            let speed = 1.25 * last.state.velocity.distance(last.surface) + falling;
            // Inside, the depth says nothing of how near the next face is.
            let room = last.gap.max(body.missile.radius / if last.gap < 0.0 { 4.0 } else { 2.0 });
            let stride = (room / speed).max(leg.span() / MAX_STRIDES);
            let next = at((last.state.time + stride).max(last.state.time.next_up()).min(leg.until));
            let turns = last.closing() > 0.0 && next.closing() <= 0.0;
            let nearest = turns.then(|| last_with(last, next.state.time, 20, |touch| touch.closing() > 0.0));
            for touch in nearest.into_iter().chain([next]) {
                if last.gap > 0.0 && touch.gap <= 0.0 {
                    way.push(Touch { gap: 0.0, ..last_with(last, touch.state.time, 44, |touch| touch.gap > 0.0) });
                }
                way.push(touch);
                last = touch;
            }
        }
        way
    }
}
