//! From an occasion to its deed: counting, waiting, and cutting short what feeds itself.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::wiring::{Wiring, when_of};
use crate::flight::deadline;
use crate::scene::{Reaction, Then, When};
use crate::world::{Change, Event, EventKind, Missile, ModelError, Object, ReactionCount};

/// A deed that follows from another within this many seconds is a link of the same chain.
const AT_ONCE: f64 = 1e-3;
/// The longest chain, beyond a link for each reflector: a row of bricks may break one another.
const MAX_CHAIN: u32 = 1000;
/// The most deeds that may be waiting out a `delay`.
const MAX_WAITING: usize = 100_000;

/// A reaction that has done its deed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Firing {
    /// Its index in the scene.
    pub reaction: u32,
    /// Seconds since the start.
    pub time: f64,
    /// Where the ball or the broken piece that set it off was then, if one did.
    pub position: Option<DVec2>,
}

/// Something that may set reactions off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Occasion {
    pub time: f64,
    pub object: Option<Object>,
    pub ball: Option<Witness>,
    /// How many deeds have led to it, each at once.
    pub chain: u32,
}

/// The ball of an occasion, as it was just after.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Witness {
    pub id: u32,
    pub position: DVec2,
    pub velocity: DVec2,
    /// That of the surface that it has bounced off, or zero.
    pub normal: DVec2,
}

/// A deed that is to be done.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Deed {
    pub reaction: u32,
    pub time: f64,
    pub occasion: Occasion,
}

/// A ball that a deed has just put somewhere.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Arrival {
    ball: u32,
    time: f64,
    /// The zone that it has been put in, which it does not thereby enter. So two portals can lead to each other.
    zone: Option<Object>,
    chain: u32,
}

/// What a run's reactions have in hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Agenda {
    /// In order of time.
    deeds: VecDeque<Deed>,
    arrivals: Vec<Arrival>,
    /// How many missiles had been fired when there last were none.
    emptied_at: u32,
    /// The chain of the latest deed that took a ball out or put one in, and its time.
    last_deed: (u32, f64),
}

impl Occasion {
    pub fn at(time: f64) -> Self {
        Self { time, object: None, ball: None, chain: 0 }
    }
}

impl Agenda {
    pub fn follow(&mut self, change: &Change) {
        for deed in &mut self.deeds {
            deed.occasion.object = deed.occasion.object.and_then(|object| change.renumbered(object));
        }
        self.arrivals.iter_mut().for_each(|it| it.zone = it.zone.and_then(|zone| change.renumbered(zone)));
    }
}

impl Simulation {
    /// The reactions that did their deeds in the last tick, in order.
    pub fn firings(&self) -> &[Firing] {
        &self.firings
    }

    /// Whether there are reactions to follow. A log has its own missiles, which nothing can steer.
    pub(crate) fn reacts(&self) -> bool {
        !self.world.scene().reactions.is_empty() && self.spec.playback().is_none()
    }

    pub(super) fn wiring(&mut self) -> Arc<Wiring> {
        self.wiring.get_or_insert_with(|| Wiring::new(self.world.scene()).into()).clone()
    }

    /// Keeps what is known of each reaction that an edit has left as it was among the `old`.
    pub(super) fn follow_reactions(&mut self, old: &[Reaction]) {
        let mut unclaimed: Vec<_> = old.iter().map(Some).collect();
        let mut claim = |new| unclaimed.iter_mut().position(|old| old.take_if(|old| *old == new).is_some());
        let sources: Vec<Option<usize>> = self.world.scene().reactions.iter().map(&mut claim).collect();
        let counts = &mut self.world.scoreboard_mut().reactions;
        *counts = sources.iter().map(|source| source.map_or_else(ReactionCount::default, |at| counts[at])).collect();
        self.agenda.deeds.retain_mut(|deed| {
            let place = sources.iter().position(|&source| source == Some(deed.reaction as usize));
            place.map(|place| deed.reaction = place as u32).is_some()
        });
    }

    /// When the next deed is due that the exact model must stop for.
    pub(super) fn next_active_deed(&mut self) -> f64 {
        let (wiring, end) = (self.wiring(), self.world.tick_end());
        let mut due = self.agenda.deeds.iter().take_while(|deed| deed.time < end);
        due.find(|deed| wiring.wires[deed.reaction as usize].is_active).map_or(end, |deed| deed.time)
    }

    /// Counts the events from the one at `first` on towards their reactions.
    pub(super) fn notice_events(&mut self, first: usize) {
        let mut events = self.events.list[first..].to_vec();
        events.sort_by(|one, other| one.time.total_cmp(&other.time));
        events.iter().for_each(|event| self.notice(event, 0));
    }

    /// Counts an event, which comes at the end of a `chain` of deeds.
    pub(super) fn notice(&mut self, event: &Event, chain: u32) {
        let &Event { time, missile: id, object, position, velocity, normal, .. } = event;
        let Some(when) = when_of(event).filter(|&when| when != When::Entered || !self.world.is_off(object)) else {
            return;
        };
        // A model that samples reports an arrival a tick late.
        let lag = if self.model.0.splits_ticks() { 0.0 } else { 1.5 * self.world.dt() };
        let arrival = self.agenda.arrivals.iter_mut().rfind(|it| it.ball == id && time <= it.time + lag + AT_ONCE);
        let chain = arrival.as_ref().filter(|it| time <= it.time + AT_ONCE).map_or(chain, |it| it.chain.max(chain));
        if event.kind == EventKind::Enter && arrival.and_then(|it| it.zone.take_if(|zone| *zone == object)).is_some() {
            return;
        }
        // A blast spreads from the piece that has broken.
        let position = match (when, object) {
            (When::Broken, Object::Reflector(index)) => self.world.placement_at(index, time).position,
            _ => position,
        };
        let ball = Some(Witness { id, position, velocity, normal });
        self.occur(when, Occasion { time, object: Some(object), ball, chain }, |_| true);
    }

