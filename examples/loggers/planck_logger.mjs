// Writes a capture of a game in planck.js, a port of Box2D, for `carom compare`, `fit` and `check`.
//
//   const log = new Logger({ tickRate: 60 });
//   log.write([ball]);   // Once before the first step, and then after every tick's steps.
//   log.jumped(ball);    // When the game moves or strikes the ball itself.
//   ... and at the end, save log.lines.join('\n').
//
// It finds every other fixture of the balls' world itself. User data that is text, or has a `name`, names a body.

/** @typedef {import('planck').Body} Body @typedef {import('planck').Fixture} Fixture */

const DEGREES = 180 / Math.PI;
/** @param {{x: number, y: number}} vector */
const pair = ({ x, y }) => [x, y];

/** A shape as a capture's keys. @param {any} shape @returns {Record<string, unknown>} */
function outline(shape) {
  if (shape.getType() === 'circle') return { shape: 'circle', center: pair(shape.getCenter()), radius: shape.getRadius() };
  if (shape.getType() === 'edge') return { shape: 'wall', from: pair(shape.m_vertex1), to: pair(shape.m_vertex2) };
  /** @type {number[][]} */
  const points = shape.m_vertices.slice(0, shape.m_count).map(pair);
  if (shape.getType() === 'chain') return { shape: 'chain', points };
  const [xs, ys] = [0, 1].map((axis) => [...new Set(points.map((point) => point[axis]))]);
  if (points.length !== 4 || xs.length !== 2 || ys.length !== 2) return { shape: 'polygon', points };
  return { shape: 'box', center: [xs, ys].map(([a, b]) => (a + b) / 2), size: [xs, ys].map(([a, b]) => Math.abs(a - b)) };
}

/** What a fixture is to the balls: a reflector, a zone, or nothing. @param {Fixture} fixture @param {Fixture[]} balls */
function entry(fixture, balls) {
  const { shape, ...keys } = outline(fixture.getShape());
  if (!fixture.shouldCollide(balls[0])) return undefined;
  if (fixture.isSensor()) return keys.center ? { zone: keys } : undefined;
  // Box2D takes the greater restitution, and the geometric mean of the frictions. Balls that differ give a range.
  const mixed = balls.map((ball) => Math.max(fixture.getRestitution(), ball.getRestitution()));
  const [least, most] = [Math.min(...mixed), Math.max(...mixed)];
  const friction = Math.sqrt(fixture.getFriction() * Math.max(...balls.map((ball) => ball.getFriction())));
  return { reflector: { shape, ...keys, restitution: least < most ? [least, most] : most, friction } };
}

export class Logger {
  /** @type {string[]} */
  lines = [];
  #tick = 0;
  #header;
  /** @type {Fixture | null | undefined} */
  #ball;
  /** A ball of each material that there has been. @type {Map<string, Fixture>} */
  #materials = new Map();
  /** Numbered as they first appear, so that every run agrees. @type {Map<Fixture, string>} */
  #names = new Map();
  /** @type {Map<string, {keys: string, frame: string}>} */
  #solids = new Map();
  /** @type {Set<Body>} */
  #jumps = new Set();

  constructor({ tickRate = 60, yDown = false } = {}) {
    this.#header = { carom: 1, engine: 'planck', tick_rate: tickRate, y_down: yDown };
  }

  /** @param {object} keys */
  #line(keys) {
    this.lines.push(JSON.stringify({ tick: this.#tick, ...keys }));
  }

  /** @param {Fixture} fixture */
  #name(fixture) {
    if (!this.#names.has(fixture)) {
      const body = fixture.getBody(), data = /** @type {any} */ (fixture.getUserData() ?? body.getUserData());
      const given = typeof data === 'string' ? data : data?.name;
      const isFree = given && ![...this.#names.values()].includes(given);
      this.#names.set(fixture, isFree ? given : `${given ?? `${fixture.getType()}_${body.getType()}`}_${this.#names.size}`);
    }
    return String(this.#names.get(fixture));
  }

  /** @param {Body} ball */
  jumped(ball) {
    this.#jumps.add(ball);
  }

  /** @param {Iterable<Body>} bodies The balls: bodies whose one fixture is a circle. */
  write(bodies) {
    const balls = new Set(bodies), [first] = balls, old = this.#solids;
    if (!this.#ball && (this.#ball = first?.getFixtureList())) {
      const ball = this.#ball, gravity = pair(first.getWorld().getGravity()).map((part) => part * first.getGravityScale());
      const material = { missile_restitution: Math.min(ball.getRestitution(), 1), missile_friction: ball.getFriction() };
      this.lines.push(JSON.stringify({ ...this.#header, gravity, missiles_collide: ball.shouldCollide(ball), ...material }));
    }
    for (const fixture of [...balls].map((ball) => ball.getFixtureList())) {
      if (fixture) this.#materials.set(`${fixture.getRestitution()} ${fixture.getFriction()}`, fixture);
    }
    this.#solids = new Map();
    for (let body = this.#ball?.getBody().getWorld().getBodyList(); this.#ball && body; body = body.getNext()) {
      for (let fixture = body.getFixtureList(); fixture && body.isActive() && !balls.has(body); fixture = fixture.getNext()) {
        const keys = entry(fixture, [...this.#materials.values()]);
        const frame = { at: pair(body.getPosition()), turn: body.getAngle() * DEGREES };
        if (!keys) continue;
        const name = this.#name(fixture), was = old.get(name), now = { keys: JSON.stringify(keys), frame: JSON.stringify(frame) };
        if (was && was.keys !== now.keys) this.#line({ remove: name });
        if (was?.keys !== now.keys) this.#line({ add: name, ...keys, ...frame });
        else if (was.frame !== now.frame) this.#line({ move: name, ...frame });
        this.#solids.set(name, now);
      }
    }
    for (const name of old.keys()) if (!this.#solids.has(name)) this.#line({ remove: name });
    for (const ball of balls) {
      const fixture = ball.getFixtureList(), pos = pair(ball.getPosition()), vel = pair(ball.getLinearVelocity());
      const more = { spin: ball.getAngularVelocity() * DEGREES, radius: fixture?.getShape().getRadius(), mass: ball.getMass() };
      if (fixture) this.#line({ missile: this.#name(fixture), pos, vel, ...more, jump: this.#jumps.delete(ball) || undefined });
    }
    this.#tick++;
  }
}
