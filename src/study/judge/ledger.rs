//! What bounces add up to. A climb, a slow drift of speed and a scattered engine's bias show in no one of them.

use std::collections::BTreeMap;

use super::context::Context;
use super::stage::Solid;
use crate::study::allowance::Allowances;
use crate::study::{BodyState, Bounce, Fault, FaultKind, Spread, Turn};
use crate::world::World;

/// Fewer bounces than this may lean one way by chance.
const LEAST_BOUNCES: usize = 4;

/// One missile's bounces since anything unseen last acted on it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// The most energy, for each unit of mass, that it may have. `None` once something has had a right to give it more.
    pub ceiling: Option<f64>,
    /// The share of its speed by which its latest bounces have all been out to one side.
    bias: f64,
    /// The speed that it has gained over the exact bounces, and the most that it has had.
    gained: f64,
    top_speed: f64,
}

impl Ledger {
    /// Enters a bounce whose speed is out by the share `excess`, and says if it ends a run that is wrong as a whole.
    pub fn is_overdrawn(
        &mut self,
        context: &Context,
        solid: Solid,
        after: BodyState,
        excess: f64,
        is_passive: bool,
    ) -> bool {
        let (&Context { margins, .. }, hop, gravity) = (context, context.allowances.hop, context.world.scene().gravity);
        let is_steady = context.stage.terms(solid).speed_tolerance.is_none_or(|it| it <= Allowances::STATED_SPEED);
        if excess.abs() > Allowances::OF_SPEED / 2.0 && is_steady {
            self.bias = excess + if excess * self.bias > 0.0 { self.bias } else { 0.0 };
        }
        let (is_passive, speed) = (is_steady && is_passive, after.velocity.length());
        let energy = speed * speed / 2.0 - gravity.dot(after.position);
        let noise =
            (speed + hop) * (hop + 2.0 * margins.velocity) + gravity.length() * (context.radius() + margins.place);
        let has_climbed = is_passive && hop > 0.0 && self.ceiling.is_some_and(|it| energy > it);
        if has_climbed || !is_passive || self.ceiling.is_none() {
            self.ceiling = Some(energy + Allowances::CLIMB * speed * speed / 2.0 + noise);
        }
        let has_drifted = self.bias.abs() > Allowances::SPEED;
        self.bias = if has_drifted { 0.0 } else { self.bias };
        has_climbed || has_drifted
    }

    /// The share of its top speed that it has gained or lost against the exact bounces, with this one.
    pub fn drift(&mut self, bounce: &Bounce) -> f64 {
        self.top_speed = self.top_speed.max(bounce.incoming.length()).max(bounce.exact.velocity.length());
        self.gained += bounce.speed_gained();
        self.gained.abs() / self.top_speed.max(f64::MIN_POSITIVE)
    }
}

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
