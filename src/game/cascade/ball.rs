//! A ball, and the ways in which it can fly.

use glam::DVec2;

use super::board::Board;
use super::orbit;
use super::table::Table;
use crate::model::ModelSpec;
use crate::scene::{Hue, Shot};
use crate::sim::{Action, Simulation, SimulationError};
use crate::world::{Event, EventKind, Missile, Object, ReflectorId, World};

/// A bolt goes this many of its radii in a tick, for so many ticks.
const BOLT_STRIDE: f64 = 13.0;
const BOLT_TICKS: u32 = 11;
/// An orbiting ball circles so many pegs, at so many corners a second.
const ORBITS: u8 = 2;
const ORBIT_PACE: f64 = 22.0;
/// A ball is stuck once it has kept within its own width for so long, or has got no lower and hit no peg for so long.
const STILL_SECONDS: f64 = 0.7;
const IDLE_SECONDS: f64 = 4.0;

#[derive(Clone)]
pub struct Ball {
    /// The number of its trail in the round. A portal gives it a new one.
    pub id: u32,
    pub position: DVec2,
    pub velocity: DVec2,
    /// Its times and places through the last tick, from the start to the end.
    pub path: Vec<(f64, DVec2)>,
    /// The colour that a reaction has given it.
    pub hue: Option<Hue>,
    /// The id that it has on the table, or last had.
    pub(super) missile: u32,
    flight: Flight,
    /// How it looks when it is doing nothing special.
    style: Style,
    orbits_left: u8,
    /// The pegs that it has passed through in this flight, each of which takes only one hit.
    passed: Vec<u32>,
    /// Where it last began to stay, and when.
    still: (DVec2, f64),
    /// The lowest that it has been, and when it last got anywhere.
    lowest: (f64, f64),
}

/// What a ball looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Bolt,
    /// With the centre that it is circling, if it is.
    Orbit(Option<DVec2>),
    /// One of three, from 0.
    Split(usize),
    /// It was stuck, and is passing through what held it.
    Slipping,
}

#[derive(Clone)]
enum Flight {
    /// On the table.
    Exact,
    /// Alone, under another model.
    Apart(Box<Simulation>),
    Bolt {
        simulation: Box<Simulation>,
        ticks_left: u32,
    },
    Orbit {
        center: DVec2,
        corners: Vec<DVec2>,
        progress: f64,
    },
    /// It meets nothing until it is clear of everything and, if it was stuck, below a height.
    Falling {
        below: Option<f64>,
    },
    Gone,
}

/// A ball's meeting with a reflector or a wall.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub time: f64,
    pub object: Object,
    pub position: DVec2,
    pub normal: DVec2,
    /// It bounced, and did not pass through.
    pub bounced: bool,
    /// It happened on the table, which has therefore counted it.
    pub is_counted: bool,
}

impl Ball {
    /// A ball that flies exactly, as the table's missile `missile`.
    pub(super) fn exact(id: u32, style: Style, shot: &Shot, missile: u32, now: f64) -> Self {
        Self {
            id,
            position: shot.position,
            velocity: shot.velocity,
            path: vec![(now, shot.position)],
            hue: shot.color,
            missile,
            flight: Flight::Exact,
            style,
            orbits_left: if style == Style::Orbit(None) { ORBITS } else { 0 },
            passed: Vec::new(),
            still: (shot.position, now),
            lowest: (shot.position.y, now),
        }
    }

    /// A twin that flies under `model`.
    pub(super) fn twin(
        &self,
        nth: usize,
        model: &ModelSpec,
        board: &Board,
        table: &Table,
    ) -> Result<Self, SimulationError> {
        let flight = Flight::Apart(table.alone(model, &self.shot(board))?);
        Ok(Self { id: self.id + nth as u32, style: Style::Split(nth), flight, ..self.clone() })
    }

    /// Hands it to the trigger rule, at a speed that skips most of what is in its way.
    pub(super) fn make_bolt(&mut self, board: &Board, table: &mut Table) -> Result<(), SimulationError> {
        self.velocity = self.velocity.normalize() * bolt_speed(board);
        let simulation = table.alone(&ModelSpec::TRIGGER, &self.shot(board))?;
        self.fly(Flight::Bolt { simulation, ticks_left: BOLT_TICKS }, table)
    }

    pub fn style(&self) -> Style {
        match self.flight {
            Flight::Bolt { .. } => Style::Bolt,
            Flight::Orbit { center, .. } => Style::Orbit(Some(center)),
            Flight::Falling { below: Some(_) } => Style::Slipping,
            _ if self.orbits_left == 0 && self.style == Style::Orbit(None) => Style::Plain,
            _ => self.style,
        }
    }

    /// Where it was at a time in the last tick.
    pub fn position_at(&self, time: f64) -> DVec2 {
        let leg = self.path.windows(2).find(|leg| time < leg[1].0 && leg[0].0 < leg[1].0);
        leg.map_or(self.position, |leg| leg[0].1.lerp(leg[1].1, ((time - leg[0].0) / (leg[1].0 - leg[0].0)).max(0.0)))
    }

