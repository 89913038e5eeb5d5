//! What a screen needs to know to fit itself to a phone.

use egui::{Context, Id};

/// A window that is narrower or lower than this is laid out as a phone's is.
const ROOMY: egui::Vec2 = egui::vec2(720.0, 480.0);
/// The least width and height of anything that a finger must hit.
pub const FINGER: f32 = 44.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// There is no room for side panels or long bars.
    pub is_compact: bool,
    /// It is taller than it is wide.
    pub is_upright: bool,
    /// It is worked by fingers, so it has no keys and nothing hovers.
    pub is_touch: bool,
}

impl Device {
    pub fn of(context: &Context) -> Self {
        let size = context.screen_rect().size();
        Self {
            is_compact: size.x < ROOMY.x || size.y < ROOMY.y,
            is_upright: size.y > size.x,
            is_touch: context.data(|data| data.get_temp(Id::new("touch"))).unwrap_or(false),
        }
    }

    /// Notes whether the user last used a finger.
    pub fn set_touch(context: &Context, is_touch: bool) {
        context.data_mut(|data| data.insert_temp(Id::new("touch"), is_touch));
    }

    /// Whether controls are [`FINGER`] high.
    pub fn has_large_targets(self) -> bool {
        self.is_compact || self.is_touch
    }

    /// What the key for commands is called.
    pub fn command_key() -> &'static str {
        if super::platform::is_apple() { "Cmd" } else { "Ctrl" }
    }

    /// The wording that suits it.
    pub fn say<'a>(self, with_keys: &'a str, by_touch: &'a str) -> &'a str {
        if self.is_touch { by_touch } else { with_keys }
    }
}
