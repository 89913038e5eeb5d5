//! Where each reflector stands in a run, which edits and drives may have made other than the scene says.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Change, ChangeKind, Collider, Object, World};
use crate::geometry::{Course, Itinerary, Motion, Pose, Waypoint, direction};
use crate::scene::{Invalid, Kind, Reflector};

/// Names a reflector for as long as it is in a run, whatever else is added or removed. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReflectorId(u32);

/// Where a reflector stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its pivot, which by default is its middle.
    pub position: DVec2,
    /// Degrees turned counter-clockwise from its shape in the scene. It counts whole turns.
    pub angle: f64,
}

impl From<DVec2> for Placement {
    /// At a position, and unturned.
    fn from(position: DVec2) -> Self {
        Self { position, angle: 0.0 }
    }
}

/// Tells a reflector where to go. It goes there evenly from where it stands and then stays, in place of any motion of
/// its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    /// Its index in the scene.
    pub reflector: u32,
    /// Where it ends.
    pub to: Placement,
    /// How many ticks it takes. With 0 it jumps, and hits nothing on the way.
    pub ticks: u32,
    /// Whether a hand does it. Under `swept`, every hand stalls for the rest of its drive when one of them squeezes a
    /// missile. What does not yield crushes it.
    pub yields: bool,
}

/// What a run knows of every reflector beyond the scene, by index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Standings {
    list: Vec<Standing>,
    indices: BTreeMap<ReflectorId, u32>,
    next_id: u32,
    /// The time by which every hand has arrived.
    hands_move_until: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Standing {
    id: ReflectorId,
    offset: Offset,
    driven: Option<Driven>,
}

/// What keeps a reflector where it stood when its motion was changed in mid-run. The scene still says where it starts,
/// so a saved file is as it was typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Offset {
    shift: DVec2,
    degrees: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Driven {
    /// The last tick and the drive under way, so that it never grows.
    itinerary: Itinerary,
    /// When it was last told anything. Flights before then were worked out against other plans.
    since: f64,
    yields: bool,
}

impl Offset {
    /// What takes a reflector from where its own motion has it to where it is `wanted`.
    fn to(wanted: Waypoint, reflector: &Reflector) -> Self {
        let own = reflector.motion().at(wanted.time);
        Self { shift: wanted.offset - own.offset, degrees: (wanted.angle - own.angle) % 360.0 }
    }
}

impl Standings {
    pub fn new(count: usize) -> Self {
        let mut standings = Self::default();
        (0..count).for_each(|index| standings.insert(index));
        standings
    }

    pub fn insert(&mut self, index: usize) {
        let id = ReflectorId(self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        if index < self.list.len() {
            self.indices.values_mut().for_each(|other| *other += u32::from(*other >= index as u32));
        }
        self.indices.insert(id, index as u32);
        self.list.insert(index, Standing { id, offset: Offset::default(), driven: None });
    }

    pub fn remove(&mut self, index: usize) {
        self.indices.remove(&self.list.remove(index).id);
        if index < self.list.len() {
            self.indices.values_mut().for_each(|other| *other -= u32::from(*other > index as u32));
        }
    }

    /// Follows the replacing of `old` by `new` at `time`. With only another motion, it carries on from where it stands.
    /// With only another place, its motion so far is added to that. With both, or if it was driven, it is at that place now.
    pub fn replace(&mut self, index: usize, old: &Reflector, new: &Reflector, time: f64) {
        let Standing { offset, driven, .. } = &mut self.list[index];
        let stays = old.pivot() == new.pivot() && old.has_turn_of(new);
        if old.has_motion_of(new) && (stays || driven.is_none()) {
            return;
        }
        *offset = match driven.take() {
            Some(driven) if stays => Offset::to(driven.itinerary.at(time), new),
            None if old.has_shape_of(new) => Offset {
                shift: offset.shift + (old.pose(time).origin - new.pose(time).origin),
                degrees: (offset.degrees + (old.motion().angle(time) - new.motion().angle(time))) % 360.0,
            },
            _ => Offset::to(Waypoint { time, ..Waypoint::default() }, new),
        };
    }
}

impl World {
    /// The handle of the reflector that is now at `index`, if there is one.
    pub fn reflector_id(&self, index: u32) -> Option<ReflectorId> {
        self.standings.list.get(index as usize).map(|standing| standing.id)
    }

