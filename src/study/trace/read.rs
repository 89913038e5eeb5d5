//! Reads a log as people really write them.

use std::collections::BTreeMap;

use glam::DVec2;

use super::columns::{self, Columns};
use super::numbers::{self, Decimal};
use super::{Sample, Trace, TraceOptions};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::scene::limits;

/// Two days at 60 ticks a second.
const MAX_TICK: f64 = 1e7;
/// Rounding is taken to move a position by at most this share of the radius, however few digits a log shows.
const MAX_NOISE: f64 = 1.0 / 32.0;

impl Trace {
    /// Reads the CSV in `text`, which came from the file `origin`.
    pub fn parse(text: &str, origin: &str, options: TraceOptions) -> Result<Self, Diagnostic> {
        let columns = Columns::find(text).map_err(|(line, complaint)| complaint.on_line(origin, text, line))?;
        let at = |(offset, complaint): (usize, Complaint)| {
            let start = text.len() - text[offset..].trim_start().len();
            complaint.at(origin, text, start..text.len())
        };
        let decimal = decimal_mark(text, &columns).map_err(at)?;
        let mut reader =
            RowReader { columns: &columns, decimal, options, names: BTreeMap::new(), digits: 0, extent: 0.0 };
        let mut rows = Vec::new();
        each_row(text, &columns, |offset, cells| reader.sample(cells).map(|sample| rows.push((sample, offset))))
            .map_err(at)?;
        reader.renumber(&mut rows);

        rows.sort_by_key(|(sample, _)| (sample.tick, sample.missile));
        rows.dedup_by_key(|(sample, _)| *sample);
        let same_row =
            |pair: &&[(Sample, usize)]| (pair[0].0.tick, pair[0].0.missile) == (pair[1].0.tick, pair[1].0.missile);
        if let Some(&[_, (Sample { tick, .. }, offset)]) = rows.windows(2).find(same_row) {
            let problem = format!("this missile has two different rows for tick {tick}");
            let remedy = "log once a physics tick, and tell missiles apart in a `missile` column";
            return Err(at((offset, Complaint::new(problem, remedy))));
        }
        let samples: Vec<Sample> = rows.into_iter().map(|(sample, _)| sample).collect();
        if !samples.windows(2).any(|pair| pair[1].tick == pair[0].tick + 1) {
            let problem = "it has no rows for two ticks in succession";
            return Err(Complaint::new(problem, "log every missile at every physics tick").about(origin));
        }
        Ok(Self { origin: origin.into(), noise: reader.noise(&samples), samples })
    }
}

/// Shows `visit` each row of data and its offset in `text`. An error comes back with that offset.
fn each_row(
    text: &str,
    columns: &Columns,
    mut visit: impl FnMut(usize, &[&str]) -> Result<(), Complaint>,
) -> Result<(), (usize, Complaint)> {
    let mut reader = columns::reader(&text[columns.offset..], columns.delimiter);
    let mut record = csv::StringRecord::new();
    // Text is UTF-8 and rows may be of any length, which leaves the reader nothing to fail on.
    while reader.read_record(&mut record).unwrap_or(false) {
        let offset = text.floor_char_boundary(columns.offset + record.position().map_or(0, |at| at.byte() as usize));
        let cells = columns::trimmed(&record, columns.delimiter);
        let is_comment = cells
            .first()
            .is_some_and(|cell| cell.starts_with("//") || cell.starts_with('#') && columns.missile != Some(0));
        // A row with no digit is blank, a row of units, a note or the header again.
        if !is_comment && record.as_slice().contains(char::is_numeric) {
            visit(offset, &cells).map_err(|complaint| (offset, complaint))?;
        }
    }
    Ok(())
}

/// The mark that the first telling number uses. Where none tells, a comma in a number is a decimal one.
fn decimal_mark(text: &str, columns: &Columns) -> Result<Decimal, (usize, Complaint)> {
    let (mut shown, mut has_comma) = (None, false);
    let numeric: Vec<usize> =
        columns.position.into_iter().chain(columns.velocity.into_iter().flatten()).chain(columns.radius).collect();
    each_row(text, columns, |_, cells| {
        for cell in numeric.iter().filter_map(|&column| cells.get(column)) {
            shown = shown.or_else(|| Decimal::shown_by(cell));
            has_comma |= cell.contains(',');
        }
        Ok(())
    })?;
    Ok(shown.unwrap_or(if has_comma { Decimal::Comma } else { Decimal::Point }))
}

struct RowReader<'a> {
    columns: &'a Columns,
    decimal: Decimal,
    options: TraceOptions,
    /// Each missile's name, with its rank in order of appearance.
    names: BTreeMap<String, u32>,
    /// The most significant digits in any coordinate, and the largest coordinate, as logged.
    digits: usize,
    extent: f64,
}

