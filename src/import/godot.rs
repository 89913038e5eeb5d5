//! Godot's scenes: static bodies, areas and tile maps become reflectors, and rigid circles become missiles.

mod collision;
mod object;
mod project;
mod syntax;
mod tile_map;
mod tree;

use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::figure::{Figure, Form, rotation};
use super::level::{Level, Part, Property, Scope};
use super::source::{ReadFile, Source};
use crate::diagnostic::Diagnostic;
use crate::geometry::Aabb;
use crate::scene::{Item, Keys, Reflector, Shot};
use collision::{Material, Outline};
use object::{Object, matrix};
use project::Project;
use tree::Node;

/// Classes that have no place in the plane, so that their children's positions are global.
const PLACELESS: &[&str] = &["Node", "CanvasLayer", "ParallaxBackground", "Viewport", "SubViewport", "Window", "Timer"];

/// A node, with what it inherits.
struct Placed {
    node: Node,
    transform: DAffine2,
    scope: Rc<Scope>,
    /// Its children that are collision shapes or polygons.
    shapes: Vec<usize>,
}

/// How a node takes part in physics.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    Static,
    Area,
    Rigid,
    Character,
}

/// What a rigid circle has that carom keeps for the scene as a whole, or for each reflector.
#[derive(Clone, Copy, PartialEq)]
struct Ball {
    material: Material,
    gravity_scale: f64,
    layer: u32,
    mask: u32,
}

struct Reader<'a> {
    scene: &'a Source,
    project: Project<'a>,
    nodes: &'a [Placed],
    /// The first, which the others are taken to be like.
    ball: Option<Ball>,
    level: Level,
}

pub(super) fn read(source: Source, read: ReadFile<'_>) -> Result<Level, Diagnostic> {
    let scene = project::parse_resource(source)?;
    let mut project = Project::around(&scene, read)?;
    let nodes = &place(tree::nodes(&scene, &mut project)?)?;
    let mut level = Level::new(Aabb::of_size(project.viewport()?));
    level.settings.tick_rate = project.tick_rate()?;
    level.properties = nodes[0].scope.properties.clone();
    if !project.has_settings() {
        level
            .notes
            .push("no project.godot could be read, so the viewport, tick rate and gravity are Godot's defaults".into());
    }
    let mut reader = Reader { scene: &scene.source, project, nodes, ball: None, level };
    // Balls come first, since a reflector's material depends on theirs.
    let mut others = Vec::new();
    for node in nodes {
        if !reader.ball(node)? {
            others.push(node);
        }
    }
    others.into_iter().try_for_each(|node| reader.node(node))?;
    Ok(reader.level)
}

fn place(nodes: Vec<Node>) -> Result<Vec<Placed>, Diagnostic> {
    let mut placed: Vec<Placed> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.into_iter().enumerate() {
        let (object, parent) = (&node.object, node.parent.map(|parent| &mut placed[parent]));
        let transform = match &parent {
            _ if PLACELESS.contains(&object.class.as_str()) || object.class.ends_with("3D") => DAffine2::IDENTITY,
            Some(parent) if !object.flag("top_level", false)? => parent.transform * local_transform(object)?,
            _ => local_transform(object)?,
        };
        let groups = object.layers().filter_map(|(_, section)| section.attributes.get("groups"));
        let scope = Scope {
            parent: parent.as_ref().map(|parent| parent.scope.clone()),
            name: node.name.clone(),
            classes: groups.flat_map(|groups| groups.parts()).map(|group| group.typed()).collect(),
            properties: metadata(object),
        };
        if let Some(parent) = parent.filter(|_| is_shape(object)) {
            parent.shapes.push(index);
        }
        placed.push(Placed { node, transform, scope: scope.into(), shapes: Vec::new() });
    }
    Ok(placed)
}

