//! The page that `sweep` writes.

use super::{Page, comparison};
use crate::study::{Comparison, SweepResult};

/// The report on a sweep, illustrated by the comparison of a `volley` at one of its speeds.
pub(crate) fn of_sweep(result: &SweepResult, volley: &Comparison) -> String {
    let mut page =
        Page::new("Which reflection model is good enough?", &format!("Each figure is from {}.", result.terms()));
    page.heading("Verdict");
    page.markup("<div class=\"verdict\">");
    result.recommendations().for_each(|sentence| page.paragraph(&sentence));
    page.markup("</div>");
    page.aside(&format!("{} Travel is the distance per tick over the sum of the radii.", result.standard()));
    page.heading("Highest safe speed");
    page.table(&result.speed_limits());
    page.heading("Cheapest safe model");
    page.aside("Cheapest to adopt: a few lines come before substeps, then a swept test, then an engine.");
    page.table(&result.cheapest_models());

    comparison::heat_maps(&mut page, result);
    comparison::evidence(
        &mut page,
        volley,
        &format!("{}: a few of its shots under each model.", volley.setup.scene.name),
    );
    page.heading("Figures");
    page.folded_table("Every row", &result.figures());
    page.finish()
}
