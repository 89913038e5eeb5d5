//! A scene's nodes, with instanced scenes unpacked as they are reached, and what each inherits from its parents.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};
use smallvec::{SmallVec, smallvec};

use super::object::{Branch, File, Object, matrix};
use super::project::Project;
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::import::figure::rotation;
use crate::import::level::{Level, MAX_DEPTH, too_deep};
use crate::import::scope::{Property, Scope};

/// Classes that have no place in the plane, so that their children's positions are global.
const PLACELESS: &[&str] = &["Node", "CanvasLayer", "ParallaxBackground", "Viewport", "SubViewport", "Window", "Timer"];

/// A node, with what it inherits.
#[derive(Default)]
pub(super) struct Node {
    pub object: Object,
    /// Why the scene that it is an instance of is unknown.
    pub missing: Option<String>,
    pub body: Option<Body>,
    pub transform: DAffine2,
    /// It has its name.
    pub scope: Rc<Scope>,
    /// Its `process_mode`, or the one that it inherits, is Disabled.
    pub is_disabled: bool,
    /// It is in a Control whose place depends on the layout of others.
    pub is_laid_out: bool,
    layers: Layers,
    depth: usize,
}

/// How a node takes part in physics.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Static,
    /// Code or an animation moves it, and nothing pushes it.
    Driven,
    Rigid,
    Area,
}

/// A node that is yet to be unpacked: its branch in each file that speaks of it, the overriding one last.
pub(super) type Layers = SmallVec<[(Rc<Instance>, u32); 1]>;

/// One use of a scene's file.
pub(super) struct Instance {
    file: Rc<File>,
    outer: Option<Rc<Instance>>,
}

pub(super) fn root_of(scene: &Rc<File>) -> Layers {
    smallvec![(Rc::new(Instance { file: scene.clone(), outer: None }), 0)]
}

impl Instance {
    fn branch(&self, index: u32) -> &Branch {
        &self.file.branches[index as usize]
    }

    /// An instance of `file` within this one.
    fn holding(self: &Rc<Self>, file: Rc<File>) -> Result<Rc<Self>, Complaint> {
        let mut open: Vec<_> = std::iter::successors(Some(self), |it| it.outer.as_ref()).map(|it| &it.file).collect();
        open.reverse();
        if let Some(start) = open.iter().position(|open| Rc::ptr_eq(open, &file)) {
            let names = open[start..].iter().copied().chain([&file]).map(|file| file.source.path.to_string_lossy());
            let cycle = names.collect::<Vec<_>>().join(" > ");
            let problem = format!("the scenes instance one another in a cycle: {cycle}");
            return Err(Complaint::new(problem, "remove one of these instances"));
        }
        if open.len() < MAX_DEPTH { Ok(Rc::new(Self { file, outer: Some(self.clone()) })) } else { Err(too_deep()) }
    }
}

impl Node {
    pub fn name(&self) -> &str {
        &self.scope.name
    }

    /// Its children in every file that speaks of it, joined by name.
    pub fn children(&self) -> Vec<Layers> {
        let (mut children, mut places) = (Vec::<Layers>::new(), HashMap::new());
        for (instance, branch) in &self.layers {
            for &child in &instance.branch(*branch).children {
                let new = children.len();
                let place = match self.layers.len() {
                    1 => new,
                    _ => *places.entry(&instance.branch(child).name).or_insert(new),
                };
                children.extend((place == new).then(Layers::new));
                children[place].push((instance.clone(), child));
            }
        }
        children
    }

    /// Unpacks one of its [children](Self::children). The parent of a root is the default node.
    pub fn child(&self, layers: Layers, project: &mut Project<'_>, level: &mut Level) -> Result<Self, Diagnostic> {
        let (instance, branch) = layers.last().expect("some file speaks of it").clone();
        let (branch, file) = (instance.branch(branch), &instance.file);
        let here = |complaint| match branch.section {
            Some(section) => file.source.error_at(complaint, file.section(section as usize).span()),
            None => file.source.error(complaint),
        };
        let mut node = Self { depth: self.depth + 1, ..Self::default() };
        layers.into_iter().try_for_each(|(instance, branch)| node.unpack(instance, branch, project))?;
        node.layers.iter().try_for_each(|_| level.visit()).map_err(here)?;
        if node.depth > MAX_DEPTH {
            return Err(here(too_deep()));
        }
        let object = &node.object;
        let groups = object.layers().filter_map(|(_, section)| section.attribute("groups"));
        let scope = Scope {
            parent: Some(self.scope.clone()),
            name: branch.name.to_string(),
            classes: groups.flat_map(|groups| groups.parts()).map(|group| group.typed().into()).collect(),
            properties: metadata(object),
        };
        node.scope = level.scope(scope).map_err(here)?;
        node.is_disabled = match object.number("process_mode", 0.0)? {
            _ if object.is_godot_3() => false,
            0.0 => self.is_disabled,
            mode => mode == 4.0,
        };
        node.body = Body::of(object, node.is_disabled)?;
        if !(PLACELESS.contains(&object.class.as_str()) || object.class.ends_with("3D")) {
            let is_global = object.flag("top_level", false)?;
            node.transform = if is_global { DAffine2::IDENTITY } else { self.transform } * local_transform(object)?;
            let is_anchored =
                object.has("anchor_left") || object.has("anchor_top") || object.class.ends_with("Container");
            node.is_laid_out = is_anchored || self.is_laid_out && !is_global;
        }
        if node.body == Some(Body::Rigid) {
            // The engine keeps only a rigid body's place and angle.
            let axis = node.transform.x_axis.normalize_or(DVec2::X);
            node.transform = DAffine2::from_cols(axis, axis.perp(), node.transform.translation);
        }
        Ok(node)
    }

