//! Godot's collision shapes, layers and physics materials.

use glam::{DAffine2, DVec2};

use super::object::Object;
use super::project::Project;
use crate::diagnostic::{Diagnostic, quoted};
use crate::geometry::Aabb;
use crate::import::figure::{Figure, Form, Pen, edges, signed_area};
use crate::import::level::Caveat;

/// The figures of a collision shape and how they differ from it, or why it has none.
pub(super) type Outline = Result<(Vec<Figure>, Option<&'static str>), String>;

/// A `PhysicsMaterial`. As in the engine, an absorbent one has a negative bounce and a rough one a negative friction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Material {
    pub bounce: f64,
    pub friction: f64,
}

/// The layers that a body is on, and those that it looks for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Filter {
    pub layer: u32,
    pub mask: u32,
    pub is_godot_3: bool,
}

/// What a body or a tile is to the ball.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub material: Option<Material>,
    pub filter: Filter,
}

impl Filter {
    /// From the properties whose keys start with `prefix`.
    pub fn of(object: &Object, prefix: &str) -> Result<Self, Diagnostic> {
        let bits = |key| object.number(&format!("{prefix}collision_{key}"), 1.0).map(|bits| bits as i64 as u32);
        Ok(Self { layer: bits("layer")?, mask: bits("mask")?, is_godot_3: object.is_godot_3() })
    }

    /// Whether a body with this one notices a body with the `other`. In Godot 3, either one's mask will do.
    pub fn meets(self, other: Self) -> bool {
        self.mask & other.layer != 0 || self.is_godot_3 && other.mask & self.layer != 0
    }
}

/// That of a body with none.
impl Default for Material {
    fn default() -> Self {
        Self { bounce: 0.0, friction: 1.0 }
    }
}

impl Material {
    /// A body's, if it has one.
    pub fn on(body: &Object, project: &mut Project<'_>, caveats: &mut Vec<Caveat>) -> Result<Option<Self>, Diagnostic> {
        match Self::at(body, "physics_material_override", project, caveats)? {
            // Godot 3.0 kept these on the body itself.
            None if body.is_godot_3() && body.find("bounce").or(body.find("friction")).is_some() => {
                Self::of(body).map(Some)
            }
            material => Ok(material),
        }
    }

    /// The one that is the property `key` of an object, if it is set.
    pub fn at(
        object: &Object,
        key: &str,
        project: &mut Project<'_>,
        caveats: &mut Vec<Caveat>,
    ) -> Result<Option<Self>, Diagnostic> {
        let ignore = |why| caveats.push(format!("its material is ignored, since {why}").into());
        project.resource_of(object, key)?.and_then(|it| it.map_err(ignore).ok()).as_ref().map(Self::of).transpose()
    }

    fn of(resource: &Object) -> Result<Self, Diagnostic> {
        let sign = |key| resource.flag(key, false).map(|is_set| if is_set { -1.0 } else { 1.0 });
        Ok(Self {
            bounce: resource.number("bounce", Self::default().bounce)? * sign("absorbent")?,
            friction: resource.number("friction", Self::default().friction)? * sign("rough")?,
        })
    }

    /// The restitution and friction of a contact between two.
    pub fn against(self, other: Self) -> (f64, f64) {
        let restitution = (self.bounce + other.bounce).clamp(0.0, 1.0);
        ((restitution * 1e12).round() / 1e12, self.friction.min(other.friction).abs())
    }
}

/// A caveat, if the properties whose keys start with `prefix` make a surface move.
pub(super) fn conveyor(object: &Object, prefix: &str) -> Option<Caveat> {
    let moves = ["linear", "angular"].iter().any(|kind| object.has(&format!("{prefix}{kind}_velocity")));
    moves.then(|| "the constant velocity of its surface is ignored".into())
}

