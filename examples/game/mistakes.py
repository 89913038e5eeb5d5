"""A ball in a box, with one well-known mistake in its code: `python3 mistakes.py MISTAKE [SCALE]` prints its capture.

With any other word for a mistake, the game is sound. docs/symptoms.md lists them.
"""

import math
import sys

from game import Ball, Box
from plain_logger import Logger

MISTAKE, SCALE = sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else 1
WIDTH, HEIGHT, TICK_RATE = 400 * SCALE, 300 * SCALE, 60
GRAVITY = 900 * SCALE if MISTAKE == "energy_gain" else 0


def respond(closing: float, slide: float) -> tuple[float, float]:
    """The speeds towards a surface and along it, after a bounce."""
    if MISTAKE == "wrong_mirror":
        return closing, -slide
    if MISTAKE == "solved_velocity" or (MISTAKE == "bounce_threshold" and closing < 60 * SCALE):
        return 0, slide
    if MISTAKE == "flips_while_inside":
        return -math.copysign(min(abs(closing), 40 * SCALE), closing), slide
    return -abs(closing), slide


def fly(ball: Ball) -> None:
    """Moves the ball through one tick, from wall to wall."""
    reach = 0 if MISTAKE == "ray_without_radius" else ball.radius
    left = 1 / TICK_RATE
    while left > 0:
        times = [
            ((size - reach if speed > 0 else reach) - place) / speed if speed else math.inf
            for place, speed, size in ((ball.x, ball.vx, WIDTH), (ball.y, ball.vy, HEIGHT))
        ]
        step = left if MISTAKE in ("flips_while_inside", "energy_gain") else max(0, min(left, *times))
        ball.x, ball.y, left = ball.x + ball.vx * step, ball.y + ball.vy * step, left - step
        ball.vy += GRAVITY * step
        if times[0] <= step or not reach <= ball.x <= WIDTH - reach:
            way = math.copysign(1, ball.x - WIDTH / 2)
            closing, ball.vy = respond(way * ball.vx, ball.vy)
            ball.vx = way * closing
        elif times[1] <= step or not reach <= ball.y <= HEIGHT - reach:
            way = math.copysign(1, ball.y - HEIGHT / 2)
            closing, ball.vx = respond(way * ball.vy, ball.vx)
            ball.vy = way * closing
        if MISTAKE in ("dropped_remainder", "wrong_mirror"):
            break


def main() -> None:
    ball = Ball(
        200 * SCALE, 200 * SCALE, 310 * SCALE, -(45 if MISTAKE == "bounce_threshold" else 230) * SCALE, 6 * SCALE
    )
    bricks = []
    if MISTAKE == "double_flip":
        ball.vx, bricks = 0, [Box(x * SCALE, 60 * SCALE, 50 * SCALE, 20 * SCALE) for x in (150, 200)]
    log = Logger(sys.stdout, TICK_RATE, (WIDTH, HEIGHT), ("Left", "Right", "Top", "Bottom"), GRAVITY)
    for _ in range(15 * TICK_RATE):
        log.write([ball], Brick=bricks)
        fly(ball)
        for brick in [brick for brick in bricks if ball.y - ball.radius < brick.y + brick.height]:
            bricks.remove(brick)
            ball.vy = -ball.vy
        if MISTAKE == "whole_pixels":
            ball.x, ball.y = int(ball.x), int(ball.y)
        if MISTAKE == "damping":
            ball.vx, ball.vy = ball.vx * (1 - 0.1 / TICK_RATE), ball.vy * (1 - 0.1 / TICK_RATE)


if __name__ == "__main__":
    main()
