//! The Play view: a scene with controls, as a game. Nothing in it can be moved but by those controls.

mod effects;
mod figures;
mod hands;

use egui::{Margin, ScrollArea, SidePanel, TopBottomPanel, Ui};
use glam::DVec2;

pub(super) use self::figures::written;
use self::hands::Hands;
use super::comparison::RoundJudge;
use super::device::Device;
use super::feel::{Feel, decay};
use super::gui::field::Line;
use super::hud::{self, text};
use super::pacer::Pacer;
use super::profile::{Profile, Tab};
use super::route::TableOrigin;
use super::shell::{self, Button, Card, Fault, Framing, Game, Layout, Phase, Place, Turn};
use super::style::color32;
use super::{Frame, Key, Route, Screen, TableRoute, Transition, platform};
use crate::draw::{Aabb, Canvas, Look, Stage, palette};
use crate::game::table::{Measure, TableRound};
use crate::link::Link;
use crate::model::ModelSpec;
use crate::scene::{ControlKey, Scene};
use crate::sim::SimulationError;
use crate::workbench::{Presentation, Source, ViewSettings};

/// What the model's key goes through.
const MODELS: [ModelSpec; 4] = [ModelSpec::SWEPT, ModelSpec::TRIGGER, ModelSpec::FLIP, ModelSpec::RAPIER];
const FAST_FORWARD: f64 = 3.0;
/// Seconds from the end of a round to its card.
const CARD_DELAY: f64 = 1.0;
/// Seconds of a frame that ticks may take. A table that needs more runs slow.
const FRAME_BUDGET: f64 = 0.03;
/// The rate at which the camera closes on what it follows, a second.
const CAMERA_RATE: f64 = 5.0;
/// In points.
const PANEL_WIDTH: f32 = 250.0;

struct Table {
    route: TableRoute,
    /// With the typed names.
    scene: Scene,
    link: Link,
    record_name: Option<String>,
    /// The names that are being typed. No race starts until they are done.
    typed: Option<String>,
    is_compared: bool,
    attempt: Attempt,
}

/// All that a retry throws away.
struct Attempt {
    round: TableRound,
    hands: Hands,
    pacer: Pacer,
    stage: Stage,
    feel: Feel,
    view: Aabb,
    judge: Option<RoundJudge>,
    ending: Option<Ending>,
}

/// What came of a round that is over.
struct Ending {
    /// The best before this one.
    best: Option<f64>,
    is_best: bool,
    is_unsaved: bool,
    /// Seconds since then.
    age: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Key(ControlKey),
    Retry,
    Faster,
    Model,
    Compare,
    Remix,
    /// Opens the round in the sandbox.
    Study,
    Names,
    Start,
}

pub fn open(route: TableRoute) -> Box<dyn Screen> {
    shell::open(Table::new(route).map_err(|why| format!("This table cannot be played: {why}")))
}

impl Table {
    fn new(route: TableRoute) -> Result<Self, SimulationError> {
        let scene = route.named_scene();
        let mut table = Self {
            attempt: Attempt::new(fresh_round(&scene, &route.model)?),
            link: route.link(),
            record_name: route.record_name(),
            typed: None,
            is_compared: false,
            scene,
            route,
        };
        table.typed = table.names();
        Ok(table)
    }

    /// The names that the player may change, as one line.
    fn names(&self) -> Option<String> {
        self.scene.emitters.iter().find(|emitter| !emitter.names.is_empty()).map(|emitter| emitter.names.join(", "))
    }

    fn start_again(&mut self) -> Result<(), SimulationError> {
        (self.scene, self.link) = (self.route.named_scene(), self.route.link());
        self.attempt = Attempt::new(fresh_round(&self.scene, &self.route.model)?);
        Ok(())
    }

    /// Only a round under the table's own model may stand as its best.
    fn ranked_name(&self) -> Option<&str> {
        self.record_name.as_deref().filter(|_| self.route.model == ModelSpec::of(&self.scene))
    }

