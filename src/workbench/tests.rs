//! The workbench driven as a window would drive it.

mod comparison;
mod editing;
mod files;
mod hand;
mod import;
mod incidents;
mod machines;
mod models;
mod nothing_is_lost;
mod refusals;
mod reloading;
mod replays_and_links;
mod tidiness;
mod time;
mod wiring;

use glam::DVec2;
use proptest::prelude::*;

use super::*;
use crate::editor::{PaletteItem, Snap};
use crate::gallery;
use crate::replay::Replay;
use crate::scene::{Reflector, Shape};
use crate::study::{Trace, TraceOptions};

const LOG: &str = include_str!("../../examples/shield.csv");
const RULE: &str = include_str!("../../examples/push_out.rhai");
const PIXEL: f64 = 0.025;
const GRID: Snap = Snap { step: 0.5, degrees: 15.0 };

fn at(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(5);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Circles `a`, `b` and `c`, at x = -6, 0 and 6.
fn three_circles() -> Scene {
    let circle = |(name, x)| Reflector::new(name, Shape::Circle { center: at(x, 0.0), radius: 1.0 });
    Scene { reflectors: [("a", -6.0), ("b", 0.0), ("c", 6.0)].map(circle).into(), ..Scene::default() }
}

fn open_on(host: &MemoryHost, source: Source) -> Workbench {
    let mut bench = Workbench::new(source.into(), Box::new(host.clone()));
    bench.catch_up();
    bench
}

fn bench_with(scene: Scene) -> Workbench {
    open_on(&MemoryHost::default(), Source::unsaved(scene))
}

/// A window that starts with no file named.
fn resumed(host: &MemoryHost) -> Workbench {
    open_on(host, Source::Resume(Box::new(Source::Bundled(gallery::DEMO))))
}

fn file(name: &str, text: &str) -> OpenedFile {
    OpenedFile { path: name.into(), text: Ok(text.into()) }
}

/// The example's log, of one shot that bounces off a shield, as a pinned replay's text.
fn pinned_log() -> String {
    let scene = Scene::from_toml(include_str!("../../examples/shield.toml"), "shield").unwrap();
    let options = TraceOptions { origin: at(320.0, 180.0), flip_y: true, ..TraceOptions::of(&scene) };
    Replay::pin(scene, &Trace::parse(LOG, "shield.csv", options).unwrap(), u64::MAX).unwrap().to_string()
}

fn names(scene: &Scene) -> Vec<&str> {
    scene.reflectors.iter().map(|reflector| reflector.name.as_str()).collect()
}

impl Workbench {
    fn catch_up(&mut self) {
        self.advance(0.0, &mut || true, &mut ());
        assert_eq!((self.world().tick(), self.progress()), (self.tick(), None));
    }

    fn run_for(&mut self, ticks: u64) {
        self.catch_up();
        for _ in 0..ticks {
            self.scrub_to(self.tick() + 1);
        }
    }

    fn scrub_to(&mut self, tick: u64) {
        self.seek(tick);
        self.catch_up();
    }

    fn shoot(&mut self) {
        self.fire(Shot::new(at(-10.0, 0.3), at(30.0, 1.0))).unwrap();
        self.catch_up();
    }

    fn shots(&self) -> usize {
        self.play().actions.iter().filter(|(_, action)| matches!(action, Action::Fire(_))).count()
    }

    /// All that it has had to tell since the last call.
    fn news(&mut self) -> String {
        let news = |message| if let Message::News(news) = message { Some(news) } else { None };
        self.take_messages().into_iter().filter_map(news).collect()
    }

    fn click(&mut self, point: DVec2) -> ItemId {
        let id = self.pick(point, 0.1, true).unwrap();
        self.select([id]);
        id
    }

    fn delete_at(&mut self, point: DVec2) {
        self.click(point);
        self.delete().unwrap();
        self.finish_step();
    }

    /// Carries a drag through `path`, and lets go. Returns the last figures shown.
    fn drag_along(&mut self, drag: Drag, path: &[DVec2], snap: Snap) -> String {
        let figures = path.iter().filter_map(|&to| drag.follow(self, to, snap).ok()).last();
        drag.finish(self).unwrap();
        self.finish_step();
        figures.unwrap_or_default()
    }

    fn place(&mut self, piece: PaletteItem, from: DVec2, to: DVec2) {
        let drag = Drag::placing(self, piece, from, GRID).unwrap();
        self.drag_along(drag, &[from.midpoint(to), to], GRID);
    }
}
