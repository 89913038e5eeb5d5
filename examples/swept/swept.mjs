// A moving circle against still circles and walls: exact at any speed, with no nudges.
// @ts-check

/** @typedef {{x: number, y: number}} Vector */
/** @typedef {{a: Vector, b: Vector, radius: number}} Capsule A wall of half-width `radius`, or with a = b a circle. */
/** @typedef {{obstacle: Capsule, index: number, position: Vector, normal: Vector}} Hit With the ball's centre then. */

const GRAZE = 1e-12; // A shallower approach is rounding: a ball that slides along a wall would bounce on the spot.
const MAX_BOUNCES = 1000; // A ball with no room stops for the rest of the tick, and never leaves by force.

const dot = (/** @type {Vector} */ a, /** @type {Vector} */ b) => a.x * b.x + a.y * b.y;
const plus = (/** @type {Vector} */ a, /** @type {Vector} */ b, times = 1) => ({ x: a.x + b.x * times, y: a.y + b.y * times });
const unit = (/** @type {Vector} */ a) => ({ x: a.x / Math.hypot(a.x, a.y), y: a.y / Math.hypot(a.x, a.y) });

/** When a point at p with velocity v comes within `reach` of the segment ab, and the normal there.
 * @type {(p: Vector, v: Vector, reach: number, a: Vector, b: Vector) => {time: number, normal: Vector} | null} */
function timeOfImpact(p, v, reach, a, b) {
  const axis = plus(b, a, -1);
  let offset = plus(p, a, -1);
  if (dot(axis, axis) > 0) {
    const side = offset.y * axis.x >= offset.x * axis.y ? 1 : -1;
    const normal = unit({ x: -axis.y * side, y: axis.x * side });
    const gap = dot(offset, normal) - reach, closing = -dot(v, normal);
    if (gap > 0 && closing <= 0) return null;
    const time = gap > 0 ? gap / closing : 0;
    const along = dot(plus(offset, v, time), axis) / dot(axis, axis);
    if (along >= 0 && along <= 1) return { time, normal };
    if (along > 1) offset = plus(p, b, -1); // It passes the flat side, so only that round end is left.
  }
  const closing = -dot(offset, v), aside = offset.x * v.y - offset.y * v.x;
  const discriminant = dot(v, v) * reach * reach - aside * aside;
  if (closing <= 0 || discriminant <= 0) return null;
  const time = Math.max(0, (dot(offset, offset) - reach * reach) / (closing + Math.sqrt(discriminant)));
  return { time, normal: unit(plus(offset, v, time)) };
}

/** Flies a ball for `dt` seconds, through every bounce on the way. `hits` says what it met, in order.
 * @type {(position: Vector, velocity: Vector, radius: number, dt: number, obstacles: Capsule[])
 *   => {position: Vector, velocity: Vector, bounces: number, hits: Hit[]}} */
export function advance(position, velocity, radius, dt, obstacles) {
  const hits = [];
  for (let bounces = 0; bounces < MAX_BOUNCES; bounces++) {
    let first = null;
    for (const [index, obstacle] of obstacles.entries()) {
      const hit = timeOfImpact(position, velocity, radius + obstacle.radius, obstacle.a, obstacle.b);
      // Only an approach is a contact, so the wall just left needs no nudge, and a corner's other wall is not skipped.
      const approaches = hit && dot(velocity, hit.normal) < -GRAZE * Math.hypot(velocity.x, velocity.y);
      if (approaches && hit.time <= dt && (!first || hit.time < first.time)) first = { ...hit, obstacle, index };
    }
    if (!first) return { position: plus(position, velocity, dt), velocity, bounces, hits };
    position = plus(position, velocity, first.time);
    velocity = plus(velocity, first.normal, -2 * dot(velocity, first.normal));
    dt -= first.time;
    hits.push({ obstacle: first.obstacle, index: first.index, position, normal: first.normal });
  }
  return { position, velocity, bounces: MAX_BOUNCES, hits };
}
