//! A log, fed to the judge tick by tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::inference::{BounceInference, ExactTick, Inferred, Step};
use super::motion::Motion;
use super::point::Point;
use super::{Sample, Trace};
use crate::Simulation;
use crate::diagnostic::{Complaint, Diagnostic};
use crate::model::ModelSpec;
use crate::scene::{Scene, Shot};
use crate::study::judge::{Crowd, TickRecord, TickSpan, breaks};
use crate::study::verdict::{LogFacts, VerdictBuilder};
use crate::study::{ComparisonSetup, Divergence, Findings, Judge, Verdict};
use crate::world::{Event, EventKind, Missile, World};

/// What one missile breaks changes what another meets, so such a tick is inferred again, up to this many times.
const MAX_PASSES: usize = 3;

/// A log, judged as far as some tick.
#[derive(Clone)]
pub(crate) struct TraceRun {
    motion: Arc<Motion>,
    world: World,
    /// The missiles now, with the spins that have been worked out for them.
    present: Vec<Point>,
    /// The last tick's.
    events: Vec<Event>,
    judge: Judge,
    verdict: VerdictBuilder,
}

impl TraceRun {
    /// Judges the next tick.
    pub fn step(&mut self) -> Findings {
        let (number, motion) = (self.world.tick() + 1, self.motion.clone());
        let missiles = |points: &[Point]| Vec::from_iter(points.iter().map(|point| point.missile));
        let start = self.present.first().map_or(self.world.time(), |point| point.time);
        self.judge.meet_at(&self.world, start, &missiles(&self.present));
        let before = self.world.clone();
        self.world.advance();

        let find =
            |points: &[Point], id: u32| points.binary_search_by_key(&id, |it| it.missile.id).ok().map(|at| points[at]);
        let earlier = number.checked_sub(2).map_or(&[][..], |tick| motion.at(tick));
        let step = |&end: &Point| {
            let start = find(&self.present, end.missile.id).filter(|_| !end.is_first)?;
            let earlier = find(earlier, end.missile.id).filter(|_| !start.is_first).map(|point| point.state());
            Some(Step { earlier, start, end })
        };
        let mut steps: Vec<Step> = motion.at(number).iter().filter_map(step).collect();
        let end = steps.first().map_or(start + self.world.dt(), |step| step.end.time);
        let tick = TickSpan { number, end, dt: end - start };
        let (inferred, after) =
            self.infer(&steps, &ExactTick::of(before, &steps), &missiles(motion.at(number)), tick.dt);

        steps.iter_mut().zip(inferred.spins).for_each(|(step, spin)| step.end.missile.spin = spin);
        let flown = Vec::from_iter(steps.iter().map(|step| step.end));
        self.present = motion.at(number).iter().map(|&point| find(&flown, point.missile.id).unwrap_or(point)).collect();
        self.events = inferred.events;
        let (living, precisions) = (missiles(&flown), Vec::from_iter(steps.iter().map(Step::precision)));
        let record =
            TickRecord { world: &self.world, tick, events: &self.events, living: &living, precisions: &precisions };
        let findings = self.judge.judge_tick(&record);
        inferred.diverged.into_iter().for_each(|missile| self.verdict.diverged(Divergence { tick: number, missile }));
        self.verdict.observe(&self.world, &self.events, &missiles(&self.present));
        self.verdict.record(&findings);
        self.world = after;
        findings
    }

    /// A tick's events, with a break after each bounce that causes one, and the world that they leave.
    fn infer(&self, steps: &[Step], together: &ExactTick, present: &[Missile], dt: f64) -> (Inferred, World) {
        let crowd = Crowd::new(present, self.world.scene().missiles_collide, dt);
        let (mut known, mut passes) = (Vec::new(), 1);
        loop {
            let mut inferred =
                BounceInference { world: &self.world, breaks: &known, crowd: &crowd, together }.infer(steps);
            let mut after = self.world.clone();
            inferred.events.sort_by(|one, other| one.time.total_cmp(&other.time));
            let with_break =
                |event: Event| [Some(event), after.record(&event).then_some(Event { kind: EventKind::Break, ..event })];
            inferred.events = inferred.events.into_iter().flat_map(with_break).flatten().collect();
            let found = breaks(&inferred.events);
            if found == known || passes == MAX_PASSES {
                return (inferred, after);
            }
            (known, passes) = (found, passes + 1);
        }
    }

    /// Goes on to a tick before which the log has no rows.
    pub(super) fn skip_to(&mut self, tick: u64) {
        (self.world.tick()..tick).for_each(|_| self.world.advance());
        self.present = self.motion.at(self.world.tick()).to_vec();
    }

