//! What to import, and as what.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::scope::Scope;
use crate::diagnostic::quoted;
use crate::scene::Kind;

/// What to import, and how.
pub(crate) struct Options {
    /// The scene's units in a pixel.
    pub scale: f64,
    /// If there are any, only what matches one of these or of the other globs is imported.
    pub only: Vec<String>,
    /// What matches one of these globs becomes a zone.
    pub zones: Vec<String>,
    /// What matches one of these, and is neither a zone by them nor the ball, becomes a reflector.
    pub reflectors: Vec<String>,
    /// The Godot scene of the ball that the game spawns.
    pub ball: Option<PathBuf>,
    /// Lists the files under a folder, to find a Godot resource that has been moved.
    pub list: fn(&Path) -> Box<dyn Iterator<Item = PathBuf>>,
}

impl Default for Options {
    fn default() -> Self {
        let (only, zones, reflectors, ball) = Default::default();
        Self { scale: 1.0, only, zones, reflectors, ball, list: crate::files::all_under }
    }
}

/// The globs of some [`Options`], ready to match.
pub(super) struct Selection {
    only: Vec<Glob>,
    zones: Vec<Glob>,
    reflectors: Vec<Glob>,
}

/// A pattern with `*` and `?`, in which letter case does not matter.
struct Glob {
    text: String,
    pattern: WildMatch,
    has_matched: Cell<bool>,
}

impl Selection {
    pub fn new(options: &Options) -> Self {
        let glob = |text: &String| Glob {
            text: text.clone(),
            pattern: WildMatch::new_case_insensitive(text),
            has_matched: false.into(),
        };
        let [only, zones, reflectors] =
            [&options.only, &options.zones, &options.reflectors].map(|texts| texts.iter().map(glob).collect());
        Self { only, zones, reflectors }
    }

    /// The kind of item that the globs make of a thing.
    pub fn kind(&self, name: &str, scope: &Scope) -> Option<Kind> {
        match (any_matches(&self.zones, name, scope), any_matches(&self.reflectors, name, scope)) {
            (true, _) => Some(Kind::Zone),
            (_, is_reflector) => is_reflector.then_some(Kind::Reflector),
        }
    }

    /// Whether `--only` matches a thing; `None` if it was not given.
    pub fn only_matches(&self, name: &str, scope: &Scope) -> Option<bool> {
        (!self.only.is_empty()).then(|| any_matches(&self.only, name, scope))
    }

    /// A note for each glob that has matched nothing.
    pub fn idle(&self) -> impl Iterator<Item = String> {
        let flags = [("--only", &self.only), ("--zones", &self.zones), ("--reflectors", &self.reflectors)];
        flags.into_iter().flat_map(|(flag, globs)| {
            let idle = globs.iter().filter(|glob| !glob.has_matched.get());
            idle.map(move |glob| format!("{flag} {} matches no name, class, layer or group", quoted(&glob.text)))
        })
    }
}

/// By its name, or by the name or a class of anything that holds it. Every glob is tried, so that each is seen to match.
fn any_matches(globs: &[Glob], name: &str, scope: &Scope) -> bool {
    let names = || {
        let holders = scope.lineage().map(|scope| &scope.name).chain(scope.all_classes()).map(String::as_str);
        holders.chain([name]).filter(|name| !name.is_empty())
    };
    let matching = globs.iter().filter(|glob| names().any(|name| glob.pattern.matches(name)));
    matching.map(|glob| glob.has_matched.set(true)).count() > 0
}