    /// The index that a reflector now has in the scene, unless it has been removed.
    pub fn reflector_index(&self, id: ReflectorId) -> Option<u32> {
        self.standings.indices.get(&id).copied()
    }

    /// Where a reflector stands now.
    ///
    /// # Panics
    /// If the scene has no such reflector.
    pub fn placement(&self, reflector: u32) -> Placement {
        self.placement_at(reflector, self.time())
    }

    /// Where it stands at a time from the start of the last tick on.
    pub(crate) fn placement_at(&self, index: u32, time: f64) -> Placement {
        let Waypoint { offset, angle, .. } = self.waypoint(index, time);
        Placement { position: self.scene.reflectors[index as usize].pivot() + offset, angle }
    }

    /// Takes a reflector's shape in the scene, about its pivot, to where it stands at `time`.
    pub(crate) fn pose(&self, index: u32, time: f64) -> Pose {
        let Placement { position, angle } = self.placement_at(index, time);
        Pose { origin: position, axis: direction(angle) }
    }

    /// A reflector with the start and the motion that make its own poses the true ones.
    pub(crate) fn reflector(&self, index: u32) -> Cow<'_, Reflector> {
        let (reflector, standing) = (&self.scene.reflectors[index as usize], &self.standings.list[index as usize]);
        if let Some(driven) = &standing.driven {
            let path = driven.itinerary.waypoints().to_vec();
            Cow::Owned(Reflector { path, velocity: DVec2::ZERO, spin: 0.0, period: None, ..reflector.clone() })
        } else if standing.offset == Offset::default() {
            Cow::Borrowed(reflector)
        } else {
            Cow::Owned(reflector.displaced(standing.offset.shift, standing.offset.degrees))
        }
    }

    /// Whether a drive has taken the place of a reflector's own motion.
    pub(crate) fn is_driven(&self, index: u32) -> bool {
        self.standings.list[index as usize].driven.is_some()
    }

    /// Whether a hand may move, and so stall, in the tick that is being made.
    #[inline]
    pub(crate) fn has_moving_hand(&self) -> bool {
        self.standings.hands_move_until > self.time_at(self.tick().saturating_sub(1))
    }

    /// Starts a drive now. A refused one changes nothing.
    pub(crate) fn drive(&mut self, Drive { reflector: index, to, ticks, yields }: Drive) -> Result<Change, Invalid> {
        self.drive_until(index, to, self.time_at(self.tick() + u64::from(ticks)), yields)
    }

    /// The same, with the time of its `arrival`.
    pub(crate) fn drive_until(
        &mut self,
        index: u32,
        to: Placement,
        arrival: f64,
        yields: bool,
    ) -> Result<Change, Invalid> {
        let (pivot, now) = (self.listed(index)?.pivot(), self.time());
        let jumps = arrival <= now;
        let to = Waypoint { time: arrival, offset: to.position - pivot, angle: to.angle };
        to.check_as_goal(&self.waypoint(index, now))?;
        let way = if jumps { vec![to] } else { [self.way_until(index, now), vec![to]].concat() };
        let was_driven = self.is_driven(index);
        let standings = Arc::make_mut(&mut self.standings);
        standings.list[index as usize].driven =
            Some(Driven { itinerary: Itinerary::new(way, None), since: now, yields });
        standings.hands_move_until = standings.hands_move_until.max(if yields { arrival } else { 0.0 });
        if was_driven && !jumps {
            return Ok(self.follow_drive(index));
        }
        let old = self.rebuild_collider(index);
        let circle = old.bounding_circle();
        Ok(self.change(if jumps {
            ChangeKind::Reflector(index, old.into())
        } else {
            ChangeKind::Motion(index, circle)
        }))
    }

    /// Lets a driven reflector's own motion carry on from where it stands.
    pub(crate) fn release(&mut self, index: u32) -> Result<Option<Change>, Invalid> {
        let offset = Offset::to(self.listed(index).map(|_| self.waypoint(index, self.time()))?, self.listed(index)?);
        Ok(self.is_driven(index).then(|| {
            let standing = &mut Arc::make_mut(&mut self.standings).list[index as usize];
            (standing.offset, standing.driven) = (offset, None);
            let old = self.rebuild_collider(index);
            self.change(ChangeKind::Reflector(index, old.into()))
        }))
    }

