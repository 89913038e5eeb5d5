//! The comparison's panel: the standing and the remedy, what can be changed, and then the evidence.

use egui::{Frame, Ui, vec2};

use super::{ComparisonView, Request, least_by, log, magnified, plot, table, with_pens};
use crate::app::gui::field::Number;
use crate::app::gui::rail::Rail;
use crate::app::hud::text;
use crate::app::style::color32;
use crate::draw::palette;
use crate::model::{ModelSpec, SwitchValue};
use crate::study::{DEFAULT_TOLERANCE, Standing, figure, how_to_adopt};
use crate::workbench::{MAX_JUDGED, Progress, Workbench};

const TICK_RATES: std::ops::RangeInclusive<f64> = 5.0..=1000.0;

impl ComparisonView {
    pub fn panel(&mut self, ui: &mut Ui, bench: &Workbench) -> Option<Request> {
        self.refresh(bench, !ui.input(|input| input.pointer.any_down()));
        let advised = self.headline(ui, bench);
        let lined_up = log::fields(ui, bench);
        // A log that is being played back has its own rate.
        let rate = bench.model().playback().is_none().then(|| tick_rate(ui, bench.scene().tick_rate)).flatten();
        let requests = [lined_up, rate, switches(ui, bench.model())];
        table::show(ui, &self.columns);
        if bench.simulation().summary().alive > MAX_JUDGED as u64 {
            ui.label(text(format!("Only {MAX_JUDGED} of the missiles are judged."), 13.0, palette::MUTED));
        }
        ui.separator();
        let heading = ui.horizontal(|ui| {
            ui.label("Angle errors");
            let worst = with_pens(bench).filter_map(|(card, pen)| Some((card.exhibits.worst.as_deref()?, pen)));
            let worst = least_by(worst, |(closeup, _)| Some(-closeup.bounce.error().angle));
            let button = ui.add_enabled(worst.is_some(), egui::Button::new("Magnify the worst"));
            worst.filter(|_| button.on_hover_text("Or click a dot below, or a mark in the arena.").clicked())
        });
        if let Some(picked) = heading.inner.or(plot::show(ui, bench)) {
            self.diagram = Some(magnified(picked));
        }
        requests.into_iter().flatten().next().or(advised)
    }

