//! Holding a fresh run against a replay.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::ops::ControlFlow;

use glam::DVec2;

use super::play::Playhead;
use super::{Play, Record, Replay, Spin, Survivor};
use crate::sim::{SimulationError, Summary};

/// How near two runs must be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// Every number the same to the bit, and every event in the same tick.
    Exact,
    /// Each missile has the same events, and every time, coordinate and velocity component is within this.
    Within(f64),
}

/// The first way in which a run parts from a replay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The tick in which they part.
    pub tick: u64,
    /// `None` if only the counts differ.
    pub missile: Option<u32>,
    /// What was recorded, in words.
    pub expected: String,
    /// What happened this time.
    pub actual: String,
    /// How far apart the two are, where both are of the same thing.
    pub gap: Option<f64>,
    /// Where the missile was, or should have been.
    pub place: Option<DVec2>,
    /// The recorded event and the actual one, where there are such.
    pub(crate) events: [Option<Record>; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let missile = self.missile.map(|id| format!(", missile {id}")).unwrap_or_default();
        let gap = match self.gap {
            Some(gap) if gap >= 0.1 => format!(", by {gap:.2}"),
            Some(gap) if gap > 0.0 => format!(", by {gap:.1e}"),
            _ => String::new(),
        };
        write!(out, "first differs at tick {}{missile}{gap}", self.tick)
    }
}

impl Replay {
    /// Runs `play`, which is this replay's own or a variation on it, as far as its first difference from the outcome.
    pub fn verify(&self, play: &Play, tolerance: Tolerance) -> Result<Option<Difference>, SimulationError> {
        if self.is_pinned_log() || play.model.playback().is_some() {
            return self.row_difference(play, tolerance);
        }
        let mut verifier = Verifier::new(self, play, tolerance)?;
        loop {
            if let ControlFlow::Break(difference) = verifier.step(self, play)? {
                return Ok(difference);
            }
        }
    }
}

/// [`Replay::verify`], a tick at a time. Every call must be given the same replay and play.
#[derive(Clone)]
pub(crate) struct Verifier {
    head: Playhead,
    pending: PendingEvents,
}

impl Verifier {
    pub fn new(replay: &Replay, play: &Play, tolerance: Tolerance) -> Result<Self, SimulationError> {
        Ok(Self { head: Playhead::start(play)?, pending: PendingEvents::new(&replay.events, tolerance) })
    }

    /// Breaks with the answer, or continues with the tick that it has reached.
    pub fn step(
        &mut self,
        replay: &Replay,
        play: &Play,
    ) -> Result<ControlFlow<Option<Difference>, u64>, SimulationError> {
        let Self { head, pending } = self;
        if !head.has_made(play.ticks) {
            head.step_part(play)?;
            if head.is_mid_tick() {
                return Ok(ControlFlow::Continue(head.tick() - 1));
            }
            let now = if head.tick() == play.ticks { f64::INFINITY } else { head.simulation.world().time() };
            let difference = pending.check(&replay.events, &head.records(), head.tick(), now);
            return Ok(difference.map_or(ControlFlow::Continue(head.tick()), |found| ControlFlow::Break(Some(found))));
        }
        head.do_actions(play)?;
        let survivors = survivor_difference(&replay.survivors, &head.survivors(), play.ticks, pending.tolerance);
        let summary = || {
            summary_difference(
                (replay.summary, replay.round.clone()),
                (head.simulation.summary(), head.round()),
                play.ticks,
            )
        };
        Ok(ControlFlow::Break(survivors.or_else(summary)))
    }
}

/// The recorded events that have yet to happen.
#[derive(Clone)]
struct PendingEvents {
    /// Indices into the replay's events.
    by_missile: BTreeMap<u32, VecDeque<usize>>,
    /// The events before this index are all past their time.
    due: usize,
    tolerance: Tolerance,
}

impl PendingEvents {
    fn new(events: &[Record], tolerance: Tolerance) -> Self {
        let mut by_missile: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
        for (index, event) in events.iter().enumerate() {
            by_missile.entry(event.missile).or_default().push_back(index);
        }
        Self { by_missile, due: 0, tolerance }
    }

    /// Ticks off one tick's events, and returns the earliest that is wrong, extra or by `now` overdue.
    fn check(&mut self, events: &[Record], actual: &[Record], tick: u64, now: f64) -> Option<Difference> {
        let mut unmatched: Vec<(Option<&Record>, Option<&Record>)> = Vec::new();
        for event in actual {
            let expected = self.by_missile.get_mut(&event.missile).and_then(VecDeque::pop_front);
            let expected = expected.map(|index| &events[index]);
            if !expected.is_some_and(|expected| self.tolerance.accepts_event(expected, event)) {
                unmatched.push((expected, Some(event)));
            }
        }
        while let Some(event) = events.get(self.due).filter(|event| self.tolerance.is_due(event, tick, now)) {
            if self.by_missile[&event.missile].front().is_some_and(|&next| next <= self.due) {
                unmatched.push((Some(event), None));
            }
            self.due += 1;
        }
        let differences = unmatched.into_iter().filter_map(|(expected, actual)| event_difference(expected, actual));
        // A missile that goes astray can upset another later in the same tick.
        let earliest =
            differences.min_by(|one, other| one.0.total_cmp(&other.0).then(one.1.missile.cmp(&other.1.missile)));
        earliest.map(|(_, difference)| difference)
    }
}

