//! The entries of a reflector's `path`.

use glam::DVec2;
use serde_json::{Value as Json, json};
use toml_edit::{Item, Value as Toml};

use super::keys::{Value, wrong_type};
use super::limits::{ANGLE, COORDINATE, FASTEST, INTERVAL, MAX_WAYPOINTS, SPIN};
use crate::diagnostic::Complaint;

/// Where a reflector is at one time, measured from where its other keys put it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// Seconds since the start, or since the `period` last began.
    pub time: f64,
    /// How far its pivot has moved.
    pub offset: DVec2,
    /// Degrees turned counter-clockwise about its pivot.
    pub angle: f64,
}

impl Waypoint {
    /// Checks it as the entry that comes after `last`.
    fn check(&self, last: &Self) -> Result<(), Complaint> {
        let named = |name: &'static str| {
            move |fault: Complaint| Complaint { problem: format!("has {name} that {}", fault.problem), ..fault }
        };
        self.time.check(INTERVAL).map_err(named("a time"))?;
        self.offset.check(COORDINATE)?;
        self.angle.check(ANGLE).map_err(named("an angle"))?;
        let seconds = self.time - last.time;
        let (problem, remedy) = if self.time == 0.0 && self != last {
            ("has an offset at time 0", "move the shape there instead, or give the entry a later time")
        } else if seconds <= 0.0 && self != last {
            ("is no later than the one before", "count each time from the start, so that they rise")
        } else if self.offset.distance(last.offset) > FASTEST * seconds
            || (self.angle - last.angle).abs() > SPIN.most * seconds
        {
            ("is reached faster than the limits on speed and spin allow", "give it more time")
        } else {
            return Ok(());
        };
        Err(Complaint::new(problem, remedy))
    }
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
            entry.check(&last).map(|()| *entry).map_err(|fault| of_entry(index, fault))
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
