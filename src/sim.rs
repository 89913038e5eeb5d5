//! The order of a tick. This is the only caller of a model.

mod between;
mod controls;
mod deeds;
mod handles;
mod reactions;
mod saved;
mod wiring;

use std::ops::Range;
use std::sync::Arc;

use controls::Player;
pub use controls::PlayerInput;
pub use reactions::Firing;
use reactions::{Agenda, Occasion};
use wiring::Wiring;

use crate::model::{Model, ModelError, ModelSpec};
use crate::scene::{Edit, Emitter, Invalid, Scene, Shot, When};
use crate::world::{Badge, Budget, Change, Drive, Event, Events, Halt, Layer, Mishaps, Missile, ReflectorId, World};

/// A scene running under one model. A clone has the same future, to the bit.
///
/// ```
/// use carom::model::ModelSpec;
/// use carom::scene::Shot;
/// use carom::{DVec2, Scene, Simulation};
///
/// let mut simulation = Simulation::new(Scene::default(), &ModelSpec::SWEPT)?;
/// let ball = simulation.fire(&Shot::new(DVec2::ZERO, DVec2::new(20.0, 0.0)))?;
/// for _ in 0..60 {
///     simulation.step()?;
/// }
/// assert_eq!(simulation.summary().bounces, 1);
/// assert_eq!(simulation.missile(ball).map(|ball| ball.velocity), Some(DVec2::new(-20.0, 0.0)));
/// # Ok::<(), carom::SimulationError>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    world: World,
    spec: ModelSpec,
    model: Forked,
    /// The last tick's events, and the counts since the start.
    events: Events,
    fired: u32,
    /// The missiles before this id have flown a tick.
    stepped: u32,
    /// What emitters fired as the last tick started.
    emitted: Vec<Volleys>,
    emitters_fire: bool,
    /// Made when it is first needed after an edit.
    wiring: Option<Arc<Wiring>>,
    agenda: Agenda,
    player: Player,
    /// The deeds of the last tick.
    firings: Vec<Firing>,
    /// The missiles that they and strikes set going, with the times.
    launches: Vec<(f64, Missile)>,
    /// Whether they made a reflector come, go or jump.
    is_rearranged: bool,
}

/// A model that is cloned by forking.
struct Forked(Box<dyn Model>);

impl Clone for Forked {
    fn clone(&self) -> Self {
        Self(self.0.fork())
    }
}

/// What one emitter fired at one instant.
#[derive(Clone)]
struct Volleys {
    emitter: Emitter,
    layer: Layer,
    ids: Range<u32>,
}

impl Volleys {
    fn missiles(&self) -> impl Iterator<Item = Missile> {
        let Emitter { radius, mass, spin, count, .. } = self.emitter;
        self.ids.clone().zip((0..count).cycle()).map(move |(id, index)| {
            let (position, velocity) = self.emitter.launch(index);
            Missile { id, position, velocity, radius, mass, spin, layer: self.layer }
        })
    }
}

/// What a player does between two ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "programs build and match it")]
pub enum Action {
    /// Fires a missile, which takes the next id.
    Fire(Shot),
    /// Removes a missile, if it is alive.
    Remove(u32),
    /// Changes the scene at once: a reflector that it moves hits nothing on the way. Changing a `[[missile]]` entry
    /// moves no living missile.
    Edit(Edit),
    /// Gives a missile, if it is alive, all that this shot has. It keeps its id, name and colour.
    Set(u32, Shot),
    /// Tells a reflector where to go.
    Drive(Drive),
    /// Lets the own motion of the driven reflector at this index carry on from where it stands.
    Release(u32),
    /// Works the scene's controls.
    Play(PlayerInput),
    /// Counts a bounce that happened elsewhere: the reflector takes a hit, and its reactions follow.
    Hit {
        /// Its index.
        reflector: u32,
        /// The missile that is taken to have hit it, which need not be alive.
        missile: u32,
    },
}

/// The counts so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Missiles fired.
    pub fired: u64,
    /// Missiles not yet removed.
    pub alive: u64,
    /// Bounces off reflectors and the arena's edges.
    pub bounces: u64,
    /// Collisions between two missiles.
    pub collisions: u64,
    /// Reflectors that have taken all their `hits`.
    pub broken: u64,
}

