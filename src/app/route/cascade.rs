//! The ways in to a board of Cascade.

use chrono::NaiveDate;

use crate::app::platform;
use crate::diagnostic::{Complaint, Diagnostic};
use crate::gallery;
use crate::game::cascade::daily;
use crate::link::{Link, ORIGIN};
use crate::scene::Scene;

const PACKED: &str = "board";

#[derive(Clone)]
pub(crate) enum CascadeRoute {
    /// Counted from 0.
    Bundled(usize),
    Daily(NaiveDate),
    /// A board that came in a link.
    Shared(Box<Scene>),
    /// The editor's scene, whose results are not kept.
    TestPlay(Box<Scene>),
}

impl CascadeRoute {
    pub fn today() -> Self {
        Self::Daily(daily::date_at(platform::now()))
    }

    /// `None` if the link is not to a board.
    pub fn from_link(link: &Link) -> Option<Result<Self, Diagnostic>> {
        if let Some(text) = link.packed(PACKED) {
            return Some(text.and_then(|text| Scene::from_toml(&text, ORIGIN)).map(|scene| Self::Shared(scene.into())));
        }
        if let Some(date) = daily::date_in(link.subject()) {
            return Some(
                date.map(Self::Daily).map_err(|remedy| Complaint::new("it has no date", remedy).about(ORIGIN)),
            );
        }
        let bundled = gallery::boards().iter().position(|board| board.name == link.subject()).map(Self::Bundled);
        bundled.or_else(|| (link.subject() == "daily").then(Self::today)).map(Ok)
    }

    /// The link that opens a scene as a board.
    pub fn link_to(scene: &Scene) -> Link {
        let mut link = Link::default();
        link.pack(PACKED, &scene.to_toml());
        link
    }

    pub fn link(&self) -> Link {
        match self {
            Self::Bundled(index) => Link::to(gallery::boards()[*index].name),
            Self::Daily(date) => Link::to(&daily::name(*date)),
            Self::Shared(scene) | Self::TestPlay(scene) => Self::link_to(scene),
        }
    }

    pub fn scene(&self) -> Scene {
        match self {
            Self::Bundled(index) => gallery::boards()[*index].scene(),
            Self::Daily(date) => daily::scene(*date),
            Self::Shared(scene) | Self::TestPlay(scene) => Scene::clone(scene),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Bundled(index) => gallery::boards()[*index].title(),
            Self::Daily(date) => format!("Daily {date}"),
            Self::Shared(scene) | Self::TestPlay(scene) => scene.name.clone(),
        }
    }

    /// What its results are saved under, if they are. Shared boards go by their contents, since any may have any name.
    pub fn record_name(&self) -> Option<String> {
        match self {
            Self::Bundled(_) | Self::Daily(_) => Some(self.link().subject().into()),
            Self::Shared(scene) => Some(format!("shared-{:08x}", scene.board_checksum())),
            Self::TestPlay(_) => None,
        }
    }

    /// The board that follows it.
    pub fn next(&self) -> Option<Self> {
        let Self::Bundled(index) = self else { return None };
        (index + 1 < gallery::boards().len()).then_some(Self::Bundled(index + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(address: &str) -> Option<Result<CascadeRoute, Diagnostic>> {
        CascadeRoute::from_link(&Link::parse(address).unwrap())
    }

    #[test]
    fn each_kind_of_board_comes_back_from_its_link_with_the_same_record() {
        let date = NaiveDate::from_ymd_opt(2028, 2, 29).unwrap();
        let shared = CascadeRoute::Shared(gallery::boards()[0].scene().into());
        assert_ne!(shared.record_name(), CascadeRoute::Bundled(0).record_name());
        for route in [CascadeRoute::Bundled(3), CascadeRoute::Daily(date), shared] {
            let again = opened(&route.link().address("")).unwrap().unwrap();
            assert_eq!((again.scene(), again.record_name()), (route.scene(), route.record_name()));
        }
    }

    #[test]
    fn a_released_link_with_kinds_in_names_is_still_a_board_with_the_same_record() {
        let address = "#board=eJxVjkEOwiAQRfecgl03mNCqiS48ScNihNESW2gGbFIb7i7UxqS7-TP_vczdAxl-40vQnjAPtZQysSfBZOOccysFP9RSMSB0\
            sDbtpxTbJl-ak0oMBxsjUtktow82Wu82MoOChxHRrGrBJ9_3OIecjkkxwkePOvof62Ao4moAeqGpBNfoNm8mL9lEYOy7wLXgnY3rlAT_\
            kxqi7pB26Dn_f92xSX0BEI5Kag";
        let route = opened(address).unwrap().unwrap();
        let board = crate::game::cascade::Board::new(route.scene()).unwrap();
        assert_eq!((board.marked(), board.scene().reflectors[1].role), (1, Some(crate::scene::BoardRole::Cup)));
        // As the release saved a win of it.
        assert_eq!(route.record_name().unwrap(), "shared-4b1d0f05");
    }

    #[test]
    fn a_bad_date_or_a_cut_board_is_an_error_and_a_scene_is_left_to_the_sandbox() {
        for address in ["#daily-2027-02-29", "#daily-", "#board=eNor"] {
            assert!(opened(address).unwrap().is_err(), "{address}");
        }
        assert!(opened("#galton").is_none());
    }
}