    pub(super) fn motion(&self) -> &Motion {
        &self.motion
    }

    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The figures and faults so far. It has no close-ups, and nothing that takes a model's run.
    pub fn verdict(&self) -> Verdict {
        self.verdict.so_far(&self.judge.close(&self.world))
    }
}

impl Trace {
    /// The log at tick 0 of `scene`, to be judged a tick at a time.
    pub(crate) fn start(&self, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        self.start_against(&ModelSpec::SWEPT, scene)
    }

    /// Judges the log as a run of the setup's scene, calling `ticked` after each tick.
    pub(crate) fn judge(&self, setup: &ComparisonSetup, mut ticked: impl FnMut()) -> Result<Verdict, Diagnostic> {
        let mut run = self.start_against(&setup.reference, &setup.scene)?;
        for _ in 0..setup.ticks.min(self.last_tick()) {
            run.step();
            ticked();
        }
        run.verdict.record(&run.judge.close(&run.world));
        let misfit = self.better_fit(&setup.scene).map(|better| self.options.advise(better));
        run.verdict.note_log(LogFacts { misfit, ..run.motion.facts });
        Ok(run.verdict.finish(&run.world))
    }

    fn start_against(&self, reference: &ModelSpec, scene: &Scene) -> Result<TraceRun, Diagnostic> {
        let run = self.check_place(scene).and_then(|()| self.start_unchecked(reference, scene));
        run.map_err(|complaint| complaint.about(&self.log.origin))
    }

    pub(super) fn start_unchecked(&self, reference: &ModelSpec, scene: &Scene) -> Result<TraceRun, Complaint> {
        let mut world = World::new(Scene { zones: Vec::new(), ..scene.clone() });
        let bodies = self.bodies(scene, &mut world);
        let motion = Motion::new(self, &world, &bodies)?;
        let mut verdict =
            VerdictBuilder::new("trace".into(), None, reference, &world, &Vec::from_iter(bodies.into_keys()));
        let present = motion.at(0).to_vec();
        verdict.observe(&world, &[], &Vec::from_iter(present.iter().map(|point| point.missile)));
        verdict.note_log(motion.facts.clone());
        Ok(TraceRun {
            motion: motion.into(),
            world,
            present,
            events: Vec::new(),
            judge: Judge::following(usize::MAX),
            verdict,
        })
    }

    /// A log names no layers, masses or spins, so each missile takes those of the scene's missile with the same id, if any.
    fn bodies(&self, scene: &Scene, world: &mut World) -> BTreeMap<u32, Missile> {
        let Shot { position, velocity, radius, mass, layer, spin } = Shot::new(DVec2::ZERO, DVec2::ZERO);
        let layer = world.layer_named(&layer);
        let plain = |id| (id, Missile { id, position, velocity, radius, mass, layer, spin });
        let mut bodies: BTreeMap<_, _> = self.samples.iter().map(|sample| plain(sample.missile)).collect();
        let matters = scene.missiles_collide
            || scene.edge_friction > 0.0
            || scene.reflectors.iter().any(|it| it.layers.is_some() || it.friction > 0.0);
        let bare = || Scene { reflectors: Vec::new(), missiles_collide: false, ..scene.clone() };
        let Some(Ok(mut own)) = matters.then(|| Simulation::new(bare(), &ModelSpec::SWEPT)) else { return bodies };
        let mut fired = own.missiles();
        while own.world().tick() < self.last_tick() && own.step_quietly().is_ok() {
            fired.extend(own.just_emitted());
        }
        for missile in fired {
            let layer = world.layer_named(own.world().layer_name(missile.layer));
            bodies.entry(missile.id).and_modify(|body| *body = Missile { layer, ..missile });
        }
        bodies
    }

    /// Refuses a log that lies outside the arena: every figure would be nonsense.
    fn check_place(&self, scene: &Scene) -> Result<(), Complaint> {
        let size = scene.arena.size;
        let outside = |sample: &&Sample| sample.position.abs().cmpgt(size / 2.0 + sample.radius).any();
        let starts_inside = self.at(self.samples[0].tick).iter().any(|sample| !outside(&sample));
        if starts_inside || 2 * self.samples.iter().filter(outside).count() <= self.samples.len() {
            return Ok(());
        }
        let usual = "say where the arena's centre is with --origin X,Y, and convert pixels with --scale and --flip-y";
        let remedy = self.better_fit(scene).map_or(usual.into(), |better| self.options.advise(better));
        Err(Complaint::new(format!("its missiles are outside the scene's {} x {} arena", size.x, size.y), remedy))
    }
}
