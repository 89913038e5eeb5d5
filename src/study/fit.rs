//! Reads a game's rules off the turns of a healthy log.
//!
//! Objects are taken together by their names for as long as one [`lesson`] suits them all. What no game can mean is
//! never learnt: a turn into a solid, one with no solid, and a solid passed through leave no [`Turn`] to learn from.

mod flights;
mod lesson;

use std::collections::BTreeMap;
use std::fmt::Write;

use wildmatch::WildMatch;

pub(super) use self::flights::{Flights, Shown, Stretch};
use self::lesson::{Lesson, Limits};
use super::allowance::Allowances;
use super::verdict::LogFacts;
use super::{Fault, FaultKind, Trace, TraceRun, Turn, cause, figure};
use crate::diagnostic::Diagnostic;
use crate::scene::{GameRule, Reflector, Scene, Waypoint};
use crate::world::{Object, World};

/// A regular departure from the plain bounce, in a log that was judged with no rules.
#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// What the game does, with the evidence.
    pub words: String,
    /// Where it first shows.
    pub first: Fault,
    /// It goes against what the scene or the capture states.
    pub is_fault: bool,
}

/// All that a log's turns teach.
struct Lessons<'a> {
    limits: Limits<'a>,
    /// The speed under which bounces are dropped, and the turns that show it.
    threshold: Option<(Vec<&'a Turn>, f64)>,
    /// Each with the pattern of names that it is for, the widest first.
    by_pattern: Vec<(String, Lesson<'a>)>,
}

impl<'a> Lessons<'a> {
    /// Nothing is learnt from a contact that is slower than the engine's `settling` speed.
    fn of(turns: &'a [Turn], world: &World, settling: f64) -> Self {
        let threshold = cause::threshold(turns);
        let slowest = threshold.as_ref().map_or(0.0, |threshold| threshold.1).max(settling);
        let teaches = |turn: &&Turn| {
            turn.is_plain
                && turn.approach() > slowest.max(2.0 * turn.noise)
                && (turn.exit() > turn.noise || turn.fault.is_none() || !turn.states_restitution && turn.is_dead())
                && !matches!(turn.fault, Some(FaultKind::WrongWay | FaultKind::Double))
        };
        let sound = Vec::from_iter(turns.iter().filter(teaches));
        let (limits, mut by_pattern) = (Limits::of(&sound), Vec::new());
        let named = Vec::from_iter(sound.into_iter().map(|turn| (world.object_name(turn.object).into_owned(), turn)));
        learn(&named, 0, &limits, &mut by_pattern);
        by_pattern.sort_by_key(|(pattern, _)| pattern.len());
        Self { limits, threshold, by_pattern }
    }
}

/// The patterns that a name falls under, from the widest: any name, its first word, all but its numbers, and itself.
fn patterns(name: &str) -> [String; 4] {
    let start = name.find(char::is_alphabetic).unwrap_or(0);
    let mut letters = name[start..].char_indices().zip(name[start..].chars().skip(1));
    let last = letters.find(|((_, one), next)| !next.is_alphabetic() || one.is_lowercase() && next.is_uppercase());
    let word = &name[start..last.map_or(name.len(), |((place, letter), _)| start + place + letter.len_utf8())];
    let numberless = name.split(char::is_numeric).collect::<Vec<_>>().join("*");
    let mut stem = Vec::from_iter(numberless.chars());
    stem.dedup_by(|one, other| (*one, *other) == ('*', '*'));
    ["*".into(), format!("{}{word}*", if start > 0 { "*" } else { "" }), stem.into_iter().collect(), name.into()]
}

/// Learns from the `named` turns, grouped by the patterns of this `level`, and by narrower ones where that fails.
fn learn<'a>(named: &[(String, &'a Turn)], level: usize, limits: &Limits<'a>, found: &mut Vec<(String, Lesson<'a>)>) {
    let grouped = |named: &[(String, &'a Turn)], level: usize| {
        let mut groups = BTreeMap::<String, Vec<(String, &'a Turn)>>::new();
        named.iter().for_each(|it| groups.entry(patterns(&it.0)[level].clone()).or_default().push(it.clone()));
        groups
    };
    for (pattern, group) in grouped(named, level) {
        let turns = |group: &[(String, &'a Turn)]| Vec::from_iter(group.iter().map(|it| it.1));
        let lesson = Lesson::of(&turns(&group), limits);
        let differs = |part: &Vec<_>| !lesson.suits(&turns(part), limits);
        let stems = grouped(&group, 2);
        let must_part = match level {
            // What a few kinds of object do is no law for all.
            0 if lesson.rule.english.is_some() => true,
            0 => !lesson.is_regular() || grouped(&group, 1).len() < 3 || stems.values().any(differs),
            1 => stems.len() == 1 || !lesson.is_regular() || stems.values().any(differs),
            2 => {
                grouped(&group, 3).values().any(|part| differs(part) && Lesson::of(&turns(part), limits).is_regular())
                    && lesson.is_regular()
            }
            _ => false,
        };
        if must_part {
            learn(&group, level + 1, limits, found);
        } else if lesson.rule != GameRule::default() {
            found.push((pattern, lesson));
        }
    }
}

/// Finds the designs that `turns` regularly show, and makes them rules of `scene`. Unless the scene is bare, as a
/// capture's own is, each goes against it.
pub(super) fn likely_designs(turns: &[Turn], world: &World, facts: &LogFacts, scene: &mut Scene) -> Vec<Design> {
    let Lessons { limits, by_pattern, .. } = Lessons::of(turns, world, 0.0);
    let design = |words: String, turn: &Turn, contradicts: bool| {
        let kind = turn.fault.unwrap_or(FaultKind::WrongSpeed);
        let first = Fault::new(kind, turn.tick, turn.missile, Some(turn.object), turn.after.position);
        Design { words, first, is_fault: turn.fault.is_some() && (!facts.is_bare || contradicts) }
    };
    let mut designs = Vec::from_iter(facts.flights.designs(!facts.is_bare));
    for (object, lesson) in by_pattern {
        if let Some(first) = lesson.first_departure {
            let contradicts = lesson.rule.restitution.is_some() && first.states_restitution;
            designs.push(design(format!("{object} {}", lesson.words), first, contradicts));
            scene.max_speed = scene.max_speed.or(limits.max_speed.filter(|_| lesson.is_capped).map(|it| it.0));
            scene.rules.push(GameRule { object, ..lesson.rule });
        }
    }
    if let Some((degrees, turns)) = &limits.least_angle {
        let first = turns.iter().find(|turn| turn.fault.is_some()).unwrap_or(&turns[0]);
        designs.push(design(limits.least_angle_in_words(), first, false));
        scene.exit.least_angle = Some(*degrees);
    }
    designs
}

impl Trace {
    /// The text of a scene that holds the rules which the log regularly follows, and the sentence of evidence that
    /// stands above each. It is an edit of `scene`, whose file's text is `text`.
    pub(crate) fn fit(&self, scene: &Scene, text: &str) -> Result<(String, Vec<String>), Diagnostic> {
        let mut run = self.start_plainly(scene)?;
        run.run_to(self.last_tick(), || ());
        let draft = run.rules(scene, text, None);
        let drafted = Scene::from_toml(&draft.0, "the fitted rules")?;
        if !drafted.rules.iter().any(is_loose_kick) {
            return Ok(draft);
        }
        let mut rerun = self.start_plainly(&drafted)?;
        rerun.run_to(self.last_tick(), || ());
        Ok(run.rules(scene, text, Some(&rerun)))
    }
}

/// A kick's heading hangs on where in the tick it came, so only the judge can say how loose such a rule need be.
fn is_loose_kick(rule: &GameRule) -> bool {
    rule.kick.is_some() && rule.angle_tolerance.or(rule.speed_tolerance).is_some()
}

impl TraceRun {
    /// What [`Trace::fit`] makes of this run, given a `rerun` under a draft of the rules if there has been one.
    fn rules(&self, scene: &Scene, text: &str, rerun: Option<&Self>) -> (String, Vec<String>) {
        let (verdict, laws) = (self.verdict(), self.world().scene());
        // An engine's own threshold holds, whatever a short log happens to show, unless far slower contacts bounce.
        let is_in_force = |&speed: &f64| {
            let slow = Vec::from_iter(self.turns().iter().filter(|turn| turn.is_firm() && turn.approach() < speed));
            // An engine that scatters its bounces lets a slow one through now and then.
            let proof: f64 = slow
                .iter()
                .filter(|it| it.approach() < speed / 2.0)
                .map(|it| if it.scatter > 0.0 { 0.25 } else { 1.0 })
                .sum();
            proof < 1.0 || slow.iter().any(|turn| turn.is_dead() || turn.fault.is_some())
        };
        let usual = verdict.log.engine.as_deref().and_then(Allowances::threshold_of).filter(is_in_force);
        let Lessons { limits, threshold, by_pattern } = Lessons::of(self.turns(), self.world(), usual.unwrap_or(0.0));
        let (mut head, mut evidence) =
            (format!("# The rules that {} follows.\nversion = 3\n", comment(&verdict.log.file)), Vec::new());
        let mut state = |is_new: bool, key: &str, value: String, why: String| {
            if is_new {
                _ = write!(head, "\n# {why}\n{key} = {value}\n");
                evidence.push(format!("{key} = {value}. {why}"));
            }
        };
        let pair = format!("[{}, {}]", laws.gravity.x, laws.gravity.y);
        state(laws.gravity != scene.gravity, "gravity", pair, "As the capture states it.".into());
        let (count, of) = verdict.log.flights.drag.map_or((0, 0), |it| it.support);
        let shown = |what: &str| match count {
            0 => "As the capture states it.".into(),
            _ => format!("Flights {what}, in {count} of {of} stretches."),
        };
        state(
            laws.drag != scene.drag,
            "drag",
            rounded(laws.drag).to_string(),
            shown("lose this share of their speed a second"),
        );
        let (rolling, why) = (rounded(laws.rolling_resistance).to_string(), shown("lose this much speed a second"));
        state(laws.rolling_resistance != scene.rolling_resistance, "rolling_resistance", rolling, why);
        if let Some((degrees, _)) = limits.least_angle {
            state(
                scene.exit.least_angle.is_none(),
                "least_angle",
                degrees.to_string(),
                limits.least_angle_in_words() + ".",
            );
        }
        if let Some(cap) = verdict.log.flights.cap {
            state(scene.max_speed.is_none(), "max_speed", cap.value.to_string(), Flights::cap_in_words(cap) + ".");
        } else if let Some((speed, count)) = limits.max_speed.filter(|_| by_pattern.iter().any(|it| it.1.is_capped)) {
            let why = format!("No bounce leaves faster, and {count} leave just this fast.");
            state(scene.max_speed.is_none(), "max_speed", speed.to_string(), why);
        }

        let mut old = text.parse::<toml_edit::DocumentMut>().unwrap_or_default();
        old.retain(|key, value| !(key == "version" || value.is_value() && head.contains(&format!("\n{key} = "))));
        let mut tail = String::new();
        let mut add = |why: &str, rule: GameRule| {
            let alone = Scene { rules: vec![rule], ..Scene::default() }.to_toml();
            _ = write!(tail, "\n# {}.\n{}", comment(why), &alone[alone.find("[[rule]]").unwrap_or(0)..]);
        };
        let (why, bounce_threshold) = match threshold.filter(|it| usual.is_none_or(|usual| it.1 >= usual)) {
            Some((dead, speed)) => {
                (format!("Slower contacts have no bounce, in {0} of {0}", dead.len()), Some(rounded(speed)))
            }
            None if usual.is_some() => ("By default the engine may drop a slower bounce".into(), usual),
            None => ("Whatever no later rule names bounces as its own keys say".into(), None),
        };
        evidence.extend(bounce_threshold.map(|speed| format!("bounce_threshold = {speed}. {why}.")));
        add(&why, GameRule { object: "*".into(), bounce_threshold, ..GameRule::default() });
        if let Some(gain) = verdict.log.flights.gain {
            let why = Flights::gain_in_words(gain);
            add(&why, GameRule { object: "*".into(), flight_gain: Some(gain.value), ..GameRule::default() });
            evidence.push(format!("flight_gain = {}. {why}.", gain.value));
        }
        let mut steering = Vec::new();
        for (object, mut lesson) in by_pattern {
            if let Some(rerun) = rerun.filter(|_| is_loose_kick(&lesson.rule)) {
                let pattern = WildMatch::new(&object);
                let is_named = |turn: &&Turn| pattern.matches(&rerun.world().object_name(turn.object));
                lesson.narrow(&Vec::from_iter(rerun.turns().iter().filter(is_named)));
            }
            let (why, rule) = (format!("{object} {}", lesson.words), GameRule { object, ..lesson.rule });
            evidence.push(comment(&format!("{why}.")));
            steering
                .extend((rule.steer.or(rule.english).is_some() || !rule.steer_table.is_empty()).then(|| rule.clone()));
            add(&why, rule);
        }
        if scene.expectations.is_empty() {
            tail += EXPECTATIONS;
            for object in bats(self.turns(), laws, &steering) {
                let why = "A logger leaves out what the ball cannot hit, so a bat that goes missing must not pass.";
                let object = toml_edit::Value::from(object);
                _ = write!(tail, "\n# {why}\n[[expect]]\nfigure = \"judged\"\nobject = {object}\nat_least = 1\n");
            }
        }
        let old = old.to_string();
        (format!("{head}{}{old}{tail}", if old.is_empty() { "" } else { "\n" }), evidence)
    }
}

/// The patterns of what the player bats the ball with: it is often struck, and starts and stops or is `steering`.
fn bats(turns: &[Turn], cast: &Scene, steering: &[GameRule]) -> Vec<String> {
    let rests =
        |path: &[Waypoint]| path.windows(2).any(|two| (two[0].offset, two[0].angle) == (two[1].offset, two[1].angle));
    let steers = |bat: &Reflector| !bat.path.is_empty() && steering.iter().any(|rule| rule.fits(&bat.name));
    let may_bat = Vec::from_iter(cast.reflectors.iter().map(|it| (rests(&it.path) || steers(it)).then_some(it)));
    let mut hits = BTreeMap::<String, usize>::new();
    for turn in turns {
        if let Object::Reflector(index) = turn.object
            && let Some(Some(bat)) = may_bat.get(index as usize)
        {
            *hits.entry(patterns(&bat.name)[1].clone()).or_default() += 1;
        }
    }
    hits.into_iter().filter(|&(_, count)| count >= LEAST_BAT_HITS.max(turns.len() / 20)).map(|it| it.0).collect()
}

/// A solid that is struck less often may well be missed in another play.
const LEAST_BAT_HITS: usize = 8;

const EXPECTATIONS: &str = "
[[expect]]
figure = \"faults\"
at_most = 0

# A log in which nothing happens must not pass.
[[expect]]
figure = \"judged\"
at_least = 1
";

fn comment(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// To the three digits that a designer would have typed.
fn rounded(value: f64) -> f64 {
    figure::significant(value, 3).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::patterns;

    #[test]
    fn names_fall_under_their_first_word_and_then_their_stem() {
        assert_eq!(patterns("BumperLeft12"), ["*", "Bumper*", "BumperLeft*", "BumperLeft12"]);
        assert_eq!(patterns("@brick@7"), ["*", "*brick*", "@brick@*", "@brick@7"]);
        assert_eq!(patterns("Tür"), ["*", "Tür*", "Tür", "Tür"]);
    }
}
