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
  if (near(got.position, expected.position) && near(got.velocity, expected.velocity) && got.bounces === expected.bounces) passed++;
  else console.log(`${name}: got ${JSON.stringify(got)}`);
}
console.log(`${passed} of ${vectors.length} vectors pass`);
process.exitCode = passed === vectors.length ? 0 : 1;
