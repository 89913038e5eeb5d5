//! The fields that every screen uses for numbers and short texts. What is typed takes effect when the field is left.

mod numeral;

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::text::{CCursor, CCursorRange};
use egui::{Context, DragValue, Id, Key, Response, TextEdit, Ui, Widget};

use crate::app::device::Device;
use crate::app::input::field_with_focus;
use crate::app::platform::Typing;
use crate::editor::figure;

/// How long a remark stays under its field.
const REMARK_SECONDS: f64 = 6.0;
const REMARK_WIDTH: f32 = 240.0;

/// A number to type or drag. Use it as any widget: `ui.add(Number::new(&mut speed).range(0.0..=9.0))`.
pub struct Number<'a, N> {
    value: &'a mut N,
    range: RangeInclusive<N>,
    speed: Option<f64>,
    prefix: &'a str,
    suffix: &'a str,
    format: fn(f64) -> String,
}

impl<'a, N: Numeric> Number<'a, N> {
    pub fn new(value: &'a mut N) -> Self {
        Self { value, range: N::MIN..=N::MAX, speed: None, prefix: "", suffix: "", format: figure }
    }

    /// Edits are held within `range`. A value that is already outside it stays.
    pub fn range(self, range: RangeInclusive<N>) -> Self {
        Self { range, ..self }
    }

    /// How far a drag of one point moves it. Unless told, that is a share of its size, which suits any unit.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(speed), ..self }
    }

    pub fn prefix(self, prefix: &'a str) -> Self {
        Self { prefix, ..self }
    }

    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    pub fn format(self, format: fn(f64) -> String) -> Self {
        Self { format, ..self }
    }

    /// Takes the draft, if any. The figure shown is rounded, so only one that has been typed over may replace the value.
    fn commit(&mut self, ui: &Ui, id: Id) {
        if let Some(typed) = Draft::finish(ui.ctx(), id) {
            let remark = self.accept(&typed).err().map(|words| Remark { words, since: ui.input(|input| input.time) });
            ui.data_mut(|data| data.insert_temp(id, remark));
        }
    }

    /// Takes what was typed, or as much of it as the range allows, and says what kept it from taking all.
    fn accept(&mut self, typed: &str) -> Result<(), String> {
        let bare = typed.trim().trim_start_matches(self.prefix.trim()).trim_end_matches(self.suffix.trim());
        let number = numeral::read(bare, N::INTEGRAL)?;
        let (least, most) = (self.range.start().to_f64(), self.range.end().to_f64());
        *self.value = N::from_f64(number.max(least).min(most));
        let limit = |word, limit| Err(format!("The {word} is {}{}.", (self.format)(limit), self.suffix));
        match number {
            _ if number < least => limit("least", least),
            _ if number > most => limit("most", most),
            _ => Ok(()),
        }
    }
}

impl<N: Numeric> Widget for Number<'_, N> {
    fn ui(mut self, ui: &mut Ui) -> Response {
        // The id that a `DragValue` would take, so that the focus which a click gives it is this field's.
        let id = ui.next_auto_id();
        let old = *self.value;
        let slowest = if N::INTEGRAL { 0.1 } else { 0.01 };
        let speed = self.speed.unwrap_or((old.to_f64().abs() / 200.0).max(slowest));
        let has_focus = takes_focus(ui, id);
        let steps = if has_focus { ui.input_mut(arrow_steps) } else { 0.0 };

        if !has_focus || steps != 0.0 {
            self.commit(ui, id);
        }
        if steps != 0.0 {
            let step = if N::INTEGRAL { 1.0 } else { libm::exp10(libm::log10(speed.max(slowest)).round()) };
            let stepped = egui::emath::round_to_decimals(self.value.to_f64() + steps * step, 12);
            *self.value = N::from_f64(stepped.max(self.range.start().to_f64()).min(self.range.end().to_f64()));
        }

        // A phone's pad of digits has no minus sign.
        ui.data_mut(|data| data.insert_temp(id, IsDecimal(self.range.start().to_f64() >= 0.0)));
        let format = self.format;
        let mut response = if has_focus {
            let (padding, size) = (ui.spacing().button_padding, ui.spacing().interact_size);
            let (across, down) = (ui.layout().horizontal_align(), ui.layout().vertical_align());
            let response = Draft::edit(ui, id, &format(self.value.to_f64()), true, |edit| {
                let edit = edit.clip_text(false).horizontal_align(across).vertical_align(down);
                edit.margin(padding).min_size(size).desired_width(size.x - 2.0 * padding.x)
            });
            if !response.has_focus() {
                self.commit(ui, id);
            }
            response
        } else if Device::of(ui.ctx()).is_touch {
            // A finger's drag is for scrolling the panel.
            let figure = format!("{}{}{}", self.prefix, format(self.value.to_f64()), self.suffix);
            let button = egui::Button::new(figure).wrap_mode(egui::TextWrapMode::Extend);
            let response = ui.add(button.min_size(ui.spacing().interact_size));
            if response.clicked() {
                select_all(ui.ctx(), id, "");
                response.request_focus();
            }
            response
        } else {
            let drag = DragValue::new(self.value).range(self.range).clamp_existing_to_range(false).speed(speed);
            ui.add(drag.prefix(self.prefix).suffix(self.suffix).custom_formatter(|value, _| format(value)))
        };
        response.flags.set(egui::response::Flags::CHANGED, *self.value != old);
        Remark::show(ui, id, &response);
        response
    }
}

