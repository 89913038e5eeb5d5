//! Wires in the arena: where each lies, how it is drawn, and which is picked.
//!
//! A reaction is a quiet line with a bead on it. The bead opens into a tag that says what it does while the Wire tool is
//! in hand, while it or one of its pieces is picked, and as it fires.

use glam::DVec2;

use super::Sandbox;
use super::command::Panel;
use super::tool::Tool;
use crate::draw::{Aabb, Camera, Canvas, Color, Dash, Pen, moment, palette, scenery};
use crate::editor::{End, ItemIndex, Wire, item};
use crate::geometry::{Pose, direction, nearest_on_segment};
use crate::model::ModelSpec;
use crate::scene::{ControlKind, Emitter, Item, Kind, Scene, Shot, Then};
use crate::workbench::{Refusal, Workbench};
use crate::world::World;

/// Sizes in points.
const TAG_HEIGHT: f64 = 18.0;
const TEXT_SIZE: f64 = 12.0;
const BEAD_RADIUS: f64 = 3.5;
/// From the edge of a piece to a tag that has no other end. In a large piece the tag lies inside.
const STALK: f64 = 12.0;
const MAX_DEPTH: f64 = 40.0;
/// A tag stands beside the arena if there is so much room there, and it is then no farther than this from its piece.
const LEAST_MARGIN: f64 = 130.0;
const MAX_CALLOUT: f64 = 200.0;
/// A line stops this far short of what it points at.
const CLEARANCE: f64 = 11.0;
/// How long a wire stays lit.
const LIT_SECONDS: f64 = 0.7;
/// A picked wire shows so many of the pieces that answer to one name. Any other shows the first.
const MAX_BRANCHES: usize = 60;

#[derive(Default)]
pub(super) struct Wiring {
    /// The wire that is picked, in place of any items.
    pub picked: Option<usize>,
    strands: Vec<Strand>,
    /// Whether the open scene has ever been playable.
    was_playable: bool,
}

/// A wire as it lies in the arena.
struct Strand {
    wire: Wire,
    /// What its ends are tied to, in the scene on show.
    sources: Vec<ItemIndex>,
    targets: Vec<ItemIndex>,
    /// Where the first of each stands as built.
    ends: [Option<DVec2>; 2],
    words: String,
    /// Where its tag is, in the world.
    plate: Aabb,
    is_loose: bool,
    is_open: bool,
    /// From 0 up to 1, as it fires.
    lit: f64,
}

impl Wiring {
    pub fn of(scene: &Scene) -> Self {
        Self { was_playable: scene.is_playable(), ..Self::default() }
    }

    pub fn picked_place(&self) -> Option<DVec2> {
        Some(self.strands.get(self.picked?)?.plate.center())
    }

    pub fn loose(&self) -> usize {
        self.strands.iter().filter(|strand| strand.is_loose).count()
    }

    /// The wire whose tag or bead is within `reach` of `point`.
    pub fn tag_at(&self, point: DVec2, reach: f64) -> Option<usize> {
        let gap = |strand: &Strand| match strand.is_open {
            true => point.distance(point.clamp(strand.plate.min, strand.plate.max)) + reach / 2.0,
            false => point.distance(strand.plate.center()),
        };
        nearest(self.strands.iter().map(gap), reach)
    }

    /// The wire whose line is within `reach` of `point`.
    pub fn line_at(&self, point: DVec2, reach: f64, world: &World) -> Option<usize> {
        let gap = |strand: &Strand| {
            let line = strand.line(world, world.time());
            let to_leg = |leg: &[DVec2]| nearest_on_segment(point, leg[0], leg[1]).1;
            line.windows(2).map(to_leg).fold(f64::INFINITY, f64::min)
        };
        nearest(self.strands.iter().map(gap), reach)
    }
}

fn nearest(gaps: impl Iterator<Item = f64>, reach: f64) -> Option<usize> {
    let near = gaps.enumerate().filter(|&(_, gap)| gap <= reach);
    near.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
}

impl Sandbox {
    /// Whether any item or a wire is picked.
    pub(super) fn has_selection(&self) -> bool {
        self.bench.has_selection() || self.wiring.picked.is_some()
    }

