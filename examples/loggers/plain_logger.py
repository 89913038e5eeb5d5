"""Writes a capture of a game that has no physics engine, for `carom compare`, `fit` and `check`.

    log = Logger(sys.stdout, tick_rate=60, screen=(640, 480))
    log.write([ball], Paddle=paddle, Brick=bricks)   # Once before the first step, and then after every step.
    log.jumped(ball)                                 # When the game moves or strikes the ball itself.

Each thing, or its `rect`, is a box with `x` and `y` at its top left, `width` and `height`; or else a disc with `x`, `y`
and `radius`. A ball may have `vx` and `vy`, or a `velocity`, in units a second unless the logger is `per_tick`.
"""

import json
from collections.abc import Iterable
from typing import Any, TextIO

Outline = tuple[dict[str, Any], list[float]]


def outline(thing: Any) -> Outline:
    """The size of a thing as a capture's keys, and its middle."""
    if hasattr(thing, "radius") and hasattr(thing, "x"):
        return {"radius": thing.radius}, [thing.x, thing.y]
    box = getattr(thing, "rect", thing)
    return {"size": [box.width, box.height]}, [box.x + box.width / 2, box.y + box.height / 2]


class Logger:
    def __init__(
        self,
        file: TextIO,
        tick_rate: float,
        screen: tuple[float, float] | None = None,
        walls: Iterable[str] = ("Left", "Right", "Top"),
        gravity: float = 0,
        per_tick: bool = False,
    ) -> None:
        """`walls` are the edges of the `screen` that a ball bounces off. `gravity` is downwards, in units a second²."""
        self.file, self.tick, self.pace = file, 0, tick_rate if per_tick else 1
        self.names: dict[int, tuple[str, Any]] = {}  # Each thing is kept, so that no other takes its id.
        self.solids: dict[str, Outline] = {}
        self.jumps: set[int] = set()
        print(json.dumps({"carom": 1, "tick_rate": tick_rate, "gravity": [0, gravity], "y_down": True}), file=file)
        if screen:
            (w, h), rim = screen, min(screen) / 20
            middles = {
                "Left": [-rim, h / 2],
                "Right": [w + rim, h / 2],
                "Top": [w / 2, -rim],
                "Bottom": [w / 2, h + rim],
            }
            for side in walls:
                size = [2 * rim, h + 4 * rim] if side in ("Left", "Right") else [w, 2 * rim]
                self.line(
                    add=f"Wall{side}", reflector={"shape": "box", "center": [0, 0], "size": size}, at=middles[side]
                )

    def line(self, **keys: Any) -> None:
        print(json.dumps({"tick": self.tick, **keys}), file=self.file)

    def name(self, thing: Any, kind: str) -> str:
        return self.names.setdefault(id(thing), (f"{kind}{len(self.names)}", thing))[0]

    def jumped(self, ball: Any) -> None:
        self.jumps.add(id(ball))

    def write(self, balls: Iterable[Any], **solids: Any) -> None:
        """Each keyword names one solid, or a list of them."""
        now: dict[str, Outline] = {}
        for kind, found in solids.items():
            is_one = hasattr(found, "x") or hasattr(found, "rect")
            now |= {kind: outline(found)} if is_one else {self.name(thing, kind): outline(thing) for thing in found}
        for name, (size, _) in self.solids.items():
            if name not in now or now[name][0] != size:
                self.line(remove=name)
        for name, (size, at) in now.items():
            if name not in self.solids or self.solids[name][0] != size:
                self.line(
                    add=name,
                    reflector={"shape": "box" if "size" in size else "circle", "center": [0, 0], **size},
                    at=at,
                )
            elif self.solids[name][1] != at:
                self.line(move=name, at=at)
        for ball in balls:
            size, at = outline(ball)
            velocity = (ball.vx, ball.vy) if hasattr(ball, "vx") else getattr(ball, "velocity", None)
            motion = {} if velocity is None else {"vel": [part * self.pace for part in velocity]}
            jump = {"jump": True} if id(ball) in self.jumps else {}
            self.line(missile=self.name(ball, "Ball"), pos=at, **motion, **size, **jump)
        self.solids, self.jumps = now, set()
        self.tick += 1
