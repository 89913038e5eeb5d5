//! The slow-motion close-up on the last marked peg. It goes by where the balls are heading, so a near miss gets it too.

use glam::DVec2;

use crate::app::shell::CloseUp;
use crate::game::cascade::{Ball, Round};

/// It begins when a ball would, within so many seconds, pass within so many of its own radii of the peg's centre.
const LEAD: f64 = 0.24;
const NEAR: f64 = 3.6;
/// It lets go this many real seconds after the win.
const LINGER: f64 = 0.8;

#[derive(Default)]
pub struct Finish {
    pub close_up: CloseUp,
    place: DVec2,
    is_close: bool,
    /// Real seconds since the win was shown.
    won_for: Option<f64>,
}

impl Finish {
    pub fn won_at(&mut self, place: DVec2) {
        (self.place, self.won_for) = (if self.is_close { self.place } else { place }, Some(0.0));
    }

    pub fn is_close(&self) -> bool {
        self.is_close
    }

    /// Lets real `seconds` pass, with the picture at `time`. Says whether a ball has just begun to close in.
    pub fn advance(&mut self, seconds: f64, round: &Round, time: f64) -> bool {
        let was_close = self.is_close;
        if let Some(won_for) = &mut self.won_for {
            *won_for += seconds;
            self.is_close = *won_for < LINGER;
        } else if round.marked_left() == 1 {
            self.place = round.marked_places(time).next().unwrap_or(self.place);
            self.is_close = round.balls().any(|ball| closes_on(ball, self.place, round));
        } else if round.board().rules().target.is_some() {
            self.is_close = false;
        }
        self.close_up.advance(seconds, self.is_close.then_some(self.place));
        self.is_close && !was_close && self.won_for.is_none()
    }
}

fn closes_on(ball: &Ball, peg: DVec2, round: &Round) -> bool {
    const STEPS: u8 = 12;
    let (gravity, near) = (round.board().scene().gravity, NEAR * round.board().gun().radius);
    let mut times = (1..=STEPS).map(|step| LEAD * f64::from(step) / f64::from(STEPS));
    !ball.is_driven()
        && ball.velocity.dot(peg - ball.position) > 0.0
        && times.any(|time| (ball.position + (ball.velocity + gravity * time / 2.0) * time).distance(peg) < near)
}
