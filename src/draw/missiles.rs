//! One run's missiles and their trails, drawn at any moment between two ticks.

use std::collections::BTreeMap;

use glam::DVec2;

use super::ball::{self, Head};
use super::palette::{self, LayerColors};
use super::trail::Trail;
use super::{Canvas, Color, Dash, Dot, Pen};
use crate::model::Family;
use crate::world::{Event, EventKind, Layer, Missile, World};
use crate::{Simulation, Summary};

/// More missiles than this are a crowd: bare dots, of which only a sample is followed.
const MAX_TRAILS: u64 = 2_500;
/// Between these counts of missiles, haloes go out and trails thin and shorten, or they would merge into fog.
const BUSY: (f64, f64) = (40.0, 300.0);
/// The least radius in points of a missile that is not in a crowd, so that it shows at any zoom.
const MIN_RADIUS: f64 = 1.6;
/// A trail is cut short past this many crossings of the arena for each second that it shows: it would only paint it over.
const MAX_CROSSINGS_A_SECOND: f64 = 6.0;

/// Remembers where a simulation's missiles have been. On its own it draws a ghost; a [`Stage`](super::Stage) has one.
#[derive(Clone, Debug)]
pub(crate) struct Trails {
    /// How many seconds of the past a trail shows.
    pub trail_seconds: f64,
    trails: BTreeMap<u32, Trail>,
    /// The trails that missiles left behind when they were put somewhere else, with their ids.
    severed: Vec<(u32, Trail)>,
    /// The tick last observed, and how many missiles had been fired by then.
    seen: Option<(u64, u64)>,
    /// In a crowd: the id of each missile that turned in the last tick, rising, and when it last did.
    turns: Vec<(u32, f64)>,
    arena_span: f64,
}

impl Default for Trails {
    fn default() -> Self {
        Self::with_trails(1.0)
    }
}

impl Trails {
    pub fn with_trails(trail_seconds: f64) -> Self {
        Self {
            trail_seconds,
            trails: BTreeMap::new(),
            severed: Vec::new(),
            seen: None,
            turns: Vec::new(),
            arena_span: 0.0,
        }
    }

    /// Takes note of the tick that `sim` has just made. After a jump in time it starts afresh.
    pub fn observe(&mut self, sim: &Simulation, events: &[Event]) {
        self.follow(sim, events, |_, _| {});
    }

    /// As [`observe`](Self::observe), and shows `leg` each stretch that a followed missile flew.
    pub(super) fn follow(&mut self, sim: &Simulation, events: &[Event], mut leg: impl FnMut(DVec2, DVec2)) {
        let (world, Summary { fired, alive, .. }) = (sim.world(), sim.summary());
        let (now, start) = (world.time(), world.time() - world.dt());
        if self.seen.is_none_or(|(tick, _)| tick + 1 != world.tick()) {
            self.trails.clear();
            self.severed.clear();
        }
        (self.seen, self.arena_span) = (Some((world.tick(), fired)), world.scene().arena.size.max_element());
        let sample_mask = alive.div_ceil(MAX_TRAILS).next_power_of_two() as u32 - 1;
        let followed = |id: u32| id & sample_mask == 0;
        let begin = |time, position, missile: &Missile| Trail::new(time, position, missile.radius, missile.layer);

        for missile in sim.just_emitted().filter(|missile| followed(missile.id)) {
            self.trails.insert(missile.id, begin(start, missile.position, &missile));
        }
        let mut launches: Vec<_> = sim.launches().iter().filter(|(_, missile)| followed(missile.id)).collect();
        launches.sort_by_key(|(_, missile)| missile.id);
        let launched = |id: u32| {
            let from_it = &launches[launches.partition_point(|(_, missile)| missile.id < id)..];
            from_it.iter().take_while(move |(_, missile)| missile.id == id)
        };
        let slowing = if sample_mask == 0 { slowing_points(sim) } else { Vec::new() };
        for missile in slowing.first().into_iter().flat_map(|(_, missiles)| missiles) {
            if launched(missile.id).next().is_none() {
                self.trails.entry(missile.id).or_insert_with(|| begin(start, missile.position, missile));
            }
        }
        let passed = slowing.iter().flat_map(|(time, missiles)| missiles.iter().map(|it| (*time, it.id, it.position)));
        // A reaction may break a piece in the name of a missile that has gone.
        let met = events
            .iter()
            .filter(|it| followed(it.missile) && it.kind != EventKind::Break)
            .map(|it| (it.time, it.missile, it.position));
        // One that has been launched cannot be flown back past that, and what it meets on arriving is at the new start.
        let passed = passed.filter(|&(time, id, _)| time > start && launched(id).all(|&&(launch, _)| launch < time));
        let met = met.filter(|&(time, id, at)| launched(id).all(|(launch, it)| (*launch, it.position) != (time, at)));
        let jumps = launches.iter().map(|(time, missile)| ((*time, missile.id, missile.position), Some(missile)));
        let mut points: Vec<_> = met.chain(passed).map(|point| (point, None)).chain(jumps).collect();
        if !slowing.is_empty() || !launches.is_empty() {
            points.sort_by(|(one, _), (other, _)| one.0.total_cmp(&other.0));
        }
        for ((time, id, position), launch) in points {
            match (self.trails.get_mut(&id), launch) {
                (Some(trail), None) => leg(trail.extend(time, position), position),
                (Some(trail), Some(_)) => self.severed.push((id, trail.jump(time, position))),
                (None, Some(missile)) => _ = self.trails.insert(id, begin(time, position, missile)),
                (None, None) => {}
            }
        }
        self.turns.clear();
        let turned = events.iter().rev().filter(|event| matches!(event.kind, EventKind::Bounce | EventKind::Collide));
        self.turns.extend(turned.map(|event| (event.missile, event.time)));
        self.turns.sort_by_key(|&(id, _)| id);
        self.turns.dedup_by_key(|&mut (id, _)| id);

        sim.each_missile(|missile| {
            if followed(missile.id) {
                let trail = self.trails.entry(missile.id).or_insert_with(|| {
                    let turn = self.turns.binary_search_by_key(&missile.id, |&(id, _)| id);
                    let since = turn.map_or(start, |index| self.turns[index].1);
                    begin(since, missile.position - missile.velocity * (now - since), missile)
                });
                leg(trail.extend(now, missile.position), missile.position);
                trail.turn(missile.spin, world.dt());
            }
        });
        let oldest = start - self.trail_seconds;
        self.severed.retain(|(_, trail)| trail.end() >= oldest);
        self.trails.retain(|&id, trail| {
            trail.forget_before(oldest);
            followed(id) && trail.end() >= oldest
        });
    }

