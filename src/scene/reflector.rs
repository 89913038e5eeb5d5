//! What missiles bounce off.

use glam::DVec2;

use super::hue::piece_keys;
use super::keys::{Choice, Keys, Visitor, numbered_name, shape_keys};
use super::limits::{
    COORDINATE, FRICTION, HITS, NAME, PERIOD, RESTITUTION, SPEED, SPIN, STEER, SWING, THICKNESS, VELOCITY,
};
use super::waypoint::Waypoints;
use super::{BoardRole, ExitRules, Hue, Waypoint};
use crate::geometry::{Course, Itinerary, Motion, Outline, Pose, Steady, direction, heading};
use crate::shape::snap::tidy;
use crate::shape::{Contour, Field, Points, Primitive, Shape, ShapeKind};

/// A solid that reflects missiles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflector {
    /// What events call it.
    pub name: String,
    /// Its outline at time 0.
    pub shape: Shape,
    /// For a circle, polygon or box, 0 is filled and more is a hollow outline. For a wall, arc or chain, its full width.
    pub thickness: f64,
    /// Its drift.
    pub velocity: DVec2,
    /// Seconds for the drift to go there and back, or after which the path starts again.
    pub period: Option<f64>,
    /// Degrees a second about its [`pivot`](Self::pivot).
    pub spin: f64,
    /// The missile layers that it reflects; `None` is all.
    pub layers: Option<Vec<String>>,
    /// The share of the normal speed that a bounce keeps, 0 to 10.
    pub restitution: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// It is gone after this many bounces; `None` is endless.
    pub hits: Option<u32>,
    /// For a wall: a contact counts only if its outward normal points to the left of `from` to `to`.
    pub one_way: bool,
    /// The point that it spins about; `None` is [its middle](Shape::pivot).
    pub pivot: Option<DVec2>,
    /// Its spin reverses after this many degrees, and again on its return.
    pub swing: Option<f64>,
    /// Whether pictures show how many bounces it has had.
    pub counter: bool,
    /// The places that it goes through, in place of a `velocity` and a `spin`.
    pub path: Vec<Waypoint>,
    /// Units a second that a bounce adds along the normal.
    pub kick: f64,
    /// For a box or a wall: the degrees from the normal at which a bounce leaves either end of a long face.
    pub steer: Option<f64>,
    /// In place of `steer`: the degrees for each of a row of equal bands, from one end to the other.
    pub steer_table: Vec<f64>,
    /// Its own rules for a bounce's speed and heading, which come before the scene's.
    pub exit: ExitRules,
    /// Its colour.
    pub color: Option<Hue>,
    /// Whether it starts switched off.
    pub off: bool,
    /// What it is to the player of a board.
    pub(crate) role: Option<BoardRole>,
}

