//! The rule of a first game: on every tick of an overlap, reverse vx or vy.

use std::sync::Arc;

use super::recipe::{Description, Recipe, Switch};
use super::trigger::{Trigger, substeps_switch};
use super::{Contact, Model, ModelError, Response, Rule};
use crate::flight::within_speed_limit;
use crate::world::{Budget, Object, World};

/// The flip, with the cheap fixes that are switched on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Flip {
    approach: bool,
    once: bool,
    substeps: u32,
}

impl Flip {
    pub const PLAIN: Self = Self { approach: false, once: false, substeps: 1 };
}

impl Recipe for Flip {
    fn name(&self) -> &str {
        "flip"
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        vec![
            Switch::flag("approach", &mut self.approach, "Reverse only a part of the velocity that leads further in."),
            Switch::flag("once", &mut self.once, "Of the reflectors that it overlaps, act only on the deepest."),
            substeps_switch(&mut self.substeps),
        ]
    }

    fn describe(&self) -> Description {
        Description {
            effort: (self.substeps, u8::from(self.approach) + 2 * u8::from(self.once)),
            ..Description::DEFAULT
        }
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        Box::new(Trigger::on_every_overlap(Arc::new(*self), self.substeps))
    }
}

impl Rule for Flip {
    fn respond(&self, contact: &Contact<'_>, _: &mut Budget) -> Result<Option<Response>, ModelError> {
        let &Contact { missile, world, time, nearest, .. } = contact;
        let (axis, mut velocity) = (usize::from(nearest.normal.y.abs() > nearest.normal.x.abs()), missile.velocity);
        let (restitution, is_gate, is_outdone) = match contact.object() {
            Object::Reflector(index) => {
                let depth = |&other: &u32| (world.nearest(other, missile.position, time).distance, other);
                let is_deeper = |other| depth(other) < (nearest.distance, index);
                let (collider, is_outdone) =
                    (world.collider(index), self.once && world.overlaps(missile, time).iter().any(is_deeper));
                (collider.restitution, world.scene().reflectors[index as usize].one_way, is_outdone)
            }
            _ => (world.scene().edge_restitution, false, false),
        };
        // A missile that comes through a one-way wall from behind still overlaps it as it leaves the front.
        let is_spared = (self.approach || is_gate) && velocity[axis] * nearest.normal[axis] >= 0.0;
        velocity[axis] *= -restitution;
        let response = Response { position: missile.position, velocity: within_speed_limit(velocity, restitution) };
        Ok((!is_spared && !is_outdone).then_some(response))
    }
}
