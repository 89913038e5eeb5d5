//! The ball meets a drag that the scene does not state.

use super::{BOX2D, CHIPMUNK, Evidence, Finding, Mistake};
use crate::study::allowance::Allowances;
use crate::study::fit::Shown;
use crate::study::{FaultKind, figure};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "damping",
    test,
    fix: "Set the ball's linear damping to 0; Godot's default is 0.1 and matter-js's 0.6. If it is meant, state it as \
          the scene's `drag`.",
    fixes: &[
        (
            &["godot"],
            "Set Project Settings > Physics > 2D > Default Linear Damp, which is 0.1, and the ball's `linear_damp` to 0. If it is meant, state it as the scene's `drag`.",
        ),
        (&["unity"], "Set the Rigidbody2D's Linear Damping to 0. If it is meant, state it as the scene's `drag`."),
        (
            &["matter"],
            "Set the ball's `frictionAir`, which is 0.01, to 0. If it is meant, state it as the scene's `drag`.",
        ),
        (BOX2D, "Set the body's `linearDamping` to 0. If it is meant, state it as the scene's `drag`."),
        (CHIPMUNK, "Set `space.damping = 1`. If it is meant, state it as the scene's `drag`."),
    ],
};

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let Shown { value: measured, support: (count, of), first } =
        evidence.facts.flights.drag.filter(|it| it.value > 0.0)?;
    let stated = evidence.facts.stated_drag;
    if stated.is_some_and(|stated| (measured - stated).abs() <= 2.0 * Allowances::OF_RESISTANCE * stated) {
        return None;
    }
    let says = stated.map_or("none".into(), |stated| figure::significant(stated, 3));
    let drag = figure::significant(measured, 3);
    Some(Finding {
        evidence: format!(
            "Flights have a drag of {drag} a second, in {count} of {of} stretches; the scene states {says}."
        ),
        share: count as f64 / of as f64,
        kind: stated.map(|_| FaultKind::OffCourse),
        tick: first.tick,
        missile: first.missile,
        object: None,
        position: first.position,
    })
}
