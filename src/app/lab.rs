//! The lab: a rule, a target, an engine and four numbers in, and a verdict, a picture and a remedy out.

mod code;
mod controls;
mod fan;
mod map;
mod verdict;

use std::error::Error;
use std::path::PathBuf;

use egui::{Align, CentralPanel, Layout, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};

use self::controls::Group;
use self::fan::FanView;
use super::device::Device;
use super::diagram::Diagram;
use super::hud::{self, text};
use super::style::color32;
use super::{Frame, InputEvent, Key, Screen, Transition, platform};
use crate::draw::{Canvas, palette};
use crate::export::report;
use crate::lab::{Lab, LabSetup, Language};
use crate::link::Link;
use crate::study::{SweepRun, figure};

/// What the last numbers are stored under, as a link.
const STORED: &str = "lab";
const CONTROLS_WIDTH: f32 = 300.0;
/// A phone's sheet of controls: its width beside the results, and the most of the height that it takes under them.
const SHEET_WIDTH: f32 = 360.0;
const SHEET_SHARE: f32 = 0.42;
/// A window any narrower has no room to keep the controls in view.
const NARROW: f32 = 760.0;
/// Results any narrower have the map under the fans.
const THREE_ABREAST: f32 = 660.0;
/// Seconds of a frame that measuring may take.
const FRAME_BUDGET: f64 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Arrangement {
    /// The controls are always at the side.
    Roomy,
    /// One column, and the controls in a sheet at its foot.
    Narrow,
    /// The verdict beside the fans, and the controls in a sheet at their side.
    Low,
}

impl Arrangement {
    fn of(egui: &egui::Context) -> Self {
        match Device::of(egui) {
            Device { is_compact: true, is_upright: false, .. } if egui.screen_rect().width() >= THREE_ABREAST => {
                Self::Low
            }
            _ if egui.screen_rect().width() < NARROW => Self::Narrow,
            _ => Self::Roomy,
        }
    }
}

pub(super) struct LabScreen {
    lab: Lab,
    /// What the controls say. The lab follows it at the end of each frame.
    setup: LabSetup,
    /// Whether the tick rate is the user's own, which another engine then leaves alone.
    has_own_rate: bool,
    /// If the user has picked one.
    language: Option<Language>,
    /// The controls that are in view, where there is no room for all.
    sheet: Option<Group>,
    fan: FanView,
    diagram: Option<Diagram>,
    report: Option<(SweepRun, PathBuf)>,
    /// What came of the last thing that was asked for, and whether it went well.
    status: Option<(String, bool)>,
}

/// The numbers that the lab was last left with.
pub(super) fn last_setup() -> LabSetup {
    let link = platform::load(STORED).ok().flatten().and_then(|address| Link::parse(&address));
    link.and_then(|link| LabSetup::from_link(&link)?.ok()).unwrap_or_default()
}

