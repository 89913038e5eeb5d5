//! A simulation as text, for a game's saves.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::CompressionLevel;
use serde::{Deserialize, Serialize};

use super::{Agenda, Player, Simulation};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::link::{pack, unpack};
use crate::model::ModelSpec;
use crate::scene::Scene;
use crate::world::{Mishaps, Missile, SavedWorld, World};

/// What the text starts with, before its version.
const SIGNATURE: &str = "carom simulation";
const VERSION: u32 = 1;
/// Raised whenever what a model saves of itself is laid out anew.
const LAYOUT: u32 = 2;
/// Bytes once it is unpacked: about two million missiles.
const MAX_BYTES: usize = 1 << 30;

/// It is stored as JSON, and packed with a checksum.
#[derive(Serialize, Deserialize)]
struct Saved {
    model: String,
    script: Option<String>,
    scene: String,
    world: SavedWorld,
    missiles: Vec<Missile>,
    fired: u32,
    stepped: u32,
    /// Bounces, collisions of each missile, breaks and removals.
    counts: [u64; 4],
    mishaps: Mishaps,
    #[serde(default)]
    in_hand: (Agenda, Player),
    /// The rules and the layout of `exact`.
    engine: String,
    /// The model's own state, in Base64. Only the same engine can read it, and any other starts from `missiles`.
    exact: Option<String>,
}

impl Simulation {
    /// The whole of it between two ticks, for [`from_text`](Self::from_text). Its size goes by what is in the world
    /// now, and not by the length of the play.
    ///
    /// ```
    /// use carom::{DVec2, Scene, Simulation, model::ModelSpec, scene::Shot};
    ///
    /// let mut played = Simulation::new(Scene::default(), &ModelSpec::SWEPT)?;
    /// played.fire(&Shot::new(DVec2::ZERO, DVec2::new(70.0, 31.0)))?;
    /// played.step()?;
    /// let mut loaded = Simulation::from_text(&played.to_text(), "slot-1")?;
    /// for _ in 0..600 {
    ///     assert_eq!(loaded.step()?, played.step()?);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_text(&self) -> String {
        let events = &self.events;
        let saved = Saved {
            model: self.spec.to_string(),
            script: self.spec.script_source().map(String::from),
            scene: self.world.scene().to_toml_in_full(),
            world: self.world.saved(),
            missiles: self.missiles(),
            fired: self.fired,
            stepped: self.stepped,
            counts: [events.bounces, events.collides, events.breaks, events.removals],
            mishaps: events.mishaps.clone(),
            in_hand: (self.agenda.clone(), self.player.clone()),
            engine: engine(&self.spec),
            exact: self.model.0.save().map(|bytes| BASE64_STANDARD.encode(bytes)),
        };
        let json = serde_json::to_string(&saved).expect("every key is a string or a number");
        format!("{SIGNATURE} {VERSION}\n{}\n", pack(&json, CompressionLevel::BestSpeed))
    }

    /// Reads what [`to_text`](Self::to_text) wrote. `origin` is its name, for errors.
    pub fn from_text(text: &str, origin: &str) -> Result<Self, Diagnostic> {
        Self::from_text_with(text, origin, &[])
    }

    /// The same, for one that may have run under one of your `custom` models, which it knows by name.
    pub fn from_text_with(text: &str, origin: &str, custom: &[ModelSpec]) -> Result<Self, Diagnostic> {
        let refusal = |problem: &str, remedy: &str| Complaint::new(problem, remedy).about(origin);
        let damaged = || refusal("the saved simulation is cut short or damaged", "use another copy of it");
        let rest = text.trim_start_matches('\u{feff}').trim_start().strip_prefix(SIGNATURE);
        let mut words = rest
            .ok_or_else(|| refusal("this is not a saved simulation", "make one with `to_text`"))?
            .split_whitespace();
        if words.next().and_then(|version| version.parse::<u32>().ok()).ok_or_else(damaged)? > VERSION {
            return Err(refusal("the saved simulation is newer than this carom", "upgrade carom"));
        }
        let json = unpack(&words.collect::<String>(), MAX_BYTES).ok_or_else(damaged)?;
        let saved: Saved = serde_json::from_str(&json).map_err(|_| damaged())?;
        let spec = ModelSpec::stored(&saved.model, saved.script.as_deref(), custom)
            .map_err(|error| refusal(&error.0, "give a model of your own to `from_text_with`"))?;
        let world = World::restored(Scene::from_toml(&saved.scene, origin)?, saved.world).ok_or_else(damaged)?;

        let mut simulation = Self::without_missiles(world, &spec, true);
        let Self { world, model, events, fired, stepped, .. } = &mut simulation;
        let exact =
            saved.exact.filter(|_| saved.engine == engine(&spec)).and_then(|it| BASE64_STANDARD.decode(it).ok());
        if exact.and_then(|bytes| model.0.restore(&bytes)).is_none() {
            saved.missiles.into_iter().for_each(|missile| model.0.fire(world, missile));
        }
        [events.bounces, events.collides, events.breaks, events.removals] = saved.counts;
        (*fired, *stepped, events.mishaps) = (saved.fired, saved.stepped, saved.mishaps);
        (simulation.agenda, simulation.player) = saved.in_hand;
        Ok(simulation)
    }
}

fn engine(model: &ModelSpec) -> String {
    format!("{}, layout {LAYOUT}", model.engine())
}
