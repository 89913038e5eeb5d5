//! Frames as a looping GIF. One palette serves them all, and each holds only what changed, so files are small and
//! nothing flickers.

use crate::draw::{Color, Image, palette};

/// The index that lets the last frame show through.
const UNCHANGED: u8 = 0;

pub(crate) struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    colors: Vec<Color>,
    /// For each 24-bit colour, its nearest index; `UNCHANGED` until it is first asked for.
    nearest: Vec<u8>,
    /// The indices on show.
    shown: Vec<u8>,
}

impl Animation {
    /// The most that every viewer plays on time: a GIF counts in hundredths of a second, and browsers stretch short ones.
    pub const FRAMES_A_SECOND: u16 = 25;

    pub fn new(width: u16, height: u16) -> Result<Self, gif::EncodingError> {
        let colors = colors();
        let table: Vec<u8> = colors.iter().flat_map(|color| &color.0[..3]).copied().collect();
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &table)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            colors,
            nearest: vec![UNCHANGED; 1 << 24],
            shown: vec![UNCHANGED; usize::from(width) * usize::from(height)],
        })
    }

    pub fn add(&mut self, image: &Image) -> Result<(), gif::EncodingError> {
        let changes = image.pixels.iter().zip(&mut self.shown).map(|(&pixel, shown)| {
            let index = &mut self.nearest[u32::from_be_bytes(pixel) as usize >> 8];
            if *index == UNCHANGED {
                let distances = self.colors.iter().map(|color| distance(color.0, pixel));
                *index = distances.zip(0..=u8::MAX).skip(1).min().map_or(UNCHANGED, |(_, index)| index);
            }
            if std::mem::replace(shown, *index) == *index { UNCHANGED } else { *index }
        });
        self.encoder.write_frame(&gif::Frame {
            delay: 100 / Self::FRAMES_A_SECOND,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width: image.width as u16,
            height: image.height as u16,
            buffer: changes.collect(),
            ..Default::default()
        })
    }

    pub fn finish(self) -> Result<Vec<u8>, gif::EncodingError> {
        self.encoder.into_inner()
    }
}

/// Nearly every pixel is one of the product's colours, faded into the floor or towards white. The steps are closest
/// at the dark end, where glows would otherwise show bands.
fn colors() -> Vec<Color> {
    use palette::*;
    let ramp = |from: Color, to: Color, steps: u32, bend: f64| {
        (1..=steps).map(move |step| from.mixed(to, libm::pow(f64::from(step) / f64::from(steps), bend)))
    };
    let mut colors = vec![BACKDROP, BACKDROP, BODY, EDGE];
    colors
        .extend(ramp(BACKDROP, FLOOR, 12, 1.0).chain(ramp(FLOOR, GRID, 6, 1.0)).chain(ramp(FLOOR_RIM, GLOW, 24, 2.0)));
    for hue in [AMBER, SKY, PINK, GREEN, RED, RIM, YELLOW, VIOLET] {
        colors.extend(ramp(FLOOR, hue, 20, 1.7).chain(ramp(hue, Color::WHITE, 4, 1.0).take(3)));
    }
    colors.extend((1..=24).map(|step| heat(f64::from(step) / 24.0)).chain([TEXT, Color::WHITE]));
    colors
}

fn distance(one: [u8; 4], other: [u8; 4]) -> u32 {
    (0..3).map(|channel| u32::from(one[channel].abs_diff(other[channel])).pow(2)).sum()
}
