"""A small breakout with no window, played by a bot: `python3 game.py SEED` prints its capture."""
import math
import random
import sys
from dataclasses import dataclass

from plain_logger import Logger

WIDTH, HEIGHT, TICK_RATE, SECONDS = 640, 480, 60, 60
SERVE_SPEED, GAIN, TOP_SPEED = 360, 4, 480  # Pixels a second. Each brick adds the gain.
STEER = 60  # Degrees from straight up, at the paddle's ends.
PADDLE_STEP = 12  # Pixels a tick.


@dataclass
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass
class Ball:
    x: float
    y: float
    vx: float = 0
    vy: float = 0
    radius: float = 6

    def launch(self, degrees: float, speed: float) -> None:
        self.vx, self.vy = speed * math.sin(math.radians(degrees)), -speed * math.cos(math.radians(degrees))

    def bounce_off(self, box: Box) -> bool:
        """Mirrors it, if it overlaps the box and is moving in."""
        nx = self.x - min(max(self.x, box.x), box.x + box.width)
        ny = self.y - min(max(self.y, box.y), box.y + box.height)
        if math.hypot(nx, ny) >= self.radius:
            return False
        if nx == ny == 0:  # Its centre is inside, so it came by the nearer face.
            nx, ny = self.x - box.x - box.width / 2, self.y - box.y - box.height / 2
            nx, ny = (nx, 0) if abs(nx) - box.width / 2 > abs(ny) - box.height / 2 else (0, ny)
        closing = -(self.vx * nx + self.vy * ny) / (nx * nx + ny * ny)
        if closing > 0:
            self.vx, self.vy = self.vx + 2 * closing * nx, self.vy + 2 * closing * ny
        return closing > 0


def step(ball: Ball, paddle: Box, bricks: list[Box]) -> None:
    ball.x, ball.y = ball.x + ball.vx / TICK_RATE, ball.y + ball.vy / TICK_RATE
    speed = math.hypot(ball.vx, ball.vy)
    if ball.x < ball.radius or ball.x > WIDTH - ball.radius:
        ball.vx = math.copysign(ball.vx, WIDTH / 2 - ball.x)
    if ball.y < ball.radius:
        ball.vy = abs(ball.vy)
    offset = 2 * (ball.x - paddle.x) / paddle.width - 1
    if ball.bounce_off(paddle) and abs(offset) <= 1:
        ball.launch(STEER * offset, speed)
    for brick in list(bricks):
        if ball.bounce_off(brick):
            bricks.remove(brick)
            faster = min(speed + GAIN, TOP_SPEED) / math.hypot(ball.vx, ball.vy)
            ball.vx, ball.vy = ball.vx * faster, ball.vy * faster
            break  # A second brick in the same step could undo the bounce.


def main() -> None:
    bot = random.Random("".join(sys.argv[1:]))
    paddle, ball, aim = Box(272, 440, 96, 16), Ball(320, 400), 0.0
    bricks = [Box(20 + 50 * column, 50 + 22 * row, 48, 20) for row in range(6) for column in range(12)]
    ball.launch(bot.uniform(-40, 40), SERVE_SPEED)
    log = Logger(sys.stdout, TICK_RATE, screen=(WIDTH, HEIGHT))
    for _ in range(SECONDS * TICK_RATE):
        log.write([ball], Paddle=paddle, Brick=bricks)
        if ball.y > HEIGHT:
            break
        aim = bot.uniform(0.1, 0.9) * paddle.width if ball.y < HEIGHT / 2 else aim or paddle.width / 2
        paddle.x += min(max(ball.x - aim - paddle.x, -PADDLE_STEP), PADDLE_STEP)
        step(ball, paddle, bricks)


if __name__ == "__main__":
    main()
