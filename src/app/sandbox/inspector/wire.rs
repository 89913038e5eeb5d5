//! The fields of a control or a reaction, and the lists that lead to them.

use std::collections::BTreeMap;

use egui::{Button, RichText, Ui, vec2};

use crate::app::sandbox::Sandbox;
use crate::app::sandbox::command::Command;
use crate::app::sandbox::form::{Form, NOT_NEGATIVE, muted};
use crate::app::sandbox::tool::Tool;
use crate::app::style::color32;
use crate::draw::palette;
use crate::editor::{ANY_NAME, End, Sort, Wire, unit};
use crate::scene::format::meaning;
use crate::scene::{Choice, Hue, Item, Keys, PlayTable, Scene, When};
use crate::workbench::ItemId;

/// A list of more names than this is harder to use than the field beside it.
const MAX_SUGGESTIONS: usize = 200;

impl Sandbox {
    pub(super) fn wire_fields(&mut self, ui: &mut Ui, index: usize, old: &Wire) {
        let (scene, mut wire) = (self.bench.scene_to_edit(), old.clone());
        ui.push_id(("wire", index), |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            fields(&mut Form { ui }, &mut wire, scene);
            // Below the fields, so that no change of wording moves one from under the pointer.
            ui.add_space(2.0);
            ui.label(muted(old.sentence()).size(12.5));
            old.problem(scene).into_iter().for_each(|problem| _ = ui.colored_label(color32(palette::BAD), problem));
        });
        wire.settle(old, scene);
        if wire != *old {
            self.send(|bench| bench.replace_wire(index, Some(wire)));
        }
    }

    pub(super) fn wires_of_item(&mut self, ui: &mut Ui, id: ItemId) {
        let at = self.bench.index_to_edit(id);
        self.wire_list(ui, |wire, scene| wire.touches(scene, |other| Some(other) == at));
    }

    pub(super) fn wiring_buttons(&mut self, ui: &mut Ui, id: ItemId, item: &Item) {
        ui.horizontal(|ui| {
            let tip = "Make something happen at this piece. The Wire tool joins it to another.";
            if ui.button("Add a reaction").on_hover_text(tip).clicked() {
                self.make_wire(|bench| bench.connect(Some(id), None).map(Some));
            }
            let tip = "Let the player move or strike it.";
            if !matches!(item, Item::Zone(_)) && ui.button("Add a control").on_hover_text(tip).clicked() {
                self.make_wire(|bench| bench.add_control(id));
            }
        });
    }

    /// Every wire of the scene, and how it is played.
    pub(super) fn wires_panel(&mut self, form: &mut Form<'_>) {
        if self.bench.wires().is_empty() {
            form.ui.label(muted("A reaction is a wire: when this happens, do that. Draw one from piece to piece."));
        }
        form.ui.horizontal(|ui| {
            self.button(ui, Command::Use(Tool::Wire), Button::new("Draw a wire"));
            let tip = "One that needs no piece: at the start, at a key or a score, or when the last ball has gone.";
            if ui.button("Add a reaction").on_hover_text(tip).clicked() {
                self.make_wire(|bench| bench.connect(None, None).map(Some));
            }
        });
        self.wire_list(form.ui, |_, _| true);
        form.heading("Playing it");
        let scene = self.bench.scene_to_edit();
        let (mut settings, needs_none) = (scene.settings(), !scene.controls.is_empty());
        if !needs_none {
            form.given("Play view", meaning("play"), &mut settings.play, PlayTable::default());
        }
        if let Some(mut play) = settings.play.or(needs_none.then(PlayTable::default)) {
            form.given("Follows ball", meaning("play.view"), &mut play.view, (scene.arena.size / 2.0).ceil());
            if let Some(view) = &mut play.view {
                form.pair("View", meaning("play.view"), view, NOT_NEGATIVE);
            }
            form.keys(&mut play, &["best"]);
            settings.play = Some(play).filter(|play| settings.play.is_some() || *play != PlayTable::default());
        }
        self.send(|bench| bench.set_settings(settings));
    }

    /// A row for each wire that `is_listed`, which picks it.
    fn wire_list(&mut self, ui: &mut Ui, is_listed: impl Fn(&Wire, &Scene) -> bool) {
        let (scene, mut picked) = (self.bench.scene_to_edit(), None);
        for (index, wire) in Wire::all(scene).iter().enumerate().filter(|(_, wire)| is_listed(wire, scene)) {
            let (text, color) = match wire.problem(scene) {
                Some(problem) => (format!("{} {problem}", wire.sentence()), palette::BAD),
                None => (wire.sentence(), palette::TEXT),
            };
            let row = Button::new(RichText::new(text).size(12.5).color(color32(color))).wrap();
            let row = row.selected(self.wiring.picked == Some(index)).min_size(vec2(ui.available_width() - 6.0, 0.0));
            picked = picked.or(ui.add(row).clicked().then_some(index));
        }
        if let Some(index) = picked {
            self.open_wire(index);
        }
    }
}

