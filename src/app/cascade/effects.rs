//! What a round's moments look and sound like: shards, trails, flashes, words and the fireworks of a win.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::app::board_picture::{CATCHER, MARKED, Theme, power_color};
use crate::app::feel::{Feel, decay};
use crate::app::shell::lettering::grouped;
use crate::draw::{Color, palette};
use crate::game::cascade::{Aim, Moment, MomentKind, Peg, Power, Round, Style, Trick};
use crate::game::{Cue, CueKind};
use crate::world::Object;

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
    /// When and where it was won.
    win: Option<(f64, DVec2)>,
    /// The pegs that the wave has burst.
    burst: u32,
    dropped_at: f64,
    /// Those that have yet to be heard.
    cues: Vec<Cue>,
}

#[derive(Clone, Copy)]
struct Mark {
    hit_at: f64,
    is_gone: bool,
}

impl Effects {
    /// For a round as it stands, which may be under way.
    pub fn new(round: &Round) -> Self {
        let (board, mut feel) = (round.board(), Feel::default());
        feel.gravity = board.scene().gravity;
        let mark = |index| Mark {
            hit_at: f64::NEG_INFINITY,
            is_gone: board.peg(index).is_some() && round.hits_left(index) == 0,
        };
        Self {
            feel,
            age: round.world().time(),
            light: 0.0,
            trails: BTreeMap::new(),
            theme: Theme::of(board),
            marks: (0..board.scene().reflectors.len() as u32).map(mark).collect(),
            win: None,
            burst: 0,
            dropped_at: f64::NEG_INFINITY,
            cues: Vec::new(),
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
                    Peg::Plain => self.feel.say(points.to_string(), center, palette::TEXT, 0.48, 0.6),
                    Peg::Marked => self.feel.say(grouped(points), center, MARKED.mixed(Color::WHITE, 0.4), 0.72, 0.9),
                    Peg::Power(power) => {
                        self.feel.announce(format!("{}!", power.word().to_uppercase()), center, power_color(power));
                        self.cue(Cue::at(center, CueKind::Charged));
                    }
                }
                if points > 0 && score.towards_next() == 0.0 {
                    let size = (0.8 + 0.15 * f64::from(score.multiplier())).min(1.8);
                    self.feel.announce_in(size, format!("×{}", score.multiplier()), center, Color::WHITE);
                }
                return self.cue(Cue::at(center, CueKind::Popped { chain: score.chain, marked: peg == Peg::Marked }));
            }
            MomentKind::Trick { trick, points } => {
                let name = if trick == Trick::Bank { "BANK SHOT" } else { "LONG SHOT" };
                self.feel.announce(format!("{name} +{}", grouped(points)), at, palette::YELLOW);
                CueKind::Trick
            }
            MomentKind::Caught if round.stars().is_none() => {
                self.feel.announce("BALL BACK".into(), at + DVec2::Y, CATCHER);
                CueKind::Target
            }
            MomentKind::Freed => {
                self.feel.say("slipped free".into(), at, palette::TEXT, 0.6, 1.2);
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
        self.feel.shatter(position, color, shards);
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
