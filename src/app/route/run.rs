//! The ways in to a run of Cascade.

use crate::app::platform;
use crate::app::shell::latest_kept;
use crate::diagnostic::Diagnostic;
use crate::game::cascade::daily;
use crate::game::cascade::run::{Record, Run, Seed};
use crate::link::{Link, bad_field};

/// What the names of kept runs start with.
const DAILY: &str = "daily-run-";
const FREE: &str = "free-run-";
/// A new run's number is below this, so that it is easy to pass on.
const SEEDS: f64 = 1e6;

#[derive(Clone)]
pub(crate) struct RunRoute {
    pub seed: Seed,
    /// A friend's run of the same seed.
    pub challenge: Option<Record>,
}

/// What the menu says of a kept run, which it need not play again to know.
#[derive(Clone, Copy)]
pub(crate) struct KeptRun {
    pub seed: Seed,
    pub cleared: usize,
    pub is_over: bool,
}

impl RunRoute {
    pub fn of(seed: Seed) -> Self {
        Self { seed, challenge: None }
    }

    pub fn today() -> Self {
        Self::of(Seed::Daily(daily::date_at(platform::now())))
    }

    pub fn fresh() -> Self {
        Self::of(Seed::Free((1000.0 * platform::now() % SEEDS) as u32))
    }

    /// `None` if the link is not to a run.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let seed = match link.get(Record::SUBJECT).filter(|_| link.subject() == Record::SUBJECT)? {
            "" => Ok(Self::today().seed),
            seed => seed.parse().map_err(|remedy| bad_field(Record::SUBJECT, remedy)),
        };
        Some(seed.and_then(|seed| Ok(Self { seed, challenge: Record::in_link(link, seed)? })))
    }

    pub fn link(&self) -> Link {
        self.challenge.as_ref().map_or_else(|| self.seed.link(), Record::link)
    }

    /// That of its tile in the menu.
    pub fn title(&self) -> String {
        match self.seed {
            seed if seed == Self::today().seed => "Today's run".into(),
            Seed::Daily(date) => format!("Run of {date}"),
            Seed::Free(_) => "Free run".into(),
        }
    }

    pub fn round_name(&self) -> String {
        format!("{}{}", if matches!(self.seed, Seed::Daily(_)) { DAILY } else { FREE }, self.seed)
    }

    /// The boards that a run has won, whether it is over, and its link.
    pub fn kept_text(run: &Run) -> String {
        format!("{} {} {}", run.cleared(), run.is_over(), Record::of(run).link().address(""))
    }

    pub fn kept_record(&self, text: &str) -> Option<Record> {
        Record::in_link(&Link::parse(text)?, self.seed).ok()?
    }
}

impl KeptRun {
    /// Today's run, the daily run that was last played, and the free one.
    pub fn latest() -> [Option<Self>; 3] {
        [&RunRoute::today().round_name(), DAILY, FREE].map(|prefix| {
            let (_, text) = latest_kept(prefix)?;
            let mut words = text.split(' ');
            let (cleared, is_over) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
            Some(Self { seed: Link::parse(&text)?.get(Record::SUBJECT)?.parse().ok()?, cleared, is_over })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(address: &str) -> Option<Result<RunRoute, Diagnostic>> {
        RunRoute::from_link(&Link::parse(address).unwrap())
    }

    #[test]
    fn a_link_gives_a_seed_and_perhaps_a_challenge() {
        for address in ["#run=2030-01-31", "#run=7", "#run=7&score=120&moves=AA"] {
            assert_eq!(opened(address).unwrap().unwrap().link().address(""), address);
        }
        assert!(matches!(opened("#run").unwrap().unwrap().seed, Seed::Daily(_)));
        assert!(opened("#heart&run=7").is_none());
    }

    #[test]
    fn a_bad_seed_or_half_a_challenge_is_an_error_that_names_its_field() {
        let cases =
            [("#run=2030-02-30", "`run`"), ("#run=7&score=120", "`moves`"), ("#run=7&score=-1&moves=AA", "`score`")];
        for (address, field) in cases {
            assert!(opened(address).unwrap().err().unwrap().to_string().contains(field), "{address}");
        }
    }
}
