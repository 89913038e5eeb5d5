//! The fan of shots under the rule, beside the exact one, tick by tick.

use egui::{CursorIcon, Response, Sense, Ui, Vec2, vec2};
use glam::DVec2;

use crate::app::device::Device;
use crate::app::gui::rail::Rail;
use crate::app::hud::text;
use crate::app::{painter, screen};
use crate::draw::{Aabb, Camera, Canvas, Color, Dash, Pen, palette};
use crate::lab::{FanShot, Lab, ShotResult};
use crate::study::Target;

/// Real seconds in which the fan is played, whatever its number of ticks.
const LOOP_SECONDS: f64 = 4.0;
const MAX_HEIGHT: f32 = 300.0;
/// Dots that would be closer than this many points are left out.
const MIN_DOT_GAP: f64 = 4.0;
/// A bullet with a radius of more points is drawn as a ring, or twelve of them would hide their paths.
const MAX_FILLED: f64 = 7.0;

#[derive(Default)]
pub(super) struct FanView {
    /// How far through the fan's ticks it is, from 0 to 1.
    phase: f64,
    /// `None` until the user has said.
    paused: Option<bool>,
}

impl FanView {
    pub fn advance(&mut self, seconds: f64, reduced_motion: bool) {
        if !*self.paused.get_or_insert(reduced_motion) {
            self.phase = (self.phase + seconds / LOOP_SECONDS).fract();
        }
    }

    /// The rule's fan in the first column, and the exact one in the next. Returns whether to magnify the worst shot.
    pub fn show(&self, columns: &mut [Ui], lab: &Lab) -> bool {
        if let Some(ui) = columns.get_mut(1) {
            ui.label(text("The exact bounce", 15.0, palette::TEXT));
            self.picture(ui, lab, &lab.fan.exact, |_| palette::SKY);
        }
        columns[0].label(text("Your rule", 15.0, palette::TEXT));
        let rule = self.picture(&mut columns[0], lab, &lab.fan.rule, |shot| result_color(shot.result));
        let hint = Device::of(&rule.ctx).say("Click to magnify the worst shot.", "Tap to magnify the worst shot.");
        rule.on_hover_cursor(CursorIcon::ZoomIn).on_hover_text(hint).clicked()
    }

    /// The key to the colours, and the buttons. Returns whether to magnify the worst shot.
    pub fn controls(&mut self, ui: &mut Ui, lab: &Lab) -> bool {
        let is_compact = Device::of(ui.ctx()).is_compact;
        if is_compact {
            ui.scope(|ui| {
                ui.spacing_mut().interact_size.y = 0.0;
                ui.horizontal_wrapped(|ui| key(ui, lab));
            });
        }
        let row = ui.horizontal_wrapped(|ui| {
            self.transport(ui, lab);
            if !is_compact {
                key(ui, lab);
            }
            ui.button(if is_compact { "Worst shot" } else { "Magnify the worst shot" }).clicked()
        });
        row.inner
    }

    /// Play and pause, and the tick.
    fn transport(&mut self, ui: &mut Ui, lab: &Lab) {
        let paused = self.paused.unwrap_or(false);
        let button =
            egui::Button::new(if paused { "⏵" } else { "⏸" }).min_size(Vec2::splat(ui.spacing().interact_size.y));
        if ui.add(button).on_hover_text("Play or pause").clicked() {
            self.paused = Some(!paused);
        }
        let mut tick = self.tick(lab);
        if ui.add(Rail::new(&mut tick, 0..=lab.fan.ticks)).changed() {
            (self.phase, self.paused) = ((tick as f64 + 0.5) / (lab.fan.ticks + 1) as f64, Some(true));
        }
        ui.label(text(format!("tick {tick:<3}"), 12.5, palette::MUTED).monospace());
    }

    fn tick(&self, lab: &Lab) -> usize {
        ((self.phase * (lab.fan.ticks + 1) as f64) as usize).min(lab.fan.ticks)
    }

