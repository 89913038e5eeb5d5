"""A tiny game on pymunk, with no window: it loads a Tiled level, fires a fan of shots, and prints their log."""
import json
import sys
from pathlib import Path

import pymunk

from pymunk_logger import Logger

SPEED = 300  # Pixels a second.
BOUNCINESS = 1.0
TICK_RATE = 60
SECONDS = 6


def load_level(space: pymunk.Space, path: Path) -> None:
    for item in json.loads(path.read_text())["layers"][0]["objects"]:
        if item["name"] == "goal":
            continue
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        width, height = item["width"], item["height"]
        body.position = item["x"] + width / 2, item["y"] + height / 2
        shape = pymunk.Circle(body, width / 2) if item.get("ellipse") else pymunk.Poly.create_box(body, (width, height))
        shape.elasticity = 1.0
        space.add(body, shape)


def fire(space: pymunk.Space, degrees: float) -> pymunk.Circle:
    body = pymunk.Body(mass=1, moment=float("inf"))
    body.position = 96, 288
    body.velocity = pymunk.Vec2d(SPEED, 0).rotated_degrees(degrees)
    ball = pymunk.Circle(body, radius=8)
    ball.elasticity = BOUNCINESS
    ball.filter = pymunk.ShapeFilter(group=1)  # Shots pass through one another.
    space.add(body, ball)
    return ball


def main() -> None:
    space = pymunk.Space()
    load_level(space, Path(__file__).with_name("level.tmj"))
    balls = [fire(space, degrees) for degrees in range(-54, 30, 7)]
    log = Logger(sys.stdout)
    log.write(balls)
    for _ in range(SECONDS * TICK_RATE):
        space.step(1 / TICK_RATE)
        log.write(balls)


if __name__ == "__main__":
    main()
