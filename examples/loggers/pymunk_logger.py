"""Logs balls for `carom check --trace`. Call `write` once before the first step, and then after every step."""
from collections.abc import Iterable
from typing import TextIO

import pymunk


class Logger:
    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.tick = 0
        self.ids: dict[pymunk.Circle, int] = {}  # Numbered as they first appear, so that every run agrees.
        print("tick,missile,x,y,vx,vy,radius", file=file)

    def write(self, balls: Iterable[pymunk.Circle]) -> None:
        for ball in balls:
            missile = self.ids.setdefault(ball, len(self.ids))
            print(self.tick, missile, *ball.body.position, *ball.body.velocity, ball.radius, sep=",", file=self.file)
        self.tick += 1
