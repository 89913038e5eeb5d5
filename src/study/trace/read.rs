//! Reads a log as people really write them.

use std::collections::BTreeMap;

use glam::DVec2;

use super::field::{Cells, EXPECTED, Field, RowVisitor};
use super::numbers::{Decimal, Digits};
use super::table::Table;
use super::template::{self, RowTemplate};
use super::{TraceOptions, json_lines};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::study::Spread;

/// Two days at 60 ticks a second.
const MAX_TICK: f64 = 1e7;
/// In a log with no ticks, a wait of over this many usual steps is a gap, and not one long step.
const MAX_STEP: f64 = 3.5;

/// One row, in the log's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LoggedRow {
    pub tick: u64,
    pub time: Option<f64>,
    pub missile: u32,
    pub position: DVec2,
    pub velocity: Option<DVec2>,
    pub radius: Option<f64>,
}

/// All that a log's text says.
#[derive(Debug, PartialEq)]
pub(super) struct Log {
    /// The name of its file.
    pub origin: String,
    /// By tick, then missile; never empty.
    pub rows: Vec<LoggedRow>,
    /// Its ticks were counted from its times.
    pub has_only_times: bool,
    /// How far rounding may have moved each kind of number.
    pub position_noise: f64,
    pub velocity_noise: f64,
    pub time_noise: f64,
}

enum Form<'a> {
    Table(Table),
    JsonLines,
    Template(&'a RowTemplate),
}

impl Form<'_> {
    fn each_row(&self, text: &str, visit: &mut RowVisitor<'_>) -> Result<(), (usize, Complaint)> {
        match self {
            Self::Table(table) => table.each_row(text, visit),
            Self::JsonLines => json_lines::each_row(text, visit),
            Self::Template(template) => template.each_row(text, visit),
        }
    }

    /// The mark that the first telling number uses. Where none tells, a comma in a number is a decimal one.
    fn decimal_mark(&self, text: &str) -> Result<Decimal, (usize, Complaint)> {
        let (mut shown, mut has_comma) = (None, false);
        self.each_row(text, &mut |_, cells| {
            for cell in cells[Field::X as usize..].iter().flatten() {
                shown = shown.or_else(|| Decimal::shown_by(cell));
                has_comma |= cell.contains(',');
            }
            Ok(())
        })?;
        Ok(shown.unwrap_or(if has_comma { Decimal::Comma } else { Decimal::Point }))
    }
}

impl Log {
    /// The same log with only some of its rows.
    pub fn with_rows(&self, rows: Vec<LoggedRow>) -> Self {
        Self { origin: self.origin.clone(), rows, ..*self }
    }

    /// `options` are only checked against, so that a row that they would take out of range is refused with its line.
    pub fn read(
        text: &str,
        origin: &str,
        row: Option<&RowTemplate>,
        options: TraceOptions,
    ) -> Result<Self, Diagnostic> {
        let at = |(offset, complaint): (usize, Complaint)| {
            let start = text.len() - text[offset..].trim_start().len();
            complaint.at(origin, text, start..text.len())
        };
        let form = match row {
            Some(template) => Form::Template(template),
            None if json_lines::fits(text) => Form::JsonLines,
            None => Form::Table(Table::find(text).map_err(at)?.ok_or_else(|| {
                let remedy = format!("{EXPECTED}; or {}", template::remedy(text));
                Complaint::new("no line names the columns `x` and `y`", remedy).on_line(origin, text, 1)
            })?),
        };
        let mut reader = RowReader::new(form.decimal_mark(text).map_err(at)?);
        let mut rows = Vec::new();
        form.each_row(text, &mut |offset, cells| {
            let row = reader.row(cells)?;
            options.convert(&row).map(|_| rows.push((row, offset)))
        })
        .map_err(at)?;
        if rows.is_empty() && row.is_some() {
            return Err(Complaint::new("no line fits the template", template::remedy(text)).about(origin));
        }
        if reader.has_only_times {
            count_ticks(&mut rows).map_err(|complaint| complaint.about(origin))?;
        }
        reader.renumber(&mut rows);

        rows.sort_by_key(|(row, _)| (row.tick, row.missile));
        rows.dedup_by_key(|(row, _)| LoggedRow { time: None, ..*row });
        let key = |(row, _): &(LoggedRow, usize)| (row.tick, row.missile);
        if let Some(&[_, (LoggedRow { tick, .. }, offset)]) = rows.windows(2).find(|two| key(&two[0]) == key(&two[1])) {
            let problem = format!("this missile has two different rows for tick {tick}");
            let remedy = "log once a physics tick, and tell missiles apart in a `missile` column";
            return Err(at((offset, Complaint::new(problem, remedy))));
        }
        let follows =
            |(row, _): &(LoggedRow, usize)| rows.binary_search_by_key(&(row.tick + 1, row.missile), key).is_ok();
        if !rows.iter().any(follows) {
            let problem = "it has no rows for two ticks in succession";
            return Err(Complaint::new(problem, "log every missile at every physics tick").about(origin));
        }
        Ok(Self {
            origin: origin.into(),
            rows: rows.into_iter().map(|(row, _)| row).collect(),
            has_only_times: reader.has_only_times,
            position_noise: reader.positions.noise(),
            velocity_noise: reader.velocities.noise(),
            time_noise: reader.times.last_place() * reader.time_unit,
        })
    }
}

