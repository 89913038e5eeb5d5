//! The bar that says whether an open replay verifies. It is docked, so that it covers nothing in the arena.

use std::cmp::Ordering;

use egui::text::LayoutJob;
use egui::{Align, Button, Context, Frame, Label, Layout, RichText, TextFormat, TextStyle, TopBottomPanel, Ui, vec2};

use super::form::muted;
use crate::app::style::color32;
use crate::draw::{Color, palette};
use crate::study::figure;
use crate::workbench::{Mismatch, ReplayStatus, Workbench};

/// Returns the tick that the user asks to see.
pub(super) fn show(egui: &Context, bench: &Workbench) -> Option<u64> {
    let check = bench.replay_check()?;
    let color = match check.status() {
        ReplayStatus::Checking(_) => palette::MUTED,
        ReplayStatus::Verified { .. } => palette::GOOD,
        ReplayStatus::Differs(_) => palette::BAD,
    };
    let frame = Frame::new().fill(color32(palette::PANEL.mixed(color, 0.1))).inner_margin(vec2(14.0, 6.0));
    let contents = |ui: &mut Ui| match check.status() {
        ReplayStatus::Checking(share) => {
            ui.horizontal(|ui| ui.label(muted(format!("Checking this replay… {:.0}%", 100.0 * share))));
            None
        }
        &ReplayStatus::Verified { events } => verified(ui, events, check.end(), bench.tick()),
        ReplayStatus::Differs(mismatch) => differs(ui, mismatch, bench.tick()),
    };
    TopBottomPanel::top("replay").frame(frame).show(egui, contents).inner
}

fn verified(ui: &mut Ui, events: usize, end: u64, tick: u64) -> Option<u64> {
    let [events, ticks] = [figure::count(events as u64, "event"), figure::count(end, "tick")];
    let place = match tick.cmp(&end) {
        Ordering::Less => "",
        Ordering::Equal => " This is its end.",
        Ordering::Greater => " You are past its end.",
    };
    let words = format!("{events} in {ticks}, the same to the bit.{place}");
    let back = |ui: &mut Ui| tick >= end && ui.button("Back to the start").clicked();
    row(ui, ("✔ This replay verifies.", palette::GOOD), &words, back).then_some(0)
}

fn differs(ui: &mut Ui, mismatch: &Mismatch, tick: u64) -> Option<u64> {
    let [recorded, now] = &mismatch.figures;
    let id = ui.id().with("shows the figures");
    let mut detailed = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let heading = format!("✖ This replay differs at tick {}.", mismatch.tick);
    let goes = row(ui, (&heading, palette::BAD), &mismatch.words, |ui| {
        detailed ^= ui.add(Button::new("Figures").selected(detailed).corner_radius(5.0)).clicked();
        tick != mismatch.tick && ui.button("Go there").clicked()
    });
    ui.data_mut(|data| data.insert_temp(id, detailed));
    mismatch.notes.iter().for_each(|note| _ = ui.label(muted(note)));
    if detailed {
        let figures = format!("recorded: {recorded}\nnow:      {now}");
        ui.add(Label::new(RichText::new(figures).monospace()).selectable(true));
    }
    goes.then_some(mismatch.tick)
}

/// A coloured heading that runs on into `words`, with `buttons` at the right.
fn row(ui: &mut Ui, (heading, color): (&str, Color), words: &str, buttons: impl FnOnce(&mut Ui) -> bool) -> bool {
    let mut text = LayoutJob::default();
    for (part, gap, color) in [(heading, 0.0, color), (words, 6.0, palette::TEXT)] {
        text.append(part, gap, TextFormat::simple(TextStyle::Body.resolve(ui.style()), color32(color)));
    }
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let contents = |ui: &mut Ui| {
        let clicked = buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).wrap()));
        clicked
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}
