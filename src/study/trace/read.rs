//! Reads a log as people really write them, a piece at a time, so that its text is never held whole.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, Read};
use std::sync::Arc;

use glam::DVec2;

use super::capture::{Capture, CaptureReader};
use super::field::{Cells, EXPECTED, Field, RowVisitor, lines};
use super::numbers::{Decimal, Digits};
use super::table::Table;
use super::template::{self, RowTemplate};
use super::{Sample, Trace, TraceOptions, json_lines};
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::study::Spread;

/// Two days at 60 ticks a second.
const MAX_TICK: f64 = 1e7;
/// In a log with no ticks, a wait of over this many usual steps is a gap, and not one long step.
const MAX_STEP: f64 = 3.5;
/// Bytes that are read at a time. The first piece settles the log's form.
const PIECE: u64 = 1 << 20;
/// The rows of a capture whose digits are all counted, and after those one in how many.
const COUNTED_ROWS: (usize, usize) = (4096, 251);

/// All that a log's text says.
#[derive(Debug, PartialEq)]
pub(super) struct Log {
    /// The name of its file.
    pub origin: String,
    /// By tick, then missile; never empty. They are in the scene's units, by `options`.
    pub samples: Arc<Vec<Sample>>,
    pub options: TraceOptions,
    /// Seconds by tick, if it has a clock.
    pub times: BTreeMap<u64, f64>,
    /// Its ticks were counted from its times.
    pub has_only_times: bool,
    /// How far rounding may have moved each kind of number, in the log's own units.
    pub position_noise: f64,
    pub velocity_noise: f64,
    pub time_noise: f64,
    pub capture: Option<Arc<Capture>>,
}

enum Form<'a> {
    Table(Table),
    JsonLines,
    Template(&'a RowTemplate),
}

enum Reader<'a> {
    Cells(Form<'a>, Option<Decimal>),
    Capture(Box<CaptureReader>),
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
    fn decimal_mark(&self, text: &str) -> Result<Option<Decimal>, (usize, Complaint)> {
        let (mut shown, mut has_comma) = (None, false);
        self.each_row(text, &mut |_, cells| {
            for cell in cells[Field::X as usize..].iter().flatten() {
                shown = shown.or_else(|| Decimal::shown_by(cell));
                has_comma |= cell.contains(',');
            }
            Ok(())
        })?;
        Ok(shown.or(has_comma.then_some(Decimal::Comma)))
    }
}

impl<'a> Reader<'a> {
    /// The reader for a log that starts with `text`, and the place in that at which it is to start.
    fn of(text: &str, row: Option<&'a RowTemplate>) -> Result<(Self, usize), (usize, Complaint)> {
        for (offset, line) in lines(text).filter(|(_, line)| line.contains("\"carom\"")) {
            if let Some(reader) = CaptureReader::open(line).map_err(|complaint| (offset, complaint))? {
                return Ok((Self::Capture(reader.into()), offset + line.len()));
            }
        }
        let (form, start) = match row {
            Some(template) => (Form::Template(template), 0),
            None if json_lines::fits(text) => (Form::JsonLines, 0),
            None => Table::find(text)?.map(|(table, start)| (Form::Table(table), start)).ok_or_else(|| {
                let remedy = format!("{EXPECTED}; or {}", template::remedy(text));
                (0, Complaint::new("no line names the columns `x` and `y`", remedy))
            })?,
        };
        Ok((Self::Cells(form, None), start))
    }

    /// Reads whole lines, the first of which has the number `first`.
    fn read(&mut self, text: &str, first: u32, rows: &mut Rows) -> Result<(), (usize, Complaint)> {
        match self {
            Self::Capture(reader) => lines(text)
                .zip(first..)
                .try_for_each(|((offset, line), number)| reader.read(line, number, rows).map_err(|it| (offset, it))),
            Self::Cells(form, decimal) => {
                if decimal.is_none() {
                    *decimal = form.decimal_mark(text)?;
                }
                let (mut counted, mut number) = (0, first);
                form.each_row(text, &mut |offset, cells| {
                    let start = text.len() - text[offset..].trim_start().len();
                    number += text[std::mem::replace(&mut counted, start)..start].matches('\n').count() as u32;
                    rows.read_cells(cells, decimal.unwrap_or(Decimal::Point), number)
                })
            }
        }
    }
}