    pub(super) fn legs(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.trails.values().flat_map(Trail::legs)
    }

    /// Draws the run as a ghost: hollow missiles and thin trails, all in `pen`. See [`Stage::draw`](super::Stage::draw).
    pub fn draw_ghost(&self, canvas: &mut Canvas, sim: &Simulation, between: f64, pen: Pen) {
        if sim.summary().alive > MAX_TRAILS {
            return self.draw_crowd(canvas, sim, between, |_| pen.color);
        }
        let time = moment(sim.world(), between);
        for (_, trail) in self.trails(sim) {
            self.draw_trail(canvas, trail, time, pen.with_width(1.6).faded(0.9));
        }
        let least = canvas.camera().units(MIN_RADIUS + 1.0);
        sim.each_missile(|missile| {
            canvas.circle(self.position(sim, missile, time), missile.radius.max(least), Pen::new(pen.color, 1.4));
        });
    }

    /// Draws the run that is being played. Layers have their own colours, and a crowd is tinted by id, unless the
    /// run must be told from ghosts: then everything is in `pen`.
    pub(super) fn draw_lead(&self, canvas: &mut Canvas, sim: &Simulation, between: f64, pen: Pen, compared: bool) {
        let (world, Summary { fired, alive, .. }) = (sim.world(), sim.summary());
        let mut tints = Tints { world, layers: LayerColors::of(world.scene()), known: Vec::new() };
        if alive > MAX_TRAILS {
            let spectrum: [Color; 256] = std::array::from_fn(|index| palette::crowd(index as f64 / 256.0));
            let rank = 256.0 / fired as f64;
            return self.draw_crowd(canvas, sim, between, |missile| match compared {
                true => pen.color,
                false => tints
                    .of(missile.id, missile.layer)
                    .unwrap_or(spectrum[(f64::from(missile.id) * rank) as usize % 256]),
            });
        }
        let (time, camera, detail) = (moment(world, between), canvas.camera(), self.detail());
        let dash = if compared { pen.dash } else { Dash::Solid };
        for (id, trail) in self.trails(sim) {
            let color = tints.of(id, trail.layer).unwrap_or(pen.color);
            let width = 1.0 + detail * (0.6 * trail.radius * camera.zoom).clamp(1.2, 2.2);
            if detail > 0.0 {
                self.draw_trail(canvas, trail, time, Pen::glow(color.faded(0.42 * detail), 7.0 * width));
            }
            self.draw_trail(canvas, trail, time, Pen::new(color.faded(0.45 + 0.55 * detail), width).dashed(dash));
        }
        let (mut heads, tells_apart) = (Vec::new(), ball::tells_apart(world.scene()));
        sim.each_missile(|missile| {
            let radius = (missile.radius * camera.zoom).max(MIN_RADIUS);
            let (at, angle) = match self.trail(sim, missile) {
                Some(trail) => (trail.position(time), trail.angle(time).map(|angle| (angle % 360.0) as f32)),
                None => (missile.position, (missile.spin != 0.0).then_some(0.0)),
            };
            let (badge, color) = (world.badge(missile.id), tints.of(missile.id, missile.layer).unwrap_or(pen.color));
            let name = badge.map(|badge| &*badge.name).filter(|name| tells_apart(name)).unwrap_or_default();
            heads.push(Head { at, radius, color, hue: badge.and_then(|badge| badge.color), angle, name });
        });
        ball::draw(canvas, &heads, detail);
    }

