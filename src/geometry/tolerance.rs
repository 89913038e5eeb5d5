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
