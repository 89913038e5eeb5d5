//! A running simulation as the player sees it.

use glam::DVec2;

use super::exposure::Exposure;
use super::floor::Floor;
use super::missiles::moment;
use super::palette::{self, LayerColors};
use super::reflector::{self, Condition};
use super::{Canvas, FloorGrid, Pen, Trails, counter, scenery, wireframe, zone};
use crate::Simulation;
use crate::scene::{Edges, Effect};
use crate::world::{Event, EventKind, Object, World};

/// How long a reflector stays lit after a hit, and a zone after its last missile.
const FLASH_SECONDS: f64 = 0.35;
/// With more bounces than this in a tick, ripples and flashes would be mere flicker.
const MAX_IMPACTS: usize = 60;
/// A zone over this share of a table is a part of its cloth, and no lamp.
const CLOTH_FROM: f64 = 0.01;

/// The switches of a [`Stage`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    /// How many seconds of the past a trail shows; 0 for none.
    pub trail_seconds: f64,
    pub ripples: bool,
    /// A map on the floor of where missiles have been.
    pub heat: bool,
    /// Trails that stay.
    pub exposure: bool,
    pub wireframe: bool,
    /// A playable scene shows all that it is made of, and not only what its player should see.
    pub workings: bool,
    /// The floor's mesh, if not the one that covers the arena.
    pub floor: Option<FloorGrid>,
    /// Ghosts are drawn too, so trails take their model's line style.
    pub compared: bool,
    /// In place of the model's own.
    pub pen: Option<Pen>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            trail_seconds: 1.0,
            ripples: true,
            heat: false,
            exposure: false,
            wireframe: false,
            workings: false,
            floor: None,
            compared: false,
            pen: None,
        }
    }
}

impl Look {
    /// Whether `world` is shown as its player should see it.
    fn is_played(self, world: &World) -> bool {
        !self.workings && world.scene().is_playable()
    }
}

/// What a run leaves behind it: trails, ripples, heat, flashes. All of it runs on the simulation's clock, so it slows
/// and pauses with it, and none of it touches the simulation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    pub look: Look,
    trails: Trails,
    floor: Option<Floor>,
    exposure: Option<Exposure>,
    /// When each reflector was last hit.
    hits: Vec<f64>,
    /// When a missile last met each zone.
    visits: Vec<f64>,
    /// Whether each reflector was there at the last tick, if reactions can change that.
    standing: Vec<bool>,
}

impl Stage {
    pub fn new(look: Look) -> Self {
        Self { look, ..Self::default() }
    }

    /// Forgets the run so far, as after a reset.
    pub fn clear(&mut self) {
        *self = Self::new(self.look);
    }

    /// Takes note of the tick that `sim` has just made, and of its events.
    pub fn observe(&mut self, sim: &Simulation, events: &[Event]) {
        let (world, look, color) = (sim.world(), self.look, self.pen(sim).color);
        // An exposure holds the whole path, which long trails would only hide, as they would a table.
        self.trails.trail_seconds =
            look.trail_seconds * if look.exposure || look.is_played(world) { 0.25 } else { 1.0 };
        let arena = world.scene().arena.bounds();
        self.exposure.take_if(|film| !look.exposure || film.arena != arena);
        if look.exposure {
            let film = self.exposure.get_or_insert_with(|| Exposure::new(arena));
            self.trails.follow(sim, events, film.shutter(color, sim.summary().alive));
        } else {
            self.trails.observe(sim, events);
        }

        let floor = current_floor(&mut self.floor, look, world);
        if look.heat {
            sim.each_missile(|missile| floor.warm(missile.position));
        } else {
            floor.cool();
        }

        self.hits.resize(world.scene().reflectors.len(), f64::NEG_INFINITY);
        self.visits.resize(world.scene().zones.len(), f64::NEG_INFINITY);
        let is_played = look.is_played(world);
        let calm = events.len() <= MAX_IMPACTS;
        for event in events {
            let lit = match event.object {
                Object::Reflector(index) if calm || event.kind == EventKind::Break => self.hits.get_mut(index as usize),
                Object::Zone(_) if event.kind == EventKind::Leave && is_played => None,
                Object::Zone(index) => self.visits.get_mut(index as usize),
                _ => None,
            };
            lit.into_iter().for_each(|time| *time = event.time);
            if calm && look.ripples && matches!(event.kind, EventKind::Bounce | EventKind::Absorb) {
                floor.ripple(event.position, event.time);
            }
        }
        if !world.scene().reactions.is_empty() {
            self.flash_what_has_switched(world);
        }
    }

    /// Lights each reflector that a reaction has switched, broken or restored, as a hit would.
    fn flash_what_has_switched(&mut self, world: &World) {
        let stands = |index: u32| !world.is_off(Object::Reflector(index)) && !world.is_broken(index);
        let standing: Vec<_> = (0..self.hits.len() as u32).map(stands).collect();
        let before = std::mem::replace(&mut self.standing, standing);
        if before.len() == self.hits.len() {
            for (hit, _) in
                self.hits.iter_mut().zip(before.iter().zip(&self.standing)).filter(|(_, (old, new))| old != new)
            {
                *hit = hit.max(world.time() - world.dt());
            }
        }
    }

