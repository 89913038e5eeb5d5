//! Results of checks as JUnit XML, which CI services display.

use std::io::{self, Write};

use super::markup::escape;

/// One check.
pub(crate) struct TestCase {
    pub name: String,
    pub status: Status,
    /// One line on what happened.
    pub message: String,
    pub details: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    /// It differed, and the difference was accepted.
    Blessed,
    Failed,
    /// It could not be carried out.
    Error,
}

pub(crate) fn write(out: &mut impl Write, suite: &str, cases: &[TestCase]) -> io::Result<()> {
    let count = |status| cases.iter().filter(|case| case.status == status).count();
    let (suite, failures, errors) = (escape(suite), count(Status::Failed), count(Status::Error));
    let totals = format!(r#"name="{suite}" tests="{}" failures="{failures}" errors="{errors}""#, cases.len());
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>")?;
    for case in cases {
        let (message, details) = (escape(&case.message), escape(&case.details));
        let body = match case.status {
            Status::Passed if message.is_empty() => String::new(),
            Status::Passed | Status::Blessed => format!("<system-out>{message}\n{details}</system-out>"),
            // GitLab shows the text and not the attribute, so the text repeats it.
            Status::Failed => format!("<failure message=\"{message}\">{message}\n{details}</failure>"),
            Status::Error => format!("<error message=\"{message}\">{message}\n{details}</error>"),
        };
        writeln!(out, r#"    <testcase classname="{suite}" name="{}">{body}</testcase>"#, escape(&case.name))?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}
