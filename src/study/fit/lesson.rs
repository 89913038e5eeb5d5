//! The one rule that best accounts for the turns at some objects: the simplest of the known forms that fits them.

use glam::DVec2;

use super::rounded;
use crate::geometry::{direction, heading, turn_between};
use crate::scene::{GameRule, limits};
use crate::study::allowance::Allowances;
use crate::study::{Spread, Turn, figure};

/// A rule fits a turn closely within so many degrees and this share of its speed, beyond the turn's own noise.
const CLOSE: (f64, f64) = (1.5, 0.003);
/// A rule that closely fits this share of the turns is regular.
const REGULAR: f64 = 0.75;
/// The most bands of a `steer_table` that are tried.
const MAX_BANDS: usize = 9;
/// The share of a ball's speed to which a kick that fits only loosely is known.
const KICK_SPEED: f64 = 0.1;
/// Past this many degrees of tolerance, a heading might as well be any.
const ANY_ANGLE: f64 = 60.0;

/// What holds of every bounce in a log.
pub(super) struct Limits<'a> {
    /// Degrees from level, and the turns that were steepened to it.
    pub least_angle: Option<(f64, Vec<&'a Turn>)>,
    /// The top speed, if several bounces leave at just that, and how many.
    pub max_speed: Option<(f64, usize)>,
}

impl<'a> Limits<'a> {
    pub fn of(turns: &[&'a Turn]) -> Self {
        let from_level = |velocity: DVec2| heading(velocity.abs());
        let least = turns.iter().map(|turn| from_level(turn.after.velocity)).fold(90.0, f64::min);
        let is_steepened = |turn: &&&Turn| {
            let plain = from_level(predicted(&GameRule::default(), turn));
            turn.miss.0 > 0.5 && from_level(turn.after.velocity) < least + 0.2 && plain < least
        };
        let steepened = Vec::from_iter(turns.iter().filter(is_steepened).copied());
        // Two turns that came the same way would leave the same way by any rule.
        let is_varied = steepened.iter().any(|turn| {
            turn_between(turn.incoming.abs(), steepened[0].incoming.abs()).abs() > 1.0
                || turn.normal.abs() != steepened[0].normal.abs()
        });
        let top = turns.iter().map(|turn| turn.after.velocity.length()).fold(0.0, f64::max);
        let at_top =
            turns.iter().filter(|turn| turn.after.velocity.length() > top * (1.0 - CLOSE.1) - turn.noise).count();
        Self {
            least_angle: (is_varied && (1.0..limits::LEAST_ANGLE.most).contains(&least))
                .then(|| (rounded(least), steepened)),
            max_speed: (at_top >= 2 && top > 0.0).then_some((rounded(top), at_top)),
        }
    }

    pub fn least_angle_in_words(&self) -> String {
        let (degrees, count) = self.least_angle.as_ref().map_or((0.0, 0), |(degrees, turns)| (*degrees, turns.len()));
        format!("No bounce leaves under {degrees}° from level, and {count} are turned to just that")
    }

    fn is_at_top(&self, turn: &Turn) -> bool {
        self.max_speed.is_some_and(|(top, _)| turn.after.velocity.length() > top * (1.0 - 2.0 * CLOSE.1) - turn.noise)
    }

    /// The turns that the top speed cannot have held back, or all of them if those are too few to tell anything.
    fn below_top<'t>(&self, turns: &[&'t Turn]) -> Vec<&'t Turn> {
        let below = Vec::from_iter(turns.iter().copied().filter(|turn| !self.is_at_top(turn)));
        if below.len() >= 2 { below } else { turns.into() }
    }

    /// The degrees and the share of its speed by which `turn` is off `rule`, beyond its noise.
    fn residual(&self, rule: &GameRule, turn: &Turn) -> (f64, f64) {
        let (actual, free) = (turn.after.velocity, predicted(rule, turn));
        let (speed, fastest) = (actual.length(), actual.length().max(turn.incoming.length()));
        let wanted =
            self.max_speed.filter(|_| self.is_at_top(turn)).map_or(free.length(), |top| free.length().min(top.0));
        let is_steepened = self
            .least_angle
            .as_ref()
            .is_some_and(|(least, _)| heading(free.abs()) < least + CLOSE.0 && heading(actual.abs()) < least + CLOSE.0);
        let noise = turn.noise + if rule.restitution.or(rule.kick).is_some() { turn.scatter } else { 0.0 };
        // A facet turns the normal, which only the judge's own miss allows for.
        let is_tilted = noise > turn.noise && rule.steer.is_none() && rule.steer_table.is_empty();
        let angle = if is_steepened || is_tilted {
            0.0
        } else {
            turn_between(free, actual).abs() - (noise / speed).to_degrees()
        };
        let (mut angle, mut speed) = (angle.max(0.0), ((speed - wanted).abs() - noise).max(0.0) / fastest);
        // The judge has tried every place at which the engine may have made the plain bounce.
        if rule.restitution.or(rule.kick).is_none() {
            let is_steered = turn.face.is_some() && (rule.steer.is_some() || !rule.steer_table.is_empty());
            angle = if is_steered || rule.english.is_some() { angle } else { angle.min(turn.miss.0) };
            speed = if sets_speed(rule) { speed } else { speed.min(turn.miss.1.abs() / fastest) };
        }
        (angle, speed)
    }
}

