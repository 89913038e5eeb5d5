//! The comparison of a round on a table, while it is played.

use egui::Ui;

use super::table::{self, Column};
use super::{REFRESH_INTERVAL, mark_faults};
use crate::app::hud::text;
use crate::app::platform;
use crate::draw::{Canvas, palette};
use crate::replay::{Follower, Play};
use crate::sim::SimulationError;
use crate::workbench::Scorecard;

/// Seconds of a frame that catching up may take.
const BUDGET: f64 = 0.008;

/// It runs the round again from its start, so it can be opened at any time.
pub struct RoundJudge {
    card: Scorecard,
    column: Column,
    refresh_at: f64,
    /// Why it has stopped.
    error: Option<SimulationError>,
}

impl RoundJudge {
    pub fn new(play: &Play) -> Result<Self, SimulationError> {
        let card = Scorecard::of_model(play, &play.model)?;
        Ok(Self {
            column: Column::new(card.verdict(), palette::model(&play.model)),
            card,
            refresh_at: 0.0,
            error: None,
        })
    }

    pub fn catch_up(&mut self, play: &Play) {
        let started = platform::now();
        while self.is_behind(play) && self.error.is_none() && platform::now() < started + BUDGET {
            self.error = self.card.step_part(play).err();
        }
        if started >= self.refresh_at {
            self.column = Column::new(self.card.verdict(), palette::model(&play.model));
            self.refresh_at = started + REFRESH_INTERVAL.max(10.0 * (platform::now() - started));
        }
    }

    /// With `is_brief`, only the standing and its sentence.
    pub fn panel(&self, ui: &mut Ui, play: &Play, is_brief: bool) {
        let Column { verdict, standing, summary, .. } = &self.column;
        let is_far_behind = (play.ticks() - self.card.tick()) as f64 > play.scene.tick_rate;
        let (heading, color) = match &self.error {
            Some(error) => (error.to_string(), palette::BAD),
            None if is_far_behind => ("Catching up…".into(), palette::MUTED),
            None => (format!("{} is {}", verdict.name(), standing.word()), table::color(*standing)),
        };
        ui.label(text(heading, 17.0, color));
        ui.label(text(summary, 13.0, palette::TEXT));
        if !is_brief {
            table::show(ui, std::slice::from_ref(&self.column));
        }
    }

    pub fn mark(&self, canvas: &mut Canvas, play: &Play) {
        mark_faults(canvas, [(&self.card, palette::model(&play.model))].into_iter(), play.time_at(play.ticks()));
    }

    fn is_behind(&self, play: &Play) -> bool {
        self.card.tick() < play.ticks() || self.card.is_mid_tick()
    }
}
