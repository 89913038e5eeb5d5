//! Where a replay no longer comes out as it was recorded.

use std::fmt;

use glam::DVec2;

use crate::draw::{Canvas, Dash, Pen, palette};
use crate::replay::{Difference, RecordError, Replay, Tolerance};

const RECORDED: Pen = Pen::new(palette::GOOD, 2.5).dashed(Dash::Dashed);
const ACTUAL: Pen = Pen::new(palette::BAD, 1.5);

pub(super) struct Mismatch {
    pub difference: Difference,
    /// The missile's recorded path around it, and its path now.
    paths: [Vec<DVec2>; 2],
}

impl Mismatch {
    pub fn find(replay: &Replay) -> Result<Option<Self>, RecordError> {
        let Some(difference) = replay.verify(&replay.play, Tolerance::Exact)? else { return Ok(None) };
        Ok(Some(Self { paths: replay.paths(&replay.play, &difference)?, difference }))
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let names = [("recorded", RECORDED, 14.0), ("now", ACTUAL, -14.0)];
        for (path, (name, pen, lift)) in self.paths.iter().zip(names) {
            canvas.polyline(path.iter().copied(), pen);
            if let Some(&end) = path.last() {
                canvas.text(name, end + DVec2::Y * canvas.camera().units(lift), 13.0, pen.color);
            }
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { tick, missile, expected, actual, .. } = &self.difference;
        let missile = missile.map(|id| format!(", missile {id}")).unwrap_or_default();
        write!(out, "This replay first differs at tick {tick}{missile}.\nrecorded: {expected}\nnow:      {actual}")
    }
}
