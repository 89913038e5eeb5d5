//! The best run, in storage.

use std::io;

use miniz_oxide::deflate::CompressionLevel;

use crate::app::platform;
use crate::app::profile::Profile;
use crate::app::shell::Fault;
use crate::game::shield::{Arcade, Rerun};
use crate::link::{pack, unpack};
use crate::replay::Replay;

/// Its packed inputs; and its replay, which is some thousand times as large, and is all that carom once kept.
const INPUTS: &str = "best-shield-run";
const REPLAY: &str = "best-shield-run.replay";
const MAX_INPUT_BYTES: usize = 16 << 20;

/// Where there are files the replay is written too, for `carom verify`.
pub fn store(arcade: &Arcade) -> io::Result<()> {
    platform::forget(REPLAY)?;
    platform::store(INPUTS, &pack(&arcade.inputs(), CompressionLevel::BestCompression))?;
    if let Some(Ok(replay)) = platform::HAS_FILES.then(|| arcade.timeline().replay()) {
        // The run can be watched without it.
        let _ = platform::store(REPLAY, &replay.to_string());
    }
    Ok(())
}

/// The run that made the highest score, at its start. An older one may be stored, if there was no room for that.
pub fn load() -> Result<(Rerun, Arcade), Fault> {
    let best = Profile::default().progress().high_scores().first().map(|run| (run.points, run.seed));
    for read in [of_inputs, of_replay] {
        let Some((rerun, start)) = read()? else { continue };
        let end = rerun.finish(start)?;
        if Some((end.score.points, end.seed)) == best {
            return Ok((rerun, end.restarted()?));
        }
    }
    Err("it has not been kept on this device".into())
}

fn of_inputs() -> Result<Option<(Rerun, Arcade)>, Fault> {
    let inputs = platform::load(INPUTS)?.and_then(|packed| unpack(&packed, MAX_INPUT_BYTES));
    Ok(inputs.map(|inputs| Rerun::of_inputs(&inputs)).transpose()?)
}

fn of_replay() -> Result<Option<(Rerun, Arcade)>, Fault> {
    let Some(text) = platform::load(REPLAY)? else { return Ok(None) };
    let replay = Replay::from_text(&text, REPLAY).map_err(|why| format!("{REPLAY}: {}", why.problem()))?;
    Ok(Some(Rerun::of_replay(replay.play)?))
}
