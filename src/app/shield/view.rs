//! Draws Shield's field.

use glam::DVec2;

use super::scenery::{self, Theme};
use super::{Driver, Shield, figures};
use crate::app::feel::ease_out;
use crate::draw::{Aabb, Canvas, Dash, Pen, moment, palette};
use crate::game::shield::{ARENA, ShieldState, Timing};
use crate::shape::Contour;

/// The seconds that a wave's turrets take to grow in, and for which the walls flush after a lost life.
const ARRIVAL_SECONDS: f64 = 0.5;
const ALARM_SECONDS: f64 = 0.7;
/// In these first waves, a ring closes on the shield with the shot that is coming, from this far away.
const GUIDED_WAVES: u32 = 2;
const GUIDE_REACH: f64 = 4.0;

pub fn draw(shield: &Shield, canvas: &mut Canvas) {
    let (arcade, between) = (&shield.arcade, if shield.pace() > 0.0 { shield.pacer.between() } else { 1.0 });
    let simulation = arcade.timeline().simulation();
    let (world, time) = (simulation.world(), moment(simulation.world(), between));
    let player = arcade.player.previous.lerp(arcade.player.position, between);
    let shots = simulation.missiles().into_iter().filter_map(|shot| {
        Some((arcade.team(shot.id)?, shot.position - shot.velocity * (world.time() - time), shot.velocity))
    });
    let shots: Vec<_> = shots.collect();

    let grown = if shield.feel.calm { 1.0 } else { ease_out(shield.wave_age / ARRIVAL_SECONDS) };
    let mut lights: Vec<_> = shots.iter().map(|&(team, at, _)| (at, figures::team_color(team), 0.8)).collect();
    lights.extend(arcade.turrets.iter().map(|turret| {
        (turret.body.pose(time).origin, figures::rim_color(turret.kind), grown * (0.6 + 0.6 * turret.charge()))
    }));
    lights.extend(
        (!arcade.is_over()).then(|| (player, palette::SKY, if arcade.player.timing().is_some() { 1.6 } else { 0.7 })),
    );
    let theme = Theme::of_wave(arcade.wave, ease_out(shield.wave_age / (3.0 * ARRIVAL_SECONDS)));
    scenery::floor(canvas, theme, &lights, (1.0 - shield.hurt_age / ALARM_SECONDS).max(0.0));
    if let Driver::Rerun(rerun) = &shield.driver {
        let start = -ARENA / 2.0;
        canvas.line(start, start + DVec2::X * ARENA.x * rerun.progress(arcade), Pen::new(palette::AMBER, 4.0));
    }
    for pillar in &arcade.timeline().play().scene.reflectors {
        if let Contour::Circle { center, radius } = pillar.contour() {
            scenery::pillar(canvas, theme, center, radius);
        }
    }
    arcade.turrets.iter().for_each(|turret| figures::turret(canvas, turret, time, arcade.player.position, grown));
    if !arcade.is_over() {
        guides(shield, canvas, player);
        figures::player(canvas, &arcade.player, player, if shield.feel.calm { 0.0 } else { shield.age });
    }
    shield.stage.draw_missiles(canvas, simulation, between);
    shots.into_iter().for_each(|(team, at, velocity)| figures::shot(canvas, team, at, velocity));
    shield.feel.draw(canvas);
}

/// Where the nearest round shot would go, were it parried, and when to parry it.
fn guides(shield: &Shield, canvas: &mut Canvas, player: DVec2) {
    const LENGTH: f64 = 9.0;
    let Some(approach) = shield.arcade.approach() else { return };
    let pen = Pen::new(palette::SKY.faded(0.8), 2.0).dashed(Dash::Dashed);
    let (from, to) = (approach.contact, approach.contact + approach.heading * LENGTH);
    let within = Aabb::centered(DVec2::ZERO, ARENA).clip(from, to).map_or(0.0, |(_, leaves)| leaves);
    canvas.fading_line([(from, 1.0), (from.lerp(to, within), 0.2)], 0.0, pen);
    if shield.awaits_parry() {
        canvas.circle(player, ShieldState::RADIUS, Pen::glow(palette::GOOD.faded(0.6), 24.0));
        canvas.circle(player, ShieldState::RADIUS, Pen::new(palette::GOOD, 5.0));
    } else if shield.arcade.wave <= GUIDED_WAVES && shield.arcade.player.can_raise() {
        let color = if approach.timing == Timing::Early { palette::AMBER.faded(0.5) } else { palette::TEXT };
        let pen = Pen::new(color.faded((1.0 - approach.distance / GUIDE_REACH).max(0.0)), 2.0);
        canvas.circle(player, ShieldState::RADIUS + approach.distance, pen);
    }
}
