//! Sound on Windows and macOS, whose audio libraries are part of the system.

use quad_snd::{AudioContext, PlaySoundParams};

use super::synth::SAMPLE_RATE;

pub type Clip = quad_snd::Sound;

pub struct Speaker(AudioContext);

impl Speaker {
    pub fn open() -> Self {
        Self(AudioContext::new())
    }

    pub fn load(&self, samples: Vec<f32>) -> Clip {
        Clip::load(&self.0, &wav(&samples))
    }

    pub fn play(&self, clip: &Clip, gain: f32) {
        clip.play(&self.0, PlaySoundParams { looped: false, volume: gain });
    }
}

/// A WAV file of one channel of 16-bit samples.
fn wav(samples: &[f32]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let (pcm_mono, frame_bytes_and_bits) = ([1, 0, 1, 0], [2, 0, 16, 0]);
    let format = [pcm_mono, SAMPLE_RATE.to_le_bytes(), (2 * SAMPLE_RATE).to_le_bytes(), frame_bytes_and_bits].concat();
    let data: Vec<u8> =
        samples.iter().flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()).collect();
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &format), chunk(b"data", &data)].concat())
}
