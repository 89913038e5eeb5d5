//! The board of the day: a flower, grown from the date alone.

use chrono::{DateTime, Datelike, NaiveDate};
use glam::DVec2;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::peg::{Peg, Power};
use crate::gallery::NEW_BOARD;
use crate::geometry::direction;
use crate::scene::{BoardRole, BoardTable, Choice, Mood, Reflector, Scene, Shape};

const CENTER: DVec2 = DVec2::new(0.0, -1.0);
/// The mean radius of each ring of petals, from the outside in.
const RINGS: [f64; 3] = [7.2, 4.5, 2.3];
/// The gap between the pegs of a ring.
const SPACING: f64 = 1.35;
const MARKED: usize = 15;
const SCORE: u32 = 6000;

/// The date in UTC, so many seconds after 1970 began.
pub fn date_at(seconds: f64) -> NaiveDate {
    DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default().date_naive()
}

pub fn name(date: NaiveDate) -> String {
    format!("daily-{date}")
}

/// The inverse of [`name`]. `None` if it is not meant as a daily board's.
pub fn date_in(name: &str) -> Option<Result<NaiveDate, &'static str>> {
    Some(date_of(name.strip_prefix("daily-")?).ok_or("write a daily board's date as in daily-2030-01-31"))
}

pub(super) fn date_of(text: &str) -> Option<NaiveDate> {
    text.parse().ok().filter(|date: &NaiveDate| (1..=9999).contains(&date.year()))
}

pub fn scene(date: NaiveDate) -> Scene {
    let (mut scene, mut dice) = (NEW_BOARD.scene(), Pcg32::seed_from_u64(date.num_days_from_ce() as u64));
    let peg = scene.reflectors.iter().find(|it| it.hits.is_some()).expect("a new board has pegs").clone();
    let Shape::Circle { radius: peg_radius, .. } = peg.shape else { unreachable!("its pegs are round") };
    scene.reflectors.retain(|reflector| reflector.role == Some(BoardRole::Cup));
    (scene.name, scene.description) = (name(date), "A new flower every day, the same for everybody.".into());
    let mood = Mood::CHOICES[date.num_days_from_ce() as usize % Mood::CHOICES.len()].1;
    scene.board = Some(BoardTable { mood, score: SCORE });

    let mut colors = ["red", "violet", "yellow", "blue", "pink", "green"];
    colors.shuffle(&mut dice);
    let (petals, mut pegs) = (dice.random_range(5..=9_u32), Vec::new());
    for (radius, color) in RINGS.into_iter().zip(colors) {
        let (depth, turn) = (
            radius * dice.random_range(0.13..0.19),
            90.0 + 180.0 * f64::from(dice.random_range(0..2)) / f64::from(petals),
        );
        let spin = *[0.0, 0.0, 50.0, -50.0].choose(&mut dice).unwrap_or(&0.0) / radius;
        let edge = |share: f64| {
            // Round at a petal's tip, and sharp between two.
            let reach = radius + depth * (2.0 * direction(180.0 * share * f64::from(petals)).x.abs() - 1.0);
            ((CENTER + direction(turn + 360.0 * share) * reach) * 100.0).round() / 100.0
        };
        let around = |count: u32| (0..count).map(move |nth| edge(f64::from(nth) / f64::from(count)));
        let turning = |reflector| Reflector { spin, pivot: Some(CENTER), ..reflector };
        let paint = Reflector::polygon(format!("{color}-petals"), around(12 * petals));
        scene.reflectors.push(turning(Reflector { layers: Some(vec![color.into()]), ..paint }));
        let in_a_petal = (std::f64::consts::TAU * radius / SPACING / f64::from(petals)).round() as u32;
        let at = |center| turning(Reflector { shape: Shape::Circle { center, radius: peg_radius }, ..peg.clone() });
        pegs.extend(around(petals * in_a_petal).map(at));
    }
    pegs.shuffle(&mut dice);
    let kinds =
        [Peg::Marked; MARKED].into_iter().chain(Power::ALL.map(Peg::Power)).chain(std::iter::repeat(Peg::Plain));
    scene.reflectors.extend(pegs.into_iter().zip(kinds).enumerate().map(|(nth, (peg, kind))| kind.cast(peg, nth)));
    let heart = Reflector::new("heart", Shape::Circle { center: CENTER, radius: 0.8 });
    scene.reflectors.push(Reflector { restitution: 1.25, ..heart });
    scene
}
