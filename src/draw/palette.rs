//! Every colour of the product. The hues of models and layers are Okabe and Ito's, lightened for a dark floor: they
//! stay apart under each common kind of colour blindness.

use super::{Color, Dash, Pen};
use crate::game::cascade::{Peg, Power};
use crate::model::ModelSpec;
use crate::scene::{Hue, Scene};

/// Beyond the arena.
pub(crate) const BACKDROP: Color = Color::hex(0x070a12);
/// The middle of the floor.
pub(crate) const FLOOR: Color = Color::hex(0x121b2e);
pub(crate) const FLOOR_RIM: Color = Color::hex(0x0b111f);
pub(crate) const GRID: Color = Color::hex(0x2a3a5c);
/// The arena's edge.
pub(crate) const EDGE: Color = Color::hex(0x52689a);
/// The inside of a reflector.
pub(crate) const BODY: Color = Color::hex(0x1c2a47);
/// The face of a reflector.
pub(crate) const RIM: Color = Color::hex(0xb4c8f0);
/// The light around a reflector, and in a ripple.
pub(crate) const GLOW: Color = Color::hex(0x5b8cff);

pub(crate) const PANEL: Color = Color::hex(0x0e1422);
/// A button, on a panel.
pub(crate) const CONTROL: Color = Color::hex(0x1b253c);
pub(crate) const TEXT: Color = Color::hex(0xe6ecf8);
pub(crate) const MUTED: Color = Color::hex(0x93a1bf);

pub(crate) const AMBER: Color = Color::hex(0xffb03a);
pub(crate) const SKY: Color = Color::hex(0x56c2ff);
pub(crate) const PINK: Color = Color::hex(0xf08cc8);
pub(crate) const GREEN: Color = Color::hex(0x2fd6a3);
pub(crate) const YELLOW: Color = Color::hex(0xf5ea62);
pub(crate) const RED: Color = Color::hex(0xff6247);
pub(crate) const VIOLET: Color = Color::hex(0xa394ff);

/// The bottom of a hole, and a black ball.
pub(super) const BLACK: Color = Color::hex(0x030408);

/// What is selected, or asks to be pressed.
pub(crate) const ACCENT: Color = AMBER;
pub(crate) const GOOD: Color = GREEN;
pub(crate) const BAD: Color = RED;

/// The colour and line style that stand for a model everywhere.
pub(crate) fn model(model: &ModelSpec) -> Pen {
    const PENS: [(Color, Dash); 6] = [
        (AMBER, Dash::Solid),
        (SKY, Dash::Dashed),
        (PINK, Dash::Dotted),
        (YELLOW, Dash::Long),
        (VIOLET, Dash::Mixed),
        (GREEN, Dash::Mixed),
    ];
    let (color, dash) = PENS[model.describe().pen % PENS.len()];
    Pen::new(color, 2.0).dashed(dash)
}

/// The pens for models that are shown together: each one's own, unless an earlier one has taken its colour.
pub(crate) fn models<'a>(models: impl IntoIterator<Item = &'a ModelSpec>) -> Vec<Pen> {
    const SPARE: [(Color, Dash); 5] =
        [(GREEN, Dash::Mixed), (RED, Dash::Dashed), (VIOLET, Dash::Long), (TEXT, Dash::Dotted), (YELLOW, Dash::Dotted)];
    let mut pens: Vec<Pen> = Vec::new();
    for own in models.into_iter().map(model) {
        let spares = SPARE.map(|(color, dash)| Pen { color, dash, ..own });
        let free = |pen: &Pen| pens.iter().all(|taken| taken.color != pen.color);
        pens.push(std::iter::once(own).chain(spares).find(free).unwrap_or(own));
    }
    pens
}

/// The colour `share` of the way along evenly spaced `stops`.
fn ramp(stops: &[Color], share: f64) -> Color {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    stops[below].mixed(stops[below + 1], place - below as f64)
}

