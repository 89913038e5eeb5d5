//! What must hold of every kind of shape.

use glam::DVec2;

use super::handle::Grip;
use super::snap::Snap;
use super::{Primitive, ShapeKind};
use crate::geometry::{Pose, direction};
use crate::scene::Choice;

const MIDDLE: DVec2 = DVec2::new(3.0, -2.0);

fn one_of_each() -> impl Iterator<Item = (&'static str, Box<dyn Primitive>)> {
    ShapeKind::CHOICES.iter().map(|&(word, kind)| {
        let mut primitive = kind.blank().primitive();
        primitive.fit(MIDDLE, 2.0, 30.0);
        (word, primitive)
    })
}

#[test]
fn what_is_drawn_is_what_missiles_meet() {
    for (word, primitive) in one_of_each() {
        let (outline, middle) = (primitive.outline(0.0), primitive.shape().pivot());
        assert!(middle.distance(MIDDLE) < 0.6, "{word}");
        assert!((outline.reach() - primitive.reach()).abs() < 1e-9, "{word}");
        for [from, to] in primitive.contour().edges() {
            assert!(outline.nearest(from.lerp(to, 0.3) - middle).distance.abs() < 1e-9, "{word}");
        }
    }
}

#[test]
fn placing_a_shape_keeps_every_distance_to_it() {
    let pose = Pose { origin: DVec2::new(-7.0, 1.0), axis: direction(100.0) };
    for (word, mut primitive) in one_of_each() {
        let before = primitive.outline(0.2);
        primitive.place(primitive.shape().pivot(), pose, 100.0);
        let (after, middle) = (primitive.outline(0.2), primitive.shape().pivot());
        for probe in (0..12).map(|step| direction(31.0 * f64::from(step)) * 0.3 * f64::from(step)) {
            let distances = [before.nearest(probe), after.nearest(pose.to_world(probe) - middle)].map(|it| it.distance);
            assert!((distances[0] - distances[1]).abs() < 1e-9, "{word} at {probe}");
        }
    }
}

#[test]
fn a_handle_pulled_to_where_it_is_changes_nothing() {
    let fine = Snap { step: 1e-9, degrees: 1e-9 };
    for (word, mut primitive) in one_of_each() {
        let (handles, middle) = (primitive.handles(0.0, 0.01), primitive.shape().pivot());
        for handle in handles.iter().filter(|handle| !matches!(handle.grip, Grip::Turn { .. } | Grip::Edge(_))) {
            assert!(primitive.pull(handle.grip, middle + handle.position, fine).is_some(), "{word}");
        }
        for (before, after) in handles.iter().zip(primitive.handles(0.0, 0.01)) {
            assert!(before.position.abs_diff_eq(after.position, 1e-6), "{word}");
        }
    }
}
