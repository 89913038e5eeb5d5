//! What a run may change about Cascade that no scene can say.

use super::peg::Power;
use crate::scene::keys::{Keys, Visitor};
use crate::scene::limits::{Interval, SHARE};

/// What each ball that is left over is worth, outside a run.
const SPARE_BALL: u64 = 500;
/// In a run, so many balls left over are worth as much as the target.
const SPARES_TO_A_TARGET: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The score that wins. With `None`, clearing the marked pegs does.
    pub target: Option<u64>,
    /// Every so many pegs in a chain raise its multiplier by one.
    pub chain_step: u32,
    /// The share of its chain that a ball leaves to the next.
    pub carry: f64,
    /// The most balls that the cup gives back. Pieces can steer every ball into it, and a board would never end.
    pub returns: u32,
    /// How many extra balls, which go first, have each of [`Power::ALL`].
    pub charged: [u32; 3],
    /// How many pegs a run deals as marked ones, and as power pegs.
    pub marked: u32,
    pub power_pegs: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self { target: None, chain_step: 5, carry: 0.0, returns: u32::MAX, charged: [0; 3], marked: 1, power_pegs: 0 }
    }
}

impl Rules {
    /// What each ball that is left over is worth.
    pub fn spare_ball(&self) -> u64 {
        self.target.map_or(SPARE_BALL, |target| target / SPARES_TO_A_TARGET)
    }

    /// Those of the extra balls, in order.
    pub(super) fn first_powers(&self) -> impl Iterator<Item = Power> {
        Power::ALL.into_iter().zip(self.charged).flat_map(|(power, balls)| std::iter::repeat_n(power, balls as usize))
    }
}

impl Keys for Rules {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        const FEW: Interval = Interval::new(1.0, 30.0);
        visit.required("chain_step", &mut self.chain_step, FEW, "");
        visit.required("carry", &mut self.carry, SHARE, "");
        visit.required("returns", &mut self.returns, FEW, "");
        visit.required("marked", &mut self.marked, FEW, "");
        visit.required("power_pegs", &mut self.power_pegs, FEW, "");
        for (power, balls) in Power::ALL.into_iter().zip(&mut self.charged) {
            visit.required(power.word(), balls, FEW, "");
        }
    }
}