    pub(super) fn deselect(&mut self) {
        self.bench.deselect();
        self.wiring.picked = None;
    }

    pub(super) fn picked_wire(&self) -> Option<(usize, Wire)> {
        let index = self.wiring.picked?;
        Some((index, self.bench.wires().into_iter().nth(index)?))
    }

    pub(super) fn pick_wire(&mut self, index: usize) {
        self.bench.deselect();
        self.wiring.picked = Some(index);
    }

    /// Picks a wire from a list. A finger's list gives way to its fields, which have no card to float in.
    pub(super) fn open_wire(&mut self, index: usize) {
        self.pick_wire(index);
        if self.device.has_large_targets() && self.panel.is_some() {
            self.panel = Some(Panel::Selection);
        }
    }

    /// Adds a wire as one step of undo, and picks it.
    pub(super) fn make_wire(&mut self, add: impl FnOnce(&mut Workbench) -> Result<Option<usize>, Refusal>) {
        self.bench.finish_step();
        match add(&mut self.bench) {
            Ok(index) => index.into_iter().for_each(|index| self.open_wire(index)),
            Err(refusal) => self.notices.refuse(refusal),
        }
        self.bench.finish_step();
    }

    /// A scene that names no model runs under `trigger`, whose flippers a ball would fall through.
    pub(super) fn give_a_new_table_its_model(&mut self) {
        let scene = self.bench.built_scene();
        let is_new = scene.is_playable() && !std::mem::replace(&mut self.wiring.was_playable, true);
        if is_new && scene.best_model.is_none() && *self.bench.model() == ModelSpec::TRIGGER {
            self.send(Workbench::give_way_to_swept);
        }
    }

    /// Lays the wires out for this frame's scene and camera.
    pub(super) fn lay_wires(&mut self) {
        let (bench, camera, wires) = (&self.bench, self.view.camera, self.bench.wires());
        self.wiring.picked.take_if(|index| bench.has_selection() || *index >= wires.len());
        let (world, scene, time) = (bench.world(), bench.scene(), moment(bench.world(), bench.between()));
        let is_selected = |at: &ItemIndex| bench.selection().any(|id| bench.index_of(id) == Some(*at));
        let has_room = !self.device.is_compact || self.panel.is_none();
        let is_small_selection = bench.selection().nth(MAX_BRANCHES).is_none();
        let (controls, mut strands) = (bench.scene_to_edit().controls.len(), Vec::<Strand>::new());
        for (index, wire) in wires.into_iter().enumerate() {
            let [mut sources, mut targets] = [End::Source, End::Target].map(|end| wire.items(end, scene));
            // Of a family, the one that is selected is the one that shows the wire.
            for items in [&mut sources, &mut targets] {
                items.sort_by_key(|at| !(is_small_selection && is_selected(at)));
                items.truncate(MAX_BRANCHES);
            }
            let is_loose = wire.loose_end(bench.scene_to_edit()).is_some();
            let words = if is_loose { format!("{} ?", wire.tag()) } else { wire.tag() };
            let size = DVec2::new(0.52 * TEXT_SIZE * words.chars().count() as f64 + 14.0, TAG_HEIGHT) / camera.zoom;
            let ends = [&sources, &targets].map(|items| items.first().map(|&at| middle(at, world, None)));
            let depth = sources.first().or(targets.first()).map_or(0.0, |&at| depth(at, world));
            // A control's tag hangs below, clear of its piece's handles and of the ball.
            let stalk =
                (depth.min(camera.units(MAX_DEPTH)) + camera.units(STALK)) * if index < controls { -1.0 } else { 1.0 };
            // Wires that differ only in their timing lie on one another. The list tells them apart.
            let twin = strands.iter().find(|it| (&it.sources, &it.targets, &it.words) == (&sources, &targets, &words));
            let own_place = || place_tag(ends, size, stalk, camera, scene.arena.bounds(), &strands);
            let plate =
                twin.filter(|_| !sources.is_empty() && !targets.is_empty()).map_or_else(own_place, |twin| twin.plate);
            let is_open = is_loose
                || (has_room && (index < controls || ends == [None; 2] || self.tool == Tool::Wire))
                || self.wiring.picked == Some(index)
                || (is_small_selection && sources.first().into_iter().chain(targets.first()).any(is_selected));
            let fired = index.checked_sub(controls).filter(|&reaction| match &wire {
                Wire::Reaction(own) => scene.reactions.get(reaction) == Some(own),
                Wire::Control(_) => false,
            });
            let age = fired
                .and_then(|reaction| world.scoreboard().last_fired(reaction))
                .map(|fired| (time - fired) / LIT_SECONDS);
            let lit = age.filter(|&age| age < 1.0).map_or(0.0, |age| 1.0 - age.max(0.0));
            // As it fires, its line goes to the one of a family that set it off.
            if let Some(&place) = fired.and_then(|reaction| self.picture.firings.get(&reaction)).filter(|_| lit > 0.0) {
                let gap = |at: &ItemIndex| middle(*at, world, Some(time)).distance(place);
                let cause =
                    wire.items(End::Source, scene).into_iter().min_by(|one, other| gap(one).total_cmp(&gap(other)));
                sources.splice(..0, cause);
            }
            strands.push(Strand { wire, sources, targets, ends, words, plate, is_loose, is_open, lit });
        }
        self.wiring.strands = strands;
    }

