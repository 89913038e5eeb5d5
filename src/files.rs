//! Reading text as people's editors save it, and writing so that nothing is lost.

#[cfg(not(target_arch = "wasm32"))]
mod disk;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use disk::{ascii_start, read_text, write_atomically};

use crate::diagnostic::{Complaint, Diagnostic};

/// The unit in which limits on file size are stated.
const MEGABYTE: usize = 1 << 20;

/// The text in a file's `bytes`: UTF-8 or UTF-16, with or without a byte-order mark. Lines come out ending in `\n`.
pub(crate) fn decode(bytes: Vec<u8>, origin: &str, max_bytes: usize) -> Result<String, Diagnostic> {
    if bytes.len() > max_bytes {
        return Err(too_large(origin, max_bytes));
    }
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(&bytes, u16::from_le_bytes, origin)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(&bytes, u16::from_be_bytes, origin)?,
        _ => String::from_utf8(bytes).map_err(|error| not_utf8(&error, origin))?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, origin: &str) -> Result<String, Diagnostic> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let broken = || Complaint::new("it starts as UTF-16 text but is cut short or damaged", "save it as UTF-8");
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(|| broken().about(origin))
}

fn not_utf8(error: &std::string::FromUtf8Error, origin: &str) -> Diagnostic {
    let bad = error.utf8_error().valid_up_to();
    let bytes = error.as_bytes();
    let line_end = bytes[bad..].iter().take(80).take_while(|&&byte| byte != b'\n').count() + bad;
    let text = String::from_utf8_lossy(&bytes[..line_end]);
    let marked = bad..bad + char::REPLACEMENT_CHARACTER.len_utf8();
    Complaint::new("this is not UTF-8 or UTF-16 text", "save the file as UTF-8").at(origin, &text, marked)
}

fn too_large(origin: &str, max_bytes: usize) -> Diagnostic {
    let problem = format!("it is larger than the limit of {} MB", max_bytes / MEGABYTE);
    Complaint::new(problem, "check that it is the right file, or split it").about(origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "name = \"bille é 🎱\"\nx = 1\n";
        for text in [clean.into(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}")] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(bytes, "a", MEGABYTE).unwrap(), clean);
            }
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_with_its_line() {
        let error = decode(b"a = 1\n# caf\xe9\n".to_vec(), "a", MEGABYTE).unwrap_err();
        assert_eq!((error.line(), error.remedy()), (Some(2), "save the file as UTF-8"));
    }
}