/// From cold at 0 to hot at 1, growing lighter all the way.
pub(crate) fn heat(share: f64) -> Color {
    ramp(&[FLOOR, Color::hex(0x3b1f6e), Color::hex(0x9c2e7f), Color::hex(0xf0703c), Color::hex(0xfce9a0)], share)
}

/// The shade of a colour that a scene names.
pub(crate) fn hue(hue: Hue) -> Color {
    match hue {
        Hue::Red => RED,
        Hue::Amber => AMBER,
        Hue::Yellow => YELLOW,
        Hue::Green => GREEN,
        Hue::Blue => Color::hex(0x4aa3ff),
        Hue::Violet => VIOLET,
        Hue::Pink => PINK,
        Hue::Brown => Color::hex(0xb9824f),
        Hue::White => Color::hex(0xf4f6fb),
        Hue::Black => BLACK,
    }
}

/// A shade of it that shows as a line on the dark floor.
pub(crate) fn ink(of: Hue) -> Color {
    if of == Hue::Black { MUTED.mixed(BLACK, 0.3) } else { hue(of) }
}

/// The colour of something that breaks after so many hits: the warmer, the tougher.
pub(super) fn brick(hits: u32) -> Color {
    const COLORS: [Color; 5] = [SKY, GREEN, AMBER, RED, VIOLET];
    COLORS[(hits as usize).clamp(1, COLORS.len()) - 1]
}

/// A peg of Cascade, outside the game, whose moods each have their own plain one.
pub(crate) fn peg(peg: Peg) -> Color {
    match peg {
        Peg::Plain => SKY,
        Peg::Marked => Color::hex(0xff8a1f),
        Peg::Power(Power::Bolt) => YELLOW,
        Peg::Power(Power::Orbit) => VIOLET,
        Peg::Power(Power::Split) => GREEN,
    }
}

/// Tells the members of a crowd apart, from the first fired at 0 to the last at 1.
pub(super) fn crowd(share: f64) -> Color {
    ramp(&[SKY, VIOLET, PINK, RED, AMBER, YELLOW, GREEN, SKY], share)
}

/// The colours of a scene's layers.
pub(crate) struct LayerColors<'a>(Vec<&'a str>);

impl<'a> LayerColors<'a> {
    const BY_NAME: [(&'static str, Color); 7] = [
        ("green", GREEN),
        ("red", RED),
        ("violet", VIOLET),
        ("yellow", YELLOW),
        ("blue", SKY),
        ("pink", PINK),
        ("amber", AMBER),
    ];

    pub fn of(scene: &'a Scene) -> Self {
        let reflected = scene.reflectors.iter().flat_map(|reflector| reflector.layers.iter().flatten());
        let fired = scene.missiles.iter().map(|shot| &shot.layer);
        let emitted = scene.emitters.iter().map(|emitter| &emitter.layer);
        let mut names: Vec<&str> = reflected.chain(fired).chain(emitted).map(String::as_str).collect();
        names.retain(|&name| name != "default");
        names.sort_unstable();
        names.dedup();
        Self(names)
    }

    /// A layer that is named for a colour has it. `default` has none: its missiles wear their model's.
    pub fn color(&self, name: &str) -> Option<Color> {
        let named = Self::BY_NAME.iter().position(|&(word, _)| word == name);
        let rank = || self.0.partition_point(|&other| other < name) % Self::BY_NAME.len();
        (name != "default").then(|| Self::BY_NAME[named.unwrap_or_else(rank)].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_models_differ_in_line_style_as_well_as_colour() {
        let [a, b, c] = [ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER].map(|spec| model(&spec));
        for (one, other) in [(a, b), (b, c), (a, c)] {
            assert!(one.color != other.color && one.dash != other.dash);
        }
    }

    #[test]
    fn variants_shown_together_get_colours_of_their_own() {
        let variants = ["trigger+approach", "trigger+rewind", "trigger+relative"].map(|name| name.parse().unwrap());
        let pens = models(&variants);
        assert!(pens[0].color != pens[1].color && pens[1].color != pens[2].color && pens[0].color != pens[2].color);
    }
}
