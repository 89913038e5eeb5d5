//! When a user's rule is asked, be it a script or a closure.

use std::sync::Arc;

use super::recipe::Switch;
use super::swept::Swept;
use super::trigger::{Trigger, late_switch};
use super::{Model, Rule};

/// By default, at the end of the tick in which an overlap begins.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Timing {
    late: bool,
    pub swept: bool,
}

impl Timing {
    pub fn switches(&mut self) -> Vec<Switch<'_>> {
        let about = "Fly exactly, and call the rule at the true time of each impact.";
        vec![late_switch(&mut self.late), Switch::flag("swept", &mut self.swept, about)]
    }

    pub fn build<R: Rule + 'static>(self, rule: Arc<R>) -> Box<dyn Model> {
        if self.swept { Box::new(Swept::ruled_by(rule)) } else { Box::new(Trigger::new(rule, 1, self.late)) }
    }
}
