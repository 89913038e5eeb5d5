// Logs balls in planck.js, a port of Box2D, for `carom check --trace`.
// Call `write` once before the first step and then after every step, and save `lines.join('\n')` at the end.

export class Logger {
  lines = ['tick,missile,x,y,vx,vy,radius'];
  #tick = 0;
  /** Numbered as they first appear, so that every run agrees. @type {Map<import('planck').Body, number>} */
  #ids = new Map();

  /** @param {Iterable<import('planck').Body>} balls Bodies whose one fixture is a circle. */
  write(balls) {
    for (const ball of balls) {
      if (!this.#ids.has(ball)) this.#ids.set(ball, this.#ids.size);
      const p = ball.getPosition(), v = ball.getLinearVelocity(), radius = ball.getFixtureList().getShape().getRadius();
      this.lines.push([this.#tick, this.#ids.get(ball), p.x, p.y, v.x, v.y, radius].join(','));
    }
    this.#tick++;
  }
}
