//! The stack of screens with no window, for tests. It takes keys and fingers, and reads what is laid out.

use egui::epaint::{ClippedShape, Shape};
use egui::{Context, Pos2, Rect, Sense, WidgetRect};

use super::stack::Stack;
use crate::app::device::Device;
use crate::app::dialog::Dialog;
use crate::app::gui::{Guard, Press};
use crate::app::input::{EguiCapture, TouchPhase};
use crate::app::platform::{self, Trail, Visit};
use crate::app::profile::Profile;
use crate::app::screen::point;
use crate::app::{Button, Frame, Input, InputEvent, Key, Modifiers, Route, Transition, style};

/// Phones on their sides, less a browser's bars; phones upright; a tablet; and desktops.
pub const SIZES: [[f32; 2]; 9] = [
    [568.0, 280.0],
    [750.0, 342.0],
    [844.0, 390.0],
    [320.0, 480.0],
    [390.0, 664.0],
    [768.0, 1024.0],
    [800.0, 600.0],
    [1280.0, 720.0],
    [1920.0, 1080.0],
];
pub const DESKTOP: [f32; 2] = [1280.0, 720.0];
const FRAME_SECONDS: f64 = 0.05;

/// A screen's address; and then keys, each with the words that it leads to.
pub type Tour<'a> = (&'a str, &'a [(Key, &'a str)]);

