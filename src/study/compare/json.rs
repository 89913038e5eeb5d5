//! A comparison as `--format json` prints it.

use serde_json::{Value, json};

use super::Comparison;
use crate::study::cause::{Cause, Finding};
use crate::study::{Doubt, Fault, FaultKind, Verdict};

impl Comparison {
    pub(crate) fn to_json(&self) -> Value {
        let setup = &self.setup;
        json!({
            "scene": setup.scene.name,
            "ticks": setup.ticks,
            "tick_rate": self.tick_rate(),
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
                "object": verdict.blamed(fault),
                "position": fault.position,
            })
        };
        let cause = |cause: &Cause| {
            let Finding { evidence, tick, missile, .. } = &cause.finding;
            let fix = cause.fix(self.engine_of(verdict));
            json!({ "cause": cause.name(), "evidence": evidence, "fix": fix, "tick": tick, "missile": missile })
        };
        let doubt = |(doubt, (count, tick)): (&Doubt, &(u64, u64))| json!({ "reason": doubt.name(), "count": count, "tick": tick, "remedy": doubt.explained().1 });
        let counts = FaultKind::ALL.into_iter().filter(|kind| !kind.is_about_zones());
        json!({
            "model": verdict.name(),
            "causes": Value::from_iter(verdict.log.causes.iter().map(cause)),
            "standing": verdict.standing(self.setup.tolerance).word(),
            "bounces": verdict.bounces,
            "judged": verdict.deviations.count(),
            "unresolved": verdict.unresolved(),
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
            "drag": verdict.log.flights.drag.map(|it| it.value).filter(|&drag| drag > 0.0),
            "jammed": verdict.mishaps.jammed.count,
            "designs": Value::from_iter(verdict.log.designs.iter().map(|design| design.words.as_str())),
            "unresolved_list": Value::from_iter(verdict.doubts.iter().map(doubt)),
            "ns_per_missile_tick": verdict.cost,
            "fault_list": Value::from_iter(verdict.faults().iter().map(fault)),
        })
    }
}
