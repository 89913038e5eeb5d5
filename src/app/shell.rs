//! The screen that every game is played in. A [`Game`] has its rules, its picture and its figures. The shell has the
//! rest: the layout, the buttons and their keys, the pause, the end card, the link, and the keeping of a round.

mod button;
mod card;
mod close_up;
mod dial;
mod kept;
mod layout;
pub mod lettering;
mod pad;

use std::error::Error;

use egui::{Align2, Id, LayerId, Order, Rect, vec2};
use glam::DVec2;

pub use self::button::{Button, Place};
use self::button::{Command, Placed};
pub use self::card::Card;
pub use self::close_up::CloseUp;
pub use self::dial::{Dial, Push};
use self::kept::Keeper;
pub use self::kept::latest_kept;
pub use self::layout::{Framing, Layout};
use self::pad::Pad;
use super::device::Device;
use super::feel::ease_out;
use super::input::Capture;
use super::profile::Tab;
use super::screen::position;
use super::{Frame, Input, InputEvent, Key, Route, Screen, Transition, hud, platform};
use crate::draw::{Canvas, palette};
use crate::game::{Cue, CueKind};
use crate::link::Link;

/// After a pause, a game starts at this share of its speed, and takes so many seconds to reach all of it.
const RESUMING: (f64, f64) = (0.25, 0.8);
/// The seconds that a card takes to come in or go, and for which a copied link is announced.
const CARD_SECONDS: f64 = 0.25;
const COPIED_SECONDS: f64 = 1.6;

/// Why a game cannot go on. A notice says so in its place.
pub type Fault = Box<dyn Error>;

/// What the shell needs of a game. In each frame it calls `play`, `card`, `buttons`, `framing`, `show` and `draw`.
pub trait Game {
    /// What its own buttons ask for.
    type Action: Copy + PartialEq;

    fn framing(&self, device: Device) -> Framing;

    /// Its own buttons, in order. A key works only while its button is listed. Back, Pause, Resume and Copy link are
    /// the shell's. A button of the pause card ends the pause.
    fn buttons(&self, phase: Phase, device: Device) -> Vec<Button<Self::Action>>;

    /// Obeys the player and moves time on. It is not called during a pause.
    fn play(&mut self, frame: &mut Frame<'_>, turn: &Turn<'_, Self::Action>) -> Result<Transition, Fault>;

    /// Whether the player could lose by looking away just now, so that the shell should pause if they do.
    fn is_running(&self) -> bool;

    /// The end card, once it is time for it.
    fn card(&self) -> Option<Card>;

    /// Lays out any side panels of egui's. The arena and the figures have what these leave.
    /// What it returns counts as a press of a button.
    fn side_panels(&mut self, _frame: &mut Frame<'_>) -> Option<Self::Action> {
        None
    }

    /// Paints the title and the figures.
    fn show(&mut self, frame: &mut Frame<'_>, layout: &Layout);

    /// Draws through the layout's camera, and has the layout [stand](Layout::stand) the picture up.
    fn draw(&mut self, layout: &Layout) -> Canvas;

    /// The link for the address bar, which a reload opens.
    fn link(&self) -> Link;

    /// The link to send to a friend.
    fn shared_link(&self) -> Link {
        self.link()
    }

    /// Its tab of the menu and the title of its tile, for Back to land on.
    fn tile(&self) -> Option<(Tab, String)>;

    /// What its round is kept under: its link, or the checksum of one that carries a whole scene.
    fn round_name(&self) -> String {
        let address = self.link().address("");
        if address.len() < 100 { address } else { format!("{:08x}", crc32fast::hash(address.as_bytes())) }
    }

    /// All that the player has done in this round, and how far it has run; `None` if it is untouched or over.
    fn inputs(&self) -> Option<String>;

    /// Plays its [`inputs`](Self::inputs) again. If they are damaged it changes nothing, and returns `None`.
    fn resume(&mut self, inputs: &str) -> Option<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Playing,
    Paused,
    /// The end card is up.
    Ended,
}

/// What the player did in one frame.
pub struct Turn<'a, A> {
    /// What the buttons and the card have no claim on. Its places are as the layout's camera knows them.
    pub input: &'a Input,
    pub layout: &'a Layout,
    /// The seconds to play: the frame's, or fewer just after a pause.
    pub seconds: f64,
    /// The buttons that were pressed, in order. One that is held counts as it goes down.
    pub pressed: Vec<A>,
    held: Vec<A>,
}

impl<A: Copy + PartialEq> Turn<'_, A> {
    pub fn asks(&self, action: A) -> bool {
        self.pressed.contains(&action)
    }

    /// Whether a held button is down, by its key, the mouse or any finger.
    pub fn holds(&self, action: A) -> bool {
        self.held.contains(&action)
    }

    /// How a pair of held buttons pushes a [`Dial`].
    pub fn push(&self, less: A, more: A) -> Push {
        Push::between(less, more, |action| {
            (self.pressed.iter().filter(|&&it| it == action).count(), self.holds(action))
        })
    }
}

