#!/usr/bin/env python3
"""Works out a scene's answer to 60 digits, by brute force. It shares no code with carom, and needs mpmath.

    solve.py GROUP/SCENE.toml MODEL TICKS    writes GROUP/SCENE.MODEL.json; MODEL is swept, trigger or trigger+late
    solve.py --check GROUP/*.json            works those answers out again, and says which differ

Every contact is a root of a polynomial in t and exp(-drag t), tried against the distance to the whole solid. Vectors are complex numbers.
It has none of the rules that make `swept` end, and refuses a key that it does not know, such as a reflector's spin.
"""
from __future__ import annotations

import json
import math
import sys
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

from mpmath import arg, conj, degrees, exp, expjpi, mp, mpc, mpf, radians, sqrt

mp.dps = 60
EPSILON = mpf("1e-40")  # Anything smaller is rounding.
MAX_EVENTS = 10_000  # More means a motion with no last bounce.
Table = dict[str, Any]
Curve = dict[tuple[int, mpf], Any]  # For each (n, k), the factor of t^n exp(-k t): a number, or a vector.
ZERO = mpf(0)
Happening = tuple[mpf, Callable[[], None]]  # A time, and what to do then.


def dot(a: mpc, b: mpc) -> mpf:
    return a.real * b.real + a.imag * b.imag


def direction(angle: float | mpf) -> mpc:
    return expjpi(mpf(angle) / 180)


def at(curve: Curve, time: mpf) -> Any:
    return sum(factor * time**power * (exp(-rate * time) if rate else 1) for (power, rate), factor in curve.items())


def total(*terms: tuple[tuple[int, mpf], Any]) -> Curve:
    curve: Curve = {}
    for kind, factor in terms:
        curve[kind] = curve.get(kind, 0) + factor
    return curve


def derivative(curve: Curve) -> Curve:
    return total(*(((power - 1, rate), power * factor) for (power, rate), factor in curve.items() if power),
                 *(((power, rate), -rate * factor) for (power, rate), factor in curve.items() if rate))


def seen_from(path: Curve, place: mpc, velocity: mpc = mpc(0)) -> Curve:
    return total(*path.items(), ((0, ZERO), -place), ((1, ZERO), -velocity))


def roots(curve: Curve, end: mpf) -> list[mpf]:
    """The roots from 0 to `end`: in closed form, or else one between each two roots of the derivative."""
    curve = {kind: factor for kind, factor in curve.items() if abs(factor) >= EPSILON}
    slowest = min((rate for _, rate in curve), default=0)  # Dividing by that decay lets each derivative be simpler.
    curve = {(power, rate - slowest): factor for (power, rate), factor in curve.items()}
    constant, linear, square = (curve.get((power, ZERO), ZERO) for power in range(3))
    if any(power > 2 or rate for power, rate in curve):
        slope = derivative(curve)
        brackets = pairwise([-EPSILON, *roots(slope, end), end])
        found = [root_between(curve, slope, *it) for it in brackets if (at(curve, it[0]) > 0) != (at(curve, it[1]) > 0)]
    elif square:
        discriminant = linear**2 - 4 * constant * square
        found = [(-linear + sign * sqrt(discriminant)) / (2 * square) for sign in (-1, 1) if discriminant > EPSILON]
    else:
        found = [-constant / linear] if linear else []
    return sorted(max(root, ZERO) for root in found if -EPSILON <= root <= end)


def root_between(curve: Curve, slope: Curve, low: mpf, high: mpf) -> mpf:
    """Newton's method, with bisection wherever that would leave the bracket."""
    falling, time = at(curve, low) > 0, (low + high) / 2
    for _ in range(mp.prec):
        value = at(curve, time)
        low, high = (time, high) if (value > 0) == falling else (low, time)
        step = value / (at(slope, time) or EPSILON)
        if abs(step) < EPSILON * mpf("1e-10"):
            return time - step
        time = time - step if low < time - step < high else (low + high) / 2
    return time


