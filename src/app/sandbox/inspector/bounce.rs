//! The fields that say how something bounces: its material, and what a designer adds to that.

use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::editor::Material;
use crate::scene::format::meaning;
use crate::scene::{ExitRules, Reflector};

/// What the fields start at when they are switched on. The speed is in the default arena's units a second.
const USUAL_SPEED: f64 = 15.0;
const USUAL_STEER: f64 = 60.0;
const USUAL_BANDS: [f64; 5] = [60.0, 30.0, 0.0, 30.0, 60.0];
const USUAL_LEAST_ANGLE: f64 = 15.0;

/// A list of the named materials. Returns the one picked, if it is not the `present` one.
pub(super) fn pick_material(form: &mut Form<'_>, tip: &str, present: Option<Material>) -> Option<Material> {
    form.pick("Material", tip, present.and_then(Material::name).unwrap_or("custom"), Material::NAMED)
}

/// `unit` is the scene's [usual length](crate::editor::unit).
pub(super) fn reflector_fields(form: &mut Form<'_>, reflector: &mut Reflector, unit: f64) {
    form.heading("Bounce");
    let tip = "Sets its restitution and its friction.";
    if let Some(material) = pick_material(form, tip, Some(Material::of(reflector))) {
        (reflector.restitution, reflector.friction) = (material.restitution, material.friction);
    }
    form.open_slider("Restitution", meaning("reflector.restitution"), &mut reflector.restitution, 0.0..=2.0);
    form.open_slider("Friction", meaning("reflector.friction"), &mut reflector.friction, 0.0..=1.0);
    if reflector.primitive().is_directed() {
        form.switch("One way", meaning("reflector.one_way"), &mut reflector.one_way);
    }
    form.optional("Breaks", meaning("reflector.hits"), &mut reflector.hits, 3);
    form.fold("Counter and layers", reflector.counter || reflector.layers.is_some(), |form| {
        form.switch("Counter", meaning("reflector.counter"), &mut reflector.counter);
        form.layers(&mut reflector.layers);
    });
    let steers = reflector.steer.is_some() || !reflector.steer_table.is_empty();
    form.fold(
        "Kick, steer and speed",
        steers || reflector.kick != 0.0 || reflector.exit != ExitRules::default(),
        |form| {
            form.number("Kick", meaning("reflector.kick"), &mut reflector.kick, NOT_NEGATIVE);
            if reflector.primitive().half_length().is_some() {
                steering_fields(form, reflector);
            }
            exit_fields(form, &mut reflector.exit, "as the scene says", unit);
        },
    );
}

fn steering_fields(form: &mut Form<'_>, reflector: &mut Reflector) {
    let ways =
        [("no", (None, vec![])), ("evenly", (Some(USUAL_STEER), vec![])), ("in bands", (None, USUAL_BANDS.into()))];
    let present = ways[if reflector.steer_table.is_empty() { usize::from(reflector.steer.is_some()) } else { 2 }].0;
    let tip = "As a breakout paddle does: the nearer to an end that a missile hits, the more it leans that way.";
    if let Some(way) = form.pick("Steers", tip, present, ways) {
        (reflector.steer, reflector.steer_table) = way;
    }
    if let Some(steer) = &mut reflector.steer {
        form.degrees("At the ends", meaning("reflector.steer"), steer, ANY);
    } else if !reflector.steer_table.is_empty() {
        form.numbers("Bands", meaning("reflector.steer_table"), &mut reflector.steer_table);
    }
}

/// The rules of a scene or a reflector. `otherwise` says what the speed is with no rule for it.
pub(super) fn exit_fields(form: &mut Form<'_>, rules: &mut ExitRules, otherwise: &'static str, unit: f64) {
    let ways = [
        (otherwise, (None, None)),
        ("at one speed", (Some(USUAL_SPEED * unit), None)),
        ("with a gain", (None, Some(0.0))),
    ];
    let present = ways[if rules.speed_gain.is_some() { 2 } else { usize::from(rules.exit_speed.is_some()) }].0;
    if let Some(way) = form.pick("Leaves", "How fast a missile is after a bounce.", present, ways) {
        (rules.exit_speed, rules.speed_gain) = way;
    }
    if let Some(speed) = &mut rules.exit_speed {
        form.number("Speed", meaning("exit_speed"), speed, NOT_NEGATIVE);
    }
    if let Some(gain) = &mut rules.speed_gain {
        form.number("Gain", meaning("speed_gain"), gain, ANY);
    }
    form.optional("Least angle", meaning("least_angle"), &mut rules.least_angle, USUAL_LEAST_ANGLE);
}
