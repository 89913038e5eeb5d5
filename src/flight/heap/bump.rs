//! A held missile's glide meets a surface. Every glide is cast, so whatever a step leaves unsolved, none passes a wall.

use super::{Heap, Member};
use crate::flight::Flight;
use crate::flight::predict::{EDGE_NORMALS, EventTarget, NextEvent};
use crate::flight::respond::Impact;
use crate::geometry::tolerance::heap::{LIFT, MAX_BUMPS, MAX_HITS};
use crate::geometry::{LegTag, ShapeCast};
use crate::scene::Edges;
use crate::world::{Budget, CastResult, EventKind, Events, Halt, Missile, Squeeze, World};

impl Member {
    /// Works out what its glide meets first, from `time` on.
    pub(super) fn predict_bump(&mut self, flight: &Flight, time: f64, world: &World) {
        let cast = ShapeCast::new(flight.path(world).after(time - flight.departure), self.core, world.space().rounding);
        let (arena, end) =
            (world.scene().arena, NextEvent { after: (self.until - time).max(0.0), ..NextEvent::NOTHING });
        let edge =
            Some(NextEvent::edge(&cast, arena)).filter(|edge| arena.edges == Edges::Bounce && edge.after < end.after);
        let next = edge.unwrap_or(end).or_reflector(cast, [time, 0.0], flight.start.layer, world);
        self.bump = (if next.target == EventTarget::Nothing { f64::INFINITY } else { time + next.after }, next.target);
        if !self.is_awake {
            let alarm = self.supports().map(|it| world.still_until(it, time)).fold(f64::INFINITY, f64::min);
            self.bump = if alarm < self.bump.0 { (alarm, EventTarget::Settle) } else { self.bump };
        }
    }
}

impl Heap {
    /// When the flight at `index` next meets a surface, if it is held.
    #[inline]
    pub(in crate::flight) fn bump_time(&self, index: u32) -> f64 {
        self.member(index).map_or(f64::INFINITY, |member| member.bump.0)
    }

    /// Carries out that meeting, and says whether the flight has changed.
    pub(in crate::flight) fn bump(
        &mut self,
        index: u32,
        flight: &mut Flight,
        world: &World,
        events: &mut Events,
    ) -> bool {
        events.budget.spend(Budget::CONTACT);
        let Some(&Member { bump: (time, target), velocity, hits, numb_until, .. }) = self.member(index) else {
            return false;
        };
        let missile = self.striking(index, flight, time, world);
        let impact = match target {
            EventTarget::Edge(edge) => Some(Impact::on_edge(EDGE_NORMALS[edge], world)),
            EventTarget::Reflector(hit) if !world.is_broken(hit.reflector()) => match hit.result() {
                CastResult::Contact { surface, leg } => Some((surface, leg)),
                CastResult::PlainDisc => Some((0, LegTag::default())),
                CastResult::LookAgain | CastResult::Review => None,
            }
            .map(|(surface, leg)| Impact::on_reflector(hit.reflector(), surface, leg, &missile, time, world)),
            _ => None,
        };
        if impact.is_some() || target == EventTarget::Settle {
            self.rouse(index, flight, time, world);
        }
        let Some(impact) = impact else {
            self.member_mut(index).into_iter().for_each(|member| member.predict_bump(flight, time, world));
            return false;
        };
        let reported = time.min(world.time());
        if hits > 2 * MAX_HITS && world.squeeze(&world.cramping(&missile, time), time) == Squeeze::Hand {
            events.halt(Halt::Stall(reported));
            return false;
        }
        if hits > MAX_BUMPS {
            flight.end_with(EventKind::Jammed, &missile, impact.object, reported, events);
            return true;
        }
        let (normal, hard) = (impact.normal, self.hard_speed(missile.radius));
        let leaving = if impact.approach(velocity).min(impact.approach(missile.velocity)) > hard && numb_until <= time {
            let rebound = impact.rebound(&missile, f64::INFINITY, world);
            let ordinary = Missile { velocity: rebound.velocity, spin: rebound.spin, ..missile };
            let (leaving, departure) = impact.answer(&missile, ordinary, false, [time, reported], world, events);
            if (leaving.position, departure) != (missile.position, time) {
                // A user's rule has let it through, or put it somewhere else.
                flight.release(leaving, departure, world);
                return true;
            }
            Missile { velocity: leaving.velocity + world.scene().gravity * (self.due() - time).max(0.0), ..leaving }
        } else {
            Missile { velocity: velocity + normal * impact.approach(velocity).max(0.0), ..missile }
        };
        // The glide must be seen to leave, even a curved or spinning surface. That gives the missile no speed.
        let least = (LIFT.0 * hard).max(LIFT.1 * leaving.velocity.distance(impact.surface_velocity));
        let drift = flight.start.velocity - velocity;
        let lift = (least + impact.approach(leaving.velocity + drift)).max(0.0);
        self.launch_after_hit(index, flight, leaving, drift + normal * lift, time, world);
        true
    }
}