    fn picture(&self, ui: &mut Ui, lab: &Lab, shots: &[FanShot], color: impl Fn(&FanShot) -> Color) -> Response {
        let (setup, width) = (&lab.setup, ui.available_width());
        let (rect, response) = ui.allocate_exact_size(vec2(width, width.min(MAX_HEIGHT)), Sense::click());
        let shown = Aabb::centered(DVec2::X * -0.3 * lab.fan.extent, DVec2::splat(1.8 * lab.fan.extent));
        let mut canvas = Canvas::new(Camera::fitting(shown, screen::bounds(rect)));
        let point = canvas.camera().units(1.0);
        ui.painter().rect_filled(rect, 8.0, crate::app::style::color32(palette::FLOOR));
        let (radius, rim) = (setup.target_radius(), Pen::new(palette::RIM, 1.5));
        // A bullet's centre is on this line as it touches.
        let (reach, touching) = (radius + setup.bullet_radius, Pen::new(palette::EDGE, 1.0).dashed(Dash::Dotted));
        if setup.target == Target::Shield {
            canvas.disc(DVec2::ZERO, radius, palette::BODY);
            canvas.circle(DVec2::ZERO, radius, rim);
            canvas.circle(DVec2::ZERO, reach, touching);
        } else {
            let slab = Aabb::centered(DVec2::ZERO, DVec2::new(2.0 * radius, 2.0 * point * f64::from(rect.height())));
            canvas.fill(slab.corners(), palette::BODY);
            for (x, pen) in [(-radius, rim), (radius, rim), (-reach, touching)] {
                canvas.line(slab.min.with_x(x), slab.max.with_x(x), pen);
            }
            if setup.target == Target::Seam {
                canvas.line(DVec2::X * -radius, DVec2::X * radius, rim);
            }
        }

        let has_dots = setup.speed / setup.tick_rate >= MIN_DOT_GAP * point;
        let tick = self.tick(lab);
        for shot in shots {
            let (color, last) = (color(shot), shot.positions.len() - 1);
            let (turn_tick, turn) = shot.bounce.map_or((0, shot.positions[0]), |(tick, event)| (tick, event.position));
            let (before, after) = shot.positions.split_at(turn_tick.min(last));
            canvas.polyline(before.iter().copied().chain([turn]), Pen::new(palette::EDGE.faded(0.7), 1.0));
            canvas.polyline([turn].into_iter().chain(after.iter().copied()), Pen::new(color.faded(0.85), 1.5));
            if has_dots {
                before.iter().for_each(|&at| canvas.disc(at, 1.4 * point, palette::EDGE));
                after.iter().for_each(|&at| canvas.disc(at, 1.8 * point, color));
            }
            let head = if tick < turn_tick { palette::TEXT } else { color };
            let at = shot.positions[tick.min(last)];
            if setup.bullet_radius <= MAX_FILLED * point {
                canvas.disc(at, setup.bullet_radius.max(2.5 * point), head.faded(0.9));
            } else {
                canvas.disc(at, 2.5 * point, head);
                canvas.circle(at, setup.bullet_radius, Pen::new(head.faded(0.45), 1.0));
            }
        }
        painter::embed(ui, &canvas);
        response
    }
}

fn key(ui: &mut Ui, lab: &Lab) {
    let tolerance = lab.setup.tolerance;
    for (result, meaning) in [
        (ShotResult::WithinTolerance, format!("within {tolerance}°")),
        (ShotResult::Off, "further off".into()),
        (ShotResult::Fault, "missed or wrong way".into()),
    ] {
        ui.add(egui::Label::new(text(format!("● {meaning}"), 13.0, result_color(result))).extend());
    }
}

fn result_color(result: ShotResult) -> Color {
    match result {
        ShotResult::WithinTolerance => palette::GOOD,
        ShotResult::Off => palette::AMBER,
        ShotResult::Fault => palette::BAD,
    }
}
