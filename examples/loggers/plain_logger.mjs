// Writes a capture of a game that has no physics engine, for `carom compare`, `fit` and `check`.
//
//   const log = new Logger({ tickRate: 60, screen: [640, 480] });
//   log.write([ball], { Paddle: paddle, Brick: bricks });   // Once before the first step, and then after every step.
//   log.jumped(ball);                                       // When the game moves or strikes the ball itself.
//   ... and at the end, save log.lines.join('\n').
//
// Each thing is a box with `x` and `y` at its top left, `width` and `height`; or else a disc with `x`, `y` and `radius`.
// A ball may have `vx` and `vy`, in units a second unless the logger is `perTick`.

/** @typedef {{x: number, y: number, radius?: number, width?: number, height?: number, vx?: number, vy?: number}} Thing */

/** The size of a thing as a capture's keys, and its middle. @param {Thing} thing */
function outline({ x, y, radius, width = 0, height = 0 }) {
  return radius ? { size: { radius }, at: [x, y] } : { size: { size: [width, height] }, at: [x + width / 2, y + height / 2] };
}

export class Logger {
  /** @type {string[]} */
  lines = [];
  #tick = 0;
  #pace;
  #count = 0;
  /** @type {WeakMap<Thing, string>} */
  #names = new WeakMap();
  /** @type {Map<string, {shape: string, at: string}>} */
  #solids = new Map();
  /** @type {Record<string, Thing>} */
  #walls = {};
  /** @type {Set<Thing>} */
  #jumps = new Set();

  /**
   * `walls` are the edges of the `screen` that a ball bounces off. `gravity` is downwards, in units a second².
   * @param {{tickRate: number, screen?: number[], walls?: string[], gravity?: number, perTick?: boolean}} options
   */
  constructor({ tickRate, screen, walls = ['Left', 'Right', 'Top'], gravity = 0, perTick = false }) {
    this.#pace = perTick ? tickRate : 1;
    this.lines.push(JSON.stringify({ carom: 1, tick_rate: tickRate, gravity: [0, gravity], y_down: true }));
    if (!screen) return;
    const [w, h] = screen, rim = Math.min(w, h) / 10;
    const upright = { y: -rim, width: rim, height: h + 2 * rim }, level = { x: 0, width: w, height: rim };
    /** @type {Record<string, Thing>} */
    const sides = { Left: { ...upright, x: -rim }, Right: { ...upright, x: w }, Top: { ...level, y: -rim }, Bottom: { ...level, y: h } };
    for (const side of walls) this.#walls[`Wall${side}`] = sides[side];
  }

  /** @param {object} keys */
  #line(keys) {
    this.lines.push(JSON.stringify({ tick: this.#tick, ...keys }));
  }

  /** @param {Thing} thing @param {string} kind */
  #name(thing, kind) {
    if (!this.#names.has(thing)) this.#names.set(thing, kind + this.#count++);
    return String(this.#names.get(thing));
  }

  /** @param {Thing} ball */
  jumped(ball) {
    this.#jumps.add(ball);
  }

  /** @param {Iterable<Thing>} balls @param {Record<string, Thing | Thing[]>} solids Each key names one, or a list. */
  write(balls, solids = {}) {
    const old = this.#solids;
    this.#solids = new Map();
    for (const [kind, found] of Object.entries({ ...this.#walls, ...solids })) {
      for (const thing of [found].flat()) {
        const name = thing === found ? kind : this.#name(thing, kind), { size, at } = outline(thing), was = old.get(name);
        const reflector = { shape: thing.radius ? 'circle' : 'box', center: [0, 0], ...size }, shape = JSON.stringify(reflector);
        if (was && was.shape !== shape) this.#line({ remove: name });
        if (was?.shape !== shape) this.#line({ add: name, reflector, at });
        else if (was.at !== String(at)) this.#line({ move: name, at });
        this.#solids.set(name, { shape, at: String(at) });
      }
    }
    for (const name of old.keys()) if (!this.#solids.has(name)) this.#line({ remove: name });
    for (const ball of balls) {
      const { size, at } = outline(ball), { vx, vy } = ball;
      const vel = vx === undefined || vy === undefined ? undefined : [vx * this.#pace, vy * this.#pace];
      this.#line({ missile: this.#name(ball, 'Ball'), pos: at, vel, ...size, jump: this.#jumps.delete(ball) || undefined });
    }
    this.#tick++;
  }
}
