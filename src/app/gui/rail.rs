//! A slider that a finger can scroll past. egui's own takes every drag that starts on it, whichever way that goes.

use std::ops::RangeInclusive;

use egui::emath::{Numeric, smart_aim};
use egui::{Rect, Response, Sense, Slider, SliderClamping, Ui, Widget, pos2, vec2};

use crate::app::device::Device;

/// Points that a finger goes before it is clear whether it slides or scrolls.
const SLACK: f32 = 8.0;
const KNOB_RADIUS: f32 = 11.0;

/// As wide as the style's `slider_width`, and with no figure. A value past its ends stays so until it is slid.
pub struct Rail<'a, N> {
    value: &'a mut N,
    range: RangeInclusive<N>,
    is_logarithmic: bool,
}

impl<'a, N: Numeric> Rail<'a, N> {
    /// It is logarithmic if the range is of positive numbers and wide.
    pub fn new(value: &'a mut N, range: RangeInclusive<N>) -> Self {
        let (least, most) = (range.start().to_f64(), range.end().to_f64());
        Self { value, range, is_logarithmic: least > 0.0 && most > 10.0 * least }
    }

    fn under_a_finger(self, ui: &mut Ui) -> Response {
        let size = vec2(ui.spacing().slider_width, ui.spacing().interact_size.y);
        // It senses no drag, which so goes to whatever scrolls around it.
        let (rect, mut response) = ui.allocate_exact_size(size, Sense::click());
        let (travel, id) = (rect.x_range().shrink(KNOB_RADIUS), response.id);
        let scale = |value: f64| if self.is_logarithmic { libm::log(value.max(f64::MIN_POSITIVE)) } else { value };
        let [least, most] = [self.range.start(), self.range.end()].map(|end| scale(end.to_f64()));

        let (origin, now) = ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos()));
        let is_on_it = |at| ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        let origin = origin.filter(|&at| rect.intersect(ui.clip_rect()).contains(at) && is_on_it(at));
        let stroke = origin.zip(now).map(|(origin, now)| (now - origin).abs()).filter(|it| it.max_elem() > SLACK);
        // The first way that the finger goes settles it, until it lifts.
        let is_down = ui.input(|input| input.pointer.any_down());
        let settled = ui.data(|data| data.get_temp::<Option<bool>>(id)).flatten();
        let slides = settled.or(stroke.map(|stroke| stroke.x > stroke.y)).filter(|_| is_down);
        ui.data_mut(|data| data.insert_temp(id, slides));
        if let Some(finger) = now.filter(|_| slides == Some(true) || response.clicked()) {
            let value_at = |x: f32| {
                let scaled = least + (most - least) * f64::from(((x - travel.min) / travel.span()).clamp(0.0, 1.0));
                if self.is_logarithmic { libm::exp(scaled) } else { scaled }
            };
            let round = smart_aim::best_in_range_f64(value_at(finger.x - 1.0), value_at(finger.x + 1.0));
            let round = round.clamp(self.range.start().to_f64(), self.range.end().to_f64());
            *self.value = N::from_f64(if N::INTEGRAL { round.round() } else { round });
            response.mark_changed();
        }

        let share = ((scale(self.value.to_f64()) - least) / (most - least)).clamp(0.0, 1.0) as f32;
        let knob = pos2(egui::lerp(travel, share), rect.center().y);
        let rail = Rect::from_center_size(rect.center(), vec2(rect.width(), ui.spacing().slider_rail_height));
        let (look, filled) = (ui.visuals().widgets.inactive, ui.visuals().selection.bg_fill);
        ui.painter().rect_filled(rail, 2.0, look.bg_fill);
        ui.painter().rect_filled(rail.with_max_x(knob.x), 2.0, filled);
        ui.painter().circle(knob, KNOB_RADIUS, look.bg_fill, look.fg_stroke);
        response
    }
}

impl<N: Numeric> Widget for Rail<'_, N> {
    fn ui(self, ui: &mut Ui) -> Response {
        if Device::of(ui.ctx()).is_touch {
            return self.under_a_finger(ui);
        }
        let slider = Slider::new(self.value, self.range).logarithmic(self.is_logarithmic);
        ui.add(slider.clamping(SliderClamping::Edits).show_value(false))
    }
}
