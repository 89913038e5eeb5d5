//! The finish of a won board: a wave that bursts its pegs, a banner, and a rocket from the gun for each spare ball.

use egui::{Align2, Context, LayerId, Rect, vec2};
use glam::DVec2;

use crate::app::board_picture::{CATCHER, MARKED};
use crate::app::feel::ease_out;
use crate::app::shell::Layout;
use crate::app::shell::lettering::heavy;
use crate::app::style::color32;
use crate::draw::{Canvas, Color, Pen, palette};
use crate::game::cascade::Round;
use crate::geometry::direction;

/// Seconds for which a close-up holds the wave back, and the wave's speed.
const CLOSE_UP_SECONDS: f64 = 0.9;
const WAVE_SPEED: f64 = 18.0;
/// Seconds after the wave starts: the first rocket, the most from one to the next, and the most for them all.
const FIRST_ROCKET: f64 = 0.5;
const ROCKET_GAP: f64 = 0.3;
const ALL_ROCKETS: f64 = 1.8;
/// Seconds that a rocket flies, and that its burst lasts.
const FLIGHT: f64 = 0.4;
const BURST: f64 = 0.9;
const COLORS: [Color; 5] = [palette::YELLOW, palette::PINK, CATCHER, MARKED, palette::SKY];

pub struct Fireworks {
    /// Where the wave starts.
    pub center: DVec2,
    delay: f64,
    /// Real seconds since the wave started, or less than 0 before that.
    age: f64,
    banner: &'static str,
    gun: DVec2,
    rockets: Vec<Rocket>,
}

#[derive(Clone, Copy)]
pub struct Rocket {
    pub place: DVec2,
    pub color: Color,
    bursts_at: f64,
}

impl Fireworks {
    /// For a round that has just been won at `place`.
    pub fn new(round: &Round, place: DVec2) -> Self {
        let (board, spare) = (round.board(), round.balls_left());
        let gap = ROCKET_GAP.min(ALL_ROCKETS / f64::from(spare.max(1)));
        let rocket = |(nth, &color): (u32, &Color)| {
            // The golden angle scatters them evenly.
            let share = direction(200.0 + 137.5 * f64::from(nth)) * DVec2::new(0.3, 0.2) - DVec2::Y * 0.1;
            let bursts_at = FIRST_ROCKET + FLIGHT + gap * f64::from(nth);
            Rocket { place: share * board.scene().arena.size, color, bursts_at }
        };
        let rockets = (0..spare).zip(COLORS.iter().cycle()).map(rocket).collect();
        let is_in_run = board.rules().target.is_some();
        let is_perfect = !is_in_run && round.stars().is_some_and(|stars| stars.thrifty && stars.high_scoring);
        let (delay, banner) =
            (if is_in_run { 0.0 } else { CLOSE_UP_SECONDS }, if is_perfect { "PERFECT" } else { "CLEARED" });
        Self { center: place, delay, age: -delay, banner, gun: board.gun().position, rockets }
    }

    /// How long it lasts, from the win.
    pub fn seconds(&self) -> f64 {
        self.delay + self.end()
    }

    /// How far the wave has spread.
    pub fn reach(&self) -> f64 {
        self.age * WAVE_SPEED
    }

    pub fn unburst(&self) -> u32 {
        self.rockets.iter().filter(|rocket| rocket.bursts_at > self.age).count() as u32
    }

    /// Lets real `seconds` pass, and returns the rockets that burst in them.
    pub fn advance(&mut self, seconds: f64) -> Vec<Rocket> {
        let span = self.age..self.age + seconds;
        self.age = span.end;
        self.rockets.iter().copied().filter(|rocket| span.contains(&rocket.bursts_at)).collect()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        const RAYS: u8 = 18;
        for &Rocket { place, color, bursts_at } in &self.rockets {
            let since = self.age - bursts_at;
            if (-FLIGHT..0.0).contains(&since) {
                let at = |since: f64| self.gun.lerp(place, (1.0 + since / FLIGHT).max(0.0));
                canvas.fading_line([(at(since - 0.15), 0.0), (at(since), 1.0)], 0.0, Pen::new(color, 4.0));
                canvas.glow(at(since), 1.2, color.faded(0.7));
                canvas.disc(at(since), 0.28, Color::WHITE);
            } else if (0.0..BURST).contains(&since) {
                let (share, ink) = (since / BURST, color.faded(ease_out(1.0 - since / BURST)));
                canvas.glow(place, 5.0, color.faded(0.5 * (1.0 - share)));
                for ray in 0..RAYS {
                    let way = direction(360.0 * f64::from(ray) / f64::from(RAYS))
                        * if ray.is_multiple_of(2) { 3.6 } else { 2.5 };
                    let at = |share: f64| place + way * ease_out(share) - DVec2::Y * share * share;
                    canvas.fading_line([(at(0.45 * share), 0.0), (at(share), 1.0)], 0.0, Pen::new(ink, 3.0));
                    canvas.disc(at(share), 0.13, ink.mixed(Color::WHITE.faded(ink.opacity()), 0.5));
                }
            }
        }
    }

    pub fn show_banner(&self, egui: &Context, layout: &Layout, is_calm: bool) {
        let (grown, left) = (ease_out(self.age / 0.35), ease_out((self.end() - self.age) / 0.3));
        let (arena, painter) = (layout.arena, egui.layer_painter(LayerId::background()));
        let size = (arena.width() / 7.5).min(72.0);
        let opened = if is_calm { 1.0 } else { grown as f32 };
        let band = Rect::from_center_size(arena.lerp_inside(vec2(0.5, 0.24)), vec2(arena.width(), 1.5 * size * opened));
        painter.rect_filled(band, 0.0, color32(palette::BACKDROP.faded(0.72 * grown * left)));
        for y in [band.top(), band.bottom()] {
            painter.hline(band.x_range(), y, (2.0, color32(palette::AMBER.faded(grown * left))));
        }
        let at = band.center() - vec2((1.0 - opened) * 0.3 * arena.width(), 0.0);
        heavy(&painter, at, Align2::CENTER_CENTER, self.banner, size, palette::YELLOW.faded(grown * left));
    }

    /// Seconds from the wave's start to the end.
    fn end(&self) -> f64 {
        self.rockets.last().map_or(FIRST_ROCKET + FLIGHT, |last| last.bursts_at) + BURST
    }
}
