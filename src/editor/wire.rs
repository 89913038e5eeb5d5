//! A control or a reaction as the editor sees it: a wire, whose ends are the names of items.

mod wording;

use glam::DVec2;
use wildmatch::WildMatch;

use super::item::name_of;
use super::{ItemIndex, unit};
use crate::scene::{
    Choice, Control, ControlKind, Effect, Hue, Item, Keys, Kind, Reaction, Reflector, Scene, Settings, Then, When,
};

/// The name that every item answers to.
pub(crate) const ANY_NAME: &str = "*";
const USUAL_POINTS: f64 = 10.0;
const USUAL_MOVE_SECONDS: f64 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wire {
    Control(Control),
    Reaction(Reaction),
}

/// Where a wire can hold a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// What sets a reaction off.
    Source,
    /// The balls that count.
    Ball,
    /// What it acts on.
    Target,
}

/// The items that an end can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// Reflectors, balls and the arena.
    Solid,
    Reflector,
    /// Reflectors that have `hits`.
    Brittle,
    Zone,
    /// Reflectors and zones.
    Piece,
    Emitter,
    /// Missiles, and the emitters of others.
    Ball,
}

impl End {
    pub const ALL: [Self; 3] = [Self::Source, Self::Ball, Self::Target];
}

impl Sort {
    /// Each item of this sort, with each name that it answers to. The arena is no item.
    pub fn members(self, scene: &Scene) -> impl Iterator<Item = (Option<ItemIndex>, &str)> {
        use Sort::*;
        fn of<T>(kind: Kind, items: &[T], is_wanted: bool) -> impl Iterator<Item = (Option<ItemIndex>, &T)> {
            let items = if is_wanted { items } else { &[] };
            items.iter().enumerate().map(move |(index, item)| (Some(ItemIndex { kind, index }), item))
        }
        let has_balls = matches!(self, Solid | Ball);
        let reflectors = of(Kind::Reflector, &scene.reflectors, matches!(self, Solid | Reflector | Brittle | Piece))
            .filter(move |(_, reflector)| self != Brittle || reflector.hits.is_some())
            .map(|(at, reflector)| (at, &reflector.name));
        let zones = of(Kind::Zone, &scene.zones, matches!(self, Zone | Piece)).map(|(at, zone)| (at, &zone.name));
        let missiles = of(Kind::Missile, &scene.missiles, has_balls).map(|(at, shot)| (at, &shot.name));
        let emitters =
            of(Kind::Emitter, &scene.emitters, has_balls || self == Emitter).flat_map(move |(at, emitter)| {
                let of_balls = emitter.names.iter().filter(move |_| has_balls);
                std::iter::once(&emitter.name).chain(of_balls).map(move |name| (at, name))
            });
        let items = reflectors.chain(zones).chain(missiles).chain(emitters).map(|(at, name)| (at, name.as_str()));
        items.chain((self == Solid).then_some((None, "arena")))
    }

    /// Those of its [`members`](Self::members) that answer to `pattern`.
    pub fn matching<'a>(self, pattern: &str, scene: &'a Scene) -> Vec<(Option<ItemIndex>, &'a str)> {
        let answers = answers_to(pattern);
        self.members(scene).filter(|(_, name)| answers(name)).collect()
    }

    /// A name that some member has, or else that of all.
    fn first_name(self, scene: &Scene, other_than: &str) -> String {
        let mut names = self.members(scene).map(|(_, name)| name);
        names.find(|&name| !name.is_empty() && name != other_than).unwrap_or(ANY_NAME).into()
    }
}

/// The test of whether a name answers to `pattern`.
pub(crate) fn answers_to(pattern: &str) -> impl Fn(&str) -> bool {
    let wild = pattern.contains(['*', '?']).then(|| WildMatch::new(pattern));
    move |name| wild.as_ref().map_or(name == pattern, |wild| wild.matches(name))
}

