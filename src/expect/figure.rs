//! An expectation on a figure of `compare`.

use serde_json::Value;

use super::count::find_objects;
use super::{Bounds, Check};
use crate::diagnostic::{quoted, suggest};
use crate::scene::Expectation;
use crate::study::{Comparison, Fault, Verdict};

pub(super) fn check(expectation: &Expectation, path: &str, comparison: &Comparison, verdict: &Verdict) -> Check {
    let bounds = Bounds::of(expectation);
    let at = expectation.object.as_deref().map(|name| format!(" at {}", quoted(name))).unwrap_or_default();
    let wanted = format!("{}{at} to be {bounds}", quoted(path));
    if let Some(Err(why)) = expectation.object.as_deref().map(|name| find_objects(name, &comparison.setup.scene)) {
        let hint = if verdict.model.is_none() { ". A logger leaves out what the ball cannot hit" } else { "" };
        return Check::untestable(wanted, why + hint);
    }
    let path = path.trim().to_lowercase();
    let value = match look_up(&comparison.verdict_json(verdict), &path) {
        Ok(Some(value)) => value,
        Ok(None) => {
            return Check::new(false, wanted, "it has no value: nothing of its kind was judged".into(), None, None);
        }
        Err(why) => return Check::untestable(wanted, why),
    };
    let mut happened = format!("it is {}", shown(value, bounds));
    let evidence = evidence(&path, verdict).filter(|_| bounds.is_over(value));
    if let Some((what, tick, missile)) = &evidence {
        happened += &format!("; {what} by missile {missile} in tick {tick}");
        let cause = verdict.log.causes.iter().find(|cause| path.starts_with("faults") && cause.fault().is_some());
        happened.extend(cause.map(|it| format!(". {} {}", it.finding.evidence, it.fix(comparison.engine_of(verdict)))));
    }
    Check::new(bounds.holds(value), wanted, happened, Some(value), evidence.map(|(_, tick, missile)| (tick, missile)))
}

/// Three decimals, unless that would hide the value or which side of a bound it is on.
fn shown(value: f64, bounds: Bounds) -> String {
    let rounded = (value * 1e3).round() / 1e3;
    match value {
        _ if value != 0.0 && value.abs() < 1e-2 => format!("{value:.2e}"),
        _ if bounds.holds(rounded) == bounds.holds(value) => rounded.to_string(),
        _ => value.to_string(),
    }
}

/// The number at a dotted `path`, or `None` if it or its group is null. `faults` and `zones` stand for their sums.
fn look_up(figures: &Value, path: &str) -> Result<Option<f64>, String> {
    let keys_of = |group: &Value| -> Vec<String> {
        let entries = group.as_object().into_iter().flatten();
        entries.filter(|(_, value)| !value.is_string() && !value.is_array()).map(|(key, _)| key.clone()).collect()
    };
    let mut group = figures;
    for key in path.split('.') {
        if group.is_null() {
            return Ok(None);
        }
        let keys = keys_of(group);
        if !keys.iter().any(|known| known == key) {
            let known: Vec<_> = keys.iter().map(String::as_str).collect();
            let remedy = if known.is_empty() { format!("leave out {}", quoted(key)) } else { suggest(key, &known) };
            return Err(format!("there is no figure {}; {remedy}", quoted(path)));
        }
        group = &group[key];
    }
    match group {
        Value::Object(counts) if matches!(path, "faults" | "zones") => Ok(counts.values().map(Value::as_f64).sum()),
        Value::Object(_) => {
            Err(format!("{} is several figures; add one of: .{}", quoted(path), keys_of(group).join(", .")))
        }
        value => Ok(value.as_f64()),
    }
}

/// What to look at if the figure is too high, with its tick and missile.
fn evidence(path: &str, verdict: &Verdict) -> Option<(String, u64, u32)> {
    let (group, key) = path.split_once('.').unwrap_or((path, ""));
    match group {
        "faults" | "zones" => {
            let is_counted =
                |fault: &&Fault| fault.kind.is_about_zones() == (group == "zones") && fault.kind.name().ends_with(key);
            let fault = verdict.faults().iter().find(is_counted)?;
            let at = verdict.blamed(fault).map(|name| format!(" at {}", quoted(&name))).unwrap_or_default();
            Some((format!("the first: {}{at}", fault.kind), fault.tick, fault.missile))
        }
        "angle_error_deg" | "contact_error" | "lag_ticks" => {
            let (worst, _) = verdict.worst.first()?;
            Some((
                format!("the worst angle: a bounce at {}", quoted(&worst.object)),
                worst.bounce.tick,
                worst.bounce.missile,
            ))
        }
        _ => None,
    }
}