/// A rule for some objects, and how well it does.
pub(super) struct Lesson<'a> {
    /// It names no object.
    pub rule: GameRule,
    /// What the objects do, with the evidence.
    pub words: String,
    /// The share of the turns that it fits closely.
    share: f64,
    /// It holds only if the top speed is a limit.
    pub is_capped: bool,
    /// The first turn that the plain bounce cannot account for, if it is one of several.
    pub first_departure: Option<&'a Turn>,
}

impl<'a> Lesson<'a> {
    pub fn of(turns: &[&'a Turn], limits: &Limits<'_>) -> Self {
        let count = |rule: &GameRule| closely_fitted(rule, turns, limits);
        let mut forms = Vec::new();
        for steering in headings(turns) {
            forms.extend(speeds(turns, limits).into_iter().map(|it| GameRule {
                steer: steering.steer,
                english: steering.english,
                steer_table: steering.steer_table.clone(),
                ..it
            }));
        }
        // Each number that a form adds must earn its place, since any number fits one turn.
        let numbers = |rule: &GameRule| {
            let keys = [
                rule.restitution,
                rule.kick,
                rule.steer,
                rule.english,
                rule.exit.exit_speed,
                rule.exit.speed_gain,
                rule.speed_factor,
            ];
            (keys.iter().flatten().count() + rule.steer_table.len()) as f64
        };
        let price = 1.0 + 0.03 * turns.len() as f64;
        let best_by = |score: &dyn Fn(&GameRule) -> f64| {
            forms.iter().min_by(|one, other| score(one).total_cmp(&score(other))).cloned().unwrap_or_default()
        };
        let worth = |rule: &GameRule, turn: &Turn| {
            let speed = turn.incoming.length();
            // A speed that is set exactly, where the engine would scatter it, is the game's doing.
            let is_loose = turn.scatter > 0.0 && turn.noise < Allowances::OF_SPEED * speed && !sets_speed(rule);
            // Of two forms that both fit, the nearer is the better. Within an engine's scatter that is all there is to go by.
            let error = ((predicted(rule, turn) - turn.after.velocity).dot(turn.normal).abs() / speed).min(0.5);
            let merit = if is_loose { 0.5 } else { 1.0 } - error * if turn.scatter > 0.0 { 0.5 } else { 0.05 };
            f64::from(is_close(limits.residual(rule, turn))) * merit
        };
        let merit = |rule: &GameRule| turns.iter().map(|turn| worth(rule, turn)).sum::<f64>();
        let mut rule =
            best_by(&|rule| price * numbers(rule) - if leaves_bias(rule, turns) { 0.0 } else { merit(rule) });
        let scatters = is_often_astray(&rule, turns, limits);
        let share = if scatters { 0.0 } else { count(&rule) as f64 / turns.len() as f64 };
        let mut words = in_words(&rule);
        if share < REGULAR && turns.len() >= 4 {
            let spread = |rule: &GameRule| {
                let residuals = Vec::from_iter(turns.iter().map(|turn| limits.residual(rule, turn)));
                // Off a curve, a kick takes the normal of its own instant, which is no mark against it.
                let weight =
                    if rule.kick.is_some() && turns.iter().all(|turn| turn.face.is_none()) { 0.5 } else { 1.0 };
                let mean = |part: fn(&(f64, f64)) -> f64| residuals.iter().map(part).sum::<f64>() / turns.len() as f64;
                (weight * mean(|it| it.0.to_radians()) + mean(|it| it.1), residuals)
            };
            // A rule of speed that is itself irregular, or a faint kick, would only be this log's average.
            let is_chance = |rule: &GameRule| {
                let free = limits.below_top(turns);
                let kept = free.iter().filter(|turn| limits.residual(rule, turn).1 <= CLOSE.1).count();
                let is_faint = |kick: f64| turns.iter().all(|turn| kick < KICK_SPEED * turn.after.velocity.length());
                sets_speed(rule) && (kept as f64) < REGULAR * free.len() as f64 || rule.kick.is_some_and(is_faint)
            };
            rule = best_by(&|rule| {
                (spread(rule).0 + if is_chance(rule) { f64::INFINITY } else { 0.005 })
                    * (1.0 + 0.3 * numbers(rule))
                    * if rule.steer_table.is_empty() { 1.0 } else { 2.0 }
            });
            let residuals = spread(&rule).1;
            // What is usual is learnt with room to spare, and a rare wild turn is left as a fault.
            let tolerance = |part: fn(&(f64, f64)) -> f64, usual: f64| {
                let Spread { p95, max, .. } = Spread::of(residuals.iter().map(part))?;
                let loose = residuals.iter().filter(|it| part(it) > usual / 4.0).count();
                let is_loose = 4 * loose >= turns.len() || scatters && loose >= 2;
                is_loose.then(|| rounded(3.0 * max.min(2.0 * p95) + usual))
            };
            rule.angle_tolerance =
                tolerance(|it| it.0, Allowances::ANGLE).map(|it| if it < ANY_ANGLE { it.ceil() } else { 180.0 });
            rule.speed_tolerance = tolerance(|it| it.1, Allowances::STATED_SPEED).map(|it| it.min(1.0));
            if rule.angle_tolerance == Some(180.0) {
                (rule.steer, rule.steer_table, rule.english) = (None, Vec::new(), None);
            }
            words = in_words(&rule);
        } else if share < REGULAR {
            rule = GameRule::default();
        }
        let is_loose = rule.angle_tolerance.or(rule.speed_tolerance).is_some();
        let fitted = if is_loose { turns.len() } else { count(&rule) };
        let is_plain = |turn: &&&Turn| is_close(limits.residual(&GameRule::default(), turn));
        let is_clear = |turn: &&&Turn| {
            turn.fault.is_some()
                || !is_loose && rule.exit.speed_gain.or(rule.speed_factor).is_some_and(|gain| gain != 0.0)
        };
        let is_held_back = |turn: &&&Turn| {
            let speed = turn.after.velocity.length() * (1.0 + CLOSE.1) + turn.noise;
            limits.is_at_top(turn) && predicted(&rule, turn).length() > speed
        };
        let mut departures = turns.iter().filter(|turn| !is_plain(turn) && is_clear(turn));
        Self {
            words: format!("{words}, in {fitted} of {}", figure::count(turns.len() as u64, "bounce")),
            is_capped: !is_loose && turns.iter().filter(is_held_back).count() >= 2,
            first_departure: departures.next().copied().filter(|_| departures.next().is_some()),
            rule,
            share,
        }
    }

    /// Narrows its tolerances to what the judge finds that its `turns` need, under the rule itself.
    pub fn narrow(&mut self, turns: &[&Turn]) {
        let needed = |part: fn(&Turn) -> f64, usual: f64, old: Option<f64>| {
            let most = turns.iter().map(|turn| part(turn)).fold(0.0, f64::max);
            old.filter(|_| most > usual / 4.0).map(|old| rounded(old.min(3.0 * most + usual)))
        };
        let speed = |turn: &Turn| turn.miss.1.abs() / turn.incoming.length().max(turn.after.velocity.length());
        let old = self.rule.speed_tolerance;
        self.rule.angle_tolerance =
            needed(|turn| turn.miss.0, Allowances::ANGLE, self.rule.angle_tolerance).map(f64::ceil);
        self.rule.speed_tolerance = needed(speed, Allowances::STATED_SPEED, old).or(old.map(|it| it.min(KICK_SPEED)));
        self.words =
            format!("{}, in {} of {}", in_words(&self.rule), turns.len(), figure::count(turns.len() as u64, "bounce"));
    }

    pub fn is_regular(&self) -> bool {
        self.share >= REGULAR
    }

    /// Whether it will do for some of the `turns` that it was learnt from.
    pub fn suits(&self, turns: &[&Turn], limits: &Limits<'_>) -> bool {
        let is_fitted = 2 * closely_fitted(&self.rule, turns, limits) > turns.len();
        turns.len() < 2 || is_fitted && !leaves_bias(&self.rule, turns) && !is_often_astray(&self.rule, turns, limits)
    }
}

/// Whether `rule` keeps the plain rebound, which fits each turn within an engine's scatter but not all of them together.
fn leaves_bias(rule: &GameRule, turns: &[&Turn]) -> bool {
    let is_plain = rule.restitution.or(rule.kick).is_none() && !sets_speed(rule);
    is_plain && median(turns.iter().filter_map(|turn| turn.bias)).is_some_and(|it| it.abs() > Allowances::SPEED)
}

/// Whether `rule` would leave more of the turns as faults, or nearly so, than a rare wild one.
fn is_often_astray(rule: &GameRule, turns: &[&Turn], limits: &Limits<'_>) -> bool {
    let is_astray =
        |(angle, speed): &(f64, f64)| *angle > 0.75 * Allowances::ANGLE || *speed > 0.75 * Allowances::STATED_SPEED;
    turns.iter().map(|turn| limits.residual(rule, turn)).filter(is_astray).count() >= 2.max(turns.len() / 12)
}

fn closely_fitted(rule: &GameRule, turns: &[&Turn], limits: &Limits<'_>) -> usize {
    turns.iter().filter(|turn| is_close(limits.residual(rule, turn))).count()
}

fn sets_speed(rule: &GameRule) -> bool {
    rule.exit.exit_speed.or(rule.exit.speed_gain).or(rule.speed_factor).is_some()
}

fn is_close((angle, speed): (f64, f64)) -> bool {
    angle <= CLOSE.0 && speed <= CLOSE.1
}

/// The velocity that `rule` gives a turn, with whatever rub the turn's friction allows.
fn predicted(rule: &GameRule, turn: &Turn) -> DVec2 {
    let (restitution, [before, after]) = (rule.restitution.unwrap_or(turn.restitution), turn.slides());
    let grip = turn.friction * (1.0 + restitution) * turn.approach().max(0.0);
    let slide = after.clamp(before - grip, before + grip);
    let mut velocity = turn.surface + turn.normal * (restitution * turn.approach()) + turn.normal.perp() * slide;
    velocity += turn.slide * rule.english.unwrap_or(0.0);
    if let Some((along, place)) = turn.face {
        let banded = rule.steer_table.get(band(place, rule.steer_table.len())).map(|degrees| degrees * place.signum());
        if let Some(lean) = banded.or(rule.steer.map(|steer| steer * place.clamp(-1.0, 1.0))).map(direction) {
            velocity = (turn.normal * lean.x + along * lean.y) * velocity.length();
        }
    }
    velocity += turn.normal * rule.kick.unwrap_or(0.0);
    let speed = rule.exit.exit_speed.or(rule.exit.speed_gain.map(|gain| turn.incoming.length() + gain));
    speed.map_or(velocity, |speed| velocity.normalize_or(turn.normal) * speed) * rule.speed_factor.unwrap_or(1.0)
}

/// Which of so many equal `bands` holds a `place` from -1 to 1.
fn band(place: f64, bands: usize) -> usize {
    (((place + 1.0) / 2.0 * bands as f64) as usize).min(bands.saturating_sub(1))
}

fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Spread::of(values.into_iter().filter(|value| value.is_finite())).map(|spread| spread.median)
}

