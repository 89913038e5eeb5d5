//! From keys, the pointer and fingers to a table's controls.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Action;
use crate::app::input::TouchPhase;
use crate::app::shell::{Button, Dial, Place, Push, Turn};
use crate::app::{Frame, InputEvent, Key};
use crate::draw::{Canvas, Dash, Pen, palette};
use crate::game::table::{Forecast, TableRound};
use crate::geometry::{direction, heading};
use crate::scene::{Choice, ControlKey, ControlKind, Scene, When};
use crate::sim::PlayerInput;

/// The seconds for which the briefest tap holds a key down, so that it gives a whole flip.
const BRIEFEST_PRESS: f64 = 0.1;
/// A pull shorter than this many points is no strike; one of this share of the view's shorter side is the hardest.
const LEAST_PULL: f64 = 10.0;
const FULL_PULL: f64 = 0.45;
/// Each step of the arrow keys changes a strike by this share of the hardest.
const POWER_STEP: f64 = 0.02;

pub struct Hands {
    keys: Vec<ControlKey>,
    follows: bool,
    strikes: bool,
    /// When each key that is down went down, by the table's clock.
    down: BTreeMap<ControlKey, f64>,
    /// Where each finger on the table came down and where it is, in the camera's points.
    touches: BTreeMap<u64, [DVec2; 2]>,
    pointed: Option<DVec2>,
    /// The heading and the share of the hardest strike, once the keys have been used to aim.
    keyed: Option<(f64, f64)>,
    dials: [Dial; 2],
    /// The strike that is being aimed, as a share of the hardest, and what it would do.
    aim: Option<(DVec2, Forecast)>,
}

impl Hands {
    pub fn new(scene: &Scene) -> Self {
        let has = |kind| scene.controls.iter().any(|control| control.kind == kind);
        Self {
            keys: scene.control_keys(),
            follows: has(ControlKind::Follow),
            strikes: has(ControlKind::Strike),
            down: BTreeMap::new(),
            touches: BTreeMap::new(),
            pointed: None,
            keyed: None,
            dials: Default::default(),
            aim: None,
        }
    }

    /// Whether a moment's delay could cost the player anything.
    pub fn need_reflexes(&self) -> bool {
        self.follows || !self.keys.is_empty()
    }

    pub fn buttons(&self, scene: &Scene, is_touch: bool) -> Vec<Button<Action>> {
        let button = |&key: &ControlKey| {
            let control = scene.controls.iter().find(|it| it.key == key && it.kind == ControlKind::Hold);
            let reaction = scene.reactions.iter().find(|it| it.key == key && it.when == When::Pressed);
            let name = control.map(|it| &*it.piece).or(reaction.map(|it| &*it.to));
            let (place, keys): (_, &[Key]) = match key {
                ControlKey::Left => (Place::LeftThumb, &[Key::Left, Key::Z]),
                ControlKey::Right => (Place::RightThumb, &[Key::Right, Key::Slash]),
                ControlKey::Up => (Place::RightThumb, &[Key::Up]),
                ControlKey::Down => (Place::RightThumb, &[Key::Down]),
                ControlKey::Space => (Place::RightThumb, &[Key::Space]),
                ControlKey::A => (Place::LeftThumb, &[Key::A]),
                ControlKey::D => (Place::LeftThumb, &[Key::D]),
                ControlKey::W => (Place::LeftThumb, &[Key::W]),
                ControlKey::S => (Place::LeftThumb, &[Key::S]),
            };
            // A finger moves a paddle better than a button does.
            let place = if name.is_none() && self.follows && is_touch { Place::Nowhere } else { place };
            let button = Button::new(Action::Key(key), label(name, key)).held().at(place);
            keys.iter().fold(button, |button, &key| button.key(key))
        };
        // Right is outermost, under the thumb.
        let (right, others): (Vec<_>, Vec<_>) = self.keys.iter().partition(|&&key| key == ControlKey::Right);
        others.into_iter().chain(right).map(button).collect()
    }

    pub fn work(&mut self, frame: &Frame<'_>, turn: &Turn<'_, Action>, round: &mut TableRound) {
        let (mut pull, mut has_let_go, mut tapped) = (None, false, Vec::new());
        for event in &turn.input.events {
            let InputEvent::Touch { id, phase, at } = *event else { continue };
            let places = self.touches.entry(id).or_insert([at; 2]);
            places[1] = at;
            match phase {
                TouchPhase::Started => tapped.push(at),
                TouchPhase::Ended => (pull, has_let_go) = (self.touches.remove(&id), true),
                TouchPhase::Cancelled => _ = self.touches.remove(&id),
                TouchPhase::Moved => {}
            }
        }
        self.touches.retain(|&id, _| turn.input.is_touching(id));
        self.work_keys(turn, &tapped, round);
        let finger = self.touches.values().next().copied();
        if self.follows {
            self.point(finger.map(|[_, at]| at).or(turn.input.pointer), turn, round);
        }
        if self.strikes {
            self.work_cue(frame, turn, pull.or(finger), has_let_go, round);
        }
    }