/// Takes the tours in turn at each size, as a new player, and checks that every step [fits](Rig::assert_fits).
pub fn assert_tours_fit(tours: &[Tour<'_>]) {
    for size in SIZES {
        platform::forget("progress.json").unwrap();
        for (address, steps) in tours {
            platform::forget("rounds").unwrap();
            let mut rig = Rig::open(address, size);
            rig.assert_fits(address);
            for (key, words) in *steps {
                rig.key(*key);
                rig.wait_for(words);
                rig.wait(0.5);
                rig.assert_fits(&format!("{address} after {key:?}"));
            }
        }
    }
}

pub struct Rig {
    egui: Context,
    stack: Stack,
    input: Input,
    guard: Guard,
    profile: Profile,
    window: Rect,
    free: Rect,
    now: f64,
    /// Each piece of text that was last painted, with its place and what clips it.
    texts: Vec<(String, Rect, Rect)>,
    pub clipboard: String,
}

impl Rig {
    /// A new tab at an address. The tabs of one test share their storage.
    pub fn open(address: &str, size: [f32; 2]) -> Self {
        platform::store("welcomed", "").unwrap();
        Self::visiting(Visit::New(address.into()), size)
    }

    /// The plain address, for a newcomer.
    pub fn first_run(size: [f32; 2]) -> Self {
        platform::forget("welcomed").unwrap();
        Self::visiting(Visit::New(String::new()), size)
    }

    /// A new tab in this one's place, with no notice to any screen.
    pub fn reloaded(mut self) -> Self {
        Self::visiting(Visit::Again(self.trail()), self.window.size().into())
    }

    fn visiting(visit: Visit, size: [f32; 2]) -> Self {
        let (egui, window) = (Context::default(), Rect::from_min_size(Pos2::ZERO, size.into()));
        style::install(&egui);
        let (input, guard, mut profile, texts, clipboard): (_, _, Profile, _, _) = Default::default();
        profile.update(|progress| progress.settings.volume = 0);
        let stack = Stack::new(Route::home());
        let mut rig = Self { egui, stack, input, guard, profile, window, free: window, now: 0.0, texts, clipboard };
        rig.stack.visit(visit);
        rig.wait(0.2);
        rig
    }

    pub fn trail(&mut self) -> Trail {
        self.stack.trail()
    }

    pub fn go(&mut self, route: Route) {
        self.stack.follow(Transition::Push(route));
        self.wait(0.2);
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME_SECONDS).round() as u32).for_each(|_| self.frame(Vec::new(), Vec::new()));
    }

    /// Lets up to a minute pass, until some words show.
    pub fn wait_for(&mut self, words: &str) {
        let start = self.now;
        while !self.shows(words) {
            assert!(self.now < start + 60.0, "no {words:?} among {:?}", self.words());
            self.wait(FRAME_SECONDS);
        }
    }

    /// Taps a key, which takes two frames.
    pub fn key(&mut self, key: Key) {
        let down = InputEvent::KeyDown { key, modifiers: Modifiers::default(), repeat: false };
        let events = vec![down, InputEvent::PlaceDown { place: key, key }, InputEvent::KeyUp { key }];
        let is_stopped = self.guard.stops(Press::Key(key));
        self.frame(if is_stopped { Vec::new() } else { events }, Vec::new());
        self.wait(FRAME_SECONDS);
    }

    /// Clicks on the button whose label starts with `words`.
    pub fn click(&mut self, words: &str) {
        self.click_at(self.place_of(words).center());
    }

    pub fn click_at(&mut self, pos: Pos2) {
        let (at, button, modifiers, id) = (point(pos), Button::Left, Modifiers::default(), 0);
        if self.guard.stops(Press::At(at)) {
            return self.wait(3.0 * FRAME_SECONDS);
        }
        let for_egui = |pressed| egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let down = [InputEvent::Touch { id, phase: TouchPhase::Started, at }, InputEvent::Moved { at, by: at }];
        let down = down.into_iter().chain([InputEvent::Pressed { button, at, modifiers }]);
        self.frame(down.collect(), vec![egui::Event::PointerMoved(pos), for_egui(true)]);
        let up = vec![
            InputEvent::Touch { id, phase: TouchPhase::Ended, at },
            InputEvent::Released { button, at, modifiers },
        ];
        self.frame(up, vec![for_egui(false)]);
        self.wait(FRAME_SECONDS);
    }

    /// One frame with these events.
    pub fn send(&mut self, events: Vec<InputEvent>) {
        self.frame(events, Vec::new());
    }

    pub fn words(&self) -> Vec<&str> {
        self.texts.iter().filter(|(_, rect, clip)| clip.intersects(*rect)).map(|(words, ..)| words.as_str()).collect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.words().iter().any(|shown| shown.contains(words))
    }

    /// The figure under a caption.
    pub fn figure(&self, caption: &str) -> &str {
        self.words().into_iter().skip_while(|&words| words != caption).nth(1).expect(caption)
    }

    pub fn place_of(&self, words: &str) -> Rect {
        let found = self.texts.iter().rfind(|(shown, ..)| shown.starts_with(words));
        found.unwrap_or_else(|| panic!("no {words:?} among {:?}", self.words())).1
    }

    /// Whatever can be clicked lies on the screen or scrolls on to it, clear of its like, with the whole of its label.
    pub fn assert_fits(&self, what: &str) {
        let widgets: Vec<WidgetRect> = self.egui.viewport(|viewport| {
            viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets.iter().copied()).collect()
        });
        let is_within = |inner: Rect, outer: Rect| outer.intersect(self.window).expand(1.0).contains_rect(inner);
        let buttons: Vec<_> = widgets
            .iter()
            .filter(|it| it.sense.senses_click() && !it.sense.senses_drag() && it.rect.is_positive())
            .collect();
        let modal = self.egui.memory(|memory| memory.top_modal_layer());
        let buttons: Vec<_> = buttons.into_iter().filter(|it| modal.is_none_or(|layer| layer == it.layer_id)).collect();
        assert!(!buttons.is_empty(), "{what} has no button");
        for button in &buttons {
            let labels = self.texts.iter().filter(|(words, rect, _)| {
                !words.is_empty() && button.rect.contains_rect(rect.shrink2(rect.size() * 0.4))
            });
            let labels: Vec<_> = labels.collect();
            let fault = |fault| format!("{what} at {:?}: {:?} {fault}: {labels:?}", self.window.size(), button.rect);
            let scrolls = widgets.iter().any(|area| {
                let is_over = is_within(Rect::from_x_y_ranges(button.rect.x_range(), area.rect.y_range()), area.rect);
                area.sense == Sense::drag()
                    && area.layer_id == button.layer_id
                    && is_over
                    && button.rect.top() >= area.rect.top()
            });
            if !is_within(button.rect, button.interact_rect) {
                assert!(scrolls, "{}", fault("is clipped"));
            } else if button.sense == Sense::CLICK && button.layer_id.order == egui::Order::Background {
                let mut others = buttons.iter().filter(|it| it.id != button.id && it.sense == Sense::CLICK);
                assert!(!others.any(|it| it.rect.intersects(button.rect.shrink(1.0))), "{}", fault("overlaps another"));
                assert!(
                    labels.iter().all(|(_, rect, clip)| is_within(*rect, clip.intersect(button.rect))),
                    "{}",
                    fault("cuts its label")
                );
            }
        }
    }

    fn frame(&mut self, events: Vec<InputEvent>, for_egui: Vec<egui::Event>) {
        self.now += FRAME_SECONDS;
        self.input.admit(events, &EguiCapture { egui: &self.egui, free: self.free });
        self.guard.advance(FRAME_SECONDS, false);
        self.profile.refresh(self.now);
        Device::set_touch(&self.egui, self.window.size().min_elem() < 480.0);
        style::fit(&self.egui);
        let raw = egui::RawInput {
            screen_rect: Some(self.window),
            time: Some(self.now),
            events: for_egui,
            ..Default::default()
        };
        let mut transition = Transition::Stay;
        let output = self.egui.run(raw, |egui| {
            let (input, profile, guard, dialog) =
                (&self.input, &mut self.profile, &mut self.guard, &mut Dialog::default());
            transition = self.stack.top().update(&mut Frame {
                egui,
                input,
                dt: FRAME_SECONDS,
                now: self.now,
                profile,
                guard,
                dialog,
            });
            self.free = egui.available_rect();
        });
        let text = |ClippedShape { clip_rect, shape }| match shape {
            Shape::Text(text) => {
                Some((text.galley.text().into(), text.galley.rect.translate(text.pos.to_vec2()), clip_rect))
            }
            _ => None,
        };
        self.texts = output.shapes.into_iter().filter_map(text).collect();
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
        if !matches!(transition, Transition::Stay) {
            self.stack.follow(transition);
            self.guard.raise();
        }
    }
}
