//! Solves a step's contacts: impulses that stop them closing, and then shifts that take out what overlap is left.

use glam::DVec2;

use super::Partner;
use super::contacts::{Body, Contact, Contacts, GROUND, Neighbours, Task, velocity_of};
use crate::flight::impulses::{Bodies, Effort, Row, Velocity};
use crate::geometry::tolerance::heap::{
    BRAKE, BRAKED_SPEED, HARD_STEPS, MARGINS, MAX_PARTING, MOST_SWEEPS, SHIFT_ERROR, SKIN, SLOP, SOFTNESS,
    VELOCITY_ERRORS, WAKING_LOAD, WORK,
};

/// The bodies' new velocities and shifts, and what came of each contact.
pub(super) struct Solution {
    /// The seconds for which no contact closes.
    pub horizon: f64,
    /// By body.
    pub velocities: Vec<Velocity>,
    pub shifts: Vec<DVec2>,
    /// The force that has kept each from turning.
    pub brakes: Vec<f64>,
    /// By island.
    pub contacts: Vec<Solved>,
    /// One for each of those.
    rows: Vec<Row>,
}

/// What came of a contact.
#[derive(Clone, Copy)]
pub(super) struct Solved {
    /// Its place in the list of contacts. One past the end is that of a body's brake.
    pub place: u32,
    /// The lowest number of any body that it is joined to by contacts.
    pub island: u32,
    pub bodies: [u32; 2],
    pub impulse: DVec2,
    /// How its surface or sleeper moves, along the normal and the tangent.
    own_speeds: DVec2,
    /// The speed at which it now closes.
    pub approach: f64,
    /// The overlap that it is left with at the horizon, if the shifts found no room to take it out; otherwise 0.
    pub squeeze: f64,
}

