//! How much of a tick a model may make before it hands back, so that a window lives through a heavy one.

/// Work, in units of about one test of a pair of missiles: 10 ns. Where a tick is cut changes no bit of its outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    left: u64,
    has_cut: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self::UNLIMITED
    }
}

impl Budget {
    pub const UNLIMITED: Self = Self::of(u64::MAX);
    /// A frame or two.
    pub const PART: Self = Self::of(3_000_000);
    /// For what is worked out afresh in every frame.
    pub const GLANCE: Self = Self::of(200_000);

    /// The work of a bounce off a plain disc, or any step as simple.
    pub const PLAIN_STEP: u64 = 16;
    /// That of any other contact, or of one held missile in a heap's step.
    pub const CONTACT: u64 = 64;

    pub const fn of(work: u64) -> Self {
        Self { left: work, has_cut: false }
    }

    #[inline(always)]
    pub fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }

    /// For a model that has more to do. If this says so it must return, and is called again for the same tick.
    #[inline(always)]
    pub fn cuts(&mut self) -> bool {
        if self.left == 0 {
            self.has_cut = true;
            return true;
        }
        false
    }

    /// Leaves the tick unfinished, whatever is left.
    pub fn cut(&mut self) {
        *self = Self { left: 0, has_cut: true };
    }

    /// Whether the model left the tick unfinished.
    pub fn has_cut(self) -> bool {
        self.has_cut
    }

    /// What each of so many threads' shares gets.
    pub fn shared_by(self, count: usize) -> Self {
        Self::of(self.left.div_ceil(count as u64))
    }

    /// Takes in what a share did, which began with `given`. If that was cut, so is this.
    pub fn settle(&mut self, given: Self, share: Self) {
        if share.has_cut {
            *self = share;
        }
        self.spend(given.left - share.left);
    }
}
