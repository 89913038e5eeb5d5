//! The game engines whose triggers have a known timing, and what a game can do about it in each.

use std::str::FromStr;

use super::Habit;
use crate::model::{Family, ModelSpec};

/// When a trigger's rule runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// At the end of the tick in which the overlap begins.
    Prompt,
    /// A tick after that.
    Late,
}

impl Timing {
    /// How a user finds out which of the two their game has.
    pub const TEST: &str = "\
        To tell which timing is yours, name your engine with --engine, or fire a slow shot at a shield and print its \
        depth in your callback. If that is always under one tick's travel, yours is trigger; if it is from one to two \
        ticks', trigger+late.";

    /// `None` for a model that is no trigger.
    pub fn of(model: &ModelSpec) -> Option<Self> {
        let is_late = has_switch(model, "late");
        (Habit::of(model) == Some(Habit::Trigger)).then_some(if is_late { Self::Late } else { Self::Prompt })
    }

    /// `model` with this timing, if it is a trigger. One that is late already stays so.
    pub fn applied_to(self, model: ModelSpec) -> ModelSpec {
        if self == Self::Late { model.clone().with("late").unwrap_or(model) } else { model }
    }
}

fn has_switch(model: &ModelSpec, switch: &str) -> bool {
    model.clone().with(switch).is_ok_and(|switched| switched == *model)
}

/// One way in which a game hears of an overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Engine {
    /// What `--engine` calls it.
    pub name: &'static str,
    pub title: &'static str,
    /// Where the game's rule runs.
    pub callback: &'static str,
    pub timing: Timing,
    pub tick_rate: f64,
    /// Why the rule cannot move the missile, if it cannot.
    pub forbids_moving: Option<&'static str>,
    /// How to test more often.
    substeps: &'static str,
    /// Its own way to sweep a fast missile.
    swept: &'static str,
}

impl Engine {
    pub const ALL: [Self; 8] = {
        const GODOT: Engine = Engine {
            name: "godot",
            title: "Godot, with a body for a bullet",
            callback: "an Area2D's body_entered",
            timing: Timing::Late,
            tick_rate: 60.0,
            forbids_moving: Some("Godot can overwrite a RigidBody2D's position"),
            substeps: "multiply the project's physics ticks per second",
            swept: "move_and_collide against a solid shield",
        };
        const BOX2D: Engine = Engine {
            name: "box2d",
            title: "Box2D 2.x or 3.1",
            callback: "BeginContact in 2.x, or the sensor events of 3.1",
            timing: Timing::Prompt,
            tick_rate: 60.0,
            forbids_moving: Some("Box2D 2.x refuses a move inside its callback"),
            substeps: "step the world more often, with a shorter step",
            swept: "a solid shield with restitution 1",
        };
        const FREE: Engine = Engine { forbids_moving: None, ..BOX2D };
        const SWEPT_BY_HAND: &str = "a segment query along the tick's move";
        [
            Self {
                name: "unity",
                title: "Unity",
                callback: "OnTriggerEnter2D",
                tick_rate: 50.0,
                substeps: "divide Time.fixedDeltaTime",
                swept: "Physics2D.CircleCast",
                ..FREE
            },
            GODOT,
            Self {
                name: "godot-area",
                title: "Godot, with an Area2D for a bullet",
                callback: "area_entered, on a bullet that a script moves",
                timing: Timing::Prompt,
                forbids_moving: None,
                ..GODOT
            },
            BOX2D,
            Self {
                name: "box2d-queued",
                title: "Box2D 2.x with a queue, or 3.0",
                callback: "contacts handled after Step in 2.x, or the sensor events of 3.0",
                timing: Timing::Late,
                ..FREE
            },
            Self {
                name: "rapier",
                title: "Rapier",
                callback: "a sensor's collision event",
                timing: Timing::Late,
                swept: "a solid shield, with CCD on the bullet",
                ..FREE
            },
            Self {
                name: "chipmunk",
                title: "Chipmunk or pymunk",
                callback: "the begin callback",
                swept: SWEPT_BY_HAND,
                ..FREE
            },
            Self { name: "matter", title: "matter-js", callback: "collisionStart", swept: SWEPT_BY_HAND, ..FREE },
        ]
    };

