//! The tiles that start a run of Cascade, or go on with one.

use egui::Ui;
use glam::DVec2;

use super::tile::{self, Tile};
use crate::app::board_picture::{self, MARKED, Theme};
use crate::app::profile::Profile;
use crate::app::shell::lettering::grouped;
use crate::app::{KeptRun, Route, RunRoute, platform};
use crate::draw::{Canvas, Color, Pen, palette};
use crate::game::cascade::run::{Run, Seed};
use crate::game::cascade::{Peg, daily};
use crate::scene::{Arena, Edges, Mood, Reflector, Shape};

const MIN_TILE_WIDTH: f32 = 140.0;
/// The most height of a tile's picture, in points.
const PICTURE_HEIGHT: f32 = 64.0;
/// Seconds between two looks at the kept runs.
const REFRESH_SECONDS: f64 = 1.0;

#[derive(Default)]
pub struct Shelf {
    kept: [Option<KeptRun>; 3],
    /// When that is next read, in egui's time.
    due: f64,
}

impl Shelf {
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Route> {
        let now = ui.input(|input| input.time);
        if now >= self.due {
            (self.kept, self.due) = (KeptRun::latest(), now + REFRESH_SECONDS);
        }
        let ([todays, daily, free], today) = (self.kept, RunRoute::today());
        let [earlier, free] = [daily, free].map(|kept| kept.filter(|kept| !kept.is_over && kept.seed != today.seed));
        let mut runs = vec![(today, todays), (free.map_or_else(RunRoute::fresh, |kept| RunRoute::of(kept.seed)), free)];
        runs.extend(earlier.map(|kept| (RunRoute::of(kept.seed), earlier)));
        let (records, count) = (&profile.progress().runs, Run::targets().len());
        let min_width = MIN_TILE_WIDTH.max(ui.available_width() / (runs.len() as f32 + 0.9));
        let chosen = tile::grid(ui, min_width, runs, |ui, width, (route, kept)| {
            let (best, is_daily) = (records.best(route.seed), matches!(route.seed, Seed::Daily(_)));
            let streak = if is_daily { records.streak(daily::date_at(platform::now())) } else { 0 };
            let state = match kept.filter(|kept| !kept.is_over) {
                Some(kept) => format!("Go on: board {} of {count}", kept.cleared + 1),
                None if best > 0 => format!("Best {}", grouped(best)),
                None if is_daily => "The same for everybody".into(),
                None => format!("{count} boards, {} choices", count - 1),
            };
            let note = &if streak > 0 { format!("{streak}-day streak · {state}") } else { state };
            let about = "Reach a rising score on each board, and take a new piece or power after it.";
            let size = DVec2::new(width.into(), PICTURE_HEIGHT.min(0.3 * width).into()) / 10.0;
            let arena = &Arena { size, edges: Edges::Open };
            let tile = Tile { title: &route.title(), about, arena, stars: None, note, is_next: false };
            let (mood, cleared) = (if is_daily { Mood::Dusk } else { Mood::Sea }, kept.map_or(0, |kept| kept.cleared));
            tile.show(ui, width, |canvas| picture(canvas, size, Theme::new(mood), cleared)).then_some(route)
        });
        // The run that is about to be played will have changed by the time that this shows again.
        self.due = if chosen.is_some() { 0.0 } else { self.due };
        chosen.map(Route::Run)
    }
}

/// A ball bounces up a stair of pegs, one for each board. Those that are `cleared` are orange.
fn picture(canvas: &mut Canvas, size: DVec2, theme: Theme, cleared: usize) {
    board_picture::gradient(canvas, canvas.camera().visible(), theme.top, theme.bottom);
    let count = Run::targets().len();
    let radius = (0.028 * size.x).min(0.12 * size.y);
    let step =
        |stage: f64| size * DVec2::new(0.86, 0.34) * (stage / (count - 1) as f64 - 0.5) - DVec2::Y * 0.14 * size.y;
    let hop =
        |stage: f64| step(stage) + DVec2::Y * (1.7 * radius + 1.1 * size.y * stage.fract() * (1.0 - stage.fract()));
    let (end, at) = (cleared.min(count - 1) * 16, |part: usize| hop(part as f64 / 16.0));
    canvas.polyline((0..=(count - 1) * 16).map(at), Pen::new(Color::WHITE.faded(0.18), 1.2));
    canvas.polyline((0..=end).map(at), Pen::new(MARKED, 2.0));
    for stage in 0..count {
        let kind = if stage < cleared { Peg::Marked } else { Peg::Plain };
        let peg = Reflector::new("", Shape::Circle { center: step(stage as f64), radius });
        board_picture::peg(canvas, &peg, 0.0, (kind, theme.color(kind)), 1, 1.0);
    }
    canvas.glow(at(end), 2.6 * radius, palette::TEXT.faded(0.5));
    canvas.disc(at(end), 0.7 * radius, Color::WHITE);
}
