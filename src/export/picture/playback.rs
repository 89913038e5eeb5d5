//! Runs a play with no window, to be drawn, with ghosts under other models.

use glam::DVec2;

use crate::draw::{Aabb, Align, Camera, Canvas, Look, Pen, Stage, Trails, palette};
use crate::model::ModelSpec;
use crate::replay::{Play, Timeline};
use crate::sim::{Simulation, SimulationError};

/// No ripple or flash lasts longer.
const AFTERGLOW_SECONDS: f64 = 1.0;
const LEGEND_HEIGHT: f64 = 24.0;
const LEGEND_TEXT: f64 = 14.0;
const LEGEND_LINE: f64 = 36.0;

pub(crate) struct Playback {
    main: Timeline,
    stage: Stage,
    ghosts: Vec<(Timeline, Trails)>,
    /// The main model's, then the ghosts'.
    pens: Vec<Pen>,
}

impl Playback {
    /// At tick 0.
    pub fn new(play: Play, ghosts: &[ModelSpec], look: Look) -> Result<Self, SimulationError> {
        let pens = palette::models(std::iter::once(&play.model).chain(ghosts));
        let main = Timeline::of(play)?;
        let stage = Stage::new(Look { compared: !ghosts.is_empty(), ..look });
        let ghosts = ghosts.iter().map(|model| Ok((main.under(model)?, Trails::with_trails(look.trail_seconds))));
        Ok(Self { ghosts: ghosts.collect::<Result<_, SimulationError>>()?, main, stage, pens })
    }

    pub fn tick(&self) -> u64 {
        self.main.tick()
    }

    /// The main model's, then the ghosts'.
    pub fn simulations(&self) -> impl Iterator<Item = &Simulation> {
        std::iter::once(&self.main).chain(self.ghosts.iter().map(|(ghost, _)| ghost)).map(Timeline::simulation)
    }

    /// The time at the end of the last tick, and how long a tick is.
    pub fn clock(&self) -> (f64, f64) {
        let world = self.main.simulation().world();
        (world.time(), world.dt())
    }

    pub fn run_to(&mut self, tick: u64) -> Result<(), SimulationError> {
        let Look { exposure, heat, trail_seconds, .. } = self.stage.look;
        while self.tick() < tick {
            let seconds_left = (tick - self.tick() - 1) as f64 * self.clock().1;
            let is_visible = exposure || heat || seconds_left <= trail_seconds + AFTERGLOW_SECONDS;
            self.main.step()?;
            if is_visible {
                self.stage.observe(self.main.simulation(), self.main.events());
            }
            for (ghost, trails) in &mut self.ghosts {
                ghost.step()?;
                if is_visible {
                    trails.observe(ghost.simulation(), ghost.events());
                }
            }
        }
        Ok(())
    }

    /// The whole arena in `size` points, `between` of the way through the last tick. With `legend`, ghosts get one.
    pub fn draw(&mut self, size: DVec2, between: f64, legend: bool) -> Canvas {
        let (sim, legend) = (self.main.simulation(), legend && !self.ghosts.is_empty());
        let footer = if legend { LEGEND_HEIGHT.min(size.y / 4.0) } else { 0.0 };
        let mut camera = Camera::fitting_arena(&sim.world().scene().arena, Aabb::of_size(size - DVec2::Y * footer));
        camera.viewport = Aabb::of_size(size);
        camera.pan(DVec2::Y * -footer / 2.0);

        let mut canvas = Canvas::new(camera);
        self.stage.draw_floor(&mut canvas, sim, between);
        self.stage.draw_zones(&mut canvas, sim, between);
        self.stage.draw_solids(&mut canvas, sim, between);
        for ((ghost, trails), &pen) in self.ghosts.iter().zip(&self.pens[1..]) {
            trails.draw_ghost(&mut canvas, ghost.simulation(), between, pen);
        }
        self.stage.draw_missiles(&mut canvas, sim, between);
        if legend {
            let strip = Aabb { min: DVec2::new(0.0, size.y - footer), max: size + 1.0 };
            canvas.fill(strip.corners().map(|corner| camera.to_world(corner)), palette::BACKDROP);
            self.draw_legend(&mut canvas, DVec2::new(size.x / 2.0, size.y - 0.6 * footer));
        }
        canvas
    }

    /// Each model's line and name, in a row about the screen point `middle`.
    fn draw_legend(&self, canvas: &mut Canvas, middle: DVec2) {
        let names: Vec<String> = self.simulations().map(|run| run.model().to_string()).collect();
        let width = |name: &String| 1.8 * LEGEND_LINE + 0.5 * LEGEND_TEXT * name.chars().count() as f64;
        let (camera, mut left) = (canvas.camera(), middle.x - names.iter().map(width).sum::<f64>() / 2.0);
        let place = |x| camera.to_world(middle.with_x(x));
        for (name, &pen) in names.iter().zip(&self.pens) {
            canvas.line(place(left), place(left + LEGEND_LINE), pen);
            canvas.aligned_text(name, place(left + 1.2 * LEGEND_LINE), Align::Left, LEGEND_TEXT, palette::TEXT);
            left += width(name);
        }
    }
}
