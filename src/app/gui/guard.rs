//! Keeps the second half of a double press from acting on whatever the first half brought up.

use glam::DVec2;

use crate::app::Key;

/// Two presses this many seconds and points apart, or fewer, are a double press.
const SECONDS: f64 = 0.45;
const REACH: f64 = 30.0;

#[derive(Clone, Copy)]
pub(in crate::app) enum Press {
    Key(Key),
    /// A click or a tap, in points.
    At(DVec2),
}

#[derive(Default)]
pub(crate) struct Guard {
    /// The last press that was let through, while it is recent, and the seconds since.
    last: Option<(Press, f64)>,
    is_up: bool,
}

impl Guard {
    /// Says that the last press would now do something else. For a moment, the same one again does nothing.
    pub fn raise(&mut self) {
        self.is_up = true;
        self.last.iter_mut().for_each(|(_, age)| *age = 0.0);
    }

    /// Lets a frame pass. A press grows no older while the pointer is down, since a click acts as it lifts.
    pub(in crate::app) fn advance(&mut self, seconds: f64, is_pointer_down: bool) {
        self.last = self.last.map(|(press, age)| (press, if is_pointer_down { age } else { age + seconds }));
        self.last.take_if(|(_, age)| *age > SECONDS);
    }

    /// Whether a press is to be ignored. Esc never is, so that one can go back several screens.
    pub(in crate::app) fn stops(&mut self, press: Press) -> bool {
        let is_again = match (self.last, press) {
            (Some((Press::Key(then), _)), Press::Key(now)) => then == now && now != Key::Escape,
            (Some((Press::At(then), _)), Press::At(now)) => then.distance(now) <= REACH,
            _ => false,
        };
        if !(is_again && self.is_up) {
            (self.last, self.is_up) = (Some((press, 0.0)), false);
        }
        self.is_up
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPACE: Press = Press::Key(Key::Space);
    const CORNER: Press = Press::At(DVec2::ZERO);

    fn stops(first: Press, has_changed: bool, seconds: f64, second: Press) -> bool {
        let mut guard = Guard::default();
        assert!(!guard.stops(first));
        if has_changed {
            guard.raise();
        }
        guard.advance(seconds, false);
        guard.stops(second)
    }

    #[test]
    fn only_the_same_press_soon_after_a_change_is_stopped() {
        assert!(stops(SPACE, true, 0.4, SPACE) && stops(CORNER, true, 0.4, Press::At(DVec2::splat(20.0))));
        assert!(!stops(SPACE, false, 0.1, SPACE) && !stops(SPACE, true, 0.5, SPACE));
        assert!(!stops(SPACE, true, 0.1, Press::Key(Key::H)) && !stops(SPACE, true, 0.1, CORNER));
        assert!(!stops(CORNER, true, 0.1, Press::At(DVec2::splat(40.0))));
        assert!(!stops(Press::Key(Key::Escape), true, 0.1, Press::Key(Key::Escape)));
    }
}
