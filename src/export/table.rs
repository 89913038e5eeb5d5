//! Rows of results, streamed as aligned text, JSON or CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::DVec2;

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TableFormat {
    Text,
    Json,
    Csv,
}

/// One value of a row.
#[derive(Clone, Copy)]
pub(crate) enum TableCell<'a> {
    Whole(u64),
    Real(f64),
    /// An array in JSON, and two columns in the others.
    Pair(DVec2),
    Text(&'a str),
}

/// The heading of a [`TableCell`].
#[derive(Clone, Copy)]
pub(crate) struct Column {
    /// Its key in JSON.
    pub key: &'static str,
    /// Its headings in text and CSV, if they are not the key: a pair has two.
    pub parts: &'static [&'static str],
    /// The width of each part in text.
    pub width: usize,
}

impl Column {
    pub const fn new(key: &'static str, width: usize) -> Self {
        Self { key, parts: &[], width }
    }

    fn headings(&self) -> &[&'static str] {
        if self.parts.is_empty() { std::slice::from_ref(&self.key) } else { self.parts }
    }
}

/// A table that is being written. It holds no rows, so its memory stays flat.
pub(crate) struct Table<'a, W> {
    out: &'a mut W,
    format: TableFormat,
    columns: &'a [Column],
    is_empty: bool,
}

impl<'a, W: Write> Table<'a, W> {
    pub fn start(out: &'a mut W, format: TableFormat, columns: &'a [Column]) -> io::Result<Self> {
        let headings = columns.iter().flat_map(|column| column.headings().iter().map(|&text| (text, column.width)));
        match format {
            TableFormat::Json => write!(out, "[")?,
            TableFormat::Csv => writeln!(out, "{}", headings.map(|(text, _)| text).collect::<Vec<_>>().join(","))?,
            TableFormat::Text => {
                headings.into_iter().try_for_each(|(text, width)| write!(out, " {text:>width$}"))?;
                writeln!(out)?;
            }
        }
        Ok(Self { out, format, columns, is_empty: true })
    }

    /// Cells past the last column are left out.
    pub fn row(&mut self, cells: &[TableCell<'_>]) -> io::Result<()> {
        match self.format {
            TableFormat::Text => self.text_row(cells)?,
            TableFormat::Json => self.json_row(cells)?,
            TableFormat::Csv => self.csv_row(cells)?,
        }
        self.is_empty = false;
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        if self.format == TableFormat::Json { write!(self.out, "]") } else { Ok(()) }
    }

    fn text_row(&mut self, cells: &[TableCell<'_>]) -> io::Result<()> {
        for (cell, &Column { width, .. }) in cells.iter().zip(self.columns) {
            match *cell {
                TableCell::Whole(number) => write!(self.out, " {number:>width$}")?,
                TableCell::Real(number) => write!(self.out, " {number:>width$.6}")?,
                TableCell::Pair(DVec2 { x, y }) => write!(self.out, " {x:>width$.6} {y:>width$.6}")?,
                TableCell::Text(text) => write!(self.out, " {:>width$}", text.replace(char::is_control, " "))?,
            }
        }
        writeln!(self.out)
    }

    fn json_row(&mut self, cells: &[TableCell<'_>]) -> io::Result<()> {
        let out = &mut *self.out;
        out.write_all(if self.is_empty { b"\n  {" } else { b",\n  {" })?;
        for (index, (cell, column)) in cells.iter().zip(self.columns).enumerate() {
            write!(out, "{}\"{}\": ", if index == 0 { "" } else { ", " }, column.key)?;
            match cell {
                TableCell::Whole(number) => serde_json::to_writer(&mut *out, number)?,
                TableCell::Real(number) => serde_json::to_writer(&mut *out, number)?,
                TableCell::Pair(pair) => serde_json::to_writer(&mut *out, pair)?,
                TableCell::Text(text) => serde_json::to_writer(&mut *out, text)?,
            }
        }
        out.write_all(b"}")
    }

    fn csv_row(&mut self, cells: &[TableCell<'_>]) -> io::Result<()> {
        for (index, cell) in cells.iter().take(self.columns.len()).enumerate() {
            self.out.write_all(if index == 0 { b"" } else { b"," })?;
            match *cell {
                TableCell::Whole(number) => write!(self.out, "{number}")?,
                TableCell::Real(number) => write!(self.out, "{number:?}")?,
                TableCell::Pair(DVec2 { x, y }) => write!(self.out, "{x:?},{y:?}")?,
                TableCell::Text(text) => self.out.write_all(csv_text(text).as_bytes())?,
            }
        }
        writeln!(self.out)
    }
}

/// `text` as one CSV field. What a spreadsheet would run as a formula gets an apostrophe in front.
pub(crate) fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = if is_formula { format!("'{text}").into() } else { Cow::from(text) };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}
