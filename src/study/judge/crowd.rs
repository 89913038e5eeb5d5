//! Whether a missile is near enough to another to have been pushed by it.

use std::sync::OnceLock;

use glam::DVec2;

use super::Sighting;

/// The missiles at the end of a tick.
pub(super) struct Crowd<'a> {
    sightings: &'a [Sighting],
    /// Those that the tick has removed, as it began.
    gone: &'a [Sighting],
    dt: f64,
    /// By x, and the largest extent. Most ticks never ask.
    sorted: OnceLock<(Vec<Member>, f64)>,
}

/// A missile's id, place and [extent](Sighting::extent).
type Member = (u32, DVec2, f64);

impl<'a> Crowd<'a> {
    pub fn new(sightings: &'a [Sighting], gone: &'a [Sighting], dt: f64) -> Self {
        Self { sightings, gone, dt, sorted: OnceLock::new() }
    }

    pub fn is_lone(&self) -> bool {
        self.sightings.len() + self.gone.len() < 2
    }

    /// The others that may have touched the missile `id` in the tick.
    pub fn neighbours(&self, id: u32) -> impl Iterator<Item = u32> {
        let (sorted, largest) = self.sorted.get_or_init(|| {
            let entry = |it: &Sighting| (it.id(), it.body.missile.position, it.extent(self.dt));
            let mut sorted = Vec::from_iter(self.sightings.iter().chain(self.gone).map(entry));
            sorted.sort_by(|one, other| one.1.x.total_cmp(&other.1.x));
            let largest = sorted.iter().map(|it| it.2).fold(0.0, f64::max);
            (sorted, largest)
        });
        Sighting::find(self.sightings, id).into_iter().flat_map(move |own| {
            let (place, extent) = (own.body.missile.position, own.extent(self.dt));
            let from = sorted.partition_point(|other| other.1.x < place.x - extent - largest);
            let strip = sorted[from..].iter().take_while(move |other| other.1.x <= place.x + extent + largest);
            strip.filter(move |other| other.0 != id && other.1.distance(place) < extent + other.2).map(|other| other.0)
        })
    }
}
