//! The figures of each run, side by side.

use egui::{Align, Label, Layout, Sense, Ui, Vec2, vec2};
use glam::DVec2;

use crate::app::hud::text;
use crate::app::style::color32;
use crate::app::{painter, screen};
use crate::draw::{Camera, Canvas, Color, Pen, evidence, palette};
use crate::model::ModelSpec;
use crate::study::{DEFAULT_TOLERANCE, FaultKind, Standing, Verdict, figure};

const LABEL_WIDTH: f32 = 104.0;
const SCROLL_BAR: f32 = 8.0;
const ROW_HEIGHT: f32 = 18.0;
const MAX_COLUMN_WIDTH: f32 = 110.0;
const TEXT_SIZE: f32 = 13.0;
const ROWS: [(&str, &str); 7] = [
    ("bounces judged", "Since the start of the play."),
    ("median error", "Half are closer to the exact angle."),
    ("p95 error", "95% are closer to the exact angle."),
    ("worst error", "The largest angle error."),
    ("contact error", "The median distance from the exact place of the bounce."),
    ("lag in ticks", "The median of the ticks of travel by which a bounce falls behind."),
    ("speed drift", "The most speed that a missile has gained or lost without cause."),
];

/// A verdict, with the figures that take time to work out.
pub(super) struct Column {
    pub verdict: Verdict,
    pub standing: Standing,
    pub summary: String,
    pen: Pen,
    cells: [Option<String>; ROWS.len()],
}

impl Column {
    pub fn new(verdict: Verdict, pen: Pen) -> Self {
        // A column has room for three decimals.
        let short = |value: f64| figure::error((value * 1000.0).round() / 1000.0);
        let angles = verdict.angle_error();
        let cells = [
            Some(verdict.deviations.count().to_string()),
            angles.map(|angle| short(angle.median) + "°"),
            angles.map(|angle| short(angle.p95) + "°"),
            angles.map(|angle| short(angle.max) + "°"),
            verdict.contact_error().map(|contact| short(contact.median)),
            verdict.lag().map(|lag| short(lag.median)),
            Some(short(100.0 * verdict.speed_drift) + "%"),
        ];
        let (standing, summary) = (verdict.standing(DEFAULT_TOLERANCE), verdict.summary(&ModelSpec::SWEPT));
        Self { verdict, standing, summary, pen, cells }
    }

    pub fn model(&self) -> Option<&ModelSpec> {
        self.verdict.model.as_ref()
    }
}

pub(super) fn color(standing: Standing) -> Color {
    match standing {
        Standing::Untested => palette::MUTED,
        Standing::Good => palette::GOOD,
        Standing::Rough => palette::YELLOW,
        Standing::Faulty => palette::BAD,
    }
}

/// The columns share the width, so that none is ever cut off. A kind of fault has a row once it has happened.
pub(super) fn show(ui: &mut Ui, columns: &[Column]) {
    let width =
        ((ui.available_width() - LABEL_WIDTH - SCROLL_BAR) / columns.len().max(1) as f32).min(MAX_COLUMN_WIDTH).floor();
    let mut rows = 0;
    let mut row = |ui: &mut Ui, label: &dyn Fn(&mut Ui), cell: &dyn Fn(&Column) -> (String, Color)| {
        rows += 1;
        let stripe = if rows % 2 == 0 { color32(palette::FLOOR) } else { egui::Color32::TRANSPARENT };
        egui::Frame::new().fill(stripe).show(ui, |ui| {
            ui.horizontal(|ui| {
                slot(ui, LABEL_WIDTH, Layout::left_to_right(Align::Center), label);
                for (words, color) in columns.iter().map(cell) {
                    let cell = |ui: &mut Ui| _ = ui.add(Label::new(text(words, TEXT_SIZE, color)).truncate());
                    slot(ui, width, Layout::right_to_left(Align::Center), cell);
                }
            });
        });
    };
    let plain = |ui: &mut Ui, name: &str, meaning: &str| {
        ui.label(text(name, TEXT_SIZE, palette::MUTED)).on_hover_text(meaning);
    };
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (Vec2::ZERO, ROW_HEIGHT);
        // The lead's switches are shown above; a plus tells it from its plain ghost.
        let name =
            |model: &ModelSpec| [model.base_name(), if model.to_string().contains('+') { "+" } else { "" }].concat();
        row(ui, &|_| (), &|column| (column.model().map_or("log".into(), name), column.pen.color));
        let standing = |ui: &mut Ui| plain(ui, "standing", "Good has no fault, and a p95 within 5°.");
        row(ui, &standing, &|column| (column.standing.word().into(), color(column.standing)));
        for (index, (name, meaning)) in ROWS.into_iter().enumerate() {
            let cell = |column: &Column| (column.cells[index].clone().unwrap_or(figure::ABSENT.into()), palette::TEXT);
            row(ui, &|ui| plain(ui, name, meaning), &cell);
        }
        for kind in FaultKind::ALL.into_iter().filter(|&kind| columns.iter().any(|it| it.verdict.fault_count(kind) > 0))
        {
            let label = |ui: &mut Ui| {
                marker(ui, kind);
                plain(ui, &kind.to_string(), &format!("A missile {}.\nRemedy: {}.", kind.meaning(), kind.remedy()));
            };
            row(ui, &label, &|column| match column.verdict.fault_count(kind) {
                0 => ("0".into(), palette::MUTED),
                count => (count.to_string(), palette::BAD),
            });
        }
    });
}

fn slot(ui: &mut Ui, width: f32, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout)));
}

fn marker(ui: &mut Ui, kind: FaultKind) {
    let (space, _) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::hover());
    let mut canvas = Canvas::new(Camera { center: DVec2::ZERO, zoom: 1.0, viewport: screen::bounds(space) });
    evidence::fault_marker(&mut canvas, kind, DVec2::ZERO, palette::TEXT);
    painter::embed(ui, &canvas);
}
