//! The shield game's pieces. They are reflectors and missiles, but they are drawn as what they stand for.

use glam::DVec2;

use crate::draw::{Canvas, Color, Dash, Pen, palette, scenery};
use crate::game::shield::{Player, ShieldState, Team, Timing, Turret, TurretKind};
use crate::geometry::{direction, heading};
use crate::shape::Contour;

pub fn team_color(team: Team) -> Color {
    match team {
        Team::Reflectable => palette::AMBER,
        Team::Piercing => palette::RED,
        Team::Friendly => palette::SKY,
    }
}

/// A body whose core has the shape and colour of its next shot, and swells as that comes. It has `grown` from 0 to 1.
pub fn turret(canvas: &mut Canvas, turret: &Turret, time: f64, player: DVec2, grown: f64) {
    let Contour::Ngon { center, sides, angle, .. } = turret.body.contour_at(turret.body.pose(time)) else { return };
    let (radius, pattern, charge) = (turret.radius * grown, turret.pattern(), turret.charge());
    let (next, bearing) = (pattern[0].0, turret.bearing(center, player));
    let (color, rim) = (team_color(next), rim_color(turret.kind));
    canvas.circle(center, turret.radius * (3.0 - 2.0 * grown), Pen::new(rim.faded(1.0 - grown), 2.0));
    canvas.glow(center, 2.6 * radius, rim.mixed(color, charge).faded(0.2 + 0.3 * charge));
    canvas.ngon(center, radius, Some(sides), angle, Pen::new(palette::BODY.mixed(rim, 0.15), 0.0));
    canvas.ngon(center, radius, Some(sides), angle, Pen::new(rim, 2.2));
    let core = radius * (0.2 + 0.2 * charge);
    canvas.ngon(center, core, (next == Team::Piercing).then_some(3), bearing, Pen::new(color, 0.0));
    for (team, turn) in pattern {
        let ahead = direction(bearing + turn);
        let pen = Pen::new(team_color(team).faded(0.35 + 0.65 * charge), 2.0);
        canvas.line(center + ahead * radius * 1.1, center + ahead * (radius * 1.3 + 1.2 * charge * charge), pen);
    }
    for plate in turret.armour() {
        let pen = Pen::new(palette::RIM.faded(grown), plate.thickness * canvas.camera().zoom);
        scenery::trace(canvas, &plate.contour_at(plate.pose(time)), pen);
    }
    let hits = turret.full_health();
    for hit in (0..hits).filter(|_| hits > 1) {
        let (span, color) = (360.0 / f64::from(hits), if hit < turret.health { palette::TEXT } else { palette::GRID });
        canvas.arc(center, 0.58 * radius, 100.0 + span * f64::from(hit), span - 20.0, Pen::new(color, 3.0));
    }
}

fn rim_color(kind: TurretKind) -> Color {
    match kind {
        TurretKind::Sentry => palette::AMBER,
        TurretKind::Fan => palette::YELLOW,
        TurretKind::Lancer => palette::RED,
        TurretKind::Banker => palette::VIOLET,
        TurretKind::Rover => palette::GREEN,
        TurretKind::Knight => palette::RIM,
        TurretKind::Boss => palette::PINK,
    }
}

pub fn dart(canvas: &mut Canvas, at: DVec2, velocity: DVec2) {
    canvas.ngon(at, 0.48, Some(3), heading(velocity), Pen::new(palette::RED, 0.0));
}

/// The player, and the shield as it is: white while a parry would be perfect, and grey once it would only block.
pub fn player(canvas: &mut Canvas, player: &Player, at: DVec2) {
    let charge = player.shield.charge();
    match player.timing() {
        Some(Timing::Perfect) => raised_shield(canvas, at, Color::WHITE, charge),
        Some(Timing::Good) => raised_shield(canvas, at, palette::SKY, charge),
        Some(Timing::Early) => raised_shield(canvas, at, palette::EDGE, charge),
        None if player.can_raise() => {
            let (color, dash) =
                if player.is_tired() { (palette::EDGE, Dash::Dotted) } else { (palette::SKY, Dash::Dashed) };
            canvas.circle(at, ShieldState::RADIUS, Pen::new(color.faded(0.7), 1.5).dashed(dash));
        }
        None => canvas.arc(at, 2.0 * Player::RADIUS, 90.0, -360.0 * charge, Pen::new(palette::MUTED, 3.0)),
    }
    // Hollow while it cannot be hurt: blinking would trouble some eyes.
    body(canvas, at, if player.invulnerable > 0 { palette::BODY } else { palette::TEXT });
}

/// With `charge` of its time left, from 1 to 0.
pub fn raised_shield(canvas: &mut Canvas, at: DVec2, color: Color, charge: f64) {
    canvas.disc(at, ShieldState::RADIUS, color.faded(0.06 + 0.16 * charge));
    canvas.circle(at, ShieldState::RADIUS, Pen::glow(palette::SKY.faded(0.6 * charge), 0.8 * canvas.camera().zoom));
    canvas.circle(at, ShieldState::RADIUS, Pen::new(color, 1.5 + 3.0 * charge));
}

pub fn body(canvas: &mut Canvas, at: DVec2, fill: Color) {
    canvas.glow(at, 3.0 * Player::RADIUS, palette::SKY.faded(0.4));
    canvas.disc(at, Player::RADIUS, fill);
    canvas.circle(at, Player::RADIUS, Pen::new(palette::SKY, 2.5));
}
