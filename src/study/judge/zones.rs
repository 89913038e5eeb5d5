//! The zones that a missile's own path crosses, against those that the model reports.

use glam::DVec2;

use super::{Hearing, Mark};
use crate::geometry::{Aabb, Path, Pose, Rectangle, direction};
use crate::scene::Zone;
use crate::study::{BodyState, FaultKind};
use crate::world::{Event, EventKind, Object, World};

/// One missile's dealings with zones.
pub(super) struct Zones {
    visits: Vec<Visit>,
}

/// The time for which the path or the model puts a missile in a zone.
struct Visit {
    zone: u32,
    /// Where the path was first clearly inside.
    crossed: Option<Mark>,
    /// The path has come within rounding of the zone.
    touched: bool,
    reported: Option<Mark>,
    /// The model has it inside.
    held: bool,
}

impl Zones {
    /// A missile that is first seen inside a zone may have been reported already, so that visit is not judged.
    pub fn new(world: &World, state: BodyState) -> Self {
        let reported = Some(Mark { tick: world.tick(), position: state.position });
        let inside = (0..).zip(&world.scene().zones).filter(|(_, zone)| contains(zone, state.position, 0.0));
        let visit = |(zone, _)| Visit { zone, crossed: None, touched: true, reported, held: false };
        Self { visits: inside.map(visit).collect() }
    }

    /// Notes each zone that the free flight `from` a state meets before `until`.
    pub fn follow(&mut self, hearing: &Hearing, from: BodyState, until: f64) {
        let (path, span, blur) = (from.path(hearing.gravity()), until - from.time, hearing.blur(from));
        let bounds = path.bounds(0.0, span);
        for (index, zone) in (0..).zip(&hearing.world.scene().zones) {
            let within_reach = bounds.intersects(Aabb::around(zone.center, zone.size.element_sum() + blur));
            if within_reach && first_inside(grown(zone, blur), &path, span).is_some() {
                let crossed = first_inside(grown(zone, -blur), &path, span).map(|position| hearing.mark(position));
                let visit = self.visit(index);
                visit.touched = true;
                visit.crossed = visit.crossed.or(crossed);
            }
        }
    }

    /// Notes what the model says, if `event` is about a zone.
    pub fn report(&mut self, hearing: &Hearing, event: &Event) {
        let Object::Zone(index) = event.object else { return };
        let visit = self.visit(index);
        visit.held = event.kind == EventKind::Enter;
        if event.kind != EventKind::Leave {
            let zone = &hearing.world.scene().zones[index as usize];
            visit.touched |= contains(zone, event.position, hearing.blur(BodyState::after(event)));
            visit.reported = visit.reported.or(Some(hearing.mark(event.position)));
        }
    }

    /// Judges the visits that are over; with no `now`, the missile is gone and all are. True if one was missed.
    pub fn review(&mut self, hearing: &mut Hearing, missile: u32, now: Option<BodyState>) -> bool {
        let zones = &hearing.world.scene().zones;
        let mut missed = false;
        self.visits.retain(|visit| {
            let zone = &zones[visit.zone as usize];
            if now.is_some_and(|now| visit.held || contains(zone, now.position, hearing.blur(now))) {
                return true;
            }
            match (visit.crossed, visit.reported) {
                (Some(mark), None) => {
                    missed = true;
                    hearing.fault(FaultKind::ZoneMissed, missile, Object::Zone(visit.zone), mark);
                }
                (_, Some(mark)) if !visit.touched => {
                    hearing.fault(FaultKind::ZonePhantom, missile, Object::Zone(visit.zone), mark);
                }
                _ => {}
            }
            false
        });
        missed
    }

    /// At the run's end, a report that the path has not borne out is a phantom; a crossing may yet be noticed.
    pub fn close(&mut self, hearing: &mut Hearing, missile: u32) {
        self.visits.retain(|visit| visit.reported.is_some());
        self.review(hearing, missile, None);
    }

    fn visit(&mut self, zone: u32) -> &mut Visit {
        let index = self.visits.iter().position(|visit| visit.zone == zone).unwrap_or_else(|| {
            self.visits.push(Visit { zone, crossed: None, touched: false, reported: None, held: false });
            self.visits.len() - 1
        });
        &mut self.visits[index]
    }
}

fn grown(zone: &Zone, margin: f64) -> Rectangle {
    Rectangle::new(zone.center, zone.size + 2.0 * margin, zone.angle)
}

fn contains(zone: &Zone, point: DVec2, margin: f64) -> bool {
    let local = Pose { origin: zone.center, axis: direction(zone.angle) }.to_local(point);
    local.abs().cmple(zone.size / 2.0 + margin).all()
}

/// Where a free flight is first inside `area` within the next `span` seconds.
fn first_inside(area: Rectangle, path: &Path, span: f64) -> Option<DVec2> {
    area.stays(path).find(|stay| stay.end > 0.0 && stay.start < span).map(|stay| path.at(stay.start.max(0.0)))
}
