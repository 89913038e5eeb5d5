//! What makes a run less than it seems, so that whoever shows the run must say so.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Missile, Object, World};
use crate::diagnostic::quoted;
use crate::scene::limits::FASTEST;
use crate::scene::{Choice, EventKind, Reaction};

/// The square of a speed that has been cut to the limit, less the rounding of that cut.
const AT_THE_LIMIT: f64 = FASTEST * FASTEST * (1.0 - 1e-9);

/// The mishaps of a run so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mishaps {
    /// Bounces and collisions that left a missile at the limit on speed. A scene's own `max_speed` is no mishap.
    pub at_speed_limit: Mishap,
    /// Missiles that were removed for want of room.
    pub jammed: Mishap,
    /// A sentence on the first reaction that had to be cut short.
    #[serde(default)]
    pub runaway: Option<String>,
}

/// How often one thing has gone wrong, and where it first did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mishap {
    pub count: u64,
    /// Known once its tick is whole.
    pub first: Option<Occasion>,
    /// The first of the tick that is under way. The lowest missile counts, so that threads change nothing.
    #[serde(skip)]
    pending: Option<(u32, Object)>,
}

/// It prints as "missile 3 at `bumper` on tick 120".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occasion {
    pub tick: u64,
    pub missile: u32,
    /// The name that it had then.
    pub object: String,
}

impl Mishaps {
    #[inline]
    pub(super) fn watch(&mut self, kind: EventKind, missile: &Missile, object: Object) {
        if kind == EventKind::Jammed {
            self.jammed.add(1, Some((missile.id, object)));
        } else if missile.velocity.length_squared() >= AT_THE_LIMIT
            && matches!(kind, EventKind::Bounce | EventKind::Collide)
        {
            self.at_speed_limit.add(1, Some((missile.id, object)));
        }
    }

    /// Takes over those of a share of the tick that is under way.
    pub(super) fn take_from(&mut self, other: &mut Self) {
        let Self { at_speed_limit, jammed, .. } = std::mem::take(other);
        self.at_speed_limit.add(at_speed_limit.count, at_speed_limit.pending);
        self.jammed.add(jammed.count, jammed.pending);
    }

    /// Names the first of each kind, if it came in the tick that `world` has just finished.
    pub fn end_tick(&mut self, world: &World) {
        for mishap in [&mut self.at_speed_limit, &mut self.jammed] {
            if let (Some((missile, object)), None) = (mishap.pending.take(), &mishap.first) {
                mishap.first = Some(Occasion { tick: world.tick(), missile, object: world.object_name(object).into() });
            }
        }
    }

    /// A sentence with its remedy, if the run has reached the limit on speed. It never changes afterwards.
    pub fn of_speed_limit(&self) -> Option<String> {
        let first = self.at_speed_limit.first.as_ref()?;
        Some(format!(
            "{first} reached the speed limit of {FASTEST:e}: bounces are running away; \
             use `kick` in place of a `restitution` above 1, or set `max_speed`"
        ))
    }

    /// A sentence, if any missile was removed as jammed.
    pub fn of_jammed(&self) -> Option<String> {
        let first = self.jammed.first.as_ref()?;
        Some(match self.jammed.count {
            1 => format!("1 missile was removed as jammed, having no room to move: {first}"),
            count => format!("{count} missiles were removed as jammed, having no room to move; the first was {first}"),
        })
    }

    pub fn note_runaway(&mut self, index: u32, reaction: &Reaction, problem: &str, tick: u64) {
        let (when, then) = (reaction.when.word(), reaction.then.word());
        self.runaway.get_or_insert_with(|| {
            format!(
                "reaction {index} (when {when}, {then}) {problem}, and was stopped on tick {tick}: \
                 give it `once`, a `count` or a `delay`"
            )
        });
    }

    /// A sentence for each kind that there has been.
    pub fn sentences(&self) -> impl Iterator<Item = String> + use<> {
        self.of_speed_limit().into_iter().chain(self.of_jammed()).chain(self.runaway.clone())
    }
}

impl Mishap {
    #[cold]
    fn add(&mut self, count: u64, first: Option<(u32, Object)>) {
        self.count += count;
        self.pending = self.pending.into_iter().chain(first).min_by_key(|&(missile, _)| missile);
    }
}

impl fmt::Display for Occasion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "missile {} at {} on tick {}", self.missile, quoted(&self.object), self.tick)
    }
}
