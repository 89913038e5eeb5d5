//! Every tolerance of the exact solver, with what breaks if it changes.

/// How wrong a computed position may be, as a share of the largest coordinate in play: 18 units in the last place.
pub(crate) const ROUNDING: f64 = 4e-15;

/// A missile this deep in a surface, as a share of its radius, still counts as touching it, so that one placed on
/// a slope with six typed digits stays on it. Near 2, a bare wall's far face would catch missiles behind it.
pub(crate) const TOUCHING_DEPTH: f64 = 1e-5;

/// The same, in roundings. Any less and missiles leak through corners, where one contact leaves them in the next.
pub(super) const TOUCHING_ROUNDINGS: f64 = 16.0;

/// A parabola that stays this many touching depths from a round is not solved for. At under 2 it could miss a contact.
pub(crate) const NEAR_DEPTHS: f64 = 16.0;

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

/// A flight under drag sets out afresh after this many time constants, with 1e-13 of its speed left. Any more, and
/// what is left would be rounding.
pub(crate) const DRAG_LASTS: f64 = 30.0;

/// A rule's answer within this share of the ordinary bounce is that bounce, and keeps its bits.
pub(crate) const SAME_BOUNCE: f64 = 1e-12;

/// A normal within this many radians of a long face's is that face's, and is steered.
pub(crate) const SAME_FACE: f64 = 1e-6;

/// A designed bounce outruns a moving surface by at least this share of that surface's speed.
pub(crate) const LEAST_LEAD: f64 = 1e-3;

// A hand that squeezes.

/// A hand takes up the speed of a missile that would be driven into something within this many seconds. With none, a
/// closing gap would pump its speed without end.
pub(crate) const CORNERED_TIME: f64 = 0.01;

/// It stalls once that something is within this share of the missile's radius.
pub(crate) const PINNED_GAP: f64 = 0.02;

/// A missile gets out of the way if it can at up to this many times the hand's speed: from a wedge of 14 degrees.
pub(crate) const FASTEST_ESCAPE: f64 = 4.0;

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

/// A flight off a moving reflector that is under this many seconds and this share of the radius counts as this many
/// cramped ones, square or not: scissors crush by skims. The second share is for a bowl, where any more would
/// count a missile that only runs round it.
pub(crate) const SQUEEZED_TIME: f64 = 1e-6;
pub(crate) const SQUEEZED_ROOM: [f64; 2] = [1e-3, 1e-4];
pub(crate) const SQUEEZE_WEIGHT: u16 = 8;

/// Heaps. Lengths are in radii, and times in *falls*: the square root of radius over gravity, 0.1 s for the usual missile.
pub(crate) mod heap {
    /// A missile is held after a run of collisions that each closed a gap under this. The first of each pair is for
    /// scenes with gravity and losses, and the second for the rest, where a dense gas must stay exact. Any stricter, and
    /// a pile rattles through more events than its steps would cost.
    pub(crate) const CROWDED_GAP: [f64; 2] = [0.3, 0.01];
    pub(crate) const CROWDED_RUN: [u8; 2] = [6, 32];

    /// A free missile this deep in a held one was fired so, and passes out. Any less, and one could sink through.
    pub(crate) const PASSING_DEPTH: f64 = 0.5;

    /// The longest step is one over this many seconds. It divides a tick at 30, 60 and 120 Hz.
    pub(crate) const STEPS_A_SECOND: u64 = 240;
    /// The step is halved until a fall takes this many, or small missiles would sink between two.
    pub(crate) const STEPS_A_FALL: f64 = 20.0;
    /// It is halved again, up to this many times, until the fastest goes no farther than `MAX_TRAVEL`. One that is
    /// faster still is slowed.
    pub(crate) const MAX_HALVINGS: u32 = 4;
    /// At 1, a centre could cross a bare wall within a step.
    pub(crate) const MAX_TRAVEL: f64 = 0.5;
    /// Contacts are sought at least this far, so that a still missile can be pushed aside.
    pub(crate) const MIN_TRAVEL: f64 = 0.05;

    /// The solver stops once no velocity changes by this share of what gravity adds in a step.
    pub(crate) const VELOCITY_ERROR: f64 = 0.01;
    /// Or after `WORK` updates of a contact, but within this range of iterations.
    pub(crate) const ITERATIONS: (usize, usize) = (8, 200);
    pub(crate) const WORK: usize = 4000;
    /// The overlap that is left alone. With none, a heap would tremble.
    pub(crate) const SLOP: f64 = 0.01;
    /// A missile that a moving reflector leaves this deep in something is crushed.
    pub(crate) const CRUSH_DEPTH: f64 = 0.5;

    /// The share of its speed that a missile loses in a fall, while two others press on it or it creeps.
    pub(crate) const DAMPING: f64 = 0.2;
    /// A missile that has pressed on no other for this many seconds flies again if it goes this many radii in a fall.
    /// A slower one is damped to rest, where it costs less than its hops would.
    pub(crate) const LONELY_SECONDS: f64 = 0.25;
    pub(crate) const LONELY_SPEED: f64 = 0.5;
    /// A heap sleeps once none of it has gone this many radii in a fall for this many seconds.
    pub(crate) const SLEEP_SPEED: f64 = 0.05;
    pub(crate) const SLEEP_SECONDS: f64 = 0.5;
}
