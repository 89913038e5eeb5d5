const STEP_SECONDS = 1 / SUBSTEP_RATE; // +substeps
// == trigger circle
/** Call it as an overlap begins. `reach` is the sum of the two radii.
 * @typedef {{x: number, y: number}} Vector
 * @type {(position: Vector, velocity: Vector, centre: Vector, reach: number) => void} */
function bounce(position, velocity, centre, reach) {
  const dot = (/** @type {Vector} */ a, /** @type {Vector} */ b) => a.x * b.x + a.y * b.y;
  const offset = { x: position.x - centre.x, y: position.y - centre.y };
  const along = dot(offset, velocity), speed2 = dot(velocity, velocity); // +normal
  const root = Math.sqrt(Math.max(0, along * along - speed2 * (dot(offset, offset) - reach * reach))); // +normal
  offset.x -= velocity.x * (along + root) / speed2; // +normal
  offset.y -= velocity.y * (along + root) / speed2; // +normal
  if (dot(velocity, offset) >= 0) return; // +approach
  Object.assign(position, { x: centre.x + offset.x, y: centre.y + offset.y }); // +rewind
  const push = 2 * dot(velocity, offset) / dot(offset, offset);
  Object.assign(velocity, { x: velocity.x - push * offset.x, y: velocity.y - push * offset.y });
}
// == trigger box
/** Call it as an overlap with an upright box begins. `half` is half its size.
 * @typedef {{x: number, y: number}} Point
 * @type {(position: Point, velocity: Point, centre: Point, half: Point) => void} */
function bounceOffBox(position, velocity, centre, half) {
  const offset = { x: position.x - centre.x, y: position.y - centre.y };
  const gap = { x: Math.abs(offset.x) - half.x, y: Math.abs(offset.y) - half.y };
  const away = gap.x > 0 && gap.y > 0 ? gap : gap.x > gap.y ? { x: 1, y: 0 } : { x: 0, y: 1 };
  const x = offset.x < 0 ? -away.x : away.x, y = offset.y < 0 ? -away.y : away.y;
  const push = 2 * (velocity.x * x + velocity.y * y) / (x * x + y * y);
  if (push >= 0) return; // +approach
  Object.assign(velocity, { x: velocity.x - push * x, y: velocity.y - push * y });
}
// == flip circle
/** Call it after each move. `reach` is the sum of the two radii.
 * @typedef {{x: number, y: number}} Pair
 * @type {(position: Pair, velocity: Pair, centre: Pair, reach: number) => void} */
function flip(position, velocity, centre, reach) {
  const offset = { x: position.x - centre.x, y: position.y - centre.y };
  if (Math.hypot(offset.x, offset.y) >= reach) return;
  const axis = Math.abs(offset.y) > Math.abs(offset.x) ? 'y' : 'x';
  if (velocity[axis] * offset[axis] >= 0) return; // +approach
  velocity[axis] = -velocity[axis];
}
// == flip box
/** Call it after each move. A box has its centre, and half its size.
 * @typedef {{x: number, y: number}} XY
 * @type {(position: XY, velocity: XY, radius: number, boxes: {centre: XY, half: XY}[]) => void} */
function flipOffBoxes(position, velocity, radius, boxes) {
  const before = { ...velocity }; // +once
  for (const { centre, half } of boxes) {
    const offset = { x: position.x - centre.x, y: position.y - centre.y };
    const gap = { x: Math.abs(offset.x) - half.x, y: Math.abs(offset.y) - half.y };
    const distance = gap.x > 0 && gap.y > 0 ? Math.hypot(gap.x, gap.y) : Math.max(gap.x, gap.y);
    if (distance >= radius) continue;
    Object.assign(velocity, before); // +once
    radius = distance; // From here on only a deeper one counts, in place of this. +once
    const axis = gap.y > gap.x ? 'y' : 'x';
    if (velocity[axis] * offset[axis] >= 0) continue; // +approach
    velocity[axis] = -velocity[axis];
  }
}
// == cast
/** Call it on each tick. `cast` is your engine's: when a circle on a line first meets something within `dt`.
 * @typedef {{x: number, y: number}} Vec
 * @typedef {(from: Vec, velocity: Vec, radius: number, dt: number) => {time: number, normal: Vec} | null} Cast
 * @type {(position: Vec, velocity: Vec, radius: number, dt: number, cast: Cast) => void} */
function move(position, velocity, radius, dt, cast) {
  for (let casts = 0; casts < 8; casts++) {
    const hit = cast(position, velocity,
      0, // -radius
      radius, // +radius
      dt);
    const time = hit ? hit.time : dt;
    Object.assign(position, { x: position.x + velocity.x * time, y: position.y + velocity.y * time });
    if (!hit) return;
    const push = 2 * (velocity.x * hit.normal.x + velocity.y * hit.normal.y);
    Object.assign(velocity, { x: velocity.x - push * hit.normal.x, y: velocity.y - push * hit.normal.y });
    dt -= time; // +remainder
    return; // -remainder
  }
}
