//! The broad phase over flights, by which a drive or an edit finds the few that pass near it.

use glam::{DVec2, U8Vec2, Vec2};

use super::Flight;
use super::predict::EventTarget;
use crate::geometry::Aabb;
use crate::geometry::tolerance::SWEPT_BOX_PADDING;
use crate::world::World;

/// Columns across the arena, and rows up it.
const STRIPS: usize = 32;
const LAST_STRIPS: U8Vec2 = U8Vec2::splat(STRIPS as u8 - 1);
/// Flights in a [`Block`].
const BLOCK: usize = u64::BITS as usize;

/// A box around each flight as far as its next event, filed under the columns and the rows that it reaches.
///
/// A long flight costs no more to file than its width and height, where a grid would take their product.
#[derive(Clone, Default)]
pub(super) struct SweptBoxes {
    /// By the index of their flights.
    filed: Vec<Filed>,
    blocks: Vec<Block>,
    /// The arena's lowest corner, and the strips to a unit.
    corner: Vec2,
    per_unit: Vec2,
    /// No flight has changed since they were last all looked at, as between the drives of one tick.
    is_current: bool,
}

#[derive(Clone, Copy)]
struct Filed {
    bounds: SweptBox,
    /// The wake time that the flight had when it was filed, or NaN if it may have changed.
    wake_time: f32,
}

/// For each column and each row, a bit for each of 64 flights that reaches it.
#[derive(Clone, Default)]
struct Block([[u64; STRIPS]; 2]);

#[derive(Clone, Copy)]
struct SweptBox {
    min: Vec2,
    max: Vec2,
    /// The first column and row that it reaches, and the last.
    strips: [U8Vec2; 2],
}

impl SweptBoxes {
    /// Notes that flights have been added, or woken.
    #[inline]
    pub fn fall_behind(&mut self) {
        self.is_current = false;
    }

    /// Notes that a flight may have changed, though its wake time has not come.
    #[inline]
    pub fn doubt(&mut self, index: usize) {
        if let Some(filed) = self.filed.get_mut(index) {
            (filed.wake_time, self.is_current) = (f32::NAN, false);
        }
    }

    /// Files afresh each flight that may have changed: it is new, or its wake time has changed or has come by `now`.
    pub fn catch_up<'a>(&mut self, wake_times: &[f32], now: f32, flight: impl Fn(usize) -> &'a Flight, world: &World) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        let arena = world.scene().arena;
        if self.filed.is_empty() {
            (self.corner, self.per_unit) = (arena.bounds().min.as_vec2(), (STRIPS as f64 / arena.size).as_vec2());
        }
        self.filed.resize(wake_times.len(), Filed { bounds: SweptBox::NOWHERE, wake_time: f32::NAN });
        self.blocks.resize_with(wake_times.len().div_ceil(BLOCK), Block::default);
        for (index, &wake_time) in wake_times.iter().enumerate() {
            if self.filed[index].wake_time != wake_time || wake_time <= now {
                self.file(index, flight(index), wake_time, now, world);
            }
        }
    }

    /// Files the flight at `index` afresh.
    pub fn file(&mut self, index: usize, flight: &Flight, wake_time: f32, now: f32, world: &World) {
        let cast = flight.cast(world);
        let bounds = if flight.is_gone() {
            SweptBox::NOWHERE
        } else if cast.horizon.is_finite() && flight.next.target != EventTarget::Review {
            self.around(cast.path.bounds(0.0, cast.horizon).grown(cast.radius))
        } else {
            SweptBox::EVERYWHERE
        };
        let wake_time = if wake_time > now { wake_time } else { f32::NAN };
        let old = std::mem::replace(&mut self.filed[index], Filed { bounds, wake_time }).bounds;
        if old.strips != bounds.strips {
            [old, bounds].iter().for_each(|bounds| self.blocks[index / BLOCK].flip(bounds, index % BLOCK));
        }
    }

    /// The indices of the flights that go near either of two places, rising.
    pub fn near(&self, places: [Aabb; 2]) -> Vec<usize> {
        let ([one, other], mut found) = (places.map(|place| self.around(place)), Vec::new());
        let both = self.around(places[0].union(places[1]));
        for (number, block) in self.blocks.iter().enumerate() {
            let mut bits = block.reaching(&both);
            while bits != 0 {
                let index = number * BLOCK + bits.trailing_zeros() as usize;
                if self.filed[index].bounds.intersects(&one) | self.filed[index].bounds.intersects(&other) {
                    found.push(index);
                }
                bits &= bits - 1;
            }
        }
        found
    }

    /// Rounded outwards, with room for the rounding of a contact.
    fn around(&self, bounds: Aabb) -> SweptBox {
        let spare: DVec2 = SWEPT_BOX_PADDING * (bounds.min.abs() + bounds.max.abs());
        let (min, max) = ((bounds.min - spare).as_vec2(), (bounds.max + spare).as_vec2());
        let strips = [min, max].map(|point| ((point - self.corner) * self.per_unit).as_u8vec2().min(LAST_STRIPS));
        SweptBox { min, max, strips }
    }
}

impl Block {
    fn flip(&mut self, bounds: &SweptBox, place: usize) {
        for axis in 0..2 {
            self.0[axis][bounds.strips_on(axis)].iter_mut().for_each(|bits| *bits ^= 1 << place);
        }
    }

    /// The flights that share both a column and a row with `bounds`.
    #[inline]
    fn reaching(&self, bounds: &SweptBox) -> u64 {
        let on = |axis: usize| self.0[axis][bounds.strips_on(axis)].iter().fold(0, |all, bits| all | bits);
        on(0) & on(1)
    }
}

impl SweptBox {
    const NOWHERE: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY, strips: [U8Vec2::ONE, U8Vec2::ZERO] };
    const EVERYWHERE: Self = Self { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY, strips: [U8Vec2::ZERO, LAST_STRIPS] };

    #[inline]
    fn strips_on(&self, axis: usize) -> std::ops::Range<usize> {
        usize::from(self.strips[0][axis])..usize::from(self.strips[1][axis]) + 1
    }

    #[inline]
    fn intersects(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}
