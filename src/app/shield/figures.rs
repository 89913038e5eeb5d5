//! The shield game's pieces. They are reflectors and missiles, but they are drawn as what they stand for.

use glam::DVec2;

use super::scenery::{SHADOW, SHADOW_OFFSET};
use crate::draw::{Canvas, Color, Pen, palette, scenery};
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
    canvas.ngon(center + SHADOW_OFFSET * radius, 1.12 * radius, Some(sides), angle, Pen::new(SHADOW, 0.0));
    let corner = |nth: u32| direction(angle + 360.0 * f64::from(nth) / f64::from(sides)) * radius;
    for (one, other) in (0..sides).map(|nth| (corner(nth), corner(nth + 1))) {
        // Each facet is as bright as it faces the light, which is where the shadow is not.
        let light = 0.5 - 0.5 * (one + other).normalize_or_zero().dot(SHADOW_OFFSET.normalize());
        canvas.fill([center, center + one, center + other], palette::BACKDROP.mixed(rim, 0.35 + 0.6 * light));
    }
    canvas.ngon(center, radius, Some(sides), angle, Pen::new(rim.mixed(Color::WHITE, 0.4), 1.5));
    let (ahead, side) = (direction(bearing) * radius, direction(bearing).perp() * 0.17 * radius);
    let muzzle = center + ahead * (1.15 - 0.2 * charge);
    let barrel = [center + side, center - side, muzzle - 0.8 * side, muzzle + 0.8 * side];
    canvas.fill(barrel, palette::BODY);
    canvas.outline(barrel, Pen::new(rim, 1.5));
    canvas.disc(center, 0.44 * radius, palette::PANEL);
    let core = radius * (0.18 + 0.16 * charge);
    canvas.glow(center, 3.0 * core, color.faded(0.5 + 0.4 * charge));
    canvas.ngon(
        center,
        core,
        (next == Team::Piercing).then_some(3),
        bearing,
        Pen::new(color.mixed(Color::WHITE, 0.5 * charge), 0.0),
    );
    for (team, turn) in pattern {
        let (ahead, pen) = (direction(bearing + turn), Pen::new(team_color(team).faded(charge), 2.5));
        canvas.fading_line(
            [(center + ahead * radius * 1.2, 1.0), (center + ahead * (radius * 1.3 + 2.0 * charge), 0.0)],
            0.0,
            pen,
        );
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

pub fn rim_color(kind: TurretKind) -> Color {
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

/// The head of a round shot, or of a dart.
pub fn shot(canvas: &mut Canvas, team: Team, at: DVec2, velocity: DVec2) {
    let (color, ahead) = (team_color(team), direction(heading(velocity)));
    canvas.glow(at, 1.1, color.faded(0.6));
    if team == Team::Piercing {
        let corners = [[0.55, 0.0], [-0.35, 0.34], [-0.15, 0.0], [-0.35, -0.34]].map(|it| at + ahead.rotate(it.into()));
        canvas.fill(corners, color);
        canvas.outline(corners, Pen::new(color.mixed(Color::WHITE, 0.6), 1.2));
    } else {
        canvas.disc(at, 0.27, color);
        canvas.disc(at, 0.16, Color::WHITE);
    }
}

/// The player, and the shield as it is: white while a parry would be perfect, and grey once it would only block.
/// While it is ready, its ring turns with `seconds`.
pub fn player(canvas: &mut Canvas, player: &Player, at: DVec2, seconds: f64) {
    const SEGMENTS: u8 = 6;
    let (charge, stride) = (player.shield.charge(), player.position - player.previous);
    canvas.fading_line(
        [(at, 1.0), (at - 9.0 * stride, 0.0)],
        0.0,
        Pen::glow(palette::SKY.faded(0.7), canvas.camera().zoom),
    );
    match player.timing() {
        Some(Timing::Perfect) => raised_shield(canvas, at, Color::WHITE, charge),
        Some(Timing::Good) => raised_shield(canvas, at, palette::SKY, charge),
        Some(Timing::Early) => raised_shield(canvas, at, palette::EDGE, charge),
        None if player.can_raise() => {
            let pen = if player.is_tired() { Pen::new(palette::EDGE, 1.5) } else { Pen::new(palette::SKY, 2.5) };
            let span = 360.0 / f64::from(SEGMENTS);
            canvas.disc(at, ShieldState::RADIUS, pen.color.faded(0.07));
            for start in (0..SEGMENTS).map(|nth| span * f64::from(nth) + 25.0 * seconds) {
                canvas.arc(at, ShieldState::RADIUS, start, 0.75 * span, pen);
            }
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
    canvas.disc(at + SHADOW_OFFSET * Player::RADIUS, 1.3 * Player::RADIUS, SHADOW);
    canvas.glow(at, 3.6 * Player::RADIUS, palette::SKY.faded(0.55));
    canvas.disc(at, 1.1 * Player::RADIUS, palette::SKY);
    canvas.disc(at + DVec2::Y * 0.1 * Player::RADIUS, 0.8 * Player::RADIUS, fill);
}
