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
/// How many of a project's files are searched for a resource that has been moved.
const MAX_SEARCHED: usize = 100_000;

/// Lists the files under a folder.
type ListFiles = fn(&Path) -> Box<dyn Iterator<Item = PathBuf>>;

pub(super) struct Project<'a> {
    read: ReadFile<'a>,
    list: ListFiles,
    /// What `res://` may stand for: the folder of `project.godot` or, without one, any above the scene.
    roots: Vec<PathBuf>,
    settings: Option<Rc<File>>,
    is_godot_3: bool,
    files: HashMap<PathBuf, Referred<Rc<File>>>,
    /// By the file and section that refer to them, since each of many instances would otherwise search again.
    found: HashMap<(*const File, usize), Referred<Rc<File>>>,
    /// The project's scenes and resources by `uid`, once any has been looked for.
    uids: Option<HashMap<String, PathBuf>>,
}

impl<'a> Project<'a> {
    pub fn around(scene: &Rc<File>, read: ReadFile<'a>, list: ListFiles) -> Result<Self, Diagnostic> {
        let above = |folder: &PathBuf| (!folder.has_root() || folder.parent().is_some()).then(|| join(folder, ".."));
        let mut roots: Vec<_> =
            std::iter::successors(Some(scene.source.neighbour("")), above).take(MAX_CLIMB).collect();
        let settings = roots.iter().find_map(|folder| Source::read(folder.join("project.godot"), read).ok());
        if let Some(settings) = &settings {
            roots = vec![settings.neighbour("")];
        }
        let settings = settings.map(File::parse).transpose()?.map(Rc::new);
        let files = HashMap::from([(join(Path::new(""), &scene.source.path.to_string_lossy()), Ok(scene.clone()))]);
        Ok(Self {
            read,
            list,
            roots,
            settings,
            is_godot_3: scene.is_godot_3(),
            files,
            found: HashMap::new(),
            uids: None,
        })
    }

