//! The rules that a scene obeys, whether it was read, edited or built in code.

use std::collections::BTreeSet;

use glam::DVec2;

use super::keys::{Choice, Key, Keys, Value, Visitor};
use super::limits::{COORDINATE, LEAST_RESISTANCE, MAX_IN_LIST, MAX_ITEMS, MAX_MISSILES, MAX_SIDES, PERIOD};
use super::{Edges, Emitter, ExitRules, Invalid, Kind, Reflector, Scene, Shot};
use crate::diagnostic::{Complaint, quoted};

impl Scene {
    /// Checks every value against the format's rules and limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_limits(&mut self.settings())?;
        for &(_, kind) in Kind::CHOICES {
            (0..self.count(kind)).try_for_each(|index| self.check_item_limits(kind, index))?;
        }
        self.check_relations()
    }

    /// Checks a shot that is to be fired into this scene.
    pub(crate) fn validate_shot(&self, shot: &Shot) -> Result<(), Invalid> {
        check_limits(&mut shot.clone())?;
        self.check_start(shot.position, shot.radius)
    }

    /// Checks a place or a velocity that a player gives.
    pub(crate) fn validate_input(pair: DVec2) -> Result<(), Invalid> {
        pair.check(COORDINATE).map_err(|fault| Invalid::of_key("input", fault.problem, fault.remedy))
    }

    /// Checks one item without looking at any other, in constant time.
    pub(super) fn check_item(&self, kind: Kind, index: usize) -> Result<(), Invalid> {
        self.check_item_limits(kind, index)?;
        self.check_fit(kind, index)
    }

    fn check_item_limits(&self, kind: Kind, index: usize) -> Result<(), Invalid> {
        let checked = match kind {
            Kind::Reflector => check_limits(&mut self.reflectors[index].clone()),
            Kind::Zone => check_limits(&mut self.zones[index].clone()),
            Kind::Missile => check_limits(&mut self.missiles[index].clone()),
            Kind::Emitter => check_limits(&mut self.emitters[index].clone()),
        };
        checked.map_err(|invalid| invalid.within(kind.word(), Some(index)))
    }

    /// Checks, in one pass, that each of the `new` names is given only once and that the totals are within limits.
    pub(super) fn check_additions(&self, new: &BTreeSet<String>) -> Result<(), Invalid> {
        first_duplicate(self.names().filter(|&(_, _, name)| new.contains(name)))?;
        self.check_totals()
    }

    /// Checks the rules that tie one key to another.
    pub(super) fn check_relations(&self) -> Result<(), Invalid> {
        self.check_totals()?;
        for (key, value) in [("drag", self.drag), ("rolling_resistance", self.rolling_resistance)] {
            if 0.0 < value && value < LEAST_RESISTANCE {
                let remedy = format!("use 0, or at least {LEAST_RESISTANCE:e}");
                return Err(Invalid::of_key(key, format!("is {value:e}, too little to tell from none"), remedy));
            }
        }
        if self.rolling_resistance > 0.0 && (self.gravity != DVec2::ZERO || self.drag > 0.0) {
            let other = if self.drag > 0.0 { "drag" } else { "gravity" };
            let problem = format!("is for a table seen from above, and cannot go with `{other}`");
            return Err(Invalid::of_key("rolling_resistance", problem, "remove one of them"));
        }
        check_exit_rules(self.exit)?;
        first_duplicate(self.names())?;
        let lists =
            [("expect", self.expectations.len()), ("control", self.controls.len()), ("reaction", self.reactions.len())];
        if let Some((list, _)) = lists.into_iter().find(|&(_, count)| count > MAX_IN_LIST) {
            let problem = format!("the scene passes the limit of {MAX_IN_LIST} [[{list}]] entries");
            return Err(Invalid { path: Vec::new(), complaint: Complaint::new(problem, "use fewer") });
        }
        for (index, control) in self.controls.iter().enumerate() {
            control.check().map_err(|invalid| invalid.within("control", Some(index)))?;
        }
        for (index, reaction) in self.reactions.iter().enumerate() {
            reaction.check().map_err(|invalid| invalid.within("reaction", Some(index)))?;
        }
        for (index, expectation) in self.expectations.iter().enumerate() {
            expectation.check().map_err(|invalid| invalid.within("expect", Some(index)))?;
        }
        Kind::CHOICES
            .iter()
            .try_for_each(|&(_, kind)| (0..self.count(kind)).try_for_each(|at| self.check_fit(kind, at)))
    }

    fn names(&self) -> impl Iterator<Item = (Kind, usize, &str)> {
        let reflectors = self.reflectors.iter().enumerate().map(|(index, one)| (Kind::Reflector, index, &*one.name));
        reflectors.chain(self.zones.iter().enumerate().map(|(index, zone)| (Kind::Zone, index, &*zone.name)))
    }

    fn check_fit(&self, kind: Kind, index: usize) -> Result<(), Invalid> {
        let checked = match kind {
            Kind::Reflector => check_reflector(&self.reflectors[index]),
            Kind::Zone => Ok(()),
            Kind::Missile => self.check_start(self.missiles[index].position, self.missiles[index].radius),
            Kind::Emitter => self.check_muzzle(&self.emitters[index]),
        };
        checked.map_err(|invalid| invalid.within(kind.word(), Some(index)))
    }

    fn check_start(&self, position: DVec2, radius: f64) -> Result<(), Invalid> {
        let half = self.arena.size / 2.0;
        if self.arena.edges == Edges::Open {
            Ok(())
        } else if position.abs().cmpgt(half).any() {
            let problem = format!("puts a missile at {position}, outside the closed arena");
            let remedy = format!("keep x within ±{} and y within ±{}, or enlarge or open the arena", half.x, half.y);
            Err(Invalid::of_key("position", problem, remedy))
        } else if radius > half.min_element() {
            let remedy = format!("make it at most {}, or enlarge the arena", half.min_element());
            Err(Invalid::of_key("radius", format!("is {radius}, too large for the closed arena"), remedy))
        } else {
            Ok(())
        }
    }

    fn check_muzzle(&self, emitter: &Emitter) -> Result<(), Invalid> {
        self.check_start(emitter.position, emitter.radius)?;
        [0, emitter.count - 1].into_iter().try_for_each(|end| {
            let problem = "puts the ends of a volley outside the closed arena";
            let too_wide = |_| Invalid::of_key("width", problem, "make it narrower, or move the emitter inwards");
            self.check_start(emitter.launch(end).0, emitter.radius).map_err(too_wide)
        })
    }

    fn check_totals(&self) -> Result<(), Invalid> {
        if Kind::CHOICES.iter().map(|&(_, kind)| self.count(kind)).sum::<usize>() > MAX_ITEMS {
            let complaint = Complaint::new(format!("the scene passes the limit of {MAX_ITEMS} entries"), "use fewer");
            return Err(Invalid { path: Vec::new(), complaint });
        }
        let fired = self.emitters.iter().map(Emitter::total);
        if let Some(index) = first_past(fired, MAX_MISSILES) {
            let key = if self.emitters[index].volleys > 1 { "volleys" } else { "count" };
            let problem = format!("takes the scene past the limit of {MAX_MISSILES} missiles");
            return Err(Invalid::of_key(key, problem, "lower `count` or `volleys`").within("emitter", Some(index)));
        }
        let sides = self.reflectors.iter().map(|reflector| reflector.primitive().sides());
        if let Some(index) = first_past(sides, MAX_SIDES) {
            let problem = format!("takes the scene past the limit of {MAX_SIDES} sides");
            let has_points = !self.reflectors[index].points().is_empty();
            let (key, remedy) = if has_points { ("points", "simplify the outlines") } else { ("sides", "use circles") };
            return Err(Invalid::of_key(key, problem, remedy).within("reflector", Some(index)));
        }
        Ok(())
    }
}

