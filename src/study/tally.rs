//! Many bounces and faults, summed up in bounded memory.

use super::{Deviation, Fault, FaultKind};

/// Beyond this many values, quantiles are taken from an evenly spaced sample.
const MAX_VALUES: usize = 1 << 20;
/// Faults beyond this many of a kind are counted and not listed.
const MAX_LISTED: u64 = 2_500;

/// The middle and the bad end of a set of errors.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Half are no larger.
    pub median: f64,
    /// 95% are no larger.
    pub p95: f64,
    /// The largest.
    pub max: f64,
}

impl Spread {
    /// The spread of `values`, if there are any.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let max = *values.last()?;
        let quantile = |share: f64| {
            let rank = share * (values.len() - 1) as f64;
            let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        Some(Self { median: quantile(0.5), p95: quantile(0.95), max })
    }
}

/// An evenly spaced sample of a stream: all of it at first, later every second item, then every fourth.
#[derive(Clone, Debug)]
pub(super) struct EvenSample<T> {
    pub kept: Vec<T>,
    limit: usize,
    stride: u64,
    count: u64,
}

impl<T> EvenSample<T> {
    /// It will hold fewer than `limit` items, which is even.
    pub fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), limit, stride: 1, count: 0 }
    }

    pub fn push(&mut self, item: T) {
        if self.count.is_multiple_of(self.stride) {
            self.kept.push(item);
        }
        if self.kept.len() == self.limit {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
        self.count += 1;
    }
}

/// A stream of deviations: a sample for the quantiles, and the maxima of all.
#[derive(Clone, Debug)]
pub(crate) struct Deviations {
    sample: EvenSample<Deviation>,
    worst: Option<Deviation>,
}

impl Default for Deviations {
    fn default() -> Self {
        Self { sample: EvenSample::new(MAX_VALUES), worst: None }
    }
}

impl Deviations {
    pub fn push(&mut self, deviation: Deviation) {
        self.sample.push(deviation);
        let worst = self.worst.unwrap_or(deviation);
        self.worst = Some(Deviation {
            angle: worst.angle.max(deviation.angle),
            contact: worst.contact.max(deviation.contact),
            lag: worst.lag.max(deviation.lag),
            speed: worst.speed.max(deviation.speed),
        });
    }

    pub fn count(&self) -> u64 {
        self.sample.count
    }

    pub fn sample(&self) -> &[Deviation] {
        &self.sample.kept
    }

    /// The spread of one of a deviation's figures.
    pub fn spread(&self, figure: impl Fn(&Deviation) -> f64) -> Option<Spread> {
        Some(Spread { max: figure(&self.worst?), ..Spread::of(self.sample().iter().map(&figure))? })
    }
}

/// Faults: every one counted, and the first of each kind listed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faults {
    counts: [u64; FaultKind::ALL.len()],
    pub listed: Vec<Fault>,
}

impl Faults {
    pub fn push(&mut self, fault: Fault) {
        self.counts[fault.kind as usize] += 1;
        if self.count(fault.kind) <= MAX_LISTED {
            self.listed.push(fault);
        }
    }

    pub fn count(&self, kind: FaultKind) -> u64 {
        self.counts[kind as usize]
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The kinds that occurred, with their counts.
    pub fn kinds(&self) -> impl Iterator<Item = (FaultKind, u64)> {
        FaultKind::ALL.into_iter().zip(self.counts).filter(|(_, count)| *count > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate_between_ranks() {
        assert_eq!(Spread::of((0..=10).map(f64::from)), Some(Spread { median: 5.0, p95: 9.5, max: 10.0 }));
        assert_eq!(Spread::of([]), None);
    }

    #[test]
    fn a_long_stream_keeps_its_median_and_its_exact_maximum() {
        let mut stream = Deviations::default();
        (0..3_000_002).for_each(|index| stream.push(Deviation { angle: f64::from(index), ..Deviation::default() }));
        let spread = stream.spread(|deviation| deviation.angle).unwrap();
        assert!(stream.sample().len() < MAX_VALUES);
        assert!((spread.median - 1_500_000.0).abs() < 4.0);
        assert_eq!(spread.max, 3_000_001.0);
    }
}
