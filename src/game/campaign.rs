//! The bundled levels, ready to play.

use std::sync::Arc;

use super::puzzle::{Level, Moves};
use crate::gallery::BundledLevel;
use crate::replay::Replay;

const SOUND: &str = "the tests play every bundled level";

impl BundledLevel {
    pub fn level(&self) -> Arc<Level> {
        Arc::new(Level::new(self.file.scene()).expect(SOUND))
    }

    /// The moves that win it with three stars.
    pub fn plan(&self, level: &Level) -> Moves {
        Moves::recover(level, &self.replay().play)
    }

    fn replay(&self) -> Replay {
        Replay::from_text(self.solution, self.file.name).expect(SOUND)
    }
}

#[cfg(test)]
mod tests {
    use crate::gallery::levels;
    use crate::game::puzzle::{Attempt, Ending, Moves, Stars};
    use crate::game::solver::measure;
    use crate::replay::{Timeline, Tolerance};

    #[test]
    fn every_level_has_a_replay_that_verifies_and_is_a_legal_three_star_win() {
        for bundled in levels() {
            let (level, replay) = (bundled.level(), bundled.replay());
            let remedy = format!("run `carom solve {0} -o assets/levels/{0}.replay`", bundled.file.name);
            assert_eq!(replay.verify(&replay.play, Tolerance::Exact).unwrap(), None, "{remedy}");
            let attempt = Attempt::<Timeline>::played(&level, &bundled.plan(&level)).unwrap();
            assert_eq!(attempt.ending(), Some(Ending::Won(Stars { par: true, gems: true })), "{remedy}");
            assert!(*attempt.runner().play() == replay.play, "{remedy}");
        }
    }

    #[test]
    fn no_level_wins_by_itself_or_needs_a_pixel_perfect_move() {
        for bundled in levels() {
            let level = bundled.level();
            assert!(measure(&level, Moves::default()).unwrap().is_none(), "{} wins by itself", bundled.file.name);
            let solution = measure(&level, bundled.plan(&level)).unwrap().unwrap();
            assert!(solution.ease() >= 1.0, "{} leaves only {:?}", bundled.file.name, solution.slack);
        }
    }

    #[test]
    fn every_level_goes_by_its_own_name_and_has_a_lesson_and_a_hint() {
        for bundled in levels() {
            let level = bundled.level();
            assert_eq!(level.scene().name, bundled.file.name);
            assert!(!level.scene().description.is_empty() && !level.goal().hint.is_empty(), "{}", bundled.file.name);
        }
    }
}
