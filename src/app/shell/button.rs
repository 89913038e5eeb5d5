//! The games' buttons: the table of those that they share, with their keys; where buttons go; and how they look.

use egui::{Context, Galley, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::DVec2;

use super::Phase;
use super::layout::{Layout, MARGIN};
use crate::app::device::{Device, FINGER};
use crate::app::screen::position;
use crate::app::style::color32;
use crate::app::{Key, hud};
use crate::draw::{Color, palette};

/// In points: between two buttons, and the height of one for a mouse and of one under a thumb.
pub const GAP: f32 = 5.0;
const HEIGHT: f32 = 36.0;
const THUMB_HEIGHT: f32 = 68.0;
/// The least width of the main button where there is room, and the most of one under a thumb.
const MAIN_WIDTH: f32 = 130.0;
const THUMB_WIDTH: f32 = 180.0;
/// The Pause button's label where there is little room. It is painted, since the fonts have no such sign.
const PAUSE_SIGN: &str = "";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command<A> {
    Back,
    Pause,
    Resume,
    CopyLink,
    Own(A),
}

/// Where a button goes while a game is played. When a card is up, all that show are on the card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the rows at the foot of the window.
    Deck,
    /// Large, in a bottom corner.
    LeftThumb,
    RightThumb,
    /// Only its keys work.
    Nowhere,
}

#[derive(Clone)]
pub struct Button<A> {
    pub(super) command: Command<A>,
    pub(super) label: String,
    /// The first is named on it.
    pub(super) keys: Vec<Key>,
    pub(super) place: Place,
    pub(super) is_main: bool,
    pub(super) is_held: bool,
    is_chosen: bool,
    ends_row: bool,
    /// What it asks before it acts.
    pub(super) question: Option<&'static str>,
}

impl<A> Button<A> {
    pub fn new(action: A, label: impl Into<String>) -> Self {
        Self::of(Command::Own(action), label)
    }

    /// The one that the player most likely wants, on Space and Enter.
    pub fn main(action: A, label: impl Into<String>) -> Self {
        Self::new(action, label).made_main()
    }

    pub fn retry(action: A, label: impl Into<String>) -> Self {
        Self::new(action, label).key(Key::R)
    }

    pub fn faster(action: A) -> Self {
        Self::new(action, "Faster").key(Key::F).held()
    }

    fn of(command: Command<A>, label: impl Into<String>) -> Self {
        let (label, keys, place) = (label.into(), Vec::new(), Place::Deck);
        Self {
            command,
            label,
            keys,
            place,
            is_main: false,
            is_held: false,
            is_chosen: false,
            ends_row: false,
            question: None,
        }
    }

    fn made_main(self) -> Self {
        Self { is_main: true, ..self }.key(Key::Space).key(Key::Enter)
    }

    pub fn key(mut self, key: Key) -> Self {
        self.keys.push(key);
        self
    }

    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// It acts as it goes down, and for as long as it stays down.
    pub fn held(self) -> Self {
        Self { is_held: true, ..self }
    }

    /// It is outlined, as the one of several that is in use.
    pub fn chosen(self, is_chosen: bool) -> Self {
        Self { is_chosen, ..self }
    }

    /// If the deck needs more than one row, the next button starts another.
    pub fn ending_a_row(self) -> Self {
        Self { ends_row: true, ..self }
    }

    /// A first press only changes its label to `question`, and a second one acts.
    pub fn asking(self, question: &'static str) -> Self {
        Self { question: Some(question), ..self }
    }

    /// Its label, and its key if there is a keyboard and room to name it.
    fn words(&self, egui: &Context, names_key: bool) -> std::sync::Arc<Galley> {
        let names_key = names_key && self.label != PAUSE_SIGN && !Device::of(egui).has_large_targets();
        let key = self.keys.first().filter(|_| names_key).map_or(String::new(), |&key| key_name(key));
        egui.fonts(|fonts| fonts.layout_job(hud::label_and_key(&self.label, &key, self.is_main)))
    }

    /// The least that it can do with.
    fn width(&self, egui: &Context) -> f32 {
        (self.words(egui, true).size().x + if Device::of(egui).is_compact { 12.0 } else { 20.0 }).max(FINGER)
    }
}

fn key_name(key: Key) -> String {
    match key {
        Key::Escape => "Esc".into(),
        Key::Delete => "Del".into(),
        Key::Left => "←".into(),
        Key::Right => "→".into(),
        Key::Up => "↑".into(),
        Key::Down => "↓".into(),
        key => format!("{key:?}").trim_start_matches("Key").into(),
    }
}

