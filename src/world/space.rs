//! A scene's reflectors and zones as colliders and sensors, each kind in a broad phase.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::broad_phase::{BroadPhase, Indexed};
use super::collider::Collider;
use super::grid::{Improve, Proxy};
use super::roaming::Roaming;
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Aabb, BoundingCircle, Region, ShapeCast};
use crate::scene::{Edges, Effect, Scene, Shot, Zone};

/// What models read in their inner loops. An edit updates it in place.
#[derive(Clone, Debug)]
pub(crate) struct Space {
    /// In scene order, which settles ties.
    pub colliders: Vec<Collider>,
    /// The colliders' pivots, packed so that a bounce off a plain disc need not fetch the collider.
    pub pivots: Vec<DVec2>,
    /// All but those that roam.
    collider_grid: BroadPhase,
    roaming: Roaming,
    pub sensors: Vec<Sensor>,
    pub sensor_grid: BroadPhase,
    /// How wrong a computed position may be, anywhere in this scene.
    pub rounding: f64,
    /// The rounding that the arena alone gives.
    arena_rounding: f64,
    census: Census,
}

/// How many colliders there are of each sort that makes a model take another course.
#[derive(Clone, Copy, Debug, Default)]
struct Census {
    moving: isize,
    breakable: isize,
    lossy: isize,
}

impl Census {
    fn with(self, collider: &Collider, count: isize) -> Self {
        Self {
            moving: self.moving + count * isize::from(!collider.motion.is_still() || collider.rim.is_some()),
            breakable: self.breakable + count * isize::from(collider.hits.is_some()),
            lossy: self.lossy + count * isize::from(collider.restitution < 1.0 || collider.friction > 0.0),
        }
    }
}

impl Space {
    pub(super) fn new(colliders: Vec<Collider>, scene: &Scene) -> Self {
        let sensors: Vec<_> = scene.zones.iter().map(|zone| Sensor::new(zone, zone.off)).collect();
        let arena = scene.arena.bounds();
        let arena_rounding = ROUNDING * arena.max.max_element();
        let rounding = colliders.iter().map(rounding_of).fold(arena_rounding, f64::max);
        // The trigger rule tests a missile that has left an open arena before it removes it.
        let clip = match scene.arena.edges {
            Edges::Bounce => arena,
            Edges::Open => Aabb::around(DVec2::ZERO, f64::INFINITY),
        };
        Self {
            pivots: colliders.iter().map(|collider| collider.motion.pivot).collect(),
            collider_grid: BroadPhase::new(&colliders, clip, usual_radius(scene), rounding),
            roaming: Roaming::new(&colliders),
            sensor_grid: BroadPhase::new(&sensors, clip, 0.0, rounding),
            census: colliders.iter().fold(Census::default(), |census, collider| census.with(collider, 1)),
            colliders,
            sensors,
            rounding,
            arena_rounding,
        }
    }

    /// Whether any collider moves, or has been driven.
    pub fn has_motion(&self) -> bool {
        self.census.moving > 0
    }

    /// Whether any collider has `hits`.
    #[inline]
    pub fn has_breakables(&self) -> bool {
        self.census.breakable > 0
    }

    /// Whether any collider is soft or rough.
    pub fn has_lossy(&self) -> bool {
        self.census.lossy > 0
    }

    /// Folds `improve` over the colliders that a cast from `departure` may touch after its first `since` seconds, from
    /// its horizon and `otherwise` towards the soonest find. Also returns after how long to look again, if what roams
    /// is not known that far ahead.
    #[inline(always)]
    pub fn soonest_collider<T: Copy>(
        &self,
        cast: &ShapeCast,
        [departure, since]: [f64; 2],
        otherwise: T,
        improve: impl Improve<T>,
    ) -> ((f64, T), Option<f64>) {
        let best = self.collider_grid.soonest(cast, otherwise, improve);
        if self.roaming.is_empty() {
            (best, None)
        } else {
            self.roaming.soonest(cast, [departure, since], best, improve)
        }
    }

    /// Shows `visit` the colliders that a circle may touch `during` a time, perhaps more than once.
    #[inline(always)]
    pub fn colliders_around(&self, center: DVec2, radius: f64, during: Range<f64>, mut visit: impl FnMut(&Proxy)) {
        self.collider_grid.around(center, radius, &mut visit);
        if !self.roaming.is_empty() {
            self.roaming.around(center, radius, during, &mut visit);
        }
    }

    /// Asks for the memory that a search from `point` will start with.
    #[inline]
    pub fn prefetch_colliders(&self, point: DVec2) {
        self.collider_grid.prefetch(point);
    }

    /// Files what roams afresh, if its filing ends within `tick`.
    #[inline]
    pub(super) fn look_ahead(space: &mut Arc<Self>, tick: Range<f64>) {
        if space.roaming.is_due(tick.end) {
            let Self { roaming, colliders, collider_grid, .. } = Arc::make_mut(space);
            roaming.refile(colliders, collider_grid, tick);
        }
    }

