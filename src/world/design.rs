//! The designed part of a bounce: what a game does to the ordinary one. Every model and the judge go through here.

use glam::DVec2;

use super::{Missile, Object, World};
use crate::geometry::direction;
use crate::geometry::tolerance::{LEAST_LEAD, SAME_FACE, SETTLED_EXIT};
use crate::scene::limits::FASTEST;
use crate::scene::{ExitRules, Reflector};

/// One reflector's own design.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Design {
    kick: f64,
    steering: Option<Steering>,
    exit: ExitRules,
}

#[derive(Clone, Debug, PartialEq)]
struct Steering {
    /// From the shape's middle to one end, as it stands in the scene.
    half_length: DVec2,
    /// The degrees at either end, if there is no `table`.
    at_ends: f64,
    table: Vec<f64>,
}

impl Design {
    /// `None` if it has none.
    pub(super) fn of(reflector: &Reflector) -> Option<Box<Self>> {
        let steers = reflector.steer.is_some() || !reflector.steer_table.is_empty();
        let half_length = steers.then(|| reflector.primitive().half_length()).flatten();
        let steering = half_length.filter(|&half| half != DVec2::ZERO).map(|half_length| Steering {
            half_length,
            at_ends: reflector.steer.unwrap_or(0.0),
            table: reflector.steer_table.clone(),
        });
        let design = Self { kick: reflector.kick, steering, exit: reflector.exit };
        (design != Self::default()).then(|| design.into())
    }
}

impl Steering {
    /// The heading off a long face, for a centre at `offset` from the middle. All three are in the shape's own frame.
    fn heading(&self, offset: DVec2, normal: DVec2) -> Option<DVec2> {
        let (along, half_length) = self.half_length.normalize_and_length();
        let place = (offset.dot(along) / half_length).clamp(-1.0, 1.0);
        let band = ((place + 1.0) / 2.0 * self.table.len() as f64) as usize;
        let in_band = self.table.get(band).or(self.table.last()).map(|degrees| degrees * place.signum());
        let lean = direction(in_band.unwrap_or(self.at_ends * place));
        (normal.dot(along).abs() <= SAME_FACE).then(|| normal * lean.x + along * lean.y)
    }
}

impl World {
    /// Whether the scene has rules for every bounce, whatever it is off.
    #[inline]
    fn designs_every_bounce(&self) -> bool {
        self.scene.max_speed.is_some() || self.scene.exit != ExitRules::default()
    }

    /// Whether a plain disc only mirrors a missile onto another line, which it flies at the same speed.
    #[inline]
    pub(crate) fn bounces_are_ordinary(&self) -> bool {
        !self.designs_every_bounce() && self.rule.is_none() && !self.forces().resist()
    }

    /// Whether a bounce off `object` is anything but the ordinary one.
    #[inline]
    pub(crate) fn is_designed(&self, object: Object) -> bool {
        self.designs_every_bounce() || self.design(object).is_some()
    }

    /// Whether `object` sends off even a missile that only rests on it.
    pub(crate) fn launches(&self, object: Object) -> bool {
        self.design(object).is_some_and(|design| design.kick > 0.0)
            || self.exit_rules(object).exit_speed.is_some_and(|speed| speed > 0.0)
    }

    /// The velocity with which a missile leaves `object`, given how it was `arriving` at `time`, the velocity that the
    /// `ordinary` bounce gives it, and the outward `normal`. A model of your own calls this to honour the scene's
    /// `steer`, `kick`, `exit_speed`, `speed_gain`, `least_angle` and `max_speed`, which act in that order.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    #[inline]
    pub fn designed(&self, object: Object, arriving: &Missile, ordinary: DVec2, normal: DVec2, time: f64) -> DVec2 {
        if !self.is_designed(object) {
            return ordinary;
        }
        let surface = match object {
            Object::Reflector(index) => self.surface_velocity(index, arriving.position, time),
            _ => DVec2::ZERO,
        };
        self.kept_clear(self.as_designed(object, arriving, ordinary, normal, time), ordinary, surface, normal)
    }

    /// [`designed`](Self::designed), before it is [kept clear](Self::kept_clear).
    #[inline(never)]
    pub(crate) fn as_designed(
        &self,
        object: Object,
        arriving: &Missile,
        ordinary: DVec2,
        normal: DVec2,
        time: f64,
    ) -> DVec2 {
        let (mut velocity, rules) = (ordinary, self.exit_rules(object));
        if let Object::Reflector(index) = object {
            velocity =
                self.steered(index, arriving.position, normal, time).map_or(velocity, |it| it * velocity.length());
            velocity += normal * self.design(object).map_or(0.0, |design| design.kick);
        }
        if let Some(speed) = rules.exit_speed.or(rules.speed_gain.map(|gain| arriving.velocity.length() + gain)) {
            velocity = velocity.normalize_or(normal) * speed.max(0.0);
        }
        if let Some(least) = rules.least_angle {
            velocity = steepened(velocity, least, normal);
        }
        velocity.clamp_length_max(self.max_speed())
    }

    /// The greatest speed that a bounce or a collision may give.
    #[inline]
    pub(crate) fn max_speed(&self) -> f64 {
        self.scene.max_speed.unwrap_or(FASTEST)
    }

    /// `velocity`, raised along the normal if the surface would catch up with it at once: nothing designed may put a
    /// missile through a surface that the `ordinary` bounce leaves.
    pub(crate) fn kept_clear(&self, velocity: DVec2, ordinary: DVec2, surface: DVec2, normal: DVec2) -> DVec2 {
        let pressing = (-self.forces().acceleration(surface).dot(normal)).max(0.0);
        let least = (pressing * SETTLED_EXIT + surface.length() * LEAST_LEAD).min((ordinary - surface).dot(normal));
        let lack = least - (velocity - surface).dot(normal);
        if least >= 0.0 && lack > 0.0 { velocity + normal * lack } else { velocity }
    }

    /// The heading that a reflector gives a missile at `position`, if it steers there.
    fn steered(&self, reflector: u32, position: DVec2, normal: DVec2, time: f64) -> Option<DVec2> {
        let collider = self.collider(reflector);
        let (steering, pose) = (collider.design.as_ref()?.steering.as_ref()?, collider.motion.pose(time));
        let heading = steering.heading(pose.to_local(position) - collider.center, pose.unturn(normal))?;
        Some(pose.axis.rotate(heading))
    }

    #[inline]
    fn design(&self, object: Object) -> Option<&Design> {
        if let Object::Reflector(index) = object { self.collider(index).design.as_deref() } else { None }
    }

    pub(crate) fn exit_rules(&self, object: Object) -> ExitRules {
        self.design(object).map_or(self.scene.exit, |design| design.exit.or(self.scene.exit))
    }
}

/// `velocity`, turned to at least `degrees` from level. Of up and down it takes the nearer that leaves the surface.
fn steepened(velocity: DVec2, degrees: f64, normal: DVec2) -> DVec2 {
    let least = direction(degrees) * velocity.length();
    if velocity.y.abs() >= least.y {
        return velocity;
    }
    let rise = if velocity.y == 0.0 { normal.y + 0.0 } else { velocity.y };
    let nearer = DVec2::new(least.x.copysign(velocity.x), least.y.copysign(rise));
    [nearer, nearer.with_y(-nearer.y)].into_iter().find(|turned| turned.dot(normal) > 0.0).unwrap_or(velocity)
}
