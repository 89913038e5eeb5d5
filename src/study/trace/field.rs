//! What a log's row can hold, and the names that each goes by.

use crate::diagnostic::{Complaint, quoted};

pub(super) const EXPECTED: &str = "name the columns tick or time, missile, x, y, and if you have them vx, vy, radius";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Tick,
    Time,
    Milliseconds,
    Missile,
    X,
    Y,
    Vx,
    Vy,
    Radius,
}

/// One row's text for each [`Field`]; `None` if the log has no such field.
pub(super) type Cells<'a> = [Option<&'a str>; Field::COUNT];
/// Takes a row, and its place in the text in bytes.
pub(super) type RowVisitor<'a> = dyn FnMut(usize, &Cells<'_>) -> Result<(), Complaint> + 'a;

impl Field {
    pub const COUNT: usize = 9;
    pub const ALL: [Self; Self::COUNT] =
        [Self::Tick, Self::Time, Self::Milliseconds, Self::Missile, Self::X, Self::Y, Self::Vx, Self::Vy, Self::Radius];

    /// Its names, made [`plain`]; an earlier one wins.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Tick => &["tick", "ticks", "frame", "step", "framecount", "physicsframe"],
            Self::Time => &["time", "t", "seconds", "times", "fixedtime", "elapsed", "timestamp"],
            Self::Milliseconds => &["ms", "timems", "tms", "millis", "milliseconds", "elapsedms", "timestampms"],
            Self::Missile => &["missile", "missileid", "id", "bullet", "bulletid", "ball", "body", "entity", "name"],
            Self::X => &["x", "posx", "positionx", "px", "xpos", "xposition"],
            Self::Y => &["y", "posy", "positiony", "py", "ypos", "yposition"],
            Self::Vx => &["vx", "velx", "velocityx", "linearvelocityx", "linvelx", "xvel", "xvelocity"],
            Self::Vy => &["vy", "vely", "velocityy", "linearvelocityy", "linvely", "yvel", "yvelocity"],
            Self::Radius => &["radius", "r"],
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.names().contains(&name))
    }
}

/// Which of a row's values holds each [`Field`].
#[derive(Clone, Copy)]
pub(super) struct Layout([Option<usize>; Field::COUNT]);

impl Layout {
    /// From the [`plain`] names of the values, in order.
    pub fn new(names: &[String]) -> Result<Self, Complaint> {
        let mut layout = Self([None; Field::COUNT]);
        for field in Field::ALL {
            let Some(name) = field.names().iter().find(|&alias| names.iter().any(|name| name == alias)) else {
                continue;
            };
            let (first, last) = (names.iter().position(|it| it == name), names.iter().rposition(|it| it == name));
            if first != last && !(layout.has(Field::Tick) && matches!(field, Field::Time | Field::Milliseconds)) {
                return Err(Complaint::new(format!("two columns are called {}", quoted(name)), "rename or remove one"));
            }
            layout.0[field as usize] = first;
        }
        let pair = if layout.has(Field::Vx) || layout.has(Field::Vy) { &[Field::Vx, Field::Vy][..] } else { &[] };
        match [Field::X, Field::Y].iter().chain(pair).find(|&&field| !layout.has(field)) {
            Some(field) => Err(Complaint::new(format!("there is no `{}` column", field.names()[0]), EXPECTED)),
            None => Ok(layout),
        }
    }

    pub fn index(self, field: Field) -> Option<usize> {
        self.0[field as usize]
    }

    pub fn has(self, field: Field) -> bool {
        self.index(field).is_some()
    }

    pub fn cells<'a>(self, value: impl Fn(usize) -> Option<&'a str>) -> Cells<'a> {
        self.0.map(|index| index.map(|index| value(index).unwrap_or_default()))
    }
}

/// `Pos.X (px)` becomes `posx`. The one unit that matters stays: `Time (ms)` becomes `timems`.
pub(super) fn plain(heading: &str) -> String {
    let letters = |text: &str| -> String {
        text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let (name, _) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    let timed = letters(heading);
    if Field::named(&timed) == Some(Field::Milliseconds) { timed } else { letters(name) }
}

/// Each line of `text`, with its place in bytes.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}
