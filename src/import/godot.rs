//! Godot's scenes: bodies and tile maps become reflectors, areas become zones, and the ball becomes a missile.

mod ball;
mod collision;
mod object;
mod project;
mod syntax;
mod tile_map;
mod tree;

use std::path::Path;
use std::rc::Rc;

use glam::DVec2;

use super::figure::{Figure, Form};
use super::level::{Caveat, Level, Part, Traits, Unasked};
use super::options::Options;
use super::scope::Scope;
use super::source::{ReadFile, Source};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::geometry::Aabb;
use crate::scene::Kind;
use ball::Ball;
use collision::{Filter, Material, Outline, Surface};
use object::File;
use project::Project;
use tree::{Body, Layers, Node};

/// Nothing but its name says that a body which a script moves is the ball.
const BALL_WORDS: [&str; 6] = ["ball", "bullet", "marble", "missile", "projectile", "puck"];
/// The same for a rigid body that the player moves.
const PADDLE_WORDS: [&str; 5] = ["flipper", "mallet", "paddle", "plunger", "racket"];

const NO_BALL: &str = "it has no ball, so the ball's size, gravity, damping, mask, bounce and friction are unknown: \
    nothing falls, and each body has only its own material, or is elastic; give the ball's scene to --ball";
const AREA: &str =
    "made zones of {}: an area stops nothing; if a script bounces the ball off one, match it with --reflectors";
const MOVED: &str =
    "kept {} standing as at the start, though the game may move them; if one is the ball, give its scene to --ball";
const LOOSE: &str =
    "a loose rigid body is neither a reflector nor a missile; to fix it in place, match it with --reflectors";

struct Reader<'a> {
    scene: Rc<File>,
    project: Project<'a>,
    /// That of `--ball`, or else the first. Any others are taken to be like it.
    ball: Option<Ball>,
    /// The file and section of the body of `--ball`.
    spawned: Option<(Rc<File>, usize)>,
    /// How many balls the level holds, and whether any is an instance of `--ball`.
    balls: (usize, bool),
    /// The first marker that is named as a place to spawn at.
    spawn_point: Option<DVec2>,
    level: Level,
}

/// A body, with its collision shapes that are not disabled.
struct Shaped<'a> {
    node: &'a Node,
    body: Body,
    figures: Vec<Figure>,
}

/// A body that is taken for a ball.
struct Found {
    missile: Part,
    ball: Ball,
    /// The file and section that last speak of it.
    section: Option<(Rc<File>, usize)>,
}

/// Picks out the ball.
type Test<'a> = fn(&Reader<'a>, &Shaped<'_>) -> bool;

pub(super) fn read(source: Source, options: &Options, read: ReadFile<'_>) -> Result<Level, Diagnostic> {
    let scene = project::parse_resource(source)?;
    let project = Project::around(&scene, read, options.list)?;
    let mut level = Level::new(options);
    (level.page, level.settings.tick_rate) = (Aabb::of_size(project.viewport()?), project.tick_rate()?);
    project.remarks().for_each(|remark| level.notes.remark(remark));
    let mut reader = Reader { scene, project, ball: None, spawned: None, balls: (0, false), spawn_point: None, level };
    let root = reader.child(&Node::default(), tree::root_of(&reader.scene))?;
    reader.level.properties = root.scope.properties.to_vec();

    // The ball comes first, since every reflector depends on it.
    let (spent, spawned) = (reader.level.spent, options.ball.as_deref().map(|path| reader.spawn(path)).transpose()?);
    reader.ball = match &spawned {
        Some(found) => Some(found.ball),
        None => reader.search(&root, Reader::is_ball)?.map(|found| found.ball),
    };
    reader.level.spent = spent;
    reader.node(&root, false, false)?;
    match reader.ball {
        Some(ball) => ball.apply(&mut reader.level.settings, spawned.is_some() || reader.balls.0 > 1),
        None => reader.level.notes.remark(NO_BALL),
    }
    if let Some(found) = spawned.filter(|_| !reader.balls.1) {
        reader.place_spawned(found.missile)?;
    }
    Ok(reader.level)
}

