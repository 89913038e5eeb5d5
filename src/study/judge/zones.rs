//! The zones that a missile's own path crosses, against those that the model reports.

use glam::DVec2;

use super::context::{Site, TickContext};
use crate::geometry::{Aabb, Path, Region};
use crate::scene::Zone;
use crate::study::{BodyState, FaultKind};
use crate::world::{Event, EventKind, Object, World};

/// The zones that one missile is in.
#[derive(Clone, Debug)]
pub(super) struct ZoneVisits {
    visits: Vec<Visit>,
}

/// The time for which the path or the model puts a missile in a zone.
#[derive(Clone, Debug)]
struct Visit {
    zone: u32,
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
        let reported = Some(Site { tick: world.tick(), position: state.position });
        let inside = (0..).zip(&world.scene().zones).filter(|(_, zone)| contains(zone, state.position, 0.0));
        let visit = |(zone, _)| Visit { zone, crossed: None, touched: true, reported, held: false };
        Self { visits: inside.map(visit).collect() }
    }

    /// Notes each zone that the free flight `from` a state meets before `until`.
    pub fn follow(&mut self, context: &TickContext, from: BodyState, until: f64) {
        let (path, span, tolerance) =
            (from.path(context.world().scene().gravity), until - from.time, context.place_slack(from));
        let bounds = path.bounds(0.0, span);
        for (index, zone) in (0..).zip(&context.world().scene().zones) {
            let within_reach = bounds.intersects(Aabb::around(zone.center, zone.extent().element_sum() + tolerance));
            if within_reach && first_inside(zone.region().grown(tolerance), &path, span).is_some() {
                let crossed =
                    first_inside(zone.region().grown(-tolerance), &path, span).map(|position| context.site(position));
                let visit = self.visit(index);
                visit.touched = true;
                visit.crossed = visit.crossed.or(crossed);
            }
        }
    }

    /// Notes what the model says, if `event` is about a zone.
    pub fn report(&mut self, context: &TickContext, event: &Event) {
        let Object::Zone(index) = event.object else { return };
        let visit = self.visit(index);
        visit.held = event.kind == EventKind::Enter;
        if event.kind != EventKind::Leave {
            let zone = &context.world().scene().zones[index as usize];
            visit.touched |= contains(zone, event.position, context.place_slack(BodyState::after(event)));
            visit.reported = visit.reported.or(Some(context.site(event.position)));
        }
    }

    /// Judges the visits that are over; with no `now`, the missile is gone and all are.
    pub fn review(&mut self, context: &mut TickContext, now: Option<BodyState>) {
        let zones = &context.world().scene().zones;
        self.visits.retain(|visit| {
            let zone = &zones[visit.zone as usize];
            if now.is_some_and(|now| visit.held || contains(zone, now.position, context.place_slack(now))) {
                return true;
            }
            match (visit.crossed, visit.reported) {
                (Some(site), None) => {
                    context.fault(FaultKind::ZoneMissed, Object::Zone(visit.zone), site);
                }
                (_, Some(site)) if !visit.touched => {
                    context.fault(FaultKind::ZonePhantom, Object::Zone(visit.zone), site);
                }
                _ => {}
            }
            false
        });
    }

    /// At the run's end, a report with no crossing is a phantom. A crossing with no report might still get one.
    pub fn close(&mut self, context: &mut TickContext) {
        self.visits.retain(|visit| visit.reported.is_some());
        self.review(context, None);
    }

    fn visit(&mut self, zone: u32) -> &mut Visit {
        let index = self.visits.iter().position(|visit| visit.zone == zone).unwrap_or_else(|| {
            self.visits.push(Visit { zone, crossed: None, touched: false, reported: None, held: false });
            self.visits.len() - 1
        });
        &mut self.visits[index]
    }
}

fn contains(zone: &Zone, point: DVec2, margin: f64) -> bool {
    zone.region().grown(margin).distance(point) <= 0.0
}

/// Where a free flight is first inside `area` within the next `span` seconds.
fn first_inside(area: Region, path: &Path, span: f64) -> Option<DVec2> {
    area.stays(path).find(|stay| stay.end > 0.0 && stay.start < span).map(|stay| path.at(stay.start.max(0.0)))
}