/// The ways of steering that the turns suggest, none first.
fn headings(turns: &[&Turn]) -> Vec<GameRule> {
    let lean = |turn: &&Turn| {
        let ((along, place), velocity) = (turn.face?, turn.after.velocity);
        Some((place.clamp(-1.0, 1.0), heading(DVec2::new(velocity.dot(turn.normal), velocity.dot(along)))))
    };
    let leans = Vec::from_iter(turns.iter().filter_map(lean));
    let allowed = |degrees: f64| Some(rounded(degrees)).filter(|degrees| degrees.abs() <= limits::STEER.most);
    let steer =
        median(leans.iter().filter(|it| it.0.abs() > 0.1).map(|(place, degrees)| degrees / place)).and_then(allowed);
    let table = |bands: usize| {
        let in_band =
            |index| median(leans.iter().filter(|it| band(it.0, bands) == index).map(|it| it.1 * it.0.signum()));
        // A band that was never struck is taken to mirror its twin.
        let degrees = (0..bands).map(|index| {
            in_band(index).or_else(|| in_band(bands - 1 - index)).and_then(|it| allowed((10.0 * it).round() / 10.0))
        });
        Some(GameRule { steer_table: degrees.collect::<Option<_>>()?, ..GameRule::default() })
    };
    let tables = (2..=MAX_BANDS.min(leans.len() / 2)).filter_map(table);
    // The heading gives it, whatever the game then does to the speed.
    let share = |turn: &&Turn| {
        let added = turn.slides()[1] * turn.restitution * turn.approach() / turn.exit() - turn.slides()[0];
        (turn.slide.length() > turn.noise).then(|| added / turn.slide.dot(turn.normal.perp()))
    };
    let english = median(turns.iter().filter_map(share)).map(rounded).filter(|it| (0.01..10.0).contains(&it.abs()));
    [GameRule::default()]
        .into_iter()
        .chain(english.map(|_| GameRule { english, ..GameRule::default() }))
        .chain(steer.map(|_| GameRule { steer, ..GameRule::default() }))
        .chain(tables)
        .collect()
}

