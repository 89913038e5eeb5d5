//! The cells of a tile layer.

use std::io::{BufRead, BufReader, Cursor, Read};

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{DAffine2, DVec2};

use super::document::Data;
use crate::diagnostic::{Complaint, quoted};
use crate::import::figure::rotation;

/// In all layers together.
pub(super) const MAX_CELLS: usize = 50_000_000;

/// A tile's number among all of a map's tilesets, with flags for how it is flipped.
#[derive(Clone, Copy)]
pub(super) struct Cell(pub u32);

impl Cell {
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    /// In a hexagonal map, a turn of 60 degrees.
    const TRANSPOSE: u32 = 1 << 29;
    const TURN_120: u32 = 1 << 28;

    /// 0 is an empty cell.
    pub fn gid(self) -> u32 {
        self.0 & (Self::TURN_120 - 1)
    }

    /// How it flips and turns an image about its centre, and how far that centre moves for an image of `size`.
    pub fn orientation(self, size: DVec2, is_hexagonal: bool) -> DAffine2 {
        let has = |flag: u32| self.0 & flag != 0;
        let sign = |flag| if has(flag) { -1.0 } else { 1.0 };
        let flip = DAffine2::from_scale(DVec2::new(sign(Self::FLIP_X), sign(Self::FLIP_Y)));
        if is_hexagonal {
            rotation(60.0 * f64::from(has(Self::TRANSPOSE)) + 120.0 * f64::from(has(Self::TURN_120))) * flip
        } else if has(Self::TRANSPOSE) {
            // The bottom left corner stays where it is.
            let shift = DAffine2::from_translation(DVec2::splat(size.y - size.x) / 2.0);
            shift * flip * DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO)
        } else {
            flip
        }
    }
}

/// The cells in `data`, unpacked as they are asked for, since a few kilobytes can hold millions.
pub(super) fn decode(
    data: Data,
    compression: &str,
) -> Result<Box<dyn Iterator<Item = Result<Cell, Complaint>>>, Complaint> {
    let mut text = match data {
        Data::Cells(cells) => return Ok(Box::new(cells.into_iter().map(|cell| Ok(Cell(cell.0))))),
        Data::Base64(text) => text,
    };
    text.retain(|character| !character.is_whitespace());
    let packed = Cursor::new(base64::engine::general_purpose::STANDARD.decode(text).map_err(broken)?);
    let unpacker: Box<dyn Read> = match compression {
        _ if packed.get_ref().is_empty() => Box::new(packed),
        "" => Box::new(packed),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(broken)?),
        _ => return Err(broken(format!("{} is not gzip, zlib or zstd", quoted(compression)))),
    };
    let mut bytes = BufReader::new(unpacker);
    Ok(Box::new(std::iter::from_fn(move || {
        let mut cell = [0; 4];
        let read = match bytes.fill_buf() {
            Ok([]) => return None,
            Ok(_) => bytes.read_exact(&mut cell),
            Err(error) => Err(error),
        };
        Some(read.map(|()| Cell(u32::from_le_bytes(cell))).map_err(broken))
    })))
}

fn broken(why: impl std::fmt::Display) -> Complaint {
    Complaint::new(format!("its tiles cannot be decoded ({why})"), "save it again from Tiled")
}