    fn obey(&mut self, action: Action) -> Result<Transition, Fault> {
        let sandbox = |source: Source| Transition::Push(Route::Sandbox(Box::new(source.into())));
        match action {
            Action::Key(_) | Action::Faster => {}
            Action::Retry => self.start_again()?,
            Action::Model => {
                let place = MODELS.iter().position(|model| *model == self.route.model);
                self.route.model = MODELS[place.map_or(0, |place| (place + 1) % MODELS.len())].clone();
                self.start_again()?;
                let (view, pen) = (self.attempt.view, palette::model(&self.route.model));
                self.attempt.feel.say(
                    self.route.model.to_string(),
                    view.center(),
                    pen.color,
                    0.1 * view.size().min_element(),
                    1.4,
                );
            }
            Action::Compare => self.is_compared = !self.is_compared,
            Action::Remix if matches!(self.route.origin, TableOrigin::TestPlay) => return Ok(Transition::Pop),
            Action::Remix => {
                let source = match self.route.origin {
                    TableOrigin::Bundled(file) if self.route.names.is_empty() => Source::Bundled(file),
                    _ => Source::unsaved(self.scene.clone()),
                };
                return Ok(sandbox(Source::Over(source.into())));
            }
            Action::Study => {
                let replay = Source::Replay(self.attempt.round.play().clone().record()?.into());
                let view = Some(ViewSettings { compare: true, ..ViewSettings::default() });
                return Ok(sandbox(Source::Presented(
                    replay.into(),
                    Presentation { view, ..Default::default() }.into(),
                )));
            }
            Action::Names => {
                self.typed = self.names();
                self.start_again()?;
            }
            Action::Start => {
                if let Some(typed) = self.typed.take().filter(|typed| Some(typed) != self.names().as_ref()) {
                    self.route = self.route.clone().with_names(&typed);
                }
                self.start_again()?;
            }
        }
        Ok(Transition::Stay)
    }

    fn note_ending(&mut self, profile: &mut Profile) {
        let (name, is_low) = (self.ranked_name(), Measure::of(&self.scene) != Measure::Points);
        let (best, result) =
            (name.and_then(|name| profile.progress().table(name)), name.zip(self.attempt.round.result()));
        let is_best = result.is_some_and(|(name, result)| profile.update(|it| it.record_table(name, result, is_low)));
        self.attempt.ending = Some(Ending { best, is_best, is_unsaved: is_best && !profile.is_saved(), age: 0.0 });
    }
}

