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
const STEP_SECONDS = 1 / SUBSTEP_RATE; // +substeps