/// Why a simulation cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The scene or an action breaks a rule of the format.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The model failed.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A handle names a reflector that is gone.
    #[error("that reflector has been removed: forget its handle, or add it again for a new one")]
    Removed(ReflectorId),
}

impl Simulation {
    /// The scene at time 0, with its `[[missile]]` entries fired. Emitters fire as a tick starts.
    pub fn new(scene: Scene, model: &ModelSpec) -> Result<Self, SimulationError> {
        scene.validate()?;
        let start = World::new(scene);
        let mut simulation = Self::without_missiles(start.clone(), model, model.playback().is_none());
        for shot in &start.scene().missiles {
            simulation.launch(shot)?;
        }
        simulation.occur(When::Start, Occasion::at(0.0), |_| true);
        Ok(simulation)
    }

    /// Makes one tick and returns its events, in time order for any one missile.
    pub fn step(&mut self) -> Result<&[Event], SimulationError> {
        self.step_within(Budget::UNLIMITED)
    }

    /// Makes one tick and keeps only the counts.
    pub fn step_quietly(&mut self) -> Result<(), SimulationError> {
        self.tick(true, Budget::UNLIMITED)
    }

    /// Makes a tick, or as much of it as `budget` allows, and returns the events of that part. If it is then
    /// [in mid-tick](Self::is_mid_tick), the next step goes on with the same tick.
    pub(crate) fn step_within(&mut self, budget: Budget) -> Result<&[Event], SimulationError> {
        self.tick(false, budget).map(|()| self.events.list.as_slice())
    }

    /// Whether the world's tick is unfinished. Until it is, no action may be done and its missiles are only a guess.
    pub(crate) fn is_mid_tick(&self) -> bool {
        self.events.budget.has_cut()
    }