def off_point(path: Curve, point: mpc, distance: mpf) -> Curve:
    """Zero when the path is `distance` from the point."""
    terms = seen_from(path, point).items()
    squares = (((one[0] + other[0], one[1] + other[1]), dot(a, b)) for one, a in terms for other, b in terms)
    return total(*squares, ((0, ZERO), -distance**2))


def off_line(path: Curve, normal: mpc, height: mpf) -> Curve:
    """Zero when the path is `height` along the normal."""
    return total(*((kind, dot(factor, normal)) for kind, factor in path.items()), ((0, ZERO), -height))


@dataclass
class Segment:
    a: mpc
    b: mpc

    def nearest(self, point: mpc) -> mpc:
        along = 0 if self.a == self.b else ((point - self.a) / (self.b - self.a)).real
        return self.a + (self.b - self.a) * min(max(along, 0), 1)

    def aim(self, point: mpc) -> mpc:
        return self.nearest(point)

    def equations(self, path: Curve, reach: mpf) -> Iterator[Curve]:
        yield off_point(path, self.a, reach)
        if self.a != self.b:
            normal = 1j * (self.b - self.a) / abs(self.b - self.a)
            yield off_point(path, self.b, reach)
            yield from (off_line(path, normal, dot(self.a, normal) + side) for side in (reach, -reach))


@dataclass
class Arc:
    center: mpc
    radius: mpf
    angle: float
    span: float

    def turn(self, point: mpc) -> mpf:
        return degrees(arg((point - self.center) / direction(self.angle)))

    def nearest(self, point: mpc) -> mpc:
        turn = min(max(self.turn(point), mpf(-self.span) / 2), mpf(self.span) / 2)
        return self.center + self.radius * direction(self.angle + turn)

    def aim(self, point: mpc) -> mpc:
        return self.center if abs(self.turn(point)) <= self.span / 2 else self.nearest(point)

    def equations(self, path: Curve, reach: mpf) -> Iterator[Curve]:
        yield from (off_point(path, self.center, self.radius + side) for side in (reach, -reach))
        for side in (-1, 1) if self.span < 360 else ():
            yield off_point(path, self.center + self.radius * direction(self.angle + side * mpf(self.span) / 2), reach)


def read(table: Table, **defaults: Any) -> Table:
    if unknown := table.keys() - defaults.keys():
        sys.exit(f"the solver does not know the key {', '.join(sorted(unknown))}")
    return defaults | table


def box(center: mpc, size: list[float], angle: float) -> list[mpc]:
    signs = (1, 1), (-1, 1), (-1, -1), (1, -1)
    return [center + direction(angle) * mpc(x * size[0], y * size[1]) / 2 for x, y in signs]


def join(points: list[mpc], closed: bool) -> list[Segment | Arc]:
    return [Segment(a, b) for a, b in pairwise(points + points[:1] if closed else points)]


