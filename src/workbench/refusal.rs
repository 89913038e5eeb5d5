//! Why a command was not carried out, in words for someone who has never seen a scene's file.

use crate::editor::ItemIndex;
use crate::model::ModelSpec;
use crate::scene::{Choice, Invalid, Kind, Scene};
use crate::sim::SimulationError;

/// Why a command was not carried out. It has then changed nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    #[error("That piece is deleted later in the play.")]
    Deleted,
    #[error("A shot must start inside the arena.")]
    OutsideArena,
    #[error("{0} cannot fly this many missiles in a window: try `carom run`.")]
    TooManyMissiles(ModelSpec),
    #[error("A log cannot follow a shot or an edit. Choose a model first, to play its scene.")]
    PinnedLog,
    #[error("There is no unsaved work to restore.")]
    NothingToRestore,
}

impl Refusal {
    /// `invalid` as a sentence about `owner`, such as “hub” or "this emitter".
    pub fn of(invalid: &Invalid, owner: &str) -> Self {
        let (problem, remedy) = (&invalid.complaint.problem, &invalid.complaint.remedy);
        let problem = match problem.strip_prefix('`').and_then(|rest| rest.split_once("` ")) {
            // Either of the two may be the one that is blamed.
            Some(("name", predicate)) if let Some((is_name, _)) = predicate.rsplit_once(", a duplicate") => {
                format!("there {} already", is_name.replacen("is", "is a piece called", 1))
            }
            Some((key, predicate)) => format!("the {} of {owner} {}", label(key), would(predicate)),
            None => problem.clone(),
        };
        // A range that runs to a billion helps nobody, and the problem has named the end that matters.
        let remedy = if remedy.starts_with("use a number from") { String::new() } else { in_plain_words(remedy) };
        let problem = problem.replace("at least 1e-9", "more than 0").replace("at least 1e-18", "more than 0");
        Self::Invalid(format!("{} {remedy}", in_plain_words(&problem)).trim_end().into())
    }

    /// Why an edit to `scene` failed.
    pub(super) fn of_edit(error: SimulationError, scene: &Scene) -> Self {
        let SimulationError::Invalid(invalid) = &error else { return error.into() };
        let text = invalid.to_string();
        let entry = text.split_once(": ").and_then(|(entry, _)| entry.split_once(' '));
        let Some((list, index)) = entry.and_then(|(list, index)| Some((list, index.parse().ok()?))) else {
            return Self::of(invalid, "the scene");
        };
        let kind = Kind::CHOICES.iter().find(|(word, _)| *word == list).map(|&(_, kind)| kind);
        let owner = match kind.map(|kind| ItemIndex { kind, index }.get(scene)) {
            None if list == "expect" => "this expectation".into(),
            None => format!("this {list}"),
            Some(None) => format!("the new {list}"),
            Some(Some(item)) => item.name().map_or(format!("the {list}"), |name| format!("“{name}”")),
        };
        Self::of(invalid, &owner)
    }
}

/// A key as the inspector labels it.
fn label(key: &str) -> String {
    match key {
        "center" => "centre".into(),
        "points" => "outline".into(),
        "at_least" => "lower bound".into(),
        "at_most" => "upper bound".into(),
        _ => key.replace('_', " "),
    }
}

/// What "is 9" or "puts it outside" would be, had the edit been made.
fn would(predicate: &str) -> String {
    match predicate.split_once(' ') {
        Some(("is", rest)) => format!("would be {rest}"),
        Some(("has", rest)) => format!("would have {rest}"),
        Some((verb, rest)) if verb.ends_with('s') => format!("would {} {rest}", &verb[..verb.len() - 1]),
        _ => predicate.into(),
    }
}

/// A clause of a file's error as a sentence, with quotes for its backticks.
pub(crate) fn in_plain_words(clause: &str) -> String {
    let quoted = |(index, part): (usize, &str)| if index % 2 == 1 { format!("“{part}”") } else { part.into() };
    let text: String = clause.trim_end_matches('.').split('`').enumerate().map(quoted).collect();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
