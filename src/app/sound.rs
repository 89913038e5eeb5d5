//! Synthesised sound. Where there is no device, the game plays silently.

mod synth;

use std::collections::HashMap;

use self::synth::Tune;
use super::platform::speaker::{Clip, Speaker};
use crate::game::Cue;

/// Plays cues. The device is opened at the first sound, and each tune is made the first time that it is needed.
#[derive(Default)]
pub struct Sound {
    speaker: Option<Speaker>,
    clips: HashMap<Tune, Clip>,
}

impl Sound {
    /// `volume` is from 0 to 100. Like cues that come together sound once, so that a volley is no louder than a shot.
    pub fn play(&mut self, cues: &[Cue], volume: u8) {
        if volume == 0 {
            return;
        }
        let mut tunes: Vec<Tune> = cues.iter().map(|cue| Tune::of(cue.kind)).collect();
        tunes.sort_unstable();
        tunes.dedup();
        // Squared, because loudness is heard on a logarithmic scale.
        let share = f32::from(volume.min(100)) / 100.0;
        for tune in tunes {
            let speaker = self.speaker.get_or_insert_with(Speaker::open);
            let clip = self.clips.entry(tune).or_insert_with(|| speaker.load(tune.samples()));
            speaker.play(clip, share * share);
        }
    }
}
