//! Reading text as people's editors save it, and writing so that nothing is lost.

#[cfg(not(target_arch = "wasm32"))]
mod disk;

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use disk::{first_bytes, read_text, stream, text_start, write_atomically, write_atomically_with};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::diagnostic::{Complaint, Diagnostic};

/// The unit in which limits on file size are stated.
const MEGABYTE: usize = 1 << 20;

/// `source` as UTF-8, a piece at a time. Its byte-order mark says if it is UTF-16, and is dropped.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The [decoded] text in a file's `bytes`. Lines come out ending in `\n`.
pub(crate) fn decode(bytes: Vec<u8>, origin: &str, max_bytes: usize) -> Result<String, Diagnostic> {
    read_whole(&bytes[..], bytes.len() as u64, origin, max_bytes)
}

/// The [decoded] text of `source`, which has `length` bytes as far as is known.
fn read_whole(source: impl Read, length: u64, origin: &str, max_bytes: usize) -> Result<String, Diagnostic> {
    if length > max_bytes as u64 {
        return Err(too_large(origin, max_bytes));
    }
    let (mut bytes, failed) = (Vec::new(), |error: io::Error| failure("read", &error).about(origin));
    bytes.try_reserve_exact(length as usize).map_err(|error| failed(error.into()))?;
    decoded(source).take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > max_bytes {
        return Err(too_large(origin, max_bytes));
    }
    if bytes.contains(&b'\r') {
        let mut previous = 0;
        bytes.retain_mut(|byte| {
            let before = std::mem::replace(&mut previous, *byte);
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            (before, previous) != (b'\r', b'\n')
        });
    }
    match String::from_utf8(bytes) {
        Ok(text) => text.find('\0').map(|at| not_text(text.as_bytes(), at, origin)).map_or(Ok(text), Err),
        Err(error) => Err(not_text(error.as_bytes(), error.utf8_error().valid_up_to(), origin)),
    }
}

/// An error that marks the byte `bad`, which no text has.
fn not_text(bytes: &[u8], bad: usize, origin: &str) -> Diagnostic {
    let line_end = bytes[bad..].iter().take(80).take_while(|&&byte| byte != b'\n').count() + bad;
    let text = String::from_utf8_lossy(&bytes[..line_end]);
    let marked = bad..text.ceil_char_boundary(bad + 1);
    let problem = "this is not UTF-8 text, or UTF-16 with a byte-order mark";
    Complaint::new(problem, "save the file as UTF-8").at(origin, &text, marked)
}

fn too_large(origin: &str, max_bytes: usize) -> Diagnostic {
    let problem = format!("it is larger than the limit of {} MB", max_bytes / MEGABYTE);
    Complaint::new(problem, "check that it is the right file, or split it").about(origin)
}

/// Why a file cannot be `done`: "read" or "written".
fn failure(done: &str, error: &io::Error) -> Complaint {
    let remedy = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "check the path",
        ErrorKind::IsADirectory => "name a file, not a folder",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "check its permissions and its folder's",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "make room and try again",
        ErrorKind::OutOfMemory => "free some memory, or split it",
        _ => return Complaint::new(format!("it cannot be {done} ({error})"), "check the path and the disk"),
    };
    Complaint::new(format!("it cannot be {done} ({})", error.kind()), remedy)
}

/// The files under `folder`, by name, but for those in hidden folders. A browser has none.
pub(crate) fn all_under(folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || entry.file_name().as_encoded_bytes()[0] != b'.';
    let walk = walkdir::WalkDir::new(Path::new(".").join(folder)).sort_by_file_name().into_iter();
    Box::new(walk.filter_entry(is_shown).flatten().filter(|it| !it.file_type().is_dir()).map(|it| it.into_path()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "name = \"bille é 🎱\"\n\nx = 1\n";
        for text in [clean.into(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")] {
            let marked = format!("\u{feff}{text}");
            for bytes in
                [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into(), text.into()]
            {
                assert_eq!(decode(bytes, "a", MEGABYTE).unwrap(), clean);
            }
        }
    }

    #[test]
    fn an_encoding_that_nothing_marks_is_named_with_its_line() {
        for (bytes, line) in [(b"a = 1\r\n# caf\xe9\n".to_vec(), 2), (utf16("a = 1\n", u16::to_le_bytes), 1)] {
            let error = decode(bytes, "a", MEGABYTE).unwrap_err();
            assert_eq!((error.line(), error.remedy()), (Some(line), "save the file as UTF-8"));
        }
    }
}
