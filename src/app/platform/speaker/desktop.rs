//! Sound on Windows and macOS, whose audio libraries are part of the system.

use quad_snd::{AudioContext, PlaySoundParams};

use super::SAMPLE_RATE;

pub type Clip = Option<quad_snd::Sound>;

/// Empty where there is no device, for want of which quad-snd would panic.
pub struct Speaker(Option<AudioContext>);

impl Speaker {
    pub fn open() -> Self {
        #[cfg(windows)]
        if !super::windows::has_speaker() {
            return Self(None);
        }
        Self(Some(AudioContext::new()))
    }

    pub fn load(&self, samples: Vec<f32>) -> Clip {
        Some(quad_snd::Sound::load(self.0.as_ref()?, &wav(&samples)))
    }

    pub fn play(&self, clip: &Clip, gain: f32) {
        if let (Some(context), Some(clip)) = (&self.0, clip) {
            clip.play(context, PlaySoundParams { looped: false, volume: gain });
        }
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