impl RowReader<'_> {
    fn sample(&mut self, cells: &[&str]) -> Result<Sample, Complaint> {
        let Columns { count, tick, missile, position, velocity, radius, .. } = *self.columns;
        if cells.iter().skip(count).any(|cell| !cell.is_empty()) {
            let problem = format!("this row has {} cells and the header has {count}", cells.len());
            return Err(Complaint::new(
                problem,
                "if numbers have decimal commas, separate the columns with semicolons",
            ));
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let TraceOptions { missile_radius, scale, flip_y, origin } = self.options;
        let convert = DVec2::new(scale, if flip_y { -scale } else { scale });
        let pair = |[x, y]: [usize; 2], names: [&str; 2]| {
            Ok(DVec2::new(self.number(cell(x), names[0])?, self.number(cell(y), names[1])?))
        };

        let tick = self.number(cell(tick), "tick")?;
        if tick.fract() != 0.0 || !(0.0..=MAX_TICK).contains(&tick) {
            let remedy = format!("count physics ticks in whole numbers from 0 to {MAX_TICK}");
            return Err(Complaint::new(format!("the tick is {tick}"), remedy));
        }
        let logged = pair(position, ["x", "y"])?;
        let velocity = velocity.filter(|columns| columns.iter().any(|&column| !cell(column).is_empty()));
        let velocity = velocity.map(|columns| pair(columns, ["vx", "vy"])).transpose()?.map(|it| it * convert);
        let radius = radius.map(cell).filter(|text| !text.is_empty()).map(|text| self.number(text, "radius"));
        let radius = radius.transpose()?.map_or(missile_radius, |radius| radius * scale);
        let place = (logged - origin) * convert;
        within(limits::COORDINATE, place.abs().max_element(), "position")?;
        within(limits::VELOCITY, velocity.unwrap_or_default().abs().max_element(), "velocity")?;
        within(limits::SIZE, radius, "radius")?;

        self.extent = self.extent.max(logged.abs().max_element());
        self.digits = position.into_iter().map(|column| numbers::digits(cell(column))).fold(self.digits, usize::max);
        let missile = self.rank(missile.map_or("0", cell))?;
        Ok(Sample { tick: tick as u64, missile, position: place, velocity, radius })
    }

    fn number(&self, cell: &str, column: &str) -> Result<f64, Complaint> {
        self.decimal.parse(cell).ok_or_else(|| {
            let example = if self.decimal == Decimal::Point { "-1.5" } else { "-1,5" };
            let found = if cell.is_empty() { "empty".into() } else { quoted(cell) };
            Complaint::new(
                format!("`{column}` is {found}"),
                format!("write a finite number such as {example}, or remove the row"),
            )
        })
    }

    fn rank(&mut self, name: &str) -> Result<u32, Complaint> {
        if name.is_empty() {
            return Err(Complaint::new("`missile` is empty", "give every row its missile's number or name"));
        }
        let next = self.names.len() as u32;
        Ok(self.names.get(name).copied().unwrap_or_else(|| *self.names.entry(name.into()).or_insert(next)))
    }

    /// Missiles keep the log's own numbers if all have one. Otherwise they stay numbered in order of appearance.
    fn renumber(&self, rows: &mut [(Sample, usize)]) {
        let id = |name: &str| self.decimal.parse(name).filter(|&id| f64::from(id as u32) == id).map(|id| id as u32);
        let ids: Option<BTreeMap<u32, u32>> = self.names.iter().map(|(name, &rank)| Some((rank, id(name)?))).collect();
        if let Some(ids) = ids {
            rows.iter_mut().for_each(|(sample, _)| sample.missile = ids[&sample.missile]);
        }
    }

    /// Half of the last digit shown, or an `f32`'s rounding if that is more: most engines compute in those.
    fn noise(&self, samples: &[Sample]) -> f64 {
        let whole_digits = libm::log10(self.extent.max(f64::MIN_POSITIVE)).floor() + 1.0;
        let printed = libm::exp10(whole_digits - self.digits as f64) / 2.0;
        let smallest = samples.iter().map(|sample| sample.radius).fold(f64::INFINITY, f64::min);
        (printed.max(f64::from(f32::EPSILON) * self.extent) * self.options.scale).min(MAX_NOISE * smallest)
    }
}

fn within(bounds: limits::Interval, value: f64, what: &str) -> Result<(), Complaint> {
    if (bounds.least..=bounds.most).contains(&value) {
        return Ok(());
    }
    let remedy = format!("keep it from {:e} to {:e} in the scene's units", bounds.least, bounds.most);
    Err(Complaint::new(format!("the {what} comes to {value:e}"), remedy))
}
