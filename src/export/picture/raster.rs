//! Paints the same triangles as the window does, without a graphics card.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{Vec2, Vec4};

use crate::draw::{Align, Batch, Canvas, Corner, Dot, Image, Label, Triangles, palette};

/// The canvas's viewport, with `density` pixels to a point.
pub(crate) fn raster(canvas: &Canvas, density: f64) -> Image {
    let viewport = canvas.camera().viewport;
    let size = (viewport.size() * density).round().as_vec2();
    let mut target = Framebuffer::new(viewport.min.as_vec2(), viewport.max.as_vec2(), size);
    canvas.each_batch(density, |batch| match batch {
        Batch::Triangles(triangles) => target.triangles(triangles),
        Batch::Dots(dots) => dots.iter().for_each(|dot| target.dot(dot)),
        Batch::Image(image, bounds) => target.stretch(image, bounds.min.as_vec2(), bounds.max.as_vec2()),
    });
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("egui's own font");
    canvas.labels().iter().for_each(|label| target.label(&font, label));
    target.image
}

/// Pixels that stand for a rectangle of the screen.
pub(super) struct Framebuffer {
    pub image: Image,
    origin: Vec2,
    scale: Vec2,
}

impl Framebuffer {
    pub fn new(min: Vec2, max: Vec2, pixels: Vec2) -> Self {
        let pixels = pixels.max(Vec2::ONE);
        let image = Image::filled(pixels.x as usize, pixels.y as usize, palette::BACKDROP);
        Self { image, origin: min, scale: pixels / (max - min) }
    }

    pub fn triangles(&mut self, triangles: &Triangles) {
        for indices in triangles.indices.as_chunks().0 {
            self.triangle(indices.map(|index| triangles.corners[index as usize]));
        }
    }

    fn to_pixels(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.scale
    }

    /// Covers the pixels whose centres are inside; one on an edge goes to just one of the triangles that share it.
    fn triangle(&mut self, corners: [Corner; 3]) {
        let mut corners = corners.map(|corner| (self.to_pixels(corner.at), channels(corner.color.0)));
        corners.sort_by(|one, other| one.0.y.total_cmp(&other.0.y));
        let [top, middle, bottom] = corners;
        for row in centres(top.0.y, bottom.0.y, self.image.height) {
            let y = row as f32 + 0.5;
            let crossing = |(from, from_color): (Vec2, Vec4), (to, to_color): (Vec2, Vec4)| {
                let share = (y - from.y) / (to.y - from.y);
                (from.x + (to.x - from.x) * share, from_color.lerp(to_color, share))
            };
            let long = crossing(top, bottom);
            let short = if y < middle.0.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let (left, right) = if long.0 < short.0 { (long, short) } else { (short, long) };
            for column in centres(left.0, right.0, self.image.width) {
                self.blend(column, row, left.1.lerp(right.1, (column as f32 + 0.5 - left.0) / (right.0 - left.0)));
            }
        }
    }

    fn dot(&mut self, dot: &Dot) {
        let (center, reach) = (self.to_pixels(dot.center.into()), dot.radius * self.scale.x + 0.5);
        let color = channels(dot.color.0);
        for row in centres(center.y - reach, center.y + reach, self.image.height) {
            for column in centres(center.x - reach, center.x + reach, self.image.width) {
                let cover = reach - center.distance(Vec2::new(column as f32, row as f32) + 0.5);
                self.blend(column, row, color.with_w(color.w * cover.clamp(0.0, 1.0)));
            }
        }
    }

    /// Each pixel is the mean of a few samples of the part of `source` that it covers.
    fn stretch(&mut self, source: &Image, min: Vec2, max: Vec2) {
        let (min, max) = (self.to_pixels(min), self.to_pixels(max));
        let size = Vec2::new(source.width as f32, source.height as f32);
        let step = size / (max - min);
        let side = (step.max_element().ceil() as usize).clamp(3, 8);
        for row in centres(min.y, max.y, self.image.height) {
            for column in centres(min.x, max.x, self.image.width) {
                let samples = (0..side * side).map(|sample| {
                    let within = (Vec2::new((sample % side) as f32, (sample / side) as f32) + 0.5) / side as f32;
                    let at = ((Vec2::new(column as f32, row as f32) + within - min) * step).min(size - 1.0);
                    let color = channels(source.pixels[at.y as usize * source.width + at.x as usize]);
                    (color * color.w).with_w(color.w)
                });
                let sum: Vec4 = samples.sum();
                self.blend(column, row, (sum / sum.w.max(1.0)).with_w(sum.w / (side * side) as f32));
            }
        }
    }

