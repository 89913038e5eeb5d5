//! Any bytes give a result or an error, never a panic. Sound files are damaged in seeded ways, then read and run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::diagnostic::Diagnostic;
use crate::files::decode;
use crate::model::ModelSpec;
use crate::replay::{Play, Replay, Tolerance};
use crate::scene::ControlKey;
use crate::scene::{Scene, limits};
use crate::study::{Trace, TraceOptions};
use crate::{Action, DVec2, PlayerInput};

const SCENE: &str = include_str!("scene/format/sample.toml");
const REPLAY: &str = include_str!("../tests/replays/formats/version-1.replay");
const TRACE: &str = "tick,missile,x,y,vx,vy,radius\n0,0,-1.3,0,6,0,0.1\n0,1,3,3,0,6,0.1\n1,0,-1.2,0,6,0,0.1\n\
                     1,1,3,3.1,0,6,0.1\n2,0,-1.1,0,-6,0,0.1\n3,0,-1.2,0,-6,0,0.1\n";
const CAPTURE: &str = include_str!("../tests/logs/forms/capture.jsonl");

const TABLE: &str = "play = {view = [9, 9]}
emitter = [{name = 'ball', position = [0, 2], speed = 20, angle = -90, delay = 0.01}]
reflector = [{name = 'bat', center = [0, 0], radius = 1, hits = 1}]
zone = [{name = 'in', center = [0, 3], radius = 0.5}, {name = 'out', center = [5, 0], radius = 0.5, angle = 30}]
control = [{kind = 'hold', piece = 'bat', offset = [0, 0.1], turn = 5, seconds = 0.1, back = 0.1},
    {kind = 'follow', piece = 'bat', offset = [0.1, 0], seconds = 0.2}, {kind = 'strike', piece = '*', speed = 0.5}]
reaction = [{when = 'struck', do = 'score', amount = 5, delay = 0.1}, {when = 'scored', count = 2, do = 'fire', to = 'ball'},
    {when = 'pressed', do = 'move', to = 'bat', offset = [0.1, 0], turn = 3, seconds = 0.05},
    {when = 'hit', do = 'split', amount = 2, turn = 10, within = 3}, {when = 'entered', do = 'portal', to = 'out'}]";

const NUMBERS: &[&str] =
    &["0", "-0.0", "-1", "3", "0.5", "1e-9", "5e-324", "1e6", "1e7", "1e9", "4294967296", "1e308", "nan", "-inf", ""];
const SCRAPS: &[&str] = &[
    "\n", "\r", "\"", "'''", "[", "]]", "{", "}", "=", ",", ";", "#", ".", "\\", "\0", "é", "🎱", "\u{feff}", "\u{a0}",
];

/// A valid file may ask for a long run, which is no fault. Only those under these limits are run.
const MAX_MISSILES: u64 = 200;
const MAX_TICKS: u64 = 200;

#[derive(Clone, Debug)]
enum Damage {
    SetByte(u8),
    Insert(&'static str),
    Delete(usize),
    Truncate,
    /// Of the next number.
    SetNumber(&'static str),
    DeleteLine,
    CopyLineTo(Index),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            1 => any::<u8>().prop_map(Self::SetByte),
            2 => select(SCRAPS).prop_map(Self::Insert),
            1 => (1..20_usize).prop_map(Self::Delete),
            1 => Just(Self::Truncate),
            8 => select(NUMBERS).prop_map(Self::SetNumber),
            2 => Just(Self::DeleteLine),
            2 => any::<Index>().prop_map(Self::CopyLineTo),
        ]
    }

    fn inflict(&self, bytes: &mut Vec<u8>, place: Index) {
        let at = place.index(bytes.len() + 1);
        let end_of =
            |start, is_part: fn(&u8) -> bool| start + bytes[start..].iter().take_while(|&it| is_part(it)).count();
        let line_start = |at| bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
        let line = line_start(at)..bytes.len().min(end_of(at, |&byte| byte != b'\n') + 1);
        let (range, with) = match self {
            Self::SetByte(byte) => (at..bytes.len().min(at + 1), vec![*byte]),
            Self::Insert(scrap) => (at..at, scrap.as_bytes().into()),
            Self::Delete(length) => (at..bytes.len().min(at + length), Vec::new()),
            Self::Truncate => (at..bytes.len(), Vec::new()),
            Self::SetNumber(number) => {
                let start = end_of(at, |byte| !byte.is_ascii_digit());
                (start..end_of(start, |&byte| byte.is_ascii_digit() || byte == b'.'), number.as_bytes().into())
            }
            Self::DeleteLine => (line, Vec::new()),
            Self::CopyLineTo(target) => {
                let target = line_start(target.index(bytes.len() + 1));
                (target..target, bytes[line].into())
            }
        };
        bytes.splice(range, with);
    }
}

fn damaged(sound: &'static str) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((Damage::any(), any::<Index>()), 1..4).prop_map(move |damages| {
        let mut bytes = sound.as_bytes().to_vec();
        damages.iter().for_each(|(damage, place)| damage.inflict(&mut bytes, *place));
        bytes
    })
}

