//! The rules that have been corrected since a release, for a replay that was recorded before and now differs.

use super::{Play, Replay};

/// The first version of the rules that has each correction, and what is true from then on.
const CORRECTIONS: &[(u32, &str)] = &[
    (2, "placing, changing or removing a watching zone in mid-run restarts no flight"),
    (2, "a change of tick rate neither repeats nor drops a volley"),
    (2, "a reflector whose spin, velocity or period is changed in mid-run carries on from where it stands"),
    (2, "`rapier` notices a missile that crosses a zone between two ticks"),
    (2, "`rapier` sweeps a missile that has become slow since it was fired"),
    (2, "missiles that lie on one another under gravity are held as a heap"),
    (2, "a wedged missile rests, and one that is crushed is removed sooner"),
    (3, "a reflector that is given a new place and a new motion at once is at that place then"),
    (3, "a script is asked at a closed arena's edges too"),
    (3, "a heap keeps momentum, bounces when it is hit hard, and loses a missile only if that has no room"),
    (3, "missiles that meet at one instant collide all at once, whatever their ids"),
    (3, "a missile in a wedge is not removed as `jammed` unless two surfaces close on it"),
];

impl Replay {
    /// For a `play` that differs from it: a sentence on the change of engine, if there has been one, and one for each
    /// rule corrected since. Whether any of them is the cause is not known, and is not claimed.
    pub(crate) fn engine_notes(&self, play: &Play) -> Vec<String> {
        let now = play.model.engine();
        if self.engine == now {
            return Vec::new();
        }
        let mut notes = vec![format!("it was recorded with {}; this is {now}", self.engine.escape_debug())];
        let since = CORRECTIONS.iter().filter(|(rules, _)| rules_of(&self.engine).is_some_and(|then| then < *rules));
        notes.extend(since.map(|(rules, summary)| format!("since rules {rules}, {summary}")));
        if notes.len() > 1 {
            notes.push("if one of these explains it, accept the new result with `carom verify --bless`".into());
        }
        notes
    }
}

/// The version of the rules in an engine line.
pub(super) fn rules_of(engine: &str) -> Option<u32> {
    engine.strip_prefix("carom rules ")?.split(',').next()?.parse().ok()
}
