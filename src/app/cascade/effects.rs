//! What a round's moments look and sound like: shards, trails, flashes, words and the fireworks of a win.

use std::collections::BTreeMap;

use egui::{Align2, Context, LayerId};
use glam::DVec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::layout::Layout;
use super::lettering::heavy;
use crate::app::board_picture::{CATCHER, MARKED, Theme, grouped, power_color};
use crate::app::feel::{Feel, decay, ease_out};
use crate::app::screen::position;
use crate::draw::{Camera, Canvas, Color, Pen, palette};
use crate::game::cascade::{Aim, Board, Moment, MomentKind, Peg, Power, Round, Style, Trick};
use crate::game::{Cue, CueKind};
use crate::geometry::direction;
use crate::world::Object;

const MAX_SHARDS: usize = 500;
const FLASH_SECONDS: f64 = 0.25;
/// After a win, a wave spreads from the last peg and bursts the rest: its delay in seconds, and its speed.
const WAVE_DELAY: f64 = 0.9;
const WAVE_SPEED: f64 = 18.0;

pub struct Effects {
    pub feel: Feel,
    /// Real seconds since the round began.
    pub age: f64,
    /// How brightly the backdrop shows, from 0 to 1.
    pub light: f64,
    /// By each ball's id: how it looked, and where it has been and when.
    pub trails: BTreeMap<u32, Vec<(f64, DVec2, Style)>>,
    theme: Theme,
    /// For each reflector.
    marks: Vec<Mark>,
    shards: Vec<Shard>,
    words: Vec<Words>,
    /// When and where it was won.
    win: Option<(f64, DVec2)>,
    /// The pegs that the wave has burst.
    burst: u32,
    dropped_at: f64,
    /// Those that have yet to be heard.
    cues: Vec<Cue>,
    dice: Pcg32,
}

#[derive(Clone, Copy)]
struct Mark {
    hit_at: f64,
    is_gone: bool,
}

struct Shard {
    position: DVec2,
    velocity: DVec2,
    color: Color,
    seconds_left: f64,
}

struct Words {
    text: String,
    position: DVec2,
    color: Color,
    /// In the board's units.
    size: f64,
    born: f64,
    seconds: f64,
}

impl Effects {
    pub fn new(board: &Board) -> Self {
        Self {
            feel: Feel::default(),
            age: 0.0,
            light: 0.0,
            trails: BTreeMap::new(),
            theme: Theme::of(board),
            marks: vec![Mark { hit_at: f64::NEG_INFINITY, is_gone: false }; board.scene().reflectors.len()],
            shards: Vec::new(),
            words: Vec::new(),
            win: None,
            burst: 0,
            dropped_at: f64::NEG_INFINITY,
            cues: Vec::new(),
            dice: Pcg32::seed_from_u64(0),
        }
    }

    pub fn is_gone(&self, reflector: u32) -> bool {
        self.marks[reflector as usize].is_gone
    }

    /// From 1, as a reflector is hit, down to 0.
    pub fn flash(&self, reflector: u32) -> f64 {
        (1.0 - (self.age - self.marks[reflector as usize].hit_at) / FLASH_SECONDS).max(0.0)
    }

