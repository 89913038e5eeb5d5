//! The scene's `[[expect]]` entries: their fields, and whether each is met.

use egui::{CollapsingHeader, RichText};

use crate::app::sandbox::form::{Form, muted};
use crate::app::style::color32;
use crate::draw::palette;
use crate::expect::{Check, CheckStatus};
use crate::scene::{Choice, EventKind, Expectation};
use crate::workbench::LiveChecks;

/// What a new entry on a figure starts as.
const USUAL_FIGURE: &str = "faults.tunnelled";

/// How the checks stand, in a few words and a colour.
pub(in crate::app::sandbox) fn summary(checks: &LiveChecks) -> RichText {
    let (text, color) = match checks.outcome() {
        None => ("Expectations: testing…".into(), palette::MUTED),
        Some(Err(_)) => ("Expectations: the run failed".into(), palette::BAD),
        Some(Ok(all)) => {
            let met = all.iter().filter(|check| check.passed()).count();
            (
                format!("Expectations: {met} of {} met", all.len()),
                if met == all.len() { palette::GOOD } else { palette::BAD },
            )
        }
    };
    RichText::new(text).color(color32(color))
}

pub(super) fn fields(form: &mut Form<'_>, expectations: &mut Vec<Expectation>, checks: &LiveChecks) {
    form.heading("Expectations");
    let results = match checks.outcome() {
        Some(Err(error)) => {
            form.ui.colored_label(color32(palette::BAD), error.to_string());
            &[]
        }
        outcome => outcome.and_then(Result::ok).unwrap_or_default(),
    };
    let mut index = 0;
    expectations.retain_mut(|expectation| {
        let check = results.get(index);
        let header = CollapsingHeader::new(headline(index, check)).id_salt(("expectation", index));
        let header = header.default_open(*expectation == fresh());
        let is_kept = header.show_unindented(form.ui, |ui| entry_fields(&mut Form { ui }, expectation)).body_returned;
        if let Some(check) = check {
            form.ui.label(muted(format!("Wanted {}; {}", check.wanted, check.happened).replace('`', "")).size(12.0));
        }
        index += 1;
        is_kept.unwrap_or(true)
    });
    let tip = "Say what a run must show. It is tested here under the chosen model, and in CI by carom check.";
    if form.ui.button("Add an expectation").on_hover_text(tip).clicked() {
        expectations.push(fresh());
    }
}

fn fresh() -> Expectation {
    Expectation { event: Some(EventKind::Bounce), ..Expectation::default() }
}

/// Entries are numbered from 0, as `carom check` has them.
fn headline(number: usize, check: Option<&Check>) -> RichText {
    let (word, color) = match check.map(|check| check.status) {
        None => ("testing…", palette::MUTED),
        Some(CheckStatus::Passed) => ("passes", palette::GOOD),
        Some(CheckStatus::Failed) => ("fails", palette::BAD),
        Some(CheckStatus::Untestable) => ("cannot be tested", palette::AMBER),
    };
    RichText::new(format!("Expectation {number}: {word}")).color(color32(color))
}

/// Returns whether the entry is still wanted.
fn entry_fields(form: &mut Form<'_>, expectation: &mut Expectation) -> bool {
    let mut reads_figure = expectation.figure.is_some();
    form.switch("A figure", "Bound a figure of carom compare, in place of a count of events.", &mut reads_figure);
    match (&mut expectation.figure, reads_figure) {
        (Some(figure), true) => form.text("Figure", "Such as angle_error_deg.p95 or faults.tunnelled.", figure, ""),
        (Some(_), false) => *expectation = fresh(),
        (None, true) => {
            *expectation =
                Expectation { figure: Some(USUAL_FIGURE.into()), at_most: Some(0.0), ..Expectation::default() };
        }
        (None, false) => {
            let kinds = EventKind::CHOICES.iter().map(|&(word, kind)| (word, Some(kind)));
            let kinds = [("any", None)].into_iter().chain(kinds);
            let chosen = expectation.event.map_or("any", Choice::word);
            if let Some(kind) = form.pick("Event", "The kind of event to count.", chosen, kinds) {
                expectation.event = kind;
            }
            let mut object = expectation.object.clone().unwrap_or_default();
            form.text("Object", "The name of a reflector or a zone, or arena.", &mut object, "any");
            expectation.object = Some(object).filter(|name| !name.is_empty());
            form.optional("Missile", "Count only the events of the missile with this id.", &mut expectation.missile, 0);
            form.optional("By", "Count only events up to this time, in seconds.", &mut expectation.by, 2.0);
        }
    }
    let Expectation { at_least, at_most, .. } = expectation;
    let tip = "With neither bound, the event must happen at least once.";
    form.optional("At least", tip, at_least, at_most.map_or(1.0, |most| most.min(1.0)));
    form.optional("At most", tip, at_most, at_least.unwrap_or(0.0));
    !form.row("", "Take this expectation out of the scene.", |ui| ui.button("Remove")).clicked()
}
