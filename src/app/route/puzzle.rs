//! The ways in to a puzzle.

use std::sync::Arc;

use crate::diagnostic::{Complaint, Diagnostic};
use crate::gallery;
use crate::game::puzzle::{Level, Moves};
use crate::link::{self, Link};
use crate::scene::Scene;

const SCENE: &str = "scene";
const WIN: &str = "win";

pub(crate) enum PuzzleRoute {
    /// A bundled level, counted from 0.
    Bundled(usize),
    /// A level that came in a link.
    Shared(Arc<Level>),
    /// Any scene, played as a level. It earns no stars.
    TestPlay(Box<Scene>),
    /// Someone's moves in a level.
    Watch(Box<Self>, Moves),
}

impl PuzzleRoute {
    /// `None` if the link is not to a puzzle. A scene that is not yet a level is left to the editor.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let Some(moves) = link.packed(WIN) else { return Some(Ok(Self::level_in(link)?.0)) };
        let refusal = |problem, remedy| Complaint::new(problem, remedy).about(link::ORIGIN);
        Some(moves.and_then(|moves| {
            let unknown = || refusal("its level is damaged, or is not in this carom", "copy the whole link again");
            let (route, level) = Self::level_in(link).ok_or_else(unknown)?;
            let unfit = || refusal("its moves cannot be made in its level", "ask for a new link");
            Ok(Self::Watch(Box::new(route), Moves::from_text(&moves, &level).ok_or_else(unfit)?))
        }))
    }

    fn level_in(link: &Link) -> Option<(Self, Arc<Level>)> {
        let bundled =
            |name: &str| gallery::levels().enumerate().find(|(_, it)| it.file.name.eq_ignore_ascii_case(name));
        let Some(toml) = link.packed(SCENE) else {
            return bundled(link.subject()).map(|(index, it)| (Self::Bundled(index), it.level()));
        };
        let level = Arc::new(Level::new(Scene::from_toml(&toml.ok()?, link::ORIGIN).ok()?).ok()?);
        let same = bundled(&level.scene().name).filter(|(_, it)| it.file.scene() == *level.scene());
        Some((same.map_or_else(|| Self::Shared(level.clone()), |(index, _)| Self::Bundled(index)), level))
    }

    /// The same level, as a test-play.
    pub(super) fn tested(self) -> Self {
        match self {
            Self::Bundled(index) => {
                gallery::levels().nth(index).map_or(self, |it| Self::TestPlay(it.file.scene().into()))
            }
            Self::Shared(level) => Self::TestPlay(level.scene().clone().into()),
            other => other,
        }
    }

    /// The link to a level that is not bundled.
    pub fn link_to(scene: &Scene) -> Link {
        let mut link = Link::default();
        link.pack(SCENE, &scene.to_toml());
        link
    }

    /// The link that replays `moves` in the level that `level` leads to.
    pub fn link_to_win(level: &Link, moves: &Moves) -> Link {
        let mut link = level.clone();
        link.pack(WIN, &moves.to_text());
        link
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(address: &str) -> Option<Result<PuzzleRoute, Diagnostic>> {
        PuzzleRoute::from_link(&Link::parse(address).unwrap())
    }

    #[test]
    fn every_solution_travels_in_a_link_and_a_cut_link_never_plays_other_moves() {
        for (index, bundled) in gallery::levels().enumerate() {
            let plan = bundled.plan(&bundled.level());
            let address = PuzzleRoute::link_to_win(&Link::to(bundled.file.name), &plan).address("");
            let Some(Ok(PuzzleRoute::Watch(level, moves))) = route(&address) else { panic!("{address}") };
            assert!(matches!(*level, PuzzleRoute::Bundled(found) if found == index) && moves == plan, "{address}");
            for end in address.find('=').unwrap()..address.len() {
                assert!(matches!(route(&address[..end]), Some(Err(why)) if why.problem().contains("cut short")));
            }
        }
    }

    #[test]
    fn moves_that_no_player_could_make_are_refused() {
        let shots =
            ["1 0 45", "0 0 NaN", "0 0 360", "0 -1 45", "0 9 45\n0 8 45", "0 0 1\n0 0 1\n0 0 1\n0 0 1", "0 0 0 0"];
        let pieces = ["1 0 -5 45", "0 -13 -5 45", "0 1e300 0 0", "0 0 -5 45\n0 4 -5 45", "0 0 45"];
        for (level, moves) in shots.map(|it| ("first-bank", it)).into_iter().chain(pieces.map(|it| ("mirror", it))) {
            let mut link = Link::to(level);
            link.pack(WIN, moves);
            assert!(matches!(route(&link.address("")), Some(Err(why)) if why.problem().contains("moves")), "{moves}");
        }
    }

    #[test]
    fn a_scene_is_a_bundled_level_only_while_it_is_unchanged_and_a_puzzle_only_with_a_target() {
        let mut scene = gallery::levels().nth(1).unwrap().file.scene();
        let open = |scene: &Scene| route(&PuzzleRoute::link_to(scene).address(""));
        assert!(matches!(open(&scene), Some(Ok(PuzzleRoute::Bundled(1)))));
        let keys = [1.0, 2.0, 1.0].map(|x| {
            scene.zones[0].center.x = x;
            let Some(Ok(PuzzleRoute::Shared(level))) = open(&scene) else { panic!("it has changed") };
            level.content_key()
        });
        assert!(keys[0] == keys[2] && keys[0] != keys[1] && gallery::find(&keys[0]).is_none());
        scene.zones.clear();
        assert!(open(&scene).is_none());
    }
}
