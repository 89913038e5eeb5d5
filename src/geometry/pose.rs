//! Where a rigid thing stands.

use glam::DVec2;

/// A place and a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub origin: DVec2,
    /// Where the turn takes +x.
    pub axis: DVec2,
}

impl Pose {
    #[inline]
    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.origin + self.axis.rotate(local)
    }

    pub fn to_local(self, world: DVec2) -> DVec2 {
        self.unturn(world - self.origin)
    }

    /// A world direction as the thing itself sees it.
    pub fn unturn(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }
}
