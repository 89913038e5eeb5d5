//! A gesture of the pointer, from press to release.

use glam::DVec2;

use super::hand::{Grasp, moves_by_itself};
use super::{ItemId, Refusal, Selection, Workbench};
use crate::editor::item::{moved, name_mut, snap_point};
use crate::editor::{Grip, Material, PaletteItem, Snap, figure, sample_shots};
use crate::scene::{Emitter, Goal, Item, Kind, Reflector, Settings};

/// Between the centres of the pegs in a line.
const PEG_GAP: f64 = 1.0;
const MAX_PEGS_A_MOVE: usize = 100;

/// A drag in progress. Each move works from the items as they were at the press, so rounding never builds up.
#[derive(Clone, Debug)]
pub(crate) struct Drag {
    from: DVec2,
    purpose: Purpose,
}

#[derive(Clone, Debug)]
enum Purpose {
    /// `lead` is the snap point of the item that was grabbed: the one that lands on the grid.
    Move {
        grasps: Vec<Grasp>,
        lead: DVec2,
    },
    Turn {
        grasp: Box<Grasp>,
        grip: Grip,
        pixel: f64,
    },
    Pull {
        id: ItemId,
        item: Box<Item>,
        grip: Grip,
        pixel: f64,
    },
    Place(PaletteItem),
    /// Leaves a line of pegs. The newest is the selection.
    LayPegs(PaletteItem),
    /// Makes each peg that it crosses one of this kind.
    ChangePegs(PaletteItem),
    Enclose {
        kept: Selection,
    },
}

impl Drag {
    /// Moves the selection by `grabbed`, which becomes the selection if it was no part of it.
    pub fn moving(bench: &mut Workbench, grabbed: ItemId, from: DVec2) -> Option<Self> {
        let lead = snap_point(&bench.grasp(grabbed)?.item);
        if !bench.work.selection.contains(&grabbed) {
            bench.select([grabbed]);
        }
        Some(Self { from, purpose: Purpose::Move { grasps: bench.grasp_selection(), lead } })
    }

    /// Pulls a handle of the one selected item, drawn when a pixel was `pixel` units wide.
    pub fn pulling(bench: &Workbench, grip: Grip, from: DVec2, pixel: f64) -> Option<Self> {
        let (id, item) = bench.sole()?;
        let purpose = match grip {
            Grip::Turn { .. } => Purpose::Turn { grasp: bench.grasp(id)?.into(), grip, pixel },
            _ => Purpose::Pull { id, item: item.into(), grip, pixel },
        };
        Some(Self { from, purpose })
    }

    /// Places a piece at its usual size; dragging on sizes it.
    pub fn placing(bench: &mut Workbench, piece: PaletteItem, from: DVec2, snap: Snap) -> Result<Self, Refusal> {
        if piece.is_peg() && peg_at(bench, from).is_some() {
            change_peg(bench, piece, from)?;
            return Ok(Self { from, purpose: Purpose::ChangePegs(piece) });
        }
        bench.add(vec![fitted(piece.at(from, bench.scene().arena.size, snap), bench)])?;
        Ok(Self { from, purpose: if piece.is_peg() { Purpose::LayPegs(piece) } else { Purpose::Place(piece) } })
    }

    /// Adds to the selection whatever has its middle in a box.
    pub fn enclosing(bench: &Workbench, from: DVec2) -> Self {
        Self { from, purpose: Purpose::Enclose { kept: bench.selection().collect() } }
    }

    /// The fixed corner of the selection box, if this drag draws one.
    pub fn box_corner(&self) -> Option<DVec2> {
        matches!(self.purpose, Purpose::Enclose { .. }).then_some(self.from)
    }

    /// Whether it moves or turns pieces as a whole.
    pub fn carries(&self) -> bool {
        matches!(self.purpose, Purpose::Move { .. } | Purpose::Turn { .. })
    }

    /// Keeps what was grabbed under a pointer that has not moved, though it has a motion of its own.
    pub fn hold(&self, bench: &mut Workbench) -> Result<(), Refusal> {
        let grasps = match &self.purpose {
            Purpose::Move { grasps, .. } => grasps,
            Purpose::Turn { grasp, .. } => std::slice::from_ref(&**grasp),
            _ => &[][..],
        };
        // What may be only a slow click must not cut short a play that is being watched again.
        let holds = bench.tick() == bench.end() && grasps.iter().any(|grasp| moves_by_itself(&grasp.item));
        if holds { bench.carry(grasps.iter().cloned()) } else { Ok(()) }
    }

