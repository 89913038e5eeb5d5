//! What the game remembers between runs: stars, high scores and settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cascade::run::RunScores;

const VERSION: u32 = 1;
const MAX_HIGH_SCORES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    version: u32,
    #[serde(default)]
    pub settings: Preferences,
    /// The most stars earned in each level that has been won, by its name.
    #[serde(default)]
    stars: BTreeMap<String, u8>,
    /// Best first.
    #[serde(default)]
    high_scores: Vec<HighScore>,
    /// For each board of Cascade that has been won, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    boards: BTreeMap<String, BoardRecord>,
    /// The runs of Cascade.
    #[serde(default, skip_serializing_if = "RunScores::is_empty")]
    pub runs: RunScores,
    /// The best score on each playable table, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tables: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// From 0 to 100.
    pub volume: u8,
    /// No shake, hit-stop, zoom or flying sparks.
    pub reduced_motion: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { volume: 60, reduced_motion: false }
    }
}

/// One run of the shield game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HighScore {
    pub points: u64,
    pub wave: u32,
    pub seed: u64,
}

/// The most stars and the most points that a board has given, perhaps in different wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardRecord {
    pub stars: u8,
    pub points: u64,
}

/// Why saved progress cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ProgressError {
    #[error("is damaged ({0})")]
    Damaged(#[from] serde_json::Error),
    #[error("is from a newer carom (format {0})")]
    TooNew(u32),
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            version: VERSION,
            settings: Preferences::default(),
            stars: BTreeMap::new(),
            high_scores: Vec::new(),
            boards: BTreeMap::new(),
            runs: RunScores::default(),
            tables: BTreeMap::new(),
        }
    }
}

impl Progress {
    pub fn from_json(text: &str) -> Result<Self, ProgressError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        match serde_json::from_str::<Header>(text)?.version {
            ..=VERSION => Ok(serde_json::from_str(text)?),
            newer => Err(ProgressError::TooNew(newer)),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    pub fn stars(&self, level: &str) -> u8 {
        self.stars.get(level).map_or(0, |&stars| stars.min(super::puzzle::Stars::MAX))
    }

    /// Notes a win. A worse one than before changes nothing.
    pub fn record_win(&mut self, level: &str, stars: u8) {
        self.stars.insert(level.into(), stars.max(self.stars(level)));
    }

    /// `None` if it has not been won.
    pub fn board(&self, name: &str) -> Option<BoardRecord> {
        self.boards.get(name).map(|&best| BoardRecord { stars: best.stars.min(super::cascade::Stars::MAX), ..best })
    }

    /// Notes a win, and returns the record as it was before.
    pub fn record_board(&mut self, name: &str, win: BoardRecord) -> Option<BoardRecord> {
        let best = self.board(name).unwrap_or_default();
        let best = BoardRecord { stars: best.stars.max(win.stars), points: best.points.max(win.points) };
        self.boards.insert(name.into(), best)
    }

    /// The best score on a table, if it has been played to an end.
    pub fn table(&self, name: &str) -> Option<f64> {
        self.tables.get(name).copied()
    }

    /// Notes a score, and says whether it is the best yet.
    pub fn record_table(&mut self, name: &str, score: f64, is_lower_better: bool) -> bool {
        let beats = |best| if is_lower_better { score < best } else { score > best };
        let is_best = score.is_finite() && self.table(name).is_none_or(beats);
        self.tables.extend(is_best.then(|| (name.into(), score)));
        is_best
    }

    pub fn high_scores(&self) -> &[HighScore] {
        &self.high_scores
    }

    /// Notes a run, and returns its place in the table, from 0, if it has one.
    pub fn record_run(&mut self, run: HighScore) -> Option<usize> {
        let place = self.high_scores.partition_point(|other| other.points >= run.points);
        (run.points > 0 && place < MAX_HIGH_SCORES).then(|| {
            self.high_scores.insert(place, run);
            self.high_scores.truncate(MAX_HIGH_SCORES);
            place
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(points: u64) -> HighScore {
        HighScore { points, wave: 1, seed: 7 }
    }

    #[test]
    fn format_1_still_reads() {
        let text = r#"{"version": 1, "settings": {"volume": 20, "reduced_motion": true},
            "stars": {"first-bank": 2}, "high_scores": [{"points": 900, "wave": 1, "seed": 7}]}"#;
        let progress = Progress::from_json(text).unwrap();
        assert_eq!(progress.settings, Preferences { volume: 20, reduced_motion: true });
        assert_eq!((progress.stars("first-bank"), progress.stars("other")), (2, 0));
        assert_eq!(progress.high_scores(), [run(900)]);
        assert_eq!(Progress::from_json(&progress.to_json()).unwrap(), progress);
    }

    #[test]
    fn every_truncation_is_damaged_and_a_later_format_is_too_new() {
        let text = Progress::default().to_json();
        for end in 0..text.trim_end().len() {
            assert!(matches!(Progress::from_json(&text[..end]), Err(ProgressError::Damaged(_))));
        }
        assert!(matches!(Progress::from_json(r#"{"version": 2, "stars": []}"#), Err(ProgressError::TooNew(2))));
    }

    #[test]
    fn a_worse_win_keeps_the_stars() {
        let mut progress = Progress::default();
        progress.record_win("level", 3);
        progress.record_win("level", 1);
        assert_eq!(progress.stars("level"), 3);
    }

    #[test]
    fn a_board_keeps_its_most_stars_and_its_most_points() {
        let mut progress = Progress::default();
        progress.record_board("heart", BoardRecord { stars: 3, points: 100 });
        progress.record_board("heart", BoardRecord { stars: 1, points: 900 });
        let saved = Progress::from_json(&progress.to_json()).unwrap();
        assert_eq!((saved.board("heart"), saved.board("owl")), (Some(BoardRecord { stars: 3, points: 900 }), None));
    }

    #[test]
    fn a_table_keeps_its_highest_or_its_lowest_score() {
        let mut progress = Progress::default();
        for (name, is_low, expected) in [("pinball", false, [true, true, false]), ("golf", true, [true, false, true])] {
            assert_eq!([5.0, 7.0, 3.0].map(|score| progress.record_table(name, score, is_low)), expected);
        }
        let saved = Progress::from_json(&progress.to_json()).unwrap();
        assert_eq!(["pinball", "golf", "pool"].map(|name| saved.table(name)), [Some(7.0), Some(3.0), None]);
    }

    #[test]
    fn the_table_keeps_the_best_runs_in_order() {
        let mut progress = Progress::default();
        let places =
            [300, 100, 900, 300, 0, 500, 600, 700, 800, 50, 200].map(|points| progress.record_run(run(points)));
        let expected = [Some(0), Some(1), Some(0), Some(2), None, Some(1), Some(1), Some(1), Some(1), None, Some(7)];
        assert_eq!(places, expected);
        assert_eq!(progress.high_scores(), [900, 800, 700, 600, 500, 300, 300, 200].map(run));
    }
}