/// Says whether Enter has ended the typing.
fn names_field(ui: &mut Ui, typed: &mut String) -> bool {
    ui.label(text("Who is racing? Put commas between the names.", 14.0, palette::TEXT));
    ui.spacing_mut().text_edit_width = f32::INFINITY;
    ui.add(Line::new(typed, "Ada, Bo, Cy")).lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

fn comparison(ui: &mut Ui, judge: &RoundJudge, round: &TableRound, is_brief: bool) -> Option<Action> {
    judge.panel(ui, round.play(), is_brief);
    ui.add_space(4.0);
    let buttons = [(Action::Model, "Next model"), (Action::Study, "Timeline"), (Action::Compare, "Close")];
    let row = |ui: &mut Ui| buttons.map(|(action, label)| hud::button(ui, label, "").clicked().then_some(action));
    ui.horizontal_wrapped(row).inner.into_iter().flatten().next()
}

fn fresh_round(scene: &Scene, model: &ModelSpec) -> Result<TableRound, SimulationError> {
    TableRound::new(scene, model.clone(), platform::now().to_bits())
}

impl Game for Table {
    type Action = Action;

    fn framing(&self, _: Device) -> Framing {
        let (view, may_turn) =
            (self.attempt.view, self.scene.gravity == DVec2::ZERO && !self.attempt.hands.need_reflexes());
        Framing {
            view,
            may_turn,
            takes_all_presses: true,
            columns: figures::COLUMNS,
            bands: figures::bands(&self.scene),
        }
    }

    fn buttons(&self, phase: Phase, device: Device) -> Vec<Button<Action>> {
        let is_test = matches!(self.route.origin, TableOrigin::TestPlay);
        let mut rest = vec![
            Button::new(Action::Model, format!("Model: {}", self.route.model.base_name())).key(Key::M),
            Button::new(Action::Compare, "Compare").key(Key::C).chosen(self.is_compared),
            Button::new(Action::Remix, if is_test { "Edit" } else { "Remix" }).key(Key::E),
        ];
        rest.extend(self.names().map(|_| Button::new(Action::Names, "Names").key(Key::N)));
        let (retry, hands) = (Button::retry(Action::Retry, "Retry"), &self.attempt.hands);
        match phase {
            Phase::Playing if self.typed.is_some() => vec![Button::main(Action::Start, "Start")],
            Phase::Playing => {
                let mut own = hands.buttons(&self.scene, device.is_touch);
                own.extend((!hands.need_reflexes()).then(|| Button::faster(Action::Faster)));
                // On a phone the rest are on the pause card, away from the thumbs.
                let place = if device.has_large_targets() { Place::Nowhere } else { Place::Deck };
                own.into_iter().chain([retry].into_iter().chain(rest).map(|button| button.at(place))).collect()
            }
            Phase::Paused => [retry].into_iter().chain(rest).collect(),
            Phase::Ended => {
                [Button::main(Action::Retry, "Play again"), retry.at(Place::Nowhere)].into_iter().chain(rest).collect()
            }
        }
    }

    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Action>) -> Result<Transition, Fault> {
        for &action in &turn.pressed {
            if let leaving @ (Transition::Push(_) | Transition::Pop) = self.obey(action)? {
                return Ok(leaving);
            }
        }
        if self.typed.is_some() {
            return Ok(Transition::Stay);
        }
        let attempt = &mut self.attempt;
        attempt.feel.calm = frame.profile.progress().settings.reduced_motion;
        attempt.hands.work(frame, turn, &mut attempt.round);
        attempt.advance(turn.seconds, if turn.holds(Action::Faster) { FAST_FORWARD } else { 1.0 }, frame.profile)?;
        match &mut attempt.ending {
            Some(ending) => ending.age += frame.dt,
            None if attempt.round.outcome().is_some() => self.note_ending(frame.profile),
            None => {}
        }
        Ok(Transition::Stay)
    }

    fn is_running(&self) -> bool {
        self.attempt.hands.need_reflexes() && self.attempt.ending.is_none() && self.typed.is_none()
    }

    fn card(&self) -> Option<Card> {
        let ending = self.attempt.ending.as_ref().filter(|ending| ending.age >= CARD_DELAY)?;
        let card =
            Card { is_unsaved: ending.is_unsaved, ..figures::card(&self.attempt.round, ending.best, ending.is_best) };
        Some(match self.record_name.is_some() && self.ranked_name().is_none() {
            true => card.note(format!("Played under {}, so it sets no best.", self.route.model), palette::MUTED),
            false => card,
        })
    }

    fn side_panels(&mut self, frame: &mut Frame<'_>) -> Option<Action> {
        let look = egui::Frame::new().fill(color32(palette::PANEL)).inner_margin(Margin::symmetric(10, 8));
        let ask_for_names =
            |typed| TopBottomPanel::top("names").frame(look).show(frame.egui, |ui| names_field(ui, typed));
        let starts = self.typed.as_mut().and_then(|typed| ask_for_names(typed).inner.then_some(Action::Start));

        let Attempt { round, judge, .. } = &mut self.attempt;
        let fresh = || RoundJudge::new(round.play()).ok();
        *judge = self.is_compared.then(|| judge.take().or_else(fresh)).flatten();
        let (Some(judge), device) = (judge, frame.device()) else { return starts };
        judge.catch_up(round.play());
        let contents = |ui: &mut Ui| {
            let is_brief = device.is_upright || device.is_compact;
            ScrollArea::vertical().show(ui, |ui| comparison(ui, judge, round, is_brief)).inner
        };
        let panel = match device.is_upright {
            true => TopBottomPanel::top("compare").frame(look).exact_height(132.0).show(frame.egui, contents),
            false => SidePanel::right("compare")
                .frame(look)
                .resizable(false)
                .exact_width(PANEL_WIDTH)
                .show(frame.egui, contents),
        };
        starts.or(panel.inner)
    }

    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let best = self.ranked_name().and_then(|name| frame.profile.progress().table(name));
        self.attempt.feel.show_words(frame.egui, layout.camera, layout);
        layout.show_title(frame.egui, &self.scene.name, 0.0);
        figures::show(&layout.painters(frame.egui, 0.0), layout, &self.attempt.round, best);
    }

    fn draw(&mut self, layout: &Layout) -> Canvas {
        let Attempt { round, hands, pacer, stage, feel, view, judge, .. } = &mut self.attempt;
        let mut canvas = Canvas::new(feel.shaken(layout.camera));
        stage.draw(&mut canvas, round.simulation(), pacer.between());
        feel.draw(&mut canvas);
        judge.iter().for_each(|judge| judge.mark(&mut canvas, round.play()));
        if *view != self.scene.arena.bounds() {
            canvas.crop(*view, palette::BACKDROP);
        }
        hands.draw(&mut canvas, round);
        layout.stand(canvas)
    }

    fn link(&self) -> Link {
        if self.record_name.is_some() { self.link.clone() } else { Route::test_link(self.link.clone()) }
    }

    fn shared_link(&self) -> Link {
        self.link.clone()
    }

    fn tile(&self) -> Option<(Tab, String)> {
        matches!(self.route.origin, TableOrigin::Bundled(_)).then(|| (Tab::Tables, self.scene.name.clone()))
    }

    fn inputs(&self) -> Option<String> {
        let round = &self.attempt.round;
        let has_begun = !round.play().actions.is_empty() || self.typed.is_none() && self.names().is_some();
        (has_begun && round.outcome().is_none() && self.record_name.is_some()).then(|| round.to_text())
    }

    fn resume(&mut self, inputs: &str) -> Option<()> {
        self.attempt = Attempt::new(TableRound::resumed(&self.scene, self.route.model.clone(), inputs)?);
        self.typed = None;
        Some(())
    }
}