impl Log {
    /// Reads UTF-8 text from `source`. A row that `options` take out of range is refused with its line.
    pub fn read(
        source: impl BufRead,
        origin: &str,
        row: Option<&RowTemplate>,
        options: TraceOptions,
    ) -> Result<Self, Diagnostic> {
        let (mut source, mut rows) = (source.take(Trace::MAX_BYTES as u64 + 1), Rows::new(options));
        let (mut reader, mut lines_read, mut advice) = (None, 0, String::new());
        loop {
            let text = next_piece(&mut source).map_err(|complaint| complaint.about(origin))?;
            let at = |start: usize| {
                let text = &text;
                move |(offset, complaint): (usize, Complaint)| {
                    let start = text.len() - text[start + offset..].trim_start().len();
                    complaint.at(origin, text, start..text.len()).below(lines_read as usize)
                }
            };
            let (reader, start) = match &mut reader {
                Some(_) if text.is_empty() => break,
                Some(reader) => (reader, 0),
                None => {
                    let (found, start) = Reader::of(&text, row).map_err(at(0))?;
                    advice = row.map(|_| template::remedy(&text)).unwrap_or_default();
                    (reader.insert(found), start)
                }
            };
            let first = lines_read + 1 + text[..start].matches('\n').count() as u32;
            reader.read(&text[start..], first, &mut rows).map_err(at(start))?;
            lines_read += text.matches('\n').count() as u32;
        }
        let capture = if let Some(Reader::Capture(reader)) = reader { Some(reader.capture.into()) } else { None };
        if rows.samples.is_empty() && capture.is_none() && row.is_some() {
            return Err(Complaint::new("no line fits the template", advice).about(origin));
        }
        rows.finish(origin, capture)
    }
}