    /// Carries out an action. A refused one changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), SimulationError> {
        debug_assert!(!self.is_mid_tick());
        match action {
            Action::Fire(shot) => drop(self.fire(&shot)?),
            Action::Set(id, shot) => {
                self.world.scene().validate_shot(&shot)?;
                let missile = self.missile_of(id, &shot);
                self.model.0.set(&self.world, missile)?;
                if id < self.fired {
                    self.world.change_badge(id, |badge| badge.body = (missile.radius, missile.mass, missile.layer));
                }
            }
            Action::Remove(id) => self.remove(id),
            Action::Edit(edit) => {
                let old = matches!(edit, Edit::Settings(_)).then(|| self.world.scene().reactions.clone());
                self.follow(|world| world.apply(edit))?;
                self.wiring = None;
                old.inspect(|old| self.follow_reactions(old));
            }
            Action::Play(input) => {
                if let PlayerInput::Point(pair) | PlayerInput::Strike(pair) = input {
                    Scene::validate_input(pair)?;
                }
                self.player.inputs.extend(self.spec.playback().is_none().then_some(input));
            }
            Action::Hit { reflector, missile } => self.count_hit(reflector, missile)?,
            Action::Drive(drive) => self.follow(|world| world.drive(drive).map(Some))?,
            Action::Release(index) => self.follow(|world| world.release(index))?,
        }
        Ok(())
    }

    /// Fires a missile, and returns its id.
    pub fn fire(&mut self, shot: &Shot) -> Result<u32, SimulationError> {
        self.world.scene().validate_shot(shot)?;
        Ok(self.launch(shot)?)
    }

    /// One missile, if it is alive.
    pub fn missile(&self, id: u32) -> Option<Missile> {
        self.model.0.missile(&self.world, id)
    }

    /// The scene and the clock.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The model that it runs under.
    pub fn model(&self) -> &ModelSpec {
        &self.spec
    }

    /// The counts so far.
    pub fn summary(&self) -> Summary {
        let fired = u64::from(self.fired);
        let Events { removals, bounces, collides, breaks, .. } = self.events;
        // A log has missiles of its own, whatever the scene fires.
        let logged = self.spec.playback().map(|log| log.fired_and_alive(self.world.tick()));
        let (fired, alive) = logged.unwrap_or((fired, fired.saturating_sub(removals)));
        Summary { fired, alive, bounces, collisions: collides / 2, broken: breaks }
    }

    /// Whether it has reached the limit on speed or lost a missile, which whoever shows it must say.
    pub(crate) fn mishaps(&self) -> &Mishaps {
        &self.events.mishaps
    }

    /// The living missiles, by id.
    pub fn missiles(&self) -> Vec<Missile> {
        let mut missiles = Vec::with_capacity(self.summary().alive as usize);
        self.each_missile(|missile| missiles.push(*missile));
        missiles
    }

    /// Visits the living missiles, by id, without collecting them.
    pub fn each_missile(&self, mut visit: impl FnMut(&Missile)) {
        self.model.0.missiles(&self.world, &mut visit);
    }

    /// The missiles that emitters fired as the last tick started, as they were then.
    pub(crate) fn just_emitted(&self) -> impl Iterator<Item = Missile> {
        self.emitted.iter().flat_map(Volleys::missiles)
    }

    /// The missiles that a strike or a reaction set going in the last tick, each with the time, as they were then.
    pub(crate) fn launches(&self) -> &[(f64, Missile)] {
        &self.launches
    }

    /// Whether a reaction made a reflector come, go or jump in the last tick, perhaps on top of a missile.
    pub(crate) fn is_rearranged(&self) -> bool {
        self.is_rearranged
    }

    /// The same world at the same tick and under the same model, with no missiles and with emitters silent: for trial
    /// shots.
    pub(crate) fn probe(&self) -> Self {
        self.probe_under(&self.spec)
    }

    /// The same under another model.
    pub(crate) fn probe_under(&self, model: &ModelSpec) -> Self {
        Self::without_missiles(self.world.without_badges(), model, false)
    }

    fn without_missiles(world: World, spec: &ModelSpec, emitters_fire: bool) -> Self {
        let model = Forked(spec.build(&world));
        Self {
            world,
            spec: spec.clone(),
            model,
            events: Events::default(),
            fired: 0,
            stepped: 0,
            emitted: Vec::new(),
            emitters_fire,
            wiring: None,
            agenda: Agenda::default(),
            player: Player::default(),
            firings: Vec::new(),
            launches: Vec::new(),
            is_rearranged: false,
        }
    }

    fn tick(&mut self, muted: bool, mut budget: Budget) -> Result<(), SimulationError> {
        self.events.list.clear();
        if !self.is_mid_tick() {
            self.begin_tick()?;
        }
        self.events.muted = muted && !self.world.keeps_counts() && !self.reacts();
        loop {
            self.events.budget = budget;
            let (stall, paused) = (self.step_model()?, self.events.paused.take());
            if let Some(time) = stall {
                self.player.stalled.get_or_insert(time);
                for change in self.world.stall(time) {
                    self.model.0.follow(&self.world, &change);
                }
            }
            if let Some((time, left)) = paused {
                // The model first finishes whatever else is due at that instant.
                self.world.end_span_at(time);
                self.events.pauses.iter_mut().for_each(|(_, before)| *before = time);
                budget = if stall.is_some() { budget } else { left };
            } else if stall.is_none() {
                if self.is_mid_tick() {
                    return Ok(());
                }
                if self.reacts() {
                    self.do_deeds()?;
                }
                if self.world.time() == self.world.tick_end() {
                    self.events.mishaps.end_tick(&self.world);
                    return Ok(());
                }
                self.world.next_span();
                self.plan_span();
                budget = self.events.budget;
                budget.spend(Budget::CONTACT * (1 + self.summary().alive));
            }
        }
    }

    fn begin_tick(&mut self) -> Result<(), ModelError> {
        self.emitted.clear();
        self.firings.clear();
        self.launches.clear();
        self.is_rearranged = false;
        for index in 0..if self.emitters_fire { self.world.scene().emitters.len() } else { 0 } {
            let emitter = &self.world.scene().emitters[index];
            if let due @ 1.. = self.world.volleys_due(emitter) as u32 {
                let volleys = self.fire_volleys(emitter.clone(), due)?;
                self.emitted.push(volleys);
            }
        }
        self.take_inputs()?;
        if self.reacts() {
            self.do_deeds()?;
        }
        self.world.advance();
        self.plan_span();
        Ok(())
    }

    /// Under a model that can split a tick, has the new span end at the next deed, or at an event that may cause one.
    fn plan_span(&mut self) {
        self.stepped = self.fired;
        self.events.pauses = None;
        if self.reacts() && self.model.0.splits_ticks() {
            let end = self.next_active_deed();
            self.world.end_span_at(end);
            self.events.pauses = self.wiring().pauses.clone().map(|pauses| (pauses, self.world.time()));
        }
    }

    /// Has the model go on with the tick. Returns the time at which a hand has stalled, if one has.
    fn step_model(&mut self) -> Result<Option<f64>, ModelError> {
        let first = self.events.list.len();
        let stepped = self.model.0.step(&self.world, &mut self.events);
        let stall = match (stepped, self.events.halt.take()) {
            (Err(error), _) | (_, Some(Halt::Failure(error))) => {
                self.events.budget = Budget::UNLIMITED;
                return Err(error);
            }
            (_, Some(Halt::Stall(time))) => Some(time),
            (_, None) => None,
        };
        self.events.list[first..].iter_mut().for_each(|event| self.world.complete(event));
        if self.world.keeps_counts() {
            self.world.record_from(first, &mut self.events);
        }
        if self.reacts() {
            self.notice_events(first);
        }
        Ok(stall)
    }

    fn follow(&mut self, change: impl FnOnce(&mut World) -> Result<Option<Change>, Invalid>) -> Result<(), Invalid> {
        if let Some(change) = change(&mut self.world)? {
            self.model.0.follow(&self.world, &change);
            self.agenda.follow(&change);
        }
        Ok(())
    }

    fn fire_volleys(&mut self, emitter: Emitter, volleys: u32) -> Result<Volleys, ModelError> {
        let count = emitter.count.saturating_mul(volleys);
        self.reserve(count)?;
        let ids = self.take_ids(count)?..self.fired;
        // The first that has no name of its own stands for the rest of its volley.
        for (id, index) in ids.clone().zip((0..emitter.count).cycle()) {
            if index as usize <= emitter.names.len() {
                self.pin_badge(id, &emitter.shot(index));
            }
        }
        let volleys = Volleys { layer: self.world.layer_named(&emitter.layer), emitter, ids };
        volleys.missiles().for_each(|missile| self.model.0.fire(&self.world, self.world.allowed_spin(missile)));
        Ok(volleys)
    }

    /// Fires a shot that is known to be valid.
    fn launch(&mut self, shot: &Shot) -> Result<u32, ModelError> {
        let id = self.take_ids(1)?;
        let missile = self.missile_of(id, shot);
        self.pin_badge(id, shot);
        self.model.0.fire(&self.world, missile);
        Ok(id)
    }

    fn pin_badge(&mut self, id: u32, shot: &Shot) {
        let body = (shot.radius, shot.mass, self.world.layer_named(&shot.layer));
        self.world.pin_badge(id, Badge { name: shot.name.clone(), color: shot.color, body });
    }

    fn remove(&mut self, id: u32) {
        self.events.removals += u64::from(self.model.0.remove(&self.world, id).is_some());
    }

    fn missile_of(&mut self, id: u32, shot: &Shot) -> Missile {
        let Shot { position, velocity, radius, mass, spin, .. } = *shot;
        let layer = self.world.layer_named(&shot.layer);
        self.world.allowed_spin(Missile { id, position, velocity, radius, mass, spin, layer })
    }

    /// Asks the system for the memory that `count` more missiles would take, since running out of it is an abort.
    fn reserve(&mut self, count: u32) -> Result<(), ModelError> {
        const FEW: u64 = 1 << 16;
        let alive = self.summary().alive;
        let total = alive + u64::from(count);
        // A model's lists grow by doubling, and not every model can reserve them.
        let bytes = alive.max(count.into()) * self.spec.describe().bytes_per_body;
        let is_granted = || {
            let mut room = Vec::<u8>::new();
            std::hint::black_box(&mut room).try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX)).is_ok()
        };
        if (total <= alive.next_power_of_two().max(FEW) || is_granted()) && self.model.0.reserve(count as usize) {
            return Ok(());
        }
        let problem = format!("there is no memory for {total} missiles, which need about {} MB more", bytes >> 20);
        Err(ModelError(format!("{problem}: lower an emitter's `count` or `volleys`")))
    }

    /// The first of `count` new ids.
    fn take_ids(&mut self, count: u32) -> Result<u32, ModelError> {
        let too_many = || ModelError(format!("a run can fire {} missiles at most: start it again", u32::MAX));
        let after = self.fired.checked_add(count).ok_or_else(too_many)?;
        Ok(std::mem::replace(&mut self.fired, after))
    }
}

#[cfg(test)]
mod tests;
