//! Sparks, shards, shock rings, floating words, hit-stop and shake. Cues trigger them, and they never affect the simulation.

use egui::{Align2, Context, LayerId};
use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::shell::Layout;
use super::shell::lettering::{grouped, heavy};
use crate::draw::{Camera, Canvas, Color, Pen, palette};
use crate::game::{Cue, CueKind};
use crate::geometry::{direction, heading};

const MAX_SPARKS: usize = 600;
const MAX_SHARDS: usize = 500;
/// How quickly sparks slow and shake dies away, as rates of decay a second.
const SPARK_DRAG: f64 = 5.0;
const SHAKE_DECAY: f64 = 9.0;
const RING_SECONDS: f64 = 0.45;
/// Words of this size or more, in units, keep clear of one another.
const LARGE: f64 = 0.9;
const PRAISE: &str = "PERFECT";

/// Runs from 0 to 1 as `share` does, quickly at first and gently at the end.
pub fn ease_out(share: f64) -> f64 {
    let left = 1.0 - share.clamp(0.0, 1.0);
    1.0 - left * left * left
}

/// How much of something is left after `seconds` of decay at `rate`.
pub fn decay(rate: f64, seconds: f64) -> f64 {
    libm::exp(-rate * seconds)
}

/// How strong the effects of a cue are.
struct Intensity {
    color: Color,
    sparks: u32,
    /// The radius of its shock ring.
    ring: f64,
    /// In points.
    shake: f64,
    /// The seconds for which the game stands still.
    stop: f64,
}

impl Intensity {
    fn of(cue: CueKind) -> Option<Self> {
        let (color, sparks, ring, shake, stop) = match cue {
            CueKind::Fired => (palette::TEXT, 4, 0.0, 0.0, 0.0),
            CueKind::Bounced { chain } => (palette::TEXT, 6 + 2 * chain.min(5), 0.7, 1.2, 0.0),
            CueKind::Spent => (palette::MUTED, 5, 0.5, 0.0, 0.0),
            CueKind::Burnt => (palette::BAD, 16, 1.0, 3.0, 0.0),
            CueKind::Gem => (palette::YELLOW, 22, 1.8, 0.0, 0.03),
            CueKind::Target => (palette::GOOD, 30, 2.8, 4.0, 0.06),
            CueKind::Won => (palette::GOOD, 60, 6.0, 0.0, 0.0),
            CueKind::Parried { perfect: false } => (palette::SKY, 10, 1.0, 1.5, 0.02),
            CueKind::Parried { perfect: true } => (Color::WHITE, 24, 2.2, 3.5, 0.08),
            CueKind::Scored { destroyed: false, .. } => (palette::AMBER, 16, 1.4, 3.0, 0.02),
            CueKind::Scored { destroyed: true, .. } => (palette::AMBER, 50, 3.6, 7.0, 0.06),
            CueKind::Hurt => (palette::BAD, 40, 4.0, 12.0, 0.14),
            CueKind::Blocked => (palette::MUTED, 8, 0.8, 1.0, 0.0),
            CueKind::Broke => (palette::TEXT, 14, 1.2, 2.5, 0.02),
            CueKind::Popped { marked: false, .. } => (palette::TEXT, 0, 0.8, 0.0, 0.0),
            CueKind::Popped { marked: true, .. } => (palette::AMBER, 14, 1.6, 2.0, 0.025),
            CueKind::Knocked => (palette::TEXT, 3, 0.0, 0.0, 0.0),
            CueKind::Bumped => (palette::PINK, 8, 1.0, 2.0, 0.0),
            CueKind::Charged => (Color::WHITE, 24, 2.6, 2.0, 0.05),
            CueKind::BoltFired => (palette::YELLOW, 30, 2.5, 9.0, 0.0),
            CueKind::Orbiting => (palette::VIOLET, 16, 2.8, 2.0, 0.0),
            CueKind::Trick => (palette::YELLOW, 26, 2.4, 3.0, 0.05),
            CueKind::Lost | CueKind::ShieldRaised | CueKind::WaveStarted | CueKind::Suspense => return None,
        };
        Some(Self { color, sparks, ring, shake, stop })
    }
}

