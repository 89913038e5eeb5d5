//! The lab: an engine and four numbers in, and a verdict, a picture and a remedy out.

mod code;
mod controls;
mod fan;
mod map;

use std::error::Error;
use std::path::PathBuf;

use egui::{Align, CentralPanel, Layout, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};

use self::fan::FanView;
use super::diagram::Diagram;
use super::hud::{self, text};
use super::style::color32;
use super::{Frame, InputEvent, Key, Screen, Transition, platform};
use crate::draw::{Canvas, palette};
use crate::export::report;
use crate::lab::{Lab, LabSetup, Language, Remedies};
use crate::link::Link;
use crate::study::{SafeSpeed, SweepRun, figure};

const CONTROLS_WIDTH: f32 = 300.0;
/// A window any narrower is one column.
const NARROW: f32 = 760.0;
/// Results any narrower have the map under the fans.
const THREE_ABREAST: f32 = 660.0;
/// Seconds of a frame that measuring may take.
const FRAME_BUDGET: f64 = 0.02;

pub(super) struct LabScreen {
    lab: Lab,
    /// What the controls say. The lab follows it at the end of each frame.
    setup: LabSetup,
    /// If the user has picked one.
    language: Option<Language>,
    fan: FanView,
    diagram: Option<Diagram>,
    report: Option<(SweepRun, PathBuf)>,
    /// What came of the last thing that was asked for, and whether it went well.
    status: Option<(String, bool)>,
}

pub(super) fn open(setup: LabSetup) -> Box<dyn Screen> {
    match Lab::new(setup) {
        Ok(lab) => Box::new(LabScreen {
            lab,
            setup,
            language: None,
            fan: FanView::default(),
            diagram: None,
            report: None,
            status: None,
        }),
        Err(error) => Box::new(hud::Notice(format!("The lab cannot use these numbers: {error}"))),
    }
}

