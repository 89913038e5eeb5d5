//! A reflector that a flight is heading for.

use crate::world::Forecast;

/// A reflector's index and its [`Forecast`], in one word so that a search keeps it in a register. It sorts in scene
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sighting(u64);

const PLAIN_DISC: u32 = u32::MAX;
const LOOK_AGAIN: u32 = u32::MAX - 1;

impl Sighting {
    /// Sorts after every true one.
    pub const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(reflector: u32, forecast: Forecast) -> Self {
        let code = match forecast {
            Forecast::PlainDisc => PLAIN_DISC,
            Forecast::LookAgain => LOOK_AGAIN,
            Forecast::Contact { surface, homeward } => surface << 1 | u32::from(homeward),
        };
        Self(u64::from(reflector) << 32 | u64::from(code))
    }

    #[inline(always)]
    pub fn reflector(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn forecast(self) -> Forecast {
        match self.0 as u32 {
            PLAIN_DISC => Forecast::PlainDisc,
            LOOK_AGAIN => Forecast::LookAgain,
            code => Forecast::Contact { surface: code >> 1, homeward: code & 1 == 1 },
        }
    }
}
