//! Small levels, whose expected coordinates come from each format's own rules.

mod godot;
mod options;
mod svg;
mod tiled;

use std::path::Path;

use glam::DVec2;

use super::{Imported, Options, import};
use crate::diagnostic::Diagnostic;
use crate::scene::{Reflector, Scene, Shape};

/// Paths and their texts. The first is the level.
type Files<'a> = &'a [(&'a str, &'a str)];

fn try_with(files: Files<'_>, options: &Options) -> Result<Imported, Diagnostic> {
    let mut read = |path: &Path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.to_string()).ok_or_else(|| format!("no {}", path.display()))
    };
    import(Path::new(files[0].0), files[0].1, options, &mut read)
}

#[track_caller]
fn imported_with(files: Files<'_>, options: &Options) -> Imported {
    let imported = try_with(files, options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(Scene::from_toml(&imported.scene.to_toml(), "").as_ref(), Ok(&imported.scene));
    imported
}

#[track_caller]
fn imported(files: Files<'_>) -> Imported {
    imported_with(files, &Options::default())
}

#[track_caller]
fn refusal(files: Files<'_>) -> String {
    format!("{:#}", try_with(files, &Options::default()).err().expect("it is refused"))
}

impl Imported {
    /// Where a point of the scene is in the level, by its `[trace]`.
    fn pixels(&self, point: DVec2) -> DVec2 {
        let trace = self.scene.trace.unwrap();
        trace.origin + point.with_y(-point.y) / trace.scale
    }

    /// Each reflector's name and outline, with its points in the level's pixels.
    fn outlines(&self) -> Vec<String> {
        self.scene.reflectors.iter().map(|one| format!("{}: {}", one.name, self.outline(one))).collect()
    }

    fn outline(&self, reflector: &Reflector) -> String {
        let number = |number: f64| (number * 1000.0).round() / 1000.0 + 0.0;
        let at = |point| format!("{},{}", number(self.pixels(point).x), number(self.pixels(point).y));
        let points = || reflector.points().iter().map(|&point| at(point)).collect::<Vec<_>>().join(" ");
        let outline = match reflector.shape.clone() {
            Shape::Circle { center, radius } => format!("circle {} r {}", at(center), number(radius)),
            Shape::Box { center, size, angle } => {
                format!("box {} {}x{} at {}", at(center), number(size.x), number(size.y), number(angle))
            }
            Shape::Wall { from, to } => {
                format!("{} {} {}", if reflector.one_way { "gate" } else { "wall" }, at(from), at(to))
            }
            Shape::FreePolygon { .. } => format!("polygon {}", points()),
            Shape::Chain { closed, .. } => format!("{} {}", if closed { "loop" } else { "chain" }, points()),
            other => format!("{other:?}"),
        };
        if reflector.thickness > 0.0 { format!("{outline} thick {}", number(reflector.thickness)) } else { outline }
    }

    #[track_caller]
    fn assert_notes(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.notes.iter().any(|note| note.contains(part)), "no {part} in {:#?}", self.notes);
        }
        assert_eq!(self.notes.len(), parts.len(), "{:#?}", self.notes);
    }
}

/// Every fixture, with a few bytes cut out or changed, gives a valid scene or an error.
#[test]
fn damage_never_panics() {
    use rand::{Rng, SeedableRng};
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let pieces = ["", "0", "-", "1e308", "nan", "4294967295", "\"", "[", "<", "é", " "];
    for files in [&[("a.svg", svg::SHAPES)][..], tiled::TEMPLATED, &[("a.tmj", tiled::JSON)], godot::NESTED] {
        for _ in 0..300 {
            let (mut damaged, which) = (files.to_vec(), random.random_range(0..files.len()));
            let mut text = files[which].1.to_owned();
            let digits: Vec<_> = text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at).collect();
            let anywhere = random.random_range(0..text.len());
            let at = if random.random() { digits[anywhere % digits.len()] } else { anywhere };
            text.replace_range(
                at..text.len().min(at + random.random_range(1..3)),
                pieces[random.random_range(0..pieces.len())],
            );
            damaged[which].1 = &text;
            if let Ok(imported) = try_with(&damaged, &Options::default()) {
                assert_eq!(imported.scene.validate(), Ok(()), "{text}");
            }
        }
    }
}
