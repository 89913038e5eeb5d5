//! A comparison as `--format json` prints it.

use serde_json::{Value, json};

use super::Comparison;
use crate::study::{Fault, FaultKind, Verdict};

impl Comparison {
    pub(crate) fn to_json(&self) -> Value {
        let setup = &self.setup;
        json!({
            "scene": setup.scene.name,
            "ticks": setup.ticks,
            "tick_rate": setup.scene.tick_rate,
            "engine": self.engine.map(|engine| engine.name),
            "travel": self.travel(),
            "reference": setup.reference.to_string(),
            "models": Value::from_iter(self.verdicts.iter().map(|verdict| self.verdict_json(verdict))),
            "caveats": Value::from_iter(self.caveats()),
        })
    }

    /// One entry of `models`.
    pub(crate) fn verdict_json(&self, verdict: &Verdict) -> Value {
        let fault = |fault: &Fault| {
            json!({
                "kind": fault.kind.name(),
                "tick": fault.tick,
                "missile": fault.missile,
                "object": self.world.object_name(fault.object),
                "position": fault.position,
            })
        };
        let counts = FaultKind::ALL.into_iter().filter(|kind| !kind.is_about_zones());
        json!({
            "model": verdict.name(),
            "standing": verdict.standing(self.setup.tolerance).word(),
            "bounces": verdict.bounces,
            "judged": verdict.deviations.count(),
            "unfounded": verdict.unfounded,
            "faults": Value::from_iter(counts.map(|kind| (kind.name(), verdict.fault_count(kind)))),
            "angle_error_deg": verdict.angle_error(),
            "angle_from_rapier_deg": verdict.angle_from_rapier(),
            "contact_error": verdict.contact_error(),
            "speed_error": verdict.speed_error(),
            "speed_drift": verdict.speed_drift,
            "lag_ticks": verdict.lag(),
            "zones": {
                "missed": verdict.fault_count(FaultKind::ZoneMissed),
                "phantom": verdict.fault_count(FaultKind::ZonePhantom),
            },
            "first_divergence": verdict.first_divergence,
            "follows": verdict.follows,
            "drag": verdict.log.drag,
            "ns_per_missile_tick": verdict.cost,
            "fault_list": Value::from_iter(verdict.faults().iter().map(fault)),
        })
    }
}