/// A spark or a shard.
struct Particle {
    position: DVec2,
    velocity: DVec2,
    color: Color,
    seconds_left: f64,
}

/// A ring that grows and fades.
struct Burst {
    position: DVec2,
    radius: f64,
    color: Color,
    age: f64,
}

/// They rise and fade.
struct Words {
    text: String,
    position: DVec2,
    color: Color,
    /// In units.
    size: f64,
    age: f64,
    seconds: f64,
}

pub struct Feel {
    /// Reduced motion: only rings and text remain.
    pub calm: bool,
    /// What shards fall by.
    pub gravity: DVec2,
    sparks: Vec<Particle>,
    shards: Vec<Particle>,
    words: Vec<Words>,
    bursts: Vec<Burst>,
    shake: f64,
    jolt: DVec2,
    stop: f64,
    random: Pcg32,
}

impl Default for Feel {
    fn default() -> Self {
        let random = Pcg32::seed_from_u64(0);
        let (sparks, shards, words, bursts, gravity, jolt) = Default::default();
        Self { calm: false, gravity, sparks, shards, words, bursts, shake: 0.0, jolt, stop: 0.0, random }
    }
}

impl Feel {
    pub fn react(&mut self, cues: &[Cue]) {
        for cue in cues {
            let Some(impact) = Intensity::of(cue.kind) else { continue };
            // One label is enough for a whole volley.
            let is_praised = self.words.iter().any(|words| words.text == PRAISE && words.age < RING_SECONDS);
            match cue.kind {
                CueKind::Parried { perfect: true } if !is_praised => {
                    self.say(PRAISE.into(), cue.position, impact.color, 0.6, 0.8);
                }
                CueKind::Blocked => self.say("too early".into(), cue.position, impact.color, 0.5, 1.0),
                CueKind::Scored { points, .. } => {
                    self.say(format!("+{}", grouped(points)), cue.position, palette::YELLOW, 0.8, 1.0);
                }
                _ => {}
            }
            self.bursts.push(Burst { position: cue.position, radius: impact.ring, color: impact.color, age: 0.0 });
            if !self.calm {
                self.throw_sparks(cue, &impact);
                self.shake = self.shake.max(impact.shake);
                self.stop = self.stop.max(impact.stop);
            }
        }
    }

    /// Lets `seconds` pass, and returns how many of them the game may use: none, during a hit-stop.
    pub fn advance(&mut self, seconds: f64) -> f64 {
        self.sparks.retain_mut(|spark| {
            spark.position += spark.velocity * seconds;
            spark.velocity *= decay(SPARK_DRAG, seconds);
            spark.seconds_left -= seconds;
            spark.seconds_left > 0.0
        });
        self.bursts.retain_mut(|burst| {
            burst.age += seconds;
            burst.age < RING_SECONDS
        });
        self.shards.retain_mut(|shard| {
            shard.velocity = shard.velocity * decay(1.5, seconds) + self.gravity * seconds;
            shard.position += shard.velocity * seconds;
            shard.seconds_left -= seconds;
            shard.seconds_left > 0.0
        });
        self.words.retain_mut(|words| {
            words.age += seconds;
            words.age < words.seconds
        });
        self.shake *= decay(SHAKE_DECAY, seconds);
        self.jolt = direction(self.random.random_range(0.0..360.0)) * self.shake;
        let stopped = self.stop.min(seconds);
        self.stop -= stopped;
        seconds - stopped
    }

    pub fn shaken(&self, mut camera: Camera) -> Camera {
        camera.pan(self.jolt);
        camera
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for Particle { position, color, seconds_left, .. } in &self.shards {
            let size = 0.2 * (2.5 * seconds_left).min(1.0);
            canvas.ngon(*position, size, Some(3), 700.0 * seconds_left, Pen::new(*color, 0.0));
        }
        for spark in &self.sparks {
            let pen = Pen::new(spark.color.faded((4.0 * spark.seconds_left).min(1.0)), 1.8);
            canvas.line(spark.position, spark.position - spark.velocity * 0.035, pen);
        }
        for burst in &self.bursts {
            let grown = ease_out(burst.age / RING_SECONDS);
            if grown < 1.0 && burst.radius > 0.0 {
                let radius = burst.radius * if self.calm { 0.5 } else { grown };
                canvas.circle(burst.position, radius, Pen::new(burst.color.faded(0.8 * (1.0 - grown)), 2.5));
            }
        }
    }

