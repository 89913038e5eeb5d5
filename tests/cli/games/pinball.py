"""A pinball table in pymunk, played by a bot: `pinball.py SEED [BUG]` prints its capture."""

import math
import random
import sys
from itertools import pairwise

import pymunk

from pymunk_logger import Logger

bot, bug = random.Random(sys.argv[1]), "".join(sys.argv[2:])
space = pymunk.Space()
space.gravity, space.damping = (0, -600), 0.9
SUBSTEPS, KICK = 6, 180


def solid(name, shape, elasticity=0.7, friction=0.2, kind=0):
    shape.name, shape.elasticity, shape.friction, shape.collision_type = name, elasticity, friction, kind
    space.add(shape)
    return shape


def body(kind, at, angle=0.0):
    made = pymunk.Body(body_type=kind)
    made.position, made.angle = at, angle
    space.add(made)
    return made


dome = [(180 * math.cos(step * math.pi / 12), 120 + 110 * math.sin(step * math.pi / 12)) for step in range(13)]
rim = [(85, -190), (180, -130), *dome, (-180, -130), (-85, -190)]
for start, end in pairwise(rim):
    solid("Wall", pymunk.Segment(space.static_body, start, end, 5))
for x, y in [(-70, 110), (70, 110), (0, 30)]:
    solid(
        "Bumper",
        pymunk.Circle(body(pymunk.Body.STATIC, (x + bot.uniform(-20, 20), y + bot.uniform(-20, 20))), 24),
        0.6,
        kind=2,
    )
for way in (1, -1):
    solid("Sling", pymunk.Poly(space.static_body, [(way * 135, -30), (way * 135, -100), (way * 100, -120)]), 0.8)
flippers = {way: body(pymunk.Body.KINEMATIC, (-way * 82, -196), -way * 0.45) for way in (1, -1)}
for way, flipper in flippers.items():
    solid("Flipper", pymunk.Segment(flipper, (0, 0), (way * 68, 0), 8), 0.4, 0.6, kind=3)
ball = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 10))
space.add(ball)
disc = solid("Ball", pymunk.Circle(ball, 10), 0.9, 0.5, kind=1)


def kick(arbiter, _space, _data):
    if arbiter.is_first_contact:
        away = (ball.position - arbiter.shapes[1].body.position).normalized()
        ball.velocity += away * KICK * (2 if bug == "double-kick" else 1)


def miss(arbiter, _space, _data):
    arbiter.process_collision = bug != "no-flippers"


space.on_collision(1, 2, post_solve=kick)
space.on_collision(1, 3, begin=miss)
log, held = Logger(sys.stdout), dict.fromkeys(flippers, -9)
for tick in range(3000):
    if tick == 0 or ball.position.y < -260:
        ball.position, ball.velocity = (bot.uniform(-60, 60), 190), (bot.uniform(-300, 300), 0)
    log.write([disc])
    for way, flipper in flippers.items():
        along, above = (ball.position + ball.velocity / 30 - flipper.position).rotated(way * 0.45)
        held[way] = (
            10 if held[way] < -6 and bot.uniform(15, 90) < way * along < 85 and 0 < above < 36 else held[way] - 1
        )
        flipper.angular_velocity = max(-11, min(11, (way * (0.45 if held[way] > 0 else -0.45) - flipper.angle) * 60))
    for _ in range(SUBSTEPS):
        space.step(1 / 60 / SUBSTEPS)
