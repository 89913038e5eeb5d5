//! A scene's reflectors and zones, lowered and indexed.

use glam::DVec2;

use super::Layer;
use super::grid::Entry;
use super::index::Index;
use super::solid::{BoundingCircle, Solid};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Aabb, Rectangle};
use crate::scene::{Edges, Effect, Scene, Shot, Zone};

/// What models read in their inner loops. An edit makes a new one.
#[derive(Debug)]
pub(crate) struct Layout {
    pub solids: Vec<Solid>,
    /// The solids' pivots, packed so that a bounce off a plain disc need not fetch the solid.
    pub pivots: Vec<DVec2>,
    pub solid_index: Index,
    pub regions: Vec<Region>,
    pub region_index: Index,
    /// How wrong a computed position may be, anywhere in this scene.
    pub rounding: f64,
    /// Whether any solid drifts or spins.
    pub has_motion: bool,
}

/// A zone made ready for missiles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    pub rectangle: Rectangle,
    /// The tolerance of the area-sum test.
    pub slack: f64,
    pub absorbs: bool,
}

impl Region {
    fn new(zone: &Zone) -> Self {
        Self { rectangle: zone.rectangle(), slack: zone.slack(), absorbs: zone.effect == Effect::Absorb }
    }

    /// A tolerance with no halo to speak of.
    pub fn least_slack(&self) -> f64 {
        self.slack.min(Zone::RELATIVE_TOLERANCE * self.rectangle.area())
    }

    /// The circle around it and its halo.
    pub fn bounding_circle(&self) -> BoundingCircle {
        let radius = (self.rectangle.size / 2.0 + self.rectangle.halo(self.slack)).length();
        BoundingCircle { center: self.rectangle.center, velocity: DVec2::ZERO, radius }
    }
}

impl Layout {
    pub(super) fn new(scene: &Scene, mut layer_named: impl FnMut(&str) -> Layer) -> Self {
        let solids: Vec<_> = scene.reflectors.iter().map(|reflector| Solid::new(reflector, &mut layer_named)).collect();
        let regions: Vec<_> = scene.zones.iter().map(Region::new).collect();
        let arena = scene.arena.bounds();
        let extents = solids.iter().map(|solid| solid.motion.pivot.abs().max_element() + solid.reach);
        let rounding = ROUNDING * extents.fold(arena.max.max_element(), f64::max);
        // The trigger rule tests a missile that has left an open arena before it removes it.
        let clip = match scene.arena.edges {
            Edges::Bounce => arena,
            Edges::Open => Aabb::around(DVec2::ZERO, f64::INFINITY),
        };

        let solid_entries = solids.iter().zip(0..).map(|(solid, index)| {
            let circle = solid.bounding_circle();
            let is_plain_disc = solid.is_plain_disc();
            (Entry { center: circle.center, radius: circle.radius, index, is_plain_disc }, solid.bounds())
        });
        let to_circle = |entry: &Entry, point: DVec2| point.distance(entry.center) - entry.radius;
        let solid_index = Index::new(solid_entries, clip, usual_radius(scene), rounding, |entry, point| {
            let solid = &solids[entry.index as usize];
            if solid.motion.is_still() { solid.nearest(point, 0.0).distance } else { to_circle(entry, point) }
        });

        let region_entries = regions.iter().zip(0..).map(|(region, index)| {
            let circle @ BoundingCircle { center, radius, .. } = region.bounding_circle();
            (Entry { center, radius, index, is_plain_disc: false }, circle.bounds())
        });
        let region_index = Index::new(region_entries, clip, 0.0, rounding, to_circle);
        let has_motion = solids.iter().any(|solid| !solid.motion.is_still());
        let pivots = solids.iter().map(|solid| solid.motion.pivot).collect();
        Self { solids, pivots, solid_index, regions, region_index, rounding, has_motion }
    }
}

/// The radius that the index is built for: the greatest that is not far above the scene's mean.
fn usual_radius(scene: &Scene) -> f64 {
    const OUTLIER: f64 = 4.0;
    let radii =
        || scene.missiles.iter().map(|shot| shot.radius).chain(scene.emitters.iter().map(|emitter| emitter.radius));
    let mean = radii().sum::<f64>() / radii().count() as f64;
    let usual = radii().filter(|&radius| radius <= OUTLIER * mean).reduce(f64::max);
    usual.unwrap_or_else(|| Shot::new(DVec2::ZERO, DVec2::ZERO).radius)
}