class Reflector:
    """Its edges, as they stand at time 0, grown by `half_width`."""

    def __init__(self, table: Table, index: int) -> None:
        shape_keys = dict.fromkeys(("from", "to", "radius", "size", "sides", "span", "points", "period", "layers"))
        keys = read(table, **shape_keys, name=f"reflector-{index}", shape="circle", center=[0, 0], angle=0, closed=False,
                    thickness=0, velocity=[0, 0], restitution=1, friction=0, hits=math.inf, one_way=False, path=[], kick=0,
                    steer=None)
        shape, center, angle = keys["shape"], mpc(*keys["center"]), keys["angle"]
        self.keys, self.hits_left, self.half_width = keys, keys["hits"], mpf(keys["thickness"]) / 2
        self.filled = shape in ("polygon", "box")
        self.edges: list[Segment | Arc]
        if shape == "circle" and not self.half_width:
            self.edges, self.half_width = [Segment(center, center)], mpf(keys["radius"])
        elif shape in ("circle", "arc"):
            self.edges = [Arc(center, mpf(keys["radius"]), angle, keys["span"] or 360)]
        elif shape == "box" or keys["sides"]:
            # A hollow one lies between a larger outline and a smaller, which winds the other way.
            outer, inner = self.corners(self.half_width), self.corners(-self.half_width)[::-1]
            self.edges, self.half_width = join(outer, True) + (join(inner, True) if self.half_width else []), mpf(0)
        else:
            points = [mpc(*point) for point in keys["points"] or (keys["from"], keys["to"])]
            self.edges = join(points, keys["closed"] or self.filled)

    def corners(self, growth: mpf) -> list[mpc]:
        center, angle, sides = mpc(*self.keys["center"]), self.keys["angle"], self.keys["sides"]
        if not sides:
            return box(center, [side + 2 * growth for side in self.keys["size"]], angle)
        return [center + (self.keys["radius"] + growth) * direction(angle + mpf(360) * n / sides) for n in range(sides)]

    def drift(self, time: mpf) -> tuple[mpc, mpc]:
        """How far it has moved, and its velocity from then on."""
        velocity, period = mpc(*self.keys["velocity"]), self.keys["period"]
        phase = time % period if period else time
        if self.keys["path"]:
            places = [(mpf(time), mpc(x, y)) for time, x, y, _ in [[0, 0, 0, 0], *self.keys["path"]]]
            for (start, here), (end, there) in pairwise(places):
                if phase < end - EPSILON:
                    return here + (there - here) * (phase - start) / (end - start), (there - here) / (end - start)
            return places[-1][1], mpc(0)
        return (velocity * (period - phase), -velocity) if period and phase >= period / 2 else (velocity * phase, velocity)

    def changes(self, end: mpf) -> set[mpf]:
        """The times up to `end`, and some more, at which its velocity changes."""
        period = mpf(self.keys["period"] or 0)
        if any(turn for *_, turn in self.keys["path"]):
            sys.exit("the solver knows no path that turns")
        within = [0, *(entry[0] for entry in self.keys["path"])] if self.keys["path"] else [0, period / 2]
        return {period * lap + time for lap in range(int(end / period) + 1 if period else 1) for time in within}

    def steered(self, point: mpc, normal: mpc) -> mpc | None:
        """The heading off a long face, if it steers."""
        keys = self.keys
        if keys["steer"] is None:
            return None
        if keys["shape"] == "wall":
            middle, half = (mpc(*keys["from"]) + mpc(*keys["to"])) / 2, (mpc(*keys["to"]) - mpc(*keys["from"])) / 2
        else:
            width, height = keys["size"]
            middle, half = mpc(*keys["center"]), direction(keys["angle"]) * (width if width >= height else 1j * height) / 2
        lean = direction(keys["steer"] * min(max(((point - middle) / half).real, -1), 1))
        return normal * lean.real + half / abs(half) * lean.imag if abs(dot(normal, half)) < EPSILON else None

    def nearest_edge(self, point: mpc) -> Segment | Arc:
        return min(self.edges, key=lambda edge: abs(point - edge.nearest(point)))

    def distance(self, point: mpc) -> mpf:
        gap = abs(point - self.nearest_edge(point).nearest(point)) - self.half_width
        winding = sum(arg((edge.b - point) * conj(edge.a - point)) for edge in self.edges) if self.filled else 0
        return -gap if abs(winding) > 1 else gap

    def reflects(self, missile: Missile) -> bool:
        return self.hits_left > 0 and (self.keys["layers"] is None or missile.layer in self.keys["layers"])

    def faces(self, normal: mpc) -> bool:
        return not self.keys["one_way"] or dot(normal, 1j * (self.edges[0].b - self.edges[0].a)) > 0


@dataclass(eq=False)
class Missile:
    id: int
    position: mpc
    velocity: mpc
    radius: mpf
    mass: mpf
    layer: str
    spin: mpf  # Radians a second.
    zones: set[str] = field(default_factory=set)
    overlaps: list[Reflector] = field(default_factory=list)
    noticed: list[Reflector] = field(default_factory=list)


