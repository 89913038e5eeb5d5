//! Where missiles come from.

use glam::DVec2;

use super::Hue;
use super::keys::{Keys, Visitor};
use super::limits::{ANGLE, COORDINATE, COUNT, INTERVAL, MASS, NAME, SIZE, SPEED, SPIN, THICKNESS, VELOCITY, VOLLEYS};
use crate::geometry::direction;
use crate::geometry::tolerance::VOLLEY_LATENESS;

/// One missile, about to be fired.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where its centre starts.
    pub position: DVec2,
    /// Units a second.
    pub velocity: DVec2,
    /// From its centre to its rim.
    pub radius: f64,
    /// Decides which reflectors it meets.
    pub layer: String,
    /// Matters when missiles collide.
    pub mass: f64,
    /// Degrees a second, counter-clockwise.
    pub spin: f64,
    /// What reactions and the finishing order call it. Balls may share a name, or have none.
    pub name: String,
    /// Its colour.
    pub color: Option<Hue>,
}

impl Shot {
    /// A shot of radius 0.1 and mass 1 on the layer `default`.
    pub fn new(position: DVec2, velocity: DVec2) -> Self {
        Self {
            position,
            velocity,
            radius: 0.1,
            layer: "default".into(),
            mass: 1.0,
            spin: 0.0,
            name: String::new(),
            color: None,
        }
    }
}

/// A source of volleys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The middle of its muzzle.
    pub position: DVec2,
    /// Its missiles' speed.
    pub speed: f64,
    /// Its missiles' radius.
    pub radius: f64,
    /// Its missiles' layer.
    pub layer: String,
    /// Its missiles' mass.
    pub mass: f64,
    /// Its missiles' spin, in degrees a second.
    pub spin: f64,
    /// Missiles in a volley.
    pub count: u32,
    /// The heading of a volley's middle.
    pub angle: f64,
    /// The angle that a volley fans over.
    pub spread: f64,
    /// The width of its muzzle.
    pub width: f64,
    /// How many volleys it fires.
    pub volleys: u32,
    /// Seconds between volleys.
    pub interval: f64,
    /// Seconds until the first volley.
    pub delay: f64,
    /// What reactions call it, and its missiles.
    pub name: String,
    /// In place of that, a name for each missile of a volley.
    pub names: Vec<String>,
    /// Its missiles' colour.
    pub color: Option<Hue>,
}

impl Emitter {
    /// An emitter of one missile, along +x.
    pub fn new(position: DVec2, speed: f64) -> Self {
        let Shot { radius, layer, mass, spin, name, color, .. } = Shot::new(position, DVec2::ZERO);
        Self {
            position,
            speed,
            radius,
            layer,
            mass,
            spin,
            count: 1,
            angle: 0.0,
            spread: 0.0,
            width: 0.0,
            volleys: 1,
            interval: 1.0,
            delay: 0.0,
            name,
            names: Vec::new(),
            color,
        }
    }

    /// How many missiles it fires in all.
    pub(crate) fn total(&self) -> u64 {
        u64::from(self.count) * u64::from(self.volleys)
    }

    /// Missile `index` of a volley.
    pub(crate) fn shot(&self, index: u32) -> Shot {
        let (position, velocity) = self.launch(index);
        let (&Self { radius, mass, spin, .. }, own_name) = (self, self.names.get(index as usize));
        let color = self.color.or(own_name.map(|_| Hue::nth(index as usize)));
        let name = own_name.unwrap_or(&self.name).clone();
        Shot { position, velocity, radius, layer: self.layer.clone(), mass, spin, name, color }
    }

    /// The position and velocity of missile `index` of a volley.
    pub(crate) fn launch(&self, index: u32) -> (DVec2, DVec2) {
        let across = (f64::from(index) + 0.5) / f64::from(self.count) - 0.5;
        let position = self.position + direction(self.angle).perp() * (self.width * across);
        (position, direction(self.angle + self.spread * across) * self.speed)
    }