/// A line of text. It changes only once the typing is done, since half a name may be no valid name.
pub struct Line<'a> {
    value: &'a mut String,
    hint: &'a str,
}

impl<'a> Line<'a> {
    /// `hint` shows while it is empty.
    pub fn new(value: &'a mut String, hint: &'a str) -> Self {
        Self { value, hint }
    }
}

impl Widget for Line<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let id = ui.next_auto_id();
        let finish =
            |ui: &Ui, value: &mut String| Draft::finish(ui.ctx(), id).map(|typed| *value = typed.trim().into());
        let mut typed = if takes_focus(ui, id) { None } else { finish(ui, self.value) };
        let by_tab = !ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let height = egui::vec2(0.0, ui.spacing().interact_size.y);
        let mut response = Draft::edit(ui, id, self.value, by_tab, |edit| {
            edit.hint_text(self.hint).min_size(height).vertical_align(egui::Align::Center)
        });
        if !response.has_focus() {
            typed = typed.or_else(|| finish(ui, self.value));
        }
        response.flags.set(egui::response::Flags::CHANGED, typed.is_some());
        response
    }
}

#[derive(Clone)]
struct IsDecimal(bool);

/// The field that has the focus, once a pass is laid out.
pub(super) fn typing(context: &Context) -> Option<Typing> {
    let id = field_with_focus(context)?;
    let rect = context.read_response(id)?.rect;
    Some(Typing {
        id: id.short_debug_format(),
        bounds: [rect.left(), rect.top(), rect.width(), rect.height()],
        is_decimal: context.data(|data| data.get_temp(id)).is_some_and(|IsDecimal(is_decimal)| is_decimal),
    })
}

/// Whether the field has the focus, once this frame's Tab has moved it.
fn takes_focus(ui: &Ui, id: Id) -> bool {
    ui.is_enabled()
        && ui.memory_mut(|memory| {
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id)
        })
}

fn arrow_steps(input: &mut egui::InputState) -> f64 {
    let mut presses = |key| input.count_and_consume_key(egui::Modifiers::NONE, key) as f64;
    presses(Key::ArrowUp) - presses(Key::ArrowDown)
}

/// What is being typed in a field.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    is_edited: bool,
    /// The pass in which its field last had the focus. A field that went out of sight drops its draft.
    pass: u64,
}

impl Draft {
    fn take(context: &Context, id: Id) -> Option<Self> {
        let draft = context.data_mut(|data| data.remove_temp::<Self>(id));
        draft.filter(|draft| draft.pass + 1 >= context.cumulative_pass_nr())
    }

    /// What was typed, unless nothing was, or Esc has withdrawn it.
    fn finish(context: &Context, id: Id) -> Option<String> {
        let is_withdrawn = context.input(|input| input.key_pressed(Key::Escape));
        Self::take(context, id).filter(|draft| draft.is_edited && !is_withdrawn).map(|draft| draft.text)
    }