/// What `parse` makes of the bytes, and their text. An error must print, with the file's name and a remedy.
fn read<T>(bytes: Vec<u8>, parse: fn(&str, &str) -> Result<T, Diagnostic>) -> Option<(T, String)> {
    let read = decode(bytes, "damaged", limits::MAX_BYTES).and_then(|text| Ok((parse(&text, "damaged")?, text)));
    read.inspect_err(|error| assert!(error.to_string().starts_with("damaged") && !error.remedy().is_empty())).ok()
}

fn is_quick(play: &Play) -> bool {
    let volleys = play.scene.emitters.iter().map(|emitter| u64::from(emitter.count) * u64::from(emitter.volleys));
    play.ticks <= MAX_TICKS && volleys.sum::<u64>() <= MAX_MISSILES
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_scene_is_refused_or_saves_and_runs(bytes in damaged(SCENE)) {
        let Some((scene, text)) = read(bytes, Scene::from_toml) else { return Ok(()) };
        prop_assert_eq!(scene.validate(), Ok(()));
        for saved in [scene.to_toml(), scene.to_toml_keeping(&text, "damaged"), scene.to_toml_keeping(SCENE, "damaged")] {
            prop_assert_eq!(&Scene::from_toml(&saved, "damaged").unwrap(), &scene);
        }
        for model in [ModelSpec::TRIGGER, ModelSpec::SWEPT, ModelSpec::RAPIER] {
            let play = Play::new(scene.clone(), model, 10);
            if is_quick(&play) {
                // Reading refuses any number that is not finite.
                let replay = play.record().unwrap();
                prop_assert_eq!(Replay::from_text(&replay.to_string(), "damaged"), Ok(replay));
            }
        }
    }

    #[test]
    fn a_damaged_table_is_refused_or_saves_and_plays(bytes in damaged(TABLE)) {
        let Some((scene, text)) = read(bytes, Scene::from_toml) else { return Ok(()) };
        prop_assert_eq!(&Scene::from_toml(&scene.to_toml_keeping(&text, "damaged"), "damaged").unwrap(), &scene);
        let inputs = [PlayerInput::Press(ControlKey::Space), PlayerInput::Point(DVec2::X), PlayerInput::Strike(DVec2::ONE)];
        let play = Play::new(scene, ModelSpec::SWEPT, 20);
        let play = (1..).zip(inputs).fold(play, |play, (tick, input)| play.with_action(tick, Action::Play(input)));
        if is_quick(&play) && play.scene.emitters.iter().all(|emitter| u64::from(emitter.count) <= MAX_MISSILES) {
            let replay = play.record().unwrap();
            prop_assert_eq!(Replay::from_text(&replay.to_string(), "damaged"), Ok(replay));
        }
    }

    #[test]
    fn a_damaged_replay_is_refused_or_can_be_checked(bytes in damaged(REPLAY)) {
        let Some((replay, _)) = read(bytes, Replay::from_text) else { return Ok(()) };
        prop_assert_eq!(&Replay::from_text(&replay.to_string(), "damaged").unwrap(), &replay);
        if is_quick(&replay.play)
            && let Ok(Some(difference)) = replay.verify(&replay.play, Tolerance::Exact)
        {
            prop_assert!(difference.tick <= replay.play.ticks && difference.expected != difference.actual);
        }
    }

    #[test]
    fn a_damaged_capture_is_refused_or_judged_and_pinned(bytes in damaged(CAPTURE)) {
        let parse = |text: &str, origin: &str| Trace::parse(text, origin, TraceOptions::default());
        let Some((trace, _)) = read(bytes, parse).filter(|(trace, _)| trace.last_tick() <= MAX_TICKS) else { return Ok(()) };
        let Ok(mut run) = trace.start(&Scene::default()) else { return Ok(()) };
        run.run_to(trace.last_tick(), || ());
        let verdict = run.verdict();
        prop_assert!(verdict.speed_drift.is_finite() && verdict.angle_error().is_none_or(|error| error.max.is_finite()));
        prop_assert!(verdict.faults().iter().all(|fault| fault.position.is_finite()));
        if let Ok((rules, _)) = trace.fit(&Scene::default(), "") {
            prop_assert!(Scene::from_toml(&rules, "rules").is_ok(), "{rules}");
        }
        if let Ok(pin) = Replay::pin(Scene::default(), &trace, u64::MAX) {
            let pin = Replay::from_text(&pin.to_string(), "pin").unwrap();
            prop_assert_eq!(pin.verify_trace(&trace, Tolerance::Exact).unwrap(), None);
        }
    }

    #[test]
    fn a_damaged_trace_is_refused_or_holds_finite_rows(bytes in damaged(TRACE)) {
        let parse = |text: &str, origin: &str| Trace::parse(text, origin, TraceOptions::default());
        let Some((trace, _)) = read(bytes, parse) else { return Ok(()) };
        for sample in (0..4).chain([trace.last_tick()]).flat_map(|tick| trace.at(tick)) {
            prop_assert!(sample.position.is_finite() && sample.velocity.is_none_or(|velocity| velocity.is_finite()));
        }
    }
}
