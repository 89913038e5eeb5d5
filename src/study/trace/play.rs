//! A log as a play that can be watched and pinned, and such a play as a log again.

use std::sync::Arc;

use glam::DVec2;

use super::capture::{Capture, Change, Definition, Verb};
use super::read::Rows;
use super::staging::{Lives, Staging};
use super::{Trace, TraceOptions};
use crate::diagnostic::Diagnostic;
use crate::model::LogPlayback;
use crate::scene::{Edit, Item, Kind, Reflector, Scene, TraceMapping};
use crate::sim::Action;
use crate::world::{Drive, Placement, World};

/// What is done to one entry of a staging, in the order in which it must be within a tick.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cue {
    Exit,
    Enter,
    /// To the waypoint at this place in its path.
    Move(usize),
}

impl Trace {
    /// The log and its scene as they are best drawn. A capture that has no level of its own is put in the middle of an
    /// arena that fits it, the right way up.
    pub(crate) fn framed(&self, scene: &Scene) -> Result<(Self, Scene), Diagnostic> {
        let is_free = scene.reflectors.is_empty() && scene.zones.is_empty() && scene.trace.is_none();
        let Some(capture) = self.log.capture.as_ref().filter(|_| is_free) else {
            return Ok((self.clone(), scene.clone()));
        };
        let bounds = self.staging(scene)?.bounds(self);
        let TraceOptions { scale, flip_y, .. } = self.options;
        let origin = (bounds.center() / self.options.axes() + self.options.origin).round();
        let options = TraceOptions { origin, flip_y: flip_y || capture.y_down, ..self.options };
        let mut scene = Scene { trace: Some(TraceMapping { origin, scale, flip_y: options.flip_y }), ..scene.clone() };
        scene.gravity *= options.axes() / self.options.axes();
        let offset = ((origin - self.options.origin) * self.options.axes() - bounds.center()).abs();
        scene.arena.size = (bounds.size() + 2.0 * offset + bounds.size().max_element() / 25.0).ceil();
        Ok((self.with_options(options)?, scene))
    }

    /// The scene that a play of the log starts from, and the actions that make of it what a capture has at each tick.
    pub(crate) fn stage_directions(&self, scene: &Scene) -> Result<(Scene, Vec<(u64, Action)>), Diagnostic> {
        let Staging { scene: cast, terms, zone_lives } = self.staging(scene)?;
        let mut cues = Vec::new();
        let mut cue_lives = |kind: Kind, index: usize, lives: &Lives| {
            let is_own = index < scene.count(kind);
            // What the scene has from the start needs no entry, unless it has left.
            let stays = is_own && lives.first().is_some_and(|life| *life.start() <= 1);
            cues.extend((is_own && !stays).then_some((0, Cue::Exit, kind, index)));
            for (number, life) in lives.iter().enumerate() {
                cues.extend((number > 0 || !stays).then(|| (life.start() - 1, Cue::Enter, kind, index)));
                cues.extend((*life.end() < u64::MAX).then(|| (*life.end(), Cue::Exit, kind, index)));
            }
        };
        terms
            .iter()
            .enumerate()
            .for_each(|(index, it)| it.lives.iter().for_each(|lives| cue_lives(Kind::Reflector, index, lives)));
        zone_lives.iter().enumerate().for_each(|(index, lives)| cue_lives(Kind::Zone, index, lives));
        let is_moved =
            |index: usize| scene.reflectors.get(index).is_none_or(|own| own.path != cast.reflectors[index].path);
        for (index, reflector) in cast.reflectors.iter().enumerate().filter(|&(index, _)| is_moved(index)) {
            let mut last = (DVec2::ZERO, 0.0);
            for (place, waypoint) in reflector.path.iter().enumerate() {
                if std::mem::replace(&mut last, (waypoint.offset, waypoint.angle)) != (waypoint.offset, waypoint.angle)
                {
                    let tick = (waypoint.time * cast.tick_rate).round() as u64;
                    cues.push((tick.saturating_sub(1), Cue::Move(place), Kind::Reflector, index));
                }
            }
        }
        cues.sort_by(|one, other| (one.0, one.1).partial_cmp(&(other.0, other.1)).unwrap_or(std::cmp::Ordering::Equal));

        let mut present = [Kind::Reflector, Kind::Zone].map(|kind| Vec::from_iter(0..scene.count(kind)));
        let action = |(tick, cue, kind, index): (u64, Cue, Kind, usize)| {
            let present = &mut present[usize::from(kind == Kind::Zone)];
            let place = || present.iter().position(|&it| it == index);
            let action = match cue {
                Cue::Exit => Action::Edit(Edit::Remove(kind, place().inspect(|&place| _ = present.remove(place))?)),
                Cue::Enter => {
                    present.push(index);
                    let item = match kind {
                        Kind::Zone => Item::Zone(cast.zones[index].clone()),
                        _ => Item::Reflector(Reflector { path: Vec::new(), ..cast.reflectors[index].clone() }),
                    };
                    Action::Edit(Edit::Insert(present.len() - 1, item))
                }
                Cue::Move(waypoint) => {
                    let (reflector, waypoint) = (&cast.reflectors[index], cast.reflectors[index].path[waypoint]);
                    let to = Placement { position: reflector.pivot() + waypoint.offset, angle: waypoint.angle };
                    Action::Drive(Drive { reflector: place()? as u32, to, ticks: 1, yields: false })
                }
            };
            Some((tick, action))
        };
        let actions = cues.into_iter().filter_map(action).collect();
        let mut start = Scene { reflectors: scene.reflectors.clone(), zones: scene.zones.clone(), ..cast };
        start.arena.size = scene.arena.size;
        Ok((start, actions))
    }

