//! The strip that shows a play from start to end, and scrubs through it.

use egui::{Align, Button, Color32, Layout, Painter, Rect, RichText, Sense, Stroke, Ui, Vec2, Visuals, pos2, vec2};

use super::device::Device;
use crate::replay::{Marks, Timeline};
use crate::world::EventKind;

const HEIGHT: f32 = 24.0;
/// Room for the handle at each end of the track.
const INSET: f32 = 6.0;
/// The width of track that one mark stands for.
const MARK_PITCH: f32 = 2.0;
/// With less width than this, the clock leaves out the tick.
const WITH_TICKS: f32 = 400.0;
/// A shorter play fills only part of the track, so that its first marks do not race across it.
const MIN_SECONDS: f64 = 10.0;

/// Shows the timeline across the width of `ui`, and returns the tick that the user asks for, if any.
/// `flagged` is a tick to point out: where a replay first differs.
pub(crate) fn bar(ui: &mut Ui, timeline: &Timeline, flagged: Option<u64>) -> Option<u64> {
    let row = ui.horizontal(|ui| {
        ui.set_height(height(ui));
        let stepped = if Device::of(ui.ctx()).is_compact { None } else { buttons(ui, timeline) };
        let scrubbed = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            clock(ui, timeline);
            track(ui, timeline, flagged)
        });
        stepped.or(scrubbed.inner)
    });
    row.inner
}

fn height(ui: &Ui) -> f32 {
    HEIGHT.max(ui.spacing().interact_size.y)
}

fn buttons(ui: &mut Ui, timeline: &Timeline) -> Option<u64> {
    let tick = timeline.tick();
    let steps = [
        ("⏮", "Back to the last event", (tick > 0).then(|| timeline.previous_mark().unwrap_or(0))),
        ("⏴", "Back one tick", tick.checked_sub(1)),
        ("⏵", "On one tick", (!timeline.at_end()).then_some(tick + 1)),
        ("⏭", "On to the next event", (!timeline.at_end()).then(|| timeline.next_mark().unwrap_or(timeline.end()))),
    ];
    let pressed = |(icon, tip, target): (&str, &str, Option<u64>)| {
        let button = ui.add_enabled(target.is_some(), Button::new(icon).min_size(Vec2::splat(height(ui))));
        let clicked = button.on_hover_text(tip).on_disabled_hover_text(tip).clicked();
        target.filter(|_| clicked)
    };
    steps.map(pressed).into_iter().flatten().next()
}

fn clock(ui: &mut Ui, timeline: &Timeline) {
    let seconds = timeline.simulation().world().time();
    let text = match ((seconds / 60.0) as u64, seconds % 60.0) {
        (minutes, seconds) if ui.available_width() < WITH_TICKS => format!("{minutes}:{seconds:05.2}"),
        (minutes, seconds) => format!("{minutes:2}:{seconds:05.2}  tick {:5}", timeline.tick()),
    };
    ui.label(RichText::new(text).monospace());
}

/// Between ticks and places along the track.
#[derive(Clone, Copy)]
struct Scale {
    track: Rect,
    ticks: u64,
}

impl Scale {
    fn x_of(self, tick: u64) -> f32 {
        self.track.left() + self.track.width() * (tick as f64 / self.ticks as f64) as f32
    }

    fn tick_at(self, x: f32) -> u64 {
        (f64::from((x - self.track.left()) / self.track.width()) * self.ticks as f64).round() as u64
    }
}

fn track(ui: &mut Ui, timeline: &Timeline, flagged: Option<u64>) -> Option<u64> {
    let size = vec2(ui.available_width().max(4.0 * INSET), height(ui));
    let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let least_ticks = (MIN_SECONDS * timeline.simulation().world().scene().tick_rate).ceil() as u64;
    let scale = Scale {
        track: area.shrink2(vec2(INSET, 2.0 + (size.y - HEIGHT) / 2.0)),
        ticks: timeline.end().max(least_ticks),
    };
    paint(ui.painter(), ui.visuals(), timeline, scale, flagged);

    let tick_under = |pointer: egui::Pos2| scale.tick_at(pointer.x).min(timeline.end());
    let asked = response.interact_pointer_pos().map(tick_under);
    if let Some(tick) = response.hover_pos().filter(|_| !Device::of(ui.ctx()).is_touch).map(tick_under) {
        response.on_hover_text_at_pointer(format!(
            "Tick {tick}. Drag to scrub; act to go on differently from there.\n\
             Marks, from the top: your actions, bounces, zones and removals."
        ));
    }
    asked
}