def impulse(velocity: mpc, rim: mpf, normal: mpc, restitution: float, friction: float) -> tuple[mpc, mpf]:
    """For each unit of mass: the change of velocity, and its part along the tangent."""
    push = -(1 + mpf(restitution)) * dot(velocity, normal)
    rub = -min(max((dot(velocity, 1j * normal) - rim) / 3, -friction * push), friction * push)
    return normal * (push + 1j * rub), rub


class Run:
    def __init__(self, scene: Table, model: str, jitter: float = 0) -> None:
        self.scene = read(scene, version=1, name="", description="", tick_rate=60, gravity=[0, 0], arena={}, reflector=[],
                          zone=[], missile=[], emitter=[], missiles_collide=False, missile_restitution=1, missile_friction=0,
                          drag=0, rolling_resistance=0, max_speed=math.inf)
        self.arena = read(self.scene["arena"], size=[32, 18], edges="bounce", restitution=1, friction=0)
        self.reflectors = [Reflector(table, index) for index, table in enumerate(self.scene["reflector"])]
        self.zones = [read(table, name=f"zone-{index}", center=None, size=None, angle=0, effect="watch", tolerance=None)
                      for index, table in enumerate(self.scene["zone"])]
        self.model, self.jitter, self.gravity = model, jitter, mpc(*self.scene["gravity"])
        self.drag, self.rolling = mpf(self.scene["drag"]), mpf(self.scene["rolling_resistance"])
        self.time, self.fired = mpf(0), 0
        self.missiles: list[Missile] = []
        self.events: list[Table] = []
        self.predicted: dict[Missile, Happening | None] = {}
        tables = [self.arena, *self.scene["reflector"], *self.scene["missile"], *self.scene["emitter"]]
        self.has_spin = any(it.get("spin") or it.get("friction") for it in tables) or self.scene["missile_friction"]
        if model not in ("swept", "trigger", "trigger+late") or (model != "swept" and self.scene["missiles_collide"]):
            sys.exit("the solver knows swept, and with no collisions between missiles, trigger and trigger+late")

    def solve(self, ticks: int) -> Table:
        rate, body = self.scene["tick_rate"], dict(position=None, radius=0.1, mass=1, layer="default", spin=0)
        for table in self.scene["missile"]:
            self.fire(read(table, **body, velocity=None), mpc(0), mpc(*table["velocity"]))
        emitters = [read(table, **body, speed=None, angle=0, count=1, spread=0, width=0, volleys=1, interval=1)
                    for table in self.scene["emitter"]]
        volleys = [(math.ceil(n * it["interval"] * rate - 1e-9), it) for it in emitters for n in range(it["volleys"])]
        stops = range(ticks) if self.model != "swept" else sorted({0} | {tick for tick, _ in volleys if tick < ticks})
        for start, end in pairwise([*stops, ticks]):
            for emitter in (emitter for tick, emitter in volleys if tick == start):
                for across in ((mpf(n) + 0.5) / emitter["count"] - 0.5 for n in range(emitter["count"])):
                    self.fire(emitter, 1j * direction(emitter["angle"]) * emitter["width"] * across,
                              direction(emitter["angle"] + emitter["spread"] * across) * emitter["speed"])
            self.fly_until(mpf(end) / rate)
            for missile in list(self.missiles) if self.model != "swept" else ():
                self.trigger(missile)
        bounces = sum(event["kind"] == "bounce" for event in self.events)
        return {"model": self.model, "tick_rate": float(rate), "ticks": ticks,
                "summary": {"fired": self.fired, "alive": len(self.missiles), "bounces": bounces},
                "missiles": [{"id": missile.id} | self.state(missile) for missile in self.missiles], "events": self.events}

    def fire(self, keys: Table, offset: mpc, velocity: mpc) -> None:
        missile = Missile(self.fired, mpc(*keys["position"]) + offset, velocity * mpc(1, self.jitter), mpf(keys["radius"]),
                          mpf(keys["mass"]), keys["layer"], radians(keys["spin"]))
        self.missiles.append(missile)
        self.fired += 1
        for zone in self.zones if self.model == "swept" else ():
            if missile in self.missiles and self.excess_area(zone, missile.position) < EPSILON:
                self.cross(missile, zone)

    def state(self, missile: Missile) -> Table:
        position, velocity = ([float(it.real), float(it.imag)] for it in (missile.position, missile.velocity))
        return {"position": position, "velocity": velocity} | ({"spin": float(degrees(missile.spin))} if self.has_spin else {})

    def report(self, missile: Missile, kind: str, name: str) -> None:
        if kind in ("bounce", "collide") and abs(missile.velocity) > self.scene["max_speed"]:
            missile.velocity *= self.scene["max_speed"] / abs(missile.velocity)
        self.events.append({"time": float(self.time), "kind": kind, "missile": missile.id, "object": name} | self.state(missile))
        self.predicted.pop(missile, None)
        if kind in ("absorb", "exit"):
            self.missiles.remove(missile)
        if len(self.events) > MAX_EVENTS:
            sys.exit(f"{MAX_EVENTS} events by {float(self.time)} s: end the case before anything comes to rest")

    # Exact flight. Under the trigger it meets only a closed arena's edges.

    def fly_until(self, end: mpf) -> None:
        changes = {time for reflector in self.reflectors for time in reflector.changes(end)}
        for stop in sorted(time for time in changes | {end} if self.time < time <= end):
            self.predicted.clear()
            while happening := self.next_happening(stop):
                self.move_to(happening[0])
                happening[1]()
            self.move_to(stop)

    def move_to(self, time: mpf) -> None:
        for missile in self.missiles:
            path, after = self.path(missile), time - self.time
            missile.position, missile.velocity = at(path, after), at(derivative(path), after)
            missile.velocity *= abs(missile.velocity) > EPSILON
            missile.spin *= exp(-self.drag * after)
        self.time = time

    def path(self, missile: Missile) -> Curve:
        if self.drag:
            terminal = self.gravity / self.drag
            rest = (missile.velocity - terminal) / self.drag
            return {(0, ZERO): missile.position + rest, (1, ZERO): terminal, (0, self.drag): -rest}
        braking = self.rolling * missile.velocity / (abs(missile.velocity) or 1)
        return {(0, ZERO): missile.position, (1, ZERO): missile.velocity, (2, ZERO): (self.gravity - braking) / 2}

    def stops(self, missile: Missile, left: mpf) -> Iterator[Happening]:
        """A rolling missile's stop, past which its path is no longer true."""
        if self.rolling and 0 < (after := abs(missile.velocity) / self.rolling) <= left:
            yield self.time + after, lambda: self.predicted.pop(missile)

    def next_happening(self, stop: mpf) -> Happening | None:
        def first(happenings: list[Happening]) -> Happening | None:
            """Of those at one instant, the first that is listed."""
            soonest = min((time for time, _ in happenings), default=None)
            return next((it for it in happenings if it[0] <= soonest + EPSILON), None)

        left = stop - self.time
        for missile in self.missiles:
            if missile not in self.predicted:
                kinds = (self.contacts, self.edge_contacts, self.crossings) if self.model == "swept" else (self.edge_contacts,)
                self.predicted[missile] = first([it for kind in (self.stops, *kinds) for it in kind(missile, left)])
        pairs = combinations(self.missiles, 2) if self.scene["missiles_collide"] else ()
        collisions = [it for one, other in pairs for it in self.collisions(one, other, left)]
        return first([it for missile in self.missiles if (it := self.predicted[missile])] + collisions)

    def contacts(self, missile: Missile, left: mpf) -> Iterator[Happening]:
        for reflector in (it for it in self.reflectors if it.reflects(missile)):
            moved, drift = reflector.drift(self.time)
            path, reach = seen_from(self.path(missile), moved, drift), missile.radius + reflector.half_width
            for edge in reflector.edges:
                for after in (root for equation in edge.equations(path, reach) for root in roots(equation, left)):
                    point = at(path, after)
                    normal = (point - edge.nearest(point)) / reach
                    if (abs(abs(normal) - 1) < EPSILON and dot(at(derivative(path), after), normal) < -EPSILON
                            and reflector.faces(normal) and reflector.distance(point) > missile.radius - EPSILON):
                        yield self.time + after, lambda r=reflector, n=normal, d=drift: self.strike(missile, r, n, d)

    def edge_contacts(self, missile: Missile, left: mpf) -> Iterator[Happening]:
        closed = self.arena["edges"] == "bounce"
        for normal, size in zip((mpc(1), mpc(0, 1), mpc(-1), mpc(0, -1)), self.arena["size"] * 2):
            for after in roots(off_line(self.path(missile), normal, closed * missile.radius - mpf(size) / 2), left):
                if dot(at(derivative(self.path(missile)), after), normal) < -EPSILON:
                    if closed:
                        yield self.time + after, lambda n=normal: self.bounce(missile, self.arena | {"name": "arena"}, n, mpc(0))
                    elif self.model == "swept":
                        yield self.time + after, lambda: self.report(missile, "exit", "arena")

    def crossings(self, missile: Missile, left: mpf) -> Iterator[Happening]:
        for zone in self.zones:
            for normal, size in zip((direction(zone["angle"]) * 1j**n for n in range(4)), zone["size"] * 2):
                height = dot(mpc(*zone["center"]), normal) + mpf(size) / 2
                for after in roots(off_line(self.path(missile), normal, height), left):
                    leaving = dot(at(derivative(self.path(missile)), after), normal) > 0
                    on_edge = self.excess_area(zone, at(self.path(missile), after)) < EPSILON
                    if on_edge and leaving == (zone["name"] in missile.zones):
                        yield self.time + after, lambda zone=zone: self.cross(missile, zone)

    def collisions(self, one: Missile, other: Missile, left: mpf) -> Iterator[Happening]:
        path = total(*self.path(one).items(), *((kind, -factor) for kind, factor in self.path(other).items()))
        for after in roots(off_point(path, mpc(0), one.radius + other.radius), left):
            if dot(at(path, after), at(derivative(path), after)) < -EPSILON:
                yield self.time + after, lambda: self.collide(one, other)

    def strike(self, missile: Missile, reflector: Reflector, normal: mpc, drift: mpc) -> None:
        self.bounce(missile, reflector.keys, normal, drift, reflector.steered(missile.position - reflector.drift(self.time)[0], normal))
        self.wear(missile, reflector)

    def bounce(self, missile: Missile, keys: Table, normal: mpc, drift: mpc, heading: mpc | None = None) -> None:
        change, rub = impulse(missile.velocity - drift, missile.spin * missile.radius, normal, keys["restitution"], keys["friction"])
        missile.velocity += change
        missile.spin -= 2 * rub / missile.radius
        missile.velocity = (heading * abs(missile.velocity) if heading else missile.velocity) + normal * keys.get("kick", 0)
        self.report(missile, "bounce", keys["name"])

    def wear(self, missile: Missile, reflector: Reflector) -> None:
        reflector.hits_left -= 1
        if reflector.hits_left == 0:
            self.report(missile, "break", reflector.keys["name"])
            self.predicted.clear()

    def collide(self, one: Missile, other: Missile) -> None:
        normal, rims = (one.position - other.position) / (one.radius + other.radius), one.spin * one.radius + other.spin * other.radius
        change, rub = impulse(one.velocity - other.velocity, rims, normal, self.scene["missile_restitution"], self.scene["missile_friction"])
        for missile, partner, sign in (one, other, 1), (other, one, -1):
            share = partner.mass / (one.mass + other.mass)
            missile.velocity += sign * share * change
            missile.spin -= 2 * share * rub / missile.radius
            self.report(missile, "collide", f"missile-{partner.id}")

    @staticmethod
    def excess_area(zone: Table, point: mpc) -> mpf:
        """By how much the four triangles between the point and the zone's edges exceed its area."""
        corners = [corner - point for corner in box(mpc(*zone["center"]), zone["size"], zone["angle"])]
        triangles = (abs(dot(1j * a, b)) / 2 for a, b in pairwise(corners + corners[:1]))
        return sum(triangles) - mpf(zone["size"][0]) * zone["size"][1]

    def cross(self, missile: Missile, zone: Table) -> None:
        missile.zones ^= {zone["name"]}
        kind = "absorb" if zone["effect"] == "absorb" else "enter" if zone["name"] in missile.zones else "leave"
        self.report(missile, kind, zone["name"])

    # The trigger rule, at the end of a tick.

    def trigger(self, missile: Missile) -> None:
        overlaps = [it for it in self.reflectors
                    if it.reflects(missile) and it.distance(missile.position - it.drift(self.time)[0]) < missile.radius]
        new = [it for it in overlaps if it not in missile.overlaps]
        due = missile.noticed if self.model == "trigger+late" else new
        missile.overlaps, missile.noticed = overlaps, new
        for reflector in (it for it in due if it.hits_left > 0):
            point = missile.position - reflector.drift(self.time)[0]
            edge = reflector.nearest_edge(point)
            if reflector.faces(point - edge.nearest(point)):
                towards = direction(degrees(arg(edge.aim(point) - point)))
                missile.velocity -= towards * dot(missile.velocity, towards) * (1 + mpf(reflector.keys["restitution"]))
                self.report(missile, "bounce", reflector.keys["name"])
                self.wear(missile, reflector)
        for zone in self.zones:
            slack = 1e-9 * zone["size"][0] * zone["size"][1] if zone["tolerance"] is None else zone["tolerance"]
            if missile in self.missiles and (self.excess_area(zone, missile.position) < slack) != (zone["name"] in missile.zones):
                self.cross(missile, zone)
        outside = any(abs(part) > size / 2 for part, size in zip((missile.position.real, missile.position.imag), self.arena["size"]))
        if missile in self.missiles and outside:
            self.report(missile, "exit", "arena")


