// carom vectors > vectors.json && node check.mjs vectors.json
import { readFileSync } from 'node:fs';
import { advance } from '../swept.mjs';

const { tolerance, vectors } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const vector = (/** @type {number[]} */ [x, y]) => ({ x, y });
const near = (/** @type {{x: number, y: number}} */ got, /** @type {number[]} */ [x, y]) =>
  Math.hypot(got.x - x, got.y - y) <= tolerance.f64 * (1 + Math.hypot(x, y));

let passed = 0;
for (const { name, position, velocity, radius, dt, obstacles, expected } of vectors) {
  const capsules = obstacles.map(({ a, b, radius }) => ({ a: vector(a), b: vector(b), radius }));
  const got = advance(vector(position), vector(velocity), radius, dt, capsules);
  // The ball touches each thing that it is said to hit.
  const touches = got.hits.every(({ obstacle: { a, b, radius: skin }, index, position: at, normal }) => {
    const [x, y] = [at.x - normal.x * (radius + skin), at.y - normal.y * (radius + skin)];
    return capsules[index].a === a && Math.hypot(x - a.x, y - a.y) + Math.hypot(x - b.x, y - b.y) < Math.hypot(a.x - b.x, a.y - b.y) + 1e-6;
  });
  if (touches && near(got.position, expected.position) && near(got.velocity, expected.velocity) && got.hits.length === expected.bounces) passed++;
  else console.log(`${name}: got ${JSON.stringify(got)}`);
}
console.log(`${passed} of ${vectors.length} vectors pass`);
process.exitCode = passed === vectors.length ? 0 : 1;
