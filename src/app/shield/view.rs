//! Draws the shield game's field, and the words over it.

use glam::DVec2;

use super::{Driver, Phase, Shield, figures};
use crate::app::feel::ease_out;
use crate::draw::palette::{self, LayerColors};
use crate::draw::{Canvas, Dash, Pen, moment, scenery};
use crate::game::shield::{ARENA, ShieldState, Team, Timing, TurretKind};

/// The seconds for which a wave's name shows, and that its turrets take to grow in.
const BANNER_SECONDS: f64 = 3.5;
const ARRIVAL_SECONDS: f64 = 0.5;
/// In these first waves, a ring closes on the shield with the shot that is coming, from this far away.
const GUIDED_WAVES: u32 = 2;
const GUIDE_REACH: f64 = 4.0;

pub fn draw(shield: &mut Shield) -> Canvas {
    let mut canvas = Canvas::new(shield.feel.shaken(shield.layout.camera()));
    field(shield, &mut canvas);
    let mut canvas = shield.layout.stand(canvas);
    shield.feel.draw(&mut canvas);
    if let Some((title, advice, opacity)) = caption(shield) {
        // Clear of the player, who is most often in the middle.
        let side = if shield.layout.turn(shield.arcade.player.position).y < -1.5 { 1.0 } else { -1.0 };
        let (middle, line) = (DVec2::Y * side * (2.0 + canvas.camera().units(44.0)), canvas.camera().units(16.0));
        let size = if shield.layout.device.is_compact { 15.0 } else { 18.0 };
        canvas.text(title, middle + DVec2::Y * line, 32.0, palette::TEXT.faded(opacity));
        canvas.text(advice, middle - DVec2::Y * line, size, palette::RIM.faded(opacity));
    }
    canvas
}

fn field(shield: &mut Shield, canvas: &mut Canvas) {
    let (arcade, between) = (&shield.arcade, if shield.pace() > 0.0 { shield.pacer.between() } else { 1.0 });
    let simulation = arcade.timeline().simulation();
    let (world, time) = (simulation.world(), moment(simulation.world(), between));

    shield.stage.draw_floor(canvas, simulation, between);
    if let Driver::Rerun { rerun, .. } = &shield.driver {
        let start = -ARENA / 2.0;
        canvas.line(start, start + DVec2::X * ARENA.x * rerun.progress(arcade), Pen::new(palette::AMBER, 3.0));
    }
    for pillar in &arcade.timeline().play().scene.reflectors {
        scenery::reflector(canvas, pillar, time, &LayerColors::of(world.scene()), 0.0);
    }
    let grown = if shield.feel.calm { 1.0 } else { ease_out(shield.wave_age / ARRIVAL_SECONDS) };
    arcade.turrets.iter().for_each(|turret| figures::turret(canvas, turret, time, arcade.player.position, grown));
    if !arcade.is_over() {
        let at = arcade.player.previous.lerp(arcade.player.position, between);
        guides(shield, canvas, at);
        figures::player(canvas, &arcade.player, at);
    }
    shield.stage.draw_missiles(canvas, simulation, between);
    simulation.each_missile(|missile| {
        if arcade.team(missile.id) == Some(Team::Piercing) {
            figures::dart(canvas, missile.position - missile.velocity * (world.time() - time), missile.velocity);
        }
    });
}

/// Where the nearest round shot would go, were it parried, and when to parry it.
fn guides(shield: &Shield, canvas: &mut Canvas, player: DVec2) {
    const LENGTH: f64 = 9.0;
    let Some(approach) = shield.arcade.approach() else { return };
    let pen = Pen::new(palette::SKY.faded(0.8), 2.0).dashed(Dash::Dashed);
    canvas.fading_line([(approach.contact, 1.0), (approach.contact + approach.heading * LENGTH, 0.2)], 0.0, pen);
    if shield.awaits_parry() {
        canvas.circle(player, ShieldState::RADIUS, Pen::glow(palette::GOOD.faded(0.6), 24.0));
        canvas.circle(player, ShieldState::RADIUS, Pen::new(palette::GOOD, 5.0));
    } else if shield.arcade.wave <= GUIDED_WAVES && shield.arcade.player.can_raise() {
        let color = if approach.timing == Timing::Early { palette::AMBER.faded(0.5) } else { palette::TEXT };
        let pen = Pen::new(color.faded((1.0 - approach.distance / GUIDE_REACH).max(0.0)), 2.0);
        canvas.circle(player, ShieldState::RADIUS + approach.distance, pen);
    }
}

/// A title, a line of advice, and how opaque they are.
fn caption(shield: &Shield) -> Option<(String, String, f64)> {
    let (arcade, device) = (&shield.arcade, shield.layout.device);
    let steady = |title: &str, advice: &str| Some((title.into(), advice.into(), 1.0));
    match shield.phase {
        Phase::Over(_) if shield.is_watching() => {
            steady(&format!("{} points", arcade.score.points), &format!("Wave {} · seed {}", arcade.wave, arcade.seed))
        }
        Phase::Over(_) => None,
        Phase::Paused => steady("Paused", &format!("Seed {}", arcade.seed)),
        _ if shield.awaits_parry() => steady("Now!", device.say("Press Space", "Tap anywhere")),
        _ if arcade.wave == 1 && arcade.is_in_cover() && !shield.is_watching() => {
            steady("Step out", device.say("Arrows or WASD move you past the pillar.", "Drag to move past the pillar."))
        }
        _ if shield.wave_age < BANNER_SECONDS => {
            let advice = arcade.newcomer().filter(|_| !shield.is_watching()).map_or("", |kind| match kind {
                TurretKind::Sentry => {
                    device.say("Press Space as a shot reaches your ring.", "Tap as a shot reaches your ring.")
                }
                TurretKind::Fan => "Fans take two hits. Parry late for double points.",
                TurretKind::Lancer => "Red darts pierce the shield. Dodge them.",
                TurretKind::Banker => "This one banks its shots. So can you.",
                TurretKind::Rover => "Step aside a little, to lead a moving target.",
                TurretKind::Knight => "Armour faces the middle. Get round it.",
                TurretKind::Boss => "Beat the boss to earn a life.",
            });
            Some((format!("Wave {}", arcade.wave), advice.into(), ease_out(1.0 - shield.wave_age / BANNER_SECONDS)))
        }
        _ => None,
    }
}
