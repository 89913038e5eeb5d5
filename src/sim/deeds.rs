//! What each reaction does.

use glam::DVec2;

use super::Simulation;
use super::reactions::{Deed, Occasion, Witness};
use super::wiring::Wire;
use crate::geometry::direction;
use crate::scene::{Invalid, Reaction, Then, When};
use crate::world::{Event, EventKind, Finisher, Missile, ModelError, Object, Outcome, Placement};

/// A reaction makes no ball while there are this many.
const MAX_BALLS: u64 = 2000;
/// Degrees between the balls of a split that has no `turn`.
const SPLIT_DEGREES: f64 = 20.0;

impl Simulation {
    pub(super) fn perform(&mut self, deed: Deed) -> Result<(), ModelError> {
        let (wiring, scene) = (self.wiring(), self.world.shared_scene());
        let (reaction, wire) = (&scene.reactions[deed.reaction as usize], &wiring.wires[deed.reaction as usize]);
        let (Deed { time, occasion, .. }, then) = (deed, reaction.then);
        if matches!(then, Then::Fire | Then::Split) && self.summary().alive >= MAX_BALLS {
            self.cut_short(deed.reaction, &format!("would make more than {MAX_BALLS} balls"));
            return Ok(());
        }
        match then {
            Then::Score => {
                self.world.scoreboard_mut().score += reaction.amount;
                self.occur(When::Scored, Occasion { chain: occasion.chain, ..Occasion::at(time) }, |_| true);
            }
            Then::Fire if self.emitters_fire => {
                for emitter in scene.emitters.iter().filter(|emitter| wire.to.matches(&emitter.name)) {
                    let volley = self.fire_volleys(emitter.clone(), 1)?;
                    volley.missiles().for_each(|ball| self.note_arrival(ball, None, occasion.chain));
                }
            }
            Then::Move | Then::On | Then::Off | Then::Restore | Then::Break => {
                for piece in self.pieces_of(reaction, wire, &occasion) {
                    self.work_on_piece(piece, reaction, &occasion);
                }
            }
            Then::Portal => self.send_through(wire, &occasion)?,
            Then::Split | Then::Recolor | Then::Remove => {
                for ball in self.balls_of(reaction, wire, &occasion) {
                    match then {
                        Then::Split => self.split(ball, reaction, &occasion)?,
                        Then::Recolor => self.world.change_badge(ball.id, |badge| badge.color = reaction.color),
                        _ => self.remove(ball.id),
                    }
                }
            }
            Then::Finish => {
                let finishers = &mut self.world.scoreboard_mut().finishers;
                let is_new = |missile: &u32| finishers.iter().all(|it| it.missile != *missile);
                let missile = occasion.ball.map(|ball| ball.id).filter(is_new);
                finishers.extend(missile.map(|missile| Finisher { missile, time }));
            }
            Then::Win | Then::Lose => {
                let outcome = if then == Then::Win { Outcome::Won } else { Outcome::Lost };
                self.world.scoreboard_mut().outcome.get_or_insert((outcome, time));
            }
            // Whoever shows the run plays it.
            Then::Note | Then::Fire => {}
        }
        Ok(())
    }

    /// Does [`Action::Hit`](super::Action::Hit). The reactions that it sets off start from the reflector's pivot.
    pub(super) fn count_hit(&mut self, index: u32, missile: u32) -> Result<(), Invalid> {
        self.world.listed(index)?;
        let (piece, position) = (Object::Reflector(index), self.world.placement(index).position);
        if self.world.is_broken(index) || self.world.is_off(piece) {
            return Ok(());
        }
        self.follow(|world| Ok(world.add_hit(index)))?;
        let ball = Some(Witness { id: missile, position, velocity: DVec2::ZERO, normal: DVec2::ZERO });
        let occasion = Occasion { object: Some(piece), ball, ..Occasion::at(self.world.time()) };
        self.occur(When::Hit, occasion, |_| true);
        if self.world.is_broken(index) {
            self.events.breaks += 1;
            self.occur(When::Broken, occasion, |_| true);
        }
        Ok(())
    }

    fn pieces_of(&self, reaction: &Reaction, wire: &Wire, occasion: &Occasion) -> Vec<Object> {
        let pieces = if reaction.to.is_empty() { occasion.object.as_slice() } else { &wire.pieces };
        let distance = |piece: Object, from: DVec2| match piece {
            Object::Reflector(index) => self.world.nearest(index, from, self.world.time()).distance,
            Object::Zone(index) => self.world.scene().zones[index as usize].center.distance(from),
            Object::Arena | Object::Missile(_) => f64::INFINITY,
        };
        pieces
            .iter()
            .copied()
            .filter(|&piece| self.is_in_reach(reaction, occasion, |from| distance(piece, from)))
            .collect()
    }

    fn balls_of(&self, reaction: &Reaction, wire: &Wire, occasion: &Occasion) -> Vec<Missile> {
        if reaction.to.is_empty() {
            return Vec::from_iter(occasion.ball.and_then(|ball| self.missile(ball.id)));
        }
        let mut balls = self.missiles();
        balls.retain(|ball| {
            wire.to.matches(self.world.ball_name(ball.id))
                && self.is_in_reach(reaction, occasion, |from| ball.position.distance(from))
        });
        balls
    }