    /// 1 while there are few missiles, falling to 0 as they get [`BUSY`].
    fn detail(&self) -> f64 {
        ((BUSY.1 - self.trails.len() as f64) / (BUSY.1 - BUSY.0)).clamp(0.0, 1.0)
    }

    /// One pass over the missiles, with nothing to look up: each is wound back along its velocity, as far as its turn.
    fn draw_crowd(&self, canvas: &mut Canvas, sim: &Simulation, between: f64, mut tint: impl FnMut(&Missile) -> Color) {
        let (camera, now) = (canvas.camera(), sim.world().time());
        let (lag, fired) =
            self.fired_by_last_tick(sim).map_or((0.0, 0), |fired| (now - moment(sim.world(), between), fired));
        let mut turns = self.turns.iter().peekable();
        let mut dots = Vec::with_capacity(sim.summary().alive as usize);
        sim.each_missile(|missile| {
            let mut lag = if u64::from(missile.id) < fired { lag } else { 0.0 };
            while let Some(&(id, time)) = turns.next_if(|&&(id, _)| id <= missile.id) {
                if id == missile.id {
                    lag = lag.min(now - time);
                }
            }
            let center = camera.to_screen(missile.position - missile.velocity * lag).as_vec2().into();
            dots.push(Dot { center, radius: (missile.radius * camera.zoom).max(0.6) as f32, color: tint(missile) });
        });
        canvas.dots(dots);
    }

    fn draw_trail(&self, canvas: &mut Canvas, trail: &Trail, time: f64, pen: Pen) {
        let seconds = self.trail_seconds * (0.4 + 0.6 * self.detail());
        if seconds > 0.0 {
            let from = (time - seconds).max(trail.time_back(time, MAX_CROSSINGS_A_SECOND * seconds * self.arena_span));
            let (travelled, points) = trail.between(from, time);
            let strength = |then: f64| (1.0 - (time - then) / seconds).clamp(0.0, 1.0);
            canvas.fading_line(points.map(|(point, then)| (point, strength(then))), travelled, pen);
        }
    }

    /// `None` if what it remembers is of another tick than the last that `sim` has finished.
    fn fired_by_last_tick(&self, sim: &Simulation) -> Option<u64> {
        self.seen.filter(|&(tick, _)| tick + u64::from(sim.is_mid_tick()) == sim.world().tick()).map(|(_, fired)| fired)
    }

    fn trails(&self, sim: &Simulation) -> impl Iterator<Item = (u32, &Trail)> {
        let all = || self.severed.iter().map(|(id, trail)| (id, trail)).chain(&self.trails);
        self.fired_by_last_tick(sim).into_iter().flat_map(move |_| all()).map(|(&id, trail)| (id, trail))
    }

    fn position(&self, sim: &Simulation, missile: &Missile, time: f64) -> DVec2 {
        self.trail(sim, missile).map_or(missile.position, |trail| trail.position(time))
    }

    fn trail(&self, sim: &Simulation, missile: &Missile) -> Option<&Trail> {
        self.fired_by_last_tick(sim).and_then(|_| self.trails.get(&missile.id))
    }
}

