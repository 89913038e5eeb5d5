//! A friend's run, which is played again before its score is believed.

use crate::app::shell::Card;
use crate::app::shell::lettering::grouped;
use crate::draw::palette;
use crate::game::cascade::run::{Record, Rerun, Run, Verdict};

/// The work of one frame. A whole run takes a second or two.
const TICKS_A_FRAME: u32 = 500;

pub struct Challenge {
    claimed: u64,
    rerun: Rerun,
    verdict: Option<Verdict>,
}

impl Challenge {
    pub fn new(record: &Record) -> Self {
        Self { claimed: record.score, rerun: record.rerun(), verdict: None }
    }

    pub fn advance(&mut self) {
        self.verdict = self.verdict.or_else(|| self.rerun.check(TICKS_A_FRAME));
    }

    pub fn is_checked(&self) -> bool {
        self.verdict.is_some()
    }

    pub fn true_score(&self) -> Option<u64> {
        (self.verdict == Some(Verdict::True)).then_some(self.claimed)
    }

    pub fn card(&self) -> Card {
        let (claimed, run) = (grouped(self.claimed), self.rerun.run());
        let falsehood = |but: String| {
            Card::new("That score is false").note(format!("The link claims {claimed}, but {but}."), palette::BAD)
        };
        match self.verdict {
            None => {
                let progress = format!("Playing the run again: {:.0}%", 100.0 * self.rerun.share());
                Card::new(format!("Checking {claimed}")).note(progress, palette::MUTED)
            }
            Some(Verdict::True) => {
                let (won, count) = (run.cleared(), Run::targets().len());
                Card::new(format!("Beat {claimed}"))
                    .note("Verified: played again, shot for shot.", palette::GOOD)
                    .note(format!("Your friend cleared {won} of {count} boards. You get the same ones."), palette::TEXT)
            }
            Some(Verdict::Scores(score)) => falsehood(format!("its shots score {}", grouped(score))),
            Some(Verdict::Illegal) => falsehood("it has a move that the rules do not allow".into()),
        }
    }
}