impl<N: Neighbours> Contacts<'_, N> {
    /// Solves for the velocities of a step of `seconds`, or of a relief that looks no further ahead than that. A sleeper
    /// whose load this would change is woken first.
    pub fn solve(&mut self, seconds: f64) -> Solution {
        let mut wakes_within = 2;
        loop {
            self.search();
            let horizon = if self.task == Task::Step { seconds } else { self.time_to_close_margin().min(seconds) };
            let (rows, contacts) = self.rows(horizon);
            let (velocities, shifts, brakes) = (Vec::new(), Vec::new(), vec![0.0; self.bodies.len()]);
            let mut solution = Solution { horizon, velocities, shifts, brakes, contacts, rows };
            self.solve_velocities(&mut solution);
            let woken = solution.contacts.iter().filter_map(|solved| self.burdened_sleeper(solved, horizon));
            let woken: Vec<_> = woken.collect();
            if woken.is_empty() {
                return solution;
            }
            woken.into_iter().for_each(|index| self.add(index, wakes_within));
            wakes_within = wakes_within.saturating_mul(3);
        }
    }

    /// The seconds in which the fastest contact slides or closes by half the margin. Its normal holds that long.
    fn time_to_close_margin(&self) -> f64 {
        let velocity = |number: u32| self.bodies[number as usize].missile.velocity;
        let time = |contact: &Contact| {
            let other = self.touch(contact).map_or(velocity(self.number(contact.partner)), |touch| touch.velocity);
            0.5 * MARGINS[Task::Relief as usize] * contact.radius / velocity(contact.body).distance(other)
        };
        self.list.iter().map(time).fold(f64::INFINITY, f64::min)
    }

    /// For each body, the lowest number of any that it is joined to by contacts.
    fn islands(&self) -> Vec<u32> {
        let mut islands: Vec<u32> = (0..self.bodies.len() as u32).collect();
        for contact in &self.list {
            let (mut one, mut other) = (contact.body as usize, self.number(contact.partner) as usize);
            // Rem's union: of two paths, the one with the higher parent is hung from the other, a link at a time.
            while other != GROUND as usize && islands[one] != islands[other] {
                if islands[one] < islands[other] {
                    (one, other) = (other, one);
                }
                let parent = islands[other];
                one = std::mem::replace(&mut islands[one], parent) as usize;
            }
        }
        (0..islands.len()).for_each(|number| islands[number] = islands[islands[number] as usize]);
        islands
    }

    /// Whether a body turns so slowly that the missiles that press on it can keep it from turning.
    fn is_braked(&self, body: &Body, gravity: f64) -> bool {
        let (scene, rim) = (self.world.scene(), velocity_of(&body.missile).rim);
        self.task == Task::Step
            && body.load * scene.missile_friction > 0.0
            && scene.missiles_spin
            && rim * rim < BRAKED_SPEED * BRAKED_SPEED * gravity * body.missile.radius
    }

    /// The rows of contacts and brakes, in the order that they are relaxed in: by island, by layer from the bottom up,
    /// and by slope. So neither ids nor left and right have a say in the result, and two rows that follow each other
    /// seldom wait on the same body.
    fn rows(&self, horizon: f64) -> (Vec<Row>, Vec<Solved>) {
        /// Keeps round heights and slopes away from where rounding would decide their rank.
        const ODD: f64 = 0.37;
        let (up, gravity) = (-self.world.scene().gravity.normalize_or_zero(), self.world.scene().gravity.length());
        let heights = self.bodies[1..].iter().map(|body| body.missile.position.dot(up));
        let (lowest, per_unit) = (heights.clone().fold(f64::INFINITY, f64::min), 0.5 / self.least_radius);
        let layers: Vec<_> = [0].into_iter().chain(heights.map(|it| ((it - lowest) * per_unit + ODD) as u16)).collect();
        let (islands, mut keys) = (self.islands(), Vec::with_capacity(self.list.len() + self.bodies.len()));
        let mut rank = |body: u32, layer: u16, slope: u16, place: usize| {
            keys.push((islands[body as usize], u64::from(layer) << 48 | u64::from(slope) << 32 | place as u64));
        };
        for (place, contact) in self.list.iter().enumerate() {
            let layer = layers[contact.body as usize].max(layers[self.number(contact.partner) as usize]);
            rank(contact.body, layer, (65_534.0 * (1.0 - contact.normal.dot(up).abs()) + ODD) as u16, place);
        }
        for (number, _) in self.bodies.iter().enumerate().filter(|(_, body)| self.is_braked(body, gravity)) {
            rank(number as u32, layers[number], u16::MAX, self.list.len() + number);
        }

        let (mut rows, mut solved) = (Vec::with_capacity(keys.len()), Vec::with_capacity(keys.len()));
        each_sorted(&keys, islands.len(), |island, key, next| {
            let place = key as u32;
            let (mut row, own_speeds) = match self.list.get(place as usize) {
                Some(contact) => self.contact_row(contact, horizon),
                None => (self.brake_row(place - self.list.len() as u32, horizon), DVec2::ZERO),
            };
            // Brakes share no body, so they need not wait for each other.
            row.ties_with_next = next.is_some_and(|next| next >> 32 == key >> 32) && (key >> 32) as u16 != u16::MAX;
            let bodies = row.bodies;
            solved.push(Solved {
                place,
                island,
                bodies,
                impulse: DVec2::ZERO,
                own_speeds,
                approach: 0.0,
                squeeze: 0.0,
            });
            rows.push(row);
        });
        (rows, solved)
    }

    /// A contact's row, and how its surface or sleeper moves.
    #[inline(always)]
    fn contact_row(&self, contact: &Contact, horizon: f64) -> (Row, DVec2) {
        let (one, other, normal) = (contact.body, self.number(contact.partner), contact.normal);
        let inverse_masses = [self.bodies[one as usize].inverse_mass, self.bodies[other as usize].inverse_mass];
        let mut row = Row::new([one, other], inverse_masses, normal);
        row.friction = self.world.scene().missile_friction;
        let own_speeds = match contact.partner {
            Partner::Missile(_) if other != GROUND => DVec2::ZERO,
            Partner::Missile(index) => DVec2::Y * velocity_of(&self.flights[index as usize].start).rim,
            Partner::Surface { .. } => {
                let touch = &self.touches[contact.touch as usize];
                row.friction = touch.friction;
                DVec2::new(normal.dot(touch.velocity), normal.perp_dot(touch.velocity))
            }
        };
        // A gap may close by the horizon. An overlap is left to the shifts, so that it gives no speed.
        row.wanted = own_speeds - DVec2::X * ((contact.gap - SKIN * contact.radius).max(0.0) / horizon);
        if contact.is_event {
            row.wanted.x = f64::NEG_INFINITY;
        } else if self.task == Task::Step {
            row.impulse = contact.force * horizon;
        }
        (row, own_speeds)
    }

    /// A row with no normal, which rubs a body's rim and nothing else.
    fn brake_row(&self, number: u32, horizon: f64) -> Row {
        let body = &self.bodies[number as usize];
        let mut row = Row::new([number, GROUND], [body.inverse_mass, 0.0], DVec2::ZERO);
        (row.least, row.wanted.x) = (body.load * horizon, f64::NEG_INFINITY);
        row.friction = BRAKE * self.world.scene().missile_friction.min(1.0);
        row.impulse = DVec2::new(row.least, self.member(number).map_or(0.0, |member| member.brake) * horizon);
        row
    }

    fn solve_velocities(&self, Solution { horizon, velocities, brakes, contacts, rows, .. }: &mut Solution) {
        let flown = |body: &Body| match self.task {
            Task::Step => velocity_of(&self.world.flown(&body.missile, *horizon)),
            Task::Relief => velocity_of(&body.missile),
        };
        let before: Vec<_> = std::iter::once(Velocity::default()).chain(self.bodies[1..].iter().map(flown)).collect();
        let mut bodies = Bodies::new(before.clone(), self.world.scene());
        let speed_a_step = self.heap.hard_speed(self.least_radius) / HARD_STEPS;
        let [fine, coarse] = VELOCITY_ERRORS.map(|share| share * speed_a_step);
        for (rows, solved) in islands(rows, contacts) {
            let (fine, sweeps) = (if self.task == Task::Step { fine } else { coarse }, sweeps_for(rows.len()));
            bodies.solve(rows, Effort { fine, coarse, sweeps, most_sweeps: MOST_SWEEPS });
            let (mut work_before, mut work_after) = (0.0, 0.0);
            for (row, solved) in rows.iter().zip(&mut *solved) {
                let speeds = row.speeds(&bodies.velocities) - solved.own_speeds;
                work_before += row.impulse.dot(row.speeds(&before) - solved.own_speeds);
                work_after += row.impulse.dot(speeds);
                (solved.impulse, solved.approach) = (row.impulse, -speeds.x);
            }
            // An unfinished solve may overshoot, and impulses may add no more energy than moving surfaces give them.
            if work_before + work_after > 0.0 {
                let kept = if work_before < 0.0 { 2.0 * work_before / (work_before - work_after) } else { 0.0 };
                rows.iter().for_each(|row| bodies.apply(row, row.impulse * (kept - 1.0)));
                for (row, solved) in rows.iter().zip(solved) {
                    solved.impulse *= kept;
                    solved.approach = solved.own_speeds.x - row.speeds(&bodies.velocities).x;
                }
            }
        }
        *velocities = bodies.velocities;
        if contacts.len() > self.list.len() {
            let is_contact = |solved: &Solved| (solved.place as usize) < self.list.len();
            for solved in contacts.iter().filter(|solved| !is_contact(solved)) {
                brakes[solved.bodies[0] as usize] = solved.impulse.y / *horizon;
            }
            rows.retain(|row| row.normal != DVec2::ZERO);
            contacts.retain(is_contact);
        }
    }

    /// The flight of the sleeper that a contact is with, if its force is no longer the one that it fell asleep under.
    #[inline]
    fn burdened_sleeper(&self, solved: &Solved, horizon: f64) -> Option<u32> {
        let contact = (solved.bodies[1] == GROUND).then(|| &self.list[solved.place as usize])?;
        let Partner::Missile(index) = contact.partner else { return None };
        let (sleeper, body) = (&self.flights[index as usize].start, &self.bodies[contact.body as usize]);
        let known = self.heap.member(index)?.force_with(Partner::Missile(body.index));
        let borne = WAKING_LOAD.0 * sleeper.mass * self.heap.least_pull(sleeper.radius) + WAKING_LOAD.1 * known.x;
        ((solved.impulse / horizon).distance(known) > borne).then_some(index)
    }

    /// Finds the least shifts that leave no overlap at the horizon, in up to `most_sweeps`. They go by no mass, and
    /// give no speed.
    pub fn solve_shifts(&self, solution: &mut Solution, most_sweeps: usize) {
        let Solution { horizon, velocities, contacts, rows, .. } = solution;
        let (mut on_surfaces, fine) = (Vec::new(), SHIFT_ERROR * self.least_radius);
        let mut shifts = Bodies::new(vec![Velocity::default(); velocities.len()], self.world.scene());
        for (rows, solved) in islands(rows, contacts) {
            let mut is_needed = false;
            for (row, solved) in rows.iter_mut().zip(&mut *solved) {
                let contact = &self.list[solved.place as usize];
                let touch = self.touch(contact);
                let whirl = touch.map_or(0.0, |touch| touch.whirl(velocities[contact.body as usize].linear));
                let closing = solved.approach + 0.5 * whirl * *horizon;
                let closed = *horizon * if contact.is_event { closing.min(0.0) } else { closing };
                // The exact engine takes a missile back only if it is clear of everything.
                let is_lonely = |side: usize| self.bodies[solved.bodies[side] as usize].is_lonely;
                let is_parting = (is_lonely(0) || is_lonely(1)) && contact.gap < 0.0 && solved.impulse.x == 0.0;
                let wanted_gap = contact.radius * if touch.is_some() || is_parting { 0.5 * SKIN } else { -SLOP };
                // A shift must not keep a missile from a surface that it is about to hit.
                let most = if contact.is_event && touch.is_some() { 0.0 } else { MAX_PARTING * contact.radius };
                let lack = (wanted_gap - contact.gap).min(most) + closed;
                row.inverse_masses = [1.0, f64::from(u8::from(row.bodies[1] != GROUND))];
                (row.wanted, row.impulse, row.friction) = (DVec2::X * lack, DVec2::ZERO, 0.0);
                row.softness = SOFTNESS[usize::from(touch.is_some())];
                solved.squeeze = closed - contact.gap;
                if touch.is_some() {
                    on_surfaces.push((solved.place, *row));
                }
                is_needed |= is_parting || lack > fine;
            }
            if is_needed {
                let sweeps = sweeps_for(rows.len());
                shifts.solve(rows, Effort { fine, coarse: 2.0 * fine, sweeps, most_sweeps });
            }
            for (row, solved) in rows.iter().zip(solved) {
                let parted = row.speeds(&shifts.velocities).x;
                let has_room = parted >= row.wanted.x.min(0.5 * row.wanted.x);
                solved.squeeze = if has_room { 0.0 } else { (solved.squeeze - parted).max(0.0) };
            }
        }
        for (shift, body) in shifts.velocities.iter_mut().zip(&self.bodies).skip(1) {
            shift.linear = shift.linear.clamp_length_max(2.0 * MAX_PARTING * body.missile.radius);
        }

        // Surfaces have the last word.
        on_surfaces.sort_unstable_by_key(|&(place, _)| place);
        let mut rows: Vec<_> = on_surfaces.into_iter().map(|(_, row)| row).collect();
        for rows in rows.chunk_by_mut(|one, next| one.bodies == next.bodies) {
            let (count, fine) = (rows.len(), 0.1 * SKIN * self.bodies[rows[0].bodies[0] as usize].missile.radius);
            rows.iter_mut().zip(1..).for_each(|(row, number)| row.ties_with_next = number < count);
            if rows.iter().any(|row| row.wanted.x - row.speeds(&shifts.velocities).x > fine) {
                let most_sweeps = if count == 1 { 1 } else { WORK.1 };
                shifts.solve(rows, Effort { fine, coarse: fine, sweeps: most_sweeps, most_sweeps });
            }
        }
        solution.shifts = shifts.velocities.into_iter().map(|shift| shift.linear).collect();
    }
}

