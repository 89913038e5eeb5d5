//! Finds the impulses of many contacts at once: for a heap's step, and for collisions at one instant.

use glam::DVec2;

use crate::scene::Scene;

/// A body's velocity, and the speed of its rim.
#[derive(Clone, Copy, Default)]
pub(super) struct Velocity {
    pub linear: DVec2,
    pub rim: f64,
}

/// One contact. A surface is a body with no inverse mass. Vectors are along the normal and then the tangent.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub bodies: [u32; 2],
    /// Points to the first body.
    pub normal: DVec2,
    pub inverse_masses: [f64; 2],
    /// The least speed of parting, and the sliding speed at which nothing slips.
    pub wanted: DVec2,
    pub friction: f64,
    /// The least push.
    pub least: f64,
    /// How far short of `wanted` it may stay for each unit of push.
    pub softness: f64,
    /// The first guess, and afterwards the answer.
    pub impulse: DVec2,
    /// Nothing orders this row and the next, so they are relaxed together.
    pub ties_with_next: bool,
    /// The impulse that a sweep adds for each unit of error.
    gain: DVec2,
    /// The conjugate direction.
    direction: DVec2,
}

/// When a solve stops. Errors are the most that a sweep changes the speed across any contact.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// It stops at once under this error.
    pub fine: f64,
    /// After `sweeps`, it stops under this one.
    pub coarse: f64,
    pub sweeps: usize,
    pub most_sweeps: usize,
}

/// The bodies that rows act on.
pub(super) struct Bodies {
    pub velocities: Vec<Velocity>,
    /// What a rub adds to a rim's speed over what it adds to the centre's: 2 for a disc, 0 for a ball that cannot spin.
    turning: f64,
    /// Scratch: how many rows of one tie act on each.
    shares: Vec<u32>,
    /// Scratch: those that a solve acts on, and whether each body is among them.
    active: Vec<Active>,
    is_active: Vec<bool>,
    /// Scratch: the changes of tied rows, which wait for the last of them.
    waiting: Vec<DVec2>,
}

/// A body in a solve.
struct Active {
    number: u32,
    /// As the sweep began.
    before: Velocity,
    /// What the rows' conjugate directions add up to.
    direction: Velocity,
}

impl Row {
    pub fn new(bodies: [u32; 2], inverse_masses: [f64; 2], normal: DVec2) -> Self {
        Self { bodies, inverse_masses, normal, ..Self::default() }
    }

    /// The speeds of parting and of slipping.
    #[inline(always)]
    pub fn speeds(&self, velocities: &[Velocity]) -> DVec2 {
        let (one, other) = (&velocities[self.bodies[0] as usize], &velocities[self.bodies[1] as usize]);
        let relative = one.linear - other.linear;
        DVec2::new(self.normal.dot(relative), self.normal.perp_dot(relative) - (one.rim + other.rim))
    }

    /// Moves the impulse on by `momentum`, and then to what would satisfy this contact alone, within Coulomb's cone.
    /// Returns that last change.
    #[inline(always)]
    fn relax<const ROUGH: bool>(&mut self, velocities: &[Velocity], momentum: f64) -> DVec2 {
        let (error, extra) = (self.wanted - self.speeds(velocities), self.direction * momentum);
        let guess = self.impulse + extra;
        let push = (guess.x - self.softness * guess.x * self.gain.x) + error.x * self.gain.x;
        let push = if push > self.least { push } else { self.least };
        if !ROUGH {
            (self.impulse.x, self.direction.x) = (push, extra.x + (push - guess.x));
            return DVec2::new(push - guess.x, 0.0);
        }
        let (rub, limit) = (guess.y + error.y * self.gain.y, self.friction * push);
        let rub = if rub < limit { rub } else { limit };
        self.impulse = DVec2::new(push, if rub > -limit { rub } else { -limit });
        self.direction = extra + (self.impulse - guess);
        self.impulse - guess
    }

    #[inline(always)]
    fn apply<const ROUGH: bool>(&self, impulse: DVec2, velocities: &mut [Velocity], turning: f64) {
        let push = if ROUGH { self.normal.rotate(impulse) } else { self.normal * impulse.x };
        for (side, push) in [(0, push), (1, -push)] {
            let body = &mut velocities[self.bodies[side] as usize];
            body.linear += push * self.inverse_masses[side];
            if ROUGH {
                body.rim -= impulse.y * (turning * self.inverse_masses[side]);
            }
        }
    }
}

impl Velocity {
    #[inline(always)]
    fn plus(self, other: Self, times: f64) -> Self {
        Self { linear: self.linear + other.linear * times, rim: self.rim + other.rim * times }
    }
}