    pub(super) fn is_gone(&self) -> bool {
        matches!(self.flight, Flight::Gone)
    }

    /// Whether a power has hold of it, so that it can be neither lost nor caught.
    pub fn is_driven(&self) -> bool {
        matches!(self.flight, Flight::Bolt { .. } | Flight::Orbit { .. })
    }

    pub(super) fn remove(&mut self, table: &mut Table) -> Result<(), SimulationError> {
        self.fly(Flight::Gone, table)
    }

    /// Has it fall through everything, to the floor.
    pub(super) fn give_up(&mut self, table: &mut Table) -> Result<(), SimulationError> {
        // A pinch can leave it so fast that it would hang under the ceiling for hours.
        const FASTEST: f64 = 100.0;
        self.velocity = self.velocity.clamp_length_max(FASTEST);
        self.fly(Flight::Falling { below: Some(f64::NEG_INFINITY) }, table)
    }

    /// Whether it is the table's missile of this id.
    pub(super) fn is(&self, missile: u32) -> bool {
        matches!(self.flight, Flight::Exact) && self.missile == missile
    }

    /// Starts trail `id` where a reaction put it, at a `time` in the last tick.
    pub(super) fn arrive(&mut self, id: u32, time: f64, position: DVec2) {
        self.path.retain(|&(then, _)| then > time);
        self.path.insert(0, (time, position));
        (self.id, self.lowest) = (id, (position.y, time));
    }

    /// Hears that a peg has broken.
    pub(super) fn clear(&mut self, peg: ReflectorId) -> Result<(), SimulationError> {
        match &mut self.flight {
            Flight::Apart(simulation) | Flight::Bolt { simulation, .. } if simulation.placement(peg).is_some() => {
                simulation.remove_reflector(peg)
            }
            _ => Ok(()),
        }
    }

    /// Hears that a reaction or a control has changed the table.
    pub(super) fn follow_table(&mut self, board: &Board, table: &Table) -> Result<(), SimulationError> {
        let shot = self.shot(board);
        if let Flight::Apart(simulation) | Flight::Bolt { simulation, .. } = &mut self.flight {
            *simulation = table.alone(simulation.model(), &shot)?;
        }
        Ok(())
    }

    fn shot(&self, board: &Board) -> Shot {
        Shot { color: self.hue, ..board.shot(self.position, self.velocity) }
    }

    /// Catches up with the table, which has just made a tick with these `events`. Returns what it met, in order.
    pub(super) fn advance(
        &mut self,
        board: &Board,
        table: &mut Table,
        events: &[Event],
    ) -> Result<Vec<Touch>, SimulationError> {
        let world = table.simulation.world().clone();
        self.path = vec![(world.time() - world.dt(), self.position)];
        let (mut touches, power_is_spent) = match &mut self.flight {
            Flight::Exact => {
                self.hue = world.badge(self.missile).and_then(|badge| badge.color);
                (self.follow(&world, events, self.missile, table.simulation.missile(self.missile)), false)
            }
            Flight::Apart(simulation) => {
                let (events, now) = (simulation.step()?.to_vec(), simulation.missile(0));
                (self.follow(&world, &events, 0, now), false)
            }
            Flight::Bolt { simulation, ticks_left } => {
                *ticks_left -= 1;
                let (events, now, is_spent) = (simulation.step()?.to_vec(), simulation.missile(0), *ticks_left == 0);
                (self.follow(&world, &events, 0, now), is_spent)
            }
            Flight::Orbit { corners, progress, .. } => {
                let last = corners.len() - 1;
                *progress = (*progress + ORBIT_PACE * world.dt()).min(last as f64);
                let leg = (*progress as usize).min(last - 1);
                self.position = corners[leg].lerp(corners[leg + 1], *progress - leg as f64);
                (Vec::new(), *progress == last as f64)
            }
            Flight::Falling { .. } | Flight::Gone => {
                self.position += (self.velocity + world.scene().gravity * world.dt() / 2.0) * world.dt();
                self.velocity += world.scene().gravity * world.dt();
                (Vec::new(), false)
            }
        };
        let room = world.scene().arena.size / 2.0 - board.gun().radius;
        self.position = self.position.clamp(-room, room);
        self.path.push((world.time(), self.position));
        if self.is_driven() {
            self.pass_through_pegs(board, &world, &mut touches);
        }
        if power_is_spent && !self.is_gone() {
            self.velocity = self.velocity.clamp_length_max(board.gun().speed);
            self.fly(Flight::Falling { below: None }, table)?;
        }
        self.change_flight(board, table, &world, &touches)?;
        Ok(touches)
    }

