//! Positions are cut to whole numbers, so the ball does not move as its velocity says.

use glam::DVec2;

use super::{Evidence, Finding, Mistake};
use crate::scene::Scene;
use crate::study::{FaultKind, Trace, figure};

pub(super) const MISTAKE: Mistake = Mistake {
    name: "whole_pixels",
    test,
    fix: "Keep the position in floating point, and round it only to draw.",
    fixes: &[(
        &["pygame"],
        "A `Rect` holds whole numbers. Keep the position in a `Vector2` or an `FRect`, and round it only to draw.",
    )],
};

/// How a log of whole numbers moves in the steps that it should fly straight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// The steps that are the same whole step as the one before, and are not what the velocity says; and all steps.
    support: (usize, usize),
    /// The first of those: its tick, missile and place, and its velocity as it moves and as it says, in the log's units.
    first: (u64, u32, DVec2),
    velocities: [DVec2; 2],
}

impl Pace {
    /// `None` if its positions have fractions, or it gives no velocities.
    pub(in crate::study) fn of_whole_numbers(trace: &Trace, scene: &Scene) -> Option<Self> {
        let (options, mut found, mut steps) = (trace.options(), None::<Self>, 0);
        for rows in trace.first_runs() {
            let [before, moved] = [0, 1].map(|it| (rows[it + 1].position - rows[it].position) / options.axes());
            let said = rows[2].velocity? / options.axes() / scene.tick_rate;
            if moved.distance(moved.round()) > 1e-6 {
                return None;
            }
            // Only an axis along which the velocity is steady can tell a cut position from one that is printed short.
            let steady =
                rows[0].velocity?.cmpeq(rows[2].velocity?) & (said - said.round()).abs().cmpgt(DVec2::splat(0.02));
            let same = (before - moved).abs().cmplt(DVec2::splat(0.5)) & (moved - said).abs().cmplt(DVec2::ONE);
            steps += usize::from(steady.any());
            if steady.any() && (same | !steady).all() {
                let first = (rows[2].tick, rows[2].missile, rows[2].position);
                let velocities = [moved, said].map(|step| step * scene.tick_rate);
                found.get_or_insert(Self { support: (0, 0), first, velocities }).support.0 += 1;
            }
        }
        found.map(|pace| Self { support: (pace.support.0, steps), ..pace })
    }
}

fn test(evidence: &Evidence<'_>) -> Option<Finding> {
    let Pace { support: (count, of), first: (tick, missile, position), velocities } = evidence.facts.pace?;
    let [moved, said] =
        velocities.map(|it| format!("({}, {})", figure::significant(it.x, 3), figure::significant(it.y, 3)));
    let has_strayed = evidence.faults.iter().any(|fault| fault.kind == FaultKind::OffCourse);
    (count as f64 > 0.97 * of as f64 && (has_strayed || count >= 100)).then(|| Finding {
        evidence: format!(
            "The ball moves by whole numbers, at {moved} where its velocity says {said}, in {count} of {of} steps."
        ),
        share: 1.0,
        kind: has_strayed.then_some(FaultKind::OffCourse),
        tick,
        missile,
        object: None,
        position,
    })
}
