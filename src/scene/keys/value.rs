//! The types that a key can have.

use std::mem::discriminant;

use glam::DVec2;
use serde_json::{Value as Json, json};
use toml_edit::{Item, Value as Toml};

use super::{spelling_of, spells};
use crate::diagnostic::{Complaint, quoted, suggest};
use crate::scene::limits::{Interval, MAX_IN_LIST, MAX_POINTS};
use crate::shape::Points;

/// The type of a key. A complaint's problem is a predicate, such as "is 2", for the key's name to go in front of.
pub(crate) trait Value: Sized {
    /// What narrows the type down to the values that one key allows.
    type Limit: Copy;

    fn read(item: &Item) -> Result<Self, Complaint>;

    /// `None` leaves the key out.
    fn write(&self) -> Option<Toml>;

    fn check(&self, _limit: Self::Limit) -> Result<(), Complaint> {
        Ok(())
    }

    fn schema(limit: Self::Limit) -> Json;
}

/// An enum whose variants are written as words.
pub(crate) trait Choice: Copy + 'static {
    const CHOICES: &[(&str, Self)];

    /// Words that are no choice but are likely to be tried, each with a remedy.
    const HINTS: &[(&str, &str)] = &[];

    /// What the inspector calls it.
    fn label(self) -> &'static str {
        self.word()
    }

    fn word(self) -> &'static str {
        let chosen = Self::CHOICES.iter().find(|(_, choice)| discriminant(choice) == discriminant(&self));
        chosen.expect("every variant is among the choices").0
    }
}

pub(in crate::scene) fn wrong_type(item: &Item, wanted: &str, remedy: &str) -> Complaint {
    let found = match item {
        Item::Value(Toml::String(_)) => "text",
        Item::Value(Toml::Integer(_) | Toml::Float(_)) => "a number",
        Item::Value(Toml::Boolean(_)) => "true or false",
        Item::Value(Toml::Datetime(_)) => "a date",
        Item::Value(Toml::Array(_)) | Item::ArrayOfTables(_) => "a list",
        _ => "a table",
    };
    Complaint::new(format!("must be {wanted}, not {found}"), remedy)
}

