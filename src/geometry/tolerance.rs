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

/// A wake time is set for a missile this much larger, in roundings, so that rounding cannot make it oversleep.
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

/// A missile that has once been let out of a wedge is let out again after this many, so that lying in one is cheap.
pub(crate) const CRAMPED_AGAIN: u16 = 8;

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

// Collisions at one instant.

/// Contacts are at one instant if they are due within this many seconds, and the gap that is left of the later one is
/// under this share of a radius and this many roundings. Any more, and a gas would have such contacts by chance.
pub(crate) const JOINT_SECONDS: f64 = 1e-10;
pub(crate) const JOINT_GAP: f64 = 1e-10;
pub(crate) const JOINT_ROUNDINGS: f64 = 64.0;

/// They are solved to this share of the fastest approach, in up to this many sweeps. Energy is kept either way.
pub(crate) const JOINT_ERROR: f64 = 1e-15;
pub(crate) const JOINT_SWEEPS: usize = 300;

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
    pub(crate) const STEPS_A_SECOND: u64 = 120;
    /// A heap in which nothing has been hit for this many seconds is calm. Any other takes steps half as long.
    pub(crate) const CALM_SECONDS: f64 = 0.05;
    /// The step is halved until a fall takes this many, or half as many in a calm heap, or small missiles would sink between two.
    pub(crate) const STEPS_A_FALL: f64 = 20.0;
    /// The same for a fall under the acceleration that a curved or spinning surface gives.
    pub(crate) const STEPS_A_WHIRL: f64 = 10.0;

    /// A contact is hard if it closes faster than gravity falls in this many steps: 0.25 units a second at 9.81. Near 1,
    /// resting contacts would be events.
    pub(crate) const HARD_STEPS: f64 = 6.0;
    /// With little gravity or none, it must close by this many radii a second.
    pub(crate) const HARD_RADII_A_SECOND: f64 = 0.25;
    /// It is always hard if it would close by this in a step. That bounds the overlap that a soft one leaves.
    pub(crate) const HARD_DEPTH: f64 = 0.02;
    /// More hits than this on one missile within a step call for a relief. Any fewer, and each landing would cost one.
    pub(crate) const MAX_HITS: u32 = 24;
    /// A missile is jammed by this many hits that no relief has ended: two surfaces have closed on it.
    pub(crate) const MAX_BUMPS: u32 = 4096;
    /// A glide leaves a surface at this share of the hard speed, or of its own speed along it, which bounds its bumps.
    pub(crate) const LIFT: (f64, f64) = (0.25, 0.01);

    /// Gaps up to this wide are contacts, in a step and in a relief. Under three times `HARD_DEPTH`, soft contacts would
    /// close unseen.
    pub(crate) const MARGINS: [f64; 2] = [0.08, 0.5];
    /// Surfaces are sought at least this far. A glide that could go farther is cast.
    pub(crate) const SURFACE_MARGIN: f64 = 0.2;
    /// A missile looks for meetings if a step turns its glide aside by this. Any other goes by its old glide.
    pub(crate) const SWERVE: f64 = 0.02;
    /// A solve stops once a sweep changes no speed by the first share of what gravity adds in a step. After its usual
    /// work, the second will do.
    pub(crate) const VELOCITY_ERRORS: [f64; 2] = [0.01, 2.0];
    /// The usual work is this many updates of a row, and no fewer than this many sweeps.
    pub(crate) const WORK: (usize, usize) = (2000, 12);
    pub(crate) const MOST_SWEEPS: usize = 200;
    /// A step starts from no more than this many times a contact's force in the step before last, and this many weights.
    pub(crate) const FORCE_GROWTH: (f64, f64) = (1.5, 4.0);

    /// A rough missile whose rim goes under this many radii in a fall is kept from turning, by up to this share of the
    /// friction that other missiles could give it. With none, discs roll out from under a pile, which stands at 19 degrees.
    pub(crate) const BRAKED_SPEED: f64 = 0.1;
    pub(crate) const BRAKE: f64 = 0.15;
    /// It takes this many of them. With one, a missile would balance on top of another.
    pub(crate) const BRAKING_MISSILES: u32 = 2;

    /// The overlap that is left alone between two missiles. With none, a heap would tremble.
    pub(crate) const SLOP: f64 = 0.01;
    /// A gap under this is closed. Missiles are kept half of it off surfaces, so that rounding leaves them clear.
    pub(crate) const SKIN: f64 = 1e-4;
    /// How far a missile that leans on a surface may sink into it between two steps.
    pub(crate) const SINKING: f64 = 0.01;
    /// The most overlap that a step takes out of one contact. Much more, and a missile could pass its margin.
    pub(crate) const MAX_PARTING: f64 = 0.1;
    /// Shifts are solved to within this.
    pub(crate) const SHIFT_ERROR: f64 = 1e-3;
    /// They get this many sweeps, unless a missile seems to have no room.
    pub(crate) const SHIFT_SWEEPS: usize = 16;
    /// The overlap that is left for each unit of shift, with a missile and with a surface. Without it, the shifts of
    /// missiles that have no room would have no answer.
    pub(crate) const SOFTNESS: [f64; 2] = [1e-3, 1e-5];

    /// A hand stalls before it leaves a missile this deep in something, with no room to come out.
    pub(crate) const STALL_DEPTH: f64 = 0.02;
    /// At this depth the missile is squeezed. It is well over the last, so that what a hand has pressed is not.
    pub(crate) const SQUEEZE_DEPTH: f64 = 0.06;
    /// It is jammed if it has been for this many seconds, or at this depth if two surfaces are closing.
    pub(crate) const NO_ROOM_SECONDS: f64 = 0.25;
    pub(crate) const CRUSH_DEPTH: f64 = 0.2;

    /// A missile that has pressed on no other for this many seconds flies again, unless it lies still on a surface,
    /// where it costs less than its hops would.
    pub(crate) const LONELY_SECONDS: f64 = 0.25;
    /// A missile is still under this many radii in a fall or, with no gravity, in a second.
    pub(crate) const STILL_SPEED: f64 = 0.02;
    pub(crate) const STILL_RADII_A_SECOND: f64 = 1e-4;
    /// To sleep, it must also get nowhere: no farther than at this share of that speed.
    pub(crate) const STILL_DRIFT: f64 = 0.25;
    /// Nor may its rim gain or lose more than this many times that speed while it waits.
    pub(crate) const STILL_TURNING: f64 = 10.0;
    /// It sleeps once it has been still for this many seconds and falls, as long as a slope of 0.1 degrees takes to move
    /// it. That is looked at once in this many of the longest steps.
    pub(crate) const SLEEP_SECONDS: f64 = 0.5;
    pub(crate) const SLEEP_FALLS: f64 = 5.0;
    pub(crate) const SLEEP_STEPS: u64 = 30;
    /// It wakes when a contact's force changes by the first share of its weight and the second of that force.
    pub(crate) const WAKING_LOAD: (f64, f64) = (0.25, 0.6);
}