/// The index of the amount that takes the running total past `max`.
fn first_past(mut amounts: impl Iterator<Item = u64>, max: u64) -> Option<usize> {
    let mut total = 0;
    amounts.position(|amount| {
        total += amount;
        total > max
    })
}

fn first_duplicate<'a>(mut names: impl Iterator<Item = (Kind, usize, &'a str)>) -> Result<(), Invalid> {
    let mut taken = BTreeSet::new();
    let Some((kind, index, name)) = names.find(|&(_, _, name)| !taken.insert(name)) else { return Ok(()) };
    let problem = format!("is {}, a duplicate of another reflector's or zone's", quoted(name));
    let remedy = "give each its own name, so that events tell them apart";
    Err(Invalid::of_key("name", problem, remedy).within(kind.word(), Some(index)))
}

fn check_reflector(reflector: &Reflector) -> Result<(), Invalid> {
    if reflector.name == "arena" {
        return Err(Invalid::of_key("name", "is `arena`, which is what events call the edges", "choose another"));
    }
    let shape = reflector.primitive();
    shape.check().map_err(|(key, fault)| Invalid::of_key(key, fault.problem, fault.remedy))?;
    if shape.shape() != reflector.shape {
        return Err(Invalid::of_key("shape", "has a centre that is not that of its points", "use `with_points`"));
    }
    if reflector.one_way && !shape.is_directed() {
        return Err(Invalid::of_key("one_way", "is only for walls", "remove it"));
    }
    check_design(reflector)?;
    check_path(reflector)?;
    let least_swing = PERIOD.least * reflector.spin.abs() / 2.0;
    if reflector.swing.is_some_and(|swing| swing < least_swing) {
        let problem = format!("would go there and back in less than {} s", PERIOD.least);
        return Err(Invalid::of_key("swing", problem, format!("make it at least {least_swing}, or lower `spin`")));
    }
    let room = shape.max_thickness();
    if reflector.thickness > room {
        let problem = format!("is {}, so the inner face would pass the centre", reflector.thickness);
        return Err(Invalid::of_key("thickness", problem, format!("make it at most {room}")));
    }
    Ok(())
}