    /// Counts an occasion towards each reaction that it is one for and that `suits`, and puts down the deeds.
    pub(super) fn occur(&mut self, when: When, occasion: Occasion, suits: impl Fn(&Reaction) -> bool) {
        if !self.reacts() || self.is_over(occasion.time) {
            return;
        }
        let found = self.wiring().set_off(when, occasion.object, occasion.ball.map(|ball| ball.id), &self.world);
        let mut next_up = 0;
        for index in found {
            let (reaction, board) = (&self.world.scene().reactions[index as usize], self.world.scoreboard());
            let (&Reaction { count, once, delay, .. }, before) = (reaction, board.reactions[index as usize]);
            if before.is_spent || !suits(reaction) {
                continue;
            }
            let seen =
                if when == When::Scored { before.occasions.max(board.score as u64) } else { before.occasions + 1 };
            let fires = seen / u64::from(count) > before.occasions / u64::from(count);
            self.world.scoreboard_mut().reactions[index as usize] =
                ReactionCount { occasions: seen, is_spent: fires && once, ..before };
            let deed = Deed { reaction: index, time: occasion.time + delay, occasion };
            if !fires {
            } else if delay > 0.0 && self.agenda.deeds.len() >= MAX_WAITING {
                self.cut_short(index, &format!("has over {MAX_WAITING} deeds waiting"));
            } else if delay == 0.0 && occasion.chain > 0 && occasion.time <= self.agenda.last_deed.1 {
                // A chain is followed to its end first, so that one without an end is soon found.
                self.agenda.deeds.insert(next_up, deed);
                next_up += 1;
            } else {
                let place = self.agenda.deeds.partition_point(|other| other.time <= deed.time);
                self.agenda.deeds.insert(place, deed);
            }
        }
    }

    /// Does the deeds that are due by the world's time.
    pub(super) fn do_deeds(&mut self) -> Result<(), ModelError> {
        let now = self.world.time();
        let forgotten = now - 2.0 * self.world.dt() - AT_ONCE;
        self.agenda.arrivals.retain(|arrival| arrival.time > forgotten);
        loop {
            while let Some(deed) = self.agenda.deeds.pop_front_if(|deed| deed.time <= deadline(now)) {
                self.do_deed(deed)?;
            }
            let is_coming_back =
                |deed: &Deed| self.world.scene().reactions[deed.reaction as usize].then == Then::Portal;
            let is_emptied = self.summary().alive == 0 && self.agenda.emptied_at < self.fired;
            if !is_emptied || self.agenda.deeds.iter().any(is_coming_back) {
                return Ok(());
            }
            self.agenda.emptied_at = self.fired;
            let (chain, time) = self.agenda.last_deed;
            let chain = if now <= time + AT_ONCE { chain } else { 0 };
            self.occur(When::Emptied, Occasion { chain, ..Occasion::at(now) }, |_| true);
        }
    }

    fn do_deed(&mut self, mut deed: Deed) -> Result<(), ModelError> {
        if self.is_over(deed.time) {
            return Ok(());
        }
        let chain = if deed.time <= deed.occasion.time + AT_ONCE { deed.occasion.chain + 1 } else { 1 };
        if chain > MAX_CHAIN + self.world.scene().reflectors.len() as u32 {
            self.cut_short(deed.reaction, "sets itself off without end");
            return Ok(());
        }
        (deed.occasion.chain, self.agenda.last_deed) = (chain, (chain, deed.time));
        self.world.scoreboard_mut().reactions[deed.reaction as usize].last_fired = Some(deed.time);
        let position = deed.occasion.ball.map(|ball| ball.position);
        self.firings.push(Firing { reaction: deed.reaction, time: deed.time, position });
        self.perform(deed)
    }

    /// Notes that a deed, the last of a `chain`, has put `ball` somewhere: perhaps in a `zone`.
    pub(super) fn note_arrival(&mut self, ball: Missile, zone: Option<Object>, chain: u32) {
        let time = self.world.time();
        self.agenda.arrivals.push(Arrival { ball: ball.id, time, zone, chain });
        self.launches.push((time, ball));
    }

    /// Stops a reaction for the rest of the run, and says why.
    pub(super) fn cut_short(&mut self, index: u32, problem: &str) {
        self.world.scoreboard_mut().reactions[index as usize].is_spent = true;
        self.agenda.deeds.retain(|deed| deed.reaction != index);
        let reaction = &self.world.scene().reactions[index as usize];
        self.events.mishaps.note_runaway(index, reaction, problem, self.world.tick());
    }

    /// Whether the round ended before `time`. What happens in its last instant still counts.
    pub(super) fn is_over(&self, time: f64) -> bool {
        self.world.scoreboard().outcome.is_some_and(|(_, ended)| ended < time)
    }
}
