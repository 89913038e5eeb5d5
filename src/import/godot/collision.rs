//! Godot's collision shapes and physics materials.

use glam::{DAffine2, DVec2};

use super::object::Object;
use crate::diagnostic::{Diagnostic, quoted};
use crate::geometry::Aabb;
use crate::import::figure::{Figure, Form, Pen, edges, signed_area};

/// The figures of a collision shape and how they differ from it, or why it has none.
pub(super) type Outline = Result<(Vec<Figure>, Option<&'static str>), String>;

/// A `PhysicsMaterial`. As in the engine, an absorbent one has a negative bounce and a rough one a negative friction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Material {
    pub bounce: f64,
    pub friction: f64,
}

impl Material {
    /// That of a body with none.
    pub const DEFAULT: Self = Self { bounce: 0.0, friction: 1.0 };

    pub fn of(resource: &Object) -> Result<Self, Diagnostic> {
        let sign = |key| resource.flag(key, false).map(|is_set| if is_set { -1.0 } else { 1.0 });
        Ok(Self {
            bounce: resource.number("bounce", Self::DEFAULT.bounce)? * sign("absorbent")?,
            friction: resource.number("friction", Self::DEFAULT.friction)? * sign("rough")?,
        })
    }

    /// The restitution and friction of a contact between two.
    pub fn against(self, other: Self) -> (f64, f64) {
        let restitution = (self.bounce + other.bounce).clamp(0.0, 1.0);
        ((restitution * 1e12).round() / 1e12, self.friction.min(other.friction).abs())
    }
}

/// The outline of a `Shape2D`.
pub(super) fn shape(shape: &Object, transform: DAffine2) -> Result<Outline, Diagnostic> {
    let (pen, centered) = (Pen::filling(transform), |size| Aabb::centered(DVec2::ZERO, size));
    let (is_godot_3, width) = (shape.is_godot_3(), 2.0 * shape.number("radius", 10.0)?);
    let figure = match shape.class.as_str() {
        "CircleShape2D" => pen.ellipse(centered(DVec2::splat(width))),
        // Godot 3 gives half of a rectangle's size, and a capsule's height without its ends.
        "RectangleShape2D" if is_godot_3 => {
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
            let line = Form::Line { through, along: transform.transform_vector2(normal.perp()).normalize_or(DVec2::X) };
            return Ok(Ok((vec![line.into()], Some("an endless boundary becomes a wall across the arena"))));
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

/// What stops only that which comes from the top of a shape's own frame: the edges that face that way.
pub(super) fn one_way(outline: Outline, transform: DAffine2) -> Outline {
    let (figures, caveat) = outline?;
    let (up, mut gates, mut caveat) = (-transform.matrix2.y_axis.normalize_or_zero(), Vec::new(), caveat);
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
                caveat = Some("of a one-way shape, only the edges that face its top are kept, as one-way walls");
            }
            _ => {
                gates.push(figure);
                caveat = Some("only walls can be one-way, so this stops missiles from every side");
            }
        }
    }
    Ok((gates, caveat))
}