fn local_transform(node: &Object) -> Result<DAffine2, Diagnostic> {
    // A Control is placed by its offsets. Anchors would need the layout of its parents.
    let (edge, control) = if node.is_godot_3() { ("margin", "rect_") } else { ("offset", "") };
    let corner = DVec2::new(node.number(&format!("{edge}_left"), 0.0)?, node.number(&format!("{edge}_top"), 0.0)?);
    let planar = |key: &str| node.find(key).and_then(|(_, value)| value.vector());
    if let Some(transform) = node.find("transform").and_then(|(_, value)| matrix(value)) {
        return Ok(transform);
    }
    let scale = node.vector("scale", planar(&format!("{control}scale")).unwrap_or(DVec2::ONE))?;
    let angle = node.number("rotation", 0.0)?.to_degrees() + node.number("rotation_degrees", 0.0)?;
    // Files hold radians to some six digits, so a right angle is otherwise a little off.
    let angle = Some(angle.round()).filter(|whole| (whole - angle).abs() < 5e-4).unwrap_or(angle);
    let (x_axis, y_axis) = (rotation(angle).x_axis, rotation(angle + node.number("skew", 0.0)?.to_degrees()).y_axis);
    Ok(DAffine2::from_cols(x_axis * scale.x, y_axis * scale.y, node.vector("position", corner)?))
}

/// Its metadata, but for the editor's own, whose names start with `_`.
fn metadata(node: &Object) -> Vec<Property> {
    let mut all = Vec::new();
    for (key, (value, _)) in node.layers().flat_map(|(_, section)| &section.properties) {
        if key == "__meta__" {
            all.extend(value.members());
        }
        all.extend(key.strip_prefix("metadata/").map(|name| (name.into(), value)));
    }
    let own = all.into_iter().filter(|(name, _)| !name.starts_with('_'));
    own.map(|(name, value)| Property { name, value: value.typed() }).collect()
}

fn is_shape(node: &Object) -> bool {
    matches!(node.class.as_str(), "CollisionShape2D" | "CollisionPolygon2D")
}

impl Body {
    fn of(node: &Object) -> Result<Option<Self>, Diagnostic> {
        // Godot 3's modes 1 and 3 are static and kinematic.
        let is_frozen = || match node.is_godot_3() {
            true => node.number("mode", 0.0).map(|mode| mode % 2.0 == 1.0),
            false => node.flag("freeze", false),
        };
        Ok(Some(match node.class.as_str() {
            "StaticBody2D" | "AnimatableBody2D" => Self::Static,
            "Area2D" => Self::Area,
            "RigidBody2D" if is_frozen()? => Self::Static,
            "RigidBody2D" | "PhysicalBone2D" => Self::Rigid,
            "CharacterBody2D" | "KinematicBody2D" => Self::Character,
            _ => return Ok(None),
        }))
    }
}

