//! `carom render`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use glam::DVec2;

use super::destination::{Destination, FileKind};
use super::progress::{Herald, ProgressMeter};
use super::{CliResult, input};
use crate::draw::Look;
use crate::export::picture::{Animation, Playback, png, raster, svg};
use crate::model::ModelSpec;
use crate::replay::{self, Play, Replay};
use crate::scene::limits::Interval;
use crate::scene::{Physics, Scene};
use crate::sim::Action;
use crate::study::Trace;

const EXAMPLES: &str = "\
Examples:
  carom render caustic --exposure -o caustic.png
  carom render wrong-way --model trigger,swept,rapier --ticks 8 -o overlay.svg
  carom render bug.replay --pace 0.25 -o bug.gif";

const SIDES: std::ops::RangeInclusive<u16> = 16..=8192;
const STILL_SIZE: [u16; 2] = [1280, 720];
const GIF_SIZE: [u16; 2] = [640, 360];
/// Over all the frames of a GIF: five minutes at the usual size.
const MAX_PIXELS: f64 = 2e9;
const SCENE_TICKS: u64 = 600;
/// A still shows about this many seconds of flight in all: whole paths of a few missiles, or short trails of many.
const TRAIL_BUDGET: f64 = 90.0;

/// Draw a scene or a replay, with no display
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scene, replay or capture, a bundled scene's name, or - for standard input
    #[arg(value_name = "SCENE_OR_REPLAY")]
    source: PathBuf,

    /// The picture to write: .png or .svg for the last tick, .gif for the whole run
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The model; any more are overlaid as ghosts [default: the replay's, the scene's best_model, or trigger]
    #[arg(long, visible_alias = "models", value_delimiter = ',', value_name = "MODELS")]
    model: Vec<String>,

    /// How many ticks to simulate [default: 600, or the replay's]
    #[arg(long, value_name = "N", value_parser = input::ticks, allow_negative_numbers = true)]
    ticks: Option<u64>,

    /// In pixels [default: 1280x720; for a GIF, 640x360]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u16; 2]>,

    /// How much of the past a trail shows [default: 1; in a still of few missiles, more]
    #[arg(long, value_name = "SECONDS", value_parser = input::within(Interval::new(0.0, 1e6)))]
    trail: Option<f64>,

    /// Simulated seconds to each second of a GIF
    #[arg(long, default_value_t = 1.0, value_name = "X", value_parser = input::within(Interval::new(1e-6, 1e6)))]
    pace: f64,

    /// Keep every path of the first model, as a long exposure
    #[arg(long)]
    exposure: bool,

    /// Colour the floor by where missiles have been
    #[arg(long)]
    heat: bool,

    /// Show the meshes' edges, normals and vertex order
    #[arg(long)]
    wireframe: bool,

    /// Keep the floor still, which makes a GIF much smaller
    #[arg(long)]
    no_ripples: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ImageFormat {
    Png,
    Svg,
    Gif,
}

fn size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end()))
}

