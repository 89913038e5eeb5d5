//! Which files to check.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::CliResult;
use crate::files::ascii_start;
use crate::replay::{EXTENSION, Replay};

/// Each file named, and each replay under each folder named, once. A folder that fails is listed with its error.
pub(super) fn replays(paths: &[PathBuf]) -> Vec<(PathBuf, CliResult<()>)> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        if path.is_dir() {
            search(path, &mut found);
        } else {
            found.push((path.clone(), Ok(())));
        }
        if found.len() == before {
            let message = format!("{}: no replay was found in it; make one with `carom record`", path.display());
            found.push((path.clone(), Err(message.into())));
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    found
}

fn search(folder: &Path, found: &mut Vec<(PathBuf, CliResult<()>)>) {
    let mut entries: Vec<_> = match fs::read_dir(folder).and_then(Iterator::collect) {
        Ok(entries) => entries,
        Err(error) => {
            let message = format!("{}: it cannot be searched ({})", folder.display(), error.kind());
            return found.push((folder.into(), Err(message.into())));
        }
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        // A link to a folder is not followed: it could lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, found);
        } else if is_replay(&path) {
            found.push((path, Ok(())));
        }
    }
}

/// By its name, so that a damaged replay is reported, or else by how it starts.
fn is_replay(path: &Path) -> bool {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)) {
        return true;
    }
    path.is_file() && Replay::is_replay(&ascii_start(path))
}
