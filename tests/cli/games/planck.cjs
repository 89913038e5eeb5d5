// A ball that meets a wall's face after 0.5 s, logged.
const { World, Box, Circle } = require('planck');

import('./planck_logger.mjs').then(({ Logger }) => {
  const world = new World();
  world.createBody({ position: { x: 3.6, y: 0 } }).createFixture(new Box(0.5, 5), { friction: 0 });
  const ball = world.createDynamicBody({ linearVelocity: { x: 6, y: 2 } });
  ball.createFixture(new Circle(0.1), { density: 1, restitution: 1, friction: 0 });
  const log = new Logger();
  log.write([ball]);
  for (let tick = 0; tick < 60; tick++) {
    world.step(1 / 60);
    log.write([ball]);
  }
  console.log(log.lines.join('\n'));
});
