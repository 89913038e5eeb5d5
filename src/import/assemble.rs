//! Makes a level into a scene: chooses its parts, sizes the arena, and names everything once.

use std::collections::HashMap;

use glam::DVec2;
use wildmatch::WildMatch;

use super::item::Maker;
use super::level::{Level, Part};
use super::mapping::{Mapping, tidy};
use super::notes::{Names, Notes};
use super::properties::Usage;
use crate::diagnostic::{Complaint, quoted};
use crate::geometry::Aabb;
use crate::scene::keys::spells;
use crate::scene::limits::{COORDINATE, MAX_ITEMS, NAME};
use crate::scene::{Arena, Edges, Item, Kind, Reflector, Scene, TraceMapping, Zone};

/// Room for the number that tells namesakes apart.
const SUFFIX_LENGTH: usize = 8;

/// What to import, and how.
pub(crate) struct Options {
    /// The scene's units in a pixel.
    pub scale: f64,
    /// If there are any, only what matches one of these globs is imported.
    pub only: Vec<String>,
    /// What matches one of these globs becomes a zone.
    pub zones: Vec<String>,
}

/// A scene, and how it differs from its source.
pub(crate) struct Imported {
    pub scene: Scene,
    pub notes: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { scale: 1.0, only: Vec::new(), zones: Vec::new() }
    }
}

pub(super) fn assemble(level: &Level, title: &str, options: &Options) -> Result<Imported, Complaint> {
    let (mut notes, mut remarks, mut usage) = (Notes::default(), level.notes.clone(), Usage::default());
    let chosen = choose(level, options, &mut notes, &mut remarks)?;
    let arena = arena(level.page, &chosen);
    let mapping = Mapping { origin: arena.center().map(tidy), scale: options.scale };

    let mut scene = Scene { name: title.chars().take(NAME).collect(), ..level.settings.clone() };
    scene.gravity = mapping.vector(scene.gravity);
    scene.arena = Arena { size: mapping.size(arena.size()), edges: Edges::Open };
    scene.trace = Some(TraceMapping { origin: mapping.origin, scale: mapping.scale, flip_y: true });
    let faults = usage.assign(&mut scene, level.properties.iter(), &["version", "size"], mapping);
    remarks.extend(faults.iter().map(|fault| format!("a property of the level is ignored, since {}", fault.problem)));

    let mut namer = Namer::default();
    for (part, kind) in chosen {
        let Ok(figure) = &part.figure else { continue };
        let mut maker = Maker { part, figure, mapping, arena, caveats: part.caveats.clone() };
        match maker.make(kind, &mut usage).and_then(|item| add(&mut scene, item, &mut namer)) {
            Ok(()) => maker.caveats.iter().for_each(|caveat| notes.approximated(&part.name, caveat)),
            Err(reason) => notes.left_out(&part.name, &reason),
        }
    }
    if usage.unused().next().is_some() {
        let names: Names = usage.unused().collect();
        remarks.push(format!("ignored the properties {names}: they are not keys of what has them"));
    }
    let notes: Vec<_> = notes.lines().chain(remarks).collect();
    if scene.reflectors.len() + scene.zones.len() + scene.missiles.len() + scene.emitters.len() == 0 {
        let remedy = if notes.is_empty() { "check that it has shapes".into() } else { notes.join("; ") };
        return Err(Complaint::new("it has nothing to import", remedy));
    }
    scene.validate().map_err(|invalid| {
        let problem = format!("it makes no valid scene: {}", invalid.complaint.problem);
        Complaint::new(problem, "import part of it with --only, or use another --scale")
    })?;
    Ok(Imported { scene, notes })
}

/// The parts that are to become items, each with its kind. The others are noted.
fn choose<'a>(
    level: &'a Level,
    options: &Options,
    notes: &mut Notes,
    remarks: &mut Vec<String>,
) -> Result<Vec<(&'a Part, Kind)>, Complaint> {
    let [only, zones] =
        [&options.only, &options.zones].map(|globs| globs.iter().map(|glob| Glob::new(glob)).collect::<Vec<_>>());
    for (flag, globs) in [("--only", &only), ("--zones", &zones)] {
        for glob in globs.iter().filter(|glob| !level.parts.iter().any(|part| glob.matches(part))) {
            remarks.push(format!("{flag} {} matches no name, class, layer or group", quoted(glob.text)));
        }
    }
    let mut chosen = Vec::new();
    for part in &level.parts {
        let is_zone = zones.iter().any(|glob| glob.matches(part));
        let is_matched = is_zone || only.iter().any(|glob| glob.matches(part));
        let doubt = part.doubt.filter(|_| !is_matched && part.scope.kind().is_none());
        match &part.figure {
            _ if !is_matched && !only.is_empty() => notes.left_out(&part.name, "not matched by --only"),
            _ if let Some(doubt) = doubt => notes.left_out(&part.name, doubt),
            Err(reason) => notes.left_out(&part.name, reason),
            Ok(figure) if !figure.is_within(COORDINATE.most) => {
                notes.left_out(&part.name, "its coordinates are not finite, or are past the limit of 1e9");
            }
            Ok(_) => chosen.push((part, if is_zone { Kind::Zone } else { kind_of(part) })),
        }
    }
    if chosen.len() > MAX_ITEMS {
        let problem = format!("it has {} shapes, more than a scene's limit of {MAX_ITEMS}", chosen.len());
        return Err(Complaint::new(problem, "import part of it with --only"));
    }
    Ok(chosen)
}