impl LabScreen {
    /// Returns whether the user asked to go back.
    fn heading(&mut self, ui: &mut Ui, frame: &mut Frame<'_>, is_narrow: bool) -> bool {
        let row = |ui: &mut Ui| {
            let back = hud::button(ui, "Sandbox", if is_narrow { "" } else { "Esc" }).clicked();
            if !is_narrow {
                ui.add_space(6.0);
                ui.label(text("Is my bounce good enough?", 21.0, palette::TEXT));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let save = hud::button(ui, "Save a report", "").on_hover_text("One web page, with all the figures.");
                if save.clicked() || chord(frame, Key::S) {
                    frame.ask_to_save("bounce-report.html".as_ref());
                }
                let share = hud::button(ui, "Copy a link", "").on_hover_text("It opens the lab on these numbers.");
                if share.clicked() || chord(frame, Key::L) {
                    ui.ctx().copy_text(self.setup.link().address(&platform::page_address()));
                    self.status = Some(("Copied a link to these numbers.".into(), true));
                }
            });
            back
        };
        ui.horizontal(row).inner
    }

    fn verdict(&mut self, ui: &mut Ui) {
        let (assessment, setup) = (&self.lab.assessment, &self.lab.setup);
        let color = if assessment.is_safe() { palette::GOOD } else { palette::BAD };
        let card = egui::Frame::new().fill(color32(palette::BACKDROP.mixed(color, 0.13))).corner_radius(10.0);
        card.stroke((1.0, color32(color.faded(0.5)))).inner_margin(vec2(16.0, 10.0)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(text(assessment.row().answer(setup.tolerance), 19.0, color.mixed(palette::TEXT, 0.25)));
            ui.horizontal_wrapped(|ui| {
                let rate = figure::significant(setup.tick_rate, 4);
                let limit = match assessment.safe_speed() {
                    None => "Finding the safe speed…".into(),
                    Some(SafeSpeed::Never) => "No speed is safe.".into(),
                    Some(SafeSpeed::UpTo(speed)) => format!("At {rate} Hz it is safe up to a speed of {speed}."),
                    Some(SafeSpeed::AtLeast(speed)) => format!("At {rate} Hz it is still safe at a speed of {speed}."),
                };
                ui.label(text(limit, 15.0, palette::TEXT));
                if let Some(remedies) = assessment.remedy().map(Remedies::of) {
                    ui.label(text("The least that fixes it:", 15.0, palette::TEXT));
                    let button = egui::Button::new(text(controls::names(remedies), 15.0, palette::BACKDROP));
                    if ui.add(button.fill(color32(palette::ACCENT))).on_hover_text("Switch it on.").clicked() {
                        self.setup.remedies = remedies;
                    }
                }
            });
        });
    }

    fn pictures(&mut self, ui: &mut Ui) {
        let Self { lab, setup, fan, .. } = self;
        let abreast = if ui.available_width() >= THREE_ABREAST { 3 } else { 2 };
        let mut magnify = ui.columns(abreast, |columns| {
            if let Some(ui) = columns.get_mut(2) {
                map::show(ui, lab, setup);
            }
            fan.show_exact(&mut columns[1], lab);
            fan.show_rule(&mut columns[0], lab).on_hover_text("Click to magnify the worst shot.").clicked()
        });
        ui.horizontal_wrapped(|ui| {
            fan.controls(ui, lab);
            magnify |= ui.button("Magnify the worst shot").clicked();
        });
        if abreast == 2 {
            map::show(ui, lab, setup);
        }
        if magnify {
            self.magnify();
        }
    }

    fn magnify(&mut self) {
        let model = &self.lab.assessment.row().model;
        let worst = self.lab.assessment.worst_bounce();
        self.diagram = worst.map(|closeup| Diagram::of_bounce("The worst shot", closeup, palette::model(model)));
        if self.diagram.is_none() {
            self.status = Some(("No bounce is off the exact one, so there is none to magnify.".into(), true));
        }
    }

    fn figures(&self, ui: &mut Ui) {
        let (row, sweep) = (self.lab.assessment.row(), self.lab.assessment.sweep());
        let angles = row.angle_error.map(|error| [error.median, error.p95, error.max].map(figure::degrees));
        let angles = angles.map(|[median, p95, max]| format!("Angle error: median {median}, p95 {p95}, worst {max}. "));
        let [missed, wrong_way] = [row.missed, row.wrong_way].map(figure::percent);
        let travel = figure::error(sweep.travel(row.speed, row.tick_rate));
        let figures = format!(
            "{} shots from every angle, under {}. {}{missed} miss and {wrong_way} go the wrong way. \
             A bullet travels {travel} of the two radii in a tick.",
            sweep.shots,
            row.model,
            angles.unwrap_or_default()
        );
        ui.label(text(figures, 13.0, palette::MUTED));
    }

    fn lay_out(&mut self, egui: &egui::Context, is_narrow: bool) {
        let panel = |fill| egui::Frame::new().fill(color32(fill)).inner_margin(14);
        if let Some((status, went_well)) = &self.status {
            hud::bar(TopBottomPanel::bottom("lab status"), egui, |ui| {
                ui.label(text(status, 14.0, if *went_well { palette::TEXT } else { palette::BAD }));
            });
        }
        if !is_narrow {
            let side = SidePanel::left("lab controls").exact_width(CONTROLS_WIDTH).resizable(false);
            side.frame(panel(palette::PANEL)).show(egui, |ui| {
                ScrollArea::vertical().show(ui, |ui| controls::show(ui, &mut self.setup));
            });
        }
        CentralPanel::default().frame(panel(palette::BACKDROP)).show(egui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(10.0, 8.0);
                if is_narrow {
                    ui.label(text("Is my bounce good enough?", 21.0, palette::TEXT));
                }
                self.verdict(ui);
                self.pictures(ui);
                self.figures(ui);
                if is_narrow {
                    controls::show(ui, &mut self.setup);
                }
                if code::show(ui, &self.lab.setup, &mut self.language) {
                    self.status = Some(("Copied the code.".into(), true));
                }
            });
        });
    }

    fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        if self.setup != self.lab.setup {
            self.status = None;
            self.lab.change(self.setup)?;
            if self.diagram.is_some() {
                self.magnify();
            }
        }
        let deadline = platform::now() + FRAME_BUDGET;
        let has_time = &mut || platform::now() < deadline;
        let Some((mut run, path)) = self.report.take() else { return Ok(self.lab.advance(has_time)?) };
        while has_time() {
            if let Some(result) = run.step()? {
                platform::save(&path, &report::of_sweep(result, &result.sweep.volley()?))?;
                self.status = Some((format!("Saved {}", path.display()), true));
                return Ok(());
            }
        }
        self.status = Some((format!("Writing the report… {:.0}%", 100.0 * run.progress()), true));
        self.report = Some((run, path));
        Ok(())
    }
}

/// Whether `wanted` was pressed with Ctrl or Cmd, which in a slow frame may be up again by now.
fn chord(frame: &Frame<'_>, wanted: Key) -> bool {
    frame.input.events.iter().any(
        |event| matches!(*event, InputEvent::KeyDown { key, modifiers, repeat: false } if key == wanted && modifiers.command),
    )
}

impl Screen for LabScreen {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let (egui, is_narrow) = (frame.egui, frame.egui.screen_rect().width() < NARROW);
        let mut back = frame.input.pressed(Key::Escape) && self.diagram.take().is_none();
        hud::bar(TopBottomPanel::top("lab"), egui, |ui| back |= self.heading(ui, frame, is_narrow));
        self.fan.advance(frame.dt, frame.profile.progress().settings.reduced_motion);
        self.lay_out(egui, is_narrow);
        let corner = egui.screen_rect().right_top() + vec2(-410.0, 140.0);
        self.diagram.take_if(|diagram| !diagram.show(egui, corner));
        for event in &frame.input.events {
            if let InputEvent::SaveTo(path) = event {
                self.report = Some((self.setup.sweep_for_report().start(), path.clone()));
            }
        }
        if let Err(error) = self.advance() {
            (self.status, self.setup) = (Some((error.to_string(), false)), self.lab.setup);
        }
        if back { Transition::Pop } else { Transition::Stay }
    }

    fn draw(&mut self) -> Canvas {
        hud::blank()
    }

    fn link(&self) -> Option<Link> {
        Some(self.setup.link())
    }
}
