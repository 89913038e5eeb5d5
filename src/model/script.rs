//! A user's rule, written in Rhai.

use super::{Contact, ModelError, Response, Rule};

/// A compiled script.
#[derive(Debug)]
pub(crate) struct Script {
    pub name: String,
    pub source: String,
}

impl Script {
    pub fn compile(name: &str, source: &str) -> Result<Self, ModelError> {
        Ok(Self { name: name.into(), source: source.into() })
    }
}

impl Rule for Script {
    fn respond(&self, _contact: &Contact<'_>) -> Result<Option<Response>, ModelError> {
        todo!()
    }
}
