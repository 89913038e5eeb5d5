//! The three cards between two boards.

use egui::text::LayoutJob;
use egui::{Align, Align2, FontId, LayerId, Painter, Rect, Stroke, StrokeKind, pos2, vec2};
use glam::DVec2;

use super::kit;
use crate::app::board_picture::CATCHER;
use crate::app::feel::ease_out;
use crate::app::screen::position;
use crate::app::shell::Layout;
use crate::app::shell::lettering::{grouped, heavy};
use crate::app::style::color32;
use crate::app::{Button, Frame, Input, InputEvent, Key};
use crate::draw::{Color, palette};
use crate::game::cascade::run::{OFFERED, Offer, Run};
use crate::game::{Cue, CueKind};

const KEYS: [Key; OFFERED] = [Key::Key1, Key::Key2, Key::Key3];
/// In points: between two cards, and the largest card in a row and in a stack.
const GAP: f32 = 12.0;
const IN_A_ROW: egui::Vec2 = vec2(236.0, 310.0);
const IN_A_STACK: egui::Vec2 = vec2(440.0, 150.0);
/// The heights of the heading above the cards, and of the kit below them.
const HEADING: f32 = 58.0;
const KIT: f32 = 46.0;
/// Seconds that a card takes to come in, and from one card to the next.
const DEALING: (f64, f64) = (0.3, 0.08);

pub struct Choice {
    offers: [&'static Offer; OFFERED],
    /// The card under the pointer, or that the arrows have come to.
    focus: Option<usize>,
    /// The card that a press came down on.
    pressed: Option<usize>,
    age: f64,
}

/// Where its parts go.
struct Places {
    heading: Rect,
    cards: [Rect; OFFERED],
    kit: Option<Rect>,
}

impl Choice {
    pub fn new(run: &Run) -> Self {
        Self { offers: run.offers(), focus: None, pressed: None, age: 0.0 }
    }

    /// Follows a frame's input, and returns the offer that was taken. Space or Enter `confirms` the one in focus.
    pub fn follow(&mut self, frame: &mut Frame<'_>, input: &Input, layout: &Layout, confirms: bool) -> Option<usize> {
        self.age += frame.dt;
        let cards = Places::new(frame, layout).cards;
        let under = |at: DVec2| cards.iter().position(|card| card.contains(position(at)));
        let mut taken = KEYS.iter().position(|&key| input.pressed(key));
        for event in &input.events {
            match *event {
                InputEvent::Pressed { button: Button::Left, at, .. } => {
                    (self.pressed, self.focus) = (under(at), under(at))
                }
                InputEvent::Moved { at, .. } => self.focus = under(at),
                InputEvent::Released { at, .. } => {
                    taken = taken.or(self.pressed.take().filter(|&it| Some(it) == under(at)))
                }
                InputEvent::KeyDown { key: Key::Left | Key::Up, .. } => {
                    self.focus = Some(self.focus.map_or(0, |it| it.saturating_sub(1)))
                }
                InputEvent::KeyDown { key: Key::Right | Key::Down, .. } => {
                    self.focus = Some(self.focus.map_or(0, |it| (it + 1).min(OFFERED - 1)));
                }
                _ => {}
            }
        }
        if confirms {
            // A press that was meant for the fireworks must not choose.
            (taken, self.focus) = (taken.or(self.focus), self.focus.or(Some(0)));
            frame.guard.raise();
        }
        taken.inspect(|_| frame.profile.play(&[Cue::at(DVec2::ZERO, CueKind::Charged)]))
    }

