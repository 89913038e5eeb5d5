//! The game's ball, which decides what the scene's physics are and what each surface does.

use glam::DVec2;

use super::collision::{Filter, Material, Surface};
use super::object::Object;
use super::project::Project;
use crate::diagnostic::Diagnostic;
use crate::import::level::{Caveat, Traits};
use crate::import::mapping::tidy;
use crate::scene::Scene;

/// What Godot keeps for each ball, and carom for the scene as a whole or for each reflector.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ball {
    /// `None` if a script moves it, and so bounces it.
    material: Option<Material>,
    filter: Filter,
    /// In pixels a second squared, with any constant force.
    gravity: DVec2,
    drag: f64,
    spins: bool,
}

/// What a rigid body may have that a missile cannot.
const UNCARRIED: [(&[&str], &str); 5] = [
    (&["applied_torque", "constant_torque"], "its constant torque is ignored"),
    (&["inertia"], "its own inertia is ignored: a missile turns as an even disc"),
    (&["center_of_mass"], "its own centre of mass is ignored"),
    (
        &["custom_integrator"],
        "a script integrates its forces, so its gravity and damping are unknown, and taken as none",
    ),
    (&["sleeping", "freeze"], "it starts asleep or frozen, and a missile starts at once"),
];

impl Ball {
    /// The ball that `body` is, how it starts, and what of it cannot be carried over.
    pub fn of(body: &Object, project: &mut Project<'_>) -> Result<(Self, Traits, Vec<Caveat>), Diagnostic> {
        let mut ball =
            Self { material: None, filter: Filter::of(body, "")?, gravity: DVec2::ZERO, drag: 0.0, spins: true };
        // Godot 3's modes are rigid, static, character, which cannot turn, and kinematic.
        let (is_godot_3, mode) = (body.is_godot_3(), body.number("mode", 0.0)?);
        if body.class != "RigidBody2D" || is_godot_3 && mode == 3.0 {
            let caveat = "a script moves it, so its velocity, gravity and bounce are unknown: it starts at rest, \
                          falls nowhere and bounces elastically";
            return Ok((ball, Traits::Ball { velocity: DVec2::ZERO, mass: 1.0, spin: 0.0 }, vec![caveat.into()]));
        }
        let uncarried = UNCARRIED.iter().filter(|(keys, _)| keys.iter().any(|key| body.has(key)));
        let mut caveats: Vec<Caveat> = uncarried.map(|&(_, caveat)| caveat.into()).collect();
        let (material, mass) =
            (Material::on(body, project, &mut caveats)?.unwrap_or_default(), body.number("mass", 1.0)?);
        ball.material = Some(material);
        ball.spins = if is_godot_3 { mode != 2.0 } else { !body.flag("lock_rotation", false)? };
        let spin = if ball.spins { body.number("angular_velocity", 0.0)?.to_degrees() } else { 0.0 };
        if !body.has("custom_integrator") {
            let force = body.vector(if is_godot_3 { "applied_force" } else { "constant_force" }, DVec2::ZERO)?;
            ball.gravity = project.gravity()? * body.number("gravity_scale", 1.0)? + force / mass;
            ball.drag = damping(body, "linear_damp", project.damping("linear", 0.1)?)?;
            let may_turn = ball.spins && (spin != 0.0 || material.friction != 0.0);
            if may_turn && damping(body, "angular_damp", project.damping("angular", 1.0)?)? != ball.drag {
                caveats.push("its spin decays at the rate of its linear damping, not of its angular damping".into());
            }
        }
        if ball.drag < 0.0 {
            ball.drag = 0.0;
            caveats.push("its damping is negative, and is taken as none".into());
        }
        Ok((ball, Traits::Ball { velocity: body.vector("linear_velocity", DVec2::ZERO)?, mass, spin }, caveats))
    }

    /// Gives a scene its physics, in pixels. `has_others` says that there may be several balls.
    pub fn apply(self, settings: &mut Scene, has_others: bool) {
        (settings.gravity, settings.drag, settings.missiles_spin) = (self.gravity, self.drag, self.spins);
        if let Some(material) = self.material.filter(|_| has_others && self.filter.meets(self.filter)) {
            settings.missiles_collide = true;
            (settings.missile_restitution, settings.missile_friction) = material.against(material);
        }
    }

    /// Whether the gravity and damping of an area with this filter would act on it.
    pub fn feels(self, area: Filter) -> bool {
        self.material.is_some() && area.meets(self.filter)
    }
}

/// A reflector that treats missiles as `surface` treats the ball. With no ball it has its own material, or is elastic.
pub(super) fn solid(surface: Surface, ball: Option<Ball>, pivot: Option<DVec2>) -> Traits {
    let (restitution, friction) = match (surface.material, ball.map(|ball| ball.material)) {
        (own, Some(Some(of_ball))) => own.unwrap_or_default().against(of_ball),
        (Some(own), None) => (own.bounce.clamp(0.0, 1.0), own.friction.abs()),
        (None, None) | (_, Some(None)) => (1.0, 0.0),
    };
    let any_ball = Filter { layer: u32::MAX, mask: u32::MAX, ..surface.filter };
    let is_missed = !ball.map_or(any_ball, |ball| ball.filter).meets(surface.filter);
    Traits::Solid { restitution, friction, is_missed, pivot }
}

/// A body's damping of one kind, a second. In Godot 3 its own replaces the project's, and in 4 it adds, by default.
fn damping(body: &Object, key: &str, of_project: f64) -> Result<f64, Diagnostic> {
    if body.is_godot_3() {
        return Ok(Some(body.number(key, -1.0)?).filter(|&own| own >= 0.0).unwrap_or(of_project));
    }
    let sum = body.number(key, 0.0)? + if body.has(&format!("{key}_mode")) { 0.0 } else { of_project };
    Ok(tidy(sum))
}
