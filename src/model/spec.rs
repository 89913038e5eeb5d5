//! A model by name.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::rapier::Rapier;
use super::swept::Swept;
use super::trigger::{Doubling, Trigger};
use super::{Model, ModelError, Script};
use crate::world::World;

/// Which model to run, with its settings. It parses from and prints as a name such as `trigger+approach`.
#[derive(Clone)]
pub struct ModelSpec(pub(crate) Kind);

type Factory = dyn Fn() -> Box<dyn Model> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Kind {
    Trigger(Remedies),
    Swept,
    Rapier(Tuning),
    Script(Arc<Script>),
    Custom(String, Arc<Factory>),
}

/// The cheap fixes to the trigger rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Remedies {
    /// Bounce only when approaching.
    pub approach: bool,
    /// Step back to the surface first.
    pub rewind: bool,
    /// Reflect the velocity relative to the reflector.
    pub relative: bool,
    /// Tests in each tick.
    pub substeps: u32,
}

impl Remedies {
    pub const NONE: Self = Self { approach: false, rewind: false, relative: false, substeps: 1 };
    pub const MAX_SUBSTEPS: u32 = 1000;
}

/// Departures from Rapier's fairest set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Keep the contact tolerances that it ships with.
    pub stock: bool,
    pub no_ccd: bool,
}

impl ModelSpec {
    /// The rule that game code uses, faults and all.
    pub const TRIGGER: Self = Self(Kind::Trigger(Remedies::NONE));
    /// The exact reference.
    pub const SWEPT: Self = Self(Kind::Swept);
    /// Rapier's contact solver, set up fairly.
    pub const RAPIER: Self = Self(Kind::Rapier(Tuning { stock: false, no_ccd: false }));

    /// The trigger, with a Rhai script in place of the doubling rule.
    pub fn script(name: &str, source: &str) -> Result<Self, ModelError> {
        Ok(Self(Kind::Script(Arc::new(Script::compile(name, source)?))))
    }

    /// A model of your own. Each run starts from a fork of `empty`, which holds no missile yet.
    pub fn custom(name: &str, empty: impl Model + 'static) -> Self {
        Self(Kind::Custom(name.into(), Arc::new(move || empty.fork())))
    }

    /// What computes the bits: where this differs, a replay may differ too.
    pub(crate) fn engine(&self) -> &'static str {
        match self.0 {
            Kind::Rapier(_) => "carom rules 1, rapier2d-f64 0.36.0",
            _ => "carom rules 1",
        }
    }

    pub(crate) fn build(&self, world: &World) -> Box<dyn Model> {
        match &self.0 {
            Kind::Trigger(remedies) => Box::new(Trigger::new(Arc::new(Doubling(*remedies)), remedies.substeps)),
            Kind::Swept => Box::new(Swept::default()),
            Kind::Rapier(tuning) => Box::new(Rapier::new(*tuning, world)),
            Kind::Script(script) => Box::new(Trigger::new(script.clone(), 1)),
            Kind::Custom(_, factory) => factory(),
        }
    }
}

impl FromStr for ModelSpec {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        let name = name.to_lowercase();
        let mut words = name.split('+').map(str::trim);
        let base = words.next().unwrap_or_default();
        let mut spec = match base {
            "trigger" => Self::TRIGGER,
            "swept" => Self::SWEPT,
            "rapier" => Self::RAPIER,
            _ => {
                return Err(ModelError(format!(
                    "there is no model `{base}`: use trigger, swept, rapier or a .rhai file"
                )));
            }
        };
        for switch in words {
            spec.switch_on(switch)?;
        }
        Ok(spec)
    }
}

impl ModelSpec {
    fn switch_on(&mut self, switch: &str) -> Result<(), ModelError> {
        let refuse = |remedy: &str| Err(ModelError(format!("`+{switch}` is not a switch of this model: {remedy}")));
        match (&mut self.0, switch) {
            (Kind::Trigger(remedies), "approach") => remedies.approach = true,
            (Kind::Trigger(remedies), "rewind") => remedies.rewind = true,
            (Kind::Trigger(remedies), "relative") => remedies.relative = true,
            (Kind::Trigger(remedies), _) => match switch.strip_prefix("substeps=").map(str::parse) {
                Some(Ok(count @ 1..=Remedies::MAX_SUBSTEPS)) => remedies.substeps = count,
                Some(_) => return refuse(&format!("substeps is a whole number from 1 to {}", Remedies::MAX_SUBSTEPS)),
                None => return refuse("trigger takes +approach, +rewind, +relative and +substeps=N"),
            },
            (Kind::Rapier(tuning), "stock") => tuning.stock = true,
            (Kind::Rapier(tuning), "no-ccd") => tuning.no_ccd = true,
            (Kind::Rapier(_), _) => return refuse("rapier takes +stock and +no-ccd"),
            _ => return refuse("swept takes none"),
        }
        Ok(())
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switch = |on: bool, name: &'static str| if on { name } else { "" };
        let name = match &self.0 {
            Kind::Trigger(remedies) => [
                "trigger",
                switch(remedies.approach, "+approach"),
                switch(remedies.rewind, "+rewind"),
                switch(remedies.relative, "+relative"),
                &if remedies.substeps > 1 { format!("+substeps={}", remedies.substeps) } else { String::new() },
            ]
            .concat(),
            Kind::Swept => "swept".into(),
            Kind::Rapier(tuning) => {
                ["rapier", switch(tuning.stock, "+stock"), switch(tuning.no_ccd, "+no-ccd")].concat()
            }
            Kind::Script(script) => script.name.clone(),
            Kind::Custom(name, _) => name.clone(),
        };
        out.pad(&name)
    }
}

impl fmt::Debug for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl PartialEq for ModelSpec {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Trigger(one), Kind::Trigger(other)) => one == other,
            (Kind::Swept, Kind::Swept) => true,
            (Kind::Rapier(one), Kind::Rapier(other)) => one == other,
            (Kind::Script(one), Kind::Script(other)) => (&one.name, &one.source) == (&other.name, &other.source),
            (Kind::Custom(_, one), Kind::Custom(_, other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}
