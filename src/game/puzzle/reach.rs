//! Which missiles a target wants: those that are not walled off from it.

use glam::{DVec2, IVec2};

use super::Level;
use crate::scene::{Reflector, Role, Zone};

/// The cells of the flood fill along the arena's longer side.
const CELLS: f64 = 96.0;
/// A level with more reflectors or layers than this is not searched, and its targets want any missile.
const MAX_SEARCHED: (usize, usize) = (200, 8);

impl Level {
    /// For each zone, the layers whose missiles have a way to it. Only a target has any.
    pub fn wanted_layers(&self) -> Vec<Vec<&str>> {
        let mut layers: Vec<&str> = self.starts().map(|(layer, _)| layer).collect();
        layers.sort_unstable();
        layers.dedup();
        let is_searched =
            (2..=MAX_SEARCHED.1).contains(&layers.len()) && self.scene().reflectors.len() <= MAX_SEARCHED.0;
        let floods: Vec<_> = layers.iter().filter(|_| is_searched).map(|&layer| (layer, self.flood(layer))).collect();
        let wanted = |zone: &Zone| {
            // The nearest cell may lie just outside a small zone.
            let holds = |&cell: &DVec2| zone.region().holds(cell, 0.0) || cell.distance(zone.center) < self.pitch();
            let open = floods.iter().filter(|(_, cells)| cells.iter().any(holds));
            let open: Vec<&str> = open.map(|&(layer, _)| layer).collect();
            if open.is_empty() { layers.clone() } else { open }
        };
        let zones = self.scene().zones.iter();
        zones.map(|zone| if zone.role == Some(Role::Target) { wanted(zone) } else { Vec::new() }).collect()
    }

    /// Where missiles come from, and on which layer.
    fn starts(&self) -> impl Iterator<Item = (&str, DVec2)> {
        let guns = self.scene().emitters.iter().map(|gun| (gun.layer.as_str(), gun.position));
        guns.chain(self.scene().missiles.iter().map(|ball| (ball.layer.as_str(), ball.position)))
    }

    fn pitch(&self) -> f64 {
        self.scene().arena.size.max_element() / CELLS
    }

    /// The middles of the cells that a missile of `layer` could get to.
    fn flood(&self, layer: &str) -> Vec<DVec2> {
        let (pitch, corner) = (self.pitch(), self.scene().arena.bounds().min);
        let size = (self.scene().arena.size / pitch).round().as_ivec2().max(IVec2::ONE);
        let reflectors = (0..).zip(&self.scene().reflectors);
        let walls: Vec<u32> = reflectors.filter(|(_, it)| always_stops(it, layer)).map(|(index, _)| index).collect();
        let starts = self.starts().filter(|&(other, _)| other == layer);
        let mut next: Vec<IVec2> = starts.map(|(_, at)| ((at - corner) / pitch).as_ivec2()).collect();
        let (mut seen, mut flooded) = (vec![false; size.element_product() as usize], Vec::new());
        while let Some(cell) = next.pop() {
            let is_inside = cell.min_element() >= 0 && cell.cmplt(size).all();
            if !is_inside || std::mem::replace(&mut seen[(cell.y * size.x + cell.x) as usize], true) {
                continue;
            }
            // A step across a wall, however thin, starts or ends within half a cell of it.
            let middle = corner + (cell.as_dvec2() + 0.5) * pitch;
            if walls.iter().all(|&wall| self.distance_to(wall, middle) > 0.51 * pitch) {
                flooded.push(middle);
                next.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step));
            }
        }
        flooded
    }
}

fn always_stops(reflector: &Reflector, layer: &str) -> bool {
    let is_lasting = reflector.hits.is_none() && !reflector.one_way && !super::level::shifts(reflector);
    is_lasting && reflector.layers.as_ref().is_none_or(|layers| layers.iter().any(|other| other == layer))
}
