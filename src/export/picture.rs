//! A [`Canvas`] as SVG, PNG or GIF, with no display.

mod animation;
mod diff;
mod playback;
mod raster;
mod svg;

use glam::DVec2;

pub(crate) use animation::Animation;
pub(crate) use diff::diff;
pub(crate) use playback::Playback;
pub(crate) use raster::raster;
pub(crate) use svg::svg;

use crate::draw::{Image, Look};
use crate::gallery::Bundled;
use crate::model::ModelSpec;
use crate::replay::Play;
use crate::sim::SimulationError;

pub(crate) fn png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    let opaque = image.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Best);
    encoder.add_text_chunk("Software".into(), "carom".into()).expect("it is plain text");
    let samples: Vec<u8> = image.pixels.iter().flat_map(|pixel| &pixel[..4 - usize::from(opaque)]).copied().collect();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples));
    written.expect("an image is never empty, and memory takes any bytes");
    bytes
}

/// A bundled scene at its best moment, `width` by `height` pixels.
pub(crate) fn thumbnail(bundled: &Bundled, width: usize, height: usize) -> Result<Image, SimulationError> {
    /// It is laid out this many points wide and then scaled, so that its lines keep their proportions.
    const POINTS: f64 = 440.0;
    let staging = &bundled.staging;
    let play = Play::new(bundled.scene(), staging.model.clone(), staging.ticks);
    let ghosts = if staging.ghosts { &[ModelSpec::SWEPT][..] } else { &[] };
    let look = Look { exposure: staging.exposure, heat: staging.heat, ripples: false, ..Look::default() };
    let mut playback = Playback::new(play, ghosts, look)?;
    playback.run_to(staging.ticks)?;
    let density = width as f64 / POINTS;
    Ok(raster(&playback.draw(DVec2::new(POINTS, height as f64 / density), 1.0, false), density))
}
