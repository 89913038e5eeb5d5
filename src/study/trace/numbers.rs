//! Numbers as programs and spreadsheets write them, in any locale.

/// The mark between a number's whole part and its fraction. The other of the two may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The mark that `cell` must be using, if it can be read only one way: `1,234` could be either.
    pub fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// The finite number in `cell`.
    pub fn parse(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point { cell.parse().ok() } else { None };
        plain.or_else(|| self.tidied(cell)?.parse().ok()).filter(|number: &f64| number.is_finite())
    }

    /// `cell` as Rust writes numbers.
    fn tidied(self, cell: &str) -> Option<String> {
        let (mark, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.strip_suffix('f').unwrap_or(cell).replace('\u{2212}', "-");
        let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
        let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']).collect();
        let leading = groups[0].trim_start_matches(['-', '+']);
        let grouped = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
        let in_threes = groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit()));
        let point = if cell.contains(mark) { "." } else { "" };
        (groups.len() == 1 || grouped && in_threes).then(|| format!("{}{point}{fraction}", groups.concat()))
    }
}

/// The precision that some numbers are written to.
#[derive(Clone, Copy, Default)]
pub(super) struct Digits {
    /// The most significant digits in any.
    significant: usize,
    largest: f64,
}

impl Digits {
    pub fn note(&mut self, cell: &str, value: f64) {
        let mantissa = cell.split(['e', 'E']).next().unwrap_or_default();
        let digits = mantissa.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').count();
        *self = Self { significant: self.significant.max(digits), largest: self.largest.max(value.abs()) };
    }

    /// Notes a number whose text is gone, by the fewest digits that give it back. Arithmetic may have blurred its last.
    pub fn note_value(&mut self, value: f64) {
        let text = format!("{:.12e}", value.abs());
        let digits = text.split('e').next().unwrap_or_default().trim_end_matches('0').len() - 1;
        let whole = if value.abs() < 1.0 { 0 } else { libm::log10(value.abs()) as usize + 1 };
        *self = Self { significant: self.significant.max(digits).max(whole), largest: self.largest.max(value.abs()) };
    }

    /// Half of the last digit that the largest shows.
    pub fn last_place(self) -> f64 {
        let whole_digits = libm::log10(self.largest.max(f64::MIN_POSITIVE)).floor() + 1.0;
        libm::exp10(whole_digits - self.significant as f64) / 2.0
    }

    /// That, or an `f32`'s rounding if it is more: most engines compute in those.
    pub fn noise(self) -> f64 {
        self.last_place().max(f64::from(f32::EPSILON) * self.largest)
    }
}