/// A game's buttons among the shell's own, which give up any key that the game uses.
pub(super) fn with_the_shells<A>(own: Vec<Button<A>>, phase: Phase, link_label: &str) -> Vec<Button<A>> {
    let shells = |mut button: Button<A>| {
        button.keys.retain(|key| own.iter().all(|it| !it.keys.contains(key)));
        button
    };
    let back = shells(Button::of(Command::Back, "Back").key(Key::Escape));
    let link = shells(Button::of(Command::CopyLink, link_label).key(Key::L));
    let (pause, link) = match phase {
        Phase::Playing => (Some(Button::of(Command::Pause, "Pause").key(Key::P)), link.at(Place::Nowhere)),
        Phase::Paused => (Some(Button::of(Command::Resume, "Resume").made_main().key(Key::P)), link),
        Phase::Ended => (None, link),
    };
    let pause = pause.map(shells);
    [back].into_iter().chain(pause).chain(own).chain([link]).collect()
}

/// A button where it shows.
pub(super) struct Placed<A> {
    pub button: Button<A>,
    pub rect: Rect,
}

impl<A> Placed<A> {
    /// The gaps between buttons belong to them, so that a near miss is no move in the game.
    pub fn is_at(&self, at: DVec2) -> bool {
        self.rect.is_positive() && self.rect.expand(GAP / 2.0).contains(position(at))
    }

    pub fn paint(&self, ui: &Ui, index: usize, is_down: bool) {
        let Self { button, rect } = self;
        if !rect.is_positive() {
            return;
        }
        // egui knows of only one pointer, so it is asked about hovering alone.
        let is_hovered = ui.interact(*rect, ui.id().with(index), Sense::CLICK).hovered();
        let fill = if button.is_main { palette::ACCENT } else { palette::CONTROL.faded(0.92) };
        let (fill, edge) = match (is_down, button.is_chosen, is_hovered) {
            (true, ..) => (fill.mixed(Color::WHITE, 0.2), palette::ACCENT),
            (_, true, _) => (fill, palette::ACCENT),
            (.., true) => (fill.mixed(Color::WHITE, 0.08), palette::EDGE),
            _ => (fill, Color::WHITE.faded(0.07)),
        };
        ui.painter().rect(*rect, 7.0, color32(fill), Stroke::new(1.0, color32(edge)), StrokeKind::Inside);
        if button.label == PAUSE_SIGN {
            for x in [-4.0, 4.0] {
                let bar = Rect::from_center_size(rect.center() + vec2(x, 0.0), vec2(3.5, 14.0));
                ui.painter().rect_filled(bar, 1.0, color32(palette::TEXT));
            }
        }
        let words = Some(button.words(ui.ctx(), true)).filter(|words| words.size().x < rect.width());
        let words = words.unwrap_or_else(|| button.words(ui.ctx(), false));
        ui.painter_at(*rect).galley(rect.center() - words.size() / 2.0, words, color32(palette::TEXT));
    }
}

pub(super) fn height(device: Device) -> f32 {
    if device.has_large_targets() { FINGER } else { HEIGHT }
}

fn thumb_height(device: Device) -> f32 {
    if device.has_large_targets() { THUMB_HEIGHT } else { HEIGHT }
}

fn take<A>(buttons: &mut Vec<Button<A>>, is_wanted: impl Fn(&Button<A>) -> bool) -> Vec<Button<A>> {
    buttons.extract_if(.., |button| is_wanted(button)).collect()
}

/// Takes Back and Pause from `buttons` to the ends of the head, and leaves the title what is between or below them.
pub(super) fn place_head<A>(egui: &Context, buttons: &mut Vec<Button<A>>, layout: &mut Layout) -> Vec<Placed<A>> {
    let (head, mut placed) = (layout.head, Vec::new());
    for mut button in take(buttons, |button| matches!(button.command, Command::Back | Command::Pause)) {
        let is_pause = matches!(button.command, Command::Pause);
        if is_pause && layout.device.is_compact {
            button.label = PAUSE_SIGN.into();
        }
        let size = vec2(button.width(egui), head.height());
        let left = if is_pause { head.right() - size.x } else { head.left() };
        placed.push(Placed { button, rect: Rect::from_min_size(pos2(left, head.top()), size) });
    }
    if layout.title.intersects(head.shrink(1.0)) {
        let inset = placed.iter().map(|placed| placed.rect.width()).fold(0.0, f32::max) + GAP;
        layout.title = layout.title.shrink2(vec2(inset, 0.0));
    }
    placed
}

/// Takes the buttons that show from `buttons`, and puts them in rows that fill the foot of `room`. The main one has a
/// row to itself.
pub(super) fn place_on_card<A>(egui: &Context, buttons: &mut Vec<Button<A>>, room: Rect) -> Vec<Placed<A>> {
    let main = take(buttons, |button| button.is_main);
    let others = take(buttons, |button| button.place != Place::Nowhere);
    let mut rows = wrap(egui, main, room.width());
    rows.extend(wrap(egui, others, room.width()));
    stack(egui, rows, room, height(Device::of(egui)))
}

