//! Makes one part of a level into a reflector, a zone, a missile or an emitter.

use glam::DVec2;

use super::figure::{Form, box_angle};
use super::level::{Caveat, Part, Traits};
use super::mapping::{Mapping, tidy};
use super::properties::Usage;
use crate::geometry::Aabb;
use crate::scene::{Emitter, Item, Keys, Kind, Reflector, Shape, Shot, Zone};
use crate::shape::self_crossing;

/// Of a missile or an emitter that is only a point, in pixels. A scene's own default would be too small to see.
const RADIUS: f64 = 4.0;
/// Of an emitter, in pixels a second.
const SPEED: f64 = 300.0;
/// Of a zone that is only a line, in pixels.
const LINE_WIDTH: f64 = 1.0;
/// The keys that a figure sets, and that no property may.
const OUTLINE_KEYS: &[&str] = &["shape", "center", "radius", "size", "angle", "span", "from", "to", "points", "closed"];

/// An item in the making.
pub(super) struct Maker<'a> {
    pub part: &'a Part,
    pub mapping: Mapping,
    /// In pixels.
    pub arena: Aabb,
    /// How the item differs from the part.
    pub caveats: Vec<Caveat>,
}

impl Maker<'_> {
    /// The item, or why there can be none.
    pub fn make(&mut self, usage: &mut Usage) -> Result<Item, String> {
        Ok(match self.part.kind {
            Kind::Reflector => {
                let reflector = self.reflector()?;
                Item::Reflector(self.with_properties(reflector, OUTLINE_KEYS, usage))
            }
            Kind::Zone => {
                let zone = self.zone()?;
                Item::Zone(self.with_properties(zone, OUTLINE_KEYS, usage))
            }
            Kind::Missile => {
                let shot = self.shot();
                Item::Missile(self.with_properties(shot, &["position"], usage))
            }
            Kind::Emitter => {
                let position = self.mapping.point(self.part.figure.bounds().center());
                let radius = self.mapping.length(RADIUS);
                let emitter = Emitter { radius, ..Emitter::new(position, self.mapping.length(SPEED)) };
                Item::Emitter(self.with_properties(emitter, &["position"], usage))
            }
        })
    }

    fn with_properties<T: Keys>(&mut self, mut table: T, fixed: &[&str], usage: &mut Usage) -> T {
        let faults = usage.assign(&mut table, self.part.scope.all_properties(), fixed, self.mapping);
        self.caveats
            .extend(faults.into_iter().map(|fault| format!("a property is ignored, since {}", fault.problem).into()));
        table
    }

    fn reflector(&mut self) -> Result<Reflector, String> {
        let (mapping, name) = (self.mapping, self.part.name.as_str());
        let wall = |from, to| Reflector::new(name, Shape::Wall { from: mapping.point(from), to: mapping.point(to) });
        let mut reflector = match self.part.figure.form {
            Form::Point(_) => return Err("a point has no outline; its class can be `missile` or `emitter`".into()),
            Form::Disc { center, radius } | Form::Ring { center, radius } => {
                let (center, radius) = (mapping.point(center), mapping.length(radius));
                let is_thin_ring =
                    matches!(self.part.figure.form, Form::Ring { .. }) && self.part.figure.thickness == 0.0;
                let arc = Shape::Arc { center, radius, angle: 0.0, span: 360.0 };
                Reflector::new(name, if is_thin_ring { arc } else { Shape::Circle { center, radius } })
            }
            Form::Box { center, size, axis } => {
                let (center, size, angle) = (mapping.point(center), mapping.size(size), tidy(box_angle(axis)));
                Reflector::new(name, Shape::Box { center, size, angle })
            }
            Form::Polygon(ref points) => self.joined(points, true, true)?,
            Form::Chain { ref points, closed } => self.joined(points, closed, false)?,
            Form::Gate { from, to, facing } => {
                // Turning y up turns the level's right into the scene's left.
                let faces_left = (to - from).perp_dot(facing) < 0.0;
                Reflector { one_way: true, ..if faces_left { wall(from, to) } else { wall(to, from) } }
            }
            Form::Line { through, along } => {
                let reach = along * self.arena.size().length();
                let (from, to) = (through - reach, through + reach);
                let (enter, leave) = self.arena.clip(from, to).ok_or("it lies outside the arena")?;
                wall(from.lerp(to, enter), from.lerp(to, leave))
            }
        };
        reflector.thickness = mapping.length(self.part.figure.thickness);
        if let Some(&Traits::Solid { restitution, friction, is_missed, pivot }) = self.part.traits.as_deref() {
            (reflector.restitution, reflector.friction) = (restitution, friction);
            reflector.pivot = pivot.map(|pivot| mapping.point(pivot)).filter(|&pivot| pivot != reflector.shape.pivot());
            if is_missed {
                reflector.layers = Some(Vec::new());
                self.caveats.push("the ball's collision mask misses it, so it has `layers = []`".into());
            }
        }
        if let Some(tolerance) = self.part.figure.flattened.filter(|_| !reflector.points().is_empty()) {
            self.caveats.push(format!("curves are flattened to within {} px", tidy(tolerance)).into());
        }
        Ok(reflector)
    }

    /// A polygon, a chain or a wall.
    fn joined(&mut self, pixels: &[DVec2], closed: bool, filled: bool) -> Result<Reflector, String> {
        let name = self.part.name.as_str();
        let mut points: Vec<_> = pixels.iter().map(|&point| self.mapping.point(point)).collect();
        points.dedup();
        if closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        Ok(match points[..] {
            [dot] if self.part.figure.thickness > 0.0 => Reflector::new(name, Shape::Wall { from: dot, to: dot }),
            [] | [_] => return Err("empty, or of no size".into()),
            [from, to] => Reflector::new(name, Shape::Wall { from, to }),
            _ if !filled => Reflector::chain(name, points, closed),
            _ => match self_crossing(&points) {
                None => Reflector::polygon(name, points),
                Some(_) => {
                    self.caveats.push("an outline that crosses or touches itself becomes a closed chain".into());
                    Reflector::chain(name, points, true)
                }
            },
        })
    }

    fn zone(&mut self) -> Result<Zone, String> {
        let (center, mut size, axis, is_exact) = match self.part.figure.form {
            Form::Disc { center, radius } | Form::Ring { center, radius } if radius > 0.0 => {
                let radius = self.mapping.length(radius + self.part.figure.thickness / 2.0);
                return Ok(Zone::round(&self.part.name, self.mapping.point(center), radius));
            }
            Form::Line { through, along } => {
                let corners = self.arena.corners().map(|corner| along.with_y(-along.y).rotate(corner - through));
                let mut behind = corners.into_iter().fold(Aabb::EMPTY, Aabb::including);
                (behind.min.y, behind.max.y) = (0.0, behind.max.y.max(LINE_WIDTH));
                (through + along.rotate(behind.center()), behind.size(), along, true)
            }
            _ => self.part.figure.enclosing_box(),
        };
        if size.max_element() <= 0.0 {
            return Err("a zone needs an area".into());
        } else if tidy(size.min_element()) <= 0.0 {
            size = size.max(DVec2::splat(LINE_WIDTH));
            self.caveats.push("a zone needs an area, so a line is made 1 px wide".into());
        } else if !is_exact {
            self.caveats.push("a zone is a rectangle or a disc, so this is the rectangle around the shape".into());
        }
        let size = self.mapping.size(size);
        Ok(Zone { angle: tidy(box_angle(axis)), ..Zone::new(&self.part.name, self.mapping.point(center), size) })
    }

    fn shot(&mut self) -> Shot {
        let bounds = self.part.figure.bounds();
        let radius = match self.part.figure.form {
            Form::Point(_) => RADIUS,
            Form::Disc { radius, .. } => radius,
            _ => {
                self.caveats.push("a missile is a circle, so this is one as wide as the shape's shorter side".into());
                bounds.size().min_element() / 2.0
            }
        };
        let mut shot = Shot::new(self.mapping.point(bounds.center()), DVec2::ZERO);
        shot.radius = self.mapping.length(radius);
        if let Some(&Traits::Ball { velocity, mass, spin }) = self.part.traits.as_deref() {
            (shot.velocity, shot.mass, shot.spin) = (self.mapping.vector(velocity), mass, tidy(-spin));
        }
        shot
    }
}
