//! What makes a scene a board of Cascade.

use super::keys::{Choice, Keys, Visitor};
use super::limits::Interval;
use super::{Reflector, Scene};

const SCORE: Interval = Interval::new(0.0, 1e9);

/// The `[board]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoardTable {
    pub mood: Mood,
    /// The score that earns a star.
    pub score: u32,
}

impl Default for BoardTable {
    fn default() -> Self {
        Self { mood: Mood::Night, score: 6000 }
    }
}

/// The colours of a board's sky and plain pegs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Night,
    Sea,
    Forest,
    Dusk,
    Candy,
    Frost,
}

impl Choice for Mood {
    const CHOICES: &[(&str, Self)] = &[
        ("night", Self::Night),
        ("sea", Self::Sea),
        ("forest", Self::Forest),
        ("dusk", Self::Dusk),
        ("candy", Self::Candy),
        ("frost", Self::Frost),
    ];
}

/// What a reflector is to the player of a board. One that breaks and has no role is a plain peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardRole {
    Marked,
    Bolt,
    Orbit,
    Split,
    Cup,
}

impl Choice for BoardRole {
    const CHOICES: &[(&str, Self)] = &[
        ("marked", Self::Marked),
        ("bolt", Self::Bolt),
        ("orbit", Self::Orbit),
        ("split", Self::Split),
        ("cup", Self::Cup),
    ];
    const HINTS: &[(&str, &str)] =
        &[("orange", "set role = \"marked\""), ("plain", "leave `role` out"), ("catcher", "set role = \"cup\"")];
}

impl BoardRole {
    /// The version of the format that made it a key. Before that, the first word of a reflector's name gave it.
    pub(super) const SINCE: u32 = 3;

    pub(super) fn in_name_of(reflector: &Reflector) -> Option<Self> {
        let word = reflector.name.split(|letter: char| !letter.is_alphabetic()).next()?.to_ascii_lowercase();
        let is_peg = |&(name, role): &(&str, Self)| name == word && role != Self::Cup && reflector.hits.is_some();
        Self::CHOICES.iter().copied().find(is_peg).map(|(_, role)| role).or((word == "catcher").then_some(Self::Cup))
    }
}

impl Scene {
    /// Gives the reflectors of an older board the roles in their names. A file that states no `version` is older
    /// unless it has a role.
    pub(super) fn take_roles_from_names(&mut self, version: Option<u32>) {
        let has_no_roles = || self.reflectors.iter().all(|reflector| reflector.role.is_none());
        if self.board.is_some() && version.map_or_else(has_no_roles, |version| version < BoardRole::SINCE) {
            for reflector in &mut self.reflectors {
                reflector.role = reflector.role.or(BoardRole::in_name_of(reflector));
            }
        }
    }

    /// What a shared board's results are saved under. It sums the text as version 2 would have written it, so that a
    /// board keeps the results that were saved then.
    pub(crate) fn board_checksum(&self) -> u32 {
        let mut scene = self.clone();
        for reflector in &mut scene.reflectors {
            reflector.role = reflector.role.filter(|&role| Some(role) != BoardRole::in_name_of(reflector));
        }
        crc32fast::hash(
            scene.to_toml().replacen(&format!("version = {}", BoardRole::SINCE), "version = 2", 1).as_bytes(),
        )
    }
}

impl Keys for BoardTable {
    fn blank() -> Self {
        Self::default()
    }

    fn keys(&mut self, visit: &mut impl Visitor) {
        let usual = Self::blank();
        visit.needs_version(2, true);
        visit.optional("mood", &mut self.mood, usual.mood, (), "The colours of its sky and its plain pegs.");
        visit.optional("score", &mut self.score, usual.score, SCORE, "The score that earns a star.");
    }
}

#[cfg(test)]
mod tests {
    use super::BoardRole::*;
    use super::*;

    const BY_NAMES: &str = "# A board.
board = {}
reflector = [
    { name = 'Marked 1', center = [0, 0], radius = 1, hits = 1 }, # The first.
    { name = 'bolt', center = [2, 0], radius = 1, hits = 2 },
    { name = 'bolted', center = [4, 0], radius = 1, hits = 1 },
    { name = 'orbit-wall', center = [6, 0], radius = 1 },
    { name = 'catcher-2', center = [8, 0], radius = 1 },
    { name = 'cup', center = [10, 0], radius = 1, hits = 1 },
]
";
    const ROLES: [Option<BoardRole>; 6] = [Some(Marked), Some(Bolt), None, None, Some(Cup), None];

    fn roles(text: &str) -> Vec<Option<BoardRole>> {
        Scene::from_toml(text, "test").unwrap().reflectors.iter().map(|reflector| reflector.role).collect()
    }

    #[test]
    fn names_give_roles_only_in_an_older_board() {
        assert_eq!(roles(BY_NAMES), ROLES);
        assert_eq!(roles(&format!("version = 2\n{BY_NAMES}")), ROLES);
        assert_eq!(roles(&format!("version = 3\n{BY_NAMES}")), [None; 6]);
        assert_eq!(roles(&BY_NAMES.replace("board = {}", "")), [None; 6]);
        let keyed = BY_NAMES.replace("'bolted'", "'bolted', role = 'split'");
        assert_eq!(roles(&keyed), [None, None, Some(Split), None, None, None]);
        assert_eq!(roles(&format!("version = 2\n{keyed}"))[..3], [Some(Marked), Some(Bolt), Some(Split)]);
    }

    #[test]
    fn a_renamed_peg_keeps_its_role_and_a_cleared_role_stays_cleared() {
        let old = Scene::from_toml(BY_NAMES, "test").unwrap();
        let (mut renamed, mut cleared) = (old.clone(), old);
        (renamed.reflectors[0].name, renamed.reflectors[2].name) = ("first".into(), "marked-2".into());
        cleared.reflectors.iter_mut().for_each(|reflector| reflector.role = None);
        for (scene, wanted) in [(renamed, ROLES), (cleared, [None; 6])] {
            let kept = scene.to_toml_keeping(BY_NAMES, "test");
            assert_eq!([roles(&scene.to_toml()), roles(&kept)], [wanted; 2]);
            assert!(kept.contains("# A board."), "{kept}");
        }
    }
}
