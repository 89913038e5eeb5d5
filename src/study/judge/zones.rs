//! The zones that a missile's own path crosses, against those that the model reports.

use std::collections::BTreeMap;

use glam::DVec2;

use super::context::{Context, Site};
use super::track::INSTANT;
use crate::geometry::Aabb;
use crate::scene::Zone;
use crate::study::{BodyState, FaultKind};
use crate::world::{Event, EventKind, Object, World};

/// The zones that one missile is in, by index.
#[derive(Clone, Debug)]
pub(super) struct ZoneVisits(BTreeMap<u32, Visit>);

/// The time for which the path or the model puts a missile in a zone.
#[derive(Clone, Debug, Default)]
struct Visit {
    /// Where the path was first clearly inside.
    crossed: Option<Site>,
    /// The path has come within rounding of the zone.
    touched: bool,
    reported: Option<Site>,
    /// The model has it inside.
    held: bool,
}

impl ZoneVisits {
    /// A missile that is first seen inside a zone may have been reported already, so that visit is not judged.
    pub fn new(world: &World, state: BodyState) -> Self {
        let visit = Visit { touched: true, reported: Some((world.tick(), state.position)), ..Visit::default() };
        let inside = (0..).zip(&world.scene().zones).filter(|(_, zone)| contains(zone, state.position, 0.0));
        Self(inside.map(|(index, _)| (index, visit.clone())).collect())
    }

    /// Notes each zone that the flight between two states meets. None is surely crossed by one that `is_lost`.
    pub fn follow(&mut self, context: &Context, from: BodyState, to: BodyState, is_lost: bool) {
        let (scene, span, margin) = (context.world.scene(), to.time - from.time, context.margins.place);
        for (index, zone) in (0..).zip(&scene.zones).filter(|_| span > INSTANT * context.tick.dt) {
            let path = from.aimed_at(to.position, to.time, scene.gravity).path(scene.gravity);
            let first_inside = |margin: f64| {
                let stay = zone.region().grown(margin).stays(&path).find(|stay| stay.end > 0.0 && stay.start < span);
                stay.map(|stay| (context.tick.number, path.at(stay.start.max(0.0))))
            };
            let is_near =
                path.bounds(0.0, span).intersects(Aabb::around(zone.center, zone.extent().element_sum() + margin));
            if is_near && first_inside(margin).is_some() {
                let visit = self.0.entry(index).or_default();
                (visit.touched, visit.crossed) = (true, visit.crossed.or(first_inside(-margin).filter(|_| !is_lost)));
            }
        }
    }

    /// Notes what the model says, if `event` is about a zone.
    pub fn report(&mut self, context: &Context, event: &Event) {
        let Object::Zone(index) = event.object else { return };
        let visit = self.0.entry(index).or_default();
        visit.held = event.kind == EventKind::Enter;
        if event.kind != EventKind::Leave {
            visit.touched |=
                contains(&context.world.scene().zones[index as usize], event.position, context.margins.place);
            visit.reported = visit.reported.or(Some((context.tick.number, event.position)));
        }
    }

    /// Judges the visits that are over; with no `now`, the missile is gone and all are.
    pub fn review(&mut self, context: &mut Context, now: Option<BodyState>) {
        self.0.retain(|&index, visit| {
            let zone = &context.world.scene().zones[index as usize];
            match (visit.crossed, visit.reported) {
                _ if now.is_some_and(|now| visit.held || contains(zone, now.position, context.margins.place)) => {
                    return true;
                }
                (Some(site), None) => context.fault(FaultKind::ZoneMissed, Object::Zone(index), site),
                (_, Some(site)) if !visit.touched => context.fault(FaultKind::ZonePhantom, Object::Zone(index), site),
                _ => {}
            }
            false
        });
    }

    /// Judges them all. Where the run `is_cut` short, a crossing with no report might still have got one.
    pub fn close(&mut self, context: &mut Context, is_cut: bool) {
        self.0.retain(|_, visit| !is_cut || visit.reported.is_some());
        self.review(context, None);
    }
}

fn contains(zone: &Zone, point: DVec2, margin: f64) -> bool {
    zone.region().grown(margin).distance(point) <= 0.0
}