    /// `hovered` is the wire that a click would pick.
    pub(super) fn draw_wires(&self, canvas: &mut Canvas, hovered: Option<usize>) {
        let (world, time) = (self.bench.world(), moment(self.bench.world(), self.bench.between()));
        let look = |index: usize, strand: &Strand| match () {
            () if self.wiring.picked == Some(index) => (palette::ACCENT, true),
            () if hovered == Some(index) => (palette::TEXT, true),
            () => (strand.color(), strand.is_open),
        };
        for (index, strand) in self.wiring.strands.iter().enumerate() {
            let (color, is_open) = look(index, strand);
            strand.draw_line(canvas, world, time, color, is_open);
            let is_picked = self.wiring.picked == Some(index);
            if is_picked || strand.targets.first().is_some_and(|&at| self.is_sole(at)) {
                strand.draw_travel(canvas, world, color);
            }
            if is_picked {
                for &at in strand.sources.iter().chain(&strand.targets) {
                    super::overlay::outline_at(canvas, at, world, time, Pen::new(color.faded(0.8), 1.5));
                }
            }
        }
        for (index, strand) in self.wiring.strands.iter().enumerate() {
            let (color, is_open) = look(index, strand);
            strand.draw_tag(canvas, color, is_open);
        }
    }

    fn is_sole(&self, at: ItemIndex) -> bool {
        self.bench.sole().is_some_and(|(id, _)| self.bench.index_of(id) == Some(at))
    }
}

impl Strand {
    fn color(&self) -> Color {
        match &self.wire {
            _ if self.is_loose => palette::BAD,
            Wire::Control(_) => palette::RIM,
            Wire::Reaction(reaction) if reaction.then == Then::Portal => palette::VIOLET,
            Wire::Reaction(_) => palette::SKY,
        }
    }

    /// From its source through its tag to its target, of which it may have only the tag.
    fn line(&self, world: &World, time: f64) -> Vec<DVec2> {
        let ends = [&self.sources, &self.targets].map(|items| items.first().map(|&at| middle(at, world, Some(time))));
        match (ends, self.plate.center()) {
            ([Some(from), Some(to)], tag) => curve(from, tag, to),
            ([from, to], tag) => from.into_iter().chain([tag]).chain(to).collect(),
        }
    }

    fn draw_line(&self, canvas: &mut Canvas, world: &World, time: f64, color: Color, is_open: bool) {
        let (line, strength) = (self.line(world, time), if is_open { 0.9 } else { 0.4 + 0.6 * self.lit });
        let pen = Pen::new(color.mixed(Color::WHITE, 0.7 * self.lit).faded(strength), 1.3 + 1.5 * self.lit);
        if self.lit > 0.0 {
            canvas.polyline(line.iter().copied(), Pen::glow(color.faded(0.7 * self.lit), 18.0));
        }
        match self.wire {
            Wire::Control(_) => canvas.polyline(line, pen.faded(0.6).dashed(Dash::Dotted)),
            Wire::Reaction(_) => {
                if !self.sources.is_empty() {
                    canvas.disc(line[0], canvas.camera().units(2.5), pen.color);
                }
                if self.targets.is_empty() { canvas.polyline(line, pen) } else { lead(canvas, line, pen) }
            }
        }
    }

