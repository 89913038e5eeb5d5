//! What the card says at the end of a round.

use crate::app::board_picture::MARKED;
use crate::app::shell::Card;
use crate::app::shell::lettering::grouped;
use crate::draw::palette;
use crate::game::cascade::{Round, Stars};

pub struct Outcome {
    /// The best score before this one.
    pub best: Option<u64>,
    pub is_unsaved: bool,
}

impl Outcome {
    pub fn card(&self, round: &Round) -> Card {
        round.stars().map_or_else(|| loss(round), |stars| self.win(round, stars))
    }

    fn win(&self, round: &Round, stars: Stars) -> Card {
        let (points, spare) = (round.score().points, round.balls_left());
        let headline = if self.best.is_some_and(|best| points > best) { "New best" } else { "Cleared" };
        let stars = vec![
            ("Orange pegs".into(), true),
            (format!("{} balls left", Stars::SPARE_BALLS), stars.thrifty),
            (format!("{} points", grouped(round.board().table().score.into())), stars.high_scoring),
        ];
        let mut facts = vec![format!("Longest chain {}", round.score().longest_chain)];
        facts.extend(
            (spare > 0)
                .then(|| format!("spare balls +{}", grouped(round.board().rules().spare_ball() * u64::from(spare)))),
        );
        facts.extend(self.best.filter(|&best| best >= points).map(|best| format!("best {}", grouped(best))));
        Card { stars, is_unsaved: self.is_unsaved, ..Card::new(format!("{headline}: {}", grouped(points))) }
            .note(facts.join(", "), palette::MUTED)
    }
}

fn loss(round: &Round) -> Card {
    let left = round.marked_left();
    Card::new(if left <= 2 { "So close" } else { "Out of balls" })
        .note(format!("{left} orange {} left", if left == 1 { "peg" } else { "pegs" }), MARKED)
}
