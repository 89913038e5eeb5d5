//! Importing over an earlier import, and keeping what the user has done to it since.
//!
//! An imported scene starts with a comment that holds a checksum of each of its portions as it was imported. That is
//! enough to tell which side has changed a portion since: the user, the level, or both, which is refused.

use crate::diagnostic::{Complaint, Diagnostic};
use crate::scene::format::to_inline_toml;
use crate::scene::{Keys, Scene, Settings};

const STAMP: &str = "# Imported by carom. To keep your changes when it imports again, it needs these checksums:";
/// Bytes in a scene whose comments and layout can be kept. Its TOML tree takes some eighty times as much.
const MAX_KEPT_LAYOUT: usize = 1 << 21;

/// How many entries a portion of a scene has, and their checksum.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sum(usize, u32);

/// Those of its frame, its other settings, its reflectors, zones, missiles and emitters.
type Sums = [Sum; 6];

/// The file of a scene that has just been imported.
pub(crate) fn stamped(scene: &Scene) -> String {
    with_stamp(scene.to_toml(), sums(scene))
}

/// The file of the scene `new`, which is to replace the file `origin` with the text `old`, and what is kept of that.
pub(crate) fn merged(mut new: Scene, old: &str, origin: &str) -> Result<(String, Vec<&'static str>), Diagnostic> {
    if old.trim().is_empty() {
        return Ok((stamped(&new), Vec::new()));
    }
    let refusal = |why: &str| {
        let problem = format!("{why}, so it will not be written over");
        Complaint::new(problem, "import to another name and carry your changes across, or delete it first")
            .about(origin)
    };
    let (fresh, (stamp, body)) = (sums(&new), split_stamp(old));
    let mut mine = Scene::from_toml(&body, origin).map_err(|_| refusal("it exists and is not a valid scene"))?;
    // With no stamp, it is known to be an import only if it is this one, from before imports named their model.
    let base = stamp.unwrap_or(fresh);
    if stamp.is_none() {
        mine.best_model = mine.best_model.or(new.best_model);
        if sums(&mine) != fresh {
            return Err(refusal("it exists and is not known to be as carom imported it"));
        }
    }
    let conflict = |what: &str| refusal(&format!("you have changed its {what}, and so has the level"));
    let ([mut frame, mut rest], mut kept) = (portions(&new).map(|settings| vec![settings]), Vec::new());
    let [my_frame, my_rest] = portions(&mine).map(|settings| vec![settings]);
    let outcomes = [
        ("arena", merge(&mut frame, my_frame, base[0], fresh[0])),
        ("settings", merge(&mut rest, my_rest, base[1], fresh[1])),
        ("reflectors", merge(&mut new.reflectors, mine.reflectors, base[2], fresh[2])),
        ("zones", merge(&mut new.zones, mine.zones, base[3], fresh[3])),
        ("missiles", merge(&mut new.missiles, mine.missiles, base[4], fresh[4])),
        ("emitters", merge(&mut new.emitters, mine.emitters, base[5], fresh[5])),
    ];
    for (index, (what, is_kept)) in outcomes.into_iter().enumerate() {
        if is_kept.ok_or_else(|| conflict(what))? {
            if index >= 2 && frame[0].trace != mine.trace {
                return Err(refusal(&format!(
                    "the level's origin or scale has changed, which would displace your {what}"
                )));
            }
            kept.push(what);
        }
    }
    kept.extend((!mine.expectations.is_empty()).then_some("[[expect]] entries"));
    let mut settings = Settings { trace: frame[0].trace, expectations: mine.expectations, ..rest.swap_remove(0) };
    settings.arena.size = frame[0].arena.size;
    new.replace_settings(settings);
    new.validate().map_err(|invalid| refusal(&format!("with your changes, {}", invalid.complaint.problem)))?;
    let has_comments =
        toml_parser::Source::new(&body).lex().any(|it| it.kind() == toml_parser::lexer::TokenKind::Comment);
    let text = new.to_toml();
    match text.len().max(body.len()) <= MAX_KEPT_LAYOUT {
        false if has_comments => Err(refusal("it is too large for your comments to be kept")),
        true if has_comments => Ok((with_stamp(new.to_toml_keeping(&body, origin), fresh), kept)),
        _ => Ok((with_stamp(text, fresh), kept)),
    }
}

/// Puts the user's changes to a portion into the `new` one. Says whether there were any, unless the two conflict.
fn merge<T: Keys>(new: &mut Vec<T>, mut mine: Vec<T>, base: Sum, fresh: Sum) -> Option<bool> {
    if *new == mine {
        return Some(false);
    }
    if mine.get(..base.0).is_some_and(|imported| sum(imported) == base) {
        new.extend(mine.drain(base.0..));
        return Some(new.len() > fresh.0);
    }
    (fresh == base).then(|| *new = mine).map(|()| true)
}

/// A scene's frame, which follows from the size of the level, and its other settings but for the user's expectations.
fn portions(scene: &Scene) -> [Settings; 2] {
    let (mut frame, mut rest) = (Settings::blank(), Settings { expectations: Vec::new(), ..scene.settings() });
    std::mem::swap(&mut frame.arena.size, &mut rest.arena.size);
    std::mem::swap(&mut frame.trace, &mut rest.trace);
    [frame, rest]
}

fn sums(scene: &Scene) -> Sums {
    let [frame, rest] = portions(scene).map(|settings| sum(&[settings]));
    [frame, rest, sum(&scene.reflectors), sum(&scene.zones), sum(&scene.missiles), sum(&scene.emitters)]
}

/// Defaults are left out, so that it outlasts the coming of new keys.
fn sum(entries: &[impl Keys]) -> Sum {
    Sum(entries.len(), crc32fast::hash(entries.iter().map(to_inline_toml).collect::<String>().as_bytes()))
}

fn with_stamp(mut text: String, sums: Sums) -> String {
    let sums = sums.map(|Sum(count, crc)| format!("{count}:{crc:x}")).join(" ");
    text.insert_str(0, &format!("{STAMP}\n# {sums}\n\n"));
    text
}

/// The checksums in a file, if it has them, and the rest of it.
fn split_stamp(text: &str) -> (Option<Sums>, String) {
    let read = |word: &str| {
        let (count, crc) = word.split_once(':')?;
        Some(Sum(count.parse().ok()?, u32::from_str_radix(crc, 16).ok()?))
    };
    let split = || {
        let (before, after) = text.split_once(STAMP)?;
        let (line, after) = after.trim_start().strip_prefix('#')?.split_once('\n')?;
        let sums = line.split_whitespace().map(read).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some((Some(sums), [before, after.strip_prefix('\n').unwrap_or(after)].concat()))
    };
    split().unwrap_or_else(|| (None, text.into()))
}
