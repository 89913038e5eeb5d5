// A pool table in planck, played by a bot: `pool.cjs SEED [BUG]` prints its capture.
const { World, Box, Circle, Settings } = require('planck');

let seed = Number(process.argv[2]) * 7919 + 1;
const bug = process.argv[3], random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
Settings.velocityThreshold = bug === 'threshold' ? 1 : 0;

import('./planck_logger.mjs').then(({ Logger }) => {
  const world = new World(), log = new Logger();
  for (const [x, y, width, height] of [[0, 4.5, 9, 0.5], [0, -4.5, 9, 0.5], [8.5, 0, 0.5, 4], [-8.5, 0, 0.5, 4]]) {
    const cushion = world.createBody({ position: { x, y }, userData: 'Cushion' });
    cushion.createFixture(new Box(width, height), { friction: 0.2, restitution: 0.8 });
  }
  world.on('pre-solve', (contact) => {
    const isCushion = contact.getFixtureA().getBody().isStatic();
    if (bug === 'dead-cushions' && isCushion) contact.setRestitution(0.3);
  });
  const balls = [[-4, 0], [3, 0], [3.5, 0.27], [3.5, -0.27], [4, 0.54], [4, 0], [4, -0.54]].map(([x, y]) => {
    const ball = world.createDynamicBody({ position: { x, y }, bullet: true, linearDamping: 0.6, angularDamping: 0.6, userData: 'Ball' });
    ball.createFixture(new Circle(0.25), { density: 1, restitution: 0.9, friction: 0.05 });
    return ball;
  });
  for (let tick = 0; tick < 6000; tick++) {
    const cue = balls[Math.floor(tick / 600) % balls.length];
    if (tick % 600 === 590) balls.forEach((ball) => ball.setAwake(false));
    log.write(balls);
    if (tick % 600 === 5) {
      const from = cue.getPosition(), to = balls[1 + Math.floor(random() * 6)].getPosition();
      const angle = Math.atan2(to.y - from.y, to.x - from.x) + (random() - 0.5) / 20, speed = 12 + 12 * random();
      cue.setLinearVelocity({ x: speed * Math.cos(angle), y: speed * Math.sin(angle) });
      log.jumped(cue);
    }
    world.step(1 / 60);
  }
  console.log(log.lines.join('\n'));
});