/// Gives each distinct time a tick. Time 0 is tick 0, unless the clock was started long before.
fn count_ticks(rows: &mut [(LoggedRow, usize)]) -> Result<(), Complaint> {
    let time = |(row, _): &(LoggedRow, usize)| row.time.unwrap_or_default();
    rows.sort_by(|one, other| time(one).total_cmp(&time(other)));
    let waits = rows.windows(2).map(|two| time(&two[1]) - time(&two[0])).filter(|&wait| wait > 0.0);
    let step = Spread::of(waits).map_or(1.0, |waits| waits.median);
    let mut last = rows.first().map_or(0.0, time);
    let mut tick = Some((last / step).round()).filter(|first| (0.0..MAX_TICK / 2.0).contains(first)).unwrap_or(0.0);
    for row in rows {
        let steps = (time(row) - std::mem::replace(&mut last, time(row))) / step;
        tick += if steps > MAX_STEP { steps.round() } else { steps.ceil().min(1.0) };
        row.0.tick = whole_tick(tick)?;
    }
    Ok(())
}

fn whole_tick(tick: f64) -> Result<u64, Complaint> {
    if tick.fract() != 0.0 || !(0.0..=MAX_TICK).contains(&tick) {
        let remedy = format!("count physics ticks in whole numbers from 0 to {MAX_TICK}, or call the column `time`");
        return Err(Complaint::new(format!("the tick is {tick}"), remedy));
    }
    Ok(tick as u64)
}

struct RowReader {
    decimal: Decimal,
    /// Each missile's name, with its rank in order of appearance.
    ranks: BTreeMap<String, u32>,
    /// By rank.
    rows_read: Vec<u64>,
    has_only_times: bool,
    /// In seconds.
    time_unit: f64,
    positions: Digits,
    velocities: Digits,
    times: Digits,
}

impl RowReader {
    fn new(decimal: Decimal) -> Self {
        let [positions, velocities, times] = [Digits::default(); 3];
        let (ranks, rows_read) = Default::default();
        Self { decimal, ranks, rows_read, has_only_times: false, time_unit: 1.0, positions, velocities, times }
    }

    fn row(&mut self, cells: &Cells<'_>) -> Result<LoggedRow, Complaint> {
        let decimal = self.decimal;
        let cell = |field: Field| cells[field as usize].unwrap_or_default();
        let number = |field: Field| number(decimal, cell(field), field);
        let pair = |fields: [Field; 2], digits: &mut Digits| {
            let [x, y] = fields.map(|field| number(field).inspect(|&value| digits.note(cell(field), value)));
            Ok::<_, Complaint>(DVec2::new(x?, y?))
        };

        let missile = self.rank(cells[Field::Missile as usize].unwrap_or("0"))?;
        let has_tick = cells[Field::Tick as usize].is_some();
        let tick = if has_tick { whole_tick(number(Field::Tick)?)? } else { self.rows_read[missile as usize] };
        self.rows_read[missile as usize] += 1;

        let clocks = [(Field::Time, 1.0), (Field::Milliseconds, 1e-3)];
        let mut time = None;
        if let Some((field, unit)) = clocks.into_iter().find(|&(field, _)| cells[field as usize].is_some()) {
            // Beside ticks, a time that is no number is only a note, such as the time of day.
            let logged = if has_tick { number(field).ok() } else { Some(number(field)?) };
            logged.into_iter().for_each(|logged| self.times.note(cell(field), logged));
            (time, self.time_unit, self.has_only_times) = (logged.map(|logged| logged * unit), unit, !has_tick);
        }
        let position = pair([Field::X, Field::Y], &mut self.positions)?;
        let has_velocity = !(cell(Field::Vx).is_empty() && cell(Field::Vy).is_empty());
        let velocity = has_velocity.then(|| pair([Field::Vx, Field::Vy], &mut self.velocities)).transpose()?;
        let radius = (!cell(Field::Radius).is_empty()).then(|| number(Field::Radius)).transpose()?;
        Ok(LoggedRow { tick, time, missile, position, velocity, radius })
    }

    fn rank(&mut self, name: &str) -> Result<u32, Complaint> {
        if name.is_empty() {
            return Err(Complaint::new("`missile` is empty", "give every row its missile's number or name"));
        }
        Ok(self.ranks.get(name).copied().unwrap_or_else(|| {
            self.rows_read.push(0);
            *self.ranks.entry(name.into()).or_insert(self.rows_read.len() as u32 - 1)
        }))
    }

    /// Missiles keep the log's own numbers if all have one. Otherwise they keep their ranks.
    fn renumber(&self, rows: &mut [(LoggedRow, usize)]) {
        let by_rank: BTreeMap<u32, &String> = self.ranks.iter().map(|(name, &rank)| (rank, name)).collect();
        let id = |name: &&String| self.decimal.parse(name).filter(|&id| f64::from(id as u32) == id).map(|id| id as u32);
        let Some(ids) = by_rank.values().map(id).collect::<Option<Vec<u32>>>() else { return };
        rows.iter_mut().for_each(|(row, _)| row.missile = ids[row.missile as usize]);
    }
}

fn number(decimal: Decimal, cell: &str, field: Field) -> Result<f64, Complaint> {
    decimal.parse(cell).ok_or_else(|| {
        let example = if decimal == Decimal::Point { "-1.5" } else { "-1,5" };
        let found = if cell.is_empty() { "empty".into() } else { quoted(cell) };
        let remedy = format!("write a finite number such as {example}, or remove the row");
        Complaint::new(format!("`{}` is {found}", field.names()[0]), remedy)
    })
}
