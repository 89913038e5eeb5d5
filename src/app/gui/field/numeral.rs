//! Reads a number as people type it, with either decimal mark and with or without thousands marked off.

/// What marks off thousands, besides a point or a comma.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\'', '’', '_'];

/// The finite number that `typed` stands for, or why there is none. What could be read in two ways is refused.
pub fn read(typed: &str, is_whole: bool) -> Result<f64, String> {
    let typed = typed.trim();
    let text = typed.replace('−', "-");
    let (mantissa, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let (sign, digits) = mantissa.split_at(usize::from(mantissa.starts_with(['-', '+'])));
    let number = |whole: &str, fraction: &str| {
        let number: f64 = format!("{sign}{}.{fraction}{exponent}", ungrouped(whole)?).parse().ok()?;
        number.is_finite().then_some(number)
    };
    let with_mark = |mark| {
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        number(whole, fraction)
    };
    let fits = |number: &f64| !is_whole || number.fract() == 0.0;
    match (with_mark('.'), with_mark(',')) {
        // Fields show a point as the decimal mark, and a count has none.
        (Some(number), Some(_)) if is_whole == digits.contains(',') && fits(&number) => Ok(number),
        (Some(one), Some(other)) if one != other => {
            let (small, large) = if one.abs() < other.abs() { (one, other) } else { (other, one) };
            Err(format!("“{typed}” could mean {large} or {small}. Type it as one of those."))
        }
        (Some(number), _) | (_, Some(number)) if fits(&number) => Ok(number),
        _ if is_whole => Err(format!("“{typed}” is not a whole number. Type one, such as 12.")),
        _ => Err(format!("“{typed}” is not a number. Type one, such as 2.5.")),
    }
}

/// The digits of a whole number, if any marks in it are all alike and stand between thousands.
fn ungrouped(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|digit| !digit.is_ascii_digit()) else { return Some(whole.into()) };
    let groups: Vec<&str> = whole.split(mark).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit()));
    (is_grouped && (SPACERS.contains(&mark) || ".,".contains(mark))).then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn either_decimal_mark_is_read() {
        let numbers = [
            ("1,5", 1.5),
            ("0,125", 0.125),
            ("1.125", 1.125),
            ("−,5", -0.5),
            ("1234,567", 1234.567),
            ("1,000.5", 1000.5),
            ("1.000,5", 1000.5),
            ("1,000,000", 1e6),
            ("1.000.000", 1e6),
            (" 12 000 ", 12000.0),
            ("2,5e3", 2500.0),
        ];
        for (typed, number) in numbers {
            assert_eq!(read(typed, false), Ok(number), "{typed}");
        }
        assert_eq!(read("1,000", true), Ok(1000.0));
    }

    #[test]
    fn what_is_unclear_is_refused() {
        assert_eq!(read("1,000", false).unwrap_err(), "“1,000” could mean 1000 or 1. Type it as one of those.");
        for typed in ["", "-", ".", "1 5", "1,2,3", "1.5.", "nan", "inf", "1e999", "0x10", "1x000", "--1"] {
            assert!(read(typed, false).is_err(), "{typed}");
        }
        assert!(read("1.000", true).is_err() && read("2,5", true).is_err());
    }

    proptest! {
        #[test]
        fn a_printed_number_reads_back_and_any_text_is_safe(number in -1e9..1e9_f64, text in ".{0,12}") {
            prop_assert_eq!(read(&number.to_string(), false), Ok(number));
            prop_assert!(read(&text, false).into_iter().all(f64::is_finite));
        }
    }
}