impl Wire {
    /// A scene's controls, and then its reactions. A wire's index is its place here.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let controls = scene.controls.iter().cloned().map(Self::Control);
        controls.chain(scene.reactions.iter().cloned().map(Self::Reaction)).collect()
    }

    /// `settings` with these wires, and no others.
    pub fn store(wires: impl IntoIterator<Item = Self>, settings: Settings) -> Settings {
        let (mut controls, mut reactions) = (Vec::new(), Vec::new());
        for wire in wires {
            match wire {
                Self::Control(control) => controls.push(control),
                Self::Reaction(reaction) => reactions.push(reaction),
            }
        }
        Settings { controls, reactions, ..settings }
    }

    /// What an end can name, if the wire has that end.
    pub fn sort(&self, end: End) -> Option<Sort> {
        match (self, end) {
            (Self::Control(Control { kind: ControlKind::Strike, .. }), End::Target) => Some(Sort::Ball),
            (Self::Control(_), _) => (end == End::Target).then_some(Sort::Reflector),
            (Self::Reaction(reaction), End::Source) => match reaction.when {
                When::Hit => Some(Sort::Solid),
                When::Broken => Some(Sort::Brittle),
                When::Entered => Some(Sort::Zone),
                _ => None,
            },
            (Self::Reaction(reaction), End::Ball) => reaction.uses("ball").then_some(Sort::Ball),
            (Self::Reaction(reaction), End::Target) => match reaction.then {
                Then::Fire => Some(Sort::Emitter),
                Then::Portal => Some(Sort::Zone),
                Then::Move => Some(Sort::Reflector),
                Then::Break => Some(Sort::Brittle),
                then if then.acts_on_pieces() => Some(Sort::Piece),
                then => then.acts_on_balls().then_some(Sort::Ball),
            },
        }
    }

    /// What an end says. It means something only if the end has a [`sort`](Self::sort).
    pub fn pattern(&self, end: End) -> &str {
        match (self, end) {
            (Self::Control(control), _) => &control.piece,
            (Self::Reaction(reaction), End::Source) => &reaction.of,
            (Self::Reaction(reaction), End::Ball) => &reaction.ball,
            (Self::Reaction(reaction), End::Target) => &reaction.to,
        }
    }

    pub fn set_pattern(&mut self, end: End, pattern: impl Into<String>) {
        *match (self, end) {
            (Self::Control(control), _) => &mut control.piece,
            (Self::Reaction(reaction), End::Source) => &mut reaction.of,
            (Self::Reaction(reaction), End::Ball) => &mut reaction.ball,
            (Self::Reaction(reaction), End::Target) => &mut reaction.to,
        } = pattern.into();
    }

    /// What in `scene` an end is tied to. `None` if it names nothing in particular.
    pub fn ties<'a>(&self, end: End, scene: &'a Scene) -> Option<Vec<(Option<ItemIndex>, &'a str)>> {
        let (sort, pattern) = (self.sort(end)?, self.pattern(end));
        let is_implied = pattern.is_empty() && end == End::Target && matches!(self, Self::Reaction(_));
        let is_a_color = end == End::Ball && Hue::CHOICES.iter().any(|&(word, _)| word == pattern);
        (pattern != ANY_NAME && !is_implied && !is_a_color).then(|| sort.matching(pattern, scene))
    }

    /// The items that an end is tied to.
    pub fn items(&self, end: End, scene: &Scene) -> Vec<ItemIndex> {
        let mut items: Vec<_> = self.ties(end, scene).into_iter().flatten().filter_map(|(at, _)| at).collect();
        items.dedup();
        items
    }

    /// Whether any end is tied to an item that `is_wanted`.
    pub fn touches(&self, scene: &Scene, is_wanted: impl Fn(ItemIndex) -> bool) -> bool {
        End::ALL.into_iter().flat_map(|end| self.items(end, scene)).any(is_wanted)
    }

    /// An end whose name nothing in `scene` answers to.
    pub fn loose_end(&self, scene: &Scene) -> Option<End> {
        End::ALL.into_iter().find(|&end| self.ties(end, scene).is_some_and(|ties| ties.is_empty()))
    }

    /// The likeliest reaction for a wire that is drawn from one item to another, where `None` is the floor.
    pub fn between(from: Option<&Item>, to: Option<&Item>) -> Self {
        let when = match (from, to) {
            (
                Some(ball @ (Item::Missile(_) | Item::Emitter(_))),
                Some(piece @ (Item::Reflector(_) | Item::Zone(_))),
            ) => {
                let mut wire = Self::between(Some(piece), None);
                wire.set_pattern(End::Ball, name_of(ball));
                return wire;
            }
            (Some(emitter @ Item::Emitter(_)), None) => {
                let to = name_of(emitter).into();
                return Self::Reaction(Reaction { to, ..Reaction::new(When::Pressed, Then::Fire) });
            }
            (Some(Item::Reflector(Reflector { hits: Some(_), .. })), _) => When::Broken,
            (Some(Item::Zone(_)), _) => When::Entered,
            (Some(_), _) => When::Hit,
            (None, Some(Item::Missile(_))) => When::Pressed,
            (None, _) => When::Emptied,
        };
        let then = match to {
            None if from.is_none() => Then::Lose,
            None => Then::Score,
            Some(Item::Emitter(_)) => Then::Fire,
            Some(Item::Missile(_)) => Then::Split,
            Some(_) if from.is_none() => Then::Restore,
            Some(Item::Zone(zone)) if zone.off => Then::On,
            Some(Item::Zone(zone)) if when == When::Entered && zone.effect == Effect::Watch => Then::Portal,
            Some(Item::Reflector(reflector)) if reflector.off => Then::On,
            Some(Item::Reflector(reflector)) if reflector.hits.is_some() => Then::Break,
            Some(_) => Then::Off,
        };
        let usual = Reaction::new(when, then);
        let (of, to) = (from.map_or(ANY_NAME, name_of).into(), to.map_or("", name_of).into());
        let amount = if then == Then::Score { USUAL_POINTS } else { usual.amount };
        Self::Reaction(Reaction { of, to, amount, ..usual })
    }

    /// The likeliest control for an item of `scene`, if a player could have one.
    pub fn control_of(item: &Item, scene: &Scene) -> Option<Self> {
        let kind = match item {
            Item::Reflector(_) => ControlKind::Hold,
            Item::Missile(_) | Item::Emitter(_) => ControlKind::Strike,
            Item::Zone(_) => return None,
        };
        Some(Self::Control(moving(Control::new(kind, name_of(item)), scene)))
    }

    /// Makes the rest of it suit a `kind`, `when` or `do` that has just been picked in place of that of `old`.
    pub fn settle(&mut self, old: &Self, scene: &Scene) {
        match (&mut *self, old) {
            (Self::Control(control), Self::Control(old)) if control.kind != old.kind => {
                control.clear_unused();
                *control = moving(control.clone(), scene);
            }
            (Self::Reaction(new), Self::Reaction(old)) if (new.when, new.then) != (old.when, old.then) => {
                settle_reaction(new, old, scene);
            }
            _ => return,
        }
        for end in End::ALL {
            let Some(sort) = self.sort(end) else { continue };
            let is_lost = old.sort(end) != Some(sort) && self.ties(end, scene).is_some_and(|ties| ties.is_empty());
            if is_lost || self.pattern(end).is_empty() {
                let name = match end {
                    End::Target if self.implies_its_target() => String::new(),
                    End::Target => {
                        sort.first_name(scene, self.sort(End::Source).map_or("", |_| self.pattern(End::Source)))
                    }
                    _ => sort.first_name(scene, ""),
                };
                self.set_pattern(end, name);
            }
        }
    }

    pub fn implies_its_target(&self) -> bool {
        matches!(self, Self::Reaction(reaction) if reaction.implies_its_target())
    }
}