pub(super) fn open(setup: LabSetup) -> Box<dyn Screen> {
    match Lab::new(setup) {
        Ok(lab) => Box::new(LabScreen {
            lab,
            setup,
            has_own_rate: setup.tick_rate != setup.engine.tick_rate,
            language: None,
            sheet: None,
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
    fn heading(&mut self, ui: &mut Ui, frame: &mut Frame<'_>, arrangement: Arrangement) -> bool {
        let row = |ui: &mut Ui| {
            let back = hud::button(ui, "Sandbox", "Esc").clicked();
            ui.add_space(6.0);
            match arrangement {
                Arrangement::Roomy => _ = ui.label(text(verdict::QUESTION, 21.0, palette::TEXT)),
                Arrangement::Low => Group::ALL.into_iter().for_each(|group| self.sheet_button(ui, group)),
                Arrangement::Narrow => {}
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

    fn sheet_button(&mut self, ui: &mut Ui, group: Group) {
        let is_open = self.sheet == Some(group);
        if ui.add(egui::Button::new(group.title()).selected(is_open)).clicked() {
            self.sheet = (!is_open).then_some(group);
        }
    }

    /// On a phone, the first screenful holds the verdict and the fan, with or without a sheet.
    fn results(&mut self, ui: &mut Ui, arrangement: Arrangement) {
        let Self { lab, setup, fan, sheet, .. } = self;
        let mut answer = |ui: &mut Ui| {
            if arrangement != Arrangement::Roomy && sheet.is_none() {
                verdict::question(ui, &lab.setup);
            }
            verdict::show(ui, lab, setup);
        };
        let has_map_abreast = arrangement == Arrangement::Roomy && ui.available_width() >= THREE_ABREAST;
        let mut magnify = if arrangement == Arrangement::Low {
            ui.columns(if sheet.is_some() { 2 } else { 3 }, |columns| {
                columns[0].vertical(&mut answer);
                fan.show(&mut columns[1..], lab)
            })
        } else {
            answer(ui);
            ui.columns(2 + usize::from(has_map_abreast), |columns| {
                columns.iter_mut().skip(2).for_each(|ui| map::show(ui, lab, setup));
                fan.show(columns, lab)
            })
        };
        magnify |= fan.controls(ui, lab);
        if !has_map_abreast {
            map::show(ui, lab, setup);
        }
        if magnify {
            self.magnify();
        }
        self.figures(ui);
        if code::show(ui, &self.lab.setup, &mut self.language) {
            self.status = Some(("Copied the code.".into(), true));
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
             A bullet travels {travel} of {} in a tick.",
            sweep.shots,
            row.model,
            angles.unwrap_or_default(),
            sweep.target.reach()
        );
        ui.label(text(figures, 13.0, palette::MUTED));
    }

    fn lay_out(&mut self, egui: &egui::Context, arrangement: Arrangement) {
        let margin = if arrangement == Arrangement::Roomy { 14 } else { 10 };
        let panel = |fill| egui::Frame::new().fill(color32(fill)).inner_margin(margin);
        if arrangement == Arrangement::Narrow {
            hud::bar(TopBottomPanel::bottom("lab sheets"), egui, |ui| {
                ui.columns(Group::ALL.len(), |columns| {
                    for (ui, group) in columns.iter_mut().zip(Group::ALL) {
                        ui.vertical_centered_justified(|ui| self.sheet_button(ui, group));
                    }
                });
            });
        }
        if let Some((status, went_well)) = &self.status {
            hud::bar(TopBottomPanel::bottom("lab status"), egui, |ui| {
                ui.label(text(status, 14.0, if *went_well { palette::TEXT } else { palette::BAD }));
            });
        }
        let sheet = self.sheet;
        let controls = |ui: &mut Ui| {
            ScrollArea::vertical().id_salt(sheet).auto_shrink(false).show(ui, |ui| match sheet {
                Some(group) => group.show(ui, &mut self.setup),
                None => controls::show(ui, &mut self.setup),
            });
        };
        let side =
            |width| SidePanel::left("lab controls").exact_width(width).resizable(false).frame(panel(palette::PANEL));
        match (arrangement, sheet) {
            (Arrangement::Roomy, _) => _ = side(CONTROLS_WIDTH).show(egui, controls),
            (Arrangement::Low, Some(_)) => _ = side(SHEET_WIDTH).show(egui, controls),
            (Arrangement::Narrow, Some(_)) => {
                let foot = TopBottomPanel::bottom("lab sheet").exact_height(SHEET_SHARE * egui.screen_rect().height());
                foot.frame(panel(palette::PANEL)).show(egui, controls);
            }
            (_, None) => {}
        }
        CentralPanel::default().frame(panel(palette::BACKDROP)).show(egui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(10.0, 8.0);
                self.results(ui, arrangement);
            });
        });
    }

    fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        self.has_own_rate |= self.setup.tick_rate != self.lab.setup.tick_rate;
        if !self.has_own_rate {
            self.setup.tick_rate = self.setup.engine.tick_rate;
        }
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
        let (egui, arrangement) = (frame.egui, Arrangement::of(frame.egui));
        self.sheet.take_if(|_| arrangement == Arrangement::Roomy);
        let mut back = frame.input.pressed(Key::Escape) && self.diagram.take().is_none() && self.sheet.take().is_none();
        hud::bar(TopBottomPanel::top("lab"), egui, |ui| back |= self.heading(ui, frame, arrangement));
        self.fan.advance(frame.dt, frame.profile.progress().settings.reduced_motion);
        self.lay_out(egui, arrangement);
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

    fn close(&mut self) {
        // Numbers that cannot be stored are soon typed again.
        platform::store(STORED, &self.setup.link().address("")).ok();
    }
}
