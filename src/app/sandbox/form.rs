//! Rows of labelled fields, each with a tooltip.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{ComboBox, DragValue, Response, RichText, Slider, SliderClamping, TextEdit, Ui, vec2};
use glam::DVec2;

use crate::app::style::color32;
use crate::draw::palette;
use crate::editor::figure;
use crate::scene::Choice;

const LABEL_WIDTH: f32 = 80.0;
const SLIDER_FIGURE_WIDTH: f32 = 54.0;
const FIELD_WIDTH: f32 = 150.0;
/// The width of a whole row, with room for a scroll bar.
pub(super) const WIDTH: f32 = LABEL_WIDTH + FIELD_WIDTH + 12.0;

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

    /// Rows whose labels may also be used outside them.
    pub fn within<R>(&mut self, id: impl std::hash::Hash, rows: impl FnOnce(&mut Form<'_>) -> R) -> R {
        self.ui.push_id(id, |ui| rows(&mut Form { ui })).inner
    }

    /// A label, and beside it whatever `field` adds.
    pub fn row(&mut self, label: &str, tip: &str, field: impl FnOnce(&mut Ui) -> Response) -> Response {
        let row = self.ui.push_id(label, |ui| {
            ui.horizontal(|ui| {
                ui.scope(|ui| {
                    ui.set_width(LABEL_WIDTH);
                    ui.label(label).on_hover_text(tip);
                });
                field(ui).on_hover_text(tip)
            })
        });
        row.inner.inner
    }

    pub fn number<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut N, range: RangeInclusive<N>) {
        self.row(label, tip, |ui| sized(ui, FIELD_WIDTH, figure_field(value, range)));
    }

    pub fn degrees(&mut self, label: &str, tip: &str, value: &mut f64, range: RangeInclusive<f64>) {
        self.row(label, tip, |ui| sized(ui, FIELD_WIDTH, figure_field(value, range).speed(0.5).suffix("°")));
    }

    pub fn pair(&mut self, label: &str, tip: &str, value: &mut DVec2, range: RangeInclusive<f64>) {
        self.row(label, tip, |ui| {
            let half = (FIELD_WIDTH - ui.spacing().item_spacing.x) / 2.0;
            sized(ui, half, figure_field(&mut value.x, range.clone()))
                | sized(ui, half, figure_field(&mut value.y, range))
        });
    }

    /// A number that can be left out; switching it on starts it at `usual`.
    pub fn optional<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut Option<N>, usual: N) {
        self.row(label, tip, |ui| {
            let mut given = value.is_some();
            let switch = check_box(ui, &mut given, "");
            *value = given.then(|| value.unwrap_or(usual));
            let width = FIELD_WIDTH - switch.rect.width() - ui.spacing().item_spacing.x;
            match value {
                Some(value) => switch | sized(ui, width, figure_field(value, N::from_f64(0.0)..=N::MAX)),
                None => switch,
            }
        });
    }

    pub fn slider<N: Numeric>(&mut self, label: &str, tip: &str, value: &mut N, range: RangeInclusive<N>) {
        let wide = range.start().to_f64() > 0.0 && range.end().to_f64() > 30.0 * range.start().to_f64();
        self.slider_row(label, tip, Slider::new(value, range).logarithmic(wide).clamping(SliderClamping::Edits));
    }

    /// A slider that also takes a typed figure past its ends.
    pub fn open_slider(&mut self, label: &str, tip: &str, value: &mut f64, range: RangeInclusive<f64>) {
        self.slider_row(label, tip, Slider::new(value, range).clamping(SliderClamping::Never));
    }

    fn slider_row(&mut self, label: &str, tip: &str, slider: Slider<'_>) {
        self.row(label, tip, |ui| {
            ui.spacing_mut().interact_size.x = SLIDER_FIGURE_WIDTH;
            ui.spacing_mut().slider_width = FIELD_WIDTH - SLIDER_FIGURE_WIDTH - ui.spacing().item_spacing.x;
            ui.add(slider.custom_formatter(|value, _| figure(value)))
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
    pub fn pick<T>(
        &mut self,
        label: &str,
        tip: &str,
        chosen: &str,
        options: impl IntoIterator<Item = (&'static str, T)>,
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
            ComboBox::from_id_salt(label).width(FIELD_WIDTH).selected_text(chosen).show_ui(ui, list).response
        });
        picked
    }

    /// A line of text. It takes effect once the typing is done, since half a name may be no valid name.
    pub fn text(&mut self, label: &str, tip: &str, value: &mut String, when_empty: &str) {
        self.row(label, tip, |ui| {
            let id = ui.id().with("draft");
            let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.clone());
            let response = sized(ui, FIELD_WIDTH, TextEdit::singleline(&mut draft).hint_text(when_empty));
            if response.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, draft));
            } else {
                ui.data_mut(|data| data.remove::<String>(id));
                if response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    draft.trim().clone_into(value);
                }
            }
            response
        });
    }

    pub fn paragraph(&mut self, label: &str, tip: &str, value: &mut String) {
        self.row(label, tip, |ui| sized(ui, FIELD_WIDTH, TextEdit::multiline(value).desired_rows(2)));
    }

    /// The missile layers that something reflects, where `None` is all.
    pub fn layers(&mut self, layers: &mut Option<Vec<String>>) {
        let mut all = layers.is_none();
        self.switch("All layers", "Reflect every missile. Switch off to let some layers pass through.", &mut all);
        *layers = (!all).then(|| layers.take().unwrap_or_else(|| vec!["default".into()]));
        if let Some(names) = layers {
            let shown = names.join(", ");
            let mut typed = shown.clone();
            self.text("Layers", "The layers that it reflects, with commas between them.", &mut typed, "none");
            if typed != shown {
                *names = typed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect();
            }
        }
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

fn sized(ui: &mut Ui, width: f32, widget: impl egui::Widget) -> Response {
    ui.add_sized(vec2(width, ui.spacing().interact_size.y), widget)
}

/// A number to drag or type. Dragging moves it by a share of its size, so that it suits any unit.
fn figure_field<N: Numeric>(value: &mut N, range: RangeInclusive<N>) -> DragValue<'_> {
    let (old, slowest) = (value.to_f64(), if N::INTEGRAL { 0.1 } else { 0.01 });
    // The field shows a rounded figure. Clicking in and out again must not round the value too.
    let read = move |typed: &str| match typed.trim() {
        typed if typed == figure(old) => Some(old),
        typed => typed.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()),
    };
    let field = DragValue::new(value).range(range).clamp_existing_to_range(false).update_while_editing(false);
    let field = field.speed((old.abs() / 200.0).max(slowest)).custom_formatter(|value, _| figure(value));
    field.custom_parser(read)
}
