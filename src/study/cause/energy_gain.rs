//! The ball climbs higher with each bounce.

use std::collections::BTreeMap;

use super::{CHIPMUNK, Evidence, Finding, Mistake};
use crate::study::{FaultKind, Turn, figure};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "energy_gain",
    test,
    fix: "The step adds a tick's gravity, or lifts the ball out of the floor, and then mirrors the whole speed. Use a \
          restitution just under 1, or set the speed after each bounce from the height that it should reach.",
    fixes: &[
        (
            &["godot"],
            "Godot mirrors a speed that has a tick's gravity too much. Set the material's `bounce` just under 1, or set the speed in `_integrate_forces` after each contact.",
        ),
        (CHIPMUNK, "Chipmunk warns against an elasticity of 1. Set it just under, or step more often."),
    ],
};

/// A climb of under this share of the first bounce's height is not worth naming.
const LEAST_CLIMB: f64 = 0.05;

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let gravity = evidence.world.scene().gravity;
    let down = gravity.try_normalize()?;
    // The height that its speed could lift it to.
    let level =
        |turn: &Turn| turn.after.velocity.length_squared() / (2.0 * gravity.length()) - turn.after.position.dot(down);
    let mut by_missile = BTreeMap::<u32, Vec<&Turn>>::new();
    evidence.turns.iter().for_each(|turn| by_missile.entry(turn.missile).or_default().push(turn));
    let runs = by_missile.values().flat_map(|turns| turns.split(|turn| !turn.is_passive));
    let climb = |run: &[&Turn]| {
        let landings = Vec::from_iter(run.iter().filter(|turn| turn.is_firm() && turn.normal.dot(down) < -0.5));
        let (first, last) = (**landings.first()?, **landings.last()?);
        let (gains, of) = (landings.windows(2).filter(|two| level(two[1]) > level(two[0])).count(), landings.len() - 1);
        let [from, to] = [first, last].map(|turn| level(turn) + first.after.position.dot(down));
        let is_fault = run.iter().any(|turn| turn.fault == Some(FaultKind::WrongSpeed));
        let [start, end] = [from, to].map(|height| figure::significant(height, 3));
        let words = format!("The ball gains height in {gains} of {of} bounces, from {start} to {end}.");
        let is_steady = gains >= 2 && 3 * gains >= 2 * of && to > (1.0 + LEAST_CLIMB) * from;
        is_steady
            .then(|| Finding::at(first, is_fault.then_some(FaultKind::WrongSpeed), gains as f64 / of as f64, words))
    };
    runs.filter_map(climb).min_by_key(|finding| finding.kind.is_none())
}
