//! A log with a JSON object on each line. Its keys are a table's headings; `"pos": [1, 2]` and `"pos": {"x": 1}` do too.

use serde_json::{Map, Value};

use super::field::{Field, Layout, RowVisitor, lines, plain};
use super::table::MAX_PREAMBLE;
use crate::diagnostic::Complaint;

/// Whether one of the first lines is such a row.
pub(super) fn fits(text: &str) -> bool {
    text.lines().take(MAX_PREAMBLE).any(|line| matches!(row(line), Ok(Some(_))))
}

pub(super) fn each_row(text: &str, visit: &mut RowVisitor<'_>) -> Result<(), (usize, Complaint)> {
    for (offset, line) in lines(text) {
        let mut read = || {
            let Some((names, values)) = row(line)? else { return Ok(()) };
            visit(offset, &Layout::new(&names)?.cells(|index| values.get(index).map(String::as_str)))
        };
        read().map_err(|complaint| (offset, complaint))?;
    }
    Ok(())
}

/// The names of a row's values, and the values.
type NamedValues = (Vec<String>, Vec<String>);

/// `None` for other output, and for an object with no position.
fn row(line: &str) -> Result<Option<NamedValues>, Complaint> {
    let line = line.trim().trim_end_matches(',');
    if !line.starts_with('{') {
        return Ok(None);
    }
    let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        let problem = format!("this line stops being JSON at column {}", error.column());
        Complaint::new(problem, "write one whole object on each line, or remove the line")
    })?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut row = NamedValues::default();
    for (key, value) in &object {
        let part = |(name, value): (&str, &Value)| ([plain(key), plain(name)].concat(), text(value));
        match value {
            Value::Array(parts) => row.extend(["x", "y"].into_iter().zip(parts).map(part)),
            Value::Object(parts) => row.extend(parts.iter().map(|(name, value)| part((name, value)))),
            _ => row.extend([part(("", value))]),
        }
    }
    Ok(row.0.iter().any(|name| Field::named(name) == Some(Field::X)).then_some(row))
}
