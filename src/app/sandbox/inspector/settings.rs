//! The fields that belong to no item: the scene's own, and a level's goal.

use super::item::material_fields;
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::scene::format::meaning;
use crate::scene::{BoardTable, Edges, Goal, Piece, Settings, TraceMapping};

pub(super) fn fields(form: &mut Form<'_>, settings: &mut Settings) {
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
    if settings.arena.edges == Edges::Bounce {
        form.within("edges", |form| {
            material_fields(form, "arena.", &mut settings.edge_restitution, &mut settings.edge_friction, 2.0)
        });
    }
    form.slider("Tick rate", meaning("tick_rate"), &mut settings.tick_rate, 5.0..=1000.0);
    form.pair("Gravity", meaning("gravity"), &mut settings.gravity, ANY);
    form.switch("Collisions", meaning("missiles_collide"), &mut settings.missiles_collide);
    if settings.missiles_collide {
        form.within("missiles", |form| {
            material_fields(form, "missile_", &mut settings.missile_restitution, &mut settings.missile_friction, 1.0)
        });
    }
    form.heading("Showing it");
    form.switch("Counter", meaning("counter"), &mut settings.counter);
    form.given("Log mapping", meaning("trace"), &mut settings.trace, TraceMapping::default());
    if let Some(mapping) = &mut settings.trace {
        form.pair("Log origin", meaning("trace.origin"), &mut mapping.origin, ANY);
        form.number("Log scale", meaning("trace.scale"), &mut mapping.scale, NOT_NEGATIVE);
        form.switch("Flip y", meaning("trace.flip_y"), &mut mapping.flip_y);
    }
}

fn goal_fields(form: &mut Form<'_>, goal: &mut Goal) {
    form.heading("Goal");
    form.choice("Model", meaning("goal.model"), &mut goal.model);
    form.number("Par", meaning("goal.par"), &mut goal.par, 1..=u32::MAX);
    form.number("Bounces", meaning("goal.bounces"), &mut goal.bounces, 0..=u32::MAX);
    form.number("Lifetime", meaning("goal.lifetime"), &mut goal.lifetime, NOT_NEGATIVE);
    form.number("Preview", meaning("goal.preview"), &mut goal.preview, NOT_NEGATIVE);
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
    form.choice("Shape", meaning("goal.piece.shape"), &mut piece.shape);
    form.number("Size", meaning("goal.piece.size"), &mut piece.size, NOT_NEGATIVE);
    form.layers(&mut piece.layers);
    !form.row("", "Take this piece out of the player's stock.", |ui| ui.button("Remove")).clicked()
}
