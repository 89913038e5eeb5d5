//! Messages over the arena, in one column: an error and an import's notes, which stay until they are dismissed, and
//! progress and news, which pass.

use std::fmt::Display;

use egui::{Align2, Area, Context, Frame, Id, Label, Pos2, ProgressBar, RichText, ScrollArea, Ui, vec2};

use super::form::muted;
use super::icon::{self, Icon};
use super::sheet::title;
use crate::editor;
use crate::model::Family;
use crate::study::figure;
use crate::workbench::{Incident, Progress, Workbench};

const NEWS_SECONDS: f64 = 4.0;
const LONG_SECONDS: f64 = 10.0;
const FADE_SECONDS: f64 = 0.3;
/// Work that is over sooner than this shows no progress, which would only flicker.
const PROGRESS_DELAY: f64 = 0.15;
const GAP: f32 = 8.0;
const MAX_WIDTH: f32 = 620.0;
const NOTES_WIDTH: f32 = 480.0;

#[derive(Default)]
pub(super) struct Notices {
    news: Option<News>,
    /// What went wrong in the run. It has a card of its own, so that no passing news hides it.
    incident: Option<News>,
    /// A file that was imported, and what did not come across as it was.
    notes: Option<(String, Vec<String>)>,
    /// When the workbench last had nothing in progress.
    idle_at: f64,
}

struct News {
    text: String,
    is_warning: bool,
    offer: Option<Offer>,
    seconds_left: f64,
}

/// What a notice's button does.
#[derive(Clone, Copy)]
pub(super) enum Offer {
    Draft(u32),
    Previous,
    ExactModel,
}

impl Offer {
    fn label(self) -> &'static str {
        match self {
            Self::Draft(_) | Self::Previous => "Restore",
            Self::ExactModel => "Use swept",
        }
    }
}

/// Where the next card goes.
struct Column<'a> {
    egui: &'a Context,
    top: Pos2,
    width: f32,
    /// The most that one card may take.
    height: f32,
}

impl Column<'_> {
    /// A card that is not `solid` lets the pointer through to the arena.
    fn card<R>(&mut self, id: impl std::hash::Hash, solid: bool, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let area = Area::new(Id::new(id)).pivot(Align2::CENTER_TOP).fixed_pos(self.top).interactable(solid);
        let shown = area.show(self.egui, |ui| {
            ui.set_max_width(self.width);
            contents(ui)
        });
        self.top.y += shown.response.rect.height() + GAP;
        shown.inner
    }
}

fn frame(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(vec2(12.0, 7.0))
}

impl Notices {
    pub fn tell(&mut self, text: impl Display) {
        self.news = Some(News { text: text.to_string(), is_warning: false, offer: None, seconds_left: NEWS_SECONDS });
    }

    /// Says why something that the player tried was not done.
    pub fn refuse(&mut self, reason: impl Display) {
        self.news = Some(News { text: reason.to_string(), is_warning: true, offer: None, seconds_left: LONG_SECONDS });
    }

    pub fn offer(&mut self, text: &str, offer: Offer) {
        self.news = Some(News { text: text.into(), is_warning: false, offer: Some(offer), seconds_left: LONG_SECONDS });
    }

    /// Says what has just happened in the run of `bench`, why, and what to do about it.
    pub fn report(&mut self, incident: Incident, bench: &Workbench) {
        let model = bench.model();
        let (text, offer) = match incident {
            Incident::Tunnelled { object } => {
                let why = match model.describe().family {
                    Family::Engine => "moves missiles in steps, and can miss a contact",
                    _ => "looks for overlaps only once a tick, as game code does",
                };
                (format!("A missile went through “{object}”: {model} {why}."), Some(Offer::ExactModel))
            }
            Incident::SpeedLimit { object } => {
                let remedy = "Lower a restitution that is above 1, or set a top speed in the scene's settings.";
                (format!("A missile reached the limit on speed at “{object}”. {remedy}"), None)
            }
            Incident::Runaway(sentence) => (crate::workbench::in_plain_words(&sentence), None),
            Incident::Jammed { object, position, count } => {
                let [x, y] = position.to_array().map(editor::figure);
                let total = if count > 1 { format!(" That makes {count}.") } else { String::new() };
                (format!("A missile was crushed against “{object}” at {x}, {y}, and removed.{total}"), None)
            }
        };
        self.incident = Some(News { text, is_warning: true, offer, seconds_left: LONG_SECONDS });
    }

    pub fn note_import(&mut self, file: String, notes: Vec<String>) {
        self.notes = Some((file, notes));
    }

    /// Says whether there were any.
    pub fn dismiss_notes(&mut self) -> bool {
        self.notes.take().is_some()
    }

    /// Forgets what went wrong, since it was in another scene.
    pub fn forget_warning(&mut self) {
        self.news.take_if(|news| news.is_warning);
        self.incident = None;
    }

    /// Lets news fade at once, since the player has moved on. An offer stays.
    pub fn fade(&mut self) {
        if let Some(news) = self.news.as_mut().filter(|news| news.offer.is_none()) {
            news.seconds_left = news.seconds_left.min(FADE_SECONDS);
        }
    }