    /// The same for the gun, as it drops a ball.
    pub fn recoil(&self) -> f64 {
        (1.0 - (self.age - self.dropped_at) / FLASH_SECONDS).max(0.0)
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    /// Hears that the round is about to drop a ball.
    pub fn dropped(&mut self, round: &Round, aim: Aim) {
        let kind = if round.powers().front() == Some(&Power::Bolt) { CueKind::BoltFired } else { CueKind::Fired };
        self.cue(Cue::at(round.board().gun().position + aim.direction(), kind).along(aim.direction()));
        self.dropped_at = self.age;
    }

    pub fn hold_breath(&mut self) {
        self.cue(Cue::at(DVec2::ZERO, CueKind::Suspense));
    }

    /// Notes where the balls went in the last tick.
    pub fn extend_trails(&mut self, round: &Round) {
        for ball in round.balls() {
            let points = ball.path.iter().skip(1).map(|&(time, position)| (time, position, ball.style()));
            self.trails
                .entry(ball.id)
                .or_insert_with(|| vec![(ball.path[0].0, ball.path[0].1, ball.style())])
                .extend(points);
        }
    }

    pub fn react(&mut self, moment: &Moment, round: &Round) {
        let (at, board) = (moment.position, round.board());
        let kind = match moment.kind {
            MomentKind::Bounced(Object::Reflector(index)) => {
                self.marks[index as usize].hit_at = self.age;
                let is_bumper = board.scene().reflectors[index as usize].restitution > 1.0;
                if is_bumper { CueKind::Bumped } else { CueKind::Knocked }
            }
            MomentKind::Bounced(_) => CueKind::Knocked,
            MomentKind::Broke { reflector, peg, points, score } => {
                let center = round.place_of(reflector, moment.time);
                self.shatter(reflector, center, self.theme.color(peg), if peg == Peg::Plain { 6 } else { 12 });
                match peg {
                    _ if points == 0 => {}
                    Peg::Plain => self.say(points.to_string(), center, palette::TEXT, 0.48, 0.6),
                    Peg::Marked => self.say(grouped(points), center, MARKED.mixed(Color::WHITE, 0.4), 0.72, 0.9),
                    Peg::Power(power) => {
                        self.announce(format!("{}!", power.word().to_uppercase()), center, power_color(power));
                        self.cue(Cue::at(center, CueKind::Charged));
                    }
                }
                if points > 0 && score.towards_next() == 0.0 {
                    let size = (0.8 + 0.15 * f64::from(score.multiplier())).min(1.8);
                    self.announce_in(size, format!("×{}", score.multiplier()), center, Color::WHITE);
                }
                return self.cue(Cue::at(center, CueKind::Popped { chain: score.chain, marked: peg == Peg::Marked }));
            }
            MomentKind::Trick { trick, points } => {
                let name = if trick == Trick::Bank { "BANK SHOT" } else { "LONG SHOT" };
                self.announce(format!("{name} +{}", grouped(points)), at, palette::YELLOW);
                CueKind::Trick
            }
            MomentKind::Caught if round.stars().is_none() => {
                self.announce("BALL BACK".into(), at + DVec2::Y, CATCHER);
                CueKind::Target
            }
            MomentKind::Freed => {
                self.say("slipped free".into(), at, palette::TEXT, 0.6, 1.2);
                CueKind::Spent
            }
            MomentKind::Orbiting => CueKind::Orbiting,
            MomentKind::Caught | MomentKind::Sank => CueKind::Spent,
            MomentKind::Won => {
                self.win = Some((self.age, at));
                CueKind::Won
            }
            MomentKind::Lost => CueKind::Lost,
        };
        self.cue(Cue::at(at, kind).along(moment.normal));
    }

    /// Lets real `seconds` pass, with the picture at `time`.
    pub fn advance(&mut self, seconds: f64, round: &Round, time: f64) {
        self.age += seconds;
        let (age, board) = (self.age, round.board());
        self.shards.retain_mut(|shard| {
            shard.velocity = shard.velocity * decay(1.5, seconds) + board.scene().gravity * seconds;
            shard.position += shard.velocity * seconds;
            shard.seconds_left -= seconds;
            shard.seconds_left > 0.0
        });
        self.words.retain(|words| age < words.born + words.seconds);
        self.trails.retain(|_, trail| {
            trail.retain(|&(then, _, style)| time - then < trail_seconds(style));
            !trail.is_empty()
        });
        let cleared = 1.0 - f64::from(round.marked_left()) / f64::from(board.marked());
        let wave = self.win.map(|(then, center)| ((age - then - WAVE_DELAY) * WAVE_SPEED, center));
        let goal = if wave.is_some_and(|(reach, _)| reach > 0.0) { 1.0 } else { 0.1 * cleared };
        self.light = goal + (self.light - goal) * decay(3.0, seconds);
        if let Some((reach, center)) = wave {
            self.spread_wave(reach, center, round, time);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for Shard { position, color, seconds_left, .. } in &self.shards {
            let size = 0.2 * (2.5 * seconds_left).min(1.0);
            canvas.ngon(*position, size, Some(3), 700.0 * seconds_left, Pen::new(*color, 0.0));
        }
        self.feel.draw(canvas);
    }

    pub fn show_words(&self, context: &Context, camera: Camera, layout: &Layout) {
        let painter = context.layer_painter(LayerId::background());
        for words in &self.words {
            let (age, size) = (self.age - words.born, (words.size * layout.camera.zoom).clamp(12.0, 60.0) as f32);
            let rise = if self.feel.calm { 0.9 } else { 0.4 + 0.8 * ease_out(age / words.seconds) };
            let mut at = position(camera.to_screen(words.position + DVec2::Y * rise));
            let inset = (0.32 * size * words.text.chars().count() as f32).min(layout.board.width() / 2.0);
            at.x = at.x.max(layout.board.left() + inset).min(layout.board.right() - inset);
            let color = words.color.faded(((words.seconds - age) / 0.25).min(1.0));
            heavy(&painter, at, Align2::CENTER_CENTER, &words.text, size, color);
        }
    }

    fn spread_wave(&mut self, reach: f64, center: DVec2, round: &Round, time: f64) {
        const PEGS_TO_A_NOTE: u32 = 4;
        for index in 0..self.marks.len() as u32 {
            let Some(peg) = round.board().peg(index).filter(|_| !self.is_gone(index)) else { continue };
            let place = round.place_of(index, time);
            if place.distance(center) < reach {
                self.shatter(index, place, self.theme.color(peg), 5);
                if self.burst.is_multiple_of(PEGS_TO_A_NOTE) {
                    self.cue(Cue::at(place, CueKind::Popped { chain: 8 + self.burst / PEGS_TO_A_NOTE, marked: false }));
                }
                self.burst += 1;
            }
        }
    }

    fn cue(&mut self, cue: Cue) {
        self.feel.react(&[cue]);
        self.cues.push(cue);
    }

    fn shatter(&mut self, reflector: u32, position: DVec2, color: Color, shards: usize) {
        self.marks[reflector as usize] = Mark { hit_at: self.age, is_gone: true };
        for _ in 0..if self.feel.calm { 0 } else { shards.min(MAX_SHARDS - self.shards.len()) } {
            let velocity =
                direction(self.dice.random_range(0.0..360.0)) * self.dice.random_range(2.0..7.0) + 2.0 * DVec2::Y;
            self.shards.push(Shard { position, velocity, color, seconds_left: self.dice.random_range(0.45..0.9) });
        }
    }

    fn say(&mut self, text: String, position: DVec2, color: Color, size: f64, seconds: f64) {
        self.words.push(Words { text, position, color, size, born: self.age, seconds });
    }

    fn announce(&mut self, text: String, position: DVec2, color: Color) {
        self.announce_in(0.9, text, position, color);
    }

    /// Large words, above any others that are in their way.
    fn announce_in(&mut self, size: f64, text: String, mut position: DVec2, color: Color) {
        const CLEARANCE: DVec2 = DVec2::new(4.5, 1.1);
        position.y += 0.9;
        while self.words.iter().any(|it| it.size >= 0.9 && (it.position - position).abs().cmplt(CLEARANCE).all()) {
            position.y += CLEARANCE.y / 2.0;
        }
        self.say(text, position, color, size, 1.4);
    }
}

/// How long a trail lasts, in the round's time.
pub fn trail_seconds(style: Style) -> f64 {
    match style {
        Style::Plain | Style::Slipping => 0.22,
        Style::Bolt | Style::Orbit(_) => 0.7,
        Style::Split(_) => 0.5,
    }
}
