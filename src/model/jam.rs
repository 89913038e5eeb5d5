//! Tells when a missile has no room left, so that every run ends.

/// A missile jams past this many contacts in one window.
const MAX_CONTACTS: u32 = 1_000_000;
const WINDOWS_A_SECOND: f64 = 60.0;
/// It jams sooner after this many cramped flights in a row. A wedge of a twentieth of a degree turns one back in fewer.
const MAX_CRAMPED: u16 = 4096;
/// Soon after a moving reflector's push, a flight is cramped under this share of the radius.
const CRUSHED_ROOM: f64 = 0.01;
/// How many contacts are soon after: in a corner, a missile meets other things between two pushes.
const PUSH_LASTS: u8 = 16;

/// One missile's recent contacts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strain {
    window: u32,
    contacts: u32,
    cramped: u16,
    /// For how many more contacts the last push counts.
    push_lasts: u8,
}

/// A contact, and the flight that led to it.
pub(super) struct Squeeze {
    pub time: f64,
    pub distance_squared: f64,
    pub radius: f64,
    pub rounding: f64,
    /// A moving reflector met it squarely.
    pub is_pushed: bool,
}

impl Strain {
    /// Counts a contact, and says whether it is one too many.
    #[inline]
    pub fn jams(&mut self, squeeze: &Squeeze) -> bool {
        let window = (squeeze.time * WINDOWS_A_SECOND) as i64 as u32;
        self.contacts = if window == self.window { self.contacts + 1 } else { 1 };
        self.window = window;
        self.push_lasts = if squeeze.is_pushed { PUSH_LASTS } else { self.push_lasts.saturating_sub(1) };
        let room = if self.push_lasts > 0 { CRUSHED_ROOM * squeeze.radius } else { squeeze.rounding };
        self.cramped = if squeeze.distance_squared <= room * room { self.cramped + 1 } else { 0 };
        self.contacts > MAX_CONTACTS || self.cramped > MAX_CRAMPED
    }
}
