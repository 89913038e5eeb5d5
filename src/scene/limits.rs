//! The limits on a scene, set well above real use. `docs/keys.md` and `docs/scenes.md` list them.

/// The numbers that a key allows, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub least: f64,
    pub most: f64,
}

impl Interval {
    pub const fn new(least: f64, most: f64) -> Self {
        Self { least, most }
    }

    const fn either_way(most: f64) -> Self {
        Self::new(-most, most)
    }
}

/// Beyond this, f64 cannot place a missile of the usual size to a millionth of its radius.
const FARTHEST: f64 = 1e9;
const SMALLEST: f64 = 1e-9;
pub(crate) const FASTEST: f64 = 1e7;

pub(crate) const COORDINATE: Interval = Interval::either_way(FARTHEST);
/// A radius, width or height.
pub(crate) const SIZE: Interval = Interval::new(SMALLEST, FARTHEST);
/// A length that may be zero.
pub(crate) const THICKNESS: Interval = Interval::new(0.0, FARTHEST);
pub(crate) const AREA: Interval = Interval::new(0.0, FARTHEST * FARTHEST);
pub(crate) const SPEED: Interval = Interval::new(0.0, FASTEST);
/// Each component of a velocity or of gravity.
pub(crate) const VELOCITY: Interval = Interval::either_way(FASTEST);
pub(crate) const ANGLE: Interval = Interval::either_way(1e9);
pub(crate) const SPAN: Interval = Interval::new(SMALLEST, 360.0);
pub(crate) const SPIN: Interval = Interval::either_way(1e6);
pub(crate) const PERIOD: Interval = Interval::new(1e-3, 1e9);
pub(crate) const INTERVAL: Interval = Interval::new(0.0, 1e9);
pub(crate) const TICK_RATE: Interval = Interval::new(0.01, 1e6);
pub(crate) const MASS: Interval = Interval::new(1e-18, 1e18);
pub(crate) const SHARE: Interval = Interval::new(0.0, 1.0);
/// A reflector's. Above 1 it is a bumper.
pub(crate) const RESTITUTION: Interval = Interval::new(0.0, 10.0);
pub(crate) const FRICTION: Interval = Interval::new(0.0, 1e6);
/// A missile's loss of velocity to the air, a second.
pub(crate) const DRAG: Interval = Interval::new(0.0, 1e4);
/// The least drag or rolling resistance but 0. A flight is searched as far as it takes to settle, which must not overflow.
pub(crate) const LEAST_RESISTANCE: f64 = 1e-12;
pub(crate) const MAX_SPEED: Interval = Interval::new(SMALLEST, FASTEST);
/// Degrees from a normal. At 90 a bounce would not leave.
pub(crate) const STEER: Interval = Interval::either_way(89.0);
pub(crate) const LEAST_ANGLE: Interval = Interval::new(0.0, 89.0);
pub(crate) const HITS: Interval = Interval::new(1.0, 1e9);
pub(crate) const SWING: Interval = Interval::new(SMALLEST, 1e9);
pub(crate) const SIDES: Interval = Interval::new(3.0, 10_000.0);
/// Missiles in a volley.
pub(crate) const COUNT: Interval = Interval::new(1.0, MAX_MISSILES as f64);
/// With none, only reactions fire the emitter.
pub(crate) const VOLLEYS: Interval = Interval::new(0.0, MAX_MISSILES as f64);
/// New balls from one split.
pub(crate) const MAX_COPIES: f64 = 100.0;

/// Characters in a name or a layer.
pub(crate) const NAME: usize = 200;
/// Characters in a description.
pub(crate) const PROSE: usize = 10_000;
/// Values in a list, such as `layers`.
pub(crate) const MAX_IN_LIST: usize = 1000;

/// Missiles that a scene's emitters fire, over all time.
pub(crate) const MAX_MISSILES: u64 = 10_000_000;
/// Reflectors, zones, `[[missile]]` entries and emitters, together.
pub(crate) const MAX_ITEMS: usize = 250_000;
/// Points in one polygon or chain.
pub(crate) const MAX_POINTS: usize = 100_000;
/// Entries in one `path`.
pub(crate) const MAX_WAYPOINTS: usize = 40_000;
/// Sides of all polygons and chains together.
pub(crate) const MAX_SIDES: u64 = 1_000_000;
/// Ticks in a run: 19 days at 60 a second.
pub(crate) const MAX_TICKS: u64 = 100_000_000;
/// Bytes in a scene file.
pub(crate) const MAX_BYTES: usize = 32 << 20;
/// Words, numbers, marks and gaps in a scene file.
pub(crate) const MAX_TOKENS: usize = 12_000_000;
/// Words, numbers and marks in one entry, or outside the entries. This and the next two bound the memory that parsing
/// takes, and leave room for an outline of [`MAX_POINTS`].
pub(crate) const MAX_TOKENS_IN_A_PART: usize = 12 * MAX_POINTS;
/// Keys, tables and lists in the same.
pub(crate) const MAX_CONTAINERS: usize = MAX_POINTS + 10_000;
/// Values in lists in the same.
pub(crate) const MAX_COMMAS: usize = 2 * MAX_CONTAINERS;
/// Keys under one header.
pub(crate) const MAX_KEYS: usize = 100;
/// Brackets and braces open at once.
pub(crate) const MAX_NESTING: usize = 16;
