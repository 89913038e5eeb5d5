//! The scene's `[[expect]]` entries: their fields, and whether each is met.

use egui::{CollapsingHeader, ComboBox, RichText};

use crate::app::sandbox::form::{Form, muted};
use crate::app::style::color32;
use crate::draw::palette;
use crate::expect::{Check, CheckStatus};
use crate::scene::format::meaning;
use crate::scene::{Choice, EventKind, Expectation, Scene};
use crate::workbench::{LiveChecks, in_plain_words};

/// Figures that are often bounded, by their plain names. A new entry starts with the first.
const USUAL_FIGURES: [(&str, &str); 6] = [
    ("shots that tunnel", "faults.tunnelled"),
    ("faults of any kind", "faults"),
    ("median angle error", "angle_error_deg.median"),
    ("p95 angle error", "angle_error_deg.p95"),
    ("worst angle error", "angle_error_deg.max"),
    ("median lag", "lag_ticks.median"),
];
/// A list of more names than this is harder to use than a field.
const MAX_LISTED: usize = 200;

/// How the checks stand, in a few words and a colour.
pub(in crate::app::sandbox) fn summary(checks: &LiveChecks) -> RichText {
    let (text, color) = match checks.outcome() {
        None => ("Expectations: testing…".into(), palette::MUTED),
        Some(Err(_)) => ("Expectations: not tested".into(), palette::BAD),
        Some(Ok(all)) => {
            let met = all.iter().filter(|check| check.passed()).count();
            (
                format!(
                    "{}: {met} of {} met",
                    if checks.is_of_a_log() { "In the log" } else { "Expectations" },
                    all.len()
                ),
                if met == all.len() { palette::GOOD } else { palette::BAD },
            )
        }
    };
    RichText::new(text).color(color32(color))
}

pub(super) fn fields(form: &mut Form<'_>, expectations: &mut Vec<Expectation>, scene: &Scene, checks: &LiveChecks) {
    form.ui
        .label(muted("Say what a run must show. It is tested here on the open log or else under the chosen model, and in CI by carom check."));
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
        let header = CollapsingHeader::new(headline(expectation, check)).id_salt(("expectation", index));
        form.ui.separator();
        let header = header.default_open(*expectation == fresh());
        let is_kept =
            header.show_unindented(form.ui, |ui| entry_fields(&mut Form { ui }, expectation, scene)).body_returned;
        if let Some(check) = check {
            let sentences = [format!("wanted {}", check.wanted), check.happened.clone()];
            form.ui.label(muted(sentences.map(|clause| in_plain_words(&clause)).join("\n")).size(12.5));
        }
        index += 1;
        is_kept.unwrap_or(true)
    });
    form.ui.separator();
    if form.ui.button("Add an expectation").clicked() {
        expectations.push(fresh());
    }
}

fn fresh() -> Expectation {
    Expectation { event: Some(EventKind::Bounce), ..Expectation::default() }
}

fn headline(expectation: &Expectation, check: Option<&Check>) -> RichText {
    let (word, color) = match check.map(|check| check.status) {
        None => ("testing…", palette::MUTED),
        Some(CheckStatus::Passed) => ("passes", palette::GOOD),
        Some(CheckStatus::Failed) => ("fails", palette::BAD),
        Some(CheckStatus::Untestable) => ("cannot be tested", palette::AMBER),
    };
    let event = expectation.event.map_or("any event", Choice::word);
    let subject = match (&expectation.figure, &expectation.object) {
        (Some(figure), _) => plain_name(figure).unwrap_or(figure).into(),
        (None, Some(object)) => format!("{event} at {object}"),
        (None, None) => event.into(),
    };
    RichText::new(format!("{subject}: {word}")).color(color32(color))
}

fn plain_name(figure: &str) -> Option<&'static str> {
    USUAL_FIGURES.into_iter().find(|&(_, key)| key == figure).map(|(name, _)| name)
}

fn object_field(form: &mut Form<'_>, object: &mut Option<String>, scene: &Scene) {
    let tip = meaning("expect.object");
    if scene.reflectors.len() + scene.zones.len() > MAX_LISTED {
        let mut typed = object.clone().unwrap_or_default();
        form.text("At", tip, &mut typed, "anything");
        *object = Some(typed).filter(|name| !name.is_empty());
        return;
    }
    form.row("At", tip, |ui| {
        let list = ComboBox::from_id_salt("at").width(ui.available_width() - 12.0).truncate();
        let list = list.selected_text(object.as_deref().unwrap_or("anything")).show_ui(ui, |ui| {
            ui.selectable_value(object, None, "anything");
            let names = scene.reflectors.iter().map(|one| &*one.name).chain(scene.zones.iter().map(|one| &*one.name));
            names.chain(["arena"]).for_each(|name| _ = ui.selectable_value(object, Some(name.into()), name));
        });
        list.response
    });
}

/// Returns whether the entry is still wanted.
fn entry_fields(form: &mut Form<'_>, expectation: &mut Expectation, scene: &Scene) -> bool {
    let (kinds, was_figure) = ([("a count of events", false), ("a figure", true)], expectation.figure.is_some());
    let tip = "How often something happens, or one of the Compare panel's figures.";
    let reads_figure = form.pick("Bound", tip, kinds[usize::from(was_figure)].0, kinds).unwrap_or(was_figure);
    match (&mut expectation.figure, reads_figure) {
        (Some(figure), true) => {
            if let Some(key) =
                form.pick("Figure", "What to bound.", plain_name(figure).unwrap_or("another"), USUAL_FIGURES)
            {
                *figure = key.into();
            }
            form.text("Its key", meaning("expect.figure"), figure, "");
        }
        (Some(_), false) => *expectation = fresh(),
        (None, true) => {
            *expectation =
                Expectation { figure: Some(USUAL_FIGURES[0].1.into()), at_most: Some(0.0), ..Expectation::default() };
        }
        (None, false) => {
            let kinds = EventKind::CHOICES.iter().map(|&(word, kind)| (word, Some(kind)));
            let kinds = [("any", None)].into_iter().chain(kinds);
            let chosen = expectation.event.map_or("any", Choice::word);
            if let Some(kind) = form.pick("Event", meaning("expect.event"), chosen, kinds) {
                expectation.event = kind;
            }
            object_field(form, &mut expectation.object, scene);
            form.optional("Missile", meaning("expect.missile"), &mut expectation.missile, 0);
            form.optional("Within", meaning("expect.by"), &mut expectation.by, 2.0);
        }
    }
    let Expectation { at_least, at_most, .. } = expectation;
    form.optional("At least", meaning("expect.at_least"), at_least, at_most.map_or(1.0, |most| most.min(1.0)));
    form.optional("At most", meaning("expect.at_most"), at_most, at_least.unwrap_or(0.0));
    !form.row("", "Take this expectation out of the scene.", |ui| ui.button("Remove")).clicked()
}