    /// Follows the pointer to `to`, and returns the figures to show beside it.
    pub fn follow(&self, bench: &mut Workbench, to: DVec2, snap: Snap) -> Result<String, Refusal> {
        let time = bench.world().time();
        match &self.purpose {
            Purpose::Move { grasps, lead } => {
                let target = snap.point(*lead + to - self.from);
                bench.carry(grasps.iter().map(|grasp| grasp.with(|item| moved(item, target - *lead))))?;
                Ok(format!("{}, {}", figure(target.x), figure(target.y)))
            }
            Purpose::Turn { grasp, grip, pixel } => {
                let mut goal = Grasp::clone(grasp);
                let figures = grip.pull(&mut goal.item, to, grasp.pose(), *pixel, snap);
                bench.carry([goal])?;
                Ok(figures.unwrap_or_default())
            }
            Purpose::Pull { id, item, grip, pixel } => {
                let mut item = Item::clone(item);
                let pose = bench.pose(*id, time).ok_or(Refusal::Deleted)?;
                let figures = grip.pull(&mut item, to, pose, *pixel, snap);
                bench.replace([(*id, item)])?;
                Ok(figures.unwrap_or_default())
            }
            Purpose::Place(piece) => {
                let (mut item, figures) = piece.spanning(self.from, to, bench.scene().arena.size, snap);
                if let Some((id, mut placed)) = bench.sole().filter(|(_, placed)| placed.kind() == item.kind()) {
                    std::mem::swap(name_mut(&mut item), name_mut(&mut placed));
                    bench.replace([(id, fitted(item, bench))])?;
                }
                Ok(figures)
            }
            Purpose::LayPegs(piece) => {
                let arena = bench.scene().arena;
                let to = to.clamp(arena.bounds().min, arena.bounds().max);
                let mut last = bench.sole().map_or(self.from, |(_, peg)| snap_point(&peg));
                let steps = ((last.distance(to) / PEG_GAP) as usize).min(MAX_PEGS_A_MOVE);
                for _ in 0..steps {
                    last = last.move_towards(to, PEG_GAP);
                    if peg_at(bench, snap.point(last)).is_none() {
                        bench.add(vec![piece.at(last, arena.size, snap)])?;
                    }
                }
                Ok(String::new())
            }
            Purpose::ChangePegs(piece) => change_peg(bench, *piece, to).map(|()| String::new()),
            Purpose::Enclose { kept } => {
                let (low, high) = (self.from.min(to), self.from.max(to));
                let inside = |point: DVec2| point.clamp(low, high) == point;
                let encloses = |id: &ItemId| bench.pose(*id, time).is_some_and(|pose| inside(pose.origin));
                let enclosed = bench.items().map(|(id, _)| id).filter(encloses);
                bench.work.selection = enclosed.chain(kept.iter().copied()).collect();
                Ok(format!("{} selected", bench.work.selection.len()))
            }
        }
    }

    /// Lets go, which ends the undo step once what was in hand has arrived.
    pub fn finish(self, bench: &mut Workbench) -> Result<(), Refusal> {
        let fired = match (self.purpose, bench.sole()) {
            (Purpose::Place(PaletteItem::Fitting(fitting)), Some((_, placed))) => {
                // A ball is there at once, though an emitter's first volley is only at the start.
                let serves_itself = bench.tick() == 0 && placed.kind() == Kind::Emitter;
                let ball = sample_shots([placed.clone()].into_iter()).pop().filter(|_| !serves_itself);
                ball.map_or(Ok(()), |ball| bench.fire_in_step(ball)).and_then(|()| bench.fit(fitting, &placed))
            }
            // The scene's own missiles fly only as a run starts, and nobody should have to wait for that.
            (Purpose::Place(_), Some((_, Item::Missile(shot)))) => bench.fire_in_step(shot),
            (Purpose::Place(_), Some((id, Item::Emitter(emitter)))) => {
                let volleys = PaletteItem::volleys(bench.scene().goal.is_some() || bench.scene().board.is_some());
                bench.replace([(id, Item::Emitter(Emitter { volleys, ..emitter }))])
            }
            (Purpose::Place(PaletteItem::Target), _) if bench.scene().goal.is_none() => make_a_level(bench),
            (Purpose::LayPegs(_), _) => {
                bench.deselect();
                Ok(())
            }
            _ => Ok(()),
        };
        bench.finish_gently();
        fired
    }
}

/// The peg that a new one at `point` would overlap.
fn peg_at(bench: &Workbench, point: DVec2) -> Option<(ItemId, Reflector)> {
    let (world, time) = (bench.world(), bench.world().time());
    let pegs =
        bench.items().filter(|(_, at)| at.kind == Kind::Reflector && world.scene().reflectors[at.index].hits.is_some());
    let gaps = pegs.map(|(id, at)| (world.nearest(at.index as u32, point, time).distance, id, at.index));
    let (_, id, index) =
        gaps.filter(|&(gap, ..)| gap < 0.3 * PEG_GAP).min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some((id, world.scene().reflectors[index].clone()))
}

/// Changes the role of the peg at `point`, if there is one of another kind.
fn change_peg(bench: &mut Workbench, kind: PaletteItem, point: DVec2) -> Result<(), Refusal> {
    let Some((id, peg)) = peg_at(bench, point).filter(|(_, peg)| peg.role != kind.role()) else { return Ok(()) };
    bench.replace([(id, Item::Reflector(Reflector { role: kind.role(), ..peg }))])
}

/// A piece as it is while it is being placed: of the scene's material or, if an emitter, holding its fire.
fn fitted(item: Item, bench: &Workbench) -> Item {
    let material = Material::for_new_pieces(bench.scene_to_edit());
    match item {
        Item::Emitter(emitter) => Item::Emitter(Emitter { volleys: 1, ..emitter }),
        Item::Reflector(reflector) => Item::Reflector(material.in_place_of(Material::ELASTIC, reflector)),
        other => other,
    }
}

/// Gives the scene a goal, and each endless emitter a few shots.
fn make_a_level(bench: &mut Workbench) -> Result<(), Refusal> {
    let gun = |(id, _)| match bench.item(id)? {
        Item::Emitter(emitter) if emitter.volleys == PaletteItem::volleys(false) => {
            Some((id, Item::Emitter(Emitter { volleys: PaletteItem::volleys(true), ..emitter })))
        }
        _ => None,
    };
    bench.replace(bench.items().filter_map(gun).collect::<Vec<_>>())?;
    bench.tell("The scene is a puzzle level. Each emitter is a gun, with a shot for each of its volleys.");
    bench.set_settings(Settings { goal: Some(Goal::default()), ..bench.scene_to_edit().settings() })
}