impl Attempt {
    fn new(round: TableRound) -> Self {
        let scene = round.world().scene();
        let whole = scene.arena.bounds();
        let middle = scene
            .play
            .and_then(|table| table.view)
            .map_or(whole, |size| Aabb::centered(DVec2::ZERO, size.min(whole.size())));
        let (mut stage, mut feel) = (Stage::new(Look { trail_seconds: 0.25, ..Look::default() }), Feel::default());
        stage.observe(round.simulation(), &[]);
        feel.gravity = scene.gravity;
        let (hands, view) = (Hands::new(scene), round.view().unwrap_or(middle));
        Self { round, hands, pacer: Pacer::default(), stage, feel, view, judge: None, ending: None }
    }

    /// Lets `seconds` of real time pass, at a `pace`. There is no hit-stop, which would spoil a player's timing.
    fn advance(&mut self, seconds: f64, pace: f64, profile: &mut Profile) -> Result<(), SimulationError> {
        self.feel.advance(seconds);
        self.stage.look.ripples = !self.feel.calm;
        let deadline = platform::now() + FRAME_BUDGET;
        let mut due = self.pacer.advance(seconds * pace, self.round.world().scene().tick_rate);
        while due > 0 && platform::now() < deadline {
            if self.round.step()? {
                due -= 1;
                self.stage.observe(self.round.simulation(), self.round.events());
                profile.play(&effects::follow(&self.round, &mut self.feel, self.view.center()));
            }
        }
        if let Some(wanted) = self.round.view().filter(|wanted| *wanted != self.view) {
            let center = wanted.center().lerp(self.view.center(), decay(CAMERA_RATE, seconds * pace));
            self.view = Aabb::centered(center, wanted.size());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
