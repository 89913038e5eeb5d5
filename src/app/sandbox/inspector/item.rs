//! The fields of each kind of item.

use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::editor::Snap;
use crate::editor::item::convert;
use crate::scene::{Choice, Emitter, Item, Reflector, Role, Shot, Zone};
use crate::shape::{Field, Primitive, ShapeKey};

/// The slack that game code usually gives the area-sum test.
const CLASSIC_TOLERANCE: f64 = 0.1;

/// Shows the fields of `item`. A zone has a role only `in_level`.
pub(super) fn fields(form: &mut Form<'_>, item: &mut Item, in_level: bool) {
    match item {
        Item::Reflector(reflector) => reflector_fields(form, reflector),
        Item::Zone(zone) => zone_fields(form, zone, in_level),
        Item::Missile(shot) => missile_fields(form, shot),
        Item::Emitter(emitter) => emitter_fields(form, emitter),
    }
}

fn reflector_fields(form: &mut Form<'_>, reflector: &mut Reflector) {
    form.text("Name", "What events and reports call it.", &mut reflector.name, "");
    let mut kind = reflector.shape;
    form.choice("Shape", "Its outline.", &mut kind);
    if kind.label() != reflector.shape.label() {
        convert(reflector, kind);
    }
    reflector.reshape(|shape| shape_fields(form, shape));
    let thickness = match reflector.primitive().filled_width() {
        None => "Its full width; 0 is a bare line.",
        Some(_) => "0 is filled; more is a hollow outline that reflects on both faces.",
    };
    form.number("Thickness", thickness, &mut reflector.thickness, NOT_NEGATIVE);

    form.heading("Motion");
    form.pair("Drift", "Units a second.", &mut reflector.velocity, ANY);
    form.optional("Period", "Seconds for the drift to go there and back.", &mut reflector.period, 4.0);
    form.degrees("Spin", "Degrees a second, counter-clockwise.", &mut reflector.spin, ANY);
    if reflector.spin != 0.0 || reflector.pivot.is_some() || reflector.swing.is_some() {
        let middle = Snap::unseen(1e-6).point(reflector.shape.pivot());
        form.optional(
            "Swing",
            "The spin reverses after this many degrees, and again on its return.",
            &mut reflector.swing,
            60.0,
        );
        form.given("Own pivot", "Spin about a point other than its middle.", &mut reflector.pivot, middle);
        if let Some(pivot) = &mut reflector.pivot {
            form.pair("Pivot", "The point that it spins about.", pivot, ANY);
        }
    }

    form.heading("Bounce");
    material_fields(form, &mut reflector.restitution, &mut reflector.friction, 2.0);
    if reflector.primitive().is_directed() {
        form.switch("One way", "Missiles pass through it along its arrows.", &mut reflector.one_way);
    }
    form.optional("Breaks", "It is gone after this many bounces.", &mut reflector.hits, 3);
    form.switch("Counter", "Show how many bounces it has had.", &mut reflector.counter);
    form.layers(&mut reflector.layers);
}

/// The sliders cover what is usual. A figure past their ends can be typed, if the scene allows it.
pub(super) fn material_fields(form: &mut Form<'_>, restitution: &mut f64, friction: &mut f64, bounciest: f64) {
    form.open_slider("Restitution", "The share of the normal speed that is kept.", restitution, 0.0..=bounciest);
    form.open_slider(
        "Friction",
        "Coulomb's coefficient. It makes missiles roll; trigger ignores it on reflectors.",
        friction,
        0.0..=1.0,
    );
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
    form.text("Name", "What events and reports call it.", &mut zone.name, "");
    zone.reshape(|shape| shape_fields(form, shape));
    form.choice("Effect", "Report missiles entering and leaving, or remove them.", &mut zone.effect);
    let tip = "The slack of the area-sum test, in area units. Off, it is a billionth of the zone's area.";
    form.optional("Tolerance", tip, &mut zone.tolerance, CLASSIC_TOLERANCE);
    form.switch("Counter", "Show how many missiles have come into it.", &mut zone.counter);
    if in_level || zone.role.is_some() {
        let tip = "The player must or may reach it. Any other absorbing zone is a hazard.";
        form.given("In the goal", tip, &mut zone.role, Role::Target);
        if let Some(role) = &mut zone.role {
            form.choice("Role", "A target must be reached; a gem earns a star.", role);
        }
    }
}

fn missile_fields(form: &mut Form<'_>, shot: &mut Shot) {
    form.pair("Position", "Where it starts, each time the run does.", &mut shot.position, ANY);
    form.pair("Velocity", "Units a second.", &mut shot.velocity, ANY);
    body_fields(form, &mut shot.radius, &mut shot.mass, &mut shot.spin, &mut shot.layer);
}

fn emitter_fields(form: &mut Form<'_>, emitter: &mut Emitter) {
    form.pair("Position", "The middle of its muzzle.", &mut emitter.position, ANY);
    form.degrees("Angle", "The heading of a volley's middle.", &mut emitter.angle, ANY);
    form.number("Speed", "Units a second.", &mut emitter.speed, NOT_NEGATIVE);
    form.heading("Volleys");
    form.number("Count", "Missiles in each volley.", &mut emitter.count, 1..=u32::MAX);
    form.degrees("Spread", "The angle that a volley fans over.", &mut emitter.spread, 0.0..=360.0);
    form.number("Width", "The width of its muzzle.", &mut emitter.width, NOT_NEGATIVE);
    form.number("Volleys", "How many it fires, counted from time 0.", &mut emitter.volleys, 1..=u32::MAX);
    form.number("Interval", "Seconds between volleys.", &mut emitter.interval, NOT_NEGATIVE);
    form.heading("Missiles");
    body_fields(form, &mut emitter.radius, &mut emitter.mass, &mut emitter.spin, &mut emitter.layer);
}

/// What a missile is, as opposed to where it goes.
pub(super) fn body_fields(form: &mut Form<'_>, radius: &mut f64, mass: &mut f64, spin: &mut f64, layer: &mut String) {
    form.number("Radius", "The missile's size.", radius, NOT_NEGATIVE);
    form.number("Mass", "It matters when missiles collide.", mass, NOT_NEGATIVE);
    form.degrees("Spin", "Degrees a second, counter-clockwise. It matters where there is friction.", spin, ANY);
    form.text("Layer", "A name. Reflectors choose the layers that they reflect.", layer, "");
}
