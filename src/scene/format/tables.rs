//! Every table of the format, with its keys, defaults and limits.

use glam::DVec2;

use super::value::Version;
use super::{Choice, Keys, Visitor};
use crate::scene::limits::{
    ANGLE, AREA, COORDINATE, COUNT, INTERVAL, MASS, NAME, PERIOD, PROSE, SHARE, SIDES, SIZE, SPAN, SPEED, SPIN,
    THICKNESS, TICK_RATE, VELOCITY,
};
use crate::scene::{Arena, Edges, Effect, Emitter, Reflector, Scene, Settings, Shape, Shot, Zone};

impl Keys for Scene {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        // First, so that a newer file is refused for its version and not for a key that is new.
        visit.optional("version", &mut Some(Version::CURRENT), None, (), "The version of the scene format.");
        let mut settings = self.settings();
        settings.keys(visit);
        self.replace_settings(settings);
        visit.list("reflector", &mut self.reflectors, "A solid that missiles bounce off.");
        visit.list("zone", &mut self.zones, "A rotated rectangle, tested against a missile's centre.");
        visit.list("missile", &mut self.missiles, "A missile fired at time 0.");
        visit.list("emitter", &mut self.emitters, "A source of volleys.");
    }
}

impl Keys for Settings {
    fn blank() -> Self {
        Scene::default().settings()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        let mut name = Some(self.name.clone());
        visit.optional("name", &mut name, None, NAME, "The title; by default, the file's name.");
        if let Some(name) = name {
            self.name = name;
        }
        visit.optional("description", &mut self.description, usual.description, PROSE, "What to watch for.");
        visit.optional("tick_rate", &mut self.tick_rate, usual.tick_rate, TICK_RATE, "Ticks a second.");
        visit.optional("gravity", &mut self.gravity, usual.gravity, VELOCITY, "The acceleration of missiles.");
        let about = "Whether missiles bounce off one another.";
        visit.optional("missiles_collide", &mut self.missiles_collide, usual.missiles_collide, (), about);
        let mut arena = Some(self.arena);
        visit.table("arena", &mut arena, "The bounds of the world, centred on the origin.");
        self.arena = arena.unwrap_or(usual.arena);
        visit.table("goal", &mut self.goal, "Makes the scene a puzzle level.");
    }
}

impl Keys for Arena {
    fn blank() -> Self {
        Scene::default().arena
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.optional("size", &mut self.size, usual.size, SIZE, "Full width and height.");
        visit.optional("edges", &mut self.edges, usual.edges, (), "Whether missiles bounce at the edges, or leave.");
    }
}

impl Choice for Edges {
    const CHOICES: &[(&str, Self)] = &[("bounce", Self::Bounce), ("open", Self::Open)];
}

impl Keys for Reflector {
    fn blank() -> Self {
        Self::new("", Shape::CHOICES[0].1)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        numbered_name(visit, &mut self.name, "reflector");
        shape_keys(&mut self.shape, visit);
        let about = "For a wall or arc, its full width. For the others, 0 is filled and more is a hollow outline.";
        visit.optional("thickness", &mut self.thickness, usual.thickness, THICKNESS, about);
        visit.optional("velocity", &mut self.velocity, usual.velocity, VELOCITY, "Its drift.");
        visit.optional("period", &mut self.period, None, PERIOD, "Seconds for the drift to go there and back.");
        visit.optional("spin", &mut self.spin, usual.spin, SPIN, "Degrees a second, about its centre or midpoint.");
        visit.optional("layers", &mut self.layers, None, NAME, "The missile layers that it reflects; by default, all.");
        let about = "The share of the normal speed that a bounce keeps.";
        visit.optional("restitution", &mut self.restitution, usual.restitution, SHARE, about);
    }

    fn shapes() -> Vec<(&'static str, Self)> {
        Shape::CHOICES.iter().map(|&(name, shape)| (name, Self::new("", shape))).collect()
    }
}

/// The value of `shape` stands for a blank outline of that kind, which the keys after it fill in.
impl Choice for Shape {
    const CHOICES: &[(&str, Self)] = &[
        ("circle", Self::Circle { center: DVec2::ZERO, radius: 1.0 }),
        ("polygon", Self::Polygon { center: DVec2::ZERO, radius: 1.0, sides: 3, angle: 0.0 }),
        ("box", Self::Box { center: DVec2::ZERO, size: DVec2::ONE, angle: 0.0 }),
        ("wall", Self::Wall { from: DVec2::ZERO, to: DVec2::X }),
        ("arc", Self::Arc { center: DVec2::ZERO, radius: 1.0, angle: 0.0, span: 180.0 }),
    ];
}

