//! The velocity is mirrored about the normal and not about the surface, so the ball keeps heading in.

use super::{Evidence, Finding, Mistake, mostly};
use crate::study::{FaultKind, Turn};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "wrong_mirror",
    test,
    fix: "Reverse the part along the normal, `v - 2 * dot(v, n) * n`. In Godot that is `bounce`, and not `reflect`.",
    fixes: &[(&["godot"], "Use `velocity.bounce(normal)`. Godot's `reflect` mirrors about the line that it is given.")],
};

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let is_slanted = |turn: &Turn| turn.is_plain && turn.slides()[0].abs() > 2.0 * turn.noise && turn.approach() > 0.0;
    let is_mirrored = |turn: &Turn| {
        let ([before, after], slack) = (turn.slides(), turn.noise + 0.1 * turn.incoming.length());
        (before + after).abs() < slack
            && (turn.exit() + turn.approach()).abs() < slack
            && turn.exit() < 0.0
            && before * after < 0.0
    };
    let (first, count, of) = mostly(evidence.turns, is_slanted, is_mirrored)?;
    let words = format!("The ball's slide is reversed and its approach is kept, in {count} of {of} contacts.");
    Some(Finding::at(first, Some(FaultKind::WrongAngle), count as f64 / of as f64, words))
}
