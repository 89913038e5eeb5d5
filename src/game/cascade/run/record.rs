//! A run as a link holds it, and playing that again.

use std::collections::VecDeque;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::{Move, Run, RunError, Seed};
use crate::diagnostic::Diagnostic;
use crate::link::{Link, bad_field};

/// Dealing a board is about as much work as so many ticks.
const TICKS_TO_A_DEAL: u32 = 200;

/// All that it takes to play a run again, and the score that it claims.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub seed: Seed,
    pub score: u64,
    moves: Vec<Move>,
}

/// A record being played again, a little at a time.
pub struct Rerun {
    run: Run,
    moves: VecDeque<Move>,
    count: usize,
    claimed: u64,
}

/// What playing a record again says of its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    True,
    /// Its moves come to this other score.
    Scores(u64),
    Illegal,
}

impl Record {
    /// The first key of a run's link.
    pub const SUBJECT: &str = "run";

    pub fn of(run: &Run) -> Self {
        Self { seed: run.seed, score: run.score(), moves: run.moves.clone() }
    }

    /// The record in a link to the run of `seed`, if it has one.
    pub fn in_link(link: &Link, seed: Seed) -> Result<Option<Self>, Diagnostic> {
        if link.get("score").or(link.get("moves")).is_none() {
            return Ok(None);
        }
        let damaged = |key| bad_field(key, "it is cut short or damaged: copy the whole link again");
        let score = link.get("score").and_then(|score| score.parse().ok()).ok_or_else(|| damaged("score"))?;
        let bytes = link.get("moves").and_then(|moves| BASE64_URL_SAFE_NO_PAD.decode(moves).ok());
        let moves = bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).ok_or_else(|| damaged("moves"))?;
        Ok(Some(Self { seed, score, moves }))
    }

    pub fn link(&self) -> Link {
        let mut link = self.seed.link();
        link.set("score", self.score);
        link.set(
            "moves",
            BASE64_URL_SAFE_NO_PAD.encode(postcard::to_stdvec(&self.moves).expect("moves are plain data")),
        );
        link
    }

    pub fn rerun(&self) -> Rerun {
        Rerun {
            run: Run::new(self.seed),
            moves: self.moves.clone().into(),
            count: self.moves.len(),
            claimed: self.score,
        }
    }
}

impl Seed {
    /// The link that opens its run.
    pub fn link(self) -> Link {
        let mut link = Link::default();
        link.set(Record::SUBJECT, self);
        link
    }
}

impl Rerun {
    /// Does about `ticks` of work, and returns the run once every move is made.
    pub fn advance(&mut self, mut ticks: u32) -> Result<Option<&Run>, RunError> {
        while ticks > 0 {
            let Some(mut next) = self.moves.pop_front() else { return Ok(Some(&self.run)) };
            let work = match &mut next {
                Move::Wait(wanted) if *wanted > ticks => {
                    self.moves.push_front(Move::Wait(*wanted - ticks));
                    *wanted = ticks;
                    ticks
                }
                Move::Wait(wanted) => (*wanted).max(1),
                Move::Flip(_) => 1,
                Move::Drop(_) | Move::Take(_) | Move::Place(..) | Move::Retry => TICKS_TO_A_DEAL,
            };
            self.run.make(next)?;
            ticks = ticks.saturating_sub(work);
        }
        Ok(None)
    }

    /// The same, but it returns what that shows.
    pub fn check(&mut self, ticks: u32) -> Option<Verdict> {
        Some(match self.advance(ticks).transpose()?.map(Run::score) {
            Ok(score) if score == self.claimed => Verdict::True,
            Ok(score) => Verdict::Scores(score),
            Err(_) => Verdict::Illegal,
        })
    }

    /// The run as far as it has got.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The share of the moves that has been made.
    pub fn share(&self) -> f64 {
        1.0 - self.moves.len() as f64 / self.count.max(1) as f64
    }
}