/// The outline of a `Shape2D`.
pub(super) fn shape(shape: &Object, transform: DAffine2) -> Result<Outline, Diagnostic> {
    let (pen, centered) = (Pen::filling(transform), |size| Aabb::centered(DVec2::ZERO, size));
    let (is_godot_3, width) = (shape.is_godot_3(), 2.0 * shape.number("radius", 10.0)?);
    let figure = match shape.class.as_str() {
        "CircleShape2D" => pen.ellipse(centered(DVec2::splat(width))),
        // Godot 3 gives half of a rectangle's size, and a capsule's height without its ends. Godot 4 still reads
        // the first, as converted projects have it.
        "RectangleShape2D" if shape.find("size").is_none() => {
            pen.rectangle(centered(2.0 * shape.vector("extents", DVec2::splat(10.0))?.abs()))
        }
        "RectangleShape2D" => pen.rectangle(centered(shape.vector("size", DVec2::splat(20.0))?.abs())),
        "CapsuleShape2D" if is_godot_3 => {
            pen.capsule(centered(DVec2::new(width, width + shape.number("height", 20.0)?)))
        }
        "CapsuleShape2D" => pen.capsule(centered(DVec2::new(width, shape.number("height", 30.0)?))),
        "SegmentShape2D" => {
            pen.chain([shape.vector("a", DVec2::ZERO)?, shape.vector("b", DVec2::new(0.0, 10.0))?], false)
        }
        "ConvexPolygonShape2D" => pen.polygon(shape.vectors("points")?),
        "ConcavePolygonShape2D" => return Ok(Ok((chains(&shape.vectors("segments")?, &pen), None))),
        "WorldBoundaryShape2D" | "LineShape2D" => {
            let normal = shape.vector("normal", DVec2::NEG_Y)?;
            let through = pen.place(normal * shape.number(if is_godot_3 { "d" } else { "distance" }, 0.0)?);
            let along = transform.transform_vector2(normal.perp()).normalize_or(DVec2::X);
            let line = Form::Line { through, along: along * transform.matrix2.determinant().signum() };
            return Ok(Ok((vec![line.into()], Some("an endless boundary ends where the arena does"))));
        }
        other => return Ok(Err(format!("no reflector is like a {}", quoted(other)))),
    };
    Ok(Ok((vec![figure], None)))
}

/// The outline of a `CollisionPolygon2D`.
pub(super) fn polygon(node: &Object, transform: DAffine2) -> Result<Outline, Diagnostic> {
    let (pen, points, is_solid) =
        (Pen::filling(transform), node.vectors("polygon")?, node.number("build_mode", 0.0)? == 0.0);
    Ok(Ok((vec![if is_solid { pen.polygon(points) } else { pen.chain(points, true) }], None)))
}

/// Joins each segment to the one before, where they meet.
fn chains(ends: &[DVec2], pen: &Pen) -> Vec<Figure> {
    let runs = ends.as_chunks().0.chunk_by(|[_, end], [start, _]| end == start);
    runs.map(|run| pen.chain([run[0][0]].into_iter().chain(run.iter().map(|&[_, end]| end)), false)).collect()
}

/// What stops only that which moves along `stopped`: the edges that face against it.
pub(super) fn one_way(outline: Outline, stopped: DVec2) -> Outline {
    let (figures, caveat) = outline?;
    let (up, mut gates, mut caveat) = (-stopped.normalize_or_zero(), Vec::new(), caveat);
    let gate = |(from, to), thickness| Figure { thickness, ..Form::Gate { from, to, facing: up }.into() };
    for figure in figures {
        let (corners, _) = figure.skeleton();
        match figure.form {
            Form::Chain { closed: false, .. } => {
                gates.extend(
                    edges(&corners).take(corners.len().saturating_sub(1)).map(|edge| gate(edge, figure.thickness)),
                );
            }
            Form::Box { .. } | Form::Polygon(_) | Form::Chain { .. } => {
                let outward = -signed_area(&corners).signum();
                let faces_up =
                    |&(from, to): &(DVec2, DVec2)| outward * (to - from).normalize_or_zero().perp().dot(up) > 1e-3;
                gates.extend(edges(&corners).filter(faces_up).map(|edge| gate(edge, 0.0)));
                caveat = Some("of a one-way shape, only the edges that face what it stops are kept, as one-way walls");
            }
            _ => {
                gates.push(figure);
                caveat = Some("only walls can be one-way, so this stops missiles from every side");
            }
        }
    }
    Ok((gates, caveat))
}