/// Balls.
impl<'a> Reader<'a> {
    /// The ball in the scene at `path`: the body that looks like one, or else its first.
    fn spawn(&mut self, path: &Path) -> Result<Found, Diagnostic> {
        let file = self.project.scene_at(path)?;
        let root = self.child(&Node::default(), tree::root_of(&file))?;
        let tests: [Test<'a>; 3] = [Self::is_ball, |_, shaped| shaped.body != Body::Area, |_, _| true];
        let found = tests.into_iter().find_map(|test| self.search(&root, test).transpose()).transpose()?;
        let complaint =
            Complaint::new("it has no moving body with a collision shape", "give --ball the scene of the ball");
        let found = found.ok_or_else(|| file.source.error(complaint))?;
        self.spawned.clone_from(&found.section);
        Ok(found)
    }

    /// Adds the missile of `--ball`, where the level has none.
    fn place_spawned(&mut self, mut part: Part) -> Result<(), Diagnostic> {
        let own = Some(part.figure.bounds().center()).filter(|own| own.min_element() > part.figure.bounds().size().x);
        let center = self.spawn_point.or(own).unwrap_or(self.level.page.center());
        part.figure = match part.figure.form {
            Form::Disc { radius, .. } => Form::Disc { center, radius },
            _ => Form::Box { center, size: part.figure.bounds().size(), axis: DVec2::X },
        }
        .into();
        let caveat = format!("where the game spawns it is unknown, so it starts at {}, {} px", center.x, center.y);
        part.caveats = part.caveats.into_iter().chain([caveat.into()]).collect();
        self.level.keep(part).map_err(|complaint| self.scene.source.error(complaint))
    }

    /// The first body at or under `node` that passes `test`.
    fn search(&mut self, node: &Node, test: Test<'a>) -> Result<Option<Found>, Diagnostic> {
        if let Some(shaped) = self.shaped(node)?.filter(|shaped| test(self, shaped)) {
            return self.missile(shaped).map(Some);
        }
        for child in node.children() {
            let child = self.child(node, child)?;
            if let Some(found) = self.search(&child, test)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A node with its figures, if it is a body that has any and that might be a ball.
    fn shaped<'n>(&mut self, node: &'n Node) -> Result<Option<Shaped<'n>>, Diagnostic> {
        let is_fixed = node.object.class == "StaticBody2D" && node.scope.kind() != Some(Kind::Missile);
        let Some(body) = node.body.filter(|_| !is_fixed) else { return Ok(None) };
        let mut figures = Vec::new();
        self.each_shape(node, |reader, shape| {
            figures.extend(reader.outline(shape)?.into_iter().flat_map(|(own, _)| own));
            // That there is more than one is all that matters of the rest.
            figures.truncate(2);
            Ok(())
        })?;
        Ok((!figures.is_empty()).then_some(Shaped { node, body, figures }))
    }

    fn is_ball(&self, &Shaped { node, body, ref figures }: &Shaped<'_>) -> bool {
        let (is_round, words) = (matches!(figures[..], [Figure { form: Form::Disc { .. }, .. }]), words_of(node));
        // An area called `MultiBall` or `LostBall` is a bonus or a drain.
        let is_named = words.last().is_some_and(|last| BALL_WORDS.contains(&last.as_str()))
            && (body != Body::Area || words.len() == 1);
        match (node.scope.kind(), self.level.selection.kind(node.name(), &node.scope)) {
            _ if node.is_removed() => false,
            _ if self.is_spawned(node) => true,
            (Some(kind), _) => kind == Kind::Missile,
            (_, Some(Kind::Zone)) => false,
            _ if is_named => figures.len() == 1 && (is_round || body == Body::Rigid || node.object.has("script")),
            (_, asked) => asked.is_none() && body == Body::Rigid && is_round && !is_paddle(node),
        }
    }

    fn is_spawned(&self, node: &Node) -> bool {
        let is_own = |(file, index): &(Rc<File>, usize)| {
            node.object.sections.iter().any(|(other, at)| Rc::ptr_eq(file, other) && index == at)
        };
        self.spawned.as_ref().is_some_and(is_own)
    }

    fn missile(&mut self, Shaped { node, mut figures, .. }: Shaped<'_>) -> Result<Found, Diagnostic> {
        let (ball, traits, mut caveats) = Ball::of(&node.object, &mut self.project)?;
        if figures.len() > 1 {
            caveats.push("only the first of a ball's shapes is kept".into());
        }
        let figure = figures.swap_remove(0);
        if figure.bounds().center().distance(node.transform.translation) > 0.01 * figure.bounds().size().x {
            caveats.push("its shape is off its origin, so log the shape's position and not the body's".into());
        }
        if self.ball.is_some_and(|first| first != ball) {
            caveats.push("every missile has the material, gravity, damping and layers of the first".into());
        }
        let (kind, traits, caveats) = (Kind::Missile, Some(traits.into()), caveats.into());
        let missile = Part { kind, traits, caveats, ..Part::new(node.name(), &node.scope, figure) };
        Ok(Found { missile, ball, section: node.object.sections.last().cloned() })
    }
}

/// Everything else.
impl Reader<'_> {
    /// Reads a node and all under it. The flags say whether its parent is a body, and whether it is on a ball.
    fn node(&mut self, node: &Node, is_in_body: bool, mut is_on_ball: bool) -> Result<(), Diagnostic> {
        self.note_behaviour(node);
        let ball = self.shaped(node)?.filter(|shaped| !is_on_ball && self.is_ball(shaped));
        match (node.body, node.object.class.as_str()) {
            _ if let Some(why) = &node.missing => self.leave_out(node, why)?,
            (Some(_), _) if is_on_ball => self.leave_out(node, "it is part of the ball")?,
            (Some(_), _) if node.is_removed() => {
                self.leave_out(node, "its processing is disabled, so nothing meets it")?
            }
            _ if let Some(shaped) = ball => {
                (is_on_ball, self.balls) = (true, (self.balls.0 + 1, self.balls.1 || self.is_spawned(node)));
                let part = self.missile(shaped)?.missile;
                self.level.add(part, Unasked::Kept).map_err(|complaint| self.scene.source.error(complaint))?;
            }
            (Some(body), _) => self.body(node, body)?,
            (_, "TileMap" | "TileMapLayer") => self.tile_map(node)?,
            (_, "CollisionShape" | "CollisionShape3D" | "CollisionPolygon" | "CollisionPolygon3D") => {
                self.leave_out(node, "it is 3D")?;
            }
            (_, "Marker2D" | "Position2D")
                if words_of(node).iter().any(|word| word.starts_with("spawn") || word == "ball") =>
            {
                self.spawn_point.get_or_insert(node.transform.translation);
            }
            _ if node.is_shape() && !is_in_body => self.leave_out(node, "its parent is not a body or an area")?,
            _ => {}
        }
        node.children().into_iter().try_for_each(|child| {
            let child = self.child(node, child)?;
            self.node(&child, node.body.is_some(), is_on_ball)
        })
    }

