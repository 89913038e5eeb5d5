//! Draws the shield game. Its pieces are reflectors, but they are drawn as what they stand for.

use glam::DVec2;

use super::{Phase, Shield};
use crate::app::feel::ease_out;
use crate::draw::palette::{self, LayerColors};
use crate::draw::{Canvas, Color, Dash, Pen, scenery};
use crate::game::shield::{Arcade, Player, ShieldState, Team, Turret, TurretKind};
use crate::geometry::{direction, heading};
use crate::shape::Contour;

/// The seconds for which a wave's name shows, and that its turrets take to grow in.
const BANNER_SECONDS: f64 = 2.6;
const ARRIVAL_SECONDS: f64 = 0.5;

pub fn draw(shield: &mut Shield, canvas: &mut Canvas) {
    let (arcade, between) = (&shield.arcade, shield.pacer.between());
    let simulation = arcade.timeline().simulation();
    let world = simulation.world();
    let behind = (1.0 - between) * world.dt();
    let time = (world.time() - behind).max(0.0);

    shield.stage.draw_floor(canvas, simulation, between);
    for pillar in &arcade.timeline().play().scene.reflectors {
        scenery::reflector(canvas, pillar, time, &LayerColors::of(world.scene()), 0.0);
    }
    let grown = if shield.feel.calm { 1.0 } else { ease_out(shield.wave_age / ARRIVAL_SECONDS) };
    arcade.turrets.iter().for_each(|each| turret(canvas, each, time, arcade.player.position, grown));
    if !arcade.is_over() {
        parry_guide(canvas, arcade);
        player(canvas, &arcade.player, between);
    }
    shield.stage.draw_missiles(canvas, simulation, between);
    simulation.each_missile(|missile| {
        if arcade.team(missile.id) == Some(Team::Piercing) {
            let at = missile.position - missile.velocity * behind;
            canvas.ngon(at, 2.4 * missile.radius, Some(3), heading(missile.velocity), Pen::new(palette::RED, 0.0));
        }
    });
    shield.feel.draw(canvas);
    if shield.phase == Phase::Playing && shield.wave_age < BANNER_SECONDS {
        banner(canvas, arcade, ease_out(1.0 - shield.wave_age / BANNER_SECONDS));
    }
}

fn side_color(team: Team) -> Color {
    match team {
        Team::Reflectable => palette::AMBER,
        Team::Piercing => palette::RED,
        Team::Friendly => palette::SKY,
    }
}

/// A body whose core has the shape and colour of its next shot, and swells as that comes.
fn turret(canvas: &mut Canvas, turret: &Turret, time: f64, player: DVec2, grown: f64) {
    let Contour::Ngon { center, sides, angle, .. } = turret.body.contour_at(turret.body.pose(time)) else { return };
    let (radius, pattern, charge) = (turret.radius * grown, turret.pattern(), turret.charge());
    let (next, bearing) = (pattern[0].0, turret.bearing(center, player));
    let color = side_color(next);
    canvas.glow(center, 2.4 * radius, color.faded(0.14 + 0.3 * charge));
    canvas.ngon(center, radius, Some(sides), angle, Pen::new(palette::BODY, 0.0));
    canvas.ngon(center, radius, Some(sides), angle, Pen::new(color, 2.2));
    let core = radius * (0.2 + 0.2 * charge);
    canvas.ngon(center, core, (next == Team::Piercing).then_some(3), bearing, Pen::new(color, 0.0));
    for (team, turn) in pattern {
        let ahead = direction(bearing + turn);
        let pen = Pen::new(side_color(team).faded(0.35 + 0.65 * charge), 2.0);
        canvas.line(center + ahead * radius * 1.1, center + ahead * (radius * 1.3 + 1.2 * charge * charge), pen);
    }
    for plate in turret.armour() {
        scenery::trace(
            canvas,
            &plate.contour_at(plate.pose(time)),
            Pen::new(palette::RIM.faded(grown), plate.thickness * canvas.camera().zoom),
        );
    }
    if turret.health > 1 {
        for pip in 0..turret.health {
            let around = 90.0 + 360.0 * f64::from(pip) / f64::from(turret.health);
            canvas.disc(center + direction(around) * radius * 0.62, 0.1, palette::TEXT.faded(grown));
        }
    }
}

fn player(canvas: &mut Canvas, player: &Player, between: f64) {
    let (at, charge) = (player.previous.lerp(player.position, between), player.shield.charge());
    let ring = Pen::new(palette::SKY, 1.5);
    match player.shield {
        ShieldState::Ready => canvas.circle(at, ShieldState::RADIUS, ring.faded(0.45).dashed(Dash::Dashed)),
        ShieldState::Cooling { .. } => {
            canvas.arc(at, 2.0 * Player::RADIUS, 90.0, -360.0 * charge, Pen::new(palette::MUTED, 3.0))
        }
        ShieldState::Raised { .. } => {
            let color = if player.shield.is_fresh() { Color::WHITE } else { palette::SKY };
            canvas.disc(at, ShieldState::RADIUS, color.faded(0.06 + 0.16 * charge));
            canvas.circle(at, ShieldState::RADIUS, Pen::glow(palette::SKY.faded(0.6), 28.0));
            canvas.circle(at, ShieldState::RADIUS, Pen::new(color, 1.5 + 3.0 * charge));
        }
    }
    // Hollow while it cannot be hurt: blinking would trouble some eyes.
    canvas.glow(at, 3.0 * Player::RADIUS, palette::SKY.faded(0.4));
    canvas.disc(at, Player::RADIUS, if player.invulnerable > 0 { palette::BODY } else { palette::TEXT });
    canvas.circle(at, Player::RADIUS, ring.with_width(2.5));
}

/// Where the nearest round shot would go, were it parried.
fn parry_guide(canvas: &mut Canvas, arcade: &Arcade) {
    const LENGTH: f64 = 9.0;
    if let Some((contact, heading)) = arcade.next_parry() {
        let pen = Pen::new(palette::SKY.faded(0.8), 2.0).dashed(Dash::Dashed);
        canvas.fading_line([(contact, 1.0), (contact + heading * LENGTH, 0.2)], 0.0, pen);
    }
}

fn banner(canvas: &mut Canvas, arcade: &Arcade, opacity: f64) {
    let advice = arcade.newcomer().map_or("", |kind| match kind {
        TurretKind::Sentry => "Stand still, and a parried shot goes straight back.",
        TurretKind::Fan => "Fans take two hits.",
        TurretKind::Lancer => "Dodge the darts.",
        TurretKind::Banker => "This one banks its shots. So can you.",
        TurretKind::Rover => "Step aside a little, to lead a moving target.",
        TurretKind::Knight => "Armour faces the middle. Get round it.",
        TurretKind::Boss => "Beat it to earn a life.",
    });
    canvas.text(format!("Wave {}", arcade.wave), DVec2::new(0.0, -2.6), 34.0, palette::TEXT.faded(opacity));
    canvas.text(advice, DVec2::new(0.0, -2.6 - canvas.camera().units(32.0)), 17.0, palette::MUTED.faded(opacity));
}
