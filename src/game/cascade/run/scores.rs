//! The player's best runs, and their streak of daily ones.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::Seed;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunScores {
    /// Of all the runs that are not in `daily`.
    best: u64,
    /// By date: the best score in each daily run that was played to its end in time.
    daily: BTreeMap<String, u64>,
}

impl RunScores {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The best score of that day, or of any free run.
    pub fn best(&self, seed: Seed) -> u64 {
        if let Seed::Daily(date) = seed { self.daily.get(&date.to_string()).copied().unwrap_or(0) } else { self.best }
    }

    /// Notes a run that has ended `today`, and returns the best that it is to be held against. A daily run is in time
    /// until the end of the next day, so that one can go on past midnight.
    pub fn record(&mut self, seed: Seed, score: u64, today: NaiveDate) -> u64 {
        let best = match seed {
            Seed::Daily(date)
                if (0..=1).contains(&(today - date).num_days()) || self.daily.contains_key(&date.to_string()) =>
            {
                self.daily.entry(date.to_string()).or_default()
            }
            _ => &mut self.best,
        };
        std::mem::replace(best, score.max(*best))
    }

    /// The days in a row whose runs have been played, up to today or, while that is still to come, yesterday.
    pub fn streak(&self, today: NaiveDate) -> u32 {
        let is_played = |date: &NaiveDate| self.daily.contains_key(&date.to_string());
        let days = std::iter::successors(Some(today), NaiveDate::pred_opt);
        days.skip(usize::from(!is_played(&today))).take_while(is_played).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_counts_days_in_a_row_and_an_old_or_future_run_cannot_add_to_it() {
        let day = |number| NaiveDate::from_ymd_opt(2029, 12, 29).unwrap() + chrono::Days::new(number);
        let mut scores = RunScores::default();
        for (date, today) in [(0, 0), (2, 2), (3, 4), (4, 4), (1, 4), (5, 4)] {
            scores.record(Seed::Daily(day(date)), 100 + date, day(today));
        }
        assert_eq!([0, 1, 2, 4, 5, 6].map(|today| scores.streak(day(today))), [1, 1, 1, 3, 3, 0]);
        assert_eq!([50, 900, 0].map(|score| scores.record(Seed::Daily(day(4)), score, day(4))), [104, 104, 900]);
        assert_eq!(
            [Seed::Daily(day(4)), Seed::Daily(day(1)), Seed::Free(1)].map(|seed| scores.best(seed)),
            [900, 0, 105]
        );
    }
}
