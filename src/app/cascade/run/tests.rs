//! A run as a player meets it, with no window.

use miniz_oxide::deflate::CompressionLevel;

use crate::app::shell::lettering::grouped;
use crate::app::window::rig::{DESKTOP, Rig, SIZES};
use crate::app::{Key, RunRoute, platform};
use crate::game::cascade::run::tests::{miss_board, with_an_offer_due};
use crate::game::cascade::run::{Move, Record, Run, Seed};
use crate::link::{Link, pack};

/// Opens a run that was kept as it stands.
fn resumed(run: &Run, size: [f32; 2]) -> Rig {
    let (route, text) = (RunRoute::of(run.seed()), pack(&RunRoute::kept_text(run), CompressionLevel::BestSpeed));
    platform::store("rounds", &format!("{text} {}\n", route.round_name())).unwrap();
    let mut rig = Rig::open(&route.link().address(""), size);
    if rig.shows("Paused") {
        rig.click("Resume");
    }
    rig.wait(0.6);
    rig
}

/// The run in the link that L copies.
fn copied(rig: &mut Rig) -> Run {
    rig.key(Key::L);
    let route = RunRoute::from_link(&Link::parse(&rig.clipboard).unwrap()).unwrap().unwrap();
    route.challenge.unwrap().rerun().advance(u32::MAX).unwrap().unwrap().clone()
}

fn lost(seed: Seed) -> Run {
    let mut run = Run::new(seed);
    miss_board(&mut run);
    while run.make(Move::Retry).is_ok() {
        miss_board(&mut run);
    }
    run
}

#[test]
fn every_step_of_a_run_fits_every_screen() {
    let (won, over) = (with_an_offer_due(0), lost(Seed::Free(0)));
    for size in SIZES {
        let mut rig = resumed(&won, size);
        assert!(won.offers().iter().all(|offer| rig.shows(&offer.name)));
        for (key, words) in
            [(Key::X, "Take one"), (Key::Key1, "Done"), (Key::Enter, "Move pieces"), (Key::P, "Start again")]
        {
            rig.key(key);
            rig.wait_for(words);
            rig.wait(0.6);
            rig.assert_fits(words);
        }
        resumed(&over, size).assert_fits("the end");
    }
}

#[test]
fn a_piece_is_taken_by_a_click_placed_by_keys_and_still_there_after_back_and_a_reload() {
    let won = with_an_offer_due(0);
    let mut rig = resumed(&won, DESKTOP);
    rig.click_at(rig.place_of(&won.offers()[0].name).center());
    rig.wait(0.6);
    let start = copied(&mut rig).kit()[0].spot.place();
    [Key::Up, Key::Up, Key::Left, Key::Enter].into_iter().for_each(|key| rig.key(key));
    rig.wait(0.6);
    rig.key(Key::Space);
    rig.wait(1.0);
    rig.key(Key::P);
    let before = copied(&mut rig);
    assert_eq!(before.kit()[0].spot.place() - start, glam::DVec2::new(-0.5, 1.0));
    assert!(before.stage() == 1 && before.round().balls().next().is_some());

    rig.wait(1.1);
    let mut rig = rig.reloaded();
    assert!(rig.shows("Paused") && Record::of(&copied(&mut rig)) == Record::of(&before));
    rig.key(Key::Escape);
    rig.wait(0.6);
    rig.click_at(rig.place_of("Go on: board 2").center());
    rig.wait(0.6);
    assert!(rig.shows("Paused") && Record::of(&copied(&mut rig)) == Record::of(&before));
}

#[test]
fn a_double_space_takes_no_offer_unseen() {
    let mut rig = resumed(&with_an_offer_due(0), DESKTOP);
    rig.key(Key::Space);
    rig.key(Key::Space);
    assert!(rig.shows("Take one"));
}

#[test]
fn a_friends_score_is_checked_over_many_frames_and_a_false_one_says_so() {
    let record = Record::of(&lost(Seed::Free(0)));
    let mut rig = Rig::open(&record.link().address(""), DESKTOP);
    assert!(rig.shows("Checking"));
    rig.wait_for(&format!("Beat {}", grouped(record.score)));
    rig.wait(0.6);
    rig.click("Play this run");
    rig.wait_for(&format!("to beat {}", grouped(record.score)));

    let mut raised = record.clone();
    raised.score *= 10;
    let mut rig = Rig::open(&raised.link().address(""), DESKTOP);
    rig.wait_for("That score is false");
    assert!(rig.shows(&format!("its shots score {}", grouped(record.score))));
    rig.wait(0.6);
    rig.click("Play this run");
    rig.wait(0.2);
    assert!(rig.shows("Total 0") && !rig.shows("to beat"));
}

#[test]
fn todays_run_played_to_its_end_starts_a_streak() {
    let mut rig = resumed(&lost(RunRoute::today().seed), DESKTOP);
    rig.wait_for("1-day streak");
    assert!(rig.shows("Run over") && rig.shows("Copy challenge"));
    rig.key(Key::Escape);
    rig.wait_for("1-day streak");
}