/// What matters most comes first, where a phone shows it.
fn fields(form: &mut Form<'_>, wire: &mut Wire, scene: &Scene) {
    match wire {
        Wire::Control(control) => form.keys(control, &["kind"]),
        Wire::Reaction(reaction) => form.keys(reaction, &["when", "key"]),
    }
    end_field(form, wire, End::Source, scene);
    if let Wire::Reaction(reaction) = wire {
        if reaction.uses("count") {
            let label = if reaction.when == When::Scored { "Points" } else { "Every" };
            form.number(label, meaning("reaction.count"), &mut reaction.count, 1..=u32::MAX);
        }
        form.keys(reaction, &["do"]);
    }
    end_field(form, wire, End::Target, scene);
    match wire {
        Wire::Control(control) => form.keys(control, &["key", "offset", "turn", "seconds", "back", "speed"]),
        Wire::Reaction(reaction) => {
            form.keys(reaction, &["amount", "offset", "turn", "seconds", "color"]);
            form.ui.separator();
            form.keys(reaction, &["delay", "once"]);
            if reaction.uses("within") {
                form.optional("Within", meaning("reaction.within"), &mut reaction.within, 3.0 * unit(scene.arena.size));
            }
        }
    }
    end_field(form, wire, End::Ball, scene);
}

/// The name at an end, if the wire has that end.
fn end_field(form: &mut Form<'_>, wire: &mut Wire, end: End, scene: &Scene) {
    let Some(sort) = wire.sort(end) else { return };
    let (label, key) = match (&wire, end) {
        (Wire::Control(_), _) => ("Piece", "control.piece"),
        (_, End::Source) => ("Of", "reaction.of"),
        (_, End::Ball) => ("Ball", "reaction.ball"),
        (_, End::Target) => ("To", "reaction.to"),
    };
    let implied = (end == End::Target && wire.implies_its_target()).then_some("what set it off");
    // Where an empty field could mean nothing else, it stands for any name.
    let (when_empty, blank) = if end == End::Target { (implied.unwrap_or_default(), "") } else { ("any", ANY_NAME) };
    let mut typed = if wire.pattern(end) == blank { "" } else { wire.pattern(end) }.to_owned();
    form.suggested([label, meaning(key), when_empty], &mut typed, || {
        let colors = Hue::CHOICES.iter().filter(|_| end == End::Ball);
        let colors = colors.map(|&(word, _)| (format!("any {word} one"), word.into()));
        let own = implied.map(|words| (words.into(), String::new()));
        own.into_iter().chain(suggestions(sort, scene)).chain(colors).collect()
    });
    wire.set_pattern(end, if typed.is_empty() { blank } else { &typed });
}

/// What an end of this sort could say, in words and as a pattern: all, each family such as `brick-2`'s, and each name.
fn suggestions(sort: Sort, scene: &Scene) -> impl Iterator<Item = (String, String)> {
    let mut families = BTreeMap::<&str, Vec<&str>>::new();
    for (_, name) in sort.members(scene).filter(|(_, name)| !name.is_empty()) {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
        families.entry(stem).or_default().push(name);
    }
    families.values_mut().for_each(Vec::dedup);
    let large = families.iter().filter(|(stem, names)| names.len() > 1 && !stem.is_empty());
    let every: Vec<_> =
        large.map(|(stem, names)| (format!("every {stem} ({})", names.len()), format!("{stem}*"))).collect();
    let each = families.into_values().flatten().map(|name| (name.into(), name.into()));
    [("any".into(), ANY_NAME.into())].into_iter().chain(every).chain(each).take(MAX_SUGGESTIONS)
}
