//! The bounce of a slow contact is dropped, so the ball runs along the wall.

use super::{BOX2D, Evidence, Finding, Mistake};
use crate::study::{FaultKind, Turn, figure};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "bounce_threshold",
    test,
    fix: "Set the engine's bounce threshold to 0. It is `b2_velocityThreshold` in Box2D 2.3, `restitutionThreshold` \
          since 2.4, and Project Settings > Physics 2D > Bounce Threshold in Unity.",
    fixes: &[
        (&["planck"], "This is Box2D's velocity threshold. Set `planck.Settings.velocityThreshold = 0`."),
        (
            BOX2D,
            "This is Box2D's velocity threshold. Set `restitutionThreshold` to 0, or `b2_velocityThreshold` in 2.3.",
        ),
        (&["unity"], "Set Project Settings > Physics 2D > Bounce Threshold, once Velocity Threshold, to its least."),
        (&["matter"], "This is matter-js's resting threshold. Set `Matter.Resolver._restingThresh = 0.001`."),
    ],
};

/// Box2D's threshold, in units a second.
const USUAL: f64 = 1.0;

/// The dead turns, if they are all slower than those that bounce, and the speed that parts the two.
pub(in crate::study) fn threshold(turns: &[Turn]) -> Option<(Vec<&Turn>, f64)> {
    let (dead, lively): (Vec<_>, Vec<_>) = turns.iter().filter(|turn| turn.is_firm()).partition(|turn| turn.is_dead());
    let fastest = dead.iter().map(|turn| turn.approach() - turn.noise).reduce(f64::max)?;
    let slowest = lively.iter().map(|turn| turn.approach() + turn.noise).reduce(f64::min);
    let speed = match slowest {
        _ if fastest <= USUAL && slowest.is_none_or(|slowest| slowest >= USUAL) && dead[0].radius < USUAL => USUAL,
        // One dead turn that happens to be the slowest proves nothing.
        Some(slowest) if fastest < slowest && (dead.len() > 1 || 2.0 * fastest < slowest) => fastest.midpoint(slowest),
        _ => return None,
    };
    Some((dead, speed))
}

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let (dead, speed) = threshold(evidence.turns)?;
    let first = dead.iter().find(|turn| turn.fault.is_some())?;
    let (speed, count) = (figure::significant(speed, 2), dead.len());
    let unit = if speed == "1" { "unit" } else { "units" };
    let words = format!("Bounces slower than {speed} {unit} a second are dropped, {count} of {count}.");
    Some(Finding::at(first, Some(FaultKind::WrongSpeed), 1.0, words))
}
