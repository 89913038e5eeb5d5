//! A user's rule, written in Rust.

use std::sync::Arc;

use super::recipe::{Description, Recipe, Switch};
use super::timing::Timing;
use super::{Contact, Model, ModelError, Response, Rule};
use crate::world::{Budget, World};

/// The largest speed or coordinate that a rule may return: ten times what a scene may hold.
const MAX_RESULT: f64 = 1e10;

type Respond = dyn Fn(&Contact<'_>) -> Option<Response> + Send + Sync;

/// A closure as the rule for a bounce.
#[derive(Clone)]
pub(super) struct ClosureRule {
    pub name: String,
    pub respond: Arc<Respond>,
    pub timing: Timing,
}

impl PartialEq for ClosureRule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.respond, &other.respond) && self.timing == other.timing
    }
}

impl Recipe for ClosureRule {
    fn name(&self) -> &str {
        &self.name
    }

    fn switches(&mut self) -> Vec<Switch<'_>> {
        self.timing.switches()
    }

    fn describe(&self) -> Description {
        Description::DEFAULT
    }

    fn build(&self, _world: &World) -> Box<dyn Model> {
        self.timing.build(Arc::new(self.clone()))
    }
}

impl Rule for ClosureRule {
    fn sees_edges(&self) -> bool {
        self.timing.swept
    }

    fn respond(&self, contact: &Contact<'_>, _: &mut Budget) -> Result<Option<Response>, ModelError> {
        let Some(response @ Response { position, velocity }) = (self.respond)(contact) else { return Ok(None) };
        if [position, velocity].iter().flat_map(|vector| vector.to_array()).all(|part| part.abs() <= MAX_RESULT) {
            return Ok(Some(response));
        }
        Err(ModelError(format!(
            "{} put missile {} at {position} with velocity {velocity}, at {:.3} s: keep both finite and within {MAX_RESULT:e}",
            self.name, contact.missile.id, contact.time
        )))
    }
}