/// A number as a person would write it: `0.5`, `10000`, `1e300`.
fn plain(number: f64) -> String {
    if number == 0.0 || (1e-4..1e8).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

impl Value for f64 {
    type Limit = Interval;

    fn read(item: &Item) -> Result<Self, Complaint> {
        let remedy =
            if item.is_str() { "write it without quotes or a unit, as in 1.5" } else { "write one, as in 1.5" };
        let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
        number.ok_or_else(|| wrong_type(item, "a number", remedy))
    }

    fn write(&self) -> Option<Toml> {
        // Comparing bits keeps the sign of -0.0, which an integer has not.
        let whole = *self as i32;
        Some(if f64::from(whole).to_bits() == self.to_bits() { i64::from(whole).into() } else { (*self).into() })
    }

    fn check(&self, Interval { least, most }: Interval) -> Result<(), Complaint> {
        let verdict = match *self {
            number if (least..=most).contains(&number) => return Ok(()),
            number if !number.is_finite() => "which is not a finite number".into(),
            number if number > most => format!("above the limit of {}", plain(most)),
            number if number < 0.0 && least >= 0.0 => "but cannot be negative".into(),
            _ => format!("but must be at least {}", plain(least)),
        };
        let remedy = format!("use a number from {} to {}", plain(least), plain(most));
        Err(Complaint::new(format!("is {}, {verdict}", plain(*self)), remedy))
    }

    fn schema(allowed: Interval) -> Json {
        json!({"type": "number", "minimum": allowed.least, "maximum": allowed.most})
    }
}

impl Value for u32 {
    type Limit = Interval;

    fn read(item: &Item) -> Result<Self, Complaint> {
        let number = f64::read(item).map_err(|_| wrong_type(item, "a whole number", "write one, as in 3"))?;
        let problem = match number {
            _ if number.fract() != 0.0 => "but must be a whole number",
            _ if number < 0.0 => "but cannot be negative",
            _ if number > Self::MAX.into() => "far above the limit",
            _ => return Ok(number as Self),
        };
        Err(Complaint::new(format!("is {}, {problem}", plain(number)), "use a small whole number, as in 3"))
    }

    fn write(&self) -> Option<Toml> {
        Some(i64::from(*self).into())
    }

    fn check(&self, allowed: Interval) -> Result<(), Complaint> {
        f64::from(*self).check(allowed)
    }

    fn schema(allowed: Interval) -> Json {
        json!({"type": "integer", "minimum": allowed.least as Self, "maximum": allowed.most as Self})
    }
}

impl Value for DVec2 {
    type Limit = Interval;

    fn read(item: &Item) -> Result<Self, Complaint> {
        const REMEDY: &str = "write [x, y] or {x = 1, y = 2}, with a point for decimals and no quotes";
        let parts: Vec<Item> = if let Some(array) = item.as_array() {
            array.iter().take(3).cloned().map(Item::Value).collect()
        } else if let Some(table) = item.as_table_like() {
            let part = |names: [&str; 2]| table.get(names.iter().find_map(|name| spelling_of(name, table))?).cloned();
            let named = [["x", "width"], ["y", "height"]].into_iter().filter_map(part);
            named.filter(|_| table.len() == 2).collect()
        } else {
            return Err(wrong_type(item, "a pair of numbers", REMEDY));
        };
        match parts.iter().map(f64::read).collect::<Vec<_>>()[..] {
            [Ok(x), Ok(y)] => Ok(Self::new(x, y)),
            _ => Err(Complaint::new("must be exactly two numbers, x and y", REMEDY)),
        }
    }

    fn write(&self) -> Option<Toml> {
        self.to_array().to_vec().write()
    }

    fn check(&self, allowed: Interval) -> Result<(), Complaint> {
        [("an x", self.x), ("a y", self.y)].into_iter().try_for_each(|(axis, part)| {
            part.check(allowed)
                .map_err(|fault| Complaint { problem: format!("has {axis} that {}", fault.problem), ..fault })
        })
    }

    fn schema(allowed: Interval) -> Json {
        let part = f64::schema(allowed);
        json!({"anyOf": [
            {"type": "array", "items": part, "minItems": 2, "maxItems": 2},
            {"type": "object", "properties": {"x": part, "y": part}, "required": ["x", "y"], "additionalProperties": false},
        ]})
    }
}

impl Value for bool {
    type Limit = ();

    fn read(item: &Item) -> Result<Self, Complaint> {
        item.as_bool().ok_or_else(|| wrong_type(item, "true or false", "write true or false, without quotes"))
    }

    fn write(&self) -> Option<Toml> {
        Some((*self).into())
    }

    fn schema((): ()) -> Json {
        json!({"type": "boolean"})
    }
}

impl Value for String {
    /// The most characters.
    type Limit = usize;

    fn read(item: &Item) -> Result<Self, Complaint> {
        item.as_str().map(Self::from).ok_or_else(|| wrong_type(item, "text", "put it in double quotes"))
    }

    fn write(&self) -> Option<Toml> {
        // Always on one line, as a replay needs. JSON's escapes are TOML's too, but for DEL.
        Json::from(self.as_str()).to_string().replace('\x7f', "\\u007f").parse().ok()
    }

    fn check(&self, most: usize) -> Result<(), Complaint> {
        match self.chars().nth(most) {
            Some(_) => Err(Complaint::new(format!("is longer than the limit of {most} characters"), "shorten it")),
            None => Ok(()),
        }
    }

    fn schema(most: usize) -> Json {
        json!({"type": "string", "maxLength": most})
    }
}

impl<C: Choice> Value for C {
    type Limit = ();

    fn read(item: &Item) -> Result<Self, Complaint> {
        let typed = String::read(item)?;
        let chosen = C::CHOICES.iter().find(|(word, _)| spells(typed.trim(), word));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let hint = C::HINTS.iter().find(|(word, _)| spells(typed.trim(), word));
            let remedy = hint.map_or_else(|| suggest(&typed, &words::<C>()), |&(_, remedy)| remedy.into());
            Complaint::new(format!("cannot be {}", quoted(&typed)), remedy)
        })
    }

    fn write(&self) -> Option<Toml> {
        Some(self.word().into())
    }

    fn schema((): ()) -> Json {
        json!({"enum": words::<C>()})
    }
}

