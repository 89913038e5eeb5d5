//! The rule that game code uses: move, test for overlap, and turn round on the tick that an overlap begins.
//!
//! The results are those of the literal loop, but a missile sleeps through the ticks on which nothing can happen.

mod doubling;
mod sleeper;

use std::borrow::Cow;
use std::sync::Arc;

pub(super) use doubling::Remedies;
use sleeper::Sleeper;

use super::recipe::{Description, Family, Recipe, Switch};
use super::sampling::{collide_new_overlaps, snapshot};
use super::{Model, ModelError, Rule};
use crate::flight::{Member, MissileStore};
use crate::world::{Change, Events, Missile, World};

const MAX_SUBSTEPS: u32 = 1000;
/// Reading this many wake times is one unit of a tick's budget.
const SLEEPERS_A_UNIT: u64 = 32;

impl Recipe for Remedies {
    fn name(&self) -> &str {
        "trigger"
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        vec![
            late_switch(&mut self.late),
            Switch::flag("approach", &mut self.approach, "Bounce only when approaching."),
            Switch::flag("rewind", &mut self.rewind, "Substep back to the surface before bouncing."),
            Switch::flag(
                "normal",
                &mut self.normal,
                "Take the normal from where it met the surface, and leave it where it is.",
            ),
            Switch::flag("relative", &mut self.relative, "Reflect the velocity relative to the reflector."),
            substeps_switch(&mut self.substeps),
        ]
    }

    fn describe(&self) -> Description {
        let lines = u8::from(self.approach) + u8::from(self.relative) + 2 * u8::from(self.rewind || self.normal);
        Description {
            family: Family::Rule,
            effort: (self.substeps, lines),
            pen: if *self == Self::NONE { 0 } else { 3 },
            ..Description::DEFAULT
        }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Trigger::new(Arc::new(*self), self.substeps, self.late))
    }
}

pub(super) fn late_switch(late: &mut bool) -> Switch<'_> {
    Switch::flag("late", late, "Act on an overlap a tick after it begins, as Godot's bodies and Rapier's sensors do.")
}

pub(super) fn substeps_switch(substeps: &mut u32) -> Switch<'_> {
    Switch::count("substeps", substeps, MAX_SUBSTEPS, "Tests in each tick.")
}

/// The trigger, with the rule that it fires.
pub(super) struct Trigger<R> {
    rule: Arc<R>,
    substeps: u32,
    late: bool,
    /// It fires on every step of an overlap, and at a closed arena's edges too, which then stop nothing themselves.
    repeats: bool,
    sleepers: MissileStore<Sleeper>,
    cut: Option<Cut>,
}

/// Where a tick was left unfinished.
#[derive(Clone, Default)]
struct Cut {
    /// The substeps that were made.
    done: u32,
    /// If missiles collide, how they were as the next began.
    before: Option<Vec<Missile>>,
}

impl<R: Rule> Trigger<R> {
    pub fn new(rule: Arc<R>, substeps: u32, late: bool) -> Self {
        Self { rule, substeps, late, repeats: false, sleepers: MissileStore::default(), cut: None }
    }

    pub fn on_every_overlap(rule: Arc<R>, substeps: u32) -> Self {
        Self { repeats: true, ..Self::new(rule, substeps, false) }
    }

    /// Steps those that are due. `world` becomes a copy once something has broken.
    fn wake(&mut self, step: Substep, world: &mut Cow<'_, World>, events: &mut Events) -> Result<(), ModelError> {
        let rule = &*self.rule;
        if world.space().has_breakables() {
            return self.sleepers.wake_in_order(step.end, events, |sleeper, events| {
                let seen = events.list.len();
                let due = sleeper.wake(step, rule, world, events);
                World::follow_breaks(world, &events.list[seen..]);
                due
            });
        }
        let world = &**world;
        self.sleepers.wake(step.end, events, |sleeper, events| sleeper.wake(step, rule, world, events))
    }
}

/// A tick, or one of its substeps.
#[derive(Clone, Copy)]
struct Substep {
    start: f64,
    end: f64,
    dt: f64,
    /// An overlap is acted on in the step after it begins.
    late: bool,
}

impl<R: Rule + 'static> Model for Trigger<R> {
    fn fire(&mut self, world: &World, missile: Missile) {
        self.sleepers.push(Sleeper::new(missile, self.repeats, world), world.time());
    }

    fn reserve(&mut self, missiles: usize) -> bool {
        self.sleepers.reserve(missiles)
    }

    fn step(&mut self, world: &World, events: &mut Events) -> Result<(), ModelError> {
        let (tick_start, substeps) = (world.time_at(world.tick() - 1), self.substeps);
        let dt = world.dt() / f64::from(substeps);
        // Flights meet the edges exactly, and ask the world's rule there.
        let mut breaking =
            if self.rule.sees_edges() { Cow::Owned(world.ruled_by(self.rule.clone())) } else { Cow::Borrowed(world) };
        let boundary = |done: u32| if done == substeps { world.time() } else { tick_start + f64::from(done) * dt };
        let Cut { done, mut before } = self.cut.take().unwrap_or_default();
        for done in done..substeps {
            let step = Substep { start: boundary(done), end: boundary(done + 1), dt, late: self.late };
            if world.scene().missiles_collide && before.is_none() {
                before = Some(snapshot(&self.sleepers, step.start, world));
            }
            self.wake(step, &mut breaking, events)?;
            if events.budget.cuts() {
                self.cut = Some(Cut { done, before });
                break;
            }
            if let Some(before) = before.take() {
                let depart = |sleeper: &mut Sleeper, missile| sleeper.depart(missile, step.end, world);
                collide_new_overlaps(&mut self.sleepers, &before, step.end, world, events, depart)?;
            }
            events.budget.spend(self.sleepers.members.len() as u64 / SLEEPERS_A_UNIT);
        }
        Ok(())
    }

    fn missiles(&self, world: &World, visit: &mut dyn FnMut(&Missile)) {
        self.sleepers.flights().for_each(|flight| visit(&flight.at(world, world.time())));
    }

    fn missile(&self, world: &World, id: u32) -> Option<Missile> {
        Some(self.sleepers.members[self.sleepers.find(id)?].flight().at(world, world.time()))
    }

    fn set(&mut self, world: &World, missile: Missile) -> Result<(), ModelError> {
        if let Some(index) = self.sleepers.find(missile.id) {
            self.sleepers.members[index].set(missile, world);
            self.sleepers.set_wake_time(index, world.time());
        }
        Ok(())
    }

    fn remove(&mut self, world: &World, id: u32) -> Option<Missile> {
        self.sleepers.remove(world, id)
    }

    fn follow(&mut self, world: &World, change: &Change) {
        let circles = change.circles(world);
        self.sleepers.revise(change.boxes(world), world, |sleeper| {
            sleeper.is_woken_by(change, circles, world).then_some(world.time())
        });
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.sleepers).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.sleepers = postcard::from_bytes(saved).ok()?;
        Some(())
    }

    fn fork(&self) -> Box<dyn Model> {
        Box::new(Self { rule: self.rule.clone(), sleepers: self.sleepers.clone(), cut: self.cut.clone(), ..*self })
    }
}
