//! Every sound, as a few decaying notes.

use std::f64::consts::TAU;

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::app::platform::SAMPLE_RATE;
use crate::game::CueKind;

/// A chain of bounces climbs this major pentatonic scale, given in semitones, so that any run of them is in tune.
const SCALE: [u8; 11] = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21, 24];
/// A chain of pegs is longer, so it climbs a major scale from an octave lower, for this many notes.
const MAJOR: [i8; 7] = [0, 2, 4, 5, 7, 9, 11];
const LONGEST_CLIMB: u32 = 22;
/// The pitch of semitone 0: the C above middle C.
const ROOT_HERTZ: f64 = 523.25;
/// A note takes this many seconds to swell, so that it does not click.
const ATTACK: f64 = 0.003;

/// A sound that the game can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tune {
    Shot,
    Bounce { semitones: u8 },
    Fizzle,
    Burn,
    Gem,
    Target,
    Fanfare,
    Lament,
    Shield,
    Parry,
    PerfectParry,
    Explosion,
    Hurt,
    Alarm,
    Thud,
    Crunch,
    Pop { semitones: i8, marked: bool },
    Knock,
    Boing,
    Charge,
    Zap,
    Whirl,
    Drumroll,
}

#[derive(Clone, Copy)]
struct Note {
    start: f64,
    seconds: f64,
    /// Its pitch at its start and at its end, in semitones from the root.
    glide: (f64, f64),
    gain: f64,
    /// The share of it that is hiss.
    noise: f64,
}

impl Note {
    fn bell(semitones: f64, seconds: f64) -> Self {
        Self { start: 0.0, seconds, glide: (semitones, semitones), gain: 0.3, noise: 0.0 }
    }

    fn swoop(from: f64, to: f64, seconds: f64, gain: f64, noise: f64) -> Self {
        Self { start: 0.0, seconds, glide: (from, to), gain, noise }
    }

    fn arpeggio(semitones: &[f64], gap: f64, seconds: f64) -> Vec<Self> {
        let note = |(&pitch, place)| Self { start: gap * f64::from(place), gain: 0.2, ..Self::bell(pitch, seconds) };
        semitones.iter().zip(0u8..).map(note).collect()
    }

    fn add_to(self, samples: &mut Vec<f32>) {
        let rate = f64::from(SAMPLE_RATE);
        let (first, count) = ((self.start * rate) as usize, (self.seconds * rate) as usize);
        samples.resize(samples.len().max(first + count), 0.0);
        let (mut phase, mut hiss, mut random) = (0.0, 0.0, Pcg32::seed_from_u64(0));
        for (index, sample) in samples[first..first + count].iter_mut().enumerate() {
            let progress = index as f64 / count as f64;
            let hertz = ROOT_HERTZ * libm::exp2((self.glide.0 + (self.glide.1 - self.glide.0) * progress) / 12.0);
            phase += TAU * hertz / rate;
            // Filtered by the pitch, so that a low note rumbles and a high one fizzes.
            let white = f64::from(random.next_u32() as i32) / f64::from(i32::MAX);
            hiss += (white - hiss) * (3.0 * TAU * hertz / rate).min(1.0);
            let left = 1.0 - progress;
            let tone = 0.8 * libm::sin(phase) + 0.2 * left * libm::sin(2.0 * phase);
            let envelope = (progress * self.seconds / ATTACK).min(1.0) * left * left * left;
            *sample += (self.gain * envelope * (tone * (1.0 - self.noise) + 2.0 * hiss * self.noise)) as f32;
        }
    }
}

impl Tune {
    pub fn of(cue: CueKind) -> Self {
        match cue {
            CueKind::Fired => Self::Shot,
            CueKind::Bounced { chain } => Self::Bounce { semitones: SCALE[(chain as usize).clamp(1, SCALE.len()) - 1] },
            CueKind::Spent => Self::Fizzle,
            CueKind::Burnt | CueKind::Scored { destroyed: false, .. } => Self::Burn,
            CueKind::Gem | CueKind::Trick => Self::Gem,
            CueKind::Target => Self::Target,
            CueKind::Won => Self::Fanfare,
            CueKind::Lost => Self::Lament,
            CueKind::ShieldRaised => Self::Shield,
            CueKind::Parried { perfect: false } => Self::Parry,
            CueKind::Parried { perfect: true } => Self::PerfectParry,
            CueKind::Scored { destroyed: true, .. } => Self::Explosion,
            CueKind::Hurt => Self::Hurt,
            CueKind::WaveStarted => Self::Alarm,
            CueKind::Blocked => Self::Thud,
            CueKind::Broke => Self::Crunch,
            CueKind::Popped { chain, marked } => {
                let step = chain.clamp(1, LONGEST_CLIMB) as usize - 1;
                Self::Pop { semitones: (12 * (step / MAJOR.len()) as i8) + MAJOR[step % MAJOR.len()] - 12, marked }
            }
            CueKind::Knocked => Self::Knock,
            CueKind::Bumped => Self::Boing,
            CueKind::Charged => Self::Charge,
            CueKind::BoltFired => Self::Zap,
            CueKind::Orbiting => Self::Whirl,
            CueKind::Suspense => Self::Drumroll,
        }
    }

