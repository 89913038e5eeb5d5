//! A long exposure: trails that stay, and add up where they cross.

use std::sync::Arc;

use glam::DVec2;

use super::{Aabb, Canvas, Color, Image};

/// Pixels along the arena's longer side.
const RESOLUTION: f64 = 1024.0;
/// The light at which a pixel is half opaque. One pass of a lone missile leaves 1.
const HALF_LIT: f32 = 0.7;
/// The light at which a pixel is half way to white.
const HALF_BURNT: f32 = 12.0;
/// The most pixels exposed in a tick, so that the fastest crowd cannot stall a frame.
const PIXELS_A_TICK: usize = 200_000;

/// The film, which covers the arena.
#[derive(Clone, Debug)]
pub(super) struct Exposure {
    pub arena: Aabb,
    light: Vec<f32>,
    image: Arc<Image>,
}

impl Exposure {
    pub fn new(arena: Aabb) -> Self {
        let size = (arena.size() * (RESOLUTION / arena.size().max_element())).round().max(DVec2::splat(2.0));
        let image = Image::filled(size.x as usize, size.y as usize, Color([0; 4]));
        Self { arena, light: vec![0.0; image.pixels.len()], image: Arc::new(image) }
    }

    /// Something that exposes one tick's straight legs. The more `missiles` there are, the less light each gives.
    pub fn shutter(&mut self, color: Color, missiles: u64) -> impl FnMut(DVec2, DVec2) {
        let Self { arena, light, image } = self;
        let image = Arc::make_mut(image);
        let size = DVec2::new(image.width as f64, image.height as f64);
        let to_film =
            move |point: DVec2| DVec2::new(point.x - arena.min.x, arena.max.y - point.y) / arena.size() * size - 0.5;
        let film = Aabb::of_size(size - 1.001);
        let brightness = (4.0 / missiles.clamp(4, 2_000) as f64).sqrt();
        let mut budget = PIXELS_A_TICK;
        move |from, to| {
            let (from, to) = (to_film(from), to_film(to));
            let steps = (from.distance(to).ceil() as usize).min(budget);
            budget -= steps;
            let share = brightness * from.distance(to).min(steps as f64) / steps as f64;
            let samples = (0..steps).map(|step| from.lerp(to, (step as f64 + 0.5) / steps as f64));
            for sample in samples.filter(|&sample| film.contains(sample)) {
                for (index, weight) in nearest_four(sample, image.width) {
                    light[index] += (share * weight) as f32;
                    image.pixels[index] = develop(light[index], color).0;
                }
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.image(Arc::clone(&self.image), self.arena);
    }
}

/// The four cells around `place` in a grid that is `width` wide, each with its bilinear weight.
pub(super) fn nearest_four(place: DVec2, width: usize) -> [(usize, f64); 4] {
    let (column, row) = (place.x as usize, place.y as usize);
    let (right, down, first) = (place.x - column as f64, place.y - row as f64, row * width + column);
    [
        (first, (1.0 - right) * (1.0 - down)),
        (first + 1, right * (1.0 - down)),
        (first + width, (1.0 - right) * down),
        (first + width + 1, right * down),
    ]
}

fn develop(light: f32, color: Color) -> Color {
    color.mixed(Color::WHITE, f64::from(light / (light + HALF_BURNT))).faded(f64::from(light / (light + HALF_LIT)))
}
