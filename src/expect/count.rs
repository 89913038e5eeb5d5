//! An expectation that counts events.

use super::{Bounds, Check};
use crate::diagnostic::{did_you_mean, quoted};
use crate::scene::{Expectation, Scene};
use crate::world::{Event, Object, World};

/// Seconds by which rounding may put an event after a `by` that it falls exactly on.
const ROUNDING: f64 = 1e-9;

/// The count so far, and the events that would explain a failure. Each is kept with its tick.
pub(super) struct EventCount {
    expectation: Expectation,
    bounds: Bounds,
    /// The error says why the name means nothing.
    objects: Result<Option<Vec<Object>>, String>,
    count: u64,
    /// The one that took the count over its bound.
    first_too_many: Option<(u64, Event)>,
    /// The first that would have counted, had it come by the deadline.
    first_too_late: Option<(u64, Event)>,
    last_counted: Option<(u64, Event)>,
    /// The last event of any kind that the expected missile had, or with none, that any had.
    last_of_missile: Option<(u64, Event)>,
}

impl EventCount {
    pub fn new(expectation: &Expectation, scene: &Scene) -> Self {
        Self {
            expectation: expectation.clone(),
            bounds: Bounds::of(expectation),
            objects: expectation.object.as_deref().map(|name| find_objects(name, scene)).transpose(),
            count: 0,
            first_too_many: None,
            first_too_late: None,
            last_counted: None,
            last_of_missile: None,
        }
    }

    pub fn observe(&mut self, tick: u64, event: &Event) {
        let (Expectation { event: kind, missile, by, .. }, Ok(objects)) = (&self.expectation, &self.objects) else {
            return;
        };
        if missile.is_some_and(|missile| missile != event.missile) {
            return;
        }
        let seen = Some((tick, *event));
        self.last_of_missile = seen;
        if kind.is_some_and(|kind| kind != event.kind)
            || objects.as_ref().is_some_and(|it| it.binary_search(&event.object).is_err())
        {
            return;
        }
        if by.is_some_and(|by| event.time > by + ROUNDING) {
            self.first_too_late = self.first_too_late.or(seen);
            return;
        }
        self.count += 1;
        self.last_counted = seen;
        if self.bounds.is_over(self.count as f64) {
            self.first_too_many = self.first_too_many.or(seen);
        }
    }

    /// The result, for a run that ended at the time `end`.
    pub fn check(&self, world: &World, end: f64) -> Check {
        if let Err(why) = &self.objects {
            return Check::untestable(self.wanted(), why.clone());
        }
        let count = self.count as f64;
        let evidence = if self.bounds.is_short(count) {
            vec![
                ("too late", self.first_too_late),
                ("the last", self.last_counted),
                ("the last event was", self.last_of_missile),
            ]
        } else {
            vec![("the first too many", self.first_too_many)]
        };
        let evidence = evidence.into_iter().find_map(|(label, seen)| Some((label, seen?)));
        let mut happened = format!("counted {count}");
        if let Some((label, (tick, event))) = evidence {
            let (kind, object) = (event.kind.name(), quoted(&world.object_name(event.object)));
            let colon = if label.ends_with("was") { "" } else { ":" };
            happened += &format!(
                "; {label}{colon} {kind} at {object} by missile {} in tick {tick} ({:.3} s)",
                event.missile, event.time
            );
        } else if self.bounds.is_short(count) {
            happened += &self
                .expectation
                .missile
                .map_or("; nothing happened".into(), |id| format!("; nothing happened to missile {id}"));
        }
        if self.expectation.by.is_some_and(|by| by > end + ROUNDING) {
            happened += &format!("; the run ended at {end:.3} s");
        }
        let place = evidence.map(|(_, (tick, event))| (tick, event.missile));
        let check = Check::new(self.bounds.holds(count), self.wanted(), happened, Some(count), place);
        Check { missile: check.missile.or(self.expectation.missile), ..check }
    }

    fn wanted(&self) -> String {
        let Expectation { event, object, missile, by, .. } = &self.expectation;
        let plural = if self.bounds.max.or(self.bounds.min) == Some(1.0) { "" } else { "s" };
        let parts = [
            Some(self.bounds.to_string()),
            event.map(|kind| kind.name().into()),
            Some(format!("event{plural}")),
            object.as_deref().map(|name| format!("at {}", quoted(name))),
            missile.map(|id| format!("of missile {id}")),
            by.map(|by| format!("within {by} s")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// The objects whose names fit a pattern, in order.
pub(super) fn find_objects(name: &str, scene: &Scene) -> Result<Vec<Object>, String> {
    let pattern = wildmatch::WildMatch::new(name);
    let reflectors = (0..).zip(&scene.reflectors).map(|(index, it)| (Object::Reflector(index), it.name.as_str()));
    let zones = (0..).zip(&scene.zones).map(|(index, it)| (Object::Zone(index), it.name.as_str()));
    let all = reflectors.chain([(Object::Arena, "arena")]).chain(zones);
    let fitting = Vec::from_iter(all.filter(|it| pattern.matches(it.1)).map(|it| it.0));
    Some(fitting).filter(|it| !it.is_empty()).or_else(|| Some(vec![Object::named(name, scene)?])).ok_or_else(|| {
        let reflectors = scene.reflectors.iter().map(|reflector| reflector.name.as_str());
        let names: Vec<_> =
            reflectors.chain(scene.zones.iter().map(|zone| zone.name.as_str())).chain(["arena"]).collect();
        let remedy = did_you_mean(name, &names).unwrap_or_else(|| "name a reflector, a zone or `arena`".into());
        format!("the scene has nothing named {}; {remedy}", quoted(name))
    })
}
