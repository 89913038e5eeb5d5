//! A window that explains one bounce or one fault.

use egui::{Context, Id, Pos2, Sense, Ui, Vec2};
use glam::DVec2;

use super::{painter, screen};
use crate::draw::{Pen, evidence};
use crate::model::ModelSpec;
use crate::study::{BodyState, Closeup, figure};

const PICTURE: Vec2 = egui::vec2(360.0, 340.0);
/// What the window's frame, title and words take of the screen.
const TRIM: Vec2 = egui::vec2(40.0, 260.0);
const MIN_PICTURE: Vec2 = Vec2::splat(200.0);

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
        let (mut open, size) = (true, PICTURE.min(egui.screen_rect().size() - TRIM).max(MIN_PICTURE));
        let window = egui::Window::new(egui::RichText::new(&self.title).size(15.0))
            .id(Id::new("diagram"))
            .resizable(false)
            .collapsible(false);
        window.default_pos(corner).open(&mut open).show(egui, |ui| {
            ui.set_width(size.x);
            self.picture(ui, size);
            self.paragraphs.iter().for_each(|paragraph| _ = ui.label(paragraph));
        });
        open
    }

    fn picture(&self, ui: &mut Ui, size: Vec2) {
        let Some((closeup, rapier, pen)) = &self.bounce else { return };
        let (space, _) = ui.allocate_exact_size(size, Sense::hover());
        painter::embed(ui, &evidence::bounce_diagram(closeup, *rapier, *pen, screen::bounds(space)));
        let deviation = closeup.bounce.error();
        let [contact, lag] = [deviation.contact, deviation.lag].map(figure::error);
        ui.strong(format!("{} Contact error {contact}; lag {lag} ticks.", closeup.distances(*rapier)));
    }
}
