//! From what a player does to where the pieces go.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::Simulation;
use super::reactions::{Occasion, Witness};
use crate::scene::{Control, ControlKey, ControlKind, When};
use crate::world::{Missile, ModelError, Placement, ReflectorId};

/// What a player does with a scene's controls. It takes effect as the next tick starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerInput {
    /// A key goes down.
    Press(ControlKey),
    /// A key comes up.
    Lift(ControlKey),
    /// The pointer is at this place in the arena.
    Point(DVec2),
    /// The cue ball is given this velocity, cut to its control's `speed`.
    Strike(DVec2),
}

/// What a player has done that has yet to run its course.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Player {
    pub inputs: Vec<PlayerInput>,
    held: BTreeSet<ControlKey>,
    errands: BTreeMap<ReflectorId, Errand>,
    /// When hands first stalled in the last tick.
    pub stalled: Option<f64>,
}

/// Where a control has sent a piece. If a ball gets in the way, it tries again in each tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Errand {
    position: DVec2,
    angle: f64,
    arrival: f64,
}

impl Simulation {
    /// The ball that a strike would hit, and the hardest that it can.
    pub fn cue_ball(&self) -> Option<(Missile, f64)> {
        let mut cues = self.world.scene().controls.iter().filter(|control| control.kind == ControlKind::Strike);
        cues.find_map(|control| {
            let pattern = WildMatch::new(&control.piece);
            let fits = |ball: &Missile| pattern.matches(self.world.ball_name(ball.id));
            Some((self.missiles().into_iter().rfind(fits)?, control.speed))
        })
    }

    /// Whether the player has this key down.
    pub fn is_held(&self, key: ControlKey) -> bool {
        self.player.held.contains(&key)
    }

    /// Works the controls, as a tick starts.
    pub(super) fn take_inputs(&mut self) -> Result<(), ModelError> {
        let now = self.world.time();
        let stalled = self.player.stalled.take().unwrap_or(now);
        self.player.errands.retain(|_, errand| errand.arrival > stalled);
        for (id, Errand { position, angle, arrival }) in self.player.errands.clone() {
            if let Some(index) = self.world.reflector_index(id).filter(|_| stalled < now) {
                self.run_errand(index, Placement { position, angle }, arrival - stalled);
            }
        }
        for input in std::mem::take(&mut self.player.inputs) {
            match input {
                PlayerInput::Lift(key) if self.player.held.remove(&key) => self.follow_key(key),
                _ if self.is_over(now.next_up()) => {}
                PlayerInput::Press(key) if self.player.held.insert(key) => {
                    self.follow_key(key);
                    self.occur(When::Pressed, Occasion::at(now), |reaction| reaction.key == key);
                }
                PlayerInput::Point(pointer) => self.follow_pointer(pointer),
                PlayerInput::Strike(velocity) => self.strike(velocity)?,
                PlayerInput::Press(_) | PlayerInput::Lift(_) => {}
            }
        }
        Ok(())
    }

    fn follow_key(&mut self, key: ControlKey) {
        let (wiring, scene) = (self.wiring(), self.world.shared_scene());
        let keyed = || {
            let all = scene.controls.iter().zip(&wiring.handles);
            all.filter(|(control, _)| matches!(control.kind, ControlKind::Hold | ControlKind::Slide))
        };
        for (control, pieces) in keyed().filter(|(control, _)| control.key == key) {
            for &index in pieces {
                // When one of a piece's two keys comes up, the other takes over.
                let others = keyed().filter(|(_, pieces)| pieces.contains(&index)).map(|(other, _)| other);
                match [control].into_iter().chain(others).find(|it| self.is_held(it.key)) {
                    Some(held) => self.send_along(index, held, 1.0),
                    None if control.kind == ControlKind::Hold => {
                        self.run_errand(index, scene.reflectors[index as usize].pivot().into(), control.back);
                    }
                    None => self.run_errand(index, self.world.placement(index), 0.0),
                }
            }
        }
    }

    fn follow_pointer(&mut self, pointer: DVec2) {
        let (wiring, scene) = (self.wiring(), self.world.shared_scene());
        for (control, pieces) in scene.controls.iter().zip(&wiring.handles) {
            // The pieces of one paddle keep their places, around the first.
            let Some(&first) = pieces.first().filter(|_| control.kind == ControlKind::Follow) else { continue };
            let along = (pointer - scene.reflectors[first as usize].pivot()).dot(control.offset);
            let share = (along / control.offset.length_squared().max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
            pieces.iter().for_each(|&index| self.send_along(index, control, share));
        }
    }

    /// Sends a piece to a `share` of its control's whole way, at that control's pace.
    fn send_along(&mut self, index: u32, control: &Control, share: f64) {
        let (home, here) = (self.world.scene().reflectors[index as usize].pivot(), self.world.placement(index));
        let to = Placement { position: home + control.offset * share, angle: control.turn * share };
        let part = |left: f64, whole: f64| if whole > 0.0 { left / whole } else { 0.0 };
        let to_go = part(here.position.distance(to.position), control.offset.length())
            .max(part((here.angle - to.angle).abs(), control.turn.abs()));
        let is_tracking = control.kind == ControlKind::Follow;
        self.run_errand(index, to, (control.seconds * to_go).max(if is_tracking { self.world.dt() } else { 0.0 }));
    }

    fn run_errand(&mut self, index: u32, to: Placement, seconds: f64) {
        /// Seconds. A piece that jumped would pass through a ball.
        const BRIEFEST: f64 = 1e-3;
        let arrival = self.world.time() + seconds.max(BRIEFEST);
        self.is_rearranged |= self.send_off(index, to, arrival, true);
        let errand = Errand { position: to.position, angle: to.angle, arrival };
        self.player.errands.extend(self.world.reflector_id(index).map(|id| (id, errand)));
    }

    /// Drives a reflector from now until `arrival`. What would pass the limit on speed jumps, and this says if it has.
    pub(super) fn send_off(&mut self, index: u32, to: Placement, arrival: f64, yields: bool) -> bool {
        let now = self.world.time();
        let mut drive = |arrival| self.follow(|world| world.drive_until(index, to, arrival, yields).map(Some)).is_ok();
        !(arrival > now && drive(arrival)) && drive(now)
    }

    fn strike(&mut self, velocity: DVec2) -> Result<(), ModelError> {
        let Some((ball, hardest)) = self.cue_ball() else { return Ok(()) };
        let struck = Missile { velocity: velocity.clamp_length_max(hardest), spin: 0.0, ..ball };
        self.model.0.set(&self.world, struck)?;
        self.note_arrival(struck, None, 0);
        let witness = Witness { id: ball.id, position: ball.position, velocity: struck.velocity, normal: DVec2::ZERO };
        self.occur(When::Struck, Occasion { ball: Some(witness), ..Occasion::at(self.world.time()) }, |_| true);
        Ok(())
    }
}
