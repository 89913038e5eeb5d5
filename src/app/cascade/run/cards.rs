//! What the card says after a missed board, and at the end of a run.

use crate::app::platform;
use crate::app::profile::Profile;
use crate::app::shell::Card;
use crate::app::shell::lettering::grouped;
use crate::draw::palette;
use crate::game::cascade::daily;
use crate::game::cascade::run::{Run, Seed};

/// How a run that has ended stands among the player's others.
#[derive(Clone, Copy, Default)]
pub struct Ending {
    best_before: u64,
    streak: u32,
    is_unsaved: bool,
}

impl Ending {
    /// Saves a run's score.
    pub fn of(run: &Run, profile: &mut Profile) -> Self {
        let today = daily::date_at(platform::now());
        let best_before = profile.update(|progress| progress.runs.record(run.seed(), run.score(), today));
        Self { best_before, streak: profile.progress().runs.streak(today), is_unsaved: !profile.is_saved() }
    }
}

pub fn retries(run: &Run) -> String {
    match run.retries() {
        0 => "No retry left".into(),
        1 => "1 retry left".into(),
        more => format!("{more} retries left"),
    }
}

pub fn miss(run: &Run) -> Card {
    let card = Card::new(format!("{} short", shortfall(run))).note(format!("{}.", retries(run)), palette::TEXT);
    let has_pieces = run.kit().iter().any(|held| held.offer.reach.is_some());
    if has_pieces { card.note("You can move your pieces first.", palette::MUTED) } else { card }
}

pub fn end(run: &Run, Ending { best_before, streak, is_unsaved }: Ending, to_beat: Option<u64>) -> Card {
    let (score, count) = (run.score(), Run::targets().len());
    let (headline, fate) = match run.round().is_won() {
        true => ("You made it", format!("All {count} boards cleared.")),
        false => ("Run over", format!("{} short on board {} of {count}.", shortfall(run), run.stage() + 1)),
    };
    let mut notes = vec![(fate, palette::TEXT)];
    notes.extend(to_beat.map(|theirs| match score.checked_sub(theirs) {
        Some(0) => ("A tie with your friend.".into(), palette::TEXT),
        Some(lead) => (format!("You beat your friend by {}.", grouped(lead)), palette::GOOD),
        None => (format!("Your friend is {} ahead.", grouped(theirs - score)), palette::AMBER),
    }));
    notes.extend((score < best_before).then(|| (format!("Your best is {}.", grouped(best_before)), palette::MUTED)));
    notes.extend((1..=score).contains(&best_before).then(|| ("Your best yet.".into(), palette::GOOD)));
    let has_streak = matches!(run.seed(), Seed::Daily(_)) && streak > 0;
    notes.extend(has_streak.then(|| (format!("{streak}-day streak. There is a new run tomorrow."), palette::AMBER)));
    Card { notes, is_unsaved, link_label: "Copy challenge", ..Card::new(format!("{headline}: {}", grouped(score))) }
}

fn shortfall(run: &Run) -> String {
    grouped(Run::targets()[run.stage()].saturating_sub(run.round().score().points))
}
