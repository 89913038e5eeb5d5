//! Finds fonts among those that a desktop has installed.

use std::sync::mpsc::{self, Receiver};

use ab_glyph::{Font, FontRef};
use egui::FontData;
use fontdb::{Database, FaceInfo, Style};

/// Fonts that between them draw as many of `missing` as can be. They are looked for on another thread.
pub(in crate::app) fn find_fonts(mut missing: Vec<char>) -> Receiver<FontData> {
    let (sender, fonts) = mpsc::channel();
    std::thread::spawn(move || {
        let mut database = Database::new();
        database.load_system_fonts();
        let mut faces: Vec<_> = database.faces().filter(|face| !is_last_resort(face)).collect();
        faces.sort_by_key(|face| unlikeness(face));
        for face in faces {
            let take = |bytes: &[u8], index| {
                let (font, before) = (FontRef::try_from_slice_and_index(bytes, index).ok()?, missing.len());
                // A font of pictures, such as one of colour emoji, has no outlines.
                missing.retain(|&sign| font.glyph_id(sign).0 == 0 || font.outline(font.glyph_id(sign)).is_none());
                // egui keeps a font for good, and would copy one that is not static.
                (missing.len() < before).then(|| FontData { index, ..FontData::from_static(bytes.to_vec().leak()) })
            };
            let font = database.with_face_data(face.id, take).flatten();
            if font.is_some_and(|font| sender.send(font).is_err()) || missing.is_empty() {
                break;
            }
        }
    });
    fonts
}

/// macOS has a font with a box for every character.
fn is_last_resort(face: &FaceInfo) -> bool {
    face.post_script_name.contains("LastResort")
}

/// Least for an upright sans-serif of ordinary weight, as the bundled font is.
fn unlikeness(face: &FaceInfo) -> impl Ord + use<> {
    let is_sans = ["Sans", "Gothic", "Hei", "PingFang", "UI"].iter().any(|word| face.post_script_name.contains(word));
    (face.style != Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
}
