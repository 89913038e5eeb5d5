//! What a run offers between boards. Each offer is a fragment of a scene, in `assets/run.toml`.

use std::sync::{LazyLock, OnceLock};

use glam::DVec2;
use toml_edit::{DocumentMut, Item, Table, TableLike};
use wildmatch::WildMatch;

use crate::gallery::{self, Bundled};
use crate::game::cascade::Rules;
use crate::scene::keys::{Key, Keys, Value, Visitor};
use crate::scene::{Reflector, Scene};

/// The names of the parts of a piece that go where it is put start with this.
const PLACED: &str = "piece-";
/// The keys of an offer that are not a scene's.
const OWN_KEYS: [&str; 7] = ["name", "about", "reach", "ball", "change", "rules", "picture"];
const TESTED: &str = "the tests lay every offer over a board";

pub(super) static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::read(include_str!("../../../../assets/run.toml")));

pub(super) struct Catalogue {
    /// The score to reach on each board.
    pub targets: Vec<u64>,
    /// How many times in a run a missed board may be played again.
    pub retries: u32,
    /// The boards that a run draws from, each with its scene once that has been read.
    pub boards: Vec<(&'static Bundled, OnceLock<Scene>)>,
    /// What every run starts with.
    pub start: Offer,
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub name: String,
    pub about: String,
    /// For a piece, the radius of the room that it takes. `None` is a lasting change.
    pub reach: Option<f64>,
    /// Its table, with `@` for the number of a copy.
    source: String,
    picture: OnceLock<Scene>,
}

impl Catalogue {
    fn read(text: &str) -> Self {
        let file: DocumentMut = text.parse().expect(TESTED);
        let offers = file["offer"].as_array_of_tables().expect(TESTED).iter().map(Offer::read).collect();
        let targets = Vec::<u32>::read(&file["targets"]).expect(TESTED).into_iter().map(u64::from).collect();
        let names = Vec::<String>::read(&file["boards"]).expect(TESTED);
        let boards = names.iter().map(|name| (gallery::find(name).expect(TESTED), OnceLock::new())).collect();
        let (retries, start) = (u32::read(&file["retries"]), file["start"].as_table().map(Offer::read));
        Self { targets, retries: retries.expect(TESTED), boards, start: start.expect(TESTED), offers }
    }
}

impl Offer {
    pub fn all() -> &'static [Self] {
        &CATALOGUE.offers
    }

    fn read(table: &Table) -> Self {
        let text = |key| table.get(key).and_then(Item::as_str).unwrap_or_default().to_owned();
        let reach = table.get("reach").map(|reach| f64::read(reach).expect(TESTED));
        Self { name: text("name"), about: text("about"), reach, source: table.to_string(), picture: OnceLock::new() }
    }

    /// What its card shows: a piece itself, about the origin, or else a picture.
    pub fn picture(&self) -> &Scene {
        self.picture.get_or_init(|| {
            let (mut scene, table) = (Scene::default(), self.copy(0));
            lay(&mut scene, table.as_table(), &OWN_KEYS);
            scene.zones.retain(|zone| zone.name.starts_with(PLACED));
            scene.reflectors.extend(entries(table.get("picture")).map(new_entry::<Reflector>));
            scene
        })
    }

    pub(super) fn amend(&self, rules: &mut Rules) {
        entries(self.copy(0).get("rules")).for_each(|keys| lay(rules, keys, &[]));
    }

    /// Lays it over a board that has its gun. A piece goes to `place`, with `number` in its names.
    pub(super) fn apply(&self, scene: &mut Scene, number: usize, place: DVec2) {
        let table = self.copy(number);
        let firsts = (scene.reflectors.len(), scene.zones.len(), scene.controls.len());
        lay(scene, table.as_table(), &OWN_KEYS);
        entries(table.get("ball")).for_each(|keys| lay(&mut scene.emitters[0], keys, &[]));
        for change in entries(table.get("change")) {
            let names = WildMatch::new(change.get("of").and_then(Item::as_str).expect(TESTED));
            scene.reflectors.iter_mut().filter(|it| names.matches(&it.name)).for_each(|it| lay(it, change, &["of"]));
        }
        let side = if place.x > 0.0 { -1.0 } else { 1.0 };
        let carry = |name: &str| {
            let shift = if name.starts_with(PLACED) { place } else { DVec2::ZERO };
            move |point: DVec2| point.with_x(side * point.x) + shift
        };
        for reflector in &mut scene.reflectors[firsts.0..] {
            reflector.transform(&carry(&reflector.name), &|angle| angle);
            reflector.spin *= side;
        }
        scene.zones[firsts.1..].iter_mut().for_each(|zone| zone.center = carry(&zone.name)(zone.center));
        scene.controls[firsts.2..].iter_mut().for_each(|control| control.turn *= side);
    }

    fn copy(&self, number: usize) -> DocumentMut {
        self.source.replace('@', &number.to_string()).parse().expect(TESTED)
    }
}

/// Gives `onto` the keys that `table` has, but for those `apart`. It keeps its other keys, and its lists grow.
fn lay(onto: &mut impl Keys, table: &dyn TableLike, apart: &[&str]) {
    let mut overlay = Overlay { table, apart, used: apart.iter().filter(|key| table.contains_key(key)).count() };
    onto.keys(&mut overlay);
    assert_eq!(overlay.used, table.len(), "{TESTED}, but a key is unknown in {:?}", table.get_values());
}

fn new_entry<T: Keys>(table: &dyn TableLike) -> T {
    let mut entry = T::blank();
    lay(&mut entry, table, &[]);
    entry
}

/// The tables of a list, or a lone one.
fn entries(item: Option<&Item>) -> impl Iterator<Item = &dyn TableLike> {
    let listed = item.and_then(Item::as_array).into_iter().flatten();
    listed.map(|entry| entry.as_inline_table().expect(TESTED) as _).chain(item.and_then(Item::as_table_like))
}

struct Overlay<'a> {
    table: &'a dyn TableLike,
    apart: &'a [&'a str],
    /// How many of the table's keys have been accounted for.
    used: usize,
}

impl<'a> Overlay<'a> {
    fn take(&mut self, name: &str) -> Option<&'a Item> {
        self.table.get(name).filter(|_| !self.apart.contains(&name)).inspect(|_| self.used += 1)
    }
}

impl Visitor for Overlay<'_> {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V) {
        if let Some(item) = self.take(key.name) {
            *value = V::read(item).and_then(|read| read.check(key.limit).map(|()| read)).expect(TESTED);
        }
    }

    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, _about: &'static str) {
        entries(self.take(name)).for_each(|keys| lay(table.get_or_insert_with(T::blank), keys, &[]));
    }

    fn list<T: Keys>(&mut self, name: &'static str, list: &mut Vec<T>, _about: &'static str) {
        list.extend(entries(self.take(name)).map(new_entry));
    }

    fn finds(&self, name: &str) -> bool {
        self.table.contains_key(name)
    }
}
