//! Sound on Linux. ALSA is loaded at run time, so the build needs no system package and the game no device.
#![expect(unsafe_code, reason = "a C library that is loaded at run time cannot be called without it")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use libloading::Library;

use super::SAMPLE_RATE;

/// Samples mixed at a time.
const BLOCK: usize = 256;
const LATENCY_MICROSECONDS: c_uint = 40_000;
/// The silent blocks that follow the last sound, to push it out of the device's buffer.
const TAIL_BLOCKS: u32 = 16;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

pub type Clip = Arc<[f32]>;

/// A channel to the mixing thread, which ends at once if there is no device.
pub struct Speaker(Sender<Voice>);

struct Voice {
    clip: Clip,
    gain: f32,
    played: usize,
}

impl Speaker {
    pub fn open() -> Self {
        let (sender, voices) = channel();
        std::thread::spawn(move || mix(&Device::open()?, &voices));
        Self(sender)
    }

    pub fn load(&self, samples: Vec<f32>) -> Clip {
        samples.into()
    }

    pub fn play(&self, clip: &Clip, gain: f32) {
        // With no device the mixer has ended, so the send fails and the game is silent.
        let _ = self.0.send(Voice { clip: clip.clone(), gain, played: 0 });
    }
}

/// Plays voices as they come, and sleeps between them, until the speaker or the device is gone.
fn mix(device: &Device, incoming: &Receiver<Voice>) -> Option<()> {
    loop {
        let (mut voices, mut silent_blocks) = (vec![incoming.recv().ok()?], 0);
        while silent_blocks < TAIL_BLOCKS {
            voices.extend(incoming.try_iter());
            silent_blocks = if voices.is_empty() { silent_blocks + 1 } else { 0 };
            let mut block = [0.0; BLOCK];
            for voice in &mut voices {
                block.iter_mut().zip(&voice.clip[voice.played..]).for_each(|(sum, sample)| *sum += sample * voice.gain);
                voice.played += BLOCK;
            }
            voices.retain(|voice| voice.played < voice.clip.len());
            device.write(&block.map(|sum: f32| (sum.tanh() * f32::from(i16::MAX)) as i16))?;
        }
    }
}

type Pcm = *mut c_void;
type SetErrorHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;

/// The default playback device. It stays open, and the library loaded, for as long as the program runs.
struct Device {
    pcm: Pcm,
    write: Write,
    recover: Recover,
}

impl Device {
    fn open() -> Option<Self> {
        extern "C" fn say_nothing() {}
        let mut pcm = std::ptr::null_mut();
        // SAFETY: each type is that of the function in alsa/pcm.h or alsa/error.h; the caller of a C function clears
        // its arguments, so the handler may ignore them; and the library is leaked, so its functions stay valid.
        unsafe {
            let alsa = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
            alsa.get::<SetErrorHandler>(b"snd_lib_error_set_handler").ok()?(say_nothing);
            let open = alsa.get::<Open>(b"snd_pcm_open").ok()?;
            let set_params = alsa.get::<SetParams>(b"snd_pcm_set_params").ok()?;
            let (write, recover) = (*alsa.get(b"snd_pcm_writei").ok()?, *alsa.get(b"snd_pcm_recover").ok()?);
            let (channels, resample) = (1, 1);
            let ready = open(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0) == 0
                && set_params(
                    pcm,
                    FORMAT_S16,
                    ACCESS_RW_INTERLEAVED,
                    channels,
                    SAMPLE_RATE,
                    resample,
                    LATENCY_MICROSECONDS,
                ) == 0;
            ready.then_some(Self { pcm, write, recover })
        }
    }

    /// Blocks until the device has room. `None` means that it has gone for good.
    fn write(&self, mut samples: &[i16]) -> Option<()> {
        while !samples.is_empty() {
            // SAFETY: `pcm` is open for one channel of i16, and `samples` holds as many frames as are named.
            let written = unsafe { (self.write)(self.pcm, samples.as_ptr(), samples.len() as c_ulong) };
            match usize::try_from(written) {
                Ok(count) => samples = &samples[count..],
                // The buffer runs dry in every silence. SAFETY: `pcm` is open.
                Err(_) => (unsafe { (self.recover)(self.pcm, written as c_int, 1) } == 0).then_some(())?,
            }
        }
        Some(())
    }
}