    /// Paints the words over the arena, which `camera` shows.
    pub fn show_words(&self, egui: &Context, camera: Camera, layout: &Layout) {
        let (painter, arena) = (egui.layer_painter(LayerId::background()), layout.arena);
        for words in &self.words {
            let size = (words.size * layout.camera.zoom).clamp(12.0, 60.0) as f32;
            let rise = if self.calm { 0.9 } else { 0.4 + 0.8 * ease_out(words.age / words.seconds) };
            let mut at = layout.to_screen(camera, words.position + layout.direction(DVec2::Y) * rise);
            let inset = (0.32 * size * words.text.chars().count() as f32).min(arena.width() / 2.0);
            at.x = at.x.max(arena.left() + inset).min(arena.right() - inset);
            let color = words.color.faded(((words.seconds - words.age) / 0.25).min(1.0));
            heavy(&painter, at, Align2::CENTER_CENTER, &words.text, size, color);
        }
    }

    /// Words that float for so many seconds. `size` is in units.
    pub fn say(&mut self, text: String, position: DVec2, color: Color, size: f64, seconds: f64) {
        self.words.push(Words { text, position, color, size, age: 0.0, seconds });
    }

    pub fn announce(&mut self, text: String, position: DVec2, color: Color) {
        self.announce_in(LARGE, text, position, color);
    }

    /// Large words, above any others that are in their way.
    pub fn announce_in(&mut self, size: f64, text: String, mut position: DVec2, color: Color) {
        const CLEARANCE: DVec2 = DVec2::new(4.5, 1.1);
        position.y += 0.9;
        while self.words.iter().any(|it| it.size >= LARGE && (it.position - position).abs().cmplt(CLEARANCE).all()) {
            position.y += CLEARANCE.y / 2.0;
        }
        self.say(text, position, color, size, 1.4);
    }

    /// Throws the shards of something that has broken.
    pub fn shatter(&mut self, position: DVec2, color: Color, shards: usize) {
        let lift = -2.0 * self.gravity.normalize_or_zero();
        for _ in 0..if self.calm { 0 } else { shards.min(MAX_SHARDS - self.shards.len()) } {
            let velocity = direction(self.random.random_range(0.0..360.0)) * self.random.random_range(2.0..7.0) + lift;
            self.shards.push(Particle { position, velocity, color, seconds_left: self.random.random_range(0.45..0.9) });
        }
    }

    /// A small impact sprays along its direction, and a big one all around.
    fn throw_sparks(&mut self, cue: &Cue, impact: &Intensity) {
        let spread = if impact.ring > 1.5 || cue.direction == DVec2::ZERO { 180.0 } else { 50.0 };
        for _ in 0..(impact.sparks as usize).min(MAX_SPARKS - self.sparks.len()) {
            let angle = heading(cue.direction) + self.random.random_range(-spread..spread);
            let speed = self.random.random_range(0.3..1.0) * (8.0 + 4.0 * impact.ring);
            let seconds_left = self.random.random_range(0.25..0.6);
            self.sparks.push(Particle {
                position: cue.position,
                velocity: direction(angle) * speed,
                color: impact.color,
                seconds_left,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparks_fly_along_the_normal() {
        let mut feel = Feel::default();
        feel.react(&[Cue::at(DVec2::ZERO, CueKind::Bounced { chain: 1 }).along(DVec2::NEG_Y)]);
        assert!(!feel.sparks.is_empty() && feel.sparks.iter().all(|spark| spark.velocity.y < 0.0));
    }

    #[test]
    fn reduced_motion_has_no_stop_shake_or_sparks() {
        let after_a_blow = |calm| {
            let mut feel = Feel { calm, ..Feel::default() };
            feel.react(&[Cue::at(DVec2::ZERO, CueKind::Hurt)]);
            (feel.advance(0.01), feel.jolt != DVec2::ZERO, !feel.sparks.is_empty())
        };
        assert_eq!(after_a_blow(false), (0.0, true, true));
        assert_eq!(after_a_blow(true), (0.01, false, false));
    }
}