pub(super) fn run(args: Args) -> CliResult {
    let (format, kind) = match args.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => (ImageFormat::Png, FileKind::Png),
        Some("svg") => (ImageFormat::Svg, FileKind::Svg),
        Some("gif") => (ImageFormat::Gif, FileKind::Gif),
        _ => return Err(format!("{}: end the name in .png, .svg or .gif", args.output.display()).into()),
    };
    let file = Destination::new(&args.output, kind, args.model.iter().map(Path::new).chain([args.source.as_path()]))?;
    let models = input::models(&args.model)?;
    let play = args.play(models.first())?;
    let (ticks, tick_rate, look) = (play.ticks, play.scene.tick_rate, args.look(&play, format));
    let size = ImageSize::new(args.size.unwrap_or(if format == ImageFormat::Gif { GIF_SIZE } else { STILL_SIZE }));
    let shows_all =
        models.is_empty() && play.scene.best_model == Some(Physics::All) && play.model == ModelSpec::TRIGGER;
    let models = if shows_all { ModelSpec::BUILT_IN.into() } else { models };
    let mut playback = Playback::new(play, models.get(1..).unwrap_or_default(), look)?;

    let bytes = if format == ImageFormat::Gif {
        size.check_length(ticks as f64 / tick_rate / args.pace)?;
        size.animate(&mut playback, ticks, args.pace)?
    } else {
        ProgressMeter::during(|| playback.run_to(ticks))?;
        match format {
            ImageFormat::Svg => svg(&playback.draw(size.points * size.density, 1.0, true)).into_bytes(),
            _ => png(&raster(&playback.draw(size.points, 1.0, true), size.density)),
        }
    };
    playback.simulations().for_each(|simulation| Herald::default().finish(simulation));
    file.write(bytes)?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn play(&self, model: Option<&ModelSpec>) -> CliResult<Play> {
        let (text, origin) = (input::text(&self.source, replay::MAX_BYTES)?, self.source.display().to_string());
        let mut play = if Trace::starts_capture(&text) {
            Replay::pin(Scene::from_toml("", &origin)?, &Trace::parse(&text, &origin, Default::default())?, u64::MAX)?
                .play
        } else if Replay::is_replay(&text) {
            Replay::from_text(&text, &origin)?.play
        } else {
            let scene =
                Scene::from_toml(&text, &origin).map_err(|error| input::not_a_scene(&self.source, &text, error))?;
            input::play(scene, None, SCENE_TICKS)?
        };
        play.model = model.cloned().unwrap_or(play.model);
        play.ticks = self.ticks.unwrap_or(play.ticks);
        play.actions.retain(|&(tick, _)| tick <= play.ticks);
        Ok(play)
    }

    fn look(&self, play: &Play, format: ImageFormat) -> Look {
        let Play { scene, actions, ticks, .. } = play;
        let volleys = scene
            .emitters
            .iter()
            .map(|emitter| f64::from(emitter.count) * f64::from(emitter.volleys_by(*ticks, scene.tick_rate)));
        let shots =
            scene.missiles.len() + actions.iter().filter(|(_, action)| matches!(action, Action::Fire(_))).count();
        let fired = (volleys.sum::<f64>() + shots as f64).max(1.0) * self.model.len().max(1) as f64;
        let usual = if format == ImageFormat::Gif || self.exposure { 1.0 } else { (TRAIL_BUDGET / fired).max(1.0) };
        Look {
            trail_seconds: self.trail.unwrap_or(usual),
            ripples: !self.no_ripples,
            heat: self.heat,
            exposure: self.exposure,
            wireframe: self.wireframe,
            ..Look::default()
        }
    }
}

/// A picture's size. A large one is the usual one magnified, and not a wider view with hair-thin lines.
struct ImageSize {
    pixels: [u16; 2],
    points: DVec2,
    density: f64,
}

impl ImageSize {
    fn new(pixels: [u16; 2]) -> Self {
        let size = DVec2::from(pixels.map(f64::from));
        let density = (size.max_element() / f64::from(STILL_SIZE[0])).max(0.8);
        Self { pixels, points: size / density, density }
    }

    fn check_length(&self, seconds: f64) -> CliResult<()> {
        let [width, height] = self.pixels;
        let most = MAX_PIXELS / (f64::from(width) * f64::from(height)).max(1e5) / f64::from(Animation::FRAMES_A_SECOND);
        if seconds > most {
            let problem =
                format!("a GIF of {width}x{height} lasts {most:.0} s at most, and this would last {seconds:.0} s");
            return Err(format!("{problem}: lower --ticks or --size, or raise --pace").into());
        }
        Ok(())
    }

    fn animate(&self, playback: &mut Playback, ticks: u64, pace: f64) -> CliResult<Vec<u8>> {
        let mut animation = Animation::new(self.pixels[0], self.pixels[1])?;
        let progress = ProgressMeter::new(ticks);
        for frame in 1_u32.. {
            let time = f64::from(frame) * pace / f64::from(Animation::FRAMES_A_SECOND);
            while playback.clock().0 < time && playback.tick() < ticks {
                playback.run_to(playback.tick() + 1)?;
                progress.advance();
            }
            let (end, dt) = playback.clock();
            animation.add(&raster(&playback.draw(self.points, 1.0 - (end - time) / dt, true), self.density))?;
            if playback.tick() == ticks && time >= end {
                break;
            }
        }
        Ok(animation.finish()?)
    }
}