    fn label(&mut self, font: &FontRef<'_>, label: &Label) {
        // egui sizes text by the em, and ab_glyph by the line.
        let em = font.height_unscaled() / font.units_per_em().unwrap_or(font.height_unscaled());
        let font = font.as_scaled(label.size as f32 * self.scale.x * em);
        let (color, mut pen) = (channels(label.color.0), self.to_pixels(label.at.as_vec2()));
        if label.align == Align::Center {
            pen.x -= label.text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>() / 2.0;
        }
        for letter in label.text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(pen.x, (pen.y + font.ascent().midpoint(font.descent())).round());
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (x, y) = (corner.x + x as f32, corner.y + y as f32);
                if (0.0..self.image.width as f32).contains(&x) && (0.0..self.image.height as f32).contains(&y) {
                    self.blend(x as usize, y as usize, color.with_w(color.w * cover.clamp(0.0, 1.0).sqrt()));
                }
            });
        }
    }

    #[inline]
    fn blend(&mut self, column: usize, row: usize, color: Vec4) {
        let pixel = &mut self.image.pixels[row * self.image.width + column];
        let mixed = channels(*pixel).lerp(color, color.w / 255.0) + 0.5;
        *pixel = [mixed.x as u8, mixed.y as u8, mixed.z as u8, u8::MAX];
    }
}

#[inline]
fn channels([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

/// Those of `count` pixels whose centres lie from `from` up to, but not at, `to`.
#[inline]
fn centres(from: f32, to: f32, count: usize) -> std::ops::Range<usize> {
    (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(count)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use glam::DVec2;

    use super::*;
    use crate::draw::{Aabb, Camera, Color, Dash, Pen};

    /// The area, in square units, that `draw` covers in white.
    fn ink(draw: impl Fn(&mut Canvas)) -> f64 {
        let mut canvas =
            Canvas::new(Camera { center: DVec2::ZERO, zoom: 10.0, viewport: Aabb::of_size(DVec2::splat(140.0)) });
        draw(&mut canvas);
        let dark = f64::from(palette::BACKDROP.0[0]);
        raster(&canvas, 2.0).pixels.iter().map(|pixel| (f64::from(pixel[0]) - dark) / (255.0 - dark)).sum::<f64>()
            / 400.0
    }

    #[test]
    fn shapes_cover_their_true_areas() {
        let (pen, far) = (Pen::new(Color::WHITE, 10.0), DVec2::new(3.0, 4.0));
        let cases = [
            (ink(|canvas| canvas.disc(DVec2::ZERO, 4.0, Color::WHITE)), 16.0 * PI),
            (ink(|canvas| canvas.disc(DVec2::ZERO, 4.0, Color::WHITE.faded(0.4))), 0.4 * 16.0 * PI),
            (ink(|canvas| canvas.circle(DVec2::ZERO, 4.0, pen)), 8.0 * PI),
            (ink(|canvas| canvas.line(-far, far, pen)), 10.0 + PI / 4.0),
            (ink(|canvas| canvas.arc(DVec2::ZERO, 4.0, 30.0, 180.0, pen)), 4.0 * PI + PI / 4.0),
            (ink(|canvas| canvas.fill([-far, far.perp(), far], Color::WHITE)), 25.0),
            (ink(|canvas| canvas.fill([far, far.perp(), -far], Color::WHITE)), 25.0),
            (ink(|canvas| canvas.outline(Aabb::centered(DVec2::ZERO, far).corners(), pen)), 14.0),
            (ink(|canvas| canvas.ngon(DVec2::ZERO, 4.0, Some(4), 10.0, pen)), 16.0 * 2.0_f64.sqrt()),
        ];
        for (case, (measured, area)) in cases.into_iter().enumerate() {
            assert!((measured / area - 1.0).abs() < 0.015, "case {case}: {measured} for {area}");
        }
    }

    #[test]
    fn a_dashed_line_far_longer_than_the_screen_costs_only_what_shows() {
        let pen = Pen::new(Color::WHITE, 10.0).dashed(Dash::Dashed);
        let measured = ink(|canvas| canvas.line(DVec2::X * -1e9, DVec2::X * 1e9, pen));
        assert!((measured - 8.0).abs() < 0.5, "{measured}");
    }
}