    /// What is unknown of its settings, or cannot be carried over.
    pub fn remarks(&self) -> impl Iterator<Item = String> + use<> {
        let unset =
            "no project.godot could be read, so the viewport, tick rate, gravity and damping are Godot's defaults";
        let engine = self.section("physics").find("2d/physics_engine").map(|(_, name)| name.typed().into_owned());
        let other = engine.filter(|name| name != "DEFAULT" && !name.starts_with("GodotPhysics"));
        let other = other.map(|name| {
            format!("it runs on {}, but materials are combined as Godot's own physics does", quoted(&name))
        });
        self.settings.is_none().then(|| unset.into()).into_iter().chain(other)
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

    /// The default `linear` or `angular` damping.
    pub fn damping(&self, kind: &str, default: f64) -> Result<f64, Diagnostic> {
        self.section("physics").number(&format!("2d/default_{kind}_damp"), default)
    }

    fn section(&self, tag: &str) -> Object {
        let in_file =
            |file: &Rc<File>| Some(Object::new(None, file, file.sections().position(|one| one.tag() == tag)?));
        self.settings.as_ref().and_then(in_file).unwrap_or_default()
    }

    /// The scene that a user names, by its path or by one that starts with `res://`.
    pub fn scene_at(&mut self, path: &Path) -> Result<Rc<File>, Diagnostic> {
        let (typed, help) = (path.to_string_lossy(), "give --ball the .tscn file of the ball");
        let candidates = self.candidates(&typed, join(Path::new(""), &typed));
        self.first_of(candidates)?.map_err(|why| Complaint::new(why, help).about(&typed))
    }

    /// The resource that is the property `key` of an object, if it has one.
    pub fn resource_of(&mut self, object: &Object, key: &str) -> Result<Option<Referred<Object>>, Diagnostic> {
        object.find(key).map_or(Ok(None), |(file, reference)| self.resource(file, reference))
    }

    /// The resource that a value in `file` stands for; `None` for `null`.
    pub fn resource(&mut self, file: &Rc<File>, reference: Value<'_>) -> Result<Option<Referred<Object>>, Diagnostic> {
        if !reference.has_parts() {
            return Ok(None);
        }
        let inner = file.declaration(reference).filter(|&index| file.section(index).tag() == "sub_resource");
        Ok(Some(match inner {
            Some(index) => Ok(Object::new(file.section(index).label("type"), file, index)),
            None => self.external(file, reference)?.map(|file| {
                let main = file.sections().position(|section| section.tag() == "resource");
                Object::new(file.label("type"), &file, main.unwrap_or(0))
            }),
        }))
    }

    /// The file that an `ExtResource` in `file` stands for.
    pub fn external(&mut self, file: &Rc<File>, reference: Value<'_>) -> Result<Referred<Rc<File>>, Diagnostic> {
        let Some(index) = file.declaration(reference) else {
            let (origin, reference) = (file.source.path.display(), quoted(&reference.typed()));
            return Ok(Err(format!("{origin} declares no resource {reference}")));
        };
        let key = (Rc::as_ptr(file), index);
        if !self.found.contains_key(&key) {
            let found = self.declared(file, index)?.map_err(|why| format!("a file that it needs is missing: {why}"));
            self.found.insert(key, found);
        }
        Ok(self.found[&key].clone())
    }

    /// The file of an `ext_resource` section. As in Godot, its `uid` comes before its path.
    fn declared(&mut self, file: &File, index: usize) -> Result<Referred<Rc<File>>, Diagnostic> {
        let (path, uid) = (file.section(index).label("path").unwrap_or_default(), file.section(index).label("uid"));
        let uid = uid.or_else(|| path.starts_with("uid://").then(|| path.clone()));
        let by_path = match is_text_resource(Path::new(&*path)) {
            true => self.first_of(self.candidates(&path, file.source.neighbour(&path)))?,
            false => Err(format!("{} is not a text file of Godot's; save it as .tscn or .tres", quoted(&path))),
        };
        let moved = uid.filter(|uid| !by_path.as_ref().is_ok_and(|found| found.label("uid").as_ref() == Some(uid)));
        match moved.and_then(|uid| self.path_of(&uid)) {
            Some(path) => self.file(path),
            None => Ok(by_path),
        }
    }

    /// Where `path` may be if it starts with `res://`, and otherwise `plain`.
    fn candidates(&self, path: &str, plain: PathBuf) -> Vec<PathBuf> {
        let in_roots = |within| self.roots.iter().map(|root| join(root, within)).collect();
        path.strip_prefix("res://").map_or_else(|| vec![plain], in_roots)
    }

    fn path_of(&mut self, uid: &str) -> Option<PathBuf> {
        let uids = self.uids.get_or_insert_with(|| {
            let files = (self.list)(&self.roots[0]).take(MAX_SEARCHED).filter(|path| is_text_resource(path));
            let with_uid = |path: PathBuf| {
                let path = join(Path::new(""), &path.to_string_lossy());
                let text = (self.read)(&path).ok()?;
                let (_, rest) = text.trim_start().lines().next()?.split_once(" uid=\"")?;
                Some((rest.split('"').next()?.to_owned(), path))
            };
            files.filter_map(with_uid).collect()
        });
        uids.get(uid).cloned()
    }

    fn first_of(&mut self, candidates: Vec<PathBuf>) -> Result<Referred<Rc<File>>, Diagnostic> {
        let mut first_failure = None;
        for candidate in candidates {
            match self.file(candidate)? {
                Ok(file) => return Ok(Ok(file)),
                Err(why) => first_failure = first_failure.or(Some(why)),
            }
        }
        Ok(Err(first_failure.unwrap_or_default()))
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

fn is_text_resource(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["tscn", "tres", "escn"].iter().any(|text| extension == *text))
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