impl Reader<'_> {
    /// Adds a node as a missile, if it is a rigid body whose only shape is a circle.
    fn ball(&mut self, body: &Placed) -> Result<bool, Diagnostic> {
        let (object, nodes) = (&body.node.object, self.nodes);
        let (&[shape], Some(Body::Rigid)) = (&body.shapes[..], Body::of(object)?) else { return Ok(false) };
        let figures = self.outline(&nodes[shape])?.map_or(Vec::new(), |(figures, _)| figures);
        let Ok([figure @ Figure { form: Form::Disc { .. }, .. }]) = <[_; 1]>::try_from(figures) else {
            return Ok(false);
        };
        let mut caveats = Vec::new();
        let ball = Ball {
            material: self.material(object, &mut caveats)?.unwrap_or(Material::DEFAULT),
            gravity_scale: object.number("gravity_scale", 1.0)?,
            layer: object.number("collision_layer", 1.0)? as u32,
            mask: object.number("collision_mask", 1.0)? as u32,
        };
        let settings = &mut self.level.settings;
        if let Some(first) = self.ball {
            settings.missiles_collide = first.layer & first.mask != 0;
            if settings.missiles_collide {
                (settings.missile_restitution, settings.missile_friction) = first.material.against(first.material);
            }
        } else {
            settings.gravity = self.project.gravity()? * ball.gravity_scale;
        }
        if *self.ball.get_or_insert(ball) != ball {
            caveats.push("every missile has the material, gravity and collision layers of the first".into());
        }
        if self.project.damping()? > 0.0 || object.number("linear_damp", 0.0)? > 0.0 {
            caveats.push("missiles have no damping".into());
        }
        let mut shot = Shot::new(DVec2::ZERO, object.vector("linear_velocity", DVec2::ZERO)?);
        shot.mass = object.number("mass", 1.0)?;
        shot.spin = object.number("angular_velocity", 0.0)?.to_degrees();
        let item = Some(Rc::new(Item::Missile(shot)));
        self.add(Part { item, caveats, ..Part::new(&body.node.name, &nodes[shape].scope, figure) })?;
        Ok(true)
    }

    fn node(&mut self, placed: &Placed) -> Result<(), Diagnostic> {
        let Placed { node, scope, .. } = placed;
        if let Some(why) = &node.missing {
            return self.add(Part::left_out(&node.name, scope, why));
        }
        match (Body::of(&node.object)?, node.object.class.as_str()) {
            (Some(body), _) => self.body(placed, body),
            (_, "TileMap" | "TileMapLayer") => self.tile_map(placed),
            (_, "CollisionShape" | "CollisionShape3D" | "CollisionPolygon" | "CollisionPolygon3D") => {
                self.add(Part::left_out(&node.name, scope, "it is 3D"))
            }
            _ if is_shape(&node.object) => {
                let body = node.parent.map(|parent| Body::of(&self.nodes[parent].node.object)).transpose()?.flatten();
                let stray = || Part::left_out(&node.name, scope, "its parent is not a body or an area");
                if body.is_none() { self.add(stray()) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn body(&mut self, placed: &Placed, body: Body) -> Result<(), Diagnostic> {
        let (Placed { node, scope, shapes, .. }, nodes) = (placed, self.nodes);
        let is_wanted = scope.kind().is_some();
        let reason = match body {
            _ if shapes.is_empty() => Some("it has no collision shape"),
            Body::Rigid if !is_wanted => Some(
                "only a rigid body that is one circle can be a missile; to fix it in place, put it in the group `reflector`",
            ),
            Body::Character if !is_wanted => {
                Some("a script moves it; to keep it, put it in the group `reflector` or `missile`")
            }
            _ => None,
        };
        if let Some(reason) = reason {
            return self.add(Part::left_out(&node.name, scope, reason));
        }
        let (object, mut caveats) = (&node.object, Vec::new());
        let material = self.material(object, &mut caveats)?;
        let mut reflector = if body == Body::Area { Reflector::blank() } else { reflector(material, self.ball) };
        let (layer, mask) =
            (object.number("collision_layer", 1.0)? as u32, object.number("collision_mask", 1.0)? as u32);
        // In Godot 3 either one's mask will do. In Godot 4 an area goes by its own, and a ball by the ball's.
        let meets = |ball: Ball| match (ball.mask & layer != 0, mask & ball.layer != 0) {
            (ball_sees, is_seen) if object.is_godot_3() => ball_sees || is_seen,
            (ball_sees, is_seen) => {
                if body == Body::Area {
                    is_seen
                } else {
                    ball_sees
                }
            }
        };
        if self.ball.is_some_and(|ball| !meets(ball)) {
            reflector.layers = Some(Vec::new());
        }
        if object.find("constant_linear_velocity").or(object.find("constant_angular_velocity")).is_some() {
            caveats.push("the constant velocity of its surface is ignored".into());
        }
        let item = Rc::new(Item::Reflector(reflector));
        for shape in shapes.iter().map(|&shape| &nodes[shape]) {
            let name = if shapes.len() == 1 { node.name.clone() } else { format!("{}/{}", node.name, shape.node.name) };
            let outline = self.outline(shape)?;
            let parts = parts(&name, &shape.scope, outline, &item, &caveats);
            parts.into_iter().try_for_each(|part| self.add(part))?;
        }
        Ok(())
    }

    fn tile_map(&mut self, Placed { node, scope, transform, .. }: &Placed) -> Result<(), Diagnostic> {
        let (before, ball, scene, level) = (self.level.parts.len(), self.ball, self.scene, &mut self.level);
        let read = tile_map::shapes(&node.object, *transform, &mut self.project, &mut |shape| {
            let name = format!("{} {},{}", node.name, shape.cell.x, shape.cell.y);
            let item = Rc::new(Item::Reflector(reflector(shape.material, ball)));
            let added = parts(&name, scope, shape.outline, &item, &[]).into_iter().try_for_each(|part| level.add(part));
            added.map_err(|complaint| scene.error(complaint))
        })?;
        match read {
            Ok(()) if self.level.parts.len() > before => Ok(()),
            Ok(()) => self.add(Part::left_out(&node.name, scope, "none of this layer's tiles has a collision shape")),
            Err(reason) => self.add(Part::left_out(&node.name, scope, reason)),
        }
    }

    fn outline(&mut self, Placed { node, transform, .. }: &Placed) -> Result<Outline, Diagnostic> {
        let object = &node.object;
        let outline = match self.project.resource_of(object, "shape")? {
            _ if object.flag("disabled", false)? => Err("disabled".into()),
            _ if object.class == "CollisionPolygon2D" => collision::polygon(object, *transform)?,
            Some(Ok(shape)) => collision::shape(&shape, *transform)?,
            Some(Err(why)) => Err(why),
            None => Err("its shape is not set".into()),
        };
        Ok(if object.flag("one_way_collision", false)? { collision::one_way(outline, *transform) } else { outline })
    }

    fn material(&mut self, body: &Object, caveats: &mut Vec<String>) -> Result<Option<Material>, Diagnostic> {
        match self.project.resource_of(body, "physics_material_override")? {
            Some(Ok(resource)) => Material::of(&resource).map(Some),
            Some(Err(why)) => {
                caveats.push(format!("its material is ignored, since {why}"));
                Ok(None)
            }
            // Godot 3.0 kept these on the body itself.
            None if body.is_godot_3() && body.find("bounce").or(body.find("friction")).is_some() => {
                Material::of(body).map(Some)
            }
            None => Ok(None),
        }
    }

    fn add(&mut self, part: Part) -> Result<(), Diagnostic> {
        self.level.add(part).map_err(|complaint| self.scene.error(complaint))
    }
}

/// A reflector that treats missiles as Godot's body treats the ball. With neither ball nor material, it is elastic.
fn reflector(material: Option<Material>, ball: Option<Ball>) -> Reflector {
    let mut reflector = Reflector::blank();
    (reflector.restitution, reflector.friction) = match (material, ball) {
        (_, Some(ball)) => material.unwrap_or(Material::DEFAULT).against(ball.material),
        (Some(material), None) => (material.bounce.max(0.0), material.friction.abs()),
        (None, None) => return reflector,
    };
    reflector
}

fn parts(name: &str, scope: &Rc<Scope>, outline: Outline, item: &Rc<Item>, caveats: &[String]) -> Vec<Part> {
    match outline {
        Ok((figures, _)) if figures.is_empty() => vec![Part::left_out(name, scope, "empty, or of no size")],
        Ok((figures, caveat)) => {
            let caveats = || caveats.iter().cloned().chain(caveat.map(String::from)).collect();
            let part = |figure| Part { item: Some(item.clone()), caveats: caveats(), ..Part::new(name, scope, figure) };
            figures.into_iter().map(part).collect()
        }
        Err(reason) => vec![Part::left_out(name, scope, reason)],
    }
}
