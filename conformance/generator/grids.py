"""Indices as image filters and matrix products write them: `int` arithmetic on ids and counters that never wraps."""
import math
import random
from dataclasses import dataclass

import numpy as np

from .datatypes import Type
from .launch import INPUT_ELEMENTS, WEIGHTS, Launch
from .machine import Machine
from .places import Place, Term, fixed, vector


@dataclass(frozen=True)
class Span:
    """An `int` variable, and the least and greatest value that the judge may see in it."""
    name: str
    low: int
    high: int


def total(addends: list[tuple[str, str]], offset: int) -> Term:
    """The sum of `offset` and each variable times its factor, which is a number or an argument."""
    def meaning(machine: Machine, *_: object) -> object:
        scalars = machine.launch.scalars
        start = np.full(machine.launch.items, offset)
        return sum((machine.values[name] * int(scalars.get(factor, factor)) for name, factor in addends), start)
    parts = [name if factor == "1" else f"{name} * {factor}" for name, factor in addends]
    return Term(" + ".join(parts + [str(offset)] * (offset != 0 or not parts)), meaning)


def remainder_of_x(depth: int) -> Term:
    """A large offset makes `x` negative, and with it the remainder."""
    return Term("x % (depth + 1)", lambda machine: np.fmod(machine.values["x"].astype(np.int32), depth + 1))


def kept_within(value: Term, size: str, way: str) -> Term:
    """`value` is at least -64."""
    at = f"({value.code})"
    code = {"clamp": f"clamp({at}, 0, {size} - 1)", "min": f"min(max({at}, 0), {size} - 1)",
            "choose": f"({at} < 0 ? 0 : {at} >= {size} ? {size} - 1 : {at})", "wrap": f"({at} + 64 * {size}) % {size}",
            "mirror": f"min((int)abs({at}), {size} - 1)", "guard": at}[way]

    def meaning(machine: Machine) -> object:
        index, count = value.meaning(machine), machine.launch.scalars[size]
        if way in ("guard", "wrap"):
            return index if way == "guard" else index % count
        return np.clip(np.abs(index) if way == "mirror" else index, 0, count - 1)
    return Term(code, meaning)


def pixel(column: Term, row: Term, is_transposed: bool) -> Term:
    outer, inner, pitch = (column, row, "height") if is_transposed else (row, column, "width")
    return Term(f"{outer.code} * {pitch} + {inner.code}",
                lambda machine: outer.meaning(machine) * machine.launch.scalars[pitch] + inner.meaning(machine))


def inside(column: Term, row: Term) -> Term:
    def meaning(machine: Machine) -> object:
        x, y, scalars = column.meaning(machine), row.meaning(machine), machine.launch.scalars
        return (x >= 0) & (x < scalars["width"]) & (y >= 0) & (y < scalars["height"])
    return Term(f"{column.code} >= 0 && {column.code} < width && {row.code} >= 0 && {row.code} < height", meaning)


X, Y = total([("x", "1")], 0), total([("y", "1")], 0)
IS_INSIDE = Term("x < width && y < height", inside(X, Y).meaning)


class Grid:
    """Makes the places of one kernel, whose ids fit in `int` and whose third dimension is flat."""

    def __init__(self, source: random.Random, launch: Launch) -> None:
        self.random = source
        self.launch = launch
        self.border = source.choice(("clamp", "clamp", "min", "choose", "wrap", "mirror", "guard", "guard"))
        self.is_transposed = source.random() < 0.15
        self.ids = [Span(name, 0, launch.size[axis] + launch.offset[axis]) for axis, name in enumerate("xy")]

    def own_pixel(self) -> Place:
        kind = self.launch.data
        start = fixed(0) if kind.width == 3 or self.random.random() < 0.3 else None
        return vector("picture", pixel(X, Y, self.is_transposed), kind, start, IS_INSIDE)

    def neighbour(self, kind: Type, counters: tuple[Span, ...]) -> Place:
        """A pixel near the work-item's own, of an image that touches the start or the end of its buffer."""
        near = [span for span in counters if span.high < 12]
        steps = [near[-1:], near[-2:-1]] if self.random.random() < 0.8 else [[], near[-1:]]
        column, row = (total([(name, "1"), *((span.name, "1") for span in step)],
                             0 if step else self.random.choice((-2, -1, -1, 0, 0, 1, 1, 2)))
                       for name, step in zip("xy", steps))
        index = pixel(kept_within(column, "width", self.border), kept_within(row, "height", self.border),
                      self.random.random() < 0.1)
        elements = self.launch.scalars["width"] * self.launch.scalars["height"] * kind.width
        start = self.random.choice((None, fixed(0), fixed(INPUT_ELEMENTS - elements)))
        return vector("in", index, kind, start, inside(column, row) if self.border == "guard" else None)

    def affine(self, spans: list[Span], factors: tuple[str, ...], room: int) -> Term:
        """Some of `spans`, each with one of `factors`, in an index below `room`."""
        addends, low, high = [], 0, 0
        for span in self.random.sample(spans, len(spans)):
            factor = self.random.choice(factors)
            ends = [end * int(self.launch.scalars.get(factor, factor)) for end in (span.low, span.high)]
            if self.random.random() < 0.8 and high + max(ends) - low - min(ends) < room:
                addends.append((span.name, factor))
                low, high = low + min(ends), high + max(ends)
        return total(addends, min(self.random.choice((0, 0, 1, 3)), room - 1 - high + low) - low)

    def strided(self, kind: Type, counters: tuple[Span, ...]) -> Place:
        factors = ("1",) * 6 + ("width", "width", "depth", "2", "3", "4", "-1", "16")
        index = self.affine([*self.ids, *counters], factors, INPUT_ELEMENTS // kind.room - 1)
        return vector("in", index, kind, self.random.choice((None, None, fixed(0), fixed(1))))

    def weight_index(self, counters: tuple[Span, ...]) -> Term:
        return self.affine(list(counters), ("1", "1", "3", "5"), WEIGHTS)

    def tile_index(self, counters: tuple[Span, ...]) -> Term:
        group = self.launch.group
        ids = [Span("lx", 0, group[0] - 1), Span("ly", 0, group[1] - 1)]
        return self.affine([*ids, *counters], ("1", "1", str(group[0])), math.prod(group))
