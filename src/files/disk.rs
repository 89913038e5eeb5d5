//! The file system, where there is one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::{decode, too_large};
use crate::diagnostic::{Complaint, Diagnostic};

/// The [decoded](decode) text of a file, or of standard input if `path` is `-`.
pub(crate) fn read_text(path: &Path, max_bytes: usize) -> Result<String, Diagnostic> {
    let origin = path.display().to_string();
    let failed = |error| failure("read", &error).about(&origin);
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > max_bytes as u64 {
            return Err(too_large(&origin, max_bytes));
        }
        Box::new(file)
    };
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    decode(bytes, &origin, max_bytes)
}

/// The ASCII characters in a file's first pages, which tell its kind in any encoding. Empty if it cannot be read.
pub(crate) fn ascii_start(path: &Path) -> String {
    const START_BYTES: u64 = 1 << 16;
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes));
    bytes.into_iter().filter(|byte| (1..=0x7f).contains(byte)).map(char::from).collect()
}

/// Replaces a file in one step: a full disk or a kill leaves the old one whole. Links and permissions are kept.
pub(crate) fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    replace(path, contents.as_ref()).map_err(|error| failure("written", &error).about(&path.display().to_string()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        // A device or a pipe is written to, never replaced.
        Some(old) if !old.is_file() => return fs::write(path, contents),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
    // `create_new` gives the permissions that any new file would get, where tempfile's own are private.
    let mut draft = tempfile::Builder::new().prefix(".carom-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

fn failure(done: &str, error: &io::Error) -> Complaint {
    let remedy = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "check the path",
        ErrorKind::IsADirectory => "name a file, not a folder",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "check its permissions and its folder's",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "make room and try again",
        _ => return Complaint::new(format!("it cannot be {done} ({error})"), "check the path and the disk"),
    };
    Complaint::new(format!("it cannot be {done} ({})", error.kind()), remedy)
}
