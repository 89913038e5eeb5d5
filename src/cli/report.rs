//! The results of `verify` and `check`, for people and for CI.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::{BAD_INPUT, CHECK_FAILED, CliResult, output};
use crate::export::junit::{self, Status, TestCase};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    Junit,
}

/// Prints each result, given as a test case and as JSON, and returns the exit status of the worst.
pub(super) fn print(suite: &str, results: Vec<(TestCase, Value)>, format: ReportFormat) -> CliResult {
    let (cases, objects): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    for case in cases.iter().filter(|case| case.status == Status::Error) {
        output::note(format_args!("error: {}", case.details));
    }
    match format {
        ReportFormat::Text => output::print(|out| Ok(write_text(out, &cases)?)),
        ReportFormat::Json => output::print_json(&json!({"results": objects})),
        ReportFormat::Junit => output::print(|out| Ok(junit::write(out, suite, &cases)?)),
    }?;
    let status = |case: &TestCase| match case.status {
        Status::Passed | Status::Blessed => 0,
        Status::Failed => CHECK_FAILED,
        Status::Error => BAD_INPUT,
    };
    Ok(ExitCode::from(cases.iter().map(status).max().unwrap_or(BAD_INPUT)))
}

/// A file that could not be checked.
pub(super) fn error(file: String, error: &dyn std::error::Error) -> (TestCase, Value) {
    let message = format!("{error:#}");
    let object = json!({"file": file, "ok": false, "tick": null, "missile": null, "error": message});
    (TestCase { name: file, status: Status::Error, message, details: error.to_string() }, object)
}

fn write_text(out: &mut impl Write, cases: &[TestCase]) -> io::Result<()> {
    for TestCase { name, status, message, details } in cases {
        write!(out, "{:7} {name}", label(*status))?;
        if *status == Status::Error || message.is_empty() {
            writeln!(out)?;
        } else {
            writeln!(out, ": {message}")?;
            details.lines().try_for_each(|line| writeln!(out, "          {line}"))?;
        }
    }
    let tally = [Status::Passed, Status::Blessed, Status::Failed, Status::Error].into_iter().filter_map(|status| {
        let count = cases.iter().filter(|case| case.status == status).count();
        (count > 0).then(|| {
            format!("{count} {}{}", label(status), if status == Status::Error && count > 1 { "s" } else { "" })
        })
    });
    writeln!(out, "{}", tally.collect::<Vec<_>>().join(", "))
}

fn label(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Blessed => "blessed",
        Status::Failed => "failed",
        Status::Error => "error",
    }
}
