//! The results of `verify`, in each format.

use std::io::Write;

use serde_json::json;

use super::{Failure, FileResult};
use crate::cli::{CliResult, output};
use crate::export::junit::{self, Status, TestCase};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    Junit,
}

pub(super) fn print(results: &[FileResult], format: ReportFormat) -> CliResult<()> {
    for error in results.iter().filter_map(|result| result.failure.as_ref().err()) {
        output::note(format_args!("error: {error}"));
    }
    let cases: Vec<_> = results.iter().map(case).collect();
    match format {
        ReportFormat::Text => output::print(|out| Ok(write_text(out, &cases)?)),
        ReportFormat::Json => output::print_json(&json!({"results": results.iter().map(as_json).collect::<Vec<_>>()})),
        ReportFormat::Junit => output::print(|out| Ok(junit::write(out, "carom verify", &cases)?)),
    }
}

fn case(result: &FileResult) -> TestCase {
    let (status, message, details) = match &result.failure {
        Ok(None) => (Status::Passed, String::new(), String::new()),
        Ok(Some(failure)) => (
            if failure.blessed { Status::Passed } else { Status::Failed },
            failure.difference.to_string(),
            failure.details(),
        ),
        Err(error) => (Status::Error, format!("{error:#}"), error.to_string()),
    };
    TestCase { name: result.file.display().to_string(), status, message, details }
}

fn write_text(out: &mut impl Write, cases: &[TestCase]) -> std::io::Result<()> {
    let label = |case: &TestCase| match case.status {
        Status::Passed if case.message.is_empty() => "ok",
        Status::Passed => "blessed",
        Status::Failed => "failed",
        Status::Error => "error",
    };
    for case in cases {
        match label(case) {
            label @ ("ok" | "error") => writeln!(out, "{label:7} {}", case.name)?,
            label => {
                writeln!(out, "{label:7} {}: {}", case.name, case.message)?;
                case.details.lines().try_for_each(|line| writeln!(out, "          {line}"))?;
            }
        }
    }
    let tally = ["ok", "blessed", "failed", "error"].into_iter().filter_map(|wanted| {
        let count = cases.iter().filter(|case| label(case) == wanted).count();
        (count > 0).then(|| format!("{count} {wanted}{}", if wanted == "error" && count > 1 { "s" } else { "" }))
    });
    writeln!(out, "{}", tally.collect::<Vec<_>>().join(", "))
}

fn as_json(result: &FileResult) -> serde_json::Value {
    let file = result.file.display().to_string();
    match &result.failure {
        Ok(None) => json!({"file": file, "ok": true, "tick": null, "missile": null}),
        Ok(Some(failure)) => {
            let Failure { difference, notes, blessed, .. } = failure;
            json!({
                "file": file, "ok": false, "tick": difference.tick, "missile": difference.missile,
                "expected": difference.expected, "actual": difference.actual, "gap": difference.gap,
                "notes": notes, "blessed": blessed,
            })
        }
        Err(error) => json!({"file": file, "ok": false, "tick": null, "missile": null, "error": format!("{error:#}")}),
    }
}

impl Failure {
    fn details(&self) -> String {
        let notes: String = self.notes.iter().map(|note| format!("\n{note}")).collect();
        format!("expected: {}\nactual:   {}{notes}", self.difference.expected, self.difference.actual)
    }
}