impl Tolerance {
    fn accepts(self, expected: &[f64], actual: &[f64]) -> bool {
        match self {
            Self::Exact => expected.iter().zip(actual).all(|(one, other)| one.to_bits() == other.to_bits()),
            Self::Within(most) => expected.iter().zip(actual).all(|(one, other)| (one - other).abs() <= most),
        }
    }

    fn accepts_event(self, expected: &Record, actual: &Record) -> bool {
        let in_time = self != Self::Exact || expected.tick == actual.tick;
        in_time && expected.is_like(actual) && self.accepts(&expected.numbers(actual), &actual.numbers(expected))
    }

    fn is_due(self, event: &Record, tick: u64, now: f64) -> bool {
        match self {
            Self::Exact => event.tick <= tick,
            Self::Within(most) => event.time + most < now,
        }
    }
}

impl Record {
    fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.object == other.object
    }

    /// What is held against `other`.
    fn numbers(&self, other: &Self) -> [f64; 6] {
        let spin = other.spin.and(self.spin).unwrap_or(0.0);
        [self.time, self.position.x, self.position.y, self.velocity.x, self.velocity.y, spin]
    }

    fn describe(&self) -> String {
        let Self { tick, kind, object, time, position, velocity, spin, .. } = self;
        let (state, spin) = (describe_state(*position, *velocity), describe_spin(*spin));
        format!("{} `{}` in tick {tick}, time {time:?}, {state}{spin}", kind.name(), object.escape_debug())
    }
}

impl Survivor {
    /// What is held against `other`.
    fn numbers(&self, other: &Self) -> [f64; 5] {
        [self.position.x, self.position.y, self.velocity.x, self.velocity.y, other.spin.and(self.spin).unwrap_or(0.0)]
    }
}

fn describe_spin(spin: Spin) -> String {
    spin.filter(|&spin| spin != 0.0).map(|spin| format!(", spinning {spin:?}")).unwrap_or_default()
}

pub(super) fn describe_state(position: DVec2, velocity: DVec2) -> String {
    format!("at {:?}, moving {:?}", position.to_array(), velocity.to_array())
}

pub(super) fn gap(expected: &[f64], actual: &[f64]) -> f64 {
    expected.iter().zip(actual).map(|(one, other)| (one - other).abs()).fold(0.0, f64::max)
}

/// With the time at which it arises.
fn event_difference(expected: Option<&Record>, actual: Option<&Record>) -> Option<(f64, Difference)> {
    let first =
        expected.into_iter().chain(actual).min_by(|a, b| a.tick.cmp(&b.tick).then(a.time.total_cmp(&b.time)))?;
    let alike = expected.zip(actual).filter(|(expected, actual)| expected.is_like(actual));
    let difference = Difference {
        tick: first.tick,
        missile: Some(first.missile),
        expected: expected.map_or_else(|| "no more events".into(), Record::describe),
        actual: actual.map_or_else(|| "no event by then".into(), Record::describe),
        gap: alike.map(|(expected, actual)| gap(&expected.numbers(actual), &actual.numbers(expected))),
        place: Some(first.position),
        events: [expected.cloned(), actual.cloned()],
    };
    Some((first.time, difference))
}

fn survivor_difference(
    expected: &[Survivor],
    actual: &[Survivor],
    tick: u64,
    tolerance: Tolerance,
) -> Option<Difference> {
    let agree = |(one, other): &(&Survivor, &Survivor)| {
        one.missile == other.missile && tolerance.accepts(&one.numbers(other), &other.numbers(one))
    };
    let agreed = expected.iter().zip(actual).take_while(agree).count();
    let unmatched = [expected.get(agreed), actual.get(agreed)];
    let missile = unmatched.iter().flatten().map(|survivor| survivor.missile).min()?;
    let [expected, actual] = unmatched.map(|survivor| survivor.filter(|survivor| survivor.missile == missile));
    let describe = |survivor: Option<&Survivor>| match survivor {
        Some(survivor) => {
            format!("ends {}{}", describe_state(survivor.position, survivor.velocity), describe_spin(survivor.spin))
        }
        None => "is not there at the end".into(),
    };
    let gap = expected.zip(actual).map(|(expected, actual)| gap(&expected.numbers(actual), &actual.numbers(expected)));
    let place = expected.or(actual).map(|survivor| survivor.position);
    Some(Difference {
        tick,
        missile: Some(missile),
        expected: describe(expected),
        actual: describe(actual),
        gap,
        place,
        events: [None, None],
    })
}

/// Each side has the counts, and how its round stands.
fn summary_difference(
    expected: (Summary, Option<String>),
    actual: (Summary, Option<String>),
    tick: u64,
) -> Option<Difference> {
    let [expected, actual] = [expected, actual].map(|(Summary { fired, alive, bounces, .. }, round)| {
        let round = round.map(|round| format!(", {}", round.to_ascii_lowercase())).unwrap_or_default();
        format!("{fired} fired, {alive} alive, {bounces} bounces{round}")
    });
    (expected != actual).then_some(Difference {
        tick,
        missile: None,
        expected,
        actual,
        gap: None,
        place: None,
        events: [None, None],
    })
}