/// The height that the deck and the thumbs' buttons need, in a band across a window of this width.
pub(super) fn deck_height<A: Clone>(egui: &Context, buttons: &[Button<A>], width: f32) -> f32 {
    let (device, own) = (Device::of(egui), buttons.iter().filter(|it| matches!(it.command, Command::Own(_))));
    let deck = own.clone().filter(|it| it.place == Place::Deck).cloned().collect();
    let has_thumbs = own.clone().any(|it| matches!(it.place, Place::LeftThumb | Place::RightThumb));
    wrap(egui, deck, width - 2.0 * MARGIN).len() as f32 * (height(device) + GAP)
        + if has_thumbs { thumb_height(device) + GAP } else { 0.0 }
}

/// Puts the rest of the buttons at the foot of the layout, and cuts its panels short of them.
pub(super) fn place_deck<A>(egui: &Context, mut buttons: Vec<Button<A>>, layout: &mut Layout) -> Vec<Placed<A>> {
    let (device, mut placed) = (layout.device, Vec::new());
    let sides = [Place::LeftThumb, Place::RightThumb].map(|side| take(&mut buttons, |button| button.place == side));
    let [left, right] = layout.feet;
    let rooms = if left == right {
        // They share one row.
        let each = ((left.width() + GAP) / sides.iter().map(Vec::len).sum::<usize>() as f32).min(THUMB_WIDTH);
        let [one, other] = [0, 1].map(|side| each * sides[side].len() as f32 - GAP);
        [left.with_max_x(left.left() + one), left.with_min_x(left.right() - other)]
    } else {
        layout.feet
    };
    for (thumbs, room) in sides.into_iter().zip(rooms) {
        placed.extend(stack(egui, wrap(egui, thumbs, room.width()), room, thumb_height(device)));
    }
    let mut room = clear_of(right, &placed);
    let rows = wrap(egui, take(&mut buttons, |button| button.place != Place::Nowhere), room.width());
    if let [row] = &rows[..] {
        let natural = row.iter().map(|it| it.width(egui).max(if it.is_main { MAIN_WIDTH } else { 60.0 }) + 12.0 + GAP);
        room = room.shrink2(vec2((room.width() - natural.sum::<f32>()).max(0.0) / 2.0, 0.0));
    }
    placed.extend(stack(egui, rows, room, height(device)));
    layout.panels = layout.panels.map(|panel| clear_of(panel, &placed));
    placed.extend(buttons.into_iter().map(|button| Placed { button, rect: Rect::NOTHING }));
    placed
}

/// What is left of `room` above the buttons that are in it.
fn clear_of<A>(room: Rect, placed: &[Placed<A>]) -> Rect {
    let tops = placed.iter().filter(|it| it.rect.intersects(room)).map(|it| it.rect.top() - GAP);
    room.with_max_y(tops.fold(room.bottom(), f32::min))
}

fn wrap<A>(egui: &Context, buttons: Vec<Button<A>>, width: f32) -> Vec<Vec<Button<A>>> {
    let needs_rows = buttons.iter().map(|button| button.width(egui) + GAP).sum::<f32>() > width + GAP;
    let (mut rows, mut left): (Vec<Vec<_>>, _) = (Vec::new(), 0.0);
    for button in buttons {
        let (needed, ends_row) = (button.width(egui), needs_rows && button.ends_row);
        match rows.last_mut() {
            Some(row) if needed <= left => row.push(button),
            _ => {
                rows.push(vec![button]);
                left = width;
            }
        }
        left = if ends_row { 0.0 } else { left - needed - GAP };
    }
    rows
}

/// Stretches each row across `room`, with the last at its foot. A main button takes thrice its share of the slack.
fn stack<A>(egui: &Context, rows: Vec<Vec<Button<A>>>, room: Rect, height: f32) -> Vec<Placed<A>> {
    let share = |button: &Button<A>| if button.is_main { 3.0 } else { 1.0 };
    let (mut placed, mut top) = (Vec::new(), room.bottom() + GAP - rows.len() as f32 * (height + GAP));
    for row in rows {
        let slack = room.width() + GAP - row.iter().map(|button| button.width(egui) + GAP).sum::<f32>();
        let (each, mut left) = (slack / row.iter().map(share).sum::<f32>(), room.left());
        for button in row {
            let width = button.width(egui) + each * share(&button);
            placed.push(Placed { button, rect: Rect::from_min_size(pos2(left, top), vec2(width, height)) });
            left += width + GAP;
        }
        top += height + GAP;
    }
    placed
}
