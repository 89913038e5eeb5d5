//! The fields of each kind of item.

use glam::DVec2;

use super::{bounce, motion};
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE, label};
use crate::editor::item::{convert, reshape_with_pivot};
use crate::editor::unit;
use crate::scene::format::meaning;
use crate::scene::{BoardRole, Choice, Emitter, Item, Reflector, Role, Scene, Zone};
use crate::shape::{Field, Primitive, ShapeKey};

/// The keys for what a missile is, as opposed to where it goes.
pub(super) const BODY: [&str; 4] = ["radius", "mass", "spin", "layer"];
/// The slack that game code usually gives the area-sum test.
const CLASSIC_TOLERANCE: f64 = 0.1;

/// Shows the fields of an `item` of `scene`.
pub(super) fn fields(form: &mut Form<'_>, item: &mut Item, scene: &Scene) {
    match item {
        Item::Reflector(reflector) => reflector_fields(form, reflector, scene),
        Item::Zone(zone) => zone_fields(form, zone, scene.goal.is_some()),
        Item::Missile(shot) => form.keys(shot, &[&["name", "position", "velocity"][..], &BODY, &["color"]].concat()),
        Item::Emitter(emitter) => emitter_fields(form, emitter),
    }
}

fn reflector_fields(form: &mut Form<'_>, reflector: &mut Reflector, scene: &Scene) {
    let unit = unit(scene.arena.size);
    form.text("Name", meaning("reflector.name"), &mut reflector.name, "");
    if scene.board.is_some() || reflector.role.is_some() {
        let roles = BoardRole::CHOICES.iter().map(|&(word, role)| (word, Some(role))).chain([("none", None)]);
        let picked = form.pick("Role", meaning("reflector.role"), reflector.role.map_or("none", Choice::word), roles);
        reflector.role = picked.unwrap_or(reflector.role);
    }
    let mut kind = reflector.shape.kind();
    form.choice("Shape", meaning("reflector.shape"), &mut kind);
    if kind != reflector.shape.kind() {
        convert(reflector, kind);
    }
    reshape_with_pivot(reflector, |shape| shape_fields(form, shape));
    form.number("Thickness", meaning("reflector.thickness"), &mut reflector.thickness, NOT_NEGATIVE);
    form.keys(reflector, &["color", "off"]);
    bounce::reflector_fields(form, reflector, unit);
    motion::fields(form, reflector, unit);
}

fn shape_fields(form: &mut Form<'_>, shape: &mut dyn Primitive) {
    for ShapeKey { name, field, about } in shape.keys() {
        let label = &label(name);
        match field {
            Field::Point(point) => form.pair(label, about, point, ANY),
            Field::Size(size) => form.pair(label, about, size, NOT_NEGATIVE),
            Field::Length(length) => form.number(label, about, length, NOT_NEGATIVE),
            Field::Angle(angle) => form.degrees(label, about, angle, ANY),
            Field::Span(span) => form.degrees(label, about, span, 0.0..=360.0),
            Field::Sides(sides) => form.number(label, about, sides, 3..=u32::MAX),
            Field::Flag(flag) => form.switch(label, about, flag),
            Field::Points(points) => {
                let tip = "Drag a point to move it, or the middle of an edge to add one. Delete removes the one under the pointer.";
                form.row(label, tip, |ui| ui.label(points.0.len().to_string()));
            }
        }
    }
}

fn zone_fields(form: &mut Form<'_>, zone: &mut Zone, in_level: bool) {
    form.keys(zone, &["name"]);
    let mut is_round = zone.radius.is_some();
    form.switch("Round", meaning("zone.radius"), &mut is_round);
    if is_round != zone.radius.is_some() {
        (zone.size, zone.radius) =
            if is_round { (DVec2::ONE, Some(zone.size.min_element() / 2.0)) } else { (zone.extent(), None) };
    }
    form.keys(zone, &["center", if is_round { "radius" } else { "size" }, "angle", "effect"]);
    form.optional("Tolerance", meaning("zone.tolerance"), &mut zone.tolerance, CLASSIC_TOLERANCE);
    form.keys(zone, &["counter", "color", "off"]);
    if in_level || zone.role.is_some() {
        form.given("In the goal", meaning("zone.role"), &mut zone.role, Role::Target);
        if let Some(role) = &mut zone.role {
            form.choice("Role", meaning("zone.role"), role);
        }
    }
}

fn emitter_fields(form: &mut Form<'_>, emitter: &mut Emitter) {
    form.keys(emitter, &["name", "position", "angle", "speed"]);
    form.heading("Volleys");
    form.keys(emitter, &["count", "spread", "width", "volleys", "interval", "delay"]);
    form.heading("Missiles");
    let named = emitter.names.len();
    form.keys(emitter, &BODY);
    form.keys(emitter, &["color", "names"]);
    if emitter.names.len() != named {
        emitter.count = (emitter.names.len() as u32).max(1);
    }
}
