//! All that a run's seed decides: its boards, the kinds of their pegs, and its offers.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};
use glam::DVec2;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::offer::{CATALOGUE, Offer};
use super::{Held, OFFERED};
use crate::gallery::Bundled;
use crate::game::cascade::{Board, Peg, Power, Rules, daily};
use crate::scene::{BoardRole, Reaction, Reflector, Then, When};

/// A peg or a fixture that comes within this of a piece's reach makes way for it.
const CLEARANCE: f64 = 0.1;
/// Seconds from the last marked peg's breaking to the return of them all.
const REGROWTH_DELAY: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// The same for everybody on that day, in UTC.
    Daily(NaiveDate),
    Free(u32),
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Daily(date) => date.fmt(out),
            Self::Free(number) => number.fmt(out),
        }
    }
}

impl FromStr for Seed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seed = text.parse().ok().map(Self::Free).or_else(|| daily::date_of(text).map(Self::Daily));
        seed.ok_or("write a date, as in run=2030-01-31, or a whole number")
    }
}

/// What dice are thrown for. Each has its own, so that no choice of the player's changes the others.
#[derive(Clone, Copy)]
enum Draw {
    Boards,
    Pegs,
    Offers,
}

impl Seed {
    fn dice(self, draw: Draw, stage: usize) -> Pcg32 {
        let number = match self {
            Self::Daily(date) => 1 << 32 | date.num_days_from_ce() as u64,
            Self::Free(number) => number.into(),
        };
        Pcg32::seed_from_u64(number << 16 | (draw as u64) << 8 | stage as u64)
    }

    /// The index in the catalogue of the board that a stage is made from.
    fn board_index(self, stage: usize) -> usize {
        let mut indices = Vec::from_iter(0..CATALOGUE.boards.len());
        indices.shuffle(&mut self.dice(Draw::Boards, 0));
        indices[..CATALOGUE.targets.len()].sort_unstable();
        indices[stage]
    }

    pub(super) fn bundled(self, stage: usize) -> &'static Bundled {
        CATALOGUE.boards[self.board_index(stage)].0
    }

    /// What is offered after a stage: a piece, a lasting change that is not yet held, and one more of either.
    pub(super) fn offers(self, stage: usize, kit: &[Held]) -> [&'static Offer; OFFERED] {
        let mut deck = Vec::from_iter(Offer::all());
        deck.shuffle(&mut self.dice(Draw::Offers, stage));
        deck.retain(|offer| offer.reach.is_some() || kit.iter().all(|held| held.offer.name != offer.name));
        let mut draw = |suits: fn(&Offer) -> bool| {
            deck.remove(deck.iter().position(|offer| suits(offer)).expect("there are more offers than boards"))
        };
        [draw(|offer| offer.reach.is_some()), draw(|offer| offer.reach.is_none()), draw(|_| true)]
    }

    /// A stage's board, with all that the player holds.
    pub(super) fn board(self, stage: usize, kit: &[Held], target: u64) -> Board {
        let (bundled, scene) = &CATALOGUE.boards[self.board_index(stage)];
        let mut scene = scene.get_or_init(|| bundled.scene()).clone();
        let mut pegs: Vec<_> = scene.reflectors.extract_if(.., |reflector| reflector.hits.is_some()).collect();
        pegs.shuffle(&mut self.dice(Draw::Pegs, stage));
        let is_clear = |reflector: &Reflector| !kit.iter().any(|held| held.covers(reflector));
        pegs.retain(is_clear);
        scene.reflectors.retain(|it| it.layers.is_some() || it.role == Some(BoardRole::Cup) || is_clear(it));

        let mut rules = Rules { target: Some(target), ..Rules::default() };
        let offers =
            || [(&CATALOGUE.start, DVec2::ZERO)].into_iter().chain(kit.iter().map(|it| (it.offer, it.spot.place())));
        offers().for_each(|(offer, _)| offer.amend(&mut rules));
        let powers = Power::ALL.into_iter().cycle().skip(stage).map(Peg::Power).take(rules.power_pegs as usize);
        let kinds =
            std::iter::repeat_n(Peg::Marked, rules.marked as usize).chain(powers).chain(std::iter::repeat(Peg::Plain));
        let count = rules.marked.min(pegs.len() as u32);
        scene.reflectors.extend(pegs.into_iter().zip(kinds).enumerate().map(|(nth, (peg, kind))| kind.cast(peg, nth)));
        let (of, to, regrowth) = ("peg-marked-*".into(), "peg-*".into(), Reaction::new(When::Broken, Then::Restore));
        scene.reactions.push(Reaction { of, count, delay: REGROWTH_DELAY, to, ..regrowth });
        offers().enumerate().for_each(|(number, (offer, place))| offer.apply(&mut scene, number, place));
        Board::under(scene, rules).expect("the tests play every offer, and no pieces can cover all of a board")
    }
}

impl Held {
    fn covers(&self, reflector: &Reflector) -> bool {
        let Some(reach) = self.offer.reach else { return false };
        reflector.outline().nearest(self.spot.place() - reflector.shape.pivot()).distance < reach + CLEARANCE
    }
}
