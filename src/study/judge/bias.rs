//! Where an engine scatters its bounces, a wrong restitution or kick shows only in many of them.

use std::collections::BTreeMap;

use crate::study::allowance::Allowances;
use crate::study::{Fault, FaultKind, Spread, Turn};
use crate::world::World;

/// Fewer bounces than this may lean one way by chance.
const LEAST_BOUNCES: usize = 4;

/// A fault for each kind of solid whose scattered bounces are out to one side, at the first that is.
pub(in crate::study) fn biases(turns: &[Turn], world: &World) -> Vec<Fault> {
    let mut kinds = BTreeMap::<String, Vec<(&Turn, f64)>>::new();
    for (turn, bias) in turns.iter().filter_map(|turn| Some((turn, turn.bias?))) {
        kinds.entry(world.object_name(turn.object).replace(char::is_numeric, "")).or_default().push((turn, bias));
    }
    let fault = |turns: Vec<(&Turn, f64)>| {
        let median = Spread::of(turns.iter().map(|it| it.1))?.median;
        let leaning = Vec::from_iter(turns.iter().filter(|it| it.1 * median.signum() > Allowances::SPEED / 2.0));
        let is_steady = leaning.len() >= LEAST_BOUNCES && 5 * leaning.len() >= 4 * turns.len();
        let &&(first, _) = leaning.first().filter(|_| is_steady && median.abs() > Allowances::SPEED)?;
        Some(Fault::new(FaultKind::WrongSpeed, first.tick, first.missile, Some(first.object), first.after.position))
    };
    kinds.into_values().filter_map(fault).collect()
}