/// `control`, given a way to go if it needs one and has none.
fn moving(control: Control, scene: &Scene) -> Control {
    let is_still = control.offset == DVec2::ZERO && control.turn == 0.0;
    match control.kind {
        ControlKind::Hold if is_still => Control { turn: 45.0, ..control },
        ControlKind::Slide | ControlKind::Follow if is_still => {
            let seconds = if control.kind == ControlKind::Slide { 0.5 } else { control.seconds };
            Control { offset: DVec2::X * 4.0 * unit(scene.arena.size), seconds, ..control }
        }
        _ => control,
    }
}

/// Whichever of `when` and `do` has not changed gives way to the other, and a new deed starts with its usual figures.
fn settle_reaction(reaction: &mut Reaction, old: &Reaction, scene: &Scene) {
    if matches!(reaction.then, Then::Portal | Then::Finish) && !reaction.when.has_ball() {
        if reaction.then == old.then { reaction.then = Then::Score } else { reaction.when = When::Entered }
    }
    if reaction.then != old.then {
        let usual = Reaction::new(reaction.when, reaction.then);
        (reaction.amount, reaction.turn, reaction.seconds) = (usual.amount, usual.turn, usual.seconds);
        match reaction.then {
            Then::Score => reaction.amount = USUAL_POINTS,
            Then::Recolor => reaction.color = Some(Hue::Red),
            Then::Move => {
                (reaction.offset, reaction.seconds) = (DVec2::Y * 2.0 * unit(scene.arena.size), USUAL_MOVE_SECONDS);
            }
            _ => {}
        }
    }
    reaction.clear_unused();
}