impl Bodies {
    pub fn new(velocities: Vec<Velocity>, scene: &Scene) -> Self {
        let (count, turning) = (velocities.len(), if scene.missiles_spin { 2.0 } else { 0.0 });
        let (active, waiting) = (Vec::new(), Vec::new());
        Self { velocities, turning, shares: vec![0; count], active, is_active: vec![false; count], waiting }
    }

    #[inline(always)]
    pub fn apply(&mut self, row: &Row, impulse: DVec2) {
        row.apply::<true>(impulse, &mut self.velocities, self.turning);
    }

    /// Applies the impulses that stop every row from closing faster than it may, with Coulomb friction.
    ///
    /// It is the nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe and Erleben, 2010). Plain
    /// Gauss-Seidel would take the square of its sweeps to carry a deep heap or a heavy ball.
    pub fn solve(&mut self, rows: &mut [Row], effort: Effort) {
        let is_rough = self.prepare(rows);
        let (mut last_residual, mut momentum) = (f64::INFINITY, 0.0);
        for sweeps in 1..=effort.most_sweeps {
            let (residual, error) =
                if is_rough { self.sweep::<true>(rows, momentum) } else { self.sweep::<false>(rows, momentum) };
            let enough = if sweeps < effort.sweeps { effort.fine } else { effort.coarse };
            if error <= enough || sweeps == effort.most_sweeps {
                break;
            }
            // The bodies are moved on here, and each row's impulse when it is next relaxed.
            momentum = if residual < last_residual { residual / last_residual } else { 0.0 };
            last_residual = residual;
            for body in &mut self.active {
                let velocity = &mut self.velocities[body.number as usize];
                let direction = body.direction.plus(velocity.plus(body.before, -1.0), 1.0);
                body.direction = Velocity::default().plus(direction, momentum);
                *velocity = velocity.plus(direction, momentum);
                body.before = *velocity;
            }
        }
    }

    /// Applies the first guesses, sets the gains, and says whether any row has friction. Tied rows share out the mass of
    /// a body that they all act on, so that together they do not overshoot: mass splitting (Tonge, Benevolenski and
    /// Voroshilov, 2012).
    fn prepare(&mut self, rows: &mut [Row]) -> bool {
        self.active.drain(..).for_each(|body| self.is_active[body.number as usize] = false);
        let (mut is_rough, rubbing) = (false, 1.0 / (1.0 + self.turning));
        for tie in rows.chunk_by_mut(|row, _| row.ties_with_next) {
            for row in &*tie {
                for number in row.bodies {
                    self.shares[number as usize] += 1;
                    if !std::mem::replace(&mut self.is_active[number as usize], true) {
                        self.active.push(Active {
                            number,
                            before: Velocity::default(),
                            direction: Velocity::default(),
                        });
                    }
                }
            }
            for row in tie.iter_mut() {
                let shared = |side: usize| row.inverse_masses[side] * f64::from(self.shares[row.bodies[side] as usize]);
                let gain = 1.0 / (shared(0) + shared(1) + row.softness);
                (row.gain, row.direction) = (DVec2::new(gain, gain * rubbing), DVec2::ZERO);
                is_rough |= row.friction > 0.0 || row.impulse.y != 0.0;
                self.apply(row, row.impulse);
            }
            for row in &*tie {
                row.bodies.into_iter().for_each(|number| self.shares[number as usize] = 0);
            }
        }
        self.active.iter_mut().for_each(|body| body.before = self.velocities[body.number as usize]);
        is_rough
    }

    /// Relaxes each row in turn. Returns the energy of the changes, and the error.
    #[inline(never)]
    fn sweep<const ROUGH: bool>(&mut self, rows: &mut [Row], momentum: f64) -> (f64, f64) {
        let (velocities, turning) = (&mut self.velocities[..], self.turning);
        let (mut residual, mut worst) = (0.0, 0.0);
        for index in 0..rows.len() {
            let row = &mut rows[index];
            let change = row.relax::<ROUGH>(velocities, momentum);
            let inverse_mass = row.inverse_masses[0] + row.inverse_masses[1];
            let energy = if ROUGH { change.length_squared() } else { change.x * change.x } * inverse_mass;
            residual += energy;
            worst = if energy * inverse_mass > worst { energy * inverse_mass } else { worst };
            if row.ties_with_next {
                self.waiting.push(change);
                continue;
            }
            row.apply::<ROUGH>(change, velocities, turning);
            if !self.waiting.is_empty() {
                let tied = &rows[index - self.waiting.len()..index];
                tied.iter()
                    .zip(self.waiting.drain(..))
                    .for_each(|(row, it)| row.apply::<ROUGH>(it, velocities, turning));
            }
        }
        (residual, f64::sqrt(worst))
    }
}
