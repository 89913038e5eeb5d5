//! Materials by name: a restitution and a friction that go together.

use crate::scene::{Reflector, Scene, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    /// What everything is made of until it is given another: it loses nothing, so a crowd stays a gas.
    pub const ELASTIC: Self = Self { restitution: 1.0, friction: 0.0 };

    pub const STEEL: Self = Self { restitution: 0.6, friction: 0.15 };

    pub const NAMED: [(&'static str, Self); 5] = [
        ("elastic", Self::ELASTIC),
        ("steel", Self::STEEL),
        ("rubber", Self { restitution: 0.8, friction: 0.9 }),
        ("sand", Self { restitution: 0.1, friction: 0.6 }),
        ("ice", Self { restitution: 0.3, friction: 0.02 }),
    ];

    pub fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, named)| *named == self).map(|&(name, _)| name)
    }

    pub fn of(reflector: &Reflector) -> Self {
        Self { restitution: reflector.restitution, friction: reflector.friction }
    }

    /// The material of a scene's edges and of its missiles, if that is the same named one.
    pub fn of_scene(settings: &Settings) -> Option<Self> {
        let edges = Self { restitution: settings.edge_restitution, friction: settings.edge_friction };
        let missiles = Self { restitution: settings.missile_restitution, friction: settings.missile_friction };
        (edges == missiles && edges.name().is_some()).then_some(edges)
    }

    /// What a plain piece that is placed in `scene` is made of.
    pub fn for_new_pieces(scene: &Scene) -> Self {
        Self::of_scene(&scene.settings()).unwrap_or(Self::ELASTIC)
    }

    /// `reflector` made of this, if it is a plain one that is made of `old`. A bumper stays what it is.
    pub fn in_place_of(self, old: Self, reflector: Reflector) -> Reflector {
        let Self { restitution, friction } = self;
        let is_plain = Self::of(&reflector) == old && reflector.kick == 0.0;
        if is_plain { Reflector { restitution, friction, ..reflector } } else { reflector }
    }

    /// `settings` with edges and missiles made of this.
    pub fn throughout(self, mut settings: Settings) -> Settings {
        (settings.edge_restitution, settings.missile_restitution) = (self.restitution, self.restitution);
        (settings.edge_friction, settings.missile_friction) = (self.friction, self.friction);
        settings
    }
}