    /// For an engine that is none of those, with each timing.
    pub const OTHERS: [Self; 2] = {
        const OTHER: Engine = Engine {
            name: "other",
            title: "Another, such as Phaser or GameMaker",
            callback: "its overlap callback",
            timing: Timing::Prompt,
            tick_rate: 60.0,
            forbids_moving: None,
            substeps: "move and test several times in each frame",
            swept: "its own shape cast, if it has one",
        };
        [OTHER, Self { name: "other-late", title: "Another, that reports a tick late", timing: Timing::Late, ..OTHER }]
    };

    /// The doubling rule with no remedy, as this engine runs it.
    pub fn plain_rule(self) -> ModelSpec {
        self.timing.applied_to(ModelSpec::TRIGGER)
    }

    /// Whether a game in this engine can do what `model` does.
    pub fn allows(self, model: &ModelSpec) -> bool {
        match Timing::of(model) {
            Some(timing) => timing == self.timing && !(self.forbids_moving.is_some() && has_switch(model, "rewind")),
            None => model.describe().family != Family::Engine || self.name == "rapier",
        }
    }

    /// The switches that cure the angle and the misses here, alone and together.
    pub fn remedies(self) -> Vec<ModelSpec> {
        let angle = if self.forbids_moving.is_some() { "normal" } else { "rewind" };
        let switches: [&[&str]; 5] = [&["approach"], &["normal"], &[angle], &["substeps=4"], &[angle, "substeps=4"]];
        let remedied = |switches: &[&str]| switches.iter().try_fold(self.plain_rule(), |model, it| model.with(it)).ok();
        let mut models: Vec<_> = switches.into_iter().filter_map(remedied).collect();
        models.dedup();
        models
    }
}

/// What it takes to adopt `model`, a sentence for each part of it.
pub(crate) fn how_to_adopt(model: &ModelSpec, engine: Option<Engine>) -> Vec<String> {
    let own_way = engine.map(|engine| format!(" Or use {}.", engine.swept)).unwrap_or_default();
    let more_often = engine.map_or("test more often", |engine| engine.substeps);
    [
        (has_switch(model, "approach"), "+approach: bounce only while approaching.".into()),
        (has_switch(model, "once"), "+once: of all that it overlaps, bounce only off the deepest.".into()),
        (has_switch(model, "normal"), "+normal: take the normal from where the path met the surface.".into()),
        (has_switch(model, "rewind"), "+rewind: move the missile back to the surface, and reflect it there.".into()),
        (Habit::of(model).is_some() && model.describe().effort.0 > 1, format!("+substeps=N: {more_often}.")),
        (
            model.describe().family == Family::Exact,
            format!("swept: copy the test from the lab, or from examples/swept/.{own_way}"),
        ),
    ]
    .into_iter()
    .filter_map(|(applies, sentence)| applies.then_some(sentence))
    .collect()
}

impl Habit {
    /// [`how_to_adopt`], for a game that has this habit.
    pub fn how_to_adopt(self, model: &ModelSpec, engine: Option<Engine>) -> Vec<String> {
        let own = self.way_to_exact().filter(|_| model.describe().family == Family::Exact);
        own.map_or_else(|| how_to_adopt(model, engine), |way| vec![format!("swept: {way}.")])
    }
}

impl FromStr for Engine {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found =
            Self::ALL.into_iter().chain(Self::OTHERS).find(|engine| engine.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let (known, test) = (Self::ALL.map(|engine| engine.name).join(", "), Habit::TEST);
            format!("use one of {known}. For any other, such as Phaser or GameMaker, {test}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_that_forbids_a_move_is_offered_none() {
        let remedies = |name: &str| Vec::from_iter(name.parse::<Engine>().unwrap().remedies());
        assert!(remedies("godot").iter().all(|model| has_switch(model, "late") && !has_switch(model, "rewind")));
        assert!(remedies("godot-area").iter().any(|model| has_switch(model, "rewind")));
        assert!(Engine::ALL.iter().all(|engine| engine.remedies().iter().all(|model| engine.allows(model))));
    }
}
