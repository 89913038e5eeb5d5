//! The results of `verify`, in each format.

use std::io::Write;

use serde_json::json;

use super::{Checked, Mismatch, Verdict};
use crate::cli::{Outcome, output};
use crate::export::junit::{self, Case, Status};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Junit,
}

pub(super) fn print(results: &[Checked], format: Format) -> Outcome<()> {
    for error in results.iter().filter_map(|checked| checked.verdict.as_ref().err()) {
        output::note(format_args!("error: {error}"));
    }
    let cases: Vec<_> = results.iter().map(case).collect();
    match format {
        Format::Text => output::print(|out| Ok(write_text(out, &cases)?)),
        Format::Json => output::print_json(&json!({"results": results.iter().map(as_json).collect::<Vec<_>>()})),
        Format::Junit => output::print(|out| Ok(junit::write(out, "carom verify", &cases)?)),
    }
}

fn case(checked: &Checked) -> Case {
    let (status, message, details) = match &checked.verdict {
        Ok(Verdict::Same) => (Status::Passed, String::new(), String::new()),
        Ok(Verdict::Differs(mismatch)) => (
            if mismatch.blessed { Status::Passed } else { Status::Failed },
            mismatch.difference.to_string(),
            mismatch.details(),
        ),
        Err(error) => (Status::Broken, format!("{error:#}"), error.to_string()),
    };
    Case { name: checked.file.display().to_string(), status, message, details }
}

fn write_text(out: &mut impl Write, cases: &[Case]) -> std::io::Result<()> {
    let label = |case: &Case| match case.status {
        Status::Passed if case.message.is_empty() => "ok",
        Status::Passed => "blessed",
        Status::Failed => "failed",
        Status::Broken => "error",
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

fn as_json(checked: &Checked) -> serde_json::Value {
    let file = checked.file.display().to_string();
    match &checked.verdict {
        Ok(Verdict::Same) => json!({"file": file, "ok": true, "tick": null, "missile": null}),
        Ok(Verdict::Differs(mismatch)) => {
            let Mismatch { difference, notes, blessed, .. } = &**mismatch;
            json!({
                "file": file, "ok": false, "tick": difference.tick, "missile": difference.missile,
                "expected": difference.expected, "actual": difference.actual, "gap": difference.gap,
                "notes": notes, "blessed": blessed,
            })
        }
        Err(error) => json!({"file": file, "ok": false, "tick": null, "missile": null, "error": format!("{error:#}")}),
    }
}

impl Mismatch {
    fn details(&self) -> String {
        let notes: String = self.notes.iter().map(|note| format!("\n{note}")).collect();
        format!("expected: {}\nactual:   {}{notes}", self.difference.expected, self.difference.actual)
    }
}
