//! What the bots' runs say of how fair the game is.

use std::fmt;

use serde::Serialize;

use super::bot::Played;
use super::{Offer, Phase, Run};

#[derive(Serialize)]
pub struct Balance {
    /// How many each bot played.
    runs: usize,
    careful: Results,
    random: Results,
    offers: Vec<Standing>,
}

#[derive(Serialize)]
struct Results {
    finished: usize,
    /// For each board, the runs that won it.
    cleared: Vec<usize>,
    median_score: u64,
    /// Of the finished runs.
    median_balls: Option<u64>,
    median_seconds: Option<u64>,
}

/// How an offer fared with the careful bot.
#[derive(Serialize)]
struct Standing {
    name: &'static str,
    offered: usize,
    best: usize,
}

impl Balance {
    /// Both bots have played the same seeds.
    pub fn of(careful: &[Played], random: &[Played]) -> Self {
        let choices = || careful.iter().flat_map(|played| &played.choices);
        let standing = |offer: &'static Offer| Standing {
            name: &offer.name,
            offered: choices().filter(|(offers, _)| offers.iter().any(|it| it.name == offer.name)).count(),
            best: choices().filter(|(offers, taken)| offers[*taken].name == offer.name).count(),
        };
        let offers = Offer::all().iter().map(standing).collect();
        Self { runs: careful.len(), careful: Results::of(careful), random: Results::of(random), offers }
    }
}

impl Results {
    fn of(played: &[Played]) -> Self {
        let runs = || played.iter().map(|played| &played.run);
        let finished = || runs().filter(|run| run.phase() == Phase::Finished);
        Self {
            finished: finished().count(),
            cleared: (0..Run::targets().len())
                .map(|stage| runs().filter(|run| run.cleared() > stage).count())
                .collect(),
            median_score: median(runs().map(Run::score)).unwrap_or(0),
            median_balls: median(finished().map(Run::balls_dropped)),
            median_seconds: median(finished().map(|run| run.seconds() as u64)),
        }
    }
}

fn median(values: impl Iterator<Item = u64>) -> Option<u64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

impl fmt::Display for Balance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        writeln!(out, "chooser  finished  median score  balls  minutes  runs that won each board")?;
        for (name, results) in [("careful", &self.careful), ("random", &self.random)] {
            let (share, score) = (percent(results.finished, self.runs), results.median_score);
            let balls = results.median_balls.map_or("-".into(), |balls| balls.to_string());
            let minutes = results.median_seconds.map_or("-".into(), |seconds| format!("{:.1}", seconds as f64 / 60.0));
            let cleared = Vec::from_iter(results.cleared.iter().map(usize::to_string)).join(" ");
            writeln!(out, "{name:7}  {share:7.1}%  {score:12}  {balls:>5}  {minutes:>7}  {cleared}")?;
        }
        writeln!(out, "\n{} runs each. Balls and minutes of play are medians of the finished ones.", self.runs)?;
        if self.random.finished > 0 {
            let ratio = self.careful.finished as f64 / self.random.finished as f64;
            writeln!(out, "The careful bot finishes {ratio:.1} times as often.")?;
        }
        writeln!(out, "\n{:14}  offered  best of three", "offer")?;
        for &Standing { name, offered, best } in &self.offers {
            writeln!(out, "{name:14}  {offered:7}  {:12.0}%", percent(best, offered))?;
        }
        Ok(())
    }
}