    /// Draws everything as it is `between` (0 to 1) of the way through the last tick: 1 is what `sim` holds.
    pub fn draw(&mut self, canvas: &mut Canvas, sim: &Simulation, between: f64) {
        self.draw_floor(canvas, sim, between);
        self.draw_zones(canvas, sim, between);
        self.draw_solids(canvas, sim, between);
        self.draw_missiles(canvas, sim, between);
    }

    /// The floor, the long exposure and the arena's edge.
    pub fn draw_floor(&mut self, canvas: &mut Canvas, sim: &Simulation, between: f64) {
        let floor = current_floor(&mut self.floor, self.look, sim.world());
        let mesh = floor.mesh(moment(sim.world(), between));
        let (arena, is_played) = (&sim.world().scene().arena, self.look.is_played(sim.world()));
        canvas.mesh(&mesh);
        if !is_played {
            floor.draw_lines(canvas, &mesh);
        }
        if self.look.wireframe {
            wireframe::draw(canvas, &mesh, Pen::new(palette::EDGE.faded(0.55), 1.0));
        }
        if let Some(film) = self.exposure.as_ref().filter(|_| self.look.exposure) {
            film.draw(canvas);
        }
        if !is_played || arena.edges == Edges::Bounce {
            scenery::edge(canvas, arena);
        }
    }

    pub fn draw_zones(&self, canvas: &mut Canvas, sim: &Simulation, between: f64) {
        let (world, scene, time) = (sim.world(), sim.world().scene(), moment(sim.world(), between));
        let (is_played, portals) = (self.look.is_played(world), zone::portals(scene));
        let held = if is_played { Vec::new() } else { occupied(sim) };
        let area = |index: usize| scene.zones[index].region().area();
        let mut order = Vec::from_iter(0..scene.zones.len());
        if is_played {
            // Paint covers, so the small lie on the large.
            order.sort_by(|&one, &other| area(other).total_cmp(&area(one)));
        }
        for index in order {
            let lit = if held.get(index) == Some(&true) { 1.0 } else { afterglow(self.visits.get(index), time) };
            let is_cloth = area(index) > CLOTH_FROM * scene.arena.size.element_product();
            let (is_off, portal) = (world.is_off(Object::Zone(index as u32)), portals[index]);
            zone::draw(canvas, &scene.zones[index], zone::Condition { lit, is_off, portal, is_played, is_cloth, time });
        }
        counter::zones(canvas, sim.world());
    }

    /// Reflectors, emitters and the scene's counter.
    pub fn draw_solids(&self, canvas: &mut Canvas, sim: &Simulation, between: f64) {
        let (scene, time) = (sim.world().scene(), moment(sim.world(), between));
        let (layers, is_played) = (LayerColors::of(scene), self.look.is_played(sim.world()));
        for (index, reflector) in scene.reflectors.iter().enumerate() {
            let (hit, index) = (self.hits.get(index), index as u32);
            let (pose, count) = (sim.world().pose(index, time), sim.world().count(Object::Reflector(index)));
            let since_hit = hit.map_or(f64::INFINITY, |hit| (time - hit).max(0.0));
            let condition = Condition {
                index,
                pose,
                path_origin: if reflector.path.is_empty() { pose.origin } else { path_origin(sim.world(), index) },
                flash: afterglow(hit, time),
                count,
                since_hit,
                is_on_a_board: scene.board.is_some(),
                is_off: sim.world().is_off(Object::Reflector(index)),
                is_played,
            };
            reflector::draw(canvas, reflector, condition, &layers);
            if self.look.wireframe
                && let Some(mesh) = wireframe::mesh_of(reflector, pose, canvas.camera().zoom, [palette::BODY; 2])
            {
                wireframe::draw(canvas, &mesh, Pen::new(palette::SKY.faded(0.6), 1.0));
            }
        }
        for emitter in scene.emitters.iter().filter(|_| !is_played) {
            scenery::emitter(canvas, emitter, time, &layers);
        }
        if scene.counter {
            counter::total(canvas, scene.arena.bounds(), sim.summary().bounces + sim.summary().collisions);
        }
    }

    pub fn draw_missiles(&self, canvas: &mut Canvas, sim: &Simulation, between: f64) {
        self.trails.draw_lead(canvas, sim, between, self.pen(sim), self.look.compared);
    }

    /// The straight legs of the trails.
    pub fn legs(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.trails.legs()
    }

    fn pen(&self, sim: &Simulation) -> Pen {
        self.look.pen.unwrap_or_else(|| palette::model(sim.model()))
    }
}

/// Where a reflector's path starts from, now that a hand may have shifted it.
fn path_origin(world: &World, index: u32) -> DVec2 {
    let (reflector, now) = (&world.scene().reflectors[index as usize], world.time());
    reflector.pivot() + world.pose(index, now).origin - reflector.pose(now).origin
}