    pub(super) fn insert_collider(&mut self, index: usize, collider: Collider) {
        let is_felt = collider.roams || !self.roaming.is_empty() && index < self.colliders.len();
        self.count_in(&collider);
        self.pivots.insert(index, collider.motion.pivot);
        self.collider_grid.insert(&mut self.colliders, index, collider, self.rounding);
        self.relist_roamers(is_felt);
    }

    pub(super) fn replace_collider(&mut self, index: usize, collider: Collider) -> Collider {
        self.count_in(&collider);
        self.pivots[index] = collider.motion.pivot;
        let old = self.collider_grid.replace(&mut self.colliders, index, collider, self.rounding);
        self.count_out(&old);
        self.relist_roamers(old.roams || self.colliders[index].roams);
        old
    }

    /// Gives a driven collider another itinerary.
    pub(super) fn reroute_collider(&mut self, index: usize, reroute: impl FnOnce(&mut Collider)) {
        self.collider_grid.change(&mut self.colliders, index, self.rounding, reroute);
    }

    pub(super) fn remove_collider(&mut self, index: usize) {
        self.pivots.remove(index);
        let old = self.collider_grid.remove(&mut self.colliders, index);
        self.count_out(&old);
        self.relist_roamers(!self.roaming.is_empty());
    }

    fn relist_roamers(&mut self, have_changed: bool) {
        if have_changed {
            self.roaming = Roaming::new(&self.colliders);
        }
    }

    /// Suits the broad phase to a new source of missiles, if they are now the usual size and larger than it is for.
    pub(super) fn expect_radius(&mut self, radius: f64, scene: &Scene) {
        if radius > self.collider_grid.margin() && usual_radius(scene) >= radius {
            *self = Self::new(std::mem::take(&mut self.colliders), scene);
        }
    }

    fn count_in(&mut self, collider: &Collider) {
        self.census = self.census.with(collider, 1);
        self.rounding = self.rounding.max(rounding_of(collider));
    }

    fn count_out(&mut self, collider: &Collider) {
        self.census = self.census.with(collider, -1);
        if self.rounding > self.arena_rounding && rounding_of(collider) == self.rounding {
            self.rounding = self.colliders.iter().map(rounding_of).fold(self.arena_rounding, f64::max);
        }
    }
}

fn rounding_of(collider: &Collider) -> f64 {
    ROUNDING * (collider.motion.pivot.abs().max_element() + collider.reach)
}

/// The radius that the broad phase is built for: the greatest that is not far above the scene's mean.
fn usual_radius(scene: &Scene) -> f64 {
    const OUTLIER: f64 = 4.0;
    let radii =
        || scene.missiles.iter().map(|shot| shot.radius).chain(scene.emitters.iter().map(|emitter| emitter.radius));
    let mean = radii().sum::<f64>() / radii().count() as f64;
    let usual = radii().filter(|&radius| radius <= OUTLIER * mean).reduce(f64::max);
    usual.unwrap_or_else(|| Shot::new(DVec2::ZERO, DVec2::ZERO).radius)
}

impl Indexed for Collider {
    fn proxy(&self, index: u32) -> Proxy {
        let BoundingCircle { center, radius, .. } = self.bounding_circle();
        Proxy { center, radius, index, is_plain_disc: self.is_plain_disc() }
    }

    fn aabb(&self) -> Option<Aabb> {
        self.bounds().filter(|_| !self.roams)
    }

    fn least_distance(&self, point: DVec2) -> f64 {
        if self.motion.is_still() { self.nearest(point, 0.0).distance } else { self.bounding_circle().distance(point) }
    }
}

/// A zone made ready for missiles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sensor {
    pub region: Region,
    /// The tolerance of the area-sum test.
    pub slack: f64,
    pub absorbs: bool,
}

impl Sensor {
    pub(super) fn new(zone: &Zone, off: bool) -> Self {
        Self { region: zone.region(), slack: zone.slack(), absorbs: zone.effect == Effect::Absorb && !off }
    }

    /// A tolerance with no halo to speak of.
    pub fn least_slack(&self) -> f64 {
        self.slack.min(Zone::RELATIVE_TOLERANCE * self.region.area())
    }

    /// The circle around it and its halo.
    pub fn bounding_circle(&self) -> BoundingCircle {
        BoundingCircle { center: self.region.center(), velocity: DVec2::ZERO, radius: self.region.reach(self.slack) }
    }
}

impl Indexed for Sensor {
    fn proxy(&self, index: u32) -> Proxy {
        let BoundingCircle { center, radius, .. } = self.bounding_circle();
        Proxy { center, radius, index, is_plain_disc: false }
    }

    fn aabb(&self) -> Option<Aabb> {
        self.bounding_circle().bounds()
    }

    fn least_distance(&self, point: DVec2) -> f64 {
        self.bounding_circle().distance(point)
    }
}
