//! A wide drawing, stood on end for an upright screen.

use glam::DVec2;

use super::{Aabb, Camera, Canvas, Label, Mark};

impl Canvas {
    /// Turns it a quarter counter-clockwise about the middle of its viewport: what was drawn at `p` is then at
    /// `p.perp()`. Text stays level. An image cannot turn, and is left out.
    pub fn turned(mut self) -> Self {
        let Camera { center, zoom, viewport } = self.camera;
        let middle = viewport.center();
        let turn = |at: DVec2| middle - (at - middle).perp();
        self.marks.retain(|mark| !matches!(mark, Mark::Image { .. }));
        for mark in &mut self.marks {
            match mark {
                Mark::Ngon { center, first_corner, .. } => {
                    (*center, *first_corner) = (turn(*center), -first_corner.perp());
                }
                Mark::Fill { corners, .. } => corners.iter_mut().for_each(|at| *at = turn(*at)),
                Mark::Stroke { knots, .. } => knots.iter_mut().for_each(|knot| knot.at = turn(knot.at)),
                Mark::Mesh(mesh) => {
                    mesh.corners.iter_mut().for_each(|corner| corner.at = turn(corner.at.as_dvec2()).as_vec2());
                }
                Mark::Dots(dots) => {
                    for dot in dots {
                        dot.center = turn(dot.center.map(f64::from).into()).as_vec2().into();
                    }
                }
                Mark::Image { .. } => {}
            }
        }
        self.labels.iter_mut().for_each(|label| label.at = turn(label.at));
        stack(&mut self.labels);
        let viewport = Aabb::centered(middle, viewport.size().perp().abs());
        Self { camera: Camera { center: center.perp(), zoom, viewport }, ..self }
    }
}

/// Lines that were one above another now lie across each other, so each moves down until it is clear of those before it.
fn stack(labels: &mut [Label]) {
    const LETTER_WIDTH: f64 = 0.55;
    let half = |label: &Label| DVec2::new(LETTER_WIDTH * label.text.chars().count() as f64, 1.0) * label.size / 2.0;
    for index in 1..labels.len() {
        let (placed, [label, ..]) = labels.split_at_mut(index) else { break };
        while placed.iter().any(|other| (other.at - label.at).abs().cmplt(half(other) + half(label)).all()) {
            label.at.y += label.size + 1.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{Color, Pen};

    #[test]
    fn a_turned_drawing_is_the_drawing_of_the_turned_world() {
        let viewport = Aabb::centered(DVec2::new(200.0, 400.0), DVec2::new(800.0, 400.0));
        let mut canvas = Canvas::new(Camera { center: DVec2::new(1.0, 2.0), zoom: 10.0, viewport });
        let at = DVec2::new(30.0, 5.0);
        canvas.ngon(at, 1.0, Some(3), 20.0, Pen::new(Color::WHITE, 0.0));
        let mut canvas = canvas.turned();
        canvas.ngon(at.perp(), 1.0, Some(3), 110.0, Pen::new(Color::WHITE, 0.0));
        let [Mark::Ngon { center: a, first_corner: b, .. }, Mark::Ngon { center: c, first_corner: d, .. }] =
            canvas.marks()
        else {
            panic!("two triangles were drawn");
        };
        assert!(a.abs_diff_eq(*c, 1e-9) && b.abs_diff_eq(*d, 1e-9));
    }
}