    /// Stops every hand where it is at `time`, within the tick that is being made. They may be parts of one jar.
    pub(crate) fn stall(&mut self, time: f64) -> Vec<Change> {
        let moves = |driven: &Driven| driven.yields && driven.itinerary.waypoints().iter().any(|it| it.time >= time);
        let hands = (0..).zip(&self.standings.list).filter(|(_, standing)| standing.driven.as_ref().is_some_and(moves));
        let hands: Vec<u32> = hands.map(|(index, _)| index).collect();
        let stop = |index: u32| {
            let itinerary = Itinerary::new(self.way_until(index, time), None);
            let driven = Driven { itinerary, since: time, yields: true };
            Arc::make_mut(&mut self.standings).list[index as usize].driven = Some(driven);
            self.follow_drive(index)
        };
        let changes = hands.into_iter().map(stop).collect();
        Arc::make_mut(&mut self.standings).hands_move_until = self.tick_end();
        changes
    }

    /// The collider that a reflector should now have.
    pub(super) fn collider_for(&mut self, index: u32) -> Collider {
        let off = self.is_off(Object::Reflector(index));
        let Some(Driven { itinerary, since, yields }) = self.standings.list[index as usize].driven.clone() else {
            let reflector = self.reflector(index).into_owned();
            return Collider::new(&reflector, reflector.motion(), |name| self.layer_named(name)).switched(off);
        };
        let reflector = self.scene.reflectors[index as usize].clone();
        let motion = Motion { pivot: reflector.pivot(), course: Course::Itinerary(itinerary) };
        let mut collider = Collider::new(&reflector, motion, |name| self.layer_named(name)).switched(off);
        (collider.since, collider.is_hand, collider.roams) = (since, yields, false);
        collider
    }

    /// Returns the old one.
    pub(super) fn rebuild_collider(&mut self, index: u32) -> Collider {
        let collider = self.collider_for(index);
        Arc::make_mut(&mut self.space).replace_collider(index as usize, collider)
    }

    /// Gives a driven reflector's collider its new itinerary, at a cost that goes by neither its shape nor the scene.
    fn follow_drive(&mut self, index: u32) -> Change {
        let driven = self.standings.list[index as usize].driven.clone();
        let Driven { itinerary, since, yields } = driven.expect("it has just been driven");
        let old = self.collider(index).bounding_circle();
        Arc::make_mut(&mut self.space).reroute_collider(index as usize, |collider| {
            (collider.motion.course, collider.since, collider.is_hand) = (Course::Itinerary(itinerary), since, yields);
        });
        Change { time: since, ..self.change(ChangeKind::Motion(index, old)) }
    }

    /// A reflector's waypoints from the start of the last tick to `time`, which drawing and the judge look back over.
    fn way_until(&self, index: u32, time: f64) -> Vec<Waypoint> {
        let start = self.time_at(self.tick().saturating_sub(1)).min(time);
        let known = self.standings.list[index as usize].driven.as_ref().map_or(&[][..], |it| it.itinerary.waypoints());
        let between = known.iter().copied().filter(|waypoint| start < waypoint.time && waypoint.time < time);
        [self.waypoint(index, start)].into_iter().chain(between).chain([self.waypoint(index, time)]).collect()
    }

    /// How far a reflector is at `time` from its shape in the scene.
    fn waypoint(&self, index: u32, time: f64) -> Waypoint {
        let Standing { offset, driven, .. } = &self.standings.list[index as usize];
        if let Some(driven) = driven {
            return driven.itinerary.at(time);
        }
        // A collider keeps a path ready, but leaves out a spin that no missile can tell.
        let own = self.collider(index).motion.itinerary().map(|itinerary| itinerary.at(time));
        let own = own.unwrap_or_else(|| self.scene.reflectors[index as usize].motion().at(time));
        Waypoint { time, offset: own.offset + offset.shift, angle: own.angle + offset.degrees }
    }

    pub(crate) fn listed(&self, index: u32) -> Result<&Reflector, Invalid> {
        self.scene.reflectors.get(index as usize).ok_or_else(|| Invalid::no_such_item(Kind::Reflector, index as usize))
    }
}
