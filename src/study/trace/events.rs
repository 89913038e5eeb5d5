//! A log's events as a model would report them. Those of zones come from its paths.

use std::collections::BTreeMap;

use super::Trace;
use super::staging::Staging;
use crate::diagnostic::Diagnostic;
use crate::geometry::Aabb;
use crate::scene::{Edges, Effect, Scene, Zone};
use crate::study::BodyState;
use crate::study::judge::Sighting;
use crate::world::{Event, EventKind, Object};

/// What has become of one missile.
#[derive(Default)]
struct Whereabouts {
    zones: Vec<u32>,
    is_removed: bool,
    /// It has flown since it was last put somewhere.
    has_flown: bool,
}

impl Trace {
    /// Shows `visit` what happened in its first `ticks` ticks, each with its tick: the bounces that it shows, and the
    /// zones that its paths cross. A missile has no events once it is absorbed or has left, until it is fired again.
    /// Objects are those of [`cast`](Self::cast).
    pub(crate) fn each_event(
        &self,
        scene: &Scene,
        ticks: u64,
        mut visit: impl FnMut(u64, Event),
    ) -> Result<(), Diagnostic> {
        let (mut run, staging) = (self.start(scene)?, self.staging(scene)?);
        let (mut all, mut found) = (BTreeMap::<u32, Whereabouts>::new(), Vec::new());
        for tick in 1..=ticks.min(self.last_tick()) {
            let (starts, time) = (run.rows().to_vec(), run.time());
            let mut findings = run.step();
            findings.events.sort_by_key(|event| event.missile);
            findings.placed.sort_unstable();
            for start in starts {
                let (id, mut now) = (start.id(), BodyState::of(&start.body.missile, time));
                let missile = all.entry(id).or_default();
                let is_placed = findings.placed.binary_search_by_key(&id, |placed| placed.0).is_ok();
                let Some(end) = Sighting::find(run.rows(), id).filter(|_| !is_placed) else {
                    // A game removes a missile that is absorbed before it can log it there.
                    let mut last = Vec::new();
                    missile.fly(id, [now, now.flown(run.world(), run.time())], &staging, tick, &mut last);
                    found.extend(last.into_iter().filter(|event| event.kind.removes() && missile.has_flown));
                    all.remove(&id);
                    continue;
                };
                let own = &findings.events[findings.events.partition_point(|event| event.missile < id)..];
                for turn in own.iter().take_while(|event| event.missile == id) {
                    missile.fly(id, [now, BodyState::after(turn)], &staging, tick, &mut found);
                    found.extend((!missile.is_removed).then_some(turn));
                    now = BodyState::after(turn);
                }
                missile.fly(id, [now, BodyState::of(&end.body.missile, run.time())], &staging, tick, &mut found);
                missile.has_flown = true;
            }
            found.drain(..).for_each(|event| visit(tick, event));
        }
        Ok(())
    }

    /// `scene` with everything that the log ever has in it. Two entries may share a name.
    pub(crate) fn cast(&self, scene: &Scene) -> Result<Scene, Diagnostic> {
        Ok(self.staging(scene)?.scene)
    }
}

impl Whereabouts {
    fn fly(&mut self, id: u32, [from, to]: [BodyState; 2], staging: &Staging, tick: u64, found: &mut Vec<Event>) {
        let (span, scene) = (to.time - from.time, &staging.scene);
        if self.is_removed || span <= 0.0 {
            return;
        }
        let flight = from.aimed_at(to.position, to.time, scene.gravity);
        let (path, mut crossings) = (flight.path(scene.gravity), Vec::new());
        let is_near = |&(index, zone): &(u32, &Zone)| {
            staging.zone_lives[index as usize].iter().any(|life| life.contains(&tick))
                && path.bounds(0.0, span).intersects(Aabb::around(zone.center, zone.extent().element_sum()))
        };
        for (index, zone) in (0..).zip(&scene.zones).filter(is_near) {
            // A zone that has moved is another entry with the same name.
            let is_same = |other: &u32| scene.zones[*other as usize].name == zone.name;
            let (mut was_inside, mut is_inside) = (self.zones.iter().any(is_same), false);
            for stay in zone.region().stays(&path).filter(|stay| stay.end > 0.0 && stay.start <= span) {
                let entry = if zone.effect == Effect::Absorb { EventKind::Absorb } else { EventKind::Enter };
                crossings.extend((!was_inside).then_some((stay.start.max(0.0), entry, index)));
                crossings.extend((stay.end < span).then_some((stay.end, EventKind::Leave, index)));
                (was_inside, is_inside) = (false, stay.end >= span);
            }
            crossings.extend(was_inside.then_some((0.0, EventKind::Leave, index)));
            self.zones.retain(|other| !is_same(other));
            self.zones.extend(is_inside.then_some(index));
        }
        crossings.sort_by(|one, other| one.0.total_cmp(&other.0));
        let exits = scene.arena.edges == Edges::Open && to.position.abs().cmpgt(scene.arena.size / 2.0).any();
        let crossings = crossings.into_iter().map(|(after, kind, zone)| (after, kind, Object::Zone(zone)));
        for (after, kind, object) in crossings.chain(exits.then_some((span, EventKind::Exit, Object::Arena))) {
            found.extend(
                (!self.is_removed).then(|| flight.at(from.time + after, scene.gravity).event(kind, id, object)),
            );
            self.is_removed |= kind.removes();
        }
    }
}