    /// For a capture, its world as it starts and is [framed](Self::framed), and the origin and the axes that take the
    /// places of a verdict there.
    pub(crate) fn picture(&self, scene: &Scene) -> Option<(Scene, (DVec2, DVec2))> {
        let (framed, scene) = self.framed(scene).ok().filter(|_| self.is_capture())?;
        let (mut start, actions) = framed.stage_directions(&scene).ok()?;
        for (_, action) in actions.into_iter().take_while(|&(tick, _)| tick <= self.samples[0].tick) {
            if let Action::Edit(edit) = action {
                start.apply(edit).ok()?;
            }
        }
        let (own, theirs) = (self.options, framed.options);
        Some((start, ((theirs.origin - own.origin) * own.axes(), theirs.axes() / own.axes())))
    }

    /// Its rows for a model to play back, with no events yet.
    pub(crate) fn playback(&self) -> LogPlayback {
        let engine = self.log.capture.as_ref().map(|capture| capture.engine.clone().unwrap_or_default());
        LogPlayback::new(self.samples.clone(), engine)
    }

    /// The log that a pin holds, given the play's `scene` and `actions`.
    pub(crate) fn of_pin(playback: &LogPlayback, scene: &Scene, actions: &[(u64, Action)]) -> Result<Self, Diagnostic> {
        let origin = "the pinned log";
        // Its rounding shows only in the units that it was logged in.
        let (logged, mut rows) = (TraceOptions::of(scene), Rows::new(TraceOptions::default()));
        for &sample in playback.samples() {
            let as_logged = logged.revert(sample);
            rows.note_numbers(as_logged.position, as_logged.velocity);
            rows.push(sample, 1).map_err(|complaint| complaint.about(origin))?;
        }
        let mut world = World::new(scene.clone());
        let mut change = |&(tick, ref action): &(u64, Action)| {
            let name = |kind, index: usize| match kind {
                Kind::Zone => world.scene().zones.get(index).map(|it| Arc::from(it.name.as_str())),
                _ => world
                    .scene()
                    .reflectors
                    .get(index)
                    .filter(|_| kind == Kind::Reflector)
                    .map(|it| it.name.as_str().into()),
            };
            let (tick, name, verb, at, turn) = match action {
                Action::Drive(Drive { reflector, to, ticks, .. }) => {
                    let name = name(Kind::Reflector, *reflector as usize)?;
                    (tick + u64::from(*ticks > 0), name, Verb::Move { jumps: false }, Some(to.position), Some(to.angle))
                }
                Action::Edit(Edit::Remove(kind, index)) => (tick, name(*kind, *index)?, Verb::Remove, None, None),
                Action::Edit(Edit::Insert(_, item)) => {
                    let (name, at) = match item {
                        Item::Reflector(reflector) => (&reflector.name, reflector.pivot()),
                        Item::Zone(zone) => (&zone.name, zone.center),
                        _ => return None,
                    };
                    (
                        tick,
                        name.as_str().into(),
                        Verb::Add(Definition::Placed(item.clone().into(), at).into()),
                        Some(at),
                        None,
                    )
                }
                _ => return None,
            };
            if let Action::Edit(edit) = action {
                world.apply(edit.clone()).ok()?;
            }
            Some(Change { tick, line: 1, name, verb, at, turn })
        };
        let capture = playback.engine().map(|engine| {
            let mut changes = Vec::from_iter(actions.iter().filter_map(&mut change));
            changes.sort_by_key(|change| change.tick);
            Arc::new(Capture::of_changes(engine, scene.tick_rate, changes))
        });
        let mut log = rows.finish(origin, capture)?;
        (log.position_noise, log.velocity_noise) =
            (log.position_noise * logged.scale, log.velocity_noise * logged.scale);
        Ok(Self::new(log, None))
    }
}
