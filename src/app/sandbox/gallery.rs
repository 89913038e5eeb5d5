//! The sheet of bundled scenes.

use std::sync::mpsc::{self, Receiver};

use egui::{Context, Image, Key, Response, RichText, Sense, TextureHandle, Ui, UiBuilder, Vec2, vec2};

use super::sheet::modal;
use crate::app::device::Device;
use crate::app::painter::texture;
use crate::draw;
use crate::export::picture::thumbnail;
use crate::gallery::{self, Bundled};
use crate::scene::Scene;

const PICTURE: Vec2 = vec2(256.0, 144.0);
const PADDING: f32 = 8.0;
const MAX_COLUMNS: f32 = 4.0;

#[derive(Default)]
pub(super) struct Gallery {
    cards: Vec<Card>,
    /// The card whose picture is being drawn.
    drawing: Option<(usize, Receiver<Option<draw::Image>>)>,
}

struct Card {
    bundled: &'static Bundled,
    title: String,
    description: String,
    /// Only those in view have their pictures drawn.
    in_view: bool,
    picture: Option<TextureHandle>,
}

pub(super) enum GalleryChoice {
    Browsing,
    Closed,
    Picked(&'static Bundled),
}

impl Gallery {
    pub fn sheet(&mut self, egui: &Context) -> GalleryChoice {
        if self.cards.is_empty() {
            self.cards = gallery::scenes().iter().map(Card::new).collect();
        }
        let (mut picked, pitch) = (None, PICTURE.x + 2.0 * PADDING);
        // A phone shows more pictures and no descriptions; each is read when its scene opens.
        let is_brief = Device::of(egui).is_compact;
        self.draw_pictures(egui);
        let closed = modal(egui, "Gallery", Some(Key::B), MAX_COLUMNS * pitch, |ui| {
            let across = (ui.available_width() / if is_brief { 0.7 * pitch } else { pitch }).round().max(1.0) as usize;
            ui.spacing_mut().item_spacing.x = 0.0;
            for row in self.cards.chunks_mut(across) {
                ui.columns(across, |columns| {
                    for (ui, card) in columns.iter_mut().zip(row) {
                        if card.show(ui, is_brief).clicked() {
                            picked = Some(card.bundled);
                        }
                    }
                });
            }
        });
        picked.map_or(if closed { GalleryChoice::Closed } else { GalleryChoice::Browsing }, GalleryChoice::Picked)
    }

    /// A picture means running its scene, so they are drawn one at a time and, where there are threads, on another.
    fn draw_pictures(&mut self, egui: &Context) {
        if let Some((index, receiver)) = &self.drawing {
            let Ok(image) = receiver.try_recv() else { return };
            let card = &mut self.cards[*index];
            card.picture = image.map(|image| texture(egui, card.bundled.name, &image));
        }
        self.drawing = self.cards.iter().position(|card| card.in_view && card.picture.is_none()).map(|index| {
            let (bundled, pixels) = (self.cards[index].bundled, PICTURE * egui.pixels_per_point());
            let (sender, receiver) = mpsc::channel();
            let draw = move || sender.send(thumbnail(bundled, pixels.x as usize, pixels.y as usize).ok()).ok();
            if std::thread::Builder::new().spawn(draw.clone()).is_err() {
                draw();
            }
            (index, receiver)
        });
    }
}

impl Card {
    fn new(bundled: &'static Bundled) -> Self {
        let Scene { name, description, .. } = bundled.scene();
        Self { bundled, title: name, description, in_view: false, picture: None }
    }

    fn show(&mut self, ui: &mut Ui, is_brief: bool) -> Response {
        let card = ui.scope_builder(UiBuilder::new().id_salt(self.bundled.name).sense(Sense::click()), |ui| {
            let (response, look) = (ui.response(), ui.visuals().widgets.inactive);
            let lit = response.hovered() || response.has_focus();
            let fill = if lit { look.bg_fill } else { egui::Color32::TRANSPARENT };
            egui::Frame::new().fill(fill).corner_radius(PADDING).inner_margin(PADDING).show(ui, |ui| {
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    self.show_picture(ui);
                    ui.strong(&self.title);
                    if !is_brief {
                        ui.label(RichText::new(&self.description).size(12.5));
                    }
                });
            });
        });
        if Device::of(ui.ctx()).is_touch {
            return card.response;
        }
        let tip = format!("From the command line: carom play {}", self.bundled.name);
        card.response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(tip)
    }

    fn show_picture(&mut self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(PICTURE * (ui.available_width() / PICTURE.x), Sense::hover());
        self.in_view = ui.is_rect_visible(rect);
        ui.painter().rect_filled(rect, PADDING / 2.0, ui.visuals().extreme_bg_color);
        if let Some(picture) = &self.picture {
            Image::new(picture).corner_radius(PADDING / 2.0).paint_at(ui, rect);
        }
    }
}
