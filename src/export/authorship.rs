//! Tells the pictures and reports that carom wrote from anyone else's, by how their files start.
//!
//! An editor that saves one again changes that start, and so makes it the user's. These marks must stay as they are,
//! whatever becomes of the palette, or files from earlier releases would be disowned.

use std::io::Read;

use flate2::read::ZlibDecoder;

/// The colour behind every picture.
const BACKDROP: [u8; 3] = [0x07, 0x0a, 0x12];

pub(crate) fn wrote_report(start: &str) -> bool {
    let head = start.split("</style>").next().unwrap_or_default();
    head.starts_with("<!doctype html>")
        && ["href=\"data:,\"", "--backdrop: ", "--faulty: "].iter().all(|it| head.contains(it))
}

pub(crate) fn wrote_svg(start: &str) -> bool {
    start.lines().next().is_some_and(|first| {
        first.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox=""#)
            && first.ends_with(r#" fill="none" font-family="Ubuntu, system-ui, sans-serif">"#)
    })
}

/// By the chunk after its header: carom's name or, in one with no text, pixels that start with the backdrop.
pub(crate) fn wrote_png(start: &[u8]) -> bool {
    /// The signature, the header and the next chunk's length.
    const SECOND_CHUNK: usize = 37;
    let chunk = start.get(SECOND_CHUNK..).filter(|_| start.starts_with(b"\x89PNG")).unwrap_or_default();
    /// In each channel: the glow of an arena's edge may reach the corner.
    const GLOW: u8 = 2;
    // A row starts with the number of its filter, which is always 1 and leaves the first pixel as it is.
    let mut row = [0; 4];
    let pixels = chunk.strip_prefix(b"IDAT").map(ZlibDecoder::new);
    let is_read = pixels.is_some_and(|mut pixels| pixels.read_exact(&mut row).is_ok()) && row[0] == 1;
    chunk.starts_with(b"tEXtSoftware\0carom")
        || is_read && row[1..].iter().zip(BACKDROP).all(|(channel, backdrop)| channel.abs_diff(backdrop) <= GLOW)
}

/// By its palette, which starts with the backdrop twice.
pub(crate) fn wrote_gif(start: &[u8]) -> bool {
    /// The signature and the screen's descriptor.
    const PALETTE: usize = 13;
    start.starts_with(b"GIF89a") && start.get(PALETTE..PALETTE + 6) == Some([BACKDROP; 2].as_flattened())
}
