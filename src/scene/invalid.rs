//! Why a scene or an edit is refused.

use std::fmt;

use super::Kind;
use super::keys::Choice;
use crate::diagnostic::Complaint;

/// A value that a scene may not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// The way to it from the top of the scene.
    pub(super) path: Vec<PathSegment>,
    pub(crate) complaint: Complaint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PathSegment {
    Key(&'static str),
    Index(usize),
}

impl Invalid {
    /// A fault in the value of `key`. Its `problem` is a predicate, such as "is negative".
    pub(super) fn of_key(key: &'static str, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { path: vec![PathSegment::Key(key)], complaint: Complaint::new(problem, remedy).of_key(key) }
    }

    pub(crate) fn no_such_item(kind: Kind, index: usize) -> Self {
        let complaint = Complaint::new(format!("the scene has no {} {index}", kind.word()), "count from 0");
        Self { path: Vec::new(), complaint }
    }

    /// The same fault, seen from the table that holds `table`.
    pub(super) fn within(mut self, table: &'static str, index: Option<usize>) -> Self {
        self.path.splice(..0, [PathSegment::Key(table)].into_iter().chain(index.map(PathSegment::Index)));
        self
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [PathSegment::Key(list), PathSegment::Index(index), ..] = self.path[..] {
            write!(out, "{list} {index}: ")?;
        }
        write!(out, "{}; {}", self.complaint.problem, self.complaint.remedy)
    }
}

impl std::error::Error for Invalid {}
