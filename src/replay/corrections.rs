//! The rules that have been corrected since a release, so that an old replay that relied on one can be told why it
//! differs.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{Difference, Play, Replay};
use crate::model::ModelSpec;
use crate::scene::{Edit, Effect, Item, Scene};
use crate::sim::Action;
use crate::world::EventKind;

struct Correction {
    /// The first version of the rules that has it.
    rules: u32,
    /// What is true now.
    summary: &'static str,
    /// The first tick after which the old rule could have given another result, if the play ever relied on it.
    relied_on: fn(&Replay) -> Option<u64>,
}

const CORRECTIONS: [Correction; 7] = [
    Correction {
        rules: 2,
        summary: "placing, changing or removing a watching zone in mid-run no longer restarts flights",
        relied_on: edits_a_watching_zone,
    },
    Correction {
        rules: 2,
        summary: "a change of tick rate no longer repeats or drops volleys",
        relied_on: changes_tick_rate_between_volleys,
    },
    Correction {
        rules: 2,
        summary: "a reflector whose spin, velocity or period is changed in mid-run carries on from where it stands",
        relied_on: changes_a_motion,
    },
    Correction {
        rules: 2,
        summary: "`rapier` has sensors for zones, and so notices a missile that crosses one between two ticks",
        relied_on: crosses_a_zone_under_rapier,
    },
    Correction {
        rules: 2,
        summary: "`rapier` sweeps a missile that has become slow since it was fired",
        relied_on: slows_a_missile_under_rapier,
    },
    Correction {
        rules: 2,
        summary: "missiles that lie on one another under gravity are held as a heap, and no longer collide without end",
        relied_on: collides_under_gravity,
    },
    Correction {
        rules: 2,
        summary: "a missile rests where it used to be removed as `jammed`, and one that is crushed goes sooner",
        relied_on: jams_a_missile,
    },
];

impl Replay {
    /// What a change of engine has to do with the `difference` that `play` gave: a sentence each, and none if the
    /// engine is the same.
    pub(crate) fn engine_notes(&self, play: &Play, difference: &Difference) -> Vec<String> {
        let (then, now) = (&self.engine, &play.model.engine());
        if then == now {
            return Vec::new();
        }
        let versions = format!("it was recorded with {}; this is {now}", then.escape_debug());
        let Some(((old_rules, old_rest), (new_rules, new_rest))) = split(then).zip(split(now)) else {
            return vec![versions];
        };
        // Another scene or model is a reason of its own.
        if *play != self.play || old_rules > new_rules {
            return vec![versions];
        }
        let applies = |correction: &&Correction| {
            correction.rules > old_rules && (correction.relied_on)(self).is_some_and(|tick| tick <= difference.tick)
        };
        let describe = |correction: &Correction| {
            format!("its play relied on a rule that carom rules {} corrected: {}", correction.rules, correction.summary)
        };
        let corrections: Vec<_> = CORRECTIONS.iter().filter(applies).map(describe).collect();
        match corrections[..] {
            [] if old_rest == new_rest => vec![format!("{versions}, but that does not explain the difference")],
            [] => vec![versions],
            _ => {
                [vec![versions], corrections, vec!["accept the new result with `carom verify --bless`".into()]].concat()
            }
        }
    }
}

/// The version of the rules in an engine line, and whatever follows it.
fn split(engine: &str) -> Option<(u32, &str)> {
    let (rules, rest) = engine.split_once(',').unwrap_or((engine, ""));
    Some((rules.strip_prefix("carom rules ")?.parse().ok()?, rest))
}

/// The tick of the first edit in mid-run that `matches`, which is given the tick, the edit, its inverse and the scene
/// that it leaves.
fn first_edit(play: &Play, matches: impl Fn(u64, &Edit, &Edit, &Scene) -> bool) -> Option<u64> {
    let mut scene = play.scene.clone();
    play.actions.iter().find_map(|(tick, action)| {
        let Action::Edit(edit) = action else { return None };
        let undo = scene.apply(edit.clone()).ok()?;
        (*tick > 0 && matches(*tick, edit, &undo, &scene)).then_some(*tick)
    })
}

fn edits_a_watching_zone(Replay { play, .. }: &Replay) -> Option<u64> {
    let watches = |edit: &Edit| match edit {
        Edit::Insert(_, Item::Zone(zone)) | Edit::Replace(_, Item::Zone(zone)) => zone.effect == Effect::Watch,
        _ => false,
    };
    first_edit(play, |_, edit, undo, _| watches(edit) || watches(undo)).filter(|_| play.model == ModelSpec::SWEPT)
}