    /// About how many pairs of one volley's missiles overlap as they are fired.
    pub(crate) fn overlaps_as_fired(&self) -> f64 {
        let (count, share_within_reach) = (f64::from(self.count), (4.0 * self.radius / self.width).min(1.0));
        count * count * share_within_reach / 2.0
    }

    /// How many volleys it has fired once `tick` has started.
    pub(crate) fn volleys_by(&self, tick: u64, tick_rate: f64) -> u32 {
        tick.checked_sub(1).map_or(0, |before| self.volleys_due_by(before as f64, tick_rate))
    }

    /// How many volleys are due by a time given in `ticks`, found by bisection.
    pub(crate) fn volleys_due_by(&self, ticks: f64, tick_rate: f64) -> u32 {
        let fired =
            |volley: u32| (self.delay + f64::from(volley) * self.interval) * tick_rate - VOLLEY_LATENESS <= ticks;
        let (mut low, mut high) = (0, self.volleys);
        while low < high {
            let middle = low + (high - low) / 2;
            if fired(middle) { low = middle + 1 } else { high = middle }
        }
        low
    }
}

impl Keys for Shot {
    fn blank() -> Self {
        Self::new(DVec2::ZERO, DVec2::ZERO)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        visit.required("position", &mut self.position, COORDINATE, "Where its centre starts.");
        visit.required("velocity", &mut self.velocity, VELOCITY, "Units a second.");
        missile_keys(visit, &mut self.radius, &mut self.layer, &mut self.mass, &mut self.spin);
        visit.since(
            3,
            "name",
            &mut self.name,
            String::new(),
            NAME,
            "What reactions call it. It is written on the ball.",
        );
        visit.since(3, "color", &mut self.color, None, (), "Its colour.");
    }
}

impl Keys for Emitter {
    fn blank() -> Self {
        Self::new(DVec2::ZERO, 0.0)
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.since(3, "name", &mut self.name, usual.name, NAME, "What reactions call it, and its missiles.");
        visit.required("position", &mut self.position, COORDINATE, "The middle of its muzzle.");
        visit.required("speed", &mut self.speed, SPEED, "Its missiles' speed, in units a second.");
        visit.optional("angle", &mut self.angle, usual.angle, ANGLE, "The heading of a volley's middle, in degrees.");
        let about = "A name, and a colour, for each missile of a volley. The player may type others.";
        visit.since(3, "names", &mut self.names, usual.names, NAME, about);
        let named = usual.count.max(self.names.len() as u32);
        visit.optional("count", &mut self.count, named, COUNT, "Missiles in a volley. With `names`, one for each.");
        visit.optional("spread", &mut self.spread, usual.spread, ANGLE, "The degrees that a volley fans over.");
        visit.optional("width", &mut self.width, usual.width, THICKNESS, "The width of its muzzle.");
        visit.optional(
            "volleys",
            &mut self.volleys,
            usual.volleys,
            VOLLEYS,
            "How many it fires unasked by a reaction.",
        );
        visit.needs_version(3, self.volleys == 0);
        visit.since(3, "delay", &mut self.delay, usual.delay, INTERVAL, "Seconds until the first volley.");
        visit.optional("interval", &mut self.interval, usual.interval, INTERVAL, "Seconds between volleys.");
        missile_keys(visit, &mut self.radius, &mut self.layer, &mut self.mass, &mut self.spin);
        visit.since(3, "color", &mut self.color, None, (), "Its missiles' colour.");
    }
}

fn missile_keys(visit: &mut impl Visitor, radius: &mut f64, layer: &mut String, mass: &mut f64, spin: &mut f64) {
    let usual = Shot::blank();
    visit.optional("radius", radius, usual.radius, SIZE, "A missile's radius.");
    visit.optional("layer", layer, usual.layer, NAME, "A name. Reflectors choose the layers that they reflect.");
    visit.optional("mass", mass, usual.mass, MASS, "It matters when missiles collide.");
    let about = "A missile's degrees a second, counter-clockwise. It matters where there is friction.";
    visit.added("spin", spin, usual.spin, SPIN, about);
}