    /// Takes on what one file says of it, after whatever that is an instance of.
    fn unpack(&mut self, instance: Rc<Instance>, branch: u32, project: &mut Project<'_>) -> Result<(), Diagnostic> {
        if let Some(index) = instance.branch(branch).section {
            let (file, section) = (&instance.file, instance.file.section(index as usize));
            match section.attribute("instance").map(|reference| project.external(file, reference)).transpose()? {
                Some(Ok(inner)) => {
                    let inner = instance.holding(inner).map_err(|it| file.source.error_at(it, section.span()))?;
                    self.unpack(inner, 0, project)?;
                }
                Some(Err(why)) => self.missing = Some(why),
                None => {}
            }
            if let Some(path) = section.label("instance_placeholder") {
                self.missing = Some(format!("it is a placeholder for {}, which a script loads", quoted(&path)));
            }
            self.object.sections.push((file.clone(), index as usize));
            if let Some(class) = section.label("type") {
                self.object.class = class.into();
            }
        }
        self.layers.push((instance, branch));
        Ok(())
    }

    /// Whether it is a collision shape or polygon.
    pub fn is_shape(&self) -> bool {
        matches!(self.object.class.as_str(), "CollisionShape2D" | "CollisionPolygon2D")
    }

    /// Whether it is a body that is out of the physics, because its processing is disabled.
    pub fn is_removed(&self) -> bool {
        self.is_disabled && !self.object.has("disable_mode")
    }
}

impl Body {
    fn of(node: &Object, is_disabled: bool) -> Result<Option<Self>, Diagnostic> {
        Ok(Some(match node.class.as_str() {
            "StaticBody2D" => Self::Static,
            "Area2D" => Self::Area,
            "AnimatableBody2D" | "CharacterBody2D" | "KinematicBody2D" => Self::Driven,
            "RigidBody2D" if node.is_godot_3() => match node.number("mode", 0.0)? {
                1.0 => Self::Static,
                3.0 => Self::Driven,
                _ => Self::Rigid,
            },
            "RigidBody2D" if is_disabled && node.number("disable_mode", 0.0)? == 1.0 => Self::Static,
            "RigidBody2D" if node.flag("freeze", false)? && node.has("freeze_mode") => Self::Driven,
            "RigidBody2D" if node.flag("freeze", false)? => Self::Static,
            "RigidBody2D" | "PhysicalBone2D" => Self::Rigid,
            _ => return Ok(None),
        }))
    }
}

fn local_transform(node: &Object) -> Result<DAffine2, Diagnostic> {
    if let Some(transform) = node.find("transform").and_then(|(_, value)| matrix(value)) {
        return Ok(transform);
    }
    // A Control is placed by its offsets.
    let [left, top, scale] = match node.is_godot_3() {
        true => ["margin_left", "margin_top", "rect_scale"],
        false => ["offset_left", "offset_top", "scale"],
    };
    let corner = DVec2::new(node.number(left, 0.0)?, node.number(top, 0.0)?);
    let scale = node.vector("scale", node.find(scale).and_then(|(_, value)| value.vector()).unwrap_or(DVec2::ONE))?;
    let angle = node.number("rotation", 0.0)?.to_degrees() + node.number("rotation_degrees", 0.0)?;
    // Files hold radians to some six digits, so a right angle is otherwise a little off.
    let angle = Some(angle.round()).filter(|whole| (whole - angle).abs() < 5e-4).unwrap_or(angle);
    let (x_axis, y_axis) = (rotation(angle).x_axis, rotation(angle + node.number("skew", 0.0)?.to_degrees()).y_axis);
    Ok(DAffine2::from_cols(x_axis * scale.x, y_axis * scale.y, node.vector("position", corner)?))
}

/// Its metadata, but for the editor's own, whose names start with `_`.
fn metadata(node: &Object) -> Box<[Property]> {
    let mut all = Vec::new();
    for (key, value) in node.layers().flat_map(|(_, section)| section.properties()) {
        if key == "__meta__" {
            all.extend(value.members());
        }
        all.extend(key.strip_prefix("metadata/").map(|name| (name.into(), value)));
    }
    let own = all.into_iter().filter(|(name, _)| !name.starts_with('_'));
    own.map(|(name, value)| Property { name: name.into(), value: value.typed().into() }).collect()
}