/// The next [`PIECE`] and the rest of its last line, with lines that end in `\n`. Empty at the end.
fn next_piece(source: &mut std::io::Take<impl BufRead>) -> Result<String, Complaint> {
    let mut bytes = Vec::new();
    let read = source.by_ref().take(PIECE).read_to_end(&mut bytes).and_then(|_| source.read_until(b'\n', &mut bytes));
    read.map_err(|error| Complaint::new(format!("it cannot be read ({})", error.kind()), "name a file of text"))?;
    if source.limit() == 0 {
        let problem = format!("it is larger than the limit of {} MB", Trace::MAX_BYTES >> 20);
        return Err(Complaint::new(problem, "check that it is the right file, or split it"));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

pub(super) fn whole_tick(tick: f64) -> Result<u64, Complaint> {
    if tick.fract() != 0.0 || !(0.0..=MAX_TICK).contains(&tick) {
        let remedy = format!("count physics ticks in whole numbers from 0 to {MAX_TICK}, or call the column `time`");
        return Err(Complaint::new(format!("the tick is {tick}"), remedy));
    }
    Ok(tick as u64)
}

/// The rows that have been read so far, in the file's order.
pub(super) struct Rows {
    options: TraceOptions,
    samples: Vec<Sample>,
    /// The line of each, and its time if the log has only times.
    lines: Vec<u32>,
    row_times: Vec<f64>,
    times: BTreeMap<u64, f64>,
    /// Each missile's name, with its rank in order of appearance.
    ranks: HashMap<String, u32>,
    /// By rank.
    rows_read: Vec<u64>,
    /// In seconds.
    time_unit: f64,
    positions: Digits,
    velocities: Digits,
    clock: Digits,
}

impl Rows {
    pub fn new(options: TraceOptions) -> Self {
        let (samples, lines, row_times, times, ranks, rows_read) = Default::default();
        let [positions, velocities, clock] = [Digits::default(); 3];
        Self {
            options,
            samples,
            lines,
            row_times,
            times,
            ranks,
            rows_read,
            time_unit: 1.0,
            positions,
            velocities,
            clock,
        }
    }

    /// Adds a row that is in the log's own units.
    pub fn push(&mut self, sample: Sample, line: u32) -> Result<(), Complaint> {
        self.samples.push(self.options.convert(sample)?);
        self.lines.push(line);
        Ok(())
    }

    /// Counts the digits of numbers whose text is gone.
    pub fn note_numbers(&mut self, position: DVec2, velocity: Option<DVec2>) {
        if self.samples.len() < COUNTED_ROWS.0 || self.samples.len().is_multiple_of(COUNTED_ROWS.1) {
            position.to_array().into_iter().for_each(|value| self.positions.note_value(value));
            velocity.iter().flat_map(DVec2::to_array).for_each(|value| self.velocities.note_value(value));
        }
    }

    fn read_cells(&mut self, cells: &Cells<'_>, decimal: Decimal, line: u32) -> Result<(), Complaint> {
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
        if let Some((field, unit)) = clocks.into_iter().find(|&(field, _)| cells[field as usize].is_some()) {
            // Beside ticks, a time that is no number is only a note, such as the time of day.
            if let Some(time) = if has_tick { number(field).ok() } else { Some(number(field)?) } {
                self.clock.note(cell(field), time);
                self.time_unit = unit;
                if has_tick {
                    _ = self.times.entry(tick).or_insert(time * unit)
                } else {
                    self.row_times.push(time * unit)
                }
            }
        }
        let position = pair([Field::X, Field::Y], &mut self.positions)?;
        let has_velocity = !(cell(Field::Vx).is_empty() && cell(Field::Vy).is_empty());
        let velocity = has_velocity.then(|| pair([Field::Vx, Field::Vy], &mut self.velocities)).transpose()?;
        let radius = (!cell(Field::Radius).is_empty()).then(|| number(Field::Radius)).transpose()?;
        let sample = Sample::new(tick, missile, position, velocity, radius.unwrap_or_default());
        self.push(Sample { is_sized: radius.is_some(), ..sample }, line)
    }

    pub fn rank(&mut self, name: &str) -> Result<u32, Complaint> {
        if name.is_empty() {
            return Err(Complaint::new("`missile` is empty", "give every row its missile's number or name"));
        }
        Ok(self.ranks.get(name).copied().unwrap_or_else(|| {
            self.rows_read.push(0);
            *self.ranks.entry(name.into()).or_insert(self.rows_read.len() as u32 - 1)
        }))
    }

    pub fn finish(mut self, origin: &str, capture: Option<Arc<Capture>>) -> Result<Log, Diagnostic> {
        let has_only_times = !self.row_times.is_empty() && self.row_times.len() == self.samples.len();
        if has_only_times {
            self.count_ticks().map_err(|complaint| complaint.about(origin))?;
        }
        self.renumber();
        let key = |row: &Sample| (row.tick, row.missile);
        if !self.samples.is_sorted_by(|one, next| key(one) < key(next)) {
            let mut order = Vec::from_iter(0..self.samples.len() as u32);
            order.sort_by_key(|&index| key(&self.samples[index as usize]));
            let rows = |two: &[u32]| [two[0], two[1]].map(|index| &self.samples[index as usize]);
            let clashes = |two: &&[u32]| matches!(rows(two), [one, next] if key(one) == key(next) && one != next);
            if let Some(two) = order.windows(2).find(clashes) {
                let problem = format!("this missile has two different rows for tick {}", rows(two)[0].tick);
                let remedy = "log once a physics tick, and tell missiles apart in a `missile` column";
                return Err(Complaint::new(problem, remedy)
                    .at(origin, "", 0..0)
                    .below(self.lines[two[1] as usize] as usize - 1));
            }
            self.samples.sort_unstable_by_key(key);
            self.samples.dedup();
        }
        let follows = |row: &Sample| self.samples.binary_search_by_key(&(row.tick + 1, row.missile), key).is_ok();
        if !self.samples.iter().any(follows) {
            let problem = "it has no rows for two ticks in succession";
            return Err(Complaint::new(problem, "log every missile at every physics tick").about(origin));
        }
        self.samples.shrink_to_fit();
        Ok(Log {
            origin: origin.into(),
            samples: self.samples.into(),
            options: self.options,
            times: self.times,
            has_only_times,
            position_noise: self.positions.noise(),
            velocity_noise: self.velocities.noise(),
            time_noise: self.clock.last_place() * self.time_unit,
            capture,
        })
    }

    /// Gives each distinct time a tick. Time 0 is tick 0, unless the clock was started long before.
    fn count_ticks(&mut self) -> Result<(), Complaint> {
        let mut times = self.row_times.clone();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let step = Spread::of(times.windows(2).map(|two| two[1] - two[0])).map_or(1.0, |waits| waits.median);
        let (mut last, mut ticks) = (times[0], Vec::new());
        let mut tick = Some((last / step).round()).filter(|first| (0.0..MAX_TICK / 2.0).contains(first)).unwrap_or(0.0);
        for &time in &times {
            let steps = (time - std::mem::replace(&mut last, time)) / step;
            tick += if steps > MAX_STEP { steps.round() } else { steps.ceil().min(1.0) };
            ticks.push(whole_tick(tick)?);
        }
        for (sample, time) in self.samples.iter_mut().zip(&self.row_times) {
            sample.tick = ticks[times.partition_point(|earlier| earlier < time)];
        }
        self.times = ticks.into_iter().zip(times).collect();
        Ok(())
    }

    /// Missiles keep the log's own numbers if all have one. Otherwise they keep their ranks.
    fn renumber(&mut self) {
        let by_rank: BTreeMap<u32, &String> = self.ranks.iter().map(|(name, &rank)| (rank, name)).collect();
        let number = |name: &str| Decimal::Point.parse(name).or(Decimal::Comma.parse(name));
        let id = |name: &&String| number(name).filter(|&id| f64::from(id as u32) == id).map(|id| id as u32);
        let Some(ids) = by_rank.values().map(id).collect::<Option<Vec<u32>>>().filter(|ids| !ids.is_empty()) else {
            return;
        };
        self.samples.iter_mut().for_each(|row| row.missile = ids[row.missile as usize]);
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