/// Shows `visit` the `keys` by island and then in their own order, each with the next of its island. Islands are
/// numbered under `count`.
#[inline]
fn each_sorted(keys: &[(u32, u64)], count: usize, mut visit: impl FnMut(u32, u64, Option<u64>)) {
    let (mut ends, mut sorted) = (vec![0; count + 1], vec![0; keys.len()]);
    keys.iter().for_each(|&(island, _)| ends[island as usize + 1] += 1);
    (1..count).for_each(|island| ends[island] += ends[island - 1]);
    for &(island, key) in keys {
        sorted[ends[island as usize]] = key;
        ends[island as usize] += 1;
    }
    for island in 1..count {
        let keys = &mut sorted[ends[island - 1]..ends[island]];
        keys.sort_unstable();
        keys.iter().enumerate().for_each(|(place, &key)| visit(island as u32, key, keys.get(place + 1).copied()));
    }
}

/// The rows of each island in turn, with what came of them.
fn islands<'a>(
    mut rows: &'a mut [Row],
    solved: &'a mut [Solved],
) -> impl Iterator<Item = (&'a mut [Row], &'a mut [Solved])> {
    let islands = solved.chunk_by_mut(|one, next| one.island == next.island);
    islands.map_while(move |solved| Some((rows.split_off_mut(..solved.len())?, solved)))
}

/// A small island can afford more sweeps than a large one.
fn sweeps_for(rows: usize) -> usize {
    (WORK.0 / rows).clamp(WORK.1, MOST_SWEEPS)
}
