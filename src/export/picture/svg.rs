//! A canvas as vector graphics.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, Vec2};

use super::png;
use super::raster::Framebuffer;
use crate::draw::{Aabb, Align, Canvas, Color, Image, Knot, Label, Mark, Pen, Triangles, palette};
use crate::export::markup::escape;
use crate::geometry::direction;

/// SVG cannot blend colours across a triangle, so a mesh goes in as a picture with so many points to a pixel.
const MESH_COARSENESS: f32 = 4.0;
/// Nor can it fade along a line, which is cut into this many steps.
const FADE_STEPS: f64 = 8.0;

/// One `<svg>` element, fit for a file or a page. Its ids mean the same in every picture, so several can share a page.
pub(crate) fn svg(canvas: &Canvas) -> String {
    let mut writer = SvgWriter { out: String::new(), view: canvas.camera().viewport, blurs: BTreeSet::new() };
    writer.canvas(canvas).expect("a string takes any text");
    writer.out
}

struct SvgWriter {
    out: String,
    view: Aabb,
    /// The spreads, in points, of the blur filters defined so far.
    blurs: BTreeSet<u32>,
}

impl SvgWriter {
    fn canvas(&mut self, canvas: &Canvas) -> fmt::Result {
        let ([x, y], [width, height]) = (self.view.min.to_array(), self.view.size().round().to_array());
        write!(self.out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" "#)?;
        writeln!(
            self.out,
            r#"width="{width}" height="{height}" fill="none" font-family="Ubuntu, system-ui, sans-serif">"#
        )?;
        writeln!(
            self.out,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
            palette::BACKDROP
        )?;
        canvas.marks().iter().try_for_each(|mark| self.mark(mark))?;
        canvas.labels().iter().try_for_each(|label| self.label(label))?;
        writeln!(self.out, "</svg>")
    }

    fn mark(&mut self, mark: &Mark) -> fmt::Result {
        match mark {
            &Mark::Ngon { center, radius, sides: None, pen, .. } if pen.glows && pen.width == 0.0 => {
                let blur = self.blur(radius / 4.0)?;
                self.element(&circle(center, radius / 3.0), &(paint("fill", pen.color) + blur.as_str()))
            }
            &Mark::Ngon { center, radius, sides: None, pen, .. } => self.with_pen(&circle(center, radius), pen, 0.0),
            &Mark::Ngon { center, radius, sides: Some(sides), first_corner, pen } => {
                let spokes = (0..sides).map(|corner| direction(360.0 * f64::from(corner) / f64::from(sides)));
                self.with_pen(
                    &through("polygon", spokes.map(|spoke| center + first_corner.rotate(spoke) * radius)),
                    pen,
                    0.0,
                )
            }
            Mark::Fill { corners, color } => {
                self.element(&through("polygon", corners.iter().copied()), &paint("fill", *color))
            }
            Mark::Stroke { knots, pen, phase, .. } if knots.iter().any(|knot| knot.strength < 1.0) => {
                self.fading(knots, *pen, *phase)
            }
            Mark::Stroke { knots, closed, pen, phase } => {
                let tag = if *closed { "polygon" } else { "polyline" };
                self.with_pen(&through(tag, knots.iter().map(|knot| knot.at)), *pen, *phase)
            }
            Mark::Mesh(triangles) => self.mesh(triangles),
            Mark::Dots(dots) => dots.iter().try_for_each(|dot| {
                self.element(&circle(Vec2::from(dot.center).into(), dot.radius.into()), &paint("fill", dot.color))
            }),
            Mark::Image { image, bounds } => self.image(image, *bounds),
        }
    }

    fn element(&mut self, shape: &str, style: &str) -> fmt::Result {
        writeln!(self.out, "<{shape} {style}/>")
    }

    fn with_pen(&mut self, shape: &str, pen: Pen, phase: f64) -> fmt::Result {
        if pen.width == 0.0 {
            return self.element(shape, &paint("fill", pen.color));
        }
        let width = if pen.glows { pen.width / 4.0 } else { pen.width };
        let mut style = format!(r#"{} stroke-width="{width:.1}""#, paint("stroke", pen.color));
        if pen.glows {
            style.push_str(&self.blur(pen.width / 7.0)?);
        }
        let pattern: Vec<String> = pen.dash.pattern().iter().map(f64::to_string).collect();
        if !pattern.is_empty() {
            write!(style, r#" stroke-dasharray="{}" stroke-dashoffset="{phase:.1}""#, pattern.join(" "))?;
        } else if shape.starts_with("polyline") && (pen.glows || pen.color.opacity() == 1.0) {
            style += r#" stroke-linecap="round" stroke-linejoin="round""#;
        }
        self.element(shape, &style)
    }

    /// A trail, as runs of one opacity each. Its glow is left out: hundreds of blurs would stall a viewer.
    fn fading(&mut self, knots: &[Knot], pen: Pen, mut phase: f64) -> fmt::Result {
        let mut pieces = Vec::new();
        for pair in knots.windows(2).filter(|_| !pen.glows) {
            let steps = ((pair[1].strength - pair[0].strength).abs() * FADE_STEPS).ceil().max(1.0);
            let knot = |step: f64| pair[0].towards(pair[1], step / steps);
            let level = |step: f64| (knot(step + 0.5).strength * FADE_STEPS).ceil() / FADE_STEPS;
            pieces
                .extend((0..steps as u32).map(f64::from).map(|step| (level(step), knot(step).at, knot(step + 1.0).at)));
        }
        for run in pieces.chunk_by(|one, next| one.0 == next.0) {
            let points = std::iter::once(run[0].1).chain(run.iter().map(|piece| piece.2));
            self.with_pen(&through("polyline", points), pen.faded(run[0].0), phase)?;
            phase += run.iter().map(|piece| piece.1.distance(piece.2)).sum::<f64>();
        }
        Ok(())
    }

    /// The attribute that blurs by about `spread` points, defining its filter if it is new.
    fn blur(&mut self, spread: f64) -> Result<String, fmt::Error> {
        let (spread, size) = (spread.round().max(1.0) as u32, self.view.max.max_element().ceil());
        if self.blurs.insert(spread) {
            write!(self.out, r#"<filter id="blur-{spread}-{size}" filterUnits="userSpaceOnUse" x="0" y="0" "#)?;
            writeln!(self.out, r#"width="{size}" height="{size}"><feGaussianBlur stdDeviation="{spread}"/></filter>"#)?;
        }
        Ok(format!(r#" filter="url(#blur-{spread}-{size})""#))
    }

    fn mesh(&mut self, triangles: &Triangles) -> fmt::Result {
        let places = triangles.corners.iter().map(|corner| corner.at);
        let min = places.clone().fold(Vec2::INFINITY, Vec2::min).max(self.view.min.as_vec2());
        let max = places.fold(Vec2::NEG_INFINITY, Vec2::max).min(self.view.max.as_vec2());
        if !min.cmplt(max).all() {
            return Ok(());
        }
        let mut target = Framebuffer::new(min, max, ((max - min) / MESH_COARSENESS).ceil());
        target.triangles(triangles);
        self.image(&target.image, Aabb { min: min.into(), max: max.into() })
    }

    fn image(&mut self, image: &Image, bounds: Aabb) -> fmt::Result {
        let ([x, y], [width, height]) = (bounds.min.to_array(), bounds.size().to_array());
        write!(self.out, r#"<image x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" "#)?;
        writeln!(
            self.out,
            r#"preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(png(image))
        )
    }

    fn label(&mut self, Label { text, at, align, size, color }: &Label) -> fmt::Result {
        let anchor = match align {
            Align::Left => "start",
            Align::Center => "middle",
        };
        write!(self.out, r#"<text x="{:.1}" y="{:.1}" font-size="{size}" text-anchor="{anchor}" "#, at.x, at.y)?;
        writeln!(self.out, r#"dominant-baseline="central" {}>{}</text>"#, paint("fill", *color), escape(text))
    }
}

fn circle(center: DVec2, radius: f64) -> String {
    format!(r#"circle cx="{:.1}" cy="{:.1}" r="{radius:.1}""#, center.x, center.y)
}

/// The opening of a `polygon` or a `polyline`.
fn through(tag: &str, points: impl Iterator<Item = DVec2>) -> String {
    let points: Vec<String> = points.map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
    format!(r#"{tag} points="{}""#, points.join(" "))
}

/// The attributes that give the `fill` or the `stroke` a colour.
fn paint(part: &str, color: Color) -> String {
    match color.opacity() {
        1.0 => format!(r#"{part}="{color}""#),
        opacity => format!(r#"{part}="{color}" {part}-opacity="{opacity:.2}""#),
    }
}
