//! Breakout on carom and macroquad: `cargo run --release --example breakout`. The mouse steers, and a click serves.

use std::error::Error;

use carom::model::ModelSpec;
use carom::scene::{Reflector, Shape, Shot};
use carom::{DVec2, EventKind, ReflectorId, Scene, Simulation, SimulationError};
use macroquad::prelude::{self as mq, Color, Vec2};

/// The rules of the bounce are the scene's own keys.
const COURT: &str = r#"
max_speed = 24
least_angle = 15
arena = {size = [24, 18]}
zone = [{name = "drain", center = [0, -8.8], size = [24, 0.4], effect = "absorb"}]
reflector = [{name = "paddle", shape = "box", center = [0, -7.2], size = [3.6, 0.5], steer = 60, speed_gain = 0.3}]
"#;
const PADDLE_ROOM: f64 = 10.2;
const BALL_RADIUS: f64 = 0.25;
const SERVE: DVec2 = DVec2::new(3.0, 11.0);
const BACKDROP: Color = Color::from_hex(0x0d1117);
const FLOOR: Color = Color::from_hex(0x161d29);
/// By the hits that a brick takes. The paddle takes none.
const COLOURS: [Color; 3] = [Color::from_hex(0xe6edf3), Color::from_hex(0x58a6ff), Color::from_hex(0xf0883e)];

struct Game {
    simulation: Simulation,
    paddle: ReflectorId,
    ball: Option<u32>,
    lives: u32,
    bricks: u32,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let mut simulation = Simulation::new(Scene::from_toml(COURT, "court")?, &ModelSpec::SWEPT)?;
        let paddle = simulation.reflector_named("paddle").ok_or("the court has no paddle")?;
        for number in 0..50 {
            let (column, row) = (number % 10, number / 10);
            let center = DVec2::new(2.2 * f64::from(column) - 9.9, 6.0 - f64::from(row));
            let shape = Shape::Box { center, size: DVec2::new(2.0, 0.8), angle: 0.0 };
            let mut brick = Reflector::new(format!("brick-{number}"), shape);
            brick.hits = Some(if row < 2 { 2 } else { 1 });
            simulation.add_reflector(brick)?;
        }
        Ok(Self { simulation, paddle, ball: None, lives: 3, bricks: 50 })
    }

    fn is_over(&self) -> bool {
        self.lives == 0 || self.bricks == 0
    }

    fn serve(&mut self) -> Result<(), SimulationError> {
        if let (None, Some(paddle)) = (self.ball, self.simulation.placement(self.paddle)) {
            let mut shot = Shot::new(paddle.position + DVec2::Y * 0.6, SERVE);
            shot.radius = BALL_RADIUS;
            self.ball = Some(self.simulation.fire(&shot)?);
        }
        Ok(())
    }

    /// One tick, in which the paddle goes to `x`. However far that is, it cannot pass through the ball.
    fn tick(&mut self, x: f64) -> Result<(), SimulationError> {
        self.simulation.move_to(self.paddle, DVec2::new(x.clamp(-PADDLE_ROOM, PADDLE_ROOM), -7.2))?;
        for event in self.simulation.step()?.to_vec() {
            match (event.kind, event.reflector) {
                (EventKind::Break, Some(brick)) => {
                    self.simulation.remove_reflector(brick)?;
                    self.bricks -= 1;
                }
                (kind, _) if kind.removes() => (self.ball, self.lives) = (None, self.lives - 1),
                _ => {}
            }
        }
        Ok(())
    }

    /// Draws the world as it was `share` of the way through the last tick.
    fn draw(&self, view: &View, share: f64) {
        mq::clear_background(BACKDROP);
        view.fill(DVec2::ZERO, self.simulation.world().scene().arena.size, FLOOR);
        for id in self.simulation.reflectors() {
            if let Some(Reflector { shape: Shape::Box { size, .. }, hits, .. }) = self.simulation.reflector(id)
                && let Some(placement) = self.simulation.placement_between(id, share)
            {
                view.fill(placement.position, size, COLOURS[hits.unwrap_or(0) as usize]);
            }
        }
        for ball in self.simulation.missiles_between(share) {
            let at = view.to_screen(ball.position);
            mq::draw_circle(at.x, at.y, ball.radius as f32 * view.scale, COLOURS[0]);
        }
        let status = match (self.lives, self.bricks, self.ball) {
            (0, ..) => "Game over. Click to play again".into(),
            (_, 0, _) => "You win! Click to play again".into(),
            (lives, _, None) => format!("Lives {lives}   Click to serve"),
            (lives, bricks, _) => format!("Lives {lives}   Bricks {bricks}"),
        };
        let at = view.to_screen(DVec2::new(-11.0, 7.6));
        mq::draw_text(&status, at.x, at.y, view.scale, COLOURS[0]);
    }
}

/// From the arena, where y is up, to the window's pixels.
struct View {
    middle: Vec2,
    scale: f32,
}

impl View {
    fn fitting(arena: DVec2) -> Self {
        let window = Vec2::new(mq::screen_width(), mq::screen_height());
        Self { middle: window / 2.0, scale: (window.x / arena.x as f32).min(window.y / arena.y as f32) }
    }

    fn to_screen(&self, point: DVec2) -> Vec2 {
        self.middle + Vec2::new(point.x as f32, -point.y as f32) * self.scale
    }

    fn fill(&self, center: DVec2, size: DVec2, colour: Color) {
        let corner = self.to_screen(center + DVec2::new(-size.x, size.y) / 2.0);
        mq::draw_rectangle(corner.x, corner.y, size.x as f32 * self.scale, size.y as f32 * self.scale, colour);
    }
}

#[macroquad::main("Breakout")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, mut ticks_owed) = (Game::new()?, 0.0);
    loop {
        if mq::is_mouse_button_pressed(mq::MouseButton::Left) {
            if game.is_over() { game = Game::new()? } else { game.serve()? }
        }
        let (view, dt) = (View::fitting(game.simulation.world().scene().arena.size), game.simulation.world().dt());
        ticks_owed += f64::from(mq::get_frame_time()).min(0.25) / dt;
        while ticks_owed >= 1.0 && !game.is_over() {
            game.tick(f64::from((mq::mouse_position().0 - view.middle.x) / view.scale))?;
            ticks_owed -= 1.0;
        }
        ticks_owed = ticks_owed.min(1.0);
        game.draw(&view, ticks_owed);
        mq::next_frame().await;
    }
}
