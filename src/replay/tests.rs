use glam::DVec2;

use super::{Play, Replay, Timeline, Tolerance};
use crate::model::ModelSpec;
use crate::scene::{Edit, Item, Kind, Reflector, Scene, Shape, Shot, Zone};
use crate::sim::Action;
use crate::world::{EventKind, Missile};

const MODELS: [ModelSpec; 3] = [ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER];

/// Missile 0 meets only the arena. Missile 1 meets the disc head on after 3.9 / 5 s, in tick 47.
fn scene() -> Scene {
    let mut scene = Scene::default();
    scene.reflectors.push(disc("the disc", DVec2::ZERO));
    scene.missiles.push(Shot::new(DVec2::new(10.0, 7.0), DVec2::new(0.0, 9.0)));
    scene.missiles.push(Shot::new(DVec2::new(-5.0, 0.0), DVec2::new(5.0, 0.0)));
    scene
}

fn disc(name: &str, center: DVec2) -> Reflector {
    Reflector::new(name, Shape::Circle { center, radius: 1.0 })
}

fn recorded(model: ModelSpec) -> Replay {
    Play::new(scene(), model, 120).record().unwrap()
}

fn first_difference(replay: &Replay, play: &Play, tolerance: Tolerance) -> Option<(u64, Option<u32>)> {
    replay.verify(play, tolerance).unwrap().map(|difference| (difference.tick, difference.missile))
}

/// A play with every kind of action, and its missiles at each tick.
fn busy(model: &ModelSpec) -> (Timeline, Vec<Vec<Missile>>) {
    let mut timeline = Timeline::new(scene(), model).unwrap();
    let mut settings = scene().settings();
    (settings.tick_rate, settings.gravity) = (45.0, DVec2::new(0.0, -2.0));
    let mut history = Vec::new();
    for tick in 0..200 {
        let dragged = disc("the disc", DVec2::new(0.0, f64::from(tick) / 70.0));
        let action = match tick {
            0 | 32 | 199 => Some(Action::Fire(Shot::new(DVec2::new(6.0, 0.3), DVec2::new(-21.0, 0.7)))),
            20..=70 => Some(Action::Edit(Edit::Replace(0, Item::Reflector(dragged)))),
            80 => {
                Some(Action::Edit(Edit::Insert(0, Item::Zone(Zone::new("a \"zone\"", DVec2::ZERO, DVec2::splat(9.0))))))
            }
            96 => Some(Action::Edit(Edit::Settings(settings.clone()))),
            110 => Some(Action::Remove(0)),
            150 => Some(Action::Edit(Edit::Remove(Kind::Reflector, 0))),
            _ => None,
        };
        if tick > 0 {
            timeline.step().unwrap();
        }
        action.into_iter().for_each(|action| timeline.act(action).unwrap());
        history.push(timeline.simulation().missiles());
    }
    (timeline, history)
}

#[test]
fn a_saved_play_reads_back_whole_and_ends_as_it_did_live() {
    for model in MODELS {
        let (timeline, history) = busy(&model);
        let replay = timeline.replay().unwrap();
        let read = Replay::from_text(&replay.to_string(), "busy.replay").unwrap();
        assert_eq!(read, replay);
        assert_eq!(first_difference(&read, &read.play, Tolerance::Exact), None);
        assert!(read.survivors.iter().map(|one| one.position).eq(history[199].iter().map(|one| one.position)));
    }
}

#[test]
fn a_seek_lands_on_the_bits_that_were_played() {
    for model in MODELS {
        let (mut timeline, history) = busy(&model);
        for tick in [0, 150, 32, 31, 33, 199, 96, 64, 1, 111] {
            timeline.seek(tick).unwrap();
            assert_eq!(timeline.simulation().missiles(), history[tick as usize], "{model} at {tick}");
        }
    }
}

#[test]
fn acting_in_the_past_replaces_the_future() {
    let (mut timeline, _) = busy(&ModelSpec::SWEPT);
    timeline.seek(64).unwrap();
    assert!(timeline.act(Action::Edit(Edit::Remove(Kind::Zone, 7))).is_err());
    assert_eq!(timeline.end(), 199);
    timeline.act(Action::Remove(1)).unwrap();
    assert_eq!((timeline.end(), timeline.next_mark()), (64, None));
    while timeline.tick() < 164 {
        timeline.step().unwrap();
    }
    let live = timeline.simulation().missiles();
    timeline.seek(3).unwrap();
    timeline.seek(u64::MAX).unwrap();
    assert_eq!(timeline.simulation().missiles(), live);
    let mut again = timeline.under(&ModelSpec::SWEPT).unwrap();
    again.seek(u64::MAX).unwrap();
    assert_eq!(again.simulation().missiles(), live);
    assert!(timeline.simulation().world().scene().zones.is_empty());
}