fn paint(painter: &Painter, visuals: &Visuals, timeline: &Timeline, scale: Scale, flagged: Option<u64>) {
    let Scale { track, .. } = scale;
    let up_to = |tick| track.with_max_x(scale.x_of(tick));
    painter.rect_filled(track, 3.0, visuals.extreme_bg_color);
    painter.rect_filled(up_to(timeline.end()), 3.0, visuals.widgets.inactive.bg_fill.gamma_multiply(0.55));
    painter.rect_filled(up_to(timeline.tick()), 3.0, visuals.widgets.inactive.bg_fill);

    let slots = ((track.width() / MARK_PITCH) as u64).max(1);
    for slot in 0..=slots {
        let [first, next] = [slot, slot + 1].map(|slot| slot * scale.ticks / slots);
        let lanes = lanes(timeline.marks(first..next), visuals);
        let lane_height = track.height() / lanes.len() as f32;
        for (lane, color) in lanes.into_iter().enumerate().filter_map(|(lane, color)| Some((lane, color?))) {
            let top = track.top() + lane_height * lane as f32;
            painter.vline(scale.x_of(first), top + 1.0..=top + lane_height - 1.0, Stroke::new(MARK_PITCH, color));
        }
    }

    let full_height = track.y_range().expand(2.0);
    if let Some(x) = flagged.map(|tick| scale.x_of(tick)) {
        painter.vline(x, full_height, Stroke::new(2.0, visuals.error_fg_color));
        let flag = [pos2(x, full_height.min), pos2(x + 9.0, full_height.min + 4.0), pos2(x, full_height.min + 8.0)];
        painter.add(egui::Shape::convex_polygon(flag.into(), visuals.error_fg_color, Stroke::NONE));
    }
    let x = scale.x_of(timeline.tick());
    painter.rect_filled(Rect::from_x_y_ranges(x - 2.0..=x + 2.0, full_height), 2.0, visuals.strong_text_color());
}

/// Each kind of mark has a lane of its own, so that colour is not the only cue.
fn lanes(marks: Marks, visuals: &Visuals) -> [Option<Color32>; 3] {
    let is_impact = |kind| matches!(kind, EventKind::Bounce | EventKind::Collide);
    let any = |impact: bool| EventKind::ALL.into_iter().any(|kind| is_impact(kind) == impact && marks.has(kind));
    [
        marks.has_action().then_some(visuals.warn_fg_color),
        any(true).then(|| visuals.weak_text_color()),
        any(false).then_some(visuals.hyperlink_color),
    ]
}

#[cfg(test)]
mod tests {
    use egui::{CentralPanel, Context, Event, Frame, PointerButton, Pos2, RawInput};

    use super::*;
    use crate::model::ModelSpec;
    use crate::replay::Play;
    use crate::scene::Scene;

    /// What the bar asks for when it is clicked `x` points from its left end, 300 ticks into a play of 1,200.
    fn asked_by_click(x: f32) -> Option<u64> {
        let mut timeline = Timeline::of(Play::new(Scene::default(), ModelSpec::SWEPT, 1200)).unwrap();
        timeline.seek(300).unwrap();
        let (context, pos) = (Context::default(), pos2(x, HEIGHT / 2.0));
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let mut asked = None;
        for event in [Event::PointerMoved(pos), button(true), button(false)] {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1000.0, 600.0)));
            let _ = context.run(RawInput { screen_rect, events: vec![event], ..RawInput::default() }, |context| {
                CentralPanel::default()
                    .frame(Frame::NONE)
                    .show(context, |ui| asked = bar(ui, &timeline, None).or(asked));
            });
        }
        asked
    }

    #[test]
    fn the_buttons_step_and_the_track_scrubs() {
        let pitch = HEIGHT + egui::Spacing::default().item_spacing.x;
        let stepped = [0.4, 1.4, 2.4, 3.4].map(|place| asked_by_click(place * pitch));
        assert_eq!(stepped, [0, 299, 301, 1200].map(Some));
        assert_eq!(asked_by_click(4.0 * pitch + INSET), Some(0));
        assert!(asked_by_click(500.0).is_some_and(|tick| (550..700).contains(&tick)));
    }
}
