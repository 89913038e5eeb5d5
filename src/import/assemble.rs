//! Makes a level into a scene: sizes the arena, makes an item of each part, and names everything once.

use std::collections::HashMap;

use glam::DVec2;

use super::item::Maker;
use super::level::{Level, Part};
use super::mapping::{Mapping, tidy};
use super::notes::Names;
use super::properties::Usage;
use crate::diagnostic::Complaint;
use crate::geometry::Aabb;
use crate::scene::keys::spells;
use crate::scene::limits::{COORDINATE, NAME};
use crate::scene::{Arena, Choice, Edges, Item, Kind, Physics, Reflector, Scene, TraceMapping, Zone};

/// Room for the number that tells namesakes apart.
const SUFFIX_LENGTH: usize = 8;
/// How many parts are made between two handovers of memory from the parts to the items.
const BATCH: usize = 1 << 14;

/// A scene, and how it differs from its source.
pub(crate) struct Imported {
    pub scene: Scene,
    pub notes: Vec<String>,
}

/// `scale` is the scene's units in a pixel.
pub(super) fn assemble(level: Level, title: &str, scale: f64) -> Result<Imported, Complaint> {
    let Level { page, settings, properties, mut parts, mut notes, selection, .. } = level;
    selection.idle().for_each(|remark| notes.remark(remark));
    let (arena, mut usage) = (arena(page, &parts), Usage::default());
    let mapping = Mapping { origin: arena.center().map(tidy), scale };

    let mut scene = Scene { name: title.chars().take(NAME).collect(), best_model: Some(Physics::Swept), ..settings };
    scene.gravity = mapping.vector(scene.gravity);
    scene.arena = Arena { size: mapping.size(arena.size()), edges: Edges::Open };
    scene.trace = Some(TraceMapping { origin: mapping.origin, scale, flip_y: true });
    for fault in usage.assign(&mut scene, properties.iter(), &["version", "size"], mapping) {
        notes.remark(format!("a property of the level is ignored, since {}", fault.problem));
    }

    let mut namer = Namer::default();
    while !parts.is_empty() {
        let batch: Vec<_> = parts.drain(..parts.len().min(BATCH)).collect();
        parts.shrink_to_fit();
        scene.reflectors.reserve_exact(batch.iter().filter(|part| part.kind == Kind::Reflector).count());
        for part in batch {
            let mut maker = Maker { part: &part, mapping, arena, caveats: part.caveats.to_vec() };
            match maker.make(&mut usage).and_then(|item| add(&mut scene, item, &mut namer)) {
                Ok(()) => maker.caveats.iter().for_each(|caveat| notes.approximated(&part.name, caveat)),
                Err(reason) => notes.left_out(&part.name, &reason),
            }
        }
    }
    if usage.unused().next().is_some() {
        let names: Names = usage.unused().collect();
        notes.remark(format!("ignored the properties {names}: they are not keys of what has them"));
    }
    let notes = notes.lines();
    if Kind::CHOICES.iter().all(|&(_, kind)| scene.count(kind) == 0) {
        let remedy = if notes.is_empty() { "check that it has shapes".into() } else { notes.join("; ") };
        return Err(Complaint::new("it has nothing to import", remedy));
    }
    scene.validate().map_err(|invalid| {
        let problem = format!("it makes no valid scene: {}", invalid.complaint.problem);
        Complaint::new(problem, "import part of it with --only, or use another --scale")
    })?;
    Ok(Imported { scene, notes })
}

/// The page, grown to hold everything. With no page, there is a margin, so that a lone wall has an arena with an area.
fn arena(page: Aabb, parts: &[Part]) -> Aabb {
    let bounds = parts.iter().map(|Part { figure, scope, kind, .. }| {
        let thickness = scope.all_properties().find(|property| spells(&property.name, "thickness"));
        let thickness = thickness.and_then(|property| property.value.trim().parse::<f64>().ok());
        let skin =
            thickness.filter(|&thickness| thickness < COORDINATE.most).map_or(0.0, |it| (it - figure.thickness) / 2.0);
        if *kind == Kind::Zone { figure.enclosing_bounds() } else { figure.bounds().grown(skin.max(0.0)) }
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