    /// The standing of the log or the lead, the travel, and the remedy.
    fn headline(&mut self, ui: &mut Ui, bench: &Workbench) -> Option<Request> {
        let column = self.columns.first()?;
        let (verdict, catching_up) = (&column.verdict, bench.progress());
        let outlook = self.outlook.as_ref().map(|(_, outlook)| outlook).filter(|_| verdict.model.is_some());
        let unsafe_outlook = outlook.filter(|outlook| !outlook.is_safe());
        let name = verdict.model.as_ref().map_or("The log", |_| verdict.name());
        let (heading, color) = match (catching_up, column.standing) {
            (Some(Progress::CatchingUp(share)), _) => (format!("Catching up… {:.0}%", 100.0 * share), palette::MUTED),
            (_, Standing::Good) if unsafe_outlook.is_some() => {
                (format!("{name} is good, but only so far"), palette::YELLOW)
            }
            (_, standing) => (format!("{name} is {}", standing.word()), table::color(standing)),
        };
        let card = Frame::new().fill(color32(palette::PANEL.mixed(color, 0.1))).corner_radius(8.0);
        let contents = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.set_min_height(self.headline_height);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(text(heading, 17.0, color));
            let line = |ui: &mut Ui, words: String| ui.label(text(words, 13.0, palette::TEXT));
            verdict.caution().into_iter().for_each(|caution| _ = ui.label(text(caution, 13.0, palette::YELLOW)));
            let mut moment = None;
            for (words, cause) in
                verdict.causes_in_words(verdict.log.engine.as_deref()).into_iter().zip(&verdict.log.causes)
            {
                line(ui, words);
                moment = moment.or(ui.button("Show the moment").clicked().then_some(cause.finding.tick));
            }
            line(ui, column.summary.clone());
            let notes =
                verdict.designs_in_words().into_iter().chain(verdict.rule_followed()).chain(verdict.doubts_in_words());
            notes.for_each(|note| _ = ui.label(text(note, 13.0, palette::MUTED)));
            if let Some(travel) = verdict.travel.map(figure::error) {
                line(ui, format!("Travel: {travel} of the two radii in a tick."))
                    .on_hover_text("The longest step, over the missile's radius plus the thinnest reflector's.");
            }
            if let Some(outlook) = unsafe_outlook {
                line(ui, format!("From every angle at this speed? {}", outlook.row().answer(DEFAULT_TOLERANCE)));
            }
            let commonest = verdict.faults.kinds().max_by_key(|&(_, count)| count).filter(|_| verdict.is_rule());
            let is_explained = verdict.log.causes.iter().any(|cause| cause.fault().is_some())
                || !verdict.log.designs.is_empty() && commonest.is_none();
            // The button's remedy has been measured, so it is the one that the words give too.
            let remedy = outlook.and_then(|outlook| outlook.remedy());
            match commonest {
                _ if is_explained => {}
                _ if let Some(remedy) = remedy => {
                    line(ui, format!("Remedy, {}", how_to_adopt(remedy, None).join(" ")));
                }
                Some((kind, _)) => _ = line(ui, format!("Remedy for {kind}: {}.", kind.remedy())),
                None if column.standing == Standing::Rough && verdict.is_rule() => {
                    line(ui, "Remedy: take the normal from where the path met the surface (+normal).".into());
                }
                None => {}
            }
            let buttons = ui.horizontal_wrapped(|ui| {
                let first = verdict.faults().first().filter(|_| verdict.model.is_none());
                let sought = first.filter(|_| ui.button("Go to the first fault").clicked()).map(|fault| fault.tick);
                let tried = remedy.filter(|remedy| {
                    let tip = "The least that makes shots from every angle safe at this speed.";
                    ui.button(format!("Try {remedy}")).on_hover_text(tip).clicked()
                });
                let lab = ui
                    .button("Open the lab")
                    .on_hover_text("Sweep the fastest shot at the smallest circle or thinnest piece.");
                tried
                    .cloned()
                    .map(Request::Model)
                    .or(moment.or(sought).map(Request::Seek))
                    .or(lab.clicked().then_some(Request::Lab))
            });
            (buttons.inner, ui.min_rect().height())
        };
        let (request, height) = card.inner_margin(vec2(10.0, 8.0)).show(ui, contents).inner;
        self.headline_height = height;
        request
    }
}

fn tick_rate(ui: &mut Ui, old: f64) -> Option<Request> {
    let mut rate = old;
    let row = ui.horizontal(|ui| {
        ui.label("Tick rate");
        ui.spacing_mut().slider_width = ui.available_width() - 90.0;
        let slid = ui.add(Rail::new(&mut rate, TICK_RATES));
        if slid.changed() {
            rate = rate.round();
        }
        let typed = ui.add(Number::new(&mut rate).range(TICK_RATES).suffix(" Hz"));
        let tip = "Plays it all again at this rate. Fewer ticks mean longer steps and deeper overlaps.";
        (slid | typed).on_hover_text(tip).changed()
    });
    (row.inner && rate != old).then_some(Request::TickRate(rate))
}

/// The model's switches, beside the figures that they change.
fn switches(ui: &mut Ui, old: &ModelSpec) -> Option<Request> {
    let mut new = old.clone();
    let switches = Some(new.switches()).filter(|switches| !switches.is_empty())?;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for switch in switches {
            let response = match switch.value {
                SwitchValue::Flag(on) => {
                    let chip = ui.add(egui::Button::new(format!("+{}", switch.name)).selected(*on).corner_radius(5.0));
                    *on ^= chip.clicked();
                    chip
                }
                SwitchValue::Count { count, max } => {
                    let field = Number::new(count).range(1..=max).speed(0.05);
                    ui.add(field.prefix(&format!("{} ", switch.name)))
                }
            };
            response.on_hover_text(switch.about);
        }
    });
    (new != *old).then_some(Request::Model(new))
}