fn kind_of(part: &Part) -> Kind {
    let has_effect = part.scope.all_properties().any(|it| spells(&it.name, "effect") && is_effect(&it.value));
    let own = part.item.as_deref().map_or(Kind::Reflector, Item::kind);
    part.scope.kind().unwrap_or(if has_effect { Kind::Zone } else { own })
}

/// A game may well have an `effect` of its own.
fn is_effect(value: &str) -> bool {
    ["watch", "absorb"].iter().any(|effect| spells(value.trim(), effect))
}

/// The page, grown to hold everything. With no page, there is a margin, so that a lone wall has an arena with an area.
fn arena(page: Aabb, chosen: &[(&Part, Kind)]) -> Aabb {
    let bounds = chosen.iter().filter_map(|&(part, kind)| {
        let figure = part.figure.as_ref().ok()?;
        let thickness = part.scope.all_properties().find(|property| spells(&property.name, "thickness"));
        let thickness = thickness.and_then(|property| property.value.trim().parse::<f64>().ok());
        let skin =
            thickness.filter(|&thickness| thickness < COORDINATE.most).map_or(0.0, |it| (it - figure.thickness) / 2.0);
        Some(if kind == Kind::Zone { figure.enclosing_bounds() } else { figure.bounds().grown(skin.max(0.0)) })
    });
    match bounds.fold(page, Aabb::union) {
        all if all.is_empty() => Aabb::of_size(DVec2::ONE),
        all if page.size().min_element() > 0.0 => all,
        all => all.grown((all.size().max_element() / 20.0).max(1.0)),
    }
}

/// Adds an item under a name of its own, unless a scene may not hold it.
fn add(scene: &mut Scene, mut item: Item, namer: &mut Namer) -> Result<(), String> {
    if let Item::Reflector(Reflector { name, .. }) | Item::Zone(Zone { name, .. }) = &mut item {
        *name = namer.unique(name);
    }
    let push = |scene: &mut Scene, item| match item {
        Item::Reflector(reflector) => scene.reflectors.push(reflector),
        Item::Zone(zone) => scene.zones.push(zone),
        Item::Missile(shot) => scene.missiles.push(shot),
        Item::Emitter(emitter) => scene.emitters.push(emitter),
    };
    let mut alone = Scene { arena: Arena { size: DVec2::ONE, edges: Edges::Open }, ..Scene::default() };
    push(&mut alone, item.clone());
    alone.validate().map_err(|invalid| invalid.complaint.problem)?;
    push(scene, item);
    Ok(())
}

/// For each name that is taken, the last number that was tried after it.
#[derive(Default)]
struct Namer(HashMap<String, usize>);

impl Namer {
    fn unique(&mut self, wanted: &str) -> String {
        let stem: String = wanted.chars().take(NAME - SUFFIX_LENGTH).collect();
        let (mut name, mut number) = (stem.clone(), self.0.get(&stem).copied().unwrap_or(1));
        // Events call the edges `arena`.
        while self.0.contains_key(&name) || name == "arena" {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.0.extend([(name.clone(), 1), (stem, number)]);
        name
    }
}

/// A pattern with `*` and `?`, in which letter case does not matter.
struct Glob<'a> {
    text: &'a str,
    pattern: WildMatch,
}

impl<'a> Glob<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, pattern: WildMatch::new_case_insensitive(text) }
    }

    /// By its name, or by the name or a class of anything that holds it.
    fn matches(&self, part: &Part) -> bool {
        let names = part.scope.lineage().map(|scope| &scope.name).filter(|name| !name.is_empty());
        [&part.name].into_iter().chain(names).chain(part.scope.all_classes()).any(|name| self.pattern.matches(name))
    }
}
