//! The ball stops at each contact for the rest of that tick.

use super::{Evidence, Finding, Mistake, mostly};
use crate::study::Turn;

pub(super) const MISTAKE: Mistake = Mistake {
    name: "dropped_remainder",
    test,
    fix: "It is harmless unless timing matters. To keep pace, move on along the new heading for the time that is left.",
    fixes: &[(
        &["godot"],
        "It is harmless unless timing matters. To keep pace, call `move_and_collide` again with the collision's \
         remainder, bounced about its normal.",
    )],
};

/// With less than this share of the tick left, there is too little to drop.
const LEAST_REST: f64 = 0.2;

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let dt = evidence.world.dt();
    let has_time_left = |turn: &Turn| {
        turn.fault.is_none() && turn.is_firm() && !turn.is_dead() && (LEAST_REST * dt..dt).contains(&turn.entry.1)
    };
    let stays = |turn: &Turn| {
        let way_left = turn.incoming.length() * turn.entry.1;
        turn.is_at_row && turn.after.position.distance(turn.entry.0) < 0.15 * way_left
    };
    let (first, count, of) = mostly(evidence.turns, has_time_left, stays).filter(|found| found.1 >= 2)?;
    let words = format!("The ball ends the tick where it touched, in {count} of {of} bounces that had time left.");
    Some(Finding::at(first, None, count as f64 / of as f64, words))
}
