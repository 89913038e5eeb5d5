//! The ways in to the shield game.

use crate::diagnostic::Diagnostic;
use crate::game::shield::parse_seed;
use crate::link::{Link, bad_field};

/// `#shield` is a scene of the gallery.
const GAME: &str = "shield-game";
const BEST_RUN: &str = "shield-best";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShieldRoute {
    /// A run with a fresh seed.
    Play,
    /// A run with this seed, and perhaps a score to beat.
    Seed { seed: u64, beat: Option<u64> },
    /// The best run, to watch.
    BestRun,
}

impl ShieldRoute {
    /// `None` if the link is not to the shield game.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        let seeded = |seed| {
            let seed = parse_seed(seed).map_err(|remedy| bad_field("seed", remedy))?;
            let beat = link.get("beat").map(str::parse).transpose();
            Ok(Self::Seed { seed, beat: beat.map_err(|_| bad_field("beat", "write a whole number of points"))? })
        };
        match link.subject() {
            GAME => Some(link.get("seed").map_or(Ok(Self::Play), seeded)),
            BEST_RUN => Some(Ok(Self::BestRun)),
            _ => None,
        }
    }

    pub fn link(self) -> Link {
        let mut link = Link::to(if self == Self::BestRun { BEST_RUN } else { GAME });
        if let Self::Seed { seed, beat } = self {
            link.set("seed", seed);
            beat.into_iter().for_each(|points| link.set("beat", points));
        }
        link
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(address: &str) -> Option<Result<ShieldRoute, Diagnostic>> {
        ShieldRoute::from_link(&Link::parse(address).unwrap())
    }

    #[test]
    fn every_route_comes_back_from_its_link() {
        let seeded = [None, Some(1800)].map(|beat| ShieldRoute::Seed { seed: 42, beat });
        for route in [ShieldRoute::Play, ShieldRoute::BestRun].into_iter().chain(seeded) {
            assert_eq!(open(&route.link().address("")).unwrap().unwrap(), route);
        }
    }

    #[test]
    fn a_bad_number_is_refused_and_the_gallery_keeps_its_scene() {
        for fields in ["seed=", "seed=x", "seed=-1", "seed=100000", "seed=1&beat=1e9"] {
            assert!(open(&format!("#shield-game&{fields}")).unwrap().is_err(), "{fields}");
        }
        assert!(open("#shield").is_none());
    }
}
