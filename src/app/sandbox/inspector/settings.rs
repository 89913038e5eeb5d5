//! The fields that belong to no item: the scene's own, and a level's goal.

use super::bounce::{exit_fields, pick_material};
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::editor::{Material, unit};
use crate::scene::format::meaning;
use crate::scene::{BoardTable, Edges, ExitRules, Goal, Piece, Settings, TraceMapping};

/// In the default arena's units a second.
const USUAL_TOP_SPEED: f64 = 60.0;

/// Returns a material that was picked for the whole scene, which is more than its settings.
pub(super) fn fields(form: &mut Form<'_>, settings: &mut Settings) -> Option<Material> {
    form.text("Name", meaning("name"), &mut settings.name, "");
    form.paragraph("Description", meaning("description"), &mut settings.description);
    if settings.board.is_none() {
        form.given("Puzzle level", meaning("goal"), &mut settings.goal, Goal::default());
    }
    if settings.goal.is_none() || settings.board.is_some() {
        form.given("Peg board", meaning("board"), &mut settings.board, BoardTable::default());
    }
    if let Some(board) = &mut settings.board {
        form.choice("Mood", meaning("board.mood"), &mut board.mood);
        form.number("Star score", meaning("board.score"), &mut board.score, 0..=u32::MAX);
    } else if let Some(goal) = &mut settings.goal {
        goal_fields(form, goal);
    }
    form.heading("Physics");
    form.pair("Arena", meaning("arena.size"), &mut settings.arena.size, NOT_NEGATIVE);
    form.choice("Edges", meaning("arena.edges"), &mut settings.arena.edges);
    form.slider("Tick rate", meaning("tick_rate"), &mut settings.tick_rate, 5.0..=1000.0);
    form.pair("Gravity", meaning("gravity"), &mut settings.gravity, ANY);
    form.open_slider("Air drag", meaning("drag"), &mut settings.drag, 0.0..=2.0);
    let unit = unit(settings.arena.size);
    form.open_slider("Rolling", meaning("rolling_resistance"), &mut settings.rolling_resistance, 0.0..=5.0 * unit);
    form.switch("Collisions", meaning("missiles_collide"), &mut settings.missiles_collide);
    let tip = "What the missiles, the edges and the plain pieces are made of. With gravity and collisions, elastic \
               missiles make a gas, and the others settle into a heap.";
    let present = Material::of_scene(settings);
    let picked = pick_material(form, tip, present);
    form.fold("Material, in figures", present.is_none() || !settings.missiles_spin, |form| {
        material_fields(form, settings)
    });
    form.fold("Speed and angle", settings.max_speed.is_some() || settings.exit != ExitRules::default(), |form| {
        form.optional("Top speed", meaning("max_speed"), &mut settings.max_speed, USUAL_TOP_SPEED * unit);
        exit_fields(form, &mut settings.exit, "as it bounces", unit);
    });
    form.heading("Showing it");
    form.switch("Counter", meaning("counter"), &mut settings.counter);
    form.given("Log mapping", meaning("trace"), &mut settings.trace, TraceMapping::default());
    if let Some(mapping) = &mut settings.trace {
        form.pair("Log origin", meaning("trace.origin"), &mut mapping.origin, ANY);
        form.number("Log scale", meaning("trace.scale"), &mut mapping.scale, NOT_NEGATIVE);
        form.switch("Flip y", meaning("trace.flip_y"), &mut mapping.flip_y);
    }
    picked
}

/// The sliders cover what is usual; a figure past their ends can be typed.
fn material_fields(form: &mut Form<'_>, settings: &mut Settings) {
    if settings.arena.edges == Edges::Bounce {
        form.open_slider("Edge bounce", meaning("arena.restitution"), &mut settings.edge_restitution, 0.0..=2.0);
        form.open_slider("Edge friction", meaning("arena.friction"), &mut settings.edge_friction, 0.0..=1.0);
    }
    if settings.missiles_collide {
        form.open_slider("Ball bounce", meaning("missile_restitution"), &mut settings.missile_restitution, 0.0..=1.0);
        form.open_slider("Ball friction", meaning("missile_friction"), &mut settings.missile_friction, 0.0..=1.0);
    }
    form.switch("Balls spin", meaning("missiles_spin"), &mut settings.missiles_spin);
}

fn goal_fields(form: &mut Form<'_>, goal: &mut Goal) {
    form.heading("Goal");
    form.keys(goal, &["model", "par", "bounces", "lifetime", "preview"]);
    form.paragraph("Hint", meaning("goal.hint"), &mut goal.hint);

    let mut number = 0;
    goal.pieces.retain_mut(|piece| {
        number += 1;
        form.heading(&format!("Piece {number}"));
        form.within(number, |form| piece_fields(form, piece))
    });
    let tip = "With pieces, the player places reflectors. With none, the player aims the emitters.";
    if form.ui.button("Add a piece").on_hover_text(tip).clicked() {
        goal.pieces.push(goal.pieces.last().cloned().unwrap_or_default());
    }
}

/// Returns whether the piece is still wanted.
fn piece_fields(form: &mut Form<'_>, piece: &mut Piece) -> bool {
    form.keys(piece, &["shape", "size"]);
    form.layers(&mut piece.layers);
    !form.row("", "Take this piece out of the player's stock.", |ui| ui.button("Remove")).clicked()
}
