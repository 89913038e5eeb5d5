//! Finds replays in folders, and the log that goes with a file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::CliResult;
use crate::files::text_start;
use crate::replay::{EXTENSION, Replay};

pub(super) const LOG_EXTENSIONS: [&str; 7] = ["csv", "tsv", "log", "txt", "jsonl", "ndjson", "json"];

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
    path.is_file() && Replay::is_replay(&text_start(path))
}

/// What `--trace` names.
#[derive(Clone, Copy)]
pub(super) enum Logs<'a> {
    One(&'a Path),
    /// It holds a log of the same name for each file.
    Folder(&'a Path),
}

impl<'a> Logs<'a> {
    /// `files` is how many files need a log.
    pub fn new(path: Option<&'a Path>, files: usize) -> CliResult<Option<Self>> {
        match path {
            Some(path) if path.is_dir() => Ok(Some(Self::Folder(path))),
            Some(path) if files > 1 => {
                Err(format!("{}: {files} files need a log each; give --trace a folder that holds them", path.display())
                    .into())
            }
            _ => Ok(path.map(Self::One)),
        }
    }

    /// The log of the file that has the relative path `name`, if there is one.
    pub fn find(self, name: &Path) -> CliResult<Option<PathBuf>> {
        let folder = match self {
            Self::One(log) => return Ok(Some(log.into())),
            Self::Folder(folder) => folder,
        };
        let candidates = LOG_EXTENSIONS.iter().map(|extension| folder.join(name).with_extension(extension));
        let mut found = candidates.filter(|path| path.is_file());
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => {
                Err(format!("{} and {} could both be the log; remove one", one.display(), other.display()).into())
            }
            (log, _) => Ok(log),
        }
    }

    pub fn required(self, name: &Path) -> CliResult<PathBuf> {
        let (Self::One(place) | Self::Folder(place)) = self;
        let usual = place.join(name).with_extension(LOG_EXTENSIONS[0]);
        self.find(name)?
            .ok_or_else(|| format!("{}: it has no log; write one as {}", name.display(), usual.display()).into())
    }
}
