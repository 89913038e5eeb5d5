//! What a drag in the arena does.

use crate::editor::PaletteItem;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Shoot,
    Select,
    Place(PaletteItem),
    Wire,
    Pen,
    Probe,
    Ruler,
    Protractor,
}

impl Tool {
    /// What the palette offers for `scene`, under its headings.
    pub fn groups(scene: &Scene) -> Vec<(&'static str, Vec<Self>)> {
        let places = |(name, pieces): (_, &[_])| (name, pieces.iter().copied().map(Self::Place).collect());
        let others = ("Draw and measure", vec![Self::Pen, Self::Wire, Self::Ruler, Self::Protractor, Self::Probe]);
        PaletteItem::groups(scene)
            .into_iter()
            .filter(|(_, pieces)| !pieces.is_empty())
            .map(places)
            .chain([others])
            .collect()
    }

    /// Whether a phone's toolbar has no button of its own for it.
    pub fn is_from_the_sheet(self) -> bool {
        !matches!(self, Self::Shoot | Self::Select | Self::Wire | Self::Pen)
    }

    /// A name short enough to stand under its icon.
    pub fn word(self) -> &'static str {
        match self {
            Self::Shoot => "Shoot",
            Self::Select => "Select",
            Self::Place(PaletteItem::Fitting(fitting)) => fitting.words()[1],
            Self::Place(piece) => piece.name(),
            Self::Wire => "Wire",
            Self::Pen => "Pen",
            Self::Probe => "Probe",
            Self::Ruler => "Ruler",
            Self::Protractor => "Angle",
        }
    }
}