fn either(key: &'static str, other: &str) -> Invalid {
    Invalid::of_key(key, format!("cannot go with `{other}`"), "remove one of them")
}

fn check_exit_rules(rules: ExitRules) -> Result<(), Invalid> {
    rules.exit_speed.and(rules.speed_gain).map_or(Ok(()), |_| Err(either("speed_gain", "exit_speed")))
}

fn check_design(reflector: &Reflector) -> Result<(), Invalid> {
    let has_table = !reflector.steer_table.is_empty();
    if (reflector.steer.is_some() || has_table) && reflector.primitive().half_length().is_none() {
        let key = if has_table { "steer_table" } else { "steer" };
        return Err(Invalid::of_key(key, "is only for boxes and walls", "remove it"));
    }
    if reflector.steer.is_some() && has_table {
        return Err(either("steer_table", "steer"));
    }
    check_exit_rules(reflector.exit)
}

fn check_path(reflector: &Reflector) -> Result<(), Invalid> {
    let Some(last) = reflector.path.last() else { return Ok(()) };
    if reflector.velocity != DVec2::ZERO || reflector.spin != 0.0 {
        return Err(either("path", if reflector.spin == 0.0 { "velocity" } else { "spin" }));
    }
    if reflector.period.is_some_and(|period| period < last.time) {
        let problem = "ends before the `path` does";
        return Err(Invalid::of_key("period", problem, format!("make it at least {}", last.time)));
    }
    Ok(())
}

/// Checks each key of a table against its own limit.
fn check_limits(table: &mut impl Keys) -> Result<(), Invalid> {
    let mut checker = Checker(Ok(()));
    table.keys(&mut checker);
    checker.0
}

/// Keeps the first fault.
struct Checker(Result<(), Invalid>);

impl Checker {
    fn note(&mut self, checked: Result<(), Invalid>) {
        if self.0.is_ok() {
            self.0 = checked;
        }
    }
}

impl Visitor for Checker {
    fn key<V: Value>(&mut self, key: Key<V>, value: &mut V) {
        self.note(value.check(key.limit).map_err(|fault| Invalid::of_key(key.name, fault.problem, fault.remedy)));
    }

    fn table<T: Keys>(&mut self, name: &'static str, table: &mut Option<T>, _about: &'static str) {
        self.note(table.iter_mut().try_for_each(check_limits).map_err(|invalid| invalid.within(name, None)));
    }

    fn list<T: Keys>(&mut self, name: &'static str, list: &mut Vec<T>, _about: &'static str) {
        for (index, entry) in list.iter_mut().enumerate() {
            self.note(check_limits(entry).map_err(|invalid| invalid.within(name, Some(index))));
        }
    }
}