/// Each word of a choice, once.
fn words<C: Choice>() -> Vec<&'static str> {
    let mut words = Vec::new();
    for &(word, _) in C::CHOICES {
        words.extend((!words.contains(&word)).then_some(word));
    }
    words
}

impl<V: Value> Value for Option<V> {
    type Limit = V::Limit;

    fn read(item: &Item) -> Result<Self, Complaint> {
        V::read(item).map(Some)
    }

    fn write(&self) -> Option<Toml> {
        self.as_ref()?.write()
    }

    fn check(&self, limit: V::Limit) -> Result<(), Complaint> {
        self.iter().try_for_each(|value| value.check(limit))
    }

    fn schema(limit: V::Limit) -> Json {
        V::schema(limit)
    }
}

impl<V: Value> Value for Vec<V> {
    type Limit = V::Limit;

    /// A lone value is a list of one.
    fn read(item: &Item) -> Result<Self, Complaint> {
        match item.as_array() {
            Some(array) => array.iter().take(MAX_IN_LIST + 1).map(|value| V::read(&value.clone().into())).collect(),
            None => Ok(vec![V::read(item)?]),
        }
    }

    fn write(&self) -> Option<Toml> {
        Some(self.iter().filter_map(V::write).collect())
    }

    fn check(&self, limit: V::Limit) -> Result<(), Complaint> {
        if self.len() > MAX_IN_LIST {
            return Err(Complaint::new(format!("has more than the limit of {MAX_IN_LIST} values"), "shorten it"));
        }
        self.iter().try_for_each(|value| value.check(limit))
    }

    fn schema(limit: V::Limit) -> Json {
        json!({"type": "array", "items": V::schema(limit), "maxItems": MAX_IN_LIST})
    }
}

impl Value for Points {
    type Limit = Interval;

    fn read(item: &Item) -> Result<Self, Complaint> {
        const REMEDY: &str = "write each point in its own brackets, as in [[0, 0], [4, 0], [0, 3]]";
        let array = item.as_array().ok_or_else(|| wrong_type(item, "a list of points", REMEDY))?;
        let read = |(index, value): (usize, &Toml)| {
            DVec2::read(&value.clone().into()).map_err(|fault| of_point(index, Complaint::new(fault.problem, REMEDY)))
        };
        array.iter().enumerate().map(read).collect()
    }

    fn write(&self) -> Option<Toml> {
        Some(self.0.iter().filter_map(DVec2::write).collect())
    }

    fn check(&self, allowed: Interval) -> Result<(), Complaint> {
        if self.0.len() > MAX_POINTS {
            let problem = format!("has {} points, more than the limit of {MAX_POINTS}", self.0.len());
            return Err(Complaint::new(problem, "simplify the outline, or split it into several chains"));
        }
        self.0.iter().enumerate().try_for_each(|(index, point)| point.check(allowed).map_err(|it| of_point(index, it)))
    }

    fn schema(allowed: Interval) -> Json {
        json!({"type": "array", "items": DVec2::schema(allowed), "minItems": 2, "maxItems": MAX_POINTS})
    }
}

fn of_point(index: usize, fault: Complaint) -> Complaint {
    Complaint { problem: format!("has a point ({index}, counted from 0) that {}", fault.problem), ..fault }
}

/// The version of the scene format.
pub(in crate::scene) struct Version(pub u32);

impl Version {
    pub const CURRENT: Self = Self(3);
}

impl Value for Version {
    type Limit = ();

    fn read(item: &Item) -> Result<Self, Complaint> {
        let current = Self::CURRENT.0;
        match u32::read(item)? {
            0 => Err(Complaint::new("is 0, but versions start at 1", "write version = 1")),
            version if version > current => Err(Complaint::new(
                format!("is {version}, newer than this carom, which reads up to version {current}"),
                "upgrade carom",
            )),
            version => Ok(Self(version)),
        }
    }

    fn write(&self) -> Option<Toml> {
        self.0.write()
    }

    fn schema((): ()) -> Json {
        u32::schema(Interval::new(1.0, Self::CURRENT.0.into()))
    }
}