    /// `slowed_to` is the share of the speed asked for at which time runs, if it cannot keep up. Returns the offer that
    /// the player takes up.
    pub fn show(&mut self, egui: &Context, bench: &mut Workbench, slowed_to: Option<f64>) -> Option<Offer> {
        let free = egui.available_rect().shrink(GAP);
        let (width, height) = (free.width().min(MAX_WIDTH), 0.6 * free.height());
        let mut column = Column { egui, top: free.center_top(), width, height };
        if bench.error().is_some_and(|error| error_card(&mut column, error)) {
            bench.dismiss_error();
        }
        self.notes.take_if(|(file, notes)| notes_card(&mut column, file, notes));
        self.incident.take_if(|news| news.offer.is_some() && bench.model().describe().family == Family::Exact);
        let show = |slot: &mut Option<News>| {
            let news = slot.as_mut()?;
            let taken = column.card(("news", news.text.clone()), news.offer.is_some(), |ui| news.card(ui));
            slot.take_if(|news| news.seconds_left <= 0.0 || taken.is_some());
            taken
        };
        let [incident, news] = [&mut self.incident, &mut self.news].map(show);
        // What comes and goes is last, so that no button moves from under the pointer.
        // The Compare panel says for itself that it is catching up.
        let is_news =
            |progress: &Progress| !matches!(progress, Progress::CatchingUp(_)) || bench.scorecards().next().is_none();
        self.progress_card(&mut column, bench.progress().filter(is_news));
        if let Some(share) = slowed_to {
            let text = if share > 0.0 {
                format!("Too much to keep up with: time runs at {}%", figure::significant(100.0 * share, 2))
            } else {
                "Too much to keep up with: this tick is taking seconds".into()
            };
            column.card("slowdown", false, |ui| {
                let label = Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).wrap();
                frame(ui).show(ui, |ui| ui.add(label));
            });
        }
        incident.or(news)
    }

    fn progress_card(&mut self, column: &mut Column<'_>, progress: Option<Progress>) {
        let now = column.egui.input(|input| input.time);
        let (text, share) = match progress {
            None => return self.idle_at = now,
            Some(_) if now - self.idle_at < PROGRESS_DELAY => return,
            Some(Progress::CatchingUp(share)) => ("Catching up".into(), Some(share)),
            Some(Progress::HeavyTick) => ("Finishing a heavy tick".into(), None),
            Some(Progress::Saving(path, share)) => {
                (format!("Saving {}", path.file_name().unwrap_or_default().display()), Some(share))
            }
        };
        column.card("progress", false, |ui| {
            frame(ui).show(ui, |ui| {
                ui.set_width(220.0);
                if let Some(share) = share {
                    ui.strong(format!("{text}… {:.0}%", 100.0 * share));
                    ui.add(ProgressBar::new(share as f32).desired_height(6.0));
                } else {
                    ui.horizontal(|ui| (ui.spinner(), ui.strong(format!("{text}…"))));
                }
            });
        });
    }
}

impl News {
    /// Returns its offer, if that was taken up.
    fn card(&mut self, ui: &mut Ui) -> Option<Offer> {
        ui.multiply_opacity((self.seconds_left / FADE_SECONDS).min(1.0) as f32);
        let color = if self.is_warning { ui.visuals().warn_fg_color } else { ui.visuals().strong_text_color() };
        let words = Label::new(RichText::new(&self.text).color(color)).wrap();
        let card = frame(ui).show(ui, |ui| {
            let Some(offer) = self.offer else { return (ui.add(words), None).1 };
            let row = ui.horizontal(|ui| {
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() - 104.0);
                    ui.add(words);
                });
                ui.button(offer.label()).clicked()
            });
            row.inner.then_some(offer)
        });
        if !card.response.contains_pointer() || self.offer.is_none() {
            self.seconds_left -= f64::from(ui.input(|input| input.unstable_dt.min(0.5)));
        }
        card.inner
    }
}

/// Returns whether it was dismissed.
fn error_card(column: &mut Column<'_>, error: &str) -> bool {
    let height = column.height;
    let row = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.set_max_width(ui.available_width() - icon::side(ui) - GAP);
            let words = Label::new(RichText::new(error).monospace()).wrap().selectable(true);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| ui.add(words));
        });
        icon::button(ui, Icon::Close, "Dismiss", false).clicked()
    };
    column.card(("error", error), true, |ui| {
        frame(ui).stroke((1.0, ui.visuals().error_fg_color)).show(ui, |ui| ui.horizontal_top(row).inner).inner
    })
}

/// Returns whether it was dismissed.
fn notes_card(column: &mut Column<'_>, file: &str, notes: &[String]) -> bool {
    let height = column.height;
    let contents = |ui: &mut Ui| {
        ui.set_width(ui.available_width().min(NOTES_WIDTH));
        let closed = title(ui, &format!("Imported {file}"));
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.label(muted("Some of it could not come across as it was:"));
            notes.iter().for_each(|note| _ = ui.label(format!("•  {}", crate::workbench::in_plain_words(note))));
        });
        closed
    };
    column.card(("notes", file), true, |ui| frame(ui).show(ui, contents).inner)
}
