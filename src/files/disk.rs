//! The file system, where there is one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use super::{decoded, failure, read_whole};
use crate::diagnostic::Diagnostic;

/// How much of a file is read to tell its kind.
const START_BYTES: u64 = 1 << 16;

/// The [decoded] text of a file, or of standard input if `path` is `-`. Lines come out ending in `\n`.
pub(crate) fn read_text(path: &Path, max_bytes: usize) -> Result<String, Diagnostic> {
    let origin = path.display().to_string();
    if path == Path::new("-") {
        return read_whole(io::stdin(), 0, &origin, max_bytes);
    }
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (length, file) = opened.map_err(|error| failure("read", &error).about(&origin))?;
    read_whole(file, length, &origin, max_bytes)
}

/// The same a piece at a time, with its line ends as they are.
pub(crate) fn stream(path: &Path) -> Result<impl io::BufRead, Diagnostic> {
    let open = || File::open(path).map_err(|error| failure("read", &error).about(&path.display().to_string()));
    let source: Box<dyn Read> = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(open()?) };
    Ok(io::BufReader::new(decoded(source)))
}

/// A file's first pages, which tell its kind. Empty if it cannot be read.
pub(crate) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes));
    bytes
}

/// The same as text.
pub(crate) fn text_start(path: &Path) -> String {
    let mut text = Vec::new();
    let _ = decoded(&first_bytes(path)[..]).read_to_end(&mut text);
    String::from_utf8_lossy(&text).into()
}

/// Replaces a file in one step: a full disk or a kill leaves the old one whole. Links and permissions are kept.
pub(crate) fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    write_atomically_with(path, |out| out.write_all(contents.as_ref()))
}

/// The same for what `write` makes a piece at a time.
pub(crate) fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    replace(path, fill).map_err(|error| failure("written", &error).about(&path.display().to_string()))
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        // A device or a pipe is written to, never replaced.
        Some(old) if !old.is_file() => return fill(&File::create(path)?),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
    // `create_new` gives the permissions that any new file would get, where tempfile's own are private.
    let draft = tempfile::Builder::new().prefix(".carom-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}
