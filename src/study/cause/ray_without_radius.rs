//! A thin ray is traced for the ball, so it turns only when its centre meets the surface.

use super::{Evidence, Finding, Mistake, mostly};
use crate::study::{FaultKind, Turn, figure};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "ray_without_radius",
    test,
    fix: "Cast a circle of the ball's radius in place of the ray, or grow every solid by that radius.",
    fixes: &[
        (&["unity"], "Use `Physics2D.CircleCast` with the ball's radius in place of `Physics2D.Raycast`."),
        (
            &["godot"],
            "Use `move_and_collide` or `cast_motion` with the ball's shape in place of `intersect_ray` or a RayCast2D.",
        ),
        (super::CHIPMUNK, "Give `segment_query_first` the ball's radius in place of 0."),
    ],
};

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let is_within = |turn: &Turn, share: f64| (turn.depth / turn.radius - 1.0).abs() < share;
    let (first, count, of) = mostly(evidence.turns, |turn| turn.is_plain, |turn| is_within(turn, 0.1))?;
    // A trigger that moves in even steps may end a whole move that deep every time, so only a move cut short tells.
    let is_cut_short = |turn: &&Turn| {
        let free = turn.entry.0 + turn.incoming * turn.entry.1;
        is_within(turn, 0.1) && (!turn.is_at_row || turn.after.position.distance(free) > 0.1 * turn.radius)
    };
    let is_often = count >= 4 && 4 * evidence.turns.iter().filter(is_cut_short).count() > count;
    let is_telling = is_often || !first.is_at_row && is_within(first, 0.01);
    let radius = figure::significant(first.radius, 3);
    let words = format!(
        "The ball turns only when its centre meets the surface, {radius} too deep, in {count} of {of} bounces."
    );
    is_telling.then(|| Finding::at(first, Some(FaultKind::Tunnelled), count as f64 / of as f64, words))
}
