//! A window that explains one bounce or one fault.

use egui::{Align, Context, Id, Layout, Modal, Pos2, ScrollArea, Sense, Ui, Vec2, vec2};
use glam::DVec2;

use super::device::Device;
use super::{hud, painter, screen};
use crate::draw::{Pen, evidence, palette};
use crate::model::ModelSpec;
use crate::study::{BodyState, Closeup, figure};

const PICTURE: Vec2 = egui::vec2(360.0, 340.0);
/// What the window's frame, title and words take of the screen.
const TRIM: Vec2 = egui::vec2(40.0, 260.0);
const MIN_PICTURE: Vec2 = Vec2::splat(200.0);
/// What a phone keeps around the card's contents.
const CARD_MARGIN: f32 = 18.0;

pub(super) struct Diagram {
    /// Where it happened.
    pub place: Option<DVec2>,
    title: String,
    paragraphs: Vec<String>,
    /// With Rapier's bounce for the same shot.
    bounce: Option<(Closeup, Option<BodyState>, Pen)>,
}

impl Diagram {
    pub fn new(title: &str, paragraphs: Vec<String>, bounce: Option<(Closeup, Pen)>) -> Self {
        let bounce = bounce.map(|(closeup, pen)| (closeup.under(&ModelSpec::RAPIER), closeup, pen));
        Self {
            place: None,
            title: title.into(),
            paragraphs,
            bounce: bounce.map(|(rapier, closeup, pen)| (closeup, rapier, pen)),
        }
    }

    pub fn of_bounce(title: &str, closeup: Closeup, pen: Pen) -> Self {
        Self::new(title, vec![evidence::HOW_TO_READ.into()], Some((closeup, pen)))
    }

    pub fn about(self, place: DVec2) -> Self {
        Self { place: Some(place), ..self }
    }

    /// It first appears with its top left at `corner`. Returns whether it is still open.
    pub fn show(&self, egui: &Context, corner: Pos2) -> bool {
        if Device::of(egui).is_compact {
            return self.show_as_card(egui);
        }
        let (mut open, size) = (true, PICTURE.min(egui.screen_rect().size() - TRIM).max(MIN_PICTURE));
        let window = egui::Window::new(egui::RichText::new(&self.title).size(15.0))
            .id(Id::new("diagram"))
            .resizable(false)
            .collapsible(false);
        window.default_pos(corner).open(&mut open).show(egui, |ui| {
            ui.set_width(size.x);
            self.picture(ui, size);
            self.words(ui);
        });
        open
    }

    /// A phone has no room for a window to be moved in. The picture is over the words, or beside them if it is low.
    fn show_as_card(&self, egui: &Context) -> bool {
        let room = egui.screen_rect().size() - Vec2::splat(2.0 * CARD_MARGIN);
        let is_beside = self.bounce.is_some() && !Device::of(egui).is_upright;
        let card = Modal::new(Id::new("diagram card")).show(egui, |ui| {
            ui.set_max_size(vec2(room.x.min(PICTURE.x * if is_beside { 2.0 } else { 1.0 }), room.y));
            let column = |ui: &mut Ui| {
                let title = ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let close = hud::button(ui, "Close", "");
                        let title = egui::Label::new(hud::text(&self.title, 17.0, palette::TEXT)).truncate();
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
                        close.clicked()
                    })
                });
                ScrollArea::vertical().show(ui, |ui| {
                    if !is_beside {
                        self.picture(ui, PICTURE.min(Vec2::splat(ui.available_width())));
                    }
                    self.words(ui);
                });
                title.inner.inner
            };
            let row = ui.horizontal_top(|ui| {
                if is_beside {
                    self.picture(ui, PICTURE.min(vec2(room.x / 2.0, room.y)));
                }
                ui.vertical(column).inner
            });
            row.inner
        });
        !(card.inner || card.should_close())
    }

    fn picture(&self, ui: &mut Ui, size: Vec2) {
        let Some((closeup, rapier, pen)) = &self.bounce else { return };
        let (space, _) = ui.allocate_exact_size(size, Sense::hover());
        painter::embed(ui, &evidence::bounce_diagram(closeup, *rapier, *pen, screen::bounds(space)));
    }

    fn words(&self, ui: &mut Ui) {
        if let Some((closeup, rapier, _)) = &self.bounce {
            let deviation = closeup.bounce.error();
            let [contact, lag] = [deviation.contact, deviation.lag].map(figure::error);
            ui.strong(format!("{} Contact error {contact}; lag {lag} ticks.", closeup.distances(*rapier)));
        }
        self.paragraphs.iter().for_each(|paragraph| _ = ui.label(paragraph));
    }
}
