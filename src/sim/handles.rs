//! What a game does to one missile or one reflector between two ticks. Each call is an [`Action`] or two.

use glam::DVec2;

use super::{Action, Simulation, SimulationError};
use crate::scene::{Edit, Item, Kind, Reflector, Shot};
use crate::world::{Drive, Missile, Placement, ReflectorId};

impl Simulation {
    /// Gives the living missile that has the id of `missile` all else that it has: read one, change it, and set it.
    ///
    /// ```
    /// use carom::{DVec2, Scene, Simulation, model::ModelSpec, scene::Shot};
    ///
    /// let mut simulation = Simulation::new(Scene::default(), &ModelSpec::SWEPT)?;
    /// let id = simulation.fire(&Shot::new(DVec2::ZERO, DVec2::X))?;
    /// let mut ball = simulation.missile(id).expect("it is alive");
    /// ball.velocity = DVec2::new(0.0, 60.0);
    /// simulation.set_missile(&ball)?;
    /// simulation.step()?;
    /// assert_eq!(simulation.missile(id).map(|ball| ball.position), Some(DVec2::Y));
    /// # Ok::<(), carom::SimulationError>(())
    /// ```
    pub fn set_missile(&mut self, missile: &Missile) -> Result<(), SimulationError> {
        let Missile { id, position, velocity, radius, mass, spin, layer } = *missile;
        let layer = self.world.layer_name(layer).into();
        self.act(Action::Set(id, Shot { radius, mass, spin, layer, ..Shot::new(position, velocity) }))
    }

    /// Puts a reflector in. It is where its shape says now, and any motion of its own goes on from there.
    pub fn add_reflector(&mut self, reflector: Reflector) -> Result<ReflectorId, SimulationError> {
        let index = self.world.scene().reflectors.len();
        self.act(Action::Edit(Edit::Insert(index, Item::Reflector(reflector))))?;
        self.start_here(index as u32)?;
        Ok(self.world.reflector_id(index as u32).expect("it has just been put in"))
    }

    /// The handle of the reflector that has this name.
    pub fn reflector_named(&self, name: &str) -> Option<ReflectorId> {
        let index = self.world.scene().reflectors.iter().position(|reflector| reflector.name == name)?;
        self.world.reflector_id(index as u32)
    }

    /// The handles of the reflectors that are not broken, in scene order.
    pub fn reflectors(&self) -> impl Iterator<Item = ReflectorId> {
        let indices = 0..self.world.scene().reflectors.len() as u32;
        indices.filter(|&index| !self.world.is_broken(index)).filter_map(|index| self.world.reflector_id(index))
    }

    /// A reflector with its shape where it stands now, unless it has been removed.
    pub fn reflector(&self, id: ReflectorId) -> Option<Reflector> {
        let index = self.world.reflector_index(id)?;
        let (reflector, Placement { position, angle }) =
            (&self.world.scene().reflectors[index as usize], self.world.placement(index));
        let is_at_home = position == reflector.pivot() && angle == 0.0;
        Some(if is_at_home { reflector.clone() } else { reflector.displaced(position - reflector.pivot(), angle) })
    }

    /// Puts another reflector in the place of one, with the same handle and count of hits. As with
    /// [`add_reflector`](Self::add_reflector), it is where its shape says now; it hits nothing on the way there.
    pub fn set_reflector(&mut self, id: ReflectorId, reflector: Reflector) -> Result<(), SimulationError> {
        let index = self.index_of(id)?;
        self.act(Action::Edit(Edit::Replace(index as usize, Item::Reflector(reflector))))?;
        self.start_here(index)
    }

    /// Takes a reflector out. The handles of the others stay as they are.
    pub fn remove_reflector(&mut self, id: ReflectorId) -> Result<(), SimulationError> {
        self.act(Action::Edit(Edit::Remove(Kind::Reflector, self.index_of(id)? as usize)))
    }

    /// Where a reflector stands now, unless it has been removed.
    pub fn placement(&self, id: ReflectorId) -> Option<Placement> {
        Some(self.world.placement(self.world.reflector_index(id)?))
    }

    /// Moves a reflector's pivot to `position` during the next tick, as a hand would. It has a real velocity, so under
    /// `swept` it hits whatever is in its way; if it squeezes a missile, it stops short. [`Drive`] has the other ways.
    ///
    /// ```
    /// use carom::{DVec2, Scene, Simulation, model::ModelSpec};
    ///
    /// let text = "reflector = [{name = 'bat', center = [0, 0], radius = 0.9}]
    ///             missile = [{position = [2, 0], velocity = [0, 0]}]";
    /// let mut simulation = Simulation::new(Scene::from_toml(text, "bat.toml")?, &ModelSpec::SWEPT)?;
    /// let bat = simulation.reflector_named("bat").expect("it is in the scene");
    /// simulation.move_to(bat, DVec2::new(3.0, 0.0))?;
    /// let hit = simulation.step()?[0];
    /// assert!(hit.reflector == Some(bat) && hit.velocity.abs_diff_eq(DVec2::new(360.0, 0.0), 1e-9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_to(&mut self, id: ReflectorId, position: DVec2) -> Result<(), SimulationError> {
        self.send(id, |to| Placement { position, ..to })
    }

    /// Turns a reflector about its pivot during the next tick, to `angle` degrees from its shape in the scene. It
    /// goes with a [`move_to`](Self::move_to) in the same tick.
    pub fn turn_to(&mut self, id: ReflectorId, angle: f64) -> Result<(), SimulationError> {
        self.send(id, |to| Placement { angle, ..to })
    }

    fn send(&mut self, id: ReflectorId, amend: impl FnOnce(Placement) -> Placement) -> Result<(), SimulationError> {
        let (reflector, world) = (self.index_of(id)?, &self.world);
        let ahead = u64::from(world.is_driven(reflector));
        let to = amend(world.placement_at(reflector, world.time_at(world.tick() + ahead)));
        self.act(Action::Drive(Drive { reflector, to, ticks: 1, yields: true }))
    }

    /// Has a reflector stand where its shape says, whatever its own motion would have made of the time so far.
    fn start_here(&mut self, reflector: u32) -> Result<(), SimulationError> {
        let to = Placement { position: self.world.scene().reflectors[reflector as usize].pivot(), angle: 0.0 };
        if self.world.placement(reflector) != to {
            self.act(Action::Drive(Drive { reflector, to, ticks: 0, yields: false }))?;
        }
        self.act(Action::Release(reflector))
    }

    fn index_of(&self, id: ReflectorId) -> Result<u32, SimulationError> {
        self.world.reflector_index(id).ok_or(SimulationError::Removed(id))
    }
}