/// The rules of speed that the turns suggest, none first.
fn speeds(turns: &[&Turn], limits: &Limits<'_>) -> Vec<GameRule> {
    let free = limits.below_top(turns);
    let middle = |figure: &dyn Fn(&Turn) -> f64| median(free.iter().map(|turn| figure(turn))).map(rounded);
    let kick = |restitution: Option<f64>| {
        middle(&|turn| turn.exit() - restitution.unwrap_or(turn.restitution) * turn.approach())
            .filter(|&kick| kick > 0.0)
    };
    let is_restitution = |share: &f64| (limits::RESTITUTION.least..=limits::RESTITUTION.most).contains(share);
    let pairs = free.iter().zip(free.iter().cycle().skip(free.len() / 2));
    let slope = median(pairs.map(|(one, other)| (one.exit() - other.exit()) / (one.approach() - other.approach())));
    let slope = slope.map(|slope| (100.0 * slope).round() / 100.0).filter(is_restitution);
    let scale = middle(&|turn| turn.incoming.length()).unwrap_or(0.0);
    let gain = middle(&|turn| turn.after.velocity.length() - turn.incoming.length());
    let gain = gain.map(|gain| if gain.abs() < CLOSE.1 * scale { 0.0 } else { gain });
    let restitution =
        middle(&|turn| (turn.exit() / turn.approach() * 1e3).round().max(0.0) / 1e3).filter(is_restitution);
    let forms = [
        [None; 4],
        [restitution, None, None, None],
        [None, kick(None), None, None],
        [None, None, gain, None],
        [None, None, None, middle(&|turn| turn.after.velocity.length())],
        [slope, kick(slope), None, None],
    ];
    let rule = |[restitution, kick, speed_gain, exit_speed]: [Option<f64>; 4]| {
        let mut rule = GameRule { restitution, kick, ..GameRule::default() };
        (rule.exit.speed_gain, rule.exit.exit_speed) = (speed_gain, exit_speed);
        rule
    };
    let factor =
        median(free.iter().map(|turn| turn.after.velocity.length() / predicted(&GameRule::default(), turn).length()));
    let speed_factor = factor.map(|it| (1e3 * it).round() / 1e3).filter(|it| (0.0..10.0).contains(it));
    forms.map(rule).into_iter().chain([GameRule { speed_factor, ..GameRule::default() }]).collect()
}

