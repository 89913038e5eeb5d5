//! What a tick of a table looks and sounds like.

use glam::DVec2;

use crate::app::feel::Feel;
use crate::draw::palette;
use crate::game::table::{Measure, TableRound};
use crate::game::{Cue, CueKind};
use crate::scene::Then;
use crate::world::{Event, EventKind, Object, World};

/// With more than this many events and deeds in a tick, the rest would be mere noise.
const MAX_CUES: usize = 24;
/// A contact is heard if it changes a ball's velocity by this many of its arena's sides a second.
const LEAST_KNOCK: f64 = 0.12;

/// Shows the last tick of `round`, and returns its sounds.
pub fn follow(round: &TableRound, feel: &mut Feel, view_center: DVec2) -> Vec<Cue> {
    let (world, scene) = (round.world(), round.world().scene());
    let size = scene.play.and_then(|table| table.view).unwrap_or(scene.arena.size).min_element();
    let mut cues: Vec<_> = round.events().iter().filter_map(|it| cue_of(it, world, size)).take(MAX_CUES).collect();
    for event in round.events().iter().filter(|event| event.kind == EventKind::Break).take(MAX_CUES) {
        let Object::Reflector(index) = event.object else { continue };
        let color = scene.reflectors[index as usize].color.map_or(palette::RIM, palette::hue);
        feel.shatter(world.placement(index).position, color, 8);
    }
    let mut notes = Vec::new();
    for firing in round.simulation().firings().iter().take(MAX_CUES) {
        let (reaction, at) = (&scene.reactions[firing.reaction as usize], firing.position.unwrap_or(view_center));
        let kind = match reaction.then {
            Then::Score if Measure::of(scene) == Measure::Points || reaction.when.has_piece() => {
                let is_large = reaction.amount.abs() >= 500.0 || Measure::of(scene) == Measure::Strokes;
                let height = size * if is_large { 0.06 } else { 0.032 };
                feel.say(
                    format!("{:+}", reaction.amount),
                    at,
                    palette::YELLOW,
                    height,
                    if is_large { 1.4 } else { 0.7 },
                );
                continue;
            }
            Then::Note => {
                notes.push(Cue::at(at, CueKind::Popped { chain: reaction.amount as u32, marked: false }));
                continue;
            }
            Then::Portal | Then::Finish => CueKind::Gem,
            Then::Split => CueKind::Charged,
            Then::Win => CueKind::Won,
            Then::Lose => CueKind::Lost,
            _ => continue,
        };
        cues.push(Cue::at(at, kind));
    }
    feel.react(&cues);
    [cues, notes].concat()
}

fn cue_of(event: &Event, world: &World, size: f64) -> Option<Cue> {
    let is_hard = event.velocity.distance(event.arriving) > LEAST_KNOCK * size;
    let kind = match (event.kind, event.object) {
        (EventKind::Bounce, Object::Reflector(index)) if world.scene().reflectors[index as usize].kick > 0.0 => {
            CueKind::Bumped
        }
        (EventKind::Bounce | EventKind::Collide, _) if is_hard => CueKind::Knocked,
        (EventKind::Break, Object::Reflector(index)) => {
            return Some(Cue::at(world.placement(index).position, CueKind::Broke));
        }
        (EventKind::Absorb | EventKind::Exit, _) => CueKind::Spent,
        _ => return None,
    };
    Some(Cue::at(event.position, kind).along(event.normal))
}