/// The screen for a game, with its kept round resumed; or else for why it cannot be played.
pub fn open<G: Game + 'static>(game: Result<G, String>) -> Box<dyn Screen> {
    match game {
        Ok(game) => Box::new(Shell::new(game)),
        Err(why) => Box::new(hud::Notice(why)),
    }
}

struct Shell<G: Game> {
    game: G,
    is_paused: bool,
    /// Seconds since the last pause ended, and since the link was copied.
    resumed_for: f64,
    copied_for: f64,
    keeper: Keeper,
    pad: Pad<G::Action>,
    /// What is left for the game.
    input: Input,
    /// As the last frame left them.
    layout: Option<Layout>,
    buttons: Vec<Placed<G::Action>>,
    card: Option<card::Sheet>,
    /// Seconds since the card came up.
    card_age: f64,
    /// Where the last card was, and how far the arena has made way for it, from 0 to 1.
    making_way: (Rect, f64),
    /// The window's size, and the most height that the deck has needed in it, so that the arena stands still.
    deck: (egui::Vec2, f32),
}

impl<G: Game> Shell<G> {
    fn new(mut game: G) -> Self {
        let keeper = Keeper::new(game.round_name());
        Self {
            is_paused: keeper.inputs().and_then(|inputs| game.resume(inputs)).is_some(),
            game,
            resumed_for: f64::INFINITY,
            copied_for: f64::INFINITY,
            keeper,
            pad: Pad::default(),
            input: Input::default(),
            layout: None,
            buttons: Vec::new(),
            card: None,
            card_age: 0.0,
            making_way: (Rect::NOTHING, 0.0),
            deck: (egui::Vec2::ZERO, 0.0),
        }
    }

    /// Takes the frame's input, by the buttons as they were last shown, and lets the game play.
    fn obey(&mut self, frame: &mut Frame<'_>, layout: &Layout, asked: Option<G::Action>) -> Result<Transition, Fault> {
        let (commands, has_asked) = self.pad.follow(frame.input, &self.buttons);
        if has_asked {
            frame.guard.raise();
        }
        let cover = Cover { buttons: &self.buttons, card: self.card.as_ref().map(|card| card.rect), layout };
        self.input.admit(frame.input.events.clone(), &cover);
        self.input.modifiers = frame.input.modifiers;
        self.input.pointer = self.input.pointer.and(frame.input.pointer);
        self.input.move_places(|at| layout.unturn(at));

        let mut pressed = Vec::new();
        for command in commands.into_iter().chain(asked.map(Command::Own)) {
            match command {
                Command::Back => return Ok(Transition::Pop),
                Command::CopyLink => {
                    frame.egui.copy_text(self.game.shared_link().address(&platform::page_address()));
                    self.copied_for = 0.0;
                }
                Command::Pause => self.is_paused = true,
                Command::Resume => self.is_paused = false,
                Command::Own(action) => {
                    self.is_paused = false;
                    pressed.push(action);
                }
            }
        }
        self.is_paused |= self.game.is_running() && frame.input.events.contains(&InputEvent::FocusLost);
        if self.is_paused {
            self.resumed_for = 0.0;
            return Ok(Transition::Stay);
        }
        self.resumed_for += frame.dt;
        let seconds = frame.dt * (1.0 - (1.0 - RESUMING.0) * ease_out(1.0 - self.resumed_for / RESUMING.1));
        let held = self.pad.held(frame.input, &self.buttons);
        self.game.play(frame, &Turn { input: &self.input, layout, seconds, pressed, held })
    }

