//! The question, and the card that answers it.

use egui::{Ui, vec2};

use super::controls;
use crate::app::device::Device;
use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::palette;
use crate::lab::{Lab, LabSetup, Remedies};
use crate::scene::Choice;
use crate::study::{Habit, SafeSpeed, figure};

pub(super) const QUESTION: &str = "Is my bounce good enough?";

/// With the numbers that it is asked of, for when their controls are out of sight.
pub(super) fn question(ui: &mut Ui, setup: &LabSetup) {
    let [bullet, speed, rate] =
        [setup.bullet_radius, setup.speed, setup.tick_rate].map(|it| figure::significant(it, 5));
    let (habit, remedies) =
        (setup.habit.label().to_lowercase(), controls::names(setup.remedies_in_effect(), setup.habit));
    let target = setup.target.described(figure::significant(setup.target_radius(), 5).parse().unwrap_or_default());
    let numbers = format!(
        "{} at {rate} Hz. Code that {habit}. A bullet of radius {bullet} at {speed} a second, off {target}. {remedies}.",
        setup.engine.title
    );
    ui.label(text(QUESTION, 19.0, palette::TEXT));
    ui.add_space(-6.0);
    ui.label(text(numbers, 13.0, palette::MUTED));
}

/// Its button puts the least remedy into `setup`.
pub(super) fn show(ui: &mut Ui, lab: &Lab, setup: &mut LabSetup) {
    let assessment = &lab.assessment;
    let color = if assessment.is_safe() { palette::GOOD } else { palette::BAD };
    let (large, small, margin) = if Device::of(ui.ctx()).is_compact { (16.0, 14.0, 10.0) } else { (19.0, 15.0, 16.0) };
    let card = egui::Frame::new().fill(color32(palette::BACKDROP.mixed(color, 0.13))).corner_radius(10.0);
    card.stroke((1.0, color32(color.faded(0.5)))).inner_margin(vec2(margin, 10.0)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(text(assessment.row().answer(lab.setup.tolerance), large, color.mixed(palette::TEXT, 0.25)));
        if let Some(flaw) = Habit::of(&assessment.row().model).and_then(Habit::flaw) {
            ui.label(text(flaw, small, palette::AMBER));
        }
        let rate = figure::significant(lab.setup.tick_rate, 4);
        let limit = match assessment.safe_speed() {
            None => "Finding the safe speed…".into(),
            Some(SafeSpeed::Never) => "No speed is safe.".into(),
            Some(SafeSpeed::UpTo(speed)) => format!("At {rate} Hz it is safe up to a speed of {speed}."),
            Some(SafeSpeed::AtLeast(speed)) => format!("At {rate} Hz it is still safe at a speed of {speed}."),
        };
        let remedy = assessment.remedy().map(Remedies::of);
        let mut offer = |ui: &mut Ui, lead: &str| {
            let Some(remedies) = remedy else { return };
            let words = text(format!("{lead}{}", controls::names(remedies, lab.setup.habit)), small, palette::BACKDROP);
            if ui.add(egui::Button::new(words).fill(color32(palette::ACCENT))).on_hover_text("Switch it on.").clicked()
            {
                setup.remedies = remedies;
            }
        };
        if Device::of(ui.ctx()).has_large_targets() {
            ui.label(text(limit, small, palette::TEXT));
            ui.vertical_centered_justified(|ui| offer(ui, "Fix it: "));
        } else {
            ui.horizontal_wrapped(|ui| {
                ui.label(text(limit, small, palette::TEXT));
                if remedy.is_some() {
                    ui.label(text("The least that fixes it:", small, palette::TEXT));
                }
                offer(ui, "");
            });
        }
    });
}
