//! Points, chains, tricks and stars.

use super::peg::Peg;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub points: u64,
    /// The pegs that the latest shot has broken.
    pub chain: u32,
    pub longest_chain: u32,
    /// Every so many pegs in a chain raise its multiplier by one.
    chain_step: u32,
}

/// A way of breaking a marked peg that earns a bonus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trick {
    /// Straight off a wall.
    Bank,
    /// Straight from a peg that is far away.
    Long,
}

/// A win earns one star, and each of these another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stars {
    /// It left [`Self::SPARE_BALLS`].
    pub thrifty: bool,
    /// It reached the board's score.
    pub high_scoring: bool,
}

impl Score {
    pub(super) fn new(chain_step: u32) -> Self {
        Self { points: 0, chain: 0, longest_chain: 0, chain_step }
    }

    pub fn multiplier(self) -> u32 {
        1 + self.chain / self.chain_step
    }

    /// How far the chain is on its way to the next multiplier, from 0 to 1.
    pub fn towards_next(self) -> f64 {
        f64::from(self.chain % self.chain_step) / f64::from(self.chain_step)
    }

    /// Adds a peg to the chain, and returns what it earns.
    pub(super) fn add_peg(&mut self, peg: Peg) -> u64 {
        self.chain += 1;
        self.longest_chain = self.longest_chain.max(self.chain);
        self.add(match peg {
            Peg::Plain => 10,
            Peg::Power(_) => 50,
            Peg::Marked => 100,
        })
    }

    pub(super) fn add_trick(&mut self, trick: Trick) -> u64 {
        self.add(match trick {
            Trick::Bank => 250,
            Trick::Long => 400,
        })
    }

    /// Returns what `worth` comes to, with the multiplier.
    pub(super) fn add(&mut self, worth: u64) -> u64 {
        let points = worth * u64::from(self.multiplier());
        self.points += points;
        points
    }
}

impl Stars {
    pub const MAX: u8 = 3;
    pub const SPARE_BALLS: u32 = 2;

    pub fn count(self) -> u8 {
        1 + u8::from(self.thrifty) + u8::from(self.high_scoring)
    }
}