    /// Shows the draft, or else `value`, which `select` has the first key replace.
    fn edit(ui: &mut Ui, id: Id, value: &str, select: bool, dress: impl FnOnce(TextEdit) -> TextEdit) -> Response {
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let draft = Self::take(ui.ctx(), id);
        if had_focus && select && draft.is_none() {
            select_all(ui.ctx(), id, value);
        }
        let mut draft = draft.filter(|draft| draft.is_edited).unwrap_or(Self { text: value.into(), ..Self::default() });
        let response = ui.add(dress(TextEdit::singleline(&mut draft.text).id(id)));
        if had_focus || response.has_focus() {
            (draft.is_edited, draft.pass) = (draft.is_edited || response.changed(), ui.ctx().cumulative_pass_nr());
            ui.data_mut(|data| data.insert_temp(id, draft));
        }
        response
    }
}

/// Has the next key replace `text`, in the text box `id`.
pub fn select_all(context: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, id);
}

/// Why a field does not hold what was typed.
#[derive(Clone)]
struct Remark {
    words: String,
    since: f64,
}

impl Remark {
    fn show(ui: &Ui, id: Id, field: &Response) {
        let remark = ui.data(|data| data.get_temp::<Option<Self>>(id)).flatten();
        let Some(remark) = remark else { return };
        // The press that left the field is not one that dismisses it.
        let (age, is_pressed) = ui.input(|input| (input.time - remark.since, input.pointer.any_pressed()));
        if age > REMARK_SECONDS || (is_pressed && age > 0.0) {
            return ui.data_mut(|data| data.remove::<Option<Self>>(id));
        }
        let amber = ui.visuals().warn_fg_color;
        ui.painter().rect_stroke(field.rect, 5.0, (1.0, amber), egui::StrokeKind::Inside);
        // Text that could be selected would take the clicks that are meant for the fields under it.
        let words = egui::Label::new(egui::RichText::new(remark.words).color(amber)).selectable(false);
        let area = egui::Area::new(id.with("remark")).order(egui::Order::Tooltip).interactable(false);
        area.fixed_pos(field.rect.left_bottom() + egui::vec2(0.0, 4.0)).show(ui.ctx(), |ui| {
            ui.set_max_width(REMARK_WIDTH);
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(words));
        });
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, RawInput};

    use super::*;

    /// Two numbers and a name, after `keys`: a frame for each word, which is a key's name or else typed.
    fn after(keys: &str) -> (f64, u32, String) {
        let (context, mut values) = (Context::default(), (1.234_567_8, 7, String::from("old")));
        for word in ["Space"].into_iter().chain(keys.split(' ')).chain(["Space"]) {
            let event = match Key::from_name(word).filter(|_| word.len() > 2) {
                Some(key) => {
                    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() }
                }
                None => Event::Text(word.into()),
            };
            let _ = context.run(RawInput { events: vec![event], ..RawInput::default() }, |context| {
                egui::CentralPanel::default().show(context, |ui| {
                    ui.add(Number::new(&mut values.0).suffix("°"));
                    ui.add(Number::new(&mut values.1).range(1..=5000));
                    ui.add(Line::new(&mut values.2, ""));
                });
            });
        }
        values
    }

    #[test]
    fn tab_selects_the_old_value_and_keeps_the_new() {
        assert_eq!(after("Tab 3° Tab 4 2 Tab new Enter"), (3.0, 42, "new".into()));
    }

    #[test]
    fn a_value_stays_whole_if_it_is_passed_withdrawn_or_refused() {
        for keys in ["Tab Tab Tab Enter", "Tab 9 Escape", "Tab 1,000 Tab 2.5 Enter", "Tab Tab Tab new Escape"] {
            assert_eq!(after(keys), (1.234_567_8, 7, "old".into()), "{keys}");
        }
    }

    #[test]
    fn edits_are_held_to_the_range_and_arrows_step_from_what_was_typed() {
        assert_eq!(after("Tab Tab 9000 Enter").1, 5000);
        assert_eq!(after("Tab 0,5 ArrowUp Tab ArrowDown Enter"), (0.51, 6, "old".into()));
    }
}
