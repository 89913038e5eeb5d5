//! A round as it is shown: its pace, its effects and its figures. A lone board and a run's boards share it.

use super::effects::Effects;
use super::finish::Finish;
use super::panels::{Panels, Words};
use super::view;
use crate::app::Frame;
use crate::app::pacer::Pacer;
use crate::app::shell::Layout;
use crate::draw::{Camera, Canvas};
use crate::game::cascade::run::Run;
use crate::game::cascade::{Aim, Moment, MomentKind, Round, Style};
use crate::sim::SimulationError;

const FAST_FORWARD: f64 = 3.0;
/// A bolt is too quick to see at any more than this share of full speed.
const BOLT_PACE: f64 = 0.2;
/// Seconds from a loss to what follows it.
const LOSS_SECONDS: f64 = 0.5;

/// A round, or what holds one and must know of each of its ticks.
pub trait Stepped {
    fn round(&self) -> &Round;
    fn step(&mut self) -> Result<Vec<Moment>, SimulationError>;
}

impl Stepped for Round {
    fn round(&self) -> &Round {
        self
    }

    fn step(&mut self) -> Result<Vec<Moment>, SimulationError> {
        Round::step(self)
    }
}

impl Stepped for Run {
    fn round(&self) -> &Round {
        Run::round(self)
    }

    fn step(&mut self) -> Result<Vec<Moment>, SimulationError> {
        Run::step(self)
    }
}

pub struct Show {
    pub effects: Effects,
    pacer: Pacer,
    /// The picture runs up to a tick behind the round. These are the moments that it has yet to reach.
    coming: Vec<Moment>,
    finish: Finish,
    panels: Panels,
    /// Real seconds since the round ended.
    over_for: f64,
}

impl Show {
    /// For a round as it stands. If that is over, so is its finish.
    pub fn new(round: &Round) -> Self {
        let (pacer, coming, finish, panels) = Default::default();
        let over_for = if round.is_over() { f64::INFINITY } else { 0.0 };
        Self { effects: Effects::new(round), pacer, coming, finish, panels, over_for }
    }

    /// Whether the round has ended and has had its finish.
    pub fn is_done(&self, round: &Round) -> bool {
        round.is_over() && self.over_for >= self.effects.fireworks.as_ref().map_or(LOSS_SECONDS, |it| it.seconds())
    }

    /// Cuts short the wait for what follows a round.
    pub fn hurry(&mut self, round: &Round) {
        if round.is_over() {
            self.over_for = f64::INFINITY;
        }
    }

    /// Lets `seconds` of real time pass, and sounds what happens in them.
    pub fn advance(
        &mut self,
        frame: &mut Frame<'_>,
        game: &mut impl Stepped,
        seconds: f64,
        is_hurried: bool,
    ) -> Result<(), SimulationError> {
        let round = game.round();
        self.effects.feel.calm = frame.profile.progress().settings.reduced_motion;
        self.over_for += if round.is_over() { seconds } else { 0.0 };
        if self.finish.advance(seconds, round, self.time(round)) {
            self.effects.hold_breath();
        }
        let has_bolt = round.balls().any(|ball| ball.style() == Style::Bolt);
        let pace = match (has_bolt, is_hurried && !round.is_ready() && !self.finish.is_close()) {
            (true, _) => self.finish.close_up.pace().min(BOLT_PACE),
            (_, true) => FAST_FORWARD,
            _ => self.finish.close_up.pace(),
        };
        let played = self.effects.feel.advance(seconds) * pace;
        for _ in 0..self.pacer.advance(played, round.board().scene().tick_rate) {
            self.effects.extend_trails(game.round());
            self.coming.extend(game.step()?);
        }
        let (round, time) = (game.round(), self.time(game.round()));
        for moment in self.coming.extract_if(.., |moment| moment.time <= time) {
            self.effects.react(&moment, round);
            if moment.kind == MomentKind::Won && round.board().rules().target.is_none() {
                self.finish.won_at(moment.position);
            }
        }
        self.effects.advance(seconds, round, time);
        frame.profile.play(&self.effects.take_cues());
        Ok(())
    }

    /// Paints the words over the arena, the title and the figures. Returns the room that the figures leave, with a
    /// painter for it.
    pub fn figures(
        &mut self,
        frame: &Frame<'_>,
        layout: &Layout,
        round: &Round,
        words: Words<'_>,
    ) -> (egui::Painter, egui::Rect) {
        let faded = self.finish.close_up.depth();
        self.effects.feel.show_words(frame.egui, self.camera(layout), layout);
        self.effects.fireworks.iter().for_each(|it| it.show_banner(frame.egui, layout, self.effects.feel.calm));
        layout.show_title(frame.egui, words.title, faded);
        // Spare balls count as their rockets burst.
        let unpaid = match &self.effects.fireworks {
            _ if !round.is_won() || self.is_done(round) => 0,
            Some(fireworks) => fireworks.unburst(),
            None => round.balls_left(),
        };
        let balls = if round.is_won() { unpaid } else { round.balls_left() };
        let points = round.score().points - u64::from(unpaid) * round.board().rules().spare_ball();
        self.panels.show(frame, layout, round, (points, balls), words, faded)
    }

    /// With no `aim`, there is no guide.
    pub fn draw(&self, layout: &Layout, round: &Round, aim: Option<Aim>) -> Canvas {
        let mut canvas = Canvas::new(self.camera(layout));
        view::draw(&mut canvas, round, &self.effects, aim, self.time(round));
        canvas
    }

    fn camera(&self, layout: &Layout) -> Camera {
        let feel = &self.effects.feel;
        feel.shaken(if feel.calm { layout.camera } else { self.finish.close_up.frame(layout.camera) })
    }

    /// The round's time that the picture has reached.
    fn time(&self, round: &Round) -> f64 {
        round.world().time() - (1.0 - self.pacer.between()) * round.world().dt()
    }
}