    /// Notes what a node does as the game runs, which no scene holds.
    fn note_behaviour(&mut self, Node { object, scope, .. }: &Node) {
        let class = object.class.as_str();
        if object.has("script") && (class.ends_with("2D") || class.starts_with("TileMap") || class == "Node") {
            self.level.notes.ignored(&scope.name, "scripts are not run, so what they spawn, move or change is missing");
        }
        let plays = class == "AnimationPlayer" && object.has("autoplay");
        if plays || class.ends_with("Joint2D") || matches!(class, "PathFollow2D" | "RemoteTransform2D") {
            self.level.notes.ignored(&scope.name, "joints, paths and animations move nothing");
        }
    }

    fn body(&mut self, node: &Node, body: Body) -> Result<(), Diagnostic> {
        let (object, mut count, mut caveats) = (&node.object, 0, Vec::new());
        self.each_shape(node, |_, _| {
            count += 1;
            Ok(())
        })?;
        if count == 0 {
            return self.leave_out(node, "it has no collision shape");
        }
        let (material, filter) = (Material::on(object, &mut self.project, &mut caveats)?, Filter::of(object, "")?);
        caveats.extend(collision::conveyor(object, "constant_"));
        let overrides = ["", "gravity_", "linear_damp_", "angular_damp_"].map(|what| format!("{what}space_override"));
        if overrides.iter().any(|key| object.has(key)) && self.ball.is_none_or(|ball| ball.feels(filter)) {
            let caveat =
                "its own gravity or damping is ignored; if it covers the level, set the scene's `gravity` or `drag`";
            caveats.push(caveat.into());
        }
        let (kind, unasked) = match body {
            Body::Area => (Kind::Zone, Unasked::Taken(AREA)),
            Body::Rigid if !object.has("script") && !is_paddle(node) => (Kind::Reflector, Unasked::Doubted(LOOSE)),
            Body::Static if !is_paddle(node) => (Kind::Reflector, Unasked::Kept),
            _ => (Kind::Reflector, Unasked::Taken(MOVED)),
        };
        let pivot = (!matches!(unasked, Unasked::Kept)).then_some(node.transform.translation);
        // Only a script can bounce the ball off an area, and it may go by any mask.
        let traits = (body != Body::Area).then(|| ball::solid(Surface { material, filter }, self.ball, pivot).into());
        let own = if matches!(unasked, Unasked::Taken(MOVED)) { telling_name(node) } else { node.name() };
        let template = Template { kind, unasked, traits, caveats: &caveats };
        self.each_shape(node, |reader, shape| {
            let name = if count == 1 { own.into() } else { format!("{own}/{}", shape.name()) };
            let (outline, scope) = (reader.outline(shape)?, &shape.scope);
            if shape.is_laid_out {
                reader.level.notes.approximated(&name, "the anchors or containers that hold it are ignored");
            }
            template.add(&name, scope, outline, &mut reader.level).map_err(|it| reader.scene.source.error(it))
        })
    }

