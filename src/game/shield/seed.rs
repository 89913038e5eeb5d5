//! The number that a run's waves follow from.

/// Seeds are below this, to be easy to read out.
pub const SEEDS: u64 = 100_000;

/// Reads a seed that a player has typed or been sent. The error is the remedy.
pub fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed < SEEDS);
    seed.ok_or_else(|| format!("write a whole number from 0 to {}", SEEDS - 1))
}
