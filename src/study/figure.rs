//! Numbers as people read them, the same in the terminal, the reports and the window.

/// What stands for a figure that could not be measured.
pub(crate) const ABSENT: &str = "-";

/// An error, to three significant digits. What is only rounding reads as 0.
pub(crate) fn error(value: f64) -> String {
    match value.abs() {
        ..1e-9 => "0".into(),
        ..1e-3 => format!("{value:.0e}"),
        _ => significant(value, 3),
    }
}

pub(crate) fn degrees(value: f64) -> String {
    format!("{}°", error(value))
}

/// A share from 0 to 1, in per cent.
pub(crate) fn percent(share: f64) -> String {
    format!("{}%", error(100.0 * share))
}

/// `value` rounded to `digits` significant digits, or to a whole number if that keeps more, with no trailing zeros.
pub(crate) fn significant(value: f64, digits: i32) -> String {
    let magnitude = if value == 0.0 { 0 } else { libm::log10(value.abs()).floor() as i32 };
    let text = format!("{value:.*}", (digits - 1 - magnitude).max(0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// `1 bounce`, `2 bounces`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rows of cells as lines of aligned text: the first column to the left, the others to the right.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match column {
        0 => format!("{cell:<width$}"),
        _ => format!("  {cell:>width$}"),
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(pad).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_and_drop_rounding_noise() {
        let shown = [0.0, -3e-14, 6e-8, 0.012345, 1.5, 99.96, 167.4, 12345.6].map(error);
        assert_eq!(shown, ["0", "0", "6e-8", "0.0123", "1.5", "100", "167", "12346"]);
    }
}
