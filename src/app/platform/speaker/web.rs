//! Sound in the browser, through the page's Web Audio context.
#![expect(unsafe_code, reason = "the page's functions are foreign")]

use super::SAMPLE_RATE;

unsafe extern "C" {
    fn carom_play_sound(samples: *const f32, count: usize, sample_rate: u32, gain: f32);
}

pub type Clip = Vec<f32>;

pub struct Speaker;

impl Speaker {
    pub fn open() -> Self {
        Self
    }

    pub fn load(&self, samples: Vec<f32>) -> Clip {
        samples
    }

    pub fn play(&self, clip: &Clip, gain: f32) {
        // SAFETY: the page copies the samples before it returns.
        unsafe { carom_play_sound(clip.as_ptr(), clip.len(), SAMPLE_RATE, gain) }
    }
}
