//! Tells when a missile has no room left, so that every run ends.

use crate::geometry::tolerance::{CRUSHED_ROOM, MAX_CONTACTS, MAX_CRAMPED, PUSH_LASTS, TOLERATED_CONTACT_RATE};

/// One missile's recent contacts.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed)]
pub(crate) struct JamCounter {
    /// A leaky bucket, which only a rate of contacts that no frame could keep up with fills.
    contacts: u32,
    cramped: u16,
    /// For how many more contacts the last push counts.
    push_lasts: u8,
}

/// A contact, and the flight that led to it.
pub(crate) struct ContactRecord {
    pub flown: f64,
    pub distance_squared: f64,
    pub radius: f64,
    pub rounding: f64,
    /// A moving reflector met it squarely.
    pub is_pushed: bool,
}

impl JamCounter {
    /// Counts a contact, and says whether it is one too many.
    #[inline]
    pub fn jams(&mut self, contact: &ContactRecord) -> bool {
        self.contacts =
            (self.contacts + 1).saturating_sub((contact.flown * TOLERATED_CONTACT_RATE).min(1e9) as i32 as u32);
        self.push_lasts = if contact.is_pushed { PUSH_LASTS } else { self.push_lasts.saturating_sub(1) };
        let room = if self.push_lasts > 0 { CRUSHED_ROOM * contact.radius } else { contact.rounding };
        self.cramped = if contact.distance_squared <= room * room { self.cramped + 1 } else { 0 };
        self.contacts > MAX_CONTACTS || self.cramped > MAX_CRAMPED
    }
}
