//! The solids that a missile can meet, and how a missile stands to one along its way.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use crate::geometry::{Outline, direction};
use crate::scene::{Edges, Shape};
use crate::study::BodyState;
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

impl Body {
    pub fn radius(&self) -> f64 {
        self.missile.radius
    }

    /// From its centre to its farthest point.
    pub fn extent(&self) -> f64 {
        self.half.map_or(self.missile.radius, DVec2::length)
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
    pub bounce_threshold: f64,
    pub angle_tolerance: Option<f64>,
    pub speed_tolerance: Option<f64>,
}

/// A world, with what a log adds to it.
#[derive(Clone, Debug)]
pub(in crate::study) struct Stage {
    pub world: World,
    /// For each reflector and then the arena. Empty for a model.
    terms: Arc<[Terms]>,
    /// Reflectors with `hits` whose count the log leaves in doubt. They may turn a missile, or be gone.
    pub doubtful: BTreeSet<u32>,
}

/// The way from one state to a place: its free flight, bent evenly to end there.
#[derive(Clone, Copy)]
pub(super) struct Leg {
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
    pub fn new(world: World, terms: Vec<Terms>) -> Self {
        Self { world, terms: terms.into(), doubtful: BTreeSet::new() }
    }

    pub fn terms(&self, solid: Solid) -> &Terms {
        static NONE: Terms = Terms {
            lives: None,
            is_placed: false,
            states_restitution: true,
            bounce_threshold: 0.0,
            angle_tolerance: None,
            speed_tolerance: None,
        };
        let terms =
            if let Solid::Reflector(index) = solid { self.terms.get(index as usize) } else { self.terms.last() };
        terms.unwrap_or(&NONE)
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

    /// Its restitution and friction.
    pub fn material(&self, solid: Solid) -> (f64, f64) {
        let scene = self.world.scene();
        let Solid::Reflector(index) = solid else { return (scene.edge_restitution, scene.edge_friction) };
        (scene.reflectors[index as usize].restitution, scene.reflectors[index as usize].friction)
    }

    /// How `body` stands to a solid in `state`.
    pub fn touch(&self, solid: Solid, body: &Body, state: BodyState) -> Touch {
        let (distance, normal, surface) = match solid {
            Solid::Edge(side) => {
                let (normal, half) = (EDGES[side], self.world.scene().arena.size / 2.0);
                (state.position.dot(normal) + half.dot(normal.abs()), normal, DVec2::ZERO)
            }
            Solid::Reflector(index) => {
                let surface = self.world.surface_velocity(index, state.position, state.time);
                if let Some([first, second]) = self.box_faces(solid, body, state) {
                    let (gap, normal) = if first.0 > second.0 { first } else { second };
                    return Touch { state, gap, normal, surface };
                }
                let nearest = self.world.nearest(index, state.position, state.time);
                (nearest.distance, nearest.normal, surface)
            }
        };
        Touch { state, gap: distance - body.half.map_or(body.radius(), |half| half.dot(normal.abs())), normal, surface }
    }

    /// For a square ball at an upright box: the gap to the nearer face along each axis, and that face's normal.
    fn box_faces(&self, solid: Solid, body: &Body, state: BodyState) -> Option<[(f64, DVec2); 2]> {
        let (half, Solid::Reflector(index)) = (body.half?, solid) else { return None };
        let reflector = &self.world.scene().reflectors[index as usize];
        let Shape::Box { center, size, angle } = reflector.shape else { return None };
        let pose = self.world.pose(index, state.time);
        let axis = pose.axis.rotate(direction(angle)).abs();
        let offset = state.position - pose.to_world(center - reflector.pivot());
        let gaps = offset.abs() - half - (axis * size.x + axis.perp().abs() * size.y) / 2.0;
        let faces = [(gaps.x, DVec2::X * offset.x.signum()), (gaps.y, DVec2::Y * offset.y.signum())];
        (reflector.thickness == 0.0 && axis.min_element() < 1e-6).then_some(faces)
    }

    /// Whether [`touch`](Self::touch) is only a guess, as it is for a square ball at anything but an upright face.
    pub fn is_guess(&self, solid: Solid, body: &Body, touch: &Touch) -> bool {
        body.half.is_some()
            && self.box_faces(solid, body, touch.state).is_none()
            && touch.normal.abs().min_element() > 1e-6
    }

    /// The other normals that a game may take at a corner: those of its faces, if it is within `depth` behind them.
    pub fn corner_normals(&self, solid: Solid, body: &Body, touch: &Touch, depth: f64) -> SmallVec<[DVec2; 2]> {
        if let Some(faces) = self.box_faces(solid, body, touch.state) {
            return faces.into_iter().filter(|face| face.0 > -depth && face.1 != touch.normal).map(|it| it.1).collect();
        }
        let Solid::Reflector(index) = solid else { return SmallVec::new() };
        let has_corners = matches!(self.world.collider(index).outline, Outline::Polygon { .. });
        let beside = |side: f64| {
            let probe = touch.state.position + touch.normal.perp() * (side * 2.0 * body.radius());
            self.world.nearest(index, probe, touch.state.time).normal
        };
        let sides = if has_corners { &[1.0, -1.0][..] } else { &[] };
        sides.iter().map(|&side| beside(side)).filter(|it| (0.0..0.9999).contains(&it.dot(touch.normal))).collect()
    }

    /// The solids, standing or not, that `body` may come within `margin` of on a leg.
    pub(super) fn around(&self, body: &Body, leg: &Leg, margin: f64) -> SmallVec<[Solid; 4]> {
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

    /// Whether no solid, standing or not, is within `margin` of `body`.
    pub fn is_clear(&self, body: &Body, state: BodyState, margin: f64) -> bool {
        let leg = Leg::free(BodyState { velocity: DVec2::ZERO, ..state }, state.time + self.world.dt());
        self.around(body, &leg, margin).is_empty()
    }

    /// Shows `visit` how `body` stands to a solid at both ends of a leg and at enough places between: wherever it
    /// comes to touch, and wherever it is nearest or deepest.
    pub(super) fn walk(&self, solid: Solid, body: &Body, leg: &Leg, mut visit: impl FnMut(Touch)) {
        let at = |time: f64| self.touch(solid, body, leg.at(&self.world, time));
        let last_with = |mut early: Touch, mut late: f64, halvings: u32, holds: fn(&Touch) -> bool| {
            for _ in 0..halvings {
                let middle = at(early.state.time.midpoint(late));
                if holds(&middle) { early = middle } else { late = middle.state.time }
            }
            early
        };
        let mut last = at(leg.from.time);
        visit(last);
        let falling = self.world.scene().gravity.length() * leg.span();
        while last.state.time < leg.until {
            let speed = 1.25 * last.state.velocity.distance(last.surface) + falling;
            // Inside, the depth says nothing of how near the next face is.
            let room = last.gap.max(body.radius() / if last.gap < 0.0 { 4.0 } else { 2.0 });
            let stride = (room / speed).max(leg.span() / MAX_STRIDES);
            let next = at((last.state.time + stride).max(last.state.time.next_up()).min(leg.until));
            let turns = last.closing() > 0.0 && next.closing() <= 0.0;
            let nearest = turns.then(|| last_with(last, next.state.time, 20, |touch| touch.closing() > 0.0));
            for touch in nearest.into_iter().chain([next]) {
                if last.gap > 0.0 && touch.gap <= 0.0 {
                    visit(Touch { gap: 0.0, ..last_with(last, touch.state.time, 44, |touch| touch.gap > 0.0) });
                }
                visit(touch);
                last = touch;
            }
        }
    }
}
