//! The page that `sweep` writes.

use super::{Answer, Page, comparison};
use crate::study::{Comparison, Habit, SweepResult, SweepRow};

/// The report on a sweep, illustrated by the comparison of a `volley` at one of its speeds.
pub(crate) fn of_sweep(result: &SweepResult, volley: &Comparison) -> String {
    let mut page = Page::new("Is the bounce good enough?", &format!("Each figure is from {}.", result.terms()));
    result.plain_rules().into_iter().for_each(|rule| answer(&mut page, result, rule));
    page.aside(&result.standard());
    result.notes().iter().filter(|note| !is_about_a_remedy(result, note)).for_each(|note| page.aside(note));

    page.heading("Highest safe speed");
    page.table(&result.speed_limits());
    page.heading("Cheapest safe model");
    page.aside("Cheapest to adopt: a few lines come before substeps, then a swept test, then an engine.");
    page.table(&result.cheapest_models());
    result.recommendations().for_each(|sentence| page.aside(&sentence));
    page.aside(&format!("Travel is the distance per tick over {}.", result.sweep.target.reach()));

    comparison::heat_maps(&mut page, result);
    let about_paths = format!("{}: a few of its shots under each model.", volley.setup.scene.name);
    comparison::evidence(&mut page, volley, &about_paths);
    page.heading("Figures");
    page.folded_table("Every row", &result.figures());
    page.finish()
}

/// Whether the model with the index `rule` will do at every speed and tick rate, and what to do where it will not.
fn answer(page: &mut Page, result: &SweepResult, rule: usize) {
    let (sweep, model) = (&result.sweep, &result.sweep.models[rule]);
    let habit = Habit::of(model).unwrap_or_default();
    let is_unsafe = |row: &SweepRow| !row.is_safe(sweep.tolerance);
    let (mut lines, mut remedies, mut failing) = (Vec::new(), Vec::new(), 0);
    for (index, rate) in sweep.tick_rates.iter().enumerate() {
        let line = result.line(rule, index);
        let fastest_unsafe = line.iter().rposition(is_unsafe);
        let row = &line[fastest_unsafe.unwrap_or(line.len() - 1)];
        let remedy = fastest_unsafe.map(|speed| result.cheapest_safe_model(rule, speed, index));
        let advice = match remedy {
            None => String::new(),
            Some(Some(remedy)) => format!(" Use {remedy}."),
            Some(None) => " No model that was tried is safe there.".into(),
        };
        lines.push(format!("At {rate} Hz and a speed of {}? {}{advice}", row.speed, row.answer(sweep.tolerance)));
        failing += usize::from(fastest_unsafe.is_some());
        remedies.extend(remedy.flatten().into_iter().flat_map(|remedy| habit.how_to_adopt(remedy, sweep.engine)));
    }
    remedies.sort();
    remedies.dedup();
    let top_speed = sweep.speeds[sweep.speeds.len() - 1];
    let (answer, headline) = match failing {
        0 => (Answer::Yes, format!("Yes: {model} is good enough up to a speed of {top_speed}.")),
        _ if failing == lines.len() => (Answer::No, format!("No: {model} is not good enough at these speeds.")),
        _ => (Answer::No, format!("No: {model} is good enough at only some of these tick rates.")),
    };
    page.answer(answer, &headline, &lines, &remedies);
}

/// The answers explain those already.
fn is_about_a_remedy(result: &SweepResult, note: &String) -> bool {
    let (models, engine) = (&result.sweep.models, result.sweep.engine);
    let mut habits = models.iter().map(|model| Habit::of(model).unwrap_or_default());
    habits.any(|habit| models.iter().any(|model| habit.how_to_adopt(model, engine).contains(note)))
}
