//! The bar that says whether an open replay verifies. It is docked, so that it covers nothing in the arena.

use egui::{Context, Frame, Label, RichText, TopBottomPanel, Ui, vec2};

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
    let row = |ui: &mut Ui| {
        heading(ui, "✔ This replay verifies.", palette::GOOD);
        let [events, ticks] = [figure::count(events as u64, "event"), figure::count(end, "tick")];
        ui.label(format!("{events} in {ticks}, the same to the bit."));
        if tick < end {
            return None;
        }
        ui.label(muted(if tick == end { "This is its end." } else { "You are past its end." }));
        ui.button("Back to the start").clicked().then_some(0)
    };
    ui.horizontal_wrapped(row).inner
}

fn differs(ui: &mut Ui, mismatch: &Mismatch, tick: u64) -> Option<u64> {
    let difference = &mismatch.difference;
    let id = ui.id().with("shows the figures");
    let mut detailed = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let row = ui.horizontal_wrapped(|ui| {
        heading(ui, &format!("✖ This replay differs at tick {}.", difference.tick), palette::BAD);
        ui.label(mismatch.in_words());
        ui.toggle_value(&mut detailed, "Figures");
        (tick != difference.tick && ui.button("Go there").clicked()).then_some(difference.tick)
    });
    ui.data_mut(|data| data.insert_temp(id, detailed));
    mismatch.notes.iter().for_each(|note| _ = ui.label(muted(note)));
    if detailed {
        let figures = format!("recorded: {}\nnow:      {}", difference.expected, difference.actual);
        ui.add(Label::new(RichText::new(figures).monospace()).selectable(true));
    }
    row.inner
}

fn heading(ui: &mut Ui, text: &str, color: Color) {
    ui.label(RichText::new(text).color(color32(color)));
}
