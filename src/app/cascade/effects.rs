//! What a round's moments look and sound like: shards, trails, flashes and words.

use std::collections::BTreeMap;

use glam::DVec2;

use super::fireworks::{Fireworks, Rocket};
use crate::app::board_picture::{CATCHER, MARKED, Theme, is_bumper, power_color};
use crate::app::feel::{Feel, decay, ease_out};
use crate::app::shell::lettering::grouped;
use crate::draw::{Canvas, Color, Pen, palette};
use crate::game::cascade::{Aim, Moment, MomentKind, Peg, Power, Round, Style, Trick};
use crate::game::{Cue, CueKind};
use crate::scene::Then;
use crate::world::Object;

const FLASH_SECONDS: f64 = 0.25;
/// The seconds that a blast shows for, and that a peg takes to grow back.
const BLAST_SECONDS: f64 = 0.4;
const GROWING_SECONDS: f64 = 0.35;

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
    pub fireworks: Option<Fireworks>,
    /// When and where each reaction lately broke what was near it, and how far it reached.
    blasts: Vec<(f64, DVec2, f64)>,
    /// The pegs that the wave has burst.
    burst: u32,
    dropped_at: f64,
    earnings: Vec<Earning>,
    /// Those that have yet to be heard.
    cues: Vec<Cue>,
}

/// Points that are about to show.
#[derive(Clone, Copy)]
struct Earning {
    points: u64,
    place: DVec2,
    color: Color,
    size: f64,
}

#[derive(Clone, Copy)]
struct Mark {
    hit_at: f64,
    regrew_at: f64,
    is_gone: bool,
}

