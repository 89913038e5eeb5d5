use carom::DVec2;
use carom::geometry::{Rectangle, distance_to_line, perpendicular_foot, reflect_by_doubling};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{assert_close, heading};

fn point() -> impl Strategy<Value = DVec2> {
    (-100.0..100.0, -100.0..100.0).prop_map(|(x, y)| DVec2::new(x, y))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn doubling_the_angle_is_the_mirror_formula(velocity in point(), position in point(), aim in point()) {
        let normal = (aim - position).normalize();
        let mirrored = velocity - 2.0 * velocity.dot(normal) * normal;
        assert_close(reflect_by_doubling(velocity, position, aim), mirrored, 1e-14 * velocity.length());
    }

    #[test]
    fn the_area_sum_agrees_with_the_rectangles_own_axes(
        center in point(), size in (1.0..50.0, 1.0..50.0), angle in -360.0..360.0, across in -1.0..1.0, up in -1.0..1.0,
    ) {
        let (size, share) = (DVec2::from(size), DVec2::new(across, up));
        prop_assume!((share.abs() - 0.5).abs().min_element() > 1e-6);
        let rectangle = Rectangle::new(center, size, angle);
        let point = center + heading(f64::to_radians(angle)).rotate(share * size);
        prop_assert_eq!(rectangle.holds(point, 1e-9 * rectangle.area()), share.abs().max_element() < 0.5);
    }

    #[test]
    fn the_foot_is_on_the_line_and_square_to_it(point in point(), from in point(), to in point()) {
        let (foot, along) = (perpendicular_foot(point, from, to), (to - from).normalize());
        prop_assert!(along.perp_dot(foot - from).abs() < 1e-11);
        prop_assert!(along.dot(point - foot).abs() < 1e-11);
        prop_assert!((distance_to_line(point, from, to) - point.distance(foot)).abs() < 1e-11);
    }
}

#[test]
fn a_fixed_slack_gives_a_halo_of_slack_over_edge_length() {
    let rectangle = Rectangle::new(DVec2::ZERO, DVec2::new(4.0, 0.5), 0.0);
    for (edge, halo) in [(DVec2::new(2.0, 0.0), DVec2::X * 0.1 / 0.5), (DVec2::new(0.0, 0.25), DVec2::Y * 0.1 / 4.0)] {
        assert!(rectangle.holds(edge + 0.999 * halo, 0.1));
        assert!(!rectangle.holds(edge + 1.001 * halo, 0.1));
    }
}

#[test]
fn the_foot_is_defined_on_the_line_at_its_ends_and_for_no_line() {
    let (from, to) = (DVec2::new(1.0, 2.0), DVec2::new(4.0, 8.0));
    for point in [from, to, DVec2::new(2.0, 4.0)] {
        assert_eq!((perpendicular_foot(point, from, to), distance_to_line(point, from, to)), (point, 0.0));
    }
    let point = DVec2::new(4.0, 6.0);
    assert_eq!((perpendicular_foot(point, from, from), distance_to_line(point, from, from)), (from, 5.0));
}