    fn draw_tag(&self, canvas: &mut Canvas, color: Color, is_open: bool) {
        let (camera, middle) = (canvas.camera(), self.plate.center());
        if !is_open && self.lit == 0.0 {
            canvas.disc(middle, camera.units(BEAD_RADIUS + 1.5), palette::BACKDROP);
            return canvas.disc(middle, camera.units(BEAD_RADIUS), color.faded(0.8));
        }
        // A control is square, like a key.
        let radius = camera.units(if matches!(self.wire, Wire::Control(_)) { 4.0 } else { TAG_HEIGHT / 2.0 });
        let corners = self.plate.grown(-radius).corners().into_iter().zip([180.0, 270.0, 0.0, 90.0]);
        let rounded = |(corner, start): (DVec2, f64)| {
            (0..=4).map(move |step| corner + direction(start + 22.5 * f64::from(step)) * radius)
        };
        let outline: Vec<_> = corners.flat_map(rounded).collect();
        canvas.fill(outline.iter().copied(), palette::BACKDROP.mixed(color, 0.12 + 0.45 * self.lit).faded(0.94));
        canvas.outline(outline, Pen::new(color.faded(0.8), 1.2));
        canvas.text(&self.words, middle, TEXT_SIZE, color.mixed(Color::WHITE, 0.4 + self.lit));
    }

    /// The outline of a piece that it moves, at each far end of the way.
    fn draw_travel(&self, canvas: &mut Canvas, world: &World, color: Color) {
        let (offset, turn, sides): (_, _, &[f64]) = match &self.wire {
            Wire::Control(control) if control.kind == ControlKind::Follow => (control.offset, 0.0, &[1.0, -1.0]),
            Wire::Control(control) => (control.offset, control.turn, &[1.0]),
            Wire::Reaction(reaction) if reaction.then == Then::Move => (reaction.offset, reaction.turn, &[1.0]),
            Wire::Reaction(_) => return,
        };
        let moved = if self.wire.pattern(End::Target).is_empty() { &self.sources } else { &self.targets };
        for at in moved.iter().filter(|at| at.kind == Kind::Reflector) {
            let reflector = &world.scene().reflectors[at.index];
            for side in sides {
                let pose = Pose { origin: reflector.pivot() + offset * *side, axis: direction(turn) };
                let width = (reflector.thickness * canvas.camera().zoom).max(1.5);
                scenery::trace(canvas, &reflector.contour_at(pose), Pen::new(color.faded(0.3), width));
            }
        }
    }
}

/// Where a wire is tied to an item at `time`, or with `None` as it is built: its middle, or a hollow thing's edge.
fn middle(at: ItemIndex, world: &World, time: Option<f64>) -> DVec2 {
    match at.get(world.scene()) {
        Some(Item::Reflector(reflector)) => {
            let (index, now) = (at.index as u32, time.unwrap_or(world.time()));
            let pose = world.pose(index, now);
            let middle = pose.to_world(reflector.shape.pivot() - reflector.pivot());
            let nearest = world.nearest(index, middle, now);
            let on_it = middle - nearest.normal * nearest.distance.max(0.0);
            if time.is_some() { on_it } else { reflector.pivot() + pose.to_local(on_it) }
        }
        other => other.as_ref().map_or(DVec2::ZERO, item::anchor),
    }
}

/// How far an item's edge is from its [`middle`].
fn depth(at: ItemIndex, world: &World) -> f64 {
    let middle = middle(at, world, Some(world.time()));
    match at.get(world.scene()) {
        Some(Item::Reflector(_)) => -world.nearest(at.index as u32, middle, world.time()).distance,
        Some(Item::Zone(zone)) => -zone.region().distance(middle),
        Some(Item::Missile(Shot { radius, .. }) | Item::Emitter(Emitter { radius, .. })) => radius,
        None => 0.0,
    }
    .max(0.0)
}

