"""Expressions, each with its OpenCL C and its meaning side by side, and the operations on `uint`."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .datatypes import UINT, Array, Type
from .machine import Machine


@dataclass(frozen=True)
class Expression:
    template: str  # with a field for each operand
    meaning: Callable[..., Any]  # of the machine and the operands' values
    kind: Type = UINT
    takes: tuple[Type, ...] = ()
    operands: tuple["Expression", ...] = ()

    def code(self) -> str:
        return self.template.format(*(operand.code() for operand in self.operands))

    def evaluate(self, machine: Machine) -> Array:
        value: Array = self.meaning(machine, *(operand.evaluate(machine) for operand in self.operands))
        return value.astype(self.kind.dtype, copy=False)

    def of(self, *operands: "Expression") -> "Expression":
        return Expression(self.template, self.meaning, self.kind, self.takes, operands)


def constant(value: int, kind: Type = UINT) -> Expression:
    return Expression(f"{value}u" if kind == UINT else f"({kind})({value})",
                      lambda machine: np.full(kind.shape(machine.launch.items), value, kind.dtype), kind)


def variable(name: str, kind: Type = UINT) -> Expression:
    return Expression(name, lambda machine: machine.variable(name, kind), kind)


def named(name: str) -> Expression:
    """An id, an argument or a counter, of whatever integer type."""
    return Expression(f"(uint){name}", lambda machine: machine.values[name])


def pure(template: str, meaning: Callable[..., Any], kind: Type = UINT, takes: tuple[Type, ...] = ()) -> Expression:
    """Unless `takes` says otherwise, the operands have the type of the result."""
    takes = takes or tuple(kind for index in range(4) if f"{{{index}}}" in template)
    return Expression(template, lambda _, *operands: meaning(*operands), kind, takes)


def signed(value: Array) -> Array:
    return value.astype(np.int32).astype(np.int64)


def wide(value: Array) -> Array:
    return value.astype(np.uint64)


def toward_zero(dividend: Array, divisor: Array) -> Any:
    return np.sign(dividend) * (np.abs(dividend) // divisor)


ADD = pure("({0} + {1})", np.add)
SUBTRACT = pure("({0} - {1})", np.subtract)
MULTIPLY = pure("({0} * {1})", np.multiply)
AND = pure("({0} & {1})", np.bitwise_and)
REMAINDER = pure("({0} % max({1}, 1u))", lambda a, b: a % np.maximum(b, 1))

# What an index is made of. The second operand is usually the same for all work-items.
INDEXING = [
    ADD, ADD, SUBTRACT, SUBTRACT, MULTIPLY, AND, REMAINDER,
    pure("({0} / max({1}, 1u))", lambda a, b: a // np.maximum(b, 1)),
    pure("(uint)((int){0} / max((int){1}, 1))", lambda a, b: toward_zero(signed(a), np.maximum(signed(b), 1))),
    pure("(uint)((int){0} % max((int){1}, 1))", lambda a, b: np.fmod(signed(a), np.maximum(signed(b), 1))),
    pure("({0} << {1})", lambda a, b: a << (b & 31)),
    pure("({0} >> {1})", lambda a, b: a >> (b & 31)),
    pure("(uint)((int){0} >> {1})", lambda a, b: signed(a) >> (b & 31)),
    pure("({0} | {1})", np.bitwise_or),
    pure("min({0}, {1})", np.minimum),
    pure("max({0}, {1})", np.maximum),
    pure("(uint)min((int){0}, (int){1})", lambda a, b: np.minimum(signed(a), signed(b))),
    pure("(uint)max((int){0}, (int){1})", lambda a, b: np.maximum(signed(a), signed(b))),
    pure("sub_sat({0}, {1})", lambda a, b: np.where(a > b, a - b, 0)),
    pure("(uint)(uchar)({0} + {1})", lambda a, b: (a + b) & 0xFF),
    pure("(uint)(short)({0} + {1})", lambda a, b: (a + b).astype(np.int16)),
    pure("(uint)(((ulong){0} + {1}) >> 1)", lambda a, b: (wide(a) + b) >> np.uint64(1)),
    pure("(uint)(((long)(int){0} - (int){1}) >> 8)", lambda a, b: (signed(a) - signed(b)) >> 8),
]

COMPARISONS = [
    pure("(uint)({0} < {1})", np.less),
    pure("(uint)({0} >= {1})", np.greater_equal),
    pure("(uint)({0} == {1})", np.equal),
    pure("(uint)({0} != {1})", np.not_equal),
    pure("(uint)((int){0} < (int){1})", lambda a, b: signed(a) < signed(b)),
    pure("(uint)((int){0} > (int){1})", lambda a, b: signed(a) > signed(b)),
]

BIT_TESTS = [
    pure("({0} & 1)", lambda a: a & 1),
    pure("({0} & 2)", lambda a: a & 2),
    pure("({0} & 12)", lambda a: a & 12),
    pure("(uint)({0} % 3 == 0)", lambda a: a % 3 == 0),
]

ARITHMETIC = [
    *INDEXING, *COMPARISONS,
    pure("({0} ^ {1})", np.bitwise_xor),
    pure("(~{0})", np.invert),
    pure("({0} ? {1} : {2})", np.where),
    pure("(uint)({0} && {1})", np.logical_and),
    pure("({1} ? {0} / {1} : 7u)", lambda a, b: np.where(b, a // np.maximum(b, 1), 7)),
    pure("({1} ? (uint)(((ulong){0} << 9) / {1}) : 0u)",
         lambda a, b: np.where(b, (wide(a) << np.uint64(9)) // np.maximum(b, 1), 0)),
    pure("mul_hi({0}, {1})", lambda a, b: wide(a) * b >> np.uint64(32)),
    pure("rotate({0}, {1})", lambda a, b: wide(a) * np.uint64(0x1_0000_0001) >> wide(32 - (b & 31))),
    pure("as_uint((float){0} / (float)({1} | 1))",
         lambda a, b: (a.astype(np.float32) / (b | 1).astype(np.float32)).view(np.uint32)),
    pure("(uint)as_uchar4({0}).z", lambda a: a >> 16 & 0xFF),
    pure("((uint2)({0}, {1}) + (uint2)(1, {2})).yx.x", lambda _, b, c: b + c),
]

# Only the first operand varies, and its test is all that keeps the divisor from being zero.
MASKED_DIVISIONS = [
    pure("({0} & 3 ? (uint)((((ulong){1} << 32) + {2}) / ({0} & 3)) : 3u)",
         lambda i, a, b: np.where(i & 3, ((wide(a) << np.uint64(32)) + b) // np.maximum(i & 3, 1), 3)),
    pure("(({0} & 3) < ({2} & 3) ? {1} / ({2} & 3) : 3u)",
         lambda i, a, b: np.where(i & 3 < b & 3, a // np.maximum(b & 3, 1), 3)),
    pure("({0} < {2} ? {1} / {2} : 3u)", lambda i, a, b: np.where(i < b, a // np.maximum(b, 1), 3)),
    pure("(({0} != 0) & ({2} != 0) ? {1} % {2} : 3u)",
         lambda i, a, b: np.where((i != 0) & (b != 0), a % np.maximum(b, 1), 3)),
]