/// What a rule makes its objects do.
fn in_words(rule: &GameRule) -> String {
    let gain = |gain: f64| match gain {
        0.0 => "keeps the ball's speed".into(),
        ..0.0 => format!("takes {} off the ball's speed", -gain),
        _ => format!("adds {gain} to the ball's speed"),
    };
    let parts = [
        rule.restitution.map(|share| format!("has a restitution of {share}")),
        rule.steer.map(|degrees| format!("steers {degrees}° at its ends")),
        (!rule.steer_table.is_empty()).then(|| format!("steers by {} bands", rule.steer_table.len())),
        rule.english.map(|share| format!("passes on {} of its own speed", figure::percent(share))),
        rule.kick.map(|speed| format!("kicks by {speed}")),
        rule.exit.speed_gain.map(gain),
        rule.speed_factor.map(|factor| format!("multiplies the ball's speed by {factor}")),
        rule.exit.exit_speed.map(|speed| format!("sends the ball off at {speed}")),
    ];
    let known = Vec::from_iter(parts.into_iter().flatten()).join(" and ");
    let loose = [
        rule.angle_tolerance.map(|it| if it < 180.0 { format!("within {it}°") } else { "with any heading".into() }),
        rule.speed_tolerance.map(|it| {
            if it < 1.0 { format!("within {} of the speed", figure::percent(it)) } else { "at any speed".into() }
        }),
    ];
    match Vec::from_iter(loose.into_iter().flatten()).join(" and ") {
        loose if loose.is_empty() => known,
        loose => format!("fits no known form, but {} {loose}", if known.is_empty() { "bounces" } else { &known }),
    }
}