    /// Its waveform, between -1 and 1.
    pub fn samples(self) -> Vec<f32> {
        let mut samples = Vec::new();
        self.notes().into_iter().for_each(|note| note.add_to(&mut samples));
        samples
    }

    fn notes(self) -> Vec<Note> {
        match self {
            Self::Shot => vec![Note::swoop(-2.0, -22.0, 0.14, 0.25, 0.25)],
            Self::Bounce { semitones } => vec![Note::bell(semitones.into(), 0.3)],
            Self::Fizzle => vec![Note::swoop(-10.0, -20.0, 0.12, 0.1, 0.6)],
            Self::Burn => vec![Note::swoop(0.0, -24.0, 0.3, 0.3, 0.85)],
            Self::Gem => Note::arpeggio(&[19.0, 24.0, 28.0], 0.045, 0.35),
            Self::Target => Note::arpeggio(&[0.0, 7.0, 12.0], 0.02, 0.5),
            Self::Fanfare => Note::arpeggio(&[-12.0, 0.0, 4.0, 7.0, 12.0, 16.0], 0.11, 0.9),
            Self::Lament => Note::arpeggio(&[-8.0, -12.0, -15.0], 0.15, 0.5),
            Self::Shield => vec![Note::swoop(-17.0, -3.0, 0.16, 0.18, 0.4)],
            Self::Parry => vec![Note::bell(7.0, 0.25)],
            Self::PerfectParry => Note::arpeggio(&[12.0, 19.0, 24.0], 0.015, 0.5),
            Self::Explosion => vec![Note::swoop(-14.0, -40.0, 0.55, 0.6, 0.7), Note::bell(12.0, 0.3)],
            Self::Hurt => vec![Note::swoop(-18.0, -38.0, 0.5, 0.65, 0.3)],
            Self::Alarm => Note::arpeggio(&[-12.0, -5.0, 0.0], 0.12, 0.4),
            Self::Thud => vec![Note::swoop(-22.0, -32.0, 0.14, 0.35, 0.3)],
            Self::Crunch => vec![Note::swoop(6.0, -14.0, 0.2, 0.3, 0.9), Note::swoop(-20.0, -30.0, 0.1, 0.2, 0.2)],
            Self::Pop { semitones, marked: false } => vec![Note { gain: 0.2, ..Note::bell(semitones.into(), 0.28) }],
            Self::Pop { semitones, marked: true } => {
                Note::arpeggio(&[0.0, 7.0, 12.0].map(|above| f64::from(semitones) + above), 0.025, 0.45)
            }
            Self::Knock => vec![Note::swoop(-14.0, -20.0, 0.06, 0.16, 0.3)],
            Self::Boing => vec![Note::swoop(-22.0, -3.0, 0.16, 0.3, 0.0)],
            Self::Charge => Note::arpeggio(&[0.0, 4.0, 7.0, 12.0, 16.0, 19.0], 0.04, 0.25),
            Self::Zap => vec![Note::swoop(28.0, -20.0, 0.5, 0.3, 0.45), Note::swoop(-20.0, -36.0, 0.7, 0.35, 0.8)],
            Self::Whirl => Note::arpeggio(&[-5.0, 0.0, -3.0, 2.0, 0.0, 4.0, 2.0, 7.0], 0.11, 0.16),
            Self::Drumroll => {
                let beat =
                    |nth: f64| Note { start: 0.05 * nth, ..Note::swoop(-12.0, -18.0, 0.09, 0.1 + 0.01 * nth, 0.75) };
                (0..18).map(f64::from).map(beat).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the upward zero crossings in its first fifth of a second.
    fn pitch(cue: CueKind) -> f64 {
        let samples = Tune::of(cue).samples();
        let heard = samples[..SAMPLE_RATE as usize / 5].windows(2);
        heard.filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count() as f64 * 5.0
    }

    #[test]
    fn a_chain_of_bounces_climbs_two_octaves_from_c5_and_stays_there() {
        let hertz = |chain| pitch(CueKind::Bounced { chain });
        assert!((1..11).all(|chain| hertz(chain + 1) > hertz(chain)));
        assert!((hertz(1) - 523.25).abs() <= 5.0 && (hertz(11) - 2093.0).abs() <= 5.0);
        assert_eq!(hertz(1000), hertz(11));
    }

    #[test]
    fn a_chain_of_pegs_climbs_three_octaves_from_middle_c() {
        let hertz = |chain| pitch(CueKind::Popped { chain, marked: false });
        assert!((1..22).all(|chain| hertz(chain + 1) > hertz(chain)));
        assert!((hertz(1) - 261.63).abs() <= 5.0 && (hertz(1000) - 2093.0).abs() <= 5.0);
    }

    #[test]
    fn the_loudest_tunes_neither_clip_nor_click() {
        for tune in [Tune::Explosion, Tune::Hurt, Tune::Fanfare, Tune::PerfectParry, Tune::Zap, Tune::Drumroll] {
            let samples = tune.samples();
            let peak = samples.iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.1..1.0).contains(&peak), "{tune:?} peaks at {peak}");
            assert!(samples[0].abs() < 1e-3 && samples[samples.len() - 1].abs() < 1e-3, "{tune:?} clicks");
        }
    }
}