impl Reflector {
    /// A still, elastic reflector of no thickness that reflects every layer.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            thickness: 0.0,
            velocity: DVec2::ZERO,
            period: None,
            spin: 0.0,
            layers: None,
            restitution: 1.0,
            friction: 0.0,
            hits: None,
            one_way: false,
            pivot: None,
            swing: None,
            counter: false,
            path: Vec::new(),
            kick: 0.0,
            steer: None,
            steer_table: Vec::new(),
            exit: ExitRules::default(),
            color: None,
            off: false,
            role: None,
        }
    }

    /// A filled polygon through `points`, concave or not, in either winding. A scene refuses one that crosses itself.
    ///
    /// ```
    /// use carom::{DVec2, scene::Reflector};
    ///
    /// let ramp = Reflector::polygon("ramp", [DVec2::ZERO, DVec2::new(6.0, 0.0), DVec2::new(0.0, 3.0)]);
    /// assert_eq!((ramp.points().len(), ramp.pivot()), (3, DVec2::new(2.0, 1.0)));
    /// ```
    pub fn polygon(name: impl Into<String>, points: impl IntoIterator<Item = DVec2>) -> Self {
        Self::new(name, ShapeKind::FreePolygon.blank()).with_points(points)
    }

    /// Walls through `points`, with round joints. If it is `closed`, the last point joins the first.
    pub fn chain(name: impl Into<String>, points: impl IntoIterator<Item = DVec2>, closed: bool) -> Self {
        Self::new(name, Shape::Chain { center: DVec2::ZERO, points: Points::default(), closed }).with_points(points)
    }

    /// The points of a free polygon or a chain. Other shapes have none.
    pub fn points(&self) -> &[DVec2] {
        match &self.shape {
            Shape::FreePolygon { points, .. } | Shape::Chain { points, .. } => points,
            _ => &[],
        }
    }

    /// A free polygon or a chain with other points. Any other shape stays as it is.
    #[must_use]
    pub fn with_points(mut self, points: impl IntoIterator<Item = DVec2>) -> Self {
        if let Shape::FreePolygon { points: own, .. } | Shape::Chain { points: own, .. } = &mut self.shape {
            *own = points.into_iter().collect();
        }
        self.reshape(|_| {});
        self
    }

    /// The point that it spins about, at time 0.
    pub fn pivot(&self) -> DVec2 {
        self.pivot.unwrap_or_else(|| self.shape.pivot())
    }

    /// Where its pivot is at `time` and how far it has spun, if nothing edits it. In a run, ask the world instead.
    pub(crate) fn pose(&self, time: f64) -> Pose {
        self.motion().pose(time)
    }

    pub(crate) fn motion(&self) -> Motion {
        let Self { velocity, period, spin, swing, .. } = *self;
        let course = match self.path.first() {
            None => Course::Steady(Steady { velocity, period, spin, swing }),
            Some(first) => {
                let start = (first.time > 0.0).then(Waypoint::default);
                Course::Itinerary(Itinerary::new(start.into_iter().chain(self.path.iter().copied()), period))
            }
        };
        Motion { pivot: self.pivot(), course }
    }

    /// Whether `other` moves in the same way.
    pub(crate) fn has_motion_of(&self, other: &Self) -> bool {
        (self.velocity, self.period, self.spin, self.swing, &self.path)
            == (other.velocity, other.period, other.spin, other.swing, &other.path)
    }

    /// What answers for its shape.
    pub(crate) fn primitive(&self) -> Box<dyn Primitive> {
        self.shape.primitive()
    }

    /// Changes its shape through its [`primitive`](Self::primitive).
    pub(crate) fn reshape<R>(&mut self, change: impl FnOnce(&mut dyn Primitive) -> R) -> R {
        let mut primitive = self.primitive();
        let result = change(&mut *primitive);
        self.shape = primitive.shape();
        result
    }

    /// Whether `other` has the same shape in the same place.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        (&self.shape, self.pivot) == (&other.shape, other.pivot)
    }

    /// Whether `other` is turned the same way, whatever its size.
    pub(crate) fn has_turn_of(&self, other: &Self) -> bool {
        let angle = |reflector: &Self| reflector.primitive().radius_and_angle().1;
        angle(self) == angle(other) && self.points() == other.points()
    }

    /// Takes a shape of another kind, in the same place and of about the same size.
    pub(crate) fn convert(&mut self, kind: ShapeKind) {
        let (middle, (radius, angle)) = (self.shape.pivot(), self.primitive().radius_and_angle());
        let mut traced = self.contour().flattened();
        let is_closed = traced
            .pop_if({
                let first = traced[0];
                move |last| *last == first
            })
            .is_some();
        self.shape = kind.blank();
        self.reshape(|shape| {
            shape.fit(middle, radius, angle);
            let fewest = if shape.filled_width().is_some() { 3 } else { 2 };
            for key in shape.keys() {
                match key.field {
                    Field::Points(points) if traced.len() >= fewest => {
                        *points = traced.iter().map(|it| it.map(tidy)).collect()
                    }
                    Field::Flag(closed) => *closed = is_closed,
                    _ => {}
                }
            }
        });
        self.one_way &= self.primitive().is_directed();
        if self.primitive().half_length().is_none() {
            (self.steer, self.steer_table) = (None, Vec::new());
        }
    }

    /// A rigid motion: `carry` maps each of its points, the pivot too, and `turn` each of its angles.
    pub(crate) fn transform(&mut self, carry: &dyn Fn(DVec2) -> DVec2, turn: &dyn Fn(f64) -> f64) {
        self.reshape(|shape| shape.transform(carry, turn));
        self.pivot = self.pivot.map(carry);
    }

    /// What missiles meet, about its middle.
    pub(crate) fn outline(&self) -> Outline {
        self.primitive().outline(self.thickness)
    }

    /// The least distance through it.
    pub(crate) fn thinnest_width(&self) -> f64 {
        self.primitive().filled_width().filter(|_| self.thickness == 0.0).unwrap_or(self.thickness)
    }

    /// The distance through it along the unit vector `normal`, as it stands in the scene.
    pub(crate) fn width_along(&self, normal: DVec2) -> f64 {
        self.primitive().filled_width_along(normal).filter(|_| self.thickness == 0.0).unwrap_or(self.thickness)
    }

    /// Its shape with the pivot at `pose`, which has turned by `degrees`.
    pub(crate) fn posed(&self, pose: Pose, degrees: f64) -> Box<dyn Primitive> {
        let mut primitive = self.primitive();
        primitive.place(self.pivot(), pose, degrees);
        primitive
    }

    /// A copy that is moved by `shift`, and turned by `degrees` about its pivot.
    pub(crate) fn displaced(&self, shift: DVec2, degrees: f64) -> Self {
        let (pivot, mut copy) = (self.pivot(), self.clone());
        let pose = Pose { origin: pivot + shift, axis: direction(degrees) };
        copy.transform(&|point| pose.to_world(point - pivot), &|angle| angle + degrees);
        copy
    }

    /// What is drawn of it, as it stands in the scene.
    pub(crate) fn contour(&self) -> Contour {
        self.primitive().contour()
    }

    /// What is drawn of it, with the pivot at `pose`.
    pub(crate) fn contour_at(&self, pose: Pose) -> Contour {
        self.posed(pose, heading(pose.axis)).contour()
    }
}