    /// Works out where everything goes.
    fn arrange(&mut self, frame: &mut Frame<'_>) -> Layout {
        let (egui, device, window) = (frame.egui, frame.device(), frame.egui.available_rect());
        let (phase, card) = match self.game.card() {
            Some(card) => (Phase::Ended, Some(card)),
            None if self.is_paused => (Phase::Paused, Some(Card::paused(self.keeper.has_failed()))),
            None => (Phase::Playing, None),
        };
        self.is_paused = phase == Phase::Paused;
        let link = card.as_ref().map_or("", |card| card.link_label);
        let mut buttons = button::with_the_shells(self.game.buttons(phase, device), phase, link);
        self.pad.relabel(&mut buttons);

        let playing = button::with_the_shells(self.game.buttons(Phase::Playing, device), Phase::Playing, "");
        let needed = button::deck_height(egui, &playing, window.width());
        self.deck = (window.size(), if self.deck.0 == window.size() { needed.max(self.deck.1) } else { needed });
        let mut layout = Layout::new(window, device, phase, self.game.framing(device), self.deck.1);

        let mut placed = button::place_head(egui, &mut buttons, &mut layout);
        let sheet = card.map(|card| card::Sheet::new(egui, card, &mut buttons, &layout, &mut placed));
        placed.extend(button::place_deck(egui, buttons, &mut layout));

        let is_calm = frame.profile.progress().settings.reduced_motion;
        let step = if is_calm { 1.0 } else { frame.dt / CARD_SECONDS };
        self.making_way = match &sheet {
            Some(sheet) => (sheet.rect, (self.making_way.1 + step).min(1.0)),
            None => (self.making_way.0, (self.making_way.1 - step).max(0.0)),
        };
        if self.making_way.1 > 0.0 {
            layout.make_way(self.making_way.0, self.making_way.1);
        }

        // A game that is running must get every press, and there a stray one costs little.
        let has_changed =
            !placed.iter().map(|it| it.button.command).eq(self.buttons.iter().map(|it| it.button.command));
        if has_changed && !(phase == Phase::Playing && self.game.is_running()) {
            frame.guard.raise();
        }
        self.card_age = if sheet.is_some() && !has_changed { self.card_age } else { 0.0 };
        (self.buttons, self.card) = (placed, sheet);
        layout
    }

    fn paint(&mut self, frame: &mut Frame<'_>, layout: &Layout) {
        let layer = LayerId::new(Order::Background, Id::new("shell"));
        let ui = egui::Ui::new(frame.egui.clone(), layer.id, egui::UiBuilder::new().layer_id(layer));
        if let Some(sheet) = &self.card {
            let lit = sheet.stars_lit(self.card_age);
            self.card_age += frame.dt;
            if sheet.stars_lit(self.card_age) > lit {
                let chime = CueKind::Popped { chain: 8 + 2 * lit as u32, marked: true };
                frame.profile.play(&[Cue::at(DVec2::ZERO, chime)]);
            }
            let is_calm = frame.profile.progress().settings.reduced_motion;
            sheet.paint(&ui, if is_calm { f64::INFINITY } else { self.card_age });
        }
        for (index, placed) in self.buttons.iter().enumerate() {
            placed.paint(&ui, index, self.pad.is_down(frame.input, &placed.button));
        }
        self.copied_for += frame.dt;
        if self.copied_for < COPIED_SECONDS {
            let ink = palette::GOOD.faded(ease_out(3.0 * (COPIED_SECONDS - self.copied_for)));
            let at = layout.arena.center_top() + vec2(0.0, 28.0);
            lettering::heavy(ui.painter(), at, Align2::CENTER_CENTER, "Link copied", 22.0, ink);
        }
    }

    fn keep(&mut self) {
        self.keeper.keep(self.game.round_name(), self.game.inputs());
    }
}

impl<G: Game> Screen for Shell<G> {
    fn update(&mut self, frame: &mut Frame<'_>) -> Transition {
        let asked = self.game.side_panels(frame);
        let before = self.layout.take().unwrap_or_else(|| {
            self.game.tile().into_iter().for_each(|(tab, title)| frame.profile.visit(tab, title));
            self.arrange(frame)
        });
        let transition = self.obey(frame, &before, asked);
        let layout = self.arrange(frame);
        // A phone that is turned gives the player time to find their place.
        self.is_paused |= layout.device.is_upright != before.device.is_upright && self.game.is_running();
        self.game.show(frame, &layout);
        self.paint(frame, &layout);
        self.layout = Some(layout);
        if self.keeper.is_due(frame) {
            self.keep();
        }
        transition.unwrap_or_else(|why| Transition::Replace(Route::Notice(why.to_string())))
    }

    fn draw(&mut self) -> Canvas {
        self.layout.as_ref().map_or_else(hud::blank, |layout| self.game.draw(layout))
    }

    fn link(&self) -> Option<Link> {
        Some(self.game.link())
    }

    fn close(&mut self) {
        self.keep();
    }
}

/// What the shell keeps from the game: presses on a button, on the card or off the arena, and the buttons' keys.
struct Cover<'a, A> {
    buttons: &'a [Placed<A>],
    card: Option<Rect>,
    layout: &'a Layout,
}

impl<A> Capture for Cover<'_, A> {
    fn place(&self, at: DVec2) -> bool {
        let is_off = !self.layout.framing.takes_all_presses && !self.layout.arena.contains(position(at));
        is_off
            || self.buttons.iter().any(|placed| placed.is_at(at))
            || self.card.is_some_and(|card| card.contains(position(at)))
    }

    fn key(&self, key: Key) -> bool {
        self.buttons.iter().any(|placed| placed.button.keys.contains(&key))
    }

    fn is_touch(&self) -> bool {
        self.layout.device.is_touch
    }
}

#[cfg(test)]
mod tests;