    pub fn show(&self, frame: &mut Frame<'_>, layout: &Layout, run: &Run) {
        let is_calm = frame.profile.progress().settings.reduced_motion;
        let Places { heading, cards, kit } = Places::new(frame, layout);
        let mut painter = frame.egui.layer_painter(LayerId::background());
        painter.set_opacity(ease_out(self.age / DEALING.0) as f32);
        painter.rect_filled(frame.egui.screen_rect(), 0.0, color32(palette::BACKDROP.faded(0.87)));
        let (next, count) = (run.stage() + 1, Run::targets().len());
        heavy(&painter, heading.center_top(), Align2::CENTER_TOP, "Take one", 26.0, palette::TEXT);
        let news =
            format!("Next, {} of {count}: {}. Reach {}.", next + 1, run.title(next), grouped(Run::targets()[next]));
        let at = heading.center_top() + vec2(0.0, 32.0);
        painter.text(at, Align2::CENTER_TOP, news, FontId::proportional(14.0), color32(palette::MUTED));
        kit.into_iter().for_each(|room| kit::row(&painter, room, run, Align::Center));
        for (index, (offer, card)) in self.offers.into_iter().zip(cards).enumerate() {
            let dealt = ease_out((self.age - DEALING.1 * index as f64) / DEALING.0) as f32;
            let has_focus = self.focus == Some(index);
            let drop = if is_calm { 0.0 } else { 40.0 * (1.0 - dealt) - if has_focus { 4.0 } else { 0.0 } };
            painter.set_opacity(dealt);
            paint_card(&painter, card.translate(vec2(0.0, drop)), offer, has_focus);
            if !frame.device().has_large_targets() {
                let (at, key) = (card.right_top() + vec2(-10.0, 8.0 + drop), (index + 1).to_string());
                painter.text(at, Align2::RIGHT_TOP, key, FontId::proportional(13.0), color32(palette::MUTED));
            }
        }
    }
}

impl Places {
    fn new(frame: &Frame<'_>, layout: &Layout) -> Self {
        let (window, count) = (frame.egui.screen_rect().shrink(GAP), OFFERED as f32);
        // Back and Pause are at the top: in a corner of a wide window, and at both sides of a narrow one.
        let is_row = window.width() > window.height();
        let top = if is_row && layout.has_columns { window.top() } else { layout.title.bottom() };
        let has_kit = window.bottom() - top > if is_row { 400.0 } else { 560.0 };
        let trim = HEADING + if has_kit { KIT + GAP } else { 0.0 };
        let room = vec2(window.width(), window.bottom() - top - trim);
        let (size, pitch) = if is_row {
            let size = vec2((room.x + GAP) / count - GAP, room.y).min(IN_A_ROW);
            (size, vec2(size.x + GAP, 0.0))
        } else {
            let size = vec2(room.x, (room.y + GAP) / count - GAP).min(IN_A_STACK);
            (size, vec2(0.0, size.y + GAP))
        };
        let all = size + pitch * (count - 1.0);
        let corner = pos2(window.center().x - all.x / 2.0, top + (room.y - all.y) / 2.0);
        let first = Rect::from_min_size(corner + vec2(0.0, HEADING), size);
        Self {
            heading: Rect::from_min_size(corner, vec2(all.x, HEADING)),
            cards: std::array::from_fn(|index| first.translate(pitch * index as f32)),
            kit: has_kit.then(|| Rect::from_min_size(first.min + vec2(0.0, all.y + GAP), vec2(all.x, KIT))),
        }
    }
}

/// The picture is above the words, or to their left on a wide card.
fn paint_card(painter: &Painter, card: Rect, offer: &Offer, has_focus: bool) {
    const PADDING: f32 = 12.0;
    let (kind, color) = if offer.reach.is_some() {
        ("A PIECE TO PLACE", CATCHER)
    } else {
        ("FOR THE REST OF THE RUN", palette::VIOLET)
    };
    let edge = if has_focus {
        Stroke::new(2.5, color32(palette::ACCENT))
    } else {
        Stroke::new(1.5, color32(color.faded(0.5)))
    };
    let fill = palette::PANEL.mixed(color, if has_focus { 0.16 } else { 0.07 });
    painter.rect(card, 12.0, color32(fill), edge, StrokeKind::Inside);

    let (inside, is_wide) = (card.shrink(PADDING), card.width() > 1.4 * card.height());
    let beside = if is_wide { inside.height().min(0.28 * inside.width()) } else { 0.0 };
    let (halign, anchor) = if is_wide { (Align::Min, Align2::LEFT_TOP) } else { (Align::Center, Align2::CENTER_TOP) };
    let words = if is_wide { inside.with_min_x(inside.left() + beside + PADDING) } else { inside };
    let size = if words.width() < 190.0 { 13.0 } else { 15.0 };
    let job = LayoutJob::simple(offer.about.clone(), FontId::proportional(size), color32(palette::TEXT), words.width());
    let about = painter.layout_job(LayoutJob { halign, ..job });
    // The cards of a row give their words the same room, so that their names line up.
    let height = 44.0 + if is_wide { about.size().y } else { about.size().y.max(5.9 * size) };
    let (picture, top) = if is_wide {
        (inside.with_max_x(inside.left() + beside), inside.center().y - height / 2.0)
    } else {
        (inside.with_max_y(inside.bottom() - height - 6.0), inside.bottom() - height)
    };
    kit::picture(painter, picture, offer);
    let at = anchor.pos_in_rect(&words.with_min_y(top));
    painter.text(at, anchor, kind, FontId::proportional(11.0), color32(color));
    heavy(painter, at + vec2(0.0, 14.0), anchor, &offer.name, size + 7.0, Color::WHITE);
    painter.galley(at + vec2(0.0, 44.0), about, color32(palette::TEXT));
}
