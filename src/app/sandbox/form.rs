//! Rows of labelled fields, each with a tooltip.

mod keyed;

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{CollapsingHeader, ComboBox, Response, RichText, TextEdit, Ui, vec2};
use glam::DVec2;

pub(super) use self::keyed::label;
use crate::app::device::Device;
use crate::app::gui::field::{Line, Number};
use crate::app::gui::rail::Rail;
use crate::app::style::color32;
use crate::draw::palette;
use crate::scene::Choice;

const LABEL_WIDTH: f32 = 80.0;
const SLIDER_FIGURE_WIDTH: f32 = 54.0;
const MIN_FIELD_WIDTH: f32 = 150.0;
const SCROLL_BAR_WIDTH: f32 = 6.0;
/// A taller list that drops down has to be scrolled.
const LIST_HEIGHT: f32 = 480.0;
/// The least width of a whole row.
pub(super) const WIDTH: f32 = LABEL_WIDTH + 6.0 + MIN_FIELD_WIDTH + SCROLL_BAR_WIDTH;

/// Any finite number: the scene has the last word on limits, and says why.
pub(super) const ANY: RangeInclusive<f64> = f64::MIN..=f64::MAX;
pub(super) const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=f64::MAX;

/// A column of rows.
pub(super) struct Form<'a> {
    pub ui: &'a mut Ui,
}