    fn tile_map(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let (before, level, mut shared) = (self.level.spent.shapes, &mut self.level, None::<Rc<Traits>>);
        let read = tile_map::shapes(&node.object, node.transform, &mut self.project, &mut |shape| {
            let (name, own) = (
                format!("{} {},{}", node.name(), shape.cell.x, shape.cell.y),
                ball::solid(shape.surface, self.ball, None),
            );
            shared = shared.take().filter(|last| **last == own).or_else(|| Some(own.into()));
            let template = Template {
                kind: Kind::Reflector,
                unasked: Unasked::Kept,
                traits: shared.clone(),
                caveats: shape.caveats,
            };
            template.add(&name, &node.scope, shape.outline, level).map_err(|it| self.scene.source.error(it))
        })?;
        match read {
            Ok(()) if self.level.spent.shapes > before => Ok(()),
            Ok(()) => self.leave_out(node, "none of this layer's tiles has a collision shape"),
            Err(reason) => self.leave_out(node, &reason),
        }
    }

    fn outline(&mut self, Node { object, transform, .. }: &Node) -> Result<Outline, Diagnostic> {
        let outline = match self.project.resource_of(object, "shape")? {
            _ if object.flag("disabled", false)? => Err("disabled".into()),
            _ if object.class == "CollisionPolygon2D" => collision::polygon(object, *transform)?,
            Some(Ok(shape)) => collision::shape(&shape, *transform)?,
            Some(Err(why)) => Err(why),
            None => Err("its shape is not set".into()),
        };
        let stopped = transform.transform_vector2(object.vector("one_way_collision_direction", DVec2::Y)?);
        Ok(if object.flag("one_way_collision", false)? { collision::one_way(outline, stopped) } else { outline })
    }

    /// Shows `visit` a body's collision shapes. They count against the limits when they are read as nodes.
    fn each_shape(
        &mut self,
        body: &Node,
        mut visit: impl FnMut(&mut Self, &Node) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        body.children().into_iter().try_for_each(|child| {
            let (spent, child) = (self.level.spent, self.child(body, child)?);
            self.level.spent = spent;
            if child.is_shape() { visit(self, &child) } else { Ok(()) }
        })
    }

    fn child(&mut self, parent: &Node, child: Layers) -> Result<Node, Diagnostic> {
        parent.child(child, &mut self.project, &mut self.level)
    }

    fn leave_out(&mut self, node: &Node, reason: &str) -> Result<(), Diagnostic> {
        self.level.leave_out(node.name(), &node.scope, reason).map_err(|complaint| self.scene.source.error(complaint))
    }
}

/// What the parts of one body or tile share.
struct Template<'a> {
    kind: Kind,
    unasked: Unasked,
    traits: Option<Rc<Traits>>,
    caveats: &'a [Caveat],
}

impl Template<'_> {
    fn add(&self, name: &str, scope: &Rc<Scope>, outline: Outline, level: &mut Level) -> Result<(), Complaint> {
        match outline {
            Ok((figures, _)) if figures.is_empty() => level.leave_out(name, scope, "empty, or of no size"),
            Ok((figures, caveat)) => figures.into_iter().try_for_each(|figure| {
                let (traits, caveats) =
                    (self.traits.clone(), self.caveats.iter().cloned().chain(caveat.map(Caveat::from)));
                let part =
                    Part { kind: self.kind, traits, caveats: caveats.collect(), ..Part::new(name, scope, figure) };
                level.add(part, self.unasked)
            }),
            Err(reason) => level.leave_out(name, scope, &reason),
        }
    }
}

fn is_paddle(node: &Node) -> bool {
    words_of(node).iter().any(|word| PADDLE_WORDS.contains(&word.as_str()))
}

/// A node's name, or its parent's if its own says only what class it is.
fn telling_name(node: &Node) -> &str {
    let says_nothing = |name: &&str| name.starts_with(&node.object.class) || ["", "body", "Body"].contains(name);
    let mut names = node.scope.lineage().take(2).map(|scope| scope.name.as_str());
    names.find(|name| !says_nothing(name)).unwrap_or(node.name())
}

/// The words of its [`telling_name`], in lower case.
fn words_of(node: &Node) -> Vec<String> {
    let letters: Vec<char> = telling_name(node).chars().collect();
    let words =
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()));
    words.filter(|word| word[0].is_alphabetic()).map(|word| String::from_iter(word).to_lowercase()).collect()
}
