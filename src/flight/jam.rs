//! Tells when a missile has no room left, so that every run ends.

use serde::{Deserialize, Serialize};

use crate::geometry::tolerance::{
    CRAMPED_AGAIN, CRUSHED_ROOM, MAX_CONTACTS, MAX_CRAMPED, PUSH_LASTS, SQUEEZE_WEIGHT, SQUEEZED_ROOM, SQUEEZED_TIME,
    TOLERATED_CONTACT_RATE,
};

/// One missile's recent contacts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(Rust, packed)]
pub(crate) struct JamCounter {
    /// A leaky bucket, which only a rate of contacts that no frame could keep up with fills.
    contacts: u32,
    cramped: u16,
    /// For how many more contacts the last push counts.
    push_lasts: u8,
}

/// Set in `contacts`, above any count, once the missile has been let out of a wedge.
const WAS_WEDGED: u32 = 1 << 31;

/// A contact, and the flight that led to it.
pub(crate) struct ContactRecord {
    pub flown: f64,
    pub distance_squared: f64,
    pub radius: f64,
    pub rounding: f64,
    pub pressure: Pressure,
}

/// How what a missile has met bears on it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pressure {
    None,
    /// A moving reflector skims it, or holds it up.
    Skim {
        in_bowl: bool,
    },
    /// A moving reflector meets it squarely.
    Push,
}

impl JamCounter {
    /// Whether its flights have gone nowhere for so long that it may be at rest in a wedge.
    pub fn is_pinched(&self) -> bool {
        self.cramped >= MAX_CRAMPED / 2 && self.push_lasts == 0
    }

    /// What is left of it once the missile has come to rest: only the bucket, which time empties.
    pub fn at_rest(self) -> Self {
        Self { contacts: self.contacts & !WAS_WEDGED, ..Self::default() }
    }

    /// Whether it has made the contacts of several pinches in next to no time.
    pub fn is_restless(&self) -> bool {
        self.contacts & !WAS_WEDGED > 2 * u32::from(MAX_CRAMPED)
    }

    /// That of a missile that has just been let out of a wedge.
    pub const OUT_OF_WEDGE: Self = Self { contacts: WAS_WEDGED, cramped: 0, push_lasts: 0 };

    /// Whether such a missile seems to be back in one.
    pub fn is_wedged_again(&self) -> bool {
        self.contacts & WAS_WEDGED != 0 && self.cramped >= CRAMPED_AGAIN
    }

    /// Counts a contact, and says whether it is one too many.
    #[inline]
    pub fn jams(&mut self, contact: &ContactRecord) -> bool {
        let is_within = |distance: f64| contact.distance_squared <= distance * distance;
        // Nearly every contact ends here.
        if self.contacts | u32::from(self.push_lasts) == 0
            && contact.pressure == Pressure::None
            && contact.flown >= SQUEEZED_TIME
            && !is_within(contact.rounding)
        {
            self.cramped = 0;
            return false;
        }
        let leaked = (contact.flown * TOLERATED_CONTACT_RATE).min(1e9) as i32 as u32;
        let contacts = ((self.contacts & !WAS_WEDGED) + 1).saturating_sub(leaked);
        self.contacts = contacts | self.contacts & WAS_WEDGED;
        self.push_lasts =
            if contact.pressure == Pressure::Push { PUSH_LASTS } else { self.push_lasts.saturating_sub(1) };
        let room = SQUEEZED_ROOM[usize::from(contact.pressure == Pressure::Skim { in_bowl: true })];
        let is_squeezed = contact.flown < SQUEEZED_TIME && is_within(room * contact.radius);
        self.cramped = if is_squeezed && contact.pressure != Pressure::None {
            self.cramped + SQUEEZE_WEIGHT
        } else if is_within(if self.push_lasts > 0 { CRUSHED_ROOM * contact.radius } else { contact.rounding }) {
            self.cramped + 1
        } else if is_squeezed {
            self.cramped
        } else {
            0
        };
        contacts > MAX_CONTACTS || self.cramped > MAX_CRAMPED
    }
}