impl Form<'_> {
    pub fn heading(&mut self, text: &str) {
        self.ui.add_space(4.0);
        self.ui.label(muted(text.to_uppercase()).small());
    }

    /// A heading that folds its rows away. It starts open if they hold anything `unusual`.
    pub fn fold(&mut self, title: &str, unusual: bool, rows: impl FnOnce(&mut Form<'_>)) {
        let header = CollapsingHeader::new(muted(title.to_uppercase()).small()).default_open(unusual);
        header.show_unindented(self.ui, |ui| rows(&mut Form { ui }));
    }

    /// Rows whose labels may also be used outside them.
    pub fn within<R>(&mut self, id: impl std::hash::Hash, rows: impl FnOnce(&mut Form<'_>) -> R) -> R {
        self.ui.push_id(id, |ui| rows(&mut Form { ui })).inner
    }

    /// A label, and beside it whatever `field` adds.
    pub fn row(&mut self, label: &str, tip: &str, field: impl FnOnce(&mut Ui) -> Response) -> Response {
        let row = self.ui.push_id(label, |ui| {
            let id = ui.id().with("tip");
            let mut shows_tip = ui.data(|data| data.get_temp(id)).unwrap_or(false);
            let row = ui.horizontal(|ui| {
                ui.scope(|ui| {
                    ui.set_width(LABEL_WIDTH);
                    ui.label(label).on_hover_text(tip);
                    // Nothing hovers on a touch screen, so a tap on the label unfolds the tip.
                    if Device::of(ui.ctx()).is_touch {
                        shows_tip ^= ui.interact(ui.max_rect(), id, egui::Sense::click()).clicked();
                    }
                });
                field(ui).on_hover_text(tip)
            });
            ui.data_mut(|data| data.insert_temp(id, shows_tip));
            if shows_tip {
                ui.label(muted(tip).small());
            }
            row.inner
        });
        row.inner
    }

    pub fn number<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut N, range: RangeInclusive<N>) {
        self.row(label, tip, |ui| filling(ui, Number::new(value).range(range)));
    }

    pub fn degrees(&mut self, label: &str, tip: &str, value: &mut f64, range: RangeInclusive<f64>) {
        self.row(label, tip, |ui| filling(ui, Number::new(value).range(range).speed(0.5).suffix("°")));
    }

    pub fn pair(&mut self, label: &str, tip: &str, value: &mut DVec2, range: RangeInclusive<f64>) {
        self.row(label, tip, |ui| {
            let half = (field_width(ui) - ui.spacing().item_spacing.x) / 2.0;
            sized(ui, half, Number::new(&mut value.x).range(range.clone()))
                | sized(ui, half, Number::new(&mut value.y).range(range))
        });
    }

    /// A number that can be left out; switching it on starts it at `usual`.
    pub fn optional<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut Option<N>, usual: N) {
        self.row(label, tip, |ui| {
            let (mut given, width) = (value.is_some(), field_width(ui));
            let switch = check_box(ui, &mut given, "");
            *value = given.then(|| value.unwrap_or(usual));
            let width = width - switch.rect.width() - ui.spacing().item_spacing.x;
            match value {
                Some(value) => switch | sized(ui, width, Number::new(value).range(N::from_f64(0.0)..=N::MAX)),
                None => switch,
            }
        });
    }

    pub fn slider<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut N, range: RangeInclusive<N>) {
        self.slider_row(label, tip, value, range.clone(), range);
    }

    /// A slider that also takes a typed figure past its ends.
    pub fn open_slider(&mut self, label: &str, tip: &str, value: &mut f64, range: RangeInclusive<f64>) {
        self.slider_row(label, tip, value, range, ANY);
    }

    fn slider_row<N: Numeric>(
        &mut self,
        label: &str,
        tip: &str,
        value: &mut N,
        rail: RangeInclusive<N>,
        range: RangeInclusive<N>,
    ) {
        self.row(label, tip, |ui| {
            ui.spacing_mut().slider_width = field_width(ui) - SLIDER_FIGURE_WIDTH - ui.spacing().item_spacing.x;
            ui.add(Rail::new(value, rail)) | sized(ui, SLIDER_FIGURE_WIDTH, Number::new(value).range(range))
        });
    }

    pub fn switch(&mut self, label: &str, tip: &str, value: &mut bool) {
        self.row(label, tip, |ui| check_box(ui, value, ""));
    }

    /// A switch for whether there is a value at all; switching it on starts it at `usual`.
    pub fn given<T>(&mut self, label: &str, tip: &str, value: &mut Option<T>, usual: T) {
        let mut given = value.is_some();
        self.switch(label, tip, &mut given);
        *value = given.then(|| value.take().unwrap_or(usual));
    }

    pub fn choice<T: Choice>(&mut self, label: &str, tip: &str, value: &mut T) {
        let options = T::CHOICES.iter().map(|&(_, choice)| (choice.label(), choice));
        *value = self.pick(label, tip, value.label(), options).unwrap_or(*value);
    }

    /// A list of named options. Returns the one picked, if it is not the `chosen` one.
    pub fn pick<'w, T>(
        &mut self,
        label: &str,
        tip: &str,
        chosen: &str,
        options: impl IntoIterator<Item = (&'w str, T)>,
    ) -> Option<T> {
        let mut picked = None;
        self.row(label, tip, |ui| {
            let list = |ui: &mut Ui| {
                for (word, option) in options {
                    if ui.selectable_label(word == chosen, word).clicked() && word != chosen {
                        picked = Some(option);
                    }
                }
            };
            ComboBox::from_id_salt(label)
                .width(field_width(ui))
                .height(LIST_HEIGHT)
                .selected_text(chosen)
                .show_ui(ui, list)
                .response
        });
        picked
    }

    /// Numbers, typed with commas between them. A line that is not such a list changes nothing.
    pub fn numbers(&mut self, label: &str, tip: &str, values: &mut Vec<f64>) {
        let shown = values.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
        let mut typed = shown.clone();
        self.text(label, tip, &mut typed, "none");
        let words = typed.split([',', ';', ' ', '°']).filter(|word| !word.is_empty());
        if let Some(numbers) = words.map(|word| word.parse().ok()).collect::<Option<_>>().filter(|_| typed != shown) {
            *values = numbers;
        }
    }

    /// A row of equal cells across the whole form, with no label.
    pub fn cells<const N: usize>(&mut self, mut cell: impl FnMut(&mut Ui, usize, egui::Vec2)) {
        self.ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = (ui.available_width() - SCROLL_BAR_WIDTH + 3.0) / N as f32 - 3.0;
            (0..N).for_each(|column| cell(ui, column, vec2(width.floor(), ui.spacing().interact_size.y)));
        });
    }

    pub fn text(&mut self, label: &str, tip: &str, value: &mut String, when_empty: &str) {
        self.row(label, tip, |ui| filling(ui, Line::new(value, when_empty)));
    }

    pub fn paragraph(&mut self, label: &str, tip: &str, value: &mut String) {
        self.row(label, tip, |ui| filling(ui, TextEdit::multiline(value).desired_rows(2)));
    }

    /// The missile layers that something reflects, where `None` is all.
    pub fn layers(&mut self, layers: &mut Option<Vec<String>>) {
        let mut all = layers.is_none();
        self.switch("All layers", "Reflect every missile. Switch off to let some layers pass through.", &mut all);
        *layers = (!all).then(|| layers.take().unwrap_or_else(|| vec!["default".into()]));
        if let Some(names) = layers {
            self.names("Layers", "The layers that it reflects, with commas between them.", names);
        }
    }

    /// Names, typed with commas between them.
    fn names(&mut self, label: &str, tip: &str, names: &mut Vec<String>) {
        let shown = names.join(", ");
        let mut typed = shown.clone();
        self.text(label, tip, &mut typed, "none");
        if typed != shown {
            *names = typed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect();
        }
    }

    /// A line of text, with a list of `suggestions` beside it that is made only when it is opened.
    pub fn suggested(
        &mut self,
        [label, tip, when_empty]: [&str; 3],
        value: &mut String,
        suggestions: impl FnOnce() -> Vec<(String, String)>,
    ) {
        self.row(label, tip, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (width, side) = (field_width(ui), ui.spacing().icon_width + 2.0 * ui.spacing().button_padding.x);
            let line = sized(ui, width - side - 2.0, Line::new(value, when_empty));
            ui.spacing_mut().icon_spacing = 0.0;
            ComboBox::from_id_salt(label).width(side).height(LIST_HEIGHT).show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                suggestions().into_iter().for_each(|(words, text)| _ = ui.selectable_value(value, text, words));
            });
            line
        });
    }
}

/// Text that stands back, but can still be read on a dark panel, as egui's weak text cannot.
pub(super) fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(color32(palette::MUTED))
}

/// A check box with an outline, so that it shows when it is empty.
pub(super) fn check_box(ui: &mut Ui, value: &mut bool, text: &str) -> Response {
    let outlined = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = (1.0, color32(palette::EDGE)).into();
        ui.checkbox(value, text)
    };
    ui.scope(outlined).inner
}

/// What is left of a row, once its label is in.
fn field_width(ui: &Ui) -> f32 {
    (ui.available_width() - SCROLL_BAR_WIDTH).max(MIN_FIELD_WIDTH)
}

fn filling(ui: &mut Ui, widget: impl egui::Widget) -> Response {
    sized(ui, field_width(ui), widget)
}

fn sized(ui: &mut Ui, width: f32, widget: impl egui::Widget) -> Response {
    ui.add_sized(vec2(width, ui.spacing().interact_size.y), widget)
}
