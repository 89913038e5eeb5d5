//! "Is it good enough?", answered in a sentence that starts with yes or no.

use super::{SweepRow, figure};

impl SweepRow {
    pub(crate) fn answer(&self, tolerance: f64) -> String {
        let lost = self.missed + self.wrong_way;
        let faults = match lost {
            0.0 => "no shot misses or goes the wrong way".into(),
            _ => format!("{}% of shots miss or go the wrong way", figure::significant(100.0 * lost, 2)),
        };
        let Some(error) = self.angle_error else { return format!("No: {faults}.") };
        let p95 =
            figure::significant(error.p95, if error.p95 > tolerance && error.p95 < 1.1 * tolerance { 4 } else { 2 });
        let angles = match error.p95 {
            ..0.005 => "the bounces are exact".into(),
            _ => format!("95% of bounces are within {p95}° of exact"),
        };
        if self.is_safe(tolerance) {
            format!("Yes: {angles}, and {}{faults}.", if lost > 0.0 { "only " } else { "" })
        } else if error.p95 <= tolerance {
            format!("No: {faults}, though {angles}.")
        } else {
            let also = if lost > 0.0 { format!(", and {faults}") } else { String::new() };
            format!("No: one bounce in twenty is {p95}° or more off (the limit is {tolerance}°){also}.")
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::ModelSpec;
    use crate::study::{Spread, Sweep};

    #[test]
    fn an_answer_names_what_decides_it() {
        let (speeds, tick_rates, models) = Default::default();
        let sweep = Sweep {
            speeds,
            tick_rates,
            models,
            missile_radius: 0.1,
            reflector_radius: 1.0,
            target: Default::default(),
            shots: 8,
            tolerance: 5.0,
            engine: None,
        };
        let mut row = sweep.measure(&ModelSpec::SWEPT, 20.0, 60.0, 8).unwrap();
        assert_eq!(row.answer(5.0), "Yes: the bounces are exact, and no shot misses or goes the wrong way.");
        row.missed = 0.25;
        assert_eq!(row.answer(5.0), "No: 25% of shots miss or go the wrong way, though the bounces are exact.");
        (row.missed, row.angle_error) = (0.0, Some(Spread { median: 1.0, p95: 5.02, max: 9.0 }));
        assert_eq!(row.answer(5.0), "No: one bounce in twenty is 5.02° or more off (the limit is 5°).");
    }
}