impl Keys for Reflector {
    fn blank() -> Self {
        Self::new("", ShapeKind::Circle.blank())
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        numbered_name(visit, &mut self.name, "reflector");
        let mut kind = self.shape.kind();
        visit.optional("shape", &mut kind, usual.shape.kind(), (), "The kind of outline.");
        if kind == ShapeKind::Polygon && visit.finds("points") {
            kind = ShapeKind::FreePolygon;
        }
        if kind != self.shape.kind() {
            self.shape = kind.blank();
        }
        self.reshape(|shape| shape_keys(shape, visit));
        if self.primitive().is_directed() {
            let about = "Whether it stops only what comes from its left. Drawn left to right, it is a platform.";
            visit.added("one_way", &mut self.one_way, false, (), about);
        }
        if self.primitive().half_length().is_some() {
            let about = "A bounce off a long face leaves this many degrees from the normal at either end, leaning \
                         outwards, and in proportion between.";
            visit.since(3, "steer", &mut self.steer, None, STEER, about);
            let about = "In place of `steer`: the degrees for each of a row of equal bands, from one end to the other.";
            visit.since(3, "steer_table", &mut self.steer_table, Vec::new(), STEER, about);
        }
        let about = "The full width of a wall, arc or chain. Any other shape is filled at 0, and hollow above that.";
        visit.optional("thickness", &mut self.thickness, usual.thickness, THICKNESS, about);
        visit.optional("velocity", &mut self.velocity, usual.velocity, VELOCITY, "Its drift, in units a second.");
        let about = "Seconds for the drift to go there and back, or after which the `path` starts again.";
        visit.optional("period", &mut self.period, None, PERIOD, about);
        visit.optional(
            "spin",
            &mut self.spin,
            usual.spin,
            SPIN,
            "Degrees a second, counter-clockwise about its pivot.",
        );
        let about = "The point that it spins about; by default, its middle.";
        visit.added("pivot", &mut self.pivot, None, COORDINATE, about);
        let about = "The spin reverses after this many degrees, and again on its return.";
        visit.added("swing", &mut self.swing, None, SWING, about);
        let about = "In place of `velocity` and `spin`: offsets `[time, dx, dy, degrees]`. It moves evenly from none at \
                     time 0 to each in turn, and stays at the last.";
        let mut path = Waypoints(std::mem::take(&mut self.path));
        visit.since(3, "path", &mut path, Waypoints::default(), (), about);
        self.path = path.0;
        visit.optional("layers", &mut self.layers, None, NAME, "The missile layers that it reflects; by default, all.");
        let about = "The share of the normal speed that a bounce keeps. Above 1 it is a bumper.";
        visit.optional("restitution", &mut self.restitution, usual.restitution, RESTITUTION, about);
        visit.needs_version(2, self.restitution > 1.0);
        let about = "Coulomb's coefficient, which trades a missile's sliding for spin. The `trigger` model ignores it.";
        visit.added("friction", &mut self.friction, 0.0, FRICTION, about);
        visit.since(3, "kick", &mut self.kick, 0.0, SPEED, "A speed that each bounce adds along the normal.");
        self.exit.keys(visit);
        visit.added("hits", &mut self.hits, None, HITS, "It is gone after this many bounces; by default, never.");
        let about = "On a board: the kind of a peg, which needs `hits`, or a cup. By default, a plain peg or a wall.";
        visit.since(BoardRole::SINCE, "role", &mut self.role, None, (), about);
        visit.added("counter", &mut self.counter, false, (), "Whether it shows how many bounces it has had.");
        piece_keys(visit, &mut self.color, &mut self.off);
    }

    fn shapes() -> Vec<(&'static str, Self)> {
        ShapeKind::CHOICES.iter().map(|&(name, kind)| (name, Self::new("", kind.blank()))).collect()
    }
}

impl Choice for ShapeKind {
    const CHOICES: &[(&str, Self)] = &[
        ("circle", Self::Circle),
        ("polygon", Self::Polygon),
        ("box", Self::Box),
        ("wall", Self::Wall),
        ("arc", Self::Arc),
        ("polygon", Self::FreePolygon),
        ("chain", Self::Chain),
    ];
    const HINTS: &[(&str, &str)] = &[
        (
            "capsule",
            "a capsule is a thick wall: set shape = \"wall\", with `from`, `to`, and twice the radius as `thickness`",
        ),
        ("rectangle", "set shape = \"box\""),
        ("triangle", "set shape = \"polygon\", with three `points`"),
        ("polyline", "set shape = \"chain\""),
    ];

    fn label(self) -> &'static str {
        if self == Self::FreePolygon { "free polygon" } else { self.word() }
    }
}
