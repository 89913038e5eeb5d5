//! The ways in which a model goes wrong.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;

use crate::world::Object;

/// A kind of misbehaviour that a player would notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FaultKind {
    /// Its path went through a solid, which did not turn it back.
    Tunnelled,
    /// It bounced while already leaving, and so was turned back in.
    WrongWay,
    /// It still overlapped a solid after twice the time that crossing it would take.
    Stuck,
    /// It bounced again before it was clear of every reflector, where the exact path does not.
    Double,
    /// Its path crossed a zone that never reported it.
    ZoneMissed,
    /// A zone reported it, though its path never crossed that zone.
    ZonePhantom,
    /// A bounce left it much faster or slower than the exact one.
    WrongSpeed,
    /// It turned, slowed or was shoved where the scene gives no cause.
    OffCourse,
    /// A bounce sent it off in a direction that neither the solid nor the stated rules can give.
    WrongAngle,
}

impl FaultKind {
    pub(crate) const ALL: [Self; 9] = [
        Self::Tunnelled,
        Self::WrongWay,
        Self::Stuck,
        Self::Double,
        Self::ZoneMissed,
        Self::ZonePhantom,
        Self::WrongSpeed,
        Self::OffCourse,
        Self::WrongAngle,
    ];

    /// Its name in JSON and in `--fail-on`.
    pub fn name(self) -> &'static str {
        [
            "tunnelled",
            "wrong_way",
            "stuck",
            "double",
            "zone_missed",
            "zone_phantom",
            "wrong_speed",
            "off_course",
            "wrong_angle",
        ][self as usize]
    }

    pub(crate) fn is_about_zones(self) -> bool {
        matches!(self, Self::ZoneMissed | Self::ZonePhantom)
    }

    /// What it means, in a few words.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Tunnelled => "went through a solid that did not turn it back",
            Self::WrongWay => "bounced while already leaving, and so turned back in",
            Self::Stuck => "still overlapped a solid after twice the time that crossing it takes",
            Self::Double => "bounced a second time where the exact path does not, as at a seam",
            Self::ZoneMissed => "crossed a zone unnoticed",
            Self::ZonePhantom => "was reported by a zone that it never crossed",
            Self::WrongSpeed => "left a bounce much faster or slower than the exact one",
            Self::OffCourse => "turned, slowed or was shoved where the scene gives no cause",
            Self::WrongAngle => "left a bounce in a direction that neither the solid nor the rules can give",
        }
    }

    /// What usually cures it in a trigger.
    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::Tunnelled => "add substeps, or use a swept test (the lab has one to copy)",
            Self::WrongWay => "take the normal from where the path met the surface (+normal)",
            Self::Stuck => "reflect the relative velocity (+relative), and bounce only when approaching (+approach)",
            Self::Double => "bounce only when approaching (+approach)",
            Self::ZoneMissed => "make the zone deeper than one tick's travel, or test the path and not the point",
            Self::ZonePhantom => "lower the zone's tolerance",
            Self::WrongSpeed => "check the restitution, and reflect the relative velocity (+relative)",
            Self::OffCourse => "look for a stray or resized collider, a cap on speed, or other gravity",
            Self::WrongAngle => "check the normal that it is mirrored about, and any steering",
        }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.name().replace('_', " "))
    }
}

impl FromStr for FaultKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace(['-', ' ', '.'], "_").replace("zones", "zone");
        let alias = match name.as_str() {
            "tunneled" => "tunnelled",
            "missed" => "zone_missed",
            "phantom" => "zone_phantom",
            other => other,
        };
        Self::ALL
            .into_iter()
            .find(|kind| kind.name() == alias)
            .ok_or_else(|| format!("there is no fault `{text}`: use {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// One fault, and where to find it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The tick in which it began.
    pub tick: u64,
    /// The missile's id.
    pub missile: u32,
    /// The reflector, zone or other missile. It is the arena if nothing [is blamed](Self::blamed).
    pub object: Object,
    is_blamed: bool,
    /// The missile's centre at the time.
    pub position: DVec2,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, tick: u64, missile: u32, blamed: Option<Object>, position: DVec2) -> Self {
        Self { kind, tick, missile, object: blamed.unwrap_or(Object::Arena), is_blamed: blamed.is_some(), position }
    }

    /// The object that is to blame, if any one is.
    pub fn blamed(&self) -> Option<Object> {
        self.is_blamed.then_some(self.object)
    }
}