impl Effects {
    /// For a round as it stands, which may be under way.
    pub fn new(round: &Round) -> Self {
        let (board, mut feel) = (round.board(), Feel::default());
        feel.gravity = board.scene().gravity;
        let mark = |index| Mark {
            hit_at: f64::NEG_INFINITY,
            regrew_at: f64::NEG_INFINITY,
            is_gone: board.peg(index).is_some() && round.hits_left(index) == 0,
        };
        Self {
            feel,
            // The pegs of a round that is under way do not come in again.
            age: if round.has_begun() { round.world().time() + 1.0 } else { 0.0 },
            light: 0.0,
            trails: BTreeMap::new(),
            theme: Theme::of(board),
            marks: (0..board.scene().reflectors.len() as u32).map(mark).collect(),
            fireworks: None,
            blasts: Vec::new(),
            burst: 0,
            dropped_at: f64::NEG_INFINITY,
            earnings: Vec::new(),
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

    /// A peg's share of its size, as it grows back.
    pub fn growth(&self, reflector: u32) -> f64 {
        ease_out((self.age - self.marks[reflector as usize].regrew_at) / GROWING_SECONDS)
    }

    /// From 1 down to 0, as the gun drops a ball.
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
                if is_bumper(&board.scene().reflectors[index as usize]) { CueKind::Bumped } else { CueKind::Knocked }
            }
            MomentKind::Bounced(_) => CueKind::Knocked,
            MomentKind::Broke { reflector, peg, points, score } => {
                let center = round.place_of(reflector, moment.time);
                self.shatter(reflector, center, self.theme.color(peg), if peg == Peg::Plain { 6 } else { 12 });
                match peg {
                    _ if points == 0 => {}
                    Peg::Plain => self.earn(Earning { points, place: center, color: palette::TEXT, size: 0.48 }),
                    Peg::Marked => {
                        self.earn(Earning { points, place: center, color: MARKED.mixed(Color::WHITE, 0.4), size: 0.72 })
                    }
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
            MomentKind::Reacted { reaction, points } => {
                let reaction = &board.scene().reactions[reaction as usize];
                match (reaction.then, reaction.within) {
                    (Then::Score, _) if points > 0 => {
                        let size = 0.5 + (reaction.amount / 600.0).min(0.35);
                        return self.earn(Earning { points, place: at, color: palette::YELLOW, size });
                    }
                    (Then::Break, Some(reach)) => {
                        self.blasts.push((self.age, at, reach));
                        CueKind::Broke
                    }
                    (Then::Portal, _) => CueKind::Orbiting,
                    (Then::Split | Then::Recolor, _) => CueKind::Gem,
                    (Then::Restore, _) => {
                        self.feel.announce("REGROWN".into(), at, CATCHER);
                        CueKind::Target
                    }
                    _ => return,
                }
            }
            // What the wave of a win has burst stays gone.
            MomentKind::Regrew(_) if self.fireworks.is_some() => return,
            MomentKind::Regrew(index) => {
                self.marks[index as usize] = Mark { hit_at: f64::NEG_INFINITY, regrew_at: self.age, is_gone: false };
                return;
            }
            MomentKind::Reached => {
                self.feel.announce_in(1.7, "TARGET REACHED".into(), board.gun().position * 0.6, palette::GOOD);
                CueKind::Target
            }
            MomentKind::Caught { is_returned: true } => {
                self.feel.announce("BALL BACK".into(), at + DVec2::Y, CATCHER);
                CueKind::Target
            }
            MomentKind::Caught { .. } if !round.is_won() => {
                self.feel.say("no more returns".into(), at + DVec2::Y, palette::TEXT, 0.6, 1.2);
                CueKind::Spent
            }
            MomentKind::Freed => {
                self.feel.say("slipped free".into(), at, palette::TEXT, 0.6, 1.2);
                CueKind::Spent
            }
            MomentKind::Orbiting => CueKind::Orbiting,
            MomentKind::Caught { .. } | MomentKind::Sank => CueKind::Spent,
            MomentKind::Won => {
                self.fireworks = Some(Fireworks::new(round, at));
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
        for Earning { points, place, color, size } in self.earnings.drain(..) {
            self.feel.say(grouped(points), place, color, size, 1.25 * size);
        }
        self.blasts.retain(|&(then, ..)| age < then + BLAST_SECONDS);
        for Rocket { place, color, .. } in
            self.fireworks.iter_mut().flat_map(|it| it.advance(seconds)).collect::<Vec<_>>()
        {
            self.feel.say(
                format!("+{}", grouped(board.rules().spare_ball())),
                place - DVec2::Y,
                Color::WHITE,
                1.1,
                0.9,
            );
            self.feel.shatter(place, color, 12);
            self.cue(Cue::at(place, CueKind::Gem));
        }
        let wave = self.fireworks.as_ref().map(|fireworks| (fireworks.reach(), fireworks.center));
        let goal = match board.rules().target {
            _ if round.is_won() && wave.is_none_or(|(reach, _)| reach > 0.0) => 1.0,
            Some(target) if round.score().points >= target => 0.35,
            _ => 0.1 * (1.0 - f64::from(round.marked_left()) / f64::from(board.marked())),
        };
        self.light = goal + (self.light - goal) * decay(3.0, seconds);
        if let Some((reach, center)) = wave {
            self.spread_wave(reach, center, round, time);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for &(then, center, reach) in &self.blasts {
            let share = (self.age - then) / BLAST_SECONDS;
            canvas.glow(center, 1.4 * reach, MARKED.faded(0.6 * (1.0 - share)));
            canvas.circle(center, reach * ease_out(1.5 * share), Pen::new(palette::YELLOW.faded(1.0 - share), 3.0));
        }
        self.feel.draw(canvas);
        self.fireworks.iter().for_each(|fireworks| fireworks.draw(canvas));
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

    /// What one frame earns at about one place shows as one number, in the largest lettering of its parts.
    fn earn(&mut self, new: Earning) {
        const ONE_PLACE: f64 = 2.0;
        match self.earnings.iter_mut().find(|old| old.place.distance(new.place) < ONE_PLACE) {
            Some(old) => {
                *old = Earning { points: old.points + new.points, ..if new.size > old.size { new } else { *old } }
            }
            None => self.earnings.push(new),
        }
    }

    fn cue(&mut self, cue: Cue) {
        self.feel.react(&[cue]);
        self.cues.push(cue);
    }

    fn shatter(&mut self, reflector: u32, position: DVec2, color: Color, shards: usize) {
        self.marks[reflector as usize] = Mark { hit_at: self.age, regrew_at: f64::NEG_INFINITY, is_gone: true };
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