/// Visits `shape` and the keys that belong to it.
fn shape_keys(shape: &mut Shape, visit: &mut impl Visitor) {
    visit.optional("shape", shape, Shape::CHOICES[0].1, (), "The kind of outline.");
    match shape {
        Shape::Circle { center, radius } => {
            visit.required("center", center, COORDINATE, "Its middle.");
            visit.required("radius", radius, SIZE, "From its centre to its outline.");
        }
        Shape::Polygon { center, radius, sides, angle } => {
            visit.required("center", center, COORDINATE, "Its middle.");
            visit.required("radius", radius, SIZE, "From its centre to a vertex.");
            visit.required("sides", sides, SIDES, "How many equal sides it has.");
            visit.optional("angle", angle, 0.0, ANGLE, "The direction of its first vertex, in degrees.");
        }
        Shape::Box { center, size, angle } => rectangle_keys(visit, center, size, angle),
        Shape::Wall { from, to } => {
            visit.required("from", from, COORDINATE, "One end.");
            visit.required("to", to, COORDINATE, "The other end.");
        }
        Shape::Arc { center, radius, angle, span } => {
            visit.required("center", center, COORDINATE, "The middle of its circle.");
            visit.required("radius", radius, SIZE, "The radius of its circle.");
            visit.optional("angle", angle, 0.0, ANGLE, "The direction of its middle, in degrees.");
            visit.required("span", span, SPAN, "The whole angle that it covers, in degrees.");
        }
    }
}

impl Keys for Zone {
    fn blank() -> Self {
        Self::new("", DVec2::ZERO, DVec2::ONE)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        numbered_name(visit, &mut self.name, "zone");
        rectangle_keys(visit, &mut self.center, &mut self.size, &mut self.angle);
        visit.optional("effect", &mut self.effect, Effect::Watch, (), "Whether it reports missiles, or removes them.");
        let about = "The slack of the area-sum test, in area units; by default, 1e-9 of its area.";
        visit.optional("tolerance", &mut self.tolerance, None, AREA, about);
        visit.optional("role", &mut self.role, None, (), "In a level: a target must be reached, and a gem may be.");
    }
}

impl Choice for Effect {
    const CHOICES: &[(&str, Self)] = &[("watch", Self::Watch), ("absorb", Self::Absorb)];
}

impl Keys for Shot {
    fn blank() -> Self {
        Self::new(DVec2::ZERO, DVec2::ZERO)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        visit.required("position", &mut self.position, COORDINATE, "Where its centre starts.");
        visit.required("velocity", &mut self.velocity, VELOCITY, "Units a second.");
        missile_keys(visit, &mut self.radius, &mut self.layer, &mut self.mass);
    }
}

impl Keys for Emitter {
    fn blank() -> Self {
        Self::new(DVec2::ZERO, 0.0)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.required("position", &mut self.position, COORDINATE, "The middle of its muzzle.");
        visit.required("speed", &mut self.speed, SPEED, "Its missiles' speed, in units a second.");
        visit.optional("angle", &mut self.angle, usual.angle, ANGLE, "The heading of a volley's middle, in degrees.");
        visit.optional("count", &mut self.count, usual.count, COUNT, "Missiles in a volley.");
        visit.optional("spread", &mut self.spread, usual.spread, ANGLE, "The degrees that a volley fans over.");
        visit.optional("width", &mut self.width, usual.width, THICKNESS, "The width of its muzzle.");
        visit.optional("volleys", &mut self.volleys, usual.volleys, COUNT, "How many volleys it fires.");
        visit.optional("interval", &mut self.interval, usual.interval, INTERVAL, "Seconds between volleys.");
        missile_keys(visit, &mut self.radius, &mut self.layer, &mut self.mass);
    }
}

fn numbered_name(visit: &mut impl Visitor, name: &mut String, kind: &str) {
    let default = visit.index().map(|index| format!("{kind}-{index}")).unwrap_or_default();
    visit.optional("name", name, default, NAME, "What events call it; by default, its kind and its number from 0.");
}

fn rectangle_keys(visit: &mut impl Visitor, center: &mut DVec2, size: &mut DVec2, angle: &mut f64) {
    visit.required("center", center, COORDINATE, "Its middle.");
    visit.required("size", size, SIZE, "Full width and height.");
    visit.optional("angle", angle, 0.0, ANGLE, "Its turn, in degrees counter-clockwise.");
}

fn missile_keys(visit: &mut impl Visitor, radius: &mut f64, layer: &mut String, mass: &mut f64) {
    let usual = Shot::blank();
    visit.optional("radius", radius, usual.radius, SIZE, "A missile's radius.");
    visit.optional("layer", layer, usual.layer, NAME, "Decides which reflectors a missile meets.");
    visit.optional("mass", mass, usual.mass, MASS, "Matters when missiles collide.");
}
