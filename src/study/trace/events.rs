//! A log's events as a model would report them. Those of zones come from its paths.

use std::collections::BTreeMap;

use super::inference::event;
use super::{Trace, TraceRun};
use crate::diagnostic::Diagnostic;
use crate::geometry::{Aabb, Rectangle};
use crate::scene::{Edges, Effect, Scene, Zone};
use crate::study::BodyState;
use crate::world::{Event, EventKind, Object};

/// What has become of one missile.
#[derive(Default)]
struct Whereabouts {
    zones: Vec<u32>,
    is_removed: bool,
}

impl Trace {
    /// What happened in its first `ticks` ticks, each with its tick: the bounces that it shows, and the zones that its
    /// paths cross. A missile has no events once it is absorbed or has left, until it is fired again.
    pub(crate) fn events(&self, scene: &Scene, ticks: u64) -> Result<Vec<(u64, Event)>, Diagnostic> {
        let (mut run, mut events, mut all) = (self.start(scene)?, Vec::new(), BTreeMap::new());
        for tick in 1..=ticks.min(self.last_tick()) {
            run.step();
            events.extend(tick_events(&run, scene, &mut all).into_iter().map(|event| (tick, event)));
        }
        Ok(events)
    }
}

fn tick_events(run: &TraceRun, scene: &Scene, all: &mut BTreeMap<u32, Whereabouts>) -> Vec<Event> {
    let (tick, mut found) = (run.world().tick(), Vec::new());
    let mut turns = run.events().to_vec();
    turns.sort_by_key(|event| event.missile);
    for start in run.motion().at(tick - 1) {
        let (id, mut now) = (start.missile.id, start.state());
        let missile = all.entry(id).or_default();
        if start.is_first {
            *missile = Whereabouts::default();
        }
        let ends = run.motion().at(tick);
        let end = ends.binary_search_by_key(&id, |point| point.missile.id).ok().map(|index| &ends[index]);
        let Some(end) = end.filter(|end| !end.is_first) else {
            // A game removes a missile that is absorbed before it can log it there.
            if !start.is_first {
                let mut last = Vec::new();
                missile.fly(id, now, now.at(now.time + run.world().dt(), scene.gravity), scene, &mut last);
                found.extend(last.into_iter().filter(|event| event.kind.removes()));
            }
            continue;
        };
        let own = turns[turns.partition_point(|event| event.missile < id)..].iter();
        for turn in own.take_while(|event| event.missile == id) {
            missile.fly(id, now, BodyState::after(turn), scene, &mut found);
            found.extend((!missile.is_removed).then_some(turn));
            now = BodyState::after(turn);
        }
        missile.fly(id, now, end.state(), scene, &mut found);
    }
    found
}

impl Whereabouts {
    fn fly(&mut self, id: u32, from: BodyState, to: BodyState, scene: &Scene, found: &mut Vec<Event>) {
        let span = to.time - from.time;
        if self.is_removed || span <= 0.0 {
            return;
        }
        let flight = from.aimed_at(to.position, to.time, scene.gravity);
        let (path, mut crossings) = (flight.path(scene.gravity), Vec::new());
        let is_near = |(_, zone): &(u32, &Zone)| {
            path.bounds(0.0, span).intersects(Aabb::around(zone.center, zone.size.element_sum()))
        };
        for (index, zone) in (0..).zip(&scene.zones).filter(is_near) {
            let mut was_inside = self.zones.contains(&index);
            let area = Rectangle::new(zone.center, zone.size, zone.angle);
            let mut is_inside = false;
            for stay in area.stays(&path).filter(|stay| stay.end > 0.0 && stay.start <= span) {
                let entry = if zone.effect == Effect::Absorb { EventKind::Absorb } else { EventKind::Enter };
                crossings.extend((!was_inside).then_some((stay.start.max(0.0), entry, index)));
                crossings.extend((stay.end < span).then_some((stay.end, EventKind::Leave, index)));
                (was_inside, is_inside) = (false, stay.end >= span);
            }
            crossings.extend(was_inside.then_some((0.0, EventKind::Leave, index)));
            self.zones.retain(|&zone| zone != index);
            self.zones.extend(is_inside.then_some(index));
        }
        crossings.sort_by(|one, other| one.0.total_cmp(&other.0));
        let exits = scene.arena.edges == Edges::Open && to.position.abs().cmpgt(scene.arena.size / 2.0).any();
        let crossings = crossings.into_iter().map(|(after, kind, zone)| (after, kind, Object::Zone(zone)));
        for (after, kind, object) in crossings.chain(exits.then_some((span, EventKind::Exit, Object::Arena))) {
            found.extend(
                (!self.is_removed).then(|| event(kind, id, object, flight.at(from.time + after, scene.gravity))),
            );
            self.is_removed |= kind.removes();
        }
    }
}