    /// Takes up what a simulation did with missile `id`, which is as `now` unless it was removed. `world` is the
    /// table's, whose indices the touches have.
    fn follow(&mut self, world: &World, events: &[Event], id: u32, now: Option<Missile>) -> Vec<Touch> {
        let (mut touches, is_counted) = (Vec::new(), matches!(self.flight, Flight::Exact));
        for event @ &Event { time, object, position, velocity, normal, .. } in
            events.iter().filter(|it| it.missile == id && it.kind != EventKind::Break)
        {
            (self.position, self.velocity) = (position, velocity);
            self.path.push((time, position));
            match event.kind {
                EventKind::Bounce => {
                    let object =
                        event.reflector.and_then(|id| world.reflector_index(id)).map_or(object, Object::Reflector);
                    touches.push(Touch { time, object, position, normal, bounced: true, is_counted });
                }
                // Only on the table can a zone do anything to it.
                EventKind::Enter if matches!(self.flight, Flight::Apart(_)) && !world.scene().reactions.is_empty() => {
                    self.flight = Flight::Falling { below: None };
                }
                EventKind::Jammed => self.flight = Flight::Falling { below: Some(position.y) },
                kind if kind.removes() => self.flight = Flight::Gone,
                _ => {}
            }
        }
        match now {
            Some(now) => (self.position, self.velocity) = (now.position, now.velocity),
            // A reaction has removed it.
            None if matches!(self.flight, Flight::Exact) => self.flight = Flight::Gone,
            None => {}
        }
        touches
    }

    /// Adds the pegs along the last tick's path.
    fn pass_through_pegs(&mut self, board: &Board, world: &World, touches: &mut Vec<Touch>) {
        const MAX_SAMPLES: f64 = 200.0;
        for leg in self.path.windows(2) {
            let [(start, from), (end, to)] = [leg[0], leg[1]];
            let samples = (2.0 * from.distance(to) / board.gun().radius).ceil().clamp(1.0, MAX_SAMPLES);
            for share in (1..=samples as u32).map(|sample| f64::from(sample) / samples) {
                let (time, position) = (start + (end - start) * share, from.lerp(to, share));
                for peg in overlapping(board, world, position).filter(|&index| board.peg(index).is_some()) {
                    let object = Object::Reflector(peg);
                    if !self.passed.contains(&peg) && touches.iter().all(|touch| touch.object != object) {
                        self.passed.push(peg);
                        touches.push(Touch {
                            time,
                            object,
                            position,
                            normal: (from - to).normalize_or_zero(),
                            bounced: false,
                            is_counted: false,
                        });
                    }
                }
            }
        }
        touches.sort_by(|one, other| one.time.total_cmp(&other.time));
    }

    fn change_flight(
        &mut self,
        board: &Board,
        table: &mut Table,
        world: &World,
        touches: &[Touch],
    ) -> Result<(), SimulationError> {
        let on_peg =
            touches.iter().find(|touch| matches!(touch.object, Object::Reflector(it) if board.peg(it).is_some()));
        let (width, now) = (2.0 * board.gun().radius, world.time());
        if on_peg.is_some() || self.is_driven() || self.position.distance(self.still.0) > width {
            self.still = (self.position, now);
        }
        if on_peg.is_some() || self.position.y < self.lowest.0 - width {
            self.lowest = (self.position.y.min(self.lowest.0), now);
        }
        match (&self.flight, on_peg) {
            (Flight::Exact, Some(touch)) if self.orbits_left > 0 => {
                self.orbits_left -= 1;
                let center = touch.position - touch.normal * width;
                let along = touch.normal.perp() * touch.normal.perp_dot(self.velocity).signum();
                let about = orbit::corners(touch.normal, along)?.into_iter().map(|at| center + at * board.gun().radius);
                let corners = [self.position].into_iter().chain(about).chain([self.position]).collect();
                self.fly(Flight::Orbit { center, corners, progress: 0.0 }, table)
            }
            (Flight::Exact | Flight::Apart(_), _) if now - self.still.1 > STILL_SECONDS => {
                self.velocity = DVec2::ZERO;
                self.fly(Flight::Falling { below: Some(self.position.y - width) }, table)
            }
            (Flight::Exact | Flight::Apart(_), _) if now - self.lowest.1 > IDLE_SECONDS => {
                self.velocity = self.velocity.clamp_length_max(board.gun().speed) * DVec2::Y;
                self.fly(Flight::Falling { below: Some(self.lowest.0 - 2.0 * width) }, table)
            }
            (Flight::Falling { below }, _)
                if below.is_none_or(|below| self.position.y < below)
                    && overlapping(board, world, self.position).next().is_none() =>
            {
                self.still = (self.position, now);
                (self.missile, self.flight) = (table.fire(self.shot(board))?, Flight::Exact);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn fly(&mut self, flight: Flight, table: &mut Table) -> Result<(), SimulationError> {
        self.passed.clear();
        match std::mem::replace(&mut self.flight, flight) {
            Flight::Exact => table.act(Action::Remove(self.missile)),
            _ => Ok(()),
        }
    }
}

pub(super) fn bolt_speed(board: &Board) -> f64 {
    BOLT_STRIDE * board.gun().radius * board.scene().tick_rate
}

/// The reflectors that a ball would overlap at `position`.
fn overlapping(board: &Board, world: &World, position: DVec2) -> impl Iterator<Item = u32> + use<> {
    let (radius, layer) = (board.gun().radius, world.find_layer(&board.gun().layer));
    let ball = Missile { id: 0, layer, position, velocity: DVec2::ZERO, radius, mass: 1.0, spin: 0.0 };
    world.overlapping(&ball, world.time())
}