fn changes_tick_rate_between_volleys(Replay { play, .. }: &Replay) -> Option<u64> {
    let edits_an_emitter_from = |start: u64| {
        play.actions.iter().any(|(tick, action)| {
            *tick >= start
                && matches!(
                    action,
                    Action::Edit(Edit::Insert(_, Item::Emitter(_)) | Edit::Replace(_, Item::Emitter(_)))
                )
        })
    };
    first_edit(play, |tick, _, undo, scene| {
        let Edit::Settings(old) = undo else { return false };
        // The old rule counted volleys by the tick's number at the rate in force.
        let seconds = (tick - 1) as f64 / old.tick_rate.max(scene.tick_rate);
        let mut last_volleys = scene.emitters.iter().map(|it| f64::from(it.volleys.saturating_sub(1)) * it.interval);
        old.tick_rate != scene.tick_rate && (last_volleys.any(|last| last > seconds) || edits_an_emitter_from(tick))
    })
}

fn changes_a_motion(Replay { play, .. }: &Replay) -> Option<u64> {
    first_edit(play, |_, edit, undo, _| match (edit, undo) {
        (Edit::Replace(_, Item::Reflector(new)), Edit::Replace(_, Item::Reflector(old))) => {
            new.shape == old.shape && (new.spin, new.velocity, new.period) != (old.spin, old.velocity, old.period)
        }
        _ => false,
    })
}

/// Whether the model is Rapier with none of these switches.
fn is_rapier_without(play: &Play, switches: &[&str]) -> bool {
    play.model.base_name() == "rapier" && !play.model.to_string().split('+').any(|switch| switches.contains(&switch))
}

/// Only a fresh run can tell: its first new event is a way into a zone.
fn crosses_a_zone_under_rapier(Replay { play, events, .. }: &Replay) -> Option<u64> {
    let fresh = is_rapier_without(play, &["no-ccd"]).then(|| play.clone().record().ok())??.events;
    let first_new = fresh.get(fresh.iter().zip(events).take_while(|(new, old)| new == old).count())?;
    matches!(first_new.kind, EventKind::Enter | EventKind::Absorb).then_some(first_new.tick)
}

fn slows_a_missile_under_rapier(Replay { play, events, .. }: &Replay) -> Option<u64> {
    let Play { scene, actions, .. } = play;
    // The old rule swept whatever fell, or was fired at under a radius a tick.
    let shots =
        actions.iter().filter_map(|(_, action)| if let Action::Fire(shot) = action { Some(shot) } else { None });
    let shots = shots.chain(&scene.missiles).map(|shot| (shot.velocity.length(), shot.radius));
    let sources = shots.chain(scene.emitters.iter().map(|emitter| (emitter.speed, emitter.radius)));
    let unswept = sources.filter(|&(speed, radius)| speed >= radius * scene.tick_rate && scene.gravity == DVec2::ZERO);
    let slow = unswept.map(|(_, radius)| radius * scene.tick_rate / 2.0).reduce(f64::max);
    let slowed = slow.and_then(|slow| events.iter().find(|event| event.velocity.length() <= slow));
    let edited = first_edit(
        play,
        |_, _, undo, scene| matches!(undo, Edit::Settings(old) if old.tick_rate < scene.tick_rate || old.gravity != scene.gravity),
    );
    let first = slowed.map(|event| event.tick).into_iter().chain(edited).min();
    first.filter(|_| is_rapier_without(play, &["stock", "no-ccd"]))
}

fn collides_under_gravity(Replay { play, events, .. }: &Replay) -> Option<u64> {
    let turned_on = play.actions.iter().find_map(|(tick, action)| {
        matches!(action, Action::Edit(Edit::Settings(settings)) if settings.gravity != DVec2::ZERO).then_some(*tick)
    });
    let since = if play.scene.gravity == DVec2::ZERO { turned_on? } else { 0 };
    let first = events.iter().find(|event| event.kind == EventKind::Collide && event.tick > since)?;
    (play.model == ModelSpec::SWEPT).then_some(first.tick)
}

/// The squeeze comes before the jam, so it counts from that missile's first event.
fn jams_a_missile(Replay { events, .. }: &Replay) -> Option<u64> {
    let jams = events.iter().filter(|event| event.kind == EventKind::Jammed);
    let jammed: BTreeSet<_> = jams.map(|event| event.missile).collect();
    events.iter().find(|event| jammed.contains(&event.missile)).map(|event| event.tick)
}
