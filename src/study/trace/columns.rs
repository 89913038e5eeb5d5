//! Finds a log's header, and which column holds what.

use crate::diagnostic::{Complaint, quoted};

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// Lines of title and notes that may stand above the header.
const MAX_PREAMBLE: usize = 100;

// Each column's names, with case, punctuation and units taken off; an earlier one wins.
const TICK: &[&str] = &["tick", "ticks", "frame", "step", "framecount", "physicsframe"];
const MISSILE: &[&str] = &["missile", "missileid", "id", "bullet", "bulletid", "ball", "body", "entity", "name"];
const X: &[&str] = &["x", "posx", "positionx", "px", "xpos", "xposition"];
const Y: &[&str] = &["y", "posy", "positiony", "py", "ypos", "yposition"];
const VX: &[&str] = &["vx", "velx", "velocityx", "linearvelocityx", "xvel", "xvelocity"];
const VY: &[&str] = &["vy", "vely", "velocityy", "linearvelocityy", "yvel", "yvelocity"];
const RADIUS: &[&str] = &["radius", "r"];

const EXPECTED: &str = "name the columns tick, missile, x, y, and if you have them vx, vy, radius";

/// Where things are in a log.
pub(super) struct Columns {
    /// The header's place in the text, in bytes.
    pub offset: usize,
    pub delimiter: u8,
    pub count: usize,
    pub tick: usize,
    /// A log of one missile needs none.
    pub missile: Option<usize>,
    pub position: [usize; 2],
    pub velocity: Option<[usize; 2]>,
    pub radius: Option<usize>,
}

impl Columns {
    /// The first line that names x and y is the header. An error comes with the number of the line that it is about.
    pub fn find(text: &str) -> Result<Self, (usize, Complaint)> {
        let mut offset = 0;
        let mut near_miss = None;
        for (number, line) in (1..).zip(text.split_inclusive('\n').take(MAX_PREAMBLE)) {
            for delimiter in DELIMITERS {
                let names: Vec<String> = cells(line, delimiter).iter().map(|cell| plain(cell)).collect();
                let has = |aliases: &[&str]| names.iter().any(|name| aliases.contains(&name.as_str()));
                // Prose has spaces too, so they separate columns only in a line that starts with one.
                let tabular = delimiter != b' '
                    || [TICK, MISSILE, X].concat().contains(&names.first().map_or("", String::as_str));
                if tabular && has(X) && has(Y) {
                    match Self::from_names(&names, offset, delimiter) {
                        Ok(columns) => return Ok(columns),
                        Err(complaint) => near_miss = near_miss.or(Some((number, complaint))),
                    }
                }
            }
            offset += line.len();
        }
        Err(near_miss.unwrap_or((1, Complaint::new("no line names the columns `x` and `y`", EXPECTED))))
    }

    fn from_names(names: &[String], offset: usize, delimiter: u8) -> Result<Self, Complaint> {
        let column = |aliases: &[&str]| {
            let Some(name) = aliases.iter().find(|&alias| names.iter().any(|name| name == alias)) else {
                return Ok(None);
            };
            match (names.iter().position(|other| other == name), names.iter().rposition(|other| other == name)) {
                (first, last) if first == last => Ok(first),
                _ => Err(Complaint::new(format!("two columns are called {}", quoted(name)), "rename or remove one")),
            }
        };
        let needed = |aliases: &[&str]| {
            column(aliases)?.ok_or_else(|| Complaint::new(format!("there is no `{}` column", aliases[0]), EXPECTED))
        };
        Ok(Self {
            offset,
            delimiter,
            count: names.len(),
            tick: needed(TICK)?,
            missile: column(MISSILE)?,
            position: [needed(X)?, needed(Y)?],
            velocity: column(VX)?.or(column(VY)?).map(|_| Ok([needed(VX)?, needed(VY)?])).transpose()?,
            radius: column(RADIUS)?,
        })
    }
}

/// A reader of rows of any length, none of them special.
pub(super) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A row's cells, trimmed. Spaces that line columns up make no empty cells.
pub(super) fn trimmed(record: &csv::StringRecord, delimiter: u8) -> Vec<&str> {
    let cells = record.iter().map(|cell| cell.trim().trim_matches(['"', '\'']).trim());
    cells.filter(|cell| delimiter != b' ' || !cell.is_empty()).collect()
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let record = reader(line, delimiter).records().next().and_then(Result::ok).unwrap_or_default();
    trimmed(&record, delimiter).into_iter().map(String::from).collect()
}

/// `Pos.X (px)` becomes `posx`.
fn plain(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