/// The floor, rebuilt if the arena or the chosen grid has changed.
fn current_floor<'a>(floor: &'a mut Option<Floor>, look: Look, world: &World) -> &'a mut Floor {
    let trim = look.floor.is_none().then(|| world.scene().arena.bounds());
    let grid = look.floor.unwrap_or_else(|| FloorGrid::covering(world.scene().arena.size));
    floor.take_if(|floor| floor.grid != grid || trim.is_some_and(|arena| arena != floor.bounds));
    floor.get_or_insert_with(|| Floor::new(grid, trim))
}

/// Which zones hold a missile. Asking afresh, in place of counting events, stays right through seeks and edits.
fn occupied(sim: &Simulation) -> Vec<bool> {
    /// Past this many tests a frame, only a sample of the missiles is asked.
    const MAX_TESTS: u64 = 200_000;
    let zones = &sim.world().scene().zones;
    let mut held = vec![false; zones.len()];
    let watching = zones.iter().enumerate().filter(|(_, zone)| zone.effect == Effect::Watch);
    let mut empty: Vec<_> = watching.map(|(index, zone)| (index, zone.region(), zone.slack())).collect();
    if !empty.is_empty() {
        let sample_mask = (sim.summary().alive * empty.len() as u64).div_ceil(MAX_TESTS).next_power_of_two() - 1;
        sim.each_missile(|missile| {
            if u64::from(missile.id) & sample_mask == 0 {
                empty.retain(|&(index, region, slack)| {
                    held[index] = region.holds(missile.position, slack);
                    !held[index]
                });
            }
        });
    }
    held
}

/// 1 at the time `since`, falling to 0.
fn afterglow(since: Option<&f64>, time: f64) -> f64 {
    let age = since.map_or(1.0, |since| (time - since) / FLASH_SECONDS);
    if (0.0..1.0).contains(&age) { (1.0 - age) * (1.0 - age) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;
    use crate::draw::{Aabb, Camera, Mark};
    use crate::model::ModelSpec;

    #[test]
    fn a_ball_shows_the_name_that_tells_it_from_the_others() {
        let text = "control = [{ kind = 'strike', piece = 'cue' }]
            missile = [
                { name = 'cue', position = [-9, 0], velocity = [0, 0], radius = 0.5 },
                { name = '8', position = [-6, 0], velocity = [0, 0], radius = 0.5 },
                { name = 'red', position = [-3, 0], velocity = [0, 0], radius = 0.5 },
                { name = 'red', position = [0, 0], velocity = [0, 0], radius = 0.5 },
            ]
            emitter = [{ name = 'gun', position = [3, 0], speed = 0 }, { names = ['Ada'], position = [6, 0], speed = 0 }]";
        let scene = Scene::from_toml(text, "names").unwrap();
        let camera = Camera::fitting_arena(&scene.arena, Aabb::of_size(DVec2::new(1280.0, 720.0)));
        let (mut sim, mut canvas) = (Simulation::new(scene, &ModelSpec::SWEPT).unwrap(), Canvas::new(camera));
        sim.step().unwrap();
        Stage::default().draw(&mut canvas, &sim, 1.0);
        let [on, beside] = canvas.labels() else { panic!("{:?}", canvas.labels()) };
        assert_eq!((&*on.text, on.at, &*beside.text), ("8", camera.to_screen(DVec2::new(-6.0, 0.0)), "Ada"));
        assert!((5.0..20.0).contains(&beside.at.distance(camera.to_screen(DVec2::new(6.0, 0.0)))));
    }

    #[test]
    fn a_brick_cracks_and_shatters_and_is_whole_again_at_an_earlier_tick() {
        let text = "reflector = [{shape = 'box', center = [0, 0], size = [4, 2], hits = 2}]
            emitter = [{position = [0, -3.1], angle = 90, speed = 10, volleys = 2, interval = 1}]";
        let scene = Scene::from_toml(text, "brick").unwrap();
        let camera = Camera::fitting_arena(&scene.arena, Aabb::of_size(DVec2::new(1280.0, 720.0)));
        let (mut sim, mut stage) = (Simulation::new(scene, &ModelSpec::SWEPT).unwrap(), Stage::default());
        let fills_and_strokes = |stage: &Stage, sim: &Simulation| {
            let mut canvas = Canvas::new(camera);
            stage.draw_solids(&mut canvas, sim, 1.0);
            let count = |wanted: fn(&&Mark) -> bool| canvas.marks().iter().filter(wanted).count();
            (count(|mark| matches!(mark, Mark::Fill { .. })), count(|mark| matches!(mark, Mark::Stroke { .. })))
        };
        let (start, whole) = (sim.clone(), fills_and_strokes(&stage, &sim));
        let [cracked, shattering, gone] = [30, 50, 60].map(|ticks| {
            for _ in 0..ticks {
                let events = sim.step().unwrap().to_vec();
                stage.observe(&sim, &events);
            }
            fills_and_strokes(&stage, &sim)
        });
        assert!(whole.0 == 1 && cracked.0 == 1 && cracked.1 > whole.1);
        assert!(shattering.0 > 10 && gone.0 == 0);
        assert_eq!(fills_and_strokes(&stage, &start), whole);
    }
}
