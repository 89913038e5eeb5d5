//! A scene's reactions with their names looked up.

use std::sync::Arc;

use wildmatch::WildMatch;

use crate::scene::{Choice, Reaction, Scene, Then, When};
use crate::world::{Event, EventKind, Indices, Object, Pauses, World};

/// Which reactions each piece sets off, and which pieces each reaction and control acts on. An edit outdates it.
#[derive(Debug, Default)]
pub(super) struct Wiring {
    pub wires: Vec<Wire>,
    /// The reflectors of each control.
    pub handles: Vec<Vec<u32>>,
    by_reflector: Vec<Indices>,
    by_zone: Vec<Indices>,
    by_arena: Indices,
    /// The events at which the exact model must hand back, if there are any.
    pub pauses: Option<Arc<Pauses>>,
}

#[derive(Debug)]
pub(super) struct Wire {
    of: WildMatch,
    ball: WildMatch,
    pub to: WildMatch,
    /// The reflectors and zones that `to` names.
    pub pieces: Vec<Object>,
    /// Whether its deed can change a flight or end the round, itself or through the score. Only such a one splits a tick.
    pub is_active: bool,
}

impl Wiring {
    pub fn new(scene: &Scene) -> Self {
        let named = |pattern: &WildMatch| -> Vec<Object> {
            let reflectors = (0..).zip(&scene.reflectors).map(|(index, it)| (Object::Reflector(index), &it.name));
            let zones = (0..).zip(&scene.zones).map(|(index, it)| (Object::Zone(index), &it.name));
            reflectors.chain(zones).filter(|(_, name)| pattern.matches(name)).map(|(piece, _)| piece).collect()
        };
        let matters = |it: &Reaction| !matches!(it.then, Then::Score | Then::Note | Then::Finish);
        let score_is_active = scene.reactions.iter().any(|it| it.when == When::Scored && matters(it));
        let wire = |reaction: &Reaction| {
            let [of, ball, to] = [&reaction.of, &reaction.ball, &reaction.to].map(|name| WildMatch::new(name));
            let pieces = if reaction.to.is_empty() { Vec::new() } else { named(&to) };
            let is_active = matters(reaction) || score_is_active && reaction.then == Then::Score;
            Wire { of, ball, to, pieces, is_active }
        };
        let reflectors = |pattern: &str| {
            let index = |piece| if let Object::Reflector(index) = piece { Some(index) } else { None };
            named(&WildMatch::new(pattern)).into_iter().filter_map(index).collect()
        };
        let mut wiring = Self {
            wires: scene.reactions.iter().map(wire).collect(),
            handles: scene.controls.iter().map(|control| reflectors(&control.piece)).collect(),
            ..Self::default()
        };
        if !scene.reactions.is_empty() {
            wiring.by_reflector.resize(scene.reflectors.len(), Indices::new());
            wiring.by_zone.resize(scene.zones.len(), Indices::new());
        }
        for (index, reaction) in (0..).zip(&scene.reactions).filter(|(_, it)| it.when.has_piece()) {
            for piece in named(&wiring.wires[index as usize].of) {
                match (piece, reaction.when) {
                    (Object::Reflector(at), When::Hit | When::Broken) => wiring.by_reflector[at as usize].push(index),
                    (Object::Zone(at), When::Entered) => wiring.by_zone[at as usize].push(index),
                    _ => {}
                }
            }
            wiring.by_arena.extend((reaction.when == When::Hit && reaction.of == "arena").then_some(index));
        }
        wiring.pauses = wiring.find_pauses(scene).map(Arc::new);
        wiring
    }

    /// The reactions that an occasion of `ball` at `object` is one for, in the scene's order.
    pub fn set_off(&self, when: When, object: Option<Object>, ball: Option<u32>, world: &World) -> Indices {
        let name = |id: u32| world.ball_name(id);
        let all = || 0..self.wires.len() as u32;
        let mut found: Indices = match object {
            Some(Object::Reflector(index)) => self.by_reflector[index as usize].clone(),
            Some(Object::Zone(index)) => self.by_zone[index as usize].clone(),
            Some(Object::Arena) => self.by_arena.clone(),
            Some(Object::Missile(other)) if name(other).is_empty() => Indices::new(),
            Some(Object::Missile(other)) => {
                all().filter(|&at| self.wires[at as usize].of.matches(name(other))).collect()
            }
            None => all().collect(),
        };
        let color = ball.and_then(|id| world.badge(id)?.color).map(Choice::word);
        found.retain(|&mut at| {
            let reaction = &world.scene().reactions[at as usize];
            reaction.when == when
                && (self.wires[at as usize].ball.matches(ball.map_or("", name)) || color == Some(&reaction.ball))
        });
        found
    }

    fn find_pauses(&self, scene: &Scene) -> Option<Pauses> {
        let any_active = |reactions: &Indices| reactions.iter().any(|&at| self.wires[at as usize].is_active);
        let names = scene.missiles.iter().map(|shot| &shot.name);
        let mut names = names.chain(scene.emitters.iter().flat_map(|it| it.names.iter().chain([&it.name])));
        let on_hits =
            self.wires.iter().zip(&scene.reactions).filter(|(wire, it)| wire.is_active && it.when == When::Hit);
        let removals = scene.reactions.iter().any(|it| it.when == When::Emptied);
        (removals || self.wires.iter().any(|wire| wire.is_active)).then(|| Pauses {
            reflectors: self.by_reflector.iter().map(any_active).collect(),
            zones: self.by_zone.iter().map(any_active).collect(),
            edges: any_active(&self.by_arena),
            collisions: names.any(|name| !name.is_empty() && on_hits.clone().any(|(wire, _)| wire.of.matches(name))),
            removals,
        })
    }
}

/// What an event is to a reaction.
pub(super) fn when_of(event: &Event) -> Option<When> {
    match event.kind {
        EventKind::Bounce | EventKind::Collide => Some(When::Hit),
        EventKind::Break => Some(When::Broken),
        EventKind::Enter | EventKind::Absorb => Some(When::Entered),
        _ => None,
    }
}