#[test]
fn marks_lead_from_event_to_event() {
    let mut timeline = Timeline::of_replay(&recorded(ModelSpec::SWEPT)).unwrap();
    assert_eq!(timeline.next_mark(), Some(13));
    timeline.seek(13).unwrap();
    assert_eq!((timeline.previous_mark(), timeline.next_mark()), (None, Some(47)));
    assert!(timeline.marks(40..50).has(EventKind::Bounce) && !timeline.marks(14..47).has(EventKind::Bounce));
}

#[test]
fn a_billionth_is_caught_at_the_first_bounce_that_it_affects() {
    for model in [ModelSpec::TRIGGER, ModelSpec::SWEPT] {
        let replay = recorded(model);
        let mut play = replay.play.clone();
        play.scene.reflectors[0] = disc("the disc", DVec2::new(0.0, 1e-9));
        assert_eq!(first_difference(&replay, &play, Tolerance::Exact), Some((47, Some(1))));
        assert_eq!(first_difference(&replay, &play, Tolerance::Within(1e-6)), None);
    }
}

#[test]
fn missing_and_extra_events_are_caught_in_their_tick() {
    let replay = recorded(ModelSpec::SWEPT);
    let mut bare = replay.play.clone();
    bare.scene.reflectors.clear();
    for tolerance in [Tolerance::Exact, Tolerance::Within(0.1)] {
        assert_eq!(first_difference(&replay, &bare, tolerance), Some((47, Some(1))));
        assert_eq!(first_difference(&bare.clone().record().unwrap(), &replay.play, tolerance), Some((47, Some(1))));
    }
}

#[test]
fn a_changed_ending_is_caught_though_no_event_differs() {
    let changed = |change: fn(&mut Replay)| {
        let mut replay = recorded(ModelSpec::SWEPT);
        change(&mut replay);
        first_difference(&replay, &replay.play, Tolerance::Exact)
    };
    assert_eq!(changed(|it| it.survivors[1].position.x = it.survivors[1].position.x.next_up()), Some((120, Some(1))));
    assert_eq!(changed(|it| it.survivors.retain(|one| one.missile == 1)), Some((120, Some(0))));
    assert_eq!(changed(|it| it.summary.fired += 1), Some((120, None)));
}

#[test]
fn a_tolerance_lets_another_model_be_a_little_late() {
    let replay = recorded(ModelSpec::SWEPT);
    let play = Play { model: "trigger".parse().unwrap(), ..replay.play.clone() };
    // The trigger notices a three-hundredth of a second late, and so ends 2 x 5 / 300 behind.
    assert_eq!(first_difference(&replay, &play, Tolerance::Within(0.034)), None);
    assert_eq!(first_difference(&replay, &play, Tolerance::Within(0.033)), Some((120, Some(1))));
}

#[test]
fn the_two_paths_agree_until_the_difference_and_then_part() {
    let replay = recorded(ModelSpec::SWEPT);
    let mut play = replay.play.clone();
    play.scene.reflectors.clear();
    let difference = replay.verify(&play, Tolerance::Exact).unwrap().unwrap();
    let [expected, actual] = replay.paths(&play, &difference).unwrap();
    assert_eq!([expected[0], actual[0]], [DVec2::new(-5.0, 0.0); 2]);
    assert!(expected.last().unwrap().abs_diff_eq(DVec2::new(-7.2, 0.0), 1e-9));
    assert!(actual.last().unwrap().abs_diff_eq(DVec2::new(5.0, 0.0), 1e-9));
}

#[test]
fn a_replay_cut_anywhere_is_refused() {
    let text = recorded(ModelSpec::TRIGGER).to_string();
    for length in 0..text.trim_end().len() {
        let error = Replay::from_text(&text[..length], "cut.replay").unwrap_err();
        assert!(length < "carom replay 1".len() || error.problem().contains("truncated"), "{error}");
    }
}

#[test]
fn nonsense_is_refused_with_its_line_and_cause() {
    let text = recorded(ModelSpec::SWEPT).to_string();
    for (sound, nonsense, problem) in [
        ("carom replay 1", "carom replay 4", "newer than this carom"),
        ("model swept", "model slept", "no model `slept`"),
        ("ticks 120", "ticks 99999999999", "limit"),
        ("radius = 1\n", "radius = -1\n", "negative"),
        ("47 1 bounce", "47 1 bounced", "kind of event"),
        ("47 1 bounce", "470 1 bounce", "a tick from 13 to 120"),
        ("\"the disc\" 0.7", "\"the disc\" NaN 0.7", "finite number"),
        ("== summary ==", "== sum ==", "== summary =="),
    ] {
        let line = 1 + text[..text.find(sound).unwrap()].matches('\n').count();
        let error = Replay::from_text(&text.replacen(sound, nonsense, 1), "a.replay").unwrap_err();
        assert!(error.problem().contains(problem) && error.line() == Some(line), "{error}");
    }
}
