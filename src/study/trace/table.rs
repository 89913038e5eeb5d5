//! A log as a table: a header, and then rows of cells.

use std::borrow::Cow;

use super::field::{EXPECTED, Field, Layout, RowVisitor, lines, plain};
use crate::diagnostic::Complaint;

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// Lines of title and notes that may stand above the header.
pub(super) const MAX_PREAMBLE: usize = 100;

/// Where things are in a table.
pub(super) struct Table {
    delimiter: u8,
    /// Of the columns, with one such as `position` made into two.
    names: Vec<String>,
    layout: Layout,
}

impl Table {
    /// The first line that names x and y is the header. It, or an error, comes with the place of its line.
    pub fn find(text: &str) -> Result<Option<(Self, usize)>, (usize, Complaint)> {
        let mut near_miss = None;
        for (offset, line) in lines(text).take(MAX_PREAMBLE) {
            for delimiter in DELIMITERS {
                let record = reader(line, delimiter).records().next().and_then(Result::ok).unwrap_or_default();
                let names = headings(trimmed(&record, delimiter));
                let has = |field| names.iter().any(|name| Field::named(name) == Some(field));
                // Prose has spaces too, so they separate columns only in a line that starts with one.
                let tabular = delimiter != b' ' || names.first().is_some_and(|name| Field::named(name).is_some());
                // `x 1.5 y 2` labels its values, and is no header.
                let has_values = names.iter().filter(|name| name.parse::<f64>().is_ok()).count() > 1;
                if tabular && has(Field::X) && has(Field::Y) && !has_values {
                    match Layout::new(&names).and_then(with_clock) {
                        Ok(layout) => return Ok(Some((Self { delimiter, names, layout }, offset))),
                        Err(complaint) => near_miss = near_miss.or(Some((offset, complaint))),
                    }
                }
            }
        }
        near_miss.map_or(Ok(None), Err)
    }

    pub fn each_row(&self, text: &str, visit: &mut RowVisitor<'_>) -> Result<(), (usize, Complaint)> {
        let mut reader = reader(text, self.delimiter);
        let mut record = csv::StringRecord::new();
        let names_come_first = self.layout.index(Field::Missile) == Some(0);
        // Text is UTF-8 and rows may be of any length, which leaves the reader nothing to fail on.
        while reader.read_record(&mut record).unwrap_or(false) {
            let offset = text.floor_char_boundary(record.position().map_or(0, |at| at.byte() as usize));
            let values = self.values(trimmed(&record, self.delimiter));
            let is_comment = |cell: &Cow<'_, str>| cell.starts_with("//") || cell.starts_with('#') && !names_come_first;
            // A row with no digit is blank, a row of units, a note or the header again.
            if values.first().is_some_and(is_comment) || !record.as_slice().contains(char::is_numeric) {
                continue;
            }
            if values.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) {
                let problem = format!("this row has {} cells and the header has {}", values.len(), self.names.len());
                let remedy = "if numbers have decimal commas, separate the columns with semicolons";
                return Err((offset, Complaint::new(problem, remedy)));
            }
            visit(offset, &self.layout.cells(|index| values.get(index).map(|it| &**it))).map_err(|it| (offset, it))?;
        }
        Ok(())
    }

    /// A value for each column. A printed vector fills the columns x and y, and z if there is one, or else one column.
    fn values<'a>(&self, cells: Vec<&'a str>) -> Vec<Cow<'a, str>> {
        let (mut values, mut rest) = (Vec::with_capacity(cells.len()), &cells[..]);
        while let [first, others @ ..] = rest {
            let Some((parts, used)) = vector(rest) else {
                values.push(Cow::Borrowed(*first));
                rest = others;
                continue;
            };
            if [Field::X, Field::Vx].iter().any(|&field| self.layout.index(field) == Some(values.len())) {
                let has_z = self.names.get(values.len() + 2).is_some_and(|name| name.ends_with('z'));
                values.extend(parts.into_iter().take(2 + usize::from(has_z)).map(Cow::Owned));
            } else {
                values.push(parts.join(" ").into());
            }
            rest = &rest[used..];
        }
        values
    }
}

fn with_clock(layout: Layout) -> Result<Layout, Complaint> {
    let has_clock = [Field::Tick, Field::Time, Field::Milliseconds].into_iter().any(|field| layout.has(field));
    has_clock.then_some(layout).ok_or_else(|| Complaint::new("there is no `tick` or `time` column", EXPECTED))
}

/// The [`plain`] names. Unless its parts have columns of their own, `position` stands for `positionx` and `positiony`.
fn headings(cells: Vec<&str>) -> Vec<String> {
    let names: Vec<String> = cells.into_iter().map(plain).collect();
    let expand = |name: &String| {
        let part = Field::named(&format!("{name}x")).filter(|_| !name.is_empty());
        let is_vector = part.is_some() && names.iter().all(|other| Field::named(other) != part);
        if is_vector { vec![format!("{name}x"), format!("{name}y")] } else { vec![name.clone()] }
    };
    names.iter().flat_map(expand).collect()
}

/// The parts of the vector that `cells` start with, such as `(1, 2)` or `Vector3(1, 2, 0)`, and how many cells it takes.
fn vector(cells: &[&str]) -> Option<(Vec<String>, usize)> {
    let (_, start) = cells[0].split_once(['(', '[', '<'])?;
    let used = 1 + cells.iter().take(3).position(|cell| cell.ends_with([')', ']', '>']))?;
    let pieces: Vec<&str> = [start].iter().chain(&cells[1..used]).map(|piece| piece.trim_end_matches(',')).collect();
    let inside = pieces.join(", ");
    // A comma with no space after it may be a decimal one.
    let separator = [", ", ";", ",", " "].into_iter().find(|separator| inside.contains(separator))?;
    let parts = inside.trim_end_matches([')', ']', '>']).split(separator);
    Some((parts.map(|part| part.trim().to_owned()).collect(), used))
}

/// A reader of rows of any length, none of them special.
fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A row's cells, trimmed. Spaces that line columns up make no empty cells.
fn trimmed(record: &csv::StringRecord, delimiter: u8) -> Vec<&str> {
    let cells = record.iter().map(|cell| cell.trim().trim_matches(['"', '\'']).trim());
    cells.filter(|cell| delimiter != b' ' || !cell.is_empty()).collect()
}