/// The missiles at even times from the start of the last tick, if they slow down too much within it to be drawn as
/// going evenly. Only an exact model has them do that.
fn slowing_points(sim: &Simulation) -> Vec<(f64, Vec<Missile>)> {
    const MAX_PIECES: f64 = 8.0;
    /// The most of its speed that drag may take in a piece of a tick, and the most seconds that one lasts.
    const MAX_LOSS: f64 = 0.05;
    const MAX_SECONDS: f64 = 1.0 / 50.0;
    let (world, scene) = (sim.world(), sim.world().scene());
    let slows = (scene.drag > 0.0 || scene.rolling_resistance > 0.0) && sim.model().describe().family == Family::Exact;
    let pieces = (world.dt() * (scene.drag / MAX_LOSS).max(1.0 / MAX_SECONDS)).ceil().min(MAX_PIECES);
    let at = |piece: u32| {
        let (share, mut missiles) = (f64::from(piece) / pieces, sim.missiles_between(f64::from(piece) / pieces));
        // One that has come to rest cannot be flown back: it is drawn as going evenly to where it stopped.
        let mut moves = sim.missiles().into_iter().map(|missile| missile.velocity != DVec2::ZERO);
        missiles.retain(|_| moves.next() == Some(true));
        (moment(world, share), missiles)
    };
    if slows && pieces > 1.0 { (0..pieces as u32).map(at).collect() } else { Vec::new() }
}

/// The time that is `between` of the way through the last tick.
pub(crate) fn moment(world: &World, between: f64) -> f64 {
    (world.time() - (1.0 - between.clamp(0.0, 1.0)) * world.dt()).max(0.0)
}

/// The colours of missiles: their own, or else their layers', each of which is looked up by name only once.
struct Tints<'a> {
    world: &'a World,
    layers: LayerColors<'a>,
    known: Vec<Option<Option<Color>>>,
}

impl Tints<'_> {
    #[inline]
    fn of(&mut self, missile: u32, layer: Layer) -> Option<Color> {
        if let Some(hue) = self.world.badge(missile).and_then(|badge| badge.color) {
            return Some(palette::ink(hue));
        }
        let index = layer.0 as usize;
        if self.known.len() <= index {
            self.known.resize(index + 1, None);
        }
        *self.known[index].get_or_insert_with(|| self.layers.color(self.world.layer_name(layer)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;
    use crate::model::ModelSpec;

    #[test]
    fn a_ball_that_goes_through_a_portal_leaves_no_trail_between_its_ends() {
        for (model, laws) in [("swept", ""), ("swept", "drag = 0.2\ntick_rate = 9"), ("trigger", ""), ("rapier", "")] {
            let text = format!(
                "{laws}\nmissile = [{{ position = [-12, 5], velocity = [6, 0] }}]
                zone = [{{ name = 'in', center = [-8, 5], radius = 1 }}, {{ name = 'out', center = [8, -5], radius = 1 }}]
                reaction = [{{ when = 'entered', of = 'in', do = 'portal', to = 'out' }}]"
            );
            let mut sim = Simulation::new(Scene::from_toml(&text, "portal").unwrap(), &model.parse().unwrap()).unwrap();
            let (mut trails, mut sides) = (Trails::default(), [0.0; 2]);
            while sim.world().time() < 1.0 {
                let events = sim.step().unwrap().to_vec();
                trails.follow(&sim, &events, |from, to| {
                    assert!((from.y - to.y).abs() < 1e-6, "{model}: from {from} to {to}");
                    sides[usize::from(from.y < 0.0)] += from.distance(to);
                });
            }
            assert!(sides.iter().all(|&length| length > 2.0), "{model}: {sides:?}");
            assert_eq!(trails.trails(&sim).count(), 2);
        }
    }

    #[test]
    fn between_long_ticks_a_slowing_missile_is_drawn_where_the_closed_form_has_it() {
        type Distance = fn(f64) -> f64;
        let laws: [(&str, Distance); 2] = [
            ("drag = 2", |time| 5.0 * (1.0 - libm::exp(-2.0 * time))),
            ("rolling_resistance = 8", |time| (10.0 - 4.0 * time) * time),
        ];
        for (law, x_at) in laws {
            let text = format!("{law}\ntick_rate = 4\nmissile = [{{ position = [0, 0], velocity = [10, 0] }}]");
            let mut sim = Simulation::new(Scene::from_toml(&text, "slowing").unwrap(), &ModelSpec::SWEPT).unwrap();
            let mut trails = Trails::default();
            for _ in 0..4 {
                let events = sim.step().unwrap().to_vec();
                trails.observe(&sim, &events);
                for time in [0.0, 0.3, 0.5, 1.0].map(|between| moment(sim.world(), between)) {
                    let drawn = trails.position(&sim, &sim.missiles()[0], time).x;
                    assert!((drawn - x_at(time)).abs() < 0.005, "{law}: {drawn} at {time}");
                }
            }
        }
    }
}
