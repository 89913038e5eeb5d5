"""Writes a capture of a pymunk game, for `carom compare`, `fit` and `check`.

    log = Logger(sys.stdout, tick_rate=60)
    log.write([ball])   # Once before the first step, and then after every tick's steps.
    log.jumped(ball)    # When the game moves or strikes the ball itself.

It finds every other shape of the balls' space itself. Verdicts and rules use a shape's or its body's `name`.
"""

import json
import math
from collections.abc import Iterable
from typing import Any, TextIO

import pymunk


def outline(shape: pymunk.Shape) -> dict[str, Any]:
    if isinstance(shape, pymunk.Circle):
        return {"shape": "circle", "center": shape.offset, "radius": shape.radius}
    if isinstance(shape, pymunk.Segment):
        return {"shape": "wall", "from": shape.a, "to": shape.b, "thickness": 2 * shape.radius}
    assert isinstance(shape, pymunk.Poly)
    points = shape.get_vertices()
    xs, ys = sorted({point.x for point in points}), sorted({point.y for point in points})
    if shape.radius > 0:
        return {"shape": "chain", "points": points, "closed": True, "thickness": 2 * shape.radius}
    if (len(points), len(xs), len(ys)) == (4, 2, 2):
        return {"shape": "box", "center": [sum(xs) / 2, sum(ys) / 2], "size": [xs[1] - xs[0], ys[1] - ys[0]]}
    return {"shape": "polygon", "points": points}


def entry(shape: pymunk.Shape, balls: list[pymunk.Shape]) -> dict[str, Any] | None:
    """What a shape is to the balls: a reflector, a zone, or nothing."""
    keys = outline(shape)
    if shape.filter.rejects_collision(balls[0].filter) or (shape.sensor and "center" not in keys):
        return None
    if shape.sensor:
        return {"zone": {key: value for key, value in keys.items() if key != "shape"}}
    # Chipmunk multiplies the two shapes' coefficients. Balls that differ give a range.
    least, most = (shape.elasticity * pick(ball.elasticity for ball in balls) for pick in (min, max))
    friction = shape.friction * max(ball.friction for ball in balls)
    return {"reflector": keys | {"restitution": [least, most] if least < most else most, "friction": friction}}


class Logger:
    def __init__(self, file: TextIO, tick_rate: float = 60, y_down: bool = False) -> None:
        self.file, self.tick = file, 0
        self.header: dict[str, Any] = {"carom": 1, "engine": "pymunk", "tick_rate": tick_rate, "y_down": y_down}
        self.materials: dict[tuple[float, float], pymunk.Shape] = {}  # A ball of each that there has been.
        self.space = pymunk.Space()
        self.names: dict[pymunk.Shape, str] = {}  # Numbered as they first appear, so that every run agrees.
        self.solids: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        self.jumps: set[pymunk.Circle] = set()

    def line(self, **keys: Any) -> None:
        print(json.dumps({"tick": self.tick, **keys}), file=self.file)

    def name(self, shape: pymunk.Shape) -> str:
        if shape not in self.names:
            # Rules go by a name's letters, so each collision type gets one.
            kind = f"{type(shape).__name__}_{chr(ord('A') + shape.collision_type % 26)}"
            name = getattr(shape, "name", None) or getattr(shape.body, "name", None) or f"{kind}{len(self.names)}"
            self.names[shape] = f"{name}_{len(self.names)}" if name in self.names.values() else name
        return self.names[shape]

    def jumped(self, ball: pymunk.Circle) -> None:
        self.jumps.add(ball)

    def write(self, balls: Iterable[pymunk.Circle]) -> None:
        balls = list(balls)
        if not self.materials and balls and balls[0].space:
            ball = balls[0]
            self.space = balls[0].space
            print(
                json.dumps(
                    self.header
                    | {
                        "gravity": self.space.gravity,
                        "missiles_collide": not ball.filter.rejects_collision(ball.filter),
                        "missile_restitution": min(ball.elasticity**2, 1),
                        "missile_friction": ball.friction**2,
                    }
                ),
                file=self.file,
            )
        self.materials |= {(ball.elasticity, ball.friction): ball for ball in balls if ball.space}
        now, kinds = {}, list(self.materials.values())
        for shape in self.space.shapes:
            if shape not in balls and shape.body and (keys := entry(shape, kinds)):
                now[self.name(shape)] = keys, {"at": shape.body.position, "turn": math.degrees(shape.body.angle)}
        for name, (keys, _) in self.solids.items():
            if name not in now or now[name][0] != keys:
                self.line(remove=name)
        for name, (keys, frame) in now.items():
            if name not in self.solids or self.solids[name][0] != keys:
                self.line(add=name, **keys, **frame)
            elif self.solids[name][1] != frame:
                self.line(move=name, **frame)
        for ball in balls:
            if body := ball.body:
                self.line(
                    missile=self.name(ball),
                    pos=body.local_to_world(ball.offset),
                    vel=body.velocity,
                    spin=math.degrees(body.angular_velocity),
                    radius=ball.radius,
                    mass=min(body.mass, 1e18),
                    **({"jump": True} if ball in self.jumps else {}),
                )
        self.solids, self.jumps = now, set()
        self.tick += 1
