//! The angle-doubling rule, and its cheap remedies.

use glam::DVec2;

use crate::flight::within_speed_limit;
use crate::geometry::{Path, ShapeCast, reflect_by_doubling};
use crate::model::{Contact, ModelError, Response, Rule};
use crate::world::Budget;

/// The doubling rule, with its timing and the cheap fixes that are switched on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) struct Remedies {
    pub late: bool,
    pub approach: bool,
    pub rewind: bool,
    pub normal: bool,
    pub relative: bool,
    pub substeps: u32,
}

impl Remedies {
    pub const NONE: Self =
        Self { late: false, approach: false, rewind: false, normal: false, relative: false, substeps: 1 };
}

impl Rule for Remedies {
    #[inline]
    fn respond(&self, contact: &Contact<'_>, _: &mut Budget) -> Result<Option<Response>, ModelError> {
        let collider = contact.world.collider(contact.index);
        let frame = if self.relative { contact.surface_velocity } else { DVec2::ZERO };
        let (mut position, mut nearest, incoming) =
            (contact.missile.position, contact.nearest, contact.missile.velocity - frame);
        if self.rewind || self.normal {
            position = rewound(contact, incoming, if self.late { 2.0 * contact.dt } else { contact.dt });
            nearest = collider.nearest(position, contact.time);
        }
        if self.approach && incoming.dot(nearest.normal) >= 0.0 {
            return Ok(None);
        }
        let mut outgoing = reflect_by_doubling(incoming, position, nearest.aim);
        if collider.restitution != 1.0 {
            let towards_aim = (nearest.aim - position).normalize_or(DVec2::X);
            outgoing -= towards_aim * (outgoing.dot(towards_aim) * (1.0 - collider.restitution));
        }
        let position = if self.rewind { position } else { contact.missile.position };
        Ok(Some(Response { position, velocity: within_speed_limit(outgoing + frame, collider.restitution) }))
    }
}

/// Where the line of the last `seconds` met the reflector, as that now stands. If it never did, the nearest way out.
fn rewound(contact: &Contact<'_>, velocity: DVec2, seconds: f64) -> DVec2 {
    let collider = contact.world.collider(contact.index);
    let (missile, pose) = (contact.missile, collider.motion.pose(contact.time));
    let origin = pose.to_local(missile.position - velocity * seconds);
    let path = Path::line(origin, pose.unturn(velocity));
    let cast = ShapeCast::new(path, missile.radius, contact.world.space().rounding);
    match collider.first_impact(&cast, seconds) {
        Some((after, _)) if after <= seconds => pose.to_world(path.at(after)),
        _ => missile.position + contact.nearest.normal * (missile.radius - contact.nearest.distance),
    }
}
