//! The sheet of unsaved work: a picture and a time for each draft.

use std::collections::HashMap;

use egui::{Align, Context, CursorIcon, Key, Label, Layout, RichText, Sense, StrokeKind, Ui, Vec2, vec2};

use super::form::muted;
use super::sheet::modal;
use crate::app::style::color32;
use crate::app::{painter, platform, screen};
use crate::draw::{Camera, Canvas, level, palette};
use crate::editor::ItemIndex;
use crate::scene::Scene;
use crate::workbench::{Draft, Workbench};

const PICTURE: Vec2 = vec2(224.0, 126.0);
const GAP: f32 = 14.0;
const MAX_COLUMNS: f32 = 3.0;
/// A picture of more items than this would cost the frame rate and show only a blur.
const MAX_DRAWN: usize = 2000;

/// The drafts' scenes, each read when it first comes into view.
#[derive(Default)]
pub(super) struct DraftSheet(HashMap<u32, Option<Scene>>);

#[derive(Clone, Copy)]
pub(super) enum DraftChoice {
    Close,
    Restore(u32),
    Discard(u32),
    UndoDiscard,
}

impl DraftSheet {
    pub fn show(&mut self, egui: &Context, bench: &Workbench) -> Option<DraftChoice> {
        let (drafts, mut choice): (Vec<_>, _) = (bench.other_drafts().collect(), None);
        let closed = modal(egui, "Unsaved work", Some(Key::U), MAX_COLUMNS * (PICTURE.x + GAP), |ui| {
            if let Some(draft) = bench.last_discarded() {
                ui.horizontal(|ui| {
                    ui.label(format!("Discarded “{}”.", draft.name));
                    choice = ui.button("Undo").clicked().then_some(DraftChoice::UndoDiscard);
                });
            }
            if drafts.is_empty() {
                ui.label(muted("There is none. A scene that you leave unsaved waits for you here."));
            }
            let across = (ui.available_width() / (PICTURE.x + GAP)).round().max(1.0) as usize;
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            for row in drafts.chunks(across) {
                ui.columns(across, |columns| {
                    for (ui, draft) in columns.iter_mut().zip(row) {
                        choice = self.card(ui, draft, bench).or(choice);
                    }
                });
                ui.add_space(GAP / 2.0);
            }
        });
        choice.or(closed.then_some(DraftChoice::Close))
    }

    fn card(&mut self, ui: &mut Ui, draft: &Draft, bench: &Workbench) -> Option<DraftChoice> {
        let (rect, picture) = ui.allocate_exact_size(PICTURE * (ui.available_width() / PICTURE.x), Sense::click());
        if ui.is_rect_visible(rect) {
            let border = ui.style().interact(&picture).bg_stroke;
            ui.painter().rect(rect, 6.0, color32(palette::FLOOR), border, StrokeKind::Inside);
            let scene = self.0.entry(draft.id).or_insert_with(|| bench.draft_scene(draft.id).map(thinned));
            if let Some(scene) = scene {
                let mut canvas = Canvas::new(Camera::fitting_arena(&scene.arena, screen::bounds(rect.shrink(3.0))));
                level::miniature(&mut canvas, scene);
                scene.missiles.iter().for_each(|shot| canvas.disc(shot.position, shot.radius, palette::TEXT));
                ui.scope(|ui| {
                    ui.set_clip_rect(rect.intersect(ui.clip_rect()));
                    painter::embed(ui, &canvas);
                });
            }
        }
        let tip = draft.path.as_ref().map(|path| format!("Changes to {}. ", path.display())).unwrap_or_default();
        let picture = picture.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(tip + "Click to go on with it.");
        let caption = |ui: &mut Ui| {
            let discarded = ui.button("Discard").clicked();
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add(Label::new(RichText::new(&draft.name).strong()).truncate());
                ui.label(muted(draft.changed_at.map_or("earlier".into(), |then| age(platform::now() - then))));
            });
            discarded
        };
        let discarded = ui.allocate_ui_with_layout(
            vec2(rect.width(), ui.spacing().interact_size.y.max(38.0)),
            Layout::right_to_left(Align::Center),
            caption,
        );
        let restore = picture.clicked().then_some(DraftChoice::Restore(draft.id));
        restore.or(discarded.inner.then_some(DraftChoice::Discard(draft.id)))
    }
}

fn thinned(mut scene: Scene) -> Scene {
    let stride = ItemIndex::all(&scene).count().div_ceil(MAX_DRAWN).max(1);
    scene.reflectors = scene.reflectors.into_iter().step_by(stride).collect();
    scene.missiles = scene.missiles.into_iter().step_by(stride).collect();
    scene
}

/// How long ago something was, in its largest whole unit.
fn age(seconds: f64) -> String {
    let units = [("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0), ("second", 1.0)];
    match units.into_iter().map(|(unit, length)| ((seconds / length) as u64, unit)).find(|&(count, _)| count > 0) {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_age_is_in_its_largest_unit() {
        let ages = [-5.0, 59.9, 60.0, 7300.0, 200_000.0].map(super::age);
        assert_eq!(ages, ["just now", "59 seconds ago", "1 minute ago", "2 hours ago", "2 days ago"]);
    }
}
