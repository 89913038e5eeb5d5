//! Every tolerance of the exact solver, with what breaks if it changes.

/// How wrong a computed position may be, as a share of the largest coordinate in play: 18 units in the last place.
pub(crate) const ROUNDING: f64 = 4e-15;

/// A missile this deep in a surface, as a share of its radius, still counts as touching it, so that one placed on
/// a slope with six typed digits stays on it. Near 2, a bare wall's far face would catch missiles behind it.
pub(crate) const TOUCHING_DEPTH: f64 = 1e-5;

/// The same, in roundings. Any less and missiles leak through corners, where one contact leaves them in the next.
pub(super) const TOUCHING_ROUNDINGS: f64 = 16.0;

/// The least radius, in roundings. It keeps a bare wall's two faces apart when the missile is a point.
pub(super) const MIN_RADIUS_ROUNDINGS: f64 = 32.0;

/// A normal speed or acceleration under this share of the whole is rounding. Without it, a missile that slides
/// along a face would bounce for ever without moving.
pub(crate) const CREEP: f64 = 1e-14;

/// Flight times this close, as a share, are one instant, so that scene order settles a corner and rounding does not.
pub(crate) const SAME_INSTANT: f64 = 2e-14;

/// How far, in radians, a corner's disc reaches under the faces beside it. The faces hide that part, so it costs no
/// accuracy, and it closes the seam to grazing shots.
pub(super) const SEAM_OVERLAP: f64 = 1e-6;

/// A graze of a spinning surface may go unseen if it is under this share of the touching depth. The search's
/// shortest step goes with its square root.
pub(super) const UNSEEN_GRAZE: f64 = 0.01;

/// Newton's method stops after a step this small, as a share of the time; what remains is about its square.
pub(super) const LAST_NEWTON_STEP: f64 = 1e-10;

/// What the trigger rule aims at is kept this far from a missile that is all but on it, as a share of the coordinates.
/// Any nearer, and the way to it would be rounding: round numbers often land a missile on an edge.
pub(crate) const MIN_AIM: f64 = 1e-8;

/// Things are filed in the broad phase with this much to spare, in roundings. Any less, and the grid walk's own
/// rounding could pass them by.
pub(crate) const BROAD_PHASE_ROUNDINGS: f64 = 1e5;

/// A volley that is due this share of a tick after a tick starts is fired then. Without it, an interval of 0.1 would
/// fire some volleys a tick late.
pub(crate) const VOLLEY_LATENESS: f64 = 1e-9;

/// A flight's box is grown by this share of its coordinates before it is rounded to `f32`. Any less, and a drag could
/// pass over a flight that it touches.
pub(crate) const SWEPT_BOX_PADDING: f64 = 1e-4;

/// An wake time is set for a missile this much larger, in roundings, so that rounding cannot make it oversleep.
pub(crate) const WAKE_MARGIN_ROUNDINGS: f64 = 1e3;

/// The most that the time to cross a rounding error is taken to be, for a missile that is all but still.
pub(crate) const LONGEST_INSTANT: f64 = 1e-9;

/// A missile may stray this share of a cell out of its own. Without it, one on a border would change cells for ever.
pub(crate) const CELL_LEEWAY: f64 = 0.04;

// Resting. Speeds are given as the time that gravity takes to build them, so that they suit any unit of length.

/// A flight shorter than this, in seconds, may be a hop.
pub(crate) const HOP_TIME: f64 = 0.05;

/// A hop that lands slower than this is soft: 0.049 units a second at 9.81.
pub(crate) const SOFT_LANDING: f64 = 1.0 / 200.0;

/// Restitution cannot slow a bounce against gravity below this, which leaves 200 hops a second.
pub(crate) const SETTLED_EXIT: f64 = 1.0 / 400.0;

/// A soft contact leaves at least this fast, or a ball placed on a floor would never get past time 0.
pub(crate) const MIN_EXIT: f64 = 1.0 / 2000.0;

/// The least exit angle inside a bowl, in radians. The bounces in a lap go as one over it.
pub(crate) const MIN_BOWL_ANGLE: f64 = 1e-4;

/// Without gravity, a landing is soft under this many radii a second. It ends a soft wedge's endless bounces.
pub(crate) const SOFT_RADII_A_SECOND: f64 = 1e-6;

// Jamming.

/// A contact is a push when more than this share of the speed is along the normal; less is a skim.
pub(crate) const SQUARE_ON: f64 = 0.1;

/// A missile jams once it is this many contacts over the rate below. Galperin's count of pi to seven digits fits.
pub(crate) const MAX_CONTACTS: u32 = 4_000_000;

/// Contacts a second that may go on for ever.
pub(crate) const TOLERATED_CONTACT_RATE: f64 = 6e7;

/// It jams sooner after this many cramped flights in a row. A wedge of a twentieth of a degree turns one back in fewer.
pub(crate) const MAX_CRAMPED: u16 = 4096;

/// Soon after a moving reflector's push, a flight is cramped under this share of the radius.
pub(crate) const CRUSHED_ROOM: f64 = 0.01;

/// How many contacts are soon after: in a corner, a missile meets other things between two pushes.
pub(crate) const PUSH_LASTS: u8 = 16;
