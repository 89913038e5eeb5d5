//! The ball is reversed once for each of two things that it touches, and the two cancel.

use super::{Evidence, Finding, Mistake};
use crate::diagnostic::quoted;
use crate::study::{Fault, FaultKind};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "double_flip",
    test,
    fix: "Bounce only while the ball moves into the surface (`dot(v, n) < 0`), or set the sign in place of flipping \
          it (`vy = -abs(vy)`).",
    fixes: &[
        (&["godot"], "Bounce only `if velocity.dot(normal) < 0`, so that the second signal of a tick changes nothing."),
        (
            &["unity"],
            "Reflect only `if (Vector2.Dot(velocity, normal) < 0)`, so that the second callback changes nothing.",
        ),
        (
            &["pygame"],
            "Flip once a frame, however many rects `collidelistall` finds, or set the sign: `vy = -abs(vy)`.",
        ),
    ],
};

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let through = Vec::from_iter(evidence.faults.iter().filter(|fault| fault.kind == FaultKind::Tunnelled));
    // Two solids side by side are entered at one place, and two in a row are not.
    let are_twins = |one: &Fault, other: &Fault| {
        (one.missile == other.missile && one.object != other.object && one.tick.abs_diff(other.tick) <= 1)
            && one.position.distance(other.position) < 2.0 * evidence.facts.radius
    };
    let twin = |index: usize| through[index + 1..].iter().take(8).find(|other| are_twins(through[index], other));
    let mut pairs = Vec::from_iter((0..through.len()).filter_map(|index| Some((through[index], twin(index)?.object))));
    // A game that misses single solids as often has some other trouble.
    let chances = through.len().saturating_sub(pairs.len());
    if 2 * pairs.len() <= chances {
        pairs.clear();
    }
    // The two flips may also come a tick apart.
    let doubles = evidence.faults.iter().filter(|fault| fault.kind == FaultKind::Double);
    pairs.extend(doubles.filter_map(|fault| {
        let earlier = evidence.turns[..evidence.turns.partition_point(|turn| turn.tick < fault.tick)].iter().rev();
        let first =
            earlier.take_while(|turn| turn.tick + 2 >= fault.tick).find(|turn| turn.missile == fault.missile)?;
        (first.object != fault.object && first.fault.is_none()).then_some((fault, first.object))
    }));
    let &(first, other) = pairs.first()?;
    let [one, other] = [first.object, other].map(|object| quoted(&evidence.world.object_name(object)));
    let more = if pairs.len() > 1 { format!(", the first of {} such pairs", pairs.len()) } else { String::new() };
    Some(Finding {
        evidence: format!("The ball meets {one} and {other} at once and goes on as if it had met neither{more}."),
        share: pairs.len() as f64 / chances.max(pairs.len()) as f64,
        kind: Some(first.kind),
        tick: first.tick,
        missile: first.missile,
        object: Some(first.object),
        position: first.position,
    })
}
