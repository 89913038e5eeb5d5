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
    use crate::gallery::{CHAPTERS, levels};
    use crate::game::puzzle::{Aim, Attempt, Ending, Guide, Moves, Stars};
    use crate::game::solver::measure;
    use crate::replay::{Timeline, Tolerance};
    use crate::scene::Role;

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
    fn in_the_last_chapter_the_last_shot_needs_those_before_it_and_no_one_shot_wins() {
        for bundled in CHAPTERS.last().unwrap().levels {
            let (level, name) = (bundled.level(), bundled.file.name);
            let plan = bundled.plan(&level);
            assert!(level.goal().par > 1 && plan.shots.len() == level.goal().par as usize, "{name}");
            let targets = |shots: &[(u64, Aim)]| {
                let moves = Moves { placements: Vec::new(), shots: shots.into() };
                <Attempt>::played(&level, &moves).unwrap().reached() & level.zones_with(Role::Target)
            };
            let last = plan.shots.len() - 1;
            let gain = targets(&plan.shots) & !targets(&plan.shots[..last]);
            for left_out in 0..last {
                let shots = [&plan.shots[..left_out], &plan.shots[left_out + 1..]].concat();
                assert!(gain != 0 && targets(&shots) & gain == 0, "{name} does without shot {left_out}");
            }
            let aims = (0..level.cannons().len())
                .flat_map(|cannon| (0..360).map(move |angle| Aim { cannon, angle: angle.into() }));
            for aim in aims {
                assert_ne!(targets(&[(0, aim)]), level.zones_with(Role::Target), "{name} falls to {aim:?}");
            }
        }
    }

    #[test]
    fn a_solution_brings_each_target_a_missile_that_it_wants() {
        for bundled in levels() {
            let level = bundled.level();
            let (wanted, plan) = (level.wanted_layers(), bundled.plan(&level));
            let guide = Guide::new(&level, plan).unwrap();
            for (zone, wanted) in
                level.scene().zones.iter().zip(&wanted).filter(|(zone, _)| zone.role == Some(Role::Target))
            {
                let mut arrivals =
                    guide.paths.iter().filter(|path| path.points.iter().any(|&at| zone.region().holds(at, 1e-6)));
                assert!(arrivals.any(|path| wanted.contains(&&*path.layer)), "{} in {}", zone.name, bundled.file.name);
                // There, the puzzle is to find which gun has a way in.
                assert!(wanted.len() == 1 || bundled.file.name == "stained-glass", "{}: {wanted:?}", bundled.file.name);
            }
        }
    }

    #[test]
    fn a_player_who_fires_at_the_guides_moments_wins_however_late_they_start() {
        for bundled in levels().filter(|bundled| bundled.level().is_aimed() && bundled.level().timing_matters()) {
            let level = bundled.level();
            let guide = Guide::new(&level, bundled.plan(&level)).unwrap();
            for start in [0, 130] {
                let mut attempt = Attempt::new(&level, &[]).unwrap();
                attempt.wait_until(start).unwrap();
                for _ in &guide.plan.shots {
                    attempt.wait_until(guide.next_moment(&attempt).unwrap().expect(bundled.file.name)).unwrap();
                    attempt.fire(guide.next_aim(&attempt).unwrap()).unwrap();
                }
                attempt.settle().unwrap();
                assert_eq!(attempt.stars().map(Stars::count), Some(3), "{} from {start}", bundled.file.name);
            }
        }
    }

    #[test]
    fn no_level_speaks_of_the_machinery_or_of_keys() {
        for bundled in levels() {
            let level = bundled.level();
            let words = format!("{} {}", level.scene().description, level.goal().hint).to_lowercase();
            let jargon = ["trigger", "swept", "rapier", "reflector", "tick", "missile", "layer", "tab", "click"];
            assert!(
                !words
                    .split(|letter: char| !letter.is_alphabetic())
                    .any(|word| jargon.contains(&word.trim_end_matches('s'))),
                "{words}"
            );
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