    fn work_keys(&mut self, turn: &Turn<'_, Action>, tapped: &[DVec2], round: &mut TableRound) {
        let (now, middle) = (round.world().time(), turn.layout.camera.to_screen(DVec2::ZERO).x);
        // Where the pointer steers, a press serves. Where it has no other use, each half of the table is a flipper.
        let key_at = |at: &DVec2| match (self.follows, self.strikes) {
            (_, true) => None,
            (true, _) => Some(ControlKey::Space),
            _ if self.keys.len() == 1 => Some(self.keys[0]),
            _ => Some(if at.x < middle { ControlKey::Left } else { ControlKey::Right }),
        };
        for &key in &self.keys {
            let is_touched =
                self.touches.values().map(|[from, _]| from).chain(tapped).any(|at| key_at(at) == Some(key));
            let is_wanted = is_touched || turn.holds(Action::Key(key)) || turn.asks(Action::Key(key));
            // A round that was kept in mid-press comes back with its key down.
            let since = self.down.get(&key).copied().or(round.simulation().is_held(key).then_some(f64::NEG_INFINITY));
            match since {
                None if is_wanted => {
                    self.down.insert(key, now);
                    round.give(PlayerInput::Press(key));
                }
                Some(since) if !is_wanted && now - since >= BRIEFEST_PRESS && !round.has_inputs_pending() => {
                    self.down.remove(&key);
                    round.give(PlayerInput::Lift(key));
                }
                _ => {}
            }
        }
    }

    /// Only a pointer that moves is followed, so that one at rest leaves the paddle to the keys.
    fn point(&mut self, pointer: Option<DVec2>, turn: &Turn<'_, Action>, round: &mut TableRound) {
        if let Some(at) = pointer.filter(|&at| self.pointed.replace(at) != Some(at)) {
            // Fewer digits keep a replay small, and these are finer than a point of the screen.
            let scale = libm::exp10(libm::log10(turn.layout.camera.zoom).ceil());
            round.give(PlayerInput::Point((turn.layout.camera.to_world(at) * scale).round() / scale));
        }
    }

    fn work_cue(
        &mut self,
        frame: &Frame<'_>,
        turn: &Turn<'_, Action>,
        pull: Option<[DVec2; 2]>,
        has_let_go: bool,
        round: &mut TableRound,
    ) {
        let Some((_, hardest)) = round.ready_cue() else { return self.aim = None };
        let camera = turn.layout.camera;
        let pulled = pull.filter(|[from, to]| from.distance(*to) >= LEAST_PULL).map(|[from, to]| {
            let full = FULL_PULL * f64::from(turn.layout.arena.size().min_elem());
            let share = (from.distance(to) / full).min(1.0);
            // Soft shots get more than their share of the pull.
            (camera.to_world(from) - camera.to_world(to)).normalize_or_zero() * share * share.sqrt()
        });
        let turned = self.dials[0].degrees(Push::of_keys(turn.input, Key::Right, Key::Left), frame);
        let harder = self.dials[1].steps(Push::of_keys(turn.input, Key::Down, Key::Up), frame.dt);
        let has_pressed = turn.input.pressed(Key::Space) || turn.input.pressed(Key::Enter);
        let strikes = if pull.is_some() { has_let_go } else { has_pressed && self.keyed.is_some() };
        if pull.is_some() {
            self.keyed = None;
        } else if turned != 0.0 || harder != 0.0 || has_pressed {
            let (angle, power) = self.keyed.unwrap_or((0.0, 0.5));
            self.keyed = Some((angle + turned, (power + POWER_STEP * harder).clamp(POWER_STEP, 1.0)));
        }
        let share = pulled.or(self.keyed.map(|(angle, power)| direction(angle) * power));
        if let Some(share) = share.filter(|_| strikes) {
            round.give(PlayerInput::Strike(share * hardest));
            return self.aim = None;
        }
        let is_current = |(old, _): &(DVec2, Forecast)| Some(*old) == share && !round.world().space().has_motion();
        let fresh = || share.map(|share| (share, round.forecast(share * hardest)));
        self.aim = self.aim.take().filter(is_current).or_else(fresh);
    }

    /// The cue, and the path that it would give. Or else a ring that asks for a strike.
    pub fn draw(&self, canvas: &mut Canvas, round: &TableRound) {
        let Some((ball, _)) = round.ready_cue() else { return };
        let (at, point) = (ball.position, canvas.camera().units(1.0));
        let Some((share, forecast)) = &self.aim else {
            let beat = (round.world().time() * 0.8).fract();
            let pen = Pen::new(palette::TEXT.faded(0.7 * (1.0 - beat)), 2.0);
            return canvas.circle(at, ball.radius + (3.0 + 14.0 * beat) * point, pen);
        };
        canvas.polyline(forecast.cue.iter().copied(), Pen::new(palette::TEXT.faded(0.85), 1.6).dashed(Dash::Dashed));
        canvas.polyline(forecast.struck.iter().copied(), Pen::new(palette::AMBER, 1.8));
        for place in forecast.contact.or(forecast.cue.last().copied()).iter() {
            canvas.circle(*place, ball.radius, Pen::new(palette::TEXT.faded(0.8), 1.4));
        }
        let (power, back) = (share.length(), -direction(heading(*share)));
        let tip = at + back * (ball.radius + (4.0 + 46.0 * power) * point);
        let color = palette::YELLOW.mixed(palette::RED, power);
        canvas.line(tip, tip + back * 110.0 * point, Pen::new(color.faded(0.9), 5.0));
        canvas.line(tip, tip + back * 8.0 * point, Pen::new(palette::TEXT, 5.0));
    }
}

/// A button is named for its piece, or else for its key.
fn label(piece: Option<&str>, key: ControlKey) -> String {
    const LONGEST: usize = 14;
    let words = piece.unwrap_or_default().replace(['-', '_'], " ").replace(['*', '?'], "");
    let words = words.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim();
    let mut letters = if (1..=LONGEST).contains(&words.chars().count()) { words } else { key.word() }.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
