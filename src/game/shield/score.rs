//! Points.

const HIT: u64 = 100;
const MAX_MULTIPLIER: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub points: u64,
    /// Perfect or banked hits since the player was last hurt.
    streak: u64,
}

impl Score {
    /// What every hit is multiplied by.
    pub fn multiplier(self) -> u64 {
        (1 + self.streak).min(MAX_MULTIPLIER)
    }

    /// Scores a hit by a missile that has bounced `banks` times since it was parried, and returns its worth.
    pub(super) fn hit(&mut self, perfect: bool, banks: u32) -> u64 {
        let worth = HIT * (1 + u64::from(perfect)) * (1 + u64::from(banks)) * self.multiplier();
        self.points += worth;
        self.streak += u64::from(perfect || banks > 0);
        worth
    }

    pub(super) fn break_streak(&mut self) {
        self.streak = 0;
    }
}
