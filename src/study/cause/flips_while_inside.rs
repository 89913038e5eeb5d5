//! The ball is reversed on every tick of an overlap, so it rattles.

use std::collections::BTreeMap;

use super::{Evidence, Finding, Mistake};
use crate::diagnostic::quoted;
use crate::study::{FaultKind, Turn};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "flips_while_inside",
    test,
    fix: "Reverse the ball only while it moves inwards (`if dot(v, n) < 0`), and move it back out to the surface.",
    fixes: &[
        (
            &["pygame"],
            "Set the sign in place of flipping it (`vy = -abs(vy)`), and put the ball flush: `ball.bottom = paddle.top`.",
        ),
        (&["godot"], "Bounce only `if velocity.dot(normal) < 0`, and not on every frame of `get_overlapping_bodies`."),
        (
            &["unity"],
            "Reflect in `OnTriggerEnter2D` and not `OnTriggerStay2D`, and only while `Vector2.Dot(velocity, normal) < 0`.",
        ),
    ],
};

/// So many reversals in as many ticks are a rattle.
const LEAST_RUN: usize = 3;

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let mut by_missile = BTreeMap::<u32, Vec<&Turn>>::new();
    let is_flip = |turn: &&Turn| turn.depth > 0.0 && turn.approach() * turn.exit() > 0.0;
    evidence.turns.iter().filter(is_flip).for_each(|turn| by_missile.entry(turn.missile).or_default().push(turn));
    let runs = by_missile
        .values()
        .flat_map(|turns| turns.chunk_by(|one, next| (one.tick + 1, one.object) == (next.tick, next.object)));
    let turns_back_in = |turn: &&Turn| matches!(turn.fault, Some(FaultKind::Double | FaultKind::WrongWay));
    let longest =
        runs.filter(|run| run.len() >= LEAST_RUN && run.iter().any(turns_back_in)).max_by_key(|run| run.len())?;
    let name = quoted(&evidence.world.object_name(longest[0].object));
    let words = format!("The ball is reversed on each of {} ticks in a row while it overlaps {name}.", longest.len());
    Some(Finding::at(longest[0], Some(FaultKind::Double), 1.0, words))
}
