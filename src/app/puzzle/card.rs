//! What a win earns, and what the card says of it.

use super::subject::Subject;
use crate::app::profile::Profile;
use crate::app::shell::Card;
use crate::draw::palette;
use crate::game::puzzle::{Level, Moves, Stars};
use crate::scene::Role;

/// The most that a level earns soon after its solution has been shown.
const SHOWN_STARS: u8 = 2;

/// What a win has earned.
pub struct Award {
    pub moves: Moves,
    /// What each star is for, and whether it was earned.
    feats: Vec<(String, bool)>,
    /// The stars should have been saved, and could not be.
    is_unsaved: bool,
}

impl Award {
    /// Saves the stars.
    pub fn grant(subject: &Subject, stars: Stars, moves: &Moves, profile: &mut Profile) -> Self {
        let is_capped = stars.count() > SHOWN_STARS && subject.key().is_some_and(|key| profile.was_solution_shown(key));
        let mut feats = feats(&subject.level, stars);
        if is_capped {
            feats[usize::from(SHOWN_STARS)] = ("Unaided".into(), false);
        }
        if let Some(key) = subject.key() {
            profile.update(|progress| progress.record_win(key, if is_capped { SHOWN_STARS } else { stars.count() }));
        }
        Self { moves: moves.clone(), feats, is_unsaved: subject.key().is_some() && !profile.is_saved() }
    }

    pub fn card(&self) -> Card {
        let title = if self.feats.iter().all(|(_, is_earned)| *is_earned) { "Perfect" } else { "Solved" };
        Card { stars: self.feats.clone(), is_unsaved: self.is_unsaved, link_label: "Share shot", ..Card::new(title) }
    }
}

/// With the stars that it earned its player, if it wins.
pub fn of_a_shared_shot(level: &Level, stars: Option<Stars>) -> Card {
    let card = Card::new("A shared shot");
    match stars {
        None => card.note("It does not win this level.", palette::BAD),
        Some(stars) => {
            let dare = if stars.count() == Stars::MAX { "Can you match it?" } else { "Can you do better?" };
            Card { stars: feats(level, stars), ..card }.note(dare, palette::MUTED)
        }
    }
}

fn feats(level: &Level, stars: Stars) -> Vec<(String, bool)> {
    let third = if level.zones_with(Role::Gem) == 0 { "No waste" } else { "Gem" };
    vec![("Target".into(), true), (format!("Par {}", level.goal().par), stars.par), (third.into(), stars.gems)]
}
