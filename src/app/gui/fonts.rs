//! Borrows the system's fonts for text that the bundled ones cannot draw, once some is on the screen.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, TryRecvError};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, LayerId, Shape};

use crate::app::platform;

/// A text with more different characters than this keeps some boxes, so that it cannot take all the memory.
const MAX_CHARACTERS: usize = 8000;

#[derive(Default)]
pub struct FallbackFonts {
    /// Each character is looked for once, whether or not it is found.
    seen: BTreeSet<char>,
    search: Option<Receiver<FontData>>,
    count: usize,
}

impl FallbackFonts {
    /// Call it once a pass is laid out.
    pub fn update(&mut self, context: &Context) {
        match self.search.as_ref().map(Receiver::try_recv) {
            Some(Ok(font)) => {
                self.count += 1;
                let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
                let families = vec![last(FontFamily::Proportional), last(FontFamily::Monospace)];
                context.add_font(FontInsert::new(&format!("system {}", self.count), font, families));
            }
            Some(Err(TryRecvError::Empty)) => {}
            Some(Err(TryRecvError::Disconnected)) => self.search = None,
            None => {
                let missing = self.newly_missing(context);
                self.search = (!missing.is_empty()).then(|| platform::find_fonts(missing));
            }
        }
    }

    fn newly_missing(&mut self, context: &Context) -> Vec<char> {
        let layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().chain([LayerId::background()]).collect());
        let mut new = Vec::new();
        context.graphics(|graphics| {
            for entry in layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries()) {
                if let Shape::Text(text) = &entry.shape
                    && !text.galley.text().is_ascii()
                {
                    let signs = text.galley.text().chars().filter(|sign| !sign.is_ascii());
                    new.extend(signs.filter(|&sign| self.seen.len() < MAX_CHARACTERS && self.seen.insert(sign)));
                }
            }
        });
        new.retain(|&sign| !context.fonts(|fonts| fonts.has_glyph(&FontId::default(), sign)));
        new
    }
}
