//! The page that `compare` writes.

use glam::DVec2;

use super::{Answer, Page, chart};
use crate::draw::palette::{self, LayerColors};
use crate::draw::{Aabb, Camera, Canvas, Dash, Pen, evidence, scenery};
use crate::export::markup::escape;
use crate::export::picture;
use crate::study::{Comparison, FaultKind, Standing, SweepResult, Verdict, figure};

/// The paths are drawn for a wide screen and again for a phone, on which the first would shrink to hairlines.
const OVERLAY_WIDTHS: [(&str, f64); 2] = [("wide", 1080.0), ("narrow", 360.0)];
const MAX_OVERLAY_HEIGHT: f64 = 720.0;
/// Faults of each model that are listed, and marked on the paths.
const LISTED: usize = 200;
const MARKED: usize = 60;
const KEY_SIZE: DVec2 = DVec2::new(44.0, 20.0);

/// The report on a comparison, with a sweep `around` the scene's own speed and tick rate if it has one.
pub(crate) fn of_comparison(comparison: &Comparison, around: Option<&SweepResult>) -> String {
    let setup = &comparison.setup;
    let models = with_pens(comparison.verdicts());
    let mut page = Page::new(&format!("{}: reflection models compared", setup.scene.name), &comparison.terms());

    answer(&mut page, comparison);
    page.heading("Each model");
    models.iter().for_each(|&(verdict, pen)| page.markup(&verdict_card(comparison, verdict, pen)));
    comparison.distances_from_rapier().for_each(|sentence| page.paragraph(&sentence));
    if let Some(travel) = comparison.travel().map(figure::error) {
        page.paragraph(&format!(
            "Travel per tick over the sum of the radii reaches {travel}. A trigger's errors grow with it."
        ));
    }
    comparison.caveats().for_each(|caveat| page.aside(&caveat));

    evidence(&mut page, comparison, "The first bounces of a few missiles under each model, and where faults happened.");
    if let Some(result) = around {
        heat_maps(&mut page, result);
    }

    page.heading("Figures");
    page.table(&comparison.figures());
    for (verdict, _) in models.iter().filter(|(verdict, _)| verdict.faults.total() > 0) {
        page.folded_table(&verdict.fault_heading(LISTED), &comparison.fault_rows(verdict, LISTED));
    }
    page.finish()
}

/// Whether the first rule on trial, or failing that the first model, will do.
fn answer(page: &mut Page, comparison: &Comparison) {
    let (verdicts, setup) = (comparison.verdicts(), &comparison.setup);
    let Some(verdict) = verdicts.iter().find(|verdict| verdict.is_rule()).or(verdicts.first()) else { return };
    let (name, standing) =
        (verdict.model.as_ref().map_or("the log", |_| &verdict.name), verdict.standing(setup.tolerance));
    let (answer, headline) = match standing {
        Standing::Good => (Answer::Yes, format!("Yes: {name} is good enough in this scene.")),
        Standing::Untested => (Answer::Unknown, format!("No answer: {name} made no bounce that could be judged.")),
        Standing::Rough if !verdict.log.designs.is_empty() => {
            (Answer::Unknown, format!("No answer yet: {name} has no fault, if its likely designs are meant."))
        }
        Standing::Rough | Standing::Faulty => (Answer::No, format!("No: {name} is not good enough in this scene.")),
    };
    let (causes, mut remedies) = (verdict.causes_in_words(comparison.engine_of(verdict)), Vec::new());
    if verdict.is_rule() && verdict.log.causes.iter().all(|cause| cause.fault().is_none()) {
        remedies.extend(verdict.faults.kinds().map(|(kind, _)| format!("For {kind}: {}.", kind.remedy())));
        if verdict.angle_error().is_some_and(|error| error.p95 > setup.tolerance) {
            remedies.push("For the angles: take the normal from where the path met the surface (+normal).".into());
        }
    }
    let reasons = verdict.caution().into_iter().chain(causes).chain([verdict.summary(&setup.reference)]);
    page.answer(answer, &headline, &Vec::from_iter(reasons.chain(verdict.designs_in_words())), &remedies);
    page.aside(&format!(
        "Good enough: no fault, and 95% of bounces within {}° of what {} makes of the same approach.",
        setup.tolerance, setup.reference
    ));
}

/// The overlaid paths, the worst bounces and the histograms.
pub(super) fn evidence(page: &mut Page, comparison: &Comparison, about_paths: &str) {
    let models = with_pens(comparison.verdicts());
    page.heading("Paths");
    page.aside(about_paths);
    for (class, width) in OVERLAY_WIDTHS {
        page.markup(&format!("<div class=\"{class}\">{}</div>", overlay(comparison, &models, width)));
    }
    page.markup(&key(&models));
    closeups(page, &models);

    page.heading("Angle errors");
    page.aside(&format!("Each bounce against what {} makes of the same approach.", comparison.setup.reference));
    page.figures(models.iter().filter(|(verdict, _)| verdict.deviations.count() > 0).map(|(verdict, pen)| {
        let histogram = chart::histogram(verdict.deviations.sample(), pen.color);
        (histogram, verdict.name.clone(), figure::count(verdict.deviations.count(), "bounce"))
    }));
}

