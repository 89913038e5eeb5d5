//! The fields of each kind of item.

use glam::DVec2;

use super::{bounce, motion};
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::editor::item::{convert, reshape_with_pivot};
use crate::editor::unit;
use crate::scene::format::meaning;
use crate::scene::{BoardRole, Choice, Emitter, Item, Reflector, Role, Scene, Shot, Zone};
use crate::shape::{Field, Primitive, ShapeKey};

/// The slack that game code usually gives the area-sum test.
const CLASSIC_TOLERANCE: f64 = 0.1;

/// Shows the fields of an `item` of `scene`.
pub(super) fn fields(form: &mut Form<'_>, item: &mut Item, scene: &Scene) {
    match item {
        Item::Reflector(reflector) => reflector_fields(form, reflector, scene),
        Item::Zone(zone) => zone_fields(form, zone, scene.goal.is_some()),
        Item::Missile(shot) => missile_fields(form, shot),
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
    bounce::reflector_fields(form, reflector, unit);
    motion::fields(form, reflector, unit);
}

fn shape_fields(form: &mut Form<'_>, shape: &mut dyn Primitive) {
    for ShapeKey { name, field, about } in shape.keys() {
        let label = &if name == "center" { "Centre".into() } else { name[..1].to_uppercase() + &name[1..] };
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
    form.text("Name", meaning("zone.name"), &mut zone.name, "");
    let mut is_round = zone.radius.is_some();
    form.switch("Round", meaning("zone.radius"), &mut is_round);
    if is_round != zone.radius.is_some() {
        (zone.size, zone.radius) =
            if is_round { (DVec2::ONE, Some(zone.size.min_element() / 2.0)) } else { (zone.extent(), None) };
    }
    form.pair("Centre", meaning("zone.center"), &mut zone.center, ANY);
    match &mut zone.radius {
        Some(radius) => form.number("Radius", meaning("zone.radius"), radius, NOT_NEGATIVE),
        None => form.pair("Size", meaning("zone.size"), &mut zone.size, NOT_NEGATIVE),
    }
    form.degrees("Angle", meaning("zone.angle"), &mut zone.angle, ANY);
    form.choice("Effect", meaning("zone.effect"), &mut zone.effect);
    form.optional("Tolerance", meaning("zone.tolerance"), &mut zone.tolerance, CLASSIC_TOLERANCE);
    form.switch("Counter", meaning("zone.counter"), &mut zone.counter);
    if in_level || zone.role.is_some() {
        form.given("In the goal", meaning("zone.role"), &mut zone.role, Role::Target);
        if let Some(role) = &mut zone.role {
            form.choice("Role", meaning("zone.role"), role);
        }
    }
}

fn missile_fields(form: &mut Form<'_>, shot: &mut Shot) {
    form.pair("Position", meaning("missile.position"), &mut shot.position, ANY);
    form.pair("Velocity", meaning("missile.velocity"), &mut shot.velocity, ANY);
    body_fields(form, &mut shot.radius, &mut shot.mass, &mut shot.spin, &mut shot.layer);
}

fn emitter_fields(form: &mut Form<'_>, emitter: &mut Emitter) {
    form.pair("Position", meaning("emitter.position"), &mut emitter.position, ANY);
    form.degrees("Angle", meaning("emitter.angle"), &mut emitter.angle, ANY);
    form.number("Speed", meaning("emitter.speed"), &mut emitter.speed, NOT_NEGATIVE);
    form.heading("Volleys");
    form.number("Count", meaning("emitter.count"), &mut emitter.count, 1..=u32::MAX);
    form.degrees("Spread", meaning("emitter.spread"), &mut emitter.spread, 0.0..=360.0);
    form.number("Width", meaning("emitter.width"), &mut emitter.width, NOT_NEGATIVE);
    form.number("Volleys", meaning("emitter.volleys"), &mut emitter.volleys, 1..=u32::MAX);
    form.number("Interval", meaning("emitter.interval"), &mut emitter.interval, NOT_NEGATIVE);
    form.heading("Missiles");
    body_fields(form, &mut emitter.radius, &mut emitter.mass, &mut emitter.spin, &mut emitter.layer);
}

/// What a missile is, as opposed to where it goes.
pub(super) fn body_fields(form: &mut Form<'_>, radius: &mut f64, mass: &mut f64, spin: &mut f64, layer: &mut String) {
    form.number("Radius", meaning("missile.radius"), radius, NOT_NEGATIVE);
    form.number("Mass", meaning("missile.mass"), mass, NOT_NEGATIVE);
    form.degrees("Spin", meaning("missile.spin"), spin, ANY);
    form.text("Layer", meaning("missile.layer"), layer, "");
}