/// Finds room for a tag of this `size`: beside the line between two ends, a `stalk` above one if it can, or with neither
/// in a column at the arena's corner. Where the window has room beside the arena, a reaction's stands clear of the table.
fn place_tag(
    ends: [Option<DVec2>; 2],
    size: DVec2,
    stalk: f64,
    camera: Camera,
    arena: Aabb,
    others: &[Strand],
) -> Aabb {
    const TRIES: u32 = 24;
    let (pixel, row) = (camera.units(1.0), camera.units(TAG_HEIGHT + 4.0));
    let corner = DVec2::new(arena.min.x, arena.max.y) + DVec2::new(1.0, -1.0) * (size / 2.0 + 6.0 * pixel);
    let (end, other_end) = match ends {
        [Some(from), to] => (from, to.filter(|&to| to != from)),
        [None, to] => (to.unwrap_or(corner), None),
    };
    let to_and_fro = |attempt: u32| f64::from(attempt.div_ceil(2)) * if attempt % 2 == 1 { -row } else { row };
    let in_margin = |attempt: u32| {
        let place = DVec2::new((arena.max.x + size.x / 2.0 + 8.0 * pixel).copysign(end.x), end.y + to_and_fro(attempt));
        let is_near = other_end.is_none() && stalk > 0.0 && place.distance(end) < camera.units(MAX_CALLOUT);
        is_near.then(|| Aabb::centered(place, size))
    };
    let on_table = |attempt: u32| {
        let place = match (ends, other_end) {
            ([None, None], _) => corner - DVec2::Y * f64::from(attempt) * row,
            (_, Some(to)) => {
                let bow = (0.12 * end.distance(to)).clamp(row, 3.0 * row) + to_and_fro(attempt);
                end.midpoint(to) + (to - end).normalize().perp() * bow
            }
            (_, None) => {
                let way = direction([90.0, 45.0, 135.0, 0.0, 180.0, 315.0, 225.0, 270.0][attempt as usize % 8]);
                end + way * stalk.signum() * (size / 2.0 + stalk.abs() + f64::from(attempt / 8) * row)
            }
        };
        Aabb::centered(place, size)
    };
    // A tag takes the clicks of what it covers, so it keeps off the other wires' pieces as well as their tags.
    let is_clear = |plate: &Aabb| {
        let covers = |&end: &DVec2| plate.grown(8.0 * pixel).contains(end);
        !others.iter().any(|it| it.plate.grown(2.0 * pixel).intersects(*plate) || it.ends.iter().flatten().any(covers))
    };
    let lies_in = |room: Aabb| move |plate: &Aabb| room.contains(plate.min) && room.contains(plate.max);
    // Zoomed in or out, the margins are judged as they would be with the arena in the middle.
    let view = Aabb::centered(DVec2::ZERO, camera.visible().size().with_y(arena.size().y));
    let has_margins = view.size().x > arena.size().x + camera.units(2.0 * LEAST_MARGIN);
    let beside = (0..TRIES).filter(|_| has_margins).filter_map(in_margin).filter(lies_in(view));
    let tries = || (0..TRIES).map(on_table);
    beside.chain(tries().filter(lies_in(arena))).chain(tries()).find(is_clear).unwrap_or(on_table(0))
}

/// The parabola from one point to another that is at `through` half way.
pub(super) fn curve(from: DVec2, through: DVec2, to: DVec2) -> Vec<DVec2> {
    const PIECES: u32 = 24;
    let pull = 2.0 * through - from.midpoint(to);
    let at = |share: f64| from.lerp(pull, share).lerp(pull.lerp(to, share), share);
    (0..=PIECES).map(|piece| at(f64::from(piece) / f64::from(PIECES))).collect()
}

/// A line that ends in an arrow, just short of its last point.
pub(super) fn lead(canvas: &mut Canvas, mut line: Vec<DVec2>, pen: Pen) {
    let (Some(end), gap) = (line.pop(), canvas.camera().units(CLEARANCE)) else { return };
    line.truncate(line.iter().rposition(|point| point.distance(end) > 2.0 * gap).map_or(1, |last| last + 1));
    if let Some(&last) = line.last() {
        canvas.polyline(line, pen);
        canvas.arrow(last, end.move_towards(last, gap), pen);
    }
}