def is_close(one: Any, other: Any, tolerance: float) -> bool:
    if isinstance(one, dict):
        if "events" in one:  # Order is promised only within one missile's events.
            one, other = (it | {"events": sorted(it["events"], key=lambda event: event["missile"])} for it in (one, other))
        return all(key in other and is_close(value, other[key], tolerance) for key, value in one.items())
    if isinstance(one, list):
        return len(one) == len(other) and all(is_close(a, b, tolerance) for a, b in zip(one, other))
    return abs(one - other) <= tolerance * max(1, abs(one)) if isinstance(one, float) else one == other


def write(path: Path, model: str, ticks: int) -> None:
    scene = tomllib.loads(path.read_text())
    answer = Run(scene, model).solve(ticks)
    if not is_close(answer, Run(scene, model, jitter=2e-16).solve(ticks), 1e-9):
        sys.exit("one rounding error grows past 1e-9 in this run: take fewer ticks, or move what is exactly tied")
    lists = [f' "{key}": [' + ",".join(f"\n  {json.dumps(it)}" for it in answer.pop(key)) + "]" for key in ("missiles", "events")]
    path.with_suffix(f".{model}.json").write_text(",\n".join([json.dumps(answer)[:-1], *lists]) + "}\n")


def check(path: Path) -> bool:
    kept = json.loads(path.read_text())
    scene = tomllib.loads(path.with_suffix("").with_suffix(".toml").read_text())
    agrees = is_close(kept, Run(scene, kept["model"]).solve(kept["ticks"]), 1e-9)
    print("agrees " if agrees else "DIFFERS", path, flush=True)
    return agrees


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--check", *answers] if answers:
            sys.exit(not all([check(Path(answer)) for answer in answers]))
        case [scene, model, ticks] if ticks.isdigit():
            write(Path(scene), model, int(ticks))
        case _:
            sys.exit(__doc__)
