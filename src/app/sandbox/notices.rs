//! Messages over the arena: news that fades, progress, and an error that stays until it is fixed or dismissed.

use std::fmt::Display;

use egui::{Align2, Area, Context, Frame, Id, ProgressBar, RichText, Ui, vec2};

use super::icon::{self, Icon};
use crate::study::figure;
use crate::workbench::Progress;

const NEWS_SECONDS: f64 = 4.0;
const LONG_SECONDS: f64 = 10.0;
const FADE_SECONDS: f64 = 0.3;
/// Work that is over sooner than this shows no progress, which would only flicker.
const PROGRESS_DELAY: f64 = 0.15;

#[derive(Default)]
pub(super) struct Notices {
    news: Option<News>,
    /// When the workbench last had nothing in progress.
    idle_at: f64,
}

struct News {
    text: String,
    is_refusal: bool,
    /// The draft that it offers to restore.
    offer: Option<u32>,
    seconds_left: f64,
}

impl Notices {
    pub fn tell(&mut self, text: impl Display) {
        self.news = Some(News { text: text.to_string(), is_refusal: false, offer: None, seconds_left: NEWS_SECONDS });
    }

    /// Tells what to watch in a scene that has just opened, for long enough to read it.
    pub fn introduce(&mut self, description: &str) {
        let news = News { text: description.into(), is_refusal: false, offer: None, seconds_left: LONG_SECONDS };
        self.news = (!description.is_empty()).then_some(news);
    }

    /// Says why something that the player tried was not done.
    pub fn refuse(&mut self, reason: impl Display) {
        self.news = Some(News { text: reason.to_string(), is_refusal: true, offer: None, seconds_left: NEWS_SECONDS });
    }

    pub fn offer(&mut self, text: &str, draft: u32) {
        self.news = Some(News { text: text.into(), is_refusal: false, offer: Some(draft), seconds_left: LONG_SECONDS });
    }

    /// Lets news fade at once, since the player has moved on. An offer stays.
    pub fn fade(&mut self) {
        if let Some(news) = self.news.as_mut().filter(|news| news.offer.is_none()) {
            news.seconds_left = news.seconds_left.min(FADE_SECONDS);
        }
    }

    pub fn show_progress(&mut self, egui: &Context, progress: Option<Progress>) {
        let now = egui.input(|input| input.time);
        let (text, share) = match progress {
            None => return self.idle_at = now,
            Some(_) if now - self.idle_at < PROGRESS_DELAY => return,
            Some(Progress::CatchingUp(share)) => ("Catching up".into(), share),
            Some(Progress::Saving(path, share)) => {
                (format!("Saving {}", path.file_name().unwrap_or_default().display()), share)
            }
        };
        let top = egui.available_rect().center_top() + vec2(0.0, 12.0);
        Area::new(Id::new("progress")).pivot(Align2::CENTER_TOP).fixed_pos(top).interactable(false).show(egui, |ui| {
            Frame::popup(ui.style()).inner_margin(vec2(14.0, 8.0)).show(ui, |ui| {
                ui.set_width(220.0);
                ui.strong(format!("{text}… {:.0}%", 100.0 * share));
                ui.add(ProgressBar::new(share as f32).desired_height(6.0));
            });
        });
    }

    /// Returns the draft that the player has asked to restore, if any.
    pub fn show(&mut self, egui: &Context) -> Option<u32> {
        let free = egui.available_rect();
        let news = self.news.as_mut()?;
        let foot = free.center_bottom() - vec2(0.0, 40.0);
        let area = Area::new(Id::new(("news", &news.text))).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot);
        let shown = area.interactable(news.offer.is_some()).show(egui, |ui| news.card(ui, free.width() - 90.0));
        if !shown.response.contains_pointer() || news.offer.is_none() {
            news.seconds_left -= f64::from(egui.input(|input| input.unstable_dt.min(0.5)));
        }
        let accepted = news.offer.filter(|_| shown.inner);
        self.news.take_if(|news| news.seconds_left <= 0.0 || accepted.is_some());
        accepted
    }
}

impl News {
    /// Returns whether its offer was taken up.
    fn card(&self, ui: &mut Ui, width: f32) -> bool {
        ui.set_max_width(width);
        ui.multiply_opacity((self.seconds_left / FADE_SECONDS).min(1.0) as f32);
        let color = if self.is_refusal { ui.visuals().warn_fg_color } else { ui.visuals().strong_text_color() };
        let row = |ui: &mut Ui| {
            ui.add(egui::Label::new(RichText::new(&self.text).color(color)).wrap());
            self.offer.is_some() && ui.button("Restore").on_hover_text("It also stays in the File menu.").clicked()
        };
        Frame::popup(ui.style()).inner_margin(vec2(14.0, 6.0)).show(ui, |ui| ui.horizontal(row).inner).inner
    }
}

/// Returns whether it was dismissed.
pub(super) fn show_error(egui: &Context, error: &str) -> bool {
    let free = egui.available_rect();
    let area = Area::new(Id::new("error")).pivot(Align2::CENTER_TOP).fixed_pos(free.center_top() + vec2(0.0, 12.0));
    area.show(egui, |ui| error_card(ui, error, free.width() - 90.0)).inner
}

/// Says that time runs at only this `share` of the speed asked for.
pub(super) fn show_slowdown(egui: &Context, share: f64) {
    let corner = egui.available_rect().left_top() + vec2(12.0, 12.0);
    Area::new(Id::new("slowdown")).fixed_pos(corner).interactable(false).show(egui, |ui| {
        let text = format!("Too much to keep up with: time runs at {}%", figure::significant(100.0 * share, 2));
        let label = egui::Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).extend();
        Frame::popup(ui.style()).inner_margin(vec2(10.0, 4.0)).show(ui, |ui| ui.add(label));
    });
}

fn error_card(ui: &mut Ui, error: &str, width: f32) -> bool {
    let row = |ui: &mut Ui| {
        ui.scope(|ui| {
            ui.set_max_width(width);
            ui.add(egui::Label::new(RichText::new(error).monospace()).wrap().selectable(true));
        });
        icon::button(ui, Icon::Close, "Dismiss", false).on_hover_text("Dismiss").clicked()
    };
    let frame = Frame::popup(ui.style()).stroke((1.0, ui.visuals().error_fg_color));
    frame.show(ui, |ui| ui.horizontal_top(row).inner).inner
}
