//! The project that a scene is in: its settings, and its other files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::DVec2;

use super::object::{File, Object};
use super::syntax::Value;
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::import::source::{ReadFile, Referred, Source, join};

/// How many folders above a scene are searched for `project.godot`.
const MAX_CLIMB: usize = 16;

pub(super) struct Project<'a> {
    read: ReadFile<'a>,
    /// What `res://` may stand for: the folder of `project.godot` or, without one, any above the scene.
    roots: Vec<PathBuf>,
    settings: Option<Rc<File>>,
    is_godot_3: bool,
    files: HashMap<PathBuf, Referred<Rc<File>>>,
    /// By what follows `res://`, since each of many instances would otherwise search the roots.
    found: HashMap<String, Referred<Rc<File>>>,
}

impl<'a> Project<'a> {
    pub fn around(scene: &Rc<File>, read: ReadFile<'a>) -> Result<Self, Diagnostic> {
        let above = |folder: &PathBuf| (!folder.has_root() || folder.parent().is_some()).then(|| join(folder, ".."));
        let mut roots: Vec<_> =
            std::iter::successors(Some(scene.source.neighbour("")), above).take(MAX_CLIMB).collect();
        let settings = roots.iter().find_map(|folder| Source::read(folder.join("project.godot"), read).ok());
        if let Some(settings) = &settings {
            roots = vec![settings.neighbour("")];
        }
        let settings = settings.map(File::parse).transpose()?.map(Rc::new);
        let files = HashMap::from([(join(Path::new(""), &scene.source.path.to_string_lossy()), Ok(scene.clone()))]);
        Ok(Self { read, roots, settings, is_godot_3: scene.is_godot_3(), files, found: HashMap::new() })
    }

    pub fn has_settings(&self) -> bool {
        self.settings.is_some()
    }

    pub fn viewport(&self) -> Result<DVec2, Diagnostic> {
        let (prefix, default) = if self.is_godot_3 { ("", [1024.0, 600.0]) } else { ("viewport_", [1152.0, 648.0]) };
        let side = |name, default| self.section("display").number(&format!("window/size/{prefix}{name}"), default);
        Ok(DVec2::new(side("width", default[0])?, side("height", default[1])?))
    }

    pub fn tick_rate(&self) -> Result<f64, Diagnostic> {
        let key = if self.is_godot_3 { "common/physics_fps" } else { "common/physics_ticks_per_second" };
        self.section("physics").number(key, 60.0)
    }

    pub fn gravity(&self) -> Result<DVec2, Diagnostic> {
        let physics = self.section("physics");
        let strength = physics.number("2d/default_gravity", if self.is_godot_3 { 98.0 } else { 980.0 })?;
        Ok(physics.vector("2d/default_gravity_vector", DVec2::Y)? * strength)
    }

    pub fn damping(&self) -> Result<f64, Diagnostic> {
        self.section("physics").number("2d/default_linear_damp", 0.1)
    }

    fn section(&self, tag: &str) -> Object {
        let in_file =
            |file: &Rc<File>| Some(Object::new(None, file, file.sections.iter().position(|one| one.tag == tag)?));
        self.settings.as_ref().and_then(in_file).unwrap_or_default()
    }

    /// The resource that is the property `key` of an object, if it has one.
    pub fn resource_of(&mut self, object: &Object, key: &str) -> Result<Option<Referred<Object>>, Diagnostic> {
        object.find(key).map_or(Ok(None), |(file, reference)| self.resource(file, reference))
    }

    /// The resource that a value in `file` stands for; `None` for `null`.
    pub fn resource(&mut self, file: &Rc<File>, reference: &Value) -> Result<Option<Referred<Object>>, Diagnostic> {
        if matches!(reference, Value::Word(_)) {
            return Ok(None);
        }
        let inner = file.declaration(reference).filter(|&index| file.sections[index].tag == "sub_resource");
        Ok(Some(match inner {
            Some(index) => Ok(Object::new(file.sections[index].attribute("type"), file, index)),
            None => self.external(file, reference)?.map(|file| {
                let main = file.sections.iter().position(|section| section.tag == "resource");
                Object::new(file.header().and_then(|header| header.attribute("type")), &file, main.unwrap_or(0))
            }),
        }))
    }

    /// The file that an `ExtResource` in `file` stands for.
    pub fn external(&mut self, file: &File, reference: &Value) -> Result<Referred<Rc<File>>, Diagnostic> {
        let Some(path) = file.declaration(reference).and_then(|index| file.sections[index].attribute("path")) else {
            return Ok(Err(format!(
                "{} declares no resource {}",
                file.source.path.display(),
                quoted(&reference.typed())
            )));
        };
        if !(path.ends_with(".tscn") || path.ends_with(".tres") || path.ends_with(".escn")) {
            return Ok(Err(format!("{} is not a text file of Godot's; save it as .tscn or .tres", quoted(&path))));
        }
        let Some(within) = path.strip_prefix("res://") else {
            return self.first_of(vec![file.source.neighbour(&path)]);
        };
        if !self.found.contains_key(within) {
            let found = self.first_of(self.roots.iter().map(|root| join(root, within)).collect())?;
            self.found.insert(within.into(), found);
        }
        Ok(self.found[within].clone())
    }

    fn first_of(&mut self, candidates: Vec<PathBuf>) -> Result<Referred<Rc<File>>, Diagnostic> {
        let mut first_failure = None;
        for candidate in candidates {
            match self.file(candidate)? {
                Ok(file) => return Ok(Ok(file)),
                Err(why) => first_failure = first_failure.or(Some(why)),
            }
        }
        Ok(Err(format!("a file that it needs is missing: {}", first_failure.unwrap_or_default())))
    }

    fn file(&mut self, path: PathBuf) -> Result<Referred<Rc<File>>, Diagnostic> {
        if !self.files.contains_key(&path) {
            let file = match Source::read(path.clone(), self.read) {
                Ok(source) => Ok(parse_resource(source)?),
                Err(why) => Err(why),
            };
            self.files.insert(path.clone(), file);
        }
        Ok(self.files[&path].clone())
    }
}

/// Parses a scene or a resource of Godot 3 or 4.
pub(super) fn parse_resource(source: Source) -> Result<Rc<File>, Diagnostic> {
    let file = File::parse(source)?;
    let complaint = match file.format() {
        Some(2.0..) => return Ok(file.into()),
        Some(_) => Complaint::new("it is from Godot 2 or earlier", "save it again from Godot 3 or 4"),
        None => Complaint::new("it does not start with [gd_scene format=...]", "check that it is the right file"),
    };
    Err(file.source.error_on_line(complaint, 1, 1))
}
