//! When the cue ball may be struck, and where a strike would send it.

use glam::DVec2;

use super::TableRound;
use crate::sim::{Action, PlayerInput};
use crate::world::{Budget, EventKind, Missile, Object};

/// A ball is at rest below this share of the hardest strike: one on a floor never quite stops hopping.
const AT_REST: f64 = 0.01;
/// A path is shown as far as this many bounces and collisions, or seconds. Any more would leave nothing to judge.
const CONTACTS: usize = 2;
const SECONDS: f64 = 4.0;
/// Seconds of the path of the first ball that is hit.
const SECONDS_AFTER_A_HIT: f64 = 0.5;
const MAX_TICKS: u32 = 600;

/// What a strike would do, by the round's own model.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Forecast {
    pub cue: Vec<DVec2>,
    /// Where the cue ball is as it first hits another.
    pub contact: Option<DVec2>,
    /// That other's path.
    pub struck: Vec<DVec2>,
}

impl TableRound {
    /// The cue ball and its hardest strike, once every ball has stopped. Where nothing would stop them, at any time.
    pub fn ready_cue(&self) -> Option<(Missile, f64)> {
        let (world, simulation) = (self.world(), self.simulation());
        let (ball, hardest) =
            simulation.cue_ball().filter(|_| self.outcome().is_none() && !self.has_inputs_pending())?;
        let ever_stop = world.loses_energy() || world.scene().drag + world.scene().rolling_resistance > 0.0;
        let are_still = simulation.missiles().iter().all(|ball| ball.velocity.length() <= AT_REST * hardest);
        (are_still || !ever_stop).then_some((ball, hardest))
    }

    pub fn forecast(&self, velocity: DVec2) -> Forecast {
        let (mut trial, mut forecast) = (self.simulation().clone(), Forecast::default());
        let Some((cue, _)) = self.ready_cue() else { return forecast };
        if trial.act(Action::Play(PlayerInput::Strike(velocity))).is_err() {
            return forecast;
        }
        forecast.cue.push(cue.position);
        let (start, mut contacts) = (trial.world().time(), 0);
        // Each is followed until the time beside it.
        let (mut cue_until, mut other) = (start + SECONDS, None::<(u32, f64)>);
        for _ in 0..MAX_TICKS {
            let Ok(events) = trial.step_within(Budget::GLANCE).map(<[_]>::to_vec) else { break };
            if let Some(&(time, _)) = trial.launches().iter().find(|(time, ball)| *time > start && ball.id == cue.id) {
                cue_until = cue_until.min(time);
            }
            for event in &events {
                let is_contact = matches!(event.kind, EventKind::Bounce | EventKind::Collide);
                if event.missile == cue.id && event.time <= cue_until {
                    forecast.cue.push(event.position);
                    contacts += usize::from(is_contact);
                    if let (Object::Missile(id), None) = (event.object, other) {
                        other = Some((id, event.time + SECONDS_AFTER_A_HIT));
                        forecast.contact = Some(event.position);
                        cue_until = cue_until.min(event.time + SECONDS_AFTER_A_HIT);
                    }
                    cue_until = if contacts >= CONTACTS { event.time.next_down() } else { cue_until };
                }
            }
            if let Some((id, until)) = &mut other {
                for event in events.iter().filter(|event| event.missile == *id) {
                    if event.time <= *until {
                        *until = if forecast.struck.is_empty() { *until } else { event.time.next_down() };
                        forecast.struck.push(event.position);
                    }
                }
            }
            let now = trial.world().time();
            let place = |id, until| trial.missile(id).filter(|_| now <= until && !trial.is_mid_tick());
            let (cue_now, other_now) = (place(cue.id, cue_until), other.and_then(|(id, until)| place(id, until)));
            forecast.cue.extend(cue_now.map(|ball| ball.position));
            forecast.struck.extend(other_now.map(|ball| ball.position));
            if cue_now.is_none_or(|ball| ball.velocity == DVec2::ZERO) && other_now.is_none() {
                break;
            }
        }
        forecast
    }
}
