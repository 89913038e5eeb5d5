//! The entries of a reflector's `path`.

use glam::DVec2;
use serde_json::{Value as Json, json};
use toml_edit::{Item, Value as Toml};

use super::Invalid;
use super::keys::{Value, wrong_type};
use super::limits::{ANGLE, COORDINATE, FASTEST, INTERVAL, MAX_WAYPOINTS, SPIN};
use crate::diagnostic::Complaint;
use crate::geometry::Waypoint;

impl Waypoint {
    /// Checks it as where a reflector is to be driven `from` where it stands, or to jump if that is no earlier.
    pub(crate) fn check_as_goal(&self, from: &Self) -> Result<(), Invalid> {
        let checked =
            self.check_place().and_then(|()| if self.time > from.time { self.check_pace(from) } else { Ok(()) });
        checked.map_err(|fault| Invalid::of_key("to", fault.problem, fault.remedy))
    }

    /// Checks it as the entry that comes after `last`.
    fn check_after(&self, last: &Self) -> Result<(), Complaint> {
        self.time.check(INTERVAL).map_err(|fault| of_part("a time", fault))?;
        self.check_place()?;
        if self.time == 0.0 && self != last {
            let remedy = "move the shape there instead, or give the entry a later time";
            Err(Complaint::new("has an offset at time 0", remedy))
        } else if self.time <= last.time && self != last {
            Err(Complaint::new("is no later than the one before", "count each time from the start, so that they rise"))
        } else {
            self.check_pace(last)
        }
    }

    fn check_place(&self) -> Result<(), Complaint> {
        self.offset.check(COORDINATE)?;
        self.angle.check(ANGLE).map_err(|fault| of_part("an angle", fault))
    }

    fn check_pace(&self, last: &Self) -> Result<(), Complaint> {
        let seconds = self.time - last.time;
        if self.offset.distance(last.offset) > FASTEST * seconds
            || (self.angle - last.angle).abs() > SPIN.most * seconds
        {
            return Err(Complaint::new(
                "is reached faster than the limits on speed and spin allow",
                "give it more time",
            ));
        }
        Ok(())
    }
}

fn of_part(part: &str, fault: Complaint) -> Complaint {
    Complaint { problem: format!("has {part} that {}", fault.problem), ..fault }
}

/// The value of `path`.
#[derive(Default, PartialEq)]
pub(super) struct Waypoints(pub Vec<Waypoint>);

impl Value for Waypoints {
    type Limit = ();

    fn read(item: &Item) -> Result<Self, Complaint> {
        const REMEDY: &str = "write each as [time, dx, dy, degrees], as in path = [[1, 4, 0, 0], [2, 0, 0, 90]]";
        let entries = item.as_array().ok_or_else(|| wrong_type(item, "a list of entries", REMEDY))?;
        let read = |(index, entry): (usize, &Toml)| match Vec::<f64>::read(&entry.clone().into()).as_deref() {
            Ok(&[time, dx, dy, angle]) => Ok(Waypoint { time, offset: DVec2::new(dx, dy), angle }),
            _ => Err(of_entry(index, Complaint::new("is not four numbers", REMEDY))),
        };
        entries.iter().enumerate().map(read).collect::<Result<_, _>>().map(Self)
    }

    fn write(&self) -> Option<Toml> {
        Some(self.0.iter().filter_map(|it| vec![it.time, it.offset.x, it.offset.y, it.angle].write()).collect())
    }

    fn check(&self, (): ()) -> Result<(), Complaint> {
        if self.0.len() > MAX_WAYPOINTS {
            let problem = format!("has {} entries, more than the limit of {MAX_WAYPOINTS}", self.0.len());
            return Err(Complaint::new(problem, "leave out those that lie on the way between their neighbours"));
        }
        let checked = self.0.iter().enumerate().try_fold(Waypoint::default(), |last, (index, entry)| {
            entry.check_after(&last).map(|()| *entry).map_err(|fault| of_entry(index, fault))
        });
        checked.map(drop)
    }

    fn schema((): ()) -> Json {
        let entry = json!({"type": "array", "items": f64::schema(COORDINATE), "minItems": 4, "maxItems": 4});
        json!({"type": "array", "items": entry, "maxItems": MAX_WAYPOINTS})
    }
}

fn of_entry(index: usize, fault: Complaint) -> Complaint {
    Complaint { problem: format!("has an entry ({index}, counted from 0) that {}", fault.problem), ..fault }
}
