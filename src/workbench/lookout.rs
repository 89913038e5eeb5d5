//! Noticing, while the scene runs, what would otherwise look like a bug in it: a missile that passes through a solid,
//! is removed for want of room, or reaches the limit on speed; and a reaction that has to be stopped.

use glam::DVec2;

use crate::model::Family;
use crate::replay::Timeline;
use crate::sim::Action;
use crate::study::{FaultKind, Observer};
use crate::world::{Drive, EventKind, Object};

/// Missiles that are followed at once for tunnelling, so that it costs next to nothing.
const MAX_FOLLOWED: usize = 200;
/// With more missiles alive, or more events in a tick, even listing them for the judge would slow the play.
const MAX_CROWD: usize = 5000;
/// Ticks after which the judge starts afresh, since its figures grow with every bounce.
const JUDGE_LIFE: u64 = 4096;

/// Something that the user should hear of. Most name the object at which it happened.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Incident {
    /// Told once for a scene.
    Tunnelled { object: String },
    /// Told once for a scene.
    SpeedLimit { object: String },
    /// A reaction was stopped, as this sentence says. Told once for a play.
    Runaway(String),
    /// Told each time, with the `count` so far in the play.
    Jammed { object: String, position: DVec2, count: u64 },
}

#[derive(Default)]
pub(super) struct Lookout {
    judge: Option<Judging>,
    has_seen_tunnelling: bool,
    has_seen_the_limit: bool,
    has_seen_a_runaway: bool,
    /// The last tick whose events have been looked through.
    seen: u64,
    incidents: Vec<Incident>,
}

/// A judge, and how far along the play it is.
struct Judging {
    observer: Observer,
    tick: u64,
    actions: usize,
}

impl Lookout {
    pub fn take_incidents(&mut self) -> impl Iterator<Item = Incident> {
        self.incidents.drain(..)
    }

    /// The play, or its model, is another one after `tick`.
    pub fn forget_after(&mut self, tick: u64) {
        (self.judge, self.seen) = (None, self.seen.min(tick));
    }

    /// Makes ready to judge the tick that `lead` is about to begin.
    pub fn before_tick(&mut self, lead: &Timeline) {
        let (simulation, tick, actions) = (lead.simulation(), lead.tick(), lead.actions_done());
        let model = simulation.model();
        let can_tunnel = model.describe().family != Family::Exact && model.playback().is_none();
        let is_wanted = can_tunnel && !self.has_seen_tunnelling && simulation.summary().alive <= MAX_CROWD as u64;
        self.judge.take_if(|judge| !is_wanted || judge.tick != tick || tick.is_multiple_of(JUDGE_LIFE));
        match &mut self.judge {
            Some(judge) if judge.actions < actions => {
                let done = &lead.play().actions[judge.actions..actions];
                judge.observer.resync(simulation, done.iter().any(|(_, action)| is_a_jump(action)));
                judge.actions = actions;
            }
            None if is_wanted => {
                self.judge = Some(Judging { observer: Observer::new(simulation, MAX_FOLLOWED), tick, actions });
            }
            _ => {}
        }
    }

    /// Looks through the tick that `lead` has just finished.
    pub fn after_tick(&mut self, lead: &Timeline) {
        let (simulation, events, tick) = (lead.simulation(), lead.events(), lead.tick());
        let name = |object: Object| simulation.world().object_name(object).into_owned();
        if let Some(judge) = self.judge.as_mut().filter(|judge| judge.tick + 1 == tick && events.len() <= MAX_CROWD) {
            judge.tick = tick;
            let findings = judge.observer.observe(simulation, events);
            let tunnelling = findings.faults.iter().find(|fault| fault.kind == FaultKind::Tunnelled);
            self.has_seen_tunnelling = tunnelling.is_some();
            self.incidents.extend(tunnelling.map(|fault| Incident::Tunnelled { object: name(fault.object) }));
        }
        if tick <= self.seen || simulation.model().playback().is_some() {
            return;
        }
        self.seen = tick;
        let mishaps = simulation.mishaps();
        if let Some(first) = mishaps.at_speed_limit.first.as_ref().filter(|_| !self.has_seen_the_limit) {
            self.has_seen_the_limit = true;
            self.incidents.push(Incident::SpeedLimit { object: first.object.clone() });
        }
        let is_new = !std::mem::replace(&mut self.has_seen_a_runaway, mishaps.runaway.is_some());
        self.incidents.extend(mishaps.runaway.clone().filter(|_| is_new).map(Incident::Runaway));
        let count = mishaps.jammed.count;
        if let Some(jam) = (count > 0).then(|| events.iter().rfind(|event| event.kind == EventKind::Jammed)).flatten() {
            self.incidents.retain(|incident| !matches!(incident, Incident::Jammed { .. }));
            self.incidents.push(Incident::Jammed { object: name(jam.object), position: jam.position, count });
        }
    }
}

/// Whether an action may put a reflector on top of a missile, for which no model is to blame.
pub(super) fn is_a_jump(action: &Action) -> bool {
    matches!(action, Action::Edit(_) | Action::Drive(Drive { ticks: 0, .. }))
}
