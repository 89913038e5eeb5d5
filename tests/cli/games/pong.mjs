// Pong with a square ball and a paddle of bands, as a canvas game has it: `pong.mjs SEED [BUG]` prints its capture.
import { Logger } from './plain_logger.mjs';

let seed = Number(process.argv[2]) * 7919 + 1;
const bug = process.argv[3], random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const BANDS = [45, 25, 10, 10, 25, 45];
const paddles = [20, 568].map((x) => ({ x, y: 160, width: 12, height: 72 }));
const ball = { x: 295, y: 195, width: 10, height: 10, vx: 6, vy: 2 };
const log = new Logger({ tickRate: 60, screen: [600, 400], walls: ['Top', 'Bottom'], perTick: true });

let aim = 0;
for (let tick = 0; tick < 6000; tick++) {
  log.write([ball], { PaddleLeft: paddles[0], PaddleRight: paddles[1] });
  const paddle = paddles[ball.vx > 0 ? 1 : 0];
  paddle.y += Math.max(-7, Math.min(7, ball.y + 5 - aim - paddle.y - 36));
  ball.x += ball.vx;
  ball.y += ball.vy;
  if (ball.y < 0 || ball.y > 390) ball.vy = Math.abs(ball.vy) * (ball.y < 0 ? 1 : -1);
  const hits = ball.x < paddle.x + 12 && ball.x + 10 > paddle.x && ball.y < paddle.y + 72 && ball.y + 10 > paddle.y;
  if (hits && !(bug === 'no-left-paddle' && paddle === paddles[0])) {
    const place = Math.max(-0.999, Math.min(0.999, (ball.y + 5 - paddle.y - 36) / 36));
    const angle = BANDS[Math.floor((place + 1) * 3)] * Math.sign(bug === 'steer-sign' ? -place : place) * Math.PI / 180;
    const speed = Math.min(Math.hypot(ball.vx, ball.vy) + 0.25, 9);
    [ball.vx, ball.vy] = [-Math.sign(ball.vx) * speed * Math.cos(angle), speed * Math.sin(angle)];
    aim = (random() - 0.5) * 90;
  }
  if (ball.x < -20 || ball.x > 610) Object.assign(ball, { x: 295, y: 195, vx: random() < 0.5 ? 6 : -6, vy: 4 * random() - 2 });
}
console.log(log.lines.join('\n'));