fn with_pens(verdicts: &[Verdict]) -> Vec<(&Verdict, Pen)> {
    let mut of_models = palette::models(verdicts.iter().filter_map(|verdict| verdict.model.as_ref())).into_iter();
    let of_trace = Pen::new(palette::TEXT, 2.0).dashed(Dash::Long);
    let pen = |verdict: &Verdict| verdict.model.as_ref().and_then(|_| of_models.next()).unwrap_or(of_trace);
    verdicts.iter().zip(verdicts.iter().map(pen)).collect()
}

fn verdict_card(comparison: &Comparison, verdict: &Verdict, pen: Pen) -> String {
    let standing = verdict.standing(comparison.setup.tolerance).word();
    let explain = |(kind, count): (FaultKind, u64)| {
        let has_cause = verdict.log.causes.iter().filter_map(|cause| cause.fault()).any(|fault| fault.kind == kind);
        let remedy =
            if verdict.is_rule() && !has_cause { format!(" Remedy: {}.", kind.remedy()) } else { String::new() };
        format!("<li>{count} {kind}: a missile {}.{remedy}</li>", kind.meaning())
    };
    format!(
        "<div class=\"verdict\"><b style=\"color: {}\">{}</b><span class=\"standing {standing}\">{standing}</span>\
         <p>{}</p><ul>{}</ul></div>",
        pen.color,
        escape(&verdict.name),
        escape(&verdict.summary(&comparison.setup.reference)),
        verdict.faults.kinds().map(explain).collect::<String>(),
    )
}

fn overlay(comparison: &Comparison, models: &[(&Verdict, Pen)], width: f64) -> String {
    let (scene, mapping) =
        comparison.picture.as_ref().map_or((&comparison.setup.scene, None), |(scene, it)| (scene, Some(*it)));
    let placed = |point: DVec2| mapping.map_or(point, |(origin, axes)| (point - origin) * axes);
    let height = (width * scene.arena.size.y / scene.arena.size.x).clamp(0.25 * width, MAX_OVERLAY_HEIGHT);
    let viewport = Aabb::of_size(DVec2::new(width, height.round()));
    let mut canvas = Canvas::new(Camera::fitting_arena(&scene.arena, viewport));
    let layers = LayerColors::of(scene);
    canvas.fill(scene.arena.bounds().corners(), palette::FLOOR);
    scene.zones.iter().for_each(|zone| scenery::zone(&mut canvas, zone, 0.0));
    scene.reflectors.iter().for_each(|reflector| scenery::reflector(&mut canvas, reflector, 0.0, &layers, 0.0));
    for (verdict, pen) in models {
        for path in &verdict.paths {
            canvas.polyline(path.iter().copied().map(placed), pen.with_width(1.4).faded(0.85));
            path.first()
                .into_iter()
                .for_each(|&start| canvas.disc(placed(start), canvas.camera().units(3.0), palette::TEXT));
        }
    }
    for (verdict, pen) in models {
        for fault in verdict.faults().iter().take(MARKED) {
            evidence::fault_marker(&mut canvas, fault.kind, placed(fault.position), pen.color);
        }
    }
    picture::svg(&canvas)
}

/// Each model's line, and the marker of each kind of fault that occurred.
fn key(models: &[(&Verdict, Pen)]) -> String {
    let entry = |name: &str, draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(Camera { center: DVec2::ZERO, zoom: 1.0, viewport: Aabb::of_size(KEY_SIZE) });
        draw(&mut canvas);
        format!("<span>{}{}</span>", picture::svg(&canvas), escape(name))
    };
    let end = KEY_SIZE.with_y(0.0) / 2.0;
    let lines = models.iter().map(|&(verdict, pen)| entry(&verdict.name, &|canvas| canvas.line(-end, end, pen)));
    let kinds = FaultKind::ALL.into_iter().filter(|&kind| models.iter().any(|(it, _)| it.fault_count(kind) > 0));
    let markers = kinds.map(|kind| {
        entry(&kind.to_string(), &|canvas| evidence::fault_marker(canvas, kind, DVec2::ZERO, palette::TEXT))
    });
    format!("<div class=\"key\">{}</div>", lines.chain(markers).collect::<String>())
}

fn closeups(page: &mut Page, models: &[(&Verdict, Pen)]) {
    let mut figures = Vec::new();
    // With many models, one each is plenty.
    let each = if models.len() > 4 { 1 } else { usize::MAX };
    for &(verdict, pen) in models {
        figures.extend(verdict.worst.iter().take(each).map(|(closeup, rapier)| {
            chart::closeup(format!("{}, {}.", verdict.name, closeup.place()), closeup, *rapier, pen)
        }));
    }
    if !figures.is_empty() {
        page.heading("The worst bounces");
        page.aside(evidence::HOW_TO_READ);
        page.figures(figures);
    }
}

/// Each model's errors over speed and tick rate.
pub(super) fn heat_maps(page: &mut Page, result: &SweepResult) {
    page.heading("Speed and tick rate");
    page.aside(&format!(
        "Each cell is {}: the angle error that 95% of bounces stay within, over the share of shots that miss or go \
         the wrong way. Lighter is worse, and ✓ is safe.",
        result.terms()
    ));
    let models = result.sweep.models.iter().enumerate();
    page.figures(models.map(|(index, model)| (chart::heat_map(result, index), model.to_string(), String::new())));
}
