//! The player's saved progress, and the speaker: what the game's screens share.

use std::collections::BTreeMap;
use std::io;

use super::platform;
use super::sound::Sound;
use crate::game::Cue;
use crate::game::progress::Progress;

const PROGRESS: &str = "progress.json";
const REFRESH_SECONDS: f64 = 1.0;

const LAST_GAME: &str = "last-game";
/// When each level's solution was last shown, and the seconds for which that counts.
const SOLUTIONS_SHOWN: &str = "solutions-shown.json";
const A_DAY: f64 = 86_400.0;

/// One of the menu's tabs.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Tab {
    Cascade,
    Puzzles,
    Shield,
    Tables,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Cascade, Self::Puzzles, Self::Shield, Self::Tables];

    pub fn title(self) -> &'static str {
        match self {
            Self::Cascade => "Cascade",
            Self::Puzzles => "Puzzles",
            Self::Shield => "Shield",
            Self::Tables => "Tables",
        }
    }
}

#[derive(Default)]
pub struct Profile {
    /// Read when a screen first asks for it.
    tab: Option<Tab>,
    /// The title of the tile that was last played, until the menu has gone to it.
    pub last_tile: Option<String>,
    /// Read when a screen first asks for it, and again from time to time.
    progress: Option<Progress>,
    /// When that was, in seconds since the window opened.
    refreshed_at: f64,
    /// Whether storage holds all that `progress` does.
    unsaved: bool,
    /// What went wrong with storage, for the player to read.
    pub storage_error: Option<String>,
    /// Levels whose solutions this window has shown, whether or not storage could take note.
    shown: Vec<String>,
    sound: Sound,
}

impl Profile {
    pub fn progress(&mut self) -> &Progress {
        let progress = self.progress.take().or_else(|| self.read().ok());
        self.progress.insert(progress.unwrap_or_default())
    }

    /// Takes up what another window has saved.
    pub fn refresh(&mut self, now: f64) {
        if now > self.refreshed_at + REFRESH_SECONDS && self.progress.is_some() && !self.unsaved {
            let stored = platform::load(PROGRESS).ok().flatten().and_then(|text| Progress::from_json(&text).ok());
            (self.progress, self.refreshed_at) = (stored.or(self.progress.take()), now);
        }
    }

    /// Changes the progress and saves it. It is read again first, since another window may have saved since.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut Progress) -> T) -> T {
        let stored = self.read();
        let readable = stored.is_ok();
        let mut progress = stored.ok().filter(|_| !self.unsaved).or(self.progress.take()).unwrap_or_default();
        let result = change(&mut progress);
        let is_saved = readable && self.store(PROGRESS, &progress.to_json());
        if std::mem::replace(&mut self.unsaved, !is_saved) && is_saved {
            self.storage_error = None;
        }
        self.progress = Some(progress);
        result
    }

    /// Whether storage holds all the progress.
    pub fn is_saved(&self) -> bool {
        !self.unsaved
    }

    pub fn note_solution_shown(&mut self, level: &str) {
        let mut shown = solutions_shown();
        shown.insert(level.into(), platform::now().floor());
        self.store(SOLUTIONS_SHOWN, &serde_json::json!(shown).to_string());
        self.shown.push(level.into());
    }

    /// In the last day, or since the program started.
    pub fn was_solution_shown(&self, level: &str) -> bool {
        self.shown.iter().any(|shown| shown == level) || solutions_shown().contains_key(level)
    }

    /// The tab that the menu opens on.
    pub fn tab(&mut self) -> Tab {
        *self.tab.get_or_insert_with(|| {
            let stored = platform::load(LAST_GAME).ok().flatten();
            Tab::ALL.into_iter().find(|tab| stored.as_deref() == Some(tab.title())).unwrap_or(Tab::Cascade)
        })
    }

    /// Notes where in the menu a game that has been opened is.
    pub fn visit(&mut self, tab: Tab, tile: String) {
        self.choose_tab(tab);
        self.last_tile = Some(tile);
    }

    pub fn choose_tab(&mut self, tab: Tab) {
        if self.tab.replace(tab) != Some(tab) {
            // To forget a tab is no loss worth a message.
            let _ = platform::store(LAST_GAME, tab.title());
        }
    }

    /// Saves a text under a name, and says whether it could.
    fn store(&mut self, name: &str, text: &str) -> bool {
        platform::store(name, text)
            .map_err(|why| self.storage_error = Some(format!("Cannot save {name}: {why}")))
            .is_ok()
    }

    pub fn play(&mut self, cues: &[Cue]) {
        let volume = self.progress().settings.volume;
        self.sound.play(cues, volume);
    }

    /// An error means that something may be stored which must not be written over.
    fn read(&mut self) -> io::Result<Progress> {
        let why = match platform::load(PROGRESS) {
            Ok(None) => return Ok(Progress::default()),
            Ok(Some(text)) => match Progress::from_json(text.trim_start_matches('\u{feff}')) {
                Ok(progress) => return Ok(progress),
                Err(why) => why.to_string(),
            },
            Err(why) => format!("cannot be read ({why})"),
        };
        let aside = set_aside();
        self.storage_error = Some(match &aside {
            Ok(name) => format!("{PROGRESS} {why}. It has been kept as {name}."),
            Err(_) => format!("{PROGRESS} {why}. It is left as it is, and progress is not being saved."),
        });
        aside.map(|_| self.progress.clone().unwrap_or_default())
    }
}

/// The levels whose solutions were shown in the last day, and when.
fn solutions_shown() -> BTreeMap<String, f64> {
    let text = platform::load(SOLUTIONS_SHOWN).ok().flatten().unwrap_or_default();
    let mut shown: BTreeMap<String, f64> = serde_json::from_str(&text).unwrap_or_default();
    shown.retain(|_, time| (platform::now() - *time).abs() < A_DAY);
    shown
}

/// Moves the stored progress to the first free name, and returns that.
fn set_aside() -> io::Result<String> {
    const MAX_KEPT: u32 = 1000;
    let mut names = (1..=MAX_KEPT).map(|number| format!("progress-unreadable-{number}.json"));
    let name = names.find(|name| matches!(platform::load(name), Ok(None))).ok_or(io::ErrorKind::AlreadyExists)?;
    platform::rename(PROGRESS, &name)?;
    Ok(name)
}
