//! The fields of each kind of item.

use glam::DVec2;

use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::geometry::{direction, heading};
use crate::scene::{Emitter, Item, Reflector, Role, Shape, Shot, Zone};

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
    if kind != reflector.shape {
        reflector.shape = converted(reflector.shape, kind);
    }
    shape_fields(form, &mut reflector.shape);
    let thickness = match reflector.shape {
        Shape::Wall { .. } | Shape::Arc { .. } => "Its full width; 0 is a bare line.",
        _ => "0 is filled; more is a hollow outline that reflects on both faces.",
    };
    form.number("Thickness", thickness, &mut reflector.thickness, NOT_NEGATIVE);

    form.heading("Motion");
    form.pair("Drift", "Units a second. Changing it restarts the run.", &mut reflector.velocity, ANY);
    form.optional("Period", "Seconds for the drift to go there and back.", &mut reflector.period, 4.0);
    form.degrees("Spin", "Degrees a second, counter-clockwise.", &mut reflector.spin, ANY);

    form.heading("Bounce");
    form.slider("Restitution", "The share of the normal speed that is kept.", &mut reflector.restitution, 0.0..=1.0);
    form.layers(&mut reflector.layers);
}

fn shape_fields(form: &mut Form<'_>, shape: &mut Shape) {
    let round = |form: &mut Form<'_>, center, radius| {
        form.pair("Centre", "Where it is at time 0.", center, ANY);
        form.number("Radius", "From its centre to its outline or its vertices.", radius, NOT_NEGATIVE);
    };
    match shape {
        Shape::Circle { center, radius } => round(form, center, radius),
        Shape::Polygon { center, radius, sides, angle } => {
            round(form, center, radius);
            form.number("Sides", "3 or more.", sides, 3..=u32::MAX);
            form.degrees("Angle", "The direction of its first vertex.", angle, ANY);
        }
        Shape::Box { center, size, angle } => rectangle_fields(form, center, size, angle),
        Shape::Wall { from, to } => {
            form.pair("From", "One end.", from, ANY);
            form.pair("To", "The other end.", to, ANY);
        }
        Shape::Arc { center, radius, angle, span } => {
            round(form, center, radius);
            form.degrees("Angle", "The direction of its middle.", angle, ANY);
            form.degrees("Span", "Its whole angle.", span, 0.0..=360.0);
        }
    }
}

fn rectangle_fields(form: &mut Form<'_>, center: &mut DVec2, size: &mut DVec2, angle: &mut f64) {
    form.pair("Centre", "Its middle.", center, ANY);
    form.pair("Size", "Full width and height.", size, NOT_NEGATIVE);
    form.degrees("Angle", "Its turn, counter-clockwise.", angle, ANY);
}

/// A shape of the same kind as `kind`, with the place and about the size of `shape`.
fn converted(shape: Shape, kind: Shape) -> Shape {
    let center = shape.pivot();
    let (radius, angle) = match shape {
        Shape::Circle { radius, .. } => (radius, 0.0),
        Shape::Polygon { radius, angle, .. } | Shape::Arc { radius, angle, .. } => (radius, angle),
        Shape::Box { size, angle, .. } => (size.max_element() / 2.0, angle),
        Shape::Wall { from, to } => (from.distance(to) / 2.0, heading(to - from)),
    };
    match kind {
        Shape::Polygon { .. } => Shape::Polygon { center, radius, sides: 6, angle },
        Shape::Box { .. } => Shape::Box { center, size: DVec2::splat(2.0 * radius), angle },
        Shape::Wall { .. } => {
            Shape::Wall { from: center - direction(angle) * radius, to: center + direction(angle) * radius }
        }
        Shape::Arc { .. } => Shape::Arc { center, radius, angle, span: 120.0 },
        Shape::Circle { .. } => Shape::Circle { center, radius },
    }
}

fn zone_fields(form: &mut Form<'_>, zone: &mut Zone, in_level: bool) {
    form.text("Name", "What events and reports call it.", &mut zone.name, "");
    rectangle_fields(form, &mut zone.center, &mut zone.size, &mut zone.angle);
    form.choice("Effect", "Report missiles entering and leaving, or remove them.", &mut zone.effect);
    let tip = "The slack of the area-sum test, in area units. Off, it is a billionth of the zone's area.";
    form.optional("Tolerance", tip, &mut zone.tolerance, CLASSIC_TOLERANCE);
    if in_level || zone.role.is_some() {
        let mut wanted = zone.role.is_some();
        form.switch(
            "In the goal",
            "The player must or may reach it. Any other absorbing zone is a hazard.",
            &mut wanted,
        );
        zone.role = wanted.then(|| zone.role.unwrap_or(Role::Target));
        if let Some(role) = &mut zone.role {
            form.choice("Role", "A target must be reached; a gem earns a star.", role);
        }
    }
}

fn missile_fields(form: &mut Form<'_>, shot: &mut Shot) {
    form.pair("Position", "Where it starts, each time the run does.", &mut shot.position, ANY);
    form.pair("Velocity", "Units a second.", &mut shot.velocity, ANY);
    body_fields(form, &mut shot.radius, &mut shot.mass, &mut shot.layer);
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
    body_fields(form, &mut emitter.radius, &mut emitter.mass, &mut emitter.layer);
}

/// What a missile is, as opposed to where it goes.
pub(super) fn body_fields(form: &mut Form<'_>, radius: &mut f64, mass: &mut f64, layer: &mut String) {
    form.number("Radius", "The missile's size.", radius, NOT_NEGATIVE);
    form.number("Mass", "It matters when missiles collide.", mass, NOT_NEGATIVE);
    form.text("Layer", "A name. Reflectors choose the layers that they reflect.", layer, "");
}
