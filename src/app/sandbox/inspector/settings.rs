//! The fields that belong to no item: the scene's own, and a level's goal.

use super::item::material_fields;
use crate::app::sandbox::form::{ANY, Form, NOT_NEGATIVE};
use crate::scene::{BoardTable, Edges, Goal, Physics, Piece, Settings, TraceMapping};

pub(super) fn fields(form: &mut Form<'_>, settings: &mut Settings) {
    form.text("Name", "The scene's title.", &mut settings.name, "");
    form.paragraph("Description", "A sentence on what to watch.", &mut settings.description);
    if settings.board.is_none() {
        let tip = "Give the scene a goal. The player must then hit its targets.";
        form.given("Puzzle level", tip, &mut settings.goal, Goal::default());
    }
    if settings.goal.is_none() || settings.board.is_some() {
        let tip = "Play it as a board of Cascade. The palette then has its pegs.";
        form.given("Peg board", tip, &mut settings.board, BoardTable::default());
    }
    if let Some(board) = &mut settings.board {
        form.choice("Mood", "The colours of its sky and its plain pegs.", &mut board.mood);
        form.number("Star score", "The score that earns a star.", &mut board.score, 0..=u32::MAX);
    } else if let Some(goal) = &mut settings.goal {
        goal_fields(form, goal);
    }
    form.heading("Physics");
    form.pair("Arena", "Full width and height.", &mut settings.arena.size, NOT_NEGATIVE);
    form.choice("Edges", "Open edges remove the missiles that leave.", &mut settings.arena.edges);
    if settings.arena.edges == Edges::Bounce {
        form.within("edges", |form| {
            material_fields(form, &mut settings.edge_restitution, &mut settings.edge_friction, 2.0)
        });
    }
    let tip = "Ticks a second. The fewer there are, the further the trigger rule strays.";
    form.slider("Tick rate", tip, &mut settings.tick_rate, 5.0..=1000.0);
    form.pair("Gravity", "The acceleration of missiles. Try 0 and -10.", &mut settings.gravity, ANY);
    form.switch("Collisions", "Missiles bounce off one another, by mass.", &mut settings.missiles_collide);
    if settings.missiles_collide {
        form.within("missiles", |form| {
            material_fields(form, &mut settings.missile_restitution, &mut settings.missile_friction, 1.0)
        });
    }
    form.heading("Showing it");
    form.switch("Counter", "Show the total of bounces and collisions.", &mut settings.counter);
    form.given(
        "Best model",
        "Open this scene under the model that shows it best.",
        &mut settings.best_model,
        Physics::Swept,
    );
    if let Some(model) = &mut settings.best_model {
        form.choice("Opens under", "With all, the other models fly as ghosts.", model);
    }
    form.given(
        "Log mapping",
        "Say how the coordinates in a game's log line up with this scene.",
        &mut settings.trace,
        TraceMapping::default(),
    );
    if let Some(mapping) = &mut settings.trace {
        form.pair("Log origin", "The arena's centre, in the log's coordinates.", &mut mapping.origin, ANY);
        form.number("Log scale", "The scene's units in one of the log's.", &mut mapping.scale, NOT_NEGATIVE);
        form.switch("Flip y", "The log's y points down.", &mut mapping.flip_y);
    }
}

fn goal_fields(form: &mut Form<'_>, goal: &mut Goal) {
    form.heading("Goal");
    form.choice("Model", "The physics that it is played under.", &mut goal.model);
    form.number("Par", "The shots or pieces that a good solution needs.", &mut goal.par, 1..=u32::MAX);
    form.number("Bounces", "The bounces that a missile survives.", &mut goal.bounces, 0..=u32::MAX);
    form.number("Lifetime", "Seconds until a missile is spent.", &mut goal.lifetime, NOT_NEGATIVE);
    form.number("Preview", "The length of path shown before a shot.", &mut goal.preview, NOT_NEGATIVE);
    form.paragraph("Hint", "What a player who is stuck is told.", &mut goal.hint);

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
    form.choice("Shape", "Its outline.", &mut piece.shape);
    form.number("Size", "A wall's length or a circle's diameter.", &mut piece.size, NOT_NEGATIVE);
    form.layers(&mut piece.layers);
    !form.row("", "Take this piece out of the player's stock.", |ui| ui.button("Remove")).clicked()
}
