//! The game mirrors a velocity that the solver has already changed, so the ball is left sliding, or heading in.

use super::{BOX2D, CHIPMUNK, Evidence, Finding, Mistake, mostly, threshold};
use crate::study::{FaultKind, Turn};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "solved_velocity",
    test,
    fix: "A contact's callback sees the velocity after the solver has stopped the ball. Keep the velocity from before \
          the step and mirror that, or leave the bounce to a restitution of 1.",
    fixes: &[
        (
            &["unity"],
            "In `OnCollisionEnter2D` the Rigidbody2D's velocity is solved already. Keep it in `FixedUpdate`, and give that one to `Vector2.Reflect`.",
        ),
        (
            &["godot"],
            "`move_and_slide` and the solver have already changed the velocity. Keep it from before the move, and call `bounce` on that.",
        ),
        (
            BOX2D,
            "After `step`, and in post-solve, the velocity is solved already. Keep it from before the step, and mirror that.",
        ),
        (CHIPMUNK, "In `post_solve` the velocity is solved already. Keep it in `pre_solve`, and mirror that."),
    ],
};

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let is_lost = |turn: &Turn| turn.is_dead() && turn.fault.is_some();
    let (first, count, of) =
        mostly(evidence.turns, Turn::is_firm, is_lost).filter(|_| threshold(evidence.turns).is_none())?;
    let words = format!(
        "The ball keeps its slide and loses its whole bounce, however fast it comes, in {count} of {of} contacts."
    );
    Some(Finding::at(first, Some(FaultKind::WrongSpeed), count as f64 / of as f64, words))
}