    fn work_on_piece(&mut self, piece: Object, reaction: &Reaction, occasion: &Occasion) {
        let change = match (reaction.then, piece) {
            (Then::On | Then::Off, _) => self.world.switch(piece, reaction.then == Then::Off),
            (Then::Restore, _) => self.world.restore(piece),
            (Then::Break, Object::Reflector(index)) => self.world.shatter(index),
            _ => None,
        };
        if let Some(change) = &change {
            self.model.0.follow(&self.world, change);
        }
        let Object::Reflector(index) = piece else { return };
        self.is_rearranged |= change.is_some();
        let (home, now) = (self.world.scene().reflectors[index as usize].pivot(), self.world.time());
        if reaction.then == Then::Move || reaction.then == Then::Restore && self.world.is_driven(index) {
            let to = Placement { position: home + reaction.offset, angle: reaction.turn };
            self.is_rearranged |= self.send_off(index, to, now + reaction.seconds, false);
        } else if reaction.then == Then::Break && change.is_some() {
            self.events.breaks += 1;
            let occasion = Occasion { time: now, object: Some(piece), ..*occasion };
            let position = self.world.placement(index).position;
            let ball = occasion.ball.map(|ball| Witness { position, normal: DVec2::ZERO, ..ball });
            if let Some(Witness { id, velocity, .. }) = ball {
                // An event is a point of its missile's path, for as long as that lives.
                let mut event = match self.missile(id) {
                    Some(ball) => Event::new(now, EventKind::Break, &ball, piece),
                    None => Event::of_point(now, EventKind::Break, id, piece, position, velocity),
                };
                self.world.complete(&mut event);
                self.events.list.push(event);
            }
            self.occur(When::Broken, Occasion { ball, ..occasion }, |_| true);
        }
    }

    /// The ball leaves the far zone as it came to the near one, turned by the angle between the two.
    fn send_through(&mut self, wire: &Wire, occasion: &Occasion) -> Result<(), ModelError> {
        let is_exit = |piece: &&Object| {
            matches!(piece, Object::Zone(_)) && Some(**piece) != occasion.object && !self.world.is_off(**piece)
        };
        let (Some(&exit @ Object::Zone(to)), Some(ball)) = (wire.pieces.iter().find(is_exit), occasion.ball) else {
            return Ok(());
        };
        let zones = &self.world.scene().zones;
        let entry_angle = if let Some(Object::Zone(from)) = occasion.object { zones[from as usize].angle } else { 0.0 };
        let (position, turn) = (zones[to as usize].center, direction(zones[to as usize].angle - entry_angle));
        let sent = if let Some(living) = self.missile(ball.id) {
            let sent = self.world.admitted(Missile { position, velocity: turn.rotate(living.velocity), ..living });
            self.model.0.set(&self.world, sent)?;
            sent
        } else if let Some(badge) = self.world.badge(ball.id) {
            let ((radius, mass, layer), velocity) = (badge.body, turn.rotate(ball.velocity));
            self.copy(self.world.admitted(Missile { id: ball.id, layer, position, velocity, radius, mass, spin: 0.0 }))?
        } else {
            return Ok(());
        };
        self.note_arrival(sent, Some(exit), occasion.chain);
        Ok(())
    }

    /// The new balls fan out to either side in turn.
    fn split(&mut self, ball: Missile, reaction: &Reaction, occasion: &Occasion) -> Result<(), ModelError> {
        let step = if reaction.turn == 0.0 { SPLIT_DEGREES } else { reaction.turn };
        let at_surface = occasion.ball.filter(|it| it.id == ball.id && reaction.delay == 0.0);
        let normal = at_surface.map_or(DVec2::ZERO, |it| it.normal);
        for copy in 1..=reaction.amount as u32 {
            let side = if copy % 2 == 1 { 1.0 } else { -1.0 };
            let velocity = direction(side * step * f64::from(copy.div_ceil(2))).rotate(ball.velocity);
            // One that made straight for what has just been hit would hit it too, and be split again.
            let velocity = velocity - normal * (2.0 * velocity.dot(normal).min(0.0));
            let copy = self.copy(Missile { velocity, ..ball })?;
            self.note_arrival(copy, occasion.object, occasion.chain);
        }
        Ok(())
    }

    /// Fires `ball` with its badge, under a new id.
    fn copy(&mut self, ball: Missile) -> Result<Missile, ModelError> {
        let copy = Missile { id: self.take_ids(1)?, ..ball };
        if let Some(badge) = self.world.badge(ball.id).cloned() {
            self.world.pin_badge(copy.id, badge);
        }
        self.model.0.fire(&self.world, copy);
        Ok(copy)
    }

    /// Whether something is `within` reach of the occasion's ball or, if it has none, of its reflector.
    fn is_in_reach(&self, reaction: &Reaction, occasion: &Occasion, distance_from: impl FnOnce(DVec2) -> f64) -> bool {
        let from = || match (occasion.ball, occasion.object) {
            (Some(ball), _) => Some(ball.position),
            (_, Some(Object::Reflector(index))) => Some(self.world.placement(index).position),
            _ => None,
        };
        reaction.within.is_none_or(|reach| from().is_some_and(|from| distance_from(from) <= reach))
    }
}
